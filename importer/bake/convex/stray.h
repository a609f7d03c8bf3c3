/* Whether a hull is a good enough stand-in for a shape. */
#ifndef IMPORTER_BAKE_CONVEX_STRAY_H
#define IMPORTER_BAKE_CONVEX_STRAY_H

#include "importer/bake/solid.h"

/* Whether the hull holds a point farther than `tolerance` from the triangulated shape. That is
 * found by sampling. */
bool hull_strays(const solid *hull, const solid *shape, double tolerance);

#endif

/* Choosing where to split a concave shape. */
#ifndef IMPORTER_BAKE_CONVEX_SPLIT_H
#define IMPORTER_BAKE_CONVEX_SPLIT_H

#include "importer/bake/solid.h"

/* The bodies on either side of the best plane found for one triangulated body. Gives false if no
 * plane divides it. */
bool split_body(arena *memory, const solid *body, const solid *hull, solid_list sides[2]);

#endif

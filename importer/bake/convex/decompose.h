/* Concave solids as few convex parts. */
#ifndef IMPORTER_BAKE_CONVEX_DECOMPOSE_H
#define IMPORTER_BAKE_CONVEX_DECOMPOSE_H

#include "importer/bake/solid.h"

typedef struct decomposition {
    solid_list hulls;
    bool meets_tolerance; /* false where the limit on their number came first */
} decomposition;

/* At most `limit` hulls that cover the shapes, and stay within `tolerance` of them. */
decomposition decompose(arena *memory, const solid_list *shapes, double tolerance, size_t limit);

#endif

/* Holes with a convex outline. */
#ifndef IMPORTER_BAKE_PUNCH_H
#define IMPORTER_BAKE_PUNCH_H

#include "importer/bake/solid.h"

/* The walls of an endless tube, facing out of it. */
typedef ARRAY(plane) punch;

typedef enum outline_fault {
    OUTLINE_GOOD,
    OUTLINE_FLAT,
    OUTLINE_NOT_CONVEX,
} outline_fault;

/* The outline may run either way round, and need not lie in one plane. */
outline_fault punch_create(arena *memory, const triple *outline, size_t count, triple direction,
                           punch *walls);

/* Adds the pieces of `shape` around the hole to `pieces`. Where the hole misses it gives false, and
 * adds the shape whole. */
bool punch_through(arena *memory, const punch *walls, const solid *shape, uint32_t material,
                   solid_list *pieces);

#endif

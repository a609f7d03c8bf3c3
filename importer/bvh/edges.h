/* Which edges of a mesh a ball can really hit. The others lie flat or in a valley between two
 * faces, and a contact with one would be a bump that the designer never made. */
#ifndef IMPORTER_BVH_EDGES_H
#define IMPORTER_BVH_EDGES_H

#include "importer/bvh/canonical.h"

/* For each triangle, the `exposed_edges` of stagedb_triangle. */
uint8_t *edges_find_exposed(arena *memory, const canonical_mesh *mesh);

#endif

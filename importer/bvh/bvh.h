/* Building a mesh's collider, which runtime/collision/collider.h opens. */
#ifndef IMPORTER_BVH_BVH_H
#define IMPORTER_BVH_BVH_H

#include "importer/scene.h"

/* Self-contained bytes, whose address and size are multiples of COLLIDER_ALIGNMENT. */
typedef struct bvh_block {
    const void *bytes;
    size_t size;
} bvh_block;

/* Reads the mesh's positions, which must be finite, its indices and its materials. It may have up
 * to COLLIDER_MAX_TRIANGLES triangles, or none, and every one is kept. The block depends on the
 * triangles alone, not on the order of faces, of a face's corners round it, or of vertices.
 * Only the block is left in `memory`. */
bvh_block bvh_build(arena *memory, const scene_mesh *mesh);

#endif

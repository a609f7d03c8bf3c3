/* The inside of a collision world, for the queries. */
#ifndef RUNTIME_COLLISION_WORLD_CONTENTS_H
#define RUNTIME_COLLISION_WORLD_CONTENTS_H

#include "runtime/collision/object_tree.h"
#include "runtime/collision/placement.h"
#include "runtime/collision/world.h"

enum {
    STILL_TREE,
    ANIMATED_TREE,
    TREE_COUNT,
};

/* Solids' layers are the lower half of a set of 64, and sensors' layers the upper half. */
static inline uint64_t layer_set(uint32_t solid_layers, uint32_t sensor_layers) {
    return (uint64_t)sensor_layers << 32 | solid_layers;
}

/* What a query reads first comes first. */
typedef struct world_object {
    uint64_t live_layers; /* none while it is off or out of range, or has no triangles */
    uint32_t index;
    stagedb_box bounds; /* in the world, with room for rounding */
    collider mesh;
    placement in_world, in_itself;

    uint64_t layers;
    uint32_t member; /* of its tree */
    bool is_on, is_animated;
    bool is_in_range; /* false while it is beyond the reach of any query */
} world_object;

struct collision_world {
    const struct collision_path *path;
    world_object *objects;
    uint32_t object_count;
    uint32_t sole_object; /* the one with a collider, or STAGEDB_NONE unless there is just one */
    object_tree trees[TREE_COUNT];
    stagedb_allocator allocator;
};

#endif

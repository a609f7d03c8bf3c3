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

typedef struct world_object {
    uint32_t index;
    uint32_t layers;
    bool is_on; /* false too for an object without triangles */
    bool is_sensor, is_animated;
    bool is_in_range;   /* false while it is beyond the reach of any query */
    float magnitude;    /* of its local coordinates */
    stagedb_box bounds; /* in the world, with room for rounding */
    collider mesh;
    placement place;
    uint32_t member; /* of its tree */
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

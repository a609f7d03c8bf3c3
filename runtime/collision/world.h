/* What a pose keeps for its queries: where each collider is, and trees over those places.
 * Only creating allocates. An object costs nothing in a frame in which it is not moved. */
#ifndef RUNTIME_COLLISION_WORLD_H
#define RUNTIME_COLLISION_WORLD_H

#include "runtime/collision/object_tree.h"
#include "runtime/collision/placement.h"

/* Most queries look at solids alone, and rebuilding a tree of what moves leaves the rest alone. */
enum {
    STILL_SOLIDS,
    ANIMATED_SOLIDS,
    STILL_SENSORS,
    ANIMATED_SENSORS,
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
    uint8_t tree;
    bool is_on;
    bool is_in_range; /* false while it is beyond the reach of any query */
} world_object;

typedef struct collision_world {
    const struct collision_path *path;
    world_object *objects;
    uint32_t object_count;
    object_tree trees[TREE_COUNT];
    stagedb_allocator allocator;
} collision_world;

/* Every object starts without a collider. NULL if there is no memory. */
collision_world *collision_world_create(const stagedb_allocator *allocator, uint32_t object_count,
                                        const struct collision_path *path);

/* Accepts NULL. */
void collision_world_destroy(collision_world *world);

/* Gives an object its collider, which is copied, and switches it on. Call it at most once for an
 * object, before the first commit. Any object may move, whether it is expected to or not. */
void collision_world_add(collision_world *world, uint32_t object, const collider *mesh,
                         const stagedb_transform *to_world, uint32_t layers, bool is_sensor,
                         bool is_animated);

/* Does nothing for an object without a collider, or for the transform that it has already. */
void collision_world_move(collision_world *world, uint32_t object,
                          const stagedb_transform *to_world);

/* Brings the trees up to date. Call it after adding or moving, and before the next query. */
void collision_world_commit(collision_world *world);

/* Takes effect at once, without a commit. */
void collision_world_switch(collision_world *world, uint32_t object, bool is_on);

/* Places a collider apart from any world, as a solid. It must have triangles. */
void world_object_start(world_object *object, const collider *mesh,
                        const stagedb_transform *to_world);

/* A world of that object alone, for queries without a filter. It needs no destroying. */
static inline collision_world collision_world_of(world_object *object,
                                                 const struct collision_path *path) {
    return (collision_world){.path = path,
                             .objects = object,
                             .object_count = 1,
                             .trees[STILL_SOLIDS].tree.root = child_from_leaf(0, 1)};
}

#endif

/* What a pose keeps for its queries: where each collider is, and trees over those places.
 *
 * Adding or moving an object only finds its bounds. The rest of its placement, which costs several
 * times as much, waits for a query that gets as far as those bounds. An object costs nothing in a
 * frame in which it is not moved, and nothing is allocated once the world is finished. */
#ifndef RUNTIME_COLLISION_WORLD_H
#define RUNTIME_COLLISION_WORLD_H

#include "base/chore.h"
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

/* An object as a query sees it. What that reads first comes first. */
typedef struct world_object {
    uint64_t live_layers; /* none while it is off or out of range, or has no triangles */
    uint32_t index;
    stagedb_box bounds; /* in the world, with room for rounding */
    collider mesh;
    placement in_world, in_itself;
} world_object;

enum {
    WORLD_BYTES_PER_OBJECT = 88, /* about what making a world writes */
};

typedef struct collision_world {
    const struct collision_path *path;
    world_object *objects; /* read them through collision_world_object */
    chore *placings;       /* one for each object; NULL if all come placed */
    uint32_t object_count;
    uint32_t only_solid; /* if there is just one, a search skips the trees; else STAGEDB_NONE */
    object_tree trees[TREE_COUNT];
    uint32_t tree_sizes[TREE_COUNT];
    struct world_entry *entries;
    tree_member *members; /* of all the trees */
} collision_world;

/* Every object starts without a collider. NULL if there is no memory. */
collision_world *collision_world_create(arena *memory, uint32_t object_count,
                                        const struct collision_path *path);

/* Gives an object a collider that has triangles, at most once. That and the transform stay the
 * caller's, and must last as long as the world. Any object may move, expected to or not. */
void collision_world_add(collision_world *world, uint32_t object, const collider *mesh,
                         const stagedb_transform *to_world, uint32_t layers, bool is_sensor,
                         bool is_animated);

/* Builds the trees, after the last object is added. `order` is NULL, or names every object once.
 * Any order gives the same answers, and one from collision_world_list gives them as fast as NULL,
 * with far less work here. False if there is no memory. */
bool collision_world_finish(collision_world *world, arena *memory, const uint32_t *order);

/* Builds the trees afresh, and lists all objects as those hold them, neighbours together. */
void collision_world_list(collision_world *world, uint32_t *order);

/* Call it once an object's transform has changed, and commit before the next query. */
void collision_world_move(collision_world *world, uint32_t object);
void collision_world_commit(collision_world *world);

/* Objects start switched on. This takes effect at once, without a commit. */
void collision_world_switch(collision_world *world, uint32_t object, bool is_on);

/* As in its world_object, and zero without a collider. */
stagedb_box collision_world_bounds(const collision_world *world, uint32_t object);

void collision_world_place(const collision_world *world, uint32_t object);

/* The object must exist. Any number of threads may call this at once. */
static inline const world_object *collision_world_object(const collision_world *world,
                                                         uint32_t object) {
    if (world->placings != NULL && !chore_is_done(&world->placings[object])) {
        collision_world_place(world, object);
    }
    return &world->objects[object];
}

/* Places a collider apart from any world, as a solid. It must have triangles. */
void world_object_start(world_object *object, const collider *mesh,
                        const stagedb_transform *to_world);

/* A world of that object alone, for queries without a filter. */
static inline collision_world collision_world_of(world_object *object,
                                                 const struct collision_path *path) {
    return (collision_world){.path = path, .objects = object, .object_count = 1, .only_solid = 0};
}

#endif

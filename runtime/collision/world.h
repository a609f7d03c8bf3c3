/* What a pose keeps for its queries: where each collider is, and trees over those places.
 * Only creating allocates. An object costs nothing in a frame in which it is not moved. */
#ifndef RUNTIME_COLLISION_WORLD_H
#define RUNTIME_COLLISION_WORLD_H

#include "runtime/collision/collider.h"

typedef struct collision_world collision_world;

/* Every object starts without a collider. NULL if there is no memory. */
collision_world *collision_world_create(const stagedb_allocator *allocator, uint32_t object_count);

/* Accepts NULL. */
void collision_world_destroy(collision_world *world);

/* Gives an object its collider, which is copied, and switches it on. Call it at most once for an
 * object, before the first commit. Any object may move, but those that are expected to are kept in
 * a tree of their own, so that rebuilding that one leaves the still ones alone. */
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

#endif

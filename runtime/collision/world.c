/* Keeping each object's placement and bounds, and the two trees over them. */
#include "runtime/collision/world.h"

#include <string.h>

#include "base/allocator.h"

collision_world *collision_world_create(const stagedb_allocator *allocator, uint32_t object_count,
                                        const struct collision_path *path) {
    collision_world *world = allocator_allocate(allocator, 1, sizeof *world);
    if (world == NULL) {
        return NULL;
    }
    world->allocator = *allocator;
    world->path = path;
    world->object_count = object_count;
    world->objects = allocator_allocate(allocator, (size_t)object_count + 1, sizeof(world_object));
    bool has_room = world->objects != NULL;
    for (int kind = 0; kind < TREE_COUNT && has_room; kind++) {
        has_room = object_tree_reserve(&world->trees[kind], allocator, object_count);
    }
    if (!has_room) {
        collision_world_destroy(world);
        return NULL;
    }
    return world;
}

void collision_world_destroy(collision_world *world) {
    if (world == NULL) {
        return;
    }
    stagedb_allocator allocator = world->allocator;
    for (int kind = 0; kind < TREE_COUNT; kind++) {
        object_tree_release(&world->trees[kind], &allocator);
    }
    allocator_release(&allocator, world->objects);
    allocator_release(&allocator, world);
}

static void update_layers(world_object *object) {
    object->live_layers = object->is_on && object->is_in_range ? object->layers : 0;
}

/* An object that is out of range keeps the bounds that it had, so the trees hold only numbers. */
static void place_object(world_object *object, const stagedb_transform *to_world) {
    object->in_world = placement_of_mesh(to_world, object->mesh.bounds);
    stagedb_box bounds = box_grow(placement_bounds(&object->in_world, object->mesh.bounds),
                                  vec3_all(object->in_world.margin));
    stagedb_box range = box_around(vec3_all(0), vec3_all(STAGEDB_MOST_DISTANCE));
    object->is_in_range = box_contains(range, bounds);
    if (object->is_in_range) {
        object->bounds = bounds;
    }
    update_layers(object);
}

void world_object_start(world_object *object, const collider *mesh,
                        const stagedb_transform *to_world) {
    *object = (world_object){.mesh = *mesh, .layers = layer_set(1, 0), .is_on = true};
    place_object(object, to_world);
}

void collision_world_add(collision_world *world, uint32_t object, const collider *mesh,
                         const stagedb_transform *to_world, uint32_t layers, bool is_sensor,
                         bool is_animated) {
    if (mesh->triangle_count == 0) {
        return;
    }
    world_object *added = &world->objects[object];
    stagedb_transform identity = transform_identity();
    *added = (world_object){
        .index = object,
        .mesh = *mesh,
        .in_itself = placement_of_mesh(&identity, mesh->bounds),
        .layers = is_sensor ? layer_set(0, layers) : layer_set(layers, 0),
        .is_on = true,
        .tree = (uint8_t)((is_sensor ? STILL_SENSORS : STILL_SOLIDS) + is_animated),
    };
    place_object(added, to_world);
    added->member = object_tree_add(&world->trees[added->tree], object, added->bounds);
}

void collision_world_move(collision_world *world, uint32_t object,
                          const stagedb_transform *to_world) {
    world_object *moved = &world->objects[object];
    if (moved->mesh.triangle_count > 0 &&
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): bits */
        memcmp(&moved->in_world.to_world, to_world, sizeof *to_world) != 0) {
        place_object(moved, to_world);
        object_tree_move(&world->trees[moved->tree], moved->member, moved->bounds);
    }
}

void collision_world_commit(collision_world *world) {
    for (int kind = 0; kind < TREE_COUNT; kind++) {
        object_tree_refresh(&world->trees[kind]);
    }
}

void collision_world_switch(collision_world *world, uint32_t object, bool is_on) {
    world->objects[object].is_on = is_on;
    update_layers(&world->objects[object]);
}

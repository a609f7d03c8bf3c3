/* Keeping each object's bounds and placement, and the trees over them. */
#include "runtime/collision/world.h"

/* What a world_object is worked out from. */
typedef struct world_entry {
    const collider *mesh; /* NULL for none */
    const stagedb_transform *to_world;
    uint32_t layers;
    uint8_t tree;
    bool is_off;
    bool is_in_range; /* false while it is beyond the reach of any query */
} world_entry;

collision_world *collision_world_create(arena *memory, uint32_t object_count,
                                        const struct collision_path *path) {
    collision_world *world = arena_try_allocate(memory, 1, sizeof *world);
    if (world == NULL) {
        return NULL;
    }
    world->path = path;
    world->object_count = object_count;
    world->objects = arena_try_reserve(memory, object_count, sizeof *world->objects);
    world->placings = arena_try_reserve(memory, object_count, sizeof *world->placings);
    world->entries = arena_try_allocate(memory, object_count, sizeof *world->entries);
    world->members = arena_try_reserve(memory, object_count, sizeof *world->members);
    bool has_all = world->objects != NULL && world->placings != NULL && world->entries != NULL &&
                   world->members != NULL;
    return has_all ? world : NULL;
}

/* False, and `bounds` stay as they were, if it is out of range. So the trees hold only numbers. */
static bool find_bounds(const collider *mesh, const stagedb_transform *to_world,
                        stagedb_box *bounds) {
    moved_box moved;
    float margin = move_box(to_world, &mesh->bounds, &moved);
    int axes_in_range = 0;
    for (int i = 0; i < 4; i++) {
        moved.lower[i] -= margin;
        moved.upper[i] += margin;
        axes_in_range +=
            (moved.lower[i] >= -STAGEDB_MOST_DISTANCE) & (moved.upper[i] <= STAGEDB_MOST_DISTANCE);
    }
    if (axes_in_range == 4) {
        *bounds = moved_bounds(&moved);
    }
    return axes_in_range == 4;
}

void collision_world_add(collision_world *world, uint32_t object, const collider *mesh,
                         const stagedb_transform *to_world, uint32_t layers, bool is_sensor,
                         bool is_animated) {
    world_entry *entry = &world->entries[object];
    entry->mesh = mesh;
    entry->to_world = to_world;
    entry->layers = layers;
    entry->tree = (uint8_t)((is_sensor ? STILL_SENSORS : STILL_SOLIDS) + is_animated);
    world->tree_sizes[entry->tree]++;
    world->members[object].bounds = (stagedb_box){0};
    entry->is_in_range = find_bounds(mesh, to_world, &world->members[object].bounds);
}

bool collision_world_finish(collision_world *world, arena *memory, const uint32_t *order) {
    for (int kind = 0; kind < TREE_COUNT; kind++) {
        if (!object_tree_reserve(&world->trees[kind], memory, world->members,
                                 world->tree_sizes[kind])) {
            return false;
        }
    }
    for (uint32_t i = 0; i < world->object_count; i++) {
        uint32_t object = order != NULL ? order[i] : i;
        const world_entry *entry = &world->entries[object];
        chore_put_off(&world->placings[i]);
        if (entry->mesh != NULL) {
            object_tree_add(&world->trees[entry->tree], object);
        }
    }
    for (int kind = 0; kind < TREE_COUNT; kind++) {
        object_tree_build(&world->trees[kind], order != NULL ? AS_ADDED : BY_PLACE);
    }
    const object_tree *still = &world->trees[STILL_SOLIDS];
    bool is_alone = still->item_count == 1 && world->trees[ANIMATED_SOLIDS].item_count == 0;
    world->only_solid = is_alone ? still->items[0].object : STAGEDB_NONE;
    return true;
}

void collision_world_list(collision_world *world, uint32_t *order) {
    for (int kind = 0; kind < TREE_COUNT; kind++) {
        object_tree *objects = &world->trees[kind];
        object_tree_build(objects, BY_PLACE);
        for (uint32_t i = 0; i < objects->item_count; i++) {
            *order++ = objects->items[i].object;
        }
    }
    for (uint32_t object = 0; object < world->object_count; object++) {
        if (world->entries[object].mesh == NULL) {
            *order++ = object;
        }
    }
}

void collision_world_move(collision_world *world, uint32_t object) {
    world_entry *entry = &world->entries[object];
    if (entry->mesh != NULL) {
        stagedb_box bounds = world->members[object].bounds;
        entry->is_in_range = find_bounds(entry->mesh, entry->to_world, &bounds);
        object_tree_move(&world->trees[entry->tree], object, bounds);
        chore_put_off(&world->placings[object]);
    }
}

void collision_world_commit(collision_world *world) {
    for (int kind = 0; kind < TREE_COUNT; kind++) {
        object_tree_refresh(&world->trees[kind]);
    }
}

void collision_world_switch(collision_world *world, uint32_t object, bool is_on) {
    world->entries[object].is_off = !is_on;
    chore_put_off(&world->placings[object]);
}

stagedb_box collision_world_bounds(const collision_world *world, uint32_t object) {
    return world->entries[object].mesh != NULL ? world->members[object].bounds : (stagedb_box){0};
}

static void fill_object(const collision_world *world, uint32_t index, world_object *object) {
    const world_entry *entry = &world->entries[index];
    if (entry->mesh == NULL) {
        *object = (world_object){.index = index};
        return;
    }
    uint32_t layers = entry->is_in_range && !entry->is_off ? entry->layers : 0;
    object->live_layers =
        entry->tree >= STILL_SENSORS ? layer_set(0, layers) : layer_set(layers, 0);
    object->index = index;
    object->bounds = collision_world_bounds(world, index);
    object->mesh = *entry->mesh;
    object->in_world = placement_of_mesh(entry->to_world, entry->mesh->bounds);
    object->in_itself = placement_in_itself(entry->mesh->bounds);
}

void collision_world_place(const collision_world *world, uint32_t object) {
    if (chore_claim(&world->placings[object])) {
        fill_object(world, object, &world->objects[object]);
        chore_finish(&world->placings[object]);
    }
}

void world_object_start(world_object *object, const collider *mesh,
                        const stagedb_transform *to_world) {
    *object = (world_object){.mesh = *mesh, .in_world = placement_of_mesh(to_world, mesh->bounds)};
    object->live_layers = layer_set(find_bounds(mesh, to_world, &object->bounds), 0);
}

/* A scene with a little of everything that a blob can hold. Tests pin its bytes. */
#include "tests/support/scene_builder.h"

static scene_object *add(scene *source, const char *name, uint32_t mesh, vec3 position) {
    uint32_t index = build_object(source, name, mesh);
    source->objects.items[index].local = translation_by(position);
    return &source->objects.items[index];
}

static uint32_t newest_object(const scene *source) {
    return (uint32_t)source->objects.count - 1;
}

static void add_floor(scene *source) {
    uint32_t stone = build_material(source, "Stone", (vec3){0.5F, 0.5F, 0.25F});
    uint32_t ice = build_material(source, "Ice", (vec3){0.75F, 0.75F, 1});
    source->materials.items[stone].color_texture = "stone.png";
    source->materials.items[stone].roughness = 0.75F;
    uint32_t grid = build_grid(source, 3, 12);
    paint_triangles(source, grid, 0, 16, stone);
    paint_triangles(source, grid, 4, 2, ice);

    scene_object *floor = add(source, "Floor", grid, (vec3){0, 0, 0});
    ARRAY_PUSH(source->memory, &floor->properties,
               (stagedb_property){"sound", "gravel", STAGEDB_PROPERTY_TEXT, {0}});
    ARRAY_PUSH(source->memory, &floor->properties,
               (stagedb_property){"wind", "1, 2, 3", STAGEDB_PROPERTY_VECTOR, {1, 2, 3}});
}

/* It rises and turns, with a mirrored, sheared bumper and the spawn on board. */
static void add_lift(scene *source, uint32_t box) {
    add(source, "Lift", box, (vec3){3, 0, 1})->loop = STAGEDB_LOOP_PING_PONG;
    uint32_t lift = newest_object(source);
    build_key(source, lift, 0, (vec3){3, 0, 0});
    build_key(source, lift, 1, (vec3){3, 0, 2})->scale.x = 2;
    build_key(source, lift, 2.5F, (vec3){3, 0, 4})->rotation = (stagedb_quaternion){0, 0, 1, 0};

    scene_object *bumper = add(source, "Bumper", box, (vec3){0, 2, 0});
    bumper->parent = lift;
    bumper->local.rows[0][0] = -1;
    bumper->local.rows[0][1] = 0.5F;
    bumper->bumper = 4;

    scene_object *spawn = add(source, "Spawn", STAGEDB_NONE, (vec3){0, 0, 2});
    spawn->parent = lift;
    spawn->role = STAGEDB_ROLE_SPAWN;
    spawn->role_name = "spawn";
}

static void add_crate(scene *source, uint32_t box) {
    scene_object *crate = add(source, "Crate", box, (vec3){-3, 0, 0.5F});
    crate->friction = 0.25F;
    crate->layers = 6;
    uint32_t index = newest_object(source);
    build_box_part(source, index, (stagedb_box){{-0.5F, -0.5F, -0.5F}, {0, 0.5F, 0.5F}}, true);
    build_box_part(source, index, (stagedb_box){{0, -0.5F, -0.5F}, {0.5F, 0.5F, 0.5F}}, true);
}

scene *build_sample_scene(arena *memory) {
    scene *source = build_scene(memory);
    source->time_limit = 60;
    add_floor(source);
    uint32_t box = build_box(source, (vec3){1, 1, 1});
    add_lift(source, box);
    add_crate(source, box);

    scene_object *goal = add(source, "Goal", box, (vec3){0, 20, 1});
    goal->role = STAGEDB_ROLE_GOAL;
    goal->role_name = "goal";
    goal->visible = false;
    return source;
}

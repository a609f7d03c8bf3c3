/* The ready-made scenes of tests/support/scene_builder.h. Tests pin the first one's bytes. */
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

static void add_standing(scene *source, uint32_t mesh) {
    static const struct {
        const char *name;
        stagedb_transform local;
    } objects[] = {
        {"Turned", {{{0, -2, 0, 1}, {1, 0, 0, 2}, {0, 0, 3, 3}}}},
        {"HalfTurn", {{{-1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, 1, 0}}}},
        {"Mirrored", {{{-1, 0, 0, 4}, {0, 1, 0, 0}, {0, 0, 1, 0}}}},
        {"Sheared", {{{1, 0.5F, -0.75F, 0}, {0.25F, 2, 1.5F, 1}, {0.5F, 0, -1, 0}}}},
        {"Flat", {{{0, 0, 2, 0}, {0, 1, 0, 0}, {0, 0, 0, 5}}}},
        {"Gone", {{{0, 0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 1}}}},
    };
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        uint32_t object = build_object(source, objects[i].name, mesh);
        source->objects.items[object].local = objects[i].local;
    }
}

static void add_moving(scene *source, uint32_t mesh) {
    uint32_t wheel = build_object(source, "Wheel", mesh);
    build_key(source, wheel, 0, (vec3){0, 0, 0});
    build_key(source, wheel, 1, (vec3){0, 0, 0})->rotation = (stagedb_quaternion){0, 0, 0.8F, 0.6F};
    build_key(source, wheel, 2, (vec3){0, 0, 0})->rotation =
        (stagedb_quaternion){0, 0, 0.8F, -0.6F};
    build_key(source, wheel, 3, (vec3){0, 0, 0})->rotation = (stagedb_quaternion){0, 0, 0, -1};

    uint32_t jelly = build_object(source, "Jelly", mesh);
    source->objects.items[jelly].parent = wheel;
    source->objects.items[jelly].loop = STAGEDB_LOOP_PING_PONG;
    build_key(source, jelly, 0, (vec3){1, 0, 0})->shear = (vec3){-0.25F, 0, 0};
    build_key(source, jelly, 2, (vec3){2, 1, 3})->shear = (vec3){0.5F, -0.25F, 0.4F};

    uint32_t belt = build_object(source, "Belt", mesh);
    build_key(source, belt, 0, (vec3){0, 0, 0})->scale.y = -1;
    build_key(source, belt, 1.5F, (vec3){6, 0, 0})->scale.y = -2;

    uint32_t door = build_object(source, "Door", mesh);
    source->objects.items[door].loop = STAGEDB_LOOP_ONCE;
    build_key(source, door, 0, (vec3){0, 0, 0});
    build_key(source, door, 5, (vec3){0, 4, 0});
}

/* Every object is an instance of one lopsided triangle, so that any wrong axis shows. */
scene *build_twisted_scene(arena *memory, stagedb_frame frame) {
    static const vec3 corners[] = {{0.5F, 0, 0.25F}, {2, 0.5F, 0}, {0, 1, 1.5F}};
    scene *source = build_scene(memory);
    source->frame = frame;
    uint32_t mesh = build_triangles(source, corners, 1);
    add_standing(source, mesh);
    add_moving(source, mesh);
    return source;
}

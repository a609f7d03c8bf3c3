/* Every object is an instance of one lopsided triangle, so that any wrong axis shows. */
#include "tests/support/twisted_scene.h"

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
    for (size_t i = 0; i < sizeof objects / sizeof *objects; i++) {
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

scene *build_twisted_scene(arena *memory, stagedb_frame frame) {
    static const vec3 corners[] = {{0.5F, 0, 0.25F}, {2, 0.5F, 0}, {0, 1, 1.5F}};
    scene *source = build_scene(memory);
    source->frame = frame;
    uint32_t mesh = build_triangles(source, corners, 1);
    add_standing(source, mesh);
    add_moving(source, mesh);
    return source;
}

/* What changes the gameplay hash, and what must not. */
#include "tests/support/scene_builder.h"
#include "tests/support/suite.h"

/* The sample scene's objects. */
enum {
    FLOOR,
    LIFT,
    BUMPER,
    SPAWN,
    CRATE,
    GOAL
};

static const char *hash_of(const scene *source) {
    return stagedb_stage_describe(open_scene(source))->gameplay_hash;
}

static bool keeps_hash(const scene *changed) {
    return strcmp(hash_of(changed), hash_of(build_sample_scene(test_memory))) == 0;
}

/* Applies a statement to a new sample, which it knows as `source` and `objects`. */
#define ASSERT_HASH(is_kept, change)                                                               \
    do {                                                                                           \
        scene *source = build_sample_scene(test_memory);                                           \
        scene_object *objects = source->objects.items;                                             \
        (void)objects;                                                                             \
        (change);                                                                                  \
        ck_assert_msg(keeps_hash(source) == (is_kept), "%s", #change);                             \
    } while (0)
#define ASSERT_KEPT(change) ASSERT_HASH(true, change)
#define ASSERT_CHANGED(change) ASSERT_HASH(false, change)

/* Leaderboards and replays key on this value: no release may change it. */
START_TEST(the_hash_is_pinned) {
    ck_assert_str_eq(hash_of(build_sample_scene(test_memory)),
                     "c79285cf1b25dbac506812330728720554b736bc8a143913f3b62666f71aa7e5");
}
END_TEST

START_TEST(looks_and_names_keep_the_hash) {
    ASSERT_KEPT(paint_triangles(source, 0, 7, 5, 1));
    ASSERT_KEPT(source->materials.items[0].color[0] = 1);
    ASSERT_KEPT(source->meshes.items[0].normals[2].x = 1);
    ASSERT_KEPT(source->meshes.items[0].uvs = NULL);
    ASSERT_KEPT(objects[FLOOR].name = "Ground");
    ASSERT_KEPT(objects[FLOOR].visible = false);
    ASSERT_KEPT(objects[FLOOR].mesh = build_grid(source, 9, 12));
    ASSERT_KEPT(objects[FLOOR].properties.count = 0);
}
END_TEST

/* The same triangles backwards, each from another corner, and with no vertex shared. */
static uint32_t reexport(scene *source, uint32_t index) {
    const scene_mesh *mesh = &source->meshes.items[index];
    size_t count = (size_t)mesh->triangle_count * 3;
    vec3 *corners = ARENA_NEW(test_memory, vec3, count);
    for (size_t i = 0; i < count; i++) {
        size_t triangle = mesh->triangle_count - 1 - i / 3;
        corners[i] = mesh->positions[mesh->indices[3 * triangle + (i + 1) % 3]];
    }
    return build_triangles(source, corners, mesh->triangle_count);
}

START_TEST(the_accidents_of_an_export_keep_the_hash) {
    ASSERT_KEPT(objects[FLOOR].collision_mesh = reexport(source, 0));
    ASSERT_KEPT(objects[BUMPER].collision_mesh = reexport(source, 1));
    ASSERT_KEPT(source->meshes.items[0].positions[0].z = -0.0F);
    ASSERT_KEPT(objects[FLOOR].local.rows[0][1] = -0.0F);
    ASSERT_KEPT(objects[LIFT].keys.items[0].rotation.x = -0.0F);
    ASSERT_KEPT(objects[LIFT].local = translation_by((vec3){3, 0, 2}));
}
END_TEST

/* Before all the others, so that every index moves. */
static void add_decoration_first(scene *source) {
    uint32_t last = build_object(source, "Balloon", STAGEDB_NONE);
    build_key(source, last, 99, (vec3){0, 0, 99});
    scene_object *objects = source->objects.items;
    scene_object balloon = objects[last];
    balloon.mesh = build_box(source, (vec3){50, 50, 50});
    for (uint32_t i = last; i > 0; i--) {
        objects[i] = objects[i - 1];
        objects[i].parent += objects[i].parent != STAGEDB_NONE;
    }
    objects[0] = balloon;
}

START_TEST(a_decoration_keeps_the_hash) {
    ASSERT_KEPT(add_decoration_first(source));
}
END_TEST

START_TEST(an_empty_counts_once_it_carries_something) {
    scene *source = build_scene(test_memory);
    uint32_t pivot = build_object(source, "Pivot", STAGEDB_NONE);
    uint32_t floor = build_object(source, "Floor", build_grid(source, 1, 1));
    source->objects.items[floor].parent = pivot;
    const char *before = hash_of(source);
    source->objects.items[pivot].local.rows[2][3] = 1;
    ck_assert_str_ne(hash_of(source), before);
}
END_TEST

static void turn_over(scene_mesh *mesh) {
    uint32_t first = mesh->indices[0];
    mesh->indices[0] = mesh->indices[1];
    mesh->indices[1] = first;
}

static void swap_objects(scene_object *a, scene_object *b) {
    scene_object first = *a;
    *a = *b;
    *b = first;
}

START_TEST(shape_and_motion_change_the_hash) {
    ASSERT_CHANGED(source->meshes.items[0].positions[5].z = FLT_MIN);
    ASSERT_CHANGED(turn_over(&source->meshes.items[0]));
    ASSERT_CHANGED(swap_objects(&objects[FLOOR], &objects[GOAL]));
    ASSERT_CHANGED(objects[FLOOR].collision_mesh = STAGEDB_NONE);
    ASSERT_CHANGED(objects[SPAWN].local.rows[0][3] = 1);
    ASSERT_CHANGED(objects[SPAWN].parent = FLOOR);
    ASSERT_CHANGED(objects[LIFT].keys.items[1].time = 2);
    ASSERT_CHANGED(objects[LIFT].loop = STAGEDB_LOOP_ONCE);
    ASSERT_CHANGED(objects[CRATE].parts.count = 1);
}
END_TEST

START_TEST(rules_and_surfaces_change_the_hash) {
    ASSERT_CHANGED(source->frame = STAGEDB_FRAME_GODOT);
    ASSERT_CHANGED(source->time_limit = 61);
    ASSERT_CHANGED(objects[GOAL].role = STAGEDB_ROLE_FALLOUT);
    ASSERT_CHANGED(objects[GOAL].senses = 1);
    ASSERT_CHANGED(objects[GOAL].points = 2);
    ASSERT_CHANGED(objects[FLOOR].layers = 3);
    ASSERT_CHANGED(objects[FLOOR].friction = 0);
    ASSERT_CHANGED(objects[FLOOR].restitution = 1);
    ASSERT_CHANGED(objects[BUMPER].bumper = 5);
}
END_TEST

START_TEST(the_games_own_roles_are_told_apart) {
    scene *source = build_sample_scene(test_memory);
    source->objects.items[SPAWN].role = STAGEDB_ROLE_CUSTOM;
    const char *before = hash_of(source);
    source->objects.items[SPAWN].role_name = "checkpoint";
    ck_assert_str_ne(hash_of(source), before);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_hash_is_pinned);
    tcase_add_test(tests, looks_and_names_keep_the_hash);
    tcase_add_test(tests, the_accidents_of_an_export_keep_the_hash);
    tcase_add_test(tests, a_decoration_keeps_the_hash);
    tcase_add_test(tests, an_empty_counts_once_it_carries_something);
    tcase_add_test(tests, shape_and_motion_change_the_hash);
    tcase_add_test(tests, rules_and_surfaces_change_the_hash);
    tcase_add_test(tests, the_games_own_roles_are_told_apart);
}

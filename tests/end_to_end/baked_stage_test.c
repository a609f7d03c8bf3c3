/* Baked colliders as a designer and a game meet them. */
#include <geos_c.h>
#include <libdeflate.h>
#include <stagedb/collision.h>
#include <stagedb/pose.h>

#include "importer/bake/solid/hull.h"
#include "tests/support/baking.h"
#include "tests/support/rolling.h"
#include "tests/support/scratch.h"

enum {
    SIDE = 64,
};

/* A round cave with a level floor at a height of 20 pixels. */
static void paint_cave(int radius) {
    uint8_t greys[SIDE][SIDE];
    for (int row = 0; row < SIDE; row++) {
        for (int x = 0; x < SIDE; x++) {
            int y = SIDE - 1 - row;
            bool is_open = y >= 20 && (x - 32) * (x - 32) + (y - 24) * (y - 24) < radius * radius;
            greys[row][x] = is_open ? 255 : 0;
        }
    }
    write_grey_png("cave.png", greys[0], SIDE, SIDE);
}

static double number_at(const json_t *result, const char *key, size_t index) {
    return json_number_value(json_array_get(json_object_get(result, key), index));
}

START_TEST(a_ball_rests_quietly_in_a_sealed_cave) {
    write_text("stagedb.yaml", "target: blender\n");
    write_text("cave.yaml", "masks: [{name: Cave, image: cave.png, depth: 2}]\n");
    paint_cave(20);
    run_ok(test_memory, "stagedb build");
    json_t *result =
        parse_json(run_ok(test_memory, "stagedb simulate cave --seconds 10 --at 3.2,0,3 --json"));
    const double rest[] = {3.2, 0, 2.5};
    for (size_t axis = 0; axis < 3; axis++) {
        ck_assert_double_eq_tol(number_at(result, "position", axis), rest[axis], 0.01);
        ck_assert_double_eq_tol(number_at(result, "velocity", axis), 0, 1e-4);
    }
}

START_TEST(the_image_is_a_tracked_input) {
    write_text("cave.yaml", "name: Cave\nmasks:\n  - name: Cave\n    image: cave.png\n");
    assert_contains(run(test_memory, "stagedb build").errors, "cave.yaml:4:12: error: the image");
    paint_cave(20);
    assert_contains(run_ok(test_memory, "stagedb build"), "1 imported");
    assert_contains(run_ok(test_memory, "stagedb build"), "1 unchanged");
    paint_cave(15);
    assert_contains(run_ok(test_memory, "stagedb build"), "1 imported");
}

START_TEST(a_problem_is_reported_at_its_option) {
    fbx_write_floor("a.fbx", 8, 0);
    write_text("a.yaml", "objects:\n  Floor:\n    friction: 1\n    fracture: {pieces: 4}\n");
    run_result built = run(test_memory, "stagedb build");
    ck_assert_int_eq(built.status, 1);
    assert_contains(built.errors, "a.yaml:4:");
    assert_contains(built.errors, "the mesh of 'Floor' is not closed");
}

START_TEST(export_writes_the_quarrys_parts) {
    run_ok(test_memory, "cp $STAGEDB_SOURCE/examples/stages/quarry* . && stagedb build --strict");
    run_ok(test_memory, "stagedb export quarry --parts -o .parts.obj");
    ck_assert_str_eq(run_ok(test_memory, "grep -c '^o Gate.part' .parts.obj"), "3\n");
    ck_assert_str_eq(run_ok(test_memory, "grep -c '^o Urn.part' .parts.obj"), "12\n");
    ck_assert_str_eq(run_ok(test_memory, "grep -c '^o Cave$' .parts.obj"), "1\n");
}

static uint32_t object_under(const stagedb_pose *pose, float x, float y) {
    stagedb_hit hit;
    ck_assert(stagedb_cast_ray(pose, (vec3){x, y, 5}, (vec3){0, 0, -1}, NULL, &hit));
    ck_assert_float_eq_tol(hit.distance, 4.5F, 1e-5F);
    return hit.object;
}

START_TEST(the_whole_collides_until_it_is_broken) {
    const fbx_mesh *slab = fbx_box(test_memory, (vec3){8, 8, 1});
    stagedb_stage *stage = open_baked_stage(bake_mesh(test_memory, slab, "fracture: {pieces: 6}"));
    stagedb_pose *pose = NULL;
    ck_assert_int_eq(stagedb_pose_create(stage, NULL, &pose, NULL), STAGEDB_OK);
    ck_assert_uint_eq(object_under(pose, 1, 1), 0);
    ck_assert_int_eq(stagedb_pose_set_broken(pose, 0, true, NULL), STAGEDB_OK);
    for (uint32_t i = 0; i < 6; i++) {
        const stagedb_part *part = stagedb_stage_part(stage, 0, i);
        vec3 center = part->center_of_mass;
        ck_assert(stagedb_pose_is_active(pose, part->fragment));
        ck_assert(stagedb_stage_object(stage, object_under(pose, center.x, center.y))->is_fragment);
    }
    stagedb_pose_destroy(pose);
    stagedb_stage_close(stage);
}

static rolling roll_onto_broken_slab(const char *options, vec3 position, vec3 velocity) {
    const fbx_mesh *slab = fbx_box(test_memory, (vec3){40, 8, 1});
    const import_job *job = bake_mesh(test_memory, slab, options);
    rolling game = rolling_start(&job->scene, ball_at(position, velocity));
    ck_assert_int_eq(stagedb_pose_set_broken(game.pose, 0, true, NULL), STAGEDB_OK);
    return game;
}

static const char *const FRACTURES[] = {"fracture: {pieces: 40}",
                                        "fracture: {pieces: 40}, collider: convex"};

START_TEST(a_ball_rolls_over_the_cracks_without_a_bump) {
    rolling game = roll_onto_broken_slab(FRACTURES[_i], (vec3){-18, 0, 1}, (vec3){7, 0, 0});
    uint32_t last = STAGEDB_NONE;
    int fragment_count = 0;
    for (int step = 0; step < 360; step++) {
        roll(&game, 1, NO_PUSH);
        ck_assert_float_eq_tol(game.state->position.z, 1, 1e-4F);
        ck_assert(game.state->touching != STAGEDB_NONE && game.state->touching != 0);
        fragment_count += game.state->touching != last;
        last = game.state->touching;
    }
    ck_assert_int_gt(fragment_count, 5);
    ck_assert_float_eq_tol(game.state->velocity.x, 5, 1e-3F);
    ck_assert_float_eq_tol(game.state->velocity.y, 0, 1e-3F);
    ck_assert_str_eq(rolling_events(&game), "");
}

START_TEST(a_ball_falls_once_the_fragments_under_it_are_gone) {
    rolling game = roll_onto_broken_slab(FRACTURES[_i], (vec3){0, 0, 1}, (vec3){0, 0, 0});
    roll(&game, 10, NO_PUSH);
    ck_assert_float_eq_tol(game.state->position.z, 1, 1e-4F);
    for (uint32_t fragment = 1; fragment <= 40; fragment++) {
        ck_assert_int_eq(stagedb_pose_set_enabled(game.pose, fragment, false, NULL), STAGEDB_OK);
    }
    roll(&game, 60, NO_PUSH);
    ck_assert_float_eq_tol(game.state->position.z, 1 - 9.80665F / 2, 1e-3F);
}

START_TEST(the_importers_version_names_its_libraries) {
    const char *version =
        run_ok(test_memory, "%s --version", build_path(test_memory, "stagedb-import"));
    assert_contains(version, text_format(test_memory, " qhull %s ", hull_library_version()));
    assert_contains(version, text_format(test_memory, " geos %s", GEOSversion()));
    assert_contains(version, " libdeflate " LIBDEFLATE_VERSION_STRING " ");
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_ball_rests_quietly_in_a_sealed_cave);
    tcase_add_test(tests, the_image_is_a_tracked_input);
    tcase_add_test(tests, a_problem_is_reported_at_its_option);
    tcase_add_test(tests, export_writes_the_quarrys_parts);
    tcase_add_test(tests, the_whole_collides_until_it_is_broken);
    tcase_add_loop_test(tests, a_ball_rolls_over_the_cracks_without_a_bump, 0, COUNT_OF(FRACTURES));
    tcase_add_loop_test(tests, a_ball_falls_once_the_fragments_under_it_are_gone, 0,
                        COUNT_OF(FRACTURES));
    tcase_add_test(tests, the_importers_version_names_its_libraries);
}

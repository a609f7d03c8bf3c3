/* Each playability warning fires on its mistake, and not on the designs that look like it. */
#include "base/frame.h"
#include "tests/support/fbx_writer.h"
#include "tests/support/importing.h"
#include "tests/support/suite.h"

/* clang-format off */
#define BOX(...) fbx_box(test_memory, (vec3){__VA_ARGS__})
#define SHEET(width) fbx_grid(test_memory, 2, width, 0)
#define FLOOR {"Floor", .position.z = -0.5F, .mesh = BOX(20, 20, 1)}
#define SPAWN(...) {"Spawn", .position = {__VA_ARGS__}}
#define GOAL(...) {"Goal", .position = {__VA_ARGS__}}
#define COURSE FLOOR, SPAWN(0, 0, 1), GOAL(8, 0, 1)
#define FALLOUT(place) "markers: [{name: Pit, role: fallout, " place "}]"
#define MOVER(...) {"Mover", .position.y = 5, .mesh = BOX(1, 2, 1), FBX_KEYS(__VA_ARGS__)}
/* clang-format on */

static const char *codes_of(const import_request *request) {
    const import_job *job = import_run(test_memory, request);
    buffer codes = {0};
    buffer_append(test_memory, &codes, "", 0);
    for (size_t i = 0; i < job->result.problems.count; i++) {
        buffer_format(test_memory, &codes, "%s%s", i > 0 ? " " : "",
                      diagnostic_code_text(job->result.problems.items[i].code));
    }
    return codes.bytes;
}

/* They must be the same in every target. */
static const char *warnings(const char *config) {
    import_request request = import_request_for(test_memory, "a.fbx", config, 0);
    const char *codes = codes_of(&request);
    while (++request.target < (stagedb_frame)FRAME_COUNT) {
        ck_assert_str_eq(codes_of(&request), codes);
    }
    return codes;
}

#define assert_warnings(expected, config, ...)                                                     \
    FBX_WRITE("a.fbx", __VA_ARGS__);                                                               \
    ck_assert_str_eq(warnings(config), expected)

static const fbx_mesh *inside_out(const fbx_mesh *box) {
    fbx_mesh *turned = ARENA_NEW(test_memory, fbx_mesh, 1);
    vec3 *positions = ARENA_NEW(test_memory, vec3, box->vertex_count);
    for (size_t i = 0; i < box->vertex_count; i++) {
        positions[i] = vec3_scale(box->positions[i], -1);
    }
    *turned = *box;
    turned->positions = positions;
    return turned;
}

START_TEST(a_stage_needs_a_spawn_and_a_goal) {
    assert_warnings("", "", COURSE);
    assert_warnings("spawn-missing", "", FLOOR, GOAL(8, 0, 1));
    assert_warnings("goal-missing", "", FLOOR, SPAWN(0, 0, 1));
}
END_TEST

START_TEST(a_spawn_needs_something_to_land_on) {
    assert_warnings("spawn-no-floor", "", FLOOR, SPAWN(30, 0, 1), GOAL(8, 0, 1));
    assert_warnings("spawn-no-floor", "", FLOOR, SPAWN(0, 0, -3), GOAL(8, 0, 1));
    assert_warnings("spawn-no-floor", "objects: {Floor: {collider: none}}", COURSE);
    assert_warnings("spawn-no-floor", "", FLOOR, SPAWN(0, 0, 9), GOAL(8, 0, 9),
                    {"Fallout", .position.z = 4});
    assert_warnings("", "", FLOOR, SPAWN(0, 0, 0), GOAL(8, 0, 1));
    assert_warnings("", "", SPAWN(0, 0, 1), GOAL(0, 8, 1),
                    {"Left", .position.x = -0.3F, .mesh = BOX(0.1F, 20, 0.1F)},
                    {"Right", .position.x = 0.3F, .mesh = BOX(0.1F, 20, 0.1F)});
}
END_TEST

START_TEST(what_moves_is_taken_at_time_zero) {
    const char *config = "objects: {Raft: {loop: ping-pong}}";
    assert_warnings("", config, SPAWN(30, 0, 1), GOAL(8, 0, 1),
                    {"Raft", .mesh = BOX(4, 4, 1), FBX_KEYS({0, .position.x = 30}, {.time = 2})});
    assert_warnings("spawn-no-floor", config, FLOOR, GOAL(8, 0, 1),
                    {"Raft", FBX_KEYS({0, .position.x = 30}, {.time = 2})},
                    {"Spawn", "Raft", .position.z = 1});
}
END_TEST

START_TEST(a_spawn_must_be_in_the_open) {
    assert_warnings("spawn-in-wall", "", COURSE, {"Wall", .mesh = BOX(1, 6, 6)});
    assert_warnings("spawn-in-wall", "", COURSE,
                    {"Wall", .scale = {-1, 1, 1}, .mesh = BOX(6, 6, 6)});
    assert_warnings("spawn-in-wall", "", FLOOR, SPAWN(0, 0, -0.3F), GOAL(8, 0, 1));
    assert_warnings("", "", COURSE, {"Wall", .position.x = 0.7F, .mesh = BOX(1, 6, 6)});
    assert_warnings("", "", COURSE, {"Dome", .mesh = BOX(50, 50, 50)});
    assert_warnings("", "", SPAWN(0, 0, 0), GOAL(8, 0, 0),
                    {"Room", .mesh = inside_out(BOX(20, 20, 4))});
}
END_TEST

START_TEST(a_floor_faces_up_but_a_ceiling_need_not) {
    assert_warnings("floor-faces-down", "", SPAWN(0, 0, 1), GOAL(8, 0, 1),
                    {"Floor", .rotation.x = 180, .mesh = SHEET(20)});
    assert_warnings("floor-faces-down", "", SPAWN(0, 0, 5), GOAL(8, 0, 5),
                    {"Block", .mesh = inside_out(BOX(20, 20, 4))});
    assert_warnings("floor-faces-down", "", COURSE,
                    {"Bridge", .position.x = 15, .mesh = inside_out(BOX(10, 4, 0.5F))});
    assert_warnings("", "", COURSE,
                    {"Ceiling", .position.z = 4, .rotation.x = 180, .mesh = SHEET(20)});
    assert_warnings("", "", SPAWN(0, 0, 1), GOAL(8, 0, 1),
                    {"Bottom", .rotation.x = 180, .mesh = SHEET(20)}, {"Top", .mesh = SHEET(20)});
    assert_warnings("", "", SPAWN(0, 0, 1), GOAL(8, 0, 1),
                    {"Floor", .scale = {-1, 1, 1}, .mesh = SHEET(20)});
}
END_TEST

START_TEST(a_goal_must_not_lie_beyond_the_fallout) {
    assert_warnings("goal-below-fallout", "", FLOOR, SPAWN(0, 0, 1), GOAL(30, 0, -20),
                    {"Fallout", .position.z = -10});
    FBX_WRITE("a.fbx", FLOOR, SPAWN(0, 0, 1), GOAL(30, 0, -20));
    ck_assert_str_eq(warnings(FALLOUT("position: [0, 0, -9], size: [200, 200, 2]")),
                     "goal-below-fallout");
    ck_assert_str_eq(warnings(FALLOUT("position: [0, 0, -21], size: [200, 200, 2]")), "");
    ck_assert_str_eq(warnings(FALLOUT("position: [30, 0, -5], size: [6, 6, 2]")), "");
    ck_assert_str_eq(warnings(FALLOUT("position: [0, 0, 50], size: [200, 200, 2]")), "");
}
END_TEST

START_TEST(a_wrong_unit_shows_but_a_long_course_does_not) {
    assert_warnings("scale-too-large", "", SPAWN(0, 0, 100), GOAL(800, 0, 100),
                    {"Floor", .mesh = BOX(2000, 2000, 100)});
    assert_warnings("scale-too-small", "", SPAWN(0, 0, 0.01F), GOAL(0.08F, 0, 0.01F),
                    {"Floor", .mesh = BOX(0.2F, 0.2F, 0.01F)});
    assert_warnings("", "", SPAWN(0, 0, 1), GOAL(8, 0, 1),
                    {"Road", .scale = {1, 0.01F, 1}, .mesh = fbx_grid(test_memory, 200, 20, 0)},
                    {"Far", .position.x = 3000, .mesh = BOX(4, 4, 1)});
}
END_TEST

START_TEST(the_budget_counts_triangles) {
    FBX_WRITE("a.fbx", COURSE);
    import_request request = import_request_for(test_memory, "a.fbx", "", STAGEDB_FRAME_UNREAL);
    request.limits.triangle_budget = 12;
    ck_assert_str_eq(codes_of(&request), "");
    request.limits.triangle_budget = 11;
    ck_assert_str_eq(codes_of(&request), "triangle-budget");
}
END_TEST

START_TEST(a_loop_must_meet_its_start) {
    assert_warnings("loop-jumps", "", COURSE, MOVER({0, .position.x = 5}, {2, .position.x = 7}));
    ck_assert_str_eq(warnings("objects: {Mover: {loop: ping-pong}}"), "");
    ck_assert_str_eq(warnings("objects: {Mover: {loop: once}}"), "");
    assert_warnings("loop-jumps", "", COURSE, MOVER({.time = 0}, {2, .rotation.z = 300}));
    assert_warnings("", "", COURSE, MOVER({.time = 0}, {2, .rotation.z = 720}));
    assert_warnings("", "", COURSE, MOVER({.time = 0}, {59.0 / 24, .rotation.z = 354}));
    assert_warnings("", "", COURSE, MOVER({.time = 0}, {1, .position.x = 4}, {.time = 2}));
    assert_warnings("", "", COURSE, {"Camera", FBX_KEYS({.time = 0}, {2, .position.x = 9})});
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_stage_needs_a_spawn_and_a_goal);
    tcase_add_test(tests, a_spawn_needs_something_to_land_on);
    tcase_add_test(tests, what_moves_is_taken_at_time_zero);
    tcase_add_test(tests, a_spawn_must_be_in_the_open);
    tcase_add_test(tests, a_floor_faces_up_but_a_ceiling_need_not);
    tcase_add_test(tests, a_goal_must_not_lie_beyond_the_fallout);
    tcase_add_test(tests, a_wrong_unit_shows_but_a_long_course_does_not);
    tcase_add_test(tests, the_budget_counts_triangles);
    tcase_add_test(tests, a_loop_must_meet_its_start);
}

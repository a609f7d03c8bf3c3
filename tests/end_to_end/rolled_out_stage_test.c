/* Rolled Out!'s folders, and markers that show a model's meshes, from the files to the catalog. */
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

/* The floor is one triangle that faces up, with sides of 1 and 2 metres. */
static const char model[] = "o 床\nv 0 0 0\nv 1 0 0\nv 0 0 -2\nf 1 2 3\nl 1 2\n"
                            "o 箱\nv 0 0 0\nv 1 0 0\nv 0 0 -1\nv 0 1 0\n"
                            "f 4 6 5\nf 4 5 7\nf 5 6 7\nf 6 4 7\n"
                            "o unused\nv 9 9 9\nv 8 9 9\nv 9 8 9\nf 8 9 10\n";

static void write_stage(void) {
    write_text("steps/model.obj", model);
    run_ok(test_memory, "cp \"$STAGEDB_SOURCE/tests/fuzz/seeds/config/config.json\" steps");
}

static json_t *stagedb(const char *arguments) {
    return parse_json(run_ok(test_memory, "stagedb %s --json", arguments));
}

static const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static json_t *object_named(const json_t *stage, const char *name) {
    const json_t *objects = json_object_get(stage, "objects");
    for (size_t i = 0; i < json_array_size(objects); i++) {
        if (text_equal(text_at(json_array_get(objects, i), "name"), name)) {
            return json_array_get(objects, i);
        }
    }
    give_up("no object is named %s", name);
}

static void assert_at(const json_t *object, double x, double y, double z) {
    const double expected[] = {x, y, z};
    for (size_t axis = 0; axis < 3; axis++) {
        const json_t *row = json_array_get(json_object_get(object, "world_matrix"), axis);
        ck_assert_double_eq_tol(json_number_value(json_array_get(row, 3)), expected[axis], 1e-3);
    }
}

START_TEST(the_node_tree_is_imported) {
    write_stage();
    stagedb("build");
    ck_assert_uint_eq(json_array_size(stagedb("list")), 1);
    const json_t *stage = stagedb("show s-1");
    ck_assert_str_eq(text_at(stage, "name"), "Steps");
    ck_assert_str_eq(text_at(stage, "path"), "steps/config.json");
    ck_assert_uint_eq(json_array_size(json_object_get(stage, "objects")), 5);
    assert_at(object_named(stage, "start"), -50, 25, 150);
    assert_at(object_named(stage, "__.001"), 1000, 200, 0);
    ck_assert_str_eq(text_at(object_named(stage, "__.001"), "parent"), "__");
    ck_assert_str_eq(text_at(object_named(stage, "pit"), "role"), "fallout");
    const json_t *surface = json_object_get(object_named(stage, "__"), "properties");
    ck_assert(json_is_true(json_object_get(surface, "ice_surface")));
    ck_assert_uint_eq(json_array_size(json_object_get(surface, "spring_impulse")), 3);
}
END_TEST

/* In its node the floor reaches to (0, 100, 0) and (200, 0, 0). The node doubles X, makes a quarter
 * turn and moves by 1000, which takes those corners to (900, 0, 0) and (1000, 400, 0). */
START_TEST(vertices_are_in_the_games_frame) {
    write_stage();
    stagedb("build");
    const json_t *hit = stagedb("trace s-1 --from 995,370,9 --to 995,370,-9");
    ck_assert_str_eq(text_at(hit, "object"), "__");
    ck_assert_str_eq(text_at(stagedb("trace s-1 --from 905,9,9 --to 905,9,-9"), "object"), "__");
    ck_assert_ptr_null(text_at(stagedb("trace s-1 --from 905,30,9 --to 905,30,-9"), "object"));
    ck_assert_ptr_null(text_at(stagedb("trace s-1 --from 9,9,9 --to 9,9,-9"), "object"));
}
END_TEST

START_TEST(a_course_is_listed_and_other_json_is_passed_over) {
    write_stage();
    write_text("tool/config.json", "{\"port\": 80}");
    write_text("tool/course.json", "not JSON");
    write_text("course.json", "{\"config_version\": \"0.6.0\", \"metadata\": {\"uuid\": \"c-1\"}, "
                              "\"stages\": [\"s-1\"]}");
    assert_lacks(run_ok(test_memory, "stagedb build --json"), "tool/");
    ck_assert_str_eq(text_at(json_array_get(stagedb("list --course c-1"), 0), "id"), "s-1");
}
END_TEST

START_TEST(a_marker_shares_a_mesh_or_is_told_why_not) {
    write_text("a.obj", model);
    write_text("a.yaml", "markers: [{name: Copy, mesh: unused, position: [5, 0, 0]}]\n");
    stagedb("build");
    ck_assert_int_eq(json_integer_value(json_object_get(stagedb("show a"), "triangle_count")), 7);
    write_text("a.yaml", "markers:\n  - {name: Copy, mesh: unusde}\n");
    run_result build = run(test_memory, "stagedb build");
    ck_assert_int_eq(build.status, 1);
    assert_contains(build.errors, "a.yaml:2:24: error: ");
    assert_contains(build.errors, "did you mean 'unused'?");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_node_tree_is_imported);
    tcase_add_test(tests, vertices_are_in_the_games_frame);
    tcase_add_test(tests, a_course_is_listed_and_other_json_is_passed_over);
    tcase_add_test(tests, a_marker_shares_a_mesh_or_is_told_why_not);
}

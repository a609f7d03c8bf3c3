/* What a designer starts with: `stagedb init`, and the schemas for an editor. */
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

START_TEST(the_sample_builds_without_a_warning) {
    run_ok(test_memory, "stagedb init game/stages");
    run_result build = run(test_memory, "cd game/stages && stagedb build --strict --json");
    ck_assert_msg(build.status == 0, "%s", build.errors);
    ck_assert_uint_eq(json_array_size(json_object_get(parse_json(build.output), "diagnostics")), 0);
    assert_contains(run_ok(test_memory, "stagedb list game/stages"), "First Stage");
}
END_TEST

START_TEST(the_commented_settings_are_good_ones) {
    run_ok(test_memory, "stagedb init && sed -i 's/^# \\([a-z]*: \\)/\\1/' stagedb.yaml");
    assert_contains(read_bytes(test_memory, "stagedb.yaml").bytes, "\nlimits: ");
    run_ok(test_memory, "stagedb build --strict");
}
END_TEST

START_TEST(nothing_is_replaced_or_claimed) {
    write_text("stagedb.yaml", "target: godot\n");
    write_text("First-Stage.fbx", "mine");
    assert_contains(run_ok(test_memory, "stagedb init"), "nothing was changed");
    ck_assert_str_eq(run_ok(test_memory, "cat *"), "minetarget: godot\n");
}
END_TEST

START_TEST(init_does_not_climb_to_an_outer_project) {
    write_text("stagedb.yaml", "");
    ck_assert_str_eq(
        run_ok(test_memory, "mkdir inner && cd inner && stagedb init >/dev/null && ls"),
        "first-stage.obj\nfirst-stage.yaml\nstagedb.yaml\n");
}
END_TEST

static const char *const kinds[] = {"stage", "course", "project"};

START_TEST(the_published_schemas_are_current) {
    const char *path = text_format(test_memory, "schema/%s.schema.json", kinds[_i]);
    ck_assert_msg(text_equal(run_ok(test_memory, "stagedb schema --of %s", kinds[_i]),
                             read_bytes(test_memory, source_path(test_memory, path)).bytes),
                  "%s is out of date: run `make schemas`", path);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_sample_builds_without_a_warning);
    tcase_add_test(tests, the_commented_settings_are_good_ones);
    tcase_add_test(tests, nothing_is_replaced_or_claimed);
    tcase_add_test(tests, init_does_not_climb_to_an_outer_project);
    tcase_add_loop_test(tests, the_published_schemas_are_current, 0, COUNT_OF(kinds));
}

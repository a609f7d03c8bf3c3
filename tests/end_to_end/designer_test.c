/* What a designer sees through the real executable: warnings, pictures and the report. */
#include "tests/end_to_end/shorthand.h"

#define MARKERS "markers: [{name: S, role: spawn, position: [0, 0, 1]}, {name: G, role: goal}]\n"

static const char *preview_of(const char *id) {
    json_t *entry = parse_json(run_ok(test_memory, "stagedb -C stages show %s --json", id));
    return json_string_value(json_object_get(entry, "preview"));
}

static bool files_are_equal(const char *first, const char *second) {
    return run(test_memory, "cmp '%s' '%s'", first, second).status == 0;
}

START_TEST(no_warning_fires_on_the_examples_the_sample_or_a_bare_model) {
    COPY_EXAMPLES("stages");
    SHELL("stagedb init stages");
    fbx_write_floor("stages/bare.fbx", 2, 0);
    run_result built = run(test_memory, "stagedb build stages --strict");
    ck_assert_str_eq(built.errors, "");
    ck_assert_int_eq(built.status, 0);
}
END_TEST

START_TEST(a_warning_names_its_line_and_can_be_made_strict_or_silenced) {
    fbx_write_floor("stages/a.fbx", 2, 0);
    write_text("stages/a.yaml", "markers:\n- {name: S, role: spawn, position: [50, 0, 1]}\n");
    const char *said = BUILD("1 imported");
    assert_contains(said, "a.yaml:2:3: warning: the spawn 'S' has no floor");
    assert_contains(said, "a.yaml: warning: the stage has no goal");
    ck_assert_int_eq(run(test_memory, "stagedb build stages --strict").status, 1);
    write_text("stages/stagedb.yaml", "silence: [spawn-no-floor, goal-missing]\n");
    SHELL("stagedb build stages --strict");
}
END_TEST

START_TEST(an_own_picture_replaces_the_thumbnail_while_it_is_a_png) {
    fbx_write_floor("stages/a.fbx", 2, 0);
    write_text("stages/a.yaml", MARKERS "preview: own.png\n");
    assert_contains(BUILD("1 imported"), "'own.png' is missing");
    SHELL("stagedb -C stages preview a --time 0 --width 320 -o drawn.png");
    /* They differ only by the chunk after the header that marks an output. */
    run_ok(test_memory, "own=%s; cmp -n 33 $own drawn.png; cmp -i 33:61 $own drawn.png",
           preview_of("a"));

    SHELL("stagedb -C stages preview a --colliders --bvh 1 --height 50 -o stages/own.png");
    ck_assert_str_eq(BUILD("1 imported"), "");
    ck_assert(files_are_equal(preview_of("a"), "stages/own.png"));

    SHELL("truncate -s -20 stages/own.png");
    assert_contains(BUILD("1 imported"), "[preview-unusable]");
    /* They differ only by the chunk after the header that marks an output. */
    run_ok(test_memory, "own=%s; cmp -n 33 $own drawn.png; cmp -i 33:61 $own drawn.png",
           preview_of("a"));
}
END_TEST

START_TEST(preview_follows_the_time_and_refuses_what_it_cannot_draw) {
    SHELL("mkdir stages && cp \"$STAGEDB_SOURCE\"/examples/stages/lift.* stages && cd stages && "
          "stagedb build && stagedb preview lift --width 64 --time 0 -o ../a.png && "
          "stagedb preview lift --width 64 --time 8 -o ../b.png");
    ck_assert(!files_are_equal("a.png", "b.png"));
    ck_assert_int_eq(run(test_memory, "stagedb -C stages preview lift -o a.jpg").status, 2);
    ck_assert_int_eq(run(test_memory, "stagedb -C stages preview lift -o a --width 5000").status,
                     2);
    ck_assert_int_eq(run(test_memory, "stagedb -C stages preview loft -o a.png").status, 1);
}
END_TEST

START_TEST(a_texture_that_pictures_cannot_show_is_told) {
    FBX_WRITE("stages/a.fbx", {"Floor", .mesh = fbx_grid(test_memory, 2, 20, 0),
                               FBX_MATERIALS({"Sand", .texture = "sand.dds"})});
    write_text("stages/sand.dds", "DDS |");
    const char *errors = build_stages(test_memory).errors;
    assert_contains(errors, "the material 'Sand' is drawn grey");
    assert_contains(errors, "[texture-not-drawn]");
    assert_contains(SHELL("stagedb -C stages preview a -o a.png 2>&1"), "'Sand' is drawn grey");
    SHELL("mv a.png stages/sand.dds");
    ck_assert_ptr_null(strstr(build_stages(test_memory).errors, "grey"));
}
END_TEST

static void assert_in_order(const char *page, const char *first, const char *second) {
    assert_contains(page, first);
    assert_contains(strstr(page, first), second);
}

START_TEST(the_report_puts_failures_first_and_keeps_names_as_text) {
    SHELL("mkdir stages");
    fbx_write_floor("stages/good.fbx", 2, 0);
    fbx_write_floor("stages/stale.fbx", 4, 0);
    fbx_write_floor("stages/warned.fbx", 6, 0);
    write_text("stages/warned.yaml", "name: <b>&\n");
    BUILD("3 imported");
    write_text("stages/stale.fbx", "no model");
    write_text("stages/x\x1b[2J.fbx", "no model");
    build_stages(test_memory);
    const char *page = SHELL("stagedb -C stages --store " STORE " report -o /dev/stdout");
    assert_in_order(page, "<h2>x\\x1b[2J.fbx", "<h2>stale</h2> <mark>failed, stale");
    assert_in_order(page, "<h2>stale", "<h2>&lt;b&gt;&amp;");
    assert_in_order(page, "[spawn-missing]", "<h2>good");
    assert_contains(page,
                    SHELL("base64 -w0 $(stagedb -C stages sql "
                          "\"SELECT '" STORE "/' || preview FROM stages LIMIT 1\" | tail -1)"));
    assert_contains(page, "<meta name=\"generator\" content=\"stagedb " STAGEDB_VERSION);
    assert_lacks(page, "{{/");
    assert_lacks(page, "\x1b");
    assert_lacks(page, "file://");
    assert_contains(SHELL("stagedb -C stages report --picture-budget 0 -o /dev/stdout"),
                    "src=\"file:///");
}
END_TEST

START_TEST(a_pack_has_a_report_too) {
    fbx_write_floor("stages/a.fbx", 2, 0);
    BUILD("1 imported");
    assert_contains(SHELL("stagedb -C stages pack -o pack && stagedb --store pack report -o r.html "
                          "&& cat r.html"),
                    "<h2>a</h2>");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, no_warning_fires_on_the_examples_the_sample_or_a_bare_model);
    tcase_add_test(tests, a_warning_names_its_line_and_can_be_made_strict_or_silenced);
    tcase_add_test(tests, an_own_picture_replaces_the_thumbnail_while_it_is_a_png);
    tcase_add_test(tests, preview_follows_the_time_and_refuses_what_it_cannot_draw);
    tcase_add_test(tests, a_texture_that_pictures_cannot_show_is_told);
    tcase_add_test(tests, the_report_puts_failures_first_and_keeps_names_as_text);
    tcase_add_test(tests, a_pack_has_a_report_too);
}

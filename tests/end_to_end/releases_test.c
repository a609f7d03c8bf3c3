/* What was stored with any release still opens, and what a program got from it is still given.
 * scripts/freeze-release made each folder of tests/releases/. None of them may ever change. */
#include "base/program/diagnostic.h"
#include "tests/end_to_end/shorthand.h"

static void check_each_release(void (*check)(void)) {
    text_list releases =
        lines_of(test_memory, SHELL("ls -d \"$STAGEDB_SOURCE\"/tests/releases/*/"));
    ck_assert_uint_gt(releases.count, 0);
    for (size_t i = 0; i < releases.count; i++) {
        run_ok(test_memory, "rm -rf ./*; cp -r '%s.' .; chmod -R u+w .", releases.items[i]);
        check();
    }
}

/* Objects may have gained keys. All else must be the same. */
static bool json_covers(json_t *now, json_t *then) {
    if (json_is_object(now) && json_is_object(then)) {
        const char *key = NULL;
        json_t *value = NULL;
        json_object_foreach(then, key, value) {
            if (!json_covers(json_object_get(now, key), value)) {
                return false;
            }
        }
        return true;
    }
    if (!json_is_array(now) || !json_is_array(then)) {
        return json_equal(now, then);
    }
    bool covers = json_array_size(now) == json_array_size(then);
    for (size_t i = 0; i < json_array_size(then) && covers; i++) {
        covers = json_covers(json_array_get(now, i), json_array_get(then, i));
    }
    return covers;
}

/* A new run has the newest physics, so an old one names that of its release's replay. */
static const char *physics_option(const char *command) {
    return strstr(command, " simulate ") != NULL ? "--physics $(od -An -tu4 -j12 -N4 lift.replay)"
                                                 : "";
}

static void check_answers(void) {
    text_list commands = lines_of(test_memory, SHELL("grep -v '^#' commands.txt"));
    for (size_t i = 0; i < commands.count; i++) {
        const char *now =
            run_ok(test_memory, "stagedb --json %s %s > answer && sed \"s|$(pwd -P)/||g\" answer",
                   commands.items[i], physics_option(commands.items[i]));
        const char *then = run_ok(test_memory, "cat answers/%zu.json", i + 1);
        ck_assert_msg(json_covers(parse_json(now), parse_json(then)),
                      "%s gives %.1000s and not %.1000s", commands.items[i], now, then);
    }
}

START_TEST(stores_packs_and_replays_give_the_same_answers) {
    check_each_release(check_answers);
}
END_TEST

static void check_building(void) {
    const char *stored = stages_in(test_memory, "store");
    assert_contains(stored, "wedge=wedge.yaml(stale)");
    run_result built = run(test_memory, "stagedb -C stages --store store build");
    assert_contains(built.output, " 0 removed, 1 failed");
    assert_lacks(built.errors, "damaged");
    ck_assert_str_eq(stages_in(test_memory, "store"), stored);
    SHELL(
        "stagedb --store store verify && stagedb --store store export wedge --parts -o wedge.obj");
    SHELL("stagedb --store store replay --strict ./*.replay");
}

START_TEST(building_into_an_old_store_loses_nothing) {
    check_each_release(check_building);
}
END_TEST

/* These can no longer occur. CHANGELOG.md says what became of each. */
static bool is_retired(const char *code) {
    static const char *const retired[] = {"config-encoding-guessed", "mask-all-solid"};
    for (size_t i = 0; i < COUNT_OF(retired); i++) {
        if (text_equal(code, retired[i])) {
            return true;
        }
    }
    return false;
}

static void check_exports(const char *list) {
    const char *now = run_ok(test_memory, "echo; cat \"$STAGEDB_SOURCE/packaging/%s\"", list);
    text_list then = lines_of(test_memory, read_bytes(test_memory, list).bytes);
    ck_assert_uint_gt(then.count, 0);
    for (size_t i = 0; i < then.count; i++) {
        ck_assert_msg(strstr(now, text_format(test_memory, "\n%s\n", then.items[i])) != NULL,
                      "%s is gone from %s", then.items[i], list);
    }
}

static void check_names(void) {
    SHELL("gcc -I\"$STAGEDB_SOURCE/include\" -fsyntax-only -x c interface.inc");
    text_list lists = lines_of(test_memory, SHELL("ls *.exports"));
    for (size_t i = 0; i < lists.count; i++) {
        check_exports(lists.items[i]);
    }
    text_list codes = lines_of(test_memory, SHELL("cat codes.txt"));
    ck_assert_uint_gt(codes.count, 0);
    for (size_t i = 0; i < codes.count; i++) {
        ck_assert_msg(diagnostic_code_find(codes.items[i], &(diagnostic_code){0}) !=
                          is_retired(codes.items[i]),
                      "the code %s must be either in use or retired", codes.items[i]);
    }
}

START_TEST(no_call_layout_or_code_has_changed) {
    check_each_release(check_names);
}
END_TEST

/* Whether every key that an old schema describes is in the new one, at the same place. */
static bool keeps_keys(json_t *now, json_t *then) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(then, key, value) {
        if (json_is_object(value) &&
            (json_object_get(now, key) == NULL || !keeps_keys(json_object_get(now, key), value))) {
            return false;
        }
    }
    return true;
}

static void check_keys(void) {
    text_list schemas = lines_of(test_memory, SHELL("ls *.schema.json"));
    for (size_t i = 0; i < schemas.count; i++) {
        const char *now =
            run_ok(test_memory, "cat \"$STAGEDB_SOURCE/schema/%s\"", schemas.items[i]);
        const char *then = read_bytes(test_memory, schemas.items[i]).bytes;
        ck_assert_msg(keeps_keys(parse_json(now), parse_json(then)), "a key of %s is gone",
                      schemas.items[i]);
    }
}

START_TEST(no_config_key_is_gone) {
    check_each_release(check_keys);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, stores_packs_and_replays_give_the_same_answers);
    tcase_add_test(tests, building_into_an_old_store_loses_nothing);
    tcase_add_test(tests, no_call_layout_or_code_has_changed);
    tcase_add_test(tests, no_config_key_is_gone);
}

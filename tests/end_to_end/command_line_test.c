/* Arguments, help and completion, and the commands that read the catalog. */
#include "base/program/json.h"
#include "tests/end_to_end/shorthand.h"
#include "tests/support/catalog_fixture.h"

#define LIST "stagedb -C stages list "

/* Every stage's blob is absent, which listing must not notice. */
static void fill_store(void) {
    database *db = open_catalog_writer(STORE);
    stage_content stages[] = {
        plain_stage(test_memory, "a", "Stage 10"),
        plain_stage(test_memory, "b", "Stage 2"),
        plain_stage(test_memory, "c", "東京\x1b[2J"),
    };
    const stagedb_property laps = {"laps", "3", STAGEDB_PROPERTY_NUMBER, {3}};
    const char *tags[] = {"ice", "fast"};
    const char *author = "Sam";
    stages[0].row.difficulty = 5;
    stages[0].row.world = "north";
    stages[0].details.tags = (text_span){tags, 2};
    stages[1].row.difficulty = 0;
    stages[1].details.tags = (text_span){tags, 1};
    stages[1].details.authors = (text_span){&author, 1};
    stages[1].details.properties = &laps;
    stages[1].details.property_count = 1;
    stages[2].row.path = "c\xff.fbx";
    database_begin(db);
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        stage_put(db, &stages[i]);
    }
    course_put(db, &(course_content){.row.id = "tour", .stages = {(const char *[]){"c", "a"}, 2}});
    commit_or_give_up(db);
    database_close(db);
}

static const char *listed(const char *arguments) {
    json_t *entries = parse_json(run_ok(test_memory, LIST "--json %s", arguments));
    const char *ids = "";
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const char *id = json_string_value(json_object_get(json_array_get(entries, i), "id"));
        ids = text_format(test_memory, "%s%s", ids, id);
    }
    return ids;
}

static void expect_failure(const char *command, int status, const char *message) {
    run_result result = run(test_memory, "%s", command);
    ck_assert_msg(result.status == status, "%s: status %d", command, result.status);
    ck_assert_str_eq(result.output, "");
    assert_contains(result.errors, message);
}

START_TEST(list_filters_sorts_and_pages) {
    static const char *const cases[][2] = {
        {"", "abc"},
        {"--tag ice", "ab"},
        {"--tag ice --tag=fast", "a"},
        {"--author Sam", "b"},
        {"--world north", "a"},
        {"--id b", "b"},
        {"--difficulty 0", "b"},
        {"--difficulty 1..", "a"},
        {"--difficulty ..5", "ab"},
        {"--property laps=3", "b"},
        {"--property laps=-1..3.5", "b"},
        {"--property laps=4..", ""},
        {"--search 東", "c"},
        {"--search %", ""},
        {"--course tour", "ca"},
        {"--course tour --sort id", "ac"},
        {"--sort name", "bac"},
        {"--sort difficulty --reverse", "cab"},
        {"--limit 1 --offset 1", "b"},
        {"--limit 0", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_msg(text_equal(listed(cases[i][0]), cases[i][1]), "%s", cases[i][0]);
    }
    const char *hash = plain_stage(test_memory, "b", "").row.gameplay_hash;
    ck_assert_str_eq(listed(text_format(test_memory, "--gameplay-hash %s", hash)), "b");
    ck_assert_str_eq(SHELL(LIST "--count --tag ice --limit 1"), "2\n");
}
END_TEST

START_TEST(a_table_aligns_by_display_width_and_shows_no_controls) {
    ck_assert_str_eq(SHELL(LIST),
                     "ID  NAME         WORLD  DIFFICULTY  OBJECTS  TRIANGLES  STATE  TAGS\n"
                     "a   Stage 10     north           5        0          0  ok     ice, fast\n"
                     "b   Stage 2      -               0        0          0  ok     ice\n"
                     "c   東京\\x1b[2J  -               -        0          0  ok\n");
    assert_contains(SHELL(LIST "--json"), "\"東京\\u001b[2J\"");
}
END_TEST

START_TEST(facets_and_courses_are_listed) {
    assert_contains(
        SHELL("stagedb -C stages facets --json"),
        "{\"tags\": [{\"value\": \"fast\", \"stage_count\": 1}, "
        "{\"value\": \"ice\", \"stage_count\": 2}], \"worlds\": [{\"value\": \"north\"");
    assert_lacks(SHELL("stagedb -C stages facets --author Sam"), "fast");
    assert_contains(SHELL("stagedb -C stages courses"), "tour  tour       2        0");
    assert_contains(SHELL("stagedb -C stages courses --json"), "\"stage_count\": 2");
}
END_TEST

START_TEST(the_folder_and_the_store_are_found) {
    const char *expected = SHELL(LIST "--json");
    ck_assert_str_eq(SHELL("mkdir -p stages/x/y && cd stages/x/y && stagedb list --json"),
                     expected);
    ck_assert_str_eq(SHELL("stagedb --json list ./stages/"), expected);
    ck_assert_str_eq(SHELL("stagedb list --json --store=" STORE), expected);
    ck_assert_str_eq(SHELL("stagedb list -Cstages --json"), expected);
    expect_failure("cd stages/x/y && touch ../stagedb.yaml && stagedb list", 1,
                   "stages/x/.stagedb: error: there is no catalog here");
}
END_TEST

START_TEST(wrong_usage_is_status_2_with_a_hint) {
    static const char *const cases[][2] = {
        {"", "name a command"},
        {"lsit", "did you mean 'list'?"},
        {"list --limt 3", "did you mean '--limit'?"},
        {"list --limit", "needs a value"},
        {"list --limit -1", "0 or more"},
        {"list --limit 2x", "a whole number"},
        {"list --world a --world b", "given twice"},
        {"list --reverse=yes", "takes no value"},
        {"list --sort size", "id|name|difficulty"},
        {"list --difficulty 4..2", "2..4"},
        {"list --property laps", "NAME=VALUE"},
        {"list a b", "one argument too many"},
        {"-C a list b", "given twice"},
        {"show", "needs ID"},
        {"pack", "needs --output"},
        {"trace a --from 1,2 --to 0,0,0", "three numbers"},
        {"trace a --from 1,2,nan --to 0,0,0", "three numbers"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_failure(text_format(test_memory, "stagedb %s", cases[i][0]), 2, cases[i][1]);
    }
}
END_TEST

START_TEST(a_failure_is_status_1) {
    expect_failure(LIST "--course tuor", 1, "did you mean 'tour'?");
    expect_failure(LIST "> /dev/full", 1, "cannot write the output");
    expect_failure("stagedb -C stages trace nothing --from -1,-2,-3 --to 0,0,0", 1,
                   "there is no stage 'nothing'");
}
END_TEST

START_TEST(help_and_completion_come_from_the_tables) {
    assert_contains(SHELL("stagedb --help"), "\n  pack ");
    assert_contains(SHELL("stagedb pack -h"), "pack -o DIR [OPTION]...");
    assert_contains(SHELL("stagedb help list"), "--difficulty A..B");
    assert_contains(SHELL("stagedb help --man"), "\\-\\-difficulty A..B");
    ck_assert_str_eq(SHELL("stagedb --version"), "stagedb " STAGEDB_VERSION "\n");
    ck_assert_str_eq(SHELL("stagedb complete -- -C stages li"), "list\n");
    ck_assert_str_eq(SHELL("stagedb complete -- list --so"), "--sort\n");
    ck_assert_str_eq(SHELL("stagedb complete -- list --sort n"), "name\n");
    ck_assert_str_eq(SHELL("stagedb complete -- -C stages show ''"), "a\nb\nc\n");
    ck_assert_str_eq(SHELL("stagedb complete -- list -C stages --course ''"), "tour\n");
    ck_assert_str_eq(SHELL("stagedb complete -- pack -o ''"), "");
}
END_TEST

START_TEST(sql_reads_and_does_nothing_else) {
    static const char *const refused[] = {
        "DELETE FROM stages",
        "SELECT 1; DELETE FROM stages",
        "VACUUM INTO 'copy.db'",
        "ATTACH 'copy.db' AS copy",
        "PRAGMA user_version = 9",
        "PRAGMA journal_mode = DELETE",
        "SELECT load_extension('x')",
        "SELECT nothing FROM v_stages",
        " ",
    };
    const char *before = SHELL("ls . " STORE "; cksum " STORE "/catalog.db");
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        const char *command = text_format(test_memory, "stagedb -C stages sql \"%s\"", refused[i]);
        expect_failure(command, 1, "[bad-argument]");
    }
    ck_assert_str_eq(SHELL("ls . " STORE "; cksum " STORE "/catalog.db"), before);
    ck_assert_str_eq(
        SHELL("stagedb -C stages sql --json \"SELECT id, id, world, 0.1 AS a, x'01' AS b"
              " FROM v_stages JOIN v_stage_properties ON stage_id = id;\""),
        "[{\"id\": \"b\", \"id:2\": \"b\", \"world\": null, \"a\": 0.1, \"b\": \"01\"}]\n");
}
END_TEST

/* The page is the promise, so each view must be there with the very columns that it lists. */
START_TEST(the_views_are_as_documented) {
    const char *page =
        read_bytes(test_memory, source_path(test_memory, "docs/server/sql.md")).bytes;
    json_t *views = parse_json(SHELL("stagedb -C stages sql --json"));
    size_t documented = 0;
    for (const char *row = page; (row = strstr(row + 1, "\n| `v_")) != NULL;) {
        documented++;
    }
    ck_assert(documented > 0 && json_array_size(views) == documented);
    for (size_t i = 0; i < json_array_size(views); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(views, i), "view"));
        json_t *columns = json_object_get(json_array_get(views, i), "columns");
        assert_contains(
            page, text_format(test_memory, "| `%s` | `%s` |", name, json_string_value(columns)));
        run_ok(test_memory, "stagedb -C stages sql 'SELECT * FROM %s'", name);
    }
}
END_TEST

START_TEST(numbers_print_with_the_fewest_digits_that_read_back) {
    ck_assert_str_eq(float_text(test_memory, 0.1F), "0.1");
    ck_assert_str_eq(float_text(test_memory, 16777215.0F), "16777215");
    ck_assert_str_eq(float_text(test_memory, 1.0000001F), "1.0000001");
    ck_assert_str_eq(double_text(test_memory, 0.1 + 0.2), "0.30000000000000004");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, fill_store, NULL);
    tcase_add_test(tests, list_filters_sorts_and_pages);
    tcase_add_test(tests, a_table_aligns_by_display_width_and_shows_no_controls);
    tcase_add_test(tests, facets_and_courses_are_listed);
    tcase_add_test(tests, the_folder_and_the_store_are_found);
    tcase_add_test(tests, wrong_usage_is_status_2_with_a_hint);
    tcase_add_test(tests, a_failure_is_status_1);
    tcase_add_test(tests, help_and_completion_come_from_the_tables);
    tcase_add_test(tests, sql_reads_and_does_nothing_else);
    tcase_add_test(tests, the_views_are_as_documented);
    tcase_add_test(tests, numbers_print_with_the_fewest_digits_that_read_back);
}

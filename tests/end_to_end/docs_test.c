/* The manual tells the truth. A block's language says how it is checked:
 *
 *   sh     runs, after the page's earlier ones, in a built copy of examples/stages
 *   c      is a piece of a program under examples/, which other tests compile and run
 *   yaml   reads without a problem, as a stage, a course or a project
 */
#include "base/program/path.h"
#include "config/files/course_config.h"
#include "config/files/project_config.h"
#include "config/files/stage_config.h"
#include "tests/end_to_end/shorthand.h"

static text_list pages(void) {
    return lines_of(
        test_memory,
        run_ok(test_memory,
               "find \"$STAGEDB_SOURCE\"/README.md \"$STAGEDB_SOURCE\"/docs -name '*.md'"));
}

/* What stands in a page between each `opening` and the next `closing`. */
static text_list pieces(const char *page, const char *opening, const char *closing) {
    text_list found = {0};
    const char *text = read_bytes(test_memory, page).bytes;
    while ((text = strstr(text, opening)) != NULL) {
        text += strlen(opening);
        const char *end = strstr(text, closing);
        ck_assert_msg(end != NULL, "%s: %s is never closed", page, opening);
        ARRAY_PUSH(test_memory, &found, arena_copy(test_memory, text, (size_t)(end - text)));
    }
    return found;
}

static void check_each(const char *opening, const char *closing,
                       void (*check)(const char *page, const char *piece)) {
    text_list all = pages();
    size_t checked = 0;
    for (size_t i = 0; i < all.count; i++) {
        text_list found = pieces(all.items[i], opening, closing);
        for (size_t j = 0; j < found.count; j++) {
            check(all.items[i], found.items[j]);
        }
        checked += found.count;
    }
    ck_assert_uint_gt(checked, 0);
}

static void check_commands(const char *page, const char *commands) {
    const char *folder = text_format(test_memory, "'%s'/stages", path_name(page));
    run_ok(test_memory, "[ -e %s ] || { mkdir -p %s; cp -rT built %s; }", folder, folder, folder);
    run_result result = run(test_memory, "set -e; cd %s\n%s", folder, commands);
    ck_assert_msg(result.status == 0, "%s: this fails:\n%s%.1500s", page, commands, result.errors);
}

START_TEST(commands_run) {
    COPY_EXAMPLES("built");
    SHELL("stagedb build built");
    check_each("```sh\n", "```", check_commands);
}
END_TEST

static const char *without_indentation(const char *code) {
    buffer joined = {0};
    text_list lines = lines_of(test_memory, code);
    for (size_t i = 0; i < lines.count; i++) {
        buffer_format(test_memory, &joined, "%s\n", lines.items[i] + strspn(lines.items[i], " "));
    }
    return joined.bytes;
}

static void check_code(const char *page, const char *code) {
    const char *examples =
        run_ok(test_memory, "find \"$STAGEDB_SOURCE/examples\" -name '*.[ch]' -exec cat {} +");
    ck_assert_msg(strstr(without_indentation(examples), without_indentation(code)) != NULL,
                  "%s: no example has this code:\n%.1500s", page, code);
}

START_TEST(code_comes_from_the_examples) {
    check_each("```c\n", "```", check_code);
}
END_TEST

static void check_config(const char *page, const char *text) {
    diagnostics problems[3] = {
        {.memory = test_memory}, {.memory = test_memory}, {.memory = test_memory}};
    stage_config_read(test_memory, page, text, strlen(text), &(stage_config){0}, &problems[0]);
    course_config_read(test_memory, page, text, strlen(text), &(course_config){0}, &problems[1]);
    project_config_read(test_memory, page, text, strlen(text), &(project_config){0}, &problems[2]);
    bool reads =
        problems[0].list.count == 0 || problems[1].list.count == 0 || problems[2].list.count == 0;
    ck_assert_msg(reads, "%s: this is no config:\n%.1500s", page, text);
}

START_TEST(configs_read) {
    check_each("```yaml\n", "```", check_config);
}
END_TEST

START_TEST(links_lead_somewhere) {
    run_ok(test_memory, "cd \"$STAGEDB_SOURCE\"; python3 tests/packaging/check_manual.py .");
}
END_TEST

START_TEST(every_code_is_explained) {
    const char *page =
        read_bytes(test_memory, source_path(test_memory, "docs/diagnostics.md")).bytes;
    ck_assert_msg(
        text_equal(page, run_ok(test_memory, "\"$STAGEDB_SOURCE/scripts/diagnostics-page\"")),
        "docs/diagnostics.md is out of date: run `make docs`");
    for (int code = 0; code < CODE_COUNT; code++) {
        assert_contains(page, text_format(test_memory, "| `%s` |",
                                          diagnostic_code_text((diagnostic_code)code)));
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, commands_run);
    tcase_add_test(tests, code_comes_from_the_examples);
    tcase_add_test(tests, configs_read);
    tcase_add_test(tests, links_lead_somewhere);
    tcase_add_test(tests, every_code_is_explained);
}

/* A stage with a script, from its files to a verified run. */
#include <signal.h>

#include "tests/end_to_end/shorthand.h"

static void write_stage(const char *script) {
    SHELL("mkdir -p stages/world/lua; cd stages/world; printf 'script: lua/s.lua\\n"
          "markers: [{name: Start, role: spawn, position: [0, 0, 1]},\\n"
          "  {name: Pad, size: [9, 9, 1]}]\\n' > s.yaml;"
          "printf 'v 0 0 -9\\nv 1 0 -9\\nv 0 1 -9\\nf 1 2 3\\n' > s.obj");
    write_bytes("stages/world/lua/s.lua", script, strlen(script));
}

static const char *gameplay_hash(void) {
    json_t *shown = parse_json(SHELL("stagedb -C stages show world/s --json"));
    return json_string_value(json_object_get(shown, "gameplay_hash"));
}

START_TEST(a_syntax_error_fails_the_build_at_its_line) {
    write_stage("\r\n\r\nlocal x = = 1\r\n");
    assert_contains(build_stages(test_memory).errors,
                    "world/lua/s.lua:3:1: error: unexpected symbol near '='");
    SHELL("printf 'x\\0=\\0' > stages/world/lua/s.lua");
    assert_contains(build_stages(test_memory).errors, "save it as UTF-8");
    write_stage("stage.signal('caf\xe9')\n");
    assert_contains(build_stages(test_memory).errors, "save it as UTF-8");
    SHELL("rm stages/world/lua/s.lua");
    assert_contains(build_stages(test_memory).errors,
                    "world/s.yaml:1:9: error: the script 'lua/s.lua' is missing");
    assert_stages("");
    write_stage("");
    BUILD("1 imported");
    ck_assert_str_eq(SHELL("stagedb -C stages show world/s | grep -c s.lua"), "1\n");
}
END_TEST

START_TEST(how_an_editor_saves_it_does_not_change_the_gameplay_hash) {
    write_stage("\nx = [[\n\n]]\n");
    BUILD("1 imported");
    const char *plain = gameplay_hash();
    write_stage("\xef\xbb\xbf#!/usr/bin/lua\r\nx = [[\r\n\r]]\r\n");
    ck_assert_int_eq(build_stages(test_memory).status, 0);
    ck_assert_str_eq(gameplay_hash(), plain);
    SHELL("printf '\\nx = [[\\n\\n]] ' | iconv -t UTF-16 > stages/world/lua/s.lua");
    ck_assert_int_eq(build_stages(test_memory).status, 0);
    ck_assert_str_eq(gameplay_hash(), plain);
    assert_contains(SHELL("stagedb -C stages show world/s"), "lua/s.lua");
}
END_TEST

START_TEST(saving_the_script_reloads_the_stage) {
    write_stage("x = 1");
    test_daemon daemon = daemon_start(test_memory, "stages");
    const char *before = gameplay_hash();
    SHELL("echo 'x = 2' > stages/world/lua/s.lua");
    daemon_await(&daemon, "updated world/s");
    ck_assert_str_ne(gameplay_hash(), before);
    ck_assert_int_eq(daemon_stop(&daemon, SIGTERM), 0);
}
END_TEST

START_TEST(an_error_while_it_runs_names_its_file_and_line_and_records_nothing) {
    write_stage("print('from', '\\27[2J')\nfunction on_step(time)\n"
                "  if time > 1 then stage.disable('Nothing') end\nend\n");
    BUILD("1 imported");
    assert_contains(SHELL("stagedb -C stages simulate world/s --seconds 1 --record early &&"
                          "stagedb -C stages replay early"),
                    "verified");
    run_result late =
        run(test_memory, "stagedb -C stages simulate world/s --seconds 2 --record late");
    ck_assert_int_eq(late.status, 1);
    assert_contains(late.errors, "world/lua/s.lua:3:1: error: there is no object called 'Nothing'");
    assert_contains(late.errors, "from");
    assert_lacks(late.errors, "\x1b");
    SHELL("! find . -name late | grep .");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_syntax_error_fails_the_build_at_its_line);
    tcase_add_test(tests, how_an_editor_saves_it_does_not_change_the_gameplay_hash);
    tcase_add_test(tests, saving_the_script_reloads_the_stage);
    tcase_add_test(tests, an_error_while_it_runs_names_its_file_and_line_and_records_nothing);
}

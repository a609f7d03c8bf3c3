/* `stagedb solve`, its pictures, and the par times of a project that solves at every build. */
#include <signal.h>

#include "tests/end_to_end/shorthand.h"

#define SOLVE "stagedb -C stages solve --effort 60000 "
#define START "space: godot\nmarkers:\n- {name: Start, role: spawn, position: [0, 0.5, 0]}\n"
#define GOAL(z, more)                                                                              \
    "- {name: End, role: goal, position: [0, 1, " #z "], size: [8, 2, 1]" more "}\n"
#define PAR_COUNT(store)                                                                           \
    "stagedb --store " store " sql --json 'SELECT count(*) AS n FROM v_stage_pars'"

/* Two floors, 8 m wide, from z = -2 to 10 and from 10 + gap on, and a wall that is named Door. */
static void write_stage(const char *id, double gap, bool has_door, const char *config) {
    double from = 10 + gap, to = 22 + gap;
    write_text(
        text_format(test_memory, "stages/%s.obj", id),
        text_format(test_memory,
                    "o Floor\nv -4 0 -2\nv -4 0 10\nv 4 0 10\nv 4 0 -2\nf 1 2 3 4\n"
                    "v -4 0 %g\nv -4 0 %g\nv 4 0 %g\nv 4 0 %g\nf 5 6 7 8\n%s",
                    from, to, to, from,
                    has_door
                        ? "o Door\nv -40 -9 14\nv -40 30 14\nv 40 30 14\nv 40 -9 14\nf 9 10 11 12\n"
                        : ""));
    write_text(text_format(test_memory, "stages/%s.yaml", id), config);
    write_text("stages/stagedb.yaml", "target: godot\n");
}

static void write_plain(const char *id) {
    write_stage(id, 0, false, START GOAL(20, ""));
}

static json_t *first_of(const char *json, const char *key) {
    return json_object_get(json_array_get(parse_json(json), 0), key);
}

static double number_of(const char *command, const char *key) {
    return json_number_value(first_of(run(test_memory, "%s", command).output, key));
}

static bool is_cached(const char *options) {
    json_t *cached = first_of(run(test_memory, SOLVE "--json %s", options).output, "cached");
    return json_is_true(cached);
}

START_TEST(each_example_is_solved_and_verifies) {
    SHELL("stagedb -C \"$STAGEDB_SOURCE/examples/stages\" --store store build");
    /* Only those that need it get more effort. */
    SHELL("stagedb --store store solve --effort 200000 --record runs | awk -F'[ :]+' '/^not/ "
          "{print $3}' | xargs -r stagedb --store store solve --effort 1000000 --record runs");
    text_list verdicts =
        lines_of(test_memory, SHELL("stagedb --store store replay --strict runs/*"));
    ck_assert_uint_eq(verdicts.count,
                      json_array_size(parse_json(SHELL("stagedb --store store list --json"))));
    for (size_t i = 0; i < verdicts.count; i++) {
        assert_contains(verdicts.items[i], ": goal at ");
    }
}
END_TEST

START_TEST(a_straight_run_is_about_as_fast_as_full_speed_ahead) {
    write_plain("a");
    write_text("ahead", "0 0 1\n");
    BUILD("1 imported");
    json_t *ahead =
        parse_json(SHELL("stagedb -C stages simulate a --seconds 20 --inputs ahead --json"));
    ck_assert_str_eq(json_string_value(json_object_get(ahead, "outcome")), "goal");
    double best = json_number_value(json_object_get(ahead, "time"));
    ck_assert_double_eq_tol(number_of(SOLVE "--json", "time"), best, best / 10);
}
END_TEST

START_TEST(a_gap_that_no_ball_can_jump_is_not_solved) {
    write_stage("a", 200, false, START GOAL(220, ""));
    BUILD("1 imported");
    run_result said = run(test_memory, SOLVE "--record runs");
    ck_assert_int_eq(said.status, 1);
    assert_contains(said.output, "not solved  a: in ");
    assert_contains(said.output, "0 of 1 stage solved");
    const char *json = run(test_memory, SOLVE "--json").output;
    ck_assert(json_is_false(first_of(json, "solved")) && json_is_null(first_of(json, "time")));
    double reached = json_number_value(json_array_get(first_of(json, "nearest"), 2));
    ck_assert_double_gt(reached, 10);
    ck_assert_double_eq_tol(json_number_value(first_of(json, "distance")), 219 - reached, 5);
    SHELL("test ! -e runs");
}
END_TEST

/* Each fails without the part that is given apart. */
static const struct {
    double gap;
    bool has_door;
    const char *config, *way;
} mechanics[] = {
    {0, true, START GOAL(20, ""),
     "- {name: Key, role: sensor, position: [3, 0.5, 3], size: [1, 1, 1], on_enter: {disable: "
     "Door}}\n"},
    {200, false,
     START GOAL(220, "") "- {name: Exit, role: sensor, position: [0, 1, 212], size: [1, 1, 1]}\n",
     "- {name: Gate, role: sensor, position: [-3, 0.5, 6], size: [1, 1, 1], on_enter: {teleport: "
     "Exit}}\n"},
    {0, false, START GOAL(20, ", needs_score: 5"),
     "- {name: Coin, role: collectable, position: [3, 0.5, 2], points: 5}\n"},
    {12, false, START GOAL(32, ""), "ball: {jump: 8}\n"},
    {0, true,
     START GOAL(20, "") "- {name: Key, role: sensor, position: [3, 0.5, 3], size: [1, 1, 1]}\n",
     "script: door.lua\n"},
};

START_TEST(each_mechanic_is_used) {
    write_stage("with", mechanics[_i].gap, mechanics[_i].has_door,
                text_format(test_memory, "%s%s", mechanics[_i].config, mechanics[_i].way));
    write_stage("without", mechanics[_i].gap, mechanics[_i].has_door, mechanics[_i].config);
    write_text("stages/door.lua",
               "function on_enter(name) if name == 'Key' then stage.disable('Door') end end\n");
    BUILD("2 imported");
    const char *said =
        run(test_memory, "stagedb -C stages solve --effort 150000 --record runs").output;
    assert_contains(said, "solved      with in ");
    assert_contains(said, "not solved  without: ");
    assert_contains(SHELL("stagedb -C stages replay --strict runs/with.replay"), "goal at");
}
END_TEST

START_TEST(what_a_stage_lacks_is_named) {
    write_stage("a", 0, false, START);
    write_stage("b", 0, false, "space: godot\nmarkers:\n" GOAL(20, ""));
    BUILD("2 imported");
    ck_assert_str_eq(run(test_memory, SOLVE).output,
                     "not solved  a: it has no goal\n"
                     "not solved  b: it has no spawn to start from\n0 of 2 stages solved\n");
    assert_contains(run(test_memory, SOLVE "c").errors, "there is no stage 'c'");
    ck_assert_int_eq(run(test_memory, SOLVE "--radius 1e-9").status, 2);
}
END_TEST

START_TEST(the_answer_is_the_same_for_any_jobs_and_a_pack_is_not_written_to) {
    write_plain("a");
    write_stage("b", 2, false, START GOAL(22, ""));
    write_stage("c", 200, false, START GOAL(220, ""));
    SHELL("stagedb -C stages pack -o pack; cp -r pack before");
    SHELL("for j in 1 3; do stagedb --store pack solve --effort 60000 -j $j --record $j > $j.txt "
          "|| true; done");
    assert_contains(SHELL("diff -r 1 3; cmp 1.txt 3.txt; diff -r pack before; cat 1.txt"),
                    "2 of 3");
}
END_TEST

START_TEST(answers_are_kept_by_gameplay_and_settings) {
    write_plain("a");
    write_plain("deep/twin");
    SHELL("stagedb -C stages build; chmod a-w " STORE "/manifests");
    ck_assert(!is_cached("a") && !is_cached("a"));
    SHELL("chmod u+w " STORE "/manifests");
    ck_assert(!is_cached("a"));
    ck_assert(is_cached("a"));
    ck_assert(is_cached("deep/twin --record runs"));
    assert_contains(SHELL("stagedb -C stages replay runs/deep/twin.replay"), "(deep/twin: goal");
    ck_assert(!is_cached("a --radius 0.25") && !is_cached("a --rate 30") &&
              !is_cached("a --jump 1"));
    SHELL("echo 'name: Other' >> stages/a.yaml; stagedb -C stages build");
    ck_assert(is_cached("a"));
    SHELL("truncate -s -1 " STORE "/manifests/*.memo");
    ck_assert(!is_cached("a"));
    SHELL("sed -i s/20/19/ stages/a.yaml; stagedb -C stages build");
    ck_assert(!is_cached("a"));
}
END_TEST

START_TEST(a_recording_replaces_only_a_replay) {
    write_plain("a");
    BUILD("1 imported");
    write_text("runs/a.replay", "notes");
    assert_contains(run(test_memory, SOLVE "--record runs").errors, "would be lost");
    assert_contains(run(test_memory, SOLVE "--record runs/a.replay").errors, "would be lost");
    ck_assert_str_eq(SHELL("cat runs/a.replay"), "notes");
    assert_contains(run(test_memory, SOLVE "--record " STORE "/pars").errors, "belongs to a store");
    SHELL("rm runs/a.replay; " SOLVE "--record runs; " SOLVE "--record runs");
}
END_TEST

START_TEST(a_signal_stops_it_and_no_part_of_an_answer_is_kept) {
    write_stage("a", 200, false, START GOAL(220, ""));
    BUILD("1 imported");
    run_result said = run(
        test_memory, "timeout --preserve-status 1 stagedb -C stages solve --effort 100000000000");
    ck_assert_int_eq(said.status, 128 + SIGTERM);
    assert_contains(said.errors, "stopped");
    assert_lacks(SHELL("ls " STORE "/manifests"), ".");
}
END_TEST

START_TEST(a_preview_draws_a_path_or_what_was_reached) {
    write_plain("a");
    write_stage("b", 200, false, START GOAL(220, ""));
    SHELL("stagedb -C stages build; " SOLVE "a --record .");
    SHELL("draw() { stagedb -C stages preview --width 200 -o \"$@\"; }; draw a.png a; draw b.png b;"
          "draw run.png a --replay a.replay; draw solved.png a --solve --effort 60000;"
          "draw reached.png b --solve --effort 60000; cmp run.png solved.png");
    ck_assert_int_eq(run(test_memory, "cmp a.png run.png || cmp b.png reached.png").status, 1);
    run_result other = run(test_memory, "stagedb -C stages preview b -o b.png --replay a.replay");
    ck_assert_int_eq(other.status, 1);
    assert_contains(other.errors, "a.replay: error");
}
END_TEST

static void solve_at_every_build(const char *effort) {
    write_text("stages/stagedb.yaml",
               text_format(test_memory, "target: godot\nsolve: {effort: %s}\n", effort));
}

/* The par of the first stage, after checking that its replay holds; or 0. */
static double checked_par(const char *options) {
    const char *listed = run_ok(test_memory, "stagedb %s list --json", options);
    const char *replay = json_string_value(first_of(listed, "par_replay"));
    double par = json_number_value(first_of(listed, "par_time"));
    if (replay != NULL) {
        const char *verdict = run_ok(test_memory, "stagedb %s replay --json '%s'", options, replay);
        ck_assert_double_eq(json_number_value(first_of(verdict, "time")), par);
        ck_assert_double_eq(
            json_number_value(first_of(
                run_ok(test_memory,
                       "stagedb %s sql --json 'SELECT time FROM v_stage_pars ORDER BY stage_id'",
                       options),
                "time")),
            par);
    }
    return par;
}

START_TEST(a_build_keeps_the_par_true) {
    write_plain("a");
    solve_at_every_build("60000");
    assert_contains(SHELL("stagedb -C stages build"), "solved   a (par ");
    double par = checked_par("-C stages");
    ck_assert_double_gt(par, 0);
    assert_lacks(SHELL("echo 'name: Other' >> stages/a.yaml; stagedb -C stages build"), "solved");
    assert_contains(SHELL("stagedb -C stages report -o r.html; cat r.html"),
                    text_format(test_memory, "%.3f s", par));
    assert_contains(SHELL("stagedb -C stages verify"), ": 0 damaged");
    SHELL("rm " STORE "/pars/*; stagedb -C stages build");
    ck_assert_double_eq(checked_par("-C stages"), par);

    SHELL("sed -i s/20/99/ stages/a.yaml");
    assert_contains(BUILD("1 imported"), "a.yaml: warning: the goal is no longer reached");
    assert_contains(BUILD("1 unchanged"), "[goal-not-reached]");
    assert_contains(SHELL("echo 'world: w' >> stages/a.yaml; stagedb -C stages build 2>&1"),
                    "[goal-not-reached]");
    ck_assert_double_eq(checked_par("-C stages"), 0);

    assert_lacks(SHELL("sed -i s/99/12/ stages/a.yaml; stagedb -C stages build 2>&1"), "warning");
    ck_assert_double_lt(checked_par("-C stages"), par);
    SHELL("echo 'target: godot' > stages/stagedb.yaml; stagedb -C stages build");
    ck_assert_double_eq(checked_par("-C stages"), 0);
}
END_TEST

/* One step of effort finds nothing that is not straight ahead. */
START_TEST(a_par_does_not_depend_on_the_stores_history) {
    write_stage("a", 0, false,
                text_format(test_memory, "%s%s", mechanics[2].config, mechanics[2].way));
    solve_at_every_build("150000");
    SHELL("stagedb -C stages pack -o first");
    solve_at_every_build("1");
    SHELL("stagedb -C stages pack -o used; rm -r " STORE "; stagedb -C stages pack -o fresh; "
          "diff -r used fresh");
    ck_assert_str_eq(SHELL("stagedb -C stages diff first | head -2 | xargs"), "metadata a par\n");
}
END_TEST

START_TEST(a_stale_stage_outlasts_the_file_of_its_par) {
    write_plain("a");
    solve_at_every_build("1000");
    BUILD("1 imported");
    SHELL("rm " STORE "/pars/*; echo '[' >> stages/a.yaml");
    build_stages(test_memory);
    assert_stages("a=a.yaml(stale)");
    ck_assert_double_eq(checked_par("-C stages"), 0);
}
END_TEST

START_TEST(packs_and_overlays_have_the_par) {
    write_plain("a");
    solve_at_every_build("1000");
    SHELL("stagedb -C stages pack -o base; stagedb -C stages pack -o base; stagedb --store base "
          "verify");
    SHELL("echo 'name: Other' >> stages/a.yaml; stagedb -C stages pack -o patch --base base; test "
          "! -e patch/pars");
    double par = checked_par("--store base");
    ck_assert_double_gt(par, 0);
    ck_assert_double_eq(checked_par("--store base --with patch"), par);
    SHELL("mv stages/a.obj stages/b.obj; mv stages/a.yaml stages/b.yaml; stagedb -C stages pack -o "
          "more");
    ck_assert_double_eq(checked_par("--store base --with more"), par);
    ck_assert_int_eq(run(test_memory, "rm base/pars/*; stagedb --store base verify").status, 1);
}
END_TEST

START_TEST(a_pack_of_the_first_release_goes_with_one_that_has_pars) {
    write_plain("a");
    SHELL("cp -r \"$STAGEDB_SOURCE/tests/releases/0.1.0/pack\" old; chmod -R u+w old; cp -r old "
          "before");
    json_t *shown = parse_json(SHELL("stagedb --store old show lift --json"));
    write_text("stages/stagedb.yaml",
               text_format(test_memory, "target: %s\nsolve: {effort: 1000}\n",
                           json_string_value(json_object_get(shown, "target"))));
    SHELL("stagedb -C stages pack -o new --base old; stagedb --store old verify");
    ck_assert_str_eq(SHELL(PAR_COUNT("old")), "[{\"n\": 0}]\n");
    ck_assert_double_gt(checked_par("--store old --with new"), 0);
    ck_assert_double_gt(checked_par("--store new --with old"), 0);
    SHELL("diff -r old before");
}
END_TEST

START_TEST(a_save_during_a_search_is_taken_up_and_a_kill_leaves_work_to_do) {
    write_stage("a", 200, false, START GOAL(220, ""));
    solve_at_every_build("100000000000");
    test_daemon daemon = daemon_start(test_memory, "stages -j 1");
    SHELL("sed -i s/220/8/ stages/a.yaml");
    daemon_expect(&daemon, "updated a");
    daemon_stop(&daemon, SIGKILL);
    assert_contains(run(test_memory, "stagedb --store " STORE " pack -o pack").errors,
                    "par time has yet to be");

    daemon = daemon_start(test_memory, "stages -j 1");
    solve_at_every_build("1000");
    daemon_await(&daemon, "solved a");
    ck_assert_double_gt(checked_par("-C stages"), 0);
    solve_at_every_build("100000000000");
    daemon_expect(&daemon, "updated a");
    ck_assert_int_eq(daemon_stop(&daemon, SIGTERM), 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, each_example_is_solved_and_verifies);
    tcase_add_test(tests, a_straight_run_is_about_as_fast_as_full_speed_ahead);
    tcase_add_test(tests, a_gap_that_no_ball_can_jump_is_not_solved);
    tcase_add_loop_test(tests, each_mechanic_is_used, 0, COUNT_OF(mechanics));
    tcase_add_test(tests, what_a_stage_lacks_is_named);
    tcase_add_test(tests, the_answer_is_the_same_for_any_jobs_and_a_pack_is_not_written_to);
    tcase_add_test(tests, answers_are_kept_by_gameplay_and_settings);
    tcase_add_test(tests, a_recording_replaces_only_a_replay);
    tcase_add_test(tests, a_signal_stops_it_and_no_part_of_an_answer_is_kept);
    tcase_add_test(tests, a_preview_draws_a_path_or_what_was_reached);
    tcase_add_test(tests, a_build_keeps_the_par_true);
    tcase_add_test(tests, a_par_does_not_depend_on_the_stores_history);
    tcase_add_test(tests, a_stale_stage_outlasts_the_file_of_its_par);
    tcase_add_test(tests, packs_and_overlays_have_the_par);
    tcase_add_test(tests, a_pack_of_the_first_release_goes_with_one_that_has_pars);
    tcase_add_test(tests, a_save_during_a_search_is_taken_up_and_a_kill_leaves_work_to_do);
}

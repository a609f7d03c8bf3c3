/* `stagedb watch`, with files saved the way that real programs save them. */
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include <stagedb/catalog.h>

#include "base/program/clock.h"
#include "tests/end_to_end/shorthand.h"

/* Ends a test: the only event that is left to come is that of one more stage. */
static void expect_nothing_else(test_daemon *daemon) {
    fbx_write_floor("stages/last.fbx", 2, 9);
    daemon_expect(daemon, "added last");
    ck_assert_int_eq(daemon_stop(daemon, SIGTERM), 0);
}

static test_daemon watch_one_stage(const char *arguments) {
    fbx_write_floor("stages/a.fbx", 2, 1);
    fbx_write_floor("new/a.fbx", 200, 2);
    return daemon_start(test_memory, arguments);
}

START_TEST(a_dropped_model_can_be_found_and_hit) {
    fbx_write_floor("floor.fbx", 200, 1.5F);
    SHELL("mkdir stages");
    test_daemon daemon = daemon_start(test_memory, _i == 0 ? "stages" : "stages --poll");
    SHELL("mkdir -p stages/new/deeper; cp floor.fbx stages/new/deeper");
    daemon_expect(&daemon, "added new/deeper/floor");
    ck_assert_float_eq(floor_height(STORE, "new/deeper/floor"), 1.5F);

    fbx_write_floor("stages/new/deeper/floor.fbx", 2, 3);
    daemon_expect(&daemon, "updated new/deeper/floor");
    ck_assert_float_eq(floor_height(STORE, "new/deeper/floor"), 3);

    SHELL("rm -r stages/new");
    daemon_expect(&daemon, "removed new/deeper/floor");
    assert_stages("");
    ck_assert_int_eq(daemon_stop(&daemon, SIGINT), 0);
}
END_TEST

static const char *const saves[] = {
    "cp new/a.fbx stages",
    "touch -d 2001-01-01 new/a.fbx; cp -p new/a.fbx stages",
    "mv new/a.fbx stages",
    "ln -f new/a.fbx stages",
    "rsync -a new/ stages",
    "cd new; zip -q ../new.zip a.fbx; cd ../stages; unzip -qo ../new.zip",
    "tar -C new -c a.fbx | tar -C stages -x",
    "cd stages; git init -q; git update-index --add --cacheinfo \"644,$(git hash-object -w "
    "../new/a.fbx),a.fbx\"; git checkout -q a.fbx",
    "vim.tiny -u NONE -i NONE -es -b --cmd 'set backupcopy=no backup' -c 'w! stages/a.fbx' -c q "
    "new/a.fbx",
};

START_TEST(each_way_of_saving_gives_one_update) {
    test_daemon daemon = watch_one_stage("stages");
    SHELL(saves[_i]);
    daemon_expect(&daemon, "updated a");
    ck_assert_float_eq(floor_height(STORE, "a"), 2);
    expect_nothing_else(&daemon);
}
END_TEST

START_TEST(a_slow_copy_is_waited_for_and_so_is_its_config) {
    test_daemon daemon = watch_one_stage("stages");
    buffer model = read_bytes(test_memory, "new/a.fbx");
    FILE *copy = fopen("stages/a.fbx", "wb");
    ck_assert_ptr_nonnull(copy);
    fwrite(model.bytes, 1, 1000, copy);
    fflush(copy);
    write_text("stages/a.yaml", "name: Saved together\n");

    /* Other stages go on meanwhile. */
    fbx_write_floor("stages/b.fbx", 2, 3);
    daemon_expect(&daemon, "added b");
    fwrite(model.bytes + 1000, 1, model.size - 1000, copy);
    fclose(copy);
    daemon_expect(&daemon, "updated a");
    assert_stages("a=a.yaml b=b.fbx");
    ck_assert_float_eq(floor_height(STORE, "a"), 2);
    expect_nothing_else(&daemon);
}
END_TEST

START_TEST(folders_move_in_around_and_out) {
    test_daemon daemon = watch_one_stage("stages");
    write_text("new/a.yaml", "id: tower\n");
    SHELL("mkdir new/inner; mv new stages/in");
    daemon_expect(&daemon, "added tower");
    SHELL("mv stages/in stages/renamed");
    daemon_expect(&daemon, "updated tower");
    fbx_write_floor("stages/renamed/inner/b.fbx", 2, 3);
    daemon_expect(&daemon, "added renamed/inner/b");
    SHELL("mv stages/renamed out");
    daemon_await(&daemon, "removed tower");
    assert_stages("a=a.fbx");
    ck_assert_int_eq(daemon_stop(&daemon, SIGTERM), 0);
}
END_TEST

START_TEST(the_root_vanishes_and_is_replaced) {
    test_daemon daemon = watch_one_stage("stages --store store");
    SHELL("mv stages away");
    await_command(test_memory, "grep -q 'cannot open the stage folder' daemon.log");
    ck_assert_str_eq(stages_in(test_memory, "store"), "a=a.fbx");
    SHELL("mv new stages");
    daemon_expect(&daemon, "updated a");
    ck_assert_float_eq(floor_height("store", "a"), 2);
    expect_nothing_else(&daemon);
}
END_TEST

START_TEST(an_overflow_of_the_queue_loses_nothing) {
    test_daemon daemon = watch_one_stage("stages");
    long queue_size = strtol(SHELL("cat /proc/sys/fs/inotify/max_queued_events"), NULL, 10);
    kill(daemon.id, SIGSTOP);
    SHELL("touch stages/.one stages/.other");
    for (long events = 0; events <= queue_size; events++) {
        /* The kernel merges an event with an equal one just before it. */
        ck_assert_int_eq(chmod(events % 2 == 0 ? "stages/.one" : "stages/.other", 0644), 0);
    }
    SHELL("mv new stages/unseen");
    kill(daemon.id, SIGCONT);
    daemon_expect(&daemon, "added unseen/a");
    fbx_write_floor("stages/unseen/a.fbx", 2, 3);
    daemon_expect(&daemon, "updated unseen/a");
    expect_nothing_else(&daemon);
}
END_TEST

START_TEST(changes_made_while_it_was_down_come_before_ready) {
    test_daemon daemon = watch_one_stage("stages");
    daemon_stop(&daemon, SIGKILL);
    SHELL("rm stages/a.fbx; cp new/a.fbx stages/b.fbx");
    daemon = daemon_launch(test_memory, "exec stagedb watch stages --json");
    daemon_expect(&daemon, "removed a");
    daemon_expect(&daemon, "added b");
    daemon_expect(&daemon, "ready");
    write_text("stages/b.yaml", "difficulty: hard\n");
    daemon_expect(&daemon, "failed b");
    assert_contains(SHELL("cat daemon.log"), "b.yaml:1:13: error: ");
    expect_nothing_else(&daemon);
}
END_TEST

START_TEST(a_build_works_beside_it_and_a_second_daemon_is_refused) {
    test_daemon daemon = watch_one_stage("stages");
    BUILD("1 unchanged");
    assert_contains(SHELL("stagedb -C stages status"),
                    text_format(test_memory, "running, as process %d\n", daemon.id));
    run_result second = run(test_memory, "stagedb watch stages");
    ck_assert_int_eq(second.status, 1);
    assert_contains(second.errors, "another daemon");
    expect_nothing_else(&daemon);
}
END_TEST

static const char *const overtaken[][3] = {
    {"cp new/a.fbx stages/b.fbx", "added b", "grep -q b.fbx page.html"},
    {"cp new/a.fbx stages", "updated a", "true"},
    {"rm stages/a.fbx", "removed a", "! grep -q a.fbx page.html"},
    {"echo 'nmae: A' > stages/a.yaml", "failed a", "grep -q nmae daemon.log"},
    {"echo nonsense > stages/b.fbx", "failed b", "grep -q not-a-model page.html"},
};

/* The daemon is held still while it is idle, so that the build is sure to come first. */
START_TEST(what_a_build_beside_it_publishes_is_an_event_too) {
    test_daemon daemon = watch_one_stage("stages --report page.html");
    await_command(test_memory, "grep -qs a.fbx page.html");
    run_ok(test_memory, "flock " STORE "/writer.lock -c 'kill -STOP %d'", daemon.id);
    SHELL(overtaken[_i][0]);
    build_stages(test_memory);
    kill(daemon.id, SIGCONT);
    daemon_expect(&daemon, overtaken[_i][1]);
    await_command(test_memory, overtaken[_i][2]);
    expect_nothing_else(&daemon);
}
END_TEST

static const char *const losses[] = {"rm " STORE "/blobs/*", "rm " STORE "/catalog.db",
                                     "mv " STORE " trash"};

START_TEST(what_the_store_loses_is_made_again) {
    test_daemon daemon = watch_one_stage("stages");
    SHELL(losses[_i]);
    daemon_expect(&daemon, _i == 0 ? "updated a" : "added a");
    ck_assert_float_eq(floor_height(STORE, "a"), 1);
    expect_nothing_else(&daemon);
}
END_TEST

START_TEST(a_config_waits_for_the_model_that_follows_it) {
    test_daemon daemon = watch_one_stage("stages");
    write_text("stages/b.yaml", "name: First\n");
    poll(NULL, 0, 60); /* the pause is the input */
    ck_assert_int_eq(rename("new/a.fbx", "stages/b.fbx"), 0);
    daemon_expect(&daemon, "added b");
    expect_nothing_else(&daemon);
}
END_TEST

START_TEST(a_config_that_comes_during_the_import_gives_no_second_update) {
    fbx_write_floor("stages/a.fbx", 2, 1);
    install_wrapped_importer(test_memory, "[ ! -e a.yaml ] || mv a.yaml stages");
    test_daemon daemon = daemon_launch(test_memory, "exec tools/stagedb watch stages --json");
    daemon_await(&daemon, "ready");
    write_text("a.yaml", "name: Saved together\n");
    fbx_write_floor("stages/a.fbx", 2, 2);
    daemon_expect(&daemon, "updated a");
    assert_stages("a=a.yaml");
    ck_assert_float_eq(floor_height(STORE, "a"), 2);
    expect_nothing_else(&daemon);
}
END_TEST

static const struct {
    const char *path, *event;
    double seconds;
} delays[] = {{"stages/a.fbx", "updated a", 0.018}, {"stages/b.fbx", "added b", 0.06}};

/* A busy machine can only make it later. */
START_TEST(however_quick_its_import_a_model_leaves_its_config_time_to_follow) {
    test_daemon daemon = watch_one_stage("stages");
    double start = clock_seconds();
    ck_assert_int_eq(rename("new/a.fbx", delays[_i].path), 0);
    daemon_expect(&daemon, delays[_i].event);
    ck_assert_double_ge(clock_seconds() - start, delays[_i].seconds);
    expect_nothing_else(&daemon);
}
END_TEST

static long only_child(long parent) {
    return strtol(run_ok(test_memory, "cat /proc/%ld/task/%ld/children", parent, parent), NULL, 10);
}

START_TEST(the_end_of_an_idle_importer_or_its_worker_fails_no_stage) {
    test_daemon daemon = watch_one_stage("stages");
    long importer = only_child(daemon.id);
    long victim = _i == 0 ? importer : only_child(importer);
    ck_assert_int_gt(victim, 0);
    ck_assert_int_eq(kill((pid_t)victim, SIGKILL), 0);
    await_command(test_memory,
                  text_format(test_memory, "! grep -qs '^State:.[^Z]' /proc/%ld/status", victim));
    SHELL("cp new/a.fbx stages");
    daemon_expect(&daemon, "updated a");
    expect_nothing_else(&daemon);
}
END_TEST

START_TEST(a_long_pause_in_another_users_copy_is_waited_out) {
    fbx_write_floor("whole.fbx", 200, 2);
    buffer model = read_bytes(test_memory, "whole.fbx");
    SHELL("mkdir stages");
    test_daemon daemon =
        daemon_launch(test_memory, text_format(test_memory, "exec %s stagedb watch stages --json",
                                               without_privileges()));
    daemon_expect(&daemon, "ready");
    FILE *copy = fopen("stages/a.fbx", "wb");
    ck_assert_ptr_nonnull(copy);
    run(test_memory, "chown 65534 stages/a.fbx"); /* only root can give it away */
    fwrite(model.bytes, 1, 1000, copy);
    fflush(copy);
    ck_assert_pstr_eq(daemon_next_event(&daemon, 2.4), NULL);
    fwrite(model.bytes + 1000, 1, model.size - 1000, copy);
    fclose(copy);
    daemon_expect(&daemon, "added a");
    expect_nothing_else(&daemon);
}
END_TEST

START_TEST(a_game_follows_a_catalog_whose_log_was_deleted) {
    static const char *const removals[] = {"rm " STORE "/*-wal", "rm " STORE "/*-shm",
                                           "rm " STORE "/*-wal " STORE "/*-shm"};
    fbx_write_floor("stages/a.fbx", 2, 1);
    BUILD("1 imported");
    stagedb_catalog *catalog = NULL;
    ck_assert_int_eq(stagedb_catalog_open(STORE, NULL, &catalog, NULL), STAGEDB_OK);
    SHELL("cp stages/a.fbx stages/b.fbx; stagedb build stages");
    SHELL(removals[_i]);
    SHELL("cp stages/a.fbx stages/c.fbx; stagedb build stages");
    size_t count = 0;
    ck_assert_int_eq(stagedb_catalog_count(catalog, NULL, &count, NULL), STAGEDB_OK);
    ck_assert_uint_eq(count, 3);
    stagedb_catalog_close(catalog);
}
END_TEST

static long count_wakes(const test_daemon *daemon) {
    return strtol(run_ok(test_memory, "sed -n 's/^voluntary_ctxt_switches://p' /proc/%d/status",
                         (int)daemon->id),
                  NULL, 10);
}

START_TEST(an_idle_daemon_wakes_only_for_its_heartbeat) {
    test_daemon daemon = watch_one_stage("stages");
    ck_assert_ptr_null(daemon_next_event(&daemon, 0.5));
    long before = count_wakes(&daemon);
    ck_assert_ptr_null(daemon_next_event(&daemon, 1.5));
    ck_assert_int_lt(count_wakes(&daemon) - before, 15);
    expect_nothing_else(&daemon);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, an_idle_daemon_wakes_only_for_its_heartbeat);
    tcase_add_loop_test(tests, a_dropped_model_can_be_found_and_hit, 0, 2);
    tcase_add_loop_test(tests, each_way_of_saving_gives_one_update, 0, COUNT_OF(saves));
    tcase_add_test(tests, a_slow_copy_is_waited_for_and_so_is_its_config);
    tcase_add_test(tests, folders_move_in_around_and_out);
    tcase_add_test(tests, the_root_vanishes_and_is_replaced);
    tcase_add_test(tests, an_overflow_of_the_queue_loses_nothing);
    tcase_add_test(tests, changes_made_while_it_was_down_come_before_ready);
    tcase_add_test(tests, a_build_works_beside_it_and_a_second_daemon_is_refused);
    tcase_add_loop_test(tests, what_a_build_beside_it_publishes_is_an_event_too, 0,
                        COUNT_OF(overtaken));
    tcase_add_loop_test(tests, what_the_store_loses_is_made_again, 0, COUNT_OF(losses));
    tcase_add_test(tests, a_config_waits_for_the_model_that_follows_it);
    tcase_add_test(tests, a_config_that_comes_during_the_import_gives_no_second_update);
    tcase_add_loop_test(tests, however_quick_its_import_a_model_leaves_its_config_time_to_follow, 0,
                        COUNT_OF(delays));
    tcase_add_loop_test(tests, the_end_of_an_idle_importer_or_its_worker_fails_no_stage, 0, 2);
    tcase_add_test(tests, a_long_pause_in_another_users_copy_is_waited_out);
    tcase_add_loop_test(tests, a_game_follows_a_catalog_whose_log_was_deleted, 0, 3);
}

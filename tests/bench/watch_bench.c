/* A folder of 10,000 stages: building it, finding nothing to do, and watching it. */
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <stagedb/catalog.h>

#include "base/program/clock.h"
#include "base/program/file.h"
#include "tests/bench/pipeline/measure.h"
#include "tests/support/daemon.h"
#include "tests/support/fbx_writer.h"

enum {
    SAVES = 41,
    IDLE_SECONDS = 10,
    UPDATES = 5000,
    UPDATES_AT_ONCE = 10,
};

static arena memory;

/* Each is a different model with a config, a hundred to a folder. */
static void write_stage(const char *folder, int number, float height) {
    char path[64];
    snprintf(path, sizeof path, "%s/world%d/stage%d.fbx", folder, number / 100, number);
    fbx_write_floor(path, 32, height + (float)number / 1024);
}

static void write_stages(const char *folder, int count) {
    for (int i = 0; i < count; i++) {
        write_stage(folder, i, 0);
        write_text(text_format(&memory, "%s/world%d/stage%d.yaml", folder, i / 100, i),
                   text_format(&memory, "name: Stage %d\ntags: [flat, small]\ndifficulty: %d\n", i,
                               i % 10));
    }
}

static void race_with_find(void) {
    const char *find[] = {"find",  "many", "-name",   ".stagedb",    "-prune", "-o",
                          "-type", "f",    "-printf", "%p %s %T@\n", NULL};
    cost ours = {0};
    cost peer = {0};
    cost before = {0};
    for (int i = 0; i < 15; i++) {
        ours = cost_best(ours, measure_program((const char *[]){"stagedb", "build", "many", NULL}));
        peer = cost_best(peer, measure_program(find));
        before = cost_best(before, measure_earlier_build("many"));
    }
    print_ratio("nothing changed in 10,000 stages, to find", "ms", ours.seconds * 1000,
                peer.seconds * 1000, 2);
    if (before.has_succeeded) {
        print_ratio("the same, to the earlier build", "ms", ours.seconds * 1000,
                    before.seconds * 1000, 1);
    }
}

/* As a game does: it polls, and opens what has changed. */
static void await_in_game(stagedb_catalog *catalog, stagedb_cursor *seen) {
    stagedb_list *changes = NULL;
    while (stagedb_catalog_poll(catalog, seen, &changes, NULL) == STAGEDB_OK && changes == NULL) {
        poll(NULL, 0, 1);
    }
    stagedb_list_destroy(changes);
    stagedb_stage *stage = NULL;
    if (stagedb_catalog_open_stage(catalog, "saved", NULL, &stage, NULL) != STAGEDB_OK ||
        stagedb_stage_describe(stage)->triangle_count != 3000) {
        give_up("the game does not see the stage");
    }
    stagedb_stage_close(stage);
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_latency_ms(const char *folder) {
    const char *path = text_format(&memory, "%s/saved.fbx", folder);
    fbx_write_floor(path, 3000, 0);
    write_text(text_format(&memory, "%s/saved.yaml", folder), "name: Saved\n");
    test_daemon daemon = daemon_start(&memory, folder);
    stagedb_catalog *catalog = NULL;
    if (stagedb_catalog_open(text_format(&memory, "%s/.stagedb", folder), NULL, &catalog, NULL) !=
        STAGEDB_OK) {
        give_up("cannot open the catalog");
    }
    stagedb_cursor seen = {0};
    await_in_game(catalog, &seen);
    double times[SAVES];
    for (int i = 0; i < SAVES; i++) {
        poll(NULL, 0, 100);
        fbx_write_floor(path, 3000, (float)i + 1);
        double closed = clock_seconds();
        await_in_game(catalog, &seen);
        times[i] = (clock_seconds() - closed) * 1000;
    }
    stagedb_catalog_close(catalog);
    daemon_stop(&daemon, SIGTERM);
    qsort(times, SAVES, sizeof times[0], compare_numbers);
    return times[SAVES / 2];
}

static double cpu_seconds(const test_daemon *daemon) {
    return strtod(run_ok(&memory, "cat /proc/%d/schedstat", daemon->id), NULL) / 1e9;
}

static double resident_megabytes(const test_daemon *daemon) {
    return strtod(run_ok(&memory, "sed -n 's/VmRSS://p' /proc/%d/status", daemon->id), NULL) / 1024;
}

/* Of a process and all below it, with the pages that they share counted once. */
static double family_megabytes(long id) {
    double sum =
        strtod(run_ok(&memory, "sed -n 's/^Pss://p' /proc/%ld/smaps_rollup", id), NULL) / 1024;
    text_list children =
        lines_of(&memory, run_ok(&memory, "tr ' ' '\\n' < /proc/%ld/task/%ld/children", id, id));
    for (size_t i = 0; i < children.count; i++) {
        sum += family_megabytes(strtol(children.items[i], NULL, 10));
    }
    return sum;
}

static void update_stages(test_daemon *daemon, int first, int count) {
    for (int i = first; i < first + count; i += UPDATES_AT_ONCE) {
        for (int j = 0; j < UPDATES_AT_ONCE; j++) {
            write_stage("many", i + j, 16);
        }
        for (int j = 0; j < UPDATES_AT_ONCE; j++) {
            const char *event = daemon_next_event(daemon, 60);
            if (event == NULL || !text_starts_with(event, "updated")) {
                give_up("the daemon missed an update");
            }
        }
    }
    poll(NULL, 0, 500);
}

static void measure_idle_daemon(void) {
    test_daemon daemon = daemon_start(&memory, "many");
    const int warm_up = 100;
    update_stages(&daemon, 0, warm_up);
    double cpu_before = cpu_seconds(&daemon);
    poll(NULL, 0, IDLE_SECONDS * 1000);
    double cpu_share = (cpu_seconds(&daemon) - cpu_before) / IDLE_SECONDS;
    double before = resident_megabytes(&daemon);
    printf("idle daemon with 10,000 stages: %.3f%% of a core\n", 100 * cpu_share);
    print_ratio("its memory with its importer's, to the limit", "MiB", family_megabytes(daemon.id),
                50, 1);
    update_stages(&daemon, warm_up, UPDATES);
    print_ratio("its own memory after 5,000 updates, to before", "MiB", resident_megabytes(&daemon),
                before, 1.05);
    daemon_stop(&daemon, SIGTERM);
}

int main(void) {
    const char *folder = scratch_folder_create(&memory);
    if (chdir(folder) != 0) {
        give_up("cannot enter %s", folder);
    }
    printf("%-58s %9s %9s %10s\n", "Large folders", "stagedb", "against", "ratio");
    write_stages("fewer", 1000);
    write_stages("many", 10000);
    cost fewer = measure_cold_build("fewer");
    cost many = measure_cold_build("many");
    print_ratio("cold build of 10,000 stages, to 1,000: time", "s", many.seconds, fewer.seconds,
                12);
    print_ratio("cold build of 10,000 stages, to 1,000: memory", "MiB", many.megabytes,
                fewer.megabytes, 12);
    cost before = measure_earlier_build("many");
    if (before.has_succeeded) {
        print_ratio("cold build of 10,000 stages, to the earlier build", "s", many.seconds,
                    before.seconds, 1.0 / 3);
    }
    race_with_find();

    double alone = median_latency_ms("one");
    print_ratio("from save to game, median, to the limit", "ms", alone, 25, 1);
    print_ratio("the same among 10,000 stages, to alone", "ms", median_latency_ms("many"), alone,
                1.5);
    measure_idle_daemon();
    folder_remove(folder, NULL);
    return EXIT_SUCCESS;
}

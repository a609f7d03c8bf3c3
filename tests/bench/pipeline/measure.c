/* Timing whole processes. */
#include "tests/bench/pipeline/measure.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/program/clock.h"
#include "base/program/file.h"
#include "base/program/path.h"

cost measure_call(void (*function)(const void *argument), const void *argument) {
    fflush(NULL);
    double start = clock_seconds();
    pid_t id = fork();
    if (id == 0) {
        int nowhere = open("/dev/null", O_WRONLY);
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
        function(argument);
        _exit(EXIT_SUCCESS);
    }
    int ending = 0;
    struct rusage usage;
    if (id < 0 || wait4(id, &ending, 0, &usage) != id) {
        give_up("cannot start a process");
    }
    return (cost){clock_seconds() - start, (double)usage.ru_maxrss / 1024, ending == 0};
}

static void become_program(const void *argument) {
    const char *const *words = argument;
    arena memory = {0};
    ARRAY(char *) copies = {0};
    for (size_t i = 0; words[i] != NULL; i++) {
        ARRAY_PUSH(&memory, &copies, text_copy(&memory, words[i]));
    }
    ARRAY_PUSH(&memory, &copies, NULL);
    execv(build_path(&memory, copies.items[0]), copies.items);
    execvp(copies.items[0], copies.items);
    _exit(EXIT_FAILURE);
}

cost measure_program(const char *const *words) {
    cost result = measure_call(become_program, words);
    if (!result.has_succeeded) {
        give_up("%s %s failed", words[0], words[1]);
    }
    return result;
}

cost measure_cold_build(const char *folder) {
    arena memory = {0};
    folder_remove(path_join(&memory, folder, ".stagedb"), NULL);
    arena_release(&memory);
    /* Or the build would wait for the disk to take the inputs as well. */
    sync();
    return measure_program((const char *[]){"stagedb", "build", "-j", "2", folder, NULL});
}

static const char *setting(const char *variable) {
    const char *value = getenv(variable);
    return value != NULL && value[0] != '\0' ? value : NULL;
}

cost measure_earlier_build(const char *folder) {
    const char *before = setting("STAGEDB_BEFORE");
    if (before == NULL) {
        return (cost){0};
    }
    arena memory = {0};
    const char *program = path_join(&memory, before, "stagedb");
    const char *store = text_format(&memory, "%s.before", folder);
    sync();
    cost result = measure_program(
        (const char *[]){program, "--store", store, "build", "-j", "2", folder, NULL});
    arena_release(&memory);
    return result;
}

text_list find_models(arena *memory, const char *folder) {
    return lines_of(
        memory,
        run_ok(memory, "find '%s' -type f | grep -iE '[.](fbx|glb|gltf|obj)$' | sort", folder));
}

bool copy_real_levels(arena *memory) {
    if (setting("STAGEDB_LEVELS") == NULL) {
        return false;
    }
    run_ok(memory,
           "cp -RL \"$STAGEDB_LEVELS\" levels; chmod -R u+w levels; rm -rf levels/.stagedb");
    if (find_models(memory, "levels").count == 0) {
        give_up("STAGEDB_LEVELS has no models");
    }
    return true;
}

cost cost_best(cost best, cost another) {
    if (!best.has_succeeded) {
        return another;
    }
    return (cost){fmin(best.seconds, another.seconds), fmin(best.megabytes, another.megabytes),
                  true};
}

void print_ratio(const char *work, const char *unit, double ours, double peer, double target) {
    printf("%-58s %9.1f %9.1f %-3s %6.2f  %s %.3g\n", work, ours, peer, unit, ours / peer,
           ours / peer <= target ? "within" : "MISSES", target);
    fflush(stdout);
}

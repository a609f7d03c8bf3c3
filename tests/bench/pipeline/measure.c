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

cost cost_best(cost best, cost another) {
    if (!best.has_succeeded) {
        return another;
    }
    return (cost){fmin(best.seconds, another.seconds), fmin(best.megabytes, another.megabytes),
                  true};
}

void print_ratio(const char *work, const char *unit, double ours, double peer, double target) {
    printf("%-58s %9.1f %9.1f %-3s %6.2f  %s %g\n", work, ours, peer, unit, ours / peer,
           ours / peer <= target ? "within" : "MISSES", target);
    fflush(stdout);
}

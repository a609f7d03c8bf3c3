/* The real daemon as a child process, for tests and benchmarks. */
#ifndef TESTS_SUPPORT_DAEMON_H
#define TESTS_SUPPORT_DAEMON_H

#include <sys/types.h>

#include "tests/support/scratch.h"

typedef struct test_daemon {
    arena *memory;
    pid_t id;
    int output;
    buffer unread;
} test_daemon;

/* Runs `COMMAND` in a shell, which must end in `exec stagedb ... watch --json`. Its stderr goes to
 * daemon.log. It dies with this process. */
test_daemon daemon_launch(arena *memory, const char *command);

/* Runs `stagedb watch --json ARGUMENTS`, and waits until it is ready. */
test_daemon daemon_start(arena *memory, const char *arguments);

/* The next event, as "added a" or "ready"; NULL if none comes in that time. */
const char *daemon_next_event(test_daemon *daemon, double seconds);

/* The very next event must be this one. */
void daemon_expect(test_daemon *daemon, const char *event);

/* Passes over other events until this one. */
void daemon_await(test_daemon *daemon, const char *event);

/* Sends a signal, and gives the exit status, or 128 plus the signal that ended it. */
int daemon_stop(test_daemon *daemon, int signal_number);

/* Runs a shell command again and again until it succeeds, for what gives no event. */
void await_command(arena *memory, const char *command);

#endif

/* The real daemon as a child process. */
#include "tests/support/daemon.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/program/clock.h"

/* Only what never happens should take this long, even under a sanitizer on a busy machine. */
static const double PATIENCE_SECONDS = 120;

test_daemon daemon_launch(arena *memory, const char *command) {
    const char *script =
        text_format(memory, "PATH=\"$STAGEDB_BUILD:$PATH\"; exec 2>>daemon.log; %s", command);
    int ends[2];
    pid_t id = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (id < 0) {
        give_up("cannot start the daemon");
    }
    if (id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(ends[1], STDOUT_FILENO);
        execl("/bin/sh", "sh", "-c", script, (char *)NULL);
        _exit(1);
    }
    close(ends[1]);
    test_daemon daemon = {.memory = memory, .id = id, .output = ends[0]};
    buffer_append(memory, &daemon.unread, "", 0);
    return daemon;
}

test_daemon daemon_start(arena *memory, const char *arguments) {
    test_daemon daemon =
        daemon_launch(memory, text_format(memory, "exec stagedb watch --json %s", arguments));
    daemon_await(&daemon, "ready");
    return daemon;
}

static bool read_more(test_daemon *daemon, double seconds) {
    struct pollfd source = {.fd = daemon->output, .events = POLLIN};
    if (poll(&source, 1, (int)(seconds * 1000)) <= 0) {
        return false;
    }
    char chunk[4096];
    ssize_t count = read(daemon->output, chunk, sizeof chunk);
    if (count <= 0) {
        give_up("the daemon has ended: %s", read_bytes(daemon->memory, "daemon.log").bytes);
    }
    buffer_append(daemon->memory, &daemon->unread, chunk, (size_t)count);
    return true;
}

const char *daemon_next_event(test_daemon *daemon, double seconds) {
    buffer *unread = &daemon->unread;
    while (strchr(unread->bytes, '\n') == NULL) {
        if (!read_more(daemon, seconds)) {
            return NULL;
        }
    }
    size_t length = strcspn(unread->bytes, "\n") + 1;
    const json_t *event = parse_json(arena_copy(daemon->memory, unread->bytes, length));
    unread->size -= length;
    memmove(unread->bytes, unread->bytes + length, unread->size + 1);

    const char *name = json_string_value(json_object_get(event, "event"));
    const char *id = json_string_value(json_object_get(event, "id"));
    return id != NULL ? text_format(daemon->memory, "%s %s", name, id) : name;
}

static const char *next_or_give_up(test_daemon *daemon, const char *wanted) {
    const char *event = daemon_next_event(daemon, PATIENCE_SECONDS);
    if (event == NULL) {
        give_up("the daemon never said '%s': %s", wanted,
                read_bytes(daemon->memory, "daemon.log").bytes);
    }
    return event;
}

void daemon_expect(test_daemon *daemon, const char *event) {
    const char *next = next_or_give_up(daemon, event);
    if (!text_equal(next, event)) {
        give_up("the daemon said '%s' and not '%s': %s", next, event,
                read_bytes(daemon->memory, "daemon.log").bytes);
    }
}

void daemon_await(test_daemon *daemon, const char *event) {
    while (!text_equal(next_or_give_up(daemon, event), event)) {
    }
}

int daemon_stop(test_daemon *daemon, int signal_number) {
    kill(daemon->id, signal_number);
    int status = await_exit(daemon->id);
    close(daemon->output);
    return status;
}

void await_command(arena *memory, const char *command) {
    double deadline = clock_seconds() + PATIENCE_SECONDS;
    for (run_result result; (result = run(memory, "%s", command)).status != 0;) {
        if (clock_seconds() > deadline) {
            give_up("this never succeeded: %s\n%s%s", command, result.output, result.errors);
        }
        poll(NULL, 0, 20);
    }
}

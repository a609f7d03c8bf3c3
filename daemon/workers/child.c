/* A child process that is sent messages and answers them, in time. */
#include "daemon/workers/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/program/clock.h"
#include "protocol/transfer.h"

enum {
    EXIT_CANNOT_RUN = 127,
};

typedef struct streams {
    int channel, errors;
} streams;

typedef struct command_line {
    char **words, **environment;
} command_line;

static char **environment_for(arena *memory, const child_options *options) {
    ARRAY(char *) variables = {0};
    if (options->variable != NULL) {
        ARRAY_PUSH(memory, &variables, text_copy(memory, options->variable));
    }
    for (char **inherited = environ; *inherited != NULL; inherited++) {
        if (options->sees_credentials || !text_starts_with(*inherited, CACHE_VARIABLE)) {
            ARRAY_PUSH(memory, &variables, *inherited);
        }
    }
    ARRAY_PUSH(memory, &variables, NULL);
    return variables.items;
}

static char **argument_vector(arena *memory, const child_options *options) {
    char **words = ARENA_NEW(memory, char *, options->argument_count + 2);
    words[0] = text_copy(memory, options->program);
    for (size_t i = 0; i < options->argument_count; i++) {
        words[i + 1] = text_copy(memory, options->arguments[i]);
    }
    return words;
}

/* It runs in the parent's memory, so it makes system calls and nothing else. */
static _Noreturn void become(const child_options *options, command_line line, streams ends,
                             pid_t parent) {
    /* The parent may have died before the request to die with it. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) {
        _exit(EXIT_CANNOT_RUN);
    }
    /* In a group of its own, Ctrl-C reaches the parent alone, which then ends it in good order. */
    setpgid(0, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(ends.channel, STDIN_FILENO);
    dup2(ends.channel, STDOUT_FILENO);
    dup2(ends.errors, STDERR_FILENO);
    /* libinotifytools opens its descriptor without that flag. */
    close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
    execve(options->program, line.words, line.environment);
    _exit(EXIT_CANNOT_RUN);
}

/* fork would copy the page tables of a large build for every import, which makes the build
 * quadratic. posix_spawn cannot set limits, or tie the child's life to ours. */
static pid_t spawn(const child_options *options, command_line line, streams ends) {
    pid_t parent = getpid();
    pid_t id = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
    if (id == 0) {
        become(options, line, ends, parent); /* NOLINT(clang-analyzer-unix.Vfork) */
    }
    return id;
}

static void close_if_open(int descriptor) {
    if (descriptor >= 0) {
        close(descriptor);
    }
}

stagedb_status child_start(const child_options *options, child *process, stagedb_error *error) {
    /* If it is killed, its own children then come to us to be reaped. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    int ends[2] = {-1, -1};
    int errors = memfd_create("errors", MFD_CLOEXEC);
    bool is_prepared = errors >= 0 && access(options->program, X_OK) == 0 &&
                       socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
    arena scratch = {0};
    command_line line = {argument_vector(&scratch, options), environment_for(&scratch, options)};
    pid_t id = is_prepared ? spawn(options, line, (streams){ends[1], errors}) : -1;
    stagedb_status status =
        id > 0 ? STAGEDB_OK : error_from_errno(error, options->program, "run it");
    arena_release(&scratch);
    close_if_open(ends[1]);
    if (status != STAGEDB_OK) {
        close_if_open(errors);
        close_if_open(ends[0]);
        return status;
    }
    *process = (child){.id = id, .channel = ends[0], .errors_file = errors};
    process->seconds = options->seconds;
    process->deadline = clock_seconds() + options->seconds;
    return STAGEDB_OK;
}

static void send_more(child *process) {
    buffer *unsent = &process->unsent;
    if (unsent->size > 0) {
        ssize_t count =
            send(process->channel, unsent->bytes, unsent->size, MSG_DONTWAIT | MSG_NOSIGNAL);
        unsent->bytes += count > 0 ? count : 0;
        unsent->size -= count > 0 ? (size_t)count : 0;
    }
}

void child_send(child *process, buffer message) {
    process->unsent = message;
    process->output = (buffer){0};
    process->deadline = clock_seconds() + process->seconds;
    send_more(process);
}

void children_wait(child *const *processes, size_t count, double seconds) {
    arena memory = {0};
    struct pollfd *channels = ARENA_NEW(&memory, struct pollfd, count);
    for (size_t i = 0; i < count; i++) {
        channels[i].fd = processes[i]->channel;
        channels[i].events = processes[i]->unsent.size > 0 ? POLLIN | POLLOUT : POLLIN;
    }
    poll(channels, count, (int)(seconds * 1000));
    arena_release(&memory);
}

static const char *last_line(arena *memory, int file) {
    char tail[400];
    off_t size = lseek(file, 0, SEEK_END);
    off_t start = size > (off_t)sizeof tail ? size - (off_t)sizeof tail : 0;
    ssize_t count = pread(file, tail, sizeof tail, start);
    while (count > 0 && tail[count - 1] == '\n') {
        count--;
    }
    const char *text = arena_copy(memory, tail, count > 0 ? (size_t)count : 0);
    const char *line_break = strrchr(text, '\n');
    return line_break != NULL ? line_break + 1 : text;
}

/* A child that is already on its way out keeps its own status. */
static void end(child *process) {
    int ending = 0;
    kill(-process->id, SIGKILL);
    while (waitpid(process->id, &ending, 0) < 0 && errno == EINTR) {
    }
    while (waitpid(-process->id, NULL, 0) > 0 || errno == EINTR) {
    }
    process->has_ended = true;
    process->exit_status = WIFEXITED(ending) ? WEXITSTATUS(ending) : -1;
    process->signal = WIFSIGNALED(ending) ? WTERMSIG(ending) : 0;
}

/* True once the child has closed its end, as it does by ending. */
static bool read_output(arena *memory, child *process) {
    char chunk[16 * 1024];
    ssize_t count = 0;
    while ((count = recv(process->channel, chunk, sizeof chunk, MSG_DONTWAIT)) > 0) {
        buffer_append(memory, &process->output, chunk, (size_t)count);
    }
    return count == 0 || errno == ECONNRESET;
}

bool child_collect(arena *memory, child *process) {
    if (process->has_ended) {
        return true;
    }
    send_more(process);
    size_t heard = process->output.size;
    if (!read_output(memory, process)) {
        /* An answer that came while we were busy or suspended is in time. */
        if (clock_seconds() < process->deadline || process->output.size > heard) {
            return false;
        }
        process->timed_out = true;
    }
    end(process);
    process->last_words = last_line(memory, process->errors_file);
    close(process->channel);
    close(process->errors_file);
    return true;
}

void child_stop(child *process, double seconds) {
    if (process->id == 0 || process->has_ended) {
        return;
    }
    shutdown(process->channel, SHUT_WR);
    process->unsent = (buffer){0};
    process->output = (buffer){0};
    process->deadline = clock_seconds() + seconds;
    arena scratch = {0};
    while (!child_collect(&scratch, process)) {
        children_wait(&process, 1, seconds);
    }
    arena_release(&scratch);
    *process = (child){.id = process->id, .has_ended = true, .exit_status = -1, .last_words = ""};
}

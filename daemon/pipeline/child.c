/* A child process that takes a message and answers with one, under limits. */
#include "daemon/pipeline/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>

#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/program/clock.h"
#include "base/program/file.h"

/* The sanitizers reserve terabytes for their own books, which any limit would count. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define CAN_LIMIT_MEMORY false
#else
#define CAN_LIMIT_MEMORY true
#endif

enum {
    EXIT_CANNOT_RUN = 127,
};

typedef struct streams {
    int input, output, errors;
} streams;

static char **argument_vector(arena *memory, const child_options *options) {
    char **words = ARENA_NEW(memory, char *, options->argument_count + 2);
    words[0] = text_copy(memory, options->program);
    for (size_t i = 0; i < options->argument_count; i++) {
        words[i + 1] = text_copy(memory, options->arguments[i]);
    }
    return words;
}

/* It runs in the parent's memory, so it makes system calls and nothing else. */
static _Noreturn void become(const child_options *options, char **words, streams ends,
                             pid_t parent) {
    /* The parent may have died before the request to die with it. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) {
        _exit(EXIT_CANNOT_RUN);
    }
    /* In a group of its own, Ctrl-C reaches the parent alone, which then ends it in good order. */
    setpgid(0, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (CAN_LIMIT_MEMORY && options->memory_bytes > 0) {
        setrlimit(RLIMIT_DATA, &(struct rlimit){options->memory_bytes, options->memory_bytes});
    }
    dup2(ends.input, STDIN_FILENO);
    dup2(ends.output, STDOUT_FILENO);
    dup2(ends.errors, STDERR_FILENO);
    execv(options->program, words);
    _exit(EXIT_CANNOT_RUN);
}

/* fork would copy the page tables of a large build for every import, which makes the build
 * quadratic. posix_spawn cannot set limits, or tie the child's life to ours. */
static pid_t spawn(const child_options *options, char **words, streams ends) {
    pid_t parent = getpid();
    pid_t id = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
    if (id == 0) {
        become(options, words, ends, parent); /* NOLINT(clang-analyzer-unix.Vfork) */
    }
    return id;
}

/* A file and not a pipe, so that no size of message can block the parent. */
static int input_file_create(const buffer *input) {
    int file = memfd_create("input", MFD_CLOEXEC);
    if (file >= 0 &&
        (!descriptor_write_all(file, input->bytes, input->size) || lseek(file, 0, SEEK_SET) != 0)) {
        close(file);
        return -1;
    }
    return file;
}

static void close_if_open(int descriptor) {
    if (descriptor >= 0) {
        close(descriptor);
    }
}

stagedb_status child_start(const child_options *options, child *process, stagedb_error *error) {
    int pipe_ends[2] = {-1, -1};
    int input = input_file_create(&options->input);
    int errors = memfd_create("errors", MFD_CLOEXEC);
    bool is_prepared = input >= 0 && errors >= 0 && pipe2(pipe_ends, O_CLOEXEC) == 0 &&
                       access(options->program, X_OK) == 0;
    arena scratch = {0};
    char **words = argument_vector(&scratch, options);
    pid_t id = is_prepared ? spawn(options, words, (streams){input, pipe_ends[1], errors}) : -1;
    stagedb_status status =
        id > 0 ? STAGEDB_OK : error_from_errno(error, options->program, "run it");
    arena_release(&scratch);
    close_if_open(input);
    close_if_open(pipe_ends[1]);
    if (status != STAGEDB_OK) {
        close_if_open(errors);
        close_if_open(pipe_ends[0]);
        return status;
    }
    fcntl(pipe_ends[0], F_SETFL, O_NONBLOCK);
    *process = (child){.id = id, .output_pipe = pipe_ends[0], .errors_file = errors};
    process->deadline = clock_seconds() + options->seconds;
    return STAGEDB_OK;
}

void children_wait(child *const *processes, size_t count, double seconds) {
    arena memory = {0};
    struct pollfd *pipes = ARENA_NEW(&memory, struct pollfd, count);
    for (size_t i = 0; i < count; i++) {
        pipes[i] = (struct pollfd){.fd = processes[i]->output_pipe, .events = POLLIN};
    }
    poll(pipes, count, (int)(seconds * 1000));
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

/* With WNOHANG it may give false. */
static bool reap(child *process, int flags) {
    int ending = 0;
    pid_t reaped = 0;
    do {
        reaped = waitpid(process->id, &ending, flags);
    } while (reaped < 0 && errno == EINTR);
    process->has_ended = reaped != 0;
    process->exit_status = WIFEXITED(ending) ? WEXITSTATUS(ending) : -1;
    process->signal = WIFSIGNALED(ending) ? WTERMSIG(ending) : 0;
    return process->has_ended;
}

static void kill_and_reap(child *process) {
    /* The group takes its own children along, but does not exist until the child has made it. */
    kill(-process->id, SIGKILL);
    kill(process->id, SIGKILL);
    reap(process, 0);
}

static void close_streams(const child *process) {
    close(process->output_pipe);
    close(process->errors_file);
}

/* True once the pipe is closed. */
static bool read_output(arena *memory, child *process) {
    char chunk[16 * 1024];
    ssize_t count = 0;
    while ((count = read(process->output_pipe, chunk, sizeof chunk)) > 0) {
        buffer_append(memory, &process->output, chunk, (size_t)count);
    }
    return count == 0;
}

bool child_collect(arena *memory, child *process) {
    if (process->has_ended) {
        return true;
    }
    if (!read_output(memory, process) || !reap(process, WNOHANG)) {
        if (clock_seconds() < process->deadline) {
            return false;
        }
        process->timed_out = true;
        kill_and_reap(process);
    }
    process->last_words = last_line(memory, process->errors_file);
    close_streams(process);
    return true;
}

void child_kill(child *process) {
    if (process->id > 0 && !process->has_ended) {
        kill_and_reap(process);
        close_streams(process);
    }
}

/* stagedb-import: turns stages into blobs, as protocol/protocol.h describes.
 *
 * Loading its libraries takes longer than importing a small stage, so this stays for many requests,
 * and passes them on to a fork: the worker. A fresh one spends most of a small import on page
 * faults, so a worker stays too, for as long as nothing can have spoiled it. Only a fresh worker's
 * end is blamed on a stage. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <jansson.h>

#include "base/program/file.h"
#include "importer/formats/blend/blender.h"
#include "importer/formats/model.h"
#include "importer/import.h"

/* Of the source that this program is made of. make/programs.mk writes it. */
extern const char importer_digest[];

/* The sanitizers reserve terabytes for their own books, which any limit would count. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define CAN_LIMIT_MEMORY false
#else
#define CAN_LIMIT_MEMORY true
#endif

enum {
    /* Past this, page faults matter less than the memory that an idle daemon would keep. */
    MOST_KEPT_KIBIBYTES = 40 * 1024,
};

typedef struct worker {
    pid_t id; /* 0 if there is none */
    int channel;
} worker;

/* The folders that a worker searched for a name in another letter case, each with a NUL after it,
 * in memory that it shares with this process. Later workers inherit their listings, or else a
 * thousand stages would each list the folder that holds them all. */
static struct searched_folders {
    size_t size;
    char paths[64 * 1024];
} * searched;

static void note_searched_folder(const char *folder) {
    size_t size = strlen(folder) + 1;
    if (size < sizeof searched->paths - searched->size) {
        memcpy(searched->paths + searched->size, folder, size);
        searched->size += size;
    }
}

static void list_searched_folders(void) {
    for (size_t at = 0; at < searched->size; at += strlen(searched->paths + at) + 1) {
        reference_list_ahead(searched->paths + at);
    }
    searched->size = 0;
}

static bool write_outputs(import_job *job) {
    for (size_t i = 0; i < job->outputs.entries.count; i++) {
        const output_file *file = job->outputs.entries.items[i].value;
        const char *path = import_artifact_path(job->memory, job->request->output, &file->artifact);
        stagedb_error error;
        if (file_write(path, file->bytes, file->size, &error) != STAGEDB_OK) {
            fprintf(stderr, "%s: %s\n", error.file, error.message);
            return false;
        }
        ARRAY_PUSH(job->memory, &job->result.artifacts, file->artifact);
    }
    return true;
}

static bool write_answer(int channel, buffer answer) {
    if (!descriptor_write_all(channel, answer.bytes, answer.size)) {
        fprintf(stderr, "cannot write the result: %s\n", strerror(errno));
        return false;
    }
    return true;
}

/* False at the end of the input. */
static bool read_more(arena *memory, int channel, buffer *bytes) {
    char chunk[64 * 1024];
    ssize_t count = read(channel, chunk, sizeof chunk);
    if (count > 0) {
        buffer_append(memory, bytes, chunk, (size_t)count);
    }
    return count > 0;
}

static bool read_request(arena *memory, int channel, buffer *bytes, import_request *request) {
    while (read_more(memory, channel, bytes)) {
        if (import_request_decode(memory, bytes, request)) {
            return true;
        }
    }
    return false;
}

/* Jansson would call a file damaged where an allocation fails. */
static void *allocate_for_json(size_t size) {
    void *bytes = malloc(size);
    if (bytes == NULL) {
        memory_exhausted();
    }
    return bytes;
}

static bool serve(arena *memory, const import_request *request, int channel) {
    import_job *job = import_run(memory, request);
    if (!job->failed && !write_outputs(job)) {
        return false;
    }
    buffer answer = {0};
    import_result_encode(memory, &job->result, &answer);
    return write_answer(channel, answer);
}

/* A damaged file can make assimp write anywhere, and a Blender may be replaced after any stage. */
static bool is_as_good_as_new(void) {
    struct rusage usage;
    return !assimp_has_run() && !blender_was_started() && getrusage(RUSAGE_SELF, &usage) == 0 &&
           usage.ru_maxrss < MOST_KEPT_KIBIBYTES;
}

static _Noreturn void work(int channel, import_request request, pid_t parent) {
    /* The parent may have died before the request to die with it. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) {
        _exit(EXIT_FAILURE);
    }
    json_set_alloc_funcs(allocate_for_json, free);
    reference_on_listing(note_searched_folder);
    /* Only now, since under a small limit the loader would fail, and blame the machine. */
    uint64_t limit = request.memory_bytes;
    if (CAN_LIMIT_MEMORY && limit > 0) {
        setrlimit(RLIMIT_DATA, &(struct rlimit){limit, limit});
    }
    arena memory = {0};
    while (serve(&memory, &request, channel)) {
        arena_release(&memory);
        if (!is_as_good_as_new() || !read_request(&memory, channel, &(buffer){0}, &request) ||
            request.memory_bytes != limit) {
            _exit(EXIT_SUCCESS);
        }
    }
    _exit(EXIT_FAILURE);
}

static worker worker_start(const import_request *first) {
    list_searched_folders();
    int ends[2];
    pid_t self = getpid();
    pid_t id = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (id < 0) {
        fprintf(stderr, "cannot start a process: %s\n", strerror(errno));
        _exit(EXIT_FAILURE);
    }
    if (id == 0) {
        close(ends[0]);
        work(ends[1], *first, self);
    }
    close(ends[1]);
    return (worker){id, ends[0]};
}

/* Gives its status, as waitpid does. */
static int worker_end(worker *ended) {
    int ending = 0;
    if (ended->id != 0) {
        close(ended->channel);
        waitpid(ended->id, &ending, 0);
        ended->id = 0;
    }
    return ending;
}

/* False if it ends without one. */
static bool hear_answer(arena *memory, const worker *asked, buffer *answer) {
    *answer = (buffer){0};
    while (read_more(memory, asked->channel, answer)) {
        if (import_result_decode(memory, answer, &(size_t){0}, &(import_result){0})) {
            return true;
        }
    }
    return false;
}

static bool ask_again(arena *memory, const worker *used, buffer request, buffer *answer) {
    return used->id != 0 &&
           send(used->channel, request.bytes, request.size, MSG_NOSIGNAL) ==
               (ssize_t)request.size &&
           hear_answer(memory, used, answer);
}

/* So that the pipeline sees how a worker ended. */
static _Noreturn void end_likewise(int ending) {
    if (WIFSIGNALED(ending)) {
        signal(WTERMSIG(ending), SIG_DFL);
        raise(WTERMSIG(ending));
    }
    _exit(WIFEXITED(ending) && ending != 0 ? WEXITSTATUS(ending) : EXIT_FAILURE);
}

/* Blender is started ahead of the first request, and again if it has ended. It may be NULL. */
static int serve_all(arena *memory, const char *blender) {
    searched =
        mmap(NULL, sizeof *searched, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (searched == MAP_FAILED) {
        memory_exhausted();
    }
    blender_keep_running(blender);
    worker current = {0};
    buffer bytes = {0}, answer = {0};
    import_request request;
    while (read_request(memory, STDIN_FILENO, &bytes, &request)) {
        if (!ask_again(memory, &current, bytes, &answer)) {
            worker_end(&current);
            blender_keep_running(blender);
            current = worker_start(&request);
            if (!hear_answer(memory, &current, &answer)) {
                end_likewise(worker_end(&current));
            }
        }
        if (!write_answer(STDOUT_FILENO, answer)) {
            return EXIT_FAILURE;
        }
        arena_release(memory);
        bytes = (buffer){0};
    }
    worker_end(&current);
    if (bytes.size > 0) {
        fputs("cannot read the request; stagedb and stagedb-import must be of one build\n", stderr);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

int main(int argument_count, char **arguments) {
    arena memory = {0};
    int status = EXIT_SUCCESS;
    if (argument_count == 2 && text_equal(arguments[1], "--version")) {
        printf("stagedb-import %s %s %s\n", STAGEDB_VERSION, importer_digest,
               import_libraries(&memory));
    } else if (argument_count == 3 && text_equal(arguments[1], "--blender")) {
        status = serve_all(&memory, arguments[2]);
    } else if (argument_count > 1 || isatty(STDIN_FILENO)) {
        fputs("stagedb-import is run by `stagedb build`; its only option is --version\n", stderr);
        status = 2;
    } else {
        status = serve_all(&memory, NULL);
    }
    arena_release(&memory);
    return status;
}

/* stagedb-import: turns stages into blobs, as protocol/protocol.h describes.
 *
 * Loading assimp takes longer than importing a small stage, so this stays for many requests. Each
 * is served by a fork, so that no stage can affect another's bytes. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <jansson.h>

#include "base/program/file.h"
#include "importer/formats/blend/blender.h"
#include "importer/import.h"

/* Of the source that this program is made of. make/programs.mk writes it. */
extern const char importer_digest[];

/* The sanitizers reserve terabytes for their own books, which any limit would count. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define CAN_LIMIT_MEMORY false
#else
#define CAN_LIMIT_MEMORY true
#endif

/* The folders that a fork searched for a name in another letter case, each with a NUL after it, in
 * memory that it shares with this process. Later forks inherit their listings, or else a thousand
 * stages would each list the folder that holds them all. */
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

static bool write_result(const import_job *job) {
    buffer bytes = {0};
    import_result_encode(job->memory, &job->result, &bytes);
    if (!descriptor_write_all(STDOUT_FILENO, bytes.bytes, bytes.size)) {
        fprintf(stderr, "cannot write the result: %s\n", strerror(errno));
        return false;
    }
    return true;
}

/* False at the end of the input. */
static bool read_request(arena *memory, buffer *bytes, import_request *request) {
    char chunk[64 * 1024];
    do {
        ssize_t count = read(STDIN_FILENO, chunk, sizeof chunk);
        if (count <= 0) {
            return false;
        }
        buffer_append(memory, bytes, chunk, (size_t)count);
    } while (!import_request_decode(memory, bytes, request));
    return true;
}

/* Jansson would call a file damaged where an allocation fails. */
static void *allocate_for_json(size_t size) {
    void *bytes = malloc(size);
    if (bytes == NULL) {
        memory_exhausted();
    }
    return bytes;
}

static _Noreturn void serve(arena *memory, const import_request *request, pid_t parent) {
    /* The parent may have died before the request to die with it. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) {
        _exit(EXIT_FAILURE);
    }
    json_set_alloc_funcs(allocate_for_json, free);
    reference_on_listing(note_searched_folder);
    /* Only now, since under a small limit the loader would fail, and blame the machine. */
    if (CAN_LIMIT_MEMORY && request->memory_bytes > 0) {
        setrlimit(RLIMIT_DATA, &(struct rlimit){request->memory_bytes, request->memory_bytes});
    }
    import_job *job = import_run(memory, request);
    bool has_answered = (job->failed || write_outputs(job)) && write_result(job);
    _exit(has_answered ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* If the fork ends badly, this process ends the same way, for the pipeline to see. */
static int serve_in_fork(arena *memory, const import_request *request) {
    pid_t self = getpid();
    pid_t worker = fork();
    if (worker == 0) {
        serve(memory, request, self);
    }
    int ending = 0;
    if (worker < 0 || waitpid(worker, &ending, 0) != worker) {
        fprintf(stderr, "cannot start a process: %s\n", strerror(errno));
        return EXIT_FAILURE;
    }
    if (WIFSIGNALED(ending)) {
        signal(WTERMSIG(ending), SIG_DFL);
        raise(WTERMSIG(ending));
    }
    return WIFEXITED(ending) ? WEXITSTATUS(ending) : EXIT_FAILURE;
}

/* Blender is started ahead of the first request, and again if it has ended. It may be NULL. */
static int serve_all(arena *memory, const char *blender) {
    searched =
        mmap(NULL, sizeof *searched, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (searched == MAP_FAILED) {
        memory_exhausted();
    }
    blender_keep_running(blender);
    int status = EXIT_SUCCESS;
    buffer bytes = {0};
    import_request request;
    while (status == EXIT_SUCCESS && read_request(memory, &bytes, &request)) {
        list_searched_folders();
        blender_keep_running(blender);
        status = serve_in_fork(memory, &request);
        arena_release(memory);
        bytes = (buffer){0};
    }
    if (bytes.size > 0) {
        fputs("cannot read the request; stagedb and stagedb-import must be of one build\n", stderr);
        return EXIT_FAILURE;
    }
    return status;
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

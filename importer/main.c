/* stagedb-import: turns one stage into its blob, as protocol/protocol.h describes. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/program/file.h"
#include "base/program/path.h"
#include "importer/import.h"
#include "importer/model/assimp.h"
#include "importer_digest.h"

static bool write_outputs(import_job *job) {
    for (size_t i = 0; i < job->outputs.entries.count; i++) {
        const output_file *file = job->outputs.entries.items[i].value;
        const char *path = path_join(job->memory, job->request->output, file->artifact.name);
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

static bool serve(arena *memory) {
    buffer bytes = {0};
    import_request request;
    if (!descriptor_read_all(memory, STDIN_FILENO, &bytes) ||
        !import_request_decode(memory, &bytes, &request)) {
        fputs("cannot read the request; stagedb and stagedb-import must be of one build\n", stderr);
        return false;
    }
    import_job *job = import_run(memory, &request);
    return (job->failed || write_outputs(job)) && write_result(job);
}

int main(int argument_count, char **arguments) {
    arena memory = {0};
    int status = EXIT_SUCCESS;
    if (argument_count == 2 && text_equal(arguments[1], "--version")) {
        printf("stagedb-import %s %s assimp %s\n", STAGEDB_VERSION, IMPORTER_DIGEST,
               assimp_version(&memory));
    } else if (argument_count > 1 || isatty(STDIN_FILENO)) {
        fputs("stagedb-import is run by `stagedb build`; its only option is --version\n", stderr);
        status = 2;
    } else if (!serve(&memory)) {
        status = EXIT_FAILURE;
    }
    arena_release(&memory);
    return status;
}

/* Files and commands for tests and benchmarks. What should not fail ends the process if it does. */
#ifndef TESTS_SUPPORT_SCRATCH_H
#define TESTS_SUPPORT_SCRATCH_H

#include <string.h>
#include <sys/types.h>

#include <jansson.h>
#include <stagedb/types.h>

#include "base/program/text.h"

/* Says what went wrong on stderr, and exits with a failure. */
_Noreturn void give_up(const char *format, ...) PRINTF_LIKE(1, 2);

/* Gives up with the error, unless the status is STAGEDB_OK. */
static inline void require_ok(stagedb_status status, const stagedb_error *error) {
    if (status != STAGEDB_OK) {
        give_up("%s: %s", error->file, error->message);
    }
}

/* A new folder under TMPDIR, which the caller removes. */
char *scratch_folder_create(arena *memory);

/* Paths in the build folder and in the source tree. */
char *build_path(arena *memory, const char *name);
char *source_path(arena *memory, const char *name);

/* These create the folders on the way. */
void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);

buffer read_bytes(arena *memory, const char *path);

/* Gives a child's exit status, or 128 plus the signal that ended it. */
int await_exit(pid_t child);

typedef struct run_result {
    int status; /* as from await_exit */
    const char *output;
    const char *errors;
} run_result;

/* Runs a shell command. The built executables come first on its PATH, and $STAGEDB_SOURCE is the
 * source tree. */
run_result run(arena *memory, const char *format, ...) PRINTF_LIKE(2, 3);

/* Likewise for commands that must each succeed, as under `set -e`. Gives their output. */
const char *run_ok(arena *memory, const char *format, ...) PRINTF_LIKE(2, 3);

/* Those that are not empty. */
text_list lines_of(arena *memory, const char *text);

/* The value lasts until the process ends. */
json_t *parse_json(const char *text);

#endif

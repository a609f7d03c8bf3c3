/* Files and commands for tests and benchmarks. */
#include "tests/support/scratch.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/program/file.h"
#include "base/program/path.h"

_Noreturn void give_up(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    fflush(NULL);
    _Exit(EXIT_FAILURE);
}

static const char *folder_from_make(const char *name) {
    const char *value = getenv(name);
    if (value == NULL) {
        give_up("%s is not set: run this through make", name);
    }
    return value;
}

char *scratch_folder_create(arena *memory) {
    const char *chosen = getenv("TMPDIR");
    char *folder = path_join(memory, chosen != NULL ? chosen : "/tmp", "stagedb-test-XXXXXX");
    if (mkdtemp(folder) == NULL) {
        give_up("cannot create %s", folder);
    }
    return folder;
}

char *build_path(arena *memory, const char *name) {
    return path_join(memory, folder_from_make("STAGEDB_BUILD"), name);
}

char *source_path(arena *memory, const char *name) {
    return path_join(memory, folder_from_make("STAGEDB_SOURCE"), name);
}

void write_bytes(const char *path, const void *bytes, size_t size) {
    arena memory = {0};
    stagedb_error error;
    const char *folder = path_folder(&memory, path);
    if (folder[0] != '\0') {
        require_ok(folder_create(folder, &error), &error);
    }
    require_ok(file_write(path, bytes, size, &error), &error);
    arena_release(&memory);
}

void write_text(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

buffer read_bytes(arena *memory, const char *path) {
    buffer contents;
    stagedb_error error;
    require_ok(file_read(memory, path, SIZE_MAX, &contents, &error), &error);
    return contents;
}

int await_exit(pid_t child) {
    int ending = 0;
    if (waitpid(child, &ending, 0) != child) {
        give_up("cannot wait for the process %d", (int)child);
    }
    return WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending);
}

static const char *take_captured(arena *memory, int descriptor) {
    buffer contents = read_bytes(memory, text_format(memory, "/proc/self/fd/%d", descriptor));
    close(descriptor);
    return contents.bytes;
}

static run_result run_command(arena *memory, const char *command) {
    int output = memfd_create("output", MFD_CLOEXEC);
    int errors = memfd_create("errors", MFD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);

    char *script = text_format(memory, "PATH=\"$STAGEDB_BUILD:$PATH\"\n%s", command);
    char *words[] = {text_copy(memory, "sh"), text_copy(memory, "-c"), script, NULL};
    pid_t child = 0;
    if (posix_spawn(&child, "/bin/sh", &actions, NULL, words, environ) != 0) {
        give_up("cannot run: %s", command);
    }
    posix_spawn_file_actions_destroy(&actions);
    int status = await_exit(child);
    return (run_result){status, take_captured(memory, output), take_captured(memory, errors)};
}

run_result run(arena *memory, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *command = text_format_list(memory, format, values);
    va_end(values);
    return run_command(memory, command);
}

const char *run_ok(arena *memory, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *command = text_format_list(memory, format, values);
    va_end(values);
    run_result result = run_command(memory, text_format(memory, "set -e\n%s", command));
    if (result.status != 0) {
        give_up("exit status %d from: %s\n%s%s", result.status, command, result.output,
                result.errors);
    }
    return result.output;
}

text_list lines_of(arena *memory, const char *text) {
    text_list lines = {0};
    char *rest = NULL;
    char *line = strtok_r(text_copy(memory, text), "\n", &rest);
    for (; line != NULL; line = strtok_r(NULL, "\n", &rest)) {
        ARRAY_PUSH(memory, &lines, line);
    }
    return lines;
}

json_t *parse_json(const char *text) {
    /* Held here, so that tests need not count references to please the leak checker. */
    static json_t *parsed;
    if (parsed == NULL) {
        parsed = json_array();
    }
    json_error_t error;
    json_t *value = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    if (value == NULL) {
        give_up("not JSON (%s): %s", error.text, text);
    }
    json_array_append_new(parsed, value);
    return value;
}

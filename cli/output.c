/* No list of a user's files could be complete, so an output replaces only what shows that stagedb
 * wrote it. */
#include "cli/output.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/program/path.h"
#include "daemon/scan/folder.h"
#include "daemon/scan/names.h"
#include "models/ledger.h"
#include "models/schema.h"
#include "runtime/replay/format.h"
#include "store/layout.h"

/* clang-format off */
#define MARK(kind, text) {kind, text, sizeof(text) - 1}
/* clang-format on */

/* Every output has one of these near its start. */
static const struct {
    output_kind kind;
    const char *bytes;
    size_t size;
} marks[] = {
    MARK(OUTPUT_MODEL, "# stagedb export"),
    MARK(OUTPUT_MODEL, "\"generator\":\"stagedb "),
    MARK(OUTPUT_PICTURE, "tEXtSoftware\0stagedb"),
    MARK(OUTPUT_REPORT, " - stagedb</title>"),
    MARK(OUTPUT_REPLAY, REPLAY_MAGIC),
};

static bool has_mark(const char *path, output_kind kind) {
    char start[4096];
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        return false;
    }
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (marks[i].kind == kind && memmem(start, size, marks[i].bytes, marks[i].size) != NULL) {
            return true;
        }
    }
    return false;
}

/* Links are resolved as far as the path exists. NULL only if the current folder is gone. */
static const char *resolve(arena *memory, const char *path) {
    const char *real = path_real(memory, path[0] != '\0' ? path : ".");
    if (real != NULL || path[0] == '\0') {
        return real;
    }
    const char *folder =
        strrchr(path, '/') == path ? "/" : resolve(memory, path_folder(memory, path));
    return folder != NULL ? path_join(memory, folder, path_name(path)) : NULL;
}

/* Whether `below`, a path from the folder, is or lies in one of a store's or a pack's own. */
static bool is_of_store(arena *memory, const char *folder, const char *below) {
    if (!layout_has_name(arena_copy(memory, below, strcspn(below, "/")))) {
        return false;
    }
    folder_use use = layout_recognise(folder);
    return use == FOLDER_STORE || use == FOLDER_PACK;
}

/* Whether the store was built from this folder, and a stage of it depends on the file. */
static bool is_used_by(arena *memory, const char *store_folder, const char *folder,
                       const char *below) {
    database *db = NULL;
    if (database_open(path_join(memory, store_folder, STORE_CATALOG), &catalog_schema,
                      DATABASE_READ, NULL, &db, NULL) != STAGEDB_OK) {
        return false;
    }
    bool is_used = (text_equal(path_below(folder, store_folder), STORE_DEFAULT_NAME) ||
                    folder_is_of_ledger(memory, folder, db)) &&
                   ledger_has_subscriber(db, topic_of_file(memory, below));
    database_close(db);
    return is_used;
}

/* Why the folders above a path forbid writing to it, or NULL. */
static const char *objection_above(const invocation *call, const char *real, bool has_contents) {
    arena *memory = call->memory;
    for (const char *at = path_folder(memory, real); strlen(at) > 1; at = path_folder(memory, at)) {
        const char *below = path_below(at, real);
        if (is_of_store(memory, at, below)) {
            return "this belongs to a store or a pack; name a place outside it";
        }
        if (has_contents &&
            (is_used_by(memory, call->store, at, below) ||
             is_used_by(memory, path_join(memory, at, STORE_DEFAULT_NAME), at, below))) {
            return "a stage is built from this file, which would be lost; name another, outside "
                   "the stage folder";
        }
    }
    return NULL;
}

static const char *objection(const invocation *call, const char *path, output_kind kind) {
    struct stat facts;
    /* A pack is a folder, which store/pack/site.c judges by what is in it. */
    bool has_contents = kind != OUTPUT_PACK && stat(path, &facts) == 0 && S_ISREG(facts.st_mode) &&
                        facts.st_size > 0;
    const char *real = resolve(call->memory, path);
    const char *reason = real != NULL ? objection_above(call, real, has_contents) : NULL;
    if (reason == NULL && has_contents && !has_mark(path, kind)) {
        return "this file is no earlier output of this command, and would be lost; name another, "
               "or delete it first";
    }
    return reason;
}

static bool is_writable(const invocation *call, const char *path, output_kind kind,
                        stagedb_error *error) {
    const char *reason = objection(call, path, kind);
    if (reason != NULL) {
        error_fill(error, STAGEDB_ERROR_IO, path, "%s", reason);
    }
    return reason == NULL;
}

stagedb_status outputs_check(const invocation *call, text_list files, stagedb_error *error) {
    bool is_safe = true;
    for (size_t i = 0; i < call->values.count && is_safe; i++) {
        const option_value *value = &call->values.items[i];
        output_kind kind = value->option->writes;
        is_safe = kind == OUTPUT_NONE || is_writable(call, value->text, kind, error);
        for (size_t j = 0; j < files.count && is_safe && kind == OUTPUT_REPLAYS; j++) {
            const char *path = path_join(call->memory, value->text, files.items[j]);
            is_safe = is_writable(call, path, OUTPUT_REPLAY, error);
        }
    }
    return is_safe ? STAGEDB_OK : STAGEDB_ERROR_IO;
}

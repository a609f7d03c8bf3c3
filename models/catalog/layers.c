/* The store is copied page by page, and each overlay is put into the copy stage by stage, in a
 * transaction of its own. So the queries know one catalog, and a bad overlay leaves no trace. */
#include "models/catalog/layers.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/frame.h"
#include "base/hash.h"
#include "models/course.h"
#include "models/index.h"
#include "models/schema.h"
#include "models/stage.h"
#include "models/store.h"
#include "runtime/blob/file_mapping.h"
#include "sql/disk.h"

typedef struct merge {
    layer_stack *layers;
    database *to;
    const layer *framed; /* the first that has a stage, or NULL */
    stagedb_frame frame;
    stagedb_error conflict;

    size_t index; /* of the overlay in hand */
    database *from;
    bool is_pack;
    int64_t next_key;
} merge;

const layer *layers_find_file(const layer_stack *layers, size_t top, const char *file) {
    for (size_t i = top + 1; i-- > 0 && store_file_is_artifact(file);) {
        const layer *at = &layers->items[i];
        char path[DISK_PATH_SIZE];
        snprintf(path, sizeof path, "%s/%s", at->pack.path, file);
        if (at->pack.error.status == STAGEDB_OK && disk_has_file(path)) {
            return at;
        }
    }
    return NULL;
}

stagedb_status blob_read_frame(const char *blob, stagedb_frame *frame, stagedb_error *error) {
    stagedb_stage *stage = NULL;
    file_mapping file;
    stagedb_status status = file_mapping_peek(blob, &file, error);
    if (status == STAGEDB_OK) {
        const void *bytes = file.size > 0 ? file.bytes : "";
        status = stagedb_stage_open_memory(bytes, file.size, NULL, &stage, error);
    }
    if (status == STAGEDB_OK) {
        *frame = stagedb_stage_describe(stage)->frame;
    }
    stagedb_stage_close(stage);
    file_mapping_close(&file);
    return status;
}

bool catalog_find_frame(database *db, const char *folder, stagedb_frame *frame) {
    bool is_found = false;
    stage_row row;
    cursor rows = model_scan(db, &listed_stage_model, ALL_ROWS);
    while (!is_found && cursor_next(&rows, &row)) {
        char path[DISK_PATH_SIZE];
        snprintf(path, sizeof path, "%s%s%s", folder, folder[0] != '\0' ? "/" : "", row.blob);
        is_found = blob_read_frame(path, frame, NULL) == STAGEDB_OK;
    }
    cursor_close(&rows);
    return is_found;
}

/* An overlay may leave out the files that its base has. */
static const char *locate(const merge *state, const char *file, arena *memory) {
    const layer *holder = layers_find_file(state->layers, state->index, file);
    if (holder == NULL) {
        database_fail(state->from, STAGEDB_ERROR_DAMAGED,
                      "neither this pack nor one below it has the file '%s'", file);
        return "";
    }
    return index_text(state->from, memory, holder->pack.path, "/", file);
}

static void locate_files(const merge *state, stage_content *stage, arena *memory) {
    stage->row.blob = locate(state, stage->row.blob, memory);
    if (stage->row.preview != NULL) {
        stage->row.preview = locate(state, stage->row.preview, memory);
    }
    if (stage->details.par.replay != NULL) {
        stage->details.par.replay = locate(state, stage->details.par.replay, memory);
    }
    size_t count = stage->textures.count;
    const char **textures = database_allocate(state->from, memory, count, sizeof *textures);
    for (size_t i = 0; textures != NULL && i < count; i++) {
        textures[i] = locate(state, stage->textures.items[i], memory);
    }
    stage->textures = (text_span){textures, textures != NULL ? count : 0};
}

static void check_blob(merge *state, const char *blob) {
    const layer *own = &state->layers->items[state->index];
    stagedb_frame frame = 0;
    stagedb_error error;
    if (blob_read_frame(blob, &frame, &error) != STAGEDB_OK) {
        database_fail(state->from, error.status, "%s: %s", strrchr(blob, '/') + 1, error.message);
    } else if (state->framed == NULL) {
        state->framed = own;
        state->frame = frame;
    } else if (frame != state->frame) {
        error_fill(&state->conflict, STAGEDB_ERROR_ARGUMENT, own->pack.path,
                   "this pack's target is %s, and that of %s is %s; build both with one `target` "
                   "in stagedb.yaml",
                   frame_describe(frame)->name, state->framed->pack.path,
                   frame_describe(state->frame)->name);
    }
}

static void merge_stage(void *user, stage_content *stage, arena *memory) {
    merge *state = user;
    if (state->is_pack && !stage_matches_digest(stage)) {
        catalog_refuse_rows(state->from, stage->row.id);
    }
    locate_files(state, stage, memory);
    if (database_check(state->from, NULL) == STAGEDB_OK) {
        check_blob(state, stage->row.blob);
        stage->row.key = state->next_key++;
        stage_remove(state->to, stage->row.id);
        stage_put(state->to, stage);
    }
}

static void merge_course(void *user, course_content *course) {
    merge *state = user;
    if (!course_matches_digest(course)) {
        catalog_refuse_rows(state->from, course->row.id);
        return;
    }
    course->row.key = 0;
    course_put(state->to, course);
}

/* A mod comes from a stranger. A view in a table's place could run without end. */
static void check_structure(database *db) {
    const int64_t table_count = 8;
    if (database_integer(db, SQL("SELECT count(*) FROM sqlite_master WHERE type = 'table' AND name "
                                 "IN ('store', 'changes', 'stages', 'objects', 'textures', "
                                 "'courses', 'course_titles', 'course_entries')")) != table_count) {
        database_fail(db, STAGEDB_ERROR_DAMAGED, "the catalog is damaged: it lacks a table");
    }
    database_verify(db);
}

static void merge_overlay(merge *state, size_t index) {
    layer *overlay = &state->layers->items[index];
    const merge before = *state;
    state->index = index;
    state->from = overlay->db;
    overlay->pack.error = (stagedb_error){0};
    database_begin(state->from);
    database_begin(state->to);
    check_structure(state->from);
    overlay->seen = changes_latest(state->from);
    state->is_pack = catalog_is_pack(state->from);
    state->next_key = (int64_t)index << 32;
    catalog_visit(state->from, &(catalog_visitor){state, merge_stage, merge_course,
                                                  .allocator = state->layers->allocator});

    stagedb_error *error = &overlay->pack.error;
    if (database_commit(state->from, error) != STAGEDB_OK) {
        database_fail(state->to, error->status, "%s", error->message);
    }
    stagedb_error cause;
    if (database_commit(state->to, &cause) != STAGEDB_OK) {
        /* Short of memory, only damaged rows can be refused. */
        stagedb_status status =
            cause.status == STAGEDB_ERROR_ARGUMENT ? STAGEDB_ERROR_DAMAGED : cause.status;
        error_fill(error, status, overlay->pack.path, "%s", cause.message);
        *state = before;
    }
}

static stagedb_status copy_base(merge *state, stagedb_error *error) {
    layer *base = &state->layers->items[0];
    state->to = database_copy_to_memory(base->db, &catalog_schema);
    if (state->to == NULL) {
        return ERROR_NO_MEMORY(error);
    }
    base->seen = changes_latest(state->to);
    if (catalog_find_frame(state->to, base->pack.path, &state->frame)) {
        state->framed = base;
    }
    database_run(state->to, SQL("UPDATE stages SET blob = ?1 || '/' || blob, "
                                "preview = ?1 || '/' || preview",
                                base->pack.path));
    database_run(state->to, SQL("UPDATE textures SET file = ? || '/' || file", base->pack.path));
    database_run(state->to, SQL("UPDATE pars SET replay = ? || '/' || replay", base->pack.path));
    stagedb_error cause;
    stagedb_status status = database_check(state->to, &cause);
    return status == STAGEDB_OK
               ? status
               : ERROR_SET(error, status, base->database_path, "%s", cause.message);
}

/* A cursor holds for as long as no layer changes. */
static void set_identity(const merge *state) {
    uint64_t identity = 0;
    for (size_t i = 0; i < state->layers->count; i++) {
        identity = hash_bytes(&state->layers->items[i].seen, sizeof(stagedb_cursor), identity);
    }
    database_run(state->to, SQL("UPDATE store SET identity = ? | 1", identity));
    database_run(state->to, SQL("DELETE FROM changes"));
}

stagedb_status layers_merge(layer_stack *layers, database **merged, stagedb_error *error) {
    merge state = {.layers = layers};
    stagedb_status status = copy_base(&state, error);
    for (size_t i = 1; i < layers->count && status == STAGEDB_OK; i++) {
        const stagedb_error *conflict = &state.conflict;
        if (layers->items[i].db != NULL) {
            merge_overlay(&state, i);
        }
        if (conflict->status != STAGEDB_OK) {
            status = ERROR_SET(error, conflict->status, conflict->file, "%s", conflict->message);
        } else if (layers->items[i].pack.error.status == STAGEDB_ERROR_MEMORY) {
            status = ERROR_NO_MEMORY(error);
        }
    }
    if (status == STAGEDB_OK) {
        set_identity(&state);
        status = database_check(state.to, error);
    }
    if (status != STAGEDB_OK) {
        database_close(state.to);
        return status;
    }
    *merged = state.to;
    return STAGEDB_OK;
}

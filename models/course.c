/* Putting, loading and removing courses. */
#include "models/course.h"

static const field course_fields[] = {
    SERIAL(course_row, key),     FIELD(course_row, id),     OPTIONAL(course_row, path),
    FIELD(course_row, is_stale), FIELD(course_row, digest),
};

static const field entry_fields[] = {
    KEY(course_entry, course),
    KEY(course_entry, position),
    FIELD(course_entry, stage_id),
};

const model course_model = MODEL("courses", course_row, course_fields);
const model course_entry_model = MODEL("course_entries", course_entry, entry_fields);

static uint64_t digest_course(const course_content *course) {
    uint64_t digest = model_hash(&course_model, &(course_row){.id = course->row.id}, 0);
    for (size_t i = 0; i < course->stages.count; i++) {
        course_entry entry = {.stage_id = course->stages.items[i]};
        digest = model_hash(&course_entry_model, &entry, digest);
    }
    return titles_hash(&course->titles, digest);
}

put_outcome course_put(database *db, const course_content *course) {
    course_row row = course->row;
    row.digest = digest_course(course);
    sql identical = SQL("WHERE digest = ? AND id = ? AND is_stale = ? AND path IS ?", row.digest,
                        row.id, row.is_stale, row.path);
    if (model_count(db, &course_model, identical) > 0) {
        return PUT_IDENTICAL;
    }
    bool was_there = model_delete(db, &course_model, SQL("WHERE id = ?", row.id)) > 0;
    int64_t key = model_insert(db, &course_model, &row);
    titles_insert(db, &course_title_model, key, &course->titles);
    for (size_t i = 0; i < course->stages.count; i++) {
        course_entry entry = {key, (int64_t)i, course->stages.items[i]};
        model_insert(db, &course_entry_model, &entry);
    }
    return change_record_put(db, was_there, true, row.id);
}

bool course_matches_digest(const course_content *course) {
    return digest_course(course) == course->row.digest;
}

bool course_mark_stale(database *db, const char *id, const char *path) {
    sql update = SQL("UPDATE courses SET is_stale = TRUE, path = ifnull(?2, path)"
                     " WHERE id = ?1 AND (NOT is_stale OR path IS NOT ifnull(?2, path))",
                     id, path);
    return database_run(db, update) > 0 && change_record(db, STAGEDB_CHANGE_UPDATED, true, id);
}

text_span course_ids(database *db, arena *memory) {
    return database_texts(db, SQL("SELECT id FROM courses ORDER BY id"), memory);
}

bool course_remove(database *db, const char *id) {
    return model_delete(db, &course_model, SQL("WHERE id = ?", id)) > 0 &&
           change_record(db, STAGEDB_CHANGE_REMOVED, true, id);
}

bool course_load(database *db, const char *id, arena *memory, course_content *course) {
    if (!model_find(db, &course_model, SQL("WHERE id = ?", id), memory, &course->row)) {
        return false;
    }
    int64_t key = course->row.key;
    course->titles = titles_select(db, &course_title_model, key, memory);
    course->stages = database_texts(
        db, SQL("SELECT stage_id FROM course_entries WHERE course = ? ORDER BY position", key),
        memory);
    return true;
}

void catalog_refuse_rows(database *db, const char *id) {
    database_fail(db, STAGEDB_ERROR_DAMAGED, "the rows of '%s' are damaged", id);
}

static bool accept_load(database *db, const char *id, bool is_loaded) {
    if (!is_loaded) {
        catalog_refuse_rows(db, id);
    }
    return database_check(db, NULL) == STAGEDB_OK;
}

void catalog_visit(database *db, const catalog_visitor *visitor) {
    arena memory = {.allocator = visitor->allocator}, scratch = memory;
    bool wants_all = !visitor->wants_only_stale;
    text_span ids = database_texts(
        db, SQL("SELECT id FROM stages WHERE is_stale OR ? ORDER BY id", wants_all), &memory);
    for (size_t i = 0; i < ids.count; i++, arena_release(&scratch)) {
        stage_content stage;
        if (accept_load(db, ids.items[i], stage_load(db, ids.items[i], &scratch, &stage))) {
            visitor->stage(visitor->user, &stage, &scratch);
        }
    }
    ids = database_texts(
        db, SQL("SELECT id FROM courses WHERE is_stale OR ? ORDER BY id", wants_all), &memory);
    for (size_t i = 0; i < ids.count; i++, arena_release(&scratch)) {
        course_content course;
        if (accept_load(db, ids.items[i], course_load(db, ids.items[i], &scratch, &course))) {
            visitor->course(visitor->user, &course);
        }
    }
    arena_release(&memory);
}

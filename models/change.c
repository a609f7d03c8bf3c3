/* The feed of changes. */
#include "models/change.h"

typedef struct change_row {
    int64_t position;
    stagedb_change change;
} change_row;

static const field change_fields[] = {
    SERIAL(change_row, position),
    COLUMN("kind", change_row, change.kind, FIELD_REQUIRED),
    COLUMN("is_course", change_row, change.is_course, FIELD_REQUIRED),
    COLUMN("id", change_row, change.id, FIELD_REQUIRED),
};
static const model change_model = MODEL("changes", change_row, change_fields);

bool change_record(database *db, stagedb_change_kind kind, bool is_course, const char *id) {
    change_row row = {.change = {kind, id, is_course}};
    int64_t position = model_insert(db, &change_model, &row);
    model_delete(db, &change_model, SQL("WHERE position <= ?", position - CHANGES_KEPT));
    return position > 0;
}

put_outcome change_record_put(database *db, bool was_there, bool is_course, const char *id) {
    stagedb_change_kind kind = was_there ? STAGEDB_CHANGE_UPDATED : STAGEDB_CHANGE_ADDED;
    if (!change_record(db, kind, is_course, id)) {
        return PUT_IDENTICAL;
    }
    return was_there ? PUT_UPDATED : PUT_ADDED;
}

void changes_start_over(database *db) {
    database_run(db, SQL("UPDATE store SET identity = random() | 1"));
}

stagedb_cursor changes_latest(database *db) {
    static const field fields[] = {
        COLUMN("identity", stagedb_cursor, store, FIELD_REQUIRED),
        COLUMN("ifnull((SELECT max(position) FROM changes), 0)", stagedb_cursor, position,
               FIELD_REQUIRED),
    };
    static const model latest_model = MODEL("store", stagedb_cursor, fields);
    stagedb_cursor latest = {0};
    model_find(db, &latest_model, ALL_ROWS, NULL, &latest);
    return latest;
}

/* An id's first change tells whether it was there before, and its last whether it is there now. */
static stagedb_change *net_changes(database *db, uint64_t after, arena *memory, size_t *count) {
    static const field fields[] = {
        FIELD(stagedb_change, kind),
        FIELD(stagedb_change, id),
        FIELD(stagedb_change, is_course),
    };
    static const model net_model = MODEL("", stagedb_change, fields);
    sql statement =
        SQL("SELECT CASE WHEN last.kind = ?1 THEN ?1 WHEN first.kind = ?2 THEN ?2 ELSE ?3 END,"
            "  last.id, last.is_course"
            " FROM (SELECT min(position) AS oldest, max(position) AS newest FROM changes"
            "  WHERE position > ?4 GROUP BY is_course, id)"
            " JOIN changes first ON first.position = oldest"
            " JOIN changes last ON last.position = newest"
            " WHERE NOT (first.kind = ?2 AND last.kind = ?1) ORDER BY newest",
            STAGEDB_CHANGE_REMOVED, STAGEDB_CHANGE_ADDED, STAGEDB_CHANGE_UPDATED, after);
    cursor rows = cursor_open(db, &net_model, statement);
    return cursor_collect(&rows, memory, count);
}

stagedb_change *changes_between(database *db, stagedb_cursor seen, stagedb_cursor latest,
                                arena *memory, size_t *count) {
    if (seen.store == latest.store && seen.position <= latest.position &&
        latest.position - seen.position <= CHANGES_KEPT) {
        return net_changes(db, seen.position, memory, count);
    }
    stagedb_change *start_over = database_allocate(db, memory, 1, sizeof *start_over);
    *count = start_over != NULL ? 1 : 0;
    if (start_over != NULL) {
        *start_over = (stagedb_change){.kind = STAGEDB_CHANGE_START_OVER, .id = ""};
    }
    return start_over;
}

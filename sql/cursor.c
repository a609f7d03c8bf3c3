/* Reading rows into a model's records. */
#include <string.h>

#include "sql/connection.h"
#include "sql/model.h"

cursor cursor_open(database *db, const model *type, sql statement) {
    return (cursor){db, type, statement_start(db, statement)};
}

void cursor_close(cursor *rows) {
    statement_finish(rows->statement);
    rows->statement = NULL;
}

static void store_value(const field *column, sqlite3_value *value, bool is_null, void *member) {
    switch (column->type) {
    case FIELD_BOOL:
        *(bool *)member = sqlite3_value_int(value) != 0;
        break;
    case FIELD_INT32:
    case FIELD_UINT32:
        *(int32_t *)member = is_null ? -1 : sqlite3_value_int(value);
        break;
    case FIELD_INT64:
    case FIELD_UINT64:
        *(int64_t *)member = is_null ? -1 : sqlite3_value_int64(value);
        break;
    case FIELD_DOUBLE:
        *(double *)member = is_null ? -1 : sqlite3_value_double(value);
        break;
    case FIELD_TEXT:
        *(const char **)member = (const char *)sqlite3_value_text(value);
        break;
    case FIELD_BYTES: {
        const void *bytes = sqlite3_value_blob(value);
        size_t size = (size_t)sqlite3_value_bytes(value);
        *(sql_bytes *)member = (sql_bytes){size == 0 && !is_null ? "" : bytes, size};
        break;
    }
    }
}

/* A damaged file can hold anything, and callers count on required text being there. */
static bool read_row(cursor *rows, void *record) {
    for (size_t i = 0; i < rows->type->field_count; i++) {
        const field *column = &rows->type->fields[i];
        void *member = (char *)record + column->offset;
        sqlite3_value *value = sqlite3_column_value(rows->statement->prepared, (int)i);
        bool is_null = sqlite3_value_type(value) == SQLITE_NULL;
        if (is_null && column->kind != FIELD_OPTIONAL) {
            database_fail(rows->db, STAGEDB_ERROR_DAMAGED, "the database is damaged: %s is NULL",
                          column->column);
            return false;
        }
        store_value(column, value, is_null, member);
        if (column->type == FIELD_TEXT && !is_null && *(const char **)member == NULL) {
            database_fail(rows->db, STAGEDB_ERROR_MEMORY, "out of memory");
            return false;
        }
    }
    return true;
}

bool cursor_next(cursor *rows, void *record) {
    if (statement_step(rows->db, rows->statement) && read_row(rows, record)) {
        return true;
    }
    cursor_close(rows);
    return false;
}

/* Moves what a member points to out of SQLite's memory. */
static bool keep_member(field_type type, void *member, arena *memory) {
    const char **text = member;
    sql_bytes *bytes = member;
    if (type == FIELD_TEXT && *text != NULL) {
        *text = arena_try_copy(memory, *text, strlen(*text));
        return *text != NULL;
    }
    if (type == FIELD_BYTES && bytes->bytes != NULL) {
        bytes->bytes = arena_try_copy(memory, bytes->bytes, bytes->size);
        return bytes->bytes != NULL;
    }
    return true;
}

static bool run_out_of_memory(cursor *rows) {
    database_fail(rows->db, STAGEDB_ERROR_MEMORY, "out of memory");
    cursor_close(rows);
    return false;
}

static bool copy_next(cursor *rows, arena *memory, void *record) {
    if (!cursor_next(rows, record)) {
        return false;
    }
    for (size_t i = 0; i < rows->type->field_count; i++) {
        const field *column = &rows->type->fields[i];
        if (!keep_member(column->type, (char *)record + column->offset, memory)) {
            return run_out_of_memory(rows);
        }
    }
    return true;
}

void *cursor_collect(cursor *rows, arena *memory, size_t *count) {
    size_t size = rows->type->record_size;
    size_t capacity = 0;
    char *records = NULL;
    for (*count = 0;; ++*count) {
        if (*count == capacity) {
            capacity = capacity == 0 ? 4 : capacity * 2;
            char *larger = arena_try_allocate(memory, capacity, size);
            if (larger == NULL) {
                run_out_of_memory(rows);
                return records;
            }
            records = records == NULL ? larger : memcpy(larger, records, *count * size);
        }
        if (!copy_next(rows, memory, records + *count * size)) {
            return records;
        }
    }
}

bool model_find(database *db, const model *type, sql clauses, arena *memory, void *record) {
    cursor rows = model_scan(db, type, clauses);
    bool is_found = copy_next(&rows, memory, record);
    cursor_close(&rows);
    return is_found;
}

text_span database_texts(database *db, sql statement, arena *memory) {
    static const field fields[] = {{"text", 0, FIELD_TEXT, FIELD_REQUIRED}};
    static const model text_model = MODEL("", const char *, fields);
    cursor rows = cursor_open(db, &text_model, statement);
    text_span texts;
    texts.items = cursor_collect(&rows, memory, &texts.count);
    return texts;
}

void *database_allocate(database *db, arena *memory, size_t count, size_t item_size) {
    void *items = arena_try_allocate(memory, count, item_size);
    if (items == NULL) {
        database_fail(db, STAGEDB_ERROR_MEMORY, "out of memory");
    }
    return items;
}

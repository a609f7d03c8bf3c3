/* The statements that a model's description stands for, and reading their rows into records. */
#include "sql/model.h"

#include <string.h>

#include "base/hash.h"
#include "sql/connection.h"

static sql_value member_value(const field *column, const void *record) {
    const void *member = (const char *)record + column->offset;
    switch (column->type) {
    case FIELD_BOOL:
        return sql_integer(*(const bool *)member);
    case FIELD_INT32:
        return sql_integer(*(const int32_t *)member);
    case FIELD_UINT32:
        return sql_integer(*(const uint32_t *)member);
    case FIELD_INT64:
        return sql_integer(*(const int64_t *)member);
    case FIELD_UINT64:
        return sql_unsigned(*(const uint64_t *)member);
    case FIELD_DOUBLE:
        return sql_real(*(const double *)member);
    case FIELD_TEXT:
        return sql_text(*(const char *const *)member);
    case FIELD_BYTES:
        break;
    }
    return sql_blob(*(const sql_bytes *)member);
}

static bool is_number(sql_value value, int number) {
    return (value.type == SQL_INTEGER && value.integer == number) ||
           (value.type == SQL_REAL && value.real == number);
}

static sql_value field_value(const field *column, const void *record) {
    sql_value value = member_value(column, record);
    bool is_absent = (column->kind == FIELD_OPTIONAL && is_number(value, -1)) ||
                     (column->kind == FIELD_SERIAL && is_number(value, 0));
    return is_absent ? (sql_value){.type = SQL_NULL} : value;
}

static bool is_key(const field *column) {
    return column->kind == FIELD_KEY || column->kind == FIELD_SERIAL;
}

static void start_statement(query *builder, const char *verb, const model *type) {
    query_start(builder);
    query_add_text(builder, verb);
    query_add_text(builder, type->table);
}

static void add_columns(query *builder, const model *type) {
    for (size_t i = 0; i < type->field_count; i++) {
        query_add_text(builder, i == 0 ? "" : ",");
        query_add_text(builder, type->fields[i].column);
    }
}

static void add_value(query *builder, const char *text, const field *column, const void *record) {
    sql_value value = field_value(column, record);
    query_add(builder, (sql){text, &value, 1});
}

/* Setting a key, even to itself, would make SQLite move the row and check all that refer to it. */
static void add_assignments(query *builder, const model *type, const void *record) {
    const char *before = " SET ";
    for (size_t i = 0; i < type->field_count; i++) {
        if (!is_key(&type->fields[i])) {
            query_add_text(builder, before);
            query_add_text(builder, type->fields[i].column);
            add_value(builder, "= ?", &type->fields[i], record);
            before = ",";
        }
    }
}

static bool is_all_key(const model *type) {
    size_t i = 0;
    while (i < type->field_count && is_key(&type->fields[i])) {
        i++;
    }
    return i == type->field_count;
}

static void start_insert(query *builder, const model *type, const void *record) {
    start_statement(builder, "INSERT INTO ", type);
    query_add_text(builder, " (");
    add_columns(builder, type);
    for (size_t i = 0; i < type->field_count; i++) {
        add_value(builder, i == 0 ? ") VALUES (?" : ",?", &type->fields[i], record);
    }
    query_add_text(builder, ")");
}

int64_t model_insert(database *db, const model *type, const void *record) {
    query builder;
    start_insert(&builder, type, record);
    return database_run(db, query_finish(&builder)) > 0 ? sqlite3_last_insert_rowid(db->handle) : 0;
}

/* REPLACE would delete the old row first, and with it the rows that belong to it. */
void model_put(database *db, const model *type, const void *record) {
    query builder;
    start_insert(&builder, type, record);
    query_add_text(&builder,
                   is_all_key(type) ? " ON CONFLICT DO NOTHING" : " ON CONFLICT DO UPDATE");
    add_assignments(&builder, type, record);
    database_run(db, query_finish(&builder));
}

bool model_update(database *db, const model *type, const void *record) {
    query builder;
    start_statement(&builder, "UPDATE ", type);
    add_assignments(&builder, type, record);
    for (size_t i = 0; i < type->field_count; i++) {
        if (is_key(&type->fields[i])) {
            query_where(&builder, (sql){.text = type->fields[i].column});
            add_value(&builder, "= ?", &type->fields[i], record);
        }
    }
    if (!builder.has_condition) {
        database_fail(db, STAGEDB_ERROR_ARGUMENT, "%s has no key to update by", type->table);
    }
    return database_run(db, query_finish(&builder)) > 0;
}

int64_t model_delete(database *db, const model *type, sql clauses) {
    query builder;
    start_statement(&builder, "DELETE FROM ", type);
    query_add(&builder, clauses);
    return database_run(db, query_finish(&builder));
}

int64_t model_count(database *db, const model *type, sql clauses) {
    query builder;
    start_statement(&builder, "SELECT count(*) FROM ", type);
    query_add(&builder, clauses);
    return database_integer(db, query_finish(&builder));
}

static void start_select(query *builder, const model *type) {
    query_start(builder);
    query_add_text(builder, "SELECT ");
    add_columns(builder, type);
}

cursor model_scan_from(database *db, const model *type, sql from) {
    query builder;
    start_select(&builder, type);
    query_add(&builder, from);
    return cursor_open(db, type, query_finish(&builder));
}

cursor model_scan(database *db, const model *type, sql clauses) {
    query builder;
    start_select(&builder, type);
    query_add_text(&builder, " FROM ");
    query_add_text(&builder, type->table);
    query_add(&builder, clauses);
    return cursor_open(db, type, query_finish(&builder));
}

void *model_select(database *db, const model *type, sql clauses, arena *memory, size_t *count) {
    cursor rows = model_scan(db, type, clauses);
    return cursor_collect(&rows, memory, count);
}

static uint64_t hash_value(sql_value value, uint64_t seed) {
    seed = hash_bytes(&value.type, sizeof value.type, seed);
    switch (value.type) {
    case SQL_INTEGER:
        return hash_bytes(&value.integer, sizeof value.integer, seed);
    case SQL_REAL:
        return hash_bytes(&value.real, sizeof value.real, seed);
    case SQL_TEXT:
        return hash_bytes(value.text, strlen(value.text), seed);
    case SQL_BYTES:
        return hash_bytes(value.bytes.bytes, value.bytes.size, seed);
    case SQL_NULL:
        break;
    }
    return seed;
}

uint64_t model_hash(const model *type, const void *record, uint64_t seed) {
    for (size_t i = 0; i < type->field_count; i++) {
        seed = hash_value(field_value(&type->fields[i], record), seed);
    }
    return seed;
}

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

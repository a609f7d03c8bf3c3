/* The statements that a model's description stands for. */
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

static void add_assignments(query *builder, const model *type, const void *record) {
    for (size_t i = 0; i < type->field_count; i++) {
        query_add_text(builder, i == 0 ? " SET " : ",");
        query_add_text(builder, type->fields[i].column);
        add_value(builder, "= ?", &type->fields[i], record);
    }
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
    query_add_text(&builder, " ON CONFLICT DO UPDATE");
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

/* stagedb sql */
#include <inttypes.h>

#include "cli/catalog.h"
#include "cli/table.h"
#include "sql/inquiry.h"

static const char LIST_VIEWS[] =
    "SELECT name AS view,"
    " (SELECT group_concat(name, ', ') FROM pragma_table_info(views.name)) AS columns"
    " FROM sqlite_master views WHERE type = 'view' ORDER BY name";

typedef struct answer {
    arena *memory;
    ARRAY(table_column) columns;
    ARRAY(sql_value) values; /* row after row; bytes have become hexadecimal text */
} answer;

static bool has_column(const answer *result, const char *heading) {
    for (size_t i = 0; i < result->columns.count; i++) {
        if (text_equal(result->columns.items[i].heading, heading)) {
            return true;
        }
    }
    return false;
}

/* Columns of one name are numbered, or a JSON object would keep only the last of them. */
static void add_column(void *user, const char *name) {
    answer *result = user;
    const char *heading = text_repair(result->memory, name);
    const char *unique = heading;
    for (size_t number = 2; has_column(result, unique); number++) {
        unique = text_format(result->memory, "%s:%zu", heading, number);
    }
    ARRAY_PUSH(result->memory, &result->columns, (table_column){.heading = unique});
}

static void add_value(void *user, sql_value value) {
    answer *result = user;
    if (value.type == SQL_TEXT) {
        value.text = text_copy(result->memory, value.text);
    } else if (value.type == SQL_BYTES) {
        buffer digits = {0};
        for (size_t i = 0; i < value.bytes.size; i++) {
            buffer_format(result->memory, &digits, "%02x", ((const uint8_t *)value.bytes.bytes)[i]);
        }
        value = sql_text(digits.size > 0 ? digits.bytes : "");
    } else if (value.type != SQL_NULL) {
        result->columns.items[result->values.count % result->columns.count].aligns_right = true;
    }
    ARRAY_PUSH(result->memory, &result->values, value);
}

static json_t *json_value(sql_value value) {
    if (value.type == SQL_INTEGER) {
        return json_integer(value.integer);
    }
    if (value.type == SQL_REAL) {
        return json_double(value.real);
    }
    return value.type == SQL_TEXT ? json_text(value.text) : json_null();
}

static void print_json(const answer *result) {
    json_t *rows = json_array();
    for (size_t first = 0; first < result->values.count; first += result->columns.count) {
        json_t *row = json_object();
        for (size_t i = 0; i < result->columns.count; i++) {
            json_object_set_new(row, result->columns.items[i].heading,
                                json_value(result->values.items[first + i]));
        }
        json_array_append_new(rows, row);
    }
    json_print(rows);
}

static void print_table(const answer *result) {
    table rows = table_start(result->memory, result->columns.items, result->columns.count);
    for (size_t i = 0; i < result->values.count; i++) {
        sql_value value = result->values.items[i];
        if (value.type == SQL_INTEGER) {
            table_add(&rows, "%" PRId64, value.integer);
        } else if (value.type == SQL_REAL) {
            table_add(&rows, "%s", double_text(result->memory, value.real));
        } else {
            table_add(&rows, "%s", value.type == SQL_TEXT ? value.text : "NULL");
        }
    }
    table_print(&rows);
}

static exit_status run_sql(const invocation *call) {
    const char *statement = call->operands.count > 0 ? call->operands.items[0] : LIST_VIEWS;
    answer result = {.memory = call->memory};
    stagedb_error error;
    database *db = NULL;
    stagedb_status status = command_open_database(call, &db, &error);
    if (status == STAGEDB_OK) {
        inquiry_reader reader = {&result, add_column, add_value};
        status = database_inquire(db, statement, &reader, &error);
    }
    database_close(db);
    if (status == STAGEDB_OK && call->json) {
        print_json(&result);
    } else if (status == STAGEDB_OK && result.columns.count > 0) {
        print_table(&result);
    }
    return command_finish(status, &error);
}

const command sql_command = {
    .name = "sql",
    .summary = "run one read-only SQL statement on the catalog",
    .description = "The views whose names begin with v_ are stable between releases, and the "
                   "tables are not. Without a statement it lists the views and their columns.",
    .operands = "[STATEMENT]",
    .run = run_sql,
};

/* Running a statement that a user wrote. */
#include "sql/inquiry.h"

#include "sql/connection.h"

/* The statement is the user's, so SQLITE_ERROR is no sign of damage here. */
static bool accept_result(database *db, int result) {
    if (result == SQLITE_ERROR) {
        database_fail(db, STAGEDB_ERROR_ARGUMENT, "%s", sqlite3_errmsg(db->handle));
    }
    return connection_accept(db, result);
}

static void check_statement(database *db, sqlite3_stmt *prepared, const char *rest) {
    sqlite3_stmt *another = NULL;
    if (prepared == NULL) {
        database_fail(db, STAGEDB_ERROR_ARGUMENT, "there is no statement");
    } else if (!sqlite3_stmt_readonly(prepared)) {
        database_fail(db, STAGEDB_ERROR_ARGUMENT,
                      "the statement would write, and this is read-only");
    } else if (sqlite3_prepare_v2(db->handle, rest, -1, &another, NULL) != SQLITE_OK ||
               another != NULL) {
        database_fail(db, STAGEDB_ERROR_ARGUMENT, "give one statement at a time");
    }
    sqlite3_finalize(another);
}

static sql_value column_value(sqlite3_stmt *prepared, int column) {
    switch (sqlite3_column_type(prepared, column)) {
    case SQLITE_INTEGER:
        return sql_integer(sqlite3_column_int64(prepared, column));
    case SQLITE_FLOAT:
        return sql_real(sqlite3_column_double(prepared, column));
    case SQLITE_TEXT:
        return sql_text((const char *)sqlite3_column_text(prepared, column));
    case SQLITE_BLOB: {
        const void *bytes = sqlite3_column_blob(prepared, column);
        size_t size = (size_t)sqlite3_column_bytes(prepared, column);
        return sql_blob((sql_bytes){size > 0 ? bytes : "", size});
    }
    default:
        return (sql_value){.type = SQL_NULL};
    }
}

static void read_rows(database *db, sqlite3_stmt *prepared, const inquiry_reader *reader) {
    int count = sqlite3_column_count(prepared);
    for (int i = 0; i < count; i++) {
        reader->column(reader->user, sqlite3_column_name(prepared, i));
    }
    int result = connection_step(db, prepared);
    for (; result == SQLITE_ROW; result = sqlite3_step(prepared)) {
        for (int i = 0; i < count; i++) {
            reader->value(reader->user, column_value(prepared, i));
        }
    }
    accept_result(db, result);
}

stagedb_status database_inquire(database *db, const char *statement, const inquiry_reader *reader,
                                stagedb_error *error) {
    /* ATTACH counts as reading, but reaches other files. */
    sqlite3_limit(db->handle, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, NULL);

    sqlite3_stmt *prepared = NULL;
    const char *rest = "";
    if (accept_result(db, connection_prepare(db, statement, 0, &prepared, &rest))) {
        check_statement(db, prepared, rest);
    }
    if (!connection_has_failed(db)) {
        read_rows(db, prepared, reader);
    }
    sqlite3_finalize(prepared);
    return database_check(db, error);
}

/* Transactions, and the sticky failure that they report. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "sql/connection.h"

void database_fail(database *db, stagedb_status status, const char *format, ...) {
    if (connection_has_failed(db)) {
        return;
    }
    char message[sizeof db->failure.message];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    error_fill(&db->failure, status, db->path, "%s", message);
}

static stagedb_status status_of_result(int result) {
    switch (result & 0xff) {
    case SQLITE_NOMEM:
        return STAGEDB_ERROR_MEMORY;
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_ERROR: /* our own statements are sound, so a table or a column has gone */
        return STAGEDB_ERROR_DAMAGED;
    case SQLITE_BUSY:
    case SQLITE_TOOBIG:
        return STAGEDB_ERROR_LIMIT;
    case SQLITE_CONSTRAINT:
    case SQLITE_MISMATCH:
    case SQLITE_MISUSE:
    case SQLITE_RANGE:
        return STAGEDB_ERROR_ARGUMENT;
    default:
        return STAGEDB_ERROR_IO;
    }
}

bool connection_accept(database *db, int result) {
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE) {
        return true;
    }
    stagedb_status status = status_of_result(result);
    if (sqlite3_extended_errcode(db->handle) == SQLITE_READONLY_DIRECTORY) {
        database_fail(db, status,
                      "its -wal file is gone, and this user may not make one; build it again as "
                      "its owner");
        return false;
    }
    const char *summary =
        status == STAGEDB_ERROR_DAMAGED ? "the database is damaged" : "cannot use the database";
    database_fail(db, status, "%s: %s", summary, sqlite3_errmsg(db->handle));
    return false;
}

stagedb_status database_check(database *db, stagedb_error *error) {
    stagedb_status status = db->failure.status;
    if (status != STAGEDB_OK && error != NULL) {
        *error = db->failure;
    }
    if (!db->is_in_transaction) {
        db->failure.status = STAGEDB_OK;
    }
    return status;
}

void database_begin(database *db) {
    database_run(db, db->access == DATABASE_WRITE ? SQL("BEGIN IMMEDIATE") : SQL("BEGIN"));
    db->is_in_transaction = true;
}

static void end_transaction(database *db) {
    if (!sqlite3_get_autocommit(db->handle)) {
        sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
    }
    db->is_in_transaction = false;
}

stagedb_status database_commit(database *db, stagedb_error *error) {
    if (db->is_in_transaction) {
        database_run(db, SQL("COMMIT"));
    }
    end_transaction(db);
    return database_check(db, error);
}

void database_copy_to(database *db, const char *path) {
    database_run(db, SQL("VACUUM INTO ?", path));
}

void database_verify(database *db) {
    cached_statement *check = statement_start(db, SQL("PRAGMA integrity_check(1)"));
    if (statement_step(db, check)) {
        const char *verdict = (const char *)sqlite3_column_text(check->prepared, 0);
        if (verdict != NULL && strcmp(verdict, "ok") != 0) {
            database_fail(db, STAGEDB_ERROR_DAMAGED, "the database is damaged: %s", verdict);
        }
    }
    statement_finish(check);
}

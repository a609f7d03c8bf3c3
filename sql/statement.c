/* Running statements, each of which is prepared once and then kept. */
#include <string.h>

#include "base/hash.h"
#include "sql/connection.h"

/* A writer that opens the file empties the log's index, and only then locks it to fill it again. In
 * between, SQLite tells a reader who may not write that the index must be recovered or made, and
 * does not call the busy handler. It is a lock like any other. */
static int as_lock_if_recovering(database *db, int result) {
    int cause = result == SQLITE_READONLY ? sqlite3_extended_errcode(db->handle) : result;
    bool is_recovering = cause == SQLITE_READONLY_RECOVERY || cause == SQLITE_READONLY_CANTINIT;
    return is_recovering ? SQLITE_BUSY_RECOVERY : result;
}

static bool waits_for_recovery(database *db, int result, int *waited_ms) {
    if (result != SQLITE_BUSY_RECOVERY || !db->waits || *waited_ms >= BUSY_TIMEOUT_MS) {
        return false;
    }
    *waited_ms += sqlite3_sleep(1);
    return true;
}

int connection_prepare(database *db, const char *text, unsigned flags, sqlite3_stmt **prepared,
                       const char **rest) {
    int result = SQLITE_OK;
    int waited_ms = 0;
    do {
        result = as_lock_if_recovering(
            db, sqlite3_prepare_v3(db->handle, text, -1, flags, prepared, rest));
    } while (waits_for_recovery(db, result, &waited_ms));
    return result;
}

int connection_step(database *db, sqlite3_stmt *prepared) {
    int result = SQLITE_OK;
    int waited_ms = 0;
    do {
        result = as_lock_if_recovering(db, sqlite3_step(prepared));
    } while (waits_for_recovery(db, result, &waited_ms));
    return result;
}

/* The idle entry that holds `text`, or else the one that has been idle the longest. */
static cached_statement *find_entry(database *db, const char *text, uint64_t hash, bool *holds) {
    cached_statement *oldest = NULL;
    for (size_t i = 0; i < STATEMENT_CACHE_SIZE; i++) {
        cached_statement *entry = &db->cache[i];
        if (entry->is_running) {
            continue;
        }
        if (entry->text_hash == hash && entry->prepared != NULL &&
            strcmp(sqlite3_sql(entry->prepared), text) == 0) {
            *holds = true;
            return entry;
        }
        if (oldest == NULL || entry->last_use < oldest->last_use) {
            oldest = entry;
        }
    }
    return oldest;
}

static cached_statement *prepare(database *db, const char *text) {
    uint64_t hash = hash_bytes(text, strlen(text), 0);
    bool is_prepared = false;
    cached_statement *entry = find_entry(db, text, hash, &is_prepared);
    if (entry == NULL) {
        database_fail(db, STAGEDB_ERROR_LIMIT, "too many statements are running at once");
        return NULL;
    }
    entry->last_use = ++db->use_count;
    if (is_prepared) {
        return entry;
    }
    sqlite3_finalize(entry->prepared);
    entry->text_hash = hash;
    int result = connection_prepare(db, text, SQLITE_PREPARE_PERSISTENT, &entry->prepared, NULL);
    return connection_accept(db, result) ? entry : NULL;
}

static int bind_value(sqlite3_stmt *prepared, int position, const sql_value *value) {
    switch (value->type) {
    case SQL_INTEGER:
        return sqlite3_bind_int64(prepared, position, value->integer);
    case SQL_REAL:
        return sqlite3_bind_double(prepared, position, value->real);
    case SQL_TEXT:
        return sqlite3_bind_text(prepared, position, value->text, -1, SQLITE_STATIC);
    case SQL_BYTES:
        return sqlite3_bind_blob64(prepared, position, value->bytes.bytes, value->bytes.size,
                                   SQLITE_STATIC);
    case SQL_NULL:
        break;
    }
    return sqlite3_bind_null(prepared, position);
}

cached_statement *statement_start(database *db, sql statement) {
    if (statement.text == NULL) {
        database_fail(db, STAGEDB_ERROR_LIMIT, "the query has too many conditions");
        return NULL;
    }
    cached_statement *entry = connection_has_failed(db) ? NULL : prepare(db, statement.text);
    if (entry == NULL) {
        return NULL;
    }
    if ((size_t)sqlite3_bind_parameter_count(entry->prepared) != statement.value_count) {
        database_fail(db, STAGEDB_ERROR_ARGUMENT, "wrong number of values for %s", statement.text);
        return NULL;
    }
    for (size_t i = 0; i < statement.value_count; i++) {
        if (!connection_accept(db, bind_value(entry->prepared, (int)i + 1, &statement.values[i]))) {
            return NULL;
        }
    }
    entry->is_running = true;
    return entry;
}

bool statement_step(database *db, cached_statement *statement) {
    if (statement == NULL || connection_has_failed(db)) {
        return false;
    }
    int result = connection_step(db, statement->prepared);
    return connection_accept(db, result) && result == SQLITE_ROW;
}

void statement_finish(cached_statement *statement) {
    if (statement != NULL) {
        sqlite3_reset(statement->prepared);
        statement->is_running = false;
    }
}

int64_t database_run(database *db, sql statement) {
    cached_statement *running = statement_start(db, statement);
    while (statement_step(db, running)) {
    }
    statement_finish(running);
    return connection_has_failed(db) ? 0 : sqlite3_changes64(db->handle);
}

int64_t database_integer(database *db, sql statement) {
    cached_statement *running = statement_start(db, statement);
    int64_t value = statement_step(db, running) ? sqlite3_column_int64(running->prepared, 0) : 0;
    statement_finish(running);
    return value;
}

void database_run_script(database *db, const char *script) {
    if (!connection_has_failed(db)) {
        connection_accept(db, sqlite3_exec(db->handle, script, NULL, NULL, NULL));
    }
}

/* Running statements, each of which is prepared once and then kept. */
#include <string.h>

#include "base/hash.h"
#include "sql/connection.h"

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
    int result =
        sqlite3_prepare_v3(db->handle, text, -1, SQLITE_PREPARE_PERSISTENT, &entry->prepared, NULL);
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
    int result = sqlite3_step(statement->prepared);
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

/* Creating, opening and migrating a database, and its transactions. */
#include "sql/database.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/network_disk.h"
#include "sql/connection.h"
#include "sql/side_files.h"

/* From "Database File Format", section 1.3, in SQLite's documentation. */
enum {
    HEADER_SIZE = 100,
    READ_VERSION_OFFSET = 19,
    READ_VERSION_WITH_LOG = 2,
    APPLICATION_ID_OFFSET = 68,
};

enum {
    MOST_COPIES = 10,
};

static const char MAGIC[] = "SQLite format 3";

/* For statements that take no values. */
static void run_script(database *db, const char *script) {
    if (!connection_has_failed(db)) {
        connection_accept(db, sqlite3_exec(db->handle, script, NULL, NULL, NULL));
    }
}

/* Reads the header without a statement, which would make a log beside a stranger's file, and
 * through SQLite's own descriptor, since closing another would drop this process's locks. Says
 * whether the file is in WAL mode. */
static bool check_header(database *db, const database_schema *schema) {
    if (connection_has_failed(db)) {
        return false;
    }
    sqlite3_file *file = NULL;
    unsigned char header[HEADER_SIZE] = {0};
    sqlite3_file_control(db->handle, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    int result = file->pMethods->xRead(file, header, sizeof header, 0);
    uint32_t id = 0;
    for (size_t i = 0; i < sizeof id; i++) {
        id = id << 8 | header[APPLICATION_ID_OFFSET + i];
    }
    if (result != SQLITE_OK && result != SQLITE_IOERR_SHORT_READ) {
        database_fail(db, STAGEDB_ERROR_IO, "cannot read the database: %s", sqlite3_errstr(result));
    } else if (result != SQLITE_OK || memcmp(header, MAGIC, sizeof MAGIC) != 0) {
        database_fail(db, STAGEDB_ERROR_DAMAGED, "the database is damaged: it has no header");
    } else if (id != (uint32_t)schema->application_id) {
        database_fail(db, STAGEDB_ERROR_VERSION, "this is another program's database, not a %s",
                      schema->name);
    }
    return header[READ_VERSION_OFFSET] == READ_VERSION_WITH_LOG;
}

static int latest_version(const database_schema *schema) {
    return schema->migrations[schema->migration_count - 1].version;
}

static void check_version(database *db, const database_schema *schema, int64_t version) {
    int latest = latest_version(schema);
    int oldest = schema->oldest_readable > 0 ? schema->oldest_readable : latest;
    if (version > latest) {
        database_fail(db, STAGEDB_ERROR_VERSION,
                      "this %s is from a newer release (schema %d, and this one knows up to %d)",
                      schema->name, (int)version, latest);
    } else if (version < oldest && !db->is_writer) {
        database_fail(db, STAGEDB_ERROR_VERSION,
                      "this %s is from an older release (schema %d, not %d); build it again",
                      schema->name, (int)version, latest);
    }
}

/* All the steps are one transaction, so a file is never between two versions. */
static void migrate(database *db, const database_schema *schema, int64_t version) {
    if (version >= latest_version(schema)) {
        return;
    }
    run_script(db, "BEGIN IMMEDIATE");
    for (size_t i = 0; i < schema->migration_count; i++) {
        if (schema->migrations[i].version > version) {
            run_script(db, schema->migrations[i].script);
        }
    }
    char stamp[128];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
             (int)schema->application_id, latest_version(schema));
    run_script(db, stamp);
}

/* A log's index is shared memory, which two machines cannot share ("Write-Ahead Logging", sections
 * 1 and 8). A connection that keeps the file locked needs no index, but only a writer can. */
static void avoid_shared_memory(database *db, const database_schema *schema, const char *network) {
    if (db->is_writer) {
        run_script(db, "PRAGMA locking_mode = EXCLUSIVE");
    } else {
        database_fail(db, STAGEDB_ERROR_IO,
                      "this %s has a write-ahead log, which SQLite cannot share over a network "
                      "disk (%s); build it once from this machine, or read a pack",
                      schema->name, network);
    }
}

/* For good: a machine to which the disk is local must not bring the log back under the others. */
static void give_up_log(database *db) {
    if (!connection_has_failed(db)) {
        sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
        run_script(db, "PRAGMA journal_mode = DELETE");
    }
    if (!connection_has_failed(db)) {
        side_files_remove_log_index(db->path);
        /* It is the next read that lets go of the lock. */
        run_script(db, "PRAGMA locking_mode = NORMAL; PRAGMA user_version");
    }
}

static void become_writer(database *db, bool has_log) {
    if (connection_has_failed(db)) {
        return;
    }
    /* A reader that may not write cannot make the log and its index, so they must stay. */
    int persists = 1;
    sqlite3_file_control(db->handle, "main", SQLITE_FCNTL_PERSIST_WAL, &persists);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    run_script(db, "PRAGMA foreign_keys = ON");
    /* With a log, NORMAL may lose the last commits to a power cut, but never half of one. Without
     * one, pages that spilled before their commit would lock the readers out until then. */
    run_script(db, has_log ? "PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304"
                           : "PRAGMA synchronous = FULL; PRAGMA cache_spill = OFF");
}

/* Gives a connection even if that fails, to carry the failure; NULL without memory. */
static database *open_file(const char *path, const database_schema *schema, database_access access,
                           const stagedb_allocator *allocator) {
    int flags = access == DATABASE_WRITE ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
    database *db = connection_open(path, flags, allocator);
    if (db == NULL) {
        return NULL;
    }
    if (access == DATABASE_READ_AT_ONCE && !connection_has_failed(db)) {
        database_set_waiting(db, false);
    }
    bool has_log = check_header(db, schema);
    const char *network = has_log ? disk_network_name(path) : NULL;
    if (network != NULL) {
        avoid_shared_memory(db, schema, network);
    }
    if (DISK_PINS_OPEN_FILES && !db->is_writer && !has_log) {
        connection_leave_file(db);
    }
    int64_t version = database_version(db);
    check_version(db, schema, version);
    database_run(db, SQL("PRAGMA cache_size = -16384"));
    database_run(db, SQL("PRAGMA temp_store = MEMORY"));
    if (access == DATABASE_WRITE) {
        if (network != NULL) {
            give_up_log(db);
        }
        become_writer(db, has_log && network == NULL);
        migrate(db, schema, version);
    }
    return db;
}

stagedb_status database_open(const char *path, const database_schema *schema,
                             database_access access, const stagedb_allocator *allocator,
                             database **opened, stagedb_error *error) {
    *opened = NULL;
    database *db = open_file(path, schema, access, allocator);
    /* A writer whose locks do not show may have changed the file while it was being copied. */
    int tries_left = access == DATABASE_READ ? MOST_COPIES : 1;
    while (db != NULL && db->is_copy && database_has_moved(db)) {
        database_close(db);
        if (--tries_left == 0) {
            return ERROR_SET(error, STAGEDB_ERROR_LIMIT, path, "it changes as it is being read");
        }
        db = open_file(path, schema, access, allocator);
    }
    if (db == NULL) {
        return ERROR_NO_MEMORY(error);
    }
    stagedb_status status = database_check(db, error);
    if (status != STAGEDB_OK) {
        database_close(db);
        return status;
    }
    *opened = db;
    return STAGEDB_OK;
}

void database_close(database *db) {
    if (db != NULL) {
        connection_close(db);
    }
}

static stagedb_status write_empty(const char *path, const database_schema *schema,
                                  stagedb_error *error) {
    database *db = connection_open(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, NULL);
    if (db == NULL) {
        return ERROR_NO_MEMORY(error);
    }
    bool has_log = disk_network_name(path) == NULL;
    become_writer(db, has_log);
    /* Nobody sees this file until it is whole, so it needs no journal to roll back by. */
    run_script(db, "PRAGMA journal_mode = MEMORY");
    migrate(db, schema, 0);
    if (has_log) {
        /* It is the first read that makes the log. */
        run_script(db, "PRAGMA journal_mode = WAL; PRAGMA user_version");
    }
    stagedb_status status = database_check(db, error);
    database_close(db);
    return status;
}

stagedb_status database_create(const char *path, const database_schema *schema,
                               stagedb_error *error) {
    char aside[DISK_PATH_SIZE];
    if (snprintf(aside, sizeof aside, "%s.new", path) >= DISK_PATH_SIZE) {
        return ERROR_SET(error, STAGEDB_ERROR_LIMIT, path, "the path is too long");
    }
    stagedb_status status = side_files_remove(aside, error);
    if (status == STAGEDB_OK) {
        status = write_empty(aside, schema, error);
    }
    if (status == STAGEDB_OK) {
        status = side_files_remove(path, error);
    }
    if (status == STAGEDB_OK) {
        status = side_files_rename(aside, path, error);
    }
    if (status != STAGEDB_OK) {
        side_files_remove(aside, NULL);
    }
    return status;
}

static database *open_in_memory(const stagedb_allocator *allocator) {
    database *db = connection_open("memory", SQLITE_OPEN_READWRITE | SQLITE_OPEN_MEMORY, allocator);
    if (db != NULL) {
        run_script(db, "PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY");
    }
    return db;
}

database *database_create_in_memory(const database_schema *schema) {
    database *db = open_in_memory(NULL);
    if (db != NULL) {
        migrate(db, schema, 0);
    }
    return db;
}

database *database_copy_to_memory(database *db, const database_schema *schema) {
    database *copy = open_in_memory(&db->allocator);
    if (copy != NULL && !connection_has_failed(copy)) {
        connection_accept(copy, connection_copy_pages(db, copy->handle));
        migrate(copy, schema, database_version(copy));
    }
    return copy;
}

int64_t database_version(database *db) {
    return database_integer(db, SQL("PRAGMA user_version"));
}

void database_set_waiting(database *db, bool waits) {
    connection_set_waiting(db, waits);
}

bool database_has_moved(database *db) {
    if (DISK_PINS_OPEN_FILES) {
        return db->is_copy && disk_has_moved(db->files, db->path);
    }
    int has_moved = 0;
    sqlite3_file_control(db->handle, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
    return has_moved != 0 || disk_has_moved(db->files, db->path);
}

void database_fail(database *db, stagedb_status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    connection_fail_list(db, status, format, values);
    va_end(values);
}

int64_t database_run(database *db, sql statement) {
    cached_statement *running = statement_start(db, statement);
    while (statement_step(db, running)) {
    }
    statement_finish(running);
    return connection_has_failed(db) ? 0 : sqlite3_changes(db->handle);
}

int64_t database_integer(database *db, sql statement) {
    cached_statement *running = statement_start(db, statement);
    int64_t value = statement_step(db, running) ? sqlite3_column_int64(running->prepared, 0) : 0;
    statement_finish(running);
    return value;
}

uint64_t database_digest(database *db, sql statement) {
    uint64_t digest = 0;
    cached_statement *running = statement_start(db, statement);
    while (statement_step(db, running)) {
        uint64_t row = 0;
        for (int i = 0; i < sqlite3_column_count(running->prepared); i++) {
            uint64_t type = (uint64_t)sqlite3_column_type(running->prepared, i);
            /* As text, a number would lose its last bits. */
            double number = type == SQLITE_FLOAT ? sqlite3_column_double(running->prepared, i) : 0;
            row = hash_bytes(&number, sizeof number, row);
            const void *bytes = sqlite3_column_blob(running->prepared, i);
            row = hash_bytes(bytes, (size_t)sqlite3_column_bytes(running->prepared, i), row + type);
        }
        digest += row;
    }
    statement_finish(running);
    return digest;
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
    database_run(db, db->is_writer ? SQL("BEGIN IMMEDIATE") : SQL("BEGIN"));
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
    char room[DISK_PATH_SIZE];
    database_run(db, SQL("VACUUM INTO ?", disk_plain_path(path, room)));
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

/* Creating, opening and migrating a database, and refusing one that is not ours to touch. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/allocator.h"
#include "base/error.h"
#include "sql/connection.h"

enum {
    PATH_LIMIT = 4096,
    /* From "Database File Format", section 1.3, in SQLite's documentation. */
    HEADER_SIZE = 100,
    APPLICATION_ID_OFFSET = 68,
};

static const char MAGIC[] = "SQLite format 3";

/* The log and its index lie beside a database in WAL mode. */
static const char *const FILE_SUFFIXES[] = {"", "-wal", "-shm"};

/* Gives a connection even if the file does not open, to carry the failure. */
static database *connect_to(const char *path, int flags, const stagedb_allocator *allocator) {
    size_t path_size = strlen(path) + 1;
    stagedb_allocator chosen = allocator != NULL ? *allocator : (stagedb_allocator){0};
    database *db = allocator_allocate(&chosen, 1, sizeof *db + path_size);
    if (db == NULL) {
        return NULL;
    }
    db->allocator = chosen;
    db->access = flags & SQLITE_OPEN_READONLY ? DATABASE_READ : DATABASE_WRITE;
    memcpy(db->path, path, path_size);
    int result = sqlite3_open_v2(path, &db->handle, flags | SQLITE_OPEN_NOMUTEX, NULL);
    if (result == SQLITE_CANTOPEN) {
        errno = sqlite3_system_errno(db->handle);
        error_from_errno(&db->failure, path, "open the database");
    } else if (connection_accept(db, result)) {
        database_set_waiting(db, true);
        sqlite3_db_config(db->handle, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
        /* Until the file is known to be ours, even closing must not write to it. */
        sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    }
    return db;
}

/* Reads the header without a statement, which would make a log beside a stranger's file, and
 * through SQLite's own descriptor, since closing another would drop this process's locks. */
static void check_application(database *db, const database_schema *schema) {
    if (connection_has_failed(db)) {
        return;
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
}

static int latest_version(const database_schema *schema) {
    return schema->migrations[schema->migration_count - 1].version;
}

static void check_version(database *db, const database_schema *schema, int64_t version) {
    int latest = latest_version(schema);
    if (version > latest) {
        database_fail(db, STAGEDB_ERROR_VERSION,
                      "this %s is from a newer release (schema %d, and this one knows up to %d)",
                      schema->name, (int)version, latest);
    } else if (version < latest && db->access == DATABASE_READ) {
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
    database_run_script(db, "BEGIN IMMEDIATE");
    for (size_t i = 0; i < schema->migration_count; i++) {
        if (schema->migrations[i].version > version) {
            database_run_script(db, schema->migrations[i].script);
        }
    }
    char stamp[128];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
             (int)schema->application_id, latest_version(schema));
    database_run_script(db, stamp);
}

static void become_writer(database *db) {
    if (connection_has_failed(db)) {
        return;
    }
    /* A reader that may not write cannot make the log and its index, so they must stay. */
    int persists = 1;
    sqlite3_file_control(db->handle, "main", SQLITE_FCNTL_PERSIST_WAL, &persists);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    /* With a log, NORMAL may lose the last commits to a power cut, but never half of one. */
    database_run_script(db, "PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL;"
                            "PRAGMA journal_size_limit = 4194304");
}

stagedb_status database_open(const char *path, const database_schema *schema,
                             database_access access, const stagedb_allocator *allocator,
                             database **opened, stagedb_error *error) {
    *opened = NULL;
    int flags = access == DATABASE_WRITE ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
    database *db = connect_to(path, flags, allocator);
    if (db == NULL) {
        return ERROR_NO_MEMORY(error);
    }
    if (access == DATABASE_READ_AT_ONCE && !connection_has_failed(db)) {
        database_set_waiting(db, false);
    }
    check_application(db, schema);
    int64_t version = database_integer(db, SQL("PRAGMA user_version"));
    check_version(db, schema, version);
    database_run(db, SQL("PRAGMA cache_size = -16384"));
    database_run(db, SQL("PRAGMA temp_store = MEMORY"));
    if (access == DATABASE_WRITE) {
        become_writer(db);
        migrate(db, schema, version);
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
    if (db == NULL) {
        return;
    }
    for (size_t i = 0; i < STATEMENT_CACHE_SIZE; i++) {
        sqlite3_finalize(db->cache[i].prepared);
    }
    sqlite3_close(db->handle);
    stagedb_allocator allocator = db->allocator;
    allocator_release(&allocator, db);
}

static stagedb_status remove_files(const char *path, stagedb_error *error) {
    for (size_t i = 0; i < COUNT_OF(FILE_SUFFIXES); i++) {
        char name[PATH_LIMIT + sizeof "-wal"];
        snprintf(name, sizeof name, "%s%s", path, FILE_SUFFIXES[i]);
        if (remove(name) != 0 && errno != ENOENT) {
            return error_from_errno(error, name, "remove the file");
        }
    }
    return STAGEDB_OK;
}

/* The database comes last, so whoever finds it finds its own log too. */
static stagedb_status rename_files(const char *from, const char *to, stagedb_error *error) {
    for (size_t i = COUNT_OF(FILE_SUFFIXES); i-- > 0;) {
        char old_name[PATH_LIMIT + sizeof "-wal"];
        char new_name[PATH_LIMIT + sizeof "-wal"];
        snprintf(old_name, sizeof old_name, "%s%s", from, FILE_SUFFIXES[i]);
        snprintf(new_name, sizeof new_name, "%s%s", to, FILE_SUFFIXES[i]);
        if (rename(old_name, new_name) != 0) {
            return error_from_errno(error, new_name, "put the file in place");
        }
    }
    return STAGEDB_OK;
}

static stagedb_status write_empty(const char *path, const database_schema *schema,
                                  stagedb_error *error) {
    database *db = connect_to(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, NULL);
    if (db == NULL) {
        return ERROR_NO_MEMORY(error);
    }
    become_writer(db);
    /* Nobody sees this file until it is whole, so it needs no journal to roll back by. */
    database_run_script(db, "PRAGMA journal_mode = MEMORY");
    migrate(db, schema, 0);
    /* It is the first read that makes the log. */
    database_run_script(db, "PRAGMA journal_mode = WAL; PRAGMA user_version");
    stagedb_status status = database_check(db, error);
    database_close(db);
    return status;
}

stagedb_status database_create(const char *path, const database_schema *schema,
                               stagedb_error *error) {
    char aside[PATH_LIMIT];
    if (snprintf(aside, sizeof aside, "%s.new", path) >= PATH_LIMIT) {
        return ERROR_SET(error, STAGEDB_ERROR_LIMIT, path, "the path is too long");
    }
    stagedb_status status = remove_files(aside, error);
    if (status == STAGEDB_OK) {
        status = write_empty(aside, schema, error);
    }
    if (status == STAGEDB_OK) {
        status = remove_files(path, error);
    }
    if (status == STAGEDB_OK) {
        status = rename_files(aside, path, error);
    }
    if (status != STAGEDB_OK) {
        remove_files(aside, NULL);
    }
    return status;
}

void database_set_waiting(database *db, bool waits) {
    db->waits = waits;
    sqlite3_busy_timeout(db->handle, waits ? BUSY_TIMEOUT_MS : 0);
}

bool database_has_moved(database *db) {
    int has_moved = 0;
    sqlite3_file_control(db->handle, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
    return has_moved != 0;
}

/* A stage's digest vouches for its own row, and all other tables follow from those rows. So a
 * catalog is whole if putting its stages and courses into an empty one gives the same tables. */
#include "store/rows.h"

#include "base/program/text.h"
#include "models/course.h"
#include "models/ledger.h"
#include "models/schema.h"

typedef struct row_copy {
    database *from, *to;
    bool is_pack;
    bool has_sorted_textures; /* see stages_renew_digests */
} row_copy;

static row_copy copy_begin(database *from, database *to) {
    if (to == NULL) {
        memory_exhausted();
    }
    arena scratch = {0};
    row_copy copy = {from, to, .is_pack = catalog_is_pack(from)};
    copy.has_sorted_textures = copy.is_pack || ledger_get_fact(from, FACT_FOLDER_PATH, &scratch);
    arena_release(&scratch);
    database_check(from, NULL);
    return copy;
}

static void copy_stage(void *user, stage_content *stage, arena *memory) {
    (void)memory;
    const row_copy *copy = user;
    bool can_check = copy->has_sorted_textures || stage->textures.count < 2;
    if (can_check && !stage_matches_digest(stage)) {
        return;
    }
    if (copy->is_pack) {
        stage->row.path = NULL;
        stage->row.is_stale = false;
    }
    stage_put(copy->to, stage);
    database_run(copy->to, SQL("UPDATE stages SET digest = ? WHERE id = ?", stage->row.digest,
                               stage->row.id));
}

static void copy_course(void *user, course_content *course) {
    const row_copy *copy = user;
    if (!course_matches_digest(course)) {
        return;
    }
    if (copy->is_pack) {
        course->row.path = NULL;
        course->row.is_stale = false;
    }
    course_put(copy->to, course);
}

static void copy_rows(row_copy copy, bool only_stale) {
    catalog_visit(copy.from, &(catalog_visitor){&copy, copy_stage, copy_course,
                                                .wants_only_stale = only_stale});
}

/* What depends on a catalog's history, and not on what it holds. */
static void copy_history(const row_copy *copy, arena *memory) {
    text_span tags =
        database_texts(copy->from, SQL("SELECT tag FROM languages ORDER BY ordering"), memory);
    for (size_t i = 0; i < tags.count; i++) {
        database_run(copy->to,
                     SQL("INSERT OR IGNORE INTO languages (tag) VALUES (?)", tags.items[i]));
    }
    int64_t identity = database_integer(copy->from, SQL("SELECT identity FROM store"));
    database_run(copy->to, SQL("UPDATE store SET identity = ?", identity));
}

static void expect_same(database *db, database *expected, sql rows, const char *what) {
    if (database_digest(db, rows) != database_digest(expected, rows)) {
        database_fail(db, STAGEDB_ERROR_DAMAGED,
                      "the catalog is damaged: its %s are not as they were written", what);
    }
}

static void compare_tables(database *db, database *expected, arena *memory) {
    text_span tables = database_texts(expected,
                                      SQL("SELECT name FROM sqlite_schema WHERE type = 'table' AND "
                                          "name <> 'changes' AND name NOT GLOB 'ledger_*'"),
                                      memory);
    for (size_t i = 0; i < tables.count; i++) {
        sql rows = {.text = text_format(memory, "SELECT * FROM %s", tables.items[i])};
        expect_same(db, expected, rows, text_format(memory, "rows of '%s'", tables.items[i]));
    }
}

static database *create_alike(database *db) {
    database_schema schema = catalog_schema;
    int64_t version = database_version(db);
    while (version > 0 && schema.migrations[schema.migration_count - 1].version > version) {
        schema.migration_count--;
    }
    return database_create_in_memory(&schema);
}

void rows_verify(database *db) {
    database_verify(db);
    arena memory = {0};
    const row_copy copy = copy_begin(db, create_alike(db));
    /* Only a pack of 0.1.0 has the ledger, and only one with a base has its files. */
    expect_same(
        db, copy.to,
        SQL("SELECT type, name, tbl_name, sql FROM sqlite_schema WHERE name NOT GLOB "
            "'sqlite_stat*' AND NOT (? AND (tbl_name GLOB 'ledger_*' OR name = 'base_files'))",
            copy.is_pack),
        "tables and views");
    database_begin(copy.to);
    copy_history(&copy, &memory);
    copy_rows(copy, false);
    if (copy.is_pack) {
        catalog_seal_as_pack(copy.to);
    }
    stagedb_error error;
    if (database_commit(copy.to, &error) != STAGEDB_OK) {
        /* Short of memory, only damaged rows can be refused. */
        database_fail(db,
                      error.status == STAGEDB_ERROR_MEMORY ? error.status : STAGEDB_ERROR_DAMAGED,
                      "the catalog's rows cannot be put again: %s", error.message);
    }
    compare_tables(db, copy.to, &memory);
    database_close(copy.to);
    arena_release(&memory);
}

database *rows_rescue(database *damaged) {
    if (damaged == NULL) {
        return NULL;
    }
    const row_copy copy = copy_begin(damaged, database_create_in_memory(&catalog_schema));
    copy_rows(copy, true);
    return copy.to;
}

void rows_restore(database *rescued, database *db) {
    if (rescued != NULL && db != NULL) {
        const row_copy copy = copy_begin(rescued, db);
        database_begin(db);
        copy_rows(copy, true);
        database_commit(db, NULL);
    }
    database_close(rescued);
}

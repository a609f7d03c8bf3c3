/* The catalog's tables and views. A released script never changes: add a migration instead. */
#include "models/schema.h"

#include "base/error.h"

/* `identity` tells a rebuilt store from the one that a cursor came from. */
static const char store_tables[] =
    "CREATE TABLE store (identity INTEGER NOT NULL, stage_count INTEGER NOT NULL,"
    "  is_pack INTEGER NOT NULL);"
    "INSERT INTO store VALUES (random() | 1, 0, FALSE);"

    "CREATE TABLE changes (position INTEGER PRIMARY KEY, kind INTEGER NOT NULL,"
    "  is_course INTEGER NOT NULL, id TEXT NOT NULL);";

static const char stage_tables[] =
    "CREATE TABLE stages (key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, path TEXT,"
    "  is_stale INTEGER NOT NULL, world TEXT, difficulty INTEGER, time_limit REAL NOT NULL,"
    "  object_count INTEGER NOT NULL, triangle_count INTEGER NOT NULL,"
    "  gameplay_hash TEXT NOT NULL, blob TEXT NOT NULL, preview TEXT, digest INTEGER NOT NULL,"
    "  details BLOB NOT NULL);"
    "CREATE INDEX stages_by_gameplay_hash ON stages (gameplay_hash);"
    "CREATE TRIGGER stage_added AFTER INSERT ON stages BEGIN"
    "  UPDATE store SET stage_count = stage_count + 1; END;"
    "CREATE TRIGGER stage_removed AFTER DELETE ON stages BEGIN"
    "  UPDATE store SET stage_count = stage_count - 1; END;"

    "CREATE TABLE stage_titles (owner INTEGER NOT NULL REFERENCES stages ON DELETE CASCADE,"
    "  is_description INTEGER NOT NULL, position INTEGER NOT NULL, language TEXT NOT NULL,"
    "  text TEXT NOT NULL, PRIMARY KEY (owner, is_description, position)) WITHOUT ROWID;"

    "CREATE TABLE properties (stage INTEGER NOT NULL REFERENCES stages ON DELETE CASCADE,"
    "  name TEXT NOT NULL, type INTEGER NOT NULL, text TEXT NOT NULL, number REAL NOT NULL,"
    "  PRIMARY KEY (stage, name)) WITHOUT ROWID;"

    "CREATE TABLE objects (stage INTEGER NOT NULL REFERENCES stages ON DELETE CASCADE,"
    "  position INTEGER NOT NULL, name TEXT NOT NULL, parent TEXT, role TEXT NOT NULL,"
    "  PRIMARY KEY (stage, position)) WITHOUT ROWID;"

    "CREATE TABLE textures (stage INTEGER NOT NULL REFERENCES stages ON DELETE CASCADE,"
    "  file TEXT NOT NULL, PRIMARY KEY (stage, file)) WITHOUT ROWID;";

/* See models/index.h. */
static const char index_tables[] =
    "CREATE TABLE labels (kind TEXT NOT NULL, value TEXT NOT NULL,"
    "  stage INTEGER NOT NULL REFERENCES stages ON DELETE CASCADE,"
    "  PRIMARY KEY (kind, value, stage)) WITHOUT ROWID;"
    "CREATE INDEX labels_by_stage ON labels (stage);"
    "CREATE TABLE label_counts (kind TEXT NOT NULL, value TEXT NOT NULL,"
    "  stage_count INTEGER NOT NULL, PRIMARY KEY (kind, value)) WITHOUT ROWID;"
    "CREATE TRIGGER label_added AFTER INSERT ON labels BEGIN"
    "  INSERT INTO label_counts VALUES (new.kind, new.value, 1)"
    "    ON CONFLICT (kind, value) DO UPDATE SET stage_count = stage_count + 1; END;"
    "CREATE TRIGGER label_removed AFTER DELETE ON labels BEGIN"
    "  UPDATE label_counts SET stage_count = stage_count - 1"
    "    WHERE kind = old.kind AND value = old.value;"
    "  DELETE FROM label_counts WHERE kind = old.kind AND value = old.value AND stage_count = 0;"
    "END;"

    "CREATE TABLE languages (ordering INTEGER PRIMARY KEY, tag TEXT NOT NULL UNIQUE);"
    "INSERT INTO languages VALUES (3, '');"
    "CREATE TABLE ranks (ordering INTEGER NOT NULL, sort_key TEXT NOT NULL, names TEXT NOT NULL,"
    "  stage INTEGER NOT NULL REFERENCES stages ON DELETE CASCADE,"
    "  PRIMARY KEY (ordering, sort_key)) WITHOUT ROWID;"
    "CREATE UNIQUE INDEX ranks_by_stage ON ranks (stage, ordering);"

    "CREATE TABLE searches (stage INTEGER PRIMARY KEY REFERENCES stages ON DELETE CASCADE,"
    "  names TEXT NOT NULL);";

static const char course_tables[] =
    "CREATE TABLE courses (key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, path TEXT,"
    "  is_stale INTEGER NOT NULL, digest INTEGER NOT NULL);"

    "CREATE TABLE course_titles (owner INTEGER NOT NULL REFERENCES courses ON DELETE CASCADE,"
    "  is_description INTEGER NOT NULL, position INTEGER NOT NULL, language TEXT NOT NULL,"
    "  text TEXT NOT NULL, PRIMARY KEY (owner, is_description, position)) WITHOUT ROWID;"

    "CREATE TABLE course_entries (course INTEGER NOT NULL REFERENCES courses ON DELETE CASCADE,"
    "  position INTEGER NOT NULL, stage_id TEXT NOT NULL,"
    "  PRIMARY KEY (course, position)) WITHOUT ROWID;";

/* See models/ledger.h. */
static const char ledger_tables[] =
    "CREATE TABLE ledger_file ("
    "  path TEXT PRIMARY KEY,"
    "  stamp INTEGER NOT NULL,"
    "  kind INTEGER NOT NULL,"
    "  is_recent INTEGER NOT NULL"
    ") STRICT, WITHOUT ROWID;"

    "CREATE TABLE ledger_source ("
    "  path TEXT PRIMARY KEY,"
    "  is_course INTEGER NOT NULL,"
    "  id TEXT,"
    "  id_state INTEGER NOT NULL,"
    "  is_pending INTEGER NOT NULL,"
    "  has_failed INTEGER NOT NULL,"
    "  input_key TEXT,"
    "  inputs TEXT,"
    "  outcome TEXT"
    ") STRICT, WITHOUT ROWID;"
    "CREATE INDEX ledger_source_by_id ON ledger_source (is_course, id, id_state, path);"
    "CREATE INDEX ledger_source_by_pending ON ledger_source (is_pending);"
    "CREATE INDEX ledger_source_by_failure ON ledger_source (has_failed, is_course, is_pending);"

    "CREATE TABLE ledger_subscription ("
    "  source TEXT NOT NULL REFERENCES ledger_source ON DELETE CASCADE,"
    "  topic TEXT NOT NULL,"
    "  PRIMARY KEY (source, topic)"
    ") STRICT, WITHOUT ROWID;"
    "CREATE INDEX ledger_subscription_by_topic ON ledger_subscription (topic);"

    "CREATE TABLE ledger_claim ("
    "  source TEXT NOT NULL REFERENCES ledger_source ON DELETE CASCADE,"
    "  model TEXT NOT NULL,"
    "  PRIMARY KEY (source, model)"
    ") STRICT, WITHOUT ROWID;"
    "CREATE INDEX ledger_claim_by_model ON ledger_claim (model);"

    "CREATE TABLE ledger_diagnostic ("
    "  source TEXT NOT NULL REFERENCES ledger_source ON DELETE CASCADE,"
    "  position INTEGER NOT NULL,"
    "  file TEXT NOT NULL,"
    "  line INTEGER NOT NULL,"
    "  column_number INTEGER NOT NULL,"
    "  severity TEXT NOT NULL,"
    "  code TEXT NOT NULL,"
    "  message TEXT NOT NULL,"
    "  PRIMARY KEY (source, position)"
    ") STRICT, WITHOUT ROWID;"

    "CREATE TABLE ledger_fact ("
    "  name TEXT PRIMARY KEY,"
    "  value TEXT NOT NULL"
    ") STRICT, WITHOUT ROWID;";

/* The text that translations_choose gives when no language is asked for. */
#define DEFAULT_TITLE(table, is_description)                                                       \
    "(SELECT text FROM " table " WHERE owner = key AND is_description = " is_description           \
    " ORDER BY language <> '', language NOT LIKE 'en', language NOT LIKE 'en-%', position)"

/* What docs/server/sql.md promises to other languages. */
/* clang-format off */
static const char views[] =
    "CREATE VIEW v_stages AS SELECT id,"
    "  coalesce(" DEFAULT_TITLE("stage_titles", "0") ", id) AS name,"
    "  coalesce(" DEFAULT_TITLE("stage_titles", "1") ", '') AS description,"
    "  path, CASE WHEN is_stale THEN 'stale' ELSE 'ok' END AS state, world, difficulty,"
    "  nullif(time_limit, 0) AS time_limit, object_count, triangle_count, gameplay_hash, blob,"
    "  preview FROM stages;"
    "CREATE VIEW v_stage_names AS SELECT id AS stage_id, language, text AS name"
    "  FROM stages JOIN stage_titles ON owner = key AND is_description = 0;"
    "CREATE VIEW v_stage_descriptions AS SELECT id AS stage_id, language, text AS description"
    "  FROM stages JOIN stage_titles ON owner = key AND is_description = 1;"
    "CREATE VIEW v_stage_tags AS SELECT id AS stage_id, value AS tag"
    "  FROM stages JOIN labels ON stage = key AND kind = 'tag';"
    "CREATE VIEW v_stage_authors AS SELECT id AS stage_id, value AS author"
    "  FROM stages JOIN labels ON stage = key AND kind = 'author';"
    "CREATE VIEW v_stage_properties AS SELECT id AS stage_id, name,"
    "  CASE type WHEN 1 THEN 'number' WHEN 2 THEN 'boolean' WHEN 3 THEN 'vector' ELSE 'text' END"
    "  AS type, text, CASE WHEN type IN (1, 2) THEN number END AS number"
    "  FROM stages JOIN properties ON stage = key;"
    "CREATE VIEW v_stage_objects AS SELECT id AS stage_id, position, name, parent, role"
    "  FROM stages JOIN objects ON stage = key;"
    "CREATE VIEW v_stage_textures AS SELECT id AS stage_id, file"
    "  FROM stages JOIN textures ON stage = key;"
    "CREATE VIEW v_courses AS SELECT id,"
    "  coalesce(" DEFAULT_TITLE("course_titles", "0") ", id) AS name,"
    "  coalesce(" DEFAULT_TITLE("course_titles", "1") ", '') AS description,"
    "  path, CASE WHEN is_stale THEN 'stale' ELSE 'ok' END AS state FROM courses;"
    "CREATE VIEW v_course_names AS SELECT id AS course_id, language, text AS name"
    "  FROM courses JOIN course_titles ON owner = key AND is_description = 0;"
    "CREATE VIEW v_course_descriptions AS SELECT id AS course_id, language, text AS description"
    "  FROM courses JOIN course_titles ON owner = key AND is_description = 1;"
    "CREATE VIEW v_course_stages AS SELECT id AS course_id, position, stage_id"
    "  FROM courses JOIN course_entries ON course = key;";
/* clang-format on */

#define PAR_VIEW                                                                                   \
    "v_stage_pars AS SELECT id AS stage_id, time, replay FROM stages JOIN pars ON stage = key"

static const char par_tables[] =
    "CREATE TABLE pars (stage INTEGER PRIMARY KEY REFERENCES stages ON DELETE CASCADE,"
    "  time REAL NOT NULL, replay TEXT NOT NULL);"
    "CREATE VIEW " PAR_VIEW ";"

    "CREATE TABLE ledger_search ("
    "  id TEXT PRIMARY KEY,"
    "  task TEXT NOT NULL,"
    "  effort INTEGER NOT NULL,"
    "  state INTEGER NOT NULL,"
    "  replay TEXT,"
    "  warning TEXT"
    ") STRICT, WITHOUT ROWID;"
    "CREATE INDEX ledger_search_by_state ON ledger_search (state);";

static const char stale_index[] = "CREATE INDEX stale_stages ON stages (id) WHERE is_stale;";

static const migration migrations[] = {
    {1, store_tables}, {1, stage_tables},  {1, index_tables}, {1, course_tables},
    {1, views},        {1, ledger_tables}, {2, par_tables},   {2, stale_index},
};

const database_schema catalog_schema = {
    .name = "stagedb catalog",
    .application_id = 0x53746744, /* "StgD" */
    .migrations = migrations,
    .migration_count = COUNT_OF(migrations),
    .oldest_readable = 1,
};

bool catalog_has_pars(database *db) {
    return database_version(db) >= 2;
}

void catalog_provide_views(database *db) {
    if (!catalog_has_pars(db)) {
        database_run(db, SQL("CREATE TEMP TABLE pars (stage, time, replay)"));
        database_run(db, SQL("CREATE TEMP VIEW " PAR_VIEW));
    }
}

bool catalog_is_pack(database *db) {
    return database_integer(db, SQL("SELECT is_pack FROM store")) != 0;
}

void catalog_add_base_file(database *db, const char *file) {
    database_run(
        db, SQL("CREATE TABLE IF NOT EXISTS base_files (file TEXT PRIMARY KEY) WITHOUT ROWID"));
    database_run(db, SQL("INSERT OR IGNORE INTO base_files VALUES (?)", file));
}

text_span catalog_base_files(database *db, arena *memory) {
    bool has_base =
        database_integer(db, SQL("SELECT count(*) FROM sqlite_master WHERE name = 'base_files'"));
    return has_base ? database_texts(db, SQL("SELECT file FROM base_files"), memory)
                    : (text_span){0};
}

void catalog_seal_as_pack(database *db) {
    static const field fields[] = {{"digest", 0, FIELD_UINT64, FIELD_REQUIRED}};
    static const model digest_model = MODEL("", uint64_t, fields);
    cursor rows = cursor_open(
        db, &digest_model,
        SQL("SELECT digest FROM stages UNION ALL SELECT digest FROM courses ORDER BY digest"));
    uint64_t identity = 0;
    for (uint64_t digest = 0; cursor_next(&rows, &digest);) {
        identity = model_hash(&digest_model, &digest, identity);
    }
    /* It is odd, so that no zeroed cursor matches it. */
    database_run(db, SQL("UPDATE store SET is_pack = TRUE, identity = ? | 1", identity));
    database_run(db, SQL("DELETE FROM changes"));
}

static stagedb_status open_existing(const char *path, database **db, stagedb_error *error) {
    stagedb_status status = database_open(path, &catalog_schema, DATABASE_WRITE, NULL, db, error);
    if (status != STAGEDB_OK) {
        return status;
    }
    if (catalog_is_pack(*db)) {
        database_fail(*db, STAGEDB_ERROR_VERSION,
                      "this is a pack, which only 'stagedb pack' writes");
    }
    status = database_check(*db, error);
    if (status != STAGEDB_OK) {
        database_close(*db);
        *db = NULL;
    }
    return status;
}

stagedb_status catalog_open_to_write(const char *path, database **db, stagedb_error *error) {
    stagedb_status status = open_existing(path, db, error);
    if (status != STAGEDB_ERROR_NOT_FOUND) {
        return status;
    }
    status = database_create(path, &catalog_schema, error);
    return status == STAGEDB_OK ? open_existing(path, db, error) : status;
}

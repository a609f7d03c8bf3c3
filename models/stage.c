/* Putting, loading and removing stages. */
#include "models/stage.h"

#include "models/details.h"
#include "models/index.h"
#include "models/schema.h"

typedef struct object_row {
    int64_t stage, position;
    catalog_object object;
} object_row;

typedef struct property_row {
    int64_t stage;
    stagedb_property property;
} property_row;

typedef struct texture_row {
    int64_t stage;
    const char *file;
} texture_row;

/* Only a writer needs the last. */
static const field stage_fields[] = {
    FIELD(stage_row, id),
    OPTIONAL(stage_row, path),
    FIELD(stage_row, is_stale),
    OPTIONAL(stage_row, world),
    OPTIONAL(stage_row, difficulty),
    FIELD(stage_row, time_limit),
    FIELD(stage_row, object_count),
    FIELD(stage_row, triangle_count),
    FIELD(stage_row, gameplay_hash),
    FIELD(stage_row, blob),
    OPTIONAL(stage_row, preview),
    FIELD(stage_row, details),
    SERIAL(stage_row, key),
    FIELD(stage_row, digest),
};

static const field object_fields[] = {
    KEY(object_row, stage),
    KEY(object_row, position),
    COLUMN("name", object_row, object.name, FIELD_REQUIRED),
    COLUMN("parent", object_row, object.parent, FIELD_OPTIONAL),
    COLUMN("role", object_row, object.role, FIELD_REQUIRED),
};

static const field property_fields[] = {
    KEY(property_row, stage),
    COLUMN("name", property_row, property.name, FIELD_KEY),
    COLUMN("type", property_row, property.type, FIELD_REQUIRED),
    COLUMN("text", property_row, property.text, FIELD_REQUIRED),
    COLUMN("number", property_row, property.numbers[0], FIELD_REQUIRED),
};

static const field texture_fields[] = {KEY(texture_row, stage), KEY(texture_row, file)};

const model stage_model = MODEL("stages", stage_row, stage_fields);
const model listed_stage_model = {"stages", sizeof(stage_row), stage_fields,
                                  COUNT_OF(stage_fields) - 1};
static const model object_model = MODEL("objects", object_row, object_fields);
static const model property_model = MODEL("properties", property_row, property_fields);
static const model texture_model = MODEL("textures", texture_row, texture_fields);

static uint64_t digest_stage(stage_row row, const stage_content *stage) {
    row.key = 0;
    row.digest = 0;
    row.path = NULL;
    row.is_stale = false;
    uint64_t digest = model_hash(&stage_model, &row, 0);
    for (size_t i = 0; i < row.object_count; i++) {
        digest = model_hash(&object_model, &(object_row){.object = stage->objects[i]}, digest);
    }
    for (size_t i = 0; i < stage->textures.count; i++) {
        digest = model_hash(&texture_model, &(texture_row){0, stage->textures.items[i]}, digest);
    }
    return digest;
}

static void insert_stage(database *db, const stage_row *row, const stage_content *stage,
                         arena *scratch) {
    int64_t key = model_insert(db, &stage_model, row);
    titles_insert(db, &stage_title_model, key, &stage->details.titles);
    for (size_t i = 0; i < stage->details.property_count; i++) {
        model_insert(db, &property_model, &(property_row){key, stage->details.properties[i]});
    }
    for (uint32_t i = 0; i < row->object_count; i++) {
        model_insert(db, &object_model, &(object_row){key, i, stage->objects[i]});
    }
    for (size_t i = 0; i < stage->textures.count; i++) {
        model_put(db, &texture_model, &(texture_row){key, stage->textures.items[i]});
    }
    const stage_par *par = &stage->details.par;
    if (par->replay != NULL) {
        database_run(db, SQL("INSERT INTO pars VALUES (?, ?, ?)", key, par->time, par->replay));
    }
    index_add_stage(db, key, stage, scratch);
}

put_outcome stage_put(database *db, const stage_content *stage) {
    arena scratch = {0};
    stage_row row = stage->row;
    row.details = details_pack(db, &stage->details, &scratch);
    row.digest = digest_stage(row, stage);
    sql identical = SQL("WHERE id = ? AND digest = ? AND path IS ? AND is_stale = ?", row.id,
                        row.digest, row.path, row.is_stale);
    put_outcome outcome = PUT_IDENTICAL;
    if (model_count(db, &stage_model, identical) == 0) {
        bool was_there = model_delete(db, &stage_model, SQL("WHERE id = ?", row.id)) > 0;
        insert_stage(db, &row, stage, &scratch);
        outcome = change_record_put(db, was_there, false, row.id);
    }
    arena_release(&scratch);
    return outcome;
}

void stage_set_par(database *db, const char *id, stage_par par) {
    arena scratch = {0};
    stage_content stage;
    if (stage_load(db, id, &scratch, &stage)) {
        stage.details.par = par;
        stage_put(db, &stage);
    }
    arena_release(&scratch);
}

bool stage_matches_digest(const stage_content *stage) {
    return digest_stage(stage->row, stage) == stage->row.digest;
}

void stages_renew_digests(database *db) {
    arena memory = {0}, scratch = {0};
    text_span ids = database_texts(
        db,
        SQL("SELECT id FROM stages JOIN textures ON stage = key GROUP BY id HAVING count(*) > 1"),
        &memory);
    for (size_t i = 0; i < ids.count; i++, arena_release(&scratch)) {
        stage_content stage;
        if (stage_load(db, ids.items[i], &scratch, &stage)) {
            database_run(db, SQL("UPDATE stages SET digest = ? WHERE key = ?",
                                 digest_stage(stage.row, &stage), stage.row.key));
        }
    }
    arena_release(&memory);
}

bool stage_mark_stale(database *db, const char *id, const char *path) {
    sql update = SQL("UPDATE stages SET is_stale = TRUE, path = ifnull(?2, path)"
                     " WHERE id = ?1 AND (NOT is_stale OR path IS NOT ifnull(?2, path))",
                     id, path);
    return database_run(db, update) > 0 && change_record(db, STAGEDB_CHANGE_UPDATED, false, id);
}

int64_t stage_count(database *db) {
    return database_integer(db, SQL("SELECT stage_count FROM store"));
}

text_span stage_ids(database *db, arena *memory) {
    return database_texts(db, SQL("SELECT id FROM stages ORDER BY id"), memory);
}

void stages_mark_stale(database *db) {
    arena scratch = {0};
    text_span ids = stage_ids(db, &scratch);
    for (size_t i = 0; i < ids.count; i++) {
        stage_mark_stale(db, ids.items[i], NULL);
    }
    arena_release(&scratch);
}

bool stage_exists(database *db, const char *id) {
    return model_count(db, &stage_model, SQL("WHERE id = ?", id)) > 0;
}

bool stage_remove(database *db, const char *id) {
    return model_delete(db, &stage_model, SQL("WHERE id = ?", id)) > 0 &&
           change_record(db, STAGEDB_CHANGE_REMOVED, false, id);
}

static const catalog_object *load_objects(database *db, const stage_row *row, arena *memory) {
    size_t count = 0;
    const object_row *rows = model_select(
        db, &object_model, SQL("WHERE stage = ? ORDER BY position", row->key), memory, &count);
    if (count != row->object_count) {
        database_fail(db, STAGEDB_ERROR_DAMAGED, "the database is damaged: objects are missing");
        return NULL;
    }
    catalog_object *objects = database_allocate(db, memory, count, sizeof *objects);
    for (size_t i = 0; objects != NULL && i < count; i++) {
        objects[i] = rows[i].object;
    }
    return objects;
}

bool stage_load(database *db, const char *id, arena *memory, stage_content *stage) {
    if (!model_find(db, &stage_model, SQL("WHERE id = ?", id), memory, &stage->row)) {
        return false;
    }
    stage->details = details_unpack(db, stage->row.details, memory);
    stage->textures = database_texts(
        db, SQL("SELECT file FROM textures WHERE stage = ? ORDER BY file", stage->row.key), memory);
    stage->objects = load_objects(db, &stage->row, memory);
    return stage->objects != NULL;
}

#define IMPORTED_FILES                                                                             \
    "SELECT id, blob AS file FROM stages"                                                          \
    " UNION ALL SELECT id, preview FROM stages WHERE preview IS NOT NULL"                          \
    " UNION ALL SELECT id, file FROM textures JOIN stages ON key = stage"
#define PAR_FILES " UNION ALL SELECT id, replay FROM pars JOIN stages ON key = stage"

cursor store_files_scan(database *db, const char *id) {
    static const field fields[] = {
        COLUMN("id", store_file, stage, FIELD_REQUIRED),
        FIELD(store_file, file),
    };
    static const model all = MODEL("(" IMPORTED_FILES PAR_FILES ")", store_file, fields);
    static const model imported = MODEL("(" IMPORTED_FILES ")", store_file, fields);
    return model_scan(db, catalog_has_pars(db) ? &all : &imported,
                      id != NULL ? SQL("WHERE id = ?", id) : ALL_ROWS);
}

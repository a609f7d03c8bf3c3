/* The ledger's models, and the questions that are asked of them in more than one place. */
#include "models/ledger.h"

#include "models/course.h"

static const field file_fields[] = {
    KEY(ledger_file, path),
    FIELD(ledger_file, stamp),
    FIELD(ledger_file, kind),
    FIELD(ledger_file, is_recent),
};
const model ledger_file_model = MODEL("ledger_file", ledger_file, file_fields);

static const field source_fields[] = {
    KEY(ledger_source, path),           FIELD(ledger_source, is_course),
    OPTIONAL(ledger_source, id),        FIELD(ledger_source, id_state),
    FIELD(ledger_source, is_pending),   FIELD(ledger_source, has_failed),
    OPTIONAL(ledger_source, input_key), OPTIONAL(ledger_source, inputs),
    OPTIONAL(ledger_source, outcome),
};
const model ledger_source_model = MODEL("ledger_source", ledger_source, source_fields);

static const field subscription_fields[] = {
    KEY(ledger_subscription, source),
    KEY(ledger_subscription, topic),
};
const model ledger_subscription_model =
    MODEL("ledger_subscription", ledger_subscription, subscription_fields);

static const field claim_fields[] = {
    KEY(ledger_claim, source),
    KEY(ledger_claim, model),
};
const model ledger_claim_model = MODEL("ledger_claim", ledger_claim, claim_fields);

static const field diagnostic_fields[] = {
    KEY(ledger_diagnostic, source),
    KEY(ledger_diagnostic, position),
    FIELD(ledger_diagnostic, file),
    FIELD(ledger_diagnostic, line),
    COLUMN("column_number", ledger_diagnostic, column, FIELD_REQUIRED),
    FIELD(ledger_diagnostic, severity),
    FIELD(ledger_diagnostic, code),
    FIELD(ledger_diagnostic, message),
};
const model ledger_diagnostic_model =
    MODEL("ledger_diagnostic", ledger_diagnostic, diagnostic_fields);

static const field search_fields[] = {
    KEY(ledger_search, id),      FIELD(ledger_search, task),      FIELD(ledger_search, effort),
    FIELD(ledger_search, state), OPTIONAL(ledger_search, replay), OPTIONAL(ledger_search, warning),
};
const model ledger_search_model = MODEL("ledger_search", ledger_search, search_fields);

typedef struct ledger_fact {
    const char *name;
    const char *value;
} ledger_fact;

static const field fact_fields[] = {
    KEY(ledger_fact, name),
    FIELD(ledger_fact, value),
};
static const model ledger_fact_model = MODEL("ledger_fact", ledger_fact, fact_fields);

/* Those that refer to another come before it. */
static const model *const all_models[] = {
    &ledger_subscription_model, &ledger_claim_model, &ledger_diagnostic_model, &ledger_source_model,
    &ledger_file_model,         &ledger_fact_model,  &ledger_search_model,
};

void ledger_drop(database *db) {
    for (size_t i = 0; i < COUNT_OF(all_models); i++) {
        query statement;
        query_start(&statement);
        query_add_text(&statement, "DROP TABLE ");
        query_add_text(&statement, all_models[i]->table);
        database_run(db, query_finish(&statement));
    }
}

void ledger_provide(database *db) {
    for (size_t i = 0; i < COUNT_OF(all_models); i++) {
        query statement;
        query_start(&statement);
        query_add_text(&statement, "CREATE TEMP TABLE ");
        query_add_text(&statement, all_models[i]->table);
        for (size_t j = 0; j < all_models[i]->field_count; j++) {
            query_add_text(&statement, j == 0 ? " (" : ", ");
            query_add_text(&statement, all_models[i]->fields[j].column);
        }
        query_add_text(&statement, ")");
        database_run(db, query_finish(&statement));
    }
}

bool ledger_find_file(database *db, const char *path, arena *memory, ledger_file *file) {
    return model_find(db, &ledger_file_model, SQL("WHERE path = ?", path), memory, file);
}

bool ledger_find_source(database *db, const char *path, arena *memory, ledger_source *source) {
    return model_find(db, &ledger_source_model, SQL("WHERE path = ?", path), memory, source);
}

bool ledger_find_search(database *db, const char *id, arena *memory, ledger_search *search) {
    return model_find(db, &ledger_search_model, SQL("WHERE id = ?", id), memory, search);
}

bool ledger_find_claimant(database *db, bool is_course, const char *id, arena *memory,
                          ledger_source *source) {
    return model_find(db, &ledger_source_model,
                      SQL("WHERE is_course = ? AND id = ? ORDER BY id_state, path", is_course, id),
                      memory, source);
}

bool ledger_is_published(database *db, const ledger_source *source) {
    const model *table = source->is_course ? &course_model : &stage_model;
    return source->id != NULL && source->id_state == ID_HELD &&
           model_count(db, table, SQL("WHERE id = ?", source->id)) > 0;
}

void ledger_wake(database *db, const char *path) {
    if (database_run(db, SQL("UPDATE ledger_source SET is_pending = 1 WHERE path = ?", path)) ==
        0) {
        ledger_source source = {.path = path, .id_state = ID_WANTED, .is_pending = true};
        model_insert(db, &ledger_source_model, &source);
    }
}

/* Most topics have no subscriber, and the update would make a temporary table even so. */
void ledger_touch(database *db, const char *topic) {
    if (ledger_has_subscriber(db, topic)) {
        database_run(db, SQL("UPDATE ledger_source SET is_pending = 1 WHERE path IN "
                             "(SELECT source FROM ledger_subscription WHERE topic = ?)",
                             topic));
    }
}

void ledger_wake_claimants(database *db, bool is_course, const char *id) {
    database_run(db, SQL("UPDATE ledger_source SET is_pending = 1 WHERE is_course = ? AND id = ?",
                         is_course, id));
}

void ledger_wake_all(database *db) {
    database_run(db, SQL("UPDATE ledger_source SET is_pending = 1"));
}

bool ledger_has_subscriber(database *db, const char *topic) {
    return database_integer(db, SQL("SELECT 1 FROM ledger_subscription WHERE topic = ?", topic));
}

size_t ledger_count_failed(database *db) {
    return (size_t)model_count(db, &ledger_source_model, SQL("WHERE has_failed = 1"));
}

text_span ledger_failed_paths(database *db, arena *memory) {
    return database_texts(db, SQL("SELECT path FROM ledger_source WHERE has_failed = 1 ORDER BY 1"),
                          memory);
}

ledger_diagnostic *ledger_select_diagnostics(database *db, const char *source, arena *memory,
                                             size_t *count) {
    sql of_one = SQL("WHERE source = ? ORDER BY position", source);
    sql of_all = SQL("ORDER BY source, position");
    return model_select(db, &ledger_diagnostic_model, source != NULL ? of_one : of_all, memory,
                        count);
}

const char *ledger_get_fact(database *db, const char *name, arena *memory) {
    ledger_fact fact = {0};
    model_find(db, &ledger_fact_model, SQL("WHERE name = ?", name), memory, &fact);
    return fact.value;
}

/* One that is unchanged writes nothing, so that a sync with nothing to do leaves the file alone. */
void ledger_set_fact(database *db, const char *name, const char *value) {
    if (model_count(db, &ledger_fact_model, SQL("WHERE name = ? AND value = ?", name, value)) ==
        0) {
        model_put(db, &ledger_fact_model, &(ledger_fact){name, value});
    }
}

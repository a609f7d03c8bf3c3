/* Writing a stage's labels and ranks. */
#include "models/index.h"

#include <math.h>
#include <string.h>

#include "models/fold.h"

/* Folded text has no control characters, so these sort first and match no search. */
#define BEFORE_ID "\x01"
#define BETWEEN_NAMES "\n"

typedef struct label {
    const char *kind, *value;
    int64_t stage;
} label;

typedef struct rank {
    int64_t ordering;
    const char *sort_key;
    const char *names;
    int64_t stage;
} rank;

typedef struct language_row {
    int64_t ordering;
    const char *tag;
} language_row;

static const field label_fields[] = {KEY(label, kind), KEY(label, value), KEY(label, stage)};
static const field rank_fields[] = {KEY(rank, ordering), KEY(rank, sort_key), FIELD(rank, names),
                                    FIELD(rank, stage)};
static const field search_fields[] = {KEY(rank, stage), FIELD(rank, names)};
static const field language_fields[] = {SERIAL(language_row, ordering), FIELD(language_row, tag)};

static const model label_model = MODEL("labels", label, label_fields);
static const model rank_model = MODEL("ranks", rank, rank_fields);
static const model search_model = MODEL("searches", rank, search_fields);
static const model language_model = MODEL("languages", language_row, language_fields);

const char *index_text(database *db, arena *memory, const char *a, const char *b, const char *c) {
    if (a == NULL || b == NULL || c == NULL) {
        database_fail(db, STAGEDB_ERROR_MEMORY, "out of memory");
        return "";
    }
    size_t lengths[] = {strlen(a), strlen(b), strlen(c)};
    char *text = database_allocate(db, memory, lengths[0] + lengths[1] + lengths[2] + 1, 1);
    if (text == NULL) {
        return "";
    }
    memcpy(text, a, lengths[0]);
    memcpy(text + lengths[0], b, lengths[1]);
    memcpy(text + lengths[0] + lengths[1], c, lengths[2]);
    return text;
}

const char *index_name_key(database *db, arena *memory, const char *name, const char *id) {
    return index_text(db, memory, fold_for_sorting(memory, name), BEFORE_ID, id);
}

static void add_label(database *db, int64_t key, const char *kind, const char *value) {
    model_put(db, &label_model, &(label){kind, value, key});
}

static void add_labels(database *db, int64_t key, const stage_content *stage, arena *scratch) {
    const stage_details *details = &stage->details;
    for (size_t i = 0; i < details->tags.count; i++) {
        add_label(db, key, LABEL_TAG, details->tags.items[i]);
    }
    for (size_t i = 0; i < details->authors.count; i++) {
        add_label(db, key, LABEL_AUTHOR, details->authors.items[i]);
    }
    if (stage->row.world != NULL) {
        add_label(db, key, LABEL_WORLD, stage->row.world);
    }
    if (stage->row.difficulty != STAGEDB_NO_DIFFICULTY) {
        number_key difficulty = fold_number(stage->row.difficulty);
        add_label(db, key, LABEL_DIFFICULTY, difficulty.text);
    }
    for (size_t i = 0; i < details->property_count; i++) {
        const stagedb_property *property = &details->properties[i];
        add_label(db, key, index_text(db, scratch, LABEL_TEXT_PREFIX, property->name, ""),
                  property->text);
        if (property->type == STAGEDB_PROPERTY_NUMBER) {
            number_key number = fold_number(property->numbers[0]);
            add_label(db, key, index_text(db, scratch, LABEL_NUMBER_PREFIX, property->name, ""),
                      number.text);
        }
    }
}

static int64_t find_ordering(database *db, const language_tag *language) {
    return database_integer(db,
                            SQL("SELECT ordering FROM languages WHERE tag = ?", language->text));
}

int64_t index_name_ordering(database *db, language_tag language) {
    int64_t ordering = find_ordering(db, &language);
    while (ordering == 0 && language_widen(&language)) {
        ordering = find_ordering(db, &language);
    }
    return ordering;
}

/* No stage has a name in a language that is new, so they all rank as in the next wider one. */
static void add_language(database *db, const language_tag *language) {
    language_tag wider = *language;
    if (find_ordering(db, language) != 0 || !language_widen(&wider)) {
        return;
    }
    add_language(db, &wider);
    if (model_count(db, &language_model, ALL_ROWS) < MOST_ORDERINGS) {
        int64_t ordering = model_insert(db, &language_model, &(language_row){0, language->text});
        database_run(db, SQL("INSERT INTO ranks SELECT ?, sort_key, names, stage FROM ranks"
                             " WHERE ordering = ?",
                             ordering, find_ordering(db, &wider)));
    }
}

static const char *searched_names(database *db, const stage_content *stage, arena *scratch) {
    translations names = stage->details.titles.names;
    const char *first = names.count > 0 ? names.items[0].text : stage->row.id;
    const char *text = index_text(db, scratch, fold_for_search(scratch, first), "", "");
    for (size_t i = 1; i < names.count && strlen(text) < SEARCHED_BYTES; i++) {
        const char *folded = fold_for_search(scratch, names.items[i].text);
        text = index_text(db, scratch, text, BETWEEN_NAMES, folded);
    }
    return index_text(db, scratch, fold_cut(scratch, text, SEARCHED_BYTES), "", "");
}

static void add_rank(database *db, rank place, int64_t ordering, const char *sort_key) {
    place.ordering = ordering;
    place.sort_key = sort_key;
    model_insert(db, &rank_model, &place);
}

static void add_ranks(database *db, int64_t key, const stage_content *stage, arena *scratch) {
    const char *id = stage->row.id;
    rank place = {.names = searched_names(db, stage, scratch), .stage = key};
    model_insert(db, &search_model, &place);
    add_rank(db, place, ORDERING_ID, id);

    bool is_rated = stage->row.difficulty != STAGEDB_NO_DIFFICULTY;
    number_key difficulty = fold_number(is_rated ? (double)stage->row.difficulty : INFINITY);
    add_rank(db, place, ORDERING_DIFFICULTY,
             index_text(db, scratch, difficulty.text, BEFORE_ID, id));

    language_row row;
    for (cursor rows = model_scan(db, &language_model, ALL_ROWS); cursor_next(&rows, &row);) {
        language_tag language = language_normalize(row.tag);
        const char *name = translations_choose(stage->details.titles.names, &language, id);
        add_rank(db, place, row.ordering, index_name_key(db, scratch, name, id));
    }
}

void index_add_stage(database *db, int64_t key, const stage_content *stage, arena *scratch) {
    translations names = stage->details.titles.names;
    for (size_t i = 0; i < names.count; i++) {
        language_tag language = language_normalize(names.items[i].language);
        add_language(db, &language);
    }
    add_labels(db, key, stage, scratch);
    add_ranks(db, key, stage, scratch);
}

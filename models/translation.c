/* Names and descriptions in several languages. */
#include "models/translation.h"

#include <string.h>

typedef struct title_row {
    int64_t owner;
    bool is_description;
    int64_t position;
    translation title;
} title_row;

static const field title_fields[] = {
    KEY(title_row, owner),
    KEY(title_row, is_description),
    KEY(title_row, position),
    COLUMN("language", title_row, title.language, FIELD_REQUIRED),
    COLUMN("text", title_row, title.text, FIELD_REQUIRED),
};
const model stage_title_model = MODEL("stage_titles", title_row, title_fields);
const model course_title_model = MODEL("course_titles", title_row, title_fields);

static const field translation_fields[] = {FIELD(translation, language), FIELD(translation, text)};
static const model translation_model = MODEL("", translation, translation_fields);

static char normal_letter(char letter) {
    if (letter >= 'A' && letter <= 'Z') {
        return (char)(letter - 'A' + 'a');
    }
    return (char)(letter == '_' ? '-' : letter);
}

language_tag language_normalize(const char *language) {
    language_tag tag = {""};
    size_t length = language != NULL ? strcspn(language, ".@") : 0;
    for (size_t i = 0; i < length && i + 1 < sizeof tag.text; i++) {
        tag.text[i] = normal_letter(language[i]);
    }
    return tag;
}

bool language_widen(language_tag *language) {
    bool was_empty = language->text[0] == '\0';
    char *dash = strrchr(language->text, '-');
    *(dash != NULL ? dash : language->text) = '\0';
    return !was_empty;
}

/* The text in exactly this language, or else the first in a variety of it. */
static const char *find_text(translations texts, const char *wanted) {
    const char *variety = NULL;
    for (size_t i = 0; i < texts.count; i++) {
        const char *language = texts.items[i].language;
        size_t length = 0;
        while (wanted[length] != '\0' && wanted[length] == normal_letter(language[length])) {
            length++;
        }
        if (wanted[length] == '\0' && language[length] == '\0') {
            return texts.items[i].text;
        }
        if (wanted[length] == '\0' && normal_letter(language[length]) == '-' && variety == NULL) {
            variety = texts.items[i].text;
        }
    }
    return variety;
}

const char *translations_choose(translations texts, const language_tag *language,
                                const char *fallback) {
    if (texts.count <= 1) {
        return texts.count == 1 ? texts.items[0].text : fallback;
    }
    language_tag wanted = *language;
    const char *text = find_text(texts, wanted.text);
    while (text == NULL && language_widen(&wanted)) {
        text = find_text(texts, wanted.text);
    }
    text = text != NULL ? text : find_text(texts, "en");
    return text != NULL ? text : texts.items[0].text;
}

static void insert_list(database *db, const model *table, title_row row, translations texts) {
    for (size_t i = 0; i < texts.count; i++) {
        row.position = (int64_t)i;
        row.title = texts.items[i];
        model_insert(db, table, &row);
    }
}

void titles_insert(database *db, const model *table, int64_t owner, const titles *texts) {
    insert_list(db, table, (title_row){.owner = owner}, texts->names);
    insert_list(db, table, (title_row){.owner = owner, .is_description = true},
                texts->descriptions);
}

titles titles_select(database *db, const model *table, int64_t owner, arena *memory) {
    model only_texts = translation_model;
    only_texts.table = table->table;
    titles texts;
    translations *lists[] = {&texts.names, &texts.descriptions};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        sql clauses = SQL("WHERE owner = ? AND is_description = ? ORDER BY position", owner, i);
        lists[i]->items = model_select(db, &only_texts, clauses, memory, &lists[i]->count);
    }
    return texts;
}

static uint64_t hash_list(translations texts, uint64_t seed) {
    for (size_t i = 0; i < texts.count; i++) {
        seed = model_hash(&translation_model, &texts.items[i], seed);
    }
    return seed + 1; /* marks the end of the list */
}

uint64_t titles_hash(const titles *texts, uint64_t seed) {
    return hash_list(texts->descriptions, hash_list(texts->names, seed));
}

/* Names and descriptions in several languages, and choosing among them. */
#ifndef MODELS_TRANSLATION_H
#define MODELS_TRANSLATION_H

#include "sql/model.h"

enum {
    LANGUAGE_SIZE = 64,
};

typedef struct translation {
    const char *language; /* such as "ja" or "en-GB"; "" for text that names no language */
    const char *text;
} translation;

/* In the order written, each language once. */
typedef struct translations {
    const translation *items;
    size_t count;
} translations;

/* The titles of a stage or a course. */
typedef struct titles {
    translations names, descriptions;
} titles;

/* A language in the form that is compared: "pt_BR.UTF-8" becomes "pt-br", and NULL becomes "". */
typedef struct language_tag {
    char text[LANGUAGE_SIZE];
} language_tag;

language_tag language_normalize(const char *language);

/* Drops the last part: "pt-br" becomes "pt", and that becomes "". False if it was empty. */
bool language_widen(language_tag *language);

/* The best text for a language, as stagedb_query describes, or `fallback` if there is none. */
const char *translations_choose(translations texts, const language_tag *language,
                                const char *fallback);

/* Stages and courses each have a table of titles, whose `owner` is their key. */
extern const model stage_title_model, course_title_model;

void titles_insert(database *db, const model *table, int64_t owner, const titles *texts);
titles titles_select(database *db, const model *table, int64_t owner, arena *memory);
uint64_t titles_hash(const titles *texts, uint64_t seed);

#endif

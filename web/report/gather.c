/* Joins the catalog's stages with the ledger's problems. */
#include "web/report/gather.h"

#include <string.h>

#include "base/program/diagnostic.h"
#include "base/program/map.h"
#include "models/catalog/catalog.h"
#include "models/schema.h"

/* A card for each source that has problems, by its path. A pack has no ledger. */
static stagedb_status read_problems(arena *memory, database *db, map *troubled,
                                    stagedb_error *error) {
    size_t count = 0;
    const ledger_diagnostic *problems =
        catalog_is_pack(db) ? NULL : ledger_select_diagnostics(db, NULL, memory, &count);
    stagedb_status status = database_check(db, error);
    for (size_t i = 0; i < count && status == STAGEDB_OK; i++) {
        report_card *card = map_get(troubled, problems[i].source);
        if (card == NULL) {
            card = ARENA_NEW(memory, report_card, 1);
            *card = (report_card){CARD_WARNED, problems[i].source, .problems = &problems[i]};
            map_put(memory, troubled, card->path, card);
        }
        card->problem_count++;
        if (text_equal(problems[i].severity, severity_text(SEVERITY_ERROR))) {
            card->state = CARD_FAILED;
        }
    }
    return status;
}

static int compare_cards(const void *a, const void *b) {
    const report_card *first = a, *second = b;
    if (first->state != second->state) {
        return first->state < second->state ? -1 : 1;
    }
    if ((first->entry == NULL) != (second->entry == NULL)) {
        return first->entry == NULL ? -1 : 1;
    }
    return first->entry != NULL ? strcmp(first->entry->id, second->entry->id)
                                : strcmp(first->path, second->path);
}

static void deal_cards(arena *memory, report *found, const map *troubled) {
    for (size_t i = 0; i < stagedb_list_count(found->entries); i++) {
        const stagedb_entry *entry = stagedb_list_entry(found->entries, i);
        report_card *source = entry->path != NULL ? map_get(troubled, entry->path) : NULL;
        report_card card = {CARD_GOOD, entry->path, .entry = entry};
        if (source != NULL) {
            source->entry = entry;
            card = *source;
        }
        card.state = entry->is_stale ? CARD_FAILED : card.state;
        ARRAY_PUSH(memory, &found->cards, card);
    }
    for (size_t i = 0; i < troubled->entries.count; i++) {
        const report_card *source = troubled->entries.items[i].value;
        if (source->entry == NULL) {
            ARRAY_PUSH(memory, &found->cards, *source);
        }
    }
    ARRAY_SORT(&found->cards, compare_cards);
}

stagedb_status report_gather(arena *memory, stagedb_catalog *catalog, const char *language,
                             report *found, stagedb_error *error) {
    *found = (report){0};
    stagedb_query all = STAGEDB_QUERY_INIT;
    all.language = language;
    map troubled = {0};
    stagedb_status status = stagedb_catalog_select(catalog, &all, &found->entries, error);
    if (status == STAGEDB_OK) {
        status = read_problems(memory, catalog->db, &troubled, error);
    }
    if (status == STAGEDB_OK) {
        deal_cards(memory, found, &troubled);
    }
    return status;
}

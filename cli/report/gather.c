/* Joins the catalog's stages with the ledger's problems. */
#include "cli/report/report.h"

#include <string.h>

#include "base/program/diagnostic.h"
#include "base/program/map.h"
#include "base/program/path.h"
#include "models/schema.h"

static stagedb_status read_entries(const invocation *call, report *found, stagedb_error *error) {
    stagedb_query all = STAGEDB_QUERY_INIT;
    all.language = option_text(call, "language", NULL);
    stagedb_catalog *catalog = NULL;
    stagedb_status status = command_open_catalog(call, &catalog, error);
    if (status == STAGEDB_OK) {
        status = stagedb_catalog_select(catalog, &all, &found->entries, error);
    }
    stagedb_catalog_close(catalog);
    return status;
}

/* A card for each source that has problems, by its path. A pack has no ledger. */
static stagedb_status read_problems(const invocation *call, map *troubled, stagedb_error *error) {
    database *db = NULL;
    stagedb_status status = command_open_database(call, &db, error);
    size_t count = 0;
    const ledger_diagnostic *problems = NULL;
    if (status == STAGEDB_OK) {
        problems =
            catalog_is_pack(db) ? NULL : ledger_select_diagnostics(db, NULL, call->memory, &count);
        status = database_check(db, error);
    }
    database_close(db);
    for (size_t i = 0; i < count && status == STAGEDB_OK; i++) {
        report_card *card = map_get(troubled, problems[i].source);
        if (card == NULL) {
            card = ARENA_NEW(call->memory, report_card, 1);
            *card = (report_card){CARD_WARNED, problems[i].source, .problems = &problems[i]};
            map_put(call->memory, troubled, card->path, card);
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

stagedb_status report_gather(const invocation *call, report *found, stagedb_error *error) {
    const char *shown = call->names_store_alone ? call->store : call->folder;
    const char *real = path_real(call->memory, shown);
    *found = (report){.title = path_name(real != NULL ? real : shown)};
    map troubled = {0};
    stagedb_status status = read_entries(call, found, error);
    if (status == STAGEDB_OK) {
        status = read_problems(call, &troubled, error);
    }
    if (status == STAGEDB_OK) {
        deal_cards(call->memory, found, &troubled);
    }
    return status;
}

/* What the report shows: a store's stages, joined with its problems. */
#ifndef WEB_REPORT_GATHER_H
#define WEB_REPORT_GATHER_H

#include <stagedb/catalog.h>

#include "base/program/memory.h"
#include "models/ledger.h"

/* In the order of the page. */
typedef enum card_state {
    CARD_FAILED,
    CARD_WARNED,
    CARD_GOOD,
    CARD_STATE_COUNT,
} card_state;

/* A stage, or a file that is none and has problems. */
typedef struct report_card {
    card_state state;
    const char *path;           /* NULL in a pack */
    const stagedb_entry *entry; /* NULL for such a file */
    const ledger_diagnostic *problems;
    size_t problem_count;
} report_card;

typedef struct report {
    stagedb_list *entries;    /* the caller destroys it, also after a failure */
    ARRAY(report_card) cards; /* by state, and then by id */
} report;

/* `language` may be NULL. */
stagedb_status report_gather(arena *memory, stagedb_catalog *catalog, const char *language,
                             report *found, stagedb_error *error);

#endif

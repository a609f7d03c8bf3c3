/* The report: one page that shows every stage and every problem of a store. */
#ifndef CLI_REPORT_REPORT_H
#define CLI_REPORT_REPORT_H

#include "cli/catalog.h"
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
    const char *title;
    stagedb_list *entries;    /* the caller destroys it, also after a failure */
    ARRAY(report_card) cards; /* by state, and then by id */
} report;

stagedb_status report_gather(const invocation *call, report *found, stagedb_error *error);

/* Pictures are embedded until they add up to `picture_budget` bytes, and linked after that. */
buffer report_page(arena *memory, const report *found, size_t picture_budget);

extern const char report_style[], report_script[];

#endif

/* Turning a stagedb_query into SQL that reads few rows.
 *
 * Each filter but the search is a set of stages. There are two ways to a sorted page of matches:
 *
 *   gather   take the smallest set, probe the others for each member, and sort what is left
 *   walk     go down the sort order, probe every set for each stage, and stop at a full page
 *
 * Walking wins when many stages match. SQLite cannot know how many do, but label_counts does. If
 * the matches bunch at the far end of the order, the walk gives up early and gathering takes over.
 * Either way the work is bounded by the smallest set, not by the catalog. */
#ifndef MODELS_CATALOG_PLAN_H
#define MODELS_CATALOG_PLAN_H

#include "models/catalog/catalog.h"

enum {
    MOST_FILTERS = 2 * STAGEDB_MOST_FILTERS + 6,
    /* A search or a range of numbers is taken to match one stage in this many. */
    UNKNOWN_SHARE = 4,
};

typedef struct filter {
    const char *select; /* gives a column `stage` */
    sql_value values[3];
    size_t value_count;
    int64_t size;
    bool is_size_exact, is_difficulty;
} filter;

typedef struct plan {
    stagedb_query asked;
    database *db;
    arena *scratch;
    filter filters[MOST_FILTERS]; /* the smallest first */
    size_t filter_count;
    const char *search; /* folded; or NULL */
} plan;

/* Fills in defaults for a caller's query, which may be NULL, checks it, and readies the catalog. */
stagedb_status query_accept(stagedb_catalog *catalog, const stagedb_query *given,
                            stagedb_query *asked, stagedb_error *error);

/* Whether an id is all that the query filters by. */
bool query_is_look_up(const stagedb_query *asked);

/* Finds the filters and their sizes. Call it within the transaction that will use the plan. */
void plan_start(plan *route, database *db, const stagedb_query *asked, arena *scratch);

/* Whether every stage matches. */
bool plan_is_unfiltered(const plan *route);

/* These append a SELECT of a column `stage`. The first gives every match of a plan that has
 * filters, in no order. */
void plan_add_matches(const plan *route, query *builder);
void plan_add_gather(const plan *route, query *builder);

/* How many stages a walk should look at before it gives up: 0 if gathering is better at once, and
 * INT64_MAX if it cannot fail. */
int64_t plan_walk_length(const plan *route);
void plan_add_walk(const plan *route, int64_t length, query *builder);

#endif

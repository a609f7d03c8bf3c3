/* Catalogs filled by code, with no models or blobs behind them. */
#ifndef TESTS_SUPPORT_CATALOG_FIXTURE_H
#define TESTS_SUPPORT_CATALOG_FIXTURE_H

#include "models/course.h"
#include "tests/support/scratch.h"

/* These create the store's folder and catalog if need be, and end the process if they fail. */
database *open_catalog_writer(const char *store);
void commit_or_give_up(database *db);
stagedb_catalog *open_catalog(const char *store);
stagedb_list *select_entries(stagedb_catalog *catalog, const stagedb_query *filters);

/* A stage with one name and nothing else. */
stage_content plain_stage(arena *memory, const char *id, const char *name);

/* The same stage for the same number, as in a large library of players' stages: 20 worlds, which
 * begin the ids; "tag0" to "tag49", the lower the commoner; 1,000 authors; difficulties up to 9 or
 * none; the properties "music" and "laps"; an English name, and a Japanese one for every third. */
stage_content numbered_stage(arena *memory, uint32_t number);

/* Puts the stages numbered from 0 to `count` - 1. */
void fill_catalog(const char *store, uint32_t count);

/* The ids that a query gives, each followed by a space. */
const char *selected_ids(arena *memory, stagedb_catalog *catalog, const stagedb_query *filters);

#endif

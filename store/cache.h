/* The cache of imports: get and put by key. It stands without the catalog.
 *
 * A key's manifest holds the results of the last few imports under it. They differ in the other
 * files that each read, which the caller compares with what is there now. */
#ifndef STORE_CACHE_H
#define STORE_CACHE_H

#include "store/store.h"

enum {
    /* Under one key: enough for a few branches, or for copies of a stage with other textures. */
    RESULTS_KEPT = 16,
};

typedef ARRAY(import_result) import_results;

/* Newest first. */
import_results cache_get(const store *opened, arena *memory, content_hash key);

/* Ask this before using one of them. */
bool cache_has_files(store *opened, const import_result *result);

/* Moves a result's files from the importer's `folder` into the store, and adds it under the key. */
stagedb_status cache_put(store *opened, content_hash key, const import_result *result,
                         const char *folder, stagedb_error *error);

#endif

/* The cache of imports, which stands without the database.
 *
 * An input key covers the models' bytes, the settings and the importer. Its manifest holds the
 * results of the last few imports under that key, each with the other files that it read. */
#ifndef DAEMON_PIPELINE_CACHE_H
#define DAEMON_PIPELINE_CACHE_H

#include "daemon/pipeline/work.h"
#include "protocol/protocol.h"

/* Hashes the work's models into its input key, or adds an error. */
void cache_compute_key(sync_state *sync, work *item);

/* The input key, together with the importer's time and memory and the models' stamps. */
content_hash cache_attempt_key(const sync_state *sync, work *item);

/* Whether the files that a result read, other than the models, are as they were. */
bool cache_inputs_hold(sync_state *sync, work *item, const import_result *result);

/* Finds a result whose inputs are as they were, and whose files are all in the store. */
bool cache_find(sync_state *sync, work *item, import_result *result);

/* Remembers that the importer crashed or went past a limit, with this problem. A busy machine can
 * cause that, so it holds only until a model is touched or a limit is changed. */
void cache_add_breakdown(sync_state *sync, work *item, const diagnostic *problem,
                         const char *folder);

/* Whether the importer read the same models as were hashed for the key. */
bool cache_result_fits(const work *item, const import_result *result);

/* Makes the work depend on the files that a result read. */
void cache_adopt_inputs(sync_state *sync, work *item, const import_result *result);

/* Moves a new result's files from `folder` into the store, and adds it to the manifest. */
stagedb_status cache_add(sync_state *sync, work *item, const import_result *result,
                         const char *folder, stagedb_error *error);

#endif

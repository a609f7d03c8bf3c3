/* What every stage depends on: the project's settings and the importer's version. */
#ifndef DAEMON_PIPELINE_PROJECT_H
#define DAEMON_PIPELINE_PROJECT_H

#include "daemon/pipeline/child.h"
#include "daemon/pipeline/state.h"

#define IMPORTER_NAME "stagedb-import"

/* Reads a folder's stagedb.yaml, or gives the defaults. Returns its path in the folder, or NULL
 * if there is none. `digest` may be NULL. */
const char *project_read(arena *memory, const char *root, project_config *project,
                         diagnostics *problems, content_hash *digest);

/* The importer takes a few milliseconds to start, so it is asked early and heard later. It is not
 * asked while the pipeline's last answer still holds. */
stagedb_status importer_version_ask(sync_state *sync, child *question, stagedb_error *error);
stagedb_status importer_version_hear(sync_state *sync, child *question, stagedb_error *error);

/* Loads the settings, and makes every source pending if they or the importer have changed. False
 * if the file is being written. */
bool project_load(sync_state *sync);

#endif

/* Making sure that the stage folder is there, before its stages are taken for deleted. */
#ifndef DAEMON_PIPELINE_ROOT_H
#define DAEMON_PIPELINE_ROOT_H

#include "daemon/pipeline/state.h"

/* Finds the folder's real path. Call it before the store is opened, which would create one. */
stagedb_status root_open(sync_state *sync, stagedb_error *error);

/* Checks it against the folder that the store was last built from, and records it. `*is_new` says
 * whether it is another folder. */
stagedb_status root_record(sync_state *sync, bool *is_new, stagedb_error *error);

#endif

/* Comparing the stage folder with the ledger. */
#ifndef DAEMON_PIPELINE_SURVEY_H
#define DAEMON_PIPELINE_SURVEY_H

#include "daemon/pipeline/state.h"

/* Records what is now at and below the scopes, and makes pending whatever that may affect. */
stagedb_status survey_scopes(sync_state *sync, const text_list *scopes, stagedb_error *error);

/* Makes pending every source, and every file that could be one. */
void survey_wake_all(sync_state *sync);

#endif

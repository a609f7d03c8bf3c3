/* A stage's par time in the catalog, and its search in the ledger.
 *
 * Putting a stage either carries over the answer for its gameplay hash, or makes its search pending
 * in the same transaction. So a par never stands beside another hash, and a kill loses no work. */
#ifndef DAEMON_PUBLISH_PAR_H
#define DAEMON_PUBLISH_PAR_H

#include "daemon/publish/outcome.h"
#include "models/stage.h"

/* Gives a stage that is about to be put its par, or its work the warning, if either is known. */
void par_carry_over(store *opened, work *item, stage_content *stage);

/* Keeps a stale stage from being lost with the file of its par. */
void par_drop_if_lost(const store *opened, const char *id);

void par_forget(const store *opened, const char *id);

/* These end a pending search. The second gives false unless there is a warning to tell of. */
void par_record(store *opened, ledger_search *search, double time, buffer replay,
                sync_event *event);
bool par_record_none(store *opened, ledger_search *search, const project_config *project,
                     sync_event *event);

#endif

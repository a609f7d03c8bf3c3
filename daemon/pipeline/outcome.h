/* Recording in the ledger how a work has ended, and telling the listener. */
#ifndef DAEMON_PIPELINE_OUTCOME_H
#define DAEMON_PIPELINE_OUTCOME_H

#include "daemon/pipeline/work.h"
#include "models/change.h"

/* Stores the work's diagnostics and subscriptions, queues its event, and closes it. */
void outcome_record(sync_state *sync, work *item, put_outcome change);

#endif

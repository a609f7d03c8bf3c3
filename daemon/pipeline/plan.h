/* Deciding what each pending source is, and what it wants. */
#ifndef DAEMON_PIPELINE_PLAN_H
#define DAEMON_PIPELINE_PLAN_H

#include "daemon/pipeline/work.h"

/* Takes up every pending source that this sync has not, and settles the ids. What is no longer a
 * source is dropped. Each of the others is left as an open work, or closed to wait. */
void plan_pending(sync_state *sync);

#endif

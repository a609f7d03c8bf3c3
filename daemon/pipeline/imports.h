/* Turning planned stages into published ones, from the cache or through importers. */
#ifndef DAEMON_PIPELINE_IMPORTS_H
#define DAEMON_PIPELINE_IMPORTS_H

#include "daemon/pipeline/state.h"

/* Brings every open work that is not a course to an end, unless the sync yields and parks its jobs.
 */
void imports_run(sync_state *sync);

#endif

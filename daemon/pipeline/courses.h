/* Checking a course against the stages that there are. */
#ifndef DAEMON_PIPELINE_COURSES_H
#define DAEMON_PIPELINE_COURSES_H

#include "daemon/pipeline/work.h"

/* Whether one of its stages is missing only because that is still pending. */
bool course_awaits_a_stage(sync_state *sync, work *item);

/* Adds an error for each entry that names no stage, and subscribes to all of them, so that the
 * course is checked again when one comes or goes. */
void course_check_entries(sync_state *sync, work *item);

#endif

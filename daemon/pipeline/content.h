/* A work, in the form that the catalog's models take. */
#ifndef DAEMON_PIPELINE_CONTENT_H
#define DAEMON_PIPELINE_CONTENT_H

#include <stagedb/stage.h>

#include "daemon/pipeline/work.h"
#include "models/course.h"
#include "protocol/protocol.h"

/* The result points into the work and into the open stage. */
stage_content content_of_stage(work *item, const import_result *result, const stagedb_stage *stage);
course_content content_of_course(work *item);

#endif

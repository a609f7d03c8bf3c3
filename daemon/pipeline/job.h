/* One run of the importer. */
#ifndef DAEMON_PIPELINE_JOB_H
#define DAEMON_PIPELINE_JOB_H

#include "daemon/pipeline/child.h"
#include "daemon/pipeline/work.h"
#include "protocol/protocol.h"

typedef struct import_job {
    work *item;
    content_hash key;
    const char *folder; /* for its output */
    child *process;
    bool has_answer;
    import_result result;
    double last_check;
    bool is_resumed;
    uint64_t side_file_changes; /* the pipeline's count when it started */
} import_job;

/* Gives NULL, with the failure published, if the importer cannot be started. */
import_job *job_start(sync_state *sync, work *item);

/* Leaves a job that is in mid-import running for a later sync. */
bool job_can_be_parked(const import_job *job);
void job_park(sync_state *sync, const import_job *job);

/* Takes back the work's parked job, or gives NULL. */
import_job *job_resume(sync_state *sync, work *item);

/* Never waits. It cuts the import short if its files have changed meanwhile. */
bool job_has_ended(sync_state *sync, import_job *job);

/* Caches and publishes what an ended job has made. */
void job_finish(sync_state *sync, import_job *job);

/* Ends a job that is still running, and leaves its stage pending. */
void job_abandon(import_job *job);

/* Ends the importers that were kept for further jobs. */
void job_dismiss_importers(sync_state *sync);

#endif

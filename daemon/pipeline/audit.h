/* Finding what is missing from the store, or damaged. The sync then makes it again. */
#ifndef DAEMON_PIPELINE_AUDIT_H
#define DAEMON_PIPELINE_AUDIT_H

#include "daemon/pipeline/state.h"

/* Hashes every blob, preview and texture, and deletes those that do not match their names. */
void audit_remove_damaged(sync_state *sync);

/* Makes pending each stage that uses a file which is not there. */
void audit_find_missing(sync_state *sync);

/* Whether the catalog's version of a stage uses such a file, and so is not worth keeping. */
bool audit_stage_has_lost_files(sync_state *sync, const char *id);

/* Whether a file of a store or a pack holds the bytes that its name promises. */
bool audit_file_is_whole(const char *path);

#endif

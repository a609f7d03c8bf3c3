/* Writing outcomes into the catalog.
 *
 * The order makes a stage whole or absent after any crash: its files reach the disk, then their
 * names do, and then one transaction adds its rows and ends its being pending. */
#ifndef DAEMON_PIPELINE_PUBLISH_H
#define DAEMON_PIPELINE_PUBLISH_H

#include "daemon/pipeline/work.h"
#include "protocol/protocol.h"

/* These end a work. If its files have changed meanwhile it stays pending instead. */

/* With an importer's result, good or bad. Gives false, and leaves the work open, if the blob does
 * not open. */
bool publish_result(sync_state *sync, work *item, const import_result *result);

/* With nothing but its problems. A last good version stays, and is marked stale. */
void publish_problems(sync_state *sync, work *item);

/* With its course, or else its problems. */
void publish_course(sync_state *sync, work *item);

bool publish_has(sync_state *sync, bool is_course, const char *id);
void publish_removal(sync_state *sync, bool is_course, const char *id);

/* Commits, tells the listener, and begins the next transaction. */
void publish_commit(sync_state *sync);

/* Likewise, but seldom enough that a large build is not slowed by it. */
void publish_commit_if_due(sync_state *sync);

#endif

/* What other writers did to the store between two syncs of the daemon.
 *
 * A `build` beside the daemon may publish a change first, as the Blender add-on's always does. The
 * daemon then finds nothing to do, but whoever follows its events must still hear of it. */
#ifndef DAEMON_PIPELINE_PEERS_H
#define DAEMON_PIPELINE_PEERS_H

#include <stagedb/catalog.h>

#include "base/program/map.h"
#include "daemon/pipeline/sync.h"

/* The store as the last sync left it. Zeroed, nothing is known. */
typedef struct peers {
    bool is_known;
    stagedb_cursor seen;
    map failed; /* by path */
    arena memory;
} peers;

/* Gives the listener an event for each stage that has changed since, and each source that has begun
 * to fail. Says whether anything differs. Call these two while holding the store's lock. */
bool peers_catch_up(peers *known, database *db, const sync_listener *listener);
void peers_remember(peers *known, database *db);

void peers_forget(peers *known);

#endif

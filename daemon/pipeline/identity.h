/* Who holds each id. Stages and courses have ids of their own.
 *
 * That is decided before any import, so it does not depend on which import ends first, or fails.
 * The holder keeps an id for as long as it wants it. A free id goes to a file that has just asked,
 * as a moved stage has, before one that was refused; and among equals to the first by path. */
#ifndef DAEMON_PIPELINE_IDENTITY_H
#define DAEMON_PIPELINE_IDENTITY_H

#include "daemon/pipeline/work.h"

/* Notes that a source has asked for an id or let go of it. Accepts a NULL id. */
void identity_dispute(sync_state *sync, bool is_course, const char *id);

/* The same for every stage in the catalog, so that one which no file makes is removed. */
void identity_dispute_all(sync_state *sync);

/* Gives each disputed id a holder, and removes from the catalog what has none. */
void identity_settle(sync_state *sync);

/* Whether the source holds its id, and the catalog has a version under it. */
bool identity_is_published(sync_state *sync, const ledger_source *source);

bool identity_is_held_by(sync_state *sync, work *item);

/* Adds an error if another file holds the work's id. */
void identity_check(sync_state *sync, work *item);

#endif

/* Imports that go on between two syncs, so that a long or hung one holds up no other stage.
 *
 * Their sources stay pending. The next sync plans them again, and takes an import back only if it
 * would have started the very same one. */
#ifndef DAEMON_PIPELINE_PARKING_H
#define DAEMON_PIPELINE_PARKING_H

#include "base/hash.h"
#include "daemon/pipeline/child.h"

typedef struct parked_import {
    content_hash conditions; /* all that it was started with */
    const char *folder;      /* for its output; NULL once it is taken back */
    child process;           /* with nothing unsent, and nothing heard */
    uint64_t side_file_changes;
} parked_import;

/* Zeroed, it is empty. */
typedef struct parking {
    arena memory;
    ARRAY(parked_import) imports;
} parking;

void parking_add(parking *lot, parked_import import);

/* The folder's name lasts until parking_clear. */
bool parking_take(parking *lot, content_hash conditions, parked_import *import);

/* Ends the imports that nobody has taken back. */
void parking_clear(parking *lot);

#endif

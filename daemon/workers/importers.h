/* The importer's processes, and what is known of them from one sync to the next.
 *
 * An import can go on between two syncs, parked, so that a long or hung one holds up no other
 * stage. Its source stays pending. The next sync plans that again, and takes the import back only
 * if it would have started the very same one. */
#ifndef DAEMON_WORKERS_IMPORTERS_H
#define DAEMON_WORKERS_IMPORTERS_H

#include "base/hash.h"
#include "daemon/workers/blender.h"
#include "daemon/workers/child.h"

typedef struct parked_import {
    content_hash conditions; /* all that it was started with */
    const char *folder;      /* for its output; NULL once it is taken back */
    child process;           /* with nothing unsent, and nothing heard */
    uint64_t side_file_changes;
} parked_import;

typedef struct importer_kind {
    ARRAY(child *) idle; /* in the memory of one sync */
    child warm;          /* kept between syncs */
    int64_t warm_stamp;  /* of the programs that it runs */
} importer_kind;

/* Zeroed, it has none. */
typedef struct importers {
    content_hash version;
    int64_t program_stamp; /* when that was asked */
    child question;
    uint64_t side_file_changes; /* counts the touches of TOPIC_SIDE_FILES */

    blender_install blender;
    bool stays_warm;
    importer_kind kinds[2];  /* without and with Blender */
    text_list spare_folders; /* for output, and empty; in the memory of one sync */
    uint64_t folders_made;

    arena parking;
    ARRAY(parked_import) parked;
} importers;

/* The importer takes a few milliseconds to start, so it is asked its version early and heard later.
 * It is not asked while the last answer still holds. */
stagedb_status importers_ask_version(importers *pool, arena *memory, stagedb_error *error);
stagedb_status importers_hear_version(importers *pool, arena *memory, stagedb_error *error);

/* An idle importer or a new one, which has `seconds` for each answer. */
stagedb_status importers_take(importers *pool, arena *memory, bool with_blender, double seconds,
                              child **process, stagedb_error *error);
void importers_give_back(importers *pool, arena *memory, bool with_blender, child *process);

/* Ends those that are idle. With `stays_warm` it keeps or starts one, and another with Blender
 * while a stage uses that. Call it at the end of each sync. */
void importers_dismiss(importers *pool);

void importers_park(importers *pool, parked_import import);

/* The folder's name lasts until importers_clear_parked. */
bool importers_unpark(importers *pool, content_hash conditions, parked_import *import);

/* Ends the imports that nobody has taken back. */
void importers_clear_parked(importers *pool);

/* Ends all that there are between two syncs. */
void importers_close(importers *pool);

#endif

/* The store on the disk, opened to write. One process at a time has it open.
 *
 * A failure is sticky, as the catalog's is: after the first, nothing more is committed. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "base/program/map.h"
#include "sql/database.h"
#include "store/layout.h"

typedef enum catalog_check {
    CHECK_IF_DISTURBED,
    CHECK_ALWAYS,
    CHECK_HAS_FAILED, /* the caller has already found it damaged */
} catalog_check;

typedef struct store_options {
    const char *path;
    catalog_check check;
    /* Hears of what happens to the store itself, such as a repair. */
    void (*notice)(void *user, const char *message);
    void *user;
} store_options;

typedef struct store {
    arena *memory;
    store_options options;
    const char *path; /* real */
    int lock;
    database *db; /* in a transaction */
    stagedb_error failure;
    store_seal seal;
    map unflushed; /* the paths of files and folders */
    bool catalog_was_disturbed, folders_were_disturbed, log_was_lost;
    bool catalog_was_replaced;
} store;

/* Waits for the lock, and creates what is missing. A catalog that is damaged is replaced by one
 * with only what could not be built again. Close the store even after a failure. */
bool store_open(arena *memory, store_options options, store *opened);

/* Gives the first failure: STAGEDB_ERROR_DAMAGED if that calls for making the catalog anew.
 * `is_sound` says that the writer has made up for any disturbance, so the store can be sealed. */
stagedb_status store_close(store *opened, bool is_sound, stagedb_error *error);

/* Records a failure, unless there is one already. Says whether all is well. */
bool store_accept(store *opened, stagedb_status status, const stagedb_error *error);

/* False after a failure, or once asked to stop. */
bool store_can_continue(store *opened);

void store_notice(const store *opened, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whether anybody but a writer has changed the store. It takes no lock, and is cheap. */
bool store_is_disturbed(const char *path);

char *store_path(const store *opened, arena *memory, const char *folder, const char *name);
char *store_artifact_path(const store *opened, arena *memory, const import_artifact *artifact);

/* The names of our files in one of its folders. */
text_list store_list(const store *opened, arena *memory, const char *folder);

/* Removes what the importers of a killed writer have left. */
void store_clear_incoming(const store *opened);

/* Whether a file is there and whole, so that rows may name it. One that no row names yet may have
 * been torn by a power cut. */
bool store_keep(store *opened, const import_artifact *artifact);

/* Moves a finished file from an importer's folder into place. */
stagedb_status store_take(store *opened, const char *folder, const import_artifact *artifact,
                          stagedb_error *error);

/* Puts the taken files and their names on the disk. */
bool store_flush(store *opened);

/* Flushes, then commits, and begins the next transaction. That order is what makes a stage whole or
 * absent after any crash. */
bool store_commit(store *opened);

/* Says that the changes to the store's folders so far were this writer's own. */
void store_accept_folders(store *opened);

#endif

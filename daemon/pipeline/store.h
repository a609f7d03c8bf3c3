/* The store on the disk, opened to write. One process at a time has it open. */
#ifndef DAEMON_PIPELINE_STORE_H
#define DAEMON_PIPELINE_STORE_H

#include "models/store.h"
#include "protocol/protocol.h"
#include "sql/database.h"

/* What a store has beyond a pack. */
#define STORE_MANIFESTS "manifests"
#define STORE_INCOMING "incoming" /* importers write here */
#define STORE_LOCK "writer.lock"  /* also holds the seal */
#define STORE_DAEMON_LOCK "daemon.lock"

/* The store's stamps as the last writer left them. If they differ now, somebody else has been at
 * it, or that writer did not finish. */
typedef struct store_seal {
    int64_t catalog, folders;
    int64_t log; /* which files SQLite's log and its index are, whatever they hold */
} store_seal;

typedef enum catalog_check {
    CHECK_IF_DISTURBED,
    CHECK_ALWAYS,
    CHECK_HAS_FAILED, /* the caller has already found it damaged */
} catalog_check;

typedef struct store {
    arena *memory;
    const char *path; /* real */
    int lock;
    database *db;
    store_seal seal;
    bool has_new_files[ARTIFACT_KIND_COUNT];

    bool catalog_was_disturbed, folders_were_disturbed, log_was_lost;
    bool catalog_was_replaced;
} store;

/* Waits for the lock, and creates what is missing. A catalog that is damaged is replaced by an
 * empty one. Close the store even after a failure. */
stagedb_status store_open(arena *memory, const char *path, catalog_check check, store *opened,
                          stagedb_error *error);

/* Removes what the importers of a killed writer have left. */
void store_clear_incoming(const store *opened);

/* Whether a failure of the catalog calls for making it anew. */
bool store_catalog_is_at_fault(const store *opened, stagedb_status status);

/* `is_sound` says that the writer has made up for any disturbance, so the store can be sealed. */
void store_close(store *opened, bool is_sound);

/* Whether anybody but a writer has changed the store. It takes no lock, and is cheap. */
bool store_is_disturbed(const char *path);

/* "blobs" and so on. */
const char *artifact_folder(artifact_kind kind);

char *store_path(const store *opened, arena *memory, const char *folder, const char *name);
char *store_artifact_path(const store *opened, arena *memory, const import_artifact *artifact);

/* The names in one of its folders that begin with a hash. Anything else there is not ours. */
text_list store_list(const store *opened, arena *memory, const char *folder);

/* Moves a finished file from `folder` into place, once its bytes are on the disk. */
stagedb_status store_take(store *opened, const char *folder, const import_artifact *artifact,
                          stagedb_error *error);

/* Puts the names of the taken files on the disk too. Call it before committing rows that use them.
 */
stagedb_status store_flush(store *opened, stagedb_error *error);

/* Says that the changes to the store's folders so far were this writer's own. */
void store_accept_folders(store *opened);

#endif

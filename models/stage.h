/* Putting, loading and removing stages.
 *
 * Call what writes within a transaction. Failures stick to the connection (sql/database.h). */
#ifndef MODELS_STAGE_H
#define MODELS_STAGE_H

#include "models/change.h"
#include "models/stage_content.h"

/* For selecting rows: model_find(db, &stage_model, SQL("WHERE id = ?", id), memory, &row). */
extern const model stage_model;

/* Without `digest`. */
extern const model listed_stage_model;

/* Adds a stage, or replaces the one of its id. */
put_outcome stage_put(database *db, const stage_content *stage);

/* Puts it again with another par, or with none. */
void stage_set_par(database *db, const char *id, stage_par par);

/* Keeps a stage as the last good version of the file at `path`, or of its own file if that is NULL.
 * Says whether that changed anything. Putting the stage makes it fresh again. */
bool stage_mark_stale(database *db, const char *id, const char *path);
void stages_mark_stale(database *db);

int64_t stage_count(database *db);

/* In their order. */
text_span stage_ids(database *db, arena *memory);

/* These say whether the stage was there. */
bool stage_exists(database *db, const char *id);
bool stage_remove(database *db, const char *id);
bool stage_load(database *db, const char *id, arena *memory, stage_content *stage);

/* Whether a stage that was loaded is as it was put. */
bool stage_matches_digest(const stage_content *stage);

/* In a store of 0.1.0 a digest covers several textures in an order that is kept nowhere. */
void stages_renew_digests(database *db);

typedef struct store_file {
    const char *stage; /* the id of a stage that uses it */
    const char *file;
} store_file;

/* A cursor of store_file: the files of one stage, or of all if `id` is NULL. */
cursor store_files_scan(database *db, const char *id);

#endif

/* The feed that tells games what has changed. Putting and removing stages and courses feed it. */
#ifndef MODELS_CHANGE_H
#define MODELS_CHANGE_H

#include <stagedb/catalog.h>

#include "sql/model.h"

enum {
    CHANGES_KEPT = 16384,
};

typedef enum put_outcome {
    PUT_IDENTICAL, /* nothing was written; also the answer after a failure */
    PUT_ADDED,
    PUT_UPDATED,
} put_outcome;

/* False after a failure. */
bool change_record(database *db, stagedb_change_kind kind, bool is_course, const char *id);

/* Records an addition or an update, and says which. */
put_outcome change_record_put(database *db, bool was_there, bool is_course, const char *id);

/* The cursor of a reader that has seen everything. */
stagedb_cursor changes_latest(database *db);

/* The net change to each id between two cursors, or else one START_OVER. Call it within the
 * transaction that `latest` came from. */
stagedb_change *changes_between(database *db, stagedb_cursor seen, stagedb_cursor latest,
                                arena *memory, size_t *count);

/* Tells the holder of any earlier cursor to start over. */
void changes_start_over(database *db);

#endif

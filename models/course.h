/* A course: an ordered list of stage ids. An entry that names no stage is kept, and joins its
 * stage whenever that is there. The rules of models/stage.h hold here too. */
#ifndef MODELS_COURSE_H
#define MODELS_COURSE_H

#include "models/stage.h"

typedef struct course_row {
    int64_t key;      /* 0 lets course_put choose; it always sets `digest` */
    const char *id;   /* unique */
    const char *path; /* relative to the folder; NULL in a pack */
    bool is_stale;
    uint64_t digest;
} course_row;

typedef struct course_content {
    course_row row;
    titles titles; /* without any name, a course is called by its id */
    text_span stages;
} course_content;

typedef struct course_entry {
    int64_t course;   /* its key */
    int64_t position; /* from 0 */
    const char *stage_id;
} course_entry;

extern const model course_model, course_entry_model;

put_outcome course_put(database *db, const course_content *course);
bool course_mark_stale(database *db, const char *id, const char *path);
text_span course_ids(database *db, arena *memory);
bool course_remove(database *db, const char *id);
bool course_load(database *db, const char *id, arena *memory, course_content *course);

/* Whether a course that was loaded is as it was put. */
bool course_matches_digest(const course_content *course);

typedef struct catalog_visitor {
    void *user;
    /* What they are given, and `memory`, last for the call. */
    void (*stage)(void *user, stage_content *stage, arena *memory);
    void (*course)(void *user, course_content *course);
    bool wants_only_stale;
    stagedb_allocator allocator;
} catalog_visitor;

/* Loads each stage and then each course, in the order of their ids. One that does not load ends the
 * visit as the connection's failure or, outside a transaction, is passed over. */
void catalog_visit(database *db, const catalog_visitor *visitor);

/* Fails `db`, for a stage or a course whose rows are damaged. */
void catalog_refuse_rows(database *db, const char *id);

#endif

/* Writing outcomes into the catalog. One transaction adds a stage's rows and ends its being
 * pending. */
#ifndef DAEMON_PUBLISH_PUBLISH_H
#define DAEMON_PUBLISH_PUBLISH_H

#include "daemon/publish/outcome.h"

typedef struct publish_counts {
    size_t published; /* stages added or updated */
    size_t reused;    /* those of them that needed no importer */
    size_t removed;
} publish_counts;

/* Start one with its first five fields. */
typedef struct publisher {
    store *store;
    publish_counts *counts;
    event_handler *tell; /* called once a change is committed */
    void *user;
    double saved_at; /* see sync_request */

    ARRAY(sync_event) events; /* waiting for their commit */
    double last_commit, commit_pause;
    text_list in_old_frame; /* see publish_begin_frame */
} publisher;

/* These end a work. If its files have changed meanwhile it stays pending instead. */

/* With an importer's result, good or bad. Gives false, and leaves the work open, if the blob does
 * not open. */
bool publish_result(publisher *out, work *item, const import_result *result);

/* With nothing but its problems. A last good version stays, and is marked stale. */
void publish_problems(publisher *out, work *item);

/* With its course, or else its problems. */
void publish_course(publisher *out, work *item);

void publish_removal(publisher *out, bool is_course, const char *id);

/* A catalog never serves two frames. If it holds stages in another than `target`, nothing is
 * committed between these two calls, and the second removes those that were not built again. */
void publish_begin_frame(publisher *out, stagedb_frame target);
void publish_end_frame(publisher *out, stagedb_frame target);

/* Commits, and tells of the events. */
void publish_commit(publisher *out);

/* Likewise, but seldom enough that a large build is not slowed by it. */
void publish_commit_if_due(publisher *out);

#endif

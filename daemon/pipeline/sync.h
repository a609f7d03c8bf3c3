/* One sync brings the catalog in line with the stage folder, or with some paths of it.
 *
 * `build` calls it until nothing is left to wait for, and the daemon after each burst of events.
 * It holds the store's lock while it runs. Whatever it has noticed but not finished is pending in
 * the ledger, so that the next sync carries on after a crash, a stop or a full disk. */
#ifndef DAEMON_PIPELINE_SYNC_H
#define DAEMON_PIPELINE_SYNC_H

#include "base/hash.h"
#include "base/program/diagnostic.h"
#include "daemon/pipeline/parking.h"
#include "models/ledger.h"

typedef enum event_kind {
    EVENT_ADDED,
    EVENT_UPDATED,
    EVENT_REMOVED,
    EVENT_FAILED,
    EVENT_WARNED, /* the catalog is as it was, but the warnings are new */
} event_kind;

typedef struct sync_event {
    event_kind kind;
    bool is_course;
    const char *id;     /* NULL for a file that makes neither a stage nor a course */
    const char *path;   /* NULL for what is removed */
    const char *reason; /* what changed, if the importer ran; else NULL */
    const ledger_diagnostic *problems;
    size_t problem_count;
} sync_event;

/* Any of the functions may be NULL. */
typedef struct sync_listener {
    /* Called once the change is committed. The event lasts for the call. */
    void (*event)(void *user, const sync_event *event);
    void (*progress)(void *user, size_t done, size_t total);
    /* Something that happened to the store itself, such as a repair. */
    void (*notice)(void *user, const char *message);
    /* Whether more changes to the files of a topic are expected in a moment. */
    bool (*is_busy)(void *user, const char *topic);
    /* Whether another sync is due, so that one which only waits for imports should yield. */
    bool (*wants_next_sync)(void *user);
    void *user;
} sync_listener;

/* What lasts from one sync to the next. */
typedef struct pipeline {
    const char *folder;
    const char *store;
    int jobs;             /* importers at a time; 0 for one for each core */
    double quiet_seconds; /* a file that changed this lately is left for later */
    bool lists_all_problems;
    sync_listener listener;
    struct peers *peers; /* to hear of other writers' changes too, as events; or NULL */

    /* The sync's own. */
    int64_t folder_identity;
    int64_t importer_stamp;
    content_hash importer_version;
    uint64_t side_file_changes; /* counts the touches of TOPIC_SIDE_FILES */
    parking parked;             /* to be cleared by a caller that stops after a sync has yielded */
} pipeline;

typedef struct sync_request {
    text_list scopes; /* files and folders to look at, relative to the folder */
    bool is_whole;    /* look at all of the folder instead, and see that no blob is missing */
    bool is_audit;    /* also hash the whole store, and take up every source again */
    bool retries;     /* also take up what failed through the machine's fault */
} sync_request;

typedef struct sync_report {
    size_t imported;  /* runs of the importer */
    size_t reused;    /* stages added or updated without one */
    size_t published; /* stages added or updated, in either way */
    size_t good;      /* stages that are not stale, now */
    size_t removed;
    size_t failed; /* now, whenever they first failed */

    size_t checked, damaged, missing; /* files of the store */
    bool catalog_was_damaged;

    /* After a whole sync, those that stand, in the order of their sources' paths. If there are
     * many, the warnings of sources that it did not take up are only counted, unless the pipeline
     * lists all. */
    const ledger_diagnostic *problems;
    size_t problem_count, unlisted_warnings;

    size_t sources_taken_up; /* if none, this sync left the catalog and its problems as they were */
    bool peers_have_written; /* since the last sync */
    double survey_seconds;
    text_list unsettled; /* files that were changing: sync these again in a moment */
    bool has_yielded;    /* imports are parked: sync again at once */
    bool should_retry;   /* the machine was at fault: sync with `retries` in a while */
} sync_report;

/* A stage that fails is no failure of the sync. Counts are added to what `report` holds, which
 * gets its text from `memory`. */
stagedb_status sync_folder(pipeline *line, const sync_request *request, arena *memory,
                           sync_report *report, stagedb_error *error);

/* Syncs the whole folder, and again while files are being written. Those that are still
 * unsettled after two minutes are left in the report. */
stagedb_status sync_until_settled(pipeline *line, bool is_audit, arena *memory, sync_report *report,
                                  stagedb_error *error);

#endif

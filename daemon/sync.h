/* One sync brings the catalog in line with the stage folder, or with some paths of it.
 *
 * `build` calls it until nothing is left to wait for, and the daemon after each burst of events.
 * It holds the store's lock while it runs. Whatever it has noticed but not finished is pending in
 * the ledger, so that the next sync carries on after a crash, a stop or a full disk. */
#ifndef DAEMON_SYNC_H
#define DAEMON_SYNC_H

#include "daemon/publish/peers.h"
#include "daemon/solve/searches.h"
#include "daemon/workers/imports.h"
#include "store/audit.h"

/* What lasts from one sync to the next. */
typedef struct pipeline {
    folder_options folder;
    store_options store;
    imports_options imports;
    event_handler *tell; /* called with `user` once a change is committed */
    void *user;
    bool lists_all_problems;
    peers *peers; /* to hear of other writers' changes too, as events; or NULL */

    importers pool; /* a caller that stops after a sync has yielded clears its parked imports */
    shared_cache shared; /* and finishes this in any case */
    searches pars;       /* and opens and closes this; when one of them ends, a sync is due */
    void (*search_progress)(void *user, double done, size_t total); /* or NULL */
} pipeline;

typedef struct sync_request {
    text_list scopes; /* files and folders to look at, relative to the folder */
    bool is_whole;    /* look at all of the folder instead, and see that no blob is missing */
    bool is_audit;    /* also hash the whole store, and take up every source again */
    bool retries;     /* also take up what failed through the machine's fault */
    double saved_at;  /* by clock_seconds, if more files may be about to follow; or 0 */
} sync_request;

typedef struct sync_report {
    size_t imported; /* runs of the importer */
    publish_counts stages;
    size_t good;   /* stages that are not stale, now */
    size_t failed; /* now, whenever they first failed */
    audit_counts files;
    bool catalog_was_damaged;

    /* After a whole sync, those that stand, in the order of their sources' paths. If there are
     * many, the warnings of sources that it did not take up are only counted, unless the pipeline
     * lists all. */
    const ledger_diagnostic *problems;
    size_t problem_count, unlisted_warnings;

    const char *hint; /* after a whole sync that found no stage: why, if that is known */

    size_t sources_taken_up; /* if none, this sync left the catalog and its problems as they were */
    size_t searches_pending;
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
 * unsettled after two minutes are left in the report. Then it sees the searches for par times
 * through. */
stagedb_status sync_until_settled(pipeline *line, bool is_audit, arena *memory, sync_report *report,
                                  stagedb_error *error);

#endif

/* The steps of a sync, in order. daemon/pipeline/state.h says what each is for. */
#include "daemon/pipeline/sync.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "base/program/clock.h"
#include "daemon/pipeline/audit.h"
#include "daemon/pipeline/gc.h"
#include "daemon/pipeline/identity.h"
#include "daemon/pipeline/imports.h"
#include "daemon/pipeline/job.h"
#include "daemon/pipeline/peers.h"
#include "daemon/pipeline/plan.h"
#include "daemon/pipeline/project.h"
#include "daemon/pipeline/publish.h"
#include "daemon/pipeline/root.h"
#include "daemon/pipeline/stop.h"
#include "daemon/pipeline/survey.h"
#include "daemon/pipeline/topics.h"
#include "models/stage.h"

enum {
    /* More old warnings than this would bury what is new. */
    MOST_REPEATED_PROBLEMS = 200,
};

static const double LONGEST_GC_PAUSE_SECONDS = 600;
static const double LONGEST_SETTLING_SECONDS = 120;

static bool open_store(sync_state *sync, catalog_check check) {
    stagedb_error error;
    stagedb_status status =
        store_open(sync->memory, sync->line->store, check, &sync->store, &error);
    if (!sync_accept(sync, status, &error)) {
        return false;
    }
    if (sync->store.catalog_was_replaced) {
        sync_notice(sync, "the catalog was damaged, and is made again");
        sync->report->catalog_was_damaged = true;
    }
    if (sync->line->parked.imports.count == 0) {
        store_clear_incoming(&sync->store);
    }
    sync->db = sync->store.db;
    sync->last_commit = clock_seconds();
    database_begin(sync->db);
    if (sync->line->peers != NULL &&
        peers_catch_up(sync->line->peers, sync->db, &sync->line->listener)) {
        sync->report->peers_have_written = true;
    }
    return true;
}

static bool look_at_folder(sync_state *sync, const sync_request *request) {
    stagedb_error error;
    bool is_new_folder = false;
    if (!sync_accept(sync, root_record(sync, &is_new_folder, &error), &error)) {
        return false;
    }
    const char *everything = "";
    const text_list whole = {.items = &everything, .count = 1};
    double start = clock_seconds();
    stagedb_status status =
        survey_scopes(sync, request->is_whole || is_new_folder ? &whole : &request->scopes, &error);
    sync->report->survey_seconds = clock_seconds() - start;
    return sync_accept(sync, status, &error);
}

static void look_at_store(sync_state *sync, const sync_request *request) {
    if (request->is_audit) {
        audit_remove_damaged(sync);
    }
    if (request->is_whole || sync->store.folders_were_disturbed) {
        audit_find_missing(sync);
    }
    if (request->retries) {
        ledger_touch(sync->db, TOPIC_RETRY);
    }
    /* Rows can be wrong in a file whose structure is sound. Putting them again costs no import. */
    sync->distrusts_rows = request->is_audit || sync->store.catalog_was_disturbed;
    if (sync->distrusts_rows) {
        survey_wake_all(sync);
        identity_dispute_all(sync);
    }
}

static void publish_courses(sync_state *sync) {
    for (size_t i = 0; i < sync->works.entries.count && sync_can_continue(sync); i++) {
        work *item = sync->works.entries.items[i].value;
        if (item->is_open && item->is_course) {
            publish_course(sync, item);
        }
    }
}

/* Guessing at the target could give a game stages in the wrong frame. So nothing is built, and the
 * other sources stay pending. */
static void report_broken_project(sync_state *sync) {
    work *item = work_open(sync, sync->project_path);
    item->problems = sync->project_problems;
    ledger_wake(sync->db, item->path);
    publish_problems(sync, item);
    stages_mark_stale(sync->db);
}

static void build_pending(sync_state *sync) {
    if (sync->project_problems.error_count > 0) {
        report_broken_project(sync);
        return;
    }
    plan_pending(sync);
    imports_run(sync);
    /* Stages that came or went have woken the courses that list them. */
    plan_pending(sync);
    publish_courses(sync);
}

static void collect_garbage_if_due(sync_state *sync) {
    const char *last = ledger_get_fact(sync->db, "last gc", sync->memory);
    time_t now = time(NULL);
    double pause = fmin(sync->project.gc_grace_seconds, LONGEST_GC_PAUSE_SECONDS);
    bool is_due = last == NULL || fabs((double)now - strtod(last, NULL)) >= pause;
    if (is_due && sync->works.entries.count > 0 && sync->project_problems.error_count == 0) {
        gc_report report;
        stagedb_error error;
        gc_policy policy = {sync->project.gc_grace_seconds, sync->project.cache_bytes};
        sync_accept(sync, gc_run(&sync->store, policy, &report, &error), &error);
        ledger_set_fact(sync->db, "last gc", text_format(sync->memory, "%lld", (long long)now));
        publish_commit(sync);
    }
}

static text_list failed_or_taken_up(sync_state *sync) {
    text_list paths = {0};
    text_span failed = ledger_failed_paths(sync->db, sync->memory);
    for (size_t i = 0; i < failed.count; i++) {
        if (!map_contains(&sync->works, failed.items[i])) {
            ARRAY_PUSH(sync->memory, &paths, failed.items[i]);
        }
    }
    for (size_t i = 0; i < sync->works.entries.count; i++) {
        ARRAY_PUSH(sync->memory, &paths, sync->works.entries.items[i].key);
    }
    ARRAY_SORT(&paths, text_compare_items);
    return paths;
}

static void list_problems(sync_state *sync, arena *memory) {
    sync_report *report = sync->report;
    size_t total = (size_t)model_count(sync->db, &ledger_diagnostic_model, ALL_ROWS);
    if (total <= MOST_REPEATED_PROBLEMS || sync->line->lists_all_problems) {
        report->problems =
            ledger_select_diagnostics(sync->db, NULL, memory, &report->problem_count);
    } else {
        ARRAY(ledger_diagnostic) listed = {0};
        text_list paths = failed_or_taken_up(sync);
        for (size_t i = 0; i < paths.count; i++) {
            size_t count = 0;
            const ledger_diagnostic *own =
                ledger_select_diagnostics(sync->db, paths.items[i], memory, &count);
            for (size_t j = 0; j < count; j++) {
                ARRAY_PUSH(memory, &listed, own[j]);
            }
        }
        report->problems = listed.items;
        report->problem_count = listed.count;
    }
    report->unlisted_warnings = total - report->problem_count;
}

static void fill_report(sync_state *sync, const sync_request *request, arena *memory) {
    sync_report *report = sync->report;
    report->sources_taken_up += sync->works.entries.count;
    report->should_retry =
        model_count(sync->db, &ledger_subscription_model, SQL("WHERE topic = ?", TOPIC_RETRY)) > 0;
    report->unsettled = (text_list){0};
    for (size_t i = 0; i < sync->unsettled.entries.count; i++) {
        ARRAY_PUSH(memory, &report->unsettled,
                   text_copy(memory, sync->unsettled.entries.items[i].key));
    }
    if (request->is_whole) {
        report->failed = ledger_count_failed(sync->db);
        report->good = (size_t)model_count(sync->db, &stage_model, SQL("WHERE is_stale = 0"));
        list_problems(sync, memory);
    }
    sync_can_continue(sync);
}

static void run_steps(sync_state *sync, const sync_request *request, catalog_check check,
                      child *question, arena *memory) {
    stagedb_error error;
    if (!sync_accept(sync, root_open(sync, &error), &error) ||
        !sync_accept(sync, importer_version_ask(sync, question, &error), &error) ||
        !open_store(sync, check) || !look_at_folder(sync, request)) {
        return;
    }
    look_at_store(sync, request);
    if (!sync_accept(sync, importer_version_hear(sync, question, &error), &error)) {
        return;
    }
    if (project_load(sync)) {
        build_pending(sync);
    }
    publish_commit(sync);
    if (sync_can_continue(sync)) {
        collect_garbage_if_due(sync);
    }
    if (sync->line->peers != NULL && sync_can_continue(sync)) {
        peers_remember(sync->line->peers, sync->db);
    }
    fill_report(sync, request, memory);
}

static stagedb_status sync_once(pipeline *line, const sync_request *request, catalog_check check,
                                arena *memory, sync_report *report, stagedb_error *error) {
    arena own_memory = {0};
    sync_state sync = {.memory = &own_memory, .line = line, .report = report, .store.lock = -1};
    sync.is_audit = request->is_audit;
    child question = {0};
    run_steps(&sync, request, check, &question, memory);

    child_stop(&question, 0);
    job_dismiss_importers(&sync);
    report->has_yielded = report->has_yielded && sync.failure.status == STAGEDB_OK;
    if (!report->has_yielded) {
        parking_clear(&line->parked);
    }
    for (size_t i = 0; i < sync.works.entries.count; i++) {
        work_close(sync.works.entries.items[i].value);
    }
    if (store_catalog_is_at_fault(&sync.store, sync.failure.status)) {
        sync.failure.status = STAGEDB_ERROR_DAMAGED;
    }
    store_close(&sync.store, sync.failure.status == STAGEDB_OK);
    arena_release(&own_memory);
    if (sync.failure.status != STAGEDB_OK && error != NULL) {
        *error = sync.failure;
    }
    return sync.failure.status;
}

stagedb_status sync_folder(pipeline *line, const sync_request *request, arena *memory,
                           sync_report *report, stagedb_error *error) {
    catalog_check check = request->is_audit ? CHECK_ALWAYS : CHECK_IF_DISTURBED;
    stagedb_status status = sync_once(line, request, check, memory, report, error);
    if (status == STAGEDB_ERROR_DAMAGED) {
        status = sync_once(line, request, CHECK_HAS_FAILED, memory, report, error);
    }
    return status;
}

stagedb_status sync_until_settled(pipeline *line, bool is_audit, arena *memory, sync_report *report,
                                  stagedb_error *error) {
    sync_request request = {.is_whole = true, .is_audit = is_audit, .retries = true};
    stagedb_status status = sync_folder(line, &request, memory, report, error);
    request = (sync_request){.is_whole = true};
    if (status == STAGEDB_OK && report->unsettled.count > 0 && line->listener.notice != NULL) {
        line->listener.notice(line->listener.user,
                              text_format(memory, "waiting for %s, which may not be complete yet",
                                          report->unsettled.items[0]));
    }
    double deadline = clock_seconds() + LONGEST_SETTLING_SECONDS;
    while (status == STAGEDB_OK && report->unsettled.count > 0 && !stop_requested() &&
           clock_seconds() < deadline) {
        pause_seconds(0.1);
        status = sync_folder(line, &request, memory, report, error);
    }
    return status;
}

/* The steps of a sync. run_steps has them in order. */
#include "daemon/sync.h"

#include <inttypes.h>
#include <math.h>

#include "base/program/clock.h"
#include "base/program/stop.h"
#include "daemon/plan/plan.h"
#include "daemon/scan/names.h"
#include "daemon/scan/survey.h"
#include "daemon/solve/pending.h"
#include "store/gc.h"

enum {
    /* More old warnings than this would bury what is new. */
    MOST_REPEATED_PROBLEMS = 200,
};

static const double LONGEST_SETTLING_SECONDS = 120;

/* The parts of one sync. Only this file sees them all. */
typedef struct sync_state {
    arena *memory;
    pipeline *line;
    const sync_request *request;
    sync_report *report;

    stage_folder folder;
    store store;
    project_file project;
    planner plan;
    publisher out;
} sync_state;

static bool open_store(sync_state *sync, catalog_check check) {
    pipeline *line = sync->line;
    line->store.check = check;
    if (!store_open(sync->memory, line->store, &sync->store)) {
        return false;
    }
    sync->out.last_commit = clock_seconds();
    sync->report->catalog_was_damaged |= sync->store.catalog_was_replaced;
    if (line->pool.parked.count == 0) {
        store_clear_incoming(&sync->store);
    }
    if (line->peers != NULL && peers_catch_up(line->peers, sync->store.db)) {
        sync->report->peers_have_written = true;
    }
    return true;
}

/* Compares the folder with the ledger, and makes sources pending. */
static bool survey_folder(sync_state *sync) {
    stagedb_error error;
    bool is_new = false;
    if (ledger_get_fact(sync->store.db, FACT_FOLDER_PATH, sync->memory) == NULL) {
        stages_renew_digests(sync->store.db);
    }
    stagedb_status status =
        folder_join_store(&sync->folder, sync->store.path, sync->store.db, &is_new, &error);
    if (status == STAGEDB_OK) {
        const char *everything = "";
        const text_list whole = {.items = &everything, .count = 1};
        const text_list *scopes =
            sync->request->is_whole || is_new ? &whole : &sync->request->scopes;
        double start = clock_seconds();
        status = survey_scopes(&sync->folder, scopes, &sync->line->pool.side_file_changes, &error);
        sync->report->survey_seconds = clock_seconds() - start;
    }
    return store_accept(&sync->store, status, &error);
}

/* Does the same for stages whose files in the store are missing or damaged. */
static void audit_store(sync_state *sync) {
    const sync_request *request = sync->request;
    if (request->is_audit) {
        audit_remove_damaged(&sync->store, &sync->report->files);
    }
    if (request->is_whole || sync->store.folders_were_disturbed) {
        audit_find_missing(&sync->store, &sync->report->files);
    }
    if (request->retries) {
        ledger_touch(sync->store.db, TOPIC_RETRY);
    }
    /* Nothing vouches for the ledger. Taking every source up again costs no import. */
    const store *opened = &sync->store;
    if (request->is_audit || opened->catalog_was_disturbed || opened->catalog_was_replaced) {
        survey_wake_all(sync->store.db);
        plan_dispute_all(&sync->plan);
    }
}

static content_hash import_context(const sync_state *sync) {
    const project_config *project = &sync->project.config;
    const project_limits *limits = &project->limits;
    return hash_text(text_format(
        sync->memory, "%s %d %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %d %d %d",
        sync->line->pool.version.text, (int)project->target, limits->file_bytes, limits->triangles,
        limits->objects, limits->depth, limits->triangle_budget, project->thumbnails.width,
        project->thumbnails.height, project->thumbnails.background));
}

/* If the project's settings or the importer have changed, every source is pending. */
static bool notice_new_context(sync_state *sync) {
    const char *context = text_format(
        sync->memory, "%s %d %s %zu %s", STAGEDB_VERSION, SEARCH_VERSION, import_context(sync).text,
        sync->project.problems.error_count, sync->project.digest.text);
    if (text_equal(context, ledger_get_fact(sync->store.db, "context", sync->memory))) {
        return false;
    }
    ledger_set_fact(sync->store.db, "context", context);
    survey_wake_all(sync->store.db);
    return true;
}

/* Reads each pending source, decides who holds each id, and removes what has no holder. */
static void plan_pending(sync_state *sync) {
    for (bool has_planned = true; has_planned;) {
        catalog_ids abandoned = {0};
        has_planned = plan_round(&sync->plan, &abandoned);
        for (size_t i = 0; i < abandoned.count; i++) {
            publish_removal(&sync->out, abandoned.items[i].is_course, abandoned.items[i].id);
        }
    }
}

/* Finds each stage in the cache or runs the importer, and publishes the outcome. */
static void import_stages(sync_state *sync) {
    import_batch batch = {
        .options = &sync->line->imports,
        .pool = &sync->line->pool,
        .shared = &sync->line->shared,
        .out = &sync->out,
        .context = import_context(sync),
        .retries_breakdowns = sync->request->is_audit,
    };
    imports_run(&batch, plan_open_works(&sync->plan, false));
    sync->report->imported += batch.importer_runs;
    sync->report->has_yielded = batch.has_yielded;
}

static void publish_courses(sync_state *sync) {
    work_list courses = plan_open_works(&sync->plan, true);
    for (size_t i = 0; i < courses.count && store_can_continue(&sync->store); i++) {
        publish_course(&sync->out, courses.items[i]);
    }
}

/* Guessing at the target could give a game stages in the wrong frame. So nothing is built, and the
 * other sources stay pending. */
static void report_broken_project(sync_state *sync) {
    work *item = plan_take_up(&sync->plan, sync->project.path);
    item->problems = sync->project.problems;
    ledger_wake(sync->store.db, item->path);
    publish_problems(&sync->out, item);
    stages_mark_stale(sync->store.db);
}

static void build_pending(sync_state *sync) {
    stagedb_frame target = sync->project.config.target;
    bool is_new_context = notice_new_context(sync);
    if (sync->project.problems.error_count > 0) {
        report_broken_project(sync);
        return;
    }
    if (is_new_context) {
        publish_begin_frame(&sync->out, target);
    }
    plan_pending(sync);
    import_stages(sync);
    publish_end_frame(&sync->out, target);
    /* Stages that came or went have woken the courses that list them. */
    plan_pending(sync);
    publish_courses(sync);
}

/* Only once the stages are committed, so that no game waits for a search. */
static void advance_searches(sync_state *sync) {
    if (store_can_continue(&sync->store)) {
        sync->report->sources_taken_up +=
            pending_searches_advance(&sync->line->pars, &sync->out, &sync->project.config);
        sync->report->searches_pending = pending_searches_count(sync->store.db);
    }
}

static void tidy_up(sync_state *sync) {
    const project_config *project = &sync->project.config;
    if (store_can_continue(&sync->store) && sync->plan.works.entries.count > 0 &&
        sync->project.problems.error_count == 0) {
        gc_run_if_due(&sync->store, (gc_policy){project->gc_grace_seconds, project->cache_bytes});
    }
    if (store_can_continue(&sync->store) && sync->line->peers != NULL) {
        peers_remember(sync->line->peers, sync->store.db);
    }
}

static text_list failed_or_taken_up(sync_state *sync) {
    text_list paths = {0};
    text_span failed = ledger_failed_paths(sync->store.db, sync->memory);
    for (size_t i = 0; i < failed.count; i++) {
        if (!map_contains(&sync->plan.works, failed.items[i])) {
            ARRAY_PUSH(sync->memory, &paths, failed.items[i]);
        }
    }
    for (size_t i = 0; i < sync->plan.works.entries.count; i++) {
        ARRAY_PUSH(sync->memory, &paths, sync->plan.works.entries.items[i].key);
    }
    ARRAY_SORT(&paths, text_compare_items);
    return paths;
}

static void list_problems(sync_state *sync, arena *memory) {
    sync_report *report = sync->report;
    size_t total = (size_t)model_count(sync->store.db, &ledger_diagnostic_model, ALL_ROWS);
    if (total <= MOST_REPEATED_PROBLEMS || sync->line->lists_all_problems) {
        report->problems =
            ledger_select_diagnostics(sync->store.db, NULL, memory, &report->problem_count);
    } else {
        ARRAY(ledger_diagnostic) listed = {0};
        text_list paths = failed_or_taken_up(sync);
        for (size_t i = 0; i < paths.count; i++) {
            size_t count = 0;
            const ledger_diagnostic *own =
                ledger_select_diagnostics(sync->store.db, paths.items[i], memory, &count);
            for (size_t j = 0; j < count; j++) {
                ARRAY_PUSH(memory, &listed, own[j]);
            }
        }
        report->problems = listed.items;
        report->problem_count = listed.count;
    }
    report->unlisted_warnings = total - report->problem_count;
}

static const char *explain_emptiness(sync_state *sync, arena *memory) {
    const char *path = project_find_left_out(&sync->project, sync->store.db, sync->memory);
    return path != NULL ? project_format_hint(memory, path) : NULL;
}

static void fill_report(sync_state *sync, arena *memory) {
    sync_report *report = sync->report;
    report->sources_taken_up += sync->plan.works.entries.count;
    report->should_retry = ledger_has_subscriber(sync->store.db, TOPIC_RETRY);
    report->unsettled = (text_list){0};
    for (size_t i = 0; i < sync->folder.unsettled.entries.count; i++) {
        ARRAY_PUSH(memory, &report->unsettled,
                   text_copy(memory, sync->folder.unsettled.entries.items[i].key));
    }
    if (sync->request->is_whole) {
        report->failed = ledger_count_failed(sync->store.db);
        int64_t stale = model_count(sync->store.db, &stage_model, SQL("WHERE is_stale"));
        report->good = (size_t)(stage_count(sync->store.db) - stale);
        list_problems(sync, memory);
        report->hint = report->good + report->failed == 0 ? explain_emptiness(sync, memory) : NULL;
    }
    store_can_continue(&sync->store); /* which takes note of a failure in the above */
}

static void run_steps(sync_state *sync, catalog_check check, arena *memory) {
    pipeline *line = sync->line;
    store *opened = &sync->store;
    stagedb_error error;
    if (!store_accept(opened, folder_open(sync->memory, &line->folder, &sync->folder, &error),
                      &error) ||
        !store_accept(opened, importers_ask_version(&line->pool, sync->memory, &error), &error) ||
        !open_store(sync, check) || !survey_folder(sync)) {
        return;
    }
    audit_store(sync);
    blender_notice_change(&line->pool.blender, opened->db);
    if (!store_accept(opened, importers_hear_version(&line->pool, sync->memory, &error), &error)) {
        return;
    }
    project_read(sync->memory, sync->folder.root, &sync->project);
    if (project_confirm_settled(&sync->folder, &sync->project)) {
        build_pending(sync);
    }
    publish_commit(&sync->out);
    advance_searches(sync);
    shared_cache_share(&line->shared, opened);
    tidy_up(sync);
    fill_report(sync, memory);
}

static stagedb_status sync_once(pipeline *line, const sync_request *request, catalog_check check,
                                arena *memory, sync_report *report, stagedb_error *error) {
    arena own_memory = {0};
    sync_state sync = {&own_memory, line, request, report, .store.lock = -1};
    sync.plan = (planner){&sync.store, &sync.folder, .project = &sync.project};
    sync.out = (publisher){&sync.store, &report->stages, line->tell, line->user,
                           .saved_at = request->saved_at};
    report->has_yielded = false;
    run_steps(&sync, check, memory);

    importers_dismiss(&line->pool);
    report->has_yielded = report->has_yielded && sync.store.failure.status == STAGEDB_OK;
    if (!report->has_yielded) {
        importers_clear_parked(&line->pool);
    }
    plan_release(&sync.plan);
    stagedb_status status = store_close(&sync.store, true, error);
    arena_release(&own_memory);
    return status;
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

static stagedb_status sync_and_settle(pipeline *line, sync_request request, arena *memory,
                                      sync_report *report, stagedb_error *error) {
    stagedb_status status = sync_folder(line, &request, memory, report, error);
    request = (sync_request){.is_whole = true};
    if (status == STAGEDB_OK && report->unsettled.count > 0) {
        line->store.notice(line->store.user,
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

/* A sync of no paths publishes each answer. Between those the store is free for other writers. */
static stagedb_status await_searches(pipeline *line, arena *memory, sync_report *report,
                                     stagedb_error *error) {
    searches *pool = &line->pars;
    stagedb_status status = STAGEDB_OK;
    while (status == STAGEDB_OK && pool->running_count > 0 && !stop_requested()) {
        if (searches_wait(pool, 0.1)) {
            status = sync_folder(line, &(sync_request){0}, memory, report, error);
        }
        if (line->search_progress != NULL) {
            line->search_progress(line->user, searches_done(pool),
                                  pool->taken_count + report->searches_pending);
        }
    }
    return status;
}

stagedb_status sync_until_settled(pipeline *line, bool is_audit, arena *memory, sync_report *report,
                                  stagedb_error *error) {
    searches_open(&line->pars);
    sync_request request = {.is_whole = true, .is_audit = is_audit, .retries = true};
    stagedb_status status = sync_and_settle(line, request, memory, report, error);
    while (status == STAGEDB_OK && line->pars.running_count > 0 && !stop_requested()) {
        status = await_searches(line, memory, report, error);
        if (status == STAGEDB_OK && !stop_requested()) {
            status = sync_and_settle(line, (sync_request){.is_whole = true}, memory, report, error);
        }
    }
    searches_close(&line->pars);
    shared_cache_finish(&line->shared, &line->store, INFINITY);
    return status;
}

/* The searches that the ledger has pending. */
#include "daemon/solve/pending.h"

#include "base/program/path.h"
#include "daemon/publish/par.h"
#include "store/memo.h"

/* A stale stage is left as it is, until it builds again. */
#define IS_DUE                                                                                     \
    "WHERE state = ? AND EXISTS (SELECT 1 FROM stages WHERE stages.id = ledger_search.id AND NOT " \
    "is_stale)"

size_t pending_searches_count(database *db) {
    return (size_t)model_count(db, &ledger_search_model, SQL(IS_DUE, SEARCH_PENDING));
}

/* The stage may have changed meanwhile, or another writer may have been quicker. */
static bool is_awaited(const store *opened, const search_job *job, ledger_search *search) {
    return !job->is_cancelled && model_find(opened->db, &ledger_search_model,
                                            SQL(IS_DUE " AND id = ? AND task = ?", SEARCH_PENDING,
                                                job->request.stage_id, job->task),
                                            opened->memory, search);
}

/* The importer has already warned of a missing spawn or goal. */
static const char *warning_for(arena *memory, const search_job *job, const ledger_search *search) {
    if (job->failure.status != STAGEDB_OK) {
        return text_format(memory, "the search for a way to the goal failed: %s",
                           job->failure.message);
    }
    if (job->found.kind != SOLUTION_NOT_FOUND) {
        return NULL;
    }
    return text_format(memory, "%s: %s; 'stagedb preview --solve' shows where it got to",
                       search->replay != NULL ? "the goal is no longer reached"
                                              : "no way to the goal was found",
                       solution_explain(memory, &job->found, job->stage));
}

static void publish_answer(publisher *out, const project_config *project, const search_job *job,
                           ledger_search *search) {
    sync_event event;
    bool is_news = true;
    bool has_failed = job->failure.status != STAGEDB_OK;
    if (!has_failed && job->found.kind == SOLUTION_FOUND) {
        par_record(out->store, search, job->found.time, job->found.replay, &event);
    } else {
        /* A failure is no answer, so it is tried again when the stage is next taken up. */
        search->task = has_failed ? "" : search->task;
        search->warning = warning_for(out->store->memory, job, search);
        is_news = par_record_none(out->store, search, project, &event);
    }
    if (is_news) {
        ARRAY_PUSH(out->store->memory, &out->events, event);
    }
}

static void start_search(searches *pool, const store *opened, const ledger_search *search) {
    search_job *job = search_job_create(search->id);
    job->task = text_copy(&job->memory, search->task);
    job->request.effort = search->effort;
    job->memos = memo_folder(&job->memory, opened->path);
    stage_row row = {.blob = ""};
    model_find(opened->db, &stage_model, SQL("WHERE id = ?", search->id), &job->memory, &row);
    stagedb_error error;
    if (solution_open_stage(path_join(&job->memory, opened->path, row.blob), &job->stage, &error) ==
        STAGEDB_OK) {
        stagedb_stage_ball(job->stage, &job->request.ball);
    } else {
        job->failure = error;
    }
    searches_start(pool, job);
}

static bool is_running(const searches *pool, const char *id) {
    const search_job *job = pool->running;
    while (job != NULL && !text_equal(job->request.stage_id, id)) {
        job = job->next;
    }
    return job != NULL;
}

static void start_searches(searches *pool, const store *opened) {
    size_t count = 0;
    const ledger_search *due = model_select(
        opened->db, &ledger_search_model,
        SQL(IS_DUE " ORDER BY id LIMIT ?", SEARCH_PENDING, 2 * (int64_t)pool->most_at_once),
        opened->memory, &count);
    for (size_t i = 0; i < count && searches_have_room(pool); i++) {
        if (!is_running(pool, due[i].id)) {
            start_search(pool, opened, &due[i]);
        }
    }
}

size_t pending_searches_advance(searches *pool, publisher *out, const project_config *project) {
    size_t answers = 0;
    ledger_search search;
    for (search_job *job = searches_take(pool); job != NULL; job = searches_take(pool)) {
        if (is_awaited(out->store, job, &search)) {
            publish_answer(out, project, job, &search);
            answers++;
        }
        search_job_destroy(job);
    }
    if (answers > 0) {
        publish_commit(out);
    }
    for (search_job *job = pool->running; job != NULL; job = job->next) {
        job->is_cancelled = !is_awaited(out->store, job, &search);
    }
    if (store_can_continue(out->store)) {
        start_searches(pool, out->store);
    }
    return answers;
}

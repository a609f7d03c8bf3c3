/* Writing outcomes into the catalog. */
#include "daemon/pipeline/publish.h"

#include "base/program/clock.h"
#include "daemon/pipeline/audit.h"
#include "daemon/pipeline/cache.h"
#include "daemon/pipeline/content.h"
#include "daemon/pipeline/courses.h"
#include "daemon/pipeline/gc.h"
#include "daemon/pipeline/identity.h"
#include "daemon/pipeline/outcome.h"
#include "daemon/pipeline/topics.h"

static const double COMMIT_SECONDS = 0.25;

bool publish_has(sync_state *sync, bool is_course, const char *id) {
    return model_count(sync->db, is_course ? &course_model : &stage_model,
                       SQL("WHERE id = ?", id)) > 0;
}

static void tell_courses(sync_state *sync, const char *id) {
    ledger_touch(sync->db, topic_of_stage(sync->memory, id));
    ledger_touch(sync->db, TOPIC_STAGES);
}

void publish_removal(sync_state *sync, bool is_course, const char *id) {
    if (!publish_has(sync, is_course, id)) {
        return;
    }
    if (is_course) {
        course_remove(sync->db, id);
    } else {
        gc_start_grace(&sync->store, id);
        stage_remove(sync->db, id);
        tell_courses(sync, id);
        sync->report->removed++;
    }
    sync_event event = {.kind = EVENT_REMOVED, .is_course = is_course};
    event.id = text_copy(sync->memory, id);
    ARRAY_PUSH(sync->memory, &sync->events, event);
}

/* The path is set as well, since the file that failed may have just taken the id over. */
static void retire(sync_state *sync, const work *item) {
    if (item->is_course) {
        course_mark_stale(sync->db, item->id, item->path);
    } else if (audit_stage_has_lost_files(sync, item->id)) {
        publish_removal(sync, false, item->id);
    } else {
        stage_mark_stale(sync->db, item->id, item->path);
    }
}

void publish_problems(sync_state *sync, work *item) {
    if (!work_confirm_settled(sync, item)) {
        return;
    }
    if (identity_is_held_by(sync, item)) {
        retire(sync, item);
    }
    outcome_record(sync, item, PUT_IDENTICAL);
}

/* The importer is not told whether there is a config, so that adding one imports nothing. */
static bool is_only_for_configured(diagnostic_code code) {
    return code == CODE_SPAWN_MISSING || code == CODE_GOAL_MISSING;
}

static void adopt_problem(work *item, const import_problem *problem) {
    if (!item->has_config && is_only_for_configured(problem->code)) {
        return;
    }
    bool is_of_model = problem->anchor >= 0 && (size_t)problem->anchor < item->models.count;
    const char *file = is_of_model ? item->models.items[problem->anchor] : item->path;
    text_position position =
        is_of_model ? problem->position : stage_config_locate(&item->config, problem->position);
    diagnostics_add(&item->problems, problem->code, file, position, "%s", problem->message);
}

/* Gives false if there should be a blob, and it does not open. */
static bool open_blob(sync_state *sync, work *item, const import_result *result,
                      stagedb_stage **stage) {
    for (size_t i = 0; i < result->artifacts.count; i++) {
        const import_artifact *artifact = &result->artifacts.items[i];
        if (artifact->kind == ARTIFACT_BLOB) {
            const char *path = store_artifact_path(&sync->store, &item->memory, artifact);
            return stagedb_stage_open(path, NULL, stage, NULL) == STAGEDB_OK;
        }
    }
    return true;
}

static void put_stage(sync_state *sync, work *item, const stage_content *content) {
    if (!work_confirm_settled(sync, item)) {
        return;
    }
    gc_start_grace(&sync->store, item->id);
    put_outcome change = stage_put(sync->db, content);
    if (change == PUT_IDENTICAL && sync->distrusts_rows) {
        stage_remove(sync->db, item->id);
        stage_put(sync->db, content);
    } else if (change == PUT_ADDED) {
        tell_courses(sync, item->id);
    }
    outcome_record(sync, item, change);
}

bool publish_result(sync_state *sync, work *item, const import_result *result) {
    stagedb_stage *stage = NULL;
    if (!open_blob(sync, item, result, &stage)) {
        return false;
    }
    cache_adopt_inputs(sync, item, result);
    for (size_t i = 0; i < result->problems.count; i++) {
        adopt_problem(item, &result->problems.items[i]);
    }
    if (stage == NULL || item->problems.error_count > 0) {
        publish_problems(sync, item);
    } else {
        stage_content content = content_of_stage(item, result, stage);
        put_stage(sync, item, &content);
    }
    stagedb_stage_close(stage);
    return true;
}

static void put_course(sync_state *sync, work *item) {
    course_content content = content_of_course(item);
    put_outcome change = course_put(sync->db, &content);
    if (change == PUT_IDENTICAL && sync->distrusts_rows) {
        course_remove(sync->db, item->id);
        course_put(sync->db, &content);
    }
    outcome_record(sync, item, change);
}

void publish_course(sync_state *sync, work *item) {
    if (course_awaits_a_stage(sync, item)) {
        work_close(item);
        return;
    }
    identity_check(sync, item);
    bool is_readable = item->problems.error_count == 0;
    /* An entry without its stage is an error, but the rest of the course can be played. */
    course_check_entries(sync, item);
    if (!is_readable || item->id == NULL) {
        publish_problems(sync, item);
    } else if (work_confirm_settled(sync, item)) {
        put_course(sync, item);
    }
}

void publish_commit(sync_state *sync) {
    stagedb_error error;
    if (sync->failure.status != STAGEDB_OK ||
        !sync_accept(sync, store_flush(&sync->store, &error), &error) ||
        !sync_accept(sync, database_commit(sync->db, &error), &error)) {
        return;
    }
    const sync_listener *listener = &sync->line->listener;
    for (size_t i = 0; i < sync->events.count && listener->event != NULL; i++) {
        listener->event(listener->user, &sync->events.items[i]);
    }
    sync->events.count = 0;
    sync->last_commit = clock_seconds();
    database_begin(sync->db);
}

void publish_commit_if_due(sync_state *sync) {
    if (sync->events.count > 0 && clock_seconds() - sync->last_commit > COMMIT_SECONDS) {
        publish_commit(sync);
    }
}

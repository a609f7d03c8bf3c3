/* Writing outcomes into the catalog. */
#include "daemon/publish/publish.h"

#include <math.h>

#include "base/program/clock.h"
#include "base/program/path.h"
#include "base/program/stop.h"
#include "daemon/plan/inputs.h"
#include "daemon/plan/plan.h"
#include "daemon/publish/content.h"
#include "daemon/publish/par.h"
#include "daemon/scan/names.h"
#include "models/catalog/layers.h"
#include "store/audit.h"
#include "store/gc.h"

/* Importers go idle during a commit, so on a slow disk there are fewer. */
static const double COMMIT_SECONDS = 0.25;
static const double COMMIT_PAUSE_FACTOR = 20;
static const double LONGEST_COMMIT_PAUSE_SECONDS = 5;

/* How long after a model its config may come, for the two to give one update. What is new or has
 * failed gets longer, since it would show for a moment under the wrong id, or as stale. */
static const double UPDATE_DELAY_SECONDS = 0.018;
static const double NEWS_DELAY_SECONDS = 0.06;

/* Waits out what the import has left of that time, and spends it on the flush. */
static bool is_ready(publisher *out, work *item) {
    bool is_update = item->problems.error_count == 0 && stage_exists(out->store->db, item->id);
    double until = out->saved_at + (is_update ? UPDATE_DELAY_SECONDS : NEWS_DELAY_SECONDS);
    if (clock_seconds() < until && store_flush(out->store)) {
        pause_seconds(until - clock_seconds());
    }
    return work_confirm_settled(item);
}

static void tell_courses(publisher *out, const char *id) {
    ledger_touch(out->store->db, topic_of_stage(out->store->memory, id));
    ledger_touch(out->store->db, TOPIC_STAGES);
}

void publish_removal(publisher *out, bool is_course, const char *id) {
    if (!is_course) {
        gc_start_grace(out->store, id);
        par_forget(out->store, id);
    }
    if (!(is_course ? course_remove : stage_remove)(out->store->db, id)) {
        return;
    }
    if (!is_course) {
        tell_courses(out, id);
        out->counts->removed++;
    }
    sync_event event = {EVENT_REMOVED, is_course, .id = text_copy(out->store->memory, id)};
    ARRAY_PUSH(out->store->memory, &out->events, event);
}

static void record(publisher *out, work *item, put_outcome change) {
    sync_event event;
    if (!outcome_record(out->store, item, change, &event)) {
        return;
    }
    ARRAY_PUSH(out->store->memory, &out->events, event);
    if (!event.is_course && (event.kind == EVENT_ADDED || event.kind == EVENT_UPDATED)) {
        out->counts->published++;
        out->counts->reused += event.reason == NULL;
    }
}

/* The path is set as well, since the file that failed may have just taken the id over. */
static void retire(publisher *out, const work *item) {
    if (item->is_course) {
        course_mark_stale(out->store->db, item->id, item->path);
        return;
    }
    par_drop_if_lost(out->store, item->id);
    if (audit_stage_has_lost_files(out->store, item->id)) {
        publish_removal(out, false, item->id);
    } else {
        stage_mark_stale(out->store->db, item->id, item->path);
    }
}

void publish_problems(publisher *out, work *item) {
    if (!is_ready(out, item)) {
        return;
    }
    if (work_holds_its_id(item)) {
        retire(out, item);
    }
    record(out, item, PUT_IDENTICAL);
}

/* The importer is not told whether there is a config, so that adding one imports nothing. */
static bool is_only_for_configured(diagnostic_code code) {
    return code == CODE_SPAWN_MISSING || code == CODE_GOAL_MISSING;
}

static const char *problem_file(work *item, int anchor) {
    const char *script = item->config.settings.script.value;
    reference found = anchor == ANCHOR_SCRIPT && script != NULL
                          ? folder_resolve(item->folder, &item->memory, item->path, script)
                          : (reference){0};
    return found.path != NULL ? found.path : work_anchor_path(item, anchor);
}

static void adopt_problem(work *item, const import_problem *problem) {
    if (!item->has_config && is_only_for_configured(problem->code)) {
        return;
    }
    const char *file = problem_file(item, problem->anchor);
    text_position position = problem->anchor == ANCHOR_CONFIG
                                 ? stage_config_locate(&item->config, problem->position)
                                 : problem->position;
    diagnostics_add(&item->problems, problem->code, file, position, "%s", problem->message);
}

/* Gives false if there should be a blob, and it does not open. */
static bool open_blob(publisher *out, work *item, const import_result *result,
                      stagedb_stage **stage) {
    for (size_t i = 0; i < result->artifacts.count; i++) {
        const import_artifact *artifact = &result->artifacts.items[i];
        if (artifact->kind == ARTIFACT_BLOB) {
            const char *path = store_artifact_path(out->store, &item->memory, artifact);
            return stagedb_stage_open(path, NULL, stage, NULL) == STAGEDB_OK;
        }
    }
    return true;
}

static void put_stage(publisher *out, work *item, stage_content *content) {
    if (!is_ready(out, item)) {
        return;
    }
    gc_start_grace(out->store, item->id);
    par_carry_over(out->store, item, content);
    put_outcome change = stage_put(out->store->db, content);
    if (change == PUT_ADDED) {
        tell_courses(out, item->id);
    }
    record(out, item, change);
}

bool publish_result(publisher *out, work *item, const import_result *result) {
    stagedb_stage *stage = NULL;
    if (!open_blob(out, item, result, &stage)) {
        return false;
    }
    inputs_adopt(item, result);
    for (size_t i = 0; i < result->problems.count; i++) {
        adopt_problem(item, &result->problems.items[i]);
    }
    if (stage == NULL || item->problems.error_count > 0) {
        publish_problems(out, item);
    } else {
        stage_content content = content_of_stage(item, result, stage);
        put_stage(out, item, &content);
    }
    stagedb_stage_close(stage);
    return true;
}

static void put_course(publisher *out, work *item) {
    course_content content = content_of_course(item);
    record(out, item, course_put(out->store->db, &content));
}

void publish_course(publisher *out, work *item) {
    if (course_awaits_a_stage(item)) {
        work_close(item);
        return;
    }
    work_check_id(item);
    bool is_readable = item->problems.error_count == 0;
    /* An entry without its stage is an error, but the rest of the course can be played. */
    course_check_entries(item);
    if (!is_readable || item->id == NULL) {
        publish_problems(out, item);
    } else if (work_confirm_settled(item)) {
        put_course(out, item);
    }
}

/* Of a stage whose blob does not open there is no telling, and no game can use it. */
static bool is_in_other_frame(const store *opened, const char *id, stagedb_frame target) {
    arena scratch = {0};
    stage_row row;
    stagedb_frame frame = target;
    if (model_find(opened->db, &stage_model, SQL("WHERE id = ?", id), &scratch, &row)) {
        blob_read_frame(path_join(&scratch, opened->path, row.blob), &frame, NULL);
    }
    arena_release(&scratch);
    return frame != target;
}

void publish_begin_frame(publisher *out, stagedb_frame target) {
    text_span ids = stage_ids(out->store->db, out->store->memory);
    for (size_t i = 0; i < ids.count; i++) {
        if (is_in_other_frame(out->store, ids.items[i], target)) {
            ARRAY_PUSH(out->store->memory, &out->in_old_frame, ids.items[i]);
        }
    }
}

void publish_end_frame(publisher *out, stagedb_frame target) {
    size_t removed_before = out->counts->removed;
    for (size_t i = 0; i < out->in_old_frame.count; i++) {
        if (is_in_other_frame(out->store, out->in_old_frame.items[i], target)) {
            publish_removal(out, false, out->in_old_frame.items[i]);
        }
    }
    out->in_old_frame.count = 0;
    if (out->counts->removed > removed_before) {
        store_notice(out->store, "stages in the frame of an earlier target are left out until "
                                 "they build again");
    }
}

void publish_commit(publisher *out) {
    double start = clock_seconds();
    if (!store_commit(out->store)) {
        return;
    }
    for (size_t i = 0; i < out->events.count; i++) {
        out->tell(out->user, &out->events.items[i]);
    }
    out->events.count = 0;
    out->last_commit = clock_seconds();
    out->commit_pause =
        fmin(COMMIT_PAUSE_FACTOR * (out->last_commit - start), LONGEST_COMMIT_PAUSE_SECONDS);
}

void publish_commit_if_due(publisher *out) {
    if (out->events.count > 0 && out->in_old_frame.count == 0 &&
        clock_seconds() - out->last_commit > fmax(COMMIT_SECONDS, out->commit_pause)) {
        publish_commit(out);
    }
}

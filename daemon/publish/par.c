/* A stage's par time in the catalog, and its search in the ledger. */
#include "daemon/publish/par.h"

#include <inttypes.h>
#include <unistd.h>

#include <stagedb/replay.h>

#include "base/program/file.h"
#include "base/program/path.h"
#include "solver/search.h"

static stagedb_replay *read_solution(const store *opened, const ledger_search *search) {
    arena scratch = {0};
    buffer file;
    stagedb_replay *replay = NULL;
    if (search->replay != NULL && store_file_is_artifact(search->replay) &&
        file_read_hashed(&scratch, path_join(&scratch, opened->path, search->replay), &file,
                         NULL) == STAGEDB_OK) {
        stagedb_replay_read(file.bytes, file.size, NULL, &replay, NULL);
    }
    arena_release(&scratch);
    return replay;
}

/* The replay has the last word, since the ledger of a disturbed catalog may say anything. */
static bool take_par(const store *opened, const ledger_search *search, stage_content *stage) {
    stagedb_replay *replay = read_solution(opened, search);
    const stagedb_replay_info *info = replay != NULL ? stagedb_replay_describe(replay) : NULL;
    if (info != NULL && text_equal(info->gameplay_hash, stage->row.gameplay_hash)) {
        stage->details.par = (stage_par){info->time, search->replay};
    }
    stagedb_replay_destroy(replay);
    return stage->details.par.replay != NULL;
}

void par_forget(const store *opened, const char *id) {
    model_delete(opened->db, &ledger_search_model, SQL("WHERE id = ?", id));
}

void par_carry_over(store *opened, work *item, stage_content *stage) {
    const project_config *project = &item->project->config;
    if (!project->solves) {
        par_forget(opened, item->id);
        return;
    }
    uint64_t effort = project->solve_effort > 0 ? project->solve_effort : SEARCH_USUAL_EFFORT;
    const char *task = text_format(&item->memory, "%s %" PRIu64 " %d %d", stage->row.gameplay_hash,
                                   effort, SEARCH_VERSION, STAGEDB_PHYSICS_VERSION);
    ledger_search last = {0};
    ledger_find_search(opened->db, item->id, &item->memory, &last);
    if (!text_equal(last.task, task) ||
        (last.state == SEARCH_SOLVED && !take_par(opened, &last, stage))) {
        const ledger_search next = {item->id, task, effort, SEARCH_PENDING, .replay = last.replay};
        model_put(opened->db, &ledger_search_model, &next);
    } else if (last.warning != NULL) {
        diagnostics_add(&item->problems, CODE_GOAL_NOT_REACHED, item->path, (text_position){0},
                        "%s", last.warning);
    }
}

void par_drop_if_lost(const store *opened, const char *id) {
    text_span files = database_texts(
        opened->db, SQL("SELECT replay FROM v_stage_pars WHERE stage_id = ?", id), opened->memory);
    if (files.count > 0 &&
        access(path_join(opened->memory, opened->path, files.items[0]), F_OK) != 0) {
        stage_set_par(opened->db, id, (stage_par){0});
    }
}

static const char *keep_replay(store *opened, buffer replay) {
    arena *memory = opened->memory;
    content_hash hash = hash_content(replay.bytes, replay.size);
    const import_artifact artifact = {ARTIFACT_PAR, text_format(memory, "%s.replay", hash.text)};
    const char *folder = store_path(opened, memory, STORE_INCOMING, hash.text);
    stagedb_error error;
    stagedb_status status = folder_remove(folder, &error);
    if (status == STAGEDB_OK) {
        status = folder_create(folder, &error);
    }
    if (status == STAGEDB_OK) {
        status = file_write(import_artifact_path(memory, folder, &artifact), replay.bytes,
                            replay.size, &error);
    }
    if (status == STAGEDB_OK) {
        status = store_take(opened, folder, &artifact, &error);
    }
    folder_remove(folder, NULL);
    store_accept(opened, status, &error);
    return artifact_file(memory, &artifact);
}

static sync_event event_of(const store *opened, event_kind kind, const char *id) {
    stage_row row = {0};
    model_find(opened->db, &stage_model, SQL("WHERE id = ?", id), opened->memory, &row);
    return (sync_event){kind, .id = row.id, .path = row.path};
}

void par_record(store *opened, ledger_search *search, double time, buffer replay,
                sync_event *event) {
    search->state = SEARCH_SOLVED;
    search->replay = keep_replay(opened, replay);
    model_update(opened->db, &ledger_search_model, search);
    stage_set_par(opened->db, search->id, (stage_par){time, search->replay});
    *event = event_of(opened, EVENT_SOLVED, search->id);
    event->par_time = time;
}

bool par_record_none(store *opened, ledger_search *search, const project_config *project,
                     sync_event *event) {
    search->state = SEARCH_UNSOLVED;
    model_update(opened->db, &ledger_search_model, search);
    *event = event_of(opened, EVENT_WARNED, search->id);
    ledger_source source;
    if (search->warning == NULL || project->silenced[CODE_GOAL_NOT_REACHED] ||
        event->path == NULL ||
        !ledger_find_source(opened->db, event->path, opened->memory, &source)) {
        return false;
    }
    ledger_diagnostic *problem = ARENA_NEW(opened->memory, ledger_diagnostic, 1);
    *problem = (ledger_diagnostic){
        .source = source.path,
        .position = (int32_t)model_count(opened->db, &ledger_diagnostic_model,
                                         SQL("WHERE source = ?", source.path)),
        .file = source.path,
        .severity = severity_text(SEVERITY_WARNING),
        .code = diagnostic_code_text(CODE_GOAL_NOT_REACHED),
        .message = search->warning,
    };
    model_insert(opened->db, &ledger_diagnostic_model, problem);
    event->problems = problem;
    event->problem_count = 1;
    return true;
}

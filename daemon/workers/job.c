/* One run of the importer. */
#include "daemon/workers/job.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/program/clock.h"
#include "base/program/file.h"
#include "base/program/path.h"
#include "daemon/plan/inputs.h"
#include "daemon/scan/names.h"
#include "store/cache.h"

static const double CHECK_SECONDS = 0.25;

static const char *blamed_file(const work *item) {
    return item->models.count == 1 ? item->models.items[0] : item->path;
}

static void add_interruption(work *item, const char *cause) {
    diagnostics_add(&item->problems, CODE_IMPORT_INTERRUPTED, blamed_file(item), (text_position){0},
                    "the import could not be finished, and will be tried again: %s", cause);
    work_subscribe(item, TOPIC_RETRY);
}

static buffer encode_request(const import_job *job) {
    work *item = job->item;
    const project_limits *limits = &item->project->config.limits;
    const import_request request = {
        .root = item->folder->root,
        .output = job->folder,
        .folder = path_folder(&item->memory, item->path),
        .models = item->models,
        .settings = item->config.settings_text,
        .target = item->project->config.target,
        .limits = {limits->file_bytes, limits->triangles, limits->objects, limits->depth,
                   limits->triangle_budget},
        .thumbnail = item->project->config.thumbnails,
        .memory_bytes = limits->import_memory_bytes,
    };
    buffer encoded = {0};
    import_request_encode(&item->memory, &request, &encoded);
    return encoded;
}

/* Making and removing a folder would be a tenth of a small stage's time. False sets errno. */
static bool take_folder(import_job *job) {
    importers *pool = job->pool;
    const store *opened = job->out->store;
    if (pool->spare_folders.count > 0) {
        job->folder = pool->spare_folders.items[--pool->spare_folders.count];
        return true;
    }
    /* Another process's parked importer may be at work on the same key. */
    const char *name = text_format(opened->memory, "%s.%ld-%" PRIu64, job->key.text, (long)getpid(),
                                   pool->folders_made++);
    job->folder = store_path(opened, opened->memory, STORE_INCOMING, name);
    /* Not with its parents: if the stage folder has just been moved away, it must not reappear. */
    return mkdir(job->folder, 0777) == 0;
}

static void give_back_folder(const import_job *job) {
    arena scratch = {0};
    text_list names;
    if (folder_list(&scratch, job->folder, &names, NULL) == STAGEDB_OK && names.count == 0) {
        ARRAY_PUSH(job->out->store->memory, &job->pool->spare_folders, job->folder);
    } else {
        folder_remove(job->folder, NULL);
    }
    arena_release(&scratch);
}

import_job *job_start(importers *pool, publisher *out, work *item) {
    arena *memory = out->store->memory;
    import_job *job = ARENA_NEW(memory, import_job, 1);
    *job = (import_job){pool, out, item, item->input_key, .last_check = clock_seconds()};
    job->side_file_changes = pool->side_file_changes;
    double seconds = item->project->config.limits.import_seconds;
    stagedb_error error;
    stagedb_status status =
        take_folder(job)
            ? importers_take(pool, memory, item->uses_blender, seconds, &job->process, &error)
            : error_from_errno(&error, job->folder, "write to the store");
    if (status != STAGEDB_OK) {
        add_interruption(item, error.message);
        publish_problems(out, item);
        return NULL;
    }
    child_send(job->process, encode_request(job));
    return job;
}

static content_hash conditions_of(work *item) {
    buffer text = {0};
    buffer_format(&item->memory, &text, "%s %s %s/%s", inputs_attempt_key(item).text,
                  item->blender.text, item->folder->root, item->path);
    for (size_t i = 0; i < item->models.count; i++) {
        buffer_format(&item->memory, &text, "\n%s", item->models.items[i]);
    }
    return hash_content(text.bytes, text.size);
}

bool job_can_be_parked(const import_job *job) {
    return job->process->unsent.size == 0 && job->process->output.size == 0;
}

void job_park(const import_job *job) {
    const parked_import parked = {conditions_of(job->item), job->folder, *job->process,
                                  job->side_file_changes};
    importers_park(job->pool, parked);
}

import_job *job_resume(importers *pool, publisher *out, work *item) {
    parked_import parked;
    if (pool->parked.count == 0 || !importers_unpark(pool, conditions_of(item), &parked)) {
        return NULL;
    }
    arena *memory = out->store->memory;
    import_job *job = ARENA_NEW(memory, import_job, 1);
    *job = (import_job){pool, out, item, item->input_key, .is_resumed = true};
    job->folder = text_copy(memory, parked.folder);
    job->side_file_changes = parked.side_file_changes;
    job->process = ARENA_NEW(memory, child, 1);
    *job->process = parked.process;
    return job;
}

static bool is_overtaken(import_job *job) {
    if (clock_seconds() - job->last_check < CHECK_SECONDS) {
        return false;
    }
    job->last_check = clock_seconds();
    return !work_confirm_settled(job->item);
}

bool job_has_ended(import_job *job) {
    arena *memory = &job->item->memory;
    bool has_died = child_collect(memory, job->process);
    size_t offset = 0;
    job->has_answer = import_result_decode(memory, &job->process->output, &offset, &job->result);
    inputs_add_blender(job->item, &job->result);
    if (has_died) {
        return true;
    }
    if (job->has_answer) {
        importers_give_back(job->pool, job->out->store->memory, job->item->uses_blender,
                            job->process);
        return true;
    }
    if (is_overtaken(job)) {
        child_stop(job->process, 0);
        return true;
    }
    return false;
}

/* Somebody, or the kernel in need of memory, ended it from outside. */
static bool was_killed(const child *process) {
    return process->signal == SIGKILL || process->signal == SIGTERM || process->signal == SIGINT ||
           process->signal == SIGHUP;
}

static void explain_bad_end(const import_job *job) {
    const child *process = job->process;
    work *item = job->item;
    const project_limits *limits = &item->project->config.limits;
    const char *file = blamed_file(item);
    const text_position nowhere = {0};
    if (process->timed_out) {
        diagnostics_add(&item->problems, CODE_IMPORTER_TIMED_OUT, file, nowhere,
                        "the import did not end within %g seconds; simplify the model, or raise "
                        "`limits.import_seconds` in stagedb.yaml",
                        limits->import_seconds);
    } else if (process->exit_status == EXIT_OUT_OF_MEMORY) {
        diagnostics_add(&item->problems, CODE_IMPORTER_OUT_OF_MEMORY, file, nowhere,
                        "the import needs more than %" PRIu64 " MiB of memory; simplify the "
                        "model, or raise `limits.import_memory` in stagedb.yaml",
                        limits->import_memory_bytes >> 20);
    } else if (was_killed(process)) {
        add_interruption(item, "the importer was killed");
    } else if (process->signal != 0) {
        diagnostics_add(
            &item->problems, CODE_IMPORTER_CRASHED, file, nowhere,
            "the importer crashed on this file (%s); it may be damaged, so export it again",
            strsignal(process->signal));
    } else {
        add_interruption(item, process->last_words[0] != '\0' ? process->last_words
                                                              : "the importer gave no answer");
    }
}

/* An FBX holds all of its geometry. Any other stage may have broken down over a file that we never
 * heard of, so it is tried again whenever such a file changes. */
static bool may_break_over_side_files(const work *item) {
    return !text_equal_ignoring_case(path_extension(blamed_file(item)), "fbx");
}

/* A busy machine can cause a crash or a timeout, so under the attempt's key it holds only until a
 * model is touched or a limit is changed. */
static void cache_breakdown(const import_job *job) {
    work *item = job->item;
    const diagnostic *problem = &item->problems.list.items[item->problems.list.count - 1];
    int anchor = text_equal(problem->file, item->models.items[0]) ? 0 : ANCHOR_CONFIG;
    import_result result = {0};
    ARRAY_PUSH(&item->memory, &result.problems,
               (import_problem){problem->code, anchor, {0}, problem->message});
    cache_put(job->out->store, inputs_attempt_key(item), &result, job->folder, NULL);
}

static void remember_bad_end(const import_job *job) {
    work *item = job->item;
    if (may_break_over_side_files(item)) {
        work_subscribe(item, TOPIC_SIDE_FILES);
    } else if (!map_contains(&item->topics, TOPIC_RETRY)) {
        cache_breakdown(job);
    }
}

/* Whether the result may be the machine's fault, so that it must not be cached. Blender can also
 * crash on a library before it has named it. */
static bool subscribe_if_passing(work *item, const import_result *result) {
    for (size_t i = 0; i < result->problems.count; i++) {
        diagnostic_code code = result->problems.items[i].code;
        if (code == CODE_BLENDER_CRASHED || code == CODE_IMPORT_INTERRUPTED) {
            work_subscribe(item, code == CODE_BLENDER_CRASHED ? TOPIC_SIDE_FILES : TOPIC_RETRY);
            return true;
        }
    }
    return false;
}

/* Gives false with the reason among the work's problems. */
static bool accept_result(const import_job *job) {
    work *item = job->item;
    stagedb_error error;
    if (!job->has_answer) {
        explain_bad_end(job);
        remember_bad_end(job);
    } else if (!inputs_match_key(item, &job->result)) {
        add_interruption(item, "the model changed while it was being read");
    } else if (!subscribe_if_passing(item, &job->result) &&
               cache_put(job->out->store, job->key, &job->result, job->folder, &error) !=
                   STAGEDB_OK) {
        add_interruption(item, error.message);
    } else if (!publish_result(job->out, item, &job->result)) {
        add_interruption(item, "its blob could not be read back");
    } else {
        return true;
    }
    return false;
}

/* The ledger has moved on since a resumed job began, so it cannot vouch for what that one read. */
static bool is_outdated(const import_job *job) {
    if (job->has_answer) {
        return !inputs_hold(job->item, &job->result);
    }
    return may_break_over_side_files(job->item) &&
           job->side_file_changes != job->pool->side_file_changes;
}

void job_finish(import_job *job) {
    work *item = job->item;
    if (item->is_open && job->is_resumed && is_outdated(job)) {
        folder_add_unsettled(item->folder, item->path);
        work_close(item);
    }
    if (item->is_open) {
        item->was_imported = true;
        if (!accept_result(job)) {
            publish_problems(job->out, item);
        }
    }
    give_back_folder(job);
}

void job_abandon(import_job *job) {
    child_stop(job->process, 0);
    folder_remove(job->folder, NULL);
}

/* One run of the importer. */
#include "daemon/pipeline/job.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/program/clock.h"
#include "base/program/file.h"
#include "base/program/path.h"
#include "daemon/pipeline/cache.h"
#include "daemon/pipeline/project.h"
#include "daemon/pipeline/publish.h"
#include "daemon/pipeline/topics.h"

/* Page faults were a fifth of an import, which starts with no memory and frees many large arrays.
 * So its heap grows by huge pages, and keeps what is freed. glibc reads this only at the start. */
#define IMPORTER_MALLOC_SETTINGS                                                                   \
    "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x800000:"                         \
    "glibc.malloc.mmap_threshold=0x800000:glibc.malloc.trim_threshold=0x2000000"

static const double CHECK_SECONDS = 0.25;

static const char *blamed_file(const work *item) {
    return item->models.count == 1 ? item->models.items[0] : item->path;
}

static void add_interruption(work *item, const char *cause) {
    diagnostics_add(&item->problems, CODE_IMPORT_INTERRUPTED, blamed_file(item), (text_position){0},
                    "the import could not be finished, and will be tried again: %s", cause);
    work_subscribe(item, TOPIC_RETRY);
}

static buffer encode_request(const sync_state *sync, const import_job *job) {
    work *item = job->item;
    const project_limits *limits = &sync->project.limits;
    const import_request request = {
        .root = sync->root,
        .output = job->folder,
        .folder = path_folder(&item->memory, item->path),
        .models = item->models,
        .settings = item->config.settings_text,
        .target = sync->project.target,
        .limits = {limits->file_bytes, limits->triangles, limits->objects, limits->depth,
                   limits->triangle_budget},
    };
    buffer encoded = {0};
    import_request_encode(&item->memory, &request, &encoded);
    return encoded;
}

static stagedb_status take_importer(sync_state *sync, child **process, stagedb_error *error) {
    if (sync->idle_importers.count > 0) {
        *process = sync->idle_importers.items[--sync->idle_importers.count];
        return STAGEDB_OK;
    }
    const child_options options = {
        .program = path_of_sibling_program(sync->memory, IMPORTER_NAME),
        .variable = IMPORTER_MALLOC_SETTINGS,
        .seconds = sync->project.limits.import_seconds,
        .memory_bytes = sync->project.limits.import_memory_bytes,
    };
    *process = ARENA_NEW(sync->memory, child, 1);
    return child_start(&options, *process, error);
}

void job_dismiss_importers(sync_state *sync) {
    const double seconds_to_end = 1;
    while (sync->idle_importers.count > 0) {
        child_stop(sync->idle_importers.items[--sync->idle_importers.count], seconds_to_end);
    }
}

import_job *job_start(sync_state *sync, work *item) {
    import_job *job = ARENA_NEW(sync->memory, import_job, 1);
    *job = (import_job){.item = item, .key = item->input_key, .last_check = clock_seconds()};
    job->side_file_changes = sync->line->side_file_changes;
    /* Another process's parked importer may be at work on the same key. */
    const char *name = text_format(sync->memory, "%s.%ld", job->key.text, (long)getpid());
    job->folder = store_path(&sync->store, sync->memory, STORE_INCOMING, name);
    stagedb_error error;
    /* Not with its parents: if the stage folder has just been moved away, it must not reappear. */
    stagedb_status status = mkdir(job->folder, 0777) == 0
                                ? take_importer(sync, &job->process, &error)
                                : error_from_errno(&error, job->folder, "write to the store");
    if (status != STAGEDB_OK) {
        add_interruption(item, error.message);
        publish_problems(sync, item);
        return NULL;
    }
    child_send(job->process, encode_request(sync, job));
    sync->report->imported++;
    return job;
}

static content_hash conditions_of(const sync_state *sync, work *item) {
    buffer text = {0};
    buffer_format(&item->memory, &text, "%s %s/%s", cache_attempt_key(sync, item).text, sync->root,
                  item->path);
    for (size_t i = 0; i < item->models.count; i++) {
        buffer_format(&item->memory, &text, "\n%s", item->models.items[i]);
    }
    return hash_content(text.bytes, text.size);
}

bool job_can_be_parked(const import_job *job) {
    return job->process->unsent.size == 0 && job->process->output.size == 0;
}

void job_park(sync_state *sync, const import_job *job) {
    const parked_import parked = {conditions_of(sync, job->item), job->folder, *job->process,
                                  job->side_file_changes};
    parking_add(&sync->line->parked, parked);
}

import_job *job_resume(sync_state *sync, work *item) {
    parking *lot = &sync->line->parked;
    parked_import parked;
    if (lot->imports.count == 0 || !parking_take(lot, conditions_of(sync, item), &parked)) {
        return NULL;
    }
    import_job *job = ARENA_NEW(sync->memory, import_job, 1);
    *job = (import_job){
        .item = item,
        .key = item->input_key,
        .folder = text_copy(sync->memory, parked.folder),
        .process = ARENA_NEW(sync->memory, child, 1),
        .is_resumed = true,
        .side_file_changes = parked.side_file_changes,
    };
    *job->process = parked.process;
    return job;
}

static bool is_overtaken(sync_state *sync, import_job *job) {
    if (clock_seconds() - job->last_check < CHECK_SECONDS) {
        return false;
    }
    job->last_check = clock_seconds();
    return !work_confirm_settled(sync, job->item);
}

bool job_has_ended(sync_state *sync, import_job *job) {
    arena *memory = &job->item->memory;
    bool has_died = child_collect(memory, job->process);
    size_t offset = 0;
    job->has_answer = import_result_decode(memory, &job->process->output, &offset, &job->result);
    if (has_died) {
        return true;
    }
    if (job->has_answer) {
        ARRAY_PUSH(sync->memory, &sync->idle_importers, job->process);
        return true;
    }
    if (is_overtaken(sync, job)) {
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

static void explain_bad_end(const sync_state *sync, const import_job *job) {
    const child *process = job->process;
    const project_limits *limits = &sync->project.limits;
    work *item = job->item;
    const char *file = blamed_file(item);
    const text_position nowhere = {0};
    if (process->timed_out) {
        diagnostics_add(&item->problems, CODE_IMPORTER_TIMED_OUT, file, nowhere,
                        "the import did not end within %g seconds; simplify the model, or raise "
                        "`limits` in stagedb.yaml",
                        limits->import_seconds);
    } else if (process->exit_status == EXIT_OUT_OF_MEMORY) {
        diagnostics_add(&item->problems, CODE_IMPORTER_OUT_OF_MEMORY, file, nowhere,
                        "the import needs more than %" PRIu64 " MiB of memory; simplify the "
                        "model, or raise `limits` in stagedb.yaml",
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

static void remember_bad_end(sync_state *sync, const import_job *job) {
    work *item = job->item;
    if (may_break_over_side_files(item)) {
        work_subscribe(item, TOPIC_SIDE_FILES);
    } else if (!map_contains(&item->topics, TOPIC_RETRY)) {
        const diagnostic *problem = &item->problems.list.items[item->problems.list.count - 1];
        cache_add_breakdown(sync, item, problem, job->folder);
    }
}

/* Gives false with the reason among the work's problems. */
static bool accept_result(sync_state *sync, const import_job *job) {
    work *item = job->item;
    stagedb_error error;
    if (!job->has_answer) {
        explain_bad_end(sync, job);
        remember_bad_end(sync, job);
    } else if (!cache_result_fits(item, &job->result)) {
        add_interruption(item, "the model changed while it was being read");
    } else if (cache_add(sync, item, &job->result, job->folder, &error) != STAGEDB_OK) {
        add_interruption(item, error.message);
    } else if (!publish_result(sync, item, &job->result)) {
        add_interruption(item, "its blob could not be read back");
    } else {
        return true;
    }
    return false;
}

/* The ledger has moved on since a resumed job began, so it cannot vouch for what that one read. */
static bool is_outdated(sync_state *sync, const import_job *job) {
    if (job->has_answer) {
        return !cache_inputs_hold(sync, job->item, &job->result);
    }
    return may_break_over_side_files(job->item) &&
           job->side_file_changes != sync->line->side_file_changes;
}

void job_finish(sync_state *sync, import_job *job) {
    work *item = job->item;
    if (item->is_open && job->is_resumed && is_outdated(sync, job)) {
        map_put(sync->memory, &sync->unsettled, item->path, NULL);
        work_close(item);
    }
    if (item->is_open) {
        item->was_imported = true;
        if (!accept_result(sync, job)) {
            publish_problems(sync, item);
        }
    }
    folder_remove(job->folder, NULL);
}

void job_abandon(import_job *job) {
    child_stop(job->process, 0);
    folder_remove(job->folder, NULL);
}

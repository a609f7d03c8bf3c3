/* Turning planned stages into published ones, from the cache or through importers. */
#include "daemon/pipeline/imports.h"

#include <math.h>
#include <sched.h>

#include "base/program/clock.h"
#include "daemon/pipeline/cache.h"
#include "daemon/pipeline/identity.h"
#include "daemon/pipeline/job.h"
#include "daemon/pipeline/publish.h"

/* How soon a stop, a timeout or a newer version of a file is noticed during an import. */
static const double TICK_SECONDS = 0.1;

/* A sync yields once no import has ended for this long. The next must plan the rest again, so the
 * wait is also several times what that took. */
static const double SHORTEST_STALL_SECONDS = 0.25;
static const double STALL_FACTOR = 10;

typedef ARRAY(work *) work_list;

typedef struct import_queue {
    sync_state *sync;
    work_list waiting; /* taken from the end */
    ARRAY(import_job *) running;
    size_t most_running;
    map followers; /* by the key of a running import: the other works that have that key */
    size_t done, total;
    double last_progress, stall_seconds;
} import_queue;

static size_t core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

static bool publish_from_cache(sync_state *sync, work *item) {
    import_result result;
    return cache_find(sync, item, &result) && publish_result(sync, item, &result);
}

/* Whether it is left needing the importer. */
static bool try_without_importer(sync_state *sync, work *item) {
    if (item->id != NULL && item->problems.error_count == 0) {
        cache_compute_key(sync, item);
    }
    identity_check(sync, item);
    if (item->id == NULL || item->problems.error_count > 0) {
        publish_problems(sync, item);
        return false;
    }
    return !publish_from_cache(sync, item);
}

/* The largest go first, so that the last to end is a short one. */
static int compare_sizes(const void *a, const void *b) {
    const work *first = *(work *const *)a;
    const work *second = *(work *const *)b;
    if (first->model_bytes != second->model_bytes) {
        return first->model_bytes < second->model_bytes ? -1 : 1;
    }
    return text_compare_items(&second->path, &first->path);
}

static void add_running(import_queue *queue, import_job *job) {
    arena *memory = queue->sync->memory;
    ARRAY_PUSH(memory, &queue->running, job);
    map_put(memory, &queue->followers, job->key.text, ARENA_NEW(memory, work_list, 1));
}

static void enqueue(import_queue *queue, work *item) {
    import_job *job = job_resume(queue->sync, item);
    if (job != NULL) {
        add_running(queue, job);
    } else {
        ARRAY_PUSH(queue->sync->memory, &queue->waiting, item);
    }
    queue->total++;
}

static void fill_queue(import_queue *queue) {
    sync_state *sync = queue->sync;
    for (size_t i = 0; i < sync->works.entries.count && sync_can_continue(sync); i++) {
        work *item = sync->works.entries.items[i].value;
        if (item->is_open && !item->is_course && try_without_importer(sync, item)) {
            enqueue(queue, item);
        }
    }
    ARRAY_SORT(&queue->waiting, compare_sizes);
    parking_clear(&sync->line->parked);
}

static void start_work(import_queue *queue, work *item) {
    sync_state *sync = queue->sync;
    work_list *followers = map_get(&queue->followers, item->input_key.text);
    if (followers != NULL) {
        ARRAY_PUSH(sync->memory, followers, item);
        return;
    }
    bool is_copy = map_contains(&queue->followers, item->input_key.text);
    import_job *job = NULL;
    if (!(is_copy && publish_from_cache(sync, item)) && work_confirm_settled(sync, item)) {
        job = job_start(sync, item);
    }
    if (job == NULL) {
        queue->done++;
        return;
    }
    add_running(queue, job);
}

static void start_jobs(import_queue *queue) {
    while (queue->running.count < queue->most_running && queue->waiting.count > 0 &&
           sync_can_continue(queue->sync)) {
        start_work(queue, queue->waiting.items[--queue->waiting.count]);
    }
}

static void wait_for_any(const import_queue *queue) {
    arena scratch = {0};
    child **processes = ARENA_NEW(&scratch, child *, queue->running.count);
    for (size_t i = 0; i < queue->running.count; i++) {
        processes[i] = queue->running.items[i]->process;
    }
    children_wait(processes, queue->running.count, TICK_SECONDS);
    arena_release(&scratch);
}

/* Takes one job that has ended out of the running ones, or gives NULL. */
static import_job *take_ended(import_queue *queue) {
    for (size_t i = 0; i < queue->running.count; i++) {
        import_job *job = queue->running.items[i];
        if (job_has_ended(queue->sync, job)) {
            queue->running.items[i] = queue->running.items[--queue->running.count];
            return job;
        }
    }
    return NULL;
}

static void finish_job(import_queue *queue, import_job *job) {
    sync_state *sync = queue->sync;
    /* Publishing waits for the disk, so first give the free core its next stage. */
    start_jobs(queue);
    job_finish(sync, job);
    queue->last_progress = clock_seconds();
    queue->done++;

    const work_list *followers = map_get(&queue->followers, job->key.text);
    map_put(sync->memory, &queue->followers, job->key.text, NULL);
    for (size_t i = followers->count; i > 0; i--) {
        ARRAY_PUSH(sync->memory, &queue->waiting, followers->items[i - 1]);
    }
}

static void report_progress(const import_queue *queue) {
    const sync_listener *listener = &queue->sync->line->listener;
    if (listener->progress != NULL) {
        listener->progress(listener->user, queue->done, queue->total);
    }
}

static bool should_yield(const import_queue *queue) {
    const sync_listener *listener = &queue->sync->line->listener;
    bool is_stalled = clock_seconds() - queue->last_progress > queue->stall_seconds;
    for (size_t i = 0; i < queue->running.count; i++) {
        is_stalled = is_stalled && job_can_be_parked(queue->running.items[i]);
    }
    return is_stalled && listener->wants_next_sync != NULL &&
           listener->wants_next_sync(listener->user);
}

static void yield(import_queue *queue) {
    for (size_t i = 0; i < queue->running.count; i++) {
        job_park(queue->sync, queue->running.items[i]);
    }
    queue->running.count = 0;
    queue->sync->report->has_yielded = true;
}

void imports_run(sync_state *sync) {
    import_queue queue = {.sync = sync};
    queue.most_running = sync->line->jobs > 0 ? (size_t)sync->line->jobs : core_count();
    fill_queue(&queue);
    /* Resumed imports may be hung, so they must not take the last place. */
    queue.most_running += queue.running.count >= queue.most_running;
    queue.last_progress = clock_seconds();
    queue.stall_seconds =
        fmax(SHORTEST_STALL_SECONDS, STALL_FACTOR * (queue.last_progress - sync->last_commit));
    start_jobs(&queue);
    while (queue.running.count > 0 && sync_can_continue(sync)) {
        import_job *job = take_ended(&queue);
        if (job != NULL) {
            finish_job(&queue, job);
            start_jobs(&queue);
        } else if (should_yield(&queue)) {
            yield(&queue);
        } else {
            publish_commit_if_due(sync);
            report_progress(&queue);
            wait_for_any(&queue);
        }
    }
    for (size_t i = 0; i < queue.running.count; i++) {
        job_abandon(queue.running.items[i]);
    }
}

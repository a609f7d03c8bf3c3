/* Solving stages side by side. */
#include "daemon/solve/searches.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"
#include "base/program/cores.h"

void searches_open(searches *pool) {
    pool->most_at_once = pool->most_at_once > 0 ? pool->most_at_once : (int)core_count();
    sem_init(&pool->endings, 0, 0);
}

search_job *search_job_create(const char *id) {
    search_job *job = calloc(1, sizeof *job);
    if (job == NULL) {
        memory_exhausted();
    }
    job->request = (search_request){
        .stage_id = text_copy(&job->memory, id),
        .clock = STAGEDB_SIMULATION_OPTIONS_INIT,
        .ball = STAGEDB_BALL_OPTIONS_INIT,
        .effort = SEARCH_USUAL_EFFORT,
    };
    return job;
}

void search_job_destroy(search_job *job) {
    if (job->has_thread) {
        pthread_join(job->thread, NULL);
    }
    stagedb_stage_close(job->stage);
    arena_release(&job->memory);
    free(job);
}

void searches_close(searches *pool) {
    for (search_job *job = pool->running; job != NULL; job = job->next) {
        job->is_cancelled = true;
    }
    while (pool->running != NULL) {
        search_job *job = pool->running;
        pool->running = job->next;
        search_job_destroy(job);
    }
    pool->running_count = 0;
    sem_destroy(&pool->endings);
}

bool searches_have_room(const searches *pool) {
    return pool->running_count < (size_t)pool->most_at_once;
}

static bool note_progress(void *user, uint64_t steps) {
    search_job *job = user;
    job->steps = steps;
    return !job->is_cancelled;
}

static void end_job(search_job *job) {
    job->has_ended = true;
    sem_post(&job->owner->endings);
}

static void *run_job(void *user) {
    const int lowest_priority = 19;
    search_job *job = user;
    if (job->owner->is_unhurried) {
        setpriority(PRIO_PROCESS, (id_t)gettid(), lowest_priority); /* on Linux, of one thread */
    }
    stagedb_error error;
    if (solution_find(&job->memory, &job->request, job->memos, &job->found, &error) != STAGEDB_OK) {
        job->failure = error;
    }
    end_job(job);
    return NULL;
}

/* A request to stop must interrupt the caller's wait, so the thread takes no signals. */
static void start_thread(search_job *job) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    job->has_thread = pthread_create(&job->thread, NULL, run_job, job) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!job->has_thread) {
        error_fill(&job->failure, STAGEDB_ERROR_LIMIT, NULL, "cannot start a thread");
    }
}

void searches_start(searches *pool, search_job *job) {
    job->request.stage = job->stage;
    job->request.progress = note_progress;
    job->request.user = job;
    job->owner = pool;
    job->next = pool->running;
    pool->running = job;
    pool->running_count++;
    if (job->failure.status == STAGEDB_OK) {
        start_thread(job);
    }
    if (!job->has_thread) {
        end_job(job);
    }
}

bool searches_wait(searches *pool, double seconds) {
    const long second = 1000000000;
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    long nanoseconds = until.tv_nsec + (long)(seconds * (double)second);
    until = (struct timespec){until.tv_sec + nanoseconds / second, nanoseconds % second};
    return sem_clockwait(&pool->endings, CLOCK_MONOTONIC, &until) == 0;
}

search_job *searches_take(searches *pool) {
    for (search_job **link = &pool->running; *link != NULL; link = &(*link)->next) {
        search_job *job = *link;
        if (job->has_ended) {
            *link = job->next;
            pool->running_count--;
            pool->taken_count++;
            return job;
        }
    }
    return NULL;
}

double searches_done(const searches *pool) {
    double done = (double)pool->taken_count;
    for (const search_job *job = pool->running; job != NULL; job = job->next) {
        done += fmin((double)job->steps / (double)job->request.effort, 0.999);
    }
    return done;
}

/* Solving stages side by side, each on a thread of its own. One thread makes all of these calls. */
#ifndef DAEMON_SOLVE_SEARCHES_H
#define DAEMON_SOLVE_SEARCHES_H

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

#include "daemon/solve/solution.h"

typedef struct search_job {
    /* The caller's, until the job starts. */
    arena memory;
    search_request request; /* but for its stage and its progress */
    stagedb_stage *stage;
    const char *memos;
    const char *task; /* see ledger_search */
    size_t index;

    /* Once it is taken. A job whose status is a failure when it starts only ends. */
    solution found;
    stagedb_error failure;

    struct searches *owner;
    struct search_job *next;
    pthread_t thread;
    bool has_thread;
    _Atomic uint64_t steps;
    atomic_bool is_cancelled, has_ended;
} search_job;

/* Zero it, set the first two fields if you wish, and open it. */
typedef struct searches {
    int most_at_once;    /* 0 for one for each core */
    bool is_unhurried;   /* its threads give way to all other work */
    search_job *running; /* or ended, and not yet taken */
    size_t running_count, taken_count;
    sem_t endings;
} searches;

void searches_open(searches *pool);

/* Ends the searches that still run, and forgets them. */
void searches_close(searches *pool);

/* With the usual effort and clock. It owns its stage. */
search_job *search_job_create(const char *id);
void search_job_destroy(search_job *job);

bool searches_have_room(const searches *pool);
void searches_start(searches *pool, search_job *job);

/* Says whether a job has ended since it last said so. A signal ends the wait. */
bool searches_wait(searches *pool, double seconds);

/* A job that has ended, for the caller to destroy; or NULL. */
search_job *searches_take(searches *pool);

/* The jobs that were taken, plus the part that is done of each of the others. */
double searches_done(const searches *pool);

#endif

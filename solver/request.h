/* What a search is asked to do. */
#ifndef SOLVER_REQUEST_H
#define SOLVER_REQUEST_H

#include <stagedb/replay.h>

typedef struct search_request {
    const stagedb_stage *stage;
    const char *stage_id;
    stagedb_simulation_options clock;
    stagedb_ball_options ball;
    uint64_t effort; /* in steps */
    /* Called now and then with the steps taken so far. False ends the search. May be NULL. */
    bool (*progress)(void *user, uint64_t steps);
    void *user;
} search_request;

#endif

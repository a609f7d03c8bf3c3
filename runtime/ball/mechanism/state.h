/* What a simulation keeps for a stage that has actions or a script. Other stages have none of it.
 * The switches and clocks themselves are in the pose. */
#ifndef RUNTIME_BALL_MECHANISM_STATE_H
#define RUNTIME_BALL_MECHANISM_STATE_H

#include <stagedb/actions.h>

#include "runtime/ball/run/run.h"

/* An action that waits for its time. */
typedef struct delay {
    uint64_t due;   /* the step count at which it is done */
    uint64_t order; /* of those that are due together, the one set off first goes first */
    uint32_t row;   /* of the stage's actions */
    uint32_t ball;  /* its number, or STAGEDB_NONE once that ball is destroyed */
} delay;

typedef struct delay_queue {
    delay *items; /* a binary heap, with the soonest first */
    uint32_t count, capacity;
} delay_queue;

/* An action that the last advance carried out. */
typedef struct deed {
    const stagedb_action *action;
    uint32_t ball;
} deed;

/* The copy of an action that is not in the stage's table. */
typedef struct loose_action {
    stagedb_action action;
    char signal[STAGEDB_SIGNAL_MOST_BYTES + 1];
} loose_action;

typedef struct mechanism {
    /* By their numbers. A new ball takes the lowest free one, and the others are NULL. */
    stagedb_ball **balls;
    uint32_t ball_slots;
    bool has_had_ball;

    delay_queue delays;
    uint64_t next_order;

    /* A sum with a term for each delay, and for each object that actions have changed. */
    uint64_t digest;
    uint64_t work; /* as a ball's */

    deed *deeds;
    uint32_t deed_count, deed_capacity;
    loose_action *loose;
    uint32_t loose_count, loose_capacity;

    struct script *script; /* NULL if the stage has none */
    const stagedb_script_engine *engine;
    uint32_t arrived_ball; /* see scripting_tell */
} mechanism;

/* NULL if no ball has that number. */
static inline stagedb_ball *mechanism_ball(const mechanism *works, uint32_t number) {
    return number < works->ball_slots ? works->balls[number] : NULL;
}

#endif

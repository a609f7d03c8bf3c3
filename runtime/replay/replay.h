/* The inside of a replay. */
#ifndef RUNTIME_REPLAY_REPLAY_H
#define RUNTIME_REPLAY_REPLAY_H

#include "runtime/replay/format.h"
#include "runtime/replay/rerun.h"

enum {
    LONGEST_STAGE_ID = 4096,
};

struct stagedb_replay {
    stagedb_allocator allocator;
    stagedb_replay_info info; /* points to the fields below */
    stagedb_frame frame;
    stagedb_simulation_options simulation;
    stagedb_ball_options ball;
    replay_input *inputs; /* one for each step */
    replay_move *moves;
    uint32_t input_capacity, move_count, move_capacity;
    bool has_buttons;   /* or had, before it went back */
    uint64_t input_sum; /* as a ball's */

    /* For recording: see record.c. */
    bool is_checked, is_spoiled;
    rerun check;

    char stage_id[];
};

/* A replay of no steps, with default settings, or NULL if there is no memory. */
stagedb_replay *replay_allocate(const stagedb_replay_options *options, const char *stage_id,
                                size_t id_length);

/* False if there is no memory, which leaves the inputs and moves as they were. */
bool replay_reserve(stagedb_replay *replay, uint32_t input_count, uint32_t move_count);

/* How many of its moves come before a step. */
uint32_t replay_moves_before(const stagedb_replay *replay, uint32_t step);

/* Whether the first format cannot hold it. */
bool replay_needs_extras(const stagedb_replay *replay);

/* "running", "goal", "fallout", "timeout" or "error" */
const char *outcome_name(stagedb_outcome outcome);

#endif

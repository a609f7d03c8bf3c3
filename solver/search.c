/* The search goes back to a moment that it has kept, steers one way for a while, and keeps each
 * moment on the way that is new, or earlier than its like. */
#include "solver/search.h"

#include <stdlib.h>

#include "base/error.h"
#include "solver/choice.h"
#include "solver/tree.h"

enum {
    STEPS_BETWEEN_REPORTS = 1 << 15,
    /* A steering is held past its length for as long as the ball flies, up to this. */
    LONGEST_FLIGHT_SECONDS = 4,
    TRIES_THAT_WEAR_OUT = 6,
    LONGEST_STRAIGHT_RUN_SECONDS = 120,
};

typedef struct search {
    const search_request *request;
    search_result *result;
    arena memory;
    run run;
    landmarks marks;
    tree moments;
    archive seen;
    chooser choice;
    uint32_t best; /* the moment at the goal, or STAGEDB_NONE */
    stagedb_error failure;
} search;

static void note_position(search *state) {
    const stagedb_ball_state *ball = state->run.state;
    search_result *result = state->result;
    float distance = 0;
    landmarks_nearest(&state->marks.goals, ball->position, &distance);
    distance = float_max(distance - ball->radius, 0);
    if (distance < result->distance) {
        result->distance = distance;
        result->nearest = ball->position;
    }
    result->best_score = ball->score > result->best_score ? ball->score : result->best_score;
}

/* Says whether the place is new. */
static bool keep_if_earliest(search *state, uint32_t from, const steering *how, uint32_t length) {
    archive *seen = &state->seen;
    uint32_t place_index = archive_find_place(seen);
    if (place_index == STAGEDB_NONE) {
        return false;
    }
    bool is_new_place = seen->places[place_index].first_cell == STAGEDB_NONE;
    uint32_t cell_index = archive_find_cell(seen, place_index);
    uint32_t step = (uint32_t)state->run.state->step_count;
    if (cell_index == STAGEDB_NONE) {
        return false;
    }
    /* A moment that has led nowhere may be doomed, as on the brink of a fall, and a later one not.
     */
    bool is_worn = state->best == STAGEDB_NONE &&
                   seen->cells[cell_index].tries >= TRIES_THAT_WEAR_OUT &&
                   seen->cells[cell_index].moment != TREE_ROOT;
    if (step >= seen->cells[cell_index].step && !is_worn) {
        return false;
    }
    uint32_t kept = length > 0 ? tree_add(&state->moments, from, how, length) : from;
    if (kept != STAGEDB_NONE) {
        cell *improved = &seen->cells[cell_index];
        /* A little earlier is worth keeping, but not worth exploring all over again. */
        improved->tries = state->best != STAGEDB_NONE || is_worn ? 0 : improved->tries;
        improved->moment = kept;
        improved->step = step;
        chooser_welcome(&state->choice, cell_index, is_new_place);
    }
    return is_new_place;
}

static void extend_route(void *user) {
    chooser_extend_route(user);
}

static void keep_solution(search *state, uint32_t from, const steering *how, uint32_t length) {
    uint32_t at_goal = tree_add(&state->moments, from, how, length);
    if (at_goal == STAGEDB_NONE) {
        return;
    }
    if (state->best == STAGEDB_NONE) {
        state->result->steps_to_first = state->result->steps;
    }
    state->best = at_goal;
    chooser_clear_route(&state->choice, (uint32_t)state->run.state->step_count);
    tree_play(&state->moments, at_goal, extend_route, &state->choice);
    state->result->steps += state->choice.best_steps;
}

static bool is_hopeless(const search *state) {
    const run *moving = &state->run;
    const stagedb_ball_state *ball = moving->state;
    /* A script may catch a ball that has fallen some way. */
    float depth = (moving->has_script ? 40.0F : 4.0F) * ball->radius;
    bool is_lost = vec3_dot(ball->position, moving->up) < state->marks.lowest - depth &&
                   vec3_dot(ball->velocity, moving->up) < 0;
    return ball->outcome != STAGEDB_OUTCOME_RUNNING || is_lost ||
           ball->step_count + 1 >= state->choice.best_steps ||
           ball->step_count + 1 >= STAGEDB_REPLAY_MOST_STEPS;
}

/* A ball in flight is mostly falling, so it is kept only where it lands, or if it flies on. */
static void roll(search *state, uint32_t from, const steering *how, uint32_t length) {
    const stagedb_ball_state *ball = state->run.state;
    uint32_t rate = state->request->clock.rate;
    uint32_t flight = 0;
    for (uint32_t step = 0; step < length || flight > 0;) {
        run_step(&state->run, how, step++);
        state->result->steps++;
        note_position(state);
        if (ball->outcome == STAGEDB_OUTCOME_GOAL && ball->step_count < state->choice.best_steps) {
            keep_solution(state, from, how, step);
            return;
        }
        if (is_hopeless(state)) {
            return;
        }
        flight =
            ball->touching == STAGEDB_NONE ? (flight + 1) % (LONGEST_FLIGHT_SECONDS * rate) : 0;
        bool is_weightless = state->request->ball.gravity == 0;
        flight = is_weightless ? 0 : flight;
        if (flight == 0 && keep_if_earliest(state, from, how, step) && length < step + rate / 4) {
            length = step + rate / 4; /* it is on to something */
        }
    }
}

/* The plain way comes first, so that an easy stage gets its best time at once. */
static void try_plain_way(search *state) {
    const search_request *request = state->request;
    tree_go_to(&state->moments, TREE_ROOT);
    vec3 start = state->run.state->position;
    vec3 goal = landmark_center(landmarks_nearest(&state->marks.goals, start, NULL));
    const steering straight = {run_level(&state->run, goal), INFINITY, .kind = STEER_SEEK};
    roll(state, TREE_ROOT, &straight, LONGEST_STRAIGHT_RUN_SECONDS * request->clock.rate);
}

static void explore(search *state) {
    const search_request *request = state->request;
    search_result *result = state->result;
    keep_if_earliest(state, TREE_ROOT, NULL, 0);
    try_plain_way(state);
    uint64_t next_report = 0;
    while (result->steps < request->effort && state->moments.count < TREE_MOST_MOMENTS &&
           state->choice.best_steps > 1) {
        if (result->steps >= next_report && request->progress != NULL) {
            if (!request->progress(request->user, result->steps)) {
                return;
            }
            next_report = result->steps + STEPS_BETWEEN_REPORTS;
        }
        attempt start = choose_start(&state->choice);
        uint32_t from = state->seen.cells[start.cell].moment;
        tree_go_to(&state->moments, from);
        uint32_t length = 0;
        steering how = choose_steering(&state->choice, &start, &length);
        roll(state, from, &how, length);
    }
}

static void record_step(void *user) {
    search *state = user;
    if (state->failure.status == STAGEDB_OK) {
        stagedb_replay_record(state->result->replay, state->run.ball, &state->failure);
    }
}

static stagedb_status record_best(search *state, stagedb_error *error) {
    tree_go_to(&state->moments, TREE_ROOT);
    stagedb_replay **replay = &state->result->replay;
    if (stagedb_replay_create(state->run.ball, state->request->stage_id, NULL, replay,
                              &state->failure) == STAGEDB_OK) {
        tree_play(&state->moments, state->best, record_step, state);
    }
    const stagedb_error *failure = &state->failure;
    return failure->status == STAGEDB_OK
               ? STAGEDB_OK
               : ERROR_SET(error, failure->status, NULL, "%s", failure->message);
}

static bool list_reached(const archive *seen, search_result *result) {
    result->reached = calloc(seen->place_count + 1, sizeof *result->reached);
    for (uint32_t i = 0; i < seen->place_count && result->reached != NULL; i++) {
        result->reached[result->reached_count++] = seen->places[i].position;
    }
    return result->reached != NULL;
}

static stagedb_status search_within(search *state, stagedb_error *error) {
    arena *memory = &state->memory;
    if (!landmarks_find(memory, &state->run, &state->marks) ||
        !tree_create(memory, &state->run, &state->moments) ||
        !archive_create(memory, &state->run, &state->marks, &state->seen) ||
        !chooser_create(memory, &state->seen, &state->choice)) {
        return ERROR_NO_MEMORY(error);
    }
    state->result->has_goal = state->marks.goals.count > 0;
    if (state->result->has_goal) {
        note_position(state);
        explore(state);
    }
    if (!list_reached(&state->seen, state->result)) {
        return ERROR_NO_MEMORY(error);
    }
    return state->best != STAGEDB_NONE ? record_best(state, error) : STAGEDB_OK;
}

stagedb_status search_run(const search_request *request, search_result *result,
                          stagedb_error *error) {
    *result = (search_result){.distance = INFINITY};
    search state = {request, result, .best = STAGEDB_NONE};
    stagedb_status status = run_open(request, &state.run, error);
    if (status == STAGEDB_OK) {
        status = search_within(&state, error);
    }
    run_close(&state.run);
    arena_release(&state.memory);
    return status;
}

void search_result_release(search_result *result) {
    stagedb_replay_destroy(result->replay);
    free(result->reached);
    *result = (search_result){0};
}

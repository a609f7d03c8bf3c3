/* Recording a run.
 *
 * A replay holds one ball's inputs and moves. Once anything else may bear on the run, such as an
 * override or another ball on a switch, the recorder plays the replay alongside, as a verifier
 * will. So it objects at the very step where the two part, and never to an override that does no
 * harm. */
#include <string.h>

#include "base/error.h"
#include "runtime/replay/replay.h"

static void note_start(stagedb_replay *replay, const stagedb_ball *ball) {
    const stagedb_stage_info *stage = &ball->simulation->pose->stage->info;
    memcpy(replay->info.gameplay_hash, stage->gameplay_hash, sizeof stage->gameplay_hash);
    replay->info.first_step = (uint32_t)ball->first_step;
    replay->frame = stage->frame;
    replay->simulation.rate = ball->simulation->options.rate;
    replay->simulation.physics_version = ball->simulation->options.physics_version;
    replay->info.physics_version = (uint32_t)replay->simulation.physics_version;
    replay->ball = ball->settings;
    replay->ball.allocator = (stagedb_allocator){0};
}

/* The state hash covers the stage, in which a verifier sees only what this ball did. */
static void note_result(stagedb_replay *replay, const stagedb_ball *ball) {
    replay->info.step_count = (uint32_t)ball->state.step_count;
    replay->input_sum = ball->input_sum;
    replay->info.time = ball->state.time;
    replay->info.outcome = ball->state.outcome;
    replay->info.score = ball->state.score;
    replay->info.state_hash = stagedb_ball_hash(replay->is_checked ? replay->check.ball : ball);
}

static stagedb_status check_length(const stagedb_ball *ball, stagedb_error *error) {
    if (ball->first_step + ball->state.step_count > STAGEDB_REPLAY_MOST_STEPS) {
        return ERROR_SET(error, STAGEDB_ERROR_LIMIT, NULL,
                         "a replay must end within %d steps of the stage's start",
                         STAGEDB_REPLAY_MOST_STEPS);
    }
    return STAGEDB_OK;
}

static stagedb_status refuse_spoiled(uint64_t step, stagedb_error *error) {
    return ERROR_SET(error, STAGEDB_ERROR_REJECTED, NULL,
                     "at step %llu the run was changed by something that no replay holds: an "
                     "override, a switch or a break of the game's own, another ball, or an advance "
                     "without a step",
                     (unsigned long long)step);
}

/* Takes the check to where the ball was before its last step. */
static stagedb_status catch_up(stagedb_replay *replay, const stagedb_stage *stage, uint32_t steps,
                               stagedb_error *error) {
    rerun *check = &replay->check;
    if (check->ball != NULL &&
        (check->pose->stage != stage ||
         (check->ball->state.step_count > steps && !rerun_go_back(check, steps)))) {
        rerun_stop(check);
    }
    stagedb_status status = STAGEDB_OK;
    if (check->ball == NULL) {
        status = rerun_start(check, &replay->info, stage, &replay->allocator, UINT64_MAX, error);
    }
    while (status == STAGEDB_OK && check->ball->state.step_count < steps &&
           check->ball->state.outcome == STAGEDB_OUTCOME_RUNNING) {
        stagedb_simulation_advance(check->simulation);
        stagedb_replay_step(replay, check->ball, NULL, 0);
        rerun_keep_checkpoint(check);
    }
    return status;
}

static stagedb_status check_run(stagedb_replay *replay, const stagedb_ball *ball,
                                stagedb_error *error) {
    const stagedb_simulation *simulation = ball->simulation;
    uint32_t steps = (uint32_t)ball->state.step_count;
    replay->is_checked = replay->is_checked || simulation->pose->is_meddled ||
                         simulation->step_count != ball->first_step + steps;
    if (!replay->is_checked) {
        return STAGEDB_OK;
    }
    rerun *check = &replay->check;
    stagedb_status status =
        catch_up(replay, simulation->pose->stage, steps > 0 ? steps - 1 : 0, error);
    if (status == STAGEDB_OK && steps > 0) {
        check->ball->buttons = ball->last_buttons;
        check->ball->move = ball->last_move;
        stagedb_simulation_advance(check->simulation);
        stagedb_ball_step(check->ball, ball->last_input, NULL, 0);
        rerun_keep_checkpoint(check);
    }
    if (status == STAGEDB_OK && ball_own_hash(check->ball) != ball_own_hash(ball)) {
        status = refuse_spoiled(steps, error);
    }
    if (status != STAGEDB_OK) {
        rerun_stop(check);
    }
    replay->is_spoiled = status == STAGEDB_ERROR_REJECTED;
    return status;
}

stagedb_status stagedb_replay_create(const stagedb_ball *ball, const char *stage_id,
                                     const stagedb_replay_options *options, stagedb_replay **replay,
                                     stagedb_error *error) {
    if (replay != NULL) {
        *replay = NULL;
    }
    if (replay == NULL || ball == NULL || stage_id == NULL || ball->state.step_count > 0) {
        return ERROR_SET(error, STAGEDB_ERROR_ARGUMENT, NULL,
                         "a recording needs a stage's id, and a ball that has not stepped");
    }
    if (strlen(stage_id) > LONGEST_STAGE_ID) {
        return ERROR_SET(error, STAGEDB_ERROR_LIMIT, NULL, "the stage's id has more than %d bytes",
                         LONGEST_STAGE_ID);
    }
    if (check_length(ball, error) != STAGEDB_OK) {
        return STAGEDB_ERROR_LIMIT;
    }
    stagedb_replay *made = replay_allocate(options, stage_id, strlen(stage_id));
    if (made == NULL) {
        return ERROR_NO_MEMORY(error);
    }
    note_start(made, ball);
    stagedb_status status = check_run(made, ball, error);
    if (status != STAGEDB_OK) {
        stagedb_replay_destroy(made);
        return status;
    }
    note_result(made, ball);
    *replay = made;
    return STAGEDB_OK;
}

/* Whether the ball has had the replay's inputs and moves in its first `kept` steps. */
static bool is_same_run(const stagedb_replay *replay, const stagedb_ball *ball, uint32_t kept) {
    uint64_t sum = replay->input_sum;
    if (ball->state.step_count > 0) {
        sum += input_term(kept, ball->last_input, ball->last_buttons) +
               move_term(kept, &ball->last_move);
    }
    for (uint32_t step = kept; step < replay->info.step_count; step++) {
        sum -= input_term(step, replay->inputs[step].push, replay->inputs[step].buttons);
    }
    for (uint32_t i = replay_moves_before(replay, kept); i < replay->move_count; i++) {
        sum -= move_term(replay->moves[i].step, &replay->moves[i].move);
    }
    return kept <= replay->info.step_count && sum == ball->input_sum &&
           ball->first_step == replay->info.first_step;
}

/* Of the file, were no input ever held for two steps. The first format always fits. */
static stagedb_status check_size(const stagedb_replay *replay, const stagedb_ball *ball,
                                 uint32_t move_count, stagedb_error *error) {
    uint64_t size = sizeof(replay_header) + sizeof(replay_extras) + LONGEST_STAGE_ID +
                    ball->state.step_count * sizeof(replay_hold) +
                    move_count * sizeof(replay_move) + sizeof(replay_checksum);
    if (size > STAGEDB_REPLAY_MOST_BYTES &&
        (move_count > 0 || ball->last_buttons != 0 || replay_needs_extras(replay))) {
        return ERROR_SET(error, STAGEDB_ERROR_LIMIT, NULL,
                         "the replay has no room for more steps and moves in its %d bytes",
                         STAGEDB_REPLAY_MOST_BYTES);
    }
    return STAGEDB_OK;
}

static void add_step(stagedb_replay *replay, const stagedb_ball *ball, uint32_t step) {
    replay->inputs[step] = (replay_input){ball->last_input, ball->last_buttons};
    replay->has_buttons = replay->has_buttons || ball->last_buttons != 0;
    if (ball->last_move.kinds != 0) {
        replay->moves[replay->move_count++] = (replay_move){step, ball->last_move};
    }
}

stagedb_status stagedb_replay_record(stagedb_replay *replay, const stagedb_ball *ball,
                                     stagedb_error *error) {
    if (ball->state.outcome == STAGEDB_OUTCOME_ERROR) {
        return stagedb_simulation_check(ball->simulation, error);
    }
    if (check_length(ball, error) != STAGEDB_OK) {
        return STAGEDB_ERROR_LIMIT;
    }
    uint32_t steps = (uint32_t)ball->state.step_count;
    uint32_t kept = steps > 0 ? steps - 1 : 0;
    if (!is_same_run(replay, ball, kept)) {
        if (replay->is_spoiled) {
            return refuse_spoiled(replay->info.step_count + 1, error);
        }
        return ERROR_SET(error, STAGEDB_ERROR_ARGUMENT, NULL,
                         "the ball has taken steps that its replay does not hold");
    }
    if (steps == replay->info.step_count && ball->input_sum == replay->input_sum) {
        return STAGEDB_OK;
    }
    uint32_t moves_kept = replay_moves_before(replay, kept);
    uint32_t move_count = moves_kept + (ball->last_move.kinds != 0);
    if (check_size(replay, ball, move_count, error) != STAGEDB_OK) {
        return STAGEDB_ERROR_LIMIT;
    }
    if (!replay_reserve(replay, steps, move_count)) {
        return ERROR_NO_MEMORY(error);
    }
    stagedb_status status = check_run(replay, ball, error);
    if (status != STAGEDB_OK) {
        return status;
    }
    replay->move_count = moves_kept;
    if (steps > 0) {
        add_step(replay, ball, kept);
    }
    note_result(replay, ball);
    return STAGEDB_OK;
}

/* Runs for the page: a stage left to itself, a player's ball, or a replay's. */
#include "web/wasm/run.h"

#include <stdio.h>
#include <stdlib.h>

#include <stagedb/collision.h>

#include "base/error.h"
#include "base/vector.h"
#include "web/wasm/host.h"

typedef struct run {
    stagedb_pose *pose;
    stagedb_simulation *simulation;
    uint32_t rate;
    uint32_t step_count;
    stagedb_ball *ball;           /* NULL where the stage is left to itself */
    stagedb_replay *recording;    /* NULL unless the run is one that verifies */
    const stagedb_replay *played; /* gives the inputs; or NULL */
    uint32_t object_count;
    stagedb_transform *places; /* of each object, as the page is next told */
    uint8_t *presence;
} run;

/* Each gives a handle. The stage and the replay must outlive it. */
EXPORTED(page_run_watch, const stagedb_stage *stage);
EXPORTED(page_run_play, const stagedb_stage *stage, const char *id);
EXPORTED(page_run_drop, const stagedb_stage *stage, uint32_t first_step, float x, float y, float z,
         float normal_x, float normal_y, float normal_z);
EXPORTED(page_run_replay, const stagedb_stage *stage, const stagedb_replay *replay);
EXPORTED(page_run_destroy, run *playing);

/* Takes up to `count` steps, with one input unless a replay gives them. */
EXPORTED(page_run_step, run *playing, uint32_t count, int x, int y, int buttons);
EXPORTED(page_run_describe, run *playing);

/* How much of the way from the ball to a camera is free. */
EXPORTED(page_run_clearance, const run *playing, float x, float y, float z);

EXPORTED(page_run_save, const run *playing);

/* Reads a replay, and judges it as `stagedb replay` does. */
EXPORTED(replay_open, const void *bytes, size_t size, const stagedb_stage *stage);
EXPORTED(replay_close, stagedb_replay *replay);

void page_run_destroy(run *playing) {
    if (playing != NULL) {
        stagedb_replay_destroy(playing->recording);
        stagedb_ball_destroy(playing->ball);
        stagedb_simulation_destroy(playing->simulation);
        stagedb_pose_destroy(playing->pose);
        free(playing->places);
        free(playing->presence);
        free(playing);
    }
}

typedef struct run_plan {
    const stagedb_stage *stage;
    const stagedb_simulation_options *simulation; /* NULL for the defaults */
    uint32_t first_step;
    const stagedb_ball_options *ball; /* NULL for no ball */
    const char *id;                   /* NULL not to record */
    const stagedb_replay *played;
} run_plan;

static stagedb_status set_up(run *playing, const run_plan *plan, stagedb_error *error) {
    const stagedb_stage_info *info = stagedb_stage_describe(plan->stage);
    const stagedb_simulation_options usual = STAGEDB_SIMULATION_OPTIONS_INIT;
    playing->rate = (plan->simulation != NULL ? plan->simulation : &usual)->rate;
    playing->played = plan->played;
    playing->object_count = info->object_count + info->fragment_count;
    playing->places = calloc(playing->object_count + 1, sizeof *playing->places);
    playing->presence = calloc(playing->object_count + 1, sizeof *playing->presence);
    if (playing->places == NULL || playing->presence == NULL) {
        return ERROR_NO_MEMORY(error);
    }
    stagedb_status status = stagedb_pose_create(plan->stage, NULL, &playing->pose, error);
    if (status == STAGEDB_OK) {
        status =
            stagedb_simulation_create(playing->pose, plan->simulation, &playing->simulation, error);
    }
    for (uint32_t i = 0; i < plan->first_step && status == STAGEDB_OK; i++) {
        stagedb_simulation_advance(playing->simulation);
    }
    if (status == STAGEDB_OK && plan->ball != NULL) {
        status = stagedb_ball_create(playing->simulation, plan->ball, &playing->ball, error);
    }
    if (status == STAGEDB_OK && plan->id != NULL) {
        status = stagedb_replay_create(playing->ball, plan->id, NULL, &playing->recording, error);
    }
    return status;
}

static void start(run_plan plan) {
    stagedb_error error;
    run *playing = calloc(1, sizeof *playing);
    if (playing == NULL) {
        put_failure("out of memory", 0);
    } else if (host_accept(set_up(playing, &plan, &error), &error)) {
        put_handle("handle", playing);
        put_number("rate", playing->rate);
    } else {
        page_run_destroy(playing);
    }
}

void page_run_watch(const stagedb_stage *stage) {
    start((run_plan){.stage = stage});
}

stagedb_ball_options ball_of_stage(const stagedb_stage *stage) {
    stagedb_ball_options ball = STAGEDB_BALL_OPTIONS_INIT;
    stagedb_stage_ball(stage, &ball);
    return ball;
}

void page_run_play(const stagedb_stage *stage, const char *id) {
    const stagedb_ball_options ball = ball_of_stage(stage);
    start((run_plan){.stage = stage, .ball = &ball, .id = id});
}

void page_run_drop(const stagedb_stage *stage, uint32_t first_step, float x, float y, float z,
                   float normal_x, float normal_y, float normal_z) {
    stagedb_ball_options ball = ball_of_stage(stage);
    ball.spawn = STAGEDB_NONE;
    ball.position =
        vec3_add_scaled((vec3){x, y, z}, (vec3){normal_x, normal_y, normal_z}, 2 * ball.radius);
    start((run_plan){.stage = stage, .first_step = first_step, .ball = &ball});
}

void page_run_replay(const stagedb_stage *stage, const stagedb_replay *replay) {
    const stagedb_replay_info *info = stagedb_replay_describe(replay);
    start((run_plan){stage, info->simulation, info->first_step, info->ball, .played = replay});
}

static bool has_ended(const run *playing) {
    return stagedb_simulation_check(playing->simulation, NULL) != STAGEDB_OK ||
           (playing->ball != NULL &&
            stagedb_ball_describe(playing->ball)->outcome != STAGEDB_OUTCOME_RUNNING) ||
           (playing->played != NULL &&
            playing->step_count >= stagedb_replay_describe(playing->played)->step_count);
}

static void step_ball(run *playing, stagedb_input input, uint8_t buttons) {
    if (playing->played != NULL) {
        stagedb_replay_step(playing->played, playing->ball, NULL, 0);
        return;
    }
    stagedb_ball_hold_buttons(playing->ball, buttons);
    stagedb_ball_step(playing->ball, input, NULL, 0);
    /* A run may go on past the longest replay. */
    if (playing->recording != NULL &&
        stagedb_replay_record(playing->recording, playing->ball, NULL) != STAGEDB_OK) {
        stagedb_replay_destroy(playing->recording);
        playing->recording = NULL;
    }
}

static void log_signals(const stagedb_simulation *simulation) {
    const stagedb_action *action = NULL;
    for (uint32_t i = 0; (action = stagedb_simulation_action(simulation, i, NULL)) != NULL; i++) {
        if (action->kind == STAGEDB_ACTION_SIGNAL) {
            char line[sizeof "signal " + STAGEDB_SIGNAL_MOST_BYTES];
            snprintf(line, sizeof line, "signal %s", action->signal);
            print_line(line);
        }
    }
}

void page_run_step(run *playing, uint32_t count, int x, int y, int buttons) {
    for (uint32_t i = 0; i < count && !has_ended(playing); i++) {
        stagedb_simulation_advance(playing->simulation);
        log_signals(playing->simulation);
        if (playing->ball != NULL) {
            step_ball(playing, (stagedb_input){.x = (int8_t)x, .y = (int8_t)y}, (uint8_t)buttons);
        }
        playing->step_count++;
    }
}

static void put_ball(const stagedb_ball *ball) {
    const stagedb_ball_state *state = stagedb_ball_describe(ball);
    begin_object("ball");
    put_number("outcome", state->outcome);
    put_number("time", state->time);
    put_number("timeAdded", state->time_added);
    put_number("score", (double)state->score);
    put_number("radius", state->radius);
    put_floats("position", &state->position, 3);
    put_floats("velocity", &state->velocity, 3);
    put_floats("rotation", &state->rotation, 4);
    end_value();
}

static void put_script_failure(const stagedb_simulation *simulation) {
    stagedb_error error;
    if (stagedb_simulation_check(simulation, &error) != STAGEDB_OK) {
        begin_object("failure");
        put_text("file", error.file);
        put_number("line", error.line);
        put_text("message", error.message);
        end_value();
    }
}

void page_run_describe(run *playing) {
    for (uint32_t i = 0; i < playing->object_count; i++) {
        playing->places[i] = *stagedb_pose_world(playing->pose, i);
        playing->presence[i] =
            stagedb_pose_is_active(playing->pose, i) &&
            (playing->ball == NULL || !stagedb_ball_has_collected(playing->ball, i));
    }
    put_number("step", playing->step_count);
    put_flag("hasEnded", has_ended(playing));
    put_script_failure(playing->simulation);
    put_flag("isRecorded", playing->recording != NULL);
    put_floats("places", playing->places, 12 * (size_t)playing->object_count);
    put_bytes("presence", playing->presence, playing->object_count);
    if (playing->ball != NULL) {
        put_ball(playing->ball);
    }
}

void page_run_clearance(const run *playing, float x, float y, float z) {
    const stagedb_ball_state *state = stagedb_ball_describe(playing->ball);
    stagedb_filter filter = STAGEDB_FILTER_INIT;
    filter.flags = STAGEDB_FILTER_CULL_BACK;
    stagedb_hit hit = {.fraction = 1, .object = STAGEDB_NONE};
    stagedb_cast_segment(playing->pose, state->position, (stagedb_vec3){x, y, z}, &filter, &hit);
    const stagedb_object *wall =
        stagedb_stage_object(stagedb_pose_stage(playing->pose), hit.object);
    put_number("fraction", wall != NULL && wall->visible ? hit.fraction : 1);
}

void put_replay_file(const char *key, const stagedb_replay *replay) {
    size_t size = stagedb_replay_write(replay, NULL, 0);
    void *bytes = malloc(size);
    if (bytes == NULL) {
        put_failure("out of memory", 0);
        return;
    }
    put_bytes(key, bytes, stagedb_replay_write(replay, bytes, size));
    free(bytes);
}

void page_run_save(const run *playing) {
    put_replay_file("bytes", playing->recording);
}

void replay_open(const void *bytes, size_t size, const stagedb_stage *stage) {
    stagedb_error error;
    stagedb_replay *replay = NULL;
    if (!host_accept(stagedb_replay_read(bytes, size, NULL, &replay, &error), &error)) {
        return;
    }
    const stagedb_replay_info *info = stagedb_replay_describe(replay);
    put_handle("handle", replay);
    put_text("stageId", info->stage_id);
    put_text("gameplayHash", info->gameplay_hash);
    put_number("stepCount", info->step_count);
    put_number("time", info->time);
    put_number("outcome", info->outcome);
    bool is_verified = stagedb_replay_verify(replay, stage, NULL, NULL, &error) == STAGEDB_OK;
    put_text("objection", is_verified ? NULL : error.message);
}

void replay_close(stagedb_replay *replay) {
    stagedb_replay_destroy(replay);
}

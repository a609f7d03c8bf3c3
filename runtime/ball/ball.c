/* Creating a ball, placing it at its spawn, reading its state, and the game's own moves. */
#include "runtime/ball/run/run.h"

#include "base/allocator.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/transform.h"
#include "runtime/ball/mechanism/mechanism.h"
#include "runtime/ball/mechanism/scripting.h"
#include "runtime/ball/run/float_mode.h"
#include "runtime/ball/run/placing.h"
#include "runtime/ball/run/settings.h"

static uint32_t find_spawn(const stagedb_stage *stage, uint32_t number) {
    uint32_t object = stagedb_stage_find_role(stage, STAGEDB_ROLE_SPAWN, 0);
    for (; number > 0 && object != STAGEDB_NONE; number--) {
        object = stagedb_stage_find_role(stage, STAGEDB_ROLE_SPAWN, object + 1);
    }
    return object;
}

static triple spawn_position(const stagedb_ball *ball) {
    return place_on_floor(ball,
                          transform_column(pose_world(ball->simulation->pose, ball->spawn), 3));
}

static uint64_t fingerprint_of(const stagedb_ball *ball) {
    const stagedb_ball_options *settings = &ball->settings;
    size_t first = offsetof(stagedb_ball_options, radius);
    size_t end = offsetof(stagedb_ball_options, velocity) + sizeof settings->velocity;
    const float more[] = {settings->top_speed, settings->drag, settings->tilt, settings->jump};
    return hash_bytes((const char *)settings + first, end - first,
                      hash_bytes(more, sizeof more, ball->simulation->fingerprint));
}

static stagedb_ball *ball_allocate(const stagedb_simulation *simulation,
                                   const stagedb_ball_options *settings) {
    size_t size = sizeof(stagedb_ball) + simulation_sensor_groups(simulation) * sizeof(sensor_bits);
    stagedb_ball *ball = allocator_allocate(&settings->allocator, 1, size);
    if (ball == NULL) {
        return NULL;
    }
    ball->simulation = simulation;
    ball->settings = *settings;
    ball->fingerprint = fingerprint_of(ball);
    ball->number = STAGEDB_NONE;
    ball->is_steered = simulation->pose->stage->has_mechanics || ball_settings_are_new(settings);
    if (simulation->mechanism != NULL && !mechanism_add_ball(ball)) {
        allocator_release(&settings->allocator, ball);
        return NULL;
    }
    return ball;
}

static void ball_start(stagedb_ball *ball, uint32_t spawn) {
    ball->first_step = ball->simulation->step_count;
    ball->spawn = spawn;
    ball->ending = STAGEDB_NONE;
    ball->work_limit = UINT64_MAX;
    ball->position =
        spawn != STAGEDB_NONE ? spawn_position(ball) : triple_from_vec3(ball->settings.position);
    ball->velocity = triple_from_vec3(ball->settings.velocity);
    ball->state = (stagedb_ball_state){
        .radius = ball->settings.radius,
        .rotation.w = 1,
        .touching = STAGEDB_NONE,
        .crushed_by = STAGEDB_NONE,
        .touching_material = STAGEDB_NONE,
    };
    ball_publish(ball);
}

stagedb_status stagedb_ball_create(const stagedb_simulation *simulation,
                                   const stagedb_ball_options *options, stagedb_ball **ball,
                                   stagedb_error *error) {
    if (ball != NULL) {
        *ball = NULL;
    }
    if (ball == NULL || simulation == NULL) {
        return ERROR_SET(error, STAGEDB_ERROR_ARGUMENT, NULL, "the simulation or the ball is NULL");
    }
    const stagedb_stage *stage = simulation->pose->stage;
    stagedb_ball_options settings = ball_settings(options, stage);
    const char *fault = ball_settings_fault(&settings, stage->info.frame);
    if (fault == NULL && simulation->options.physics_version == 1 &&
        ball_settings_are_new(&settings)) {
        fault = "physics 1 has no top speed, drag, tilt or jump";
    }
    if (fault != NULL) {
        return ERROR_SET(error, STAGEDB_ERROR_ARGUMENT, NULL, "%s", fault);
    }
    uint32_t spawn = find_spawn(stage, settings.spawn);
    if (spawn == STAGEDB_NONE && settings.spawn != STAGEDB_NONE) {
        return ERROR_SET(error, STAGEDB_ERROR_NOT_FOUND, NULL, "the stage has no %s",
                         settings.spawn == 0 ? "spawn" : "spawn of that number");
    }
    *ball = ball_allocate(simulation, &settings);
    if (*ball == NULL) {
        return ERROR_NO_MEMORY(error);
    }
    float_mode mode;
    float_mode_enter(&mode);
    ball_start(*ball, spawn);
    float_mode_leave(&mode);
    return STAGEDB_OK;
}

void stagedb_ball_destroy(stagedb_ball *ball) {
    if (ball == NULL) {
        return;
    }
    if (ball->number != STAGEDB_NONE) {
        mechanism_remove_ball(ball);
    }
    stagedb_allocator allocator = ball->settings.allocator;
    allocator_release(&allocator, ball);
}

const stagedb_ball_state *stagedb_ball_describe(const stagedb_ball *ball) {
    return &ball->state;
}

uint64_t stagedb_ball_hash(const stagedb_ball *ball) {
    bool is_running = ball->state.outcome == STAGEDB_OUTCOME_RUNNING;
    return ball_own_hash(ball) + ball->stage_digest +
           (is_running ? scripting_hash(ball->simulation->mechanism) : 0);
}

void stagedb_ball_hold_buttons(stagedb_ball *ball, uint8_t buttons) {
    ball->buttons = buttons;
}

/* A move waits in the ball for its next step, just as an input does, so a replay need not know
 * whether it came before or after the advance. */
static stagedb_status plan(stagedb_ball *ball, ball_move move, stagedb_error *error) {
    const char *fault = ball_move_fault(&move, ball->simulation->pose->stage->info.frame);
    if (fault != NULL) {
        return ERROR_SET(error, STAGEDB_ERROR_ARGUMENT, NULL, "%s", fault);
    }
    ball->move = move;
    return STAGEDB_OK;
}

stagedb_status stagedb_ball_place(stagedb_ball *ball, stagedb_vec3 position, stagedb_vec3 velocity,
                                  stagedb_error *error) {
    return plan(ball, (ball_move){STAGEDB_MOVE_PLACE, position, velocity, {0, 0, 0}}, error);
}

stagedb_status stagedb_ball_add_impulse(stagedb_ball *ball, stagedb_vec3 velocity,
                                        stagedb_error *error) {
    ball_move move = ball->move;
    move.kinds |= STAGEDB_MOVE_IMPULSE;
    move.impulse = vec3_add(move.impulse, velocity);
    return plan(ball, move, error);
}

/* What every physics does around a ball's step: turn the input into an acceleration beforehand, and
 * afterwards see whether the run is over. */
#include "runtime/ball/mechanism/mechanism.h"
#include "runtime/ball/mechanism/scripting.h"
#include "runtime/ball/run/float_mode.h"
#include "runtime/ball/run/placing.h"
#include "runtime/ball/run/sensing.h"
#include "runtime/ball/run/settings.h"

/* 2 mm for the default ball: far above rounding, and below any step that is meant to be felt. */
#define TOLERANCE_IN_RADII (1.0 / 256)

/* Without a time limit, a fall past every collider would otherwise never end. */
#define LONGEST_FALL_SECONDS 30

static triple acceleration_for(const stagedb_ball *ball, stagedb_input input) {
    const frame_description *frame = ball->simulation->frame;
    triple way = input_way(frame, input);
    triple in_gravities = triple_add_scaled(triple_scale(way, ball->settings.push),
                                            triple_from_vec3(frame->up), -ball->settings.gravity);
    return triple_scale(in_gravities, EARTH_GRAVITY * frame->units_per_metre);
}

/* Turns by the quaternion (tan(angle / 2) * axis, 1), with two terms of the tangent's series. */
static stagedb_quaternion turned(stagedb_quaternion rotation, triple angles) {
    triple turn = triple_scale(angles, 0.5 + triple_dot(angles, angles) / 24);
    triple old = {{rotation.x, rotation.y, rotation.z}};
    triple axis = triple_add(triple_add_scaled(old, turn, rotation.w), triple_cross(turn, old));
    double w = rotation.w - triple_dot(turn, old);
    double shrink = 1 / sqrt(triple_dot(axis, axis) + w * w);
    vec3 unit = triple_round(triple_scale(axis, shrink));
    return (stagedb_quaternion){unit.x, unit.y, unit.z, (float)(w * shrink)};
}

static bool is_adrift(const stagedb_ball *ball) {
    triple up = triple_from_vec3(ball->simulation->frame->up);
    return ball->state.touching == STAGEDB_NONE && triple_dot(ball->velocity, up) < 0 &&
           triple_dot(ball->position, up) < ball->simulation->lowest_height;
}

/* The limit is a float, so the time is rounded to one: 0.1 s is 6 steps and not 7. */
static stagedb_outcome outcome_by_time(const stagedb_ball *ball) {
    float limit = ball->simulation->pose->stage->info.time_limit;
    if (limit > 0) {
        limit = (float)(limit + ball->state.time_added);
        return (float)ball->state.time >= limit ? STAGEDB_OUTCOME_TIMEOUT : STAGEDB_OUTCOME_RUNNING;
    }
    uint64_t longest_fall = (uint64_t)LONGEST_FALL_SECONDS * ball->simulation->options.rate;
    return ball->steps_adrift > longest_fall ? STAGEDB_OUTCOME_FALLOUT : STAGEDB_OUTCOME_RUNNING;
}

static stagedb_outcome outcome_of(const ball_step *step) {
    if (step->ending != STAGEDB_NONE) {
        bool is_goal = simulation_object(step->simulation, step->ending)->role == STAGEDB_ROLE_GOAL;
        return is_goal ? STAGEDB_OUTCOME_GOAL : STAGEDB_OUTCOME_FALLOUT;
    }
    bool is_crushed = step->ball->state.crushed_by != STAGEDB_NONE;
    return is_crushed ? STAGEDB_OUTCOME_FALLOUT : outcome_by_time(step->ball);
}

static void finish_step(const ball_step *step) {
    stagedb_ball *ball = step->ball;
    double seconds = ball->simulation->step_seconds;
    double highest_speed = HIGHEST_SPEED * ball->simulation->frame->units_per_metre;
    ball->velocity = triple_limit(ball->velocity, highest_speed);
    ball->steps_adrift = is_adrift(ball) ? ball->steps_adrift + 1 : 0;
    ball->state.rotation = turned(ball->state.rotation, triple_scale(ball->spin, seconds));
    ball->state.step_count++;
    ball_publish(ball);
    if (ball->simulation->mechanism != NULL) {
        mechanism_finish_step(ball);
        /* A script hears of the ending at the next advance, and may give points for it. So the ball
         * waits there for one more step. */
        if (ball->simulation->mechanism->script != NULL && ball->ending != step->ending) {
            ball->ending = step->ending;
            return;
        }
    }
    ball->state.outcome = outcome_of(step);
    if (ball->state.outcome != STAGEDB_OUTCOME_RUNNING) { /* the script goes on without it */
        ball->stage_digest += scripting_hash(ball->simulation->mechanism);
    }
}

static void make_move(stagedb_ball *ball) {
    const ball_move *move = &ball->move;
    ball->input_sum += move_term(ball->state.step_count, move);
    if (move->kinds & STAGEDB_MOVE_PLACE) {
        ball->position = triple_from_vec3(move->position);
        ball->velocity = triple_from_vec3(move->velocity);
        ball->spin = TRIPLE_ZERO;
        ball->jolt = JOLT_PLACED;
    }
    if (move->kinds & STAGEDB_MOVE_IMPULSE) {
        ball_add_velocity(ball, triple_from_vec3(move->impulse));
    }
    ball->last_move = *move;
    ball->move = (ball_move){0};
}

/* Most steps have none of this, and the one test is all that they pay. */
static void take_buttons_and_moves(stagedb_ball *ball) {
    if ((ball->buttons | ball->last_buttons | ball->jolt | ball->last_jolt | ball->has_news |
         ball->move.kinds | ball->last_move.kinds) == 0) {
        return;
    }
    bool is_down = (ball->buttons & STAGEDB_BUTTON_JUMP) != 0 && ball->settings.jump > 0;
    ball->wants_jump =
        is_down && (ball->wants_jump || (ball->last_buttons & STAGEDB_BUTTON_JUMP) == 0);
    ball->last_buttons = ball->buttons;
    make_move(ball);
    ball->last_jolt = ball->jolt;
    ball->jolt = JOLT_NONE;
    ball->arrival = triple_round(ball->position);
    if (ball->has_news) { /* no advance came for it */
        sensing_drop_news(ball);
    }
}

size_t stagedb_ball_step(stagedb_ball *ball, stagedb_input input, stagedb_event *events,
                         size_t capacity) {
    if (ball->state.outcome != STAGEDB_OUTCOME_RUNNING) {
        return 0;
    }
    float_mode mode;
    float_mode_enter(&mode);
    take_buttons_and_moves(ball);
    ball->hit_count = 0;
    ball_step step; /* an initializer would clear it first, which shows in a step's time */
    step.ball = ball;
    step.simulation = ball->simulation;
    step.radius = ball->settings.radius;
    step.tolerance = ball->settings.radius * TOLERANCE_IN_RADII;
    step.start = ball->position;
    step.score = ball->state.score;
    step.acceleration = acceleration_for(ball, input);
    step.is_near_sensor = false;
    step.ending = ball->ending;
    step.ending_time = step.last_miss = 0;
    step.first_entry = INFINITY;
    step.events = events;
    step.event_capacity = capacity;
    step.event_count = 0;
    ball->last_input = input;
    ball->input_sum += input_term(ball->state.step_count, input, ball->buttons);
    if (step.ending == STAGEDB_NONE) {
        ball->simulation->physics->move(&step);
    }
    finish_step(&step);
    float_mode_leave(&mode);
    return step.event_count;
}

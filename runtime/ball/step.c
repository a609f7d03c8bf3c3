/* One step of a ball: fly, collide, sense, and see whether the run is over. */
#include "runtime/ball/contacts.h"
#include "runtime/ball/sensors.h"
#include "runtime/ball/settings.h"

/* 2 mm for the default ball: far above rounding, and below any step that is meant to be felt. */
#define TOLERANCE_IN_RADII (1.0 / 256)

/* Without a time limit, a fall past every collider would otherwise never end. */
#define LONGEST_FALL_SECONDS 30

static precise acceleration_for(const stagedb_ball *ball, stagedb_input input) {
    const frame_description *frame = ball->simulation->frame;
    precise way = frame->up.z > 0 ? (precise){input.x, input.y, 0} : (precise){input.x, 0, input.y};
    way = precise_limit(precise_scale(way, 1.0 / STAGEDB_FULL_INPUT), 1);
    precise in_gravities = precise_add_scaled(precise_scale(way, ball->settings.push),
                                              precise_from(frame->up), -ball->settings.gravity);
    return precise_scale(in_gravities, EARTH_GRAVITY * frame->units_per_metre);
}

/* Follows the parabola exactly, unless the ball is so small that one step's weight would sink its
 * centre through the floor that it rests on. */
static void fly(ball_step *step, double seconds) {
    stagedb_ball *ball = step->ball;
    if (ball->state.step_count == 0 && ball->spawn != STAGEDB_NONE) {
        precise ride = simulation_velocity_at(step->simulation, ball->spawn, ball->position);
        ball->velocity = precise_add(ball->velocity, ride);
    }
    precise drop = precise_scale(step->acceleration, seconds * seconds / 2);
    ball->position = precise_add_scaled(ball->position, ball->velocity, seconds);
    ball->position = precise_add(ball->position, precise_limit(drop, step->radius / 2));
    ball->velocity = precise_add_scaled(ball->velocity, step->acceleration, seconds);
    step->free_velocity = ball->velocity;
}

/* Turns by the quaternion (tan(angle / 2) * axis, 1), with two terms of the tangent's series. */
static stagedb_quaternion turned(stagedb_quaternion rotation, precise angles) {
    precise turn = precise_scale(angles, 0.5 + precise_dot(angles, angles) / 24);
    precise old = {rotation.x, rotation.y, rotation.z};
    precise axis = precise_add(precise_add_scaled(old, turn, rotation.w), precise_cross(turn, old));
    double w = rotation.w - precise_dot(turn, old);
    double shrink = 1 / sqrt(precise_dot(axis, axis) + w * w);
    vec3 unit = precise_round(precise_scale(axis, shrink));
    return (stagedb_quaternion){unit.x, unit.y, unit.z, (float)(w * shrink)};
}

static bool is_adrift(const stagedb_ball *ball) {
    precise up = precise_from(ball->simulation->frame->up);
    return ball->state.touching == STAGEDB_NONE && precise_dot(ball->velocity, up) < 0 &&
           precise_dot(ball->position, up) < ball->simulation->lowest_height;
}

/* The limit is a float, so the time is rounded to one: 0.1 s is 6 steps and not 7. */
static stagedb_outcome outcome_by_time(const stagedb_ball *ball) {
    float limit = ball->simulation->pose->stage->info.time_limit;
    if (limit > 0) {
        return (float)ball->state.time >= limit ? STAGEDB_OUTCOME_TIMEOUT : STAGEDB_OUTCOME_RUNNING;
    }
    uint64_t longest_fall = (uint64_t)LONGEST_FALL_SECONDS * ball->simulation->options.rate;
    return ball->steps_adrift > longest_fall ? STAGEDB_OUTCOME_FALLOUT : STAGEDB_OUTCOME_RUNNING;
}

static void finish_step(stagedb_ball *ball, stagedb_outcome sensed, double seconds) {
    double highest_speed = HIGHEST_SPEED * ball->simulation->frame->units_per_metre;
    ball->velocity = precise_limit(ball->velocity, highest_speed);
    ball->steps_adrift = is_adrift(ball) ? ball->steps_adrift + 1 : 0;
    ball->state.rotation = turned(ball->state.rotation, precise_scale(ball->spin, seconds));
    ball->state.step_count++;
    ball_publish(ball);
    ball->state.outcome = sensed != STAGEDB_OUTCOME_RUNNING ? sensed : outcome_by_time(ball);
}

size_t stagedb_ball_step(stagedb_ball *ball, stagedb_input input, stagedb_event *events,
                         size_t capacity) {
    if (ball->state.outcome != STAGEDB_OUTCOME_RUNNING) {
        return 0;
    }
    ball_step step = {
        .ball = ball,
        .simulation = ball->simulation,
        .radius = ball->settings.radius,
        .tolerance = ball->settings.radius * TOLERANCE_IN_RADII,
        .start = ball->position,
        .acceleration = acceleration_for(ball, input),
        .events = events,
        .event_capacity = capacity,
    };
    double seconds = 1.0 / ball->simulation->options.rate;
    ball->last_input = input;
    fly(&step, seconds);
    contacts_resolve(&step);
    finish_step(ball, sensors_update(&step), seconds);
    return step.event_count;
}

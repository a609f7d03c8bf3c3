/* Physics 1, which release 0.1.0 recorded with. It is frozen: its faults are in stored replays.
 *
 * The ball flies freely through the step, with only its centre traced, and the triangles then push
 * it out one after another. So it can pass a gap that is narrower than itself. */
#include "runtime/ball/physics1/contacts.h"
#include "runtime/ball/run/sensing.h"
#include "runtime/collision/query.h"
#include "runtime/pose/pose.h"

enum {
    USUAL_SENSORS = 64, /* near one ball; with more, it looks at them all */
};

/* Follows the parabola exactly, unless the ball is so small that one step's weight would sink its
 * centre through the floor that it rests on. */
static void fly(ball_step *step, double seconds) {
    stagedb_ball *ball = step->ball;
    if (ball->state.step_count == 0 && ball->spawn != STAGEDB_NONE) {
        triple ride = simulation_velocity_at(step->simulation, ball->spawn, ball->position);
        ball->velocity = triple_add(ball->velocity, ride);
    }
    triple drop = triple_scale(step->acceleration, seconds * seconds / 2);
    ball->position = triple_add_scaled(ball->position, ball->velocity, seconds);
    ball->position = triple_add(ball->position, triple_limit(drop, step->radius / 2));
    ball->velocity = triple_add_scaled(ball->velocity, step->acceleration, seconds);
}

static stagedb_filter filter_for(uint32_t sensor) {
    stagedb_filter filter = STAGEDB_FILTER_INIT;
    filter.flags = STAGEDB_FILTER_NO_SOLIDS;
    filter.object = sensor;
    return filter;
}

static bool overlaps(const ball_step *step, uint32_t sensor) {
    stagedb_filter filter = filter_for(sensor);
    triple center = step->ball->position;
    return simulation_may_meet(step->simulation, sensor, center, center, step->radius) &&
           volume_meets_sphere(pose_collision(step->simulation->pose), &filter,
                               triple_round(center), (float)step->radius);
}

/* The share of the step at which the ball touched the sensor's surface, or INFINITY. It is swept a
 * little smaller, so that rounding cannot bring back a sensor that it has just left. */
static float arrival(const ball_step *step, uint32_t sensor) {
    stagedb_filter filter = filter_for(sensor);
    triple from = simulation_carry(step->simulation, sensor, step->start);
    stagedb_hit hit;
    bool has_touched = query_cast_sphere_as_physics_1(
        pose_collision(step->simulation->pose), triple_round(from),
        triple_round(step->ball->position), (float)(step->radius - step->tolerance), &filter, &hit);
    return has_touched ? hit.fraction : INFINITY;
}

static void approach(ball_step *step, uint32_t object) {
    step->ball->work++;
    if (sensing_notices(step->ball, object) && sensing_approach(step, object)) {
        float fraction = arrival(step, object);
        if (fraction <= 1) {
            sensing_cross(step, object, fraction);
        }
    }
}

static void approach_sensors_on_way(ball_step *step) {
    stagedb_ball *ball = step->ball;
    const stagedb_pose *pose = step->simulation->pose;
    stagedb_box way = box_between(triple_round(step->start), triple_round(ball->position));
    float margin = (float)step->radius + box_magnitude(way) * ROUNDING_SHARE;
    stagedb_filter filter = filter_for(STAGEDB_NONE);
    uint32_t found[USUAL_SENSORS];
    size_t count =
        stagedb_box_objects(pose, box_grow(way, vec3_all(margin)), &filter, found, USUAL_SENSORS);
    bool has_all = count <= USUAL_SENSORS;
    for (uint32_t i = 0; i < (has_all ? count : pose->stage->object_count); i++) {
        approach(step, has_all ? found[i] : i);
    }
}

static void approach_moving_sensors(ball_step *step) {
    const stagedb_simulation *simulation = step->simulation;
    for (uint32_t i = 0; i < simulation->record->mover_count; i++) {
        uint32_t object = simulation->record->movers[i];
        if (simulation->pose->stage->objects[object].record.is_sensor &&
            simulation_may_meet(simulation, object,
                                simulation_carry(simulation, object, step->start),
                                step->ball->position, step->radius)) {
            approach(step, object);
        }
    }
}

static void move(ball_step *step) {
    fly(step, 1.0 / step->simulation->options.rate);
    step->free_velocity = step->ball->velocity;
    contacts_resolve(step);
    approach_sensors_on_way(step);
    approach_moving_sensors(step);
    sensing_finish(step, overlaps);
}

const physics physics_1 = {
    .start = motions_start,
    .stop = motions_stop,
    .advance = motions_advance,
    .skip = motions_skip,
    .move = move,
    .save = motions_save,
    .restore = motions_restore,
};

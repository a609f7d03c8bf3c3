/* The parts of a ball's acceleration that depend on the stage, its speed and its footing. */
#include "runtime/ball/physics2/steering.h"

#include "base/ball_traits.h"
#include "runtime/ball/physics2/scenery.h"
#include "runtime/ball/run/placing.h"
#include "runtime/ball/run/sensing.h"

#define RADIANS_PER_DEGREE 0.017453292519943295

/* The cosine of the steepest slope whose grip counts. What is steeper is a wall to scrape along. */
#define STEEPEST_FOOTING 0.1

/* Taylor's series, since libm's last bits differ between machines. Up to a right angle, these are
 * as exact as a double. `power` is 1 for the sine and 0 for the cosine. */
static double circular_series(double angle, int power) {
    double sum = 1;
    for (int next = 22 + power; next > 1; next -= 2) {
        sum = 1 - sum * angle * angle / (next * (next - 1));
    }
    return power == 1 ? sum * angle : sum;
}

/* 1 - exp(-x), for x up to 10, by the same means. */
static double share_lost(double x) {
    double growth = 0;
    for (int next = x < 0.1 ? 10 : 40; next > 0; next--) {
        growth = (1 + growth) * x / next;
    }
    return growth / (1 + growth);
}

/* In Earth's gravities. With tilt, it is what turning gravity adds to it. */
static triple push_of(const stagedb_ball *ball) {
    const stagedb_ball_options *settings = &ball->settings;
    triple way = input_way(ball->simulation->frame, ball->last_input);
    if (settings->tilt == 0) {
        return triple_scale(way, settings->push);
    }
    double angle = triple_length(way) * settings->tilt * RADIANS_PER_DEGREE;
    triple turned = triple_add_scaled(
        triple_scale(triple_normalize(way), circular_series(angle, 1)),
        triple_from_vec3(ball->simulation->frame->up), 1 - circular_series(angle, 0));
    return triple_scale(turned, settings->gravity);
}

static triple force_of(const ball_step *step, uint32_t sensor) {
    const stagedb_simulation *simulation = step->simulation;
    vec3 force = simulation_object(simulation, sensor)->force;
    if (triple_equal(triple_from_vec3(force), TRIPLE_ZERO) ||
        !pose_is_active(simulation->pose, sensor)) {
        return TRIPLE_ZERO;
    }
    stagedb_transform world = scenery_world(simulation, sensor, 0.5, &step->ball->work);
    return along_own_axes(&world, force);
}

/* For a ball that has just been put where it is, and so has not yet found what it is in. */
static triple forces_around(const ball_step *step) {
    const stagedb_simulation *simulation = step->simulation;
    triple sum = TRIPLE_ZERO;
    step->ball->work += simulation->sensor_count;
    for (uint32_t number = 0; number < simulation->sensor_count; number++) {
        uint32_t sensor = simulation->sensors[number];
        const stage_object *object = &simulation->pose->stage->objects[sensor];
        triple force = force_of(step, sensor);
        if (!triple_equal(force, TRIPLE_ZERO) && object->collider != NULL &&
            object->record.layers != 0 && sensing_notices(step->ball, sensor) &&
            sensing_is_open(step, sensor)) {
            step->ball->work += WORK_PER_SENSOR;
            sum = nearby_is_in_sensor(step, sensor) ? triple_add(sum, force) : sum;
        }
    }
    return sum;
}

/* Of the sensors that the ball is in as the step begins. */
static triple forces_on(const ball_step *step) {
    const stagedb_ball *ball = step->ball;
    if (ball->last_jolt != JOLT_NONE || ball->state.step_count == 0) {
        return forces_around(step);
    }
    triple sum = TRIPLE_ZERO;
    for (uint32_t number = sensing_next_inside(ball, 0); number != STAGEDB_NONE;
         number = sensing_next_inside(ball, number + 1)) {
        sum = triple_add(sum, force_of(step, step->simulation->sensors[number]));
    }
    return sum;
}

/* The push may turn a ball that is at its top speed or past it, but not make it faster. Speed is
 * level, and measured against the floor, so that a ball can still roll forwards on a train. */
static triple limited_push(const ball_step *step, triple push, triple floor_velocity) {
    const stagedb_ball *ball = step->ball;
    if (ball->settings.top_speed == 0) {
        return push;
    }
    double rate = step->simulation->options.rate;
    triple up = triple_from_vec3(step->simulation->frame->up);
    triple velocity = triple_flatten(triple_subtract(ball->velocity, floor_velocity), up);
    triple wanted = triple_add_scaled(velocity, triple_flatten(push, up), 1 / rate);
    triple allowed =
        triple_limit(wanted, double_max(triple_length(velocity), ball->settings.top_speed));
    return triple_add_scaled(push, triple_subtract(allowed, wanted), rate);
}

void steering_start(ball_step *step) {
    const stagedb_ball *ball = step->ball;
    const frame_description *frame = step->simulation->frame;
    double earth = EARTH_GRAVITY * frame->units_per_metre, rate = step->simulation->options.rate;
    step->push = triple_scale(push_of(ball), earth);
    step->pull = triple_add_scaled(forces_on(step), triple_from_vec3(frame->up),
                                   -ball->settings.gravity * earth);
    if (ball->settings.drag > 0) {
        double lost = share_lost(ball->settings.drag / rate);
        step->pull = triple_add_scaled(step->pull, ball->velocity, -lost * rate);
    }
    step->acceleration = triple_add(step->pull, step->push);
}

static void run_conveyor(const ball_step *step, contact *touched, vec3 velocity) {
    stagedb_transform world =
        scenery_world(step->simulation, touched->id.object, 0.5, &step->ball->work);
    touched->surface_velocity =
        triple_add(touched->surface_velocity, along_own_axes(&world, velocity));
}

/* Of several floors, the one with the best grip counts. */
void steering_adapt(ball_step *step, contact_list *contacts) {
    triple up = triple_from_vec3(step->simulation->frame->up);
    const contact *floor = NULL;
    double grip = 1;
    for (contact *next = contacts->items; next < contacts->items + contacts->count; next++) {
        stagedb_surface surface;
        stagedb_stage_surface(step->simulation->pose->stage, next->id.object, next->material,
                              &surface);
        if (!triple_equal(triple_from_vec3(surface.conveyor), TRIPLE_ZERO)) {
            run_conveyor(step, next, surface.conveyor);
            contacts->has_movers = true;
        }
        if (triple_dot(next->normal, up) > STEEPEST_FOOTING &&
            (floor == NULL || surface.grip > grip)) {
            floor = next;
            grip = surface.grip;
        }
    }
    triple push = limited_push(step, triple_scale(step->push, grip),
                               floor != NULL ? floor->surface_velocity : TRIPLE_ZERO);
    step->acceleration = triple_add(step->pull, push);
}

/* A ball that is leaving its floor already, as after a bounce, is only brought up to the speed. */
void steering_jump(ball_step *step, const contact_list *contacts) {
    stagedb_ball *ball = step->ball;
    triple up = triple_from_vec3(step->simulation->frame->up);
    for (size_t i = 0; i < contacts->count && ball->wants_jump; i++) {
        const contact *floor = &contacts->items[i];
        double level = triple_dot(floor->normal, up);
        if (level >= STEEPEST_FLOOR) {
            double leaving =
                triple_dot(triple_subtract(ball->velocity, floor->drift), floor->normal);
            double speed = double_max(ball->settings.jump - leaving / level, 0);
            ball->velocity = triple_add_scaled(ball->velocity, up, speed);
            ball->wants_jump = false;
        }
    }
}

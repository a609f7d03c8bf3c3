/* Physics 2. The whole sphere is swept, and never enters a solid by more than its tolerance.
 *
 * A step is cut into spans that are short enough for every path to count as straight. The ball goes
 * through a span in legs, each of which ends where it runs into something new. */
#include "runtime/ball/physics2/planes.h"
#include "runtime/ball/physics2/response.h"
#include "runtime/ball/physics2/scenery.h"
#include "runtime/ball/physics2/steering.h"
#include "runtime/ball/run/sensing.h"
#include "runtime/blob/mechanics.h"

/* How far moving solids may press into a ball before they crush it: 3 cm for the default one. */
#define GIVE_IN_RADII (1.0 / 16)

/* A ball slips out from between surfaces if it need go no more than this many times as far as they
 * close in, which takes an angle of about 7 degrees. */
#define GREATEST_LEVERAGE 8

enum {
    LEAST_SPANS_A_SECOND = 60, /* so that a low rate misses nothing that the default one meets */
    MOST_SPANS_FOR_ARCS = 16,
    MOST_HALVINGS = 6,
    MOST_LEGS = 96, /* in one span; the later half have no bounces, which ends any rattle */
    WORK_PER_LEG = 8,
};

static bool is_stopped(const stagedb_ball *ball) {
    return ball->state.crushed_by != STAGEDB_NONE || ball->work > ball->work_limit;
}

/* Crushes the ball if a solid that comes on at `speed` presses this far into it. */
static void press_in(ball_step *step, uint32_t object, double depth, double speed) {
    if (depth > step->radius * GIVE_IN_RADII && !is_stopped(step->ball)) {
        step->ball->state.crushed_by = object;
        ball_step_report(step, (stagedb_event){STAGEDB_EVENT_CRUSH, object, (float)speed});
    }
}

static inline void go(nearby *around, const triple *way, double share) {
    if (around->has_sensors || !nearby_covers(around, way)) {
        nearby_sense(around, way, share);
    }
    around->step->ball->position = triple_add(around->step->ball->position, *way);
}

/* The shortest way that is in front of all the planes. False if it is longer than leverage allows.
 */
static bool find_way_out(bound *planes, size_t count, triple *way) {
    double need = 0;
    for (size_t i = 0; i < count; i++) {
        need = double_max(planes[i].least, need);
    }
    *way = TRIPLE_ZERO;
    return planes_project(planes, count, way) && triple_is_within(*way, GREATEST_LEVERAGE * need);
}

static double deepest_overlap(const contact_list *contacts) {
    double depth = 0;
    for (size_t i = 0; i < contacts->count; i++) {
        depth = double_max(-contacts->items[i].gap, depth);
    }
    return depth;
}

/* Overlaps come of lips, of turning objects, and of what was put where the ball is. A ball pays for
 * climbing a still lip, and one that is too slow for that rolls on a little sunk. True if it moved.
 */
static bool push_out(nearby *around, const contact_list *contacts) {
    ball_step *step = around->step;
    double depth = deepest_overlap(contacts);
    if (depth <= touching_distance(step)) {
        return false;
    }
    bound planes[MOST_CONTACTS];
    for (size_t i = 0; i < contacts->count; i++) {
        planes[i] = (bound){contacts->items[i].normal, -contacts->items[i].gap, 0};
    }
    triple way;
    if (!find_way_out(planes, contacts->count, &way)) {
        return false;
    }
    way = triple_scale(way, contacts_sweep(around, contacts, &way, 0).share);
    if (!contacts->has_movers && depth < 2 * step->tolerance && step->ball->state.step_count > 0) {
        double left = ball_energy(step->ball) + triple_dot(step->acceleration, way);
        if (left < 0) {
            return false;
        }
        ball_limit_energy(step->ball, left);
    }
    go(around, &way, 0);
    return true;
}

/* Where contacts close on the ball and leave it no way out, it stays with the slowest of them, and
 * the others press into it. */
static void yield_if_squeezed(const nearby *around, contact_list *contacts) {
    contact *items = contacts->items;
    triple anchor = items->drift;
    for (size_t i = 1; i < contacts->count; i++) {
        bool is_slower = triple_dot(items[i].drift, items[i].drift) < triple_dot(anchor, anchor);
        anchor = is_slower ? items[i].drift : anchor;
    }
    bound planes[MOST_CONTACTS];
    for (size_t i = 0; i < contacts->count; i++) {
        double speed = triple_dot(triple_subtract(items[i].drift, anchor), items[i].normal);
        planes[i] = (bound){items[i].normal, speed, 0};
    }
    triple escape;
    contacts->is_squeezed = !find_way_out(planes, contacts->count, &escape);
    double depth = deepest_overlap(contacts);
    for (size_t i = 0; i < contacts->count && contacts->is_squeezed; i++) {
        if (planes[i].least > 0) {
            double room = items[i].gap > 0 ? items[i].gap : -depth;
            press_in(around->step, items[i].id.object, planes[i].least * around->seconds - room,
                     planes[i].least);
        }
        items[i].drift = anchor;
        items[i].gap = double_min(items[i].gap, 0);
    }
}

static void find_footing(nearby *around, contact_list *contacts) {
    contacts_find(around, contacts);
    if (push_out(around, contacts)) {
        contacts_find(around, contacts);
    }
    if (contacts->has_movers && contacts->count > 1) {
        yield_if_squeezed(around, contacts);
    }
}

/* Friction that has not settled in a tight corner can send a ball uphill for free. It gets only as
 * far, and keeps only as much speed, as the energy that it set out with pays for. */
static void afford_way(const ball_step *step, triple *way, double energy) {
    double cost = -triple_dot(step->acceleration, *way);
    ball_limit_energy(step->ball, energy - cost);
    if (cost > energy) {
        *way = triple_scale(*way, energy / cost);
    }
}

/* Takes the ball to the end of the span, or to the obstacle that it gives. Velocity and spin change
 * evenly, so the mean velocity gives the true end of a flight or a roll. */
static obstacle run_leg(nearby *around, bool may_bounce) {
    ball_step *step = around->step;
    stagedb_ball *ball = step->ball;
    ball->work += WORK_PER_LEG;
    contact_list contacts;
    find_footing(around, &contacts);
    if (is_stopped(ball)) {
        return (obstacle){.share = 1};
    }
    if (ball->is_steered) {
        steering_adapt(step, &contacts);
    }
    respond_to_impacts(step, &contacts, may_bounce && !contacts.is_squeezed);
    if (ball->wants_jump) {
        steering_jump(step, &contacts);
    }

    triple velocity = ball->velocity, spin = ball->spin;
    double energy = ball_energy(ball);
    respond_to_weight(step, &contacts, around->seconds);
    triple way = triple_scale(triple_add(velocity, ball->velocity), around->seconds / 2);
    obstacle met = contacts_sweep(around, &contacts, &way, around->seconds);
    if (met.share < 1) {
        way = triple_scale(way, met.share);
        ball->velocity = triple_lerp(velocity, ball->velocity, met.share);
        ball->spin = triple_lerp(spin, ball->spin, met.share);
    } else {
        respond_to_landing(step, &contacts, &way, around->seconds);
    }
    if (contacts.count > 0 && !contacts.has_movers) {
        afford_way(step, &way, energy);
    }
    go(around, &way, met.share);
    return met;
}

/* A ball that runs out of legs waits for the next span, unless something is coming at it. */
static void run_legs(nearby *around) {
    for (int leg = 1; !is_stopped(around->step->ball); leg++) {
        obstacle met = run_leg(around, leg <= MOST_LEGS / 2);
        double now = around->now + met.share * (around->times.to - around->now);
        if (met.share == 1 || now >= around->times.to) {
            return;
        }
        nearby_gather(around, now);
        if (leg == MOST_LEGS) {
            press_in(around->step, met.id.object, met.advance * around->seconds, met.advance);
            go(around, &TRIPLE_ZERO, 1);
            return;
        }
    }
}

static void run_span(nearby *around, ball_step *step, span times, int halvings) {
    nearby_start(around, step, times);
    nearby_gather(around, times.from);
    if (around->stray <= step->tolerance || halvings == MOST_HALVINGS || is_stopped(step->ball)) {
        run_legs(around);
        return;
    }
    double middle = (times.from + times.to) / 2;
    run_span(around, step, (span){times.from, middle}, halvings + 1);
    run_span(around, step, (span){middle, times.to}, halvings + 1);
}

/* Enough that a parabola leaves its chord by no more than the tolerance. */
static uint32_t count_spans(const ball_step *step) {
    uint32_t rate = step->simulation->options.rate;
    uint32_t count = (LEAST_SPANS_A_SECOND + rate - 1) / rate;
    for (; count < MOST_SPANS_FOR_ARCS; count++) {
        double spans_a_second = (double)count * rate;
        if (triple_is_within(step->acceleration,
                             8 * step->tolerance * spans_a_second * spans_a_second)) {
            break;
        }
    }
    return count;
}

static void ride_spawn(const ball_step *step) {
    stagedb_ball *ball = step->ball;
    motion moving;
    motion_sample(&moving, step, ball->spawn, (span){0, 1});
    motion_measure(&moving, simulation_time(step->simulation, 1));
    ball->velocity = triple_add(ball->velocity, motion_velocity(&moving, ball->position));
}

static void move(ball_step *step) {
    stagedb_ball *ball = step->ball;
    if (ball->state.step_count == 0 && ball->spawn != STAGEDB_NONE &&
        ball->last_jolt == JOLT_NONE) {
        ride_spawn(step);
    }
    if (ball->is_steered) {
        steering_start(step);
    }
    ball->state.touching = ball->state.touching_material = STAGEDB_NONE;
    nearby around;
    uint32_t count = count_spans(step);
    span times = {0, 0};
    for (uint32_t i = 1; i <= count; i++) {
        times = (span){times.to, i < count ? (double)i / count : 1};
        run_span(&around, step, times, 0);
    }
    if (ball->state.touching != STAGEDB_NONE) {
        ball->state.touching_material = stage_felt_material(
            step->simulation->pose->stage, ball->state.touching, ball->state.touching_material);
    }
    sensing_finish(step, nearby_is_in_sensor);
}

const physics physics_2 = {
    .start = scenery_start,
    .stop = scenery_stop,
    .advance = scenery_advance,
    .skip = scenery_skip,
    .move = move,
    .save = scenery_save,
    .restore = scenery_restore,
};

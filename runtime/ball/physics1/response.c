/* Impulses on a solid sphere, for each unit of its mass. */
#include "runtime/ball/physics1/response.h"

enum {
    MOST_SETTLING_ROUNDS = 64,
};

/* How fast the ball was closing in when it touched, or 0 if that is too slow to bounce.
 *
 * It has gone on accelerating over the depth that it then sank, and bouncing with that speed too
 * would gain energy. Speed that an earlier hit of this step gave it does not count either, or a
 * squeezed ball would rattle. */
static double impact_speed(const ball_step *step, triple surface_velocity, triple normal,
                           double depth) {
    double rate = step->simulation->options.rate;
    double closing =
        double_min(triple_dot(triple_subtract(surface_velocity, step->ball->velocity), normal),
                   triple_dot(triple_subtract(surface_velocity, step->free_velocity), normal));
    double pull = -triple_dot(step->acceleration, normal);
    double sunk = double_min(depth, (closing - pull / (2 * rate)) / rate);
    double squared = closing * closing - 2 * pull * double_max(sunk, 0);
    double slowest =
        SLOWEST_BOUNCE * step->simulation->frame->units_per_metre + double_max(pull, 0) / rate;
    return closing > 0 && squared > slowest * slowest ? sqrt(squared) : 0;
}

static double closing_speed(const ball_step *step, const support *surface) {
    return triple_dot(triple_subtract(surface->surface_velocity, step->ball->velocity),
                      surface->normal);
}

/* Raises or lowers the surface's push to `push`, and its drag with it. */
static void press(const ball_step *step, support *surface, double push) {
    stagedb_ball *ball = step->ball;
    ball->velocity = triple_add_scaled(ball->velocity, surface->normal, push - surface->push);
    surface->push = push;
    ball_rub(step, surface->normal, surface->surface_velocity, push * surface->friction,
             &surface->drag);
}

support respond_to_hit(ball_step *step, uint32_t object, triple center, triple normal) {
    stagedb_ball *ball = step->ball;
    const stagedb_object *record = &step->simulation->pose->stage->objects[object].record;
    double depth = triple_dot(triple_subtract(center, ball->position), normal);
    ball->position = center;
    ball->state.touching = object;

    triple contact = triple_add_scaled(center, normal, -step->radius);
    support surface = {
        .normal = normal,
        .surface_velocity = simulation_velocity_at(step->simulation, object, contact),
        .friction = record->friction,
    };
    double closing = closing_speed(step, &surface);
    if (closing <= 0) {
        return surface;
    }
    double impact = impact_speed(step, surface.surface_velocity, normal, depth);
    press(step, &surface, closing + impact * record->restitution + record->bumper);
    surface.has_bounced = impact > 0 || record->bumper > 0;
    if (surface.has_bounced) {
        ball_step_report(step, (stagedb_event){STAGEDB_EVENT_HIT, object, (float)closing});
    }
    return surface;
}

static bool is_nearly_at_rest(const ball_step *step, const support *supports, size_t count) {
    double slow = SLOWEST_BOUNCE * step->simulation->frame->units_per_metre;
    for (size_t i = 0; i < count; i++) {
        triple relative = triple_subtract(step->ball->velocity, supports[i].surface_velocity);
        if (supports[i].has_bounced || !triple_is_within(relative, slow)) {
            return false;
        }
    }
    return true;
}

/* Each hit undoes some of those before it, which would leave a ball in a groove sinking and turning
 * for ever. Going round them again (Catto's sequential impulses) finds what suits them all. */
void settle_on_supports(const ball_step *step, support *supports, size_t count) {
    stagedb_ball *ball = step->ball;
    double negligible = SETTLED_SPEED * step->simulation->frame->units_per_metre;
    bool is_settled = count < 2 || !is_nearly_at_rest(step, supports, count);
    for (int round = 0; round < MOST_SETTLING_ROUNDS && !is_settled; round++) {
        is_settled = true;
        for (support *surface = supports; surface < supports + count; surface++) {
            triple before = ball->velocity;
            press(step, surface, double_max(surface->push + closing_speed(step, surface), 0));
            is_settled =
                is_settled && triple_is_within(triple_subtract(ball->velocity, before), negligible);
        }
        ball->work += count;
    }
}

/* Impulses on a solid sphere, for each unit of its mass. Every cross product that makes a spin is
 * undone by another that reads it, so the frame's handedness does not matter. */
#include "runtime/ball/response.h"

/* A solid sphere's moment of inertia is this times mass and squared radius. */
#define INERTIA 0.4

/* In metres a second. Without it a ball would make ever smaller hops, and never rest. */
#define SLOWEST_BOUNCE 0.5

/* How fast the ball was closing in when it touched, or 0 if that is too slow to bounce.
 *
 * It has gone on accelerating over the depth that it then sank, and bouncing with that speed too
 * would gain energy. Speed that an earlier hit of this step gave it does not count either, or a
 * squeezed ball would rattle. */
static double impact_speed(const ball_step *step, precise surface_velocity, precise normal,
                           double depth) {
    double rate = step->simulation->options.rate;
    double closing =
        double_min(precise_dot(precise_subtract(surface_velocity, step->ball->velocity), normal),
                   precise_dot(precise_subtract(surface_velocity, step->free_velocity), normal));
    double pull = -precise_dot(step->acceleration, normal);
    double sunk = double_min(depth, (closing - pull / (2 * rate)) / rate);
    double squared = closing * closing - 2 * pull * double_max(sunk, 0);
    double slowest =
        SLOWEST_BOUNCE * step->simulation->frame->units_per_metre + double_max(pull, 0) / rate;
    return closing > 0 && squared > slowest * slowest ? sqrt(squared) : 0;
}

/* Coulomb's law: the impulse that would stop the slipping, as far as `grip` allows. */
static void apply_friction(const ball_step *step, precise surface_velocity, precise normal,
                           double grip) {
    stagedb_ball *ball = step->ball;
    precise arm = precise_scale(normal, -step->radius);
    precise skin_velocity = precise_add(ball->velocity, precise_cross(ball->spin, arm));
    precise slip = precise_across(precise_subtract(skin_velocity, surface_velocity), normal);
    precise impulse = precise_limit(precise_scale(slip, -INERTIA / (1 + INERTIA)), grip);
    ball->velocity = precise_add(ball->velocity, impulse);
    ball->spin = precise_add_scaled(ball->spin, precise_cross(arm, impulse),
                                    1 / (INERTIA * step->radius * step->radius));
}

void respond_to_hit(ball_step *step, uint32_t object, precise center, precise normal) {
    stagedb_ball *ball = step->ball;
    const stagedb_object *surface = &step->simulation->pose->stage->objects[object].record;
    double depth = precise_dot(precise_subtract(center, ball->position), normal);
    ball->position = center;
    ball->state.touching = object;

    precise contact = precise_add_scaled(center, normal, -step->radius);
    precise surface_velocity = simulation_velocity_at(step->simulation, object, contact);
    double closing = precise_dot(precise_subtract(surface_velocity, ball->velocity), normal);
    if (closing <= 0) {
        return;
    }
    double impact = impact_speed(step, surface_velocity, normal, depth);
    double impulse = closing + impact * surface->restitution + surface->bumper;
    ball->velocity = precise_add_scaled(ball->velocity, normal, impulse);
    apply_friction(step, surface_velocity, normal, impulse * surface->friction);
    if (impact > 0 || surface->bumper > 0) {
        ball_step_report(step, (stagedb_event){STAGEDB_EVENT_HIT, object, (float)closing});
    }
}

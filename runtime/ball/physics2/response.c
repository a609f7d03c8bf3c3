/* Impulses on a solid sphere, for each unit of its mass. */
#include "runtime/ball/physics2/response.h"

#include "runtime/ball/physics2/planes.h"
#include "runtime/ball/run/sensing.h"
#include "runtime/blob/mechanics.h"

/* In metres a second. Less than this is what rounding leaves of no speed at all. */
#define NO_SPEED 1e-9

/* A ball that is slow must lie still. What is left of a fast one's slip waits for the next leg. */
enum {
    ROUNDS_WHEN_SLOW = 64,
    ROUNDS_WHEN_FAST = 4,
};

/* The contacts that take part in one response. */
typedef struct supports {
    size_t count;
    const contact *contacts[MOST_CONTACTS];
    bound bounds[MOST_CONTACTS]; /* on the velocity */
    double loads[MOST_CONTACTS]; /* the pushes that they have given already */
} supports;

/* How a triangle feels. Only a ball that is steered can meet more than its object has of these
 * three. */
static inline stagedb_surface surface_at(const ball_step *step, const contact *touched) {
    const stagedb_stage *stage = step->simulation->pose->stage;
    const stagedb_object *record = &stage->objects[touched->id.object].record;
    stagedb_surface feel = {record->friction, record->restitution, record->bumper, .grip = 1};
    if (step->ball->is_steered) {
        stagedb_surface full;
        stagedb_stage_surface(stage, touched->id.object, touched->material, &full);
        feel = full;
    }
    return feel;
}

void ball_limit_energy(stagedb_ball *ball, double most) {
    double energy = ball_energy(ball);
    if (energy > most * (1 + 1e-12)) { /* less is only rounding */
        double share = most > 0 ? sqrt(most / energy) : 0;
        ball->velocity = triple_scale(ball->velocity, share);
        ball->spin = triple_scale(ball->spin, share);
    }
}

static double lift_of(const contact *touched) {
    return triple_dot(touched->drift, touched->normal);
}

static double closing_speed(const ball_step *step, const contact *touched) {
    return lift_of(touched) - triple_dot(step->ball->velocity, touched->normal);
}

static void add_support(supports *set, const contact *touched, double least) {
    set->contacts[set->count] = touched;
    set->loads[set->count] = 0;
    set->bounds[set->count++] = (bound){touched->normal, least, 0};
}

/* Only rounding leaves no velocity that suits them all, and the ball then goes with the first. */
static inline triple supported(supports *set, triple velocity) {
    return planes_project(set->bounds, set->count, &velocity) ? velocity : set->contacts[0]->drift;
}

/* Rolling resistance is a brake on the spin, which friction then turns into one on the ball. It
 * would stop the turning about the point of contact, as far as the push allows. More than friction
 * can pass on would only spin the ball backwards. */
static void brake(const ball_step *step, const contact *touched, double push, triple *torque) {
    stagedb_ball *ball = step->ball;
    stagedb_surface feel = surface_at(step, touched);
    double share = double_min(feel.rolling_resistance, feel.friction);
    if (share <= 0) {
        return;
    }
    double inertia = INERTIA * step->radius * step->radius;
    triple velocity = triple_subtract(ball->velocity, touched->surface_velocity);
    triple turning = triple_add_scaled(triple_scale(ball->spin, inertia),
                                       triple_cross(touched->normal, velocity), step->radius);
    triple wanted = triple_limit(triple_subtract(*torque, turning), share * push * step->radius);
    ball->spin = triple_add_scaled(ball->spin, triple_subtract(wanted, *torque), 1 / inertia);
    *torque = wanted;
}

/* The pushes are found all at once and the drags one by one, in turns (after Kaufman and others,
 * "Staggered projections", 2008). The pushes have the last word, so the bounds always hold. */
static void press(const ball_step *step, supports *set) {
    stagedb_ball *ball = step->ball;
    double metre = step->simulation->frame->units_per_metre;
    triple unsupported = ball->velocity;
    ball->velocity = supported(set, unsupported);
    triple relative = triple_subtract(ball->velocity, set->contacts[0]->surface_velocity);
    int rounds =
        triple_is_within(relative, SLOWEST_BOUNCE * metre) ? ROUNDS_WHEN_SLOW : ROUNDS_WHEN_FAST;
    triple drags[MOST_CONTACTS], torques[MOST_CONTACTS];
    bool is_settled = false;
    for (int round = 0; round < rounds && !is_settled; round++) {
        is_settled = true;
        for (size_t i = 0; i < set->count; i++) {
            const contact *touched = set->contacts[i];
            drags[i] = round > 0 ? drags[i] : TRIPLE_ZERO;
            double push = set->loads[i] + set->bounds[i].push;
            if (push > 0) {
                ball->state.touching = touched->id.object;
                ball->state.touching_material = touched->material;
            }
            if (ball->is_steered) {
                torques[i] = round > 0 ? torques[i] : TRIPLE_ZERO;
                brake(step, touched, push, &torques[i]);
            }
            triple impulse = ball_rub(step, touched->normal, touched->surface_velocity,
                                      push * surface_at(step, touched).friction, &drags[i]);
            unsupported = triple_add(unsupported, impulse);
            is_settled = is_settled && triple_is_within(impulse, SETTLED_SPEED * metre);
        }
        if (set->count == 1) { /* whose drag is along it */
            return;
        }
        ball->velocity = supported(set, unsupported);
        ball->work += 2 * set->count;
    }
}

/* A seam may leave two contacts with one surface, which must not count twice. */
static bool repeats_surface(const ball_step *step, const supports *set, size_t index) {
    const contact *touched = set->contacts[index];
    for (size_t i = 0; i < index; i++) {
        if (set->contacts[i]->id.object == touched->id.object &&
            is_under_surface(step, set->contacts[i]->normal, touched->normal, step->radius)) {
            return true;
        }
    }
    return false;
}

/* Gives the push that a contact adds to the one that stops the ball. Restitution is Poisson's, a
 * share of that push, which in a wedge cannot give back more than it took. What the ball gains in a
 * sixtieth of a second counts on top of the slowest bounce. */
static double rebound(ball_step *step, const supports *set, size_t index, bool *has_bumped) {
    const contact *touched = set->contacts[index];
    stagedb_surface feel = surface_at(step, touched);
    double closing = closing_speed(step, touched);
    double gain = -triple_dot(step->acceleration, touched->normal) / 60;
    bool is_fast =
        closing > SLOWEST_BOUNCE * step->simulation->frame->units_per_metre + double_max(gain, 0);
    bool is_bumped = feel.bumper > 0 && closing + double_max(gain, 0) > 0;
    double push = is_fast ? feel.restitution * set->bounds[index].push : 0;
    if ((!is_fast && !is_bumped) || repeats_surface(step, set, index)) {
        return push;
    }
    uint32_t object = touched->id.object;
    uint32_t material =
        stage_felt_material(step->simulation->pose->stage, object, touched->material);
    sensing_hit(step, (ball_hit){object, material, (float)double_max(closing, 0)});
    *has_bumped = *has_bumped || is_bumped;
    return push + (is_bumped ? feel.bumper : 0);
}

static void bounce(ball_step *step, supports *set, bool *has_bumped) {
    triple velocity = supported(set, step->ball->velocity);
    bool has_bounced = false;
    for (size_t i = 0; i < set->count; i++) {
        double push = rebound(step, set, i, has_bumped);
        velocity = triple_add_scaled(velocity, set->bounds[i].normal, push);
        set->loads[i] = set->bounds[i].push + push;
        has_bounced = has_bounced || push > 0;
    }
    if (has_bounced) {
        step->ball->velocity = velocity;
    } else {
        memset(set->loads, 0, set->count * sizeof *set->loads);
    }
}

void respond_to_impacts(ball_step *step, const contact_list *contacts, bool may_bounce) {
    supports set;
    set.count = 0;
    bool is_struck = false;
    double negligible = NO_SPEED * step->simulation->frame->units_per_metre;
    for (const contact *next = contacts->items; next < contacts->items + contacts->count; next++) {
        if (next->gap <= touching_distance(step)) {
            add_support(&set, next, lift_of(next));
            is_struck = is_struck || closing_speed(step, next) > negligible ||
                        surface_at(step, next).bumper > 0;
        }
    }
    if (!is_struck) {
        return;
    }
    double energy = ball_energy(step->ball);
    bool has_bumped = false;
    if (may_bounce) {
        bounce(step, &set, &has_bumped);
    }
    press(step, &set);
    if (!contacts->has_movers && !has_bumped) {
        ball_limit_energy(step->ball, energy);
    }
}

/* A contact may close its gap and no more. One that the ball would reach even without acceleration
 * is an obstacle instead, which is met at its own moment. */
void respond_to_weight(ball_step *step, contact_list *contacts, double seconds) {
    supports set;
    set.count = 0;
    for (contact *next = contacts->items; next < contacts->items + contacts->count; next++) {
        double closing = closing_speed(step, next);
        double spare = double_max(next->gap, 0) / seconds;
        next->is_bearing = next->gap <= touching_distance(step) || closing <= spare;
        if (next->is_bearing) {
            add_support(&set, next, lift_of(next) + double_min(closing - 2 * spare, 0));
        }
    }
    step->ball->velocity = triple_add_scaled(step->ball->velocity, step->acceleration, seconds);
    if (set.count > 0) {
        press(step, &set);
    }
}

void respond_to_landing(ball_step *step, const contact_list *contacts, const triple *way,
                        double seconds) {
    supports set;
    set.count = 0;
    for (const contact *next = contacts->items; next < contacts->items + contacts->count; next++) {
        double rise = triple_dot(*way, next->normal) - lift_of(next) * seconds;
        if (next->is_bearing && double_max(next->gap, 0) + rise <= touching_distance(step)) {
            add_support(&set, next, lift_of(next));
        }
    }
    if (set.count > 0) {
        triple velocity = supported(&set, step->ball->velocity);
        bool is_noise =
            triple_is_within(velocity, NO_SPEED * step->simulation->frame->units_per_metre);
        step->ball->velocity = is_noise ? TRIPLE_ZERO : velocity;
    }
}

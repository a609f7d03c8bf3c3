/* Choosing contacts, and the first obstacle, from triangles that come in any order and number. */
#include "runtime/ball/physics2/contacts.h"

#include "runtime/collision/path.h"

typedef struct collection {
    const nearby *around;
    contact_list *found;
} collection;

static bool is_lower_id(stagedb_triangle_id a, stagedb_triangle_id b) {
    return id_key(a.object, a.triangle) < id_key(b.object, b.triangle);
}

/* To a 65,536th on each axis. The axes themselves lie in the middle of their cells. */
static uint64_t direction_of(triple normal) {
    uint64_t direction = 0;
    for (int axis = 0; axis < 3; axis++) {
        direction = direction << 20 | (uint32_t)((normal.at[axis] + (2 + 0x1p-17)) * 0x1p16);
    }
    return direction;
}

static contact contact_with(const nearby *around, const facet *triangle) {
    const ball_step *step = around->step;
    contact made; /* an initializer would clear it first, which shows in a step's time */
    made.id = triangle->id;
    made.material = triangle->material;
    made.normal = triangle->normal;
    made.gap = triangle->distance - step->radius;
    made.is_face = triangle->is_face;
    made.is_bearing = false;
    made.drift = nearby_drift(around, triangle);
    made.surface_velocity = TRIPLE_ZERO;
    made.direction = direction_of(triangle->normal);
    if (triangle->motion != NULL) {
        triple end = triple_add_scaled(step->ball->position, step->ball->velocity, around->seconds);
        made.surface_velocity =
            motion_velocity(triangle->motion, triple_add_scaled(end, made.normal, -step->radius));
    }
    made.closing = triple_dot(triple_subtract(made.drift, step->ball->velocity), made.normal);
    double pull = -triple_dot(step->acceleration, made.normal);
    made.urgency = (made.closing + pull * around->seconds / 2) * around->seconds - made.gap;
    return made;
}

static bool is_more_urgent(const contact *a, const contact *b) {
    return a->urgency > b->urgency || (a->urgency == b->urgency && is_lower_id(a->id, b->id));
}

static bool are_alike(const contact *a, const contact *b) {
    return a->direction == b->direction &&
           triple_dot(a->drift, a->normal) == triple_dot(b->drift, b->normal);
}

/* Keeps the most urgent of those that are alike, so that a pile of objects is one contact, and of
 * the others as many of the most urgent as there is room for. */
static void collect(void *user, const facet *triangle) {
    const collection *state = user;
    const ball_step *step = state->around->step;
    if (triangle->distance > step->radius + step->tolerance ||
        !facet_is_facing(triangle, touching_distance(step))) {
        return;
    }
    contact made = contact_with(state->around, triangle);
    contact_list *found = state->found;
    contact *rival = found->items;
    for (contact *other = found->items; other < found->items + found->count; other++) {
        if (are_alike(other, &made)) {
            *other = is_more_urgent(&made, other) ? made : *other;
            return;
        }
        rival = is_more_urgent(rival, other) ? other : rival;
    }
    if (found->count < MOST_CONTACTS) {
        found->items[found->count++] = made;
    } else if (is_more_urgent(&made, rival)) {
        *rival = made;
    }
}

/* Faces come first. Then come the rims that the ball touches, beginning with the one that it runs
 * along and not into, as on a rail with a joint ahead. The nearest of the rest follow. */
static bool comes_before(const contact *a, const contact *b, double touching) {
    int a_rank = a->is_face ? 0 : 1 + (a->gap > touching);
    int b_rank = b->is_face ? 0 : 1 + (b->gap > touching);
    if (a_rank != b_rank) {
        return a_rank < b_rank;
    }
    if (a_rank == 1 && fabs(a->closing) != fabs(b->closing)) {
        return fabs(a->closing) < fabs(b->closing);
    }
    return a->gap < b->gap || (a->gap == b->gap && is_lower_id(a->id, b->id));
}

static void sort_contacts(contact_list *found, double touching) {
    for (size_t i = 1; i < found->count; i++) {
        contact moved = found->items[i];
        size_t place = i;
        for (; place > 0 && comes_before(&moved, &found->items[place - 1], touching); place--) {
            found->items[place] = found->items[place - 1];
        }
        found->items[place] = moved;
    }
}

/* For a rim's point that is `distance` from the centre, against `normal`. */
static bool is_seam(const ball_step *step, const contact_list *contacts, stagedb_triangle_id rim,
                    triple normal, double distance) {
    bool is_like_one = false;
    for (const contact *other = contacts->items; other < contacts->items + contacts->count;
         other++) {
        if (other->id.object == rim.object && other->id.triangle == rim.triangle) {
            return false;
        }
        is_like_one = is_like_one || is_under_surface(step, other->normal, normal, distance);
    }
    return is_like_one;
}

FLATTEN void contacts_find(nearby *around, contact_list *found) {
    const ball_step *step = around->step;
    found->count = 0;
    found->has_movers = found->is_squeezed = false;
    nearby_visit(around, &TRIPLE_ZERO, 0, collect, &(collection){around, found});
    sort_contacts(found, touching_distance(step));
    size_t count = found->count;
    found->count = 0;
    for (const contact *next = found->items; next < found->items + count; next++) {
        if (next->is_face ||
            !is_seam(step, found, next->id, next->normal, step->radius + next->gap)) {
            found->has_movers = found->has_movers || !triple_equal(next->drift, TRIPLE_ZERO) ||
                                !triple_equal(next->surface_velocity, TRIPLE_ZERO);
            contact *place = &found->items[found->count++];
            if (place != next) {
                *place = *next;
            }
        }
    }
}

typedef struct sweep {
    const nearby *around;
    const contact_list *contacts;
    const triple *way;
    double seconds;
    obstacle first;
} sweep;

/* The share of the way at which a triangle stops the ball. One that the ball touches already stops
 * it only if it goes deeper. `play` keeps rounding from doing that. */
static double share_to_stop(const sweep *state, const facet *triangle, triple way) {
    const ball_step *step = state->around->step;
    double play = touching_distance(step) / 2;
    double gap = triangle->distance - step->radius;
    bool is_passed = gap <= 0 && !facet_is_facing(triangle, touching_distance(step));
    if (double_max(gap, 0) + triple_dot(way, triangle->normal) >= -play || is_passed ||
        (state->contacts->is_squeezed && gap <= step->tolerance)) {
        return NEVER;
    }
    triple center = step->ball->position;
    double radius = gap > play ? step->radius : double_min(triangle->distance, step->radius) - play;
    arrival first = facet_sweep(triangle, center, way, radius);
    if (first.share <= 1 && !first.is_face &&
        is_seam(step, state->contacts, triangle->id, first.normal, radius)) {
        first =
            facet_sweep(triangle, center, way, double_min(radius, step->radius - step->tolerance));
    }
    double height = triangle->height + first.share * triple_dot(way, triangle->front);
    return height >= -play ? first.share : NEVER;
}

static void try_obstacle(void *user, const facet *triangle) {
    sweep *state = user;
    triple drift = nearby_drift(state->around, triangle);
    double share =
        share_to_stop(state, triangle, triple_add_scaled(*state->way, drift, -state->seconds));
    if (share < state->first.share ||
        (share == state->first.share && is_lower_id(triangle->id, state->first.id))) {
        state->first = (obstacle){share, triangle->id, triple_dot(drift, triangle->normal)};
    }
}

FLATTEN obstacle contacts_sweep(nearby *around, const contact_list *contacts, const triple *way,
                                double seconds) {
    sweep state = {around, contacts, way, seconds, {.share = 1}};
    nearby_visit(around, way, seconds, try_obstacle, &state);
    return state.first;
}

/* In physics 1 an honest ball overlaps solids a little all the time, and may jam far into a wedge
 * and come out again. So overlaps prove nothing. What does is that a whole ball cannot keep up. */
#include "runtime/ball/short_cut.h"

#include "runtime/ball/physics1/motion.h"
#include "runtime/ball/physics2/planes.h"
#include "runtime/collision/geometry.h"

/* All in radii. */
#define OVERLAP (1.0 / 128) /* that the follower may have */
#define STRIDE (1.0 / 8)    /* of the follower: too short to step over the throat of a gap */
#define LONGEST_LAG 2.0
#define DEEPEST_GRAZE 0.25
#define SHORTEST_LEAP 1.5 /* in a shorter step, what looks like a graze may be a bounce */

enum {
    MOST_PLANES = 16,
    WORK_PER_LOOK = 12,
};

static stagedb_filter solids_of(const stagedb_ball *ball) {
    stagedb_filter filter = STAGEDB_FILTER_INIT;
    filter.layers = ball->settings.layers;
    filter.flags = STAGEDB_FILTER_CULL_BACK;
    return filter;
}

static double overlap_at(const stagedb_ball *ball, triple place) {
    return ball->settings.radius * OVERLAP + 4 * FLT_EPSILON * vec3_magnitude(triple_round(place));
}

static bool can_go_straight(const follower *whole, stagedb_ball *ball) {
    stagedb_filter filter = solids_of(ball);
    double radius = double_max(ball->settings.radius - overlap_at(ball, ball->position), 0);
    ball->work += WORK_PER_LOOK;
    return !stagedb_cast_sphere(ball->simulation->pose, triple_round(whole->position),
                                triple_round(ball->position), (float)radius, &filter, NULL);
}

/* Goes to the nearest place to `wanted` where the ball fits, if it finds one. Each solid that is in
 * the way adds a plane to stay in front of. */
static void go_near(follower *whole, stagedb_ball *ball, triple wanted) {
    double radius = ball->settings.radius;
    double play = overlap_at(ball, wanted) / 2;
    stagedb_filter filter = solids_of(ball);
    bound planes[MOST_PLANES];
    triple way = TRIPLE_ZERO;
    for (size_t count = 1; count <= MOST_PLANES; count++) {
        ball->work += WORK_PER_LOOK;
        triple place = triple_add(wanted, way);
        stagedb_hit solid;
        if (!stagedb_closest_point(ball->simulation->pose, triple_round(place),
                                   (float)(radius - 2 * play), &filter, &solid)) {
            whole->position = place;
            return;
        }
        triple normal = triple_from_vec3(solid.normal);
        planes[count - 1] =
            (bound){normal, triple_dot(normal, way) + radius - play - solid.distance, 0};
        way = TRIPLE_ZERO;
        if (!planes_project(planes, count, &way) || !triple_is_within(way, radius)) {
            return;
        }
    }
}

static double distance_between(triple a, triple b) {
    return triple_length(triple_subtract(a, b));
}

/* The furthest that the ball went as any nearby mover saw it, or 0 if none is near. Physics 1 has
 * counted the work of looking at each. */
static double way_among_movers(const stagedb_ball *ball, triple start) {
    const stagedb_simulation *simulation = ball->simulation;
    double furthest = 0;
    for (uint32_t i = 0; i < simulation->record->mover_count; i++) {
        uint32_t object = simulation->record->movers[i];
        triple from = simulation_carry(simulation, object, start);
        if (simulation_may_meet(simulation, object, from, ball->position, ball->settings.radius)) {
            furthest = double_max(distance_between(ball->position, from), furthest);
        }
    }
    return furthest;
}

/* Follows the step in so many parts, and gives the furthest that it was from the ball. */
static double follow(follower *whole, stagedb_ball *ball, double parts, bool is_near_mover) {
    stagedb_pose *pose = ball->simulation->pose;
    double end = pose->time, furthest = 0;
    for (uint64_t part = 1; (double)part <= parts && ball->work <= ball->work_limit; part++) {
        double share = (double)part / parts;
        if (is_near_mover) {
            pose_note_time(pose, end - (1 - share) / ball->simulation->options.rate);
            ball->work += pose_work_to_catch_up(pose);
        }
        triple lead = triple_lerp(whole->lead, ball->position, share);
        triple stride =
            triple_limit(triple_subtract(lead, whole->position), ball->settings.radius * STRIDE);
        go_near(whole, ball, triple_add(whole->position, stride));
        furthest = double_max(distance_between(lead, whole->position), furthest);
    }
    return furthest;
}

bool follower_sees_short_cut(follower *whole, stagedb_ball *ball) {
    /* A start or a placing may be sunk in a solid, which is not the player's doing. */
    bool is_new = ball->state.step_count == 1 || ball->last_jolt != JOLT_NONE;
    double among_movers = is_new ? 0 : way_among_movers(ball, whole->lead);
    if (is_new || (among_movers == 0 && can_go_straight(whole, ball))) {
        *whole = (follower){ball->position, ball->position};
        return false;
    }
    double radius = ball->settings.radius;
    double length = distance_between(ball->position, whole->lead);
    double lag = distance_between(whole->lead, whole->position);
    double parts = floor(2 * double_max(length, among_movers) / (radius * STRIDE)) + 1;
    double furthest = follow(whole, ball, parts, among_movers > 0);
    lag = double_max(distance_between(ball->position, whole->position), lag);
    whole->lead = ball->position;
    return lag > radius * LONGEST_LAG ||
           (length > radius * SHORTEST_LEAP && furthest > lag + radius * DEEPEST_GRAZE);
}

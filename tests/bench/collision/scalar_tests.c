/* A ball or a capsule against one triangle, in scalar floats. */
#include "tests/bench/collision/scalar_tests.h"

#include "base/vector.h"

#define SQUARED_RADIUS (BALL_RADIUS * BALL_RADIUS)

/* The tests of the edges are strict, unlike the book's, which divide by an edge of no length.
 * Over the face it goes by the normal, since the book's weights are metres off on a long rail. */
static vec3 closest_point(vec3 a, vec3 b, vec3 c, vec3 point) {
    vec3 ab = vec3_subtract(b, a);
    vec3 ac = vec3_subtract(c, a);
    float a_on_ab = vec3_dot(ab, vec3_subtract(point, a));
    float a_on_ac = vec3_dot(ac, vec3_subtract(point, a));
    if (a_on_ab <= 0 && a_on_ac <= 0) {
        return a;
    }
    float b_on_ab = vec3_dot(ab, vec3_subtract(point, b));
    float b_on_ac = vec3_dot(ac, vec3_subtract(point, b));
    if (b_on_ab >= 0 && b_on_ac <= b_on_ab) {
        return b;
    }
    float weight_c = a_on_ab * b_on_ac - b_on_ab * a_on_ac;
    if (weight_c <= 0 && a_on_ab > 0 && b_on_ab <= 0) {
        return vec3_add_scaled(a, ab, a_on_ab / (a_on_ab - b_on_ab));
    }
    float c_on_ab = vec3_dot(ab, vec3_subtract(point, c));
    float c_on_ac = vec3_dot(ac, vec3_subtract(point, c));
    if (c_on_ac >= 0 && c_on_ab <= c_on_ac) {
        return c;
    }
    float weight_b = c_on_ab * a_on_ac - a_on_ab * c_on_ac;
    if (weight_b <= 0 && a_on_ac > 0 && c_on_ac <= 0) {
        return vec3_add_scaled(a, ac, a_on_ac / (a_on_ac - c_on_ac));
    }
    float weight_a = b_on_ab * c_on_ac - c_on_ab * b_on_ac;
    if (weight_a <= 0 && b_on_ac >= b_on_ab && c_on_ab >= c_on_ac) {
        return vec3_lerp(b, c, (b_on_ac - b_on_ab) / (b_on_ac - b_on_ab + c_on_ab - c_on_ac));
    }
    vec3 normal = vec3_cross(ab, ac);
    float height = vec3_dot(normal, vec3_subtract(point, a)) / vec3_dot(normal, normal);
    return vec3_add_scaled(point, normal, -height);
}

bool ball_touches(const vec3 corners[3], vec3 center) {
    vec3 gap = vec3_subtract(closest_point(corners[0], corners[1], corners[2], center), center);
    return vec3_dot(gap, gap) <= SQUARED_RADIUS;
}

/* When a point at `start` from a sphere's centre enters it. */
static float entry(vec3 start, vec3 way) {
    float approach = -vec3_dot(start, way);
    float squared = vec3_dot(way, way);
    float room = approach * approach - squared * (vec3_dot(start, start) - SQUARED_RADIUS);
    return approach > 0 && room >= 0 ? (approach - sqrtf(room)) / squared : MISSED;
}

static float arrival_at_side(vec3 start, vec3 end, vec3 from, vec3 way) {
    vec3 edge = vec3_subtract(end, start);
    vec3 offset = vec3_subtract(from, start);
    float inverse = 1 / vec3_dot(edge, edge);
    float offset_along = vec3_dot(offset, edge) * inverse;
    float way_along = vec3_dot(way, edge) * inverse;
    float arrival =
        entry(vec3_add_scaled(offset, edge, -offset_along), vec3_add_scaled(way, edge, -way_along));
    float along = offset_along + arrival * way_along;
    return arrival >= 0 && arrival <= 1 && along >= 0 && along <= 1 ? arrival : entry(offset, way);
}

static bool is_over_face(const vec3 corners[3], vec3 normal, vec3 point) {
    for (int corner = 0; corner < 3; corner++) {
        if (vec3_dot(triangle_cross(corners[corner], corners[(corner + 1) % 3], point), normal) <=
            0) {
            return false;
        }
    }
    return true;
}

float ball_arrival(const vec3 corners[3], const probe *asked, float best) {
    vec3 way = vec3_subtract(asked->to, asked->from);
    vec3 normal = triangle_cross(corners[0], corners[1], corners[2]);
    float height = vec3_dot(normal, vec3_subtract(asked->from, corners[0]));
    float approach = vec3_dot(normal, way) * (height > 0 ? -1.0F : 1.0F);
    float gap = fabsf(height) - BALL_RADIUS * vec3_length(normal);
    if (best == 0 || (gap > 0 && gap > approach * float_min(best, 1))) {
        return best;
    }
    if (gap > 0 &&
        is_over_face(corners, normal, vec3_add_scaled(asked->from, way, gap / approach))) {
        return gap / approach;
    }
    if (gap <= 0 && ball_touches(corners, asked->from)) {
        return 0;
    }
    for (int corner = 0; corner < 3; corner++) {
        float arrival =
            arrival_at_side(corners[corner], corners[(corner + 1) % 3], asked->from, way);
        best = arrival <= 1 ? float_min(arrival, best) : best;
    }
    return best;
}

/* A capsule is the ball's way from one of its ends to the other. */
bool capsule_touches(const vec3 corners[3], vec3 center) {
    const vec3 half_axis = {0, 0, CAPSULE_HALF_LENGTH};
    probe axis = {vec3_subtract(center, half_axis), vec3_add(center, half_axis)};
    return ball_arrival(corners, &axis, MISSED) <= 1;
}

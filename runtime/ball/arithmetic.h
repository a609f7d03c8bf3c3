/* What the ball needs beyond runtime/collision/precise.h. A ball moves in doubles, so that a step
 * too small for a float still counts, and it rolls as smoothly far from the origin as near it. */
#ifndef RUNTIME_BALL_ARITHMETIC_H
#define RUNTIME_BALL_ARITHMETIC_H

#include "runtime/collision/precise.h"

static inline double double_min(double a, double b) {
    return a < b ? a : b;
}

static inline double double_max(double a, double b) {
    return a > b ? a : b;
}

static inline precise precise_add(precise a, precise b) {
    return (precise){a.x + b.x, a.y + b.y, a.z + b.z};
}

/* a + b * factor */
static inline precise precise_add_scaled(precise a, precise b, double factor) {
    return precise_add(a, precise_scale(b, factor));
}

static inline precise precise_lerp(precise a, precise b, double fraction) {
    return precise_add_scaled(a, precise_subtract(b, a), fraction);
}

static inline bool precise_equal(precise a, precise b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* What is left of `v` without its part along a normal of unit length. */
static inline precise precise_across(precise v, precise normal) {
    return precise_add_scaled(v, normal, -precise_dot(v, normal));
}

static inline bool precise_is_within(precise v, double length) {
    return precise_dot(v, v) <= length * length;
}

static inline precise precise_limit(precise v, double length) {
    return precise_is_within(v, length) ? v : precise_scale(v, length / precise_length(v));
}

#endif

/* The vector and box arithmetic that collision needs beyond base/vector.h, under the same rules. */
#ifndef RUNTIME_COLLISION_GEOMETRY_H
#define RUNTIME_COLLISION_GEOMETRY_H

#include "base/vector.h"

static inline vec3 vec3_all(float value) {
    return (vec3){value, value, value};
}

static inline vec3 vec3_absolute(vec3 v) {
    return (vec3){fabsf(v.x), fabsf(v.y), fabsf(v.z)};
}

static inline float vec3_largest(vec3 v) {
    return float_max(float_max(v.x, v.y), v.z);
}

/* The size of the largest coordinate, which is what rounding errors grow with. */
static inline float vec3_magnitude(vec3 v) {
    return vec3_largest(vec3_absolute(v));
}

static inline stagedb_box box_around(vec3 center, vec3 half) {
    return (stagedb_box){vec3_subtract(center, half), vec3_add(center, half)};
}

static inline stagedb_box box_between(vec3 a, vec3 b) {
    return (stagedb_box){vec3_min(a, b), vec3_max(a, b)};
}

static inline stagedb_box box_grow(stagedb_box box, vec3 margin) {
    return (stagedb_box){vec3_subtract(box.lower, margin), vec3_add(box.upper, margin)};
}

static inline stagedb_box box_intersection(stagedb_box a, stagedb_box b) {
    return (stagedb_box){vec3_max(a.lower, b.lower), vec3_min(a.upper, b.upper)};
}

/* False if any coordinate is NaN. */
static inline bool vec3_is_at_most(vec3 a, vec3 b) {
    return a.x <= b.x && a.y <= b.y && a.z <= b.z;
}

static inline bool box_meets(stagedb_box a, stagedb_box b) {
    return vec3_is_at_most(a.lower, b.upper) && vec3_is_at_most(b.lower, a.upper);
}

static inline bool box_contains(stagedb_box outer, stagedb_box inner) {
    return vec3_is_at_most(outer.lower, inner.lower) && vec3_is_at_most(inner.upper, outer.upper);
}

static inline float box_magnitude(stagedb_box box) {
    return float_max(vec3_magnitude(box.lower), vec3_magnitude(box.upper));
}

#endif

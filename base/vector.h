/* Single-precision vector math that gives the same bits everywhere: only + - * / and sqrt, in a
 * fixed order, with min and max as compare and select. */
#ifndef BASE_VECTOR_H
#define BASE_VECTOR_H

#include <float.h>
#include <math.h>

#include <stagedb/types.h>

/* MinGW's sqrt, which an unoptimised build calls, works on the x87 and so rounds twice. That
 * changes the last bit of about one double in 2,000, though never that of a float. */
#if defined(__MINGW32__) && defined(__SSE2__)
#include <emmintrin.h>
#define sqrt(number) _mm_cvtsd_f64(_mm_sqrt_pd(_mm_set_sd(number)))
#endif

typedef stagedb_vec2 vec2;
typedef stagedb_vec3 vec3;

static inline float float_min(float a, float b) {
    return a < b ? a : b;
}

static inline float float_max(float a, float b) {
    return a > b ? a : b;
}

/* From 0 to 1, and 0 for what is not a number. */
static inline float as_fraction(float value) {
    return float_min(float_max(value, 0), 1);
}

static inline float vec3_axis(vec3 v, int axis) {
    const float components[3] = {v.x, v.y, v.z};
    return components[axis];
}

static inline vec3 vec3_add(vec3 a, vec3 b) {
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 vec3_subtract(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 vec3_scale(vec3 v, float factor) {
    return (vec3){v.x * factor, v.y * factor, v.z * factor};
}

/* a + b * factor */
static inline vec3 vec3_add_scaled(vec3 a, vec3 b, float factor) {
    return vec3_add(a, vec3_scale(b, factor));
}

static inline vec3 vec3_lerp(vec3 a, vec3 b, float fraction) {
    return vec3_add_scaled(a, vec3_subtract(b, a), fraction);
}

static inline float vec3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float vec3_length(vec3 v) {
    return sqrtf(vec3_dot(v, v));
}

/* The zero vector stays zero. */
static inline vec3 vec3_normalize(vec3 v) {
    float length = vec3_length(v);
    return length > 0 ? (vec3){v.x / length, v.y / length, v.z / length} : v;
}

static inline vec3 vec3_min(vec3 a, vec3 b) {
    return (vec3){float_min(a.x, b.x), float_min(a.y, b.y), float_min(a.z, b.z)};
}

static inline vec3 vec3_max(vec3 a, vec3 b) {
    return (vec3){float_max(a.x, b.x), float_max(a.y, b.y), float_max(a.z, b.z)};
}

static inline bool vec3_equal(vec3 a, vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline bool vec3_is_finite(vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static inline bool floats_are_finite(const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(numbers[i])) {
            return false;
        }
    }
    return true;
}

/* Points out of the triangle's front, and is twice as long as its area. */
static inline vec3 triangle_cross(vec3 a, vec3 b, vec3 c) {
    return vec3_cross(vec3_subtract(b, a), vec3_subtract(c, a));
}

static inline stagedb_box box_empty(void) {
    return (stagedb_box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
}

static inline bool box_is_empty(stagedb_box box) {
    return box.lower.x > box.upper.x || box.lower.y > box.upper.y || box.lower.z > box.upper.z;
}

static inline stagedb_box box_add_point(stagedb_box box, vec3 point) {
    return (stagedb_box){vec3_min(box.lower, point), vec3_max(box.upper, point)};
}

static inline stagedb_box box_union(stagedb_box a, stagedb_box b) {
    return (stagedb_box){vec3_min(a.lower, b.lower), vec3_max(a.upper, b.upper)};
}

#endif

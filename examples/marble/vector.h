/* The little vector arithmetic that a game would have of its own. */
#ifndef MARBLE_VECTOR_H
#define MARBLE_VECTOR_H

#include <math.h>

#include <stagedb/types.h>

typedef stagedb_vec3 vector;

static inline vector plus(vector a, vector b) {
    return (vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vector minus(vector a, vector b) {
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vector times(vector v, float factor) {
    return (vector){v.x * factor, v.y * factor, v.z * factor};
}

static inline vector mix(vector a, vector b, float share) {
    return plus(a, times(minus(b, a), share));
}

static inline float dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector cross(vector a, vector b) {
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* The zero vector stays zero. */
static inline vector unit(vector v) {
    float length = sqrtf(dot(v, v));
    return length > 0 ? times(v, 1 / length) : v;
}

/* NaN gives `low`. */
static inline float clamp(float number, float low, float high) {
    float raised = number > low ? number : low;
    return raised < high ? raised : high;
}

#endif

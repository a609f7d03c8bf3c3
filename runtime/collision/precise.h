/* Vectors of doubles, for the one triangle that a query ends on. The product of two floats is exact
 * in a double, so even a sliver has a true normal. The rules of base/vector.h hold here too. */
#ifndef RUNTIME_COLLISION_PRECISE_H
#define RUNTIME_COLLISION_PRECISE_H

#include "base/vector.h"

typedef struct precise {
    double x, y, z;
} precise;

static inline precise precise_from(vec3 v) {
    return (precise){v.x, v.y, v.z};
}

static inline vec3 precise_round(precise v) {
    return (vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline precise precise_subtract(precise a, precise b) {
    return (precise){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline precise precise_between(vec3 from, vec3 to) {
    return precise_subtract(precise_from(to), precise_from(from));
}

static inline precise precise_scale(precise v, double factor) {
    return (precise){v.x * factor, v.y * factor, v.z * factor};
}

static inline double precise_dot(precise a, precise b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline precise precise_cross(precise a, precise b) {
    return (precise){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double precise_length(precise v) {
    return sqrt(precise_dot(v, v));
}

/* The zero vector stays zero. */
static inline vec3 precise_direction(precise v) {
    double length = precise_length(v);
    return precise_round(length > 0 ? precise_scale(v, 1 / length) : v);
}

/* As triangle_cross. */
static inline precise precise_triangle_cross(const vec3 corners[3]) {
    return precise_cross(precise_between(corners[0], corners[1]),
                         precise_between(corners[0], corners[2]));
}

#endif

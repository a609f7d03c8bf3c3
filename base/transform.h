/* Affine transforms in single precision, under the rules of base/vector.h. */
#ifndef BASE_TRANSFORM_H
#define BASE_TRANSFORM_H

#include "base/vector.h"

static inline stagedb_transform transform_identity(void) {
    return (stagedb_transform){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

/* Columns 0 to 2 are the images of the axes, and column 3 is the translation. */
static inline vec3 transform_column(const stagedb_transform *transform, int column) {
    const float(*rows)[4] = transform->rows;
    return (vec3){rows[0][column], rows[1][column], rows[2][column]};
}

static inline stagedb_transform transform_from_columns(vec3 x, vec3 y, vec3 z, vec3 origin) {
    return (stagedb_transform){{
        {x.x, y.x, z.x, origin.x},
        {x.y, y.y, z.y, origin.y},
        {x.z, y.z, z.z, origin.z},
    }};
}

static inline vec3 transform_direction(const stagedb_transform *transform, vec3 v) {
    const float(*rows)[4] = transform->rows;
    return (vec3){
        rows[0][0] * v.x + rows[0][1] * v.y + rows[0][2] * v.z,
        rows[1][0] * v.x + rows[1][1] * v.y + rows[1][2] * v.z,
        rows[2][0] * v.x + rows[2][1] * v.y + rows[2][2] * v.z,
    };
}

static inline vec3 transform_point(const stagedb_transform *transform, vec3 point) {
    return vec3_add(transform_direction(transform, point), transform_column(transform, 3));
}

/* Applies `inner` first. */
static inline stagedb_transform transform_multiply(const stagedb_transform *outer,
                                                   const stagedb_transform *inner) {
    return transform_from_columns(transform_direction(outer, transform_column(inner, 0)),
                                  transform_direction(outer, transform_column(inner, 1)),
                                  transform_direction(outer, transform_column(inner, 2)),
                                  transform_point(outer, transform_column(inner, 3)));
}

/* Without a branch, since opening a stage asks it of every object. */
static inline bool transform_is_finite(const stagedb_transform *transform) {
    const float(*rows)[4] = transform->rows;
    int count = 0;
    for (int i = 0; i < 4; i++) {
        count += (fabsf(rows[0][i]) <= FLT_MAX) & (fabsf(rows[1][i]) <= FLT_MAX) &
                 (fabsf(rows[2][i]) <= FLT_MAX);
    }
    return count == 4;
}

/* Negative where the transform mirrors. */
static inline float transform_determinant(const stagedb_transform *transform) {
    vec3 normal = vec3_cross(transform_column(transform, 0), transform_column(transform, 1));
    return vec3_dot(normal, transform_column(transform, 2));
}

#endif

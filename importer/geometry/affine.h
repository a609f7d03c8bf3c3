/* Transforms and rotations in double precision, so that a chain of conversions rounds only once.
 * They use + - * / and sqrt alone, and so give the same bits everywhere. */
#ifndef IMPORTER_GEOMETRY_AFFINE_H
#define IMPORTER_GEOMETRY_AFFINE_H

#include "base/vector.h"

typedef struct triple {
    double at[3];
} triple;

typedef struct quaternion {
    double x, y, z, w;
} quaternion;

/* For column vectors. */
typedef struct affine {
    triple axes[3]; /* where X, Y and Z go */
    triple origin;
} affine;

#define QUATERNION_IDENTITY ((quaternion){0, 0, 0, 1})

static inline triple triple_from_vec3(vec3 v) {
    return (triple){{v.x, v.y, v.z}};
}

/* Adding zero turns -0 into 0, so that equal values have equal bytes. */
static inline vec3 triple_to_vec3(triple v) {
    return (vec3){(float)v.at[0] + 0.0F, (float)v.at[1] + 0.0F, (float)v.at[2] + 0.0F};
}

static inline triple triple_scale(triple v, double factor) {
    return (triple){{v.at[0] * factor, v.at[1] * factor, v.at[2] * factor}};
}

static inline triple triple_add(triple a, triple b) {
    return (triple){{a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2]}};
}

static inline triple triple_subtract(triple a, triple b) {
    return (triple){{a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]}};
}

/* Axis by axis. */
static inline triple triple_multiply(triple a, triple b) {
    return (triple){{a.at[0] * b.at[0], a.at[1] * b.at[1], a.at[2] * b.at[2]}};
}

static inline triple triple_lerp(triple a, triple b, double fraction) {
    return triple_add(a, triple_scale(triple_subtract(b, a), fraction));
}

static inline double triple_dot(triple a, triple b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline triple triple_cross(triple a, triple b) {
    return (triple){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                     a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static inline double triple_length(triple v) {
    return sqrt(triple_dot(v, v));
}

/* The zero vector stays zero. */
static inline triple triple_normalize(triple v) {
    double length = triple_length(v);
    return length > 0 ? (triple){{v.at[0] / length, v.at[1] / length, v.at[2] / length}} : v;
}

static inline triple affine_direction(const affine *matrix, triple v) {
    triple sum =
        triple_add(triple_scale(matrix->axes[0], v.at[0]), triple_scale(matrix->axes[1], v.at[1]));
    return triple_add(sum, triple_scale(matrix->axes[2], v.at[2]));
}

static inline triple affine_point(const affine *matrix, triple point) {
    return triple_add(affine_direction(matrix, point), matrix->origin);
}

affine affine_identity(void);
affine affine_scaling(triple scale);
affine affine_uniform_scaling(double scale);

/* Scales, then rotates, then moves. */
affine affine_compose(triple position, quaternion rotation, triple scale);

/* Applies `inner` first. */
affine affine_multiply(affine outer, affine inner);

double affine_determinant(affine matrix);

/* The determinant must not be zero. */
affine affine_inverse(affine matrix);

/* What `matrix` does to normals, apart from their lengths. It serves a flattening matrix too. */
affine affine_for_normals(affine matrix);

/* From one frame's coordinates to another's, units included. */
affine affine_between_frames(stagedb_frame from, stagedb_frame to);

/* Makes 0 or 1 of entries that differ from it only by an exporter's single-precision rounding. */
affine affine_tidy(affine matrix);

/* Whether every entry fits a float. */
bool affine_is_finite(affine matrix);

affine affine_from_transform(const stagedb_transform *transform);
stagedb_transform affine_to_transform(affine matrix);

/* Turns about each axis in the order that `order` spells, such as "XYZ" for X first. */
quaternion quaternion_from_degrees(triple degrees, const char *order);

/* The axes must be those of a rotation. */
quaternion quaternion_from_axes(const triple axes[3]);

/* Applies `inner` first. */
quaternion quaternion_multiply(quaternion outer, quaternion inner);

quaternion quaternion_inverse(quaternion rotation);
double quaternion_dot(quaternion a, quaternion b);

/* Zero becomes the identity. */
quaternion quaternion_normalize(quaternion rotation);

/* The same rotation, in the same half of the sphere as `neighbour`. */
quaternion quaternion_near(quaternion rotation, quaternion neighbour);

/* Along the chord, as the runtime moves between keys. */
quaternion quaternion_lerp(quaternion from, quaternion to, double fraction);

/* Along the shorter arc, at an even speed. */
quaternion quaternion_slerp(quaternion from, quaternion to, double fraction);

#endif

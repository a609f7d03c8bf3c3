/* Transforms and rotations in double precision, so that a chain of conversions rounds only once.
 * They use + - * / and sqrt alone, and so give the same bits everywhere. */
#ifndef IMPORTER_GEOMETRY_AFFINE_H
#define IMPORTER_GEOMETRY_AFFINE_H

#include "base/triple.h"

typedef struct quaternion {
    double x, y, z, w;
} quaternion;

#define QUATERNION_IDENTITY ((quaternion){0, 0, 0, 1})

/* Adding zero turns -0 into 0, so that equal values have equal bytes. */
static inline vec3 triple_to_vec3(triple v) {
    return (vec3){(float)v.at[0] + 0.0F, (float)v.at[1] + 0.0F, (float)v.at[2] + 0.0F};
}

affine affine_identity(void);
affine affine_scaling(triple scale);
affine affine_uniform_scaling(double scale);

/* Scales, then rotates, then moves. */
affine affine_compose(triple position, quaternion rotation, triple scale);

affine affine_rotation(quaternion rotation);

/* Applies `inner` first. */
affine affine_multiply(affine outer, affine inner);

double affine_determinant(affine matrix);

/* The length of its longest axis. */
double affine_largest_scale(affine matrix);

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

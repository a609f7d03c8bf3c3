/* Transforms and rotations in double precision. */
#include "importer/geometry/affine.h"

#include "base/frame.h"
#include "base/transform.h"

affine affine_scaling(triple scale) {
    return (affine){.axes = {{{scale.at[0], 0, 0}}, {{0, scale.at[1], 0}}, {{0, 0, scale.at[2]}}}};
}

affine affine_uniform_scaling(double scale) {
    return affine_scaling((triple){{scale, scale, scale}});
}

affine affine_identity(void) {
    return affine_uniform_scaling(1);
}

affine affine_compose(triple position, quaternion rotation, triple scale) {
    double x = rotation.x;
    double y = rotation.y;
    double z = rotation.z;
    double w = rotation.w;
    triple x_axis = {{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)}};
    triple y_axis = {{2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)}};
    triple z_axis = {{2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}};
    return (affine){{triple_scale(x_axis, scale.at[0]), triple_scale(y_axis, scale.at[1]),
                     triple_scale(z_axis, scale.at[2])},
                    position};
}

affine affine_rotation(quaternion rotation) {
    return affine_compose(TRIPLE_ZERO, rotation, (triple){{1, 1, 1}});
}

affine affine_multiply(affine outer, affine inner) {
    affine product = {.origin = affine_point(&outer, inner.origin)};
    for (int axis = 0; axis < 3; axis++) {
        product.axes[axis] = affine_direction(&outer, inner.axes[axis]);
    }
    return product;
}

double affine_determinant(affine matrix) {
    return triple_dot(triple_cross(matrix.axes[0], matrix.axes[1]), matrix.axes[2]);
}

double affine_largest_scale(affine matrix) {
    return fmax(triple_length(matrix.axes[0]),
                fmax(triple_length(matrix.axes[1]), triple_length(matrix.axes[2])));
}

/* The inverse's transpose, times the determinant. */
static affine cofactors(affine matrix) {
    return (affine){.axes = {triple_cross(matrix.axes[1], matrix.axes[2]),
                             triple_cross(matrix.axes[2], matrix.axes[0]),
                             triple_cross(matrix.axes[0], matrix.axes[1])}};
}

affine affine_inverse(affine matrix) {
    affine transposed = cofactors(matrix);
    double determinant = affine_determinant(matrix);
    affine inverse = {0};
    for (int axis = 0; axis < 3; axis++) {
        for (int row = 0; row < 3; row++) {
            inverse.axes[axis].at[row] = transposed.axes[row].at[axis] / determinant;
        }
    }
    inverse.origin = triple_scale(affine_direction(&inverse, matrix.origin), -1);
    return inverse;
}

affine affine_for_normals(affine matrix) {
    double sign = affine_determinant(matrix) < 0 ? -1 : 1;
    return affine_multiply(affine_uniform_scaling(sign), cofactors(matrix));
}

static affine from_blender(stagedb_frame frame) {
    const frame_description *description = frame_describe(frame);
    return affine_multiply(affine_uniform_scaling(description->units_per_metre),
                           affine_from_transform(&description->axes_from_blender));
}

affine affine_between_frames(stagedb_frame from, stagedb_frame to) {
    return affine_multiply(from_blender(to), affine_inverse(from_blender(from)));
}

affine affine_tidy(affine matrix) {
    const double rounding = 4 * FLT_EPSILON;
    for (int axis = 0; axis < 3; axis++) {
        double length = triple_length(matrix.axes[axis]);
        for (int row = 0; row < 3; row++) {
            double *entry = &matrix.axes[axis].at[row];
            if (fabs(*entry) < rounding * length) {
                *entry = 0;
            } else if (fabs(fabs(*entry) - 1) < rounding) {
                *entry = *entry < 0 ? -1 : 1;
            }
        }
    }
    return matrix;
}

static bool fits_float(triple v) {
    return fabs(v.at[0]) <= FLT_MAX && fabs(v.at[1]) <= FLT_MAX && fabs(v.at[2]) <= FLT_MAX;
}

bool affine_is_finite(affine matrix) {
    return fits_float(matrix.axes[0]) && fits_float(matrix.axes[1]) && fits_float(matrix.axes[2]) &&
           fits_float(matrix.origin);
}

stagedb_transform affine_to_transform(affine matrix) {
    return transform_from_columns(triple_to_vec3(matrix.axes[0]), triple_to_vec3(matrix.axes[1]),
                                  triple_to_vec3(matrix.axes[2]), triple_to_vec3(matrix.origin));
}

/* In place, by Taylor's series, since libm's last bit differs between machines. After the exact
 * reduction to a quarter turn either way, twelve terms reach double precision. */
static void sines_of_degrees(double numbers[6]) {
    double angles[6];
    double sums[6];
    for (int i = 0; i < 6; i++) {
        double reduced = fabs(numbers[i]) < 180 ? numbers[i] : remainder(numbers[i], 360);
        numbers[i] = fabs(reduced) > 90 ? copysign(180, reduced) - reduced : reduced;
        angles[i] = numbers[i] * (M_PI / 180);
        sums[i] = 1;
    }
    /* Side by side, since each division must wait for the one before it in its own series. */
    for (int power = 23; power > 1; power -= 2) {
#pragma GCC unroll 6
        for (int i = 0; i < 6; i++) {
            sums[i] = 1 - sums[i] * angles[i] * angles[i] / (power * (power - 1));
        }
    }
    for (int i = 0; i < 6; i++) {
        numbers[i] = fabs(numbers[i]) == 90 ? numbers[i] / 90 : angles[i] * sums[i];
    }
}

quaternion quaternion_from_degrees(triple degrees, const char *order) {
    quaternion rotation = QUATERNION_IDENTITY;
    if (degrees.at[0] == 0 && degrees.at[1] == 0 && degrees.at[2] == 0) {
        return rotation;
    }
    double sines[6]; /* of each half angle, and then of its complement */
    for (int axis = 0; axis < 3; axis++) {
        sines[axis] = degrees.at[axis] / 2;
        sines[3 + axis] = 90 - sines[axis];
    }
    sines_of_degrees(sines);
    for (int step = 0; step < 3; step++) {
        int axis = order[step] - 'X';
        if (degrees.at[axis] / 2 != 0) {
            triple about = {0};
            about.at[axis] = sines[axis];
            quaternion turn = {about.at[0], about.at[1], about.at[2], sines[3 + axis]};
            rotation = quaternion_multiply(turn, rotation);
        }
    }
    return rotation;
}

/* Shepperd (1978): each candidate is the answer times one of its own components. The one with the
 * largest component loses the least precision. */
quaternion quaternion_from_axes(const triple axes[3]) {
    const double *x = axes[0].at;
    const double *y = axes[1].at;
    const double *z = axes[2].at;
    const quaternion candidates[] = {
        {1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]},
        {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
        {z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
        {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]},
    };
    quaternion best = candidates[3];
    for (int i = 0; i < 3; i++) {
        if (quaternion_dot(candidates[i], candidates[i]) > quaternion_dot(best, best)) {
            best = candidates[i];
        }
    }
    return quaternion_normalize(best);
}

quaternion quaternion_multiply(quaternion outer, quaternion inner) {
    return (quaternion){
        outer.w * inner.x + outer.x * inner.w + outer.y * inner.z - outer.z * inner.y,
        outer.w * inner.y - outer.x * inner.z + outer.y * inner.w + outer.z * inner.x,
        outer.w * inner.z + outer.x * inner.y - outer.y * inner.x + outer.z * inner.w,
        outer.w * inner.w - outer.x * inner.x - outer.y * inner.y - outer.z * inner.z,
    };
}

quaternion quaternion_inverse(quaternion rotation) {
    return (quaternion){-rotation.x, -rotation.y, -rotation.z, rotation.w};
}

double quaternion_dot(quaternion a, quaternion b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static quaternion divide(quaternion q, double divisor) {
    return (quaternion){q.x / divisor, q.y / divisor, q.z / divisor, q.w / divisor};
}

quaternion quaternion_normalize(quaternion rotation) {
    double length = sqrt(quaternion_dot(rotation, rotation));
    return length == 0 ? QUATERNION_IDENTITY : divide(rotation, length);
}

quaternion quaternion_near(quaternion rotation, quaternion neighbour) {
    return quaternion_dot(rotation, neighbour) < 0 ? divide(rotation, -1) : rotation;
}

quaternion quaternion_lerp(quaternion from, quaternion to, double fraction) {
    return quaternion_normalize((quaternion){
        from.x + (to.x - from.x) * fraction,
        from.y + (to.y - from.y) * fraction,
        from.z + (to.z - from.z) * fraction,
        from.w + (to.w - from.w) * fraction,
    });
}

/* The middle of a chord lies under the middle of its arc. Each halving of the arc divides the
 * chord's error by eight, so eight of them leave less than a float can hold. */
quaternion quaternion_slerp(quaternion from, quaternion to, double fraction) {
    to = quaternion_near(to, from);
    for (int halving = 0; halving < 8 && fraction > 0; halving++) {
        quaternion middle = quaternion_lerp(from, to, 0.5);
        if (fraction < 0.5) {
            to = middle;
            fraction = 2 * fraction;
        } else {
            from = middle;
            fraction = 2 * fraction - 1;
        }
    }
    return quaternion_lerp(from, to, fraction);
}

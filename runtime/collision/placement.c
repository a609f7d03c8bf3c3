/* Inverting an object's transform, and bounding what it does to lengths. */
#include "runtime/collision/placement.h"

#include "base/triple.h"

/* Below this share of the volume that its axes could span, a transform's inverse is mostly noise.
 */
#define COLLAPSED_VOLUME 1e-7
/* Beyond this, a query at the limit would overflow on its way into the object's grid. */
#define LARGEST_STRETCH 1e9F

static bool is_identity(const stagedb_transform *transform) {
    stagedb_transform identity = transform_identity();
    for (int column = 0; column < 4; column++) {
        vec3 expected = transform_column(&identity, column);
        if (!vec3_equal(transform_column(transform, column), expected)) {
            return false;
        }
    }
    return true;
}

/* False if the transform is collapsed. */
static bool invert(const stagedb_transform *transform, vec3 rows[3]) {
    triple x = triple_from_vec3(transform_column(transform, 0));
    triple y = triple_from_vec3(transform_column(transform, 1));
    triple z = triple_from_vec3(transform_column(transform, 2));
    const triple normals[3] = {triple_cross(y, z), triple_cross(z, x), triple_cross(x, y)};
    double volume = triple_dot(x, normals[0]);
    double most_squared = triple_dot(x, x) * triple_dot(y, y) * triple_dot(z, z);
    if (!(volume * volume > COLLAPSED_VOLUME * COLLAPSED_VOLUME * most_squared)) {
        return false;
    }
    for (int axis = 0; axis < 3; axis++) {
        rows[axis] = triple_round(triple_scale(normals[axis], 1 / volume));
        if (!(vec3_magnitude(rows[axis]) <= LARGEST_STRETCH)) {
            return false;
        }
    }
    return true;
}

/* Without shear the local axes are perpendicular, and gaps along them add as in Pythagoras. Shear
 * lets them overlap, by no more than the cosines between them (Gershgorin's circle theorem). */
static vec3 shrink_for(const vec3 rows[3], vec3 stretch) {
    float xy = fabsf(vec3_dot(rows[0], rows[1])) / (stretch.x * stretch.y);
    float yz = fabsf(vec3_dot(rows[1], rows[2])) / (stretch.y * stretch.z);
    float zx = fabsf(vec3_dot(rows[2], rows[0])) / (stretch.z * stretch.x);
    float share = 1 / sqrtf(1 + xy + yz + zx);
    return (vec3){share / stretch.x, share / stretch.y, share / stretch.z};
}

placement placement_from(const stagedb_transform *to_world) {
    placement place = {
        .is_identity = is_identity(to_world),
        .is_mirrored = transform_determinant(to_world) < 0,
        .stretch = vec3_all(INFINITY),
        .to_world = *to_world,
    };
    vec3 rows[3];
    if (invert(to_world, rows)) {
        place.stretch = (vec3){vec3_length(rows[0]), vec3_length(rows[1]), vec3_length(rows[2])};
        place.shrink = shrink_for(rows, place.stretch);
        for (int axis = 0; axis < 3; axis++) {
            place.inverse_columns[axis] = (vec3){vec3_axis(rows[0], axis), vec3_axis(rows[1], axis),
                                                 vec3_axis(rows[2], axis)};
        }
    }
    return place;
}

/* Rounding never reverses an order, so adding up the extremes in transform_point's order gives the
 * extremes of its results (after Arvo, "Transforming axis-aligned bounding boxes", 1990).
 *
 * In the margin the object's coordinates count twice, once more for those of a query near it. It is
 * never zero, since a collapsed placement multiplies it by infinity. */
float move_box(const stagedb_transform *to_world, const stagedb_box *local, moved_box *moved) {
    const float(*rows)[4] = to_world->rows;
    const float x[4] = {rows[0][0], rows[1][0], rows[2][0], rows[2][0]};
    const float y[4] = {rows[0][1], rows[1][1], rows[2][1], rows[2][1]};
    const float z[4] = {rows[0][2], rows[1][2], rows[2][2], rows[2][2]};
    const float origin[4] = {rows[0][3], rows[1][3], rows[2][3], rows[2][3]};
    vec3 a = local->lower, b = local->upper;
    float size = box_magnitude(*local), reach[4];
    for (int i = 0; i < 4; i++) {
        moved->lower[i] = 0 + float_min(x[i] * a.x, x[i] * b.x) +
                          float_min(y[i] * a.y, y[i] * b.y) + float_min(z[i] * a.z, z[i] * b.z) +
                          origin[i];
        moved->upper[i] = 0 + float_max(x[i] * a.x, x[i] * b.x) +
                          float_max(y[i] * a.y, y[i] * b.y) + float_max(z[i] * a.z, z[i] * b.z) +
                          origin[i];
        reach[i] = fabsf(origin[i]) + fabsf(x[i]) * size + fabsf(y[i]) * size + fabsf(z[i]) * size;
    }
    return 2 * vec3_largest((vec3){reach[0], reach[1], reach[2]}) * ROUNDING_SHARE + FLT_MIN;
}

placement placement_of_mesh(const stagedb_transform *to_world, stagedb_box bounds) {
    placement place = placement_from(to_world);
    moved_box moved;
    place.margin = move_box(to_world, &bounds, &moved);
    return place;
}

placement placement_in_itself(stagedb_box bounds) {
    stagedb_transform identity = transform_identity();
    moved_box moved;
    return (placement){
        .is_identity = true,
        .margin = move_box(&identity, &bounds, &moved),
        .stretch = vec3_all(1),
        .shrink = vec3_all(1),
        .inverse_columns = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
        .to_world = identity,
    };
}

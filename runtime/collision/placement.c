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
            place.inverse_rows[axis] = rows[axis];
        }
    }
    return place;
}

placement placement_of_mesh(const stagedb_transform *to_world, stagedb_box bounds) {
    placement place = placement_from(to_world);
    place.margin = rounding_margin(to_world, bounds);
    return place;
}

placement placement_in_itself(stagedb_box bounds) {
    stagedb_transform identity = transform_identity();
    return (placement){
        .is_identity = true,
        .margin = rounding_margin(&identity, bounds),
        .stretch = vec3_all(1),
        .shrink = vec3_all(1),
        .inverse_rows = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
        .to_world = identity,
    };
}

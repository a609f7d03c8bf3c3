/* Where an object is, in the forms that a query needs.
 *
 * An answer is defined in the world: corners are moved there by transform_point, and tested there,
 * so that a sphere stays a sphere under any scale or shear. The way back into the object's space
 * only serves to pass over triangles, and errs on the side of keeping them. */
#ifndef RUNTIME_COLLISION_PLACEMENT_H
#define RUNTIME_COLLISION_PLACEMENT_H

#include "base/transform.h"
#include "runtime/collision/geometry.h"

/* Rounding moves a result by less than this share of the coordinates that went into it. It is 32
 * roundings, of which a transform there, one back and an exact test each take under a third. */
#define ROUNDING_SHARE 0x1p-19F

typedef struct placement {
    bool is_identity, is_mirrored;
    float margin; /* how far rounding may move a result, for a query that is near the object */
    /* How far along each local axis one unit of the world can reach. It is infinite where the
     * transform is collapsed, so that no triangle is passed over. */
    vec3 stretch;
    /* Local gaps along the axes, scaled by these, have a length of at most the world's gap. */
    vec3 shrink;
    vec3 inverse_rows[3]; /* zero where the transform is collapsed */
    stagedb_transform to_world;
} placement;

/* Without a margin. */
placement placement_from(const stagedb_transform *to_world);

/* With the margin for a mesh of these bounds. */
placement placement_of_mesh(const stagedb_transform *to_world, stagedb_box bounds);

/* The same as that gives for the identity. */
placement placement_in_itself(stagedb_box bounds);

/* A placement's margin. The object's coordinates count twice, once more for those of a query near
 * it. It is never zero, since a collapsed placement multiplies it by infinity. */
static inline float rounding_margin(const stagedb_transform *to_world, stagedb_box bounds) {
    float magnitude = box_magnitude(bounds);
    vec3 reach = vec3_absolute(transform_column(to_world, 3));
    reach = vec3_add_scaled(reach, vec3_absolute(transform_column(to_world, 0)), magnitude);
    reach = vec3_add_scaled(reach, vec3_absolute(transform_column(to_world, 1)), magnitude);
    reach = vec3_add_scaled(reach, vec3_absolute(transform_column(to_world, 2)), magnitude);
    return 2 * vec3_largest(reach) * ROUNDING_SHARE + FLT_MIN;
}

static inline stagedb_box box_add_span(stagedb_box sum, vec3 axis, float lower, float upper) {
    stagedb_box term = box_between(vec3_scale(axis, lower), vec3_scale(axis, upper));
    return (stagedb_box){vec3_add(sum.lower, term.lower), vec3_add(sum.upper, term.upper)};
}

/* Holds every point of `local` as transform_point moves it. Rounding never reverses an order, so
 * adding up the extremes in that function's order gives the extremes of its results (after Arvo,
 * "Transforming axis-aligned bounding boxes", 1990). */
static inline stagedb_box transform_box(const stagedb_transform *to_world, stagedb_box local) {
    stagedb_box sum = {0};
    sum = box_add_span(sum, transform_column(to_world, 0), local.lower.x, local.upper.x);
    sum = box_add_span(sum, transform_column(to_world, 1), local.lower.y, local.upper.y);
    sum = box_add_span(sum, transform_column(to_world, 2), local.lower.z, local.upper.z);
    vec3 origin = transform_column(to_world, 3);
    return (stagedb_box){vec3_add(sum.lower, origin), vec3_add(sum.upper, origin)};
}

static inline vec3 placement_local_direction(const placement *place, vec3 direction) {
    if (place->is_identity) {
        return direction;
    }
    const vec3 *rows = place->inverse_rows;
    return (vec3){vec3_dot(rows[0], direction), vec3_dot(rows[1], direction),
                  vec3_dot(rows[2], direction)};
}

static inline vec3 placement_local_point(const placement *place, vec3 point) {
    if (place->is_identity) {
        return point;
    }
    vec3 origin = transform_column(&place->to_world, 3);
    return placement_local_direction(place, vec3_subtract(point, origin));
}

#endif

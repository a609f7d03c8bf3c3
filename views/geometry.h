/* The geometry that those who look at a posed stage share: boxes, normals and frames. */
#ifndef VIEWS_GEOMETRY_H
#define VIEWS_GEOMETRY_H

#include <stagedb/pose.h>

#include "base/frame.h"
#include "base/transform.h"

/* Corners are numbered by their bits: 1 for the upper x, 2 for y and 4 for z. */
static inline vec3 box_corner(stagedb_box box, int corner) {
    return (vec3){corner & 1 ? box.upper.x : box.lower.x, corner & 2 ? box.upper.y : box.lower.y,
                  corner & 4 ? box.upper.z : box.lower.z};
}

static inline stagedb_box box_transformed(stagedb_box box, const stagedb_transform *transform) {
    stagedb_box around = box_empty();
    for (int corner = 0; corner < 8 && !box_is_empty(box); corner++) {
        around = box_add_point(around, transform_point(transform, box_corner(box, corner)));
    }
    return around;
}

/* In the world, around a mesh that is put where `object` is. */
static inline stagedb_box placed_bounds(const stagedb_pose *pose, uint32_t object, uint32_t mesh) {
    return box_transformed(stagedb_stage_mesh(stagedb_pose_stage(pose), mesh)->bounds,
                           stagedb_pose_world(pose, object));
}

/* 0 for an empty box. */
static inline float box_longest_side(stagedb_box box) {
    vec3 sides = vec3_subtract(box.upper, box.lower);
    return box_is_empty(box) ? 0 : float_max(sides.x, float_max(sides.y, sides.z));
}

/* What a transform does to normals, apart from their lengths. The cofactors are the inverse's
 * transpose times the determinant, and need no division. */
static inline stagedb_transform transform_for_normals(const stagedb_transform *transform) {
    vec3 x = transform_column(transform, 0);
    vec3 y = transform_column(transform, 1);
    vec3 z = transform_column(transform, 2);
    float sign = transform_determinant(transform) < 0 ? -1.0F : 1.0F;
    return transform_from_columns(vec3_scale(vec3_cross(y, z), sign),
                                  vec3_scale(vec3_cross(z, x), sign),
                                  vec3_scale(vec3_cross(x, y), sign), (vec3){0, 0, 0});
}

/* From one frame's axes to another's, without their units: every entry is 0, 1 or -1. */
static inline stagedb_transform axes_between(stagedb_frame from, stagedb_frame to) {
    const float(*rows)[4] = frame_describe(from)->axes_from_blender.rows;
    stagedb_transform to_blender = {{
        {rows[0][0], rows[1][0], rows[2][0], 0},
        {rows[0][1], rows[1][1], rows[2][1], 0},
        {rows[0][2], rows[1][2], rows[2][2], 0},
    }};
    return transform_multiply(&frame_describe(to)->axes_from_blender, &to_blender);
}

#endif

/* The end of each file of paths/: compiles the kernels over that file's lanes, and names them. */
#include "runtime/collision/kernels/candidates.h"
#include "runtime/collision/kernels/capsule.h"
#include "runtime/collision/kernels/distance.h"
#include "runtime/collision/kernels/near.h"
#include "runtime/collision/kernels/rays.h"
#include "runtime/collision/kernels/sweep.h"

const collision_path PATH_TABLE = {
    .name = PATH_NAME,
    .cast_segment = cast_segment,
    .cast_ray = cast_ray,
    .cast_rays = cast_rays,
    .cast_sphere = cast_sphere,
    .cast_capsule = cast_capsule,
    .closest_point = closest_point,
    .overlap_sphere = overlap_sphere,
    .overlap_capsule = overlap_capsule,
    .box_candidates = box_candidates,
    .step_candidates = step_candidates,
    .box_objects = box_objects,
    .visit_near = visit_near,
    .visit_members = visit_members,
};

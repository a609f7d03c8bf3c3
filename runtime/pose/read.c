/* What a pose tells of its objects, and the collision queries on it. */
#include "base/transform.h"
#include "runtime/collision/query.h"
#include "runtime/pose/pose.h"

const stagedb_stage *stagedb_pose_stage(const stagedb_pose *pose) {
    return pose->stage;
}

bool stagedb_pose_is_active(const stagedb_pose *pose, uint32_t object) {
    return object < pose->stage->object_count && pose_is_active(pose, object);
}

/* For a caller who may keep a pointer into the object, and expects it to follow the pose. */
static const pose_object *lend_object(const stagedb_pose *pose, uint32_t object) {
    if (pose->stage->objects[object].record.is_animated &&
        !atomic_load_explicit(&pose_up_to_date(pose)->is_watched, memory_order_relaxed)) {
        atomic_store_explicit(&pose->self->is_watched, true, memory_order_relaxed);
    }
    return &pose->objects[object];
}

const stagedb_transform *stagedb_pose_world(const stagedb_pose *pose, uint32_t object) {
    return object < pose->stage->object_count ? &lend_object(pose, object)->world : NULL;
}

const stagedb_transform *stagedb_pose_local(const stagedb_pose *pose, uint32_t object) {
    return object < pose->stage->object_count ? &lend_object(pose, object)->local : NULL;
}

bool stagedb_pose_is_mirrored(const stagedb_pose *pose, uint32_t object) {
    return object < pose->stage->object_count &&
           transform_determinant(pose_world(pose, object)) < 0;
}

/* An index past the end, which only a damaged blob has, stands for the first vertex. */
static vec3 mesh_corner(const stagedb_mesh *mesh, size_t triangle, size_t corner) {
    uint32_t vertex = mesh->indices[3 * triangle + corner];
    return mesh->positions[vertex < mesh->vertex_count ? vertex : 0];
}

uint32_t stagedb_pose_triangles(const stagedb_pose *pose, uint32_t object, uint32_t mesh,
                                uint32_t first, stagedb_vec3 *corners, uint32_t capacity) {
    const stagedb_mesh *shape = stagedb_stage_mesh(pose->stage, mesh);
    if (object >= pose->stage->object_count || shape == NULL || first >= shape->triangle_count) {
        return 0;
    }
    const stagedb_transform *world = pose_world(pose, object);
    uint32_t remaining = shape->triangle_count - first;
    uint32_t count = remaining < capacity ? remaining : capacity;
    bool is_mirrored = stagedb_pose_is_mirrored(pose, object);
    for (size_t i = 0; i < count; i++) {
        vec3 *out = corners + 3 * i;
        out[0] = transform_point(world, mesh_corner(shape, first + i, 0));
        out[1] = transform_point(world, mesh_corner(shape, first + i, is_mirrored ? 2 : 1));
        out[2] = transform_point(world, mesh_corner(shape, first + i, is_mirrored ? 1 : 2));
    }
    return count;
}

bool stagedb_cast_segment(const stagedb_pose *pose, vec3 from, vec3 to,
                          const stagedb_filter *filter, stagedb_hit *hit) {
    const collision_world *world = pose_collision(pose);
    return world->path->cast_segment(world, &from, &to, filter, hit);
}

bool stagedb_cast_ray(const stagedb_pose *pose, vec3 origin, vec3 direction,
                      const stagedb_filter *filter, stagedb_hit *hit) {
    return query_cast_ray(pose_collision(pose), origin, direction, filter, hit);
}

size_t stagedb_cast_rays(const stagedb_pose *pose, const stagedb_ray *rays, size_t count,
                         const stagedb_filter *filter, bool *has_hit, stagedb_hit *hits) {
    return query_cast_rays(pose_collision(pose), rays, count, filter, has_hit, hits);
}

bool stagedb_cast_sphere(const stagedb_pose *pose, vec3 from, vec3 to, float radius,
                         const stagedb_filter *filter, stagedb_hit *hit) {
    return query_cast_sphere(pose_collision(pose), from, to, radius, filter, hit);
}

bool stagedb_cast_capsule(const stagedb_pose *pose, vec3 from, vec3 to, vec3 half_axis,
                          float radius, const stagedb_filter *filter, stagedb_hit *hit) {
    return query_cast_capsule(pose_collision(pose), from, to, half_axis, radius, filter, hit);
}

bool stagedb_closest_point(const stagedb_pose *pose, vec3 point, float max_distance,
                           const stagedb_filter *filter, stagedb_hit *hit) {
    return query_closest_point(pose_collision(pose), point, max_distance, filter, hit);
}

size_t stagedb_overlap_sphere(const stagedb_pose *pose, vec3 center, float radius,
                              const stagedb_filter *filter, stagedb_triangle_id *found,
                              size_t capacity) {
    return query_overlap_sphere(pose_collision(pose), center, radius, filter, found, capacity);
}

size_t stagedb_overlap_capsule(const stagedb_pose *pose, vec3 center, vec3 half_axis, float radius,
                               const stagedb_filter *filter, stagedb_triangle_id *found,
                               size_t capacity) {
    return query_overlap_capsule(pose_collision(pose), center, half_axis, radius, filter, found,
                                 capacity);
}

size_t stagedb_box_candidates(const stagedb_pose *pose, stagedb_box box,
                              const stagedb_filter *filter, stagedb_triangle_id *found,
                              size_t capacity) {
    return query_box_candidates(pose_collision(pose), box, filter, found, capacity);
}

size_t stagedb_step_candidates(const stagedb_pose *pose, const stagedb_step_shape *shape,
                               const stagedb_triangle_id *after, const stagedb_filter *filter,
                               stagedb_triangle_id *found, size_t capacity) {
    return query_step_candidates(pose_collision(pose), shape, after, filter, found, capacity);
}

size_t stagedb_box_objects(const stagedb_pose *pose, stagedb_box box, const stagedb_filter *filter,
                           uint32_t *found, size_t capacity) {
    return query_box_objects(pose_collision(pose), box, filter, found, capacity);
}

bool stagedb_triangle_read(const stagedb_pose *pose, stagedb_triangle_id id,
                           const stagedb_filter *filter, stagedb_triangle *triangle) {
    return query_triangle_read(pose_collision(pose), id, filter, triangle);
}

bool stagedb_triangle_closest_point(const stagedb_pose *pose, stagedb_triangle_id id, vec3 point,
                                    const stagedb_filter *filter, stagedb_hit *hit) {
    return query_triangle_closest_point(pose_collision(pose), id, point, filter, hit);
}

bool stagedb_triangle_closest_to_axis(const stagedb_pose *pose, stagedb_triangle_id id, vec3 center,
                                      vec3 half_axis, const stagedb_filter *filter,
                                      stagedb_hit *hit) {
    return query_triangle_closest_to_axis(pose_collision(pose), id, center, half_axis, filter, hit);
}

/* The queries of <stagedb/collision.h>, which says what each does, on a collision world. */
#ifndef RUNTIME_COLLISION_QUERY_H
#define RUNTIME_COLLISION_QUERY_H

#include "runtime/collision/path.h"

static inline bool query_cast_ray(const collision_world *world, vec3 origin, vec3 direction,
                                  const stagedb_filter *filter, stagedb_hit *hit) {
    return world->path->cast_ray(world, &(stagedb_ray){origin, direction, INFINITY}, filter, hit);
}

static inline size_t query_cast_rays(const collision_world *world, const stagedb_ray *rays,
                                     size_t count, const stagedb_filter *filter, bool *has_hit,
                                     stagedb_hit *hits) {
    return world->path->cast_rays(world, rays, count, filter, has_hit, hits);
}

bool query_cast_sphere(const collision_world *world, vec3 from, vec3 to, float radius,
                       const stagedb_filter *filter, stagedb_hit *hit);
/* With the faults that its replays rest on: see SEARCH_AS_PHYSICS_1. */
bool query_cast_sphere_as_physics_1(const collision_world *world, vec3 from, vec3 to, float radius,
                                    const stagedb_filter *filter, stagedb_hit *hit);
bool query_cast_capsule(const collision_world *world, vec3 from, vec3 to, vec3 half_axis,
                        float radius, const stagedb_filter *filter, stagedb_hit *hit);
bool query_closest_point(const collision_world *world, vec3 point, float max_distance,
                         const stagedb_filter *filter, stagedb_hit *hit);
size_t query_overlap_sphere(const collision_world *world, vec3 center, float radius,
                            const stagedb_filter *filter, stagedb_triangle_id *found,
                            size_t capacity);
size_t query_overlap_capsule(const collision_world *world, vec3 center, vec3 half_axis,
                             float radius, const stagedb_filter *filter, stagedb_triangle_id *found,
                             size_t capacity);
size_t query_box_candidates(const collision_world *world, stagedb_box box,
                            const stagedb_filter *filter, stagedb_triangle_id *found,
                            size_t capacity);
size_t query_step_candidates(const collision_world *world, const stagedb_step_shape *shape,
                             const stagedb_triangle_id *after, const stagedb_filter *filter,
                             stagedb_triangle_id *found, size_t capacity);
size_t query_box_objects(const collision_world *world, stagedb_box box,
                         const stagedb_filter *filter, uint32_t *found, size_t capacity);
bool query_triangle_read(const collision_world *world, stagedb_triangle_id id,
                         const stagedb_filter *filter, stagedb_triangle *triangle);
bool query_triangle_closest_point(const collision_world *world, stagedb_triangle_id id, vec3 point,
                                  const stagedb_filter *filter, stagedb_hit *hit);
bool query_triangle_closest_to_axis(const collision_world *world, stagedb_triangle_id id,
                                    vec3 center, vec3 half_axis, const stagedb_filter *filter,
                                    stagedb_hit *hit);

#endif

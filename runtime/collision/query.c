/* The queries: checking their arguments, and asking the kernels. */
#include "runtime/collision/query.h"

#include "runtime/collision/hit.h"
#include "runtime/collision/triangle.h"

static bool is_radius(float radius) {
    return radius >= 0 && radius <= STAGEDB_MOST_DISTANCE;
}

static stagedb_hit hit_at(uint64_t key, const stagedb_triangle *triangle, triangle_point nearest,
                          vec3 direction) {
    return (stagedb_hit){
        .object = (uint32_t)(key >> 32),
        .triangle = (uint32_t)key,
        .material = triangle->material,
        .distance = nearest.distance,
        .position = nearest.position,
        .normal = normal_or_else(nearest.normal, direction),
        .is_back = nearest.is_back,
    };
}

static stagedb_hit hit_near(uint64_t key, const stagedb_triangle *triangle, vec3 point,
                            vec3 direction) {
    return hit_at(key, triangle, triangle_closest_point(triangle->corners, point), direction);
}

/* The hit of a sphere or a point, where the query has taken it. */
FLATTEN static void describe_touch(const hit_query *query, vec3 center, stagedb_hit *hit) {
    stagedb_triangle triangle = best_triangle(query);
    *hit = hit_near(query->best.key, &triangle, center, query->direction);
}

static inline bool cast_sphere(const collision_world *world, vec3 from, vec3 to, float radius,
                               const stagedb_filter *filter, uint32_t search_flags,
                               stagedb_hit *hit) {
    if (radius == 0) {
        return world->path->cast_segment(world, &from, &to, filter, hit);
    }
    if (!is_point(from) || !is_point(to) || !is_radius(radius)) {
        return false;
    }
    hit_query query = {search_for(world, filter), from, radius, vec3_subtract(to, from),
                       nothing_within(1, hit)};
    query.search.flags |= search_flags;
    query.search.world->path->cast_sphere(&query);
    if (query.best.object != NULL && hit != NULL) {
        describe_touch(&query, vec3_add_scaled(from, query.direction, query.best.measure), hit);
        describe_travel(&query, hit);
    }
    return query.best.object != NULL;
}

bool query_cast_sphere(const collision_world *world, vec3 from, vec3 to, float radius,
                       const stagedb_filter *filter, stagedb_hit *hit) {
    return cast_sphere(world, from, to, radius, filter, 0, hit);
}

bool query_cast_sphere_as_physics_1(const collision_world *world, vec3 from, vec3 to, float radius,
                                    const stagedb_filter *filter, stagedb_hit *hit) {
    return cast_sphere(world, from, to, radius, filter, SEARCH_AS_PHYSICS_1, hit);
}

bool query_cast_capsule(const collision_world *world, vec3 from, vec3 to, vec3 half_axis,
                        float radius, const stagedb_filter *filter, stagedb_hit *hit) {
    if (vec3_equal(half_axis, vec3_all(0))) {
        return query_cast_sphere(world, from, to, radius, filter, hit);
    }
    if (!is_point(from) || !is_point(to) || !is_point(half_axis) || !is_radius(radius)) {
        return false;
    }
    vec3 direction = vec3_subtract(to, from);
    hit_query query = {search_for(world, filter), from, radius, direction, nothing_within(1, hit)};
    world->path->cast_capsule(&query, half_axis);
    const best_hit *best = &query.best;
    if (best->object != NULL && hit != NULL) {
        stagedb_triangle triangle = best_triangle(&query);
        vec3 center = vec3_add_scaled(from, direction, best->measure);
        *hit = hit_at(best->key, &triangle,
                      triangle_closest_to_axis(triangle.corners, center, half_axis), direction);
        describe_travel(&query, hit);
    }
    return best->object != NULL;
}

bool query_closest_point(const collision_world *world, vec3 point, float max_distance,
                         const stagedb_filter *filter, stagedb_hit *hit) {
    if (!is_point(point) || !(max_distance >= 0)) {
        return false;
    }
    float limit = float_min(max_distance * max_distance, FLT_MAX);
    hit_query query = {search_for(world, filter), point, 0, vec3_all(0),
                       nothing_within(limit, hit)};
    query.search.world->path->closest_point(&query);
    if (query.best.object != NULL && hit != NULL) {
        describe_touch(&query, point, hit);
    }
    return query.best.object != NULL;
}

/* Leaves the shape and the box to the caller, since clearing them is a tenth of a short query. */
static inline void list_query_start(list_query *query, const collision_world *world,
                                    const stagedb_filter *filter, id_list found) {
    query->search = search_for(world, filter);
    query->lowest_key = 0;
    query->found = found;
}

size_t query_overlap_sphere(const collision_world *world, vec3 center, float radius,
                            const stagedb_filter *filter, stagedb_triangle_id *found,
                            size_t capacity) {
    list_query query;
    list_query_start(&query, world, filter, (id_list){.triangles = found, .capacity = capacity});
    query.shape.center = center;
    query.shape.radius = radius;
    if (is_point(center) && is_radius(radius)) {
        world->path->overlap_sphere(&query);
    }
    return id_list_finish(&query.found);
}

size_t query_overlap_capsule(const collision_world *world, vec3 center, vec3 half_axis,
                             float radius, const stagedb_filter *filter, stagedb_triangle_id *found,
                             size_t capacity) {
    if (vec3_equal(half_axis, vec3_all(0))) {
        return query_overlap_sphere(world, center, radius, filter, found, capacity);
    }
    capsule_overlap query;
    list_query_start(&query.list, world, filter,
                     (id_list){.triangles = found, .capacity = capacity});
    query.list.shape.center = center;
    query.list.shape.radius = radius;
    query.half_axis = half_axis;
    if (is_point(center) && is_point(half_axis) && is_radius(radius)) {
        world->path->overlap_capsule(&query);
    }
    return id_list_finish(&query.list.found);
}

size_t query_box_candidates(const collision_world *world, stagedb_box box,
                            const stagedb_filter *filter, stagedb_triangle_id *found,
                            size_t capacity) {
    list_query query;
    list_query_start(&query, world, filter, (id_list){.triangles = found, .capacity = capacity});
    query.box = box;
    if (vec3_is_at_most(box.lower, box.upper)) {
        world->path->box_candidates(&query);
    }
    return id_list_finish(&query.found);
}

size_t query_step_candidates(const collision_world *world, const stagedb_step_shape *shape,
                             const stagedb_triangle_id *after, const stagedb_filter *filter,
                             stagedb_triangle_id *found, size_t capacity) {
    uint64_t after_key = after != NULL ? id_key(after->object, after->triangle) : 0;
    if (!is_point(shape->center) || !is_radius(shape->radius) || !is_point(shape->from) ||
        !is_point(shape->to) || after_key == UINT64_MAX) {
        return 0;
    }
    list_query query;
    list_query_start(&query, world, filter, (id_list){.triangles = found, .capacity = capacity});
    stagedb_box way = box_union(sphere_bounds(shape->from, 0), sphere_bounds(shape->to, 0));
    query.shape = *shape;
    query.box = box_union(sphere_bounds(shape->center, shape->radius), way);
    query.lowest_key = after != NULL ? after_key + 1 : 0;
    world->path->step_candidates(&query);
    return id_list_finish(&query.found);
}

size_t query_box_objects(const collision_world *world, stagedb_box box,
                         const stagedb_filter *filter, uint32_t *found, size_t capacity) {
    list_query query;
    list_query_start(&query, world, filter, (id_list){.objects = found, .capacity = capacity});
    query.box = box;
    if (vec3_is_at_most(box.lower, box.upper)) {
        world->path->box_objects(&query);
    }
    return id_list_finish(&query.found);
}

bool query_triangle_read(const collision_world *world, stagedb_triangle_id id,
                         const stagedb_filter *filter, stagedb_triangle *triangle) {
    search scope = search_for(world, filter);
    if (id.object >= scope.world->object_count) {
        return false;
    }
    const world_object *object = collision_world_object(scope.world, id.object);
    if (!collider_triangle(&object->mesh, id.triangle, triangle)) {
        return false;
    }
    place_triangle(search_placement(&scope, object), triangle);
    return true;
}

bool query_triangle_closest_point(const collision_world *world, stagedb_triangle_id id, vec3 point,
                                  const stagedb_filter *filter, stagedb_hit *hit) {
    stagedb_triangle triangle;
    if (!is_point(point) || !query_triangle_read(world, id, filter, &triangle)) {
        return false;
    }
    *hit = hit_near(id_key(id.object, id.triangle), &triangle, point, vec3_all(0));
    return true;
}

bool query_triangle_closest_to_axis(const collision_world *world, stagedb_triangle_id id,
                                    vec3 center, vec3 half_axis, const stagedb_filter *filter,
                                    stagedb_hit *hit) {
    stagedb_triangle triangle;
    if (!is_point(center) || !is_point(half_axis) ||
        !query_triangle_read(world, id, filter, &triangle)) {
        return false;
    }
    *hit = hit_at(id_key(id.object, id.triangle), &triangle,
                  triangle_closest_to_axis(triangle.corners, center, half_axis), vec3_all(0));
    return true;
}

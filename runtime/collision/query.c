/* The queries: checking their arguments, and turning the best triangle into a hit. */
#include "runtime/collision/query.h"

#include "base/options.h"
#include "base/triple.h"
#include "runtime/collision/path.h"
#include "runtime/collision/triangle.h"

static bool is_point(vec3 point) {
    return vec3_dot(point, point) <= STAGEDB_MOST_DISTANCE * STAGEDB_MOST_DISTANCE;
}

static bool is_radius(float radius) {
    return radius >= 0 && radius <= STAGEDB_MOST_DISTANCE;
}

/* A query in local space must name its object, or it looks at no layer and finds nothing. */
static search filtered_search(const collision_world *world, const stagedb_filter *filter) {
    stagedb_filter known = STAGEDB_FILTER_INIT;
    if (filter->size >= sizeof known) {
        known = *filter;
    } else {
        sized_struct_copy(&known, filter);
    }
    bool has_object = known.object != STAGEDB_NONE;
    uint32_t layers = has_object || !(known.flags & STAGEDB_FILTER_LOCAL) ? known.layers : 0;
    bool wants_solids = !(known.flags & STAGEDB_FILTER_NO_SOLIDS);
    bool wants_sensors = !wants_solids || known.flags & STAGEDB_FILTER_SENSORS;
    return (search){
        .world = world,
        .only = known.object,
        .ignored = known.ignored,
        .layers = layer_set(wants_solids ? layers : 0, wants_sensors ? layers : 0),
        .flags = known.flags & ~SEARCH_AS_PHYSICS_1,
    };
}

static inline search search_for(const collision_world *world, const stagedb_filter *filter) {
    if (filter != NULL) {
        return filtered_search(world, filter);
    }
    return (search){world, STAGEDB_NONE, STAGEDB_NONE, layer_set(UINT32_MAX, 0), 0};
}

/* Mirroring turns a triangle's winding round, and swapping two corners turns it back. */
static inline void place_triangle(const placement *place, stagedb_triangle *triangle) {
    if (place->is_identity) {
        return;
    }
    for (int corner = 0; corner < 3; corner++) {
        triangle->corners[corner] = transform_point(&place->to_world, triangle->corners[corner]);
    }
    if (place->is_mirrored) {
        vec3 second = triangle->corners[1];
        triangle->corners[1] = triangle->corners[2];
        triangle->corners[2] = second;
        uint32_t edges = triangle->exposed_edges;
        triangle->exposed_edges = (edges & 1) << 2 | (edges & 2) | edges >> 2;
    }
}

static inline stagedb_triangle best_triangle(const hit_query *query) {
    const best_hit *best = &query->best;
    stagedb_triangle triangle = collider_leaf_triangle(&best->object->mesh, best->leaf, best->lane);
    place_triangle(search_placement(&query->search, best->object), &triangle);
    return triangle;
}

/* A triangle without an area has no normal of its own, so it faces whatever came. */
static inline vec3 normal_or_else(vec3 normal, vec3 direction) {
    if (vec3_dot(normal, normal) > 0) {
        return normal;
    }
    vec3 backwards = triple_direction(triple_between(direction, vec3_all(0)));
    return vec3_equal(backwards, vec3_all(0)) ? (vec3){0, 0, 1} : backwards;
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

static void describe_travel(const hit_query *query, stagedb_hit *hit) {
    hit->fraction = query->best.measure;
    hit->distance = query->best.measure * vec3_length(query->direction);
}

FLATTEN static void describe_segment_hit(const hit_query *query, stagedb_hit *hit) {
    stagedb_triangle triangle = best_triangle(query);
    triple cross = triple_triangle_cross(triangle.corners);
    hit->object = query->best.object->index;
    hit->triangle = (uint32_t)query->best.key;
    hit->material = triangle.material;
    hit->position = vec3_add_scaled(query->from, query->direction, query->best.measure);
    double along = triple_dot(cross, triple_from_vec3(query->direction));
    hit->is_back = along > 0;
    vec3 normal = vec3_scale(triple_direction(cross), (float)(1 - 2 * hit->is_back));
    hit->normal = normal_or_else(normal, query->direction);
    describe_travel(query, hit);
}

/* The hit of a sphere or a point, where the query has taken it. */
FLATTEN static void describe_touch(const hit_query *query, vec3 center, stagedb_hit *hit) {
    stagedb_triangle triangle = best_triangle(query);
    *hit = hit_near(query->best.key, &triangle, center, query->direction);
}

static best_hit nothing_within(float measure, const stagedb_hit *hit) {
    return (best_hit){.measure = measure, .wants_any = hit == NULL, .key = UINT64_MAX};
}

static inline bool cast_line(const collision_world *world, vec3 from, vec3 direction, float limit,
                             const stagedb_filter *filter, stagedb_hit *hit) {
    hit_query query = {search_for(world, filter), from, 0, direction, nothing_within(limit, hit)};
    query.search.world->path->cast_segment(&query);
    if (query.best.object != NULL && hit != NULL) {
        describe_segment_hit(&query, hit);
    }
    return query.best.object != NULL;
}

bool query_cast_segment(const collision_world *world, vec3 from, vec3 to,
                        const stagedb_filter *filter, stagedb_hit *hit) {
    return is_point(from) && is_point(to) &&
           cast_line(world, from, vec3_subtract(to, from), 1, filter, hit);
}

bool query_cast_ray(const collision_world *world, vec3 origin, vec3 direction,
                    const stagedb_filter *filter, stagedb_hit *hit) {
    return is_point(origin) && is_point(direction) &&
           cast_line(world, origin, direction, FLT_MAX, filter, hit);
}

static inline bool cast_sphere(const collision_world *world, vec3 from, vec3 to, float radius,
                               const stagedb_filter *filter, uint32_t search_flags,
                               stagedb_hit *hit) {
    if (radius == 0) {
        return query_cast_segment(world, from, to, filter, hit);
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
    capsule_cast query = {
        {search_for(world, filter), from, radius, direction, nothing_within(1, hit)}, half_axis};
    world->path->cast_capsule(&query);
    const best_hit *best = &query.cast.best;
    if (best->object != NULL && hit != NULL) {
        stagedb_triangle triangle = best_triangle(&query.cast);
        vec3 center = vec3_add_scaled(from, direction, best->measure);
        *hit = hit_at(best->key, &triangle,
                      triangle_closest_to_axis(triangle.corners, center, half_axis), direction);
        describe_travel(&query.cast, hit);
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

static stagedb_box sphere_bounds(vec3 center, float radius) {
    float margin = (vec3_magnitude(center) + radius) * ROUNDING_SHARE;
    return box_around(center, vec3_all(radius + margin));
}

size_t query_overlap_sphere(const collision_world *world, vec3 center, float radius,
                            const stagedb_filter *filter, stagedb_triangle_id *found,
                            size_t capacity) {
    if (!is_point(center) || !is_radius(radius)) {
        return 0;
    }
    list_query query = {
        .search = search_for(world, filter),
        .shape = {center, radius, center, center},
        .box = sphere_bounds(center, radius),
        .found = {.triangles = found, .capacity = capacity},
    };
    query.search.world->path->overlap_sphere(&query);
    return id_list_finish(&query.found);
}

size_t query_overlap_capsule(const collision_world *world, vec3 center, vec3 half_axis,
                             float radius, const stagedb_filter *filter, stagedb_triangle_id *found,
                             size_t capacity) {
    if (vec3_equal(half_axis, vec3_all(0))) {
        return query_overlap_sphere(world, center, radius, filter, found, capacity);
    }
    if (!is_point(center) || !is_point(half_axis) || !is_radius(radius)) {
        return 0;
    }
    capsule_overlap query = {
        .list.search = search_for(world, filter),
        .list.shape = {center, radius, center, center},
        .list.box = box_grow(sphere_bounds(center, radius), capsule_extent(half_axis)),
        .list.found = {.triangles = found, .capacity = capacity},
        .half_axis = half_axis,
    };
    world->path->overlap_capsule(&query);
    return id_list_finish(&query.list.found);
}

size_t query_box_candidates(const collision_world *world, stagedb_box box,
                            const stagedb_filter *filter, stagedb_triangle_id *found,
                            size_t capacity) {
    list_query query = {
        .search = search_for(world, filter),
        .box = box,
        .found = {.triangles = found, .capacity = capacity},
    };
    if (vec3_is_at_most(box.lower, box.upper)) {
        query.search.world->path->box_candidates(&query);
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
    stagedb_box way = box_union(sphere_bounds(shape->from, 0), sphere_bounds(shape->to, 0));
    list_query query = {
        .search = search_for(world, filter),
        .shape = *shape,
        .box = box_union(sphere_bounds(shape->center, shape->radius), way),
        .lowest_key = after != NULL ? after_key + 1 : 0,
        .found = {.triangles = found, .capacity = capacity},
    };
    query.search.world->path->step_candidates(&query);
    return id_list_finish(&query.found);
}

size_t query_box_objects(const collision_world *world, stagedb_box box,
                         const stagedb_filter *filter, uint32_t *found, size_t capacity) {
    list_query query = {.search = search_for(world, filter), .box = box};
    query.found.objects = found;
    query.found.capacity = capacity;
    if (vec3_is_at_most(box.lower, box.upper)) {
        query.search.world->path->box_objects(&query);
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

/* One segment or ray. */
#ifndef RUNTIME_COLLISION_KERNELS_SEGMENT_H
#define RUNTIME_COLLISION_KERNELS_SEGMENT_H

#include "runtime/collision/hit.h"
#include "runtime/collision/kernels/pierce.h"

static inline void pierce_by_box(hit_query *query, const world_object *object,
                                 const placement *place, xyz_box box) {
    node_probe probe = box_probe_from(&object->mesh.tree.grid, box);
    line_view view = line_view_from(query);
    walk_entry stack[STACK_SIZE];
    walk state = walk_start(&object->mesh.tree, stack);
    for (uint32_t leaf; (leaf = walk_next_in_box(&state, &probe)) != CHILD_NONE;) {
        pierce_leaf(query, object, place, &view, leaf);
    }
}

static inline void pierce_in_order(hit_query *query, const world_object *object,
                                   const placement *place, const thick_line *line) {
    line_probe probe = line_probe_from(&object->mesh.tree.grid, line);
    line_view view = line_view_from(query);
    walk_entry stack[STACK_SIZE];
    walk state = walk_start(&object->mesh.tree, stack);
    for (uint32_t leaf;
         (leaf = walk_next_on_line(&state, &probe, query->best.measure)) != CHILD_NONE;) {
        pierce_leaf(query, object, place, &view, leaf);
    }
}

/* A short line that touches the object starts within the object's own size of it. So two more
 * margins stand in for its reach, which is one thing less to wait for. */
static inline void pierce_object(hit_query *query, const world_object *object, xyz from,
                                 xyz direction) {
    const placement *place = search_placement(&query->search, object);
    thick_line line = {local_point(place, from), local_direction(place, direction), lanes_all(0)};
    if (is_short(&line, query->best.measure, lanes_all(object->mesh.leaf_size / 2))) {
        line.padding = multiply(lanes_from_vec3(place->stretch), lanes_all(3 * place->margin));
        pierce_by_box(query, object, place, line_bounds(&line, query->best.measure));
    } else {
        line.padding = local_padding(place, 0, vec3_magnitude(query->from));
        pierce_in_order(query, object, place, &line);
    }
}

static inline void pierce_objects(hit_query *query, xyz from, xyz direction) {
    object_walk objects;
    for (const world_object *object = first_object(&objects, query, vec3_all(0)); object != NULL;
         object = next_object(&objects, query, vec3_all(0))) {
        pierce_object(query, object, from, direction);
    }
}

KERNEL bool cast_segment(const collision_world *world, const vec3 *from, const vec3 *to,
                         const stagedb_filter *filter, stagedb_hit *hit) {
    xyz start = lanes_from_vec3(*from);
    xyz direction = subtract(lanes_from_vec3(*to), start);
    hit_query query = {search_for(world, filter), *from, 0, vec3_subtract(*to, *from),
                       nothing_within(1, hit)};
    if (is_point(*from) && is_point(*to)) {
        pierce_objects(&query, start, direction);
    }
    return finish_line(&query, hit);
}

/* One that must find nothing is over before it starts. */
static inline hit_query ray_query(const search *scope, const stagedb_ray *ray,
                                  const stagedb_hit *hit) {
    bool is_ray = is_point(ray->origin) && is_point(ray->direction) && ray->reach >= 0;
    return (hit_query){*scope, ray->origin, 0, ray->direction,
                       nothing_within(is_ray ? float_min(ray->reach, FLT_MAX) : -1, hit)};
}

KERNEL void pierce_objects_along_ray(hit_query *query) {
    if (query->best.measure >= 0) {
        pierce_objects(query, lanes_from_vec3(query->from), lanes_from_vec3(query->direction));
    }
}

KERNEL bool cast_ray(const collision_world *world, const stagedb_ray *ray,
                     const stagedb_filter *filter, stagedb_hit *hit) {
    search scope = search_for(world, filter);
    hit_query query = ray_query(&scope, ray, hit);
    pierce_objects_along_ray(&query);
    return finish_line(&query, hit);
}

#endif

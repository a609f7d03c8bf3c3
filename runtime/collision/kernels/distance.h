/* The distance from a point to triangles: overlapping spheres, and the closest point. */
#ifndef RUNTIME_COLLISION_KERNELS_DISTANCE_H
#define RUNTIME_COLLISION_KERNELS_DISTANCE_H

#include "runtime/collision/kernels/face.h"
#include "runtime/collision/kernels/pile.h"

/* Takes the triangles that are culled out of the batch. */
static inline lanes squared_distances(const search *scope, const world_object *object, batch *near,
                                      vec3 point) {
    const placement *place = search_placement(scope, object);
    triangles some = batch_placed(near, place);
    vectors points = vectors_all(point);
    face flat = face_from(&some);
    if (scope->flags & STAGEDB_FILTER_CULL_BACK) {
        near->bits &= ~face_looks_along(&flat, place, vectors_subtract(some.a, points));
    }
    vectors from_a = vectors_subtract(points, some.a);
    ruler ac = ruler_from(vectors_subtract(some.c, some.a));
    ruler bc = ruler_from(vectors_subtract(some.c, some.b));
    lanes to_rim = minimum(
        minimum(edge_squared_distance(&flat.base, from_a), edge_squared_distance(&ac, from_a)),
        edge_squared_distance(&bc, vectors_subtract(points, some.b)));
    vectors rise;
    mask is_over_face = face_covers(&flat, from_a, &rise);
    return choose(is_over_face, minimum(dot(rise, rise), to_rim), to_rim);
}

static inline void pile_start_sphere(pile *heap, const world_object *object, const placement *place,
                                     vec3 center, float radius) {
    xyz point = local_point(place, lanes_from_vec3(center));
    pile_start(heap, &object->mesh, place, (xyz_box){point, point}, radius, 0);
}

static inline void keep_touched(const search *scope, const world_object *object, batch *some,
                                vec3 center, float radius) {
    lanes squared = squared_distances(scope, object, some, center);
    some->bits &= mask_bits(is_at_most(squared, lanes_all(radius * radius)));
}

KERNEL void overlap_object(list_query *query, const world_object *object) {
    const stagedb_step_shape *sphere = &query->shape;
    pile heap;
    pile_start_sphere(&heap, object, search_placement(&query->search, object), sphere->center,
                      sphere->radius);
    for (batch some; pile_take(&heap, &some);) {
        keep_touched(&query->search, object, &some, sphere->center, sphere->radius);
        list_batch(query, object, &some);
    }
}

KERNEL void overlap_sphere(list_query *query) {
    if (query->search.only == STAGEDB_NONE) {
        query->box = sphere_bounds(query->shape.center, query->shape.radius);
    }
    visit_objects_in_box(query, overlap_object);
}

KERNEL void approach_object(hit_query *query, const world_object *object) {
    const placement *place = search_placement(&query->search, object);
    point_probe probe =
        point_probe_from(&object->mesh.tree.grid, local_point(place, lanes_from_vec3(query->from)),
                         local_padding(place, 0, vec3_magnitude(query->from)), place->shrink);
    walk_entry stack[STACK_SIZE];
    walk state = walk_start(&object->mesh.tree, stack);
    for (uint32_t leaf;
         (leaf = walk_next_near(&state, &probe, query->best.measure)) != CHILD_NONE;) {
        uint32_t bits = leaf_lanes(&object->mesh, leaf);
        if (bits != 0) {
            batch some = leaf_batch(&object->mesh, leaf, bits);
            lanes squared = squared_distances(&query->search, object, &some, query->from);
            offer_batch(&query->best, object, &some, squared);
        }
    }
}

static inline void approach(hit_query *query, uint32_t index) {
    const world_object *object = admit(&query->search, index);
    if (object != NULL) {
        approach_object(query, object);
    }
}

KERNEL void approach_objects(hit_query *query, const tree *objects) {
    walk_entry stack[STACK_SIZE];
    walk state = walk_start(objects, stack);
    point_probe probe = point_probe_from(&objects->grid, lanes_from_vec3(query->from),
                                         world_padding(query), vec3_all(1));
    for (uint32_t leaf;
         (leaf = walk_next_near(&state, &probe, query->best.measure)) != CHILD_NONE;) {
        approach(query, child_first(leaf));
    }
}

static void closest_point(hit_query *query) {
    if (query->search.only != STAGEDB_NONE) {
        approach(query, query->search.only);
        return;
    }
    for (int kind = 0; kind < trees_to_search(&query->search); kind++) {
        const tree *objects = &query->search.world->trees[kind].tree;
        if (objects->root != CHILD_NONE) {
            approach_objects(query, objects);
        }
    }
}

#endif

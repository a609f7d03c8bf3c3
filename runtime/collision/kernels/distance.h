/* The distance from a point to triangles: overlapping spheres, and the closest point. */
#ifndef RUNTIME_COLLISION_KERNELS_DISTANCE_H
#define RUNTIME_COLLISION_KERNELS_DISTANCE_H

#include "runtime/collision/kernels/face.h"

/* Takes the triangles that are culled out of `bits`. */
static inline lanes leaf_squared_distances(const search *scope, const world_object *object,
                                           uint32_t leaf, vec3 point, uint32_t *bits) {
    const placement *place = search_placement(scope, object);
    triangles some = leaf_load_placed(&object->mesh, place, leaf, AXES_AS_THEY_ARE);
    vectors points = vectors_all(point);
    face flat = face_from(&some);
    if (scope->flags & STAGEDB_FILTER_CULL_BACK) {
        *bits &= ~face_looks_along(&flat, place, vectors_subtract(some.a, points));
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

KERNEL void overlap_object(list_query *query, const world_object *object) {
    const placement *place = search_placement(&query->search, object);
    vec3 center = query->shape.center;
    float radius = query->shape.radius;
    stagedb_box bounds = local_sphere_bounds(place, center, radius);
    node_probe probe = node_probe_from(&object->mesh.tree.grid, bounds);
    boxes box = boxes_all(bounds);
    walk_entry stack[STACK_SIZE];
    walk state = walk_start(&object->mesh.tree, object->mesh.corners, stack);
    for (uint32_t leaf; (leaf = walk_next_in_box(&state, &probe)) != CHILD_NONE;) {
        uint32_t bits = leaf_lanes_in_box(&object->mesh, leaf, &box);
        if (bits != 0) {
            lanes squared = leaf_squared_distances(&query->search, object, leaf, center, &bits);
            bits &= mask_bits(is_at_most(squared, lanes_all(radius * radius)));
            list_lanes(query, object, leaf, bits);
        }
    }
}

static void overlap_sphere(list_query *query) {
    visit_objects_in_box(query, overlap_object);
}

KERNEL void approach_object(hit_query *query, const world_object *object) {
    const placement *place = search_placement(&query->search, object);
    point_probe probe =
        point_probe_from(&object->mesh.tree.grid, placement_local_point(place, query->from),
                         local_padding(place, 0, vec3_magnitude(query->from)), place->shrink);
    walk_entry stack[STACK_SIZE];
    walk state = walk_start(&object->mesh.tree, object->mesh.corners, stack);
    for (uint32_t leaf;
         (leaf = walk_next_near(&state, &probe, query->best.measure)) != CHILD_NONE;) {
        uint32_t bits = leaf_lanes(&object->mesh, leaf);
        if (bits != 0) {
            lanes squared =
                leaf_squared_distances(&query->search, object, leaf, query->from, &bits);
            offer_lanes(&query->best, object, leaf, bits, squared);
        }
    }
}

static void closest_point(hit_query *query) {
    visit_objects_in_order(query, walk_objects_near, approach_object);
}

#endif

/* A moving sphere. Its centre is cast against the triangle grown by the radius: a slab over the
 * face, a cylinder round each edge and a ball round each corner. */
#ifndef RUNTIME_COLLISION_KERNELS_SWEEP_H
#define RUNTIME_COLLISION_KERNELS_SWEEP_H

#include "runtime/collision/kernels/face.h"

typedef struct sweep {
    vectors from;
    ruler direction;
    lanes radius, squared_radius;
} sweep;

/* When a point that starts at the origin comes within the radius of `target`; infinite for never.
 * Going by the nearest approach keeps the digits that the textbook's discriminant cancels (Haines
 * and others, "Precision improvements for ray/sphere intersection", 2019). */
static inline lanes arrival_at(const sweep *ball, const ruler *direction, vectors target) {
    lanes nearest = ruler_measure(direction, target);
    vectors miss = vectors_subtract_scaled(target, direction->way, nearest);
    lanes room = subtract(ball->squared_radius, dot(miss, miss));
    lanes early = square_root(multiply(maximum(room, lanes_all(0)), direction->inverse_square));
    mask arrives = both(is_at_most(lanes_all(0), room), is_less(lanes_all(0), nearest));
    lanes arrival = choose(arrives, subtract(nearest, early), lanes_all(INFINITY));
    return choose(is_at_most(dot(target, target), ball->squared_radius), lanes_all(0), arrival);
}

/* Seen along the edge, its cylinder is a circle round its start. */
static inline lanes arrival_at_edge(const sweep *ball, const ruler *edge, vectors start) {
    lanes start_along = ruler_measure(edge, start);
    lanes speed_along = ruler_measure(edge, ball->direction.way);
    ruler across = ruler_from(vectors_subtract_scaled(ball->direction.way, edge->way, speed_along));
    lanes arrival =
        arrival_at(ball, &across, vectors_subtract_scaled(start, edge->way, start_along));
    lanes along = subtract(multiply(arrival, speed_along), start_along);
    mask is_on_edge = both(is_at_most(lanes_all(0), along), is_at_most(along, lanes_all(1)));
    return choose(is_on_edge, arrival, lanes_all(INFINITY));
}

static inline lanes arrival_at_side(const sweep *ball, vectors start, vectors end) {
    ruler edge = ruler_from(vectors_subtract(end, start));
    vectors target = vectors_subtract(start, ball->from);
    return minimum(arrival_at_edge(ball, &edge, target),
                   arrival_at(ball, &ball->direction, target));
}

static inline lanes arrival_at_rim(const sweep *ball, const triangles *some) {
    return minimum(
        minimum(arrival_at_side(ball, some->a, some->b), arrival_at_side(ball, some->b, some->c)),
        arrival_at_side(ball, some->c, some->a));
}

/* When the sphere first touches the triangle's plane, before which it can touch nothing of the
 * triangle. Infinite for never, and 0 for a triangle that has no plane. */
static inline lanes arrival_at_plane(const sweep *ball, const face *flat, vectors from_a) {
    vectors normal = face_cross(flat);
    lanes height = dot(normal, from_a);
    lanes climb = dot(normal, ball->direction.way);
    mask is_below = is_less(height, lanes_all(0));
    lanes approach = choose(is_below, climb, subtract(lanes_all(0), climb));
    lanes gap = subtract(choose(is_below, subtract(lanes_all(0), height), height),
                         multiply(ball->radius, square_root(dot(normal, normal))));
    lanes arrival =
        choose(is_less(lanes_all(0), approach), divide(gap, approach), lanes_all(INFINITY));
    return choose(is_less(lanes_all(0), gap), arrival, lanes_all(0));
}

static inline void sweep_leaf(hit_query *query, const world_object *object, const sweep *ball,
                              uint32_t leaf, uint32_t bits) {
    const placement *place = search_placement(&query->search, object);
    triangles some = leaf_load_placed(&object->mesh, place, leaf, AXES_AS_THEY_ARE);
    face flat = face_from(&some);
    if (query->search.flags & STAGEDB_FILTER_CULL_BACK) {
        bits &= ~face_looks_along(&flat, place, ball->direction.way);
    }
    vectors from_a = vectors_subtract(ball->from, some.a);
    lanes arrival = arrival_at_plane(ball, &flat, from_a);
    bits &= mask_bits(is_at_most(arrival, lanes_all(query->best.measure)));
    if (bits == 0) {
        return;
    }
    vectors rise;
    vectors center =
        vectors_subtract_scaled(from_a, ball->direction.way, subtract(lanes_all(0), arrival));
    mask is_on_face = face_covers(&flat, center, &rise);
    if ((bits & ~mask_bits(is_on_face)) != 0) {
        /* No earlier than the plane, even by rounding, or the test above would change answers. */
        arrival = choose(is_on_face, arrival, maximum(arrival_at_rim(ball, &some), arrival));
    }
    offer_lanes(&query->best, object, leaf, bits, arrival);
}

KERNEL void sweep_object(hit_query *query, const world_object *object) {
    const placement *place = search_placement(&query->search, object);
    const collider *mesh = &object->mesh;
    const float *limit = &query->best.measure;
    sweep ball = {vectors_all(query->from), ruler_from(vectors_all(query->direction)),
                  lanes_all(query->radius), lanes_all(query->radius * query->radius)};
    thick_line line = local_line(object, place, query->from, query->direction, query->radius);
    line_probe probe = line_probe_from(&mesh->tree.grid, &line);
    walk_entry stack[STACK_SIZE];
    walk state = walk_start(&mesh->tree, stack);
    for (uint32_t leaf; (leaf = walk_next_on_line(&state, &probe, *limit)) != CHILD_NONE;) {
        boxes box = boxes_all(line_bounds(&line, *limit));
        uint32_t bits = leaf_lanes_in_box(mesh, leaf, &box);
        if (bits != 0) {
            sweep_leaf(query, object, &ball, leaf, bits);
        }
    }
}

static void cast_sphere(hit_query *query) {
    visit_objects_in_order(query, walk_objects_on_line, sweep_object);
}

#endif

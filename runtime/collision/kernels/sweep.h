/* A moving sphere. Its centre is cast against the triangle grown by the radius: a slab over the
 * face, and a capsule round each edge. */
#ifndef RUNTIME_COLLISION_KERNELS_SWEEP_H
#define RUNTIME_COLLISION_KERNELS_SWEEP_H

#include "runtime/collision/kernels/face.h"
#include "runtime/collision/kernels/pile.h"
#include "runtime/collision/kernels/segment.h"

/* A shorter way is lost in its own square, and the sphere counts as still. */
#define SHORTEST_SWEEP 1e-18F

typedef struct sweep {
    vectors from, direction;
    lanes radius;
    vec3 frame[3]; /* at right angles and of unit length; the last is the direction's */
    float inverse_length;
    bool is_physics_1; /* see SEARCH_AS_PHYSICS_1 */
} sweep;

/* The frame is from Duff and others, "Building an orthonormal basis, revisited" (2017). */
static inline sweep sweep_from(vec3 from, vec3 direction, float radius) {
    float length = vec3_length(direction);
    float inverse_length = 1 / float_max(length, SHORTEST_SWEEP);
    vec3 z = length > SHORTEST_SWEEP ? vec3_scale(direction, inverse_length) : (vec3){0, 0, 1};
    float sign = copysignf(1, z.z);
    float a = -1 / (sign + z.z);
    float b = z.x * z.y * a;
    return (sweep){
        .from = vectors_all(from),
        .direction = vectors_all(direction),
        .radius = lanes_all(radius),
        .frame = {{1 + sign * z.x * z.x * a, sign * b, -sign * z.x},
                  {b, sign + z.y * z.y * a, -z.y},
                  z},
        .inverse_length = inverse_length,
        .is_physics_1 = false,
    };
}

static inline vectors direction_in_frame(const sweep *ball, vectors offset) {
    return (vectors){dot(offset, vectors_all(ball->frame[0])),
                     dot(offset, vectors_all(ball->frame[1])),
                     dot(offset, vectors_all(ball->frame[2]))};
}

/* Where a corner is for a sphere that starts at the origin and goes along z. */
static inline vectors corner_in_frame(const sweep *ball, vectors corner) {
    return direction_in_frame(ball, vectors_subtract(corner, ball->from));
}

static inline lanes dot_across(vectors a, vectors b) {
    return add(multiply(a.x, b.x), multiply(a.y, b.y));
}

/* An edge in the sphere's frame. It is measured from its end, so that its start is the offset. */
typedef struct edge {
    vectors start;
    ruler back;
} edge;

static inline edge edge_between(vectors start, vectors end) {
    return (edge){start, ruler_from(vectors_subtract(start, end))};
}

/* How far along an edge is the first point of it that the sphere touches. The travel to a point is
 * convex along the edge's line, so this is the line's first point, or else the end nearer to that.
 */
static inline lanes first_touched(const edge *side, lanes squared_radius) {
    vectors way = side->back.way;
    lanes squared_width = dot_across(way, way);
    lanes aside = subtract(multiply(side->start.x, way.y), multiply(side->start.y, way.x));
    lanes room = subtract(multiply(squared_radius, squared_width), multiply(aside, aside));
    lanes lead = square_root(multiply(maximum(room, lanes_all(0)), side->back.inverse_square));
    return divide(add(dot_across(side->start, way), multiply(lead, way.z)), squared_width);
}

/* How far the sphere goes before it touches that point; infinite if it never does. Whatever
 * rounding did to `along`, this is a true touch of a true point of the edge. A point that is
 * ahead, and within the sphere, is touched at once: the test at the start may have rounded it out.
 */
static inline lanes travel_to(const sweep *ball, const edge *side, lanes along) {
    lanes squared_radius = multiply(ball->radius, ball->radius);
    vectors point = vectors_subtract_scaled(side->start, side->back.way, clamp_to_edge(along));
    lanes travel =
        subtract(point.z, square_root(subtract(squared_radius, dot_across(point, point))));
    mask is_touched = both(is_less(lanes_all(0), ball->is_physics_1 ? travel : point.z),
                           is_at_most(travel, point.z)); /* NaN is a miss */
    return choose(is_touched, maximum(travel, lanes_all(0)), lanes_all(INFINITY));
}

/* Each stage is done for all three edges before the next, so that the processor has other work at
 * hand while it waits for a division or a root. */
static inline lanes arrival_at_rim(const sweep *ball, const triangles *some) {
    lanes squared = multiply(ball->radius, ball->radius);
    vectors a = corner_in_frame(ball, some->a);
    vectors b = corner_in_frame(ball, some->b);
    vectors c = corner_in_frame(ball, some->c);
    edge ab = edge_between(a, b);
    edge bc = edge_between(b, c);
    edge ca = edge_between(c, a);
    lanes along_ab = first_touched(&ab, squared);
    lanes along_bc = first_touched(&bc, squared);
    lanes along_ca = first_touched(&ca, squared);
    lanes at_start =
        minimum(minimum(edge_squared_distance(&ab.back, a), edge_squared_distance(&bc.back, b)),
                edge_squared_distance(&ca.back, c));
    lanes travel = minimum(minimum(travel_to(ball, &ab, along_ab), travel_to(ball, &bc, along_bc)),
                           travel_to(ball, &ca, along_ca));
    lanes arrival = multiply(travel, lanes_all(ball->inverse_length));
    return choose(is_at_most(at_start, squared), lanes_all(0), arrival);
}

/* When the sphere first touches the triangle's plane, before which it can touch nothing of the
 * triangle. Infinite for never, and 0 for a triangle that has no plane. */
static inline lanes arrival_at_plane(const sweep *ball, const face *flat, vectors from_a) {
    vectors normal = face_cross(flat);
    lanes height = dot(normal, from_a);
    lanes climb = dot(normal, ball->direction);
    mask is_below = is_less(height, lanes_all(0));
    lanes approach = choose(is_below, climb, negated(climb));
    lanes gap = subtract(choose(is_below, negated(height), height),
                         multiply(ball->radius, square_root(dot(normal, normal))));
    lanes arrival =
        choose(is_less(lanes_all(0), approach), divide(gap, approach), lanes_all(INFINITY));
    return choose(is_less(lanes_all(0), gap), arrival, lanes_all(0));
}

static inline void sweep_batch(hit_query *query, const world_object *object, const sweep *ball,
                               batch near) {
    const placement *place = search_placement(&query->search, object);
    triangles some = batch_placed(&near, place);
    face flat = face_from(&some);
    if (query->search.flags & STAGEDB_FILTER_CULL_BACK) {
        near.bits &= ~face_looks_along(&flat, place, ball->direction);
    }
    vectors from_a = vectors_subtract(ball->from, some.a);
    lanes arrival = arrival_at_plane(ball, &flat, from_a);
    near.bits &= mask_bits(is_at_most(arrival, lanes_all(query->best.measure)));
    if (near.bits == 0) {
        return;
    }
    vectors rise;
    vectors center = vectors_subtract_scaled(from_a, ball->direction, negated(arrival));
    mask is_on_face = face_covers(&flat, center, &rise);
    if (!ball->is_physics_1) {
        /* Rounding can give a line a height along itself, and so a face without a normal. */
        vectors normal = face_cross(&flat);
        is_on_face = both(is_on_face, is_less(lanes_all(0), dot(normal, normal)));
    }
    if ((near.bits & ~mask_bits(is_on_face)) != 0) {
        /* No earlier than the plane, even by rounding, or the test above would change answers. */
        arrival = choose(is_on_face, arrival, maximum(arrival_at_rim(ball, &some), arrival));
    }
    offer_batch(&query->best, object, &near, arrival);
}

KERNEL void sweep_piled(hit_query *query, const world_object *object) {
    const placement *place = search_placement(&query->search, object);
    thick_line line = local_line(place, query->from, query->direction, query->radius);
    pile heap;
    pile_start(&heap, &object->mesh, place, line_core(&line, query->best.measure), query->radius,
               vec3_magnitude(query->from));
    sweep ball = sweep_from(query->from, query->direction, query->radius);
    for (batch near; query->best.measure >= 0 && pile_take(&heap, &near);) {
        sweep_batch(query, object, &ball, near);
    }
}

/* Physics 1 takes a short cast's leaves as the box walk gives them, since its faults depend on what
 * has been hit before. */
KERNEL void sweep_leaf_by_leaf(hit_query *query, const world_object *object) {
    const collider *mesh = &object->mesh;
    const float *limit = &query->best.measure;
    sweep ball = sweep_from(query->from, query->direction, query->radius);
    ball.is_physics_1 = query->search.flags & SEARCH_AS_PHYSICS_1;
    thick_line line = local_line(search_placement(&query->search, object), query->from,
                                 query->direction, query->radius);
    bool is_by_box = is_short(&line, *limit, lanes_all(mesh->leaf_size));
    node_probe box = box_probe_from(&mesh->tree.grid, line_bounds(&line, *limit));
    line_probe probe = line_probe_from(&mesh->tree.grid, &line);
    walk_entry stack[STACK_SIZE];
    walk state = walk_start(&mesh->tree, stack);
    for (uint32_t leaf;
         *limit >= 0 &&
         (leaf = is_by_box ? walk_next_in_box(&state, &box)
                           : walk_next_on_line(&state, &probe, *limit)) != CHILD_NONE;) {
        boxes way = boxes_all(line_bounds(&line, *limit));
        uint32_t bits = leaf_lanes_in_box(mesh, leaf, &way);
        if (bits != 0) {
            sweep_batch(query, object, &ball, leaf_batch(mesh, leaf, bits));
        }
    }
}

/* Whether a cast is so short beside its own width and the leaves that their order gains nothing. */
static inline bool suits_pile(const hit_query *query, const world_object *object) {
    const placement *place = search_placement(&query->search, object);
    thick_line line = local_line(place, query->from, query->direction, 2 * query->radius);
    return is_short(&line, query->best.measure,
                    add(line.padding, lanes_all(object->mesh.leaf_size)));
}

/* A sphere no larger than the rounding could slip between two triangles, but its centre cannot. */
KERNEL void pierce_by_center(hit_query *query, const world_object *object) {
    const placement *place = search_placement(&query->search, object);
    thick_line line = local_line(place, query->from, query->direction, 0);
    pierce_in_order(query, object, place, &line);
}

static inline void sweep_object(hit_query *query, const world_object *object) {
    const placement *place = search_placement(&query->search, object);
    if (query->radius <= place->margin + vec3_magnitude(query->from) * ROUNDING_SHARE) {
        pierce_by_center(query, object);
    }
    if (!(query->search.flags & SEARCH_AS_PHYSICS_1) && suits_pile(query, object)) {
        sweep_piled(query, object);
    } else {
        sweep_leaf_by_leaf(query, object);
    }
}

KERNEL void cast_sphere(hit_query *query) {
    object_walk objects;
    for (const world_object *object = first_object(&objects, query, vec3_all(0)); object != NULL;
         object = next_object(&objects, query, vec3_all(0))) {
        sweep_object(query, object);
    }
}

#endif

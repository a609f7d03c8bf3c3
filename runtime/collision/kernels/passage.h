/* When a sphere that starts at the origin and goes along z is in touch with a face or an edge.
 *
 * A character is cast from where its last cast stopped, and nearly along what stopped it. So no
 * test here leaves a near miss to another: each finds the whole stretch of the way on which it
 * holds, and rounding can only move that stretch by what it moves the shapes. */
#ifndef RUNTIME_COLLISION_KERNELS_PASSAGE_H
#define RUNTIME_COLLISION_KERNELS_PASSAGE_H

#include "runtime/collision/kernels/sweep.h"

/* A stretch of the z axis, which is empty if it ends before it starts. */
typedef struct span {
    lanes start, end;
} span;

/* A measure that changes evenly along z. */
typedef struct ramp {
    lanes at_origin, slope;
} ramp;

static inline lanes sign_of(lanes a) {
    return choose(is_less(a, lanes_all(0)), lanes_all(-1), lanes_all(1));
}

/* The part on which `measure` is between two bounds. NaN comes only of a way that runs along one of
 * them, where either answer is right. */
static inline span span_where(span whole, ramp measure, lanes least, lanes most) {
    lanes factor = divide(lanes_all(1), measure.slope);
    lanes at_least = multiply(subtract(least, measure.at_origin), factor);
    lanes at_most = multiply(subtract(most, measure.at_origin), factor);
    return (span){maximum(minimum(at_least, at_most), whole.start),
                  minimum(maximum(at_least, at_most), whole.end)};
}

/* Infinite for an empty one. */
static inline lanes span_start(span some) {
    return choose(is_at_most(some.start, some.end), some.start, lanes_all(INFINITY));
}

/* A triangle, or the parallelogram that it is half of. */
typedef struct plate {
    face flat;
    vectors normal; /* of unit length, and never against z */
    mask has_area;
} plate;

/* A height that is not near a right angle to the base is nothing but rounding. */
static inline plate plate_from(const triangles *some) {
    face flat = face_from(some);
    vectors normal = cross(vectors_scale(flat.base.way, square_root(flat.base.inverse_square)),
                           vectors_scale(flat.height.way, square_root(flat.height.inverse_square)));
    lanes sine = square_root(dot(normal, normal));
    return (plate){flat, vectors_scale(normal, divide(sign_of(normal.z), sine)),
                   both(is_less(lanes_all(0.5F), sine), is_less(sine, lanes_all(2)))};
}

/* Over the plate whose first corner is at `corner`. */
static inline ramp plate_height(const plate *sheet, vectors corner) {
    return (ramp){negated(dot(sheet->normal, corner)), sheet->normal.z};
}

/* The first point of `within` that is over the plate, or infinity. Rounding moves a sliver's long
 * sides apart, and so its tip far out, which the last bound cuts off. */
static inline lanes plate_entry(const plate *sheet, vectors corner, bool is_triangle, span within) {
    const lanes zero = lanes_all(0);
    const lanes one = lanes_all(1);
    const face *flat = &sheet->flat;
    face_shares origin = face_shares_of(flat, vectors_scale(corner, lanes_all(-1)));
    face_shares slope = face_shares_of(flat, (vectors){zero, zero, one});
    within = span_where(within, (ramp){origin.of_b, slope.of_b}, zero, one);
    within = span_where(within, (ramp){origin.of_c, slope.of_c}, zero, one);
    if (is_triangle) {
        ramp sum = {add(origin.of_b, origin.of_c), add(slope.of_b, slope.of_c)};
        within = span_where(within, sum, zero, one);
    }
    lanes furthest = maximum(is_triangle ? flat->foot : add(flat->foot, one), one);
    within =
        span_where(within, (ramp){origin.along, slope.along}, minimum(flat->foot, zero), furthest);
    return choose(sheet->has_area, span_start(within), lanes_all(INFINITY));
}

/* Where, within a span, the sphere first touches the inside of a face. */
static inline lanes face_entry(const triangles *some, bool is_triangle, lanes radius, span within) {
    plate sheet = plate_from(some);
    span near = span_where(within, plate_height(&sheet, some->a), negated(radius), radius);
    return plate_entry(&sheet, some->a, is_triangle, near);
}

static inline vectors edge_point(const edge *side, lanes along) {
    return vectors_subtract_scaled(side->start, side->back.way, along);
}

/* How far along an edge's line it is nearest to the z axis. NaN if the two are parallel. */
static inline lanes edge_passing(const edge *side) {
    vectors way = side->back.way;
    return divide(dot_across(side->start, way), dot_across(way, way));
}

/* How far the sphere goes to touch the part of an edge that is ahead of it: infinite for never, and
 * not positive if it does at the start. An edge along z counts only by its start. */
static inline lanes edge_entry(vectors start, vectors end, lanes squared_radius) {
    const lanes zero = lanes_all(0);
    edge side = edge_between(start, end);
    lanes abreast = divide(start.z, side.back.way.z);
    lanes least = choose(is_less(start.z, zero), abreast, zero);
    lanes most = choose(is_less(end.z, zero), abreast, lanes_all(1));
    vectors nearest = edge_point(&side, minimum(maximum(edge_passing(&side), least), most));
    vectors first =
        edge_point(&side, minimum(maximum(first_touched(&side, squared_radius), least), most));
    lanes depth = square_root(maximum(subtract(squared_radius, dot_across(first, first)), zero));
    mask is_touched = both(is_at_most(zero, maximum(start.z, end.z)),
                           is_at_most(dot_across(nearest, nearest), squared_radius));
    return choose(is_touched, subtract(first.z, depth), lanes_all(INFINITY));
}

/* The squared distance from an edge to a span of the z axis: from the edge's nearest point to the
 * whole axis, over to the span, and back (Ericson, "Real-time collision detection", 5.1.9). */
static inline lanes edge_squared_gap(vectors start, vectors end, span axis) {
    edge side = edge_between(start, end);
    lanes level = edge_point(&side, clamp_to_edge(edge_passing(&side))).z;
    start.z = subtract(start.z, minimum(maximum(level, axis.start), axis.end));
    vectors gap = edge_point(&side, clamp_to_edge(ruler_measure(&side.back, start)));
    gap.z = subtract(gap.z, minimum(maximum(gap.z, axis.start), axis.end));
    return dot(gap, gap);
}

#endif

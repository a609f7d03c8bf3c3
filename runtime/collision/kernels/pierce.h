/* A line against triangles: Woop, Benthin and Wald, "Watertight ray/triangle intersection" (2013).
 *
 * The world is sheared so that the line runs along z through the origin. A corner lands on the same
 * point whichever triangle it is in, and the side of an edge that the origin is on is decided
 * exactly, so the triangles round an edge or a corner leave no gap. */
#ifndef RUNTIME_COLLISION_KERNELS_PIERCE_H
#define RUNTIME_COLLISION_KERNELS_PIERCE_H

#include "runtime/collision/kernels/leaf.h"

/* The axes, turned so that a line's longest becomes z, and its start in those. */
typedef struct viewpoint {
    axis_order axes;
    vec3 origin;
} viewpoint;

/* A line without a direction gets slopes of NaN, and hits nothing. */
typedef struct shear {
    float slope_x, slope_y;
    float run; /* the direction along z */
} shear;

typedef struct line_view {
    viewpoint eye;
    shear way;
} line_view;

static inline vec3 vec3_in_order(vec3 v, axis_order axes) {
    const float along[3] = {v.x, v.y, v.z};
    return (vec3){along[axes.x], along[axes.y], along[axes.z]};
}

/* 3 stands for z as well, so that the axis can be a sum of two comparisons. */
static inline viewpoint viewpoint_from(vec3 from, size_t longest_axis) {
    static const axis_order orders[] = {{1, 2, 0}, {2, 0, 1}, {0, 1, 2}, {0, 1, 2}};
    return (viewpoint){orders[longest_axis], vec3_in_order(from, orders[longest_axis])};
}

static inline line_view line_view_from(const hit_query *query) {
    vec3 size = vec3_absolute(query->direction);
    viewpoint eye =
        viewpoint_from(query->from, 2U * (size.z > float_max(size.x, size.y)) + (size.y > size.x));
    vec3 way = vec3_in_order(query->direction, eye.axes);
    return (line_view){eye, {way.x / way.z, way.y / way.z, way.z}};
}

/* The leaf must be in range. */
static inline triangles leaf_offsets(const collider *mesh, const placement *place,
                                     const viewpoint *eye, uint32_t leaf) {
    triangles placed =
        triangles_load_placed(collider_leaf_rows(mesh, leaf), child_count(leaf), place, eye->axes);
    vectors origin = vectors_all(eye->origin);
    return (triangles){vectors_subtract(placed.a, origin), vectors_subtract(placed.b, origin),
                       vectors_subtract(placed.c, origin)};
}

static inline vectors corner_shear(const shear *way, vectors offset) {
    return (vectors){subtract(offset.x, multiply(lanes_all(way->slope_x), offset.z)),
                     subtract(offset.y, multiply(lanes_all(way->slope_y), offset.z)), offset.z};
}

static inline triangles triangles_shear(const shear *way, triangles offsets) {
    return (triangles){corner_shear(way, offsets.a), corner_shear(way, offsets.b),
                       corner_shear(way, offsets.c)};
}

/* Rounding may turn this into zero, but never gives it the wrong sign. */
static inline lanes edge_side(vectors from, vectors to) {
    return subtract(multiply(from.x, to.y), multiply(from.y, to.x));
}

/* The triangles that have the origin on the same side of all their edges, or seem to. */
static inline mask may_be_in_line(triangles seen) {
    lanes bc = edge_side(seen.b, seen.c);
    lanes ca = edge_side(seen.c, seen.a);
    lanes ab = edge_side(seen.a, seen.b);
    return either(is_at_most(lanes_all(0), minimum(minimum(bc, ca), ab)),
                  is_at_most(maximum(maximum(bc, ca), ab), lanes_all(0)));
}

/* Those that are not wholly behind the line's start, or beyond the fraction `limit`. */
static inline mask may_be_in_reach(const shear *way, triangles seen, float limit) {
    lanes end = lanes_all(way->run * (limit * (1 + ROUNDING_SHARE) + FLT_MIN));
    lanes lowest = minimum(minimum(seen.a.z, seen.b.z), seen.c.z);
    lanes highest = maximum(maximum(seen.a.z, seen.b.z), seen.c.z);
    return both(is_at_most(lowest, maximum(end, lanes_all(0))),
                is_at_most(minimum(end, lanes_all(0)), highest));
}

static inline uint32_t may_be_pierced(const shear *way, triangles seen, float limit) {
    return mask_bits(both(may_be_in_line(seen), may_be_in_reach(way, seen, limit)));
}

static inline void triangles_store(vector_rows rows[3], triangles some) {
    vectors_store(&rows[0], some.a);
    vectors_store(&rows[1], some.b);
    vectors_store(&rows[2], some.c);
}

static inline double exact_edge_side(const vector_rows *from, const vector_rows *to,
                                     uint32_t lane) {
    return (double)from->x[lane] * to->y[lane] - (double)from->y[lane] * to->x[lane];
}

/* The verdict on one triangle, in doubles: infinite for a miss. With a `culled_sign` of 1 or -1, a
 * triangle whose winding has that sign along the line is missed. */
static inline float piercing_fraction(const shear *way, const vector_rows seen[3], uint32_t lane,
                                      float culled_sign) {
    double a = exact_edge_side(&seen[1], &seen[2], lane);
    double b = exact_edge_side(&seen[2], &seen[0], lane);
    double c = exact_edge_side(&seen[0], &seen[1], lane);
    double area = a + b + c;
    double facing = area * way->run;
    if (a * area < 0 || b * area < 0 || c * area < 0 || facing * culled_sign > 0) {
        return INFINITY;
    }
    double fraction = (a * seen[0].z[lane] + b * seen[1].z[lane] + c * seen[2].z[lane]) / facing;
    return fraction >= 0 ? fabsf((float)fraction) : INFINITY; /* also for the NaN of no area */
}

static inline void judge_lane(hit_query *query, const world_object *object, const shear *way,
                              const vector_rows seen[3], uint32_t leaf, uint32_t lane) {
    float culled_sign = query->search.flags & STAGEDB_FILTER_CULL_BACK
                            ? facing_sign(search_placement(&query->search, object))
                            : 0;
    offer(&query->best, object, location_from_leaf(leaf, lane),
          piercing_fraction(way, seen, lane, culled_sign));
}

/* `bits` are the leaf's lanes. */
static inline void pierce_offsets(hit_query *query, const world_object *object, const shear *way,
                                  triangles offsets, uint32_t leaf, uint32_t bits) {
    triangles seen = triangles_shear(way, offsets);
    bits &= may_be_pierced(way, seen, query->best.measure);
    if (bits == 0) {
        return;
    }
    vector_rows rows[3];
    triangles_store(rows, seen);
    for (; bits != 0; bits &= bits - 1) {
        judge_lane(query, object, way, rows, leaf, first_lane(bits));
    }
}

static inline void pierce_leaf(hit_query *query, const world_object *object, const placement *place,
                               const line_view *view, uint32_t leaf) {
    uint32_t bits = leaf_lanes(&object->mesh, leaf);
    if (bits != 0) {
        pierce_offsets(query, object, &view->way,
                       leaf_offsets(&object->mesh, place, &view->eye, leaf), leaf, bits);
    }
}

#endif

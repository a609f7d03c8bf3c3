/* Segments and rays: Woop, Benthin and Wald, "Watertight ray/triangle intersection" (2013).
 *
 * The world is sheared so that the line runs along z through the origin. A corner lands on the same
 * point whichever triangle it is in, and the side of an edge that the origin is on is decided
 * exactly, so the triangles round an edge or a corner leave no gap. */
#ifndef RUNTIME_COLLISION_KERNELS_SEGMENT_H
#define RUNTIME_COLLISION_KERNELS_SEGMENT_H

#include "runtime/collision/kernels/leaf.h"

typedef struct line_view {
    vectors origin;
    lanes slope_x, slope_y;
    axis_order axes;
    float run; /* the direction along z, which is its largest part */
} line_view;

/* A line without a direction gets slopes of NaN, and hits nothing. */
static inline line_view line_view_from(const hit_query *query) {
    static const axis_order orders[] = {{1, 2, 0}, {2, 0, 1}, {0, 1, 2}, {0, 1, 2}};
    vec3 size = vec3_absolute(query->direction);
    axis_order axes = orders[2 * (size.z > float_max(size.x, size.y)) + (size.y > size.x)];
    const float from[3] = {query->from.x, query->from.y, query->from.z};
    const float direction[3] = {query->direction.x, query->direction.y, query->direction.z};
    return (line_view){
        .origin = vectors_all((vec3){from[axes.x], from[axes.y], from[axes.z]}),
        .slope_x = lanes_all(direction[axes.x] / direction[axes.z]),
        .slope_y = lanes_all(direction[axes.y] / direction[axes.z]),
        .axes = axes,
        .run = direction[axes.z],
    };
}

static inline vectors corner_shear(const line_view *view, vectors corner) {
    vectors offset = vectors_subtract(corner, view->origin);
    return (vectors){subtract(offset.x, multiply(view->slope_x, offset.z)),
                     subtract(offset.y, multiply(view->slope_y, offset.z)), offset.z};
}

/* Rounding may turn this into zero, but never gives it the wrong sign. */
static inline lanes edge_side(vectors from, vectors to) {
    return subtract(multiply(from.x, to.y), multiply(from.y, to.x));
}

/* The triangles that have the origin on the same side of all their edges, or seem to. */
static inline uint32_t may_be_pierced(triangles seen) {
    lanes bc = edge_side(seen.b, seen.c);
    lanes ca = edge_side(seen.c, seen.a);
    lanes ab = edge_side(seen.a, seen.b);
    return mask_bits(either(is_at_most(lanes_all(0), minimum(minimum(bc, ca), ab)),
                            is_at_most(maximum(maximum(bc, ca), ab), lanes_all(0))));
}

typedef struct corner_rows {
    float x[TREE_WIDTH], y[TREE_WIDTH], z[TREE_WIDTH];
} corner_rows;

static inline void corner_store(corner_rows *rows, vectors corner) {
    lanes_store(rows->x, corner.x);
    lanes_store(rows->y, corner.y);
    lanes_store(rows->z, corner.z);
}

static inline double exact_edge_side(const corner_rows *from, const corner_rows *to,
                                     uint32_t lane) {
    return (double)from->x[lane] * to->y[lane] - (double)from->y[lane] * to->x[lane];
}

/* The verdict on one triangle, in doubles: infinite for a miss. With a `culled_sign` of 1 or -1, a
 * triangle whose winding has that sign along the line is missed. */
static inline float piercing_fraction(const line_view *view, const corner_rows seen[3],
                                      uint32_t lane, float culled_sign) {
    double a = exact_edge_side(&seen[1], &seen[2], lane);
    double b = exact_edge_side(&seen[2], &seen[0], lane);
    double c = exact_edge_side(&seen[0], &seen[1], lane);
    double area = a + b + c;
    double facing = area * view->run;
    if (a * area < 0 || b * area < 0 || c * area < 0 || facing * culled_sign > 0) {
        return INFINITY;
    }
    double fraction = (a * seen[0].z[lane] + b * seen[1].z[lane] + c * seen[2].z[lane]) / facing;
    return fraction >= 0 ? fabsf((float)fraction) : INFINITY; /* also for the NaN of no area */
}

static inline void pierce_leaf(hit_query *query, const world_object *object, const placement *place,
                               const line_view *view, uint32_t leaf) {
    uint32_t bits = leaf_lanes(&object->mesh, leaf);
    if (bits == 0) {
        return;
    }
    triangles placed = leaf_load_placed(&object->mesh, place, leaf, view->axes);
    triangles seen = {corner_shear(view, placed.a), corner_shear(view, placed.b),
                      corner_shear(view, placed.c)};
    bits &= may_be_pierced(seen);
    if (bits == 0) {
        return;
    }
    corner_rows rows[3];
    corner_store(&rows[0], seen.a);
    corner_store(&rows[1], seen.b);
    corner_store(&rows[2], seen.c);
    float culled_sign = query->search.flags & STAGEDB_FILTER_CULL_BACK ? facing_sign(place) : 0;
    for (; bits != 0; bits &= bits - 1) {
        uint32_t lane = first_lane(bits);
        offer(&query->best, object, leaf, lane, piercing_fraction(view, rows, lane, culled_sign));
    }
}

KERNEL void pierce_object(hit_query *query, const world_object *object) {
    const placement *place = search_placement(&query->search, object);
    thick_line line = local_line(place, query->from, query->direction, 0);
    line_view view = line_view_from(query);
    const collider *mesh = &object->mesh;
    const float *limit = &query->best.measure;
    walk_entry stack[STACK_SIZE];
    walk state = walk_start(&mesh->tree, mesh->corners, stack);
    uint32_t leaf = CHILD_NONE;
    if (is_short(mesh, &line, *limit)) {
        node_probe probe = node_probe_from(&mesh->tree.grid, line_bounds(&line, *limit));
        while (*limit >= 0 && (leaf = walk_next_in_box(&state, &probe)) != CHILD_NONE) {
            pierce_leaf(query, object, place, &view, leaf);
        }
    } else {
        line_probe probe = line_probe_from(&mesh->tree.grid, &line);
        while ((leaf = walk_next_on_line(&state, &probe, *limit)) != CHILD_NONE) {
            pierce_leaf(query, object, place, &view, leaf);
        }
    }
}

static void cast_segment(hit_query *query) {
    visit_objects_in_order(query, walk_objects_on_line, pierce_object);
}

#endif

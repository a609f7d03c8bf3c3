/* Boxes on a tree's grid of 16-bit steps.
 *
 * Boxes and queries are put on the grid by one function that never decreases, so two boxes that
 * meet still meet there, whatever was rounded. A bound names a whole step: a box reaches from its
 * lower bound to one past its upper. */
#ifndef RUNTIME_COLLISION_GRID_H
#define RUNTIME_COLLISION_GRID_H

#include "runtime/collision/format.h"
#include "runtime/collision/geometry.h"

/* For each axis the lower bound and the negated upper bound, as in a node. The last pair is no part
 * of the box: it fills a 128-bit vector, so that a union is one instruction. */
typedef struct grid_box {
    int16_t bounds[4][2];
} grid_box;

enum {
    GRID_EDGE = INT16_MAX - 1, /* where all that is off the grid lands; an empty box is past it */
};

/* Makes `bounds` fill the grid along their longest side. */
static inline tree_grid grid_around(stagedb_box bounds) {
    const float shortest = 1e-12F; /* keeps the scale finite for a mesh that is one point */
    vec3 lower = vec3_scale(bounds.lower, 0.5F);
    vec3 center = vec3_add_scaled(lower, bounds.upper, 0.5F);
    vec3 half = vec3_max(vec3_subtract(bounds.upper, center), vec3_subtract(center, bounds.lower));
    return (tree_grid){center, GRID_LIMIT / float_max(vec3_largest(half), shortest)};
}

static inline vec3 grid_position(const tree_grid *grid, vec3 point) {
    return vec3_scale(vec3_subtract(point, grid->center), grid->scale);
}

/* NaN lands on the lower edge. */
static inline float grid_clamp(float position) {
    return float_min(float_max(position, -GRID_EDGE), GRID_EDGE);
}

/* By truncating what has been made positive. */
static inline int16_t grid_round_down(float clamped) {
    return (int16_t)((int32_t)(clamped + GRID_EDGE) - GRID_EDGE);
}

static inline int16_t grid_step(float position) {
    return grid_round_down(grid_clamp(position));
}

static inline grid_box grid_box_from(const tree_grid *grid, stagedb_box box) {
    vec3 lower = grid_position(grid, box.lower);
    vec3 upper = grid_position(grid, box.upper);
    return (grid_box){{
        {grid_step(lower.x), (int16_t)-grid_step(upper.x)},
        {grid_step(lower.y), (int16_t)-grid_step(upper.y)},
        {grid_step(lower.z), (int16_t)-grid_step(upper.z)},
    }};
}

static inline grid_box grid_box_empty(void) {
    const int16_t far = INT16_MAX;
    return (grid_box){{{far, far}, {far, far}, {far, far}, {far, far}}};
}

static inline grid_box grid_box_union(grid_box a, grid_box b) {
    grid_box both;
    for (int axis = 0; axis < 4; axis++) {
        for (int side = 0; side < 2; side++) {
            int16_t first = a.bounds[axis][side];
            int16_t second = b.bounds[axis][side];
            both.bounds[axis][side] = (int16_t)(first < second ? first : second);
        }
    }
    return both;
}

/* In steps. The box must not be empty. */
static inline int32_t grid_box_side(const grid_box *box, int axis) {
    return 1 - box->bounds[axis][1] - box->bounds[axis][0];
}

static inline int32_t grid_box_longest_side(const grid_box *box) {
    int32_t longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        longest = grid_box_side(box, axis) > longest ? grid_box_side(box, axis) : longest;
    }
    return longest;
}

/* To within a step. Halving first keeps all of it in 16 bits. */
static inline int16_t grid_box_middle(const grid_box *box, int axis) {
    return (int16_t)((box->bounds[axis][0] >> 1) - (box->bounds[axis][1] >> 1));
}

static inline grid_box node_box(const tree_node *node, uint32_t lane) {
    grid_box box = {{{0}}};
    for (int axis = 0; axis < 3; axis++) {
        box.bounds[axis][0] = node->bounds[axis][0][lane];
        box.bounds[axis][1] = node->bounds[axis][1][lane];
    }
    return box;
}

static inline void node_set_box(tree_node *node, uint32_t lane, grid_box box) {
    for (int axis = 0; axis < 3; axis++) {
        node->bounds[axis][0][lane] = box.bounds[axis][0];
        node->bounds[axis][1][lane] = box.bounds[axis][1];
    }
}

static inline void node_clear(tree_node *node) {
    for (uint32_t lane = 0; lane < TREE_WIDTH; lane++) {
        node_set_box(node, lane, grid_box_empty());
        node->children[lane] = CHILD_NONE;
    }
}

#endif

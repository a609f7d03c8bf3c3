/* Walking a tree, leaf by leaf: those that meet a box, in any order, or those along a line or
 * around a point, nearest first.
 *
 * The nodes may be hostile. A walk ends early at a child that is out of range, at a full stack, and
 * after as many visits as there are nodes, which also ends any cycle. */
#ifndef RUNTIME_COLLISION_KERNELS_WALK_H
#define RUNTIME_COLLISION_KERNELS_WALK_H

#include <string.h>

#include "runtime/collision/kernels/vectors.h"

enum {
    STACK_SIZE = TREE_MAX_DEPTH * (TREE_WIDTH - 1) + TREE_WIDTH,
    UPPER_ROW = TREE_WIDTH * sizeof(int16_t), /* how many bytes it lies after the lower */
    LAST_LANE = 1 << (TREE_WIDTH - 1),
};

/* Covers the rounding of a position on the grid, which is under 1/100 of a step. */
#define GRID_SLACK 0.05F

/* A child, and above it the bits of a distance that nothing in the child is nearer than. Floats
 * that are not negative order as their bits do, so entries order by distance. */
typedef uint64_t walk_entry;

static inline walk_entry walk_entry_from(uint32_t child, float distance) {
    uint32_t bits = 0;
    memcpy(&bits, &distance, sizeof bits);
    return (uint64_t)bits << 32 | child;
}

/* A tree's nodes, as every walk must reach them. */
typedef struct node_gate {
    const tree_node *nodes;
    uint32_t node_count;
    uint32_t visits_left;
} node_gate;

static inline node_gate node_gate_from(const tree *walked) {
    return (node_gate){walked->nodes, walked->node_count, walked->node_count};
}

/* NULL for no child, and for one that must not be followed. `has_room` is of the walk's stack. */
static inline const tree_node *node_gate_pass(node_gate *gate, uint32_t child, bool has_room) {
    if (child_node(child) >= gate->node_count || gate->visits_left == 0 || !has_room) {
        return NULL;
    }
    gate->visits_left--;
    return &gate->nodes[child_node(child)];
}

/* The stack is apart from the rest, so that the rest can live in registers. */
typedef struct walk {
    node_gate gate;
    walk_entry *stack;
    size_t height;
} walk;

static inline walk walk_start(const tree *walked, walk_entry *stack) {
    stack[0] = walked->root;
    return (walk){node_gate_from(walked), stack, 1};
}

static inline const tree_node *walk_enter(walk *state, uint32_t child) {
    return node_gate_pass(&state->gate, child, state->height <= STACK_SIZE - TREE_WIDTH);
}

/* Gives one of the children in `bits`, which is not empty, and stacks the others. Whether there is
 * a second is a toss-up, so it takes no branch. */
static inline uint32_t walk_descend(walk *state, const tree_node *node, uint32_t bits) {
    uint32_t child = node->children[first_lane(bits)];
    bits &= bits - 1;
    state->stack[state->height] = node->children[first_lane(bits | LAST_LANE)];
    state->height += bits != 0;
    while ((bits &= bits - 1) != 0) {
        state->stack[state->height++] = node->children[first_lane(bits)];
    }
    return child;
}

/* Leaves the further of two entries in `kept`, and gives the nearer. */
static inline walk_entry keep_further(walk_entry *kept, walk_entry other) {
    walk_entry nearer = *kept < other ? *kept : other;
    *kept = *kept < other ? other : *kept;
    return nearer;
}

/* Gives the nearest of the children in `bits`, and stacks the others with the nearest on top. */
static inline uint32_t walk_descend_nearest(walk *state, const tree_node *node, uint32_t bits,
                                            lanes distances) {
    uint32_t lane = first_lane(bits);
    bits &= bits - 1;
    if (bits == 0) {
        return node->children[lane];
    }
    float distance_of[TREE_WIDTH];
    lanes_store(distance_of, distances);
    walk_entry nearest = walk_entry_from(node->children[lane], distance_of[lane]);
    size_t bottom = state->height;
    do {
        lane = first_lane(bits);
        walk_entry added = walk_entry_from(node->children[lane], distance_of[lane]);
        for (size_t place = bottom; place < state->height; place++) {
            added = keep_further(&state->stack[place], added);
        }
        nearest = keep_further(&added, nearest);
        state->stack[state->height++] = added;
        bits &= bits - 1;
    } while (bits != 0);
    return (uint32_t)nearest;
}

/* CHILD_NONE if the top of the stack is beyond `limit`, which must not be negative. */
static inline uint32_t walk_pop_within(walk *state, float limit) {
    walk_entry top = state->stack[--state->height];
    return top <= walk_entry_from(UINT32_MAX, limit) ? (uint32_t)top : CHILD_NONE;
}

typedef struct xyz_box {
    xyz lower, upper;
} xyz_box;

static inline xyz_box xyz_box_from(stagedb_box box) {
    return (xyz_box){lanes_from_vec3(box.lower), lanes_from_vec3(box.upper)};
}

static inline xyz_box xyz_box_around(xyz center, xyz half) {
    return (xyz_box){subtract(center, half), add(center, half)};
}

static inline xyz_box xyz_box_grow(xyz_box box, xyz margin) {
    return (xyz_box){subtract(box.lower, margin), add(box.upper, margin)};
}

static inline node_probe box_probe_from(const tree_grid *grid, xyz_box box) {
    return node_probe_from(grid, box.lower, box.upper);
}

static inline xyz xyz_on_grid(const tree_grid *grid, xyz point) {
    return multiply(subtract(point, lanes_from_vec3(grid->center)), lanes_all(grid->scale));
}

/* The next leaf that meets a box, or CHILD_NONE. */
static inline uint32_t walk_next_in_box(walk *state, const node_probe *probe) {
    while (state->height > 0) {
        uint32_t child = (uint32_t)state->stack[--state->height];
        for (const tree_node *node; (node = walk_enter(state, child)) != NULL;) {
            uint32_t bits = node_meets(node, probe);
            child = bits != 0 ? walk_descend(state, node, bits) : CHILD_NONE;
        }
        if (child_is_leaf(child)) {
            return child;
        }
    }
    return CHILD_NONE;
}

/* A box of half the size `padding` that moves along a line, in the space of some tree. */
typedef struct thick_line {
    xyz from, direction, padding;
} thick_line;

/* A line enters by one row of an axis and leaves by the other. Since the row of upper bounds is
 * negated, a falling line is a rising one with the rows swapped. */
typedef struct line_probe {
    vectors entry_origin, exit_origin;
    vectors factor;       /* from steps to fractions */
    size_t entry_rows[3]; /* 0, or UPPER_ROW */
} line_probe;

static inline lanes step_factor(const tree_grid *grid, lanes direction) {
    return divide(lanes_all(1), multiply(absolute(direction), lanes_all(grid->scale)));
}

/* An upper bound is short by one step, so from half a step back both rows are short by half. */
static inline line_probe line_probe_from(const tree_grid *grid, const thick_line *line) {
    xyz scale = lanes_all(grid->scale);
    xyz position = subtract(xyz_on_grid(grid, line->from), lanes_all(0.5F));
    xyz padding = add(multiply(line->padding, scale), lanes_all(0.5F + GRID_SLACK));
    xyz above = add(padding, position);
    xyz below = subtract(padding, position);
    mask is_falling = is_less(line->direction, lanes_all(0));
    size_t falling = mask_bits(is_falling);
    return (line_probe){
        .entry_origin = vectors_spread(choose(is_falling, below, above)),
        .exit_origin = vectors_spread(choose(is_falling, above, below)),
        .factor = vectors_spread(step_factor(grid, line->direction)),
        .entry_rows = {falling * UPPER_ROW & UPPER_ROW, falling * (UPPER_ROW / 2) & UPPER_ROW,
                       falling * (UPPER_ROW / 4) & UPPER_ROW},
    };
}

static inline lanes node_row(const tree_node *node, int axis, size_t row) {
    return lanes_load_steps((const void *)((const char *)node->bounds[axis] + row));
}

static inline vectors node_rows(const tree_node *node, size_t x, size_t y, size_t z) {
    return (vectors){node_row(node, 0, x), node_row(node, 1, y), node_row(node, 2, z)};
}

/* How many steps ahead a line enters and leaves the children's slabs. */
typedef struct slabs {
    vectors entry, exit;
} slabs;

static inline slabs node_slabs(const tree_node *node, const line_probe *probe) {
    const size_t *rows = probe->entry_rows;
    return (slabs){
        vectors_subtract(node_rows(node, rows[0], rows[1], rows[2]), probe->entry_origin),
        vectors_subtract(probe->exit_origin, node_rows(node, rows[0] ^ UPPER_ROW,
                                                       rows[1] ^ UPPER_ROW, rows[2] ^ UPPER_ROW)),
    };
}

/* The slab test of Kay and Kajiya (1986), on fractions. NaN comes only of a line that runs along
 * the outside of the padding, where either answer is right. */
static inline mask slabs_overlap(vectors in, vectors out, lanes limit, lanes *entry) {
    *entry = maximum(maximum(in.x, in.y), maximum(in.z, lanes_all(0)));
    return is_at_most(*entry, minimum(minimum(out.x, out.y), minimum(out.z, limit)));
}

static inline mask node_crossed(const tree_node *node, const line_probe *probe, float limit,
                                lanes *entry) {
    slabs ahead = node_slabs(node, probe);
    return slabs_overlap(vectors_multiply(ahead.entry, probe->factor),
                         vectors_multiply(ahead.exit, probe->factor), lanes_all(limit), entry);
}

/* The next leaf that a line reaches by the fraction `limit`, or CHILD_NONE. */
static inline uint32_t walk_next_on_line(walk *state, const line_probe *probe, float limit) {
    while (state->height > 0 && limit >= 0) {
        uint32_t child = walk_pop_within(state, limit);
        for (const tree_node *node; (node = walk_enter(state, child)) != NULL;) {
            lanes entry;
            uint32_t bits = mask_bits(node_crossed(node, probe, limit, &entry));
            child = bits != 0 ? walk_descend_nearest(state, node, bits, entry) : CHILD_NONE;
        }
        if (child_is_leaf(child)) {
            return child;
        }
    }
    return CHILD_NONE;
}

/* A point on the grid, as the two rows of each axis see it, and the world's length of a step. */
typedef struct point_probe {
    vectors for_lower, for_upper;
    vectors step;
} point_probe;

/* `shrink` is that of a placement. */
static inline point_probe point_probe_from(const tree_grid *grid, xyz point, xyz padding,
                                           vec3 shrink) {
    xyz position = xyz_on_grid(grid, point);
    xyz steps = add(multiply(padding, lanes_all(grid->scale)), lanes_all(GRID_SLACK));
    return (point_probe){
        vectors_spread(add(steps, position)),
        vectors_spread(add(subtract(steps, position), lanes_all(1))),
        vectors_all(vec3_scale(shrink, 1 / grid->scale)),
    };
}

static inline lanes node_squared_distances(const tree_node *node, const point_probe *probe) {
    vectors steps = vectors_maximum(
        vectors_subtract(node_rows(node, 0, 0, 0), probe->for_lower),
        vectors_subtract(node_rows(node, UPPER_ROW, UPPER_ROW, UPPER_ROW), probe->for_upper));
    vectors gap = vectors_multiply(vectors_maximum(steps, vectors_all(vec3_all(0))), probe->step);
    return dot(gap, gap);
}

/* The next leaf within the squared distance `limit` of a point, or CHILD_NONE. */
static inline uint32_t walk_next_near(walk *state, const point_probe *probe, float limit) {
    while (state->height > 0 && limit >= 0) {
        uint32_t child = walk_pop_within(state, limit);
        for (const tree_node *node; (node = walk_enter(state, child)) != NULL;) {
            lanes distances = node_squared_distances(node, probe);
            uint32_t bits = mask_bits(is_at_most(distances, lanes_all(limit)));
            child = bits != 0 ? walk_descend_nearest(state, node, bits, distances) : CHILD_NONE;
        }
        if (child_is_leaf(child)) {
            return child;
        }
    }
    return CHILD_NONE;
}

#endif

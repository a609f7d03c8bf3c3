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

/* The stack is apart from the rest, so that the rest can live in registers. */
typedef struct walk {
    const tree_node *nodes;
    const float *corners; /* NULL in a tree over objects */
    uint32_t node_count;
    uint32_t visits_left;
    walk_entry *stack;
    size_t height;
} walk;

static inline walk walk_start(const tree *walked, const float *corners,
                              walk_entry stack[STACK_SIZE]) {
    stack[0] = walked->root;
    return (walk){walked->nodes, corners, walked->node_count, walked->node_count, stack, 1};
}

/* NULL for no child, and for one that must not be followed. */
static inline const tree_node *walk_enter(walk *state, uint32_t child) {
    if (child_node(child) >= state->node_count || state->visits_left == 0 ||
        state->height > STACK_SIZE - TREE_WIDTH) {
        return NULL;
    }
    state->visits_left--;
    return &state->nodes[child_node(child)];
}

/* Has a stacked child on its way from memory while its siblings are looked into. The address is
 * worked out as an integer, since the child is not yet known to be in range. */
static inline void walk_prefetch(const walk *state, uint32_t child) {
    uintptr_t leaf =
        (uintptr_t)state->corners + (uintptr_t)child_first(child) * LEAF_ROWS * sizeof(float);
    uintptr_t node = (uintptr_t)state->nodes + child_node(child) * sizeof(tree_node);
    uintptr_t address = child_is_leaf(child) ? leaf : node;
    /* NOLINTBEGIN(performance-no-int-to-ptr): see above */
    PREFETCH((const void *)address);
    PREFETCH((const void *)(address + COLLIDER_ALIGNMENT));
    /* NOLINTEND(performance-no-int-to-ptr) */
}

/* Gives one of the children in `bits`, which is not empty, and stacks the others. */
static inline uint32_t walk_descend(walk *state, const tree_node *node, uint32_t bits) {
    uint32_t child = node->children[first_lane(bits)];
    for (bits &= bits - 1; bits != 0; bits &= bits - 1) {
        state->stack[state->height++] = node->children[first_lane(bits)];
        walk_prefetch(state, node->children[first_lane(bits)]);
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
        walk_prefetch(state, (uint32_t)added);
        bits &= bits - 1;
    } while (bits != 0);
    return (uint32_t)nearest;
}

/* CHILD_NONE if the top of the stack is beyond `limit`, which must not be negative. */
static inline uint32_t walk_pop_within(walk *state, float limit) {
    walk_entry top = state->stack[--state->height];
    return top <= walk_entry_from(UINT32_MAX, limit) ? (uint32_t)top : CHILD_NONE;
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
    vec3 from, direction, padding;
} thick_line;

/* The line crosses a row's bound b at the fraction (b - origin) * factor. */
typedef struct row_crossing {
    lanes origin, factor;
} row_crossing;

typedef struct slab {
    row_crossing entry, exit;
    size_t entry_row;
} slab;

typedef struct line_probe {
    slab x, y, z;
} line_probe;

/* The row of upper bounds is negated, and short by one step. */
static inline slab slab_from(float position, float direction, float padding) {
    float factor = 1 / direction;
    bool is_falling = factor < 0;
    const float origins[2] = {position + padding, -position + padding + 1};
    return (slab){
        .entry = {lanes_all(origins[is_falling]), lanes_all(fabsf(factor))},
        .exit = {lanes_all(origins[!is_falling]), lanes_all(-fabsf(factor))},
        .entry_row = is_falling,
    };
}

static inline line_probe line_probe_from(const tree_grid *grid, const thick_line *line) {
    vec3 position = grid_position(grid, line->from);
    vec3 direction = vec3_scale(line->direction, grid->scale);
    vec3 padding = vec3_add_scaled(vec3_all(GRID_SLACK), line->padding, grid->scale);
    return (line_probe){
        slab_from(position.x, direction.x, padding.x),
        slab_from(position.y, direction.y, padding.y),
        slab_from(position.z, direction.z, padding.z),
    };
}

static inline lanes row_fraction(const int16_t *row, const row_crossing *crossing) {
    return multiply(subtract(lanes_load_steps(row), crossing->origin), crossing->factor);
}

static inline lanes slab_entry(const tree_node *node, int axis, const slab *along) {
    return row_fraction(node->bounds[axis][along->entry_row], &along->entry);
}

static inline lanes slab_exit(const tree_node *node, int axis, const slab *along) {
    return row_fraction(node->bounds[axis][along->entry_row ^ 1], &along->exit);
}

/* The slab test of Kay and Kajiya (1986). NaN comes only of a line that runs along the outside of
 * the padding, where either answer is right. */
static inline uint32_t node_crossed(const tree_node *node, const line_probe *probe, float limit,
                                    lanes *entry) {
    *entry = maximum(maximum(slab_entry(node, 0, &probe->x), slab_entry(node, 1, &probe->y)),
                     maximum(slab_entry(node, 2, &probe->z), lanes_all(0)));
    lanes exit = minimum(minimum(slab_exit(node, 0, &probe->x), slab_exit(node, 1, &probe->y)),
                         minimum(slab_exit(node, 2, &probe->z), lanes_all(limit)));
    return mask_bits(is_at_most(*entry, exit));
}

/* The next leaf that a line reaches by the fraction `limit`, or CHILD_NONE. */
static inline uint32_t walk_next_on_line(walk *state, const line_probe *probe, float limit) {
    while (state->height > 0 && limit >= 0) {
        uint32_t child = walk_pop_within(state, limit);
        for (const tree_node *node; (node = walk_enter(state, child)) != NULL;) {
            lanes entry;
            uint32_t bits = node_crossed(node, probe, limit, &entry);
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
static inline point_probe point_probe_from(const tree_grid *grid, vec3 point, vec3 padding,
                                           vec3 shrink) {
    vec3 position = grid_position(grid, point);
    vec3 steps = vec3_add_scaled(vec3_all(GRID_SLACK), padding, grid->scale);
    return (point_probe){
        vectors_all(vec3_add(steps, position)),
        vectors_all(vec3_add(vec3_subtract(steps, position), vec3_all(1))),
        vectors_all(vec3_scale(shrink, 1 / grid->scale)),
    };
}

static inline vectors node_rows(const tree_node *node, int side) {
    return (vectors){lanes_load_steps(node->bounds[0][side]),
                     lanes_load_steps(node->bounds[1][side]),
                     lanes_load_steps(node->bounds[2][side])};
}

static inline lanes node_squared_distances(const tree_node *node, const point_probe *probe) {
    vectors steps = vectors_maximum(vectors_subtract(node_rows(node, 0), probe->for_lower),
                                    vectors_subtract(node_rows(node, 1), probe->for_upper));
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

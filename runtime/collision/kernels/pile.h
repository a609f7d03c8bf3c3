/* Gathering the triangles near a small shape into full batches.
 *
 * Such a shape meets several leaves and few triangles in each, and an exact test costs as much for
 * one lane as for eight. So a cheap test on each triangle's bounds comes first, and what passes is
 * packed together. */
#ifndef RUNTIME_COLLISION_KERNELS_PILE_H
#define RUNTIME_COLLISION_KERNELS_PILE_H

#include "runtime/collision/kernels/leaf.h"

enum {
    PILE_SIZE = 64,
    PILE_ROW_LENGTH = PILE_SIZE + 2 * TREE_WIDTH, /* the last leaf overshoots, and is padded */
};

/* For each set of lanes, the order for lanes_copy_in_order that brings them to the front. */
#define PUT_FIRST(order, bits, lane)                                                               \
    ((order) << ((bits) >> (lane)&1) * 4 | ((bits) >> (lane)&1) * (lane))
#define PUT_2_FIRST(order, bits, lane) PUT_FIRST(PUT_FIRST(order, bits, (lane) + 1), bits, lane)
#define PUT_4_FIRST(order, bits, lane) PUT_2_FIRST(PUT_2_FIRST(order, bits, (lane) + 2), bits, lane)
#define ORDER(bits) PUT_4_FIRST(PUT_4_FIRST(0U, bits, 4U), bits, 0U)
#define ORDERS_4(bits) ORDER(bits), ORDER((bits) + 1), ORDER((bits) + 2), ORDER((bits) + 3)
#define ORDERS_16(bits)                                                                            \
    ORDERS_4(bits), ORDERS_4((bits) + 4), ORDERS_4((bits) + 8), ORDERS_4((bits) + 12)
#define ORDERS_64(bits)                                                                            \
    ORDERS_16(bits), ORDERS_16((bits) + 16), ORDERS_16((bits) + 32), ORDERS_16((bits) + 48)

static const uint32_t packing_orders[1 << TREE_WIDTH] = {ORDERS_64(0U), ORDERS_64(64U),
                                                         ORDERS_64(128U), ORDERS_64(192U)};

/* All that is within a radius, in the world, of a box in an object's own space. */
typedef struct sieve {
    node_probe for_nodes;
    boxes core;
    vectors shrink;
    lanes squared_radius;
} sieve;

static inline uint32_t leaf_lanes_in_sieve(const collider *mesh, uint32_t leaf, const sieve *near) {
    uint32_t bits = leaf_lanes(mesh, leaf);
    if (bits == 0) {
        return 0;
    }
    boxes bounds = triangles_bounds(leaf_load(mesh, leaf, AXES_AS_THEY_ARE));
    vectors apart = vectors_maximum(vectors_subtract(bounds.lower, near->core.upper),
                                    vectors_subtract(near->core.lower, bounds.upper));
    vectors gap = vectors_multiply(vectors_maximum(apart, vectors_all(vec3_all(0))), near->shrink);
    return bits & mask_bits(is_at_most(dot(gap, gap), near->squared_radius));
}

typedef struct pile {
    sieve near;
    const collider *mesh;
    walk state;
    size_t count, taken;
    uint32_t leaf_count; /* that it has looked into */
    float rows[LEAF_ROWS][PILE_ROW_LENGTH];
    uint32_t locations[PILE_ROW_LENGTH];
    walk_entry stack[STACK_SIZE];
} pile;

/* `reach` is as for local_padding. */
static inline void pile_start(pile *heap, const collider *mesh, const placement *place,
                              xyz_box core, float radius, float reach) {
    heap->near.for_nodes =
        box_probe_from(&mesh->tree.grid, xyz_box_grow(core, local_padding(place, radius, reach)));
    heap->near.core = boxes_all(xyz_box_grow(core, local_padding(place, 0, 2 * radius + reach)));
    heap->near.shrink = vectors_all(place->shrink);
    heap->near.squared_radius = lanes_all(radius * radius);
    heap->mesh = mesh;
    heap->state = walk_start(&mesh->tree, heap->stack);
    heap->count = heap->taken = heap->leaf_count = 0;
}

/* Gives the new count. */
static inline size_t pile_add(pile *heap, size_t count, uint32_t leaf, const float *rows,
                              uint32_t bits) {
    uint32_t order = packing_orders[bits];
    UNROLL
    for (size_t row = 0; row < LEAF_ROWS; row++) {
        lanes_copy_in_order(&heap->rows[row][count], rows + row * child_count(leaf), order);
    }
    for (uint32_t lane = 0; lane < TREE_WIDTH; lane++) {
        heap->locations[count + lane] = location_from_leaf(leaf, order >> 4 * lane & 7);
    }
    return count + lane_count(bits);
}

KERNEL void pile_fill(pile *heap) {
    const collider *mesh = heap->mesh;
    node_probe probe = heap->near.for_nodes;
    walk state = heap->state;
    size_t count = 0;
    for (uint32_t leaf;
         count < PILE_SIZE && (leaf = walk_next_in_box(&state, &probe)) != CHILD_NONE;) {
        uint32_t bits = leaf_lanes_in_sieve(mesh, leaf, &heap->near);
        if (bits != 0) {
            count = pile_add(heap, count, leaf, collider_leaf_rows(mesh, leaf), bits);
        }
        heap->leaf_count++;
    }
    /* What an earlier call left on the stack may be denormal, which some processors are slow at. */
    UNROLL
    for (size_t row = 0; row < LEAF_ROWS; row++) {
        lanes_store(&heap->rows[row][count], lanes_all(0));
    }
    heap->state.height = state.height;
    heap->state.gate.visits_left = state.gate.visits_left;
    heap->count = count;
    heap->taken = 0;
}

/* False at the end. */
static inline bool pile_take(pile *heap, batch *some) {
    if (heap->taken >= heap->count && heap->state.height > 0) {
        pile_fill(heap);
    }
    size_t first = heap->taken;
    if (first >= heap->count) {
        return false;
    }
    size_t size = heap->count - first < TREE_WIDTH ? heap->count - first : TREE_WIDTH;
    *some = (batch){&heap->rows[0][first], PILE_ROW_LENGTH, (1U << size) - 1,
                    .locations = &heap->locations[first]};
    heap->taken += TREE_WIDTH;
    return true;
}

#endif

/* The walk that rays share if they start at one point and run close together (after Wald, Boulos
 * and Shirley, "Ray tracing deformable scenes using dynamic bounding volume hierarchies", 2007).
 *
 * A node is tested once, against the steepest and the flattest of them. Each child that passes is
 * then tested against every ray, eight at once. */
#ifndef RUNTIME_COLLISION_KERNELS_FAN_WALK_H
#define RUNTIME_COLLISION_KERNELS_FAN_WALK_H

#include "runtime/collision/kernels/volley.h"

enum {
    FAN_SIZE = 32, /* a set of rays is a word */
};

typedef struct ray_vectors {
    float x[FAN_SIZE], y[FAN_SIZE], z[FAN_SIZE];
} ray_vectors;

static inline vectors ray_vectors_load(const ray_vectors *all, size_t first) {
    return (vectors){lanes_load(&all->x[first]), lanes_load(&all->y[first]),
                     lanes_load(&all->z[first])};
}

static inline void ray_vectors_store(ray_vectors *all, size_t first, vectors some) {
    lanes_store(&all->x[first], some.x);
    lanes_store(&all->y[first], some.y);
    lanes_store(&all->z[first], some.z);
}

typedef struct fan {
    ray_vectors directions;
    float limits[FAN_SIZE]; /* as in each query */
    float reach;            /* the greatest of those, at the start */
    hit_query queries[FAN_SIZE];
    ray_vectors shears;     /* the slopes, and the run */
    uint32_t longest_on[3]; /* the rays that go furthest along each axis */
    viewpoint eyes[3];
} fan;

typedef struct fan_junction {
    junction children;
    uint32_t rays;
    vector_rows entry, exit; /* the node's slabs */
} fan_junction;

/* A tree is walked once for each octant that the rays go into. */
typedef struct fan_walk {
    xyz from, padding;
    line_probe probe; /* with the least factors */
    vectors greatest_factor;
    ray_vectors factors;
    const tree *walked;
    uint32_t falling[3]; /* for each axis */
    uint32_t waiting;    /* the rays of other octants */
    node_gate gate;
    size_t height;
    fan_junction junctions[TREE_MAX_DEPTH];
} fan_walk;

static inline vectors local_directions(const placement *place, vectors directions) {
    if (place == NULL || place->is_identity) {
        return directions;
    }
    const vec3 *columns = place->inverse_columns;
    vectors sum = vectors_add(vectors_scale(vectors_all(columns[0]), directions.x),
                              vectors_scale(vectors_all(columns[1]), directions.y));
    return vectors_add(sum, vectors_scale(vectors_all(columns[2]), directions.z));
}

/* `place` is NULL for a tree over objects. */
KERNEL void fan_walk_start(fan_walk *state, const tree *walked, const placement *place,
                           const fan *rays, uint32_t wanted) {
    const hit_query *query = &rays->queries[0];
    xyz from = lanes_from_vec3(query->from);
    state->walked = walked;
    state->from = place != NULL ? local_point(place, from) : from;
    state->padding =
        place != NULL ? local_padding(place, 0, vec3_magnitude(query->from)) : world_padding(query);
    state->waiting = wanted;
    state->height = 0;
    uint32_t falling[3] = {0};
    for (size_t first = 0; first < FAN_SIZE; first += TREE_WIDTH) {
        vectors way = local_directions(place, ray_vectors_load(&rays->directions, first));
        ray_vectors_store(&state->factors, first,
                          (vectors){step_factor(&walked->grid, way.x),
                                    step_factor(&walked->grid, way.y),
                                    step_factor(&walked->grid, way.z)});
        falling[0] |= mask_bits(is_less(way.x, lanes_all(0))) << first;
        falling[1] |= mask_bits(is_less(way.y, lanes_all(0))) << first;
        falling[2] |= mask_bits(is_less(way.z, lanes_all(0))) << first;
    }
    memcpy(state->falling, falling, sizeof falling);
}

/* A set of rays, as a mask for the eight from `first`. */
static inline mask lanes_in(uint32_t rays, size_t first) {
    static const uint32_t lane_bits[TREE_WIDTH] = {1, 2, 4, 8, 16, 32, 64, 128};
    float is_in[TREE_WIDTH];
    for (uint32_t lane = 0; lane < TREE_WIDTH; lane++) {
        is_in[lane] = (float)(int32_t)(rays >> first & lane_bits[lane]);
    }
    return is_less(lanes_all(0), lanes_load(is_in));
}

/* The least of some rays' values, or with a `sign` of -1 the greatest. */
static inline lanes extreme_of(const float values[FAN_SIZE], uint32_t rays, float sign) {
    lanes least = lanes_all(INFINITY);
    UNROLL
    for (size_t first = 0; first < FAN_SIZE; first += TREE_WIDTH) {
        least =
            choose(lanes_in(rays, first),
                   minimum(multiply(lanes_load(&values[first]), lanes_all(sign)), least), least);
    }
    return multiply(lanes_least(least), lanes_all(sign));
}

static inline vectors extreme_factors(const ray_vectors *factors, uint32_t rays, float sign) {
    return (vectors){extreme_of(factors->x, rays, sign), extreme_of(factors->y, rays, sign),
                     extreme_of(factors->z, rays, sign)};
}

/* Gives the rays of the next octant. */
KERNEL uint32_t fan_walk_turn(fan_walk *state) {
    uint32_t leader = first_lane(state->waiting);
    uint32_t rays = state->waiting;
    float signs[3];
    for (int axis = 0; axis < 3; axis++) {
        bool is_falling = state->falling[axis] >> leader & 1;
        rays &= is_falling ? state->falling[axis] : ~state->falling[axis];
        signs[axis] = is_falling ? -1.0F : 1.0F;
    }
    thick_line line = {state->from, lanes_from_vec3((vec3){signs[0], signs[1], signs[2]}),
                       state->padding};
    state->probe = line_probe_from(&state->walked->grid, &line);
    state->probe.factor = extreme_factors(&state->factors, rays, 1);
    state->greatest_factor = extreme_factors(&state->factors, rays, -1);
    state->gate = node_gate_from(state->walked);
    state->waiting &= ~rays;
    return rays;
}

static inline void fan_walk_enter(fan_walk *state, uint32_t child, uint32_t rays, float limit) {
    const tree_node *node = node_gate_pass(&state->gate, child, state->height != TREE_MAX_DEPTH);
    if (node == NULL) {
        return;
    }
    fan_junction *top = &state->junctions[state->height];
    slabs ahead = node_slabs(node, &state->probe);
    vectors_store(&top->entry, ahead.entry);
    vectors_store(&top->exit, ahead.exit);
    top->rays = rays;
    lanes entries;
    mask is_crossed = slabs_overlap(vectors_multiply(ahead.entry, state->probe.factor),
                                    vectors_multiply(ahead.exit, state->greatest_factor),
                                    lanes_all(limit), &entries);
    state->height += junction_open(&top->children, node, is_crossed, entries);
}

static inline uint32_t rays_crossing(const fan_walk *state, const fan *rays,
                                     const fan_junction *top, uint32_t lane) {
    slabs ahead = {vectors_all(vector_rows_pick(&top->entry, lane)),
                   vectors_all(vector_rows_pick(&top->exit, lane))};
    uint32_t crossing = 0;
    UNROLL
    for (size_t first = 0; first < FAN_SIZE; first += TREE_WIDTH) {
        vectors factors = ray_vectors_load(&state->factors, first);
        lanes entries;
        crossing |= mask_bits(slabs_overlap(vectors_multiply(ahead.entry, factors),
                                            vectors_multiply(ahead.exit, factors),
                                            lanes_load(&rays->limits[first]), &entries))
                    << first;
    }
    return crossing & top->rays;
}

/* Gives the rays that come to the next leaf, or none at the end. */
KERNEL uint32_t fan_walk_on(fan_walk *state, const fan *rays, uint32_t *leaf) {
    while (state->height > 0 || state->waiting != 0) {
        uint32_t child = state->walked->root;
        uint32_t crossing = 0;
        if (state->height == 0) {
            crossing = fan_walk_turn(state);
        } else {
            fan_junction *top = &state->junctions[state->height - 1];
            uint32_t lane = 0;
            uint32_t within = junction_take(&top->children, rays->reach, &lane);
            state->height -= (within & (within - 1)) == 0;
            child = top->children.node->children[lane];
            crossing = rays_crossing(state, rays, top, lane);
        }
        if (crossing != 0 && child_is_leaf(child)) {
            *leaf = child;
            return crossing;
        }
        if (crossing != 0) {
            fan_walk_enter(state, child, crossing, rays->reach);
        }
    }
    return 0;
}

#endif

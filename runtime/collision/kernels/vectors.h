/* Eight vectors at once, in the order of operations of base/vector.h. */
#ifndef RUNTIME_COLLISION_KERNELS_VECTORS_H
#define RUNTIME_COLLISION_KERNELS_VECTORS_H

#include "runtime/collision/path.h"

/* Lanes stay in registers only within one function. */
#ifndef KERNEL
#define KERNEL FLATTEN static
#endif

typedef struct vectors {
    lanes x, y, z;
} vectors;

static inline vectors vectors_all(vec3 v) {
    return (vectors){lanes_all(v.x), lanes_all(v.y), lanes_all(v.z)};
}

/* One vector, as lanes_from_vec3 holds it. Setting a query up is a chain of sums on such, which a
 * processor cannot begin until the last query's last branch is known, so every link counts. */
typedef lanes xyz;

static inline vectors vectors_spread(xyz v) {
    return (vectors){lanes_spread(v, 0), lanes_spread(v, 1), lanes_spread(v, 2)};
}

static inline bool xyz_is_at_most(xyz a, xyz b) {
    return (mask_bits(is_at_most(a, b)) & 7) == 7;
}

static inline lanes negated(lanes a) {
    return subtract(lanes_all(0), a);
}

/* Vectors in memory, where one lane can be picked. */
typedef struct vector_rows {
    float x[TREE_WIDTH], y[TREE_WIDTH], z[TREE_WIDTH];
} vector_rows;

static inline void vectors_store(vector_rows *rows, vectors some) {
    lanes_store(rows->x, some.x);
    lanes_store(rows->y, some.y);
    lanes_store(rows->z, some.z);
}

static inline vec3 vector_rows_pick(const vector_rows *rows, uint32_t lane) {
    return (vec3){rows->x[lane], rows->y[lane], rows->z[lane]};
}

static inline vectors vectors_add(vectors a, vectors b) {
    return (vectors){add(a.x, b.x), add(a.y, b.y), add(a.z, b.z)};
}

static inline vectors vectors_subtract(vectors a, vectors b) {
    return (vectors){subtract(a.x, b.x), subtract(a.y, b.y), subtract(a.z, b.z)};
}

static inline vectors vectors_multiply(vectors a, vectors b) {
    return (vectors){multiply(a.x, b.x), multiply(a.y, b.y), multiply(a.z, b.z)};
}

static inline vectors vectors_scale(vectors a, lanes factor) {
    return vectors_multiply(a, (vectors){factor, factor, factor});
}

/* a - b * factor */
static inline vectors vectors_subtract_scaled(vectors a, vectors b, lanes factor) {
    return vectors_subtract(a, vectors_scale(b, factor));
}

static inline vectors vectors_minimum(vectors a, vectors b) {
    return (vectors){minimum(a.x, b.x), minimum(a.y, b.y), minimum(a.z, b.z)};
}

static inline vectors vectors_maximum(vectors a, vectors b) {
    return (vectors){maximum(a.x, b.x), maximum(a.y, b.y), maximum(a.z, b.z)};
}

static inline mask vectors_are_at_most(vectors a, vectors b) {
    return both(both(is_at_most(a.x, b.x), is_at_most(a.y, b.y)), is_at_most(a.z, b.z));
}

static inline lanes dot(vectors a, vectors b) {
    return add(add(multiply(a.x, b.x), multiply(a.y, b.y)), multiply(a.z, b.z));
}

static inline vectors cross(vectors a, vectors b) {
    return (vectors){
        subtract(multiply(a.y, b.z), multiply(a.z, b.y)),
        subtract(multiply(a.z, b.x), multiply(a.x, b.z)),
        subtract(multiply(a.x, b.y), multiply(a.y, b.x)),
    };
}

/* The first lane of a set that is not empty. To visit all, clear it with `bits &= bits - 1`. */
static inline uint32_t first_lane(uint32_t bits) {
#ifdef __GNUC__
    return (uint32_t)__builtin_ctz(bits);
#else
    uint32_t lane = 0;
    while ((bits >> lane & 1) == 0) {
        lane++;
    }
    return lane;
#endif
}

static inline uint32_t lane_count(uint32_t bits) {
#ifdef __GNUC__
    return (uint32_t)__builtin_popcount(bits);
#else
    uint32_t count = 0;
    for (; bits != 0; bits &= bits - 1) {
        count++;
    }
    return count;
#endif
}

#endif

/* The bytes of a collider: one mesh's triangles and the tree over them. The builder writes this
 * layout and the queries read it in place. docs/collision.md gives the reasons.
 *
 *   collider_header
 *   tree_node         nodes[node_count]           a child comes after its parent
 *   float             corners[9 * triangle_count] leaf by leaf
 *   triangle_record   records[triangle_count]     in the same order, which is that of the slots
 *   uint32_t          locations[triangle_count]   by id
 *   zeros, at least COLLIDER_TAIL of them, up to a multiple of COLLIDER_ALIGNMENT
 *
 * A leaf is a run of one to eight slots. Its corners are nine rows (ax, ay, az, bx... cz) with a
 * float for each of its triangles, so that one load fills a vector and no lane is stored empty. */
#ifndef RUNTIME_COLLISION_FORMAT_H
#define RUNTIME_COLLISION_FORMAT_H

#include <assert.h>

#include "base/vector.h"

enum {
    COLLIDER_ALIGNMENT = 64,
    COLLIDER_TAIL = 16, /* lets the last row of the smallest collider be loaded eight wide */
    COLLIDER_MAX_TRIANGLES = 1 << 26,
    TREE_WIDTH = 8,
    TREE_MAX_DEPTH = 24,
    LEAF_ROWS = 9,
    GRID_LIMIT = 32000, /* a tree's bounds reach this many steps either way from their middle */
};

/* A point p lies at (p - center) * scale on the grid. */
typedef struct tree_grid {
    vec3 center;
    float scale;
} tree_grid;

/* Eight children and their boxes on the grid. For each axis there is a row of lower bounds and a
 * row of negated upper bounds, so that overlap is the same comparison in all six. */
typedef struct tree_node {
    int16_t bounds[3][2][TREE_WIDTH];
    uint32_t children[TREE_WIDTH];
} tree_node;

typedef struct collider_header {
    uint32_t triangle_count;
    uint32_t node_count;
    uint32_t root;
    float leaf_size; /* the longest side of a typical leaf, by which a cast counts as short */
    stagedb_box bounds;
    tree_grid grid;
    uint32_t padding[2];
} collider_header;

typedef struct triangle_record {
    uint32_t id;
    uint32_t surface; /* (material + 1) << 3 | exposed edges */
} triangle_record;

static_assert(sizeof(collider_header) == 64, "the header is one cache line");
static_assert(sizeof(tree_node) == 128, "a node is two cache lines");
static_assert(sizeof(triangle_record) == 8, "a record has no padding");

/* A child is nothing, a node's index plus one, or a leaf: this bit, its first slot and its count.
 */
#define CHILD_NONE UINT32_C(0)
#define CHILD_LEAF UINT32_C(0x80000000)

static inline uint32_t child_from_node(uint32_t index) {
    return index + 1;
}

static inline uint32_t child_node(uint32_t child) {
    return child - 1;
}

static inline uint32_t child_from_leaf(uint32_t first, uint32_t count) {
    return CHILD_LEAF | first << 3 | (count - 1);
}

static inline bool child_is_leaf(uint32_t child) {
    return child >= CHILD_LEAF;
}

static inline uint32_t child_first(uint32_t child) {
    return (child & ~CHILD_LEAF) >> 3;
}

static inline uint32_t child_count(uint32_t child) {
    return (child & 7) + 1;
}

/* A location is a triangle's leaf and its lane in that. */
static inline uint32_t location_from_leaf(uint32_t leaf, uint32_t lane) {
    return leaf << 3 | lane;
}

static inline uint32_t location_leaf(uint32_t location) {
    return CHILD_LEAF | location >> 3;
}

static inline uint32_t location_lane(uint32_t location) {
    return location & 7;
}

/* STAGEDB_NONE wraps round to 0. */
static inline uint32_t surface_pack(uint32_t material, uint32_t exposed_edges) {
    return (material + 1) << 3 | exposed_edges;
}

static inline uint32_t surface_material(uint32_t surface) {
    return (surface >> 3) - 1;
}

static inline uint32_t surface_exposed_edges(uint32_t surface) {
    return surface & 7;
}

/* Where each array begins, and the size of the whole, in bytes. */
typedef struct collider_layout {
    uint64_t nodes, corners, records, locations, size;
} collider_layout;

static inline collider_layout collider_layout_for(uint64_t triangle_count, uint64_t node_count) {
    collider_layout layout = {.nodes = sizeof(collider_header)};
    layout.corners = layout.nodes + node_count * sizeof(tree_node);
    layout.records = layout.corners + triangle_count * LEAF_ROWS * sizeof(float);
    layout.locations = layout.records + triangle_count * sizeof(triangle_record);
    uint64_t end = layout.locations + triangle_count * sizeof(uint32_t) + COLLIDER_TAIL;
    layout.size = (end + COLLIDER_ALIGNMENT - 1) / COLLIDER_ALIGNMENT * COLLIDER_ALIGNMENT;
    return layout;
}

#endif

/* Loading a leaf's triangles, and handing over those that passed a test. */
#ifndef RUNTIME_COLLISION_KERNELS_LEAF_H
#define RUNTIME_COLLISION_KERNELS_LEAF_H

#include "runtime/collision/kernels/objects.h"

typedef struct triangles {
    vectors a, b, c;
} triangles;

typedef struct boxes {
    vectors lower, upper;
} boxes;

/* The lanes that hold a triangle: none if the leaf is out of range, and then it must not be loaded.
 * The other lanes load whatever follows their row. */
static inline uint32_t leaf_lanes(const collider *mesh, uint32_t leaf) {
    if (!collider_has_leaf(mesh, leaf)) {
        return 0;
    }
    PREFETCH(&mesh->records[child_first(leaf)]);
    return (1U << child_count(leaf)) - 1;
}

/* Which of the mesh's or the world's axes become x, y and z. */
typedef struct axis_order {
    size_t x, y, z;
} axis_order;

#define AXES_AS_THEY_ARE ((axis_order){0, 1, 2})

static inline vectors corner_load(const float *rows, size_t row_length, axis_order axes) {
    return (vectors){lanes_load(rows + axes.x * row_length), lanes_load(rows + axes.y * row_length),
                     lanes_load(rows + axes.z * row_length)};
}

static inline triangles triangles_load(const float *rows, size_t length, axis_order axes) {
    return (triangles){corner_load(rows, length, axes),
                       corner_load(rows + 3 * length, length, axes),
                       corner_load(rows + 6 * length, length, axes)};
}

static inline triangles leaf_load(const collider *mesh, uint32_t leaf, axis_order axes) {
    return triangles_load(collider_leaf_rows(mesh, leaf), child_count(leaf), axes);
}

static inline lanes row_apply(const float row[4], vectors point) {
    return add(dot(vectors_all((vec3){row[0], row[1], row[2]}), point), lanes_all(row[3]));
}

/* The same bits as transform_point. */
static inline vectors corner_place(const placement *place, vectors point, axis_order axes) {
    const float(*rows)[4] = place->to_world.rows;
    return (vectors){row_apply(rows[axes.x], point), row_apply(rows[axes.y], point),
                     row_apply(rows[axes.z], point)};
}

/* In the world, and still wound as in the mesh: see facing_sign. */
static inline triangles triangles_load_placed(const float *rows, size_t length,
                                              const placement *place, axis_order axes) {
    if (place->is_identity) {
        return triangles_load(rows, length, axes);
    }
    triangles local = triangles_load(rows, length, AXES_AS_THEY_ARE);
    return (triangles){corner_place(place, local.a, axes), corner_place(place, local.b, axes),
                       corner_place(place, local.c, axes)};
}

/* Up to eight triangles of one object, in rows like a leaf's. */
typedef struct batch {
    const float *rows;
    size_t row_length;
    uint32_t bits; /* the lanes that count */
    uint32_t leaf;
    const uint32_t *locations; /* NULL if they are those of the leaf */
} batch;

/* The leaf must be in range. */
static inline batch leaf_batch(const collider *mesh, uint32_t leaf, uint32_t bits) {
    return (batch){collider_leaf_rows(mesh, leaf), child_count(leaf), bits, leaf, NULL};
}

static inline triangles batch_placed(const batch *some, const placement *place) {
    return triangles_load_placed(some->rows, some->row_length, place, AXES_AS_THEY_ARE);
}

static inline uint32_t batch_location(const batch *some, uint32_t lane) {
    return some->locations != NULL ? some->locations[lane] : location_from_leaf(some->leaf, lane);
}

/* Makes cross(b - a, c - a) of a loaded triangle point out of its front. */
static inline float facing_sign(const placement *place) {
    return place->is_mirrored ? -1.0F : 1.0F;
}

static inline boxes boxes_all(xyz_box box) {
    return (boxes){vectors_spread(box.lower), vectors_spread(box.upper)};
}

static inline boxes triangles_bounds(triangles some) {
    return (boxes){vectors_minimum(vectors_minimum(some.a, some.b), some.c),
                   vectors_maximum(vectors_maximum(some.a, some.b), some.c)};
}

static inline uint32_t boxes_meet(boxes a, boxes b) {
    return mask_bits(
        both(vectors_are_at_most(a.lower, b.upper), vectors_are_at_most(b.lower, a.upper)));
}

/* The leaf's triangles whose own bounds meet a local box. */
static inline uint32_t leaf_lanes_in_box(const collider *mesh, uint32_t leaf, const boxes *box) {
    uint32_t bits = leaf_lanes(mesh, leaf);
    if (bits == 0) {
        return 0;
    }
    return bits & boxes_meet(triangles_bounds(leaf_load(mesh, leaf, AXES_AS_THEY_ARE)), *box);
}

static inline void list_batch(list_query *query, const world_object *object, const batch *some) {
    for (uint32_t bits = some->bits; bits != 0; bits &= bits - 1) {
        uint32_t id = collider_record(&object->mesh, batch_location(some, first_lane(bits)))->id;
        if (id_key(object->index, id) >= query->lowest_key) {
            id_list_add_triangle(&query->found, object->index, id);
        }
    }
}

/* Ties go to the lower id, so the order in which triangles are offered changes nothing. */
static inline void offer(best_hit *best, const world_object *object, uint32_t location,
                         float measure) {
    if (!(measure <= best->measure)) {
        return;
    }
    uint64_t key = id_key(object->index, collider_record(&object->mesh, location)->id);
    if (measure < best->measure || key < best->key) {
        best->measure = best->wants_any ? -1 : measure;
        best->location = location;
        best->object = object;
        best->key = key;
    }
}

static inline void offer_batch(best_hit *best, const world_object *object, const batch *some,
                               lanes measures) {
    float measure_of[TREE_WIDTH];
    lanes_store(measure_of, measures);
    uint32_t bits = some->bits & mask_bits(is_at_most(measures, lanes_all(best->measure)));
    for (; bits != 0; bits &= bits - 1) {
        uint32_t lane = first_lane(bits);
        offer(best, object, batch_location(some, lane), measure_of[lane]);
    }
}

/* A cast no longer than `length` on any axis meets few leaves, and the box walk finds them for less
 * than the slab test. */
static inline bool is_short(const thick_line *line, float limit, xyz length) {
    return xyz_is_at_most(multiply(absolute(line->direction), lanes_all(limit)), length);
}

#endif

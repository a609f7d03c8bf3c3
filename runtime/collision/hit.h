/* Turning the best triangle into a hit. */
#ifndef RUNTIME_COLLISION_HIT_H
#define RUNTIME_COLLISION_HIT_H

#include "base/triple.h"
#include "runtime/collision/path.h"

/* Mirroring turns a triangle's winding round, and swapping two corners turns it back. */
static inline void place_triangle(const placement *place, stagedb_triangle *triangle) {
    if (place->is_identity) {
        return;
    }
    UNROLL
    for (int corner = 0; corner < 3; corner++) {
        triangle->corners[corner] = transform_point(&place->to_world, triangle->corners[corner]);
    }
    if (place->is_mirrored) {
        vec3 second = triangle->corners[1];
        triangle->corners[1] = triangle->corners[2];
        triangle->corners[2] = second;
        uint32_t edges = triangle->exposed_edges;
        triangle->exposed_edges = (edges & 1) << 2 | (edges & 2) | edges >> 2;
    }
}

static inline stagedb_triangle best_triangle(const hit_query *query) {
    const best_hit *best = &query->best;
    stagedb_triangle triangle = collider_triangle_at(&best->object->mesh, best->location);
    place_triangle(search_placement(&query->search, best->object), &triangle);
    return triangle;
}

/* A triangle without an area has no normal of its own, so it faces whatever came. */
static inline vec3 normal_or_else(vec3 normal, vec3 direction) {
    if (vec3_dot(normal, normal) > 0) {
        return normal;
    }
    vec3 backwards = triple_direction(triple_between(direction, vec3_all(0)));
    return vec3_equal(backwards, vec3_all(0)) ? (vec3){0, 0, 1} : backwards;
}

static inline void describe_travel(const hit_query *query, stagedb_hit *hit) {
    hit->fraction = query->best.measure;
    hit->distance = query->best.measure * vec3_length(query->direction);
}

static inline void describe_segment_hit(const hit_query *query, stagedb_hit *hit) {
    stagedb_triangle triangle = best_triangle(query);
    triple cross = triple_triangle_cross(triangle.corners);
    hit->object = query->best.object->index;
    hit->triangle = (uint32_t)query->best.key;
    hit->material = triangle.material;
    hit->position = vec3_add_scaled(query->from, query->direction, query->best.measure);
    double along = triple_dot(cross, triple_from_vec3(query->direction));
    hit->is_back = along > 0;
    vec3 normal = vec3_scale(triple_direction(cross), (float)(1 - 2 * hit->is_back));
    hit->normal = normal_or_else(normal, query->direction);
    describe_travel(query, hit);
}

static inline bool finish_line(const hit_query *query, stagedb_hit *hit) {
    if (query->best.object != NULL && hit != NULL) {
        describe_segment_hit(query, hit);
    }
    return query->best.object != NULL;
}

#endif

/* Many rays in one call: fans where there are some, and the rest woven. */
#ifndef RUNTIME_COLLISION_KERNELS_RAYS_H
#define RUNTIME_COLLISION_KERNELS_RAYS_H

#include "runtime/collision/kernels/fan.h"
#include "runtime/collision/kernels/weave.h"

enum {
    ENOUGH_RAYS = 8, /* fewer are cast as fast one by one */
};

#define SQUARED_COSINE_OF_10_DEGREES 0.97F

static inline bool run_together(const stagedb_ray pair[2]) {
    vec3 a = pair[0].direction;
    vec3 b = pair[1].direction;
    float along = vec3_dot(a, b);
    return along * fabsf(along) > SQUARED_COSINE_OF_10_DEGREES * vec3_dot(a, a) * vec3_dot(b, b);
}

/* Bit for bit, since the sign of a zero in a ray's origin can show in its hit. */
static inline bool is_same_origin(const stagedb_ray *a, const stagedb_ray *b) {
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): bits */
    return memcmp(&a->origin, &b->origin, sizeof a->origin) == 0;
}

/* How many rays, up to a fan's, start where the first does. */
static inline size_t same_origin_count(const stagedb_ray *rays, size_t count) {
    size_t most = count < FAN_SIZE ? count : FAN_SIZE;
    size_t size = 1;
    while (size < most && is_same_origin(&rays[size], rays)) {
        size++;
    }
    return size;
}

/* A guess from two pairs of neighbours, which can only cost time. */
static inline bool is_fan(const stagedb_ray *rays, size_t count) {
    return count >= ENOUGH_RAYS && run_together(rays) && run_together(&rays[count / 2]);
}

static void cast_loose(volley *all, size_t first, size_t end) {
    if (end - first >= ENOUGH_RAYS) {
        cast_woven(all, first, end);
        return;
    }
    for (size_t index = first; index < end; index++) {
        hit_query query = volley_query(all, index);
        pierce_objects_along_ray(&query);
        volley_answer(all, index, &query);
    }
}

static size_t cast_rays(const collision_world *world, const stagedb_ray *rays, size_t count,
                        const stagedb_filter *filter, bool *has_hit, stagedb_hit *hits) {
    volley all = {.scope = search_for(world, filter), .rays = rays, .hits = hits};
    all.has_hit = has_hit;
    size_t done = 0;
    for (size_t first = 0, size = 0; first < count; first += size) {
        size = same_origin_count(&rays[first], count - first);
        if (is_fan(&rays[first], size)) {
            cast_loose(&all, done, first);
            cast_fan(&all, first, size);
            done = first + size;
        }
    }
    cast_loose(&all, done, count);
    return all.hit_count;
}

#endif

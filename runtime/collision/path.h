/* The queries, once for each instruction set. kernels/ holds their one source, and each file of
 * paths/ compiles it over its own eight-lane arithmetic. All give the same bits. */
#ifndef RUNTIME_COLLISION_PATH_H
#define RUNTIME_COLLISION_PATH_H

#include "runtime/collision/id_list.h"
#include "runtime/collision/search.h"

#if defined(__x86_64__) || defined(_M_X64)
#define COLLISION_HAS_SSE2
#endif

/* GCC for Windows spills 32-byte vectors to a stack that it has aligned to 16 (its bug 54412).
 * Compile with -Wa,-muse-unaligned-vector-move, and define STAGEDB_UNALIGNED_MOVES to say so. */
#if defined(__x86_64__) && defined(__GNUC__) &&                                                    \
    (!defined(_WIN32) || defined(STAGEDB_UNALIGNED_MOVES))
#define COLLISION_HAS_AVX2
#endif

#if defined(__aarch64__) || defined(_M_ARM64)
#define COLLISION_HAS_NEON
#endif

/* Hints, which change speed and nothing else. FLATTEN compiles into a function all that it calls.
 * A prefetch of a wrong address is harmless. */
#ifdef __GNUC__
#define FLATTEN __attribute__((flatten, noinline))
#define PREFETCH(address) __builtin_prefetch(address)
#define UNROLL _Pragma("GCC unroll 16")
#else
#define FLATTEN
#define PREFETCH(address) (void)(address)
#define UNROLL
#endif

/* The best triangle so far. */
typedef struct best_hit {
    float measure; /* a cast's fraction, or a squared distance; negative once the search is over */
    bool wants_any;
    const world_object *object; /* NULL until there is one */
    uint64_t key;
    uint32_t location;
} best_hit;

static inline best_hit nothing_within(float measure, const stagedb_hit *hit) {
    return (best_hit){.measure = measure, .wants_any = hit == NULL, .key = UINT64_MAX};
}

/* A cast, or a nearest point, which has no direction. */
typedef struct hit_query {
    search search;
    vec3 from;
    float radius;
    vec3 direction;
    best_hit best;
} hit_query;

typedef struct list_query {
    search search;
    stagedb_step_shape shape; /* of which a sphere uses the centre and the radius */
    stagedb_box box;          /* around all that can be found; an overlap fills it in itself */
    uint64_t lowest_key;
    id_list found;
} list_query;

/* It starts with a sphere's, which is all that the walk over objects passes on. */
typedef struct capsule_overlap {
    list_query list;
    vec3 half_axis;
} capsule_overlap;

static inline stagedb_box sphere_bounds(vec3 center, float radius) {
    float margin = (vec3_magnitude(center) + radius) * ROUNDING_SHARE;
    return box_around(center, vec3_all(radius + margin));
}

/* How much further than its sphere a capsule reaches along each axis, with room for rounding. */
static inline vec3 capsule_extent(vec3 half_axis) {
    return vec3_add(vec3_absolute(half_axis), vec3_all(vec3_magnitude(half_axis) * ROUNDING_SHARE));
}

/* Gets a triangle in its object's own space. */
typedef void triangle_visitor(void *user, uint32_t id, const stagedb_triangle *triangle);

/* Hands over, in no set order, every triangle of one object that a moving sphere touches, and maybe
 * others nearby. It needs no buffer, so any number of them take one walk. */
typedef struct near_query {
    const world_object *object;
    vec3 from, to;
    float radius;
    triangle_visitor *visit;
    void *user;
    uint32_t leaf_count; /* grows by the leaves that it looks into */
} near_query;

typedef void member_visitor(void *user, uint32_t object);

typedef struct collision_path {
    const char *name;
    /* These three are so short that they are whole queries, checks and hits included. Points come
     * by address, since every call that passes one on costs it a trip through memory. */
    bool (*cast_segment)(const collision_world *world, const vec3 *from, const vec3 *to,
                         const stagedb_filter *filter, stagedb_hit *hit);
    bool (*cast_ray)(const collision_world *world, const stagedb_ray *ray,
                     const stagedb_filter *filter, stagedb_hit *hit);
    size_t (*cast_rays)(const collision_world *world, const stagedb_ray *rays, size_t count,
                        const stagedb_filter *filter, bool *has_hit, stagedb_hit *hits);
    void (*cast_sphere)(hit_query *query);
    void (*cast_capsule)(hit_query *query, vec3 half_axis);
    void (*closest_point)(hit_query *query);
    void (*overlap_sphere)(list_query *query);
    void (*overlap_capsule)(capsule_overlap *query);
    void (*box_candidates)(list_query *query);
    void (*step_candidates)(list_query *query);
    void (*box_objects)(list_query *query);
    void (*visit_near)(near_query *query);
    /* Every member of a tree over objects that meets the box, and maybe others nearby. */
    void (*visit_members)(const tree *objects, const stagedb_box *box, member_visitor *visit,
                          void *user);
} collision_path;

extern const collision_path collision_path_avx2, collision_path_sse2, collision_path_neon,
    collision_path_scalar;

#endif

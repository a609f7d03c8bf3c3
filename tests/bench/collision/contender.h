/* One library in the collision benchmark: ours or a peer. */
#ifndef TESTS_BENCH_COLLISION_CONTENDER_H
#define TESTS_BENCH_COLLISION_CONTENDER_H

#include <stagedb/types.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BALL_RADIUS 0.25F
#define CAPSULE_HALF_LENGTH 0.5F /* of its axis, which is along z; its radius is the ball's */
#define MISSED 2.0F

typedef enum query_kind {
    QUERY_OVERLAP,
    QUERY_SWEEP,
    QUERY_SEGMENT,
    QUERY_LONG_RAY,
    QUERY_CAPSULE_OVERLAP,
    QUERY_CAPSULE_SWEEP,
    QUERY_SCATTERED_RAYS, /* these two are asked all in one call */
    QUERY_FANNED_RAYS,
    QUERY_KIND_COUNT,
} query_kind;

/* An overlap is at `from`. */
typedef struct probe {
    stagedb_vec3 from, to;
} probe;

/* The caller keeps the arrays, with room to read past the last position. */
typedef struct triangle_soup {
    const stagedb_vec3 *positions;
    const uint32_t *indices;
    uint32_t vertex_count, triangle_count;
} triangle_soup;

/* Gives the number of triangles overlapped, or a cast's fraction, or MISSED. */
typedef float answer_function(void *built, const probe *asked);

typedef void batch_function(void *built, const probe *asked, float *answers);

enum {
    MOST_WAYS = 6,
    BATCH_SIZE = 1024,
};

typedef struct contender {
    void *(*build)(const triangle_soup *soup);
    void (*destroy)(void *built);
    answer_function *answer[QUERY_KIND_COUNT]; /* NULL for an event that it sits out */
    batch_function *batch[MOST_WAYS]; /* its ways to cast BATCH_SIZE rays; the best counts */
} contender;

/* Ours builds a collider's block, but answers from a stagedb_pose. */
extern const contender stagedb_contender;
extern const contender bullet_contender;

/* Embree's releases have the same names, so each is loaded from a library that exports these. */
enum {
    EMBREE_MEDIUM,
    EMBREE_HIGH,
    EMBREE_QUALITIES,
};
extern const contender embree_contenders[EMBREE_QUALITIES];

#ifdef __cplusplus
}
#endif

#endif

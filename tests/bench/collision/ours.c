/* stagedb, through its public calls. Every hit is filled in whole, and every list is sorted. */
#include <stdlib.h>

#include <stagedb/collision.h>

#include "importer/bvh/bvh.h"
#include "tests/bench/collision/contender.h"

enum {
    CAPACITY = 4096,
};

/* A scene_mesh is the importer's to change, so its pointers are not const; the builder only reads.
 */
static void *writable(const void *pointer) {
    union {
        const void *read;
        void *write;
    } both = {pointer};
    return both.write;
}

static void *build(const triangle_soup *soup) {
    scene_mesh mesh = {
        .vertex_count = soup->vertex_count,
        .positions = writable(soup->positions),
        .triangle_count = soup->triangle_count,
        .indices = writable(soup->indices),
    };
    arena memory = {0};
    bvh_build(&memory, &mesh);
    arena *kept = ARENA_NEW(&memory, arena, 1);
    *kept = memory;
    return kept;
}

static void destroy(void *built) {
    arena memory = *(arena *)built;
    arena_release(&memory);
}

static float overlap(void *pose, const probe *asked) {
    stagedb_triangle_id found[CAPACITY];
    return (float)stagedb_overlap_sphere(pose, asked->from, BALL_RADIUS, NULL, found, CAPACITY);
}

static float sweep(void *pose, const probe *asked) {
    stagedb_hit hit;
    return stagedb_cast_sphere(pose, asked->from, asked->to, BALL_RADIUS, NULL, &hit) ? hit.fraction
                                                                                      : MISSED;
}

static float segment(void *pose, const probe *asked) {
    stagedb_hit hit;
    return stagedb_cast_segment(pose, asked->from, asked->to, NULL, &hit) ? hit.fraction : MISSED;
}

static const vec3 half_axis = {0, 0, CAPSULE_HALF_LENGTH};

static float capsule_overlap(void *pose, const probe *asked) {
    stagedb_triangle_id found[CAPACITY];
    return (float)stagedb_overlap_capsule(pose, asked->from, half_axis, BALL_RADIUS, NULL, found,
                                          CAPACITY);
}

static float capsule_sweep(void *pose, const probe *asked) {
    stagedb_hit hit;
    return stagedb_cast_capsule(pose, asked->from, asked->to, half_axis, BALL_RADIUS, NULL, &hit)
               ? hit.fraction
               : MISSED;
}

static void in_one_call(void *pose, const probe *asked, float *answers) {
    stagedb_ray rays[BATCH_SIZE];
    bool has_hit[BATCH_SIZE];
    stagedb_hit hits[BATCH_SIZE];
    for (int index = 0; index < BATCH_SIZE; index++) {
        vec3 from = asked[index].from;
        rays[index] = (stagedb_ray){from, vec3_subtract(asked[index].to, from), 1};
    }
    stagedb_cast_rays(pose, rays, BATCH_SIZE, NULL, has_hit, hits);
    for (int index = 0; index < BATCH_SIZE; index++) {
        answers[index] = has_hit[index] ? hits[index].fraction : MISSED;
    }
}

const contender stagedb_contender = {
    build,
    destroy,
    {overlap, sweep, segment, segment, capsule_overlap, capsule_sweep},
    {in_one_call}};

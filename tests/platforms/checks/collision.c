/* Every bit of the answers to seeded queries of every kind. */
#include <stagedb/collision.h>

#include "base/hash.h"
#include "base/random.h"
#include "base/vector.h"
#include "tests/platforms/platform.h"

enum {
    TRIALS = 400,
    RAY_COUNT = 20,
    CAPACITY = 64, /* too small for some lists, on purpose */
};

static vec3 near(vec3 point, float reach, random_source *random) {
    point.x += random_between(random, -reach, reach);
    point.y += random_between(random, -reach, reach);
    point.z += random_between(random, -reach, reach);
    return point;
}

/* Field by field, since a hit has padding. */
static uint64_t hash_hit(bool found, const stagedb_hit *hit, uint64_t hash) {
    if (!found) {
        return hash + 1;
    }
    const uint32_t ids[] = {hit->object, hit->triangle, hit->material, hit->is_back};
    const vec3 numbers[] = {hit->position, hit->normal, {hit->fraction, hit->distance, 0}};
    return hash_bytes(numbers, sizeof numbers, hash_bytes(ids, sizeof ids, hash));
}

static uint64_t hash_hits(const stagedb_pose *pose, const stagedb_step_shape *shape,
                          const stagedb_filter *filter, uint64_t hash) {
    stagedb_hit hit;
    vec3 from = shape->from;
    hash = hash_hit(stagedb_cast_segment(pose, from, shape->to, filter, &hit), &hit, hash);
    hash = hash_hit(stagedb_cast_ray(pose, from, vec3_subtract(shape->to, from), filter, &hit),
                    &hit, hash);
    hash = hash_hit(stagedb_cast_sphere(pose, from, shape->to, shape->radius, filter, &hit), &hit,
                    hash);
    return hash_hit(stagedb_closest_point(pose, from, INFINITY, filter, &hit), &hit, hash);
}

/* How many of a fan's rays, and of some others, get another answer in one call than alone. */
static uint64_t count_disagreements(const stagedb_pose *pose, const stagedb_step_shape *shape,
                                    const stagedb_filter *filter) {
    stagedb_ray rays[RAY_COUNT];
    random_source random = {2};
    for (int index = 0; index < RAY_COUNT; index++) {
        vec3 origin = index < RAY_COUNT / 2 ? shape->from : near(shape->from, 1, &random);
        rays[index] =
            (stagedb_ray){origin, vec3_subtract(near(shape->to, 0.03F, &random), origin), INFINITY};
    }
    bool has_hit[RAY_COUNT];
    stagedb_hit hits[RAY_COUNT], alone;
    stagedb_cast_rays(pose, rays, RAY_COUNT, filter, has_hit, hits);
    uint64_t count = 0;
    for (int index = 0; index < RAY_COUNT; index++) {
        bool found =
            stagedb_cast_ray(pose, rays[index].origin, rays[index].direction, filter, &alone);
        count += hash_hit(found, &alone, 0) != hash_hit(has_hit[index], &hits[index], 0);
    }
    return count;
}

static uint64_t hash_list(size_t count, const void *items, size_t item_size, uint64_t hash) {
    return hash_bytes(items, (count < CAPACITY ? count : CAPACITY) * item_size, hash + count);
}

static uint64_t hash_lists(const stagedb_pose *pose, const stagedb_step_shape *shape,
                           const stagedb_filter *filter, uint64_t hash) {
    stagedb_triangle_id found[CAPACITY];
    uint32_t objects[CAPACITY];
    stagedb_box box = {vec3_min(shape->from, shape->to), vec3_max(shape->from, shape->to)};
    size_t count =
        stagedb_overlap_sphere(pose, shape->center, shape->radius, filter, found, CAPACITY);
    hash = hash_list(count, found, sizeof *found, hash);
    count = stagedb_box_candidates(pose, box, filter, found, CAPACITY);
    hash = hash_list(count, found, sizeof *found, hash);
    count = stagedb_step_candidates(pose, shape, NULL, filter, found, CAPACITY);
    hash = hash_list(count, found, sizeof *found, hash);
    count = stagedb_box_objects(pose, box, filter, objects, CAPACITY);
    return hash_list(count, objects, sizeof *objects, hash);
}

static uint64_t hash_capsule(const stagedb_pose *pose, const stagedb_step_shape *shape,
                             vec3 half_axis, const stagedb_filter *filter, uint64_t hash) {
    stagedb_hit hit;
    hash = hash_hit(
        stagedb_cast_capsule(pose, shape->from, shape->to, half_axis, shape->radius, filter, &hit),
        &hit, hash);
    stagedb_triangle_id found[CAPACITY];
    size_t count = stagedb_overlap_capsule(pose, shape->center, half_axis, shape->radius, filter,
                                           found, CAPACITY);
    for (size_t index = 0; index < count && index < CAPACITY; index++) {
        hash = hash_hit(stagedb_triangle_closest_to_axis(pose, found[index], shape->center,
                                                         half_axis, filter, &hit),
                        &hit, hash);
    }
    return hash + count;
}

/* A third of the trials look at the whole stage, a third at one object, and a third in its space.
 */
static uint64_t hash_trial(const stagedb_pose *pose, int trial, random_source *random,
                           uint64_t hash) {
    stagedb_triangle_id aim;
    aim.object =
        random_below(random, stagedb_stage_describe(stagedb_pose_stage(pose))->object_count);
    aim.triangle = random_below(random, 150);
    stagedb_filter filter = STAGEDB_FILTER_INIT;
    filter.object = trial % 3 == 0 ? STAGEDB_NONE : aim.object;
    filter.flags |= trial % 3 == 2 ? STAGEDB_FILTER_LOCAL : 0;
    filter.flags |= trial % 4 == 0 ? STAGEDB_FILTER_CULL_BACK : 0;
    stagedb_triangle triangle;
    if (!stagedb_triangle_read(pose, aim, &filter, &triangle)) {
        return 0;
    }
    stagedb_step_shape shape;
    shape.from = near(triangle.corners[0], trial % 5 == 0 ? 20 : 1, random);
    shape.to = vec3_lerp(shape.from, triangle.corners[0], 1.5F);
    shape.to = trial % 2 == 0 ? shape.to : near(shape.to, 0.5F, random);
    shape.center = shape.to;
    shape.radius = random_between(random, 0.01F, 0.6F);
    const vec3 half_axes[] = {{0, 0, 0.5F},
                              vec3_subtract(triangle.corners[1], triangle.corners[0]),
                              vec3_scale(vec3_subtract(shape.to, shape.from), 0.1F),
                              vec3_subtract(shape.to, triangle.corners[2])};
    for (size_t index = 0; index < sizeof half_axes / sizeof *half_axes; index++) {
        hash = hash_capsule(pose, &shape, half_axes[index], &filter, hash);
    }
    hash += count_disagreements(pose, &shape, &filter);
    return hash_lists(pose, &shape, &filter,
                      hash_hits(pose, &shape, &filter, hash + triangle.exposed_edges));
}

static uint64_t hash_queries(stagedb_pose *pose) {
    random_source random = {1};
    uint64_t hash = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        stagedb_pose_set_time(pose, trial / 60.0);
        hash = hash_trial(pose, trial, &random, hash);
    }
    return hash;
}

const platform_check collision_check = {hash_queries, UINT64_C(0xcb6bea44b3edfaa0)};

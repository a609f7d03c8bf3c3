/* The collision queries on cases whose answers are known. */
#include <pthread.h>

#include "base/transform.h"
#include "runtime/collision/path.h"
#include "runtime/collision/query.h"
#include "runtime/collision/triangle.h"
#include "runtime/pose/pose.h"
#include "tests/support/awkward_scene.h"
#include "tests/support/suite.h"

#define assert_near(actual, ...)                                                                   \
    ck_assert_float_le(vec3_length(vec3_subtract(actual, (vec3){__VA_ARGS__})), 1e-5F)

static const vec3 above = {0.25F, 0.5F, 10};
static const vec3 below = {0.25F, 0.5F, -10};
static const stagedb_box everywhere = {{-INFINITY, -INFINITY, -INFINITY},
                                       {INFINITY, INFINITY, INFINITY}};

/* Floors of 32 triangles, 8 wide, at z = 0, 1, 2 and so on. */
static scene *build_floors(uint32_t count) {
    scene *source = build_scene(test_memory);
    uint32_t mesh = build_grid(source, 4, 8);
    for (uint32_t floor = 0; floor < count; floor++) {
        build_object(source, "Floor", mesh);
        source->objects.items[floor].local = translation_by((vec3){0, 0, (float)floor});
    }
    return source;
}

static uint32_t first_object(const stagedb_pose *pose, vec3 from, vec3 to,
                             const stagedb_filter *filter) {
    stagedb_hit hit = {.object = STAGEDB_NONE};
    stagedb_cast_segment(pose, from, to, filter, &hit);
    return hit.object;
}

START_TEST(a_hit_says_what_where_and_from_which_side) {
    scene *source = build_floors(1);
    build_material(source, "Unused", (vec3){0, 0, 0});
    paint_triangles(source, 0, 0, 32, build_material(source, "Ice", (vec3){0, 1, 1}));
    stagedb_pose *pose = open_scene_pose(source);
    stagedb_hit hit;
    ck_assert(stagedb_cast_segment(pose, above, below, NULL, &hit));
    ck_assert(hit.fraction == 0.5F && hit.distance == 10 && hit.material == 1 && !hit.is_back);
    assert_near(hit.position, 0.25F, 0.5F, 0);
    assert_near(hit.normal, 0, 0, 1);

    ck_assert(stagedb_cast_ray(pose, below, (vec3){0, 0, 2}, NULL, &hit));
    ck_assert(hit.fraction == 5 && hit.distance == 10 && hit.is_back);
    assert_near(hit.normal, 0, 0, -1);
    ck_assert(stagedb_cast_segment(pose, above, (vec3){0.25F, 0.5F, 0}, NULL, NULL));
    ck_assert(!stagedb_cast_segment(pose, above, (vec3){0.25F, 0.5F, 1e-3F}, NULL, NULL));
}
END_TEST

START_TEST(a_ray_of_a_fan_keeps_the_sign_of_its_own_zeros) {
    enum {
        COUNT = 16
    };
    stagedb_pose *pose = open_scene_pose(build_floors(1));
    stagedb_ray rays[COUNT];
    for (int index = 0; index < COUNT; index++) {
        rays[index] = (stagedb_ray){{index < COUNT / 2 ? 0.0F : -0.0F, 1, 5}, {-0.0F, 0, -1}, 10};
    }
    bool has_hit[COUNT];
    stagedb_hit hits[COUNT], alone;
    ck_assert_uint_eq(stagedb_cast_rays(pose, rays, COUNT, NULL, has_hit, hits), COUNT);
    for (int index = 0; index < COUNT; index++) {
        ck_assert(stagedb_cast_ray(pose, rays[index].origin, rays[index].direction, NULL, &alone));
        ck_assert_mem_eq(&hits[index].position, &alone.position, sizeof alone.position);
    }
}
END_TEST

START_TEST(a_sphere_meets_faces_edges_and_corners) {
    stagedb_pose *pose = open_scene_pose(build_floors(1));
    stagedb_hit hit;
    ck_assert(stagedb_cast_sphere(pose, above, below, 2, NULL, &hit));
    ck_assert_float_eq_tol(hit.distance, 8, 1e-5F);
    assert_near(hit.position, 0.25F, 0.5F, 0);

    ck_assert(stagedb_cast_sphere(pose, (vec3){7, 1, 10}, (vec3){7, 1, 0}, 5, NULL, &hit));
    ck_assert_float_eq_tol(hit.distance, 6, 1e-5F);
    assert_near(hit.position, 4, 1, 0);
    assert_near(hit.normal, 0.6F, 0, 0.8F);

    ck_assert(stagedb_cast_sphere(pose, (vec3){5, 6, 10}, (vec3){5, 6, 0}, 3, NULL, &hit));
    ck_assert_float_eq_tol(hit.distance, 8, 1e-5F);
    assert_near(hit.position, 4, 4, 0);

    vec3 at_rim = {4.5F, 0, 0.5F};
    ck_assert(stagedb_cast_sphere(pose, at_rim, at_rim, 1, NULL, &hit) && hit.fraction == 0);
    ck_assert(!stagedb_cast_sphere(pose, at_rim, at_rim, 0.7F, NULL, &hit));
}
END_TEST

START_TEST(a_sphere_that_stopped_at_an_edge_goes_no_further) {
    scene *source = build_scene(test_memory);
    const vec3 rail[3] = {{-100, 0, 0}, {100, 0, 0}, {0, 0, -50}};
    build_object(source, "Rail", build_triangles(source, rail, 1));
    stagedb_pose *pose = open_scene_pose(source);
    random_source random = {1};
    int misses = 0, misses_in_physics_1 = 0;
    for (int trial = 0; trial < 500; trial++) {
        vec3 to = {random_between(&random, -50, 50), 0, 0};
        vec3 from = vec3_add(random_point(&random, 2), (vec3){to.x, 0, 3});
        stagedb_hit hit;
        ck_assert(stagedb_cast_sphere(pose, from, to, 0.5F, NULL, &hit));
        from = vec3_lerp(from, to, hit.fraction);
        misses += !stagedb_cast_sphere(pose, from, to, 0.5F, NULL, NULL);
        misses_in_physics_1 +=
            !query_cast_sphere_as_physics_1(pose_collision(pose), from, to, 0.5F, NULL, NULL);
    }
    ck_assert_int_eq(misses, 0);
    ck_assert_int_gt(misses_in_physics_1, 0);
}
END_TEST

START_TEST(a_sphere_passes_a_line_that_it_is_only_near) {
    random_source random = {1};
    int hits = 0, hits_in_physics_1 = 0;
    for (int trial = 0; trial < 50; trial++) {
        scene *source = build_scene(test_memory);
        vec3 line[3] = {{0, 0, 0}, {0, 0, random_between(&random, 1, 3)}};
        line[2].z = random_between(&random, 4, 7);
        build_object(source, "Line", build_triangles(source, line, 1));
        stagedb_pose *pose = open_scene_pose(source);
        vec3 from = {0.45F, 0.45F, random_between(&random, 0, 1)}, to = {0.9F, 0.9F, 1};
        hits += stagedb_cast_sphere(pose, from, to, 0.5F, NULL, NULL);
        hits_in_physics_1 +=
            query_cast_sphere_as_physics_1(pose_collision(pose), from, to, 0.5F, NULL, NULL);
    }
    ck_assert_int_eq(hits, 0);
    ck_assert_int_gt(hits_in_physics_1, 0);
}
END_TEST

START_TEST(a_capsule_meets_faces_edges_and_corners) {
    stagedb_pose *pose = open_scene_pose(build_floors(1));
    const struct {
        vec3 from, to, half_axis;
        float distance;
        vec3 position, normal;
    } cases[] = {
        {{1, 2, 9}, {1, 2, 0}, {0, 0, 2}, 6, {1, 2, 0}, {0, 0, 1}},    /* a foot on the face */
        {{1, 2, -9}, {1, 2, 0}, {1, 0, -2}, 6, {0, 2, 0}, {0, 0, -1}}, /* a tilted head */
        {{9, 1, 1}, {0, 1, 1}, {0, 0, 2}, 4, {4, 1, 0}, {1, 0, 0}},    /* a side on an edge */
        {{9, 1, 2.8F}, {0, 1, 2.8F}, {0, 0, 2}, 4.4F, {4, 1, 0}, {0.6F, 0, 0.8F}}, /* a foot on it
                                                                                    */
        {{9, 4.8F, 1}, {0, 4.8F, 1}, {0, 0, 2}, 4.4F, {4, 4, 0}, {0.6F, 0.8F, 0}}, /* a side on a
                                                                                      corner */
        {{4, 1, 9}, {4, 1, 0}, {4, 0, -3}, 7.75F, {4, 1, 0}, {0.6F, 0, 0.8F}}, /* a leaning side */
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        stagedb_hit hit;
        ck_assert(stagedb_cast_capsule(pose, cases[index].from, cases[index].to,
                                       cases[index].half_axis, 1, NULL, &hit));
        ck_assert_float_eq_tol(hit.distance, cases[index].distance, 1e-5F);
        assert_near(vec3_subtract(hit.position, cases[index].position), 0, 0, 0);
        assert_near(vec3_subtract(hit.normal, cases[index].normal), 0, 0, 0);
        ck_assert(hit.is_back == (cases[index].from.z < 0));
    }
}
END_TEST

/* Neither of its ends is near the floor, nor is an edge near its axis. */
START_TEST(a_capsule_through_a_face_touches_it_and_is_told_the_way_out) {
    stagedb_pose *pose = open_scene_pose(build_floors(1));
    const vec3 center = {0.4F, 1, 1}, half_axis = {0, 0, 3};
    stagedb_hit hit;
    ck_assert(stagedb_cast_capsule(pose, center, above, half_axis, 0.1F, NULL, &hit));
    ck_assert(hit.fraction == 0);
    stagedb_triangle_id id;
    ck_assert_uint_eq(stagedb_overlap_capsule(pose, center, half_axis, 0.1F, NULL, &id, 1), 1);
    ck_assert(stagedb_triangle_closest_to_axis(pose, id, center, half_axis, NULL, &hit));
    ck_assert_float_eq(hit.distance, -2);
    assert_near(hit.position, 0.4F, 1, 0);
    assert_near(hit.normal, 0, 0, 1);

    stagedb_filter fronts = STAGEDB_FILTER_INIT;
    fronts.flags = STAGEDB_FILTER_CULL_BACK;
    const vec3 sunk = {0.4F, 1, -1};
    ck_assert_uint_eq(stagedb_overlap_capsule(pose, center, half_axis, 0.1F, &fronts, NULL, 0), 1);
    ck_assert_uint_eq(stagedb_overlap_capsule(pose, sunk, half_axis, 0.1F, &fronts, NULL, 0), 0);
    ck_assert(stagedb_cast_capsule(pose, above, below, half_axis, 0.1F, &fronts, NULL));
    ck_assert(!stagedb_cast_capsule(pose, below, above, half_axis, 0.1F, &fronts, NULL));
}
END_TEST

/* The rail is 200 long, and the capsule closes on it by 1 in 10,000. */
START_TEST(a_capsule_that_grazes_an_edge_stops_where_it_meets_it) {
    scene *source = build_scene(test_memory);
    const vec3 rail[3] = {{-100, 0, 0}, {100, 0, 0}, {0, 0, -50}};
    build_object(source, "Rail", build_triangles(source, rail, 1));
    stagedb_pose *pose = open_scene_pose(source);
    for (int start = -90; start < -10; start++) {
        vec3 from = {(float)start, 0, 1.505F}, to = {(float)start + 100, 0, 1.495F};
        stagedb_hit hit;
        ck_assert(stagedb_cast_capsule(pose, from, to, (vec3){0, 0, 1}, 0.5F, NULL, &hit));
        ck_assert_float_eq_tol(hit.fraction, 0.5F, 0.01F);
    }
}
END_TEST

START_TEST(a_capsule_finds_a_moving_object_where_it_is) {
    scene *source = build_floors(2);
    build_key(source, 1, 0, (vec3){0, 0, 1});
    build_key(source, 1, 2, (vec3){0, 0, 5});
    stagedb_pose *pose = open_scene_pose(source);
    const vec3 half_axis = {0, 0, 2};
    stagedb_pose_set_time(pose, 1);
    stagedb_hit hit;
    ck_assert(stagedb_cast_capsule(pose, above, below, half_axis, 1, NULL, &hit));
    ck_assert_uint_eq(hit.object, 1);
    ck_assert_float_eq_tol(hit.distance, 4, 1e-5F);
    ck_assert_uint_gt(
        stagedb_overlap_capsule(pose, (vec3){0, 0, 5.9F}, half_axis, 1, NULL, NULL, 0), 0);
    stagedb_filter local = {sizeof local, UINT32_MAX, STAGEDB_FILTER_LOCAL, 1, STAGEDB_NONE};
    ck_assert(stagedb_cast_capsule(pose, above, below, half_axis, 1, &local, &hit));
    ck_assert_float_eq_tol(hit.distance, 7, 1e-5F);
}
END_TEST

START_TEST(a_triangles_closest_point_names_its_feature) {
    const vec3 corners[3] = {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}};
    const struct {
        vec3 point;
        triangle_feature feature;
        uint32_t index;
    } cases[] = {
        {{1, 1, 3}, TRIANGLE_FACE, 0},    {{2, 0, 3}, TRIANGLE_FACE, 0},
        {{2, -1, 0}, TRIANGLE_EDGE, 0},   {{3, 3, 1}, TRIANGLE_EDGE, 1},
        {{-1, 2, 0}, TRIANGLE_EDGE, 2},   {{-1, -1, 0}, TRIANGLE_VERTEX, 0},
        {{6, -1, 0}, TRIANGLE_VERTEX, 1}, {{0, 6, -1}, TRIANGLE_VERTEX, 2},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        triangle_point nearest = triangle_closest_point(corners, cases[index].point);
        ck_assert_int_eq(nearest.feature, cases[index].feature);
        ck_assert_uint_eq(nearest.index, cases[index].index);
        ck_assert(nearest.is_back == (cases[index].point.z < 0));
    }
}
END_TEST

START_TEST(a_filter_chooses_layers_sensors_and_objects) {
    scene *source = build_floors(4);
    source->objects.items[1].layers = 2;
    source->objects.items[3].role = STAGEDB_ROLE_GOAL;
    stagedb_pose *pose = open_scene_pose(source);
    const uint32_t all = UINT32_MAX;
    const uint32_t none = STAGEDB_NONE;
    const struct {
        stagedb_filter filter;
        uint32_t first;
    } cases[] = {
        {STAGEDB_FILTER_INIT, 2},
        {{sizeof(stagedb_filter), 2, 0, none, none}, 1},
        {{sizeof(stagedb_filter), 4, 0, none, none}, none},
        {{sizeof(stagedb_filter), all, STAGEDB_FILTER_SENSORS, none, none}, 3},
        {{sizeof(stagedb_filter), all, STAGEDB_FILTER_NO_SOLIDS, none, 3}, none},
        {{sizeof(stagedb_filter), all, 0, 0, none}, 0},
        {{sizeof(stagedb_filter), all, 0, 99, none}, none},
        {{sizeof(stagedb_filter), all, 0, none, 2}, 1},
        {{sizeof(stagedb_filter), all, STAGEDB_FILTER_LOCAL, none, none}, none},
        {{offsetof(stagedb_filter, object), all, 0, 0, 2}, 2}, /* from an older header */
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        ck_assert_uint_eq(first_object(pose, above, below, &cases[index].filter),
                          cases[index].first);
    }
    stagedb_pose_set_enabled(pose, 2, false, NULL);
    ck_assert_uint_eq(first_object(pose, above, below, NULL), 1);
    stagedb_pose_set_enabled(pose, 2, true, NULL);
    ck_assert_uint_eq(first_object(pose, above, below, NULL), 2);
}
END_TEST

START_TEST(a_local_query_ignores_the_pose) {
    stagedb_pose *pose = open_scene_pose(build_floors(3));
    stagedb_filter filter = STAGEDB_FILTER_INIT;
    filter.object = 2;
    filter.flags = STAGEDB_FILTER_LOCAL;
    stagedb_hit hit;
    ck_assert(stagedb_closest_point(pose, above, INFINITY, &filter, &hit));
    ck_assert(hit.object == 2 && hit.distance == 10);
    stagedb_triangle_id id;
    ck_assert_uint_eq(stagedb_overlap_sphere(pose, hit.position, 0.01F, &filter, &id, 1), 1);
    ck_assert(stagedb_triangle_closest_point(pose, id, above, &filter, &hit) && hit.distance == 10);
    ck_assert(stagedb_triangle_closest_point(pose, id, above, NULL, &hit) && hit.distance == 8);
    ck_assert(
        !stagedb_triangle_closest_point(pose, (stagedb_triangle_id){2, 32}, above, NULL, &hit));
    ck_assert(
        !stagedb_triangle_closest_point(pose, (stagedb_triangle_id){3, 0}, above, NULL, &hit));
}
END_TEST

START_TEST(a_mirrored_floor_still_faces_up) {
    scene *source = build_floors(1);
    source->objects.items[0].local.rows[0][0] = _i == 0 ? 1 : -1;
    stagedb_pose *pose = open_scene_pose(source);
    stagedb_filter cull = STAGEDB_FILTER_INIT;
    cull.flags = STAGEDB_FILTER_CULL_BACK;
    stagedb_hit hit;
    ck_assert(stagedb_cast_segment(pose, above, below, &cull, &hit) && !hit.is_back);
    ck_assert(!stagedb_cast_segment(pose, below, above, &cull, &hit));
    ck_assert(stagedb_cast_sphere(pose, above, below, 1, &cull, &hit) && !hit.is_back);
    ck_assert(!stagedb_cast_sphere(pose, below, above, 1, &cull, &hit));
    ck_assert_uint_eq(stagedb_overlap_sphere(pose, above, 20, &cull, NULL, 0), 32);
    ck_assert_uint_eq(stagedb_overlap_sphere(pose, below, 20, &cull, NULL, 0), 0);

    stagedb_triangle read;
    for (stagedb_triangle_id id = {0, 0}; stagedb_triangle_read(pose, id, NULL, &read);
         id.triangle++) {
        assert_near(
            vec3_normalize(triangle_cross(read.corners[0], read.corners[1], read.corners[2])), 0, 0,
            1);
        for (int edge = 0; edge < 3; edge++) {
            vec3 middle = vec3_lerp(read.corners[edge], read.corners[(edge + 1) % 3], 0.5F);
            ck_assert((read.exposed_edges >> edge & 1) == (vec3_magnitude(middle) == 4));
        }
    }
}
END_TEST

START_TEST(a_small_buffer_gets_the_lowest_ids_and_the_full_count) {
    stagedb_pose *pose = open_scene_pose(build_floors(40));
    for (size_t capacity = 1; capacity <= 40; capacity++) {
        stagedb_triangle_id *found = ARENA_NEW(test_memory, stagedb_triangle_id, capacity);
        uint32_t *objects = ARENA_NEW(test_memory, uint32_t, capacity);
        ck_assert_uint_eq(stagedb_box_candidates(pose, everywhere, NULL, found, capacity), 1280);
        ck_assert_uint_eq(stagedb_box_objects(pose, everywhere, NULL, objects, capacity), 40);
        for (size_t index = 0; index < capacity; index++) {
            ck_assert(found[index].object == index / 32 && found[index].triangle == index % 32);
            ck_assert_uint_eq(objects[index], index);
        }
    }
}
END_TEST

START_TEST(a_step_lists_only_what_is_above_an_id) {
    stagedb_pose *pose = open_scene_pose(build_floors(3));
    stagedb_step_shape shape = {{-3, -3, 2}, 0.5F, above, below};
    stagedb_triangle_id all[16];
    size_t count = stagedb_step_candidates(pose, &shape, NULL, NULL, all, 16);
    ck_assert_uint_eq(count, 8); /* both halves of three pierced cells, and of the sphere's */
    for (size_t index = 0; index < count; index++) {
        stagedb_triangle_id rest[16];
        size_t left = count - index - 1;
        ck_assert_uint_eq(stagedb_step_candidates(pose, &shape, &all[index], NULL, rest, 16), left);
        ck_assert_mem_eq(rest, &all[index + 1], left * sizeof *rest);
    }
}
END_TEST

START_TEST(a_query_that_is_not_numbers_finds_nothing) {
    stagedb_pose *pose = open_scene_pose(build_floors(2));
    const float wrong[] = {NAN, INFINITY, -1e30F};
    vec3 point = {0, 0, wrong[_i]};
    ck_assert(!stagedb_cast_segment(pose, above, point, NULL, NULL));
    ck_assert(!stagedb_cast_ray(pose, point, above, NULL, NULL));
    ck_assert(!stagedb_cast_ray(pose, vec3_all(0), vec3_all(0), NULL, NULL));
    ck_assert(!stagedb_cast_sphere(pose, above, below, wrong[_i], NULL, NULL));
    ck_assert(!stagedb_cast_capsule(pose, above, below, point, 1, NULL, NULL));
    ck_assert(!stagedb_cast_capsule(pose, above, below, above, wrong[_i], NULL, NULL));
    ck_assert_uint_eq(stagedb_overlap_capsule(pose, above, point, 1, NULL, NULL, 0), 0);
    ck_assert(!stagedb_closest_point(pose, point, INFINITY, NULL, NULL));
    ck_assert_uint_eq(stagedb_overlap_sphere(pose, above, wrong[_i], NULL, NULL, 0), 0);
    ck_assert_uint_eq(
        stagedb_box_candidates(pose, (stagedb_box){point, vec3_all(-9)}, NULL, NULL, 0), 0);
    ck_assert(stagedb_cast_segment(pose, above, (vec3){0, 0, -1e17F}, NULL, NULL));
}
END_TEST

/* A closed box whose sides are grids, with their corners shaken so that nothing is flat. */
static uint32_t build_rough_shell(scene *source) {
    const uint32_t grid = build_grid(source, 8, 2);
    const scene_mesh side = source->meshes.items[grid];
    size_t per_side = 3 * (size_t)side.triangle_count;
    vec3 *corners = ARENA_NEW(test_memory, vec3, 6 * per_side);
    for (size_t index = 0; index < 6 * per_side; index++) {
        vec3 flat = side.positions[side.indices[index % per_side]];
        flat.z = index / per_side % 2 == 0 ? 1 : -1;
        int turn = (int)(index / per_side / 2);
        vec3 point = {vec3_axis(flat, turn), vec3_axis(flat, (turn + 1) % 3),
                      vec3_axis(flat, (turn + 2) % 3)};
        random_source of_point = {(uint64_t)(vec3_dot(point, (vec3){4, 64, 1024}) + 2048)};
        corners[index] = vec3_add(point, random_point(&of_point, 0.05F));
    }
    return build_triangles(source, corners, 6 * side.triangle_count);
}

START_TEST(no_ray_leaves_a_closed_shell_through_a_corner_or_an_edge) {
    const pose_kind kinds[] = {POSE_IDENTITY, POSE_MIRRORED, POSE_SHEARED, POSE_FAR_AWAY};
    random_source random = {1};
    scene *source = build_scene(test_memory);
    build_object(source, "Shell", build_rough_shell(source));
    source->objects.items[0].local = awkward_transform(kinds[_i], &random);
    stagedb_pose *pose = open_scene_pose(source);
    int leaks = 0;
    stagedb_triangle aim;
    for (uint32_t shot = 0;
         stagedb_triangle_read(pose, (stagedb_triangle_id){0, shot / 30}, NULL, &aim); shot++) {
        vec3 from = transform_point(stagedb_pose_world(pose, 0), random_point(&random, 0.5F));
        float along = shot % 2 == 0 ? 0 : random_between(&random, 0, 1);
        vec3 target = vec3_lerp(aim.corners[shot % 3], aim.corners[(shot + 1) % 3], along);
        leaks += !stagedb_cast_ray(pose, from, vec3_subtract(target, from), NULL, NULL);
        leaks += !stagedb_cast_sphere(pose, from, vec3_lerp(from, target, 2), 1e-9F, NULL, NULL);
        leaks += !stagedb_cast_sphere(pose, from, vec3_lerp(from, target, 2), 0.02F, NULL, NULL);
        vec3 half_axis =
            vec3_scale(shot % 4 < 2 ? vec3_subtract(target, from) : aim.corners[0], 1e-7F);
        leaks +=
            !stagedb_cast_capsule(pose, from, vec3_lerp(from, target, 2), half_axis, 0, NULL, NULL);
    }
    ck_assert_int_eq(leaks, 0);
}
END_TEST

static scene *build_swarm(uint32_t count, random_source *random) {
    scene *source = build_scene(test_memory);
    uint32_t mesh = build_box(source, (vec3){1, 1, 1});
    for (uint32_t object = 0; object < count; object++) {
        build_object(source, "Box", mesh);
        source->objects.items[object].local = translation_by(random_point(random, 40));
        for (int key = 0; key < 3 && object % 10 == 0; key++) {
            build_key(source, object, (float)key, random_point(random, key == 2 ? 400 : 40));
        }
    }
    return source;
}

/* Keys and overrides take objects across the trees and off their grids. */
START_TEST(every_object_is_found_where_it_has_moved_to) {
    const uint32_t count = 600;
    random_source random = {2};
    stagedb_pose *pose = open_scene_pose(build_swarm(count, &random));
    int lost = 0;
    for (int frame = 0; frame < 40; frame++) {
        stagedb_pose_set_time(pose, frame / 16.0);
        stagedb_transform thrown = translation_by(random_point(&random, 10 * (float)frame));
        stagedb_pose_override(pose, random_below(&random, count), &thrown, NULL);
        for (uint32_t object = 0; object < count; object++) {
            vec3 center = transform_column(stagedb_pose_world(pose, object), 3);
            uint32_t found[8];
            size_t found_count =
                stagedb_box_objects(pose, box_around(center, vec3_all(0)), NULL, found, 8);
            bool is_listed = false;
            for (size_t index = 0; index < found_count && index < 8; index++) {
                is_listed = is_listed || found[index] == object;
            }
            lost += !is_listed || !stagedb_cast_segment(
                                      pose, center, vec3_add(center, vec3_all(0.6F)), NULL, NULL);
        }
    }
    ck_assert_int_eq(lost, 0);
}
END_TEST

typedef struct worker {
    const stagedb_pose *pose;
    double sum;
} worker;

static void *ask_many(void *argument) {
    worker *self = argument;
    random_source random = {3};
    for (int trial = 0; trial < 2000; trial++) {
        vec3 from = random_point(&random, 40);
        stagedb_hit hit = {0};
        stagedb_cast_sphere(self->pose, from, random_point(&random, 40), 1, NULL, &hit);
        self->sum +=
            hit.distance + (double)stagedb_overlap_sphere(self->pose, from, 5, NULL, NULL, 0);
    }
    return NULL;
}

START_TEST(threads_share_a_pose) {
    stagedb_pose *pose = open_scene_pose(build_swarm(300, &(random_source){4}));
    pose_note_time(pose, 0.5); /* as a simulation leaves it, for the first query to catch up */
    worker alone = {pose, 0};
    worker workers[] = {alone, alone, alone};
    pthread_t threads[3];
    for (int index = 0; index < 3; index++) {
        ck_assert_int_eq(pthread_create(&threads[index], NULL, ask_many, &workers[index]), 0);
    }
    ask_many(&alone);
    for (int index = 0; index < 3; index++) {
        pthread_join(threads[index], NULL);
        ck_assert(workers[index].sum == alone.sum && alone.sum > 0);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_hit_says_what_where_and_from_which_side);
    tcase_add_test(tests, a_ray_of_a_fan_keeps_the_sign_of_its_own_zeros);
    tcase_add_test(tests, a_sphere_meets_faces_edges_and_corners);
    tcase_add_test(tests, a_sphere_that_stopped_at_an_edge_goes_no_further);
    tcase_add_test(tests, a_sphere_passes_a_line_that_it_is_only_near);
    tcase_add_test(tests, a_capsule_meets_faces_edges_and_corners);
    tcase_add_test(tests, a_capsule_through_a_face_touches_it_and_is_told_the_way_out);
    tcase_add_test(tests, a_capsule_that_grazes_an_edge_stops_where_it_meets_it);
    tcase_add_test(tests, a_capsule_finds_a_moving_object_where_it_is);
    tcase_add_test(tests, a_triangles_closest_point_names_its_feature);
    tcase_add_test(tests, a_filter_chooses_layers_sensors_and_objects);
    tcase_add_test(tests, a_local_query_ignores_the_pose);
    tcase_add_loop_test(tests, a_mirrored_floor_still_faces_up, 0, 2);
    tcase_add_test(tests, a_small_buffer_gets_the_lowest_ids_and_the_full_count);
    tcase_add_test(tests, a_step_lists_only_what_is_above_an_id);
    tcase_add_loop_test(tests, a_query_that_is_not_numbers_finds_nothing, 0, 3);
    tcase_add_loop_test(tests, no_ray_leaves_a_closed_shell_through_a_corner_or_an_edge, 0, 4);
    tcase_add_test(tests, every_object_is_found_where_it_has_moved_to);
    tcase_add_test(tests, threads_share_a_pose);
}

/* Time, controllers and world-space triangles. */
#include <stagedb/collision.h>

#include "base/hash.h"
#include "base/macros.h"
#include "base/random.h"
#include "base/transform.h"
#include "runtime/collision/world.h"
#include "runtime/pose/pose.h"
#include "tests/support/counting_allocator.h"
#include "tests/support/scene_builder.h"
#include "tests/support/suite.h"

/* The sample scene's objects. */
enum {
    FLOOR,
    LIFT,
    BUMPER,
    SPAWN,
    CRATE,
    GOAL,
    LEFT_HALF,
    RIGHT_HALF,
    OBJECT_COUNT
};

static vec3 position(const stagedb_pose *pose, uint32_t object) {
    return transform_column(stagedb_pose_world(pose, object), 3);
}

#define assert_near(got, x, y, z)                                                                  \
    ck_assert_float_lt(vec3_length(vec3_subtract(got, (vec3){x, y, z})), 1e-5F)

static stagedb_pose *sample_pose(void) {
    return open_scene_pose(build_sample_scene(test_memory));
}

/* One object that rises by 10 in `duration`. */
static stagedb_pose *riser(stagedb_loop loop, float duration) {
    scene *source = build_scene(test_memory);
    build_object(source, "Riser", STAGEDB_NONE);
    source->objects.items[0].loop = loop;
    build_key(source, 0, 0, (vec3){0, 0, 0});
    build_key(source, 0, duration, (vec3){0, 0, 10});
    return open_scene_pose(source);
}

static float height_at(stagedb_pose *pose, double seconds) {
    stagedb_pose_set_time(pose, seconds);
    return position(pose, 0).z;
}

/* What a ray straight down meets first. */
static uint32_t object_below(const stagedb_pose *pose, float x, float y) {
    stagedb_hit hit = {.object = STAGEDB_NONE};
    stagedb_cast_ray(pose, (vec3){x, y, 50}, (vec3){0, 0, -1}, NULL, &hit);
    return hit.object;
}

START_TEST(the_rest_pose_is_not_that_of_time_zero) {
    stagedb_pose *pose = sample_pose();
    assert_near(position(pose, SPAWN), 3, 0, 3);
    stagedb_pose_set_time(pose, 0);
    assert_near(position(pose, SPAWN), 3, 0, 2);
    stagedb_pose_reset(pose);
    assert_near(position(pose, SPAWN), 3, 0, 3);
}
END_TEST

START_TEST(children_ride_on_their_parents) {
    stagedb_pose *pose = sample_pose();
    stagedb_pose_set_time(pose, 1.75);
    assert_near(position(pose, BUMPER), 1, 0, 3);
    assert_near(transform_column(stagedb_pose_local(pose, BUMPER), 3), 0, 2, 0);
    ck_assert_uint_eq(object_below(pose, 1, 0), BUMPER);
    ck_assert_uint_eq(object_below(pose, 3, 2), FLOOR);
}
END_TEST

START_TEST(each_loop_goes_on_in_its_own_way) {
    const double times[] = {-0.5, 0, 0.5, 2, 2.5, 4, 4.5, 1e15 + 0.5, NAN, INFINITY};
    const float heights[][COUNT_OF(times)] = {
        [STAGEDB_LOOP_REPEAT] = {7.5F, 0, 2.5F, 10, 2.5F, 0, 2.5F, 2.5F, 0, 0},
        [STAGEDB_LOOP_PING_PONG] = {2.5F, 0, 2.5F, 10, 7.5F, 0, 2.5F, 2.5F, 0, 0},
        [STAGEDB_LOOP_ONCE] = {0, 0, 2.5F, 10, 10, 10, 10, 10, 0, 0},
    };
    stagedb_pose *pose = riser((stagedb_loop)_i, 2);
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        ck_assert_float_eq(height_at(pose, times[i]), heights[_i][i]);
    }
}
END_TEST

START_TEST(a_loop_that_no_float_can_time_does_not_drift) {
    const double lap = 40.0 / 24;
    stagedb_pose *pose = riser(STAGEDB_LOOP_REPEAT, (float)lap);
    ck_assert_float_eq_tol(height_at(pose, 1e8 * lap + lap / 4), 2.5F, 1e-4F);
    ck_assert_float_eq(height_at(pose, 1.6666667), 10);
}
END_TEST

START_TEST(a_pose_does_not_depend_on_the_times_before) {
    scene *source = build_scene(test_memory);
    random_source random = {7};
    build_object(source, "Jumper", STAGEDB_NONE);
    for (int i = 0; i < 40; i++) {
        float time = floorf((float)i * 0.7F) / 8; /* some keys share theirs */
        build_key(source, 0, time, (vec3){0, 0, random_between(&random, -9, 9)});
    }
    stagedb_pose *stepped = open_scene_pose(source), *fresh = open_scene_pose(source);
    double seconds = 0;
    for (int i = 0; i < 500; i++) {
        seconds += ((double)random_below(&random, 9) - 3) / 32;
        stagedb_pose_reset(fresh);
        ck_assert_float_eq(height_at(stepped, seconds), height_at(fresh, seconds));
    }
}
END_TEST

START_TEST(keys_at_one_time_make_a_step) {
    stagedb_pose *pose = riser(STAGEDB_LOOP_REPEAT, 0);
    ck_assert_float_eq(height_at(pose, -1), 0);
    ck_assert_float_eq(height_at(pose, 3), 10);
}
END_TEST

/* Its last quaternion is the negative of its first. */
START_TEST(a_whole_turn_has_no_jump_where_it_loops) {
    scene *source = build_scene(test_memory);
    build_object(source, "Wheel", STAGEDB_NONE);
    for (int i = 0; i <= 24; i++) {
        float half_angle = (float)(M_PI * i / 24);
        build_key(source, 0, (float)i / 24, (vec3){0, 0, 0})->rotation =
            (stagedb_quaternion){0, 0, sinf(half_angle), cosf(half_angle)};
    }
    stagedb_pose *pose = open_scene_pose(source);
    for (int step = 0; step < 250; step++) {
        double seconds = 1e6 + step / 100.0;
        stagedb_pose_set_time(pose, seconds);
        vec3 spoke = transform_column(stagedb_pose_world(pose, 0), 0);
        ck_assert_double_eq_tol(spoke.x, cos(2 * M_PI * seconds), 2e-4);
        ck_assert_double_eq_tol(spoke.y, sin(2 * M_PI * seconds), 2e-4);
    }
}
END_TEST

START_TEST(a_key_shears_then_scales_then_turns_then_moves) {
    scene *source = build_scene(test_memory);
    stagedb_key *key =
        build_key(source, build_object(source, "A", STAGEDB_NONE), 0, (vec3){1, 0, 0});
    key->shear = (vec3){1, 2, 3};
    key->scale = (vec3){2, 3, -1};
    key->rotation = (stagedb_quaternion){0.5F, 0.5F, 0.5F, 0.5F}; /* x to y, y to z, z to x */
    stagedb_pose *pose = open_scene_pose(source);
    stagedb_pose_set_time(pose, 0);
    /* (1, 1, 1) to (4, 4, 1) to (8, 12, -1) to (-1, 8, 12) */
    assert_near(transform_point(stagedb_pose_world(pose, 0), (vec3){1, 1, 1}), 0, 8, 12);
}
END_TEST

START_TEST(an_override_holds_until_it_is_cleared) {
    stagedb_pose *pose = sample_pose();
    stagedb_transform held = translation_by((vec3){30, 0, 0});
    ck_assert_int_eq(stagedb_pose_override(pose, LIFT, &held, NULL), STAGEDB_OK);
    ck_assert_uint_eq(object_below(pose, 30, 2), BUMPER);
    stagedb_pose_set_time(pose, 1);
    assert_near(position(pose, SPAWN), 30, 0, 2);

    ck_assert_int_eq(stagedb_pose_override(pose, LIFT, NULL, NULL), STAGEDB_OK);
    assert_near(position(pose, SPAWN), 3, 0, 4);
    ck_assert_uint_eq(object_below(pose, 30, 2), STAGEDB_NONE);
}
END_TEST

START_TEST(an_overridden_child_still_rides) {
    stagedb_pose *pose = sample_pose();
    stagedb_transform held = translation_by((vec3){0, 0, 7});
    stagedb_pose_override(pose, SPAWN, &held, NULL);
    stagedb_pose_set_time(pose, 1);
    assert_near(position(pose, SPAWN), 3, 0, 9);
    assert_near(position(pose, BUMPER), 3, 2, 2);
}
END_TEST

START_TEST(switching_off_takes_the_children_along) {
    stagedb_pose *pose = sample_pose();
    stagedb_pose_set_enabled(pose, SPAWN, false, NULL);
    stagedb_pose_set_enabled(pose, LIFT, false, NULL);
    ck_assert(!stagedb_pose_is_active(pose, BUMPER) && stagedb_pose_is_active(pose, CRATE));
    ck_assert_uint_eq(object_below(pose, 3, 2), FLOOR);

    stagedb_pose_set_time(pose, 1.75);
    stagedb_pose_set_enabled(pose, LIFT, true, NULL);
    ck_assert_uint_eq(object_below(pose, 1, 0), BUMPER);
    ck_assert(!stagedb_pose_is_active(pose, SPAWN));
}
END_TEST

START_TEST(fragments_take_the_place_of_what_breaks) {
    stagedb_pose *pose = sample_pose();
    ck_assert(!stagedb_pose_is_active(pose, LEFT_HALF));
    ck_assert_uint_eq(object_below(pose, -3.25F, 0), CRATE);

    ck_assert_int_eq(stagedb_pose_set_broken(pose, CRATE, true, NULL), STAGEDB_OK);
    ck_assert(!stagedb_pose_is_active(pose, CRATE));
    ck_assert_uint_eq(object_below(pose, -3.25F, 0), LEFT_HALF);
    stagedb_transform flung = translation_by((vec3){0, -20, 0});
    stagedb_pose_override(pose, RIGHT_HALF, &flung, NULL);
    ck_assert_uint_eq(object_below(pose, -2.75F, -20), RIGHT_HALF);

    stagedb_pose_set_enabled(pose, CRATE, false, NULL);
    ck_assert_uint_eq(object_below(pose, -3.25F, 0), FLOOR);
    stagedb_pose_reset(pose);
    ck_assert_uint_eq(object_below(pose, -3.25F, 0), CRATE);
    ck_assert_uint_eq(object_below(pose, -2.75F, -20), STAGEDB_NONE);
}
END_TEST

START_TEST(what_a_broken_object_holds_stays) {
    scene *source = build_sample_scene(test_memory);
    source->objects.items[GOAL].parent = CRATE;
    stagedb_pose *pose = open_scene_pose(source);
    ck_assert_int_eq(stagedb_pose_set_broken(pose, CRATE, true, NULL), STAGEDB_OK);
    ck_assert(stagedb_pose_is_active(pose, GOAL));
}
END_TEST

START_TEST(wrong_arguments_are_refused) {
    stagedb_pose *pose = sample_pose();
    stagedb_transform lost = translation_by((vec3){NAN, 0, 0});
    const stagedb_status statuses[] = {
        stagedb_pose_override(pose, LIFT, &lost, NULL),
        stagedb_pose_override(pose, OBJECT_COUNT, NULL, NULL),
        stagedb_pose_set_enabled(pose, OBJECT_COUNT, false, NULL),
        stagedb_pose_set_broken(pose, OBJECT_COUNT, true, NULL),
        stagedb_pose_set_broken(pose, LIFT, true, NULL),
        stagedb_pose_create(stagedb_pose_stage(pose), NULL, NULL, NULL),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        ck_assert_int_eq(statuses[i], STAGEDB_ERROR_ARGUMENT);
    }
    assert_near(position(pose, LIFT), 3, 0, 1);
    ck_assert_ptr_null(stagedb_pose_world(pose, OBJECT_COUNT));
    ck_assert(!stagedb_pose_is_active(pose, OBJECT_COUNT));
}
END_TEST

START_TEST(triangles_face_outwards_under_a_mirror) {
    stagedb_pose *pose = sample_pose();
    uint32_t object = _i == 0 ? LIFT : BUMPER;
    uint32_t mesh = stagedb_stage_object(stagedb_pose_stage(pose), object)->mesh;
    ck_assert(stagedb_pose_is_mirrored(pose, object) == (object == BUMPER));

    vec3 corners[5][3];
    uint32_t first = 0;
    for (uint32_t count; (count = stagedb_pose_triangles(pose, object, mesh, first, corners[0], 5));
         first += count) {
        for (uint32_t i = 0; i < count; i++) {
            vec3 normal = triangle_cross(corners[i][0], corners[i][1], corners[i][2]);
            vec3 outwards = vec3_subtract(corners[i][0], position(pose, object));
            ck_assert_float_gt(vec3_dot(normal, outwards), 0);
        }
    }
    ck_assert_uint_eq(first, 12);
}
END_TEST

START_TEST(a_very_deep_tree_needs_no_stack) {
    const uint32_t depth = 50000;
    scene *source = build_scene(test_memory);
    for (uint32_t i = 0; i < depth; i++) {
        build_object(source, "Link", STAGEDB_NONE);
        source->objects.items[i].parent = i > 0 ? i - 1 : STAGEDB_NONE;
    }
    stagedb_pose *pose = open_scene_pose(source);
    stagedb_transform raised = translation_by((vec3){0, 0, 1});
    stagedb_pose_override(pose, 0, &raised, NULL);
    assert_near(position(pose, depth - 1), 0, 0, 1);
}
END_TEST

START_TEST(posing_allocates_nothing) {
    allocation_counter counter = {0};
    stagedb_pose_options options = {sizeof options, counting_allocator(&counter)};
    stagedb_pose *pose = NULL;
    stagedb_pose_create(open_scene(build_sample_scene(test_memory)), &options, &pose, NULL);
    size_t requests = counter.requests;
    stagedb_transform moved = translation_by((vec3){1, 2, 3});
    stagedb_pose_set_time(pose, 1);
    stagedb_pose_override(pose, FLOOR, &moved, NULL);
    stagedb_pose_set_broken(pose, CRATE, true, NULL);
    stagedb_pose_reset(pose);
    ck_assert_uint_eq(counter.requests, requests);
    stagedb_pose_destroy(pose);
}
END_TEST

enum {
    CROWD = 1000,
};

/* Boxes on a lattice, in no order of place. Some move, some are sensors, and some have no mesh. */
static stagedb_stage *open_crowd(void) {
    scene *source = build_scene(test_memory);
    uint32_t box = build_box(source, (vec3){1, 1, 1});
    for (uint32_t i = 0; i < CROWD; i++) {
        uint32_t cell = i * 377 % CROWD, column = cell % 40, row = cell / 40;
        vec3 place = {(float)column * 2, (float)row * 2, 0};
        build_object(source, "Box", i % 11 == 0 ? STAGEDB_NONE : box);
        source->objects.items[i].local = translation_by(place);
        source->objects.items[i].role = i % 7 == 0 ? STAGEDB_ROLE_SENSOR : STAGEDB_ROLE_SOLID;
        if (i % 5 == 0) {
            build_key(source, i, 0, place);
        }
    }
    return open_scene(source);
}

static stagedb_pose *pose_with_neighbours(stagedb_stage *stage, const uint32_t *neighbours) {
    stagedb_pose_options options = {sizeof options, allocator_in_arena(test_memory)};
    stagedb_pose *pose = NULL;
    stage->neighbours = neighbours;
    ck_assert_int_eq(stagedb_pose_create(stage, &options, &pose, NULL), STAGEDB_OK);
    return pose;
}

START_TEST(a_blobs_list_of_neighbours_gives_the_trees_that_a_pose_would_find) {
    stagedb_stage *stage = open_crowd();
    ck_assert_ptr_nonnull(stage->neighbours);
    const object_tree *listed = pose_with_neighbours(stage, stage->neighbours)->collision->trees;
    const object_tree *found = pose_with_neighbours(stage, NULL)->collision->trees;
    for (int kind = 0; kind < TREE_COUNT; kind++) {
        uint32_t count = found[kind].tree.node_count;
        ck_assert(count > 1 && listed[kind].tree.node_count == count);
        ck_assert(memcmp(listed[kind].nodes, found[kind].nodes, count * sizeof(tree_node)) == 0);
    }
}
END_TEST

START_TEST(any_list_of_neighbours_gives_the_same_answers) {
    uint32_t backwards[CROWD];
    for (uint32_t i = 0; i < CROWD; i++) {
        backwards[i] = CROWD - 1 - i;
    }
    stagedb_pose *pose = pose_with_neighbours(open_crowd(), backwards);
    stagedb_filter filter = STAGEDB_FILTER_INIT;
    filter.flags = STAGEDB_FILTER_SENSORS;
    for (uint32_t i = 0; i < CROWD; i++) {
        stagedb_hit hit = {.object = STAGEDB_NONE};
        stagedb_closest_point(pose, position(pose, i), 1, &filter, &hit);
        ck_assert_uint_eq(hit.object, i % 11 == 0 ? STAGEDB_NONE : i);
    }
}
END_TEST

START_TEST(the_bits_of_a_pose_are_pinned) {
    stagedb_pose *pose = sample_pose();
    uint64_t hash = 0;
    for (int step = -100; step < 1000; step++) {
        stagedb_pose_set_time(pose, step / 60.0);
        hash = hash_bytes(stagedb_pose_world(pose, BUMPER), sizeof(stagedb_transform), hash);
    }
    ck_assert_uint_eq(hash, UINT64_C(0xe32d36af4198489b));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_rest_pose_is_not_that_of_time_zero);
    tcase_add_test(tests, children_ride_on_their_parents);
    tcase_add_loop_test(tests, each_loop_goes_on_in_its_own_way, 0, 3);
    tcase_add_test(tests, a_loop_that_no_float_can_time_does_not_drift);
    tcase_add_test(tests, a_pose_does_not_depend_on_the_times_before);
    tcase_add_test(tests, keys_at_one_time_make_a_step);
    tcase_add_test(tests, a_whole_turn_has_no_jump_where_it_loops);
    tcase_add_test(tests, a_key_shears_then_scales_then_turns_then_moves);
    tcase_add_test(tests, an_override_holds_until_it_is_cleared);
    tcase_add_test(tests, an_overridden_child_still_rides);
    tcase_add_test(tests, switching_off_takes_the_children_along);
    tcase_add_test(tests, fragments_take_the_place_of_what_breaks);
    tcase_add_test(tests, what_a_broken_object_holds_stays);
    tcase_add_test(tests, wrong_arguments_are_refused);
    tcase_add_loop_test(tests, triangles_face_outwards_under_a_mirror, 0, 2);
    tcase_add_test(tests, a_very_deep_tree_needs_no_stack);
    tcase_add_test(tests, posing_allocates_nothing);
    tcase_add_test(tests, a_blobs_list_of_neighbours_gives_the_trees_that_a_pose_would_find);
    tcase_add_test(tests, any_list_of_neighbours_gives_the_same_answers);
    tcase_add_test(tests, the_bits_of_a_pose_are_pinned);
}

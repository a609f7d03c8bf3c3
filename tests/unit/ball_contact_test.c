/* What a ball hits and what it must not: tunnelling, seams, squeezing, and the trees' part in it.
 */
#include "base/transform.h"
#include "runtime/ball/physics2/scenery.h"
#include "runtime/collision/path.h"
#include "tests/support/awkward_scene.h"
#include "tests/support/rolling.h"
#include "tests/support/suite.h"

#define STILL ((vec3){0, 0, 0})

static stagedb_ball_options weightless(vec3 position, vec3 velocity) {
    stagedb_ball_options options = ball_at(position, velocity);
    options.gravity = 0;
    return options;
}

/* A sheet in the plane x = 0 that faces -x. */
static uint32_t build_wall(scene *source) {
    const vec3 corners[] = {{0, -9, -9}, {0, -9, 9}, {0, 9, 9}, {0, -9, -9}, {0, 9, 9}, {0, 9, -9}};
    return build_object(source, "Wall", build_triangles(source, corners, 2));
}

START_TEST(a_fast_wall_is_like_a_fast_ball) {
    float gap = 20 + 1.7F * (float)_i;
    scene *still = build_scene(test_memory);
    build_wall(still);
    rolling shot = rolling_start(still, weightless((vec3){-gap, 0, 0}, (vec3){1000, 0, 0}));
    scene *moving = build_scene(test_memory);
    build_key(moving, build_wall(moving), 0, STILL);
    build_key(moving, 0, 1, (vec3){-1000, 0, 0});
    rolling struck = rolling_start(moving, weightless((vec3){-gap, 0, 0}, STILL));
    roll(&shot, 6, NO_PUSH);
    roll(&struck, 6, NO_PUSH);
    ck_assert_double_eq_tol(shot.state->velocity.x, -300, 1e-3);
    ck_assert_float_lt(shot.state->position.x, -0.5F);
    ck_assert_double_eq_tol(struck.state->velocity.x, -1300, 1e-2);
    ck_assert_double_eq_tol(struck.state->position.x + 100, shot.state->position.x, 1e-2);
}
END_TEST

START_TEST(a_fast_paddle_does_not_pass_the_ball) {
    scene *source = build_scene(test_memory);
    uint32_t paddle = build_block(source, "Paddle", STILL, (vec3){120, 0.01F, 4});
    build_key(source, paddle, 0, STILL);
    build_key(source, paddle, 0.08F, STILL)->rotation = (stagedb_quaternion){0, 0, 1, 1};
    source->objects.items[paddle].loop = STAGEDB_LOOP_ONCE;
    rolling game = rolling_start(source, weightless((vec3){40, 30, 0}, STILL));
    roll(&game, 10, NO_PUSH);
    ck_assert_str_eq(rolling_events(&game), "hit Paddle");
    ck_assert_float_gt(vec3_length(game.state->velocity), 1000);
}
END_TEST

START_TEST(passes_through_a_back_and_through_a_wall_that_jumps) {
    scene *source = build_scene(test_memory);
    build_wall(source);
    rolling behind = rolling_start(source, weightless((vec3){2, 0, 0}, (vec3){-4, 0, 0}));
    roll(&behind, 60, NO_PUSH);
    ck_assert_float_eq(behind.state->velocity.x, -4);

    build_key(source, 0, 0, (vec3){-5, 0, 0});
    build_key(source, 0, 0.5F, (vec3){5, 0, 0});
    rolling overtaken = rolling_start(source, weightless(STILL, STILL));
    roll(&overtaken, 100, NO_PUSH);
    ck_assert_str_eq(rolling_events(&overtaken), "");
}
END_TEST

/* A room of single sheets that face inwards: a cube, sheared until some corners are sharp. */
START_TEST(never_leaves_a_closed_room_at_1000_metres_a_second) {
    random_source random = {(uint64_t)_i};
    scene *source = build_scene(test_memory);
    build_block(source, "Room", STILL, (vec3){-8, -8, -8});
    scene_object *room = &source->objects.items[0];
    float lean = (float)_i / 2;
    room->local = transform_from_columns((vec3){1, 0, 0}, (vec3){lean, 1, 0},
                                         (vec3){0, lean / 2, 1}, (vec3){0, 0, 0});
    room->restitution = _i % 2 == 0 ? 1 : 0.3F;
    rolling game = rolling_start(source, ball_at(STILL, STILL));
    for (int shot = 0; shot < 300; shot++) {
        vec3 corner = transform_point(&room->local, (vec3){4, shot % 2 == 0 ? 4 : -4, 4});
        vec3 aim = shot < 2 ? vec3_normalize(corner) : random_direction(&random);
        game.ball = rolling_add_ball(&game, ball_at(STILL, vec3_scale(aim, 1000)));
        roll(&game, 60, NO_PUSH);
        vec3 end = stagedb_ball_describe(game.ball)->position;
        float y = end.y - lean / 2 * end.z;
        ck_assert_msg(fabsf(end.z) < 4 && fabsf(y) < 4 && fabsf(end.x - lean * y) < 4,
                      "shot %d got out", shot);
    }
}
END_TEST

START_TEST(does_not_feel_what_is_behind_a_wall) {
    scene *source = build_scene(test_memory);
    build_block(source, "Bumper", (vec3){_i == 0 ? 3 : 12.4F, 0, 0}, (vec3){1, 4, 4});
    source->objects.items[0].bumper = 50;
    build_wall(source);
    rolling game = rolling_start(source, weightless((vec3){-5, 0, 0}, (vec3){1000, 0, 0}));
    roll(&game, 2, NO_PUSH);
    ck_assert_str_eq(rolling_events(&game), "hit Wall");
}
END_TEST

/* Rolls along +x at several speeds, and must keep its height and its line. */
static void assert_smooth(const scene *source, float y, float height, float bump) {
    const float speeds[] = {0.7F, 3, 11, 50};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        rolling game =
            rolling_start(source, ball_at((vec3){-9, y, height}, (vec3){speeds[i], 0, 0}));
        float highest = 0, fastest = 0;
        while (game.state->position.x < 8 && game.state->time < 60) {
            roll(&game, 1, NO_PUSH);
            highest = fmaxf(highest, fabsf(game.state->position.z - height));
            fastest = fmaxf(fastest, hypotf(game.state->velocity.y, game.state->velocity.z));
        }
        ck_assert_float_ge(game.state->position.x, 8);
        ck_assert_float_le(highest, bump);
        ck_assert_float_le(fastest, 1e-3F);
    }
}

START_TEST(crosses_seams_between_objects_without_a_bump) {
    scene *source = build_scene(test_memory);
    for (int tile = 19; tile >= 0; tile--) {
        float x = (float)tile - 9.5F;
        float lip = tile % 3 == 0 ? 2e-4F : 0;
        build_block(source, "Left", (vec3){x, -1, lip - 0.5F}, (vec3){1, 2, 1});
        build_block(source, "Right", (vec3){x + 0.37F, 1, -0.5F}, (vec3){0.9999F, 2, 1});
    }
    const float lines[] = {0, 0.02F, -0.3F, 1};
    assert_smooth(source, lines[_i], 0.5F, 3e-4F);
}
END_TEST

START_TEST(crosses_t_junctions_without_a_bump) {
    scene *source = build_scene(test_memory);
    ARRAY(vec3) corners = {0};
    for (int piece = 0; piece <= 60; piece++) {
        float from = piece < 60 ? (float)piece / 3 - 10 : 10;
        float to = piece < 60 ? (float)(piece + 1) / 3 - 10 : -10;
        ARRAY_PUSH(test_memory, &corners, (vec3){from, from * 1e-3F, 0});
        ARRAY_PUSH(test_memory, &corners, (vec3){to, to * 1e-3F, 0});
        ARRAY_PUSH(test_memory, &corners, (vec3){0, piece < 60 ? 20 : -20, 0});
    }
    build_object(source, "Floor", build_triangles(source, corners.items, 61));
    assert_smooth(source, 0, 0.5F, 1e-6F);
}
END_TEST

START_TEST(runs_on_two_rails_past_their_joints) {
    scene *source = build_scene(test_memory);
    for (int piece = 0; piece < 40; piece++) {
        float x = (float)((piece / 2 * 7) % 20) - 9.5F;
        build_block(source, "Rail", (vec3){x, piece % 2 == 0 ? 0.35F : -0.35F, -0.05F},
                    (vec3){1, 0.1F, 0.1F});
        source->objects.items[piece].friction = 0;
    }
    rolling game = rolling_start(source, ball_at((vec3){-9, 0, 0.4F}, (vec3){3.3F, 0, 0}));
    roll(&game, 300, NO_PUSH);
    ck_assert_double_eq_tol(game.state->velocity.x, 3.3, 1e-3);
    ck_assert_double_eq_tol(game.state->position.z, 0.4, 2e-3);
}
END_TEST

START_TEST(a_real_step_is_felt) {
    scene *source = build_scene(test_memory);
    build_object(source, "Floor", build_grid(source, 2, 40));
    build_block(source, "Kerb", (vec3){5, 0, 0}, (vec3){4, 4, 0.4F});
    rolling game = rolling_start(source, ball_at((vec3){0, 0, 0.5F}, (vec3){1.4F, 0, 0}));
    roll(&game, 300, NO_PUSH);
    ck_assert_float_lt(game.state->position.x, 2.6F);
    assert_contains(rolling_events(&game), "hit Kerb");
}
END_TEST

static scene *press_to(float lowest, float seconds, bool comes_first) {
    scene *source = build_scene(test_memory);
    build_block(source, comes_first ? "Press" : "Floor", (vec3){0, 0, -0.05F}, (vec3){9, 9, 0.1F});
    build_block(source, comes_first ? "Floor" : "Press", (vec3){0, 0, -0.05F}, (vec3){9, 9, 0.1F});
    build_key(source, !comes_first, 0, (vec3){0, 0, 3.05F});
    build_key(source, !comes_first, seconds, (vec3){0, 0, lowest + 0.05F});
    source->objects.items[!comes_first].loop = STAGEDB_LOOP_PING_PONG;
    return source;
}

START_TEST(a_press_crushes_it_where_it_lies) {
    const float seconds[] = {4, 0.5F, 0.02F};
    scene *source = press_to(0, seconds[_i / 2], _i % 2 == 0);
    rolling game = rolling_start(source, ball_at((vec3){1, 0, 0.5F}, STILL));
    roll(&game, 300, NO_PUSH);
    ck_assert_int_eq(game.state->outcome, STAGEDB_OUTCOME_FALLOUT);
    ck_assert_uint_eq(game.state->crushed_by, (uint32_t)_i % 2);
    ck_assert_str_eq(rolling_events(&game), "crush Press");
    ck_assert_float_eq_tol(game.state->position.z, 0.5F, 1e-3F);
    ck_assert_double_eq_tol(game.state->time, seconds[_i / 2] * (2 + 0.5 / 16) / 3, 1.01 / 60);
}
END_TEST

START_TEST(a_nip_does_not_crush_it_and_a_slanted_press_shoots_it_out) {
    rolling nipped = rolling_start(press_to(0.98F, 1, false), ball_at((vec3){1, 0, 0.5F}, STILL));
    roll(&nipped, 200, NO_PUSH);
    ck_assert_int_eq(nipped.state->outcome, STAGEDB_OUTCOME_RUNNING);
    ck_assert_float_eq_tol(nipped.state->position.z, 0.5F, 1e-3F);

    scene *source = press_to(0, 1, false);
    for (size_t key = 0; key < 2; key++) {
        source->objects.items[1].keys.items[key].rotation = (stagedb_quaternion){0, -0.2F, 0, 1};
    }
    rolling shot = rolling_start(source, ball_at((vec3){1, 0, 0.5F}, STILL));
    roll(&shot, 90, NO_PUSH);
    ck_assert_uint_eq(shot.state->crushed_by, STAGEDB_NONE);
    ck_assert_float_gt(shot.state->position.x, 3);
}
END_TEST

START_TEST(a_growing_object_pushes_it_away) {
    scene *source = build_scene(test_memory);
    build_block(source, "Balloon", STILL, (vec3){2, 2, 2});
    source->objects.items[0].restitution = 0;
    build_key(source, 0, 0, STILL);
    build_key(source, 0, 2, STILL)->scale = (vec3){5, 5, 5};
    rolling game = rolling_start(source, weightless((vec3){2, 0, 0}, STILL));
    roll(&game, 60, NO_PUSH);
    ck_assert_float_eq_tol(game.state->position.x, 3.5F, 0.02F);
    ck_assert_float_eq_tol(game.state->velocity.x, 2, 0.04F); /* it grows by 2% in a step */
}
END_TEST

/* Work stands for time, which a test cannot measure. */
START_TEST(its_work_follows_what_it_can_touch) {
    uint64_t work[2];
    for (int size = 0; size < 2; size++) {
        scene *source = build_scene(test_memory);
        uint32_t floor = build_grid(source, 1, 10);
        for (int i = 0; i < (size == 0 ? 100 : 1000); i++) {
            build_object(source, "Floor", _i == 0 || i == 0 ? floor : STAGEDB_NONE);
            uint32_t mover = build_object(source, "Mover", floor);
            build_key(source, mover, 0, (vec3){0, 0, (float)i + 5});
            build_key(source, mover, 1, (vec3){9, 0, (float)i + 5});
        }
        rolling game = rolling_start(source, ball_at((vec3){1, 2, 0.5F}, STILL));
        roll(&game, 60, (stagedb_input){20, 0});
        ck_assert_float_eq(game.state->position.z, 0.5F);
        ck_assert(!chore_is_done(&game.pose->posing));
        work[size] = game.ball->work;
    }
    ck_assert_uint_le(work[1], work[0] * (_i == 0 ? 10 : 1));
}
END_TEST

START_TEST(the_pose_catches_up_when_it_is_asked) {
    scene *source = press_to(1, 2, false);
    rolling game = rolling_start(source, weightless((vec3){20, 0, 0}, STILL));
    roll(&game, 60, NO_PUSH);
    stagedb_hit hit;
    ck_assert(stagedb_cast_ray(game.pose, (vec3){1, 0, 1}, (vec3){0, 0, 1}, NULL, &hit));
    ck_assert_float_eq_tol(hit.position.z, 2, 1e-5F);
    roll(&game, 30, NO_PUSH);
    const stagedb_transform *kept = stagedb_pose_world(game.pose, 1);
    ck_assert_float_eq_tol(kept->rows[2][3], 1.55F, 1e-5F);
    roll(&game, 30, NO_PUSH);
    ck_assert_float_eq_tol(kept->rows[2][3], 1.05F, 1e-5F);
}
END_TEST

/* It lands beside a seam, just before it meets the wall. */
START_TEST(a_shot_into_a_corner_feels_no_seam_in_the_floor) {
    scene *source = build_scene(test_memory);
    build_block(source, "Under", (vec3){-0.2F, 0, -0.5F}, (vec3){1, 8, 1});
    build_block(source, "Beside", (vec3){-4.7F, 0, -0.5F}, (vec3){8, 8, 1});
    build_wall(source);
    for (size_t i = 0; i < source->objects.count; i++) {
        source->objects.items[i].friction = 0;
    }
    rolling game = rolling_start(source, weightless((vec3){-1.5F, 1, 0.55F}, (vec3){120, 0, -24}));
    roll(&game, 2, NO_PUSH);
    ck_assert_str_eq(rolling_events(&game), "hit Beside, hit Wall");
    ck_assert_float_eq_tol(game.state->velocity.x, -0.3F * 120, 1e-3F);
    ck_assert_float_eq_tol(game.state->velocity.z, 0.3F * 24, 1e-3F);
}
END_TEST

START_TEST(meets_only_what_is_there_and_on_its_layers) {
    scene *source = build_scene(test_memory);
    const char *const names[] = {"OtherLayer", "SwitchedOff", "Crate"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        build_block(source, names[i], (vec3){3 * (float)i + 3, 0, 0}, (vec3){1, 4, 4});
    }
    source->objects.items[0].layers = 1;
    source->objects.items[1].layers = source->objects.items[2].layers = 6;
    build_box_part(source, 2, (stagedb_box){{0, -2, -2}, {0.5F, 2, 2}}, true);
    stagedb_ball_options options = weightless(STILL, (vec3){10, 0, 0});
    options.layers = 2;
    rolling game = rolling_start(source, options);
    stagedb_pose_set_enabled(game.pose, 1, false, NULL);
    stagedb_pose_set_broken(game.pose, 2, true, NULL);
    roll(&game, 60, NO_PUSH);
    ck_assert_str_eq(rolling_events(&game), "hit Crate.part0");
}
END_TEST

/* These two pay no heed to where the ball is, and go backwards. */
static void visit_every_member(const tree *objects, const stagedb_box *box, member_visitor *visit,
                               void *user) {
    (void)box;
    const object_tree *whole = (const object_tree *)objects; /* which begins with its tree */
    for (uint32_t item = whole->item_count; item-- > 0;) {
        visit(user, whole->items[item].object);
    }
}

static void visit_every_triangle(near_query *query) {
    for (uint32_t id = query->object->mesh.triangle_count; id-- > 0;) {
        stagedb_triangle triangle;
        collider_triangle(&query->object->mesh, id, &triangle);
        query->visit(query->user, id, &triangle);
    }
}

/* Gives the number of steps in which the ball touched something. */
static int compare_with_brute_force(const scene *source, stagedb_ball_options options, int steps,
                                    random_source *random) {
    rolling quick = rolling_start(source, options);
    rolling thorough = rolling_start(source, options);
    collision_path no_trees = *thorough.simulation->scenery->path;
    no_trees.visit_members = visit_every_member;
    no_trees.visit_near = visit_every_triangle;
    thorough.simulation->scenery->path = &no_trees;
    int touches = 0;
    for (int step = 0; step < steps; step++) {
        vec3 push = random_point(random, STAGEDB_FULL_INPUT);
        roll(&quick, 1, (stagedb_input){(int8_t)push.x, (int8_t)push.y});
        roll(&thorough, 1, (stagedb_input){(int8_t)push.x, (int8_t)push.y});
        ck_assert_uint_eq(stagedb_ball_hash(quick.ball), stagedb_ball_hash(thorough.ball));
        touches += quick.state->touching != STAGEDB_NONE;
    }
    return touches;
}

START_TEST(a_step_equals_one_that_tries_every_triangle) {
    const float radii[] = {0.5F, 0.1F, 2.5F};
    random_source random = {(uint64_t)_i};
    const scene *source = build_playground(test_memory);
    int touches = 0;
    for (int shot = 0; shot < 4; shot++) {
        vec3 start = vec3_add(random_point(&random, 9), (vec3){12, 12, 7});
        stagedb_ball_options options =
            ball_at(start, random_point(&random, shot % 2 == 0 ? 5 : 700));
        options.radius = radii[_i];
        touches += compare_with_brute_force(source, options, 130, &random);
    }
    ck_assert_int_gt(touches, 40);
}
END_TEST

START_TEST(so_it_does_with_thousands_of_triangles_in_the_ball) {
    random_source random = {1};
    scene *source = build_scene(test_memory);
    build_object(source, "Model", build_level(source, 4000, 1));
    build_block(source, "Floor", (vec3){0, 0, 30}, (vec3){900, 900, 1});
    stagedb_ball_options options = ball_at((vec3){20, 20, 40}, (vec3){9, 0, -99});
    options.radius = 70;
    ck_assert_int_gt(compare_with_brute_force(source, options, 5, &random), 0);
}
END_TEST

START_TEST(so_it_does_on_awkward_meshes_in_awkward_poses) {
    random_source random = {(uint64_t)_i};
    scene *source = build_scene(test_memory);
    build_awkward_objects(source, build_awkward_mesh(source, (mesh_kind)_i, &random), &random);
    const stagedb_pose *pose = open_scene_pose(source);
    int touches = 0;
    for (uint32_t shot = 0; shot < 2 * POSE_KIND_COUNT; shot++) {
        stagedb_triangle aim;
        stagedb_triangle_id id = {shot / 2, random_below(&random, 100)};
        ck_assert(stagedb_triangle_read(pose, id, NULL, &aim));
        vec3 way = vec3_scale(random_direction(&random), shot % 2 == 0 ? 0.3F : 8);
        stagedb_ball_options options =
            ball_at(vec3_subtract(aim.corners[0], way), vec3_scale(way, 25));
        touches += compare_with_brute_force(source, options, 8, &random);
    }
    ck_assert_int_gt(touches, 3);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_fast_wall_is_like_a_fast_ball, 0, 10);
    tcase_add_test(tests, a_fast_paddle_does_not_pass_the_ball);
    tcase_add_test(tests, passes_through_a_back_and_through_a_wall_that_jumps);
    tcase_add_loop_test(tests, never_leaves_a_closed_room_at_1000_metres_a_second, 0, 6);
    tcase_add_loop_test(tests, does_not_feel_what_is_behind_a_wall, 0, 2);
    tcase_add_loop_test(tests, crosses_seams_between_objects_without_a_bump, 0, 4);
    tcase_add_test(tests, crosses_t_junctions_without_a_bump);
    tcase_add_test(tests, runs_on_two_rails_past_their_joints);
    tcase_add_test(tests, a_real_step_is_felt);
    tcase_add_loop_test(tests, a_press_crushes_it_where_it_lies, 0, 6);
    tcase_add_test(tests, a_nip_does_not_crush_it_and_a_slanted_press_shoots_it_out);
    tcase_add_test(tests, a_growing_object_pushes_it_away);
    tcase_add_loop_test(tests, its_work_follows_what_it_can_touch, 0, 2);
    tcase_add_test(tests, the_pose_catches_up_when_it_is_asked);
    tcase_add_test(tests, a_shot_into_a_corner_feels_no_seam_in_the_floor);
    tcase_add_test(tests, meets_only_what_is_there_and_on_its_layers);
    tcase_add_loop_test(tests, a_step_equals_one_that_tries_every_triangle, 0, 3);
    tcase_add_test(tests, so_it_does_with_thousands_of_triangles_in_the_ball);
    tcase_add_loop_test(tests, so_it_does_on_awkward_meshes_in_awkward_poses, 0, MESH_KIND_COUNT);
}

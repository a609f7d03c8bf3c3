/* The ball against closed forms, in every frame, and on surfaces that move. */
#include "base/frame.h"
#include "base/transform.h"
#include "tests/support/rolling.h"
#include "tests/support/suite.h"

#define G 9.80665
#define STILL ((vec3){0, 0, 0})
#define RESTING ((vec3){0, 0, 0.5F})

#define assert_near(actual, expected, tolerance)                                                   \
    ck_assert_double_eq_tol(actual, expected, tolerance)

/* Its one object is a floor at z = 0. */
static scene *bare_floor(void) {
    scene *source = build_scene(test_memory);
    build_object(source, "Floor", build_grid(source, 20, 400));
    return source;
}

START_TEST(falls_freely_along_a_parabola) {
    rolling game = rolling_start(bare_floor(), ball_at((vec3){0, 0, 100}, (vec3){2, 0, 3}));
    roll(&game, 180, NO_PUSH);
    assert_near(game.state->time, 3, 1e-12);
    assert_near(game.state->position.x, 6, 1e-5);
    assert_near(game.state->position.z, 100 + 3 * 3 - G * 9 / 2, 1e-5);
    assert_near(game.state->velocity.z, 3 - G * 3, 1e-5);
    ck_assert_int_eq(game.state->outcome, STAGEDB_OUTCOME_RUNNING);
}
END_TEST

static double next_peak(rolling *game) {
    while (game->state->velocity.z <= 0) {
        roll(game, 1, NO_PUSH);
    }
    double peak = 0;
    while (game->state->velocity.z > 0) {
        roll(game, 1, NO_PUSH);
        peak = fmax(peak, game->state->position.z - 0.5);
    }
    return peak;
}

/* From 200 m the centre crosses the floor within a step, and from 5 m it does not. */
START_TEST(bounces_to_the_squared_restitution_of_its_height) {
    const float restitutions[] = {0.5F, 0.8F, 1};
    scene *source = bare_floor();
    float restitution = source->objects.items[0].restitution = restitutions[_i % 3];
    double height = _i < 3 ? 5 : 200;
    rolling game = rolling_start(source, ball_at((vec3){1, 2, (float)height + 0.5F}, STILL));
    for (int bounce = 0; bounce < 3; bounce++) {
        height *= (double)restitution * restitution;
        assert_near(next_peak(&game), height, 1e-3);
    }
}
END_TEST

START_TEST(by_default_bounces_a_little_and_then_lies_still) {
    rolling game = rolling_start(bare_floor(), ball_at((vec3){0, 0, 2.5F}, STILL));
    roll(&game, 90, NO_PUSH);
    for (int step = 0; step < 600; step++) {
        roll(&game, 1, NO_PUSH);
        ck_assert(vec3_equal(game.state->position, RESTING));
        ck_assert(vec3_equal(game.state->velocity, STILL));
    }
    ck_assert_str_eq(rolling_events(&game), "hit Floor, hit Floor");
    ck_assert_uint_eq(game.state->touching, 0);
}
END_TEST

START_TEST(slides_until_it_rolls_at_five_sevenths_and_then_keeps_on) {
    rolling game = rolling_start(bare_floor(), ball_at(RESTING, (vec3){7, 0, 0}));
    roll(&game, 6, NO_PUSH);
    assert_near(game.state->velocity.x, 7 - 0.6 * G * 0.1, 1e-5);
    roll(&game, 1200, NO_PUSH);
    assert_near(game.state->velocity.x, 5, 1e-5);
    assert_near(game.state->spin.y, 10, 1e-5);

    /* Five metres a second on a circle of pi metres. */
    stagedb_quaternion before = game.state->rotation;
    roll(&game, 12, NO_PUSH);
    stagedb_quaternion after = game.state->rotation;
    assert_near(after.y * before.w - after.w * before.y, sin(2.0 / 2), 1e-4);
}
END_TEST

/* A slope of 3 in 5 that falls towards +x in Blender's frame, as any frame has it. */
static scene *slope_in(stagedb_frame frame, const stagedb_transform *to_frame, bool is_warped) {
    scene *source = bare_floor();
    source->frame = frame;
    vec3 down = {0.8F, 0, -0.6F}, across = {0, 1, 0}, normal = {0.6F, 0, 0.8F};
    stagedb_transform tilt =
        is_warped ? transform_from_columns(vec3_scale(down, -0.3F), vec3_add(across, down),
                                           vec3_add(vec3_scale(normal, 5), down), STILL)
                  : transform_from_columns(down, across, normal, STILL);
    source->objects.items[0].local = transform_multiply(to_frame, &tilt);
    return source;
}

START_TEST(rolls_down_a_slope_alike_in_every_frame_and_under_any_transform) {
    stagedb_frame frame = (stagedb_frame)(_i % FRAME_COUNT);
    const frame_description *axes = frame_describe(frame);
    float metre = axes->units_per_metre;
    stagedb_transform scaling = transform_from_columns((vec3){metre, 0, 0}, (vec3){0, metre, 0},
                                                       (vec3){0, 0, metre}, STILL);
    stagedb_transform to_frame = transform_multiply(&axes->axes_from_blender, &scaling);
    rolling game = rolling_start(slope_in(frame, &to_frame, _i >= FRAME_COUNT),
                                 ball_at(transform_point(&to_frame, (vec3){0.3F, 0, 0.4F}), STILL));
    roll(&game, 180, NO_PUSH);

    float speed = (float)(5.0 / 7 * G * 0.6 * 3);
    vec3 velocity = transform_point(&to_frame, (vec3){0.8F * speed, 0, -0.6F * speed});
    assert_near(vec3_length(vec3_subtract(game.state->velocity, velocity)) / metre, 0, 1e-3);
    assert_near(vec3_length(game.state->position) / metre, speed * 3 / 2, 0.06);
    vec3 arm = transform_point(&to_frame, (vec3){-0.3F, 0, -0.4F});
    vec3 slip = vec3_add(game.state->velocity, vec3_cross(game.state->spin, arm));
    assert_near(vec3_length(slip) / metre, 0, 1e-3);
}
END_TEST

START_TEST(slides_down_a_slope_that_is_too_slippery) {
    stagedb_transform same = transform_identity();
    scene *source = slope_in(STAGEDB_FRAME_BLENDER, &same, false);
    source->objects.items[0].friction = 0.1F;
    rolling game = rolling_start(source, ball_at((vec3){0.3F, 0, 0.4F}, STILL));
    roll(&game, 120, NO_PUSH);
    assert_near(vec3_length(game.state->velocity), G * (0.6 - 0.1 * 0.8) * 2, 1e-3);
}
END_TEST

START_TEST(an_input_pushes_along_the_level_axes_and_no_harder_on_a_diagonal) {
    scene *source = build_scene(test_memory);
    source->frame = (stagedb_frame)_i;
    const frame_description *axes = frame_describe(source->frame);
    rolling game = rolling_start(source, ball_at(STILL, STILL));
    roll(&game, 60, (stagedb_input){96, -128});
    vec3 velocity = vec3_scale(game.state->velocity, 1 / axes->units_per_metre);
    assert_near(velocity.x, 0.75 * G * 0.6, 1e-4);
    assert_near(axes->up.z > 0 ? velocity.y : velocity.z, 0.75 * G * -0.8, 1e-4);
    assert_near(vec3_dot(velocity, axes->up), -G, 1e-4);
    assert_near(game.state->radius, axes->units_per_metre / 2, 1e-9);
}
END_TEST

START_TEST(a_ball_smaller_than_a_step_of_falling_still_rolls) {
    stagedb_ball_options tiny = ball_at((vec3){0, 0, 0.0005F}, (vec3){1.4F, 0, 0});
    tiny.radius = 0.0005F;
    rolling game = rolling_start(bare_floor(), tiny);
    roll(&game, 120, NO_PUSH);
    assert_near(game.state->position.x, 2, 0.03);
    assert_near(game.state->position.z, 0.0005, 1e-7);
}
END_TEST

START_TEST(a_bumper_adds_its_speed_once) {
    scene *source = build_scene(test_memory);
    build_block(source, "Bumper", (vec3){3, 0, 0}, (vec3){1, 4, 4});
    source->objects.items[0].bumper = 4;
    stagedb_ball_options options = ball_at(STILL, (vec3){10, 0, 0}); /* at both its triangles */
    options.gravity = 0;
    rolling game = rolling_start(source, options);
    roll(&game, 60, NO_PUSH);
    assert_near(game.state->velocity.x, -(0.3 * 10 + 4), 1e-5);
    ck_assert_str_eq(rolling_events(&game), "hit Bumper");
    assert_near(game.events.items[0].speed, 10, 1e-5);
}
END_TEST

static scene *moving_floor(vec3 velocity, float seconds) {
    scene *source = bare_floor();
    build_key(source, 0, 0, STILL);
    build_key(source, 0, seconds, vec3_scale(velocity, seconds));
    return source;
}

static uint32_t add_spawn(scene *source, uint32_t parent, vec3 position) {
    uint32_t spawn = build_object(source, "Spawn", STAGEDB_NONE);
    source->objects.items[spawn].role = STAGEDB_ROLE_SPAWN;
    source->objects.items[spawn].parent = parent;
    source->objects.items[spawn].local = translation_by(position);
    return spawn;
}

START_TEST(rides_a_platform_from_a_spawn_on_it) {
    const vec3 velocities[] = {{0, 0, 3}, {0, 0, -3}, {4, -2, 1}};
    scene *source = moving_floor(velocities[_i], 10);
    source->objects.items[0].local = translation_by((vec3){50, 50, 50}); /* only where it rests */
    add_spawn(source, 0, STILL);
    rolling game = rolling_start(source, (stagedb_ball_options)STAGEDB_BALL_OPTIONS_INIT);
    ck_assert(vec3_equal(game.state->position, RESTING));
    roll(&game, 240, NO_PUSH);
    vec3 expected = vec3_add_scaled(RESTING, velocities[_i], 4);
    assert_near(vec3_length(vec3_subtract(game.state->position, expected)), 0, 1e-3);
    ck_assert_str_eq(rolling_events(&game), "");
}
END_TEST

START_TEST(a_spawn_lifts_the_ball_clear_of_a_slope_but_never_lowers_it) {
    stagedb_transform same = transform_identity();
    scene *source = slope_in(STAGEDB_FRAME_BLENDER, &same, false);
    const float heights[] = {0, -0.1F, 0.55F, 0.7F};
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        add_spawn(source, STAGEDB_NONE, (vec3){0, 0, heights[i]});
    }
    stagedb_ball_options options = STAGEDB_BALL_OPTIONS_INIT;
    options.spawn = (uint32_t)_i;
    assert_near(rolling_start(source, options).state->position.z, _i < 3 ? 0.5 / 0.8 : 0.7, 1e-4);
}
END_TEST

/* The belt jumps back every half second, and that must not be felt. */
START_TEST(a_belt_drags_it_to_two_sevenths_of_its_speed) {
    rolling game = rolling_start(moving_floor((vec3){7, 0, 0}, 0.5F), ball_at(RESTING, STILL));
    roll(&game, 25, NO_PUSH);
    for (int step = 0; step < 200; step++) {
        roll(&game, 1, NO_PUSH);
        assert_near(game.state->velocity.x, 2, 1e-3);
    }
}
END_TEST

/* On a turntable a rolling ball goes round a circle, at two sevenths of the table's rate. */
START_TEST(circles_on_a_turntable_that_a_controller_turns) {
    rolling game = rolling_start(bare_floor(), ball_at((vec3){2, 0, 0.5F}, STILL));
    const int steps_a_turn = 240;
    for (int step = 1; step <= steps_a_turn * 7 / 2; step++) {
        float angle = (float)(2 * M_PI * step / steps_a_turn);
        stagedb_transform turned =
            transform_from_columns((vec3){cosf(angle), sinf(angle), 0},
                                   (vec3){-sinf(angle), cosf(angle), 0}, (vec3){0, 0, 1}, STILL);
        stagedb_pose_override(game.pose, 0, &turned, NULL);
        roll(&game, 1, NO_PUSH);
        if (step == steps_a_turn * 7 / 4) {
            assert_near(game.state->position.x, -2, 0.1);
        }
    }
    assert_near(game.state->position.x, 2, 0.1);
    assert_near(game.state->position.y, 0, 0.15);

    /* Left alone, the table is still, and the ball goes straight. */
    roll(&game, 60, NO_PUSH);
    vec3 velocity = game.state->velocity;
    roll(&game, 60, NO_PUSH);
    assert_near(vec3_length(vec3_subtract(game.state->velocity, velocity)), 0, 1e-6);
}
END_TEST

/* A pit with this many sides, each of which rises by `slope`. Two make a groove. */
static scene *pit(int sides, float slope, float friction) {
    scene *source = build_scene(test_memory);
    for (int i = 0; i < sides; i++) {
        float angle = (float)(2 * M_PI * i / sides);
        vec3 top = {4 * cosf(angle), 4 * sinf(angle), 4 * slope};
        vec3 along = {-9 * sinf(angle), 9 * cosf(angle), 0};
        const vec3 corners[] = {vec3_scale(along, -1), top, along};
        uint32_t side = build_object(source, "Side", build_triangles(source, corners, 1));
        source->objects.items[side].friction = friction;
    }
    return source;
}

START_TEST(lies_still_between_several_surfaces) {
    static const struct {
        int sides;
        float slope, friction;
    } pits[] = {{2, 0.2F, 0.6F}, {2, 1, 0.6F}, {2, 5, 0.6F},
                {2, 5, 0},       {3, 1, 0.6F}, {12, 1.5F, 1}};
    float height = 0.5F * hypotf(1, pits[_i].slope);
    rolling game = rolling_start(pit(pits[_i].sides, pits[_i].slope, pits[_i].friction),
                                 ball_at((vec3){0, 0, height + 0.01F}, STILL));
    roll(&game, 300, NO_PUSH);
    for (int step = 0; step < 20; step++) {
        roll(&game, 1, NO_PUSH);
        assert_near(game.state->position.z, height, 0.01);
        assert_near(vec3_length(game.state->velocity), 0, 1e-4);
        assert_near(vec3_length(game.state->spin), 0, 1e-3);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, lies_still_between_several_surfaces, 0, 6);
    tcase_add_test(tests, falls_freely_along_a_parabola);
    tcase_add_loop_test(tests, bounces_to_the_squared_restitution_of_its_height, 0, 6);
    tcase_add_test(tests, by_default_bounces_a_little_and_then_lies_still);
    tcase_add_test(tests, slides_until_it_rolls_at_five_sevenths_and_then_keeps_on);
    tcase_add_loop_test(tests, rolls_down_a_slope_alike_in_every_frame_and_under_any_transform, 0,
                        2 * FRAME_COUNT);
    tcase_add_test(tests, slides_down_a_slope_that_is_too_slippery);
    tcase_add_loop_test(tests, an_input_pushes_along_the_level_axes_and_no_harder_on_a_diagonal, 0,
                        FRAME_COUNT);
    tcase_add_test(tests, a_ball_smaller_than_a_step_of_falling_still_rolls);
    tcase_add_test(tests, a_bumper_adds_its_speed_once);
    tcase_add_loop_test(tests, rides_a_platform_from_a_spawn_on_it, 0, 3);
    tcase_add_loop_test(tests, a_spawn_lifts_the_ball_clear_of_a_slope_but_never_lowers_it, 0, 4);
    tcase_add_test(tests, a_belt_drags_it_to_two_sevenths_of_its_speed);
    tcase_add_test(tests, circles_on_a_turntable_that_a_controller_turns);
}

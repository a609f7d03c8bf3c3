/* Sensors, the ends of a run, and who is whose neighbour. */
#include <stagedb/interest.h>

#include "base/random.h"
#include "tests/support/level_builder.h"
#include "tests/support/rolling.h"
#include "tests/support/suite.h"

#define STILL ((vec3){0, 0, 0})
#define CUBE ((vec3){2, 2, 2})

static stagedb_ball_options drifting(float x, float speed) {
    stagedb_ball_options options = ball_at((vec3){x, 0, 0}, (vec3){speed, 0, 0});
    options.gravity = 0;
    return options;
}

START_TEST(reports_entering_and_leaving_and_does_not_block) {
    scene *source = build_scene(test_memory);
    build_volume(source, "Room", STAGEDB_ROLE_SENSOR, (vec3){6, 0, 0}, (vec3){8, 8, 8});
    source->objects.items[0].local.rows[0][0] = _i == 0 ? 1 : -1;
    rolling game = rolling_start(source, drifting(0.01F, 1));
    const struct {
        int steps;
        const char *events;
    } stages[] = {{89, ""}, {1, "enter Room"}, {539, "enter Room"}, {1, "enter Room, leave Room"}};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        roll(&game, stages[i].steps, NO_PUSH);
        ck_assert_str_eq(rolling_events(&game), stages[i].events);
    }
    roll(&game, 60, NO_PUSH);
    ck_assert_uint_eq(game.events.count, 2);
    ck_assert_float_eq(game.state->velocity.x, 1);
}
END_TEST

START_TEST(notices_a_crossing_within_one_step_by_either) {
    scene *source = build_scene(test_memory);
    uint32_t carrier = build_object(source, "Carrier", STAGEDB_NONE);
    uint32_t gate = build_volume(source, "Gate", STAGEDB_ROLE_SENSOR, (vec3){8, 1.3F, 0},
                                 (vec3){0.01F, 2, 2}); /* which the centre passes by */
    source->objects.items[gate].parent = carrier;
    build_key(source, carrier, 0, STILL);
    build_key(source, carrier, 1, (vec3){_i == 0 ? 0 : -1000, 0, 0});
    rolling game = rolling_start(source, drifting(0, _i == 0 ? 1000 : 0));
    roll(&game, 1, NO_PUSH);
    ck_assert_str_eq(rolling_events(&game), "enter Gate, leave Gate");
}
END_TEST

START_TEST(a_ball_may_start_inside_and_leaves_what_is_switched_off) {
    scene *source = build_scene(test_memory);
    build_volume(source, "Room", STAGEDB_ROLE_SENSOR, STILL, (vec3){90, 90, 90});
    const vec3 sheet[] = {{9, -9, -9}, {9, 9, -9}, {-3, 0, 9}};
    build_object(source, "Sheet", build_triangles(source, sheet, 1));
    source->objects.items[1].role = STAGEDB_ROLE_GOAL;
    rolling game = rolling_start(source, drifting(0, 0));
    roll(&game, 5, NO_PUSH);
    ck_assert_str_eq(rolling_events(&game), "enter Room");
    stagedb_pose_set_enabled(game.pose, 0, false, NULL);
    roll(&game, 5, NO_PUSH);
    ck_assert_str_eq(rolling_events(&game), "enter Room, leave Room");
}
END_TEST

START_TEST(senses_only_balls_on_its_layers) {
    scene *source = build_scene(test_memory);
    build_volume(source, "ForOne", STAGEDB_ROLE_SENSOR, STILL, CUBE);
    build_volume(source, "ForTwo", STAGEDB_ROLE_SENSOR, STILL, CUBE);
    source->objects.items[0].senses = 1;
    source->objects.items[1].senses = 2;
    stagedb_ball_options options = drifting(0, 0);
    options.layers = 6;
    rolling game = rolling_start(source, options);
    roll(&game, 1, NO_PUSH);
    ck_assert_str_eq(rolling_events(&game), "enter ForTwo");
}
END_TEST

START_TEST(each_ball_takes_each_collectable_once) {
    scene *source = build_scene(test_memory);
    for (int gem = 0; gem < 150; gem++) {
        build_volume(source, "Gem", STAGEDB_ROLE_COLLECTABLE, STILL, CUBE);
        source->objects.items[gem].points = INT32_MAX;
    }
    rolling game = rolling_start(source, drifting(0, 0));
    stagedb_ball *rival = rolling_add_ball(&game, drifting(0, 0));
    roll(&game, 3, NO_PUSH);
    ck_assert_uint_eq(game.events.count, 150);
    ck_assert_int_eq(game.state->score, INT64_C(150) * INT32_MAX);
    ck_assert(stagedb_ball_has_collected(game.ball, 149));
    ck_assert(!stagedb_ball_has_collected(game.ball, STAGEDB_NONE));
    ck_assert(!stagedb_ball_has_collected(rival, 149));

    stagedb_event few[2];
    ck_assert_uint_eq(stagedb_ball_step(rival, NO_PUSH, few, COUNT_OF(few)), 150);
    ck_assert(few[1].kind == STAGEDB_EVENT_COLLECT && few[1].object == 1);
}
END_TEST

START_TEST(the_first_ending_on_the_way_counts_and_stops_the_ball) {
    scene *source = build_scene(test_memory);
    build_volume(source, "Goal", STAGEDB_ROLE_GOAL, (vec3){_i == 0 ? 4 : 8, 0, 0}, CUBE);
    build_volume(source, "Pit", STAGEDB_ROLE_FALLOUT, (vec3){_i == 0 ? 8 : 4, 0, 0}, CUBE);
    source->time_limit = 1.0F / 60;
    rolling game = rolling_start(source, drifting(0, 1000));
    roll(&game, 10, NO_PUSH);
    ck_assert_int_eq(game.state->outcome, _i == 0 ? STAGEDB_OUTCOME_GOAL : STAGEDB_OUTCOME_FALLOUT);
    ck_assert_uint_eq(game.state->step_count, 1);
}
END_TEST

START_TEST(the_time_limit_counts_from_each_balls_start) {
    scene *source = build_scene(test_memory);
    source->time_limit = 0.1F;
    rolling game = rolling_start(source, drifting(0, 0));
    roll(&game, 50, NO_PUSH);
    game.ball = rolling_add_ball(&game, drifting(0, 0));
    roll(&game, 50, NO_PUSH);
    const stagedb_ball_state *late = stagedb_ball_describe(game.ball);
    ck_assert(game.state->outcome == STAGEDB_OUTCOME_TIMEOUT && game.state->step_count == 6);
    ck_assert(late->outcome == STAGEDB_OUTCOME_TIMEOUT && late->step_count == 6);
}
END_TEST

START_TEST(an_endless_fall_ends_in_the_end) {
    scene *source = build_scene(test_memory);
    build_block(source, "Island", (vec3){9, 0, 1}, CUBE);
    rolling game = rolling_start(source, ball_at(STILL, STILL));
    roll(&game, 30 * 60, NO_PUSH);
    ck_assert_int_eq(game.state->outcome, STAGEDB_OUTCOME_RUNNING);
    roll(&game, 1, NO_PUSH);
    ck_assert_int_eq(game.state->outcome, STAGEDB_OUTCOME_FALLOUT);
}
END_TEST

static stagedb_interest *interest_among(stagedb_ball *const *balls, uint32_t count,
                                        stagedb_interest_options options) {
    options.allocator = allocator_in_arena(test_memory);
    stagedb_interest *interest = NULL;
    ck_assert_int_eq(stagedb_interest_create(&options, &interest, NULL), STAGEDB_OK);
    ck_assert_int_eq(stagedb_interest_update(interest, balls, count, NULL), STAGEDB_OK);
    return interest;
}

static void assert_neighbours(stagedb_interest *interest, uint32_t ball, const char *expected) {
    uint32_t found[9];
    char digits[COUNT_OF(found) + 1] = "";
    size_t count = stagedb_interest_neighbors(interest, ball, found, COUNT_OF(found));
    for (size_t i = 0; i < count && i < COUNT_OF(found); i++) {
        digits[i] = (char)('0' + found[i]);
    }
    ck_assert_str_eq(digits, expected);
}

/* The sensors hold {1,2,3}, {3,4,6} and {5,2,1,3}. Ball 7 is in none, and seat 0 is empty. */
START_TEST(neighbours_share_a_sensor_and_may_need_a_line_of_sight) {
    scene *source = build_scene(test_memory);
    build_volume(source, "A", STAGEDB_ROLE_SENSOR, (vec3){20, 0, 0}, (vec3){24, 4, 4});
    build_volume(source, "B", STAGEDB_ROLE_SENSOR, (vec3){40, 0, 0}, (vec3){24, 4, 4});
    build_volume(source, "C", STAGEDB_ROLE_SENSOR, (vec3){15, 0, 0}, (vec3){34, 4, 4});
    build_block(source, "Screen", (vec3){15, 0, 0}, CUBE);
    rolling game = rolling_start(source, drifting(0, 0));
    const float places[] = {0, 10, 20, 30, 40, 0, 50, 90};
    stagedb_ball *balls[COUNT_OF(places)] = {NULL};
    for (size_t i = 1; i < COUNT_OF(places); i++) {
        balls[i] = game.ball = rolling_add_ball(&game, drifting(places[i], 0));
        roll(&game, 1, NO_PUSH);
    }
    stagedb_interest_options options = STAGEDB_INTEREST_OPTIONS_INIT;
    options.needs_sight = _i == 1;
    stagedb_interest *interest = interest_among(balls, COUNT_OF(balls), options);
    const char *const expected[2][9] = {
        {"", "1235", "1235", "123456", "346", "1235", "346", "7", ""},
        {"", "15", "23", "2346", "346", "15", "346", "7", ""},
    };
    for (uint32_t ball = 0; ball < COUNT_OF(expected[0]); ball++) {
        assert_neighbours(interest, ball, expected[_i][ball]);
    }
    ck_assert_uint_eq(stagedb_interest_neighbors(interest, 4, NULL, 0), 3);
}
END_TEST

/* Cells are 10 apart and reach 2 into each of the next. */
static bool share_a_cell(vec3 a, vec3 b) {
    bool shares = true;
    for (int axis = 0; axis < 3; axis++) {
        double low = fminf(vec3_axis(a, axis), vec3_axis(b, axis));
        double high = fmaxf(vec3_axis(a, axis), vec3_axis(b, axis));
        shares = shares && floor((low + 2) / 10) >= floor((high - 2) / 10);
    }
    return shares;
}

START_TEST(cells_give_what_comparing_every_pair_does) {
    enum {
        COUNT = 300
    };
    random_source random = {1};
    rolling game = rolling_start(build_scene(test_memory), drifting(0, 0));
    stagedb_ball *balls[COUNT];
    vec3 places[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        places[i] = random_point(&random, 30);
        balls[i] = rolling_add_ball(&game, ball_at(places[i], STILL));
    }
    stagedb_interest_options options = STAGEDB_INTEREST_OPTIONS_INIT;
    options.cell_size = 10;
    options.cell_overlap = 4;
    stagedb_interest *interest = interest_among(balls, 5, options);
    ck_assert_int_eq(stagedb_interest_update(interest, balls, COUNT, NULL), STAGEDB_OK);
    for (uint32_t ball = 0; ball < COUNT; ball++) {
        uint32_t found[COUNT], expected[COUNT];
        size_t count = 0;
        for (uint32_t other = 0; other < COUNT; other++) {
            expected[count] = other;
            count += share_a_cell(places[ball], places[other]);
        }
        ck_assert_uint_eq(stagedb_interest_neighbors(interest, ball, found, COUNT), count);
        ck_assert_mem_eq(found, expected, count * sizeof *found);
    }
}
END_TEST

START_TEST(refuses_absurd_cells_and_balls_of_two_simulations) {
    stagedb_interest_options options = STAGEDB_INTEREST_OPTIONS_INIT;
    stagedb_interest *interest = NULL;
    const float absurd[][2] = {{NAN, 0}, {INFINITY, 0}, {-1, 0}, {1, 2}, {1, -1}, {1, NAN}};
    for (size_t i = 0; i < COUNT_OF(absurd); i++) {
        options.cell_size = absurd[i][0];
        options.cell_overlap = absurd[i][1];
        ck_assert_int_eq(stagedb_interest_create(&options, &interest, NULL),
                         STAGEDB_ERROR_ARGUMENT);
    }
    stagedb_ball *balls[] = {rolling_start(build_scene(test_memory), drifting(0, 0)).ball,
                             rolling_start(build_scene(test_memory), drifting(0, 0)).ball};
    interest = interest_among(balls, 1, (stagedb_interest_options)STAGEDB_INTEREST_OPTIONS_INIT);
    ck_assert_int_eq(stagedb_interest_update(interest, balls, 2, NULL), STAGEDB_ERROR_ARGUMENT);
    assert_neighbours(interest, 0, "");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, reports_entering_and_leaving_and_does_not_block, 0, 2);
    tcase_add_loop_test(tests, notices_a_crossing_within_one_step_by_either, 0, 2);
    tcase_add_test(tests, a_ball_may_start_inside_and_leaves_what_is_switched_off);
    tcase_add_test(tests, senses_only_balls_on_its_layers);
    tcase_add_test(tests, each_ball_takes_each_collectable_once);
    tcase_add_loop_test(tests, the_first_ending_on_the_way_counts_and_stops_the_ball, 0, 2);
    tcase_add_test(tests, the_time_limit_counts_from_each_balls_start);
    tcase_add_test(tests, an_endless_fall_ends_in_the_end);
    tcase_add_loop_test(tests, neighbours_share_a_sensor_and_may_need_a_line_of_sight, 0, 2);
    tcase_add_test(tests, cells_give_what_comparing_every_pair_does);
    tcase_add_test(tests, refuses_absurd_cells_and_balls_of_two_simulations);
}

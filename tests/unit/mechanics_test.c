/* A stage's ball, surfaces, clocks and actions, from its config to the ball that feels them. */
#include "base/ball_traits.h"
#include "base/transform.h"
#include "runtime/ball/physics2/scenery.h"
#include "tests/support/fbx_writer.h"
#include "tests/support/importing.h"
#include "tests/support/level_builder.h"
#include "tests/support/rolling.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#define AHEAD ((stagedb_input){0, STAGEDB_FULL_INPUT})
#define STILL ((vec3){0, 0, 0})
#define ON_FLOOR ((vec3){0, 0, 0.5F})
#define ON_LIFT ((vec3){100, 0, 0.5F})

/* A floor of Stone at z = 0, a patch of Ice, a crate, and a lift that rises 4 m in 2 s. */
static void write_model(void) {
    const fbx_mesh *slab = fbx_grid(test_memory, 2, 4, 0);
    FBX_WRITE("a.fbx",
              {"Floor", .mesh = fbx_grid(test_memory, 2, 160, 0), FBX_MATERIALS({.name = "Stone"})},
              {"Rink", .position = {-200, 0, 0}, .mesh = fbx_grid(test_memory, 2, 160, 0),
               FBX_MATERIALS({.name = "Ice"})},
              {"Crate", .position = {50, 0, 3}, .mesh = fbx_box(test_memory, (vec3){2, 2, 2}),
               FBX_MATERIALS({.name = "Wood"})},
              {.name = "Group"},
              {"Lift", "Group", .mesh = slab,
               FBX_KEYS({0, .position = {100, 0, 0}}, {2, .position = {100, 0, 4}})});
}

static const import_job *import(const char *config) {
    write_model();
    return import_stage(test_memory, "a.fbx", config);
}

static const stagedb_stage *stage_of(const char *config) {
    const import_job *job = import(config);
    ck_assert_msg(!job->failed, "%s", import_problems_text(job));
    return open_scene(&job->scene);
}

static rolling start_on(const stagedb_stage *stage, vec3 position, vec3 velocity) {
    stagedb_ball_options options = ball_at(position, velocity);
    stagedb_stage_ball(stage, &options);
    return rolling_start_on(test_memory, stage,
                            (stagedb_simulation_options)STAGEDB_SIMULATION_OPTIONS_INIT, options);
}

static rolling start(const char *config, vec3 position, vec3 velocity) {
    return start_on(stage_of(config), position, velocity);
}

static uint32_t find(const rolling *game, const char *name) {
    return stagedb_stage_find_object(stagedb_pose_stage(game->pose), name);
}

static bool is_active(const rolling *game, const char *name) {
    return stagedb_pose_is_active(game->pose, find(game, name));
}

static float lift_height(const rolling *game) {
    return stagedb_pose_world(game->pose, find(game, "Lift"))->rows[2][3];
}

static void put(rolling *game, vec3 position) {
    ck_assert_int_eq(stagedb_ball_place(game->ball, position, STILL, NULL), STAGEDB_OK);
}

START_TEST(null_options_are_the_stages_ball_in_the_targets_units) {
    write_model();
    import_request request = import_request_for(
        test_memory, "a.fbx", "ball: {radius: 0.25, jump: 3}\nmarkers: [{name: S, role: spawn}]",
        STAGEDB_FRAME_UNREAL);
    const stagedb_stage *stage = open_scene(&import_run(test_memory, &request)->scene);
    ck_assert_float_eq(stagedb_stage_describe(stage)->ball.jump, 300);
    rolling game = start_on(stage, STILL, STILL);
    stagedb_ball *ball = NULL;
    ck_assert_int_eq(stagedb_ball_create(game.simulation, NULL, &ball, NULL), STAGEDB_OK);
    ck_assert_float_eq_tol(stagedb_ball_describe(ball)->position.z, 25, 1e-3F);
    stagedb_ball_destroy(ball);
}
END_TEST

static const struct {
    const char *config;
    vec3 position, velocity;
    bool pushes;
    double speed; /* along Y, after two seconds */
} speeds[] = {
    {"ball: {tilt: 30}", {0, 0, 0.5F}, {0, 0, 0}, true, 2 * EARTH_GRAVITY * 0.5 * 5 / 7},
    {"ball: {tilt: 30}\nmaterials: {Ice: {friction: 0}}",
     {-200, 0, 0.5F},
     {0, 0, 0},
     true,
     2 * EARTH_GRAVITY * 0.5},
    {"ball: {top_speed: 3}", {0, 0, 0.5F}, {0, 0, 0}, true, 3},
    {"ball: {top_speed: 3}", {0, 0, 90}, {0, 9, 0}, true, 9},
    {"ball: {drag: 0.5, gravity: 0}", {0, 0, 9}, {0, 10, 0}, false, 3.6788},
    {"ball: {drag: 90, gravity: 0}", {0, 0, 9}, {0, 10, 0}, false, 0},
    {"objects: {Floor: {grip: 0}}", {0, 0, 0.5F}, {0, 0, 0}, true, 0},
    {"objects: {Floor: {grip: 0}}\nmaterials: {'St*': {grip: 0.5}}",
     {0, 0, 0.5F},
     {0, 0, 0},
     true,
     EARTH_GRAVITY * 0.75 * 5 / 7},
    {"objects: {Floor: {friction: 0}}\nmaterials: {Stone: {grip: 1}}",
     {0, 0, 0.5F},
     {0, 7, 0},
     false,
     7},
    {"objects: {Floor: {rolling_resistance: 0.1}}",
     {0, 0, 0.5F},
     {0, 7, 0},
     false,
     5 - 2 * 0.1 * EARTH_GRAVITY * 5 / 7},
    {"objects: {Floor: {rolling_resistance: 0.5}}", {0, 0, 0.5F}, {0, 7, 0}, false, 0},
    {"ball: {push: 0.09}\nobjects: {Floor: {rolling_resistance: 0.1}}",
     {0, 0, 0.5F},
     {0, 0, 0},
     true,
     0},
    {"materials: {Stone: {conveyor: [0, 7, 0]}}", {0, 0, 0.5F}, {0, 0, 0}, false, 2},
    {"materials: {Stone: {conveyor: [0, 2, 0], rolling_resistance: 0.5}}",
     {0, 0, 0.5F},
     {0, 0, 0},
     false,
     2},
    {"markers: [{name: Belt, position: [0, 0, 8.5], size: [9, 9, 1], scale: [3, 2, 1],"
     " rotation: [0, 0, 90], conveyor: [7, 0, 0]}]",
     {0, 0, 9.5F},
     {0, 0, 0},
     false,
     2},
    {"ball: {gravity: 0}\nmarkers: [{name: Fan, role: sensor, size: 90, force: [0, 3, 0]}]",
     {0, 0, 9},
     {0, 0, 0},
     false,
     6},
    {"ball: {gravity: 0}\n"
     "markers: [{name: Fan, role: sensor, size: 90, force: [0, 3, 0], enabled: false}]",
     {0, 0, 9},
     {0, 0, 0},
     false,
     0},
    {"ball: {gravity: 0}\nmarkers: [{name: Spring, role: sensor, size: 90, scale: 2,"
     " rotation: [-90, 0, 0], on_enter: {impulse: [0, 0, 4]}}]",
     {0, 0, 9},
     {0, 0, 0},
     false,
     4},
};

START_TEST(speeds_follow_from_mechanics) {
    rolling game = start(speeds[_i].config, speeds[_i].position, speeds[_i].velocity);
    roll(&game, 120, speeds[_i].pushes ? AHEAD : NO_PUSH);
    ck_assert_double_eq_tol(game.state->velocity.y, speeds[_i].speed, 2e-3);
}
END_TEST

static const char *material_name(const rolling *game, uint32_t material) {
    return stagedb_stage_material(stagedb_pose_stage(game->pose), material)->name;
}

START_TEST(hits_and_contacts_tell_the_material_of_a_hull_too) {
    rolling game =
        start("objects: {Crate: {collider: convex}}\nmaterials: {Wood: {restitution: 0}}",
              (vec3){50, 0, 6}, STILL);
    while (game.events.count == 0) {
        roll(&game, 1, NO_PUSH);
    }
    ck_assert_str_eq(
        material_name(&game, stagedb_ball_hit_material(game.ball, find(&game, "Crate"))), "Wood");
    ck_assert_float_eq_tol(game.state->velocity.z, 0, 1e-4F);
    put(&game, (vec3){-200, 0, 0.5F});
    roll(&game, 2, NO_PUSH);
    ck_assert_str_eq(material_name(&game, game.state->touching_material), "Ice");
    ck_assert_uint_eq(stagedb_ball_hit_material(game.ball, find(&game, "Crate")), STAGEDB_NONE);
}
END_TEST

static float highest_in(rolling *game, int steps) {
    float highest = 0;
    for (int i = 0; i < steps; i++) {
        roll(game, 1, NO_PUSH);
        highest = fmaxf(highest, game->state->position.z - 0.5F);
    }
    return highest;
}

START_TEST(a_press_is_one_jump_from_the_next_floor) {
    rolling game = start("ball: {jump: 5}", (vec3){0, 0, 0.7F}, STILL);
    stagedb_ball_hold_buttons(game.ball, STAGEDB_BUTTON_JUMP);
    ck_assert_float_le(highest_in(&game, 5), 0.2F);
    ck_assert_double_eq_tol(highest_in(&game, 200), 25 / (2 * EARTH_GRAVITY), 0.01);
    ck_assert_float_lt(highest_in(&game, 60), 0.001F);
    stagedb_ball_hold_buttons(game.ball, 2);
    ck_assert_float_lt(highest_in(&game, 9), 0.001F);
    stagedb_ball_hold_buttons(game.ball, 3);
    ck_assert_float_gt(highest_in(&game, 60), 1.2F);
}
END_TEST

/* The actions are a button's, under a ball on the lift, which sets them off at 1/60 s. */
static const struct {
    const char *lift, *actions;
    int steps;
    float height;
} clocks[] = {
    {"loop: once, motion: {playing: false}", "{play: Lift}", 61, 2},
    {"loop: once, motion: {playing: false}", "{play: Group}", 61, 2},
    {"loop: once, motion: {playing: false}", "{play: '*'}", 61, 2},
    {"loop: once, motion: {playing: false, period: 8}", "{play: Lift, after: 1}", 181, 1},
    {"loop: once, motion: {playing: false}", "[{play: Lift}, {pause: Lift, after: 0.5}]", 200, 1},
    {"loop: once, motion: {playing: false}", "[{play: Lift}, {reverse: Lift, after: 9}]", 571, 3},
    {"loop: once, motion: {playing: false}",
     "[{play: Lift}, {reverse: Lift, after: 3}, {play: Lift, after: 4}]", 271, 3},
    {"loop: once, motion: {playing: false}",
     "[{play: Lift}, {reverse: Lift, after: 1}, {pause: Lift, after: 5}, {play: Lift, after: 6}]",
     391, 1},
    {"loop: once, motion: {playing: false}",
     "[{play: Lift}, {reverse: Lift, after: 3}, {pause: Lift, after: 4}, {play: Lift, after: 5}]",
     331, 1},
    {"loop: once, motion: {playing: false}",
     "[{play: Lift}, {reverse: Lift, after: 3}, {play: Lift, after: 3}]", 211, 3},
    {"loop: ping-pong, motion: {period: 8, playing: false}", "{play: Lift}", 421, 1},
    {"loop: ping-pong, motion: {playing: false}", "[{reverse: Lift}, {play: Lift}]", 91, 3},
};

START_TEST(a_ball_rides_a_lift_as_its_clock_goes) {
    rolling game =
        start(text_format(test_memory,
                          "objects: {Lift: {restitution: 0, %s}}\nmarkers: [{name: Button, role: "
                          "sensor, position: [100, 0, 0], size: 20, on_enter: %s}]",
                          clocks[_i].lift, clocks[_i].actions),
              ON_LIFT, STILL);
    roll(&game, clocks[_i].steps, NO_PUSH);
    ck_assert_float_eq_tol(lift_height(&game), clocks[_i].height, 1e-3F);
    ck_assert_float_eq_tol(game.state->position.z, clocks[_i].height + 0.5F, 0.05F);
}
END_TEST

START_TEST(a_group_hands_its_motion_down_and_globs_merge_theirs) {
    rolling game = start("objects: {Group: {motion: {period: 8, phase: 0.9}},"
                         " 'L*': {motion: {phase: 0.25}}, Lift: {motion: {playing: true}}}",
                         ON_FLOOR, STILL);
    ck_assert_float_eq_tol(lift_height(&game), 1, 1e-4F);
    stagedb_pose_set_time(game.pose, 10);
    ck_assert_float_eq_tol(lift_height(&game), 2, 1e-4F);
    ck_assert_double_eq(stagedb_stage_describe(stagedb_pose_stage(game.pose))->duration, 8);
}
END_TEST

START_TEST(a_loop_that_runs_backwards_jumps_its_seam_without_hitting) {
    rolling game = start("ball: {gravity: 0}\nobjects: {Lift: {motion: {phase: 0.1}}}\nmarkers: "
                         "[{name: B, role: sensor, size: 900, on_enter: {reverse: Lift}}]",
                         (vec3){100, 0, 2}, STILL);
    roll(&game, 32, NO_PUSH);
    ck_assert_float_eq_tol(lift_height(&game), 3.4F, 1e-3F);
    ck_assert_str_eq(rolling_events(&game), "enter B");
}
END_TEST

/* The ball poses movers by itself, and looks for them only within their ranges. */
START_TEST(the_ball_feels_each_mover_where_the_pose_draws_it) {
    scene *source = build_funfair(test_memory);
    source->objects.items[1].motion.period = source->objects.items[3].motion.period =
        0.03 * (1 + _i * _i * _i);
    const stagedb_stage *stage = open_scene(source);
    rolling game = start_on(stage, (vec3){11, 10, 12}, STILL);
    random_player player = {.random = {(uint64_t)_i}};
    for (int step = 0; step < 1200; step++) {
        if (step % 20 == 0) {
            put(&game, vec3_add(random_point(&player.random, 9), (vec3){12, 12, 8}));
        }
        roll(&game, 1, random_player_input(&player));
        for (uint32_t mover = 1; mover <= 3; mover++) {
            uint64_t work = 0;
            stagedb_box range = scenery_range(game.simulation, mover);
            vec3 corner = stage->objects[mover].collider->bounds.upper;
            vec3 felt = STILL;
            for (int time = 0; time <= 1; time++) {
                stagedb_transform world = scenery_world(game.simulation, mover, time, &work);
                felt = transform_point(&world, corner);
                ck_assert(box_meets(range, (stagedb_box){felt, felt}));
            }
            vec3 drawn = transform_point(stagedb_pose_world(game.pose, mover), corner);
            ck_assert_float_lt(vec3_length(vec3_subtract(felt, drawn)), 1e-4F);
        }
    }
}
END_TEST

#define PADS                                                                                       \
    "markers:\n"                                                                                   \
    "- {name: A, role: sensor, size: [2, 2, 0.2], on_enter: {teleport: B}}\n"                      \
    "- {name: B, role: sensor, size: [2, 2, 0.2], position: [20, 0, 0],"                           \
    "   on_enter: [{teleport: A}, {add_score: 5}]}\n"                                              \
    "- {name: Between, role: collectable, position: [10, 0, 0], size: [1, 9, 9], points: 100}\n"

START_TEST(a_teleport_lifts_the_ball_and_does_not_send_it_back) {
    rolling game = start(PADS, ON_FLOOR, STILL);
    roll(&game, 60, NO_PUSH);
    ck_assert_str_eq(rolling_events(&game), "enter A, leave A, enter B");
    ck_assert_float_eq(game.state->position.x, 20);
    ck_assert_float_eq_tol(game.state->position.z, 0.5F, 1e-4F);
    ck_assert_int_eq(game.state->score, 5);
    put(&game, (vec3){20, 5, 0.5F});
    roll(&game, 1, NO_PUSH);
    put(&game, (vec3){20, 0, 0.5F});
    roll(&game, 9, NO_PUSH);
    ck_assert_float_eq(game.state->position.x, 0);
}
END_TEST

START_TEST(a_fast_ball_takes_a_second_pad_in_the_step_that_it_arrives) {
    rolling game = start(PADS "- {name: C, role: sensor, position: [20, 3, 0], size: [2, 0.1, 2],"
                              "   on_enter: {teleport: D}}\n"
                              "- {name: D, position: [40, 0, 0]}\n",
                         (vec3){0, -2, 0.5F}, (vec3){0, 240, 0});
    roll(&game, 3, NO_PUSH);
    ck_assert_float_eq(game.state->position.x, 40);
}
END_TEST

START_TEST(a_switched_off_floor_drops_the_ball_and_a_sensor_lets_it_go) {
    rolling game = start("markers:\n- {name: Z, role: sensor, size: 900, on_leave: {add_score: 1},"
                         " on_enter: [{disable: [Floor, self], after: 0.5}, {disable: Group},"
                         " {enable: Lift}]}",
                         ON_FLOOR, STILL);
    roll(&game, 31, NO_PUSH);
    ck_assert_float_eq_tol(game.state->position.z, 0.5F, 1e-4F);
    ck_assert(!is_active(&game, "Lift"));
    roll(&game, 60, NO_PUSH);
    ck_assert_double_eq_tol(game.state->position.z, 0.5 - EARTH_GRAVITY / 2, 1e-3);
    ck_assert_int_eq(game.state->score, 1);
}
END_TEST

START_TEST(what_breaks_lets_the_ball_through_until_it_is_mended) {
    rolling game = start("objects: {Crate: {fracture: {pieces: 3}, restitution: 0, on_hit: "
                         "[{break: self}, {signal: crash}, {enable: self, after: 3}]}}",
                         (vec3){50, 0, 6}, STILL);
    while (is_active(&game, "Crate")) {
        roll(&game, 1, NO_PUSH);
    }
    const stagedb_ball *culprit = NULL;
    ck_assert_int_eq(stagedb_simulation_action(game.simulation, 0, NULL)->kind,
                     STAGEDB_ACTION_BREAK);
    ck_assert_str_eq(stagedb_simulation_action(game.simulation, 1, &culprit)->signal, "crash");
    ck_assert_ptr_eq(culprit, game.ball);
    ck_assert_ptr_null(stagedb_simulation_action(game.simulation, 2, NULL));
    roll(&game, 179, NO_PUSH);
    ck_assert_float_eq_tol(game.state->position.z, 0.5F, 1e-3F);
    ck_assert(!is_active(&game, "Crate"));
    roll(&game, 1, NO_PUSH);
    ck_assert(is_active(&game, "Crate"));
}
END_TEST

START_TEST(a_goal_opens_around_a_ball_and_its_bonus_counts) {
    rolling game = start("time_limit: 0.5\nmarkers:\n"
                         "- {name: G, role: goal, needs_score: 3, on_enter: {add_score: 10}}\n"
                         "- {name: C, role: collectable, size: 2, on_collect: "
                         "[{add_time: 1}, {add_score: 2, after: 1}, {add_score: 7, after: 2}]}",
                         ON_FLOOR, STILL);
    roll(&game, 200, NO_PUSH);
    ck_assert_int_eq(game.state->outcome, STAGEDB_OUTCOME_GOAL);
    ck_assert_uint_eq(game.state->step_count, 62);
    ck_assert_int_eq(game.state->score, 13);
}
END_TEST

/* At the higher speeds one step takes the ball through both. */
START_TEST(a_thin_goal_counts_after_the_last_coin_and_not_before) {
    const char *const coins[] = {"points: 2", "points: 0, on_collect: {add_score: 2}"};
    const float starts[] = {15, 60, 600, 6000};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        for (int side = -1; side <= 1; side += 2) {
            rolling game = start(
                text_format(test_memory,
                            "ball: {gravity: 0}\nmarkers:\n"
                            "- {name: G, role: goal, needs_score: 2, position: [5, 0, 20], "
                            "size: [0.01, 4, 4]}\n"
                            "- {name: C, role: collectable, position: [%d, 0, 20], size: 0.1, %s}",
                            5 + 2 * side, coins[_i]),
                (vec3){0, 0, 20}, (vec3){starts[i], 0, 0});
            roll(&game, 60, NO_PUSH);
            ck_assert_int_eq(game.state->score, 2);
            ck_assert_int_eq(game.state->outcome,
                             side < 0 ? STAGEDB_OUTCOME_GOAL : STAGEDB_OUTCOME_RUNNING);
        }
    }
}
END_TEST

#define KEY_AND_DOOR                                                                               \
    "markers:\n- {name: S, role: spawn}\n- {name: Key, role: collectable, position: [9, 0, 0], "   \
    "on_collect: [{disable: Floor, after: 0.5}, {add_score: 50, after: 0.5}]}"

START_TEST(a_delay_outlives_its_ball_and_spares_the_next) {
    rolling game = start(KEY_AND_DOOR, ON_FLOOR, STILL);
    stagedb_ball *other = rolling_add_ball(&game, ball_at((vec3){9, 0, 0.5F}, STILL));
    roll(&game, 1, NO_PUSH);
    stagedb_ball_step(other, NO_PUSH, NULL, 0);
    roll(&game, 1, NO_PUSH);
    stagedb_ball_destroy(other);
    other = rolling_add_ball(&game, ball_at((vec3){0, 0, 9}, STILL));
    roll(&game, 40, NO_PUSH);
    ck_assert(!is_active(&game, "Floor"));
    ck_assert_int_eq(stagedb_ball_describe(other)->score + game.state->score, 0);

    stagedb_simulation *again = NULL;
    ck_assert_int_eq(stagedb_simulation_create(game.pose, NULL, &again, NULL), STAGEDB_OK);
    ck_assert(is_active(&game, "Floor"));
    stagedb_simulation_destroy(again);
}
END_TEST

START_TEST(delays_that_pile_up_are_done_early_and_never_lost) {
    rolling game = start("markers: [{name: Z, role: sensor, on_enter: {add_score: 1, after: 100}}]",
                         ON_FLOOR, STILL);
    for (int i = 0; i < 3000; i++) {
        put(&game, (vec3){i % 2 == 0 ? 0.0F : 9.0F, 0, 0.5F});
        roll(&game, 1, NO_PUSH);
    }
    ck_assert_int_eq(game.state->score, 1500 - (1024 + 4));
    roll(&game, 6000, NO_PUSH);
    ck_assert_int_eq(game.state->score, 1500);
}
END_TEST

static stagedb_replay *record(const rolling *game) {
    stagedb_replay_options options = {sizeof options, allocator_in_arena(test_memory)};
    stagedb_replay *replay = NULL;
    ck_assert_int_eq(stagedb_replay_create(game->ball, "a", &options, &replay, NULL), STAGEDB_OK);
    return replay;
}

static stagedb_status roll_recording(rolling *game, stagedb_replay *replay, int steps) {
    stagedb_status status = STAGEDB_OK;
    for (int i = 0; i < steps && status == STAGEDB_OK; i++) {
        roll(game, 1, AHEAD);
        status = stagedb_replay_record(replay, game->ball, NULL);
    }
    return status;
}

/* Through its file, and at the spawn or not. */
static stagedb_verdict judge(const rolling *game, const stagedb_replay *replay, uint64_t moves) {
    size_t size = stagedb_replay_write(replay, NULL, 0);
    char *bytes = ARENA_NEW(test_memory, char, size);
    stagedb_replay_write(replay, bytes, size);
    stagedb_replay *read = NULL;
    ck_assert_int_eq(stagedb_replay_read(bytes, size, NULL, &read, NULL), STAGEDB_OK);
    stagedb_replay_rules rules = STAGEDB_REPLAY_RULES_INIT;
    rules.ball = stagedb_replay_describe(replay)->ball;
    rules.allowed_moves = moves;
    stagedb_verdict verdict = STAGEDB_VERDICT_NONE;
    stagedb_replay_verify(read, stagedb_pose_stage(game->pose), &rules, &verdict, NULL);
    stagedb_replay_destroy(read);
    return verdict;
}

START_TEST(a_replay_holds_buttons_and_moves_and_the_rules_judge_them) {
    rolling game = start("ball: {jump: 4}\n" KEY_AND_DOOR, ON_FLOOR, STILL);
    stagedb_replay *replay = record(&game);
    stagedb_ball_hold_buttons(game.ball, STAGEDB_BUTTON_JUMP);
    ck_assert_int_eq(roll_recording(&game, replay, 20), STAGEDB_OK);
    ck_assert_float_gt(game.state->position.z, 1);
    ck_assert_int_eq(judge(&game, replay, 0), STAGEDB_VERDICT_VERIFIED);
    checkpoint before_moves = rolling_save(&game);

    stagedb_ball_add_impulse(game.ball, (vec3){1, 0, 0}, NULL);
    stagedb_ball_add_impulse(game.ball, (vec3){2, 0, 0}, NULL);
    ck_assert_int_eq(roll_recording(&game, replay, 2), STAGEDB_OK);
    ck_assert_float_eq(game.state->velocity.x, 3);
    ck_assert_int_eq(judge(&game, replay, 0), STAGEDB_VERDICT_REFUSED);
    ck_assert_int_eq(judge(&game, replay, STAGEDB_MOVE_IMPULSE), STAGEDB_VERDICT_VERIFIED);
    put(&game, (vec3){9, 0, 0.5F});
    ck_assert_int_eq(roll_recording(&game, replay, 50), STAGEDB_OK);
    ck_assert_int_eq(game.state->score, 51);
    ck_assert_int_eq(judge(&game, replay, STAGEDB_MOVE_IMPULSE), STAGEDB_VERDICT_REFUSED);
    ck_assert_int_eq(judge(&game, replay, STAGEDB_MOVE_IMPULSE | STAGEDB_MOVE_PLACE),
                     STAGEDB_VERDICT_VERIFIED);

    rolling_restore(&game, before_moves);
    ck_assert_int_eq(roll_recording(&game, replay, 5), STAGEDB_OK);
    ck_assert_int_eq(judge(&game, replay, 0), STAGEDB_VERDICT_VERIFIED);
    ck_assert_int_eq(stagedb_ball_place(game.ball, (vec3){NAN, 0, 0}, STILL, NULL),
                     STAGEDB_ERROR_ARGUMENT);
    ck_assert_int_eq(stagedb_ball_add_impulse(game.ball, (vec3){0, 1e9F, 0}, NULL),
                     STAGEDB_ERROR_ARGUMENT);
}
END_TEST

START_TEST(recording_objects_to_an_override_at_the_step_that_it_is_felt) {
    rolling game = start("", ON_FLOOR, STILL);
    stagedb_replay *replay = record(&game);
    ck_assert_int_eq(roll_recording(&game, replay, 10), STAGEDB_OK);
    stagedb_transform aside = translation_by((vec3){0, 0, 70});
    stagedb_pose_override(game.pose, find(&game, "Crate"), &aside, NULL);
    ck_assert_int_eq(roll_recording(&game, replay, 140), STAGEDB_OK);
    checkpoint sound = rolling_save(&game);
    ck_assert_int_eq(roll_recording(&game, replay, 50), STAGEDB_OK);
    rolling_restore(&game, sound);
    ck_assert_int_eq(roll_recording(&game, replay, 1), STAGEDB_OK);

    stagedb_pose_set_enabled(game.pose, find(&game, "Floor"), false, NULL);
    for (int i = 0; i < 2; i++) {
        stagedb_error error;
        roll(&game, 1, AHEAD);
        ck_assert_int_eq(stagedb_replay_record(replay, game.ball, &error), STAGEDB_ERROR_REJECTED);
        assert_contains(error.message, "at step 152 ");
    }
    ck_assert_int_eq(judge(&game, replay, 0), STAGEDB_VERDICT_VERIFIED);
    rolling_restore(&game, sound);
    ck_assert_int_eq(roll_recording(&game, replay, 9), STAGEDB_OK);
    ck_assert_int_eq(judge(&game, replay, 0), STAGEDB_VERDICT_VERIFIED);
}
END_TEST

START_TEST(another_ball_spoils_a_recording_only_once_it_changes_the_run) {
    rolling game = start(KEY_AND_DOOR, ON_FLOOR, STILL);
    stagedb_replay *replay = record(&game);
    stagedb_ball *other = rolling_add_ball(&game, ball_at((vec3){9, 0, 0.5F}, STILL));
    ck_assert_int_eq(roll_recording(&game, replay, 1), STAGEDB_OK);
    stagedb_ball_step(other, NO_PUSH, NULL, 0);
    ck_assert_int_eq(roll_recording(&game, replay, 99), STAGEDB_ERROR_REJECTED);
    ck_assert_uint_eq(stagedb_replay_describe(replay)->step_count, 31);
    ck_assert_int_eq(judge(&game, replay, 0), STAGEDB_VERDICT_VERIFIED);
}
END_TEST

START_TEST(the_state_hash_covers_what_actions_did_to_the_stage) {
    const stagedb_stage *stage =
        stage_of("markers: [{name: Z, role: sensor, senses: 2, on_enter: {disable: Crate}}]");
    uint64_t hashes[2][2];
    for (uint32_t i = 0; i < 2; i++) {
        stagedb_ball_options options = ball_at(ON_FLOOR, STILL);
        options.layers = 1 + 2 * i;
        rolling game =
            rolling_start_on(test_memory, stage,
                             (stagedb_simulation_options)STAGEDB_SIMULATION_OPTIONS_INIT, options);
        for (int step = 0; step < 2; step++) {
            roll(&game, 1, NO_PUSH);
            hashes[step][i] = stagedb_ball_hash(game.ball);
        }
    }
    ck_assert_uint_eq(hashes[0][0], hashes[0][1]);
    ck_assert_uint_ne(hashes[1][0], hashes[1][1]);
}
END_TEST

/* No two have one gameplay hash. */
static const char *const variations[] = {
    "",
    "ball: {radius: 0.4}",
    "ball: {top_speed: 4}",
    "ball: {jump: 4}",
    "materials: {Ice: {friction: 0}}",
    "materials: {Stone: {friction: 0}}",
    "materials: {Stone: {grip: 0}}",
    "objects: {Floor: {grip: 0}}",
    "objects: {Floor: {enabled: false}}",
    "objects: {Group: {enabled: false}}",
    "objects: {Lift: {motion: {period: 3}}}",
    "objects: {Lift: {motion: {phase: 0.5}}}",
    "objects: {Lift: {motion: {playing: false}}}",
    "objects: {Floor: {on_hit: {play: Lift}}}",
    "objects: {Floor: {on_hit: {pause: Lift}}}",
    "objects: {Floor: {on_hit: {pause: Group}}}",
    "objects: {Rink: {on_hit: {play: Lift}}}",
    "objects: {Floor: {on_hit: {play: Lift, after: 1}}}",
    "objects: {Floor: {on_hit: {add_score: 1}}}",
    "objects: {Floor: {on_hit: {add_score: 2}}}",
    "objects: {Floor: {on_hit: {impulse: [0, 0, 1]}}}",
    "objects: {Floor: {on_hit: {teleport: T}}}\nmarkers: [{name: T}]",
    "objects: {Floor: {on_hit: {teleport: T}}}\nmarkers: [{name: T, position: [1, 0, 0]}]",
};

static const char *hash_of(const char *config) {
    return stagedb_stage_describe(stage_of(config))->gameplay_hash;
}

START_TEST(the_gameplay_hash_covers_all_of_it_and_nothing_unused) {
    map seen = {0};
    for (size_t i = 0; i < COUNT_OF(variations); i++) {
        ck_assert_msg(map_put(test_memory, &seen, hash_of(variations[i]), NULL), "%s",
                      variations[i]);
    }
    ck_assert_str_eq(hash_of("ball: {radius: 0.5, push: 0.75}\nmaterials: {Ice: {}}\n"
                             "objects: {Lift: {grip: 1, motion: {phase: 0}, on_hit: []}}\n"
                             "markers: [{name: Deco, enabled: false}]"),
                     hash_of(""));
    ck_assert_str_eq(hash_of("objects: {Rink: {collider: none}}\nmaterials: {Ice: {grip: 0}}"),
                     hash_of("objects: {Rink: {collider: none}}"));
    ck_assert_str_eq(hash_of("objects: {Floor: {on_hit: {play: Lift}}}\nmarkers: [{name: A}]"),
                     hash_of("objects: {Floor: {on_hit: {play: Lift}}}"));
}
END_TEST

START_TEST(physics_1_refuses_what_it_does_not_know) {
    stagedb_simulation_options clock = STAGEDB_SIMULATION_OPTIONS_INIT;
    clock.physics_version = 1;
    stagedb_simulation *simulation = NULL;
    stagedb_pose *pose = start(variations[1 + _i], ON_FLOOR, STILL).pose;
    ck_assert_int_eq(stagedb_simulation_create(pose, &clock, &simulation, NULL),
                     STAGEDB_ERROR_ARGUMENT);
}
END_TEST

static const struct {
    const char *config, *says;
} mistakes[] = {
    {"objects: {Floor: {on_hit: {play: Lfit}}}", "'Lfit' for `play`; did you mean 'Lift'?"},
    {"objects: {Floor: {on_hit: {disable: 'Door*'}}}", "[unknown-target]"},
    {"objects: {Floor: {on_hit: {teleport: '*'}}}", "`teleport` needs one"},
    {"materials: {Ise: {friction: 0}}", "no material is named 'Ise'; did you mean 'Ice'?"},
    {"objects: {Floor: {on_enter: {play: Lift}}}", "never runs, since it is no sensor"},
    {"objects: {Group: {on_hit: {play: Lift}}}", "since it has no collider"},
    {"objects: {Floor: {on_hit: {play: Crate}}}", "'Crate' has no animation to play"},
    {"objects: {Floor: {on_hit: {break: Crate}}}", "no pieces to break into"},
    {"objects: {Floor: {on_hit: {add_time: 1}}}", "no `time_limit`"},
    {"objects: {Floor: {motion: {period: 1}}}", "no animation for it to time"},
    {"objects: {Floor: {force: [1, 0, 0]}}", "only bears on a sensor"},
    {"markers: [{name: P, role: fallout, on_enter: {teleport: Floor}}]", "ends the run"},
    {"markers: [{name: G, role: goal, needs_score: 2}, {name: C, role: collectable}]",
     "holds only 1;"},
    {"markers: [{name: G, role: goal, enabled: false}]", "no action enables it"},
};

START_TEST(mistakes_are_told) {
    assert_contains(import_problems_text(import(mistakes[_i].config)), mistakes[_i].says);
}
END_TEST

START_TEST(a_bridge_that_starts_switched_off_is_no_mistake) {
    ck_assert_str_eq(import_problems_text(import("objects: {Crate: {enabled: false}, "
                                                 "Lift: {loop: once}}")),
                     "");
}
END_TEST

START_TEST(globs_cannot_multiply_actions_past_the_limit) {
    buffer config = {0};
    buffer_format(test_memory, &config, "objects: {'M*': {on_enter: {disable: 'M*'}}}\nmarkers:\n");
    for (int i = 0; i < 400; i++) {
        buffer_format(test_memory, &config, "- {name: M%d, role: sensor}\n", i);
    }
    assert_contains(import_problems_text(import(config.bytes)), "[too-many-actions]");
}
END_TEST

START_TEST(a_collider_that_stands_in_goes_with_its_object) {
    const fbx_mesh *box = fbx_box(test_memory, (vec3){2, 2, 2});
    FBX_WRITE("b.fbx", {"Pane", .mesh = box}, {"UCX_Pane_01", .mesh = box}, {"Wall", .mesh = box},
              {"UCX_Wall", .mesh = box});
    const import_job *job = import_stage(
        test_memory, "b.fbx", "objects: {Pane: {on_hit: {disable: self}}, Wall: {enabled: false}}");
    ck_assert_str_eq(import_problems_text(job), "");
    rolling game = start_on(open_scene(&job->scene), (vec3){0, 0, 3}, STILL);
    roll(&game, 120, NO_PUSH);
    ck_assert_str_eq(rolling_events(&game), "hit UCX_Pane_01");
    ck_assert(!is_active(&game, "Pane"));
    ck_assert_float_lt(game.state->position.z, -2);
}
END_TEST

START_TEST(a_collider_that_stands_in_feels_like_its_object) {
    const fbx_mesh *box = fbx_box(test_memory, (vec3){2, 2, 2});
    FBX_WRITE(
        "b.fbx", {"Bare", .mesh = box, FBX_MATERIALS({.name = "Stone"})}, {"UCX_Bare", .mesh = box},
        {"Floe", .position = {10, 0, 0}, .mesh = box, FBX_MATERIALS({.name = "Ice"})},
        {"UCX_Floe_01", .position = {10, 0, 0}, .mesh = box, FBX_MATERIALS({.name = "lambert1"})},
        {"UCX_Floe_02", .position = {20, 0, 0}, .mesh = box, FBX_MATERIALS({.name = "Mud"})});
    const import_job *job = import_stage(
        test_memory, "b.fbx",
        "objects: {Bare: {friction: 2, restitution: 0, layers: [1, 2]}, UCX_Bare: {friction: 3}}\n"
        "materials: {Ice: {restitution: 0}, Mud: {restitution: 0}}");
    ck_assert_str_eq(import_problems_text(job), "");
    ck_assert_float_eq(import_object(job, "UCX_Bare")->friction, 3);
    ck_assert_uint_eq(import_object(job, "UCX_Bare")->layers, 3);
    static const char *const felt[] = {"Stone", "Ice", "Mud"};
    for (int i = 0; i < 3; i++) {
        rolling game = start_on(open_scene(&job->scene), (vec3){10.0F * (float)i, 0, 4}, STILL);
        while (game.events.count == 0) {
            roll(&game, 1, NO_PUSH);
        }
        ck_assert_float_eq_tol(game.state->velocity.z, 0, 1e-4F);
        roll(&game, 2, NO_PUSH);
        ck_assert_str_eq(material_name(&game, game.state->touching_material), felt[i]);
    }
}
END_TEST

START_TEST(a_collider_that_is_turned_pushes_along_the_axes_of_its_object) {
    const fbx_mesh *box = fbx_box(test_memory, (vec3){2, 2, 2});
    FBX_WRITE("b.fbx", {"Belt", .rotation = {0, 0, 90}, .mesh = box}, {"UCX_Belt", .mesh = box});
    const import_job *job =
        import_stage(test_memory, "b.fbx",
                     "objects: {Belt: {conveyor: [2, 0, 0], on_hit: {impulse: [0, 3, 0]}}}");
    assert_point_near(triple_from_vec3(import_object(job, "UCX_Belt")->conveyor), 0, 2, 0);
    ck_assert_uint_eq(job->scene.actions.count, 1);
    assert_point_near(triple_from_vec3(job->scene.actions.items[0].vector), -3, 0, 0);
}
END_TEST

START_TEST(a_sensor_keeps_its_shape_and_its_colliders_block_nothing) {
    const fbx_mesh *box = fbx_box(test_memory, (vec3){2, 2, 2});
    FBX_WRITE("b.fbx", {"Coin", .mesh = box}, {"UCX_Coin_01", .mesh = box},
              {"UCX_Coin_02", .mesh = box});
    static const char *const configs[] = {"objects: {Coin: {role: collectable}}",
                                          "objects: {'*Coin': {role: collectable}, UCX_Coin_01: "
                                          "{role: collectable}, UCX_Coin_02: {role: sensor}}"};
    for (size_t i = 0; i < COUNT_OF(configs); i++) {
        const import_job *job = import_stage(test_memory, "b.fbx", configs[i]);
        rolling game = start_on(open_scene(&job->scene), (vec3){0, 0, 3}, STILL);
        roll(&game, 120, NO_PUSH);
        ck_assert_int_eq(game.state->score, 1);
        ck_assert_float_lt(game.state->position.z, -2);
    }
}
END_TEST

START_TEST(a_model_sets_these_options_only_with_the_prefix) {
    const fbx_mesh *box = fbx_box(test_memory, (vec3){1, 1, 1});
    FBX_WRITE("b.fbx",
              {"Own", .mesh = box,
               FBX_PROPERTIES(TEXT_PROPERTY("enabled", "false"), TEXT_PROPERTY("on_hit", "boom"))},
              {"Ours", .mesh = box,
               FBX_PROPERTIES(TEXT_PROPERTY("stagedb_enabled", "false"),
                              TEXT_PROPERTY("stagedb_on_hit", "disable: Own, after: 2"))});
    const import_job *job = import_stage(test_memory, "b.fbx", "");
    ck_assert_str_eq(import_problems_text(job), "");
    ck_assert(import_object(job, "Own")->enabled && !import_object(job, "Ours")->enabled);
    ck_assert_uint_eq(job->scene.actions.count, 1);
    ck_assert_double_eq(job->scene.actions.items[0].delay, 2);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_collider_that_stands_in_goes_with_its_object);
    tcase_add_test(tests, a_collider_that_stands_in_feels_like_its_object);
    tcase_add_test(tests, a_collider_that_is_turned_pushes_along_the_axes_of_its_object);
    tcase_add_test(tests, a_sensor_keeps_its_shape_and_its_colliders_block_nothing);
    tcase_add_loop_test(tests, the_ball_feels_each_mover_where_the_pose_draws_it, 0, 6);
    tcase_add_test(tests, null_options_are_the_stages_ball_in_the_targets_units);
    tcase_add_loop_test(tests, speeds_follow_from_mechanics, 0, COUNT_OF(speeds));
    tcase_add_test(tests, hits_and_contacts_tell_the_material_of_a_hull_too);
    tcase_add_test(tests, a_press_is_one_jump_from_the_next_floor);
    tcase_add_loop_test(tests, a_ball_rides_a_lift_as_its_clock_goes, 0, COUNT_OF(clocks));
    tcase_add_test(tests, a_group_hands_its_motion_down_and_globs_merge_theirs);
    tcase_add_test(tests, a_loop_that_runs_backwards_jumps_its_seam_without_hitting);
    tcase_add_test(tests, a_teleport_lifts_the_ball_and_does_not_send_it_back);
    tcase_add_test(tests, a_fast_ball_takes_a_second_pad_in_the_step_that_it_arrives);
    tcase_add_test(tests, a_switched_off_floor_drops_the_ball_and_a_sensor_lets_it_go);
    tcase_add_test(tests, what_breaks_lets_the_ball_through_until_it_is_mended);
    tcase_add_test(tests, a_goal_opens_around_a_ball_and_its_bonus_counts);
    tcase_add_loop_test(tests, a_thin_goal_counts_after_the_last_coin_and_not_before, 0, 2);
    tcase_add_test(tests, a_delay_outlives_its_ball_and_spares_the_next);
    tcase_add_test(tests, delays_that_pile_up_are_done_early_and_never_lost);
    tcase_add_test(tests, a_replay_holds_buttons_and_moves_and_the_rules_judge_them);
    tcase_add_test(tests, recording_objects_to_an_override_at_the_step_that_it_is_felt);
    tcase_add_test(tests, another_ball_spoils_a_recording_only_once_it_changes_the_run);
    tcase_add_test(tests, the_state_hash_covers_what_actions_did_to_the_stage);
    tcase_add_test(tests, the_gameplay_hash_covers_all_of_it_and_nothing_unused);
    tcase_add_loop_test(tests, physics_1_refuses_what_it_does_not_know, 0,
                        COUNT_OF(variations) - 1);
    tcase_add_loop_test(tests, mistakes_are_told, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, a_bridge_that_starts_switched_off_is_no_mistake);
    tcase_add_test(tests, globs_cannot_multiply_actions_past_the_limit);
    tcase_add_test(tests, a_model_sets_these_options_only_with_the_prefix);
}

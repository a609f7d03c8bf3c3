/* A stage's script, as a game runs it: its calls, its triggers, failing, saving and replays. */
#include <fenv.h>
#include <pthread.h>

#include <stagedb/script.h>

#include "base/program/text.h"
#include "base/transform.h"
#include "tests/support/counting_allocator.h"
#include "tests/support/rolling.h"
#include "tests/support/suite.h"

#define AHEAD ((stagedb_input){.x = STAGEDB_FULL_INPUT})
#define USUAL_BALL ((stagedb_ball_options)STAGEDB_BALL_OPTIONS_INIT)

static rolling play(const char *script, int steps, stagedb_input input) {
    rolling game = rolling_start(build_workshop(test_memory, script), USUAL_BALL);
    roll(&game, steps, input);
    stagedb_error error = {0};
    stagedb_simulation_check(game.simulation, &error);
    ck_assert_msg(error.status == STAGEDB_OK, "line %d: %s", error.line, error.message);
    return game;
}

static uint32_t find(const rolling *game, const char *name) {
    return stagedb_stage_find_object(stagedb_pose_stage(game->pose), name);
}

static void assert_column(const rolling *game, const char *name, int column, vec3 expected) {
    vec3 got = transform_column(stagedb_pose_world(game->pose, find(game, name)), column);
    ck_assert_msg(vec3_length(vec3_subtract(got, expected)) < 1e-4F, "column %d of %s is %g %g %g",
                  column, name, got.x, got.y, got.z);
}

START_TEST(moving_turning_and_scaling_start_from_the_rest_and_combine) {
    rolling game = play("function on_step(time)\n"
                        "  stage.move('Door', 1, 2, 3 * time) stage.turn('Door', 90, 0, 90)\n"
                        "  stage.scale('Door', 2, 3, 4)\n"
                        "  stage.move('Hand', 1, 0, 0) stage.turn('Hand', 90, 0, 0)\n"
                        "  stage.move('Lift', 0, 0, -5)\n"
                        "  if time == 1 then stage.release('Lift') end\n"
                        "end",
                        60, NO_PUSH);
    assert_column(&game, "Door", 0, (vec3){0, 2, 0});
    assert_column(&game, "Door", 1, (vec3){0, 0, 3});
    assert_column(&game, "Door", 2, (vec3){4, 0, 0});
    assert_column(&game, "Door", 3, (vec3){7, 2, 4});
    assert_column(&game, "Hand", 0, (vec3){0, 0, 2});
    assert_column(&game, "Hand", 3, (vec3){-7, 2, 4});
    assert_column(&game, "Lift", 3, (vec3){0, 8, 1});
}
END_TEST

START_TEST(its_numbers_are_in_the_configs_space) {
    scene *source = build_workshop(
        test_memory,
        "stage.move('Door', 100, 200, 300) stage.turn('Door', 0, 0, 90)\n"
        "function on_step()\n"
        "  local ball = stage.ball()\n"
        "  assert(table.concat({stage.position('Door')}, ' ') == '700.0 200.0 400.0')\n"
        "  assert(ball:radius() == 50 and not stage.ball(2))\n"
        "  if ball:time() > 0 then\n"
        "    assert(select(2, ball:input()) == -1 and select(2, ball:velocity()) < -5)\n"
        "    ball:teleport(0, 3000, 500) ball:impulse(6000, 0, 0)\n"
        "  end\n"
        "end");
    source->script.space = STAGEDB_FRAME_UNREAL;
    rolling game = rolling_start(source, USUAL_BALL);
    assert_column(&game, "Door", 0, (vec3){0, -1, 0});
    assert_column(&game, "Door", 3, (vec3){7, -2, 4});
    roll(&game, 2, (stagedb_input){.y = STAGEDB_FULL_INPUT});
    ck_assert_int_eq(stagedb_simulation_check(game.simulation, NULL), STAGEDB_OK);
    ck_assert_float_lt(vec3_length(vec3_subtract(game.state->position, (vec3){1, -30, 5})), 0.05F);
}
END_TEST

START_TEST(a_moved_floor_carries_the_ball) {
    rolling game = play("function on_step(t) stage.move('Floor', 0, 0, t * t) end", 120, NO_PUSH);
    ck_assert_float_eq_tol(game.state->position.z, 4.5F, 0.01F);
    ck_assert_float_eq_tol(game.state->velocity.z, 4, 0.1F);
}
END_TEST

START_TEST(triggers_come_in_order_with_the_same_ball) {
    rolling game =
        play("local told = {}\n"
             "for _, kind in ipairs{'enter', 'leave', 'collect', 'hit'} do\n"
             "  _G['on_' .. kind] = function(name, ball, speed)\n"
             "    assert(ball == stage.ball())\n"
             "    told[#told + 1] = kind .. ' ' .. name\n"
             "    if kind == 'hit' and not ball.has_hit then\n"
             "      ball.has_hit = speed > 5 and ball:touching() == 'Door' and ball:score() == 1\n"
             "      assert(table.concat(told, ', ') == 'enter Gate, leave Gate, collect Gem, hit "
             "Door')\n"
             "      ball:add_score(ball.has_hit and 70 or 0)\n"
             "end end end\n"
             "setmetatable(_G, {__index = error})",
             120, AHEAD);
    ck_assert_int_eq(game.state->score, 71);
}
END_TEST

START_TEST(a_script_does_what_actions_do) {
    rolling game =
        play("stage.pause('Lift') stage.disable('Gate')\n"
             "stage.after(1, function() stage.play('Lift') stage.shatter('Crate') end)\n"
             "stage.after(3, function() stage.reverse('Lift') stage.enable('Gate') end)\n"
             "stage.after(3, function() stage.disable('Door')\n"
             "  assert(stage.time() == 3 and not stage.is_active('Crate'))\n"
             "  stage.ball():teleport('Exit') stage.ball():add_time(-56.5) end)",
             240, NO_PUSH);
    ck_assert(stagedb_pose_is_active(game.pose, find(&game, "Gate")));
    ck_assert(!stagedb_pose_is_active(game.pose, find(&game, "Door")));
    ck_assert_float_eq_tol(stagedb_pose_world(game.pose, find(&game, "Lift"))->rows[2][3], 1,
                           0.05F);
    ck_assert_float_eq_tol(game.state->position.y, 20, 0.01F);
    ck_assert_int_eq(game.state->outcome, STAGEDB_OUTCOME_TIMEOUT);
    ck_assert_double_eq_tol(game.state->time, 3.5, 0.02);
}
END_TEST

START_TEST(a_script_reads_buttons_and_signals_to_the_game) {
    rolling game = play("function on_step() local ball = stage.ball()\n"
                        "  if ball:button(3) and not ball:button(1) then\n"
                        "    ball:signal('honk ' .. 3) stage.disable('Twin') end end",
                        5, NO_PUSH);
    ck_assert_ptr_null(stagedb_simulation_action(game.simulation, 0, NULL));
    stagedb_ball_hold_buttons(game.ball, 4);
    roll(&game, 2, NO_PUSH);
    const stagedb_ball *sender = NULL;
    ck_assert_str_eq(stagedb_simulation_action(game.simulation, 0, &sender)->signal, "honk 3");
    ck_assert_ptr_eq(sender, game.ball);
    ck_assert(!stagedb_pose_is_active(game.pose, find(&game, "Twin")));
    ck_assert(!stagedb_pose_is_active(game.pose, find(&game, "Twin") + 1));
}
END_TEST

START_TEST(what_the_top_moves_is_there_from_the_start) {
    rolling game = play("stage.move('Door', -12, 0, 0)", 5, NO_PUSH);
    ck_assert_float_eq(game.state->position.x, 0);
}
END_TEST

START_TEST(a_pad_does_not_send_on_a_ball_that_arrives_on_it) {
    rolling game = play("stage.after(0, function() stage.ball():teleport('Gate') end)\n"
                        "function on_enter(_, ball) ball:add_score(1) ball:teleport('Exit') end",
                        5, NO_PUSH);
    ck_assert_int_eq(game.state->score, 1);
    ck_assert_float_eq_tol(game.state->position.x, 2, 0.01F);
}
END_TEST

/* The fast ball takes the gem and crosses the goal in its first step. */
START_TEST(points_from_a_script_open_a_goal_and_count_at_it) {
    scene *source = build_workshop(
        test_memory, "function on_collect(_, ball) ball:add_score(4) end\n"
                     "function on_enter(name, ball) if name == 'Goal' then\n"
                     "  ball:add_score(100) ball:teleport('Exit') ball:impulse(0, 9, 0) end end");
    uint32_t goal =
        build_volume(source, "Goal", STAGEDB_ROLE_GOAL, (vec3){4.5F, 0, 1}, (vec3){0.01F, 4, 2});
    source->objects.items[goal].needs_score = 5;
    source->objects.items[3].collider = STAGEDB_COLLIDER_NONE; /* the door */
    source->objects.items[3].collision_mesh = STAGEDB_NONE;
    rolling game = rolling_start(source, ball_at((vec3){0, 0, 1}, (vec3){_i ? 600 : 9, 0, 0}));
    roll(&game, 60, NO_PUSH);
    ck_assert_int_eq(game.state->outcome, STAGEDB_OUTCOME_GOAL);
    ck_assert_int_eq(game.state->score, 105);
    ck_assert(game.state->position.y == 0 && game.state->velocity.y == 0);
}
END_TEST

START_TEST(a_new_ball_is_a_stranger_and_a_removed_one_does_no_harm) {
    rolling game = play("function on_step() local ball = stage.ball()\n"
                        "  if not ball.is_known then ball.is_known = true ball:add_score(1)\n"
                        "    stage.after(0.5, function() ball:add_score(10) ball:teleport('Exit')\n"
                        "      stage.ball():add_score(ball:is_running() and 100 or 1000) end)\n"
                        "  end end",
                        5, NO_PUSH);
    stagedb_ball_destroy(game.ball);
    game.ball = rolling_add_ball(&game, USUAL_BALL);
    game.state = stagedb_ball_describe(game.ball);
    roll(&game, 28, NO_PUSH);
    ck_assert_int_eq(game.state->score, 1001);
    ck_assert_float_eq(game.state->position.x, 0);
    roll(&game, 5, NO_PUSH);
    ck_assert_int_eq(game.state->score, 1111);
}
END_TEST

START_TEST(a_diagonal_input_is_no_longer_than_a_straight_one) {
    play("function on_step(time) local x, y = stage.ball():input()\n"
         "  assert(time < 0.02 or math.abs(x * x + y * y - 1) < 1e-6) end",
         3, (stagedb_input){STAGEDB_FULL_INPUT, -STAGEDB_FULL_INPUT});
}
END_TEST

static const struct {
    const char *call, *message;
} mistakes[] = {
    {"stage.disable('Dor')", "there is no object called 'Dor'"},
    {"stage.disable('Door\\0')", "there is no object called"},
    {"stage.move('Twin', 0, 0, 0)", "several objects are called 'Twin'"},
    {"stage.move('Door', 0, 0 / 0, 0)", "#3 to 'move' (nan is not between"},
    {"stage.scale('Door', 1e9)", "is not between"},
    {"stage.ball().add_score(5)", "ball expected, got number"},
    {"stage.ball().position({})", "ball expected, got table"},
    {"stage.ball():add_score(0.5)", "no integer representation"},
    {"stage.ball():button(0)", "no such button"},
    {"while true do stage.move('Door', 0, 0, 0) end", "limit"},
};

START_TEST(a_mistake_ends_the_run_and_names_its_line) {
    const char *script = text_format(
        test_memory, "function on_step(time)\nif time > 0.5 then\n%s\nend end", mistakes[_i].call);
    rolling game = play(script, 30, AHEAD);
    roll(&game, 30, AHEAD);
    stagedb_error error;
    ck_assert_int_ne(stagedb_simulation_check(game.simulation, &error), STAGEDB_OK);
    ck_assert_str_eq(error.file, "workshop.lua");
    ck_assert_int_eq(error.line, 3);
    assert_contains(error.message, mistakes[_i].message);
    ck_assert_uint_eq(game.state->step_count, 30);
    ck_assert_int_eq(game.state->outcome, STAGEDB_OUTCOME_ERROR);
}
END_TEST

static const char SHAKER[] =
    "local heights = {}\n"
    "local shake = coroutine.wrap(function() while true do\n"
    "  heights[{}] = math.random() / 50\n"
    "  stage.move('Floor', 0, 0, select(2, next(heights))) coroutine.yield() end end)\n"
    "function on_step(time) shake() assert(time < 2.5, 'too late') end\n"
    "function on_enter(_, ball) stage.after(0.5, function() ball:add_score(9) end) end";

typedef struct saved_run {
    char simulation[1 << 16], ball[1 << 10];
    size_t simulation_size, ball_size;
} saved_run;

static saved_run *save_run(const rolling *game) {
    saved_run *save = ARENA_NEW(test_memory, saved_run, 1);
    save->simulation_size =
        stagedb_simulation_save(game->simulation, save->simulation, sizeof save->simulation);
    save->ball_size = stagedb_ball_save(game->ball, save->ball, sizeof save->ball);
    ck_assert_uint_le(save->simulation_size, sizeof save->simulation);
    return save;
}

typedef struct searcher {
    rolling game;
    const saved_run *save;
    uint64_t hash;
} searcher;

/* Each time it plays on until the script has failed, and then goes back. */
static void *search(void *context) {
    searcher *self = context;
    const saved_run *save = self->save;
    for (int turn = 0; turn < 20; turn++) {
        stagedb_simulation_restore(self->game.simulation, save->simulation, save->simulation_size,
                                   NULL);
        stagedb_ball_restore(self->game.ball, save->ball, save->ball_size, NULL);
        for (int step = 0; step < 120; step++) {
            stagedb_simulation_advance(self->game.simulation);
            stagedb_ball_step(self->game.ball, AHEAD, NULL, 0);
            self->hash = step == 59 ? stagedb_ball_hash(self->game.ball) : self->hash;
        }
    }
    return NULL;
}

START_TEST(a_save_goes_on_alike_in_any_simulation_on_any_thread) {
    rolling steady = play(SHAKER, 60, AHEAD);
    const saved_run *save = save_run(&steady);
    ck_assert_int_eq(steady.state->score, 0);
    roll(&steady, 60, AHEAD);
    ck_assert_int_ge(steady.state->score, 10);
    uint64_t expected = stagedb_ball_hash(steady.ball);

    searcher searchers[] = {{steady, save, 0}, {play(SHAKER, 0, AHEAD), save, 0}};
    pthread_t other;
    ck_assert_int_eq(pthread_create(&other, NULL, search, &searchers[1]), 0);
    search(&searchers[0]);
    pthread_join(other, NULL);
    ck_assert_uint_eq(searchers[0].hash, expected);
    ck_assert_uint_eq(searchers[1].hash, expected);
    ck_assert_int_eq(stagedb_simulation_check(steady.simulation, NULL), STAGEDB_ERROR_SCRIPT);
}
END_TEST

static void flush_denormals(void) {
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#else
    fesetround(FE_TOWARDZERO);
#endif
}

START_TEST(a_threads_floating_point_mode_changes_no_run_and_is_left_as_it_was) {
    const stagedb_stage *stage = open_scene(build_workshop(
        test_memory, "local fade = 0.1\n"
                     "function on_step() fade = fade / 100003 assert(fade > 0) end"));
    const stagedb_simulation_options clock = STAGEDB_SIMULATION_OPTIONS_INIT;
    rolling usual = rolling_start_on(test_memory, stage, clock, USUAL_BALL);
    roll(&usual, 63, AHEAD);
    ck_assert_int_eq(usual.state->outcome, STAGEDB_OUTCOME_RUNNING);
    if (_i == 0) {
        flush_denormals();
    } else {
        fesetround(_i == 1 ? FE_UPWARD : FE_DOWNWARD);
    }
    int rounding = fegetround();
    rolling odd = rolling_start_on(test_memory, stage, clock, USUAL_BALL);
    roll(&odd, 63, AHEAD);
    ck_assert_uint_eq(stagedb_ball_hash(odd.ball), stagedb_ball_hash(usual.ball));
    ck_assert_int_eq(fegetround(), rounding);
}
END_TEST

START_TEST(what_only_the_script_knows_is_in_the_state_hash) {
    rolling one = play("local secret = 1 function tell() return secret end", 1, NO_PUSH);
    rolling two = play("local secret = 2 function tell() return secret end", 1, NO_PUSH);
    ck_assert_uint_ne(stagedb_ball_hash(one.ball), stagedb_ball_hash(two.ball));
}
END_TEST

static stagedb_replay *record(rolling *game, int steps) {
    stagedb_replay_options options = STAGEDB_REPLAY_OPTIONS_INIT;
    options.allocator = allocator_in_arena(test_memory);
    stagedb_replay *replay = NULL;
    ck_assert_int_eq(stagedb_replay_create(game->ball, "s", &options, &replay, NULL), STAGEDB_OK);
    for (int step = 0; step < steps; step++) {
        roll(game, 1, AHEAD);
        ck_assert_int_eq(stagedb_replay_record(replay, game->ball, NULL), STAGEDB_OK);
    }
    return replay;
}

START_TEST(a_scripted_run_verifies_and_a_failed_one_is_not_recorded) {
    rolling game = play(SHAKER, 0, AHEAD);
    stagedb_replay *replay = record(&game, 149);
    const stagedb_stage *stage = stagedb_pose_stage(game.pose);
    ck_assert_int_eq(stagedb_replay_verify(replay, stage, NULL, NULL, NULL), STAGEDB_OK);
    roll(&game, 1, AHEAD);
    stagedb_error error;
    ck_assert_int_eq(stagedb_replay_record(replay, game.ball, &error), STAGEDB_ERROR_SCRIPT);
    ck_assert_str_eq(error.message, "too late");
}
END_TEST

START_TEST(a_run_verifies_that_began_late_and_was_recorded_past_its_end) {
    rolling game = {.memory = test_memory};
    game.pose = open_scene_pose(build_workshop(
        test_memory, "function on_step() stage.move('Floor', 0, 0, math.random() / 99)\n"
                     "  if stage.ball() then stage.ball():add_time(-5) end end"));
    ck_assert_int_eq(stagedb_simulation_create(game.pose, NULL, &game.simulation, NULL), 0);
    for (int step = 0; step < 25; step++) {
        stagedb_simulation_advance(game.simulation);
    }
    ck_assert_int_eq(stagedb_ball_create(game.simulation, NULL, &game.ball, NULL), STAGEDB_OK);
    stagedb_replay *replay = record(&game, 30);
    ck_assert_int_eq(stagedb_replay_describe(replay)->outcome, STAGEDB_OUTCOME_TIMEOUT);
    stagedb_replay_rules rules = STAGEDB_REPLAY_RULES_INIT;
    rules.allows_any = true;
    ck_assert_int_eq(
        stagedb_replay_verify(replay, stagedb_pose_stage(game.pose), &rules, NULL, NULL), 0);
    stagedb_ball_destroy(game.ball);
    stagedb_simulation_destroy(game.simulation);
}
END_TEST

START_TEST(only_creating_allocates_and_any_allocation_may_fail) {
    stagedb_pose *pose = open_scene_pose(build_workshop(test_memory, SHAKER));
    stagedb_simulation *simulation = NULL;
    allocation_counter counter = {0};
    stagedb_simulation_options options = STAGEDB_SIMULATION_OPTIONS_INIT;
    options.allocator = counting_allocator(&counter);
    while (simulation == NULL) {
        counter = (allocation_counter){.refused = counter.refused + 1};
        if (stagedb_simulation_create(pose, &options, &simulation, NULL) != STAGEDB_OK) {
            ck_assert_uint_ge(counter.requests, counter.refused);
            ck_assert_uint_eq(counter.outstanding, 0);
        }
    }
    for (int step = 0; step < 100; step++) {
        stagedb_simulation_advance(simulation);
    }
    ck_assert_uint_eq(counter.requests, counter.refused - 1);
    stagedb_simulation_destroy(simulation);
    ck_assert_uint_eq(counter.outstanding, 0);
}
END_TEST

START_TEST(a_replays_limit_of_work_counts_the_script) {
    rolling game = play("function on_step() for _ = 1, 40000 do end end", 0, AHEAD);
    stagedb_replay *replay = record(&game, 100);
    const stagedb_stage *stage = stagedb_pose_stage(game.pose);
    stagedb_replay_rules rules = STAGEDB_REPLAY_RULES_INIT;
    stagedb_verdict verdict;
    rules.most_work = 900000;
    stagedb_replay_verify(replay, stage, &rules, &verdict, NULL);
    ck_assert_int_eq(verdict, STAGEDB_VERDICT_REFUSED);
    rules.most_work = 1200000;
    ck_assert_int_eq(stagedb_replay_verify(replay, stage, &rules, NULL, NULL), STAGEDB_OK);
}
END_TEST

START_TEST(without_the_library_a_scripted_stage_is_refused) {
    rolling game = play("", 0, AHEAD);
    stagedb_replay *replay = record(&game, 1);
    blob written = write_scene(build_workshop(test_memory, ""));
    ck_assert_uint_eq(((const blob_header *)written.bytes)->version, BLOB_VERSION);
    stagedb_stage *stage = NULL;
    stagedb_pose *pose = NULL;
    stagedb_simulation *simulation = NULL;
    stagedb_error error;
    ck_assert_int_eq(stagedb_stage_open_memory(written.bytes, written.size, NULL, &stage, NULL), 0);
    ck_assert_int_eq(stagedb_pose_create(stage, NULL, &pose, NULL), STAGEDB_OK);
    ck_assert_int_eq(stagedb_simulation_create(pose, NULL, &simulation, &error),
                     STAGEDB_ERROR_SCRIPT);
    assert_contains(error.message, "libstagedb-script");
    stagedb_verdict verdict;
    ck_assert_int_eq(stagedb_replay_verify(replay, stage, NULL, &verdict, NULL),
                     STAGEDB_ERROR_SCRIPT);
    ck_assert_int_eq(verdict, STAGEDB_VERDICT_NONE);
    stagedb_pose_destroy(pose);
    stagedb_stage_close(stage);
}
END_TEST

static const char *gameplay_hash_of(const scene *source) {
    return stagedb_stage_describe(open_scene(source))->gameplay_hash;
}

START_TEST(all_that_a_script_can_see_is_in_the_gameplay_hash) {
    const char *usual = gameplay_hash_of(build_workshop(test_memory, "x = 1"));
    ck_assert_str_ne(usual, gameplay_hash_of(build_workshop(test_memory, "x = 2")));
    scene *source = build_workshop(test_memory, "x = 1");
    source->script.file = "renamed.lua";
    ck_assert_str_eq(usual, gameplay_hash_of(source));
    source->script.space = STAGEDB_FRAME_GODOT;
    ck_assert_str_ne(usual, gameplay_hash_of(source));
    source->script.space = STAGEDB_FRAME_BLENDER;
    source->objects.items[source->objects.count - 2].name = "Exit2";
    ck_assert_str_ne(usual, gameplay_hash_of(source));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, moving_turning_and_scaling_start_from_the_rest_and_combine);
    tcase_add_test(tests, its_numbers_are_in_the_configs_space);
    tcase_add_test(tests, a_moved_floor_carries_the_ball);
    tcase_add_test(tests, triggers_come_in_order_with_the_same_ball);
    tcase_add_test(tests, a_script_does_what_actions_do);
    tcase_add_test(tests, a_script_reads_buttons_and_signals_to_the_game);
    tcase_add_test(tests, what_the_top_moves_is_there_from_the_start);
    tcase_add_test(tests, a_pad_does_not_send_on_a_ball_that_arrives_on_it);
    tcase_add_loop_test(tests, points_from_a_script_open_a_goal_and_count_at_it, 0, 2);
    tcase_add_test(tests, a_new_ball_is_a_stranger_and_a_removed_one_does_no_harm);
    tcase_add_test(tests, a_diagonal_input_is_no_longer_than_a_straight_one);
    tcase_add_loop_test(tests, a_mistake_ends_the_run_and_names_its_line, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, a_save_goes_on_alike_in_any_simulation_on_any_thread);
    tcase_add_loop_test(tests, a_threads_floating_point_mode_changes_no_run_and_is_left_as_it_was,
                        0, 3);
    tcase_add_test(tests, what_only_the_script_knows_is_in_the_state_hash);
    tcase_add_test(tests, a_scripted_run_verifies_and_a_failed_one_is_not_recorded);
    tcase_add_test(tests, a_run_verifies_that_began_late_and_was_recorded_past_its_end);
    tcase_add_test(tests, only_creating_allocates_and_any_allocation_may_fail);
    tcase_add_test(tests, a_replays_limit_of_work_counts_the_script);
    tcase_add_test(tests, without_the_library_a_scripted_stage_is_refused);
    tcase_add_test(tests, all_that_a_script_can_see_is_in_the_gameplay_hash);
}

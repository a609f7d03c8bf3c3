/* Recording, reading and verifying replays, honest and forged. */
#include <stagedb/interest.h>

#include "base/hash.h"
#include "runtime/replay/format.h"
#include "tests/support/counting_allocator.h"
#include "tests/support/rolling.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#define DEFAULT_BALL ((stagedb_ball_options)STAGEDB_BALL_OPTIONS_INIT)

enum {
    STEPS = 400,
};

static stagedb_input input_at(uint32_t step) {
    return step < 300 ? (stagedb_input){40, -9} : (stagedb_input){(int8_t)(step - 350), 127};
}

static buffer record(rolling *game) {
    stagedb_replay *replay = NULL;
    ck_assert_int_eq(stagedb_replay_create(game->ball, "yard", NULL, &replay, NULL), STAGEDB_OK);
    for (uint32_t step = 0; step < STEPS; step++) {
        roll(game, 1, input_at(step));
        ck_assert_int_eq(stagedb_replay_record(replay, game->ball, NULL), STAGEDB_OK);
    }
    buffer file = {.size = stagedb_replay_write(replay, NULL, 0)};
    file.bytes = ARENA_NEW(test_memory, char, file.size + 8);
    stagedb_replay_write(replay, file.bytes, file.size);
    stagedb_replay_destroy(replay);
    return file;
}

static buffer record_on(const scene *source, stagedb_ball_options options) {
    rolling game = rolling_start(source, options);
    return record(&game);
}

/* As a forger would. */
static void mend_checksum(buffer file) {
    replay_checksum checksum = hash_bytes(file.bytes, file.size - sizeof checksum, 0);
    memcpy(file.bytes + file.size - sizeof checksum, &checksum, sizeof checksum);
}

static stagedb_status read_status(const char *bytes, size_t size) {
    stagedb_replay *replay = NULL;
    stagedb_status status = stagedb_replay_read(bytes, size, NULL, &replay, NULL);
    stagedb_replay_destroy(replay);
    return status;
}

static const stagedb_replay *read_replay(buffer file) {
    stagedb_replay_options options = STAGEDB_REPLAY_OPTIONS_INIT;
    options.allocator = allocator_in_arena(test_memory);
    stagedb_replay *replay = NULL;
    ck_assert_int_eq(stagedb_replay_read(file.bytes, file.size, &options, &replay, NULL),
                     STAGEDB_OK);
    return replay;
}

static const stagedb_replay_rules ANY = {.size = sizeof ANY, .allows_any = true};

/* Gives the reason. */
static const char *assert_verdict(buffer file, const scene *source,
                                  const stagedb_replay_rules *rules, stagedb_verdict expected) {
    stagedb_verdict verdict;
    stagedb_error reason = {0};
    stagedb_status status =
        stagedb_replay_verify(read_replay(file), open_scene(source), rules, &verdict, &reason);
    bool is_verified = expected == STAGEDB_VERDICT_VERIFIED;
    ck_assert_msg(verdict == expected, "verdict %d: %s", verdict, reason.message);
    ck_assert_int_eq(status, is_verified ? STAGEDB_OK : STAGEDB_ERROR_REJECTED);
    ck_assert_int_eq(reason.status, status);
    ck_assert((reason.message[0] == '\0') == is_verified);
    return text_copy(test_memory, reason.message);
}

START_TEST(holds_what_was_played_and_is_verified) {
    const scene *source = build_playground(test_memory);
    rolling game = rolling_start(source, DEFAULT_BALL);
    buffer file = record(&game);
    ck_assert_uint_eq(file.size, 168 + 4 + 3 * (2 + 100) + 8);
    const stagedb_replay *replay = read_replay(file);
    const stagedb_replay_info *info = stagedb_replay_describe(replay);
    ck_assert_str_eq(info->stage_id, "yard");
    ck_assert_float_eq(info->ball->radius, 0.5F);
    ck_assert(info->time == game.state->time && info->score == game.state->score);
    for (uint32_t step = 0; step <= STEPS; step++) {
        stagedb_input expected = step < STEPS ? input_at(step) : NO_PUSH;
        stagedb_input input = stagedb_replay_input(replay, step);
        ck_assert(input.x == expected.x && input.y == expected.y);
    }
    stagedb_replay_rules rules = STAGEDB_REPLAY_RULES_INIT;
    assert_verdict(file, source, &rules, STAGEDB_VERDICT_VERIFIED);
}
END_TEST

START_TEST(survives_all_that_the_gameplay_hash_leaves_out) {
    const scene *source = build_playground(test_memory);
    scene *decorated = build_scene(test_memory);
    decorated->meshes = source->meshes;
    uint32_t oak = build_block(decorated, "Tree", (vec3){0, 0, -900}, (vec3){1, 1, 1});
    decorated->objects.items[oak].collider = STAGEDB_COLLIDER_NONE;
    decorated->objects.items[oak].collision_mesh = STAGEDB_NONE;
    for (size_t i = 0; i < source->objects.count; i++) {
        scene_object object = source->objects.items[i];
        object.name = "Renamed";
        object.parent += object.parent != STAGEDB_NONE;
        object.local = object.keys.count > 0 ? translation_by((vec3){5, 5, 5}) : object.local;
        ARRAY_PUSH(test_memory, &decorated->objects, object);
    }
    buffer file = record_on(source, DEFAULT_BALL);
    assert_verdict(file, decorated, &ANY, STAGEDB_VERDICT_VERIFIED);
    decorated->objects.items[1].friction = 0.5F;
    assert_verdict(file, decorated, &ANY, STAGEDB_VERDICT_STAGE_CHANGED);
}
END_TEST

START_TEST(an_altered_input_or_claim_is_caught) {
    const size_t holds = sizeof(replay_header) + strlen("yard");
    const size_t offsets[] = {holds + 1,
                              holds + replay_hold_size(1) * 101 + 1,
                              offsetof(replay_header, score),
                              offsetof(replay_header, outcome),
                              offsetof(replay_header, state_hash),
                              offsetof(replay_header, first_step),
                              offsetof(replay_header, spawn)};
    const scene *source = build_playground(test_memory);
    buffer file = record_on(source, DEFAULT_BALL);
    file.bytes[offsets[_i]] ^= 1;
    mend_checksum(file);
    assert_verdict(file, source, &ANY, STAGEDB_VERDICT_RESULT_DIFFERS);
}
END_TEST

START_TEST(inputs_after_the_end_are_not_recorded_or_accepted) {
    scene *source = build_playground(test_memory);
    source->time_limit = 6;
    buffer file = record_on(source, DEFAULT_BALL);
    ck_assert_uint_eq(stagedb_replay_describe(read_replay(file))->step_count, 360);
    assert_verdict(file, source, &ANY, STAGEDB_VERDICT_VERIFIED);
    file.bytes[offsetof(replay_header, step_count)]++;
    file.bytes[file.size - sizeof(replay_checksum) - replay_hold_size(1)]++;
    mend_checksum(file);
    assert_verdict(file, source, &ANY, STAGEDB_VERDICT_RESULT_DIFFERS);
}
END_TEST

START_TEST(rules_insist_on_the_servers_ball_and_start) {
    const char *const terms[] = {
        "its radius is 0.50000006, but must be 0.5",
        "its gravity is 0.9, but must be 1",
        "its push is 2, but must be 0.75",
        "its set of layers is 1,2, but must be 1",
        "its starting place is 3,3,20, but must be spawn 1",
        "its starting velocity is 1,0,0, but must be 0,0,0",
        "its starting time is step 17, but must be step 0",
    };
    stagedb_ball_options cheats[COUNT_OF(terms)];
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        cheats[i] = DEFAULT_BALL;
    }
    cheats[0].radius = nextafterf(0.5F, 1);
    cheats[1].gravity = 0.9F;
    cheats[2].push = 2;
    cheats[3].layers = 3;
    cheats[4] = ball_at((vec3){3, 3, 20}, (vec3){0, 0, 0});
    cheats[5].velocity.x = 1;
    const scene *source = build_playground(test_memory);
    rolling game = rolling_start(source, DEFAULT_BALL);
    roll(&game, _i == 6 ? 17 : 0, NO_PUSH);
    game.ball = rolling_add_ball(&game, cheats[_i]);
    buffer file = record(&game);
    stagedb_replay_rules rules = STAGEDB_REPLAY_RULES_INIT;
    assert_verdict(file, source, &ANY, STAGEDB_VERDICT_VERIFIED);
    const char *reason = assert_verdict(file, source, &rules, STAGEDB_VERDICT_REFUSED);
    ck_assert_str_eq(reason, terms[_i]);
    assert_verdict(file, source, NULL, STAGEDB_VERDICT_REFUSED);
    rules.ball = &cheats[_i];
    assert_verdict(file, source, &rules,
                   _i == 6 ? STAGEDB_VERDICT_REFUSED : STAGEDB_VERDICT_VERIFIED);
}
END_TEST

/* Far from the ball, so that it looks at none of their triangles. */
static scene *playground_with_movers(int count) {
    scene *source = build_playground(test_memory);
    for (int i = 0; i < count; i++) {
        uint32_t mover = build_block(source, "Mover", (vec3){0, 0, 0}, (vec3){1, 1, 1});
        build_key(source, mover, 0, (vec3){100, (float)i, 0});
        build_key(source, mover, 1, (vec3){101, (float)i, 0});
    }
    return source;
}

static rolling start_in_physics(const scene *source, uint64_t version) {
    stagedb_simulation_options clock = STAGEDB_SIMULATION_OPTIONS_INIT;
    clock.physics_version = version;
    return rolling_start_on(test_memory, open_scene(source), clock, DEFAULT_BALL);
}

static buffer record_in_physics(const scene *source, uint64_t version) {
    rolling game = start_in_physics(source, version);
    return record(&game);
}

/* Only physics 1 poses what the ball is not near. */
START_TEST(posing_the_stage_counts_as_work) {
    stagedb_replay_rules rules = STAGEDB_REPLAY_RULES_INIT;
    rules.most_work = 2000000;
    const scene *few = playground_with_movers(10);
    assert_verdict(record_in_physics(few, 1), few, &rules, STAGEDB_VERDICT_VERIFIED);
    const scene *many = playground_with_movers(1000);
    buffer file = record_in_physics(many, 1);
    const char *reason = assert_verdict(file, many, &rules, STAGEDB_VERDICT_REFUSED);
    assert_contains(reason, "but the limit is 2000000");
    assert_verdict(file, many, NULL, STAGEDB_VERDICT_VERIFIED);
    file = record_in_physics(many, 2);
    assert_verdict(file, many, &rules, STAGEDB_VERDICT_VERIFIED);
    rules.most_work = (uint64_t)2 * STEPS;
    assert_verdict(file, many, &rules, STAGEDB_VERDICT_REFUSED);
}
END_TEST

START_TEST(rules_may_insist_on_a_physics) {
    const scene *source = build_playground(test_memory);
    stagedb_simulation_options clock = STAGEDB_SIMULATION_OPTIONS_INIT;
    clock.physics_version = 2;
    stagedb_replay_rules rules = {
        .size = sizeof rules, .allows_any = _i == 1, .simulation = &clock};
    assert_verdict(record_in_physics(source, 0), source, &rules, STAGEDB_VERDICT_VERIFIED);
    const char *reason =
        assert_verdict(record_in_physics(source, 1), source, &rules, STAGEDB_VERDICT_REFUSED);
    ck_assert_str_eq(reason, "its physics is version 1, but must be version 2");
}
END_TEST

/* The belt jumps back in most steps, and then moves as it did some steps before. */
START_TEST(a_late_start_verifies_without_the_work_of_waiting_for_it) {
    scene *source = playground_with_movers(10);
    uint32_t belt = build_block(source, "Belt", (vec3){0, 0, 0}, (vec3){20, 20, 1});
    build_key(source, belt, 0, (vec3){12, 12, 11});
    build_key(source, belt, 0.0175F, (vec3){12.1F, 12, 11});
    rolling game = start_in_physics(source, _i == 0 ? 2 : 1);
    for (int step = 0; step < 30000 + 5 * _i; step++) {
        stagedb_simulation_advance(game.simulation);
    }
    game.ball = rolling_add_ball(&game, DEFAULT_BALL);
    stagedb_replay_rules rules = ANY;
    rules.most_work = 1000000;
    assert_verdict(record(&game), source, &rules, STAGEDB_VERDICT_VERIFIED);
}
END_TEST

START_TEST(any_cut_or_changed_byte_is_damage) {
    buffer file = record_on(build_playground(test_memory), DEFAULT_BALL);
    for (size_t i = 0; i < file.size; i++) {
        ck_assert_int_eq(read_status(file.bytes, i), STAGEDB_ERROR_DAMAGED);
        file.bytes[i] ^= 0x10;
        ck_assert_int_eq(read_status(file.bytes, file.size), STAGEDB_ERROR_DAMAGED);
        file.bytes[i] ^= 0x10;
    }
    file.size += replay_hold_size(1);
    mend_checksum(file);
    ck_assert_int_eq(read_status(file.bytes, file.size), STAGEDB_ERROR_DAMAGED);
}
END_TEST

START_TEST(absurd_fields_are_refused_under_a_good_checksum) {
    const uint32_t not_a_number = 0x7fc00000, huge = 0x7e000000, minus_one = 0xbf800000;
#define FIELD(name) offsetof(replay_header, name)
    const struct {
        size_t offset;
        uint32_t value;
    } forgeries[] = {
        {FIELD(signature.format_version), REPLAY_FORMAT_VERSION + 1},
        {FIELD(signature.physics_version), STAGEDB_PHYSICS_VERSION + 1},
        {FIELD(signature.physics_version), 0},
        {FIELD(gameplay_hash), 0},
        {FIELD(frame), 4},
        {FIELD(rate), 0},
        {FIELD(rate), 1001},
        {FIELD(first_step), UINT32_MAX},
        {FIELD(radius), 0},
        {FIELD(radius), not_a_number},
        {FIELD(radius), huge},
        {FIELD(gravity), minus_one},
        {FIELD(push), not_a_number},
        {FIELD(position.y), huge},
        {FIELD(velocity.z), not_a_number},
        {FIELD(velocity.x), huge},
        {FIELD(step_count), STEPS - 1},
        {FIELD(step_count), STEPS + 1},
        {FIELD(outcome), 4},
        {FIELD(id_length), UINT32_MAX},
        {FIELD(hold_count), 0},
        {sizeof(replay_header), 0},
    };
    buffer honest = record_on(build_playground(test_memory), DEFAULT_BALL);
    for (size_t i = 0; i < COUNT_OF(forgeries); i++) {
        buffer file = {arena_copy(test_memory, honest.bytes, honest.size), honest.size, 0};
        memcpy(file.bytes + forgeries[i].offset, &forgeries[i].value, sizeof(uint32_t));
        mend_checksum(file);
        ck_assert_msg(read_status(file.bytes, file.size) ==
                          (i < 2 ? STAGEDB_ERROR_VERSION : STAGEDB_ERROR_DAMAGED),
                      "forgery %zu", i);
    }
}
END_TEST

START_TEST(a_recording_must_hold_every_step_and_end_in_time) {
    rolling game = rolling_start(build_playground(test_memory), DEFAULT_BALL);
    stagedb_replay *replay = NULL;
    stagedb_replay_create(game.ball, "yard", NULL, &replay, NULL);
    roll(&game, 2, NO_PUSH);
    ck_assert_int_eq(stagedb_replay_record(replay, game.ball, NULL), STAGEDB_ERROR_ARGUMENT);
    stagedb_replay_destroy(replay);
    ck_assert_int_eq(stagedb_replay_create(game.ball, "yard", NULL, &replay, NULL),
                     STAGEDB_ERROR_ARGUMENT);

    stagedb_ball_options anywhere = ball_at((vec3){0, 0, 0}, (vec3){0, 0, 0});
    game = rolling_start(build_scene(test_memory), anywhere);
    roll(&game, STAGEDB_REPLAY_MOST_STEPS, NO_PUSH);
    game.ball = rolling_add_ball(&game, anywhere);
    ck_assert_int_eq(stagedb_replay_create(game.ball, "void", NULL, &replay, NULL), STAGEDB_OK);
    roll(&game, 1, NO_PUSH);
    ck_assert_int_eq(stagedb_replay_record(replay, game.ball, NULL), STAGEDB_ERROR_LIMIT);
    stagedb_replay_destroy(replay);
}
END_TEST

/* Reads, verifies and seats a ball, all with one allocator. */
static stagedb_status use_everything(buffer file, const rolling *game, stagedb_allocator memory) {
    stagedb_replay_options options = {sizeof options, memory};
    stagedb_interest_options cells = {sizeof cells, .cell_size = 1, .allocator = memory};
    stagedb_replay *replay = NULL;
    stagedb_interest *interest = NULL;
    stagedb_status status = stagedb_replay_read(file.bytes, file.size, &options, &replay, NULL);
    if (status == STAGEDB_OK) {
        status = stagedb_replay_verify(replay, stagedb_pose_stage(game->pose), NULL, NULL, NULL);
    }
    if (status == STAGEDB_OK) {
        status = stagedb_interest_create(&cells, &interest, NULL);
    }
    if (status == STAGEDB_OK) {
        status = stagedb_interest_update(interest, &game->ball, 1, NULL);
    }
    stagedb_interest_destroy(interest);
    stagedb_replay_destroy(replay);
    return status;
}

START_TEST(any_allocation_may_fail_and_no_step_makes_one) {
    rolling game = rolling_start(build_playground(test_memory), DEFAULT_BALL);
    buffer file = record(&game);
    allocation_counter all = {0};
    ck_assert_int_eq(use_everything(file, &game, counting_allocator(&all)), STAGEDB_OK);
    ck_assert_uint_lt(all.requests, 40);
    for (size_t refused = 1; refused <= all.requests; refused++) {
        allocation_counter counter = {.refused = refused};
        ck_assert_int_eq(use_everything(file, &game, counting_allocator(&counter)),
                         STAGEDB_ERROR_MEMORY);
        ck_assert_uint_eq(counter.outstanding, 0);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, holds_what_was_played_and_is_verified);
    tcase_add_test(tests, survives_all_that_the_gameplay_hash_leaves_out);
    tcase_add_loop_test(tests, an_altered_input_or_claim_is_caught, 0, 7);
    tcase_add_test(tests, inputs_after_the_end_are_not_recorded_or_accepted);
    tcase_add_loop_test(tests, rules_insist_on_the_servers_ball_and_start, 0, 7);
    tcase_add_test(tests, posing_the_stage_counts_as_work);
    tcase_add_loop_test(tests, a_late_start_verifies_without_the_work_of_waiting_for_it, 0, 4);
    tcase_add_loop_test(tests, rules_may_insist_on_a_physics, 0, 2);
    tcase_add_test(tests, any_cut_or_changed_byte_is_damage);
    tcase_add_test(tests, absurd_fields_are_refused_under_a_good_checksum);
    tcase_add_test(tests, a_recording_must_hold_every_step_and_end_in_time);
    tcase_add_test(tests, any_allocation_may_fail_and_no_step_makes_one);
}

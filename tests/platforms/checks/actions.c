/* Every bit of some balls that tilt, jump, are moved, and set off actions for each other. As in
 * trajectory.c, this pins the physics. */
#include <stagedb/ball.h>

#include "base/hash.h"
#include "base/random.h"
#include "tests/platforms/platform.h"

enum {
    BALLS = 4,
    STEPS = 1800,
    EVERY_KIND = (2 << STAGEDB_ACTION_SIGNAL) - 1,
};

static uint64_t hash_step(stagedb_ball *ball, int step, random_source *random, uint64_t hash) {
    stagedb_input input;
    input.x = (int8_t)((int)random_below(random, 256) - 128);
    input.y = (int8_t)((int)random_below(random, 256) - 128);
    stagedb_ball_hold_buttons(ball, (uint8_t)(step / 20));
    if (random_below(random, 60) == 0) {
        float x = random_between(random, -15, 15);
        float y = random_between(random, -15, 15);
        stagedb_ball_add_impulse(ball, (stagedb_vec3){x, y, 9}, NULL);
    }
    stagedb_ball_step(ball, input, NULL, 0);
    uint64_t state = stagedb_ball_hash(ball);
    return hash_bytes(&state, sizeof state, hash);
}

/* Gives 0 unless every kind of action was done. */
static uint64_t hash_runs(stagedb_simulation *simulation, stagedb_ball *const balls[BALLS]) {
    random_source random = {1};
    uint64_t hash = 0;
    uint32_t kinds = 0;
    for (int step = 0; step < STEPS; step++) {
        stagedb_simulation_advance(simulation);
        const stagedb_action *done = NULL;
        for (uint32_t i = 0; (done = stagedb_simulation_action(simulation, i, NULL)) != NULL; i++) {
            kinds |= UINT32_C(1) << done->kind;
        }
        for (int i = 0; i < BALLS; i++) {
            hash = hash_step(balls[i], step, &random, hash);
        }
    }
    return kinds == EVERY_KIND ? hash : 0;
}

static uint64_t hash_actions(stagedb_pose *pose) {
    stagedb_simulation *simulation = NULL;
    stagedb_simulation_create(pose, NULL, &simulation, NULL);
    stagedb_ball *balls[BALLS];
    bool has_all = true;
    for (int i = 0; i < BALLS; i++) {
        has_all = stagedb_ball_create(simulation, NULL, &balls[i], NULL) == STAGEDB_OK && has_all;
    }
    uint64_t hash = has_all ? hash_runs(simulation, balls) : 0;
    for (int i = 0; i < BALLS; i++) {
        stagedb_ball_destroy(balls[i]);
    }
    stagedb_simulation_destroy(simulation);
    return hash;
}

const platform_check actions_check = {hash_actions, UINT64_C(0x57ead18660833e2f)};

/* Every step of a scripted run, which moves to another simulation half way and ends at a limit.
 *
 * This pins Lua, its patch and all that a script can call. If it fails, replays of scripted stages
 * no longer verify. */
#include <stdlib.h>

#include <stagedb/ball.h>

#include "base/hash.h"
#include "tests/platforms/platform.h"

enum {
    STEPS = 250,
    MOVING_STEP = 100,
};

static stagedb_simulation *simulation_on(stagedb_pose *pose, stagedb_ball **ball) {
    stagedb_simulation *simulation = NULL;
    if (stagedb_simulation_create(pose, NULL, &simulation, NULL) != STAGEDB_OK ||
        stagedb_ball_create(simulation, NULL, ball, NULL) != STAGEDB_OK) {
        abort();
    }
    return simulation;
}

static void move_run(stagedb_pose *pose, stagedb_simulation **simulation, stagedb_ball **ball) {
    size_t size = stagedb_simulation_save(*simulation, NULL, 0);
    size_t ball_size = stagedb_ball_save(*ball, NULL, 0);
    char *save = malloc(size + ball_size);
    stagedb_simulation_save(*simulation, save, size);
    stagedb_ball_save(*ball, save + size, ball_size);
    stagedb_ball_destroy(*ball);
    stagedb_simulation *old = *simulation;
    *simulation = simulation_on(pose, ball);
    stagedb_simulation_destroy(old);
    if (stagedb_simulation_restore(*simulation, save, size, NULL) != STAGEDB_OK ||
        stagedb_ball_restore(*ball, save + size, ball_size, NULL) != STAGEDB_OK) {
        abort();
    }
    free(save);
}

static uint64_t hash_run(stagedb_pose *pose) {
    stagedb_ball *ball;
    stagedb_simulation *simulation = simulation_on(pose, &ball);
    uint64_t hash = 0;
    for (int step = 0; step < STEPS; step++) {
        if (step == MOVING_STEP) {
            move_run(pose, &simulation, &ball);
        }
        stagedb_simulation_advance(simulation);
        stagedb_ball_step(ball, (stagedb_input){.x = STAGEDB_FULL_INPUT}, NULL, 0);
        uint64_t state = stagedb_ball_hash(ball);
        hash = hash_bytes(&state, sizeof state, hash);
    }
    stagedb_error error;
    bool has_ended = stagedb_simulation_check(simulation, &error) == STAGEDB_ERROR_LIMIT &&
                     stagedb_ball_describe(ball)->score > 1;
    stagedb_ball_destroy(ball);
    stagedb_simulation_destroy(simulation);
    return has_ended ? hash_bytes(&error.line, sizeof error.line, hash) : 0;
}

const platform_check script_check = {hash_run, UINT64_C(0xd87276164a29cfcf)};

/* A ball on a scene that was made in code. All of it lives in the scene's arena, and what should
 * not fail ends the process if it does. */
#ifndef TESTS_SUPPORT_ROLLING_H
#define TESTS_SUPPORT_ROLLING_H

#include <stagedb/replay.h>

#include "base/program/text.h"
#include "base/random.h"
#include "tests/support/scene_builder.h"

#define NO_PUSH ((stagedb_input){0, 0})

typedef struct rolling {
    arena *memory;
    stagedb_pose *pose;
    stagedb_simulation *simulation;
    stagedb_ball *ball;
    const stagedb_ball_state *state;
    ARRAY(stagedb_event) events; /* of all its steps */
} rolling;

/* The default ball, but away from any spawn. */
stagedb_ball_options ball_at(vec3 position, vec3 velocity);

rolling rolling_start(const scene *source, stagedb_ball_options options);

/* The same with any rate and physics, on a pose of its own. */
rolling rolling_start_on(arena *memory, const stagedb_stage *stage,
                         stagedb_simulation_options clock, stagedb_ball_options options);

/* Where a run has got to. */
typedef struct checkpoint {
    buffer simulation, ball;
} checkpoint;

checkpoint rolling_save(const rolling *game);
void rolling_restore(const rolling *game, checkpoint saved);

/* A player who holds a random input for a random time, of up to a second. Start one as {{seed}}. */
typedef struct random_player {
    random_source random;
    stagedb_input input;
    uint32_t steps_left;
} random_player;

stagedb_input random_player_input(random_player *player);

/* Another ball in the same simulation. */
stagedb_ball *rolling_add_ball(const rolling *game, stagedb_ball_options options);

void roll(rolling *game, int steps, stagedb_input input);

/* The events so far, as in "hit Floor, enter Gate, leave Gate, collect Gem". */
const char *rolling_events(const rolling *game);

/* Gives the index of a new solid box. */
uint32_t build_block(scene *source, const char *name, vec3 center, vec3 size);
uint32_t build_volume(scene *source, const char *name, stagedb_role role, vec3 center, vec3 size);

/* A level in a closed room, with all that a ball can meet: turning, mirrored, sheared and jumping
 * solids, a bumper, collectables, a sensor that moves, and a spawn. Its numbers are the same on any
 * machine, and nothing in it ends a run. */
scene *build_playground(arena *memory);

/* The same with all the mechanics: its own ball, surfaces, clocks, forces, and so many triggers
 * that any run sets off every kind of action. */
scene *build_funfair(arena *memory);

/* Something for each of a script's calls. A floor at z = 0 with a spawn at the origin. Along +x lie
 * the sensor Gate at 2, the collectable Gem at 4 and the solid Door at 6. Beside them are the
 * animated Lift, the breakable Crate, the marker Exit, two objects called Twin, and Hand, the child
 * of an Arm that is turned and scaled. */
scene *build_workshop(arena *memory, const char *script);

#endif

/* One run on one stage: the ball, and the camera that follows it. */
#ifndef MARBLE_GAME_H
#define MARBLE_GAME_H

#include <stagedb/ball.h>
#include <stagedb/catalog.h>

#include "vector.h"

/* Zeroed, it has no stage. */
typedef struct game {
    stagedb_stage *stage;
    stagedb_pose *pose;
    stagedb_simulation *simulation;
    stagedb_ball *ball;
    const stagedb_ball_state *state;

    /* All that differs between the targets' frames. */
    vector up;
    float metre;
    float handedness; /* 1 for right, -1 for left */

    vector heading;      /* level, and of unit length: where the camera looks */
    double unspent_time; /* less than a step */

    char signal[STAGEDB_SIGNAL_MOST_BYTES + 1]; /* the stage's last, which is shown for a while */
    double signal_until;
} game;

/* Starts at the spawn of the stage's current version. A failure leaves the game as it was. */
bool game_open(game *run, stagedb_catalog *catalog, const char *id, stagedb_error *error);
void game_close(game *run);

/* Plays on for some seconds. The push is as the camera sees it, from -1 to 1 each way. */
void game_update(game *run, double seconds, float push_right, float push_ahead, bool jumps);

vector game_right(const game *run);

/* Behind the ball and above it, or nearer if something is in the way. */
vector game_eye(const game *run);

#endif

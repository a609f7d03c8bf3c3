/* Judging a run of physics 1 by the whole ball, for a verifier. */
#ifndef RUNTIME_BALL_SHORT_CUT_H
#define RUNTIME_BALL_SHORT_CUT_H

#include "runtime/ball/run/run.h"

/* A whole ball that goes after a run's, and never enters a solid. Start it zeroed. */
typedef struct follower {
    triple position;
    triple lead; /* where the run's ball was a step before */
} follower;

/* Call it after each step of a ball of physics 1. True if that has passed an opening that is
 * narrower than itself, or gone deep through what should have hit it. It adds to the ball's work,
 * and leaves the pose at the time that it had. */
bool follower_sees_short_cut(follower *whole, stagedb_ball *ball);

#endif

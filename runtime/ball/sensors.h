/* Goals, fall-out volumes, collectables and sensors: the volumes that notice a ball. */
#ifndef RUNTIME_BALL_SENSORS_H
#define RUNTIME_BALL_SENSORS_H

#include "runtime/ball/ball.h"

/* For a ball that has reached the end of its step: reports what it entered, left and collected.
 * Gives the outcome of the first goal or fall-out volume on its way, or RUNNING. */
stagedb_outcome sensors_update(ball_step *step);

#endif

/* What a hit does to a ball: bounce, bumper, friction and spin. */
#ifndef RUNTIME_BALL_RESPONSE_H
#define RUNTIME_BALL_RESPONSE_H

#include "runtime/ball/ball.h"

/* Moves the ball to `center`, where it touches the object, and changes its velocity and spin.
 * `normal` has unit length, and points from the contact to the centre. */
void respond_to_hit(ball_step *step, uint32_t object, precise center, precise normal);

#endif

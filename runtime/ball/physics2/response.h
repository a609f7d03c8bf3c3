/* What contacts do to a ball's velocity and spin: bounce, bumper, support and friction. */
#ifndef RUNTIME_BALL_PHYSICS2_RESPONSE_H
#define RUNTIME_BALL_PHYSICS2_RESPONSE_H

#include "runtime/ball/physics2/contacts.h"

/* Stops the ball from closing on what it touches, at once. With `may_bounce` that can be a hit. */
void respond_to_impacts(ball_step *step, const contact_list *contacts, bool may_bounce);

/* Accelerates the ball for a leg, in which its contacts bear it. Going at the mean of its
 * velocities before and after, it then enters none of them, apart from those that it is yet to
 * arrive at. */
void respond_to_weight(ball_step *step, contact_list *contacts, double seconds);

/* For a ball that has gone a whole leg: takes away the speed with which it sank onto its contacts.
 */
void respond_to_landing(ball_step *step, const contact_list *contacts, const triple *way,
                        double seconds);

/* Of its motion and its spin, for each unit of its mass. */
static inline double ball_energy(const stagedb_ball *ball) {
    double radius = ball->settings.radius;
    return (triple_dot(ball->velocity, ball->velocity) +
            INERTIA * radius * radius * triple_dot(ball->spin, ball->spin)) /
           2;
}

/* Slows the ball, if it has more energy than this. */
void ball_limit_energy(stagedb_ball *ball, double most);

#endif

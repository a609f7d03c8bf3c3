/* What goals, fall-out volumes, collectables and sensors do to a run. A physics finds which of them
 * a ball comes near and crosses, and this turns that into events, a score and an ending. */
#ifndef RUNTIME_BALL_RUN_SENSING_H
#define RUNTIME_BALL_RUN_SENSING_H

#include "runtime/ball/run/run.h"
#include "runtime/collision/world.h"

enum {
    WORK_PER_SENSOR = 16,
};

/* Whether an object is a sensor that would notice this ball, given the score. */
bool sensing_notices(const stagedb_ball *ball, uint32_t object);

/* Whether the ball began the step with the score that a sensor needs. */
bool sensing_is_open(const ball_step *step, uint32_t sensor);

/* Notes that the ball may end the step in a sensor that notices it. True if it is yet to be found
 * whether the ball crosses it. */
bool sensing_approach(ball_step *step, uint32_t sensor);

/* Notes that the ball touched an approached sensor's surface, at this share of the step: the first
 * such moment for an open sensor, and the last for another. */
void sensing_cross(ball_step *step, uint32_t sensor, double time);

/* Whether the ball, at the end of its step, is in a sensor. */
typedef bool sensor_test(const ball_step *step, uint32_t sensor);

/* Reports what the ball entered, left and collected. */
void sensing_finish(ball_step *step, sensor_test *is_inside);

/* The lowest number, from `first` on, of a sensor that the ball is in, or STAGEDB_NONE. */
uint32_t sensing_next_inside(const stagedb_ball *ball, uint32_t first);

/* Reports a hit, and keeps it until the next step. */
void sensing_hit(ball_step *step, ball_hit hit);

typedef void news_listener(void *user, stagedb_ball *ball, stagedb_event event);

/* For a ball that `has_news`: tells each object that it hit, each sensor that it left, and then
 * those that it entered or passed through. So of two zones side by side, the new has the last word.
 */
void sensing_tell_news(stagedb_ball *ball, news_listener *listen, void *user);
void sensing_drop_news(stagedb_ball *ball);

/* Whether a sphere overlaps the surface that a filter picks, or what that encloses. */
bool volume_meets_sphere(const collision_world *world, const stagedb_filter *volume, vec3 center,
                         float radius);

#endif

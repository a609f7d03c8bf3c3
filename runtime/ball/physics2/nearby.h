/* The objects and triangles around a ball, for one leg of its way.
 *
 * They are visited in no set order, and with others that are only near. So whatever is made of
 * them must be the same for any order, and for any of those others. */
#ifndef RUNTIME_BALL_PHYSICS2_NEARBY_H
#define RUNTIME_BALL_PHYSICS2_NEARBY_H

#include "runtime/ball/physics2/facet.h"

enum {
    FACETS_KEPT = 64,
    MOTIONS_KEPT = 8,
};

typedef struct nearby {
    ball_step *step;
    span times;     /* in which every object moves in straight lines */
    double now;     /* where the leg begins, within those */
    double seconds; /* from then to their end */

    /* A turning object's velocity is taken here, halfway along where the ball is heading. */
    triple midway;
    double stray; /* how far that may put the ball from where it truly is on such an object */

    /* One search mostly serves the whole leg: while the centre stays within `slack` of `midway`,
     * these are all the triangles that it can touch. Otherwise each visit searches again. */
    double slack;
    bool has_all, has_sensors;
    size_t facet_count, motion_count;
    triple looked_from;
    facet facets[FACETS_KEPT];
    motion motions[MOTIONS_KEPT];
} nearby;

/* Begins a span. The struct need not be zeroed, which would take longer than many a step. */
void nearby_start(nearby *around, ball_step *step, span times);

/* Begins a leg at `now`, from where the ball is. */
void nearby_gather(nearby *around, double now);

/* A way is passed by its address, here and in contacts.h and response.h: copying a triple that has
 * just been worked out waits for its stores, which shows in a step's time. */

/* Whether the leg's search went as far as the ball would by this way. */
static inline bool nearby_covers(const nearby *around, const triple *way) {
    triple offset = triple_subtract(around->step->ball->position, around->midway);
    return triple_is_within(offset, around->slack) &&
           triple_is_within(triple_add(offset, *way), around->slack);
}

typedef void facet_visitor(void *user, const facet *triangle);

/* The two slow parts of the next call. */
void nearby_search(nearby *around, const triple *way, double seconds, facet_visitor *visit,
                   void *user);
void nearby_look_again(nearby *around);

/* Visits the solids' triangles that come within the tolerance of the ball, if it goes this way
 * while they move for `seconds`, which is the leg's or 0. They have been looked at from the ball.
 */
static inline void nearby_visit(nearby *around, const triple *way, double seconds,
                                facet_visitor *visit, void *user) {
    stagedb_ball *ball = around->step->ball;
    if (!around->has_all || !nearby_covers(around, way)) {
        nearby_search(around, way, seconds, visit, user);
        return;
    }
    if (!triple_equal(around->looked_from, ball->position)) {
        nearby_look_again(around);
    }
    for (size_t i = 0; i < around->facet_count; i++) {
        visit(user, &around->facets[i]);
    }
    ball->work += around->facet_count;
}

/* Notes the sensors that the ball nears and crosses, if it goes this way in a share of the leg. */
void nearby_sense(nearby *around, const triple *way, double share);

/* A sensor_test. */
bool nearby_is_in_sensor(const ball_step *step, uint32_t sensor);

/* The velocity at which the ball keeps its place on a triangle. */
static inline triple nearby_drift(const nearby *around, const facet *triangle) {
    return triangle->motion == NULL ? TRIPLE_ZERO
                                    : motion_drift(triangle->motion, around->midway,
                                                   triangle->normal, around->step->radius);
}

#endif

/* What a ball touches where it is, and what stops it on its way from there.
 *
 * A rim that barely stands above the plane of a contact is part of the same surface: a seam,
 * a T-junction or the joint of a rail. The ball feels it only once it reaches in by the tolerance.
 */
#ifndef RUNTIME_BALL_PHYSICS2_CONTACTS_H
#define RUNTIME_BALL_PHYSICS2_CONTACTS_H

#include "runtime/ball/physics2/nearby.h"

enum {
    MOST_CONTACTS = 32,
};

/* A triangle within the tolerance of the ball. */
typedef struct contact {
    stagedb_triangle_id id;
    triple normal; /* of unit length, towards the centre */
    double gap;    /* negative where they overlap */
    uint32_t material;
    bool is_face;
    bool is_bearing; /* it holds the ball off in this leg, and is not yet to be arrived at */
    triple drift;    /* see nearby_drift */
    triple surface_velocity; /* what friction drags the ball's skin to */

    uint64_t direction; /* the normal, rounded */
    double closing;     /* the speed at which they neared each other when it was found */
    double urgency;     /* the overlap that the leg would end with, if nothing were done */
} contact;

typedef struct contact_list {
    bool has_movers;
    bool is_squeezed; /* the contacts leave the ball no way out, and so yield to each other */
    size_t count;
    contact items[MOST_CONTACTS]; /* in an order that only the geometry and the ids decide */
} contact_list;

/* A gap or an overlap below this is none: 8 micrometres for the default ball. */
static inline double touching_distance(const ball_step *step) {
    return step->tolerance / 256;
}

/* Whether a point that is `distance` from the centre, against `normal`, stands less than the
 * tolerance above a surface that the ball touches. On the ball itself, that is within 5 degrees. */
static inline bool is_under_surface(const ball_step *step, triple surface_normal, triple normal,
                                    double distance) {
    double height = step->radius - distance * triple_dot(surface_normal, normal);
    return height < step->tolerance - touching_distance(step);
}

void contacts_find(nearby *around, contact_list *found);

typedef struct obstacle {
    double share; /* of the way; 1 if nothing is in it */
    stagedb_triangle_id id;
    double advance; /* the speed at which it comes towards the ball */
} obstacle;

/* What the whole sphere first runs into, if it goes this way while objects move for `seconds`. */
obstacle contacts_sweep(nearby *around, const contact_list *contacts, const triple *way,
                        double seconds);

#endif

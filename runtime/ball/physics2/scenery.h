/* A stage as physics 2 sees it, which takes no work to advance.
 *
 * One tree holds every collider by its range: a box around all the places where it can ever be. A
 * ball that comes into a range poses that one object for itself, from the keys and the step count.
 * So balls share nothing that changes while they step, and the pose's own transforms can wait. */
#ifndef RUNTIME_BALL_PHYSICS2_SCENERY_H
#define RUNTIME_BALL_PHYSICS2_SCENERY_H

#include "runtime/ball/physics2/envelope.h"
#include "runtime/ball/run/run.h"
#include "runtime/collision/world.h"

/* What an override does to an object within its parent, during the step in hand. */
typedef struct hold {
    stagedb_transform before, after;
    bool is_overridden; /* at the step's end */
    bool is_in_force;   /* at either end; otherwise the transforms mean nothing */
} hold;

/* One object. What a ball reads of a still one comes first. */
typedef struct prop {
    stagedb_box range;       /* with a collider */
    bool is_mover;           /* keys or an override move it, or an object above it */
    bool is_as_made;         /* no hold is in force on it, or above it */
    bool has_seam;           /* see animation_has_seam */
    bool is_listed;          /* among the held */
    world_object placed;     /* with a collider, unless it is a mover */
    stagedb_transform world; /* unless it is a mover */

    /* For an animated collider: the topmost object with keys at or above it, and a range for each
     * slice of that one's time. They keep a long track from costing a ball anywhere along it. */
    uint32_t leader;
    const stagedb_box *slices;

    envelope keys;
    hold hold;
} prop;

typedef struct scenery {
    const struct collision_path *path;
    arena memory; /* of the tree and the arrays */
    object_tree ranges;
    prop *props;
    stagedb_box *slices;

    uint32_t *held; /* the objects that have had a hold in force, in no order */
    uint32_t held_count;
    bool has_moving_holds; /* which must come to rest in the next step */
} scenery;

/* These are the members of `physics` that have their names. */
bool scenery_start(stagedb_simulation *simulation);
void scenery_stop(stagedb_simulation *simulation);
void scenery_advance(stagedb_simulation *simulation, bool is_controlled);
uint64_t scenery_skip(stagedb_simulation *simulation, uint64_t steps, uint64_t steps_to_come,
                      uint64_t work_limit);
void scenery_save(const stagedb_simulation *simulation, save_writer *out);
void scenery_restore(stagedb_simulation *simulation, save_reader *in);

/* Holds a collider throughout the step in hand. */
stagedb_box scenery_range(const stagedb_simulation *simulation, uint32_t object);

/* An object's transform into the world at a share of the step in hand. Adds its cost to `work`. */
stagedb_transform scenery_world(const stagedb_simulation *simulation, uint32_t object, double time,
                                uint64_t *work);

#endif

/* The inside of a pose, for the rest of the runtime.
 *
 * A simulation only tells a pose the time. The animated objects then stay where they were until
 * somebody asks, so read them, and the collision world, through the calls below. */
#ifndef RUNTIME_POSE_POSE_H
#define RUNTIME_POSE_POSE_H

#include <stagedb/pose.h>

#include "base/chore.h"
#include "runtime/blob/stage.h"

/* What a controller has asked of one object. It has no padding, since saves copy it. */
typedef struct object_control {
    bool is_overridden, is_switched_off, is_broken;
    bool has_no_fragments; /* an action broke it, so its pieces are the game's to throw */
    bool is_by_stage;      /* an action or a script had a hand in this */

    /* Its clock, which at the stage's time `since` had run through `reading` seconds of its keys.
     */
    bool is_paused, is_reversed, unused;
    double since, reading;
} object_control;

typedef struct pose_object {
    stagedb_transform world;
    stagedb_transform local;
    object_control control;
    uint32_t key_cursor; /* see animation_sample */
    bool is_controlled;  /* it is in the pose's list of those */
    bool is_present;     /* it is active, or would be if it were whole */
} pose_object;

struct stagedb_pose {
    struct collision_world *collision; /* kept in step with `objects` */
    chore posing;                      /* of the animated objects, at `time` */
    /* A caller holds a pointer to an animated object's transform, which must follow the time. */
    atomic_bool is_watched;
    stagedb_pose *self; /* for catching up, which those who hold a const pose set off */

    const stagedb_stage *stage;
    arena memory;         /* holds all of it, this struct too */
    pose_object *objects; /* one for each of the stage's, fragments included */

    bool is_at_rest;
    double time;
    uint64_t override_count; /* grows whenever something other than time may have moved an object */

    bool is_meddled; /* since its simulation began, by other than the stage and one ball */

    uint32_t controlled_count;
    uint32_t *controlled; /* those that a controller has had a hand on, in no order */
};

/* As stagedb_pose_set_time, but it leaves the work until somebody asks. `seconds` must be finite.
 */
void pose_note_time(stagedb_pose *pose, double seconds);

/* Does that work. Any number of threads may call it at once. */
void pose_catch_up(stagedb_pose *pose);

/* Sets all that a controller can, for an object that exists. A `local` of NULL keeps an override
 * where it is. A clock may change only so that it reads the same at the pose's time. */
void pose_control(stagedb_pose *pose, uint32_t object, object_control control,
                  const stagedb_transform *local);

/* Undoes all that controllers did, at a cost that follows how much that was. */
void pose_release_all(stagedb_pose *pose);

/* For a new simulation: undoes what an earlier one did, and keeps what the game did. */
void pose_begin_run(stagedb_pose *pose);

/* Seconds of an object's keys for each second of the stage's. */
static inline double clock_speed(const stage_object *object, const object_control *control) {
    return control->is_paused ? 0 : control->is_reversed ? -object->pace : object->pace;
}

/* The seconds of its keys, before looping, that an object has run through at a time of the stage.
 */
static inline double clock_reading(const stage_object *object, const object_control *control,
                                   double time) {
    return object->is_timed
               ? control->reading + clock_speed(object, control) * (time - control->since)
               : time;
}

/* In the units of a ball's work. */
static inline uint64_t pose_work_to_catch_up(const stagedb_pose *pose) {
    return chore_is_done(&pose->posing) ? 0 : 4 * (uint64_t)pose->stage->animated_count;
}

static inline const stagedb_pose *pose_up_to_date(const stagedb_pose *pose) {
    if (!chore_is_done(&pose->posing)) {
        pose_catch_up(pose->self);
    }
    return pose;
}

static inline const struct collision_world *pose_collision(const stagedb_pose *pose) {
    return pose_up_to_date(pose)->collision;
}

/* The object must exist, here and below. The pointer is good until the pose next changes. */
static inline const stagedb_transform *pose_world(const stagedb_pose *pose, uint32_t object) {
    return &pose_up_to_date(pose)->objects[object].world;
}

static inline bool pose_is_active(const stagedb_pose *pose, uint32_t object) {
    return pose->objects[object].is_present && !pose->objects[object].control.is_broken;
}

/* The next object of the tree below `top`, or STAGEDB_NONE. A parent comes before its children. */
uint32_t object_next_below(const stagedb_stage *stage, uint32_t top, uint32_t object);

#endif

/* Keeping a pose's transforms, and its collision world, in step with time and with a controller.
 * A parent's index is lower than its children's, so ascending order is always top down. */
#include "runtime/pose/pose.h"

#include <string.h>

#include "base/error.h"
#include "base/options.h"
#include "base/transform.h"
#include "runtime/collision/paths/choice.h"
#include "runtime/pose/animation.h"

typedef void object_update(stagedb_pose *pose, uint32_t object);

/* The object's parent must be up to date, here and in the next function. */
static void update_transform(stagedb_pose *pose, uint32_t object) {
    const stage_object *source = &pose->stage->objects[object];
    const stagedb_object *record = &source->record;
    pose_object *posed = &pose->objects[object];
    if (!posed->control.is_overridden) {
        double seconds = clock_reading(source, &posed->control, pose->time);
        bool follows_keys = record->key_count > 0 && !pose->is_at_rest;
        posed->local =
            follows_keys ? animation_sample(record, seconds, &posed->key_cursor) : record->local;
    }
    stagedb_transform world =
        record->parent == STAGEDB_NONE
            ? posed->local
            : transform_multiply(&pose->objects[record->parent].world, &posed->local);
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): bits */
    if (memcmp(&posed->world, &world, sizeof world) != 0) {
        posed->world = world;
        collision_world_move(pose->collision, object);
    }
}

static inline void update_presence(stagedb_pose *pose, uint32_t object) {
    const stagedb_object *record = &pose->stage->objects[object].record;
    pose_object *posed = &pose->objects[object];
    posed->is_present = !posed->control.is_switched_off;
    if (record->parent != STAGEDB_NONE) {
        const pose_object *parent = &pose->objects[record->parent];
        bool is_in_pieces = parent->control.is_broken && !parent->control.has_no_fragments;
        posed->is_present =
            posed->is_present && parent->is_present && (is_in_pieces || !record->is_fragment);
    }
    collision_world_switch(pose->collision, object, pose_is_active(pose, object));
}

/* Depth first, and without a stack, since a tree may be as deep as it is large. */
uint32_t object_next_below(const stagedb_stage *stage, uint32_t top, uint32_t object) {
    if (stage->objects[object].first_child != STAGEDB_NONE) {
        return stage->objects[object].first_child;
    }
    while (object != top && stage->objects[object].next_sibling == STAGEDB_NONE) {
        object = stage->objects[object].record.parent;
    }
    return object == top ? STAGEDB_NONE : stage->objects[object].next_sibling;
}

static void update_subtree(stagedb_pose *pose, uint32_t top, object_update *update) {
    for (uint32_t i = top; i != STAGEDB_NONE; i = object_next_below(pose->stage, top, i)) {
        update(pose, i);
    }
}

/* In place: a copy would wait for its flags to be stored, for a tenth of a new pose's time. */
static void start_control(object_control *control, const stagedb_object *record) {
    memset(control, 0, sizeof *control);
    control->is_switched_off = !record->enabled;
    control->is_paused = !record->motion.playing;
    control->reading = record->motion.phase * object_cycle(record);
}

static void add_object(stagedb_pose *pose, uint32_t index) {
    const stage_object *object = &pose->stage->objects[index];
    const stagedb_object *record = &object->record;
    pose_object *posed = &pose->objects[index];
    posed->world = record->world;
    posed->local = record->local;
    start_control(&posed->control, record);
    posed->key_cursor = 0;
    posed->is_controlled = false;
    if (object->collider != NULL) {
        collision_world_add(pose->collision, index, object->collider, &posed->world, record->layers,
                            record->is_sensor, record->is_animated || record->is_fragment);
    }
    update_presence(pose, index);
}

/* False if there is no memory. */
static bool add_objects(stagedb_pose *pose) {
    arena *memory = &pose->memory;
    uint32_t count = pose->stage->object_count;
    arena_expect(memory, count, sizeof *pose->objects + WORLD_BYTES_PER_OBJECT);
    pose->objects = arena_try_reserve(memory, count, sizeof *pose->objects);
    pose->controlled = arena_try_reserve(memory, count, sizeof *pose->controlled);
    pose->collision = collision_world_create(memory, count, collision_path_at(0));
    if (pose->objects == NULL || pose->controlled == NULL || pose->collision == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        add_object(pose, i);
    }
    return collision_world_finish(pose->collision, memory, pose->stage->neighbours);
}

stagedb_status stagedb_pose_create(const stagedb_stage *stage, const stagedb_pose_options *options,
                                   stagedb_pose **pose, stagedb_error *error) {
    if (pose != NULL) {
        *pose = NULL;
    }
    if (pose == NULL || stage == NULL) {
        return ERROR_SET(error, STAGEDB_ERROR_ARGUMENT, NULL, "the stage or the pose is NULL");
    }
    stagedb_pose_options settings = STAGEDB_POSE_OPTIONS_INIT;
    sized_struct_copy(&settings, options);
    arena memory = {.allocator = settings.allocator};
    stagedb_pose *made = arena_try_allocate(&memory, 1, sizeof *made);
    if (made == NULL) {
        return ERROR_NO_MEMORY(error);
    }
    *made = (stagedb_pose){.self = made, .stage = stage, .memory = memory, .is_at_rest = true};
    if (!add_objects(made)) {
        stagedb_pose_destroy(made);
        return ERROR_NO_MEMORY(error);
    }
    *pose = made;
    return STAGEDB_OK;
}

void stagedb_pose_destroy(stagedb_pose *pose) {
    if (pose != NULL) {
        arena memory = pose->memory; /* a copy, since the pose lies inside it */
        arena_release(&memory);
    }
}

static void update_animated(stagedb_pose *pose) {
    for (uint32_t i = 0; i < pose->stage->animated_count; i++) {
        update_transform(pose, pose->stage->animated[i]);
    }
    collision_world_commit(pose->collision);
    chore_finish(&pose->posing);
}

void pose_catch_up(stagedb_pose *pose) {
    if (chore_claim(&pose->posing)) {
        update_animated(pose);
    }
}

void pose_note_time(stagedb_pose *pose, double seconds) {
    pose->is_at_rest = false;
    pose->time = seconds;
    chore_put_off(&pose->posing);
    if (atomic_load_explicit(&pose->is_watched, memory_order_relaxed)) {
        update_animated(pose);
    }
}

void stagedb_pose_set_time(stagedb_pose *pose, double seconds) {
    pose->is_at_rest = false;
    pose->time = fabs(seconds) <= DBL_MAX ? seconds : 0; /* NaN fails the comparison too */
    update_animated(pose);
}

/* Below a parent that is behind the time, objects are animated, and so catch up with it later. */
void pose_control(stagedb_pose *pose, uint32_t object, object_control control,
                  const stagedb_transform *local) {
    pose_object *posed = &pose->objects[object];
    object_control old = posed->control;
    posed->control = control;
    if (!posed->is_controlled) {
        posed->is_controlled = true;
        pose->controlled[pose->controlled_count++] = object;
    }
    if (control.is_overridden ? local != NULL : old.is_overridden) {
        posed->local = control.is_overridden ? *local : posed->local;
        pose->override_count++;
        update_subtree(pose, object, update_transform);
        collision_world_commit(pose->collision);
    }
    if (control.is_switched_off != old.is_switched_off || control.is_broken != old.is_broken ||
        control.has_no_fragments != old.has_no_fragments) {
        update_subtree(pose, object, update_presence);
    }
}

static void release(stagedb_pose *pose, uint32_t object) {
    object_control control;
    start_control(&control, &pose->stage->objects[object].record);
    pose_control(pose, object, control, NULL);
}

void pose_begin_run(stagedb_pose *pose) {
    pose->is_meddled = false;
    for (uint32_t i = 0; i < pose->controlled_count; i++) {
        uint32_t object = pose->controlled[i];
        const object_control *control = &pose->objects[object].control;
        if (control->is_by_stage) {
            release(pose, object);
        }
        pose->is_meddled = pose->is_meddled || control->is_overridden || control->is_broken ||
                           control->is_switched_off == pose->stage->objects[object].record.enabled;
    }
}

void pose_release_all(stagedb_pose *pose) {
    while (pose->controlled_count > 0) {
        uint32_t object = pose->controlled[--pose->controlled_count];
        release(pose, object);
        pose->objects[object].is_controlled = false;
    }
}

void stagedb_pose_reset(stagedb_pose *pose) {
    pose->is_at_rest = true;
    pose->time = 0;
    pose->override_count++;
    pose->is_meddled = true;
    pose_release_all(pose);
    update_animated(pose);
}

static stagedb_status refuse_object(uint32_t object, const char *reason, stagedb_error *error) {
    return ERROR_SET(error, STAGEDB_ERROR_ARGUMENT, NULL, "object %lu %s", (unsigned long)object,
                     reason);
}

static stagedb_status meddle(stagedb_pose *pose, uint32_t object, object_control control,
                             const stagedb_transform *local) {
    pose->is_meddled = true;
    pose_control(pose, object, control, local);
    return STAGEDB_OK;
}

stagedb_status stagedb_pose_override(stagedb_pose *pose, uint32_t object,
                                     const stagedb_transform *local, stagedb_error *error) {
    if (object >= pose->stage->object_count) {
        return refuse_object(object, "does not exist", error);
    }
    if (local != NULL && !transform_is_finite(local)) {
        return refuse_object(object, "was given a transform that is not finite", error);
    }
    object_control control = pose->objects[object].control;
    control.is_overridden = local != NULL;
    return meddle(pose, object, control, local);
}

stagedb_status stagedb_pose_set_enabled(stagedb_pose *pose, uint32_t object, bool enabled,
                                        stagedb_error *error) {
    if (object >= pose->stage->object_count) {
        return refuse_object(object, "does not exist", error);
    }
    object_control control = pose->objects[object].control;
    control.is_switched_off = !enabled;
    return meddle(pose, object, control, NULL);
}

/* Children are listed from the highest index down, so any fragments come first. */
static bool has_fragments(const stagedb_stage *stage, uint32_t object) {
    uint32_t child = stage->objects[object].first_child;
    return child != STAGEDB_NONE && stage->objects[child].record.is_fragment;
}

stagedb_status stagedb_pose_set_broken(stagedb_pose *pose, uint32_t object, bool broken,
                                       stagedb_error *error) {
    if (object >= pose->stage->object_count) {
        return refuse_object(object, "does not exist", error);
    }
    if (!has_fragments(pose->stage, object)) {
        return refuse_object(object, "has no fragments to break into", error);
    }
    object_control control = pose->objects[object].control;
    control.is_broken = broken;
    control.has_no_fragments = false;
    return meddle(pose, object, control, NULL);
}

/* Where objects are during a step, and the ranges that they stay within. */
#include "runtime/ball/physics2/scenery.h"

#include "base/allocator.h"
#include "runtime/pose/animation.h"

enum {
    SLICES = 32,
    WORK_PER_TRANSFORM = 3,
};

static bool has_collider(const stage_object *object) {
    return object->collider != NULL && object->collider->triangle_count > 0;
}

static bool is_mover(const stagedb_simulation *simulation, uint32_t object) {
    return object != STAGEDB_NONE && simulation->scenery->props[object].is_mover;
}

/* Where an object would be some time before its keys begin, had it come the way that it then goes;
 * or, for a time above 0, that long after they end. */
static stagedb_key key_beyond_ends(const stagedb_simulation *simulation, const stage_object *source,
                                   double time) {
    const stagedb_object *record = &source->record;
    double length = double_min(simulation_time(simulation, 1) * source->pace, record->duration);
    uint32_t cursor = 0;
    stagedb_key end = animation_key(record, time > 0 ? record->duration : 0, &cursor);
    stagedb_key inner =
        animation_key(record, time > 0 ? record->duration - length : length, &cursor);
    return key_lerp(&end, &inner, (float)((time > 0 ? -time : time) / length));
}

/* The time within its keys that an object shows after that many steps, by its clock. */
static double key_time_at(const stagedb_simulation *simulation, uint32_t object, double steps) {
    const stagedb_pose *pose = simulation->pose;
    const stage_object *source = &pose->stage->objects[object];
    return animation_time(&source->record, clock_reading(source, &pose->objects[object].control,
                                                         steps / simulation->options.rate));
}

/* Within its parent, with no override. An object that jumps back to the start of its loop does not
 * sweep the way there. It jumps as the step begins, which is right for a belt, or a wheel that
 * repeats by one spoke. */
static stagedb_transform own_local(const stagedb_simulation *simulation, uint32_t object,
                                   double time) {
    const stage_object *source = &simulation->pose->stage->objects[object];
    const stagedb_object *record = &source->record;
    if (record->key_count == 0) {
        return record->local;
    }
    double end = (double)simulation->step_count;
    double key_time = 0, speed = 1;
    if (simulation->scenery->props[object].has_seam) {
        speed = clock_speed(source, &simulation->pose->objects[object].control);
        key_time =
            key_time_at(simulation, object, end) - speed * (1 - time) / simulation->options.rate;
    } else {
        key_time = double_max(key_time_at(simulation, object, end - 1 + time), 0);
    }
    uint32_t cursor = 0;
    stagedb_key key;
    if (key_time < 0 || (speed < 0 && key_time > record->duration)) {
        key = key_beyond_ends(simulation, source,
                              key_time < 0 ? key_time : key_time - record->duration);
    } else {
        key = animation_key(record, key_time, &cursor);
    }
    return key_transform(&key);
}

static stagedb_transform held_local(const hold *held, float time) {
    stagedb_transform blend = held->after;
    for (int row = 0; row < 3 && time < 1; row++) {
        for (int column = 0; column < 4; column++) {
            float before = held->before.rows[row][column];
            blend.rows[row][column] = before + (held->after.rows[row][column] - before) * time;
        }
    }
    return blend;
}

static stagedb_transform local_at(const stagedb_simulation *simulation, uint32_t object,
                                  double time) {
    const hold *held = &simulation->scenery->props[object].hold;
    return held->is_in_force ? held_local(held, (float)time) : own_local(simulation, object, time);
}

/* From the object upwards, which needs no stack however deep it lies. */
stagedb_transform scenery_world(const stagedb_simulation *simulation, uint32_t object, double time,
                                uint64_t *work) {
    const prop *props = simulation->scenery->props;
    if (!props[object].is_mover) {
        return props[object].world;
    }
    stagedb_transform world = local_at(simulation, object, time);
    for (;;) {
        *work += WORK_PER_TRANSFORM;
        object = simulation_object(simulation, object)->parent;
        if (!is_mover(simulation, object)) {
            return object == STAGEDB_NONE ? world
                                          : transform_multiply(&props[object].world, &world);
        }
        stagedb_transform local = local_at(simulation, object, time);
        world = transform_multiply(&local, &world);
    }
}

stagedb_box scenery_range(const stagedb_simulation *simulation, uint32_t object) {
    const prop *own = &simulation->scenery->props[object];
    if (!own->is_mover || !own->is_as_made) {
        return own->range;
    }
    const stage_object *source = &simulation->pose->stage->objects[own->leader];
    const stagedb_object *leader = &source->record;
    double time = key_time_at(simulation, own->leader, (double)simulation->step_count);
    /* The step may have begun in the lap before, which for a clock that runs backwards is later. */
    double rate = simulation->options.rate;
    if (time * rate < source->pace ||
        (source->is_timed && (leader->duration - time) * rate < source->pace)) {
        return own->range;
    }
    return own
        ->slices[time < leader->duration ? (int)(time / leader->duration * SLICES) : SLICES - 1];
}

static envelope local_envelope(const stagedb_simulation *simulation, uint32_t object) {
    const prop *own = &simulation->scenery->props[object];
    const stagedb_object *record = simulation_object(simulation, object);
    if (own->hold.is_in_force) {
        return envelope_between(&own->hold.before, &own->hold.after);
    }
    return record->key_count > 0 ? own->keys : (envelope){record->local, record->local};
}

/* Takes a box from an object's space to that of `top`, or else to the world. */
static stagedb_box range_in(const stagedb_simulation *simulation, uint32_t top, uint32_t object,
                            stagedb_box box) {
    for (; object != top && is_mover(simulation, object);
         object = simulation_object(simulation, object)->parent) {
        envelope bounds = local_envelope(simulation, object);
        box = envelope_apply(&bounds, box);
    }
    if (object == top) {
        return box;
    }
    const stagedb_transform *world = &simulation->scenery->props[object].world;
    return envelope_apply(&(envelope){*world, *world}, box);
}

static bool moves_by_itself(const prop *own, const stagedb_object *record) {
    if (!own->hold.is_in_force) {
        return record->key_count > 0;
    }
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): bits */
    return memcmp(&own->hold.before, &own->hold.after, sizeof own->hold.after) != 0;
}

/* Works out all that follows from the holds. The object's parent must be up to date. */
static void update_prop(const stagedb_simulation *simulation, uint32_t object) {
    const stage_object *source = &simulation->pose->stage->objects[object];
    prop *own = &simulation->scenery->props[object];
    uint32_t above = source->record.parent;
    const prop *parent = above != STAGEDB_NONE ? &simulation->scenery->props[above] : NULL;
    own->is_as_made = !own->hold.is_in_force && (parent == NULL || parent->is_as_made);
    own->is_mover = is_mover(simulation, above) || moves_by_itself(own, &source->record);
    if (!own->is_mover) {
        stagedb_transform local = local_at(simulation, object, 1);
        own->world = parent != NULL ? transform_multiply(&parent->world, &local) : local;
    }
    if (has_collider(source)) {
        own->range = range_in(simulation, STAGEDB_NONE, object, source->collider->bounds);
        if (!own->is_mover) {
            world_object_start(&own->placed, source->collider, &own->world);
        }
    }
}

static void set_hold(const stagedb_simulation *simulation, uint32_t top, const hold *wanted) {
    scenery *set = simulation->scenery;
    const stagedb_stage *stage = simulation->pose->stage;
    set->props[top].hold = *wanted;
    if (!set->props[top].is_listed) {
        set->props[top].is_listed = true;
        set->held[set->held_count++] = top;
    }
    for (uint32_t i = top; i != STAGEDB_NONE; i = object_next_below(stage, top, i)) {
        update_prop(simulation, i);
        if (has_collider(&stage->objects[i])) {
            object_tree_move(&set->ranges, i, set->props[i].range);
        }
    }
}

/* Goes on from where the last step left the object, to where the pose now has it. */
static void follow_override(const stagedb_simulation *simulation, uint32_t object) {
    const pose_object *posed = &simulation->pose->objects[object];
    const hold *old = &simulation->scenery->props[object].hold;
    hold next = {.is_overridden = posed->control.is_overridden};
    next.is_in_force = next.is_overridden || old->is_overridden;
    if (next.is_in_force) {
        next.before = old->is_overridden ? old->after : own_local(simulation, object, 0);
        next.after = next.is_overridden ? posed->local : own_local(simulation, object, 1);
    }
    if (next.is_in_force || old->is_in_force) {
        set_hold(simulation, object, &next);
    }
}

void scenery_advance(stagedb_simulation *simulation, bool is_controlled) {
    scenery *set = simulation->scenery;
    stagedb_pose *pose = simulation->pose;
    pose_note_time(pose, simulation_time(simulation, simulation->step_count));
    if (!is_controlled && !set->has_moving_holds) {
        return;
    }
    for (uint32_t i = 0; i < set->held_count; i++) {
        follow_override(simulation, set->held[i]);
    }
    for (uint32_t i = 0; i < pose->controlled_count; i++) {
        if (!set->props[pose->controlled[i]].is_listed) {
            follow_override(simulation, pose->controlled[i]);
        }
    }
    object_tree_refresh(&set->ranges);
    set->has_moving_holds = is_controlled;
}

uint64_t scenery_skip(stagedb_simulation *simulation, uint64_t steps, uint64_t steps_to_come,
                      uint64_t work_limit) {
    (void)work_limit;
    simulation->step_count = steps;
    scenery_advance(simulation, false);
    return steps_to_come;
}

void scenery_save(const stagedb_simulation *simulation, save_writer *out) {
    const scenery *set = simulation->scenery;
    save_write(out, &set->has_moving_holds, sizeof set->has_moving_holds);
    save_write(out, &set->held_count, sizeof set->held_count);
    for (uint32_t i = 0; i < set->held_count; i++) {
        save_write(out, &set->held[i], sizeof set->held[i]);
        save_write(out, &set->props[set->held[i]].hold, sizeof(hold));
    }
}

void scenery_restore(stagedb_simulation *simulation, save_reader *in) {
    scenery *set = simulation->scenery;
    while (set->held_count > 0) {
        uint32_t object = set->held[--set->held_count];
        set_hold(simulation, object, &(hold){0});
        set->props[object].is_listed = false;
    }
    uint32_t count = 0;
    save_read(in, &set->has_moving_holds, sizeof set->has_moving_holds);
    save_read(in, &count, sizeof count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t object = 0;
        hold saved;
        save_read(in, &object, sizeof object);
        save_read(in, &saved, sizeof saved);
        set_hold(simulation, object, &saved);
    }
    object_tree_refresh(&set->ranges);
}

static void start_prop(const stagedb_simulation *simulation, uint32_t object) {
    const stage_object *source = &simulation->pose->stage->objects[object];
    const stagedb_object *record = &source->record;
    prop *own = &simulation->scenery->props[object];
    own->has_seam = animation_has_seam(record, simulation->frame->units_per_metre);
    if (record->key_count > 0) {
        own->keys = envelope_of_keys(record, 0, INFINITY);
    }
    double step = simulation_time(simulation, 1) * source->pace;
    if (own->has_seam) {
        stagedb_key first = key_beyond_ends(simulation, source, 0);
        stagedb_key lead = key_beyond_ends(simulation, source, -step);
        envelope_follow(&own->keys, &first, &lead);
    }
    if (own->has_seam && source->is_timed) {
        stagedb_key trail = key_beyond_ends(simulation, source, step);
        envelope_follow(&own->keys, &record->keys[record->key_count - 1], &trail);
    }
    update_prop(simulation, object);
    if (has_collider(source)) {
        simulation->scenery->ranges.members[object].bounds = own->range;
        object_tree_add(&simulation->scenery->ranges, object);
    }
}

/* A slice reaches a step further both ways, so that one serves a whole step, whichever way the keys
 * are played. Gives the end of the room that it took. */
static stagedb_box *slice_ranges(const stagedb_simulation *simulation, uint32_t leader,
                                 stagedb_box *room) {
    const stagedb_stage *stage = simulation->pose->stage;
    const stagedb_object *record = simulation_object(simulation, leader);
    double length = record->duration / SLICES;
    double step = simulation_time(simulation, 1) * stage->objects[leader].pace;
    envelope slices[SLICES];
    for (int i = 0; i < SLICES; i++) {
        double end = i + 1 < SLICES ? (i + 1) * length + step : INFINITY;
        slices[i] = envelope_of_keys(record, i * length - step, end);
    }
    for (uint32_t object = leader; object != STAGEDB_NONE;
         object = object_next_below(stage, leader, object)) {
        if (has_collider(&stage->objects[object])) {
            simulation->scenery->props[object].leader = leader;
            simulation->scenery->props[object].slices = room;
            stagedb_box inner =
                range_in(simulation, leader, object, stage->objects[object].collider->bounds);
            for (int i = 0; i < SLICES; i++) {
                *room++ = range_in(simulation, STAGEDB_NONE, record->parent,
                                   envelope_apply(&slices[i], inner));
            }
        }
    }
    return room;
}

static void start_props(const stagedb_simulation *simulation) {
    const stagedb_pose *pose = simulation->pose;
    for (uint32_t i = 0; i < pose->stage->object_count; i++) {
        start_prop(simulation, i);
    }
    stagedb_box *room = simulation->scenery->slices;
    for (uint32_t i = 0; i < pose->stage->animated_count; i++) {
        if (!is_mover(simulation,
                      simulation_object(simulation, pose->stage->animated[i])->parent)) {
            room = slice_ranges(simulation, pose->stage->animated[i], room);
        }
    }
    for (uint32_t i = 0; i < pose->controlled_count; i++) {
        const pose_object *posed = &pose->objects[pose->controlled[i]];
        if (posed->control.is_overridden) {
            set_hold(simulation, pose->controlled[i],
                     &(hold){posed->local, posed->local, true, true});
        }
    }
    object_tree_refresh(&simulation->scenery->ranges);
}

bool scenery_start(stagedb_simulation *simulation) {
    const stagedb_allocator *allocator = &simulation->options.allocator;
    const stagedb_pose *pose = simulation->pose;
    uint32_t count = pose->stage->object_count;
    scenery *set = simulation->scenery = allocator_allocate(allocator, 1, sizeof *set);
    if (set == NULL) {
        return false;
    }
    set->memory.allocator = *allocator;
    set->path = pose->collision->path;
    set->props = arena_try_allocate(&set->memory, count, sizeof *set->props);
    set->held = arena_try_allocate(&set->memory, count, sizeof *set->held);
    set->slices =
        arena_try_allocate(&set->memory, pose->stage->animated_count, SLICES * sizeof *set->slices);
    tree_member *members = arena_try_reserve(&set->memory, count, sizeof *members);
    if (!object_tree_reserve(&set->ranges, &set->memory, members, count) || set->props == NULL ||
        set->held == NULL || set->slices == NULL) {
        return false;
    }
    start_props(simulation);
    return true;
}

void scenery_stop(stagedb_simulation *simulation) {
    const stagedb_allocator *allocator = &simulation->options.allocator;
    scenery *set = simulation->scenery;
    if (set != NULL) {
        arena_release(&set->memory);
        allocator_release(allocator, set);
    }
}

/* Advancing a pose step by step, and working out from it how each object moves. */
#include "runtime/ball/physics1/motion.h"

#include <string.h>

#include "base/allocator.h"
#include "runtime/collision/world.h"
#include "runtime/pose/animation.h"

enum {
    WORK_PER_POSED_OBJECT = 8,
};

static triple shift_at(const object_motion *motion, triple point) {
    vec3 offset = triple_round(triple_subtract(point, triple_from_vec3(motion->origin)));
    return triple_from_vec3(transform_point(&motion->shift, offset));
}

triple simulation_carry(const stagedb_simulation *simulation, uint32_t object, triple point) {
    const object_motion *motion = &simulation->record->motions[object];
    return motion->is_moving ? triple_add(point, shift_at(motion, point)) : point;
}

/* A turning point moves along a chord. The chord whose middle is here runs along the tangent, and
 * any other would fling a ball outwards or draw it in. */
triple simulation_velocity_at(const stagedb_simulation *simulation, uint32_t object, triple point) {
    const object_motion *motion = &simulation->record->motions[object];
    if (!motion->is_moving) {
        return TRIPLE_ZERO;
    }
    triple chord_start = triple_add_scaled(point, shift_at(motion, point), -0.5);
    return triple_scale(shift_at(motion, chord_start), simulation->options.rate);
}

bool simulation_may_meet(const stagedb_simulation *simulation, uint32_t object, triple from,
                         triple to, double radius) {
    stagedb_box bounds = collision_world_bounds(simulation->pose->collision, object);
    stagedb_box way = box_between(triple_round(from), triple_round(to));
    float margin = (float)radius + box_magnitude(way) * ROUNDING_SHARE;
    return pose_is_active(simulation->pose, object) &&
           box_meets(box_grow(way, vec3_all(margin)), bounds);
}

static bool has_jumped(const stagedb_simulation *simulation, uint32_t object) {
    const stagedb_object *record = &simulation->pose->stage->objects[object].record;
    if (record->parent != STAGEDB_NONE && simulation->record->motions[record->parent].has_jumped) {
        return true;
    }
    return simulation->record->motions[object].has_seam &&
           !simulation->pose->objects[object].control.is_overridden &&
           animation_time(record, simulation_time(simulation, simulation->step_count)) <
               animation_time(record, simulation_time(simulation, simulation->step_count - 1));
}

static void measure_shift(object_motion *motion, const stagedb_transform *world) {
    stagedb_transform change;
    motion->is_moving = false;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            change.rows[row][column] = world->rows[row][column] - motion->world.rows[row][column];
            motion->is_moving = motion->is_moving || change.rows[row][column] != 0;
        }
    }
    if (motion->is_moving) {
        placement before = placement_from(&motion->world);
        const vec3 *columns = before.inverse_columns;
        stagedb_transform to_local =
            transform_from_columns(columns[0], columns[1], columns[2], vec3_all(0));
        motion->shift = transform_multiply(&change, &to_local);
        motion->origin = transform_column(&motion->world, 3);
    }
}

/* An object that jumps back to the start of its loop does not sweep the way there. It is taken to
 * move as in the step before, which is right for a belt, or a wheel that repeats by one spoke. */
static void follow_object(stagedb_simulation *simulation, uint32_t object) {
    object_motion *motion = &simulation->record->motions[object];
    const stagedb_transform *world = &simulation->pose->objects[object].world;
    motion->has_jumped = has_jumped(simulation, object);
    if (!motion->has_jumped) {
        measure_shift(motion, world);
        motion->is_measured = true;
    }
    motion->world = *world;
    if (motion->is_moving) {
        simulation->record->movers[simulation->record->mover_count++] = object;
    }
}

/* Only a controller moves an object that has no keys above it, and only for one step. */
static void stop_controlled_objects(stagedb_simulation *simulation) {
    for (uint32_t i = 0; i < simulation->record->mover_count; i++) {
        uint32_t object = simulation->record->movers[i];
        if (!simulation->pose->stage->objects[object].record.is_animated) {
            simulation->record->motions[object].is_moving = false;
        }
    }
    simulation->record->mover_count = 0;
}

void motions_advance(stagedb_simulation *simulation, bool is_controlled) {
    stagedb_pose *pose = simulation->pose;
    stagedb_pose_set_time(pose, simulation_time(simulation, simulation->step_count));
    stop_controlled_objects(simulation);
    uint32_t count = is_controlled ? pose->stage->object_count : pose->stage->animated_count;
    for (uint32_t i = 0; i < count; i++) {
        follow_object(simulation, is_controlled ? i : pose->stage->animated[i]);
    }
}

static uint64_t step_work(const stagedb_simulation *simulation) {
    return 1 + (uint64_t)WORK_PER_POSED_OBJECT * simulation->pose->stage->animated_count;
}

/* Plays the last steps before `end`. False if some object's motion still hangs on earlier ones. */
static bool play_up_to(stagedb_simulation *simulation, uint64_t end, uint64_t steps) {
    stagedb_pose *pose = simulation->pose;
    simulation->step_count = end - steps;
    stagedb_pose_set_time(pose, simulation_time(simulation, simulation->step_count));
    for (uint32_t i = 0; i < pose->stage->animated_count; i++) {
        object_motion *motion = &simulation->record->motions[pose->stage->animated[i]];
        motion->world = pose->objects[pose->stage->animated[i]].world;
        motion->is_moving = false;
        motion->is_measured = steps == end;
    }
    while (simulation->step_count < end) {
        simulation->step_count++;
        motions_advance(simulation, false);
    }
    bool has_all = true;
    for (uint32_t i = 0; i < pose->stage->animated_count; i++) {
        has_all = has_all && simulation->record->motions[pose->stage->animated[i]].is_measured;
    }
    return has_all;
}

/* An object remembers nothing from before the last step in which it did not jump. */
uint64_t motions_skip(stagedb_simulation *simulation, uint64_t steps, uint64_t steps_to_come,
                      uint64_t work_limit) {
    uint64_t work = steps_to_come * step_work(simulation);
    for (uint64_t span = 2;; span *= 2) {
        span = span < steps ? span : steps;
        work += span * step_work(simulation);
        if (work > work_limit || play_up_to(simulation, steps, span)) {
            return work;
        }
    }
}

static void note_objects(stagedb_simulation *simulation) {
    const stagedb_pose *pose = simulation->pose;
    for (uint32_t i = 0; i < pose->stage->object_count; i++) {
        const stage_object *object = &pose->stage->objects[i];
        simulation->record->motions[i] = (object_motion){
            .world = pose->objects[i].world,
            .has_seam = animation_has_seam(&object->record, simulation->frame->units_per_metre),
        };
        if (object->collider != NULL && object->collider->triangle_count > 0) {
            stagedb_box bounds = transform_box(&pose->objects[i].world, object->collider->bounds);
            float magnitude = object->record.is_sensor ? 0 : box_magnitude(bounds);
            simulation->record->magnitude = float_max(magnitude, simulation->record->magnitude);
        }
    }
}

bool motions_start(stagedb_simulation *simulation) {
    const stagedb_allocator *allocator = &simulation->options.allocator;
    uint32_t count = simulation->pose->stage->object_count;
    motion_record *record = simulation->record = allocator_allocate(allocator, 1, sizeof *record);
    if (record == NULL) {
        return false;
    }
    record->motions = allocator_allocate(allocator, count, sizeof *record->motions);
    record->movers = allocator_allocate(allocator, count, sizeof *record->movers);
    if (record->motions == NULL || record->movers == NULL) {
        return false;
    }
    note_objects(simulation);
    return true;
}

void motions_stop(stagedb_simulation *simulation) {
    const stagedb_allocator *allocator = &simulation->options.allocator;
    if (simulation->record != NULL) {
        allocator_release(allocator, simulation->record->movers);
        allocator_release(allocator, simulation->record->motions);
        allocator_release(allocator, simulation->record);
    }
}

void motions_save(const stagedb_simulation *simulation, save_writer *out) {
    const motion_record *record = simulation->record;
    save_write(out, &record->magnitude, sizeof record->magnitude);
    save_write(out, record->motions,
               simulation->pose->stage->object_count * sizeof *record->motions);
    save_write(out, &record->mover_count, sizeof record->mover_count);
    save_write(out, record->movers, record->mover_count * sizeof *record->movers);
}

void motions_restore(stagedb_simulation *simulation, save_reader *in) {
    motion_record *record = simulation->record;
    save_read(in, &record->magnitude, sizeof record->magnitude);
    save_read(in, record->motions, simulation->pose->stage->object_count * sizeof *record->motions);
    save_read(in, &record->mover_count, sizeof record->mover_count);
    save_read(in, record->movers, record->mover_count * sizeof *record->movers);
    pose_catch_up(simulation->pose);
}

/* A simulation: the clock of a pose, and the physics that its balls move by. */
#include "base/allocator.h"
#include "base/error.h"
#include "base/hash.h"
#include "runtime/ball/mechanism/mechanism.h"
#include "runtime/ball/mechanism/scripting.h"
#include "runtime/ball/run/float_mode.h"
#include "runtime/ball/run/settings.h"
#include "runtime/collision/placement.h"

static const physics *const versions[STAGEDB_PHYSICS_VERSION] = {&physics_1, &physics_2};

void stagedb_simulation_advance(stagedb_simulation *simulation) {
    float_mode mode;
    float_mode_enter(&mode);
    if (simulation->mechanism != NULL) {
        mechanism_advance(simulation);
    }
    bool is_controlled = simulation->override_count != simulation->pose->override_count;
    simulation->override_count = simulation->pose->override_count;
    simulation->step_count++;
    simulation->physics->advance(simulation, is_controlled);
    float_mode_leave(&mode);
}

static void note_objects(stagedb_simulation *simulation) {
    const stagedb_pose *pose = simulation->pose;
    simulation->lowest_height = INFINITY;
    for (uint32_t i = 0; i < pose->stage->object_count; i++) {
        const stage_object *object = &pose->stage->objects[i];
        if (object->record.is_sensor) {
            simulation->sensor_numbers[i] = simulation->sensor_count;
            simulation->sensors[simulation->sensor_count++] = i;
        }
        if (object->collider != NULL && object->collider->triangle_count > 0) {
            stagedb_box bounds = transform_box(pose_world(pose, i), object->collider->bounds);
            simulation->lowest_height = double_min(vec3_dot(bounds.lower, simulation->frame->up),
                                                   simulation->lowest_height);
        }
    }
}

/* A save is a copy of structs, whose layout is only the same within one release. A script's
 * holds addresses of its engine's code too, which are only the same within one process. */
static uint64_t fingerprint_of(const stagedb_simulation *simulation) {
    const stagedb_stage *stage = simulation->pose->stage;
    const uint64_t settings[] = {simulation->options.rate, simulation->options.physics_version,
                                 stage->object_count, simulation->sensor_count,
                                 sizeof(stagedb_ball)};
    uint64_t hash = hash_bytes(STAGEDB_VERSION, sizeof STAGEDB_VERSION, 0);
    hash = hash_bytes(stage->info.gameplay_hash, sizeof stage->info.gameplay_hash, hash);
    if (stage->info.script.source != NULL) {
        hash ^= (uintptr_t)stage->options.scripts;
    }
    return hash_bytes(settings, sizeof settings, hash);
}

static stagedb_simulation *simulation_start(stagedb_pose *pose,
                                            const stagedb_simulation_options *options) {
    const stagedb_allocator *allocator = &options->allocator;
    stagedb_simulation *simulation = allocator_allocate(allocator, 1, sizeof *simulation);
    if (simulation == NULL) {
        return NULL;
    }
    uint32_t count = pose->stage->object_count;
    pose_begin_run(pose);
    *simulation = (stagedb_simulation){
        .options = *options,
        .pose = pose,
        .frame = frame_describe(pose->stage->info.frame),
        .step_seconds = 1.0 / options->rate,
        .physics = versions[options->physics_version - 1],
        .sensors = allocator_allocate(allocator, count, 2 * sizeof(uint32_t)),
    };
    stagedb_pose_set_time(pose, 0);
    /* What the top of a script moves is there from the start, and sweeps nothing on its way. */
    bool has_mechanism = mechanism_start(simulation);
    simulation->override_count = pose->override_count;
    if (!simulation->physics->start(simulation) || !has_mechanism || simulation->sensors == NULL) {
        stagedb_simulation_destroy(simulation);
        return NULL;
    }
    simulation->sensor_numbers = simulation->sensors + count;
    note_objects(simulation);
    simulation->fingerprint = fingerprint_of(simulation);
    return simulation;
}

stagedb_status stagedb_simulation_create(stagedb_pose *pose,
                                         const stagedb_simulation_options *options,
                                         stagedb_simulation **simulation, stagedb_error *error) {
    if (simulation != NULL) {
        *simulation = NULL;
    }
    if (simulation == NULL || pose == NULL) {
        return ERROR_SET(error, STAGEDB_ERROR_ARGUMENT, NULL, "the pose or the simulation is NULL");
    }
    stagedb_simulation_options settings = simulation_settings(options);
    const char *fault = simulation_settings_fault(&settings);
    if (fault == NULL && settings.physics_version == 1 && pose->stage->has_mechanics) {
        fault = "physics 1 cannot play a stage that has its own ball, surfaces, clocks, actions or "
                "script";
    }
    if (fault != NULL) {
        return ERROR_SET(error, STAGEDB_ERROR_ARGUMENT, NULL, "%s", fault);
    }
    if (scripting_check_engine(pose->stage, error) != STAGEDB_OK) {
        return STAGEDB_ERROR_SCRIPT;
    }
    float_mode mode;
    float_mode_enter(&mode);
    stagedb_simulation *made = simulation_start(pose, &settings);
    float_mode_leave(&mode);
    if (made == NULL) {
        return ERROR_NO_MEMORY(error);
    }
    stagedb_status status = stagedb_simulation_check(made, error);
    if (status == STAGEDB_OK) {
        *simulation = made;
    } else {
        stagedb_simulation_destroy(made);
    }
    return status;
}

void stagedb_simulation_destroy(stagedb_simulation *simulation) {
    if (simulation == NULL) {
        return;
    }
    stagedb_allocator allocator = simulation->options.allocator;
    mechanism_stop(simulation);
    simulation->physics->stop(simulation);
    allocator_release(&allocator, simulation->sensors);
    allocator_release(&allocator, simulation);
}

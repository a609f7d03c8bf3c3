/* Saving and restoring all that changes in a simulation, and in a ball.
 *
 * A save ends with a checksum that is seeded with its owner's fingerprint. So one comparison finds
 * both damage and a save of something else, before anything is changed. */
#include "base/error.h"
#include "runtime/ball/mechanism/mechanism.h"
#include "runtime/ball/run/float_mode.h"

typedef struct saved_clock {
    uint64_t step_count;
    double pose_time;
    double lowest_height;
    uint32_t control_count;
    uint16_t is_meddled;
    uint16_t unfelt_overrides; /* 1 if there have been any since the last advance */
} saved_clock;

typedef struct saved_control {
    uint32_t object;
    object_control control;
    stagedb_transform local;
} saved_control;

static void save_control(const stagedb_pose *pose, uint32_t object, save_writer *out) {
    saved_control saved;
    memset(&saved, 0, sizeof saved); /* its padding too */
    saved.object = object;
    saved.control = pose->objects[object].control;
    if (saved.control.is_overridden) {
        saved.local = pose->objects[object].local;
    }
    save_write(out, &saved, sizeof saved);
}

size_t stagedb_simulation_save(const stagedb_simulation *simulation, void *bytes, size_t capacity) {
    const stagedb_pose *pose = simulation->pose;
    save_writer out = {bytes, 0, capacity};
    saved_clock clock = {
        .step_count = simulation->step_count,
        .pose_time = pose->time,
        .lowest_height = simulation->lowest_height,
        .control_count = pose->controlled_count,
        .is_meddled = pose->is_meddled,
        .unfelt_overrides = simulation->override_count != pose->override_count,
    };
    save_write(&out, &clock, sizeof clock);
    for (uint32_t i = 0; i < pose->controlled_count; i++) {
        save_control(pose, pose->controlled[i], &out);
    }
    simulation->physics->save(simulation, &out);
    if (simulation->mechanism != NULL) {
        mechanism_save(simulation, &out);
    }
    return save_seal(&out, simulation->fingerprint);
}

stagedb_status stagedb_simulation_restore(stagedb_simulation *simulation, const void *bytes,
                                          size_t size, stagedb_error *error) {
    if (!save_is_sealed(bytes, size, simulation->fingerprint)) {
        return ERROR_SET(
            error, STAGEDB_ERROR_ARGUMENT, NULL,
            "this is not a whole save of a simulation with that stage and those options");
    }
    float_mode mode;
    float_mode_enter(&mode);
    stagedb_pose *pose = simulation->pose;
    save_reader in = {bytes};
    saved_clock clock;
    save_read(&in, &clock, sizeof clock);
    pose_release_all(pose);
    for (uint32_t i = 0; i < clock.control_count; i++) {
        saved_control saved;
        save_read(&in, &saved, sizeof saved);
        pose_control(pose, saved.object, saved.control, &saved.local);
    }
    pose_note_time(pose, clock.pose_time);
    simulation->step_count = clock.step_count;
    simulation->lowest_height = clock.lowest_height;
    simulation->override_count = pose->override_count - clock.unfelt_overrides;
    simulation->physics->restore(simulation, &in);
    pose->is_meddled = pose->is_meddled || clock.is_meddled;
    if (simulation->mechanism != NULL) {
        mechanism_restore(simulation, &in);
    }
    float_mode_leave(&mode);
    return STAGEDB_OK;
}

#define SAVED_PART offsetof(stagedb_ball, first_step)

static size_t saved_size(const stagedb_ball *ball) {
    return offsetof(stagedb_ball, sensors) - SAVED_PART +
           simulation_sensor_groups(ball->simulation) * sizeof(sensor_bits);
}

size_t stagedb_ball_save(const stagedb_ball *ball, void *bytes, size_t capacity) {
    save_writer out = {bytes, 0, capacity};
    save_write(&out, (const char *)ball + SAVED_PART, saved_size(ball));
    return save_seal(&out, ball->fingerprint);
}

stagedb_status stagedb_ball_restore(stagedb_ball *ball, const void *bytes, size_t size,
                                    stagedb_error *error) {
    if (size != saved_size(ball) + sizeof(save_checksum) ||
        !save_is_sealed(bytes, size, ball->fingerprint)) {
        return ERROR_SET(error, STAGEDB_ERROR_ARGUMENT, NULL,
                         "this is not a whole save of a ball with that stage and those options");
    }
    memcpy((char *)ball + SAVED_PART, bytes, saved_size(ball));
    return STAGEDB_OK;
}

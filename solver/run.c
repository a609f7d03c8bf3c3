/* One ball on one stage, and the ways of steering it. */
#include "solver/run.h"

#include <string.h>

#include "base/ball_traits.h"
#include "base/frame.h"
#include "base/hash.h"

enum {
    MOST_EVENTS = 16,
};

/* In paces. An error of this much in its velocity gets a full input. */
static const float FULL_CORRECTION = 0.15F;
/* The speed that is asked for leads the ball's own by no more, so that a drift is still mended. */
static const float MOST_LEAD = 1.5F;

stagedb_status run_open(const search_request *request, run *opened, stagedb_error *error) {
    const stagedb_stage_info *info = stagedb_stage_describe(request->stage);
    const frame_description *frame = frame_describe(info->frame);
    *opened = (run){request, .up = frame->up, .has_script = info->script.file != NULL};
    stagedb_status status = stagedb_pose_create(request->stage, NULL, &opened->pose, error);
    if (status == STAGEDB_OK) {
        status =
            stagedb_simulation_create(opened->pose, &request->clock, &opened->simulation, error);
    }
    if (status == STAGEDB_OK) {
        status = stagedb_ball_create(opened->simulation, &request->ball, &opened->ball, error);
    }
    if (status == STAGEDB_OK) {
        opened->state = stagedb_ball_describe(opened->ball);
        opened->pace =
            sqrtf(2 * opened->state->radius * (float)EARTH_GRAVITY * frame->units_per_metre);
    }
    return status;
}

void run_close(run *opened) {
    stagedb_ball_destroy(opened->ball);
    stagedb_simulation_destroy(opened->simulation);
    stagedb_pose_destroy(opened->pose);
}

/* On a moving floor, what counts is how fast the ball rolls over it, which its spin tells. */
static vec2 own_velocity(const run *moving) {
    const stagedb_ball_state *state = moving->state;
    const stagedb_object *floor = stagedb_stage_object(moving->request->stage, state->touching);
    bool is_carried = floor != NULL && floor->is_animated;
    return run_level(moving, is_carried
                                 ? vec3_cross(state->spin, vec3_scale(moving->up, state->radius))
                                 : state->velocity);
}

static vec2 push_along(const run *moving, vec2 direction, float speed) {
    vec2 velocity = own_velocity(moving);
    float along = velocity.x * direction.x + velocity.y * direction.y;
    float wanted = float_min(speed, float_max(along, 0) + MOST_LEAD * moving->pace);
    vec2 error = vec2_subtract((vec2){direction.x * wanted, direction.y * wanted}, velocity);
    float share = vec2_length(error) / (FULL_CORRECTION * moving->pace);
    return vec2_with_length(error, float_min(share, 1));
}

static stagedb_input choose_input(const run *moving, const steering *how) {
    vec2 push = how->aim;
    if (how->kind == STEER_HEAD) {
        push = push_along(moving, how->aim, how->speed);
    } else if (how->kind == STEER_SEEK) {
        vec2 way = vec2_subtract(how->aim, run_level(moving, moving->state->position));
        push = push_along(moving, vec2_with_length(way, 1), how->speed);
    }
    return (stagedb_input){(int8_t)(push.x * STAGEDB_FULL_INPUT),
                           (int8_t)(push.y * STAGEDB_FULL_INPUT)};
}

static void note_deed(run *moving, uint32_t kind, uint32_t object) {
    const uint32_t deed[] = {kind, object};
    uint64_t bit = (uint64_t)1 << hash_bytes(deed, sizeof deed, 0) % 64;
    if ((moving->history.deeds & bit) == 0) {
        moving->history.deeds |= bit;
        moving->history.last_deed_step = (uint32_t)moving->state->step_count;
    }
}

/* Other actions show in where the ball is, or in its score. */
static void note_actions(run *moving) {
    const stagedb_action *action = NULL;
    for (uint32_t i = 0; (action = stagedb_simulation_action(moving->simulation, i, NULL)); i++) {
        if (action->kind <= STAGEDB_ACTION_BREAK || action->kind == STAGEDB_ACTION_ADD_TIME) {
            note_deed(moving, action->kind, action->target);
        }
    }
}

/* There is no telling what a script makes of a sensor, or of their order. Points that it gives
 * for one are a sign that something has opened. */
static void note_events(run *moving, const stagedb_event *events, size_t count) {
    uint32_t *recent = &moving->history.recent;
    for (size_t i = 0; i < count && i < MOST_EVENTS; i++) {
        if (moving->has_script && events[i].kind == STAGEDB_EVENT_ENTER) {
            note_deed(moving, UINT32_MAX, events[i].object);
            uint32_t mark = events[i].object % 255 + 1;
            *recent = (*recent & 0xff) == mark ? *recent : (*recent << 8 | mark) & 0xffffff;
        }
    }
}

void run_step(run *moving, const steering *how, uint32_t step) {
    stagedb_event events[MOST_EVENTS];
    int64_t score = moving->state->score;
    stagedb_simulation_advance(moving->simulation);
    note_actions(moving);
    stagedb_ball_hold_buttons(moving->ball, step >= how->press_step ? how->buttons : 0);
    size_t count = stagedb_ball_step(moving->ball, choose_input(moving, how), events, MOST_EVENTS);
    note_events(moving, events, count);
    if (moving->has_script && moving->state->score > score) {
        note_deed(moving, UINT32_MAX - 1, (uint32_t)(moving->state->score - score));
    }
}

/* Its history, its ball and then its simulation, of which only the last varies in size. */
size_t run_save(const run *saved, void *bytes, size_t capacity) {
    size_t fixed = sizeof saved->history + stagedb_ball_save(saved->ball, NULL, 0);
    if (capacity < fixed) {
        return fixed + stagedb_simulation_save(saved->simulation, NULL, 0);
    }
    char *at = bytes;
    memcpy(at, &saved->history, sizeof saved->history);
    stagedb_ball_save(saved->ball, at + sizeof saved->history, fixed - sizeof saved->history);
    return fixed + stagedb_simulation_save(saved->simulation, at + fixed, capacity - fixed);
}

void run_restore(run *restored, const void *bytes, size_t size) {
    const char *at = bytes;
    size_t of_ball = stagedb_ball_save(restored->ball, NULL, 0);
    size_t fixed = sizeof restored->history + of_ball;
    memcpy(&restored->history, at, sizeof restored->history);
    stagedb_simulation_restore(restored->simulation, at + fixed, size - fixed, NULL);
    stagedb_ball_restore(restored->ball, at + sizeof restored->history, of_ball, NULL);
}

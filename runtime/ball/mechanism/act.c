/* What each kind of action does to the pose, or to a ball. */
#include "runtime/ball/mechanism/act.h"

#include "base/ball_traits.h"
#include "runtime/ball/run/placing.h"
#include "runtime/blob/format.h"

enum {
    WORK_PER_ACTION = 4,
    WORK_PER_OBJECT = 2,
};

/* Far past any real score, and far enough from the end of an int64_t for any coins on top. */
#define HIGHEST_SCORE 0x1p53

static uint64_t control_term(const stage_object *object, const object_control *control) {
    const double clock[] = {control->since, control->reading};
    const uint32_t switches[] = {object->rank, control->is_switched_off, control->is_broken,
                                 control->is_paused, control->is_reversed};
    return hash_bytes(clock, sizeof clock, hash_bytes(switches, sizeof switches, 0));
}

static void change(stagedb_simulation *simulation, uint32_t object, object_control control) {
    stagedb_pose *pose = simulation->pose;
    const stage_object *source = &pose->stage->objects[object];
    simulation->mechanism->digest +=
        control_term(source, &control) - control_term(source, &pose->objects[object].control);
    control.is_by_stage = true;
    pose_control(pose, object, control, NULL);
}

/* `play` turns a clock that has been running backwards, or has run out that way, so that a door
 * that closes by `reverse` opens again. One that was only paused goes on the way that it was. */
static void set_clock(stagedb_simulation *simulation, uint32_t object, stagedb_action_kind kind) {
    const stage_object *source = &simulation->pose->stage->objects[object];
    const object_control old = simulation->pose->objects[object].control;
    object_control next = old;
    next.since = simulation_time(simulation, simulation->step_count);
    next.reading = clock_reading(source, &old, next.since);
    bool stops = source->record.loop == STAGEDB_LOOP_ONCE;
    if (stops) {
        next.reading = double_min(double_max(next.reading, 0), source->record.duration);
    }
    if (kind == STAGEDB_ACTION_REVERSE) {
        next.is_reversed = !old.is_reversed;
    } else {
        next.is_paused = kind == STAGEDB_ACTION_PAUSE;
    }
    bool has_run = !old.is_paused && old.since < next.since;
    if (kind == STAGEDB_ACTION_PLAY && (has_run || (stops && next.reading == 0))) {
        next.is_reversed = false;
    }
    if (next.is_paused != old.is_paused || next.is_reversed != old.is_reversed) {
        change(simulation, object, next);
    }
}

static void set_clocks(stagedb_simulation *simulation, const stagedb_action *action) {
    const stagedb_stage *stage = simulation->pose->stage;
    uint32_t top = action->target;
    if (stage->objects[top].record.key_count > 0) {
        set_clock(simulation, top, action->kind);
        return;
    }
    for (uint32_t i = top; i != STAGEDB_NONE; i = object_next_below(stage, top, i)) {
        if (stage->objects[i].is_timed) {
            set_clock(simulation, i, action->kind);
        }
    }
}

static void set_switch(stagedb_simulation *simulation, const stagedb_action *action) {
    object_control control = simulation->pose->objects[action->target].control;
    if (action->kind != STAGEDB_ACTION_BREAK) {
        control.is_switched_off = action->kind == STAGEDB_ACTION_DISABLE;
    }
    if (action->kind != STAGEDB_ACTION_DISABLE) {
        control.is_broken = control.has_no_fragments = action->kind == STAGEDB_ACTION_BREAK;
    }
    change(simulation, action->target, control);
}

static const stagedb_transform *world_of(stagedb_simulation *simulation, uint32_t object) {
    simulation->mechanism->work += pose_work_to_catch_up(simulation->pose);
    return pose_world(simulation->pose, object);
}

static void teleport(stagedb_simulation *simulation, const stagedb_action *action,
                     stagedb_ball *ball) {
    bool is_to_object = action->target != STAGEDB_NONE;
    vec3 point =
        is_to_object ? transform_column(world_of(simulation, action->target), 3) : action->vector;
    if (place_is_in_range(point, simulation->frame)) {
        ball->position = is_to_object ? place_on_floor(ball, point) : triple_from_vec3(point);
        ball->jolt = JOLT_TELEPORTED;
        simulation->mechanism->work += WORK_TO_FIND_FLOOR;
    }
}

static void give_impulse(stagedb_simulation *simulation, const stagedb_action *action,
                         stagedb_ball *ball) {
    ball_add_velocity(ball,
                      action->object != STAGEDB_NONE
                          ? along_own_axes(world_of(simulation, action->object), action->vector)
                          : triple_from_vec3(action->vector));
}

void ball_tally(stagedb_ball *ball, const stagedb_action *action) {
    stagedb_ball_state *state = &ball->state;
    if (action->kind == STAGEDB_ACTION_ADD_SCORE) {
        double score = (double)state->score + action->amount;
        state->score = (int64_t)double_min(double_max(score, -HIGHEST_SCORE), HIGHEST_SCORE);
    } else {
        state->time_added += action->amount;
    }
}

static void act_on_ball(stagedb_simulation *simulation, const stagedb_action *action,
                        stagedb_ball *ball) {
    bool can_move = ball->ending == STAGEDB_NONE;
    if (action->kind == STAGEDB_ACTION_ADD_SCORE || action->kind == STAGEDB_ACTION_ADD_TIME) {
        ball_tally(ball, action);
    } else if (can_move && action->kind == STAGEDB_ACTION_TELEPORT) {
        teleport(simulation, action, ball);
    } else if (can_move) {
        give_impulse(simulation, action, ball);
    }
    ball_publish(ball);
}

static void carry_out(stagedb_simulation *simulation, const stagedb_action *action,
                      stagedb_ball *ball) {
    if (action_changes_stage(action->kind)) {
        simulation->mechanism->work +=
            (uint64_t)WORK_PER_OBJECT * simulation->pose->stage->objects[action->target].tree_size;
        (action_is_for_clock(action->kind) ? set_clocks : set_switch)(simulation, action);
    } else if (action->kind != STAGEDB_ACTION_SIGNAL && ball != NULL &&
               ball->state.outcome == STAGEDB_OUTCOME_RUNNING) {
        act_on_ball(simulation, action, ball);
    }
}

static void note_deed(mechanism *works, const stagedb_action *action, const stagedb_ball *ball) {
    works->work += WORK_PER_ACTION;
    if (works->deed_count < works->deed_capacity) {
        works->deeds[works->deed_count++] =
            (deed){action, ball != NULL ? ball->number : STAGEDB_NONE};
    }
}

void mechanism_act_by_row(stagedb_simulation *simulation, const stagedb_action *action,
                          stagedb_ball *ball) {
    note_deed(simulation->mechanism, action, ball);
    if (!action_is_tallied(action)) {
        carry_out(simulation, action, ball);
    }
}

void mechanism_act(stagedb_simulation *simulation, const stagedb_action *action,
                   stagedb_ball *ball) {
    mechanism *works = simulation->mechanism;
    /* The later half of the room is kept for signals, which are for nothing else. */
    bool is_signal = action->kind == STAGEDB_ACTION_SIGNAL;
    if (works->loose_count < (is_signal ? works->loose_capacity : works->loose_capacity / 2)) {
        loose_action *copy = &works->loose[works->loose_count++];
        *copy = (loose_action){.action = *action};
        strncat(copy->signal, is_signal ? action->signal : "", STAGEDB_SIGNAL_MOST_BYTES);
        copy->action.signal = copy->signal;
        note_deed(works, &copy->action, ball);
    }
    carry_out(simulation, action, ball);
}

void mechanism_hold(stagedb_simulation *simulation, uint32_t object,
                    const stagedb_transform *local) {
    stagedb_pose *pose = simulation->pose;
    object_control control = pose->objects[object].control;
    control.is_overridden = local != NULL;
    control.is_by_stage = true;
    simulation->mechanism->work +=
        (uint64_t)WORK_PER_OBJECT * pose->stage->objects[object].tree_size;
    pose_control(pose, object, control, local);
}

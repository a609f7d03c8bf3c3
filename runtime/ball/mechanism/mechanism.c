/* From what balls met to the actions that follow, now or later. */
#include "runtime/ball/mechanism/mechanism.h"

#include "base/allocator.h"
#include "runtime/ball/mechanism/act.h"
#include "runtime/ball/mechanism/scripting.h"
#include "runtime/ball/run/sensing.h"
#include "runtime/blob/mechanics.h"

/* There is room for this many delays, and as many deeds, and for a few more for each row. */
enum {
    LEAST_ROOM = 1024,
    ROOM_PER_ROW = 4,
    MOST_LOOSE_ACTIONS = 256,
    WORK_PER_DELAY = 4,
};

bool mechanism_start(stagedb_simulation *simulation) {
    const stagedb_stage_info *info = &simulation->pose->stage->info;
    const stagedb_allocator *allocator = &simulation->options.allocator;
    if (info->action_count == 0 && info->script.source == NULL) {
        return true;
    }
    mechanism *works = simulation->mechanism = allocator_allocate(allocator, 1, sizeof *works);
    if (works == NULL) {
        return false;
    }
    uint32_t room = LEAST_ROOM + ROOM_PER_ROW * info->action_count;
    works->delays.capacity = works->deed_capacity = room;
    works->loose_capacity = info->script.source != NULL ? MOST_LOOSE_ACTIONS : 0;
    works->delays.items = allocator_allocate(allocator, room, sizeof(delay));
    works->deeds = allocator_allocate(allocator, room, sizeof(deed));
    works->loose = allocator_allocate(allocator, works->loose_capacity, sizeof(loose_action));
    return works->delays.items != NULL && works->deeds != NULL && works->loose != NULL &&
           (info->script.source == NULL || scripting_start(simulation));
}

void mechanism_stop(stagedb_simulation *simulation) {
    const stagedb_allocator *allocator = &simulation->options.allocator;
    mechanism *works = simulation->mechanism;
    if (works != NULL) {
        scripting_stop(works);
        allocator_release(allocator, works->balls);
        allocator_release(allocator, works->loose);
        allocator_release(allocator, works->deeds);
        allocator_release(allocator, works->delays.items);
        allocator_release(allocator, works);
    }
}

static bool add_ball_slots(mechanism *works, const stagedb_allocator *allocator) {
    uint32_t count = 2 * works->ball_slots + 1;
    stagedb_ball **balls = allocator_allocate(allocator, count, sizeof(stagedb_ball *));
    if (balls == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < works->ball_slots; i++) {
        balls[i] = works->balls[i];
    }
    allocator_release(allocator, works->balls);
    works->balls = balls;
    works->ball_slots = count;
    return true;
}

bool mechanism_add_ball(stagedb_ball *ball) {
    const stagedb_simulation *simulation = ball->simulation;
    mechanism *works = simulation->mechanism;
    uint32_t number = 0;
    while (mechanism_ball(works, number) != NULL) {
        number++;
    }
    if (number == works->ball_slots && !add_ball_slots(works, &simulation->options.allocator)) {
        return false;
    }
    works->balls[number] = ball;
    ball->number = number;
    /* To a replay, which holds one ball, another is just one more hand on the pose. */
    simulation->pose->is_meddled = simulation->pose->is_meddled || works->has_had_ball;
    works->has_had_ball = true;
    return true;
}

/* What it set off still happens to the stage, but not to the next ball that gets its number. */
void mechanism_remove_ball(const stagedb_ball *ball) {
    mechanism *works = ball->simulation->mechanism;
    works->balls[ball->number] = NULL;
    scripting_forget(works, ball);
    for (delay *next = works->delays.items; next < works->delays.items + works->delays.count;
         next++) {
        next->ball = next->ball == ball->number ? STAGEDB_NONE : next->ball;
    }
    for (deed *next = works->deeds; next < works->deeds + works->deed_count; next++) {
        next->ball = next->ball == ball->number ? STAGEDB_NONE : next->ball;
    }
}

static const stagedb_action *first_action_of(const stagedb_ball *ball, stagedb_event event) {
    return stage_first_action(ball->simulation->pose->stage, event.object,
                              (stagedb_trigger)event.kind);
}

static void tally(void *user, stagedb_ball *ball, stagedb_event event) {
    (void)user;
    const stagedb_stage *stage = ball->simulation->pose->stage;
    for (const stagedb_action *action = first_action_of(ball, event); action != NULL;
         action = stage_next_action(stage, action)) {
        if (action_is_tallied(action)) {
            ball_tally(ball, action);
        }
    }
}

void mechanism_finish_step(stagedb_ball *ball) {
    ball->stage_digest = ball->simulation->mechanism->digest;
    if (ball->has_news) {
        sensing_tell_news(ball, tally, NULL);
    }
}

static bool is_sooner(const delay *a, const delay *b) {
    return a->due < b->due || (a->due == b->due && a->order < b->order);
}

/* There must be room. */
static void delays_add(delay_queue *queue, delay added) {
    delay *items = queue->items;
    uint32_t place = queue->count++;
    for (; place > 0 && is_sooner(&added, &items[(place - 1) / 2]); place = (place - 1) / 2) {
        items[place] = items[(place - 1) / 2];
    }
    items[place] = added;
}

/* Removes the soonest. There must be one. */
static delay delays_take(delay_queue *queue) {
    delay *items = queue->items;
    delay soonest = items[0], last = items[--queue->count];
    uint32_t place = 0;
    for (uint32_t child = 1; child < queue->count; place = child, child = 2 * child + 1) {
        child += child + 1 < queue->count && is_sooner(&items[child + 1], &items[child]);
        if (!is_sooner(&items[child], &last)) {
            break;
        }
        items[place] = items[child];
    }
    items[place] = last;
    return soonest;
}

static uint64_t delay_term(delay waiting) {
    return hash_bytes(&waiting.due, sizeof waiting.due, waiting.row);
}

static void do_soonest(stagedb_simulation *simulation) {
    mechanism *works = simulation->mechanism;
    delay soonest = delays_take(&works->delays);
    works->digest -= delay_term(soonest);
    mechanism_act_by_row(simulation, &simulation->pose->stage->actions[soonest.row],
                         mechanism_ball(works, soonest.ball));
}

/* With no room left, the soonest is done early. Dropping one could shut a door for good. */
static void set_off(stagedb_simulation *simulation, const stagedb_action *action,
                    stagedb_ball *ball) {
    mechanism *works = simulation->mechanism;
    uint64_t steps = (uint64_t)(action->delay * simulation->options.rate + 0.5);
    if (steps == 0) {
        mechanism_act_by_row(simulation, action, ball);
        return;
    }
    if (works->delays.count == works->delays.capacity) {
        do_soonest(simulation);
    }
    delay waiting = {simulation->step_count + steps, works->next_order++,
                     (uint32_t)(action - simulation->pose->stage->actions), ball->number};
    delays_add(&works->delays, waiting);
    works->digest += delay_term(waiting);
    works->work += WORK_PER_DELAY;
}

/* A pad that a ball was teleported onto does not send it on. It must roll off and on again. */
static bool has_arrived_in(stagedb_simulation *simulation, const stagedb_ball *ball,
                           stagedb_event event) {
    if (ball->last_jolt != JOLT_TELEPORTED || event.kind != STAGEDB_EVENT_ENTER) {
        return false;
    }
    stagedb_filter volume = STAGEDB_FILTER_INIT;
    volume.flags = STAGEDB_FILTER_SENSORS;
    volume.object = event.object;
    simulation->mechanism->work += pose_work_to_catch_up(simulation->pose) + WORK_PER_SENSOR;
    const collision_world *world = pose_collision(simulation->pose);
    /* A pad that moves has had a step to get away from the first, and takes the ball along. */
    return volume_meets_sphere(world, &volume, ball->arrival, ball->settings.radius) ||
           (simulation_object(simulation, event.object)->is_animated &&
            volume_meets_sphere(world, &volume, ball->state.position, ball->settings.radius));
}

static void answer(void *user, stagedb_ball *ball, stagedb_event event) {
    stagedb_simulation *simulation = user;
    const stagedb_action *action = first_action_of(ball, event);
    bool has_script = simulation->mechanism->script != NULL;
    bool has_arrived = (action != NULL || has_script) && has_arrived_in(simulation, ball, event);
    for (; action != NULL; action = stage_next_action(simulation->pose->stage, action)) {
        if (!has_arrived || action->kind != STAGEDB_ACTION_TELEPORT) {
            set_off(simulation, action, ball);
        }
    }
    if (has_script) {
        scripting_tell(simulation, ball, event, has_arrived);
    }
}

void mechanism_advance(stagedb_simulation *simulation) {
    mechanism *works = simulation->mechanism;
    works->deed_count = works->loose_count = 0;
    /* A game may have set another time to draw by. */
    double now = simulation_time(simulation, simulation->step_count);
    if (simulation->pose->time != now || simulation->pose->is_at_rest) {
        pose_note_time(simulation->pose, now);
    }
    while (works->delays.count > 0 && works->delays.items->due <= simulation->step_count) {
        do_soonest(simulation);
    }
    for (uint32_t number = 0; number < works->ball_slots; number++) {
        stagedb_ball *ball = works->balls[number];
        if (ball != NULL && ball->has_news) {
            sensing_tell_news(ball, answer, simulation);
            sensing_drop_news(ball);
        }
    }
    if (works->script != NULL) {
        scripting_step(simulation);
    }
}

void mechanism_save(const stagedb_simulation *simulation, save_writer *out) {
    const mechanism *works = simulation->mechanism;
    const uint64_t numbers[] = {works->digest, works->next_order, works->delays.count};
    save_write(out, numbers, sizeof numbers);
    save_write(out, works->delays.items, works->delays.count * sizeof(delay));
    scripting_save(works, out);
}

void mechanism_restore(stagedb_simulation *simulation, save_reader *in) {
    mechanism *works = simulation->mechanism;
    uint64_t numbers[3];
    save_read(in, numbers, sizeof numbers);
    works->digest = numbers[0];
    works->next_order = numbers[1];
    works->delays.count = (uint32_t)numbers[2];
    save_read(in, works->delays.items, works->delays.count * sizeof(delay));
    works->deed_count = works->loose_count = 0;
    scripting_restore(works, in);
}

const stagedb_action *stagedb_simulation_action(const stagedb_simulation *simulation,
                                                uint32_t index, const stagedb_ball **ball) {
    const mechanism *works = simulation->mechanism;
    const deed *done = works != NULL && index < works->deed_count ? &works->deeds[index] : NULL;
    if (ball != NULL) {
        *ball = done != NULL ? mechanism_ball(works, done->ball) : NULL;
    }
    return done != NULL ? done->action : NULL;
}

/* Reading the sections that say how a stage plays, and working out what follows from them. */
#include "runtime/blob/mechanics.h"

#include <string.h>

#include "base/ball_traits.h"
#include "base/macros.h"
#include "runtime/blob/reader.h"

static const char OUT_OF_RANGE[] = "a number is out of its range";

/* False for NaN. */
static bool is_between(double number, double lowest, double highest) {
    return number >= lowest && number <= highest;
}

static void read_ball(blob_reader *reader, stagedb_stage *stage) {
    stage->info.ball = ball_traits_plain(stage->info.frame);
    if (reader->counts[BLOB_BALL] > 0) {
        const blob_ball *stored = reader->tables[BLOB_BALL];
        stage->info.ball = stored->traits;
        blob_require(reader, ball_traits_fault(&stored->traits, stage->info.frame) == NULL,
                     OUT_OF_RANGE);
    }
}

static void read_clock(blob_reader *reader, stagedb_stage *stage, const blob_clock *stored) {
    if (!blob_require_index(reader, stored->object, stage->object_count) ||
        !blob_require(reader,
                      (stored->period == 0 || is_between(stored->period, 1e-3, 1e9)) &&
                          is_between(stored->phase, 0, 1),
                      OUT_OF_RANGE)) {
        return;
    }
    stage_object *object = &stage->objects[stored->object];
    object->record.motion = (stagedb_motion){stored->period, stored->phase, stored->playing != 0};
    if (stored->period > 0 && object->record.duration > 0) {
        object->pace = object_cycle(&object->record) / stored->period;
    }
}

static void read_clocks(blob_reader *reader, stagedb_stage *stage) {
    const blob_clock *stored = reader->tables[BLOB_CLOCKS];
    for (uint32_t i = 0; i < reader->counts[BLOB_CLOCKS]; i++) {
        read_clock(reader, stage, &stored[i]);
    }
    for (uint32_t i = 0; i < stage->animated_count; i++) {
        const stage_object *object = &stage->objects[stage->animated[i]];
        double seconds = object->record.duration / object->pace;
        stage->info.duration = seconds > stage->info.duration ? seconds : stage->info.duration;
    }
}

/* Where a stagedb_surface keeps a value, or NULL if it is not one of a surface. */
static void *surface_member(stagedb_surface *surface, uint32_t value) {
    switch (value) {
#define MEMBER(name)                                                                               \
    case OBJECT_VALUE_##name:                                                                      \
        return &surface->name;
        SURFACE_VALUES(MEMBER)
#undef MEMBER
    default:
        return NULL;
    }
}

static void read_surface(blob_reader *reader, stagedb_stage *stage, const blob_value *stored) {
    if (!blob_require_value(reader, stored, stage->info.material_count)) {
        return;
    }
    material_surface *surface = &stage->surfaces[stored->owner];
    void *member = surface_member(&surface->values, stored->value);
    if (member == NULL) {
        reader->needs_newer = true;
        return;
    }
    value_store(stored->value, member, stored->numbers);
    surface->given |= UINT32_C(1) << stored->value;
}

static bool read_surfaces(blob_reader *reader, stagedb_stage *stage) {
    if (reader->counts[BLOB_SURFACES] == 0) {
        return true;
    }
    stage->surfaces =
        arena_try_allocate(&stage->memory, stage->info.material_count, sizeof *stage->surfaces);
    const blob_value *stored = reader->tables[BLOB_SURFACES];
    for (uint32_t i = 0; i < reader->counts[BLOB_SURFACES] && stage->surfaces != NULL; i++) {
        read_surface(reader, stage, &stored[i]);
    }
    return stage->surfaces != NULL;
}

static bool is_in_order(const blob_action *before, const blob_action *after) {
    return before->object < after->object ||
           (before->object == after->object && before->trigger <= after->trigger);
}

static void read_action(blob_reader *reader, stagedb_stage *stage, uint32_t index) {
    const blob_action *stored = (const blob_action *)reader->tables[BLOB_ACTIONS] + index;
    if (stored->kind > STAGEDB_ACTION_SIGNAL || stored->trigger > STAGEDB_ON_HIT) {
        reader->needs_newer = true;
        return;
    }
    stagedb_action *action = &stage->actions[index];
    *action = (stagedb_action){
        .object = stored->object,
        .trigger = (stagedb_trigger)stored->trigger,
        .kind = (stagedb_action_kind)stored->kind,
        .target = stored->target,
        .vector = stored->vector,
        .amount = stored->amount,
        .signal = blob_text(reader, stored->signal),
        .delay = stored->delay,
    };
    uint32_t count = stage->info.object_count;
    bool has_target = action->kind <= STAGEDB_ACTION_TELEPORT;
    blob_require(reader, index == 0 || is_in_order(stored - 1, stored), "its actions are mixed up");
    blob_require(reader,
                 vec3_is_finite(action->vector) && is_between(action->delay, 0, 1e9) &&
                     is_between(action->amount, -0x1p31, 0x1p31),
                 OUT_OF_RANGE);
    blob_require(reader, memchr(action->signal, '\0', STAGEDB_SIGNAL_MOST_BYTES + 1) != NULL,
                 "a signal's name is too long");
    blob_require(reader,
                 action->object < count &&
                     (has_target ? action->target < count : action->target == STAGEDB_NONE),
                 "an action names no object");
}

static void note_action(stagedb_stage *stage, const stagedb_action *action) {
    stage_count_object(stage, action->object);
    stage_count_object(stage, action->target);
    if (action_is_for_clock(action->kind)) {
        stage->objects[action->target].is_timed = true;
    }
}

static bool read_actions(blob_reader *reader, stagedb_stage *stage) {
    uint32_t count = reader->counts[BLOB_ACTIONS];
    if (count == 0 ||
        !blob_require(reader, count <= BLOB_MOST_ACTIONS, "it has too many actions")) {
        return true;
    }
    stage->actions = arena_try_allocate(&stage->memory, count, sizeof *stage->actions);
    if (stage->actions == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        read_action(reader, stage, i);
    }
    if (reader->fault == NULL && !reader->needs_newer) {
        stage->info.action_count = count;
        for (uint32_t i = 0; i < count; i++) {
            note_action(stage, &stage->actions[i]);
        }
    }
    return true;
}

/* An action on the clock of an object without keys is for all below it that have them. */
static void find_what_is_timed(stagedb_stage *stage) {
    bool is_scripted = stage->info.script.source != NULL;
    for (uint32_t i = 0; i < stage->object_count; i++) {
        stage_object *object = &stage->objects[i];
        const stage_object *parent =
            object->record.parent != STAGEDB_NONE ? &stage->objects[object->record.parent] : NULL;
        bool has_keys = object->record.key_count > 0;
        object->is_in_timed_group =
            (object->is_timed && !has_keys) || (parent != NULL && parent->is_in_timed_group);
        object->is_timed = has_keys && (object->is_timed || object->is_in_timed_group ||
                                        is_scripted || !motion_is_plain(&object->record.motion));
        if (has_keys && object->is_in_timed_group) {
            stage_count_object(stage, i);
        }
    }
}

/* Backwards, since a parent's index is lower than its children's. */
static void find_ranks_and_sizes(stagedb_stage *stage) {
    uint32_t rank = stage->counting_count;
    for (uint32_t i = stage->object_count; i-- > 0;) {
        stage_object *object = &stage->objects[i];
        object->rank = object->counts ? --rank : STAGEDB_NONE;
        if (object->record.parent != STAGEDB_NONE) {
            stage->objects[object->record.parent].tree_size += object->tree_size;
        }
    }
}

static void check_reach(blob_reader *reader, const stagedb_stage *stage) {
    uint64_t reach = 0;
    for (uint32_t i = 0; i < stage->info.action_count; i++) {
        const stagedb_action *action = &stage->actions[i];
        reach += action_changes_stage(action->kind) ? stage->objects[action->target].tree_size : 0;
    }
    blob_require(reader, reach <= BLOB_MOST_REACH, "its actions reach too many objects");
}

static bool has_mechanics(const blob_reader *reader, const stagedb_stage *stage) {
    bool found = reader->counts[BLOB_BALL] > 0 || reader->counts[BLOB_SURFACES] > 0 ||
                 reader->counts[BLOB_ACTIONS] > 0 || reader->counts[BLOB_SCRIPT] > 0;
    const blob_value *values = reader->tables[BLOB_VALUES];
    for (uint32_t i = 0; i < reader->counts[BLOB_VALUES]; i++) {
        found = found || stage->objects[values[i].owner].counts;
    }
    const blob_clock *clocks = reader->tables[BLOB_CLOCKS];
    for (uint32_t i = 0; i < reader->counts[BLOB_CLOCKS]; i++) {
        found = found || stage->objects[clocks[i].object].counts;
    }
    return found;
}

bool stage_read_mechanics(blob_reader *reader, stagedb_stage *stage) {
    if (reader->fault != NULL || reader->needs_newer) {
        return true;
    }
    read_ball(reader, stage);
    read_clocks(reader, stage);
    if (!read_surfaces(reader, stage) || !read_actions(reader, stage)) {
        return false;
    }
    const uint32_t *counts = reader->counts;
    if (counts[BLOB_CLOCKS] > 0 || counts[BLOB_ACTIONS] > 0 || counts[BLOB_SCRIPT] > 0) {
        find_what_is_timed(stage);
    }
    find_ranks_and_sizes(stage);
    check_reach(reader, stage);
    stage->has_mechanics = reader->fault == NULL && has_mechanics(reader, stage);
    return true;
}

bool stagedb_stage_surface(const stagedb_stage *stage, uint32_t object, uint32_t material,
                           stagedb_surface *surface) {
    if (object >= stage->object_count) {
        return false;
    }
    static const material_surface plain = {0};
    material = stage_felt_material(stage, object, material);
    const material_surface *over =
        stage->surfaces != NULL && material != STAGEDB_NONE ? &stage->surfaces[material] : &plain;
    const stagedb_object *under = &stage->objects[object].record;
#define CHOOSE(name)                                                                               \
    surface->name = over->given >> OBJECT_VALUE_##name & 1 ? over->values.name : under->name;
    SURFACE_VALUES(CHOOSE)
#undef CHOOSE
    return true;
}

const stagedb_action *stagedb_stage_action(const stagedb_stage *stage, uint32_t index) {
    return index < stage->info.action_count ? &stage->actions[index] : NULL;
}

const stagedb_action *stage_first_action(const stagedb_stage *stage, uint32_t object,
                                         stagedb_trigger trigger) {
    uint32_t first = 0;
    for (uint32_t end = stage->info.action_count; first < end;) {
        uint32_t middle = first + (end - first) / 2;
        const stagedb_action *row = &stage->actions[middle];
        if (row->object < object || (row->object == object && row->trigger < trigger)) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    const stagedb_action *found = stagedb_stage_action(stage, first);
    return found != NULL && found->object == object && found->trigger == trigger ? found : NULL;
}

const stagedb_action *stage_next_action(const stagedb_stage *stage, const stagedb_action *action) {
    const stagedb_action *next = action + 1;
    bool is_there = next < stage->actions + stage->info.action_count;
    return is_there && next->object == action->object && next->trigger == action->trigger ? next
                                                                                          : NULL;
}

const char *stagedb_trigger_name(stagedb_trigger trigger) {
    static const char *const names[] = {"on_enter", "on_leave", "on_collect", "on_hit"};
    return (size_t)trigger < COUNT_OF(names) ? names[trigger] : NULL;
}

const char *stagedb_action_name(stagedb_action_kind kind) {
    static const char *const names[] = {"play",      "pause",    "reverse",  "enable",
                                        "disable",   "break",    "teleport", "impulse",
                                        "add_score", "add_time", "signal"};
    return (size_t)kind < COUNT_OF(names) ? names[kind] : NULL;
}

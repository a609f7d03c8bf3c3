/* Paths where something has happened. */
#include "daemon/watch/hints.h"

#include <math.h>

#include "base/program/clock.h"
#include "daemon/scan/names.h"

/* A config that is saved before its model would fail for the lack of it, or update twice. */
static const double MODEL_MAY_FOLLOW_SECONDS = 0.16;

typedef struct hint {
    const char *path;
    double due;
} hint;

typedef ARRAY(hint) hint_group;

static hint_group *find_or_add_group(hints *held, const char *path) {
    /* A file that is being written sends events without end, and those must cost no memory. */
    arena scratch = {0};
    const char *topic = topic_of_file(&scratch, path);
    hint_group *group = map_get(&held->groups, topic);
    if (group == NULL) {
        group = ARENA_NEW(&held->memory, hint_group, 1);
        map_put(&held->memory, &held->groups, text_copy(&held->memory, topic), group);
    }
    arena_release(&scratch);
    return group;
}

static hint *find_or_add(hints *held, const char *path, double due) {
    hint_group *group = find_or_add_group(held, path);
    for (size_t i = 0; i < group->count; i++) {
        if (text_equal(group->items[i].path, path)) {
            return &group->items[i];
        }
    }
    ARRAY_PUSH(&held->memory, group, (hint){text_copy(&held->memory, path), due});
    return &group->items[group->count - 1];
}

void hints_add(hints *held, const char *path, double quiet_seconds) {
    double due = clock_seconds() + quiet_seconds;
    find_or_add(held, path, due)->due = due;
}

void hints_add_if_absent(hints *held, const char *path, double quiet_seconds) {
    find_or_add(held, path, clock_seconds() + quiet_seconds);
}

void hints_add_beside(hints *held, const char *path, double quiet_seconds) {
    hints_add_if_absent(held, path, find_or_add_group(held, path)->count > 0 ? 0 : quiet_seconds);
}

void hints_add_everything(hints *held, double seconds) {
    double due = clock_seconds() + seconds;
    hint *everything = find_or_add(held, "", due);
    everything->due = fmin(everything->due, due);
}

bool hints_hold_topic(const hints *held, const char *topic) {
    return map_contains(&held->groups, topic);
}

static double group_due(const hint_group *group) {
    double due = 0;
    for (size_t i = 0; i < group->count; i++) {
        due = fmax(due, group->items[i].due);
    }
    bool is_lone_config = group->count == 1 && name_role_of(group->items[0].path) == NAME_CONFIG;
    return is_lone_config ? due + MODEL_MAY_FOLLOW_SECONDS : due;
}

double hints_next_due(const hints *held, double longest) {
    double now = clock_seconds();
    double wait = longest;
    for (size_t i = 0; i < held->groups.entries.count; i++) {
        wait = fmin(wait, group_due(held->groups.entries.items[i].value) - now);
    }
    return fmax(wait, 0);
}

text_list hints_take_due(hints *held, arena *memory) {
    double now = clock_seconds();
    text_list due = {0};
    hints remaining = {0};
    for (size_t i = 0; i < held->groups.entries.count; i++) {
        const hint_group *group = held->groups.entries.items[i].value;
        bool is_due = group_due(group) <= now;
        for (size_t j = 0; j < group->count; j++) {
            if (is_due) {
                ARRAY_PUSH(memory, &due, text_copy(memory, group->items[j].path));
            } else {
                find_or_add(&remaining, group->items[j].path, group->items[j].due);
            }
        }
    }
    hints_release(held);
    *held = remaining;
    return due;
}

void hints_release(hints *held) {
    arena_release(&held->memory);
    *held = (hints){0};
}

/* Paths where something has happened, each held back until it has been quiet for a while. */
#ifndef DAEMON_WATCH_HINTS_H
#define DAEMON_WATCH_HINTS_H

#include "base/program/map.h"
#include "base/program/text.h"

/* Zeroed, it is empty. */
typedef struct hints {
    arena memory;
    map groups; /* by topic, so that a model and its config come due together */
} hints;

/* Sets how long the path must now stay quiet, in place of any earlier wait. */
void hints_add(hints *held, const char *path, double quiet_seconds);

/* Likewise, but never puts off a path that is already held. */
void hints_add_if_absent(hints *held, const char *path, double quiet_seconds);

/* Likewise, nor any other path of its topic. */
void hints_add_beside(hints *held, const char *path, double quiet_seconds);

/* Asks for a look at the whole folder, in this many seconds at the latest. */
void hints_add_everything(hints *held, double seconds);

bool hints_hold_topic(const hints *held, const char *topic);

/* Seconds until the next is due: 0 if one is, and `longest` at most. */
double hints_next_due(const hints *held, double longest);

/* Removes those that are due, and gives their paths in `memory`. */
text_list hints_take_due(hints *held, arena *memory);

void hints_release(hints *held);

#endif

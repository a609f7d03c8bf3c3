/* The words that `build`, `status` and the daemon all use for what has happened. */
#ifndef DAEMON_PIPELINE_WORDING_H
#define DAEMON_PIPELINE_WORDING_H

#include "daemon/pipeline/sync.h"

/* "added", "updated", "removed", "failed" or "warned". */
const char *event_name(event_kind kind);

/* "updated  spiral (imported: spiral.fbx changed)", safe for a terminal. */
const char *event_line(arena *memory, const sync_event *event);

/* "1 stage", "2 stages" */
const char *counted(arena *memory, size_t count, const char *noun);

/* To stderr. With `is_strict`, a warning is written as an error. */
void stored_problem_print(const ledger_diagnostic *problem, bool is_strict);

/* All that a whole sync lists, and a word on any that it only counts. */
void report_problems_print(const sync_report *report, bool is_strict);

/* To stderr, as "stagedb: message". */
void notice_print(const char *message);

#endif

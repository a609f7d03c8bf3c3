/* Solving stages from a command, as `solve` and `preview` do. */
#ifndef CLI_SOLVING_H
#define CLI_SOLVING_H

#include <stagedb/catalog.h>

#include "cli/command.h"
#include "daemon/solve/searches.h"

/* clang-format off */
#define EFFORT_OPTION {"effort", OPTION_INTEGER, "STEPS", .minimum = 1, .maximum = 1e12, \
    .help = "the steps of the ball to spend on a stage (default: 5000000)"}
/* clang-format on */

_Static_assert(SEARCH_USUAL_EFFORT == 5000000,
               "the help and docs/designer/solving.md give this figure");

typedef ARRAY(const stagedb_entry *) entry_list;

/* Hears of each job as it ends, in any order. Its `index` is its entry's. */
typedef void solution_handler(void *user, const search_job *job);

/* What is wrong with the ball that the options give on a stage, or NULL. */
const char *command_ball_fault(const invocation *call, const stagedb_entry *entry);

/* Takes the ball, the effort and the jobs from the options. Asked to stop by a signal, it ends its
 * searches and dies of that signal. */
void command_solve(const invocation *call, entry_list entries, solution_handler *tell, void *user);

#endif

/* Timing whole processes, ours and their peers'. */
#ifndef TESTS_BENCH_PIPELINE_MEASURE_H
#define TESTS_BENCH_PIPELINE_MEASURE_H

#include "tests/support/scratch.h"

typedef struct cost {
    double seconds;
    double megabytes; /* the peak of the largest process */
    bool has_succeeded;
} cost;

/* Runs a function in a process of its own, so that its memory is neither ours nor left to us. */
cost measure_call(void (*function)(const void *argument), const void *argument);

/* Runs a program, found as in the shell or in the build folder, with its output thrown away. The
 * words end in NULL. It gives up unless the program succeeds. */
cost measure_program(const char *const *words);

/* Deletes the folder's store, and builds it on two cores. */
cost measure_cold_build(const char *folder);

/* Builds the folder with the earlier release in the build folder that STAGEDB_BEFORE names, into a
 * store of its own that a second call finds up to date. Zeroed if that is not set. */
cost measure_earlier_build(const char *folder);

/* The models at any depth of a folder. */
text_list find_models(arena *memory, const char *folder);

/* Copies the stage folder that STAGEDB_LEVELS names to "levels". False if that is not set. */
bool copy_real_levels(arena *memory);

/* The lower of each figure. A zeroed `best` counts as none yet. */
cost cost_best(cost best, cost another);

/* One row: ours, the peer's, their ratio, and whether that is within the target. */
void print_ratio(const char *work, const char *unit, double ours, double peer, double target);

#endif

/* Running one stage's queries on every contender in turn, and checking that they agree. */
#ifndef TESTS_BENCH_COLLISION_RACE_H
#define TESTS_BENCH_COLLISION_RACE_H

#include <stagedb/pose.h>

#include "base/program/memory.h"
#include "tests/bench/collision/contender.h"

enum {
    EVENT_BUILD = QUERY_KIND_COUNT,
    EVENT_COUNT,
};

/* Of a team's contenders, the fastest counts. */
typedef enum team {
    TEAM_OURS,
    TEAM_EMBREE_3,
    TEAM_EMBREE_4,
    TEAM_BULLET,
    TEAM_COUNT,
} team;

/* Queries, or triangles built, in a second of processor time; 0 for one that sat out. */
typedef struct race_result {
    double rates[EVENT_COUNT][TEAM_COUNT];
} race_result;

extern const char *const event_names[EVENT_COUNT], *const team_names[TEAM_COUNT];

double processor_seconds(void);

/* Every solid triangle of a pose, in world space, as one mesh: what suits the peers best. */
triangle_soup soup_from_pose(arena *memory, const stagedb_pose *pose);

/* `soup` holds the triangles of `pose`. `probe_count` is a multiple of BATCH_SIZE. Ends the
 * process if the answers disagree. */
race_result race(stagedb_pose *pose, const triangle_soup *soup, uint32_t probe_count);

#endif

/* Replays: recording a ball's run, and checking a stranger's by playing it again.
 *
 * A replay holds one ball's inputs, buttons and moves, and nothing of what a game did to the pose.
 * The calls that take a const replay may run on many threads at once. Pointers must not be NULL
 * unless a call says so. */
#ifndef STAGEDB_REPLAY_H
#define STAGEDB_REPLAY_H

#include <stagedb/ball.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stagedb_replay stagedb_replay;

/* A replay ends within this many steps of its simulation's start: over 4 hours at 60 a second. */
#define STAGEDB_REPLAY_MOST_STEPS 1000000

/* No replay is larger, so a server need not accept more. */
#define STAGEDB_REPLAY_MOST_BYTES 4000000

/* The work that verifying may take by default, which is a few seconds'. Looking at one triangle
 * counts as 1, and all else that a run does is weighed against that. */
#define STAGEDB_REPLAY_MOST_WORK 200000000

typedef struct stagedb_replay_options {
    size_t size;
    stagedb_allocator allocator; /* for the replay, and for verifying it */
} stagedb_replay_options;

/* What a ranked run must have been played with. It must also have started at time 0. A
 * `physics_version` in `simulation` is insisted on even with `allows_any`; 0 accepts any physics.
 */
typedef struct stagedb_replay_rules {
    size_t size;
    bool allows_any; /* checks the result alone, which proves nothing on a leaderboard */
    const stagedb_simulation_options *simulation; /* NULL for the defaults */
    const stagedb_ball_options *ball; /* NULL for the stage's ball, at the first spawn */
    uint64_t most_work;               /* holds with `allows_any` too; 0 for the default */
    uint64_t allowed_moves; /* STAGEDB_MOVE_ bits, for a game whose players may make those */
} stagedb_replay_rules;

/* clang-format off */
#define STAGEDB_REPLAY_OPTIONS_INIT {sizeof(stagedb_replay_options), {NULL, NULL, NULL}}
#define STAGEDB_REPLAY_RULES_INIT {sizeof(stagedb_replay_rules), false, NULL, NULL, \
    STAGEDB_REPLAY_MOST_WORK, 0}
/* clang-format on */

/* Later releases may add fields at the end. */
typedef struct stagedb_replay_info {
    const char *stage_id; /* a stranger's can be any bytes, not only UTF-8 */
    char gameplay_hash[65];
    uint32_t physics_version;

    /* To play it: create a simulation, advance it `first_step` times, and create the ball. */
    const stagedb_simulation_options *simulation;
    const stagedb_ball_options *ball;
    uint32_t first_step;

    /* What it claims, as of its last step. */
    uint32_t step_count;
    double time;
    stagedb_outcome outcome;
    int64_t score;
    uint64_t state_hash;
} stagedb_replay_info;

typedef enum stagedb_verdict {
    STAGEDB_VERDICT_NONE = 0, /* the check itself failed */
    STAGEDB_VERDICT_VERIFIED = 1,
    STAGEDB_VERDICT_RESULT_DIFFERS = 2,
    STAGEDB_VERDICT_STAGE_CHANGED = 3,
    STAGEDB_VERDICT_REFUSED = 4, /* it breaks the rules, or takes far more work than a real run */
} stagedb_verdict;

/* Starts to record a ball that has not stepped yet. `stage_id` has up to 4,096 bytes, and `options`
 * may be NULL. On failure *replay is NULL, and the status is ARGUMENT, LIMIT, MEMORY, or
 * REJECTED as for stagedb_replay_record. */
STAGEDB_API stagedb_status stagedb_replay_create(const stagedb_ball *ball, const char *stage_id,
                                                 const stagedb_replay_options *options,
                                                 stagedb_replay **replay, stagedb_error *error);

/* Reads a replay from any bytes, which it does not keep. `options` may be NULL. On failure *replay
 * is NULL, and the status is ARGUMENT, MEMORY, DAMAGED, or VERSION for a newer release's. */
STAGEDB_API stagedb_status stagedb_replay_read(const void *bytes, size_t size,
                                               const stagedb_replay_options *options,
                                               stagedb_replay **replay, stagedb_error *error);

/* Accepts NULL. */
STAGEDB_API void stagedb_replay_destroy(stagedb_replay *replay);

/* Call it after each stagedb_ball_step, to add that step. It does nothing if the ball has not
 * stepped since. If the ball was restored to an earlier step of this run, the replay goes back with
 * it. Gives ARGUMENT if a step was missed or the ball has had other inputs, LIMIT or MEMORY, and
 * then changes nothing.
 *
 * It gives REJECTED at the first step where something that no replay holds has changed the run: an
 * override, a switch or a break of yours, or an action that another ball set off. The replay then
 * ends before that step, so what it holds always verifies. To find that step, it plays each step a
 * second time once the pose has had such a call, or a stage with actions a second ball. */
STAGEDB_API stagedb_status stagedb_replay_record(stagedb_replay *replay, const stagedb_ball *ball,
                                                 stagedb_error *error);

/* Returns the size of the replay's file, and writes it if that is no more than `capacity`. `bytes`
 * may be NULL if `capacity` is 0. */
STAGEDB_API size_t stagedb_replay_write(const stagedb_replay *replay, void *bytes, size_t capacity);

/* The pointer, and those in the record, last as long as the replay. */
STAGEDB_API const stagedb_replay_info *stagedb_replay_describe(const stagedb_replay *replay);

/* The input of a step, counted from 0. Past the last one there is no push. */
STAGEDB_API stagedb_input stagedb_replay_input(const stagedb_replay *replay, uint32_t step);

/* As stagedb_ball_step, with the input, buttons and moves that the replay has for the ball's next
 * step. This is how to play a ghost. */
STAGEDB_API size_t stagedb_replay_step(const stagedb_replay *replay, stagedb_ball *ball,
                                       stagedb_event *events, size_t capacity);

/* Plays the replay on a stage, and gives OK only if it keeps the rules and has the result that it
 * claims. Otherwise the status is REJECTED, and *verdict says how; or ARGUMENT or MEMORY, with no
 * verdict. `rules` and `verdict` may be NULL. A verified run need not have reached the goal. */
STAGEDB_API stagedb_status stagedb_replay_verify(const stagedb_replay *replay,
                                                 const stagedb_stage *stage,
                                                 const stagedb_replay_rules *rules,
                                                 stagedb_verdict *verdict, stagedb_error *error);

#ifdef __cplusplus
}
#endif

#endif

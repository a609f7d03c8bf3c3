/* Balls that roll on a posed stage, at a fixed rate and with the same bits on every machine.
 *
 * A simulation is the clock that a stage's balls share. For each step, advance it once and then
 * step each ball once. Balls do not touch each other, and each has a run of its own, but they share
 * the stage: a door that one opens is open for all. So give a ghost a simulation of its own.
 *
 * Only creating allocates. Different balls may be stepped on different threads at once, while
 * nothing changes their simulation or its pose. On a stage with actions or a script, creating or
 * destroying a ball changes its simulation. Pointers must not be NULL unless a call says so. */
#ifndef STAGEDB_BALL_H
#define STAGEDB_BALL_H

#include <stagedb/actions.h>
#include <stagedb/pose.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stagedb_simulation stagedb_simulation;
typedef struct stagedb_ball stagedb_ball;

/* The physics that new runs have. Later releases still verify its replays. */
#define STAGEDB_PHYSICS_VERSION 2

typedef struct stagedb_simulation_options {
    size_t size;
    uint32_t rate; /* steps a second, from 10 to 1,000 */
    stagedb_allocator allocator;
    uint64_t physics_version; /* 0 for the newest; the others are for playing old replays */
} stagedb_simulation_options;

typedef struct stagedb_ball_options {
    size_t size;
    float radius;    /* in units, from 0.1 mm to 1 km; 0 for half a metre */
    float gravity;   /* as a multiple of Earth's, from 0 to 100 */
    float push;      /* the acceleration of a full input, likewise */
    uint32_t layers; /* it hits the solids on these layers, and sensors notice it by them */
    /* Which of the stage's spawns it starts at, counted from 0, or STAGEDB_NONE for `position`.
     * At a spawn it is lifted clear of the floor, and moves as the spawn does. */
    uint32_t spawn;
    stagedb_vec3 position; /* of its centre, within 1,000 km of the origin on each axis */
    stagedb_vec3 velocity; /* in units a second, up to 100 km a second */
    stagedb_allocator allocator;

    /* Each of these is 0 for none. */
    float top_speed; /* the level speed past which an input adds none, in units a second */
    float drag;      /* in flight, its speed falls as exp(-drag * seconds); up to 100 */
    float tilt;      /* the degrees, up to 90, by which a full input turns gravity; then no push */
    float jump;      /* the speed at which STAGEDB_BUTTON_JUMP takes it up, in units a second */
} stagedb_ball_options;

/* clang-format off */
#define STAGEDB_SIMULATION_OPTIONS_INIT {sizeof(stagedb_simulation_options), 60, \
    {NULL, NULL, NULL}, 0}
#define STAGEDB_BALL_OPTIONS_INIT {sizeof(stagedb_ball_options), 0, 1, 0.75F, 1, 0, {0, 0, 0}, \
    {0, 0, 0}, {NULL, NULL, NULL}, 0, 0, 0, 0}
/* clang-format on */

/* Makes `options` the stage's own ball, which is what NULL options mean and what a strict check
 * insists on. It sets the fields of stagedb_ball_traits, and leaves the others:
 *
 *     stagedb_ball_options options = STAGEDB_BALL_OPTIONS_INIT;
 *     stagedb_stage_ball(stage, &options); */
STAGEDB_API void stagedb_stage_ball(const stagedb_stage *stage, stagedb_ball_options *options);

/* The length of an input that pushes with full strength. A longer one pushes no harder. */
#define STAGEDB_FULL_INPUT 127

/* The player's push during one step, along the two level axes of the stage's frame. It is in whole
 * numbers so that a replay holds exactly what was played. */
typedef struct stagedb_input {
    int8_t x;
    int8_t y; /* along Y where Z is up, and along Z where Y is up */
} stagedb_input;

/* The first of eight buttons. The others mean what a stage's script makes of them. */
#define STAGEDB_BUTTON_JUMP 1

/* The game's own moves, as bits. */
enum {
    STAGEDB_MOVE_PLACE = 1,
    STAGEDB_MOVE_IMPULSE = 2,
};

typedef enum stagedb_outcome {
    STAGEDB_OUTCOME_RUNNING = 0,
    STAGEDB_OUTCOME_GOAL = 1,
    STAGEDB_OUTCOME_FALLOUT = 2,
    STAGEDB_OUTCOME_TIMEOUT = 3,
    STAGEDB_OUTCOME_ERROR = 4, /* the stage's script failed: see stagedb_simulation_check */
} stagedb_outcome;

/* Later releases may add fields at the end. */
typedef struct stagedb_ball_state {
    stagedb_outcome outcome;
    uint64_t step_count; /* of its own run */
    double time;         /* step_count / rate */
    int64_t score;       /* from the collectables that it has taken, and from actions */
    float radius;
    stagedb_vec3 position, velocity;
    /* Radians a second. In any frame, cross(spin, r) is the velocity of its surface at r. */
    stagedb_vec3 spin;
    stagedb_quaternion rotation; /* how far it has turned, for drawing */
    uint32_t touching;           /* the last solid that it touched in the step, or STAGEDB_NONE */
    uint32_t crushed_by;         /* the moving solid that ended its run, or STAGEDB_NONE */
    uint32_t touching_material;  /* of the triangle that it touched there, or STAGEDB_NONE */
    double time_added;           /* by actions: it times out at the stage's limit plus this */
} stagedb_ball_state;

/* Later releases may add kinds: pass over those that you do not know. */
typedef enum stagedb_event_kind {
    STAGEDB_EVENT_ENTER = 0, /* began to touch a goal, a fall-out volume or a sensor */
    STAGEDB_EVENT_LEAVE = 1,
    STAGEDB_EVENT_COLLECT = 2, /* took a collectable, which for this ball is then gone */
    STAGEDB_EVENT_HIT = 3,     /* met a bumper, or another solid fast enough to bounce */
    STAGEDB_EVENT_CRUSH = 4,   /* a moving solid left it no room, which ends its run in FALLOUT */
} stagedb_event_kind;

typedef struct stagedb_event {
    stagedb_event_kind kind;
    uint32_t object;
    float speed; /* at which a hit or a crush closed along the normal; otherwise 0 */
} stagedb_event;

/* Sets the pose to time 0, and from then on keeps its time. The pose must outlive the simulation,
 * and stays yours to draw, query and control. What an earlier simulation's actions did to it is
 * undone. `options` may be NULL. On failure *simulation is NULL, and the status is ARGUMENT,
 * MEMORY, or for a stage with a script SCRIPT or LIMIT. */
STAGEDB_API stagedb_status stagedb_simulation_create(stagedb_pose *pose,
                                                     const stagedb_simulation_options *options,
                                                     stagedb_simulation **simulation,
                                                     stagedb_error *error);

/* Destroy its balls first. Accepts NULL. */
STAGEDB_API void stagedb_simulation_destroy(stagedb_simulation *simulation);

/* Carries out the actions that balls have set off, and moves the stage on by one step. Override,
 * switch and break objects before this call: balls feel an override as a movement during the step.
 *
 * Animated objects are posed when the pose is next asked about one, or queried. Once it has handed
 * out a pointer to such an object's transform, they are posed here, so that the pointer follows. */
STAGEDB_API void stagedb_simulation_advance(stagedb_simulation *simulation);

/* OK unless the stage's script has failed, which ends every run. It is then SCRIPT for an error of
 * the script's, or LIMIT for too much work or memory, and `error` has its file and line. */
STAGEDB_API stagedb_status stagedb_simulation_check(const stagedb_simulation *simulation,
                                                    stagedb_error *error);

/* The actions that the last advance carried out, in order, or NULL past their end: the signals for
 * your own events, and all the others for sounds and effects. *ball becomes the ball that set it
 * off, or NULL if there is none; `ball` may be NULL. The action lasts until the next advance or
 * restore. At least the first 1,024 are kept. */
STAGEDB_API const stagedb_action *stagedb_simulation_action(const stagedb_simulation *simulation,
                                                            uint32_t index,
                                                            const stagedb_ball **ball);

/* Starts a run, at any step of the simulation. `options` may be NULL, for the stage's ball. On
 * failure *ball is NULL, and the status is ARGUMENT, MEMORY, or NOT_FOUND if the stage has no such
 * spawn. */
STAGEDB_API stagedb_status stagedb_ball_create(const stagedb_simulation *simulation,
                                               const stagedb_ball_options *options,
                                               stagedb_ball **ball, stagedb_error *error);

/* Accepts NULL. */
STAGEDB_API void stagedb_ball_destroy(stagedb_ball *ball);

/* Takes the ball through the step that its simulation last advanced by. Returns the number of
 * events, and writes the first `capacity` of them: hits and a crush in the order of time, and then
 * the rest by object. `events` may be NULL if `capacity` is 0. Once the run has ended, this does
 * nothing. */
STAGEDB_API size_t stagedb_ball_step(stagedb_ball *ball, stagedb_input input, stagedb_event *events,
                                     size_t capacity);

/* The material that the ball hit an object on in its last step, or STAGEDB_NONE. Of several, the
 * one that it hit hardest. */
STAGEDB_API uint32_t stagedb_ball_hit_material(const stagedb_ball *ball, uint32_t object);

/* The rest of the ball's input. These three take effect as its next step begins, and a replay
 * records them. */

/* Sets the buttons that are down, a bit for each, until the next call. A ball jumps once for each
 * press of STAGEDB_BUTTON_JUMP, as soon as it is on a floor. */
STAGEDB_API void stagedb_ball_hold_buttons(stagedb_ball *ball, uint8_t buttons);

/* Puts its centre somewhere, with a velocity and no spin, in place of any earlier move for that
 * step. It touches nothing on the way. ARGUMENT past the limits of stagedb_ball_options. */
STAGEDB_API stagedb_status stagedb_ball_place(stagedb_ball *ball, stagedb_vec3 position,
                                              stagedb_vec3 velocity, stagedb_error *error);

/* Adds to its velocity, in the world's axes. ARGUMENT if a step's impulses pass 100 km a second. */
STAGEDB_API stagedb_status stagedb_ball_add_impulse(stagedb_ball *ball, stagedb_vec3 velocity,
                                                    stagedb_error *error);

/* The pointer lasts as long as the ball, and what it points to follows the ball. */
STAGEDB_API const stagedb_ball_state *stagedb_ball_describe(const stagedb_ball *ball);

/* Whether this ball has taken a collectable. False for any other index. */
STAGEDB_API bool stagedb_ball_has_collected(const stagedb_ball *ball, uint32_t object);

/* A hash of the exact motion, time, score and outcome, and of what actions had made of the stage by
 * its last step, to notice when two machines disagree. */
STAGEDB_API uint64_t stagedb_ball_hash(const stagedb_ball *ball);

/* Saving and restoring, for checkpoints, rewinding, rollback and searches. A run is the save of its
 * simulation and one of each ball, taken at the same moment. Restoring them and stepping on gives
 * the same bits as never having stopped. None of these calls allocates.
 *
 * A save is bytes of any alignment, which may be copied. It can be restored any number of times,
 * also into another simulation or ball that has the same stage and options. It is no file format:
 * it suits only the release that made it, and must never come from a stranger.
 *
 * Saving returns the save's size. The bytes hold it if that is no more than `capacity`, and may be
 * NULL if `capacity` is 0. Restoring takes exactly that size. It gives ARGUMENT, and changes
 * nothing, if the bytes are damaged or are a save of something else. */

/* The clock, the actions that wait, and what has been overridden, switched, timed and broken in the
 * pose. Actions and scripts know a ball by its number, which is the lowest that was free. The size
 * and the cost grow with the number of such objects, and in physics 1 with the number of all. */
STAGEDB_API size_t stagedb_simulation_save(const stagedb_simulation *simulation, void *bytes,
                                           size_t capacity);
STAGEDB_API stagedb_status stagedb_simulation_restore(stagedb_simulation *simulation,
                                                      const void *bytes, size_t size,
                                                      stagedb_error *error);

/* Its motion, time, score, outcome and sensors. The size of a ball's save never changes. */
STAGEDB_API size_t stagedb_ball_save(const stagedb_ball *ball, void *bytes, size_t capacity);
STAGEDB_API stagedb_status stagedb_ball_restore(stagedb_ball *ball, const void *bytes, size_t size,
                                                stagedb_error *error);

#ifdef __cplusplus
}
#endif

#endif

/* The inside of a simulation and of a ball, which every version of the physics shares.
 *
 * A released physics is frozen, with the poses, queries and rules of a run that it calls. A change
 * that moves one bit of a run needs a new STAGEDB_PHYSICS_VERSION, unless it only bears on stages
 * that the old one never played. Nothing here may depend on what the gameplay hash leaves out:
 * names, the stage's bounds, the rest pose, or an index as a number. */
#ifndef RUNTIME_BALL_RUN_RUN_H
#define RUNTIME_BALL_RUN_RUN_H

#include <string.h>

#include <stagedb/ball.h>
#include <stagedb/collision.h>

#include "base/frame.h"
#include "base/hash.h"
#include "base/random.h"
#include "base/triple.h"
#include "runtime/pose/pose.h"

/* The cosine of the steepest slope that counts as a floor: 60 degrees. */
#define STEEPEST_FLOOR 0.5F

/* A solid sphere's moment of inertia is this times mass and squared radius. */
#define INERTIA 0.4

/* In metres a second. Without it a ball would make ever smaller hops, and never rest. */
#define SLOWEST_BOUNCE 0.5

/* In metres a second. Friction is shared out once no contact changes the velocity by more. */
#define SETTLED_SPEED 1e-6

enum {
    MOST_HITS = 12, /* objects in one step, whose materials are kept and whose triggers run */
};

struct stagedb_simulation {
    stagedb_simulation_options options;
    stagedb_pose *pose;
    const frame_description *frame;
    double step_seconds;
    uint64_t fingerprint; /* is the same for those that can take each other's saves */

    /* A ball keeps a bit for each sensor, so they have numbers of their own, in the same order. */
    uint32_t sensor_count;
    uint32_t *sensors;        /* the object of each number */
    uint32_t *sensor_numbers; /* the number of each object that is a sensor */

    const struct physics *physics;
    union { /* what the physics knows of how objects move */
        struct motion_record *record;
        struct scenery *scenery;
    };

    struct mechanism *mechanism; /* NULL unless the stage has actions or a script */

    uint64_t step_count;
    uint64_t override_count; /* the pose's, at the last step */
    double lowest_height;    /* of any collider at time 0 */
};

/* What a ball has to do with 64 sensors: a bit for each. */
typedef struct sensor_bits {
    uint64_t inside, collected;
    uint64_t nearby, crossed; /* clear between steps */
    uint64_t missed;          /* crossed in the last step, without the score that it needs */
    uint64_t entered, left;   /* in the last step, until the mechanism has been told */
} sensor_bits;

/* The hardest of a step's hits on one object. */
typedef struct ball_hit {
    uint32_t object, material;
    float speed;
} ball_hit;

/* What the game does to a ball before one step. What its kinds do not use is zero. */
typedef struct ball_move {
    uint32_t kinds; /* STAGEDB_MOVE_ bits */
    vec3 position, velocity, impulse;
} ball_move;

/* How a ball came to be where a step begins, if not by the step before. */
enum {
    JOLT_NONE,
    JOLT_PLACED,
    JOLT_TELEPORTED,
};

struct stagedb_ball {
    const stagedb_simulation *simulation;
    stagedb_ball_options settings;
    uint64_t fingerprint; /* as a simulation's */
    uint32_t spawn;       /* the object, or STAGEDB_NONE */
    uint32_t number;      /* among the balls of a mechanism */
    bool is_steered;      /* it or its stage has something that physics 1 lacks */

    /* Counts the triangles and objects that it has looked at. Past the limit, which only a verifier
     * sets, it stops colliding, and its results mean nothing. */
    uint64_t work, work_limit;

    /* A save holds all from here on, so there must be no pointer below. */
    uint64_t first_step; /* the simulation's, when the run began */
    triple position, velocity, spin;
    stagedb_ball_state state; /* holds the same, rounded */
    stagedb_input last_input;
    uint8_t buttons, last_buttons; /* for the next step and of the last, here and below */
    uint8_t jolt, last_jolt;
    bool wants_jump;   /* the button is down, and has not made it jump yet */
    bool is_in_sensor; /* or has just missed one */
    bool has_news;     /* hits or sensors' bits, that the mechanism is yet to be told */
    uint8_t hit_count;
    ball_hit hits[MOST_HITS];
    ball_move move, last_move;
    uint32_t ending;       /* the goal or fall-out volume that it waits in, or STAGEDB_NONE */
    vec3 arrival;          /* where the last jolt put it */
    uint64_t stage_digest; /* the mechanism's, in its last step */
    uint64_t input_sum;    /* of input_term and move_term, over its steps */
    uint64_t steps_adrift; /* for which it has been falling below the whole stage */
    sensor_bits sensors[];
};

typedef struct ball_step {
    stagedb_ball *ball;
    const stagedb_simulation *simulation;
    double radius;
    /* Lengths below this are flaws of the model, such as the crack at a T-junction, or the lip
     * between two objects that were meant to be level. */
    double tolerance;

    triple start;
    int64_t score; /* as it began */
    triple acceleration;
    triple pull, push;    /* for a ball that is steered: the two parts of that, before any grip */
    triple free_velocity; /* in physics 1: what it would end with if it met nothing */

    bool is_near_sensor;
    uint32_t ending; /* the first goal or fall-out volume on its way, or STAGEDB_NONE */

    /* These are shares of the step. */
    double ending_time;
    double first_entry; /* when it first crossed an open sensor, or INFINITY */
    double last_miss;   /* when it last touched one for which it lacked the score */

    stagedb_event *events;
    size_t event_capacity, event_count;
} ball_step;

/* Bytes that do not fit are only counted. */
typedef struct save_writer {
    char *bytes;
    size_t size, capacity;
} save_writer;

/* hash_bytes of all that comes before it. */
typedef uint64_t save_checksum;

/* Of bytes whose checksum has been found right. */
typedef struct save_reader {
    const char *next;
} save_reader;

/* One version of the physics. */
typedef struct physics {
    /* The pose is at time 0. False if there is no memory, and `stop` is called even then. */
    bool (*start)(stagedb_simulation *simulation);
    void (*stop)(stagedb_simulation *simulation);

    /* The step count has just grown. `is_controlled` says that the pose's overrides have changed.
     */
    void (*advance)(stagedb_simulation *simulation, bool is_controlled);

    /* Takes a new simulation to where `steps` advances would. Gives the work of that and of
     * `steps_to_come` more. Past the limit it gives up, and the simulation means nothing. */
    uint64_t (*skip)(stagedb_simulation *simulation, uint64_t steps, uint64_t steps_to_come,
                     uint64_t work_limit);

    /* Takes a ball through the step, and through its sensors. */
    void (*move)(ball_step *step);

    /* What it keeps in the simulation and can change. The pose is restored first. */
    void (*save)(const stagedb_simulation *simulation, save_writer *out);
    void (*restore)(stagedb_simulation *simulation, save_reader *in);
} physics;

extern const physics physics_1, physics_2;

static inline double simulation_time(const stagedb_simulation *simulation, uint64_t step) {
    return (double)step / simulation->options.rate;
}

static inline const stagedb_object *simulation_object(const stagedb_simulation *simulation,
                                                      uint32_t object) {
    return &simulation->pose->stage->objects[object].record;
}

/* How many sensor_bits each of its balls has. */
static inline uint32_t simulation_sensor_groups(const stagedb_simulation *simulation) {
    return (simulation->sensor_count + 63) / 64;
}

/* Added up, these tell one run's inputs from another's, and a step can be taken off again. */
static inline uint64_t input_term(uint64_t step, stagedb_input input, uint8_t buttons) {
    random_source mixer = {step << 24 | (uint64_t)buttons << 16 | (uint64_t)(uint8_t)input.x << 8 |
                           (uint8_t)input.y};
    return random_next(&mixer);
}

static inline uint64_t move_term(uint64_t step, const ball_move *move) {
    return move->kinds != 0 ? hash_bytes(move, sizeof *move, step) : 0;
}

/* Level, and of length 1 for a full input. */
static inline triple input_way(const frame_description *frame, stagedb_input input) {
    triple way =
        frame->up.z > 0 ? (triple){{input.x, input.y, 0}} : (triple){{input.x, 0, input.y}};
    return triple_limit(triple_scale(way, 1.0 / STAGEDB_FULL_INPUT), 1);
}

/* The state hash, without the stage's part. Added time is in it only where there is some. */
static inline uint64_t ball_own_hash(const stagedb_ball *ball) {
    const stagedb_ball_state *state = &ball->state;
    const triple motion[] = {ball->position, ball->velocity, ball->spin};
    const uint64_t run[] = {state->step_count, (uint64_t)state->score, state->outcome};
    uint64_t seed = 0;
    memcpy(&seed, &state->time_added, sizeof seed);
    return hash_bytes(motion, sizeof motion, hash_bytes(run, sizeof run, seed));
}

static inline void ball_step_report(ball_step *step, stagedb_event event) {
    if (step->event_count < step->event_capacity) {
        step->events[step->event_count] = event;
    }
    step->event_count++;
}

/* Coulomb's law, for each unit of mass: a contact's `drag` becomes what would stop the slipping, up
 * to `most`. Gives the change in it, which has been applied. Every cross product that makes a spin
 * is undone by another that reads it, so the frame's handedness does not matter. */
static inline triple ball_rub(const ball_step *step, triple normal, triple surface_velocity,
                              double most, triple *drag) {
    stagedb_ball *ball = step->ball;
    triple arm = triple_scale(normal, -step->radius);
    triple skin_velocity = triple_add(ball->velocity, triple_cross(ball->spin, arm));
    triple slip = triple_flatten(triple_subtract(skin_velocity, surface_velocity), normal);
    triple wanted = triple_limit(triple_add_scaled(*drag, slip, -INERTIA / (1 + INERTIA)), most);
    triple impulse = triple_subtract(wanted, *drag);
    ball->velocity = triple_add(ball->velocity, impulse);
    ball->spin = triple_add_scaled(ball->spin, triple_cross(arm, impulse),
                                   1 / (INERTIA * step->radius * step->radius));
    *drag = wanted;
    return impulse;
}

/* Rounds the ball's motion into its public state. */
static inline void ball_publish(stagedb_ball *ball) {
    ball->state.time = simulation_time(ball->simulation, ball->state.step_count);
    ball->state.position = triple_round(ball->position);
    ball->state.velocity = triple_round(ball->velocity);
    ball->state.spin = triple_round(ball->spin);
}

static inline void save_write(save_writer *out, const void *bytes, size_t size) {
    if (size > 0 && out->bytes != NULL && out->size + size <= out->capacity) {
        memcpy(out->bytes + out->size, bytes, size);
    }
    out->size += size;
}

/* Ends the bytes with their checksum, and gives their size. */
static inline size_t save_seal(save_writer *out, uint64_t seed) {
    bool fits = out->size + sizeof(save_checksum) <= out->capacity;
    save_checksum checksum = fits ? hash_bytes(out->bytes, out->size, seed) : 0;
    save_write(out, &checksum, sizeof checksum);
    return out->size;
}

static inline bool save_is_sealed(const char *bytes, size_t size, uint64_t seed) {
    save_checksum checksum;
    if (bytes == NULL || size < sizeof checksum) {
        return false;
    }
    memcpy(&checksum, bytes + size - sizeof checksum, sizeof checksum);
    return checksum == hash_bytes(bytes, size - sizeof checksum, seed);
}

static inline void save_read(save_reader *in, void *bytes, size_t size) {
    memcpy(bytes, in->next, size);
    in->next += size;
}

#endif

/* One ball on one stage, and the few ways of steering it that a search chooses among. */
#ifndef SOLVER_RUN_H
#define SOLVER_RUN_H

#include "base/vector.h"
#include "solver/request.h"

typedef enum steering_kind {
    STEER_HOLD, /* one input throughout */
    STEER_HEAD, /* along a direction, without drifting off it */
    STEER_SEEK, /* towards a point */
} steering_kind;

/* Each step's input follows from this and from the ball, so it is all that must be kept. */
typedef struct steering {
    vec2 aim;    /* in the two level axes: an input, a direction or a point */
    float speed; /* over the surface that the ball is on */
    uint8_t kind;
    uint8_t buttons;
    uint16_t press_step; /* from which they are held */
} steering;

/* What a ball has done to the stage, as far as a search must tell runs apart by it. */
typedef struct run_history {
    uint64_t deeds; /* a bit for each switch and the like; several may share one */
    uint32_t last_deed_step;
    uint32_t recent; /* a byte for each of the last three sensors that a script saw it enter */
} run_history;

typedef struct run {
    const search_request *request;
    stagedb_pose *pose;
    stagedb_simulation *simulation;
    stagedb_ball *ball;
    const stagedb_ball_state *state;
    run_history history;

    vec3 up;
    float pace; /* the speed of a fall by its own diameter, which all speeds are measured in */
    bool has_script;
} run;

/* Close it even after a failure. */
stagedb_status run_open(const search_request *request, run *opened, stagedb_error *error);
void run_close(run *opened);

/* Takes the step that is `step` steps into a steering. */
void run_step(run *moving, const steering *how, uint32_t step);

/* As stagedb_ball_save, for all of a run. */
size_t run_save(const run *saved, void *bytes, size_t capacity);
void run_restore(run *restored, const void *bytes, size_t size);

/* The parts of a vector along the two level axes, as an input has them. */
static inline vec2 run_level(const run *moving, vec3 v) {
    return (vec2){v.x, moving->up.z != 0 ? v.y : v.z};
}

static inline vec2 vec2_subtract(vec2 a, vec2 b) {
    return (vec2){a.x - b.x, a.y - b.y};
}

static inline float vec2_length(vec2 v) {
    return sqrtf(v.x * v.x + v.y * v.y);
}

/* Zero stays zero. */
static inline vec2 vec2_with_length(vec2 v, float length) {
    float old = vec2_length(v);
    return old > 0 ? (vec2){v.x / old * length, v.y / old * length} : v;
}

#endif

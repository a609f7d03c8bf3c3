/* What the runtime and libstagedb-script ask of each other. Neither links the other, so both are
 * tables of calls. Vectors are in the stage's frame. */
#ifndef RUNTIME_SCRIPT_ENGINE_H
#define RUNTIME_SCRIPT_ENGINE_H

#include <stagedb/ball.h>

#include "base/vector.h"
#include "runtime/blob/stage.h"

typedef struct script_ball {
    bool exists; /* otherwise the rest is zero */
    stagedb_ball_state state;
    vec3 push; /* of length 1 for a full input */
    uint32_t buttons;
} script_ball;

/* A simulation, as its script sees it. */
typedef struct script_host {
    stagedb_simulation *simulation;
    const stagedb_stage *stage;
    uint32_t rate;

    /* As mechanism_act, with the ball by its number, or STAGEDB_NONE. */
    void (*act)(stagedb_simulation *simulation, const stagedb_action *action, uint32_t ball);
    /* As stagedb_pose_override, with a transform that is finite. */
    void (*hold)(stagedb_simulation *simulation, uint32_t object, const stagedb_transform *local);
    vec3 (*position)(stagedb_simulation *simulation, uint32_t object);
    bool (*is_active)(const stagedb_simulation *simulation, uint32_t object);
    script_ball (*ball)(const stagedb_simulation *simulation, uint32_t number);
} script_host;

typedef struct script script;

/* Once a script has failed, calling it does nothing, until it is restored. */
struct stagedb_script_engine {
    const char *version; /* stays first: the rest may differ between releases */

    /* Runs the top of the script. NULL if there is no memory. */
    script *(*start)(const script_host *host, const stagedb_allocator *allocator);
    void (*stop)(script *running);

    /* Before the stage is moved to the end of `step`: each event of the step before, then `step`.
     * Both give the instructions that they took. */
    uint64_t (*tell)(script *running, uint64_t step, uint32_t ball, stagedb_event event);
    uint64_t (*step)(script *running, uint64_t step);

    /* A ball is gone, and another may get its number. This does not look at the stage. */
    void (*forget)(script *running, uint32_t ball);

    const stagedb_error *(*failure)(const script *running); /* NULL if none; it names no file */
    uint64_t (*hash)(const script *running);

    /* As in script/sandbox/sandbox.h. */
    size_t (*save)(const script *running, void *bytes, size_t capacity);
    void (*restore)(script *running, const void *bytes);
};

#endif

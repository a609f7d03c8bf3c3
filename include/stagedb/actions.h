/* What a stage does when a ball sets it off: its table of triggers and actions. A simulation
 * (<stagedb/ball.h>) carries them out, so only tools need to read the table. */
#ifndef STAGEDB_ACTIONS_H
#define STAGEDB_ACTIONS_H

#include <stagedb/stage.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each has the value of the stagedb_event_kind that sets it off. */
typedef enum stagedb_trigger {
    STAGEDB_ON_ENTER = 0,
    STAGEDB_ON_LEAVE = 1,
    STAGEDB_ON_COLLECT = 2,
    STAGEDB_ON_HIT = 3,
} stagedb_trigger;

/* Later releases may add kinds. */
typedef enum stagedb_action_kind {
    /* For the target's clock. A target without keys stands for the objects below it. */
    STAGEDB_ACTION_PLAY = 0,
    STAGEDB_ACTION_PAUSE = 1,
    STAGEDB_ACTION_REVERSE = 2,

    STAGEDB_ACTION_ENABLE = 3, /* also mends the target */
    STAGEDB_ACTION_DISABLE = 4,
    STAGEDB_ACTION_BREAK = 5, /* the target goes, with its fragments; its children stay */

    /* For the ball that set it off. */
    STAGEDB_ACTION_TELEPORT = 6,
    STAGEDB_ACTION_IMPULSE = 7,
    STAGEDB_ACTION_ADD_SCORE = 8,
    STAGEDB_ACTION_ADD_TIME = 9,

    STAGEDB_ACTION_SIGNAL = 10, /* does nothing but tell the game */
} stagedb_action_kind;

/* The most bytes in a signal's name. */
#define STAGEDB_SIGNAL_MOST_BYTES 63

/* Later releases may add fields at the end. */
typedef struct stagedb_action {
    uint32_t object; /* that has the trigger */
    stagedb_trigger trigger;
    stagedb_action_kind kind;
    uint32_t target;     /* the object that it acts on or teleports to, or STAGEDB_NONE */
    stagedb_vec3 vector; /* of an impulse: units a second, along the axes of `object` */
    double amount;       /* the points or the seconds that it adds */
    const char *signal;  /* the name of a signal; otherwise "" */
    double delay;        /* seconds */
} stagedb_action;

/* A row of the table, or NULL past its end. Rows ascend by object and then by trigger, and are
 * otherwise in the order written. An action that names several objects has a row for each. */
STAGEDB_API const stagedb_action *stagedb_stage_action(const stagedb_stage *stage, uint32_t index);

/* As a config spells them: "on_enter", "add_score". NULL for a value that is none. */
STAGEDB_API const char *stagedb_trigger_name(stagedb_trigger trigger);
STAGEDB_API const char *stagedb_action_name(stagedb_action_kind kind);

#ifdef __cplusplus
}
#endif

#endif

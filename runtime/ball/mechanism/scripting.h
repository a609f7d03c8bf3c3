/* A simulation's side of its stage's script. The calls that take a mechanism do nothing where that
 * has no script. */
#ifndef RUNTIME_BALL_MECHANISM_SCRIPTING_H
#define RUNTIME_BALL_MECHANISM_SCRIPTING_H

#include "runtime/ball/mechanism/state.h"

/* Gives SCRIPT if the stage has a script, and was not opened with an engine that can run it. */
stagedb_status scripting_check_engine(const stagedb_stage *stage, stagedb_error *error);

/* Runs the top of the script, which may fail. False if there is no memory. */
bool scripting_start(stagedb_simulation *simulation);
void scripting_stop(mechanism *works);
void scripting_forget(mechanism *works, const stagedb_ball *ball);

/* These are for a simulation that has a script. `has_arrived`: the ball was teleported into the
 * sensor of this event, so that does not send it on. */
void scripting_tell(stagedb_simulation *simulation, const stagedb_ball *ball, stagedb_event event,
                    bool has_arrived);
void scripting_step(stagedb_simulation *simulation);

/* `works` may be NULL. It costs as much as the script holds, so it is taken only when asked for. */
uint64_t scripting_hash(const mechanism *works);

/* The script comes last in a save. */
void scripting_save(const mechanism *works, save_writer *out);
void scripting_restore(mechanism *works, const save_reader *in);

#endif

/* What a script can call: the table `stage`, a ball's methods, and `print`. All here runs within a
 * sandbox_call whose context is the script. */
#ifndef SCRIPT_LIBRARY_H
#define SCRIPT_LIBRARY_H

#include "runtime/script_engine.h"
#include "script/sandbox/sandbox.h"
#include "script/space.h"

typedef struct named_object {
    const char *name;
    uint32_t object;
} named_object;

/* All that must be saved is in the sandbox. */
struct script {
    script_host host;
    stagedb_allocator allocator;
    sandbox *box;
    space space;
    named_object *by_name; /* the designer's objects; namesakes by index */

    /* Of the call in hand. */
    uint64_t step;
    uint32_t ball;
    stagedb_event event;
};

void library_open(lua_State *lua);

/* The same ball is the same table every time, so a script can keep its own fields in it. */
void library_push_ball(lua_State *lua, uint32_t number);
void library_forget_ball(lua_State *lua, uint32_t number);

/* Calls what stage.after has put off until this step. */
void library_call_due(lua_State *lua);

#endif

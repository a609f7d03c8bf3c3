/* Each call checks what the script gives it, and is charged for what the runtime then does. */
#include "script/library.h"

#include <string.h>

#include <lauxlib.h>

#include "base/ball_traits.h"
#include "base/transform.h"

#define BALL_TYPE "ball"

/* Tables in Lua's registry. */
enum {
    BALLS = LUA_RIDX_LAST + 1, /* each number to its table, and back */
    DISPLACEMENTS,             /* by object */
    TIMERS,                    /* by step, a list of functions */
};

enum {
    WORK_PER_NAME = 20,
    WORK_PER_CHANGE = 100,
    WORK_PER_LINE_PRINTED = 1000,
    BUTTON_COUNT = 8,
};

#define FURTHEST_METRES 1e6
#define LARGEST_SCALE 1e4
#define LARGEST_AMOUNT 1e9 /* of points, seconds or degrees */

static script *current(void) {
    return sandbox_context();
}

static double check_within(lua_State *lua, int at, double limit) {
    double number = luaL_checknumber(lua, at);
    if (!(fabs(number) <= limit)) {
        luaL_argerror(lua, at,
                      lua_pushfstring(lua, "%f is not between %f and %f", number, -limit, limit));
    }
    return number;
}

static void check_three(lua_State *lua, int first, double limit, double numbers[3]) {
    for (int i = 0; i < 3; i++) {
        numbers[i] = check_within(lua, first + i, limit);
    }
}

static vec3 check_vector(lua_State *lua, int first, double most_metres) {
    const space *own = &current()->space;
    double numbers[3];
    check_three(lua, first, most_metres * own->units_per_metre, numbers);
    return space_to_frame(own, numbers);
}

/* Adding zero turns -0 into 0, which is how a designer expects to see it. */
static int push_scaled(lua_State *lua, vec3 vector, double multiplier, double divisor) {
    vec3 turned = space_direction(&current()->space, vector);
    lua_pushnumber(lua, turned.x * multiplier / divisor + 0.0);
    lua_pushnumber(lua, turned.y * multiplier / divisor + 0.0);
    lua_pushnumber(lua, turned.z * multiplier / divisor + 0.0);
    return 3;
}

static int push_vector(lua_State *lua, vec3 length) {
    const space *own = &current()->space;
    return push_scaled(lua, length, own->units_per_metre, own->frame_units_per_metre);
}

/* The first of the objects that have the name at this index of the stack. */
static const named_object *check_name(lua_State *lua, int at) {
    const script *self = current();
    size_t length;
    const char *name = luaL_checklstring(lua, at, &length);
    sandbox_charge(WORK_PER_NAME + length);
    uint32_t count = self->host.stage->info.object_count;
    uint32_t first = 0;
    for (uint32_t end = count; first < end;) {
        uint32_t middle = first + (end - first) / 2;
        if (strcmp(self->by_name[middle].name, name) < 0) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    if (first == count || strlen(name) != length || strcmp(self->by_name[first].name, name) != 0) {
        luaL_error(lua, "there is no object called '%s'", name);
    }
    return &self->by_name[first];
}

/* NULL after the last. */
static const named_object *next_namesake(const named_object *named) {
    const script *self = current();
    bool is_last = named + 1 == self->by_name + self->host.stage->info.object_count;
    return !is_last && strcmp(named[1].name, named->name) == 0 ? named + 1 : NULL;
}

static uint32_t check_object(lua_State *lua, int at) {
    const named_object *named = check_name(lua, at);
    if (next_namesake(named) != NULL) {
        luaL_error(lua, "several objects are called '%s'; give this one a name of its own",
                   named->name);
    }
    return named->object;
}

static void charge_for_change(uint32_t object) {
    sandbox_charge((uint64_t)WORK_PER_CHANGE * current()->host.stage->objects[object].tree_size);
}

static stagedb_action new_action(stagedb_action_kind kind, uint32_t target) {
    return (stagedb_action){.object = STAGEDB_NONE, .kind = kind, .target = target, .signal = ""};
}

static int act(stagedb_action action, uint32_t ball) {
    const script_host *host = &current()->host;
    sandbox_charge(WORK_PER_CHANGE);
    host->act(host->simulation, &action, ball);
    return 0;
}

static int act_on_objects(lua_State *lua, stagedb_action_kind kind) {
    for (const named_object *named = check_name(lua, 1); named != NULL;
         named = next_namesake(named)) {
        charge_for_change(named->object);
        act(new_action(kind, named->object), STAGEDB_NONE);
    }
    return 0;
}

static int stage_play(lua_State *lua) {
    return act_on_objects(lua, STAGEDB_ACTION_PLAY);
}

static int stage_pause(lua_State *lua) {
    return act_on_objects(lua, STAGEDB_ACTION_PAUSE);
}

static int stage_reverse(lua_State *lua) {
    return act_on_objects(lua, STAGEDB_ACTION_REVERSE);
}

static int stage_enable(lua_State *lua) {
    return act_on_objects(lua, STAGEDB_ACTION_ENABLE);
}

static int stage_disable(lua_State *lua) {
    return act_on_objects(lua, STAGEDB_ACTION_DISABLE);
}

static int stage_break(lua_State *lua) {
    return act_on_objects(lua, STAGEDB_ACTION_BREAK);
}

static displacement *displacement_of(lua_State *lua, uint32_t object) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, DISPLACEMENTS);
    if (lua_rawgeti(lua, -1, object) != LUA_TNIL) {
        return lua_touserdata(lua, -1);
    }
    displacement *change = lua_newuserdatauv(lua, sizeof *change, 0);
    *change = (displacement){.scale = {1, 1, 1}};
    lua_rawseti(lua, -3, object);
    return change;
}

/* Sets the three numbers at `member` of the named object's displacement. */
static int displace(lua_State *lua, size_t member, double limit) {
    const script *self = current();
    uint32_t object = check_object(lua, 1);
    charge_for_change(object);
    double numbers[3];
    check_three(lua, 2, limit, numbers);
    displacement *change = displacement_of(lua, object);
    memcpy((char *)change + member, numbers, sizeof numbers);
    stagedb_transform local = space_displace(&self->space, self->host.stage, object, change);
    luaL_argcheck(lua, transform_is_finite(&local), 1, "its parent has no size to move it in");
    self->host.hold(self->host.simulation, object, &local);
    return 0;
}

static int stage_move(lua_State *lua) {
    double limit = FURTHEST_METRES * current()->space.units_per_metre;
    return displace(lua, offsetof(displacement, offset), limit);
}

static int stage_turn(lua_State *lua) {
    return displace(lua, offsetof(displacement, degrees), LARGEST_AMOUNT);
}

static int stage_scale(lua_State *lua) {
    if (lua_gettop(lua) == 2) {
        lua_pushvalue(lua, 2);
        lua_pushvalue(lua, 2);
    }
    return displace(lua, offsetof(displacement, scale), LARGEST_SCALE);
}

static int stage_release(lua_State *lua) {
    const script_host *host = &current()->host;
    uint32_t object = check_object(lua, 1);
    charge_for_change(object);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, DISPLACEMENTS);
    lua_pushnil(lua);
    lua_rawseti(lua, -2, object);
    host->hold(host->simulation, object, NULL);
    return 0;
}

static int stage_position(lua_State *lua) {
    const script_host *host = &current()->host;
    return push_vector(lua, host->position(host->simulation, check_object(lua, 1)));
}

static int stage_is_active(lua_State *lua) {
    const script_host *host = &current()->host;
    lua_pushboolean(lua, host->is_active(host->simulation, check_object(lua, 1)));
    return 1;
}

static int stage_time(lua_State *lua) {
    lua_pushnumber(lua, (double)current()->step / current()->host.rate);
    return 1;
}

static int stage_after(lua_State *lua) {
    double steps = floor(check_within(lua, 1, LARGEST_AMOUNT) * current()->host.rate + 0.5);
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_Integer due = (lua_Integer)current()->step + (steps > 1 ? (lua_Integer)steps : 1);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, TIMERS);
    if (lua_rawgeti(lua, -1, due) == LUA_TNIL) {
        lua_newtable(lua);
        lua_copy(lua, -1, -2);
        lua_rawseti(lua, -3, due);
    }
    lua_pushvalue(lua, 2);
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
    return 0;
}

void library_call_due(lua_State *lua) {
    lua_Integer step = (lua_Integer)current()->step;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, TIMERS);
    if (lua_rawgeti(lua, -1, step) != LUA_TNIL) {
        lua_pushnil(lua);
        lua_rawseti(lua, -3, step);
        for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++) {
            lua_call(lua, 0, 0);
        }
    }
    lua_settop(lua, 0);
}

void library_push_ball(lua_State *lua, uint32_t number) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, BALLS);
    if (lua_rawgeti(lua, -1, number) == LUA_TNIL) {
        lua_pop(lua, 1);
        lua_newtable(lua);
        luaL_setmetatable(lua, BALL_TYPE);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, number);
        lua_pushvalue(lua, -1);
        lua_pushinteger(lua, number);
        lua_rawset(lua, -4);
    }
    lua_remove(lua, -2);
}

void library_forget_ball(lua_State *lua, uint32_t number) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, BALLS);
    if (lua_rawgeti(lua, -1, number) != LUA_TNIL) {
        lua_pushnil(lua);
        lua_rawset(lua, -3);
        lua_pushnil(lua);
        lua_rawseti(lua, -2, number);
    }
}

static script_ball read_ball(uint32_t number) {
    const script_host *host = &current()->host;
    return host->ball(host->simulation, number);
}

static int stage_ball(lua_State *lua) {
    lua_Integer place = luaL_optinteger(lua, 1, 1);
    if (place < 1 || place >= STAGEDB_NONE || !read_ball((uint32_t)place - 1).exists) {
        lua_pushnil(lua);
    } else {
        library_push_ball(lua, (uint32_t)place - 1);
    }
    return 1;
}

/* STAGEDB_NONE for one that the game has removed, which nothing can change any more. */
static uint32_t check_ball(lua_State *lua) {
    int top = lua_gettop(lua);
    luaL_argexpected(lua, lua_istable(lua, 1), 1, BALL_TYPE);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, BALLS);
    lua_pushvalue(lua, 1);
    uint32_t number =
        lua_rawget(lua, -2) == LUA_TNUMBER ? (uint32_t)lua_tointeger(lua, -1) : STAGEDB_NONE;
    if (number == STAGEDB_NONE) {
        luaL_getmetatable(lua, BALL_TYPE);
        luaL_argexpected(lua, lua_getmetatable(lua, 1) && lua_rawequal(lua, -1, -2), 1, BALL_TYPE);
    }
    lua_settop(lua, top);
    return number;
}

static script_ball check_present(lua_State *lua) {
    script_ball ball = read_ball(check_ball(lua));
    luaL_argcheck(lua, ball.exists, 1, "the game has removed that ball");
    return ball;
}

static int ball_is_running(lua_State *lua) {
    script_ball ball = read_ball(check_ball(lua));
    lua_pushboolean(lua, ball.exists && ball.state.outcome == STAGEDB_OUTCOME_RUNNING);
    return 1;
}

static int ball_position(lua_State *lua) {
    return push_vector(lua, check_present(lua).state.position);
}

static int ball_velocity(lua_State *lua) {
    return push_vector(lua, check_present(lua).state.velocity);
}

static int ball_radius(lua_State *lua) {
    const space *own = &current()->space;
    lua_pushnumber(lua, check_present(lua).state.radius * own->units_per_metre /
                            own->frame_units_per_metre);
    return 1;
}

static int ball_score(lua_State *lua) {
    lua_pushinteger(lua, check_present(lua).state.score);
    return 1;
}

static int ball_time(lua_State *lua) {
    lua_pushnumber(lua, check_present(lua).state.time);
    return 1;
}

static int ball_touching(lua_State *lua) {
    uint32_t object = check_present(lua).state.touching;
    const stage_object *objects = current()->host.stage->objects;
    lua_pushstring(lua, object != STAGEDB_NONE ? objects[object].record.name : NULL);
    return 1;
}

static int ball_input(lua_State *lua) {
    return push_scaled(lua, check_present(lua).push, 1, 1);
}

static int ball_button(lua_State *lua) {
    uint32_t buttons = check_present(lua).buttons;
    lua_Integer button = luaL_optinteger(lua, 2, 1);
    luaL_argcheck(lua, button >= 1 && button <= BUTTON_COUNT, 2, "there is no such button");
    lua_pushboolean(lua, (buttons >> (button - 1) & 1) != 0);
    return 1;
}

static int ball_teleport(lua_State *lua) {
    uint32_t ball = check_ball(lua);
    stagedb_action action = new_action(STAGEDB_ACTION_TELEPORT, STAGEDB_NONE);
    if (lua_type(lua, 2) == LUA_TSTRING) {
        action.target = check_object(lua, 2);
    } else {
        action.vector = check_vector(lua, 2, FURTHEST_METRES);
    }
    return act(action, ball);
}

static int ball_impulse(lua_State *lua) {
    uint32_t ball = check_ball(lua);
    stagedb_action action = new_action(STAGEDB_ACTION_IMPULSE, STAGEDB_NONE);
    action.vector = check_vector(lua, 2, HIGHEST_SPEED);
    return act(action, ball);
}

static int ball_add_score(lua_State *lua) {
    uint32_t ball = check_ball(lua);
    stagedb_action action = new_action(STAGEDB_ACTION_ADD_SCORE, STAGEDB_NONE);
    luaL_checkinteger(lua, 2);
    action.amount = check_within(lua, 2, LARGEST_AMOUNT);
    return act(action, ball);
}

static int ball_add_time(lua_State *lua) {
    uint32_t ball = check_ball(lua);
    stagedb_action action = new_action(STAGEDB_ACTION_ADD_TIME, STAGEDB_NONE);
    action.amount = check_within(lua, 2, LARGEST_AMOUNT);
    return act(action, ball);
}

static int signal_from(lua_State *lua, uint32_t ball, int at) {
    size_t length;
    const char *text = luaL_checklstring(lua, at, &length);
    luaL_argcheck(lua, length <= STAGEDB_SIGNAL_MOST_BYTES && length == strlen(text), at,
                  "a signal is a text of up to 63 bytes");
    stagedb_action action = new_action(STAGEDB_ACTION_SIGNAL, STAGEDB_NONE);
    action.signal = text;
    return act(action, ball);
}

static int ball_signal(lua_State *lua) {
    return signal_from(lua, check_ball(lua), 2);
}

static int stage_signal(lua_State *lua) {
    return signal_from(lua, STAGEDB_NONE, 1);
}

/* It does the same work whether or not anybody listens. */
static int print_line(lua_State *lua) {
    int count = lua_gettop(lua);
    luaL_Buffer line;
    luaL_buffinit(lua, &line);
    for (int i = 1; i <= count; i++) {
        luaL_addstring(&line, i > 1 ? " " : "");
        luaL_tolstring(lua, i, NULL);
        luaL_addvalue(&line);
    }
    sandbox_charge(WORK_PER_LINE_PRINTED + luaL_bufflen(&line));
    luaL_pushresult(&line);
    const char *text = lua_tostring(lua, -1);
    const stagedb_stage_options *options = &current()->host.stage->options;
    if (options->print != NULL) {
        options->print(options->print_user, text);
    }
    return 0;
}

/* `break` is a word of Lua's own, so that action has two names. */
static const luaL_Reg stage_calls[] = {
    {"play", stage_play},         {"pause", stage_pause},         {"reverse", stage_reverse},
    {"enable", stage_enable},     {"disable", stage_disable},     {"break", stage_break},
    {"shatter", stage_break},     {"signal", stage_signal},       {"move", stage_move},
    {"turn", stage_turn},         {"scale", stage_scale},         {"release", stage_release},
    {"position", stage_position}, {"is_active", stage_is_active}, {"time", stage_time},
    {"after", stage_after},       {"ball", stage_ball},           {NULL, NULL},
};

static const luaL_Reg ball_calls[] = {
    {"teleport", ball_teleport}, {"impulse", ball_impulse},       {"add_score", ball_add_score},
    {"add_time", ball_add_time}, {"signal", ball_signal},         {"position", ball_position},
    {"velocity", ball_velocity}, {"radius", ball_radius},         {"score", ball_score},
    {"time", ball_time},         {"touching", ball_touching},     {"input", ball_input},
    {"button", ball_button},     {"is_running", ball_is_running}, {NULL, NULL},
};

void library_open(lua_State *lua) {
    for (int table = BALLS; table <= TIMERS; table++) {
        lua_newtable(lua);
        lua_rawseti(lua, LUA_REGISTRYINDEX, table);
    }
    luaL_newmetatable(lua, BALL_TYPE);
    luaL_newlib(lua, ball_calls);
    lua_setfield(lua, -2, "__index");
    luaL_newlib(lua, stage_calls);
    lua_setglobal(lua, "stage");
    lua_register(lua, "print", print_line);
    lua_settop(lua, 0);
}

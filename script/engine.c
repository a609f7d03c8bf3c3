/* The calls by which the runtime starts a stage's script, and tells it what happens. */
#include <stagedb/script.h>

#include <stdlib.h>
#include <string.h>

#include "base/macros.h"
#include "script/library.h"

/* Not through a metatable: a script may have made reading an unknown global an error. */
static bool push_handler(lua_State *lua, const char *name) {
    lua_pushglobaltable(lua);
    lua_pushstring(lua, name);
    return lua_rawget(lua, -2) != LUA_TNIL;
}

static int run_top(lua_State *lua) {
    const char *source = ((script *)sandbox_context())->host.stage->info.script.source;
    library_open(lua);
    sandbox_compile(lua, source, strlen(source));
    lua_call(lua, 0, 0);
    return 0;
}

static int run_step(lua_State *lua) {
    const script *self = sandbox_context();
    library_call_due(lua);
    if (push_handler(lua, "on_step")) {
        lua_pushnumber(lua, (double)self->step / self->host.rate);
        lua_call(lua, 1, 0);
    }
    return 0;
}

static int run_trigger(lua_State *lua) {
    static const char *const handlers[] = {
        [STAGEDB_EVENT_ENTER] = "on_enter",
        [STAGEDB_EVENT_LEAVE] = "on_leave",
        [STAGEDB_EVENT_COLLECT] = "on_collect",
        [STAGEDB_EVENT_HIT] = "on_hit",
    };
    const script *self = sandbox_context();
    stagedb_event event = self->event;
    if (event.kind < COUNT_OF(handlers) && push_handler(lua, handlers[event.kind])) {
        lua_pushstring(lua, self->host.stage->objects[event.object].record.name);
        library_push_ball(lua, self->ball);
        lua_pushnumber(lua, event.speed * self->space.units_per_metre /
                                self->space.frame_units_per_metre);
        lua_call(lua, 3, 0);
    }
    return 0;
}

static int run_forget(lua_State *lua) {
    library_forget_ball(lua, ((script *)sandbox_context())->ball);
    return 0;
}

static int compare_names(const void *a, const void *b) {
    const named_object *first = a;
    const named_object *second = b;
    int order = strcmp(first->name, second->name);
    return order != 0 ? order : (first->object > second->object) - (first->object < second->object);
}

static void index_objects(script *self) {
    const stagedb_stage *stage = self->host.stage;
    for (uint32_t i = 0; i < stage->info.object_count; i++) {
        self->by_name[i] = (named_object){stage->objects[i].record.name, i};
    }
    qsort(self->by_name, stage->info.object_count, sizeof *self->by_name, compare_names);
}

static void stop(script *self) {
    stagedb_allocator allocator = self->allocator;
    sandbox_destroy(self->box);
    allocator_release(&allocator, self->by_name);
    allocator_release(&allocator, self);
}

static script *start(const script_host *host, const stagedb_allocator *allocator) {
    script *self = allocator_allocate(allocator, 1, sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    uint32_t count = host->stage->info.object_count;
    *self = (script){.host = *host, .allocator = *allocator, .space = space_of_script(host->stage)};
    self->by_name = allocator_allocate(allocator, count, sizeof *self->by_name);
    self->box = sandbox_create(allocator);
    if (self->by_name == NULL || self->box == NULL) {
        stop(self);
        return NULL;
    }
    index_objects(self);
    sandbox_call(self->box, run_top, self);
    return self;
}

static uint64_t call_in_step(script *self, uint64_t step, lua_CFunction body) {
    uint64_t before = sandbox_work(self->box);
    self->step = step;
    sandbox_call(self->box, body, self);
    return sandbox_work(self->box) - before;
}

static uint64_t tell(script *self, uint64_t step, uint32_t ball, stagedb_event event) {
    self->ball = ball;
    self->event = event;
    return call_in_step(self, step, run_trigger);
}

static uint64_t take_step(script *self, uint64_t step) {
    return call_in_step(self, step, run_step);
}

static void forget(script *self, uint32_t ball) {
    self->ball = ball;
    sandbox_call(self->box, run_forget, self);
}

static const stagedb_error *failure(const script *self) {
    return sandbox_failure(self->box);
}

static uint64_t hash(const script *self) {
    return sandbox_hash(self->box);
}

static size_t save(const script *self, void *bytes, size_t capacity) {
    return sandbox_save(self->box, bytes, capacity);
}

static void restore(script *self, const void *bytes) {
    sandbox_restore(self->box, bytes);
}

const stagedb_script_engine *stagedb_script_lua(void) {
    static const stagedb_script_engine engine = {
        STAGEDB_VERSION, start, stop, tell, take_step, forget, failure, hash, save, restore,
    };
    return &engine;
}

/* Lending a simulation to the script's engine, and ending the balls' runs when the script fails. */
#include "runtime/ball/mechanism/scripting.h"

#include "base/error.h"
#include "runtime/ball/mechanism/act.h"
#include "runtime/script_engine.h"

enum {
    INSTRUCTIONS_PER_WORK = 4,
    WORK_PER_HELD_OBJECT = 8,
};

static void act(stagedb_simulation *simulation, const stagedb_action *action, uint32_t ball) {
    mechanism *works = simulation->mechanism;
    if (action->kind != STAGEDB_ACTION_TELEPORT || ball != works->arrived_ball) {
        mechanism_act(simulation, action, mechanism_ball(works, ball));
    }
}

static vec3 position_of(stagedb_simulation *simulation, uint32_t object) {
    simulation->mechanism->work += pose_work_to_catch_up(simulation->pose);
    return transform_column(pose_world(simulation->pose, object), 3);
}

static bool is_active(const stagedb_simulation *simulation, uint32_t object) {
    return pose_is_active(simulation->pose, object);
}

static script_ball read_ball(const stagedb_simulation *simulation, uint32_t number) {
    const stagedb_ball *ball = mechanism_ball(simulation->mechanism, number);
    if (ball == NULL) {
        return (script_ball){0};
    }
    vec3 push = triple_round(input_way(simulation->frame, ball->last_input));
    return (script_ball){true, ball->state, push, ball->last_buttons};
}

stagedb_status scripting_check_engine(const stagedb_stage *stage, stagedb_error *error) {
    const stagedb_script_engine *engine = stage->options.scripts;
    if (stage->info.script.source != NULL && engine == NULL) {
        return ERROR_SET(error, STAGEDB_ERROR_SCRIPT, stage->path,
                         "the stage has a script; link libstagedb-script, and open the stage with "
                         "stagedb_script_lua() as its options' `scripts`");
    }
    if (stage->info.script.source != NULL && strcmp(engine->version, STAGEDB_VERSION) != 0) {
        return ERROR_SET(error, STAGEDB_ERROR_SCRIPT, NULL,
                         "libstagedb-script is release %s, but must be " STAGEDB_VERSION,
                         engine->version);
    }
    return STAGEDB_OK;
}

bool scripting_start(stagedb_simulation *simulation) {
    mechanism *works = simulation->mechanism;
    const stagedb_stage *stage = simulation->pose->stage;
    script_host host = {simulation, stage,          simulation->options.rate,
                        act,        mechanism_hold, position_of,
                        is_active,  read_ball};
    works->arrived_ball = STAGEDB_NONE;
    works->engine = stage->options.scripts;
    works->script = works->engine->start(&host, &simulation->options.allocator);
    return works->script != NULL;
}

void scripting_stop(mechanism *works) {
    if (works->script != NULL) {
        works->engine->stop(works->script);
    }
}

static void count_work(mechanism *works, uint64_t instructions) {
    works->work += instructions / INSTRUCTIONS_PER_WORK;
}

void scripting_tell(stagedb_simulation *simulation, const stagedb_ball *ball, stagedb_event event,
                    bool has_arrived) {
    mechanism *works = simulation->mechanism;
    works->arrived_ball = has_arrived ? ball->number : STAGEDB_NONE;
    count_work(works,
               works->engine->tell(works->script, simulation->step_count + 1, ball->number, event));
    works->arrived_ball = STAGEDB_NONE;
}

void scripting_step(stagedb_simulation *simulation) {
    mechanism *works = simulation->mechanism;
    const stagedb_pose *pose = simulation->pose;
    count_work(works, works->engine->step(works->script, simulation->step_count + 1));
    /* The physics looks again at all that the script holds, not only at what it has just moved. */
    for (uint32_t i = 0; i < pose->controlled_count; i++) {
        uint32_t object = pose->controlled[i];
        bool is_held = pose->objects[object].control.is_overridden;
        works->work +=
            is_held ? (uint64_t)WORK_PER_HELD_OBJECT * pose->stage->objects[object].tree_size : 1;
    }
    bool has_failed = works->engine->failure(works->script) != NULL;
    for (uint32_t number = 0; has_failed && number < works->ball_slots; number++) {
        stagedb_ball *ball = works->balls[number];
        if (ball != NULL && ball->state.outcome == STAGEDB_OUTCOME_RUNNING) {
            ball->state.outcome = STAGEDB_OUTCOME_ERROR;
        }
    }
}

void scripting_forget(mechanism *works, const stagedb_ball *ball) {
    if (works->script != NULL) {
        works->engine->forget(works->script, ball->number);
    }
}

uint64_t scripting_hash(const mechanism *works) {
    return works != NULL && works->script != NULL ? works->engine->hash(works->script) : 0;
}

void scripting_save(const mechanism *works, save_writer *out) {
    if (works->script != NULL) {
        size_t room = out->size < out->capacity ? out->capacity - out->size : 0;
        out->size +=
            works->engine->save(works->script, room > 0 ? out->bytes + out->size : NULL, room);
    }
}

void scripting_restore(mechanism *works, const save_reader *in) {
    if (works->script != NULL) {
        works->engine->restore(works->script, in->next);
    }
}

stagedb_status stagedb_simulation_check(const stagedb_simulation *simulation,
                                        stagedb_error *error) {
    const mechanism *works = simulation->mechanism;
    const stagedb_error *failure =
        works != NULL && works->script != NULL ? works->engine->failure(works->script) : NULL;
    if (failure == NULL) {
        return STAGEDB_OK;
    }
    error_fill(error, failure->status, simulation->pose->stage->info.script.file, "%s",
               failure->message);
    if (error != NULL) {
        error->line = failure->line;
    }
    return failure->status;
}

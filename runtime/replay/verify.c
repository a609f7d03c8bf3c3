/* Playing a replay again, and judging what it claims. */
#include <string.h>

#include "base/error.h"
#include "base/options.h"
#include "runtime/ball/ball.h"
#include "runtime/ball/settings.h"
#include "runtime/replay/replay.h"

/* In triangles looked at: some seconds' worth. A step of a real run looks at a few dozen, but a
 * stranger can ask for a ball that covers the whole stage. */
#define WORK_LIMIT UINT64_C(200000000)

/* Gives a verdict against the replay, with its reason in `error`. */
#define VERDICT(error, verdict, ...)                                                               \
    (error_fill(error, STAGEDB_ERROR_REJECTED, NULL, __VA_ARGS__), (verdict))

typedef struct rerun {
    stagedb_pose *pose;
    stagedb_simulation *simulation;
    stagedb_ball *ball;
} rerun;

/* What the replay has that the rules do not allow, or NULL. */
static const char *breach(const stagedb_replay *replay, const stagedb_replay_rules *given) {
    stagedb_replay_rules rules = STAGEDB_REPLAY_RULES_INIT;
    sized_struct_copy(&rules, given);
    if (rules.allows_any) {
        return NULL;
    }
    const stagedb_ball_options *played = &replay->ball;
    stagedb_ball_options required = ball_settings(rules.ball, replay->frame);
    const struct {
        const char *name;
        bool is_kept;
    } terms[] = {
        {"rate", replay->simulation.rate == simulation_settings(rules.simulation).rate},
        {"radius", played->radius == required.radius},
        {"gravity", played->gravity == required.gravity},
        {"push", played->push == required.push},
        {"set of layers", played->layers == required.layers},
        {"starting place",
         played->spawn == required.spawn && vec3_equal(played->position, required.position)},
        {"starting velocity", vec3_equal(played->velocity, required.velocity)},
        {"starting time", replay->info.first_step == 0},
    };
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        if (!terms[i].is_kept) {
            return terms[i].name;
        }
    }
    return NULL;
}

static stagedb_status rerun_start(rerun *run, const stagedb_replay *replay,
                                  const stagedb_stage *stage, stagedb_error *error) {
    stagedb_pose_options pose = STAGEDB_POSE_OPTIONS_INIT;
    stagedb_simulation_options simulation = replay->simulation;
    stagedb_ball_options ball = replay->ball;
    pose.allocator = simulation.allocator = ball.allocator = replay->allocator;
    stagedb_status status = stagedb_pose_create(stage, &pose, &run->pose, error);
    if (status == STAGEDB_OK) {
        status = stagedb_simulation_create(run->pose, &simulation, &run->simulation, error);
    }
    if (status != STAGEDB_OK) {
        return status;
    }
    for (uint32_t step = 0; step < replay->info.first_step; step++) {
        stagedb_simulation_advance(run->simulation);
    }
    return stagedb_ball_create(run->simulation, &ball, &run->ball, error);
}

static stagedb_verdict compare(const stagedb_replay_info *claim, const stagedb_ball *ball,
                               stagedb_error *error) {
    const stagedb_ball_state *state = &ball->state;
    if (state->outcome != claim->outcome || state->step_count != claim->step_count ||
        state->score != claim->score) {
        return VERDICT(error, STAGEDB_VERDICT_RESULT_DIFFERS,
                       "it claims '%s' at step %lu with a score of %lld, but its inputs give '%s' "
                       "at step %lu with %lld",
                       outcome_name(claim->outcome), (unsigned long)claim->step_count,
                       (long long)claim->score, outcome_name(state->outcome),
                       (unsigned long)state->step_count, (long long)state->score);
    }
    if (stagedb_ball_hash(ball) != claim->state_hash) {
        return VERDICT(error, STAGEDB_VERDICT_RESULT_DIFFERS,
                       "its inputs do not leave the ball where it claims");
    }
    return STAGEDB_VERDICT_VERIFIED;
}

static stagedb_verdict play(const rerun *run, const stagedb_replay *replay, stagedb_error *error) {
    stagedb_ball *ball = run->ball;
    ball->work_limit = WORK_LIMIT;
    for (uint32_t step = 0;
         step < replay->info.step_count && ball->state.outcome == STAGEDB_OUTCOME_RUNNING; step++) {
        stagedb_simulation_advance(run->simulation);
        stagedb_ball_step(ball, replay->inputs[step], NULL, 0);
        if (ball->work > ball->work_limit) {
            return VERDICT(error, STAGEDB_VERDICT_REFUSED, "it takes too much work to play");
        }
    }
    return compare(&replay->info, ball, error);
}

static stagedb_status judge_by_playing(const stagedb_replay *replay, const stagedb_stage *stage,
                                       stagedb_verdict *verdict, stagedb_error *error) {
    rerun run = {0};
    stagedb_status status = rerun_start(&run, replay, stage, error);
    if (status == STAGEDB_OK) {
        *verdict = play(&run, replay, error);
    } else if (status == STAGEDB_ERROR_NOT_FOUND) {
        *verdict = VERDICT(error, STAGEDB_VERDICT_RESULT_DIFFERS,
                           "it starts at a spawn that the stage does not have");
        status = STAGEDB_OK;
    }
    stagedb_ball_destroy(run.ball);
    stagedb_simulation_destroy(run.simulation);
    stagedb_pose_destroy(run.pose);
    return status;
}

/* The status is OK once there is a verdict, whichever it is. */
static stagedb_status judge(const stagedb_replay *replay, const stagedb_stage *stage,
                            const stagedb_replay_rules *rules, stagedb_verdict *verdict,
                            stagedb_error *error) {
    if (replay == NULL || stage == NULL) {
        return ERROR_SET(error, STAGEDB_ERROR_ARGUMENT, NULL, "the replay or the stage is NULL");
    }
    if (strcmp(replay->info.gameplay_hash, stage->info.gameplay_hash) != 0 ||
        replay->frame != stage->info.frame) {
        *verdict = VERDICT(error, STAGEDB_VERDICT_STAGE_CHANGED,
                           "it was played on a stage with another gameplay hash");
        return STAGEDB_OK;
    }
    const char *broken = breach(replay, rules);
    if (broken != NULL) {
        *verdict =
            VERDICT(error, STAGEDB_VERDICT_REFUSED, "its %s is not the one required", broken);
        return STAGEDB_OK;
    }
    return judge_by_playing(replay, stage, verdict, error);
}

stagedb_status stagedb_replay_verify(const stagedb_replay *replay, const stagedb_stage *stage,
                                     const stagedb_replay_rules *rules, stagedb_verdict *verdict,
                                     stagedb_error *error) {
    stagedb_verdict reached = STAGEDB_VERDICT_NONE;
    stagedb_status status = judge(replay, stage, rules, &reached, error);
    if (verdict != NULL) {
        *verdict = reached;
    }
    bool is_rejected = status == STAGEDB_OK && reached != STAGEDB_VERDICT_VERIFIED;
    return is_rejected ? STAGEDB_ERROR_REJECTED : status;
}

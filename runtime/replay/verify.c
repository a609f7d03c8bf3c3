/* Playing a replay again, and judging what it claims. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/options.h"
#include "runtime/ball/mechanism/state.h"
#include "runtime/ball/run/settings.h"
#include "runtime/replay/replay.h"

/* Gives a verdict against the replay, with its reason in `error`. */
#define VERDICT(error, verdict, ...)                                                               \
    (error_fill(error, STAGEDB_ERROR_REJECTED, NULL, __VA_ARGS__), (verdict))

/* One setting of a run, as a refusal words it. Settings that differ have different words. */
typedef struct term {
    char text[96];
} term;

/* With the fewest digits that tell it from any other float. Adding zero turns -0 into 0. */
static term number_term(float number) {
    term words;
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(words.text, sizeof words.text, "%.*g", digits, (double)(number + 0.0F));
        if (strtof(words.text, NULL) == number) {
            break;
        }
    }
    return words;
}

static term vector_term(vec3 v) {
    term words;
    snprintf(words.text, sizeof words.text, "%.20s,%.20s,%.20s", number_term(v.x).text,
             number_term(v.y).text, number_term(v.z).text);
    return words;
}

static term count_term(const char *prefix, uint64_t count) {
    term words;
    snprintf(words.text, sizeof words.text, "%s%llu", prefix, (unsigned long long)count);
    return words;
}

static term layers_term(uint32_t layers) {
    term words = {"none"};
    size_t length = 0;
    for (int layer = 0; layer < 32; layer++) {
        if (layers >> layer & 1) {
            length += (size_t)snprintf(words.text + length, sizeof words.text - length, "%s%d",
                                       length > 0 ? "," : "", layer + 1);
        }
    }
    return words;
}

static term place_term(const stagedb_ball_options *ball) {
    return ball->spawn != STAGEDB_NONE ? count_term("spawn ", (uint64_t)ball->spawn + 1)
                                       : vector_term(ball->position);
}

static bool has_forbidden_move(const stagedb_replay *replay, uint64_t allowed,
                               stagedb_error *error) {
    for (uint32_t i = 0; i < replay->move_count; i++) {
        uint64_t forbidden = replay->moves[i].move.kinds & ~allowed;
        if (forbidden != 0) {
            error_fill(error, STAGEDB_ERROR_REJECTED, NULL,
                       "at step %lu the game %s, which the rules do not allow",
                       (unsigned long)replay->moves[i].step + 1,
                       forbidden & STAGEDB_MOVE_PLACE ? "placed its ball"
                                                      : "gave its ball an impulse");
            return true;
        }
    }
    return false;
}

/* Whether the replay has something that the rules do not allow, which `error` then tells. */
static bool breaks_rules(const stagedb_replay *replay, const stagedb_stage *stage,
                         const stagedb_replay_rules *rules, stagedb_error *error) {
    const stagedb_ball_options *played = &replay->ball;
    stagedb_ball_options required = ball_settings(rules->ball, stage);
    stagedb_simulation_options clock = STAGEDB_SIMULATION_OPTIONS_INIT;
    sized_struct_copy(&clock, rules->simulation);
    uint64_t version = replay->info.physics_version;
    const struct {
        const char *name;
        term played, required;
    } terms[] = {
        {"physics", count_term("version ", version),
         count_term("version ", clock.physics_version != 0 ? clock.physics_version : version)},
        {"rate", count_term("", replay->simulation.rate), count_term("", clock.rate)},
        {"radius", number_term(played->radius), number_term(required.radius)},
        {"gravity", number_term(played->gravity), number_term(required.gravity)},
        {"push", number_term(played->push), number_term(required.push)},
        {"top speed", number_term(played->top_speed), number_term(required.top_speed)},
        {"drag", number_term(played->drag), number_term(required.drag)},
        {"tilt", number_term(played->tilt), number_term(required.tilt)},
        {"jump", number_term(played->jump), number_term(required.jump)},
        {"set of layers", layers_term(played->layers), layers_term(required.layers)},
        {"starting place", place_term(played), place_term(&required)},
        {"starting velocity", vector_term(played->velocity), vector_term(required.velocity)},
        {"starting time", count_term("step ", replay->info.first_step), count_term("step ", 0)},
    };
    size_t count = rules->allows_any ? 1 : COUNT_OF(terms); /* the physics holds even then */
    for (size_t i = 0; i < count; i++) {
        if (strcmp(terms[i].played.text, terms[i].required.text) != 0) {
            error_fill(error, STAGEDB_ERROR_REJECTED, NULL, "its %s is %s, but must be %s",
                       terms[i].name, terms[i].played.text, terms[i].required.text);
            return true;
        }
    }
    return !rules->allows_any && has_forbidden_move(replay, rules->allowed_moves, error);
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

/* The stage's share of the work is known beforehand, so a run that it rules out takes no time. */
static stagedb_verdict play(const rerun *run, const stagedb_replay *replay, uint64_t work_limit,
                            stagedb_error *error) {
    mechanism *works = run->simulation->mechanism;
    stagedb_ball *ball = run->ball;
    ball->work = run->stage_work;
    ball->work_limit = work_limit;
    for (uint32_t step = 0; step < replay->info.step_count && ball->work <= ball->work_limit &&
                            ball->state.outcome == STAGEDB_OUTCOME_RUNNING;
         step++) {
        stagedb_simulation_advance(run->simulation);
        if (works != NULL) {
            ball->work += works->work;
            works->work = 0;
        }
        stagedb_replay_step(replay, ball, NULL, 0);
    }
    if (ball->work > ball->work_limit) {
        return VERDICT(error, STAGEDB_VERDICT_REFUSED,
                       "playing it takes %llu units of work or more, but the limit is %llu",
                       (unsigned long long)ball->work, (unsigned long long)ball->work_limit);
    }
    stagedb_error failure;
    if (stagedb_simulation_check(run->simulation, &failure) != STAGEDB_OK) {
        return VERDICT(error, STAGEDB_VERDICT_RESULT_DIFFERS,
                       "its inputs make %s fail at line %d: %s", failure.file, failure.line,
                       failure.message);
    }
    return compare(&replay->info, ball, error);
}

static stagedb_status judge_by_playing(const stagedb_replay *replay, const stagedb_stage *stage,
                                       uint64_t work_limit, stagedb_verdict *verdict,
                                       stagedb_error *error) {
    rerun run = {0};
    work_limit = work_limit > 0 ? work_limit : STAGEDB_REPLAY_MOST_WORK;
    stagedb_status status =
        rerun_start(&run, &replay->info, stage, &replay->allocator, work_limit, error);
    if (status == STAGEDB_OK) {
        *verdict = play(&run, replay, work_limit, error);
    } else if (status == STAGEDB_ERROR_NOT_FOUND) {
        *verdict = VERDICT(error, STAGEDB_VERDICT_RESULT_DIFFERS,
                           "it starts at a spawn that the stage does not have");
        status = STAGEDB_OK;
    }
    rerun_stop(&run);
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
    if (breaks_rules(replay, stage, rules, error)) {
        *verdict = STAGEDB_VERDICT_REFUSED;
        return STAGEDB_OK;
    }
    if (replay->info.physics_version == 1 &&
        (stage->has_mechanics || ball_settings_are_new(&replay->ball))) {
        *verdict = VERDICT(error, STAGEDB_VERDICT_REFUSED,
                           "it claims physics 1, which cannot play that stage or that ball");
        return STAGEDB_OK;
    }
    return judge_by_playing(replay, stage, rules->most_work, verdict, error);
}

stagedb_status stagedb_replay_verify(const stagedb_replay *replay, const stagedb_stage *stage,
                                     const stagedb_replay_rules *rules, stagedb_verdict *verdict,
                                     stagedb_error *error) {
    stagedb_verdict reached = STAGEDB_VERDICT_NONE;
    stagedb_replay_rules known = STAGEDB_REPLAY_RULES_INIT;
    sized_struct_copy(&known, rules);
    stagedb_status status = judge(replay, stage, &known, &reached, error);
    if (verdict != NULL) {
        *verdict = reached;
    }
    bool is_rejected = status == STAGEDB_OK && reached != STAGEDB_VERDICT_VERIFIED;
    return is_rejected ? STAGEDB_ERROR_REJECTED : status;
}

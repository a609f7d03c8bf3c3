/* Solving one stage. */
#include "daemon/solve/solution.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include <stagedb/script.h>

#include "base/ball_traits.h"
#include "base/error.h"
#include "daemon/solve/playback.h"
#include "store/memo.h"

/* A memo is this, then the places that were reached, then a replay's file. */
typedef struct memo_header {
    uint64_t kind, steps, reached_count;
    int64_t best_score;
    stagedb_vec3 nearest;
    float distance;
} memo_header;

stagedb_status solution_open_stage(const char *blob, stagedb_stage **stage, stagedb_error *error) {
    stagedb_stage_options options = STAGEDB_STAGE_OPTIONS_INIT;
    options.scripts = stagedb_script_lua();
    return stagedb_stage_open(blob, &options, stage, error);
}

static content_hash memo_key(arena *memory, const search_request *request) {
    const stagedb_stage_info *info = stagedb_stage_describe(request->stage);
    uint64_t physics = request->clock.physics_version;
    buffer key = {0};
    buffer_format(memory, &key,
                  "search %d %s %d %" PRIu64 " %" PRIu64 " %" PRIu32 " %" PRIu32 " %" PRIu32,
                  SEARCH_VERSION, info->gameplay_hash, (int)info->frame, request->effort,
                  physics != 0 ? physics : STAGEDB_PHYSICS_VERSION, request->clock.rate,
                  request->ball.layers, request->ball.spawn);
#define ADD(name) buffer_format(memory, &key, " %a", (double)request->ball.name);
    BALL_TRAITS(ADD)
#undef ADD
    return hash_content(key.bytes, key.size);
}

static buffer encode(arena *memory, const search_result *result) {
    const memo_header header = {
        .kind = result->replay != NULL ? SOLUTION_FOUND
                : result->has_goal     ? SOLUTION_NOT_FOUND
                                       : SOLUTION_NO_GOAL,
        .steps = result->steps,
        .reached_count = result->replay != NULL ? 0 : result->reached_count,
        .best_score = result->best_score,
        .nearest = result->nearest,
        .distance = result->distance,
    };
    buffer memo = {0};
    buffer_append(memory, &memo, &header, sizeof header);
    buffer_append(memory, &memo, result->reached, header.reached_count * sizeof(stagedb_vec3));
    if (result->replay != NULL) {
        size_t size = stagedb_replay_write(result->replay, NULL, 0);
        char *file = ARENA_NEW(memory, char, size);
        stagedb_replay_write(result->replay, file, size);
        buffer_append(memory, &memo, file, size);
    }
    return memo;
}

/* Stages may share a gameplay hash, so the run is recorded again under this one's id. */
static stagedb_status adopt_replay(arena *memory, const search_request *request, const char *bytes,
                                   size_t size, solution *found, stagedb_error *error) {
    stagedb_replay_rules rules = STAGEDB_REPLAY_RULES_INIT;
    rules.simulation = &request->clock;
    rules.ball = &request->ball;
    stagedb_replay *replay = NULL;
    stagedb_status status = stagedb_replay_read(bytes, size, NULL, &replay, error);
    if (status == STAGEDB_OK) {
        status = stagedb_replay_verify(replay, request->stage, &rules, NULL, error);
    }
    if (status == STAGEDB_OK) {
        found->time = stagedb_replay_describe(replay)->time;
        status = playback_record(memory, replay, request->stage, request->stage_id, &found->replay,
                                 error);
    }
    stagedb_replay_destroy(replay);
    return status;
}

static stagedb_status decode(arena *memory, const search_request *request, buffer memo,
                             solution *found, stagedb_error *error) {
    memo_header header = {.kind = UINT64_MAX};
    if (memo.size >= sizeof header) {
        memcpy(&header, memo.bytes, sizeof header);
    }
    if (header.kind > SOLUTION_NO_GOAL ||
        header.reached_count > (memo.size - sizeof header) / sizeof(stagedb_vec3)) {
        return ERROR_SET(error, STAGEDB_ERROR_DAMAGED, NULL, "a search's answer is cut short");
    }
    size_t reached_size = header.reached_count * sizeof(stagedb_vec3);
    stagedb_vec3 *reached = ARENA_NEW(memory, stagedb_vec3, header.reached_count);
    memcpy(reached, memo.bytes + sizeof header, reached_size);
    *found = (solution){
        .kind = (solution_kind)header.kind,
        .steps = header.steps,
        .nearest = header.nearest,
        .distance = header.distance,
        .best_score = header.best_score,
        .reached = reached,
        .reached_count = header.reached_count,
    };
    size_t replay_at = sizeof header + reached_size;
    return found->kind == SOLUTION_FOUND ? adopt_replay(memory, request, memo.bytes + replay_at,
                                                        memo.size - replay_at, found, error)
                                         : STAGEDB_OK;
}

static bool recall(arena *memory, const search_request *request, const char *memos,
                   solution *found) {
    buffer memo;
    found->was_cached = memo_get(memory, memos, memo_key(memory, request), &memo) &&
                        decode(memory, request, memo, found, NULL) == STAGEDB_OK;
    return found->was_cached;
}

static stagedb_status search(arena *memory, const search_request *request, const char *memos,
                             solution *found, stagedb_error *error) {
    search_result result;
    stagedb_status status = search_run(request, &result, error);
    if (status == STAGEDB_OK && request->progress != NULL &&
        !request->progress(request->user, result.steps)) {
        status = ERROR_SET(error, STAGEDB_ERROR_LIMIT, NULL, "the search was stopped");
    }
    buffer memo = status == STAGEDB_OK ? encode(memory, &result) : (buffer){0};
    search_result_release(&result);
    if (status == STAGEDB_ERROR_NOT_FOUND) {
        *found = (solution){.kind = SOLUTION_NO_SPAWN};
        return STAGEDB_OK;
    }
    status = status == STAGEDB_OK ? decode(memory, request, memo, found, error) : status;
    if (status == STAGEDB_OK) {
        memo_put(memos, memo_key(memory, request), memo);
    }
    return status;
}

stagedb_status solution_find(arena *memory, const search_request *request, const char *memos,
                             solution *found, stagedb_error *error) {
    *found = (solution){0};
    /* What a damaged blob gives must not be kept under the hash of a sound one. */
    stagedb_status status = stagedb_stage_verify(request->stage, error);
    if (status != STAGEDB_OK || recall(memory, request, memos, found)) {
        return status;
    }
    return search(memory, request, memos, found, error);
}

/* Adding zero turns -0 into 0. */
static double to_hundredths(float number) {
    return round(number * 100.0) / 100 + 0.0;
}

static const char *explain_miss(arena *memory, const solution *found, const stagedb_stage *stage) {
    float metre = frame_describe(stagedb_stage_describe(stage)->frame)->units_per_metre;
    const char *place =
        text_format(memory, "%.2f,%.2f,%.2f", to_hundredths(found->nearest.x),
                    to_hundredths(found->nearest.y), to_hundredths(found->nearest.z));
    const char *score = text_format(memory, "; its best score was %" PRId64, found->best_score);
    if (found->distance == 0) {
        return text_format(
            memory,
            "in %" PRIu64 " steps the ball got to the place of a goal, at %s, but did not finish%s",
            found->steps, place, score);
    }
    return text_format(
        memory, "in %" PRIu64 " steps the ball came within %.2f m of a goal, at %s%s", found->steps,
        (double)(found->distance / metre), place, found->best_score != 0 ? score : "");
}

const char *solution_explain(arena *memory, const solution *found, const stagedb_stage *stage) {
    switch (found->kind) {
    case SOLUTION_NO_SPAWN:
        return "it has no spawn to start from";
    case SOLUTION_NO_GOAL:
        return "it has no goal";
    default:
        return explain_miss(memory, found, stage);
    }
}

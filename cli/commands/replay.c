/* stagedb replay: plays recorded runs again, and says whether they hold what they claim. */
#include <inttypes.h>
#include <stdio.h>

#include "base/program/file.h"
#include "cli/ball_options.h"
#include "cli/catalog.h"
#include "runtime/replay/replay.h"

static const option options[] = {
    {"strict", OPTION_FLAG,
     .help = "insist on the default ball, or the one given below, and on a start at the spawn"},
};

static const char *const verdict_names[] = {
    [STAGEDB_VERDICT_NONE] = "not checked",
    [STAGEDB_VERDICT_VERIFIED] = "verified",
    [STAGEDB_VERDICT_RESULT_DIFFERS] = "result differs",
    [STAGEDB_VERDICT_STAGE_CHANGED] = "stage has changed",
    [STAGEDB_VERDICT_REFUSED] = "refused",
};

typedef struct judge {
    stagedb_catalog *catalog;
    const stagedb_replay_rules *rules;
} judge;

/* What became of one file. */
typedef struct finding {
    const char *file;
    stagedb_replay *replay; /* NULL if it could not be read */
    const char *stage_id;   /* today's, where the stage was renamed */
    bool is_damaged;
    stagedb_verdict verdict;
    stagedb_error reason;
} finding;

/* The stage that plays as the replay's did, by its old id if there is a choice, or NULL. */
static const char *find_stage(arena *memory, const judge *court, finding *found) {
    const stagedb_replay_info *info = stagedb_replay_describe(found->replay);
    stagedb_query alike = STAGEDB_QUERY_INIT;
    alike.gameplay_hash = info->gameplay_hash;
    stagedb_list *entries = NULL;
    if (stagedb_catalog_select(court->catalog, &alike, &entries, &found->reason) != STAGEDB_OK) {
        return NULL;
    }
    const char *id = NULL;
    for (size_t i = 0; i < stagedb_list_count(entries); i++) {
        const char *candidate = stagedb_list_entry(entries, i)->id;
        id = i == 0 || text_equal(candidate, info->stage_id) ? text_copy(memory, candidate) : id;
    }
    stagedb_list_destroy(entries);
    if (id == NULL) {
        found->verdict = STAGEDB_VERDICT_STAGE_CHANGED;
        found->reason = (stagedb_error){.message = "no stage has its gameplay hash any more"};
    }
    return id;
}

static void verify(arena *memory, const judge *court, finding *found) {
    const char *id = find_stage(memory, court, found);
    found->stage_id = id != NULL ? id : stagedb_replay_describe(found->replay)->stage_id;
    stagedb_stage *stage = NULL;
    if (id != NULL && stagedb_catalog_open_stage(court->catalog, id, NULL, &stage,
                                                 &found->reason) == STAGEDB_OK) {
        stagedb_replay_verify(found->replay, stage, court->rules, &found->verdict, &found->reason);
    }
    stagedb_stage_close(stage);
}

static finding examine(arena *memory, const judge *court, const char *file) {
    finding found = {.file = file};
    buffer bytes = {0};
    stagedb_status status =
        file_read(memory, file, STAGEDB_REPLAY_MOST_BYTES, &bytes, &found.reason);
    if (status == STAGEDB_OK) {
        status = stagedb_replay_read(bytes.bytes, bytes.size, NULL, &found.replay, &found.reason);
    }
    found.is_damaged = status == STAGEDB_ERROR_DAMAGED || status == STAGEDB_ERROR_LIMIT;
    if (status == STAGEDB_OK) {
        verify(memory, court, &found);
    }
    return found;
}

static const char *verdict_name(const finding *found) {
    return found->is_damaged ? "damaged" : verdict_names[found->verdict];
}

/* A claim is given only once it is verified, so that no script can rank a false one. */
static json_t *json_finding(const finding *found) {
    json_t *value = json_pack("{so ss so sn sn sn sn sn}", "file", json_text(found->file),
                              "verdict", verdict_name(found), "stage", json_text(found->stage_id),
                              "reason", "gameplay_hash", "outcome", "time", "score");
    if (found->verdict != STAGEDB_VERDICT_VERIFIED) {
        json_object_set_new(value, "reason", json_text(found->reason.message));
        return value;
    }
    const stagedb_replay_info *info = stagedb_replay_describe(found->replay);
    json_object_set_new(value, "gameplay_hash", json_text(info->gameplay_hash));
    json_object_set_new(value, "outcome", json_text(outcome_name(info->outcome)));
    json_object_set_new(value, "time", json_double(info->time));
    json_object_set_new(value, "score", json_integer(info->score));
    return value;
}

static void print_finding(arena *memory, const finding *found) {
    const char *detail = found->reason.message;
    if (found->verdict == STAGEDB_VERDICT_VERIFIED) {
        const stagedb_replay_info *info = stagedb_replay_describe(found->replay);
        detail = text_format(memory, "%s at %.3f s, score %" PRId64, outcome_name(info->outcome),
                             info->time, info->score);
    }
    if (found->stage_id != NULL) {
        detail = text_format(memory, "%s: %s", found->stage_id, detail);
    }
    puts(text_printable(
        memory, text_format(memory, "%s: %s (%s)", found->file, verdict_name(found), detail)));
}

/* True if all are verified. */
static bool examine_all(const invocation *call, const judge *court) {
    json_t *findings = json_array();
    bool are_verified = true;
    for (size_t i = 0; i < call->operands.count; i++) {
        arena memory = {0};
        finding found = examine(&memory, court, call->operands.items[i]);
        are_verified = are_verified && found.verdict == STAGEDB_VERDICT_VERIFIED;
        if (call->json) {
            json_array_append_new(findings, json_finding(&found));
        } else {
            print_finding(&memory, &found);
        }
        stagedb_replay_destroy(found.replay);
        arena_release(&memory);
    }
    if (call->json) {
        json_print(json_incref(findings));
    }
    json_decref(findings);
    return are_verified;
}

static exit_status run(const invocation *call) {
    stagedb_simulation_options clock = command_simulation_options(call);
    stagedb_ball_options ball = command_ball_options(call);
    stagedb_replay_rules rules = STAGEDB_REPLAY_RULES_INIT;
    rules.simulation = &clock;
    rules.ball = &ball;
    rules.allows_any = !option_given(call, "strict") && !any_ball_option_given(call);
    judge court = {.rules = &rules};
    stagedb_error error;
    if (command_open_catalog(call, &court.catalog, &error) != STAGEDB_OK) {
        return command_failed(&error);
    }
    bool are_verified = examine_all(call, &court);
    stagedb_catalog_close(court.catalog);
    return are_verified ? EXIT_DONE : EXIT_FAILED;
}

const command replay_command = {
    .name = "replay",
    .summary = "check recorded runs by playing them again",
    .description =
        "Each file is 'verified', 'result differs', 'stage has changed' or 'damaged'. It is "
        "'refused' if it breaks --strict, and 'not checked' if it cannot be read or needs a newer "
        "stagedb. The command fails unless all are verified. A stage is found by its gameplay "
        "hash, so it may have been renamed. Giving a setting of the ball implies --strict.",
    .operands = "FILE...",
    .options = OPTIONS(options),
    .shared_options = OPTIONS(ball_options),
    .run = run,
};

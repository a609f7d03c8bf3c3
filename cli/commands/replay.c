/* stagedb replay: plays recorded runs again, and says whether they hold what they claim. */
#include <inttypes.h>
#include <stdio.h>

#include <stagedb/script.h>

#include "base/error.h"
#include "base/program/file.h"
#include "base/program/map.h"
#include "cli/ball_options.h"
#include "cli/catalog.h"
#include "runtime/replay/replay.h"

static const option options[] = {
    {"no-strict", OPTION_FLAG,
     .help = "accept any ball and any start, which proves nothing on a leaderboard"},
    {"strict", OPTION_FLAG,
     .help = "insist on the stage's ball, or the one given below, and on a start at the spawn (the "
             "default)"},
    {"allow-moves", OPTION_FLAG,
     .help = "accept a run in which the game placed the ball or gave it an impulse"},
    {"most-work", OPTION_INTEGER, "N", .minimum = 1, .maximum = 1e18,
     .help = "refuse a run that takes more work than looking at N triangles (default: 200000000)"},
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
    const invocation *call;
    const stagedb_replay_rules *rules; /* but for the ball, which depends on the stage */
    arena *memory;
    map ids_by_hash; /* a stage, or NULL, for each gameplay hash that has been looked up */
} judge;

/* What became of one file. */
typedef struct finding {
    const char *file;
    stagedb_replay *replay; /* NULL if it could not be read */
    const char *stage_id;   /* today's, where the stage was renamed */
    const char *mishap;     /* a verdict that only the command has, or NULL */
    stagedb_verdict verdict;
    stagedb_error reason;
} finding;

/* The first stage that passes a query. Both fields are NULL if there is none. */
typedef struct match {
    char *id, *gameplay_hash;
} match;

static stagedb_status find_first(arena *memory, const judge *court, stagedb_query asked,
                                 match *first, stagedb_error *error) {
    asked.limit = 1;
    stagedb_list *entries = NULL;
    stagedb_status status = stagedb_catalog_select(court->catalog, &asked, &entries, error);
    const stagedb_entry *entry = stagedb_list_entry(entries, 0);
    *first = entry != NULL
                 ? (match){text_copy(memory, entry->id), text_copy(memory, entry->gameplay_hash)}
                 : (match){0};
    stagedb_list_destroy(entries);
    return status;
}

/* Any number of stages may share a hash, so the catalog is asked once for each. */
static stagedb_status find_by_hash(judge *court, const char *hash, const char **id,
                                   stagedb_error *error) {
    if (!map_contains(&court->ids_by_hash, hash)) {
        stagedb_query alike = STAGEDB_QUERY_INIT;
        alike.gameplay_hash = hash;
        match first;
        stagedb_status status = find_first(court->memory, court, alike, &first, error);
        if (status != STAGEDB_OK) {
            return status;
        }
        map_put(court->memory, &court->ids_by_hash, text_copy(court->memory, hash), first.id);
    }
    *id = map_get(&court->ids_by_hash, hash);
    return STAGEDB_OK;
}

/* The stage that plays as the replay's did, by its old id if there is a choice, or NULL. */
static const char *find_stage(arena *memory, judge *court, finding *found) {
    const stagedb_replay_info *info = stagedb_replay_describe(found->replay);
    stagedb_query named = STAGEDB_QUERY_INIT;
    named.id = info->stage_id;
    match namesake;
    if (find_first(memory, court, named, &namesake, &found->reason) != STAGEDB_OK ||
        text_equal(namesake.gameplay_hash, info->gameplay_hash)) {
        return namesake.id;
    }
    const char *id = NULL;
    if (find_by_hash(court, info->gameplay_hash, &id, &found->reason) != STAGEDB_OK || id != NULL) {
        return id;
    }
    if (namesake.id != NULL) {
        found->verdict = STAGEDB_VERDICT_STAGE_CHANGED;
        error_fill(&found->reason, STAGEDB_ERROR_REJECTED, NULL,
                   "it was played on the gameplay hash %.12s, and the stage now has %.12s",
                   info->gameplay_hash, namesake.gameplay_hash);
    } else {
        found->mishap = "unknown stage";
        error_fill(&found->reason, STAGEDB_ERROR_NOT_FOUND, NULL,
                   "no stage here has that id, or the gameplay hash %.12s", info->gameplay_hash);
    }
    return NULL;
}

static void verify(arena *memory, judge *court, finding *found) {
    const char *id = find_stage(memory, court, found);
    found->stage_id = id != NULL ? id : stagedb_replay_describe(found->replay)->stage_id;
    stagedb_stage *stage = NULL;
    stagedb_stage_options opening = STAGEDB_STAGE_OPTIONS_INIT;
    opening.scripts = stagedb_script_lua();
    if (id != NULL && stagedb_catalog_open_stage(court->catalog, id, &opening, &stage,
                                                 &found->reason) == STAGEDB_OK) {
        stagedb_ball_options ball = command_ball_options(court->call, stage);
        stagedb_replay_rules rules = *court->rules;
        rules.ball = &ball;
        stagedb_replay_verify(found->replay, stage, &rules, &found->verdict, &found->reason);
    }
    stagedb_stage_close(stage);
}

static finding examine(arena *memory, judge *court, const char *file) {
    finding found = {.file = file};
    buffer bytes = {0};
    stagedb_status status =
        file_read(memory, file, STAGEDB_REPLAY_MOST_BYTES, &bytes, &found.reason);
    if (status == STAGEDB_OK) {
        status = stagedb_replay_read(bytes.bytes, bytes.size, NULL, &found.replay, &found.reason);
    }
    if (status == STAGEDB_ERROR_DAMAGED || status == STAGEDB_ERROR_LIMIT) {
        found.mishap = "damaged";
    } else if (status == STAGEDB_OK) {
        verify(memory, court, &found);
    }
    return found;
}

static const char *verdict_name(const finding *found) {
    return found->mishap != NULL ? found->mishap : verdict_names[found->verdict];
}

/* A claim is given only once it is verified, so that no script can rank a false one. */
static json_t *json_finding(const finding *found) {
    json_t *value = json_pack("{so ss so sn sn sn sn sn sn}", "file", json_text(found->file),
                              "verdict", verdict_name(found), "stage", json_text(found->stage_id),
                              "reason", "gameplay_hash", "outcome", "time", "score", "physics");
    if (found->replay != NULL) {
        json_object_set_new(value, "physics",
                            json_integer(stagedb_replay_describe(found->replay)->physics_version));
    }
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
        if (info->physics_version != STAGEDB_PHYSICS_VERSION) {
            detail = text_format(memory, "%s, in the older physics %" PRIu32, detail,
                                 info->physics_version);
        }
    }
    if (found->stage_id != NULL) {
        detail = text_format(memory, "%s: %s", found->stage_id, detail);
    }
    puts(text_printable(
        memory, text_format(memory, "%s: %s (%s)", found->file, verdict_name(found), detail)));
}

/* True if all are verified. */
static bool examine_all(const invocation *call, judge *court) {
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
    stagedb_replay_rules rules = STAGEDB_REPLAY_RULES_INIT;
    rules.simulation = &clock;
    rules.allowed_moves =
        option_given(call, "allow-moves") ? STAGEDB_MOVE_PLACE | STAGEDB_MOVE_IMPULSE : 0;
    rules.allows_any = option_given(call, "no-strict");
    rules.most_work = (uint64_t)option_integer(call, "most-work", STAGEDB_REPLAY_MOST_WORK);
    if (rules.allows_any && (option_given(call, "strict") || any_ball_option_given(call))) {
        return command_misused(call, "--no-strict accepts any ball, so give it without --strict "
                                     "or a setting of the ball");
    }
    judge court = {.call = call, .rules = &rules, .memory = call->memory};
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
        "Each file is 'verified', 'result differs', 'stage has changed', 'unknown stage' or "
        "'damaged'. It is 'refused' if it had another ball or start than is asked for, or takes "
        "too much work, and 'not checked' if it cannot be read or needs a newer stagedb. The "
        "command fails unless all are verified. A stage is found by its gameplay hash, so it may "
        "have been renamed.",
    .operands = "FILE...",
    .options = OPTIONS(options),
    .shared_options = OPTIONS(ball_options),
    .run = run,
};

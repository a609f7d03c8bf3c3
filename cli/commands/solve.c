/* stagedb solve: searches stages for a way to the goal, and may record each. */
#include "base/program/file.h"
#include "base/program/map.h"
#include "base/program/path.h"
#include "cli/ball_options.h"
#include "cli/catalog.h"
#include "cli/output.h"
#include "cli/solving.h"
#include "daemon/console.h"

static const option options[] = {
    EFFORT_OPTION,
    {"record", OPTION_PATH, "DIR", .help = "write each solution there, as ID.replay",
     .writes = OUTPUT_REPLAYS},
    {"jobs", OPTION_INTEGER, "N", "search N stages at a time; the default is one for each core",
     .letter = 'j', .minimum = 1, .maximum = 256},
};

/* What became of one stage. */
typedef struct finding {
    json_t *json;
    const char *line; /* NULL until it is known */
} finding;

typedef struct tally {
    const invocation *call;
    finding *findings;
    size_t count, printed_count, solved_count;
    bool has_failed;
} tally;

/* An id's slashes make folders. What would lead out of the folder, or hide a file, is escaped. */
static const char *replay_name(const invocation *call, const char *id) {
    buffer path = {0};
    for (const char *at = id; *at != '\0'; at++) {
        bool starts_part = at == id || at[-1] == '/';
        if (*at == '%' || (starts_part && (*at == '.' || *at == '/'))) {
            buffer_format(call->memory, &path, "%%%02X", (unsigned)*at);
        } else {
            buffer_append(call->memory, &path, at, 1);
        }
    }
    buffer_format(call->memory, &path, ".replay");
    return path.bytes;
}

/* NULL if none is written. */
static const char *record(tally *all, const search_job *job) {
    const invocation *call = all->call;
    if (!option_given(call, "record")) {
        return NULL;
    }
    const char *path = path_join(call->memory, option_text(call, "record", NULL),
                                 replay_name(call, job->request.stage_id));
    const char *folder = path_folder(call->memory, path);
    stagedb_error error;
    if ((folder[0] != '\0' && folder_create(folder, &error) != STAGEDB_OK) ||
        file_replace(path, job->found.replay.bytes, job->found.replay.size, &error) != STAGEDB_OK) {
        command_failed(&error);
        all->has_failed = true;
        return NULL;
    }
    return path;
}

static finding describe(tally *all, const search_job *job) {
    arena *memory = all->call->memory;
    const solution *found = &job->found;
    const char *id = job->request.stage_id;
    bool has_answer = job->failure.status == STAGEDB_OK;
    json_t *json = json_pack("{so sb sn sn sn sn sn sb}", "id", json_text(id), "solved", false,
                             "time", "replay", "reason", "nearest", "distance", "cached",
                             has_answer && found->was_cached);
    if (has_answer && found->kind == SOLUTION_FOUND) {
        all->solved_count++;
        json_object_set_new(json, "solved", json_true());
        json_object_set_new(json, "time", json_double(found->time));
        json_object_set_new(json, "replay", json_text(record(all, job)));
        return (finding){json, text_format(memory, "solved      %s in %.3f s", id, found->time)};
    }
    if (has_answer && found->kind == SOLUTION_NOT_FOUND) {
        json_object_set_new(json, "nearest", json_vector(found->nearest));
        json_object_set_new(json, "distance", json_float(found->distance));
    }
    const char *reason = has_answer
                             ? solution_explain(memory, found, job->stage)
                             : text_format(memory, "the search failed: %s", job->failure.message);
    json_object_set_new(json, "reason", json_text(reason));
    return (finding){json, text_format(memory, "not solved  %s: %s", id, reason)};
}

/* Searches end in any order, and the output must not. */
static void take_note(void *user, const search_job *job) {
    tally *all = user;
    all->findings[job->index] = describe(all, job);
    for (; !all->call->json && all->printed_count < all->count &&
           all->findings[all->printed_count].line != NULL;
         all->printed_count++) {
        puts(text_printable(all->call->memory, all->findings[all->printed_count].line));
    }
    fflush(stdout);
}

static exit_status solve(const invocation *call, entry_list entries) {
    /* All stages are in one frame, so one tells. */
    const char *fault = entries.count > 0 ? command_ball_fault(call, entries.items[0]) : NULL;
    if (fault != NULL) {
        return command_misused(call, "%s", fault);
    }
    tally all = {call, ARENA_NEW(call->memory, finding, entries.count), .count = entries.count};
    command_solve(call, entries, take_note, &all);
    json_t *list = json_array();
    for (size_t i = 0; i < all.count; i++) {
        json_array_append_new(list, all.findings[i].json);
    }
    if (call->json) {
        json_print(list);
    } else {
        json_decref(list);
        printf("%zu of %s solved\n", all.solved_count, counted(call->memory, all.count, "stage"));
    }
    return all.solved_count == all.count && !all.has_failed ? EXIT_DONE : EXIT_FAILED;
}

/* Each once, in the order given. */
static stagedb_status choose_entries(const invocation *call, stagedb_catalog *catalog,
                                     const stagedb_list *listed, entry_list *chosen,
                                     stagedb_error *error) {
    map by_id = {0}, seen = {0};
    const stagedb_entry **all =
        ARENA_NEW(call->memory, const stagedb_entry *, stagedb_list_count(listed));
    for (size_t i = 0; i < stagedb_list_count(listed); i++) {
        all[i] = stagedb_list_entry(listed, i);
        map_put(call->memory, &by_id, all[i]->id, &all[i]);
    }
    if (call->operands.count == 0) {
        *chosen = (entry_list){all, .count = stagedb_list_count(listed)};
    }
    for (size_t i = 0; i < call->operands.count; i++) {
        const char *id = call->operands.items[i];
        const stagedb_entry **found = map_get(&by_id, id);
        if (found == NULL) {
            return command_refuse_stage(call, catalog, id, error);
        }
        if (map_put(call->memory, &seen, id, NULL)) {
            ARRAY_PUSH(call->memory, chosen, *found);
        }
    }
    return STAGEDB_OK;
}

/* Before any search, so that none is in vain. */
static stagedb_status check_outputs(const invocation *call, entry_list entries,
                                    stagedb_error *error) {
    text_list files = {0};
    for (size_t i = 0; i < entries.count; i++) {
        ARRAY_PUSH(call->memory, &files, replay_name(call, entries.items[i]->id));
    }
    return outputs_check(call, files, error);
}

static exit_status run(const invocation *call) {
    stagedb_catalog *catalog = NULL;
    stagedb_list *listed = NULL;
    entry_list entries = {0};
    stagedb_error error;
    bool is_ready = command_open_catalog(call, &catalog, &error) == STAGEDB_OK &&
                    stagedb_catalog_select(catalog, NULL, &listed, &error) == STAGEDB_OK &&
                    choose_entries(call, catalog, listed, &entries, &error) == STAGEDB_OK &&
                    check_outputs(call, entries, &error) == STAGEDB_OK;
    stagedb_catalog_close(catalog);
    exit_status status = is_ready ? solve(call, entries) : command_failed(&error);
    stagedb_list_destroy(listed);
    return status;
}

const command solve_command = {
    .name = "solve",
    .summary = "search for a way to each stage's goal, and a par time",
    .description =
        "Without an id it takes every stage. Having found a way, it spends the rest of its effort "
        "on a faster one. The answer is the same on every machine, and is kept in the store. The "
        "exit status is 1 if a stage is not solved, which does not show that it cannot be: "
        "'stagedb preview --solve' shows where the ball got to.",
    .operands = "[ID...]",
    .options = OPTIONS(options),
    .shared_options = OPTIONS(ball_options),
    .run = run,
};

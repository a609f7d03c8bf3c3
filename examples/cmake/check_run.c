/* Plays a recorded run again on its stage, and says whether it comes out the same.
 *
 *     check_run REPLAY PACK [OVERLAY]...
 *
 * Link libstagedb-script too, or define NO_SCRIPTS. */
#include <stdio.h>

#include <stagedb/catalog.h>
#include <stagedb/replay.h>
#include <stagedb/script.h>

/* The stage may have another id by now, so it is found by how it plays. */
static stagedb_status open_its_stage(stagedb_catalog *catalog, const stagedb_replay *replay,
                                     stagedb_stage **stage, stagedb_error *error) {
    stagedb_query query = STAGEDB_QUERY_INIT;
    query.gameplay_hash = stagedb_replay_describe(replay)->gameplay_hash;
    stagedb_list *found = NULL;
    stagedb_status status = stagedb_catalog_select(catalog, &query, &found, error);
    if (status != STAGEDB_OK) {
        return status;
    }
    stagedb_stage_options options = STAGEDB_STAGE_OPTIONS_INIT;
#ifndef NO_SCRIPTS
    options.scripts = stagedb_script_lua();
#endif
    if (stagedb_list_count(found) > 0) {
        const char *id = stagedb_list_entry(found, 0)->id;
        status = stagedb_catalog_open_stage(catalog, id, &options, stage, error);
    } else {
        status = STAGEDB_ERROR_NOT_FOUND;
        snprintf(error->message, sizeof error->message, "its stage is unknown, or has changed");
    }
    stagedb_list_destroy(found);
    return status;
}

int main(int count, char **words) {
    FILE *file = count >= 3 ? fopen(words[1], "rb") : NULL;
    if (file == NULL) {
        fputs("usage: check_run REPLAY PACK [OVERLAY]...\n", stderr);
        return 2;
    }
    static char bytes[STAGEDB_REPLAY_MOST_BYTES];
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    stagedb_catalog_options packs = STAGEDB_CATALOG_OPTIONS_INIT;
    packs.overlays = (const char *const *)&words[3];
    packs.overlay_count = (size_t)count - 3;

    stagedb_error error;
    stagedb_replay *replay = NULL;
    stagedb_catalog *catalog = NULL;
    stagedb_stage *stage = NULL;
    bool is_verified = stagedb_replay_read(bytes, size, NULL, &replay, &error) == STAGEDB_OK &&
                       stagedb_catalog_open(words[2], &packs, &catalog, &error) == STAGEDB_OK &&
                       open_its_stage(catalog, replay, &stage, &error) == STAGEDB_OK &&
                       stagedb_replay_verify(replay, stage, NULL, NULL, &error) == STAGEDB_OK;
    if (is_verified) {
        const stagedb_replay_info *run = stagedb_replay_describe(replay);
        printf("The run is verified: %s after %.3f s.\n",
               run->outcome == STAGEDB_OUTCOME_GOAL ? "a goal" : "no goal", run->time);
    } else {
        fprintf(stderr, "check_run: %s\n", error.message);
    }
    stagedb_stage_close(stage);
    stagedb_catalog_close(catalog);
    stagedb_replay_destroy(replay);
    return is_verified ? 0 : 1;
}

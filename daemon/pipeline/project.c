/* What every stage depends on: the project's settings and the importer's version. */
#include "daemon/pipeline/project.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/program/file.h"
#include "base/program/path.h"
#include "daemon/pipeline/names.h"
#include "daemon/pipeline/stamp.h"
#include "daemon/pipeline/survey.h"
#include "daemon/pipeline/work.h"

static const char *const PROJECT_NAMES[] = {PROJECT_FILE_NAME, "stagedb.yml"};

/* Through a link too, wherever it leads: no stage or stranger chose this name. */
static const char *find_project_file(arena *memory, const char *root) {
    for (size_t i = 0; i < COUNT_OF(PROJECT_NAMES); i++) {
        reference found = reference_resolve(memory, root, "", PROJECT_NAMES[i]);
        if (stamp_of_path(path_join(memory, root, found.path)) != STAMP_ABSENT) {
            return found.path;
        }
    }
    return NULL;
}

const char *project_read(arena *memory, const char *root, project_config *project,
                         diagnostics *problems, content_hash *digest) {
    *project = project_config_default();
    const char *path = find_project_file(memory, root);
    if (path == NULL) {
        return NULL;
    }
    buffer contents;
    stagedb_error error;
    if (file_read(memory, path_join(memory, root, path), CONFIG_MOST_BYTES, &contents, &error) !=
        STAGEDB_OK) {
        diagnostics_add(problems, CODE_FILE_UNREADABLE, path, (text_position){0}, "%s",
                        error.message);
        return path;
    }
    project_config_read(memory, path, contents.bytes, contents.size, project, problems);
    if (digest != NULL) {
        *digest = hash_content(contents.bytes, contents.size);
    }
    return path;
}

stagedb_status importer_version_ask(sync_state *sync, child *question, stagedb_error *error) {
    const char *program = path_of_sibling_program(sync->memory, IMPORTER_NAME);
    /* Upgrading any library, assimp among them, rewrites the loader's cache. */
    int64_t stamp = stamp_of_path(program) ^ stamp_of_path("/etc/ld.so.cache");
    if (stamp == sync->line->importer_stamp && sync->line->importer_version.text[0] != '\0') {
        return STAGEDB_OK;
    }
    sync->line->importer_stamp = stamp;
    sync->line->importer_version = (content_hash){0};
    const child_options options = {.program = program,
                                   .arguments = (const char *[]){"--version"},
                                   .argument_count = 1,
                                   .seconds = 60};
    return child_start(&options, question, error);
}

stagedb_status importer_version_hear(sync_state *sync, child *question, stagedb_error *error) {
    if (question->id == 0) {
        return STAGEDB_OK;
    }
    while (!child_collect(sync->memory, question)) {
        children_wait(&question, 1, 1);
    }
    if (question->exit_status != 0) {
        return ERROR_SET(error, STAGEDB_ERROR_IO, IMPORTER_NAME, "it does not start: %s",
                         question->last_words);
    }
    sync->line->importer_version = hash_content(question->output.bytes, question->output.size);
    return STAGEDB_OK;
}

static bool project_file_is_settled(sync_state *sync) {
    bool has_failed = sync->project_problems.error_count > 0;
    bool settled =
        sync->project_path == NULL || file_confirm_settled(sync, sync->project_path, has_failed);
    for (size_t i = 0; i < COUNT_OF(PROJECT_NAMES); i++) {
        settled = file_confirm_settled(sync, PROJECT_NAMES[i], has_failed) && settled;
    }
    return settled;
}

static content_hash import_context_of(const sync_state *sync) {
    const project_limits *limits = &sync->project.limits;
    return hash_text(text_format(
        sync->memory, "%s %d %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64,
        sync->line->importer_version.text, (int)sync->project.target, limits->file_bytes,
        limits->triangles, limits->objects, limits->depth, limits->triangle_budget));
}

bool project_load(sync_state *sync) {
    content_hash digest = {0};
    sync->project_problems.memory = sync->memory;
    sync->project_path =
        project_read(sync->memory, sync->root, &sync->project, &sync->project_problems, &digest);
    if (!project_file_is_settled(sync)) {
        return false;
    }
    sync->import_context = import_context_of(sync);

    const char *context =
        text_format(sync->memory, "%s %s %zu %s", STAGEDB_VERSION, sync->import_context.text,
                    sync->project_problems.error_count, digest.text);
    if (!text_equal(context, ledger_get_fact(sync->db, "context", sync->memory))) {
        ledger_set_fact(sync->db, "context", context);
        survey_wake_all(sync);
    }
    return true;
}

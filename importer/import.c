/* The list of steps that turns a request into a blob. */
#include "importer/import.h"

#include "importer/bake/bake.h"
#include "importer/bake/mask/silhouette.h"
#include "importer/bake/solid/hull.h"
#include "importer/blob/blob_write.h"
#include "importer/checks/checks.h"
#include "importer/formats/model.h"
#include "importer/steps/steps.h"
#include "views/image.h"

static void read_settings(import_job *job) {
    diagnostics problems = {.memory = job->memory};
    settings_parse(job->memory, job->request->settings, "", &job->settings, &problems);
    import_report_all(job, ANCHOR_CONFIG, &problems);
    job->scene.time_limit = (float)CONFIG_OR(job->settings.time_limit, 0);
}

static void add_blob(import_job *job) {
    blob written;
    stagedb_error error;
    if (blob_write(job->memory, &job->scene, &written, &error) == STAGEDB_OK) {
        import_add_output(job, ARTIFACT_BLOB, written.bytes, written.size, "stage");
    } else if (error.status == STAGEDB_ERROR_MEMORY) {
        memory_exhausted();
    } else {
        import_report(job, CODE_MODEL_TOO_LARGE, place_of_stage(job), "%s", error.message);
    }
}

typedef struct import_step {
    void (*run)(import_job *job);
    /* It can run after an error in the step before, so a designer learns of both at once. */
    bool joins_previous;
} import_step;

static const import_step steps[] = {
    {.run = read_settings},
    {.run = add_models},
    {.run = add_script, .joins_previous = true},
    {.run = check_take},
    {.run = add_markers, .joins_previous = true},
    {.run = lend_meshes, .joins_previous = true},
    {.run = add_masks, .joins_previous = true},
    {.run = link_parents, .joins_previous = true},
    {.run = check_words, .joins_previous = true},
    {.run = resolve_options, .joins_previous = true},
    {.run = order_objects},
    {.run = hand_to_stand_ins},
    {.run = apply_options},
    {.run = bake_objects},
    {.run = add_mechanics},
    {.run = add_actions},
    {.run = check_scene},
    {.run = add_blob},
    {.run = check_playability},
    {.run = add_thumbnail},
};

import_job *import_run(arena *memory, const import_request *request) {
    import_job *job = ARENA_NEW(memory, import_job, 1);
    job->memory = memory;
    job->request = request;
    job->scene = (scene){.memory = memory, .frame = request->target};
    for (size_t i = 0; i < COUNT_OF(steps) && (!job->failed || steps[i].joins_previous); i++) {
        steps[i].run(job);
    }
    problem_log_tell(memory, &job->problems, &job->result);
    return job;
}

const char *import_libraries(arena *memory) {
    return text_format(memory, "%s qhull %s geos %s %s", model_libraries(memory),
                       hull_library_version(), silhouette_library_version(),
                       image_library_versions(memory));
}

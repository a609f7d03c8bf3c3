/* Runs the importer within a test. */
#include "tests/support/importing.h"

#include "base/program/path.h"
#include "config/files/project_config.h"
#include "config/files/stage_config.h"
#include "runtime/pose/animation.h"
#include "tests/support/scratch.h"

import_request import_request_for(arena *memory, const char *models, const char *config,
                                  stagedb_frame target) {
    stage_config read;
    diagnostics problems = {.memory = memory};
    if (!stage_config_read(memory, "stage.yaml", config, strlen(config), &read, &problems)) {
        give_up("the config is bad: %s", problems.list.items[0].message);
    }
    project_config project = project_config_default();
    import_request request = {
        .root = path_real(memory, "."),
        .output = "output",
        .folder = "",
        .settings = read.settings_text,
        .target = target,
        .limits = {project.limits.file_bytes, project.limits.triangles, project.limits.objects,
                   project.limits.depth, 0},
    };
    char *rest = text_copy(memory, models);
    while (rest != NULL && *rest != '\0') {
        ARRAY_PUSH(memory, &request.models, strsep(&rest, " "));
    }
    return request;
}

import_job *import_stage(arena *memory, const char *models, const char *config) {
    import_request *request = ARENA_NEW(memory, import_request, 1);
    *request = import_request_for(memory, models, config, STAGEDB_FRAME_BLENDER);
    return import_run(memory, request);
}

const char *import_problems_text(const import_job *job) {
    buffer text = {0};
    buffer_append(job->memory, &text, "", 0);
    for (size_t i = 0; i < job->result.problems.count; i++) {
        const import_problem *problem = &job->result.problems.items[i];
        if (problem->code == CODE_SPAWN_MISSING || problem->code == CODE_GOAL_MISSING ||
            problem->code == CODE_TEXTURE_NOT_DRAWN) {
            continue;
        }
        buffer_format(job->memory, &text, "%d: %s [%s]\n", problem->anchor, problem->message,
                      diagnostic_code_text(problem->code));
    }
    return text.bytes;
}

const char *import_blob_name(const import_job *job) {
    for (size_t i = 0; i < job->outputs.entries.count; i++) {
        const output_file *file = job->outputs.entries.items[i].value;
        if (file->artifact.kind == ARTIFACT_BLOB) {
            return file->artifact.name;
        }
    }
    give_up("there is no blob: %s", import_problems_text(job));
}

const scene_object *import_object(const import_job *job, const char *name) {
    for (size_t i = 0; i < job->scene.objects.count && !job->failed; i++) {
        if (text_equal(job->scene.objects.items[i].name, name)) {
            return &job->scene.objects.items[i];
        }
    }
    give_up("there is no object called %s: %s", name, import_problems_text(job));
}

static affine world_at(const scene *stage, const scene_object *object, double seconds) {
    stagedb_transform local = object->local;
    if (seconds >= 0 && object->keys.count > 0) {
        stagedb_object moving = {.loop = object->loop,
                                 .keys = object->keys.items,
                                 .duration = object->keys.items[object->keys.count - 1].time,
                                 .key_count = (uint32_t)object->keys.count};
        local = animation_sample(&moving, seconds, &(uint32_t){0});
    }
    affine parent = object->parent != STAGEDB_NONE
                        ? world_at(stage, &stage->objects.items[object->parent], seconds)
                        : affine_identity();
    return affine_multiply(parent, affine_from_transform(&local));
}

affine import_world_at(const import_job *job, const char *name, double seconds) {
    return world_at(&job->scene, import_object(job, name), seconds);
}

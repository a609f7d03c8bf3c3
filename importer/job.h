/* What the steps of an import share. */
#ifndef IMPORTER_JOB_H
#define IMPORTER_JOB_H

#include "base/program/map.h"
#include "config/files/settings.h"
#include "importer/problems.h"
#include "importer/scene.h"
#include "protocol/protocol.h"

/* Where something came from, and so where its problems are reported. */
typedef struct import_place {
    int anchor;
    text_position position;
} import_place;

/* What the steps know about an object beyond what its blob will hold. */
typedef struct object_notes {
    import_place place;
    config_text parent;     /* as the config names it */
    object_options options; /* all of them, once resolve_options has run */
    /* Whether it is a collider that stands in for another object, and for which. */
    bool stands_in;
    uint32_t principal;
    bool has_stand_ins; /* so by default it has no collider itself */
    float size;         /* as in model_node */
} object_notes;

typedef struct output_file {
    import_artifact artifact;
    const void *bytes;
    size_t size;
} output_file;

typedef struct import_job {
    arena *memory;
    const import_request *request;
    stage_settings settings;

    scene scene;
    ARRAY(object_notes) notes;      /* one for each of the scene's objects */
    ARRAY(object_options) surfaces; /* what each of the models' materials says of its own */
    uint64_t triangle_count;        /* of the models so far, counting every instance */
    map take_names;                 /* every name that the config's `take` could have */

    import_result result; /* its artifacts are listed once the outputs are written */
    map inputs;           /* "anchor written" to what inputs_read gave */
    map outputs;          /* of output_files, each once */
    problem_log problems; /* they join the result after the last step */
    uint32_t problem_counts[CODE_COUNT];
    bool failed;
} import_job;

static inline import_place place_in_model(int anchor) {
    return (import_place){.anchor = anchor};
}

static inline import_place place_in_config(config_origin origin) {
    return (import_place){ANCHOR_CONFIG, origin.position};
}

/* For a problem of the stage as a whole: its one model, or else its config. */
static inline import_place place_of_stage(const import_job *job) {
    return (import_place){.anchor = job->request->models.count == 1 ? 0 : ANCHOR_CONFIG};
}

/* Where one of an object's options was set: in the config, or else in its model. */
import_place place_of_option(const import_job *job, uint32_t object, config_origin option);

/* A message names objects, and references as they were written, but never the stage's own files.
 * Warnings of one cause merge, as problems.h says. Gives false, so that a failure is one `return
 * import_report(...)`. */
bool import_report(import_job *job, diagnostic_code code, import_place place, const char *format,
                   ...) PRINTF_LIKE(4, 5);

/* Reports what a call into config/ found. */
void import_report_all(import_job *job, int anchor, const diagnostics *problems);

/* Gives false, having reported it, where `amount` of `what` (such as "objects") is past a limit. */
bool import_within_limit(import_job *job, import_place place, uint64_t amount, uint64_t limit,
                         const char *what);

/* Both give the index in the scene. */
uint32_t import_add_object(import_job *job, scene_object object, object_notes notes);
uint32_t import_add_mesh(import_job *job, scene_mesh mesh);

/* Adds a file to those that a good import leaves, and gives its name. The bytes are not copied. */
const char *import_add_output(import_job *job, artifact_kind kind, const void *bytes, size_t size,
                              const char *extension);

/* Every object's transform at rest, once the objects are in order. */
stagedb_transform *import_world_transforms(const import_job *job, arena *memory);

#endif

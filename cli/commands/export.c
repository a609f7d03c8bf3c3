/* stagedb export */
#include "base/program/file.h"
#include "base/program/path.h"
#include "cli/catalog.h"
#include "views/obj.h"

typedef struct export_format {
    const char *extension;
    buffer (*encode)(const invocation *call, const stagedb_pose *pose);
} export_format;

static buffer encode_obj(const invocation *call, const stagedb_pose *pose) {
    return obj_encode(call->memory, pose, option_given(call, "parts"));
}

static const export_format formats[] = {
    {"obj", encode_obj},
};

/* A name without an extension, such as /dev/stdout, gets the first format. */
static const export_format *find_format(const char *path) {
    const char *extension = path_extension(path);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (extension[0] == '\0' || text_equal_ignoring_case(extension, formats[i].extension)) {
            return &formats[i];
        }
    }
    return NULL;
}

static exit_status refuse_format(const invocation *call, const char *path) {
    buffer known = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        buffer_format(call->memory, &known, "%s.%s", i > 0 ? " or " : "", formats[i].extension);
    }
    return command_misused(call, "cannot export to '%s': the name must end in %s", path,
                           known.bytes);
}

static stagedb_status export_stage(const invocation *call, const stagedb_stage *stage,
                                   const export_format *format, const char *path,
                                   stagedb_error *error) {
    stagedb_pose *pose = NULL;
    stagedb_status status = stagedb_stage_verify(stage, error);
    if (status == STAGEDB_OK) {
        status = stagedb_pose_create(stage, NULL, &pose, error);
    }
    if (status != STAGEDB_OK) {
        return status;
    }
    if (option_given(call, "time")) {
        stagedb_pose_set_time(pose, option_number(call, "time", 0));
    }
    buffer contents = format->encode(call, pose);
    stagedb_pose_destroy(pose);
    return file_replace(path, contents.bytes, contents.size, error);
}

static exit_status run_export(const invocation *call) {
    const char *path = option_text(call, "output", NULL);
    const export_format *format = find_format(path);
    if (format == NULL) {
        return refuse_format(call, path);
    }
    stagedb_error error;
    opened_stage opened;
    stagedb_status status = command_open_stage(call, call->operands.items[0], &opened, &error);
    if (status == STAGEDB_OK) {
        status = export_stage(call, opened.stage, format, path, &error);
        command_close_stage(&opened);
    }
    return command_finish(status, &error);
}

static const option options[] = {
    {.name = "output",
     .kind = OPTION_PATH,
     .value_name = "FILE",
     .help = "the file to write; its extension chooses the format",
     .letter = 'o',
     .is_required = true},
    {.name = "time",
     .kind = OPTION_NUMBER,
     .value_name = "SECONDS",
     .help = "pose the stage at this time of its take, and not at rest"},
    {.name = "parts", .kind = OPTION_FLAG, .help = "write each convex part or piece by itself"},
};

const command export_command = {
    .name = "export",
    .summary = "write what the game gets of a stage as a model file",
    .description = "An OBJ file has the triangles of every mesh, visible or not, in world space "
                   "and in the target's frame, with an 'o' for each object.",
    .operands = "ID",
    .options = OPTIONS(options),
    .run = run_export,
};

/* stagedb preview */
#include "base/error.h"
#include "base/program/file.h"
#include "base/program/path.h"
#include "cli/ball_options.h"
#include "cli/posed_stage.h"
#include "cli/solving.h"
#include "daemon/console.h"
#include "daemon/solve/playback.h"
#include "views/picture/picture.h"

enum {
    DEFAULT_WIDTH = 4 * THUMBNAIL_WIDTH,
};

static bool read_background(const invocation *call, int *background) {
    return background_read(option_text(call, "background", "sky"), background);
}

/* A step is a teleport if it is longer than the ball's speeds and its size explain. */
static bool has_rolled(const stagedb_ball_state *from, const stagedb_ball_state *to) {
    float speeds = vec3_length(from->velocity) + vec3_length(to->velocity);
    return vec3_length(vec3_subtract(to->position, from->position)) <=
           speeds * (float)(to->time - from->time) + 2 * to->radius;
}

static stagedb_status trace_replay(arena *memory, buffer file, const stagedb_stage *stage,
                                   ball_trail *trail, stagedb_error *error) {
    stagedb_replay_rules rules = STAGEDB_REPLAY_RULES_INIT;
    rules.allows_any = true;
    stagedb_replay *replay = NULL;
    ball_states states = {0};
    stagedb_status status = stagedb_replay_read(file.bytes, file.size, NULL, &replay, error);
    if (status == STAGEDB_OK) {
        status = stagedb_replay_verify(replay, stage, &rules, NULL, error);
    }
    if (status == STAGEDB_OK) {
        status = playback_states(memory, replay, stage, &states, error);
    }
    for (size_t i = 0; i < states.count; i++) {
        bool is_joined = i > 0 && has_rolled(&states.items[i - 1], &states.items[i]);
        ARRAY_PUSH(memory, &trail->path, (trail_point){states.items[i].position, is_joined});
    }
    stagedb_replay_destroy(replay);
    return status;
}

static stagedb_status trace_file(const invocation *call, const stagedb_stage *stage,
                                 ball_trail *trail, stagedb_error *error) {
    const char *path = option_text(call, "replay", NULL);
    buffer file;
    stagedb_error cause;
    stagedb_status status = file_read(call->memory, path, STAGEDB_REPLAY_MOST_BYTES, &file, &cause);
    if (status == STAGEDB_OK) {
        status = trace_replay(call->memory, file, stage, trail, &cause);
    }
    return status == STAGEDB_OK ? status : ERROR_SET(error, status, path, "%s", cause.message);
}

typedef struct solution_tracer {
    arena *memory;
    ball_trail *trail;
    stagedb_error *error;
    stagedb_status status;
} solution_tracer;

static void trace_solution(void *user, const search_job *job) {
    solution_tracer *tracer = user;
    const solution *found = &job->found;
    arena *memory = tracer->memory;
    tracer->status = job->failure.status;
    if (tracer->status != STAGEDB_OK) {
        *tracer->error = job->failure;
    } else if (found->kind == SOLUTION_FOUND) {
        tracer->status =
            trace_replay(memory, found->replay, job->stage, tracer->trail, tracer->error);
    } else {
        notice_print(
            text_format(memory, "not solved: %s", solution_explain(memory, found, job->stage)));
    }
    if (tracer->status == STAGEDB_OK && found->kind == SOLUTION_NOT_FOUND) {
        vec3 *points = ARENA_NEW(memory, vec3, found->reached_count + 1);
        memcpy(points, found->reached, found->reached_count * sizeof *points);
        points[found->reached_count] = found->nearest;
        *tracer->trail =
            (ball_trail){.reached = points, found->reached_count, &points[found->reached_count]};
    }
}

static stagedb_status find_trail(const invocation *call, const opened_stage *opened,
                                 ball_trail *trail, stagedb_error *error) {
    if (option_given(call, "replay")) {
        return trace_file(call, opened->stage, trail, error);
    }
    solution_tracer tracer = {call->memory, trail, error, STAGEDB_OK};
    const stagedb_entry *entry = opened->entry;
    if (option_given(call, "solve")) {
        command_solve(call, (entry_list){&entry, .count = 1}, trace_solution, &tracer);
    }
    return tracer.status;
}

static stagedb_status encode_png(const invocation *call, const opened_stage *opened,
                                 const stagedb_pose *pose, buffer *contents, stagedb_error *error) {
    stored_textures textures = {opened->catalog, error, STAGEDB_OK};
    text_list undrawn = {0};
    picture_options wanted = {
        .style = picture_style_sized(option_integer(call, "width", 0),
                                     option_integer(call, "height", 0), DEFAULT_WIDTH),
        .read_texture = stored_textures_read,
        .user = &textures,
        .colliders = option_given(call, "colliders"),
        .parts = option_given(call, "parts"),
        .tree_boxes = option_given(call, "bvh"),
        .tree_depth = (uint32_t)option_integer(call, "bvh", 0),
        .undrawn = &undrawn,
    };
    read_background(call, &wanted.style.background);
    stagedb_status status = find_trail(call, opened, &wanted.trail, error);
    if (status != STAGEDB_OK) {
        return status;
    }
    picture drawn = picture_draw(call->memory, pose, &wanted);
    for (size_t i = 0; i < undrawn.count && textures.status == STAGEDB_OK; i++) {
        notice_print(
            text_format(call->memory, "warning: " UNDRAWN_TEXTURE_FORMAT, undrawn.items[i]));
    }
    *contents = png_encode(call->memory, &drawn, true);
    return textures.status;
}

static exit_status run_preview(const invocation *call) {
    const char *path = option_text(call, "output", NULL);
    const char *extension = path_extension(path);
    if (extension[0] != '\0' && !text_equal_ignoring_case(extension, "png")) {
        return command_misused(call, "cannot draw into '%s': the name must end in .png", path);
    }
    int background = 0;
    if (!read_background(call, &background)) {
        return command_misused(call, "--background must be %s", BACKGROUND_CHOICES);
    }
    bool steers_search = any_ball_option_given(call) || option_given(call, "physics") ||
                         option_given(call, "effort");
    if (option_given(call, "solve") ? option_given(call, "replay") : steers_search) {
        return command_misused(call, "give --replay, or else --solve with any effort and ball");
    }
    return command_write_stage(call, encode_png);
}

static const option options[] = {
    {"output", OPTION_PATH, "FILE", "the PNG file to write", .letter = 'o', .is_required = true,
     .writes = OUTPUT_PICTURE},
    {"width", OPTION_INTEGER, "PIXELS", "the picture's width; the default is 1280",
     .minimum = PICTURE_SHORTEST_SIDE, .maximum = PICTURE_LONGEST_SIDE},
    {"height", OPTION_INTEGER, "PIXELS", "its height; the default is 9/16 of the width",
     .minimum = PICTURE_SHORTEST_SIDE, .maximum = PICTURE_LONGEST_SIDE},
    {"background", OPTION_TEXT, "COLOUR",
     .help = "sky, which is the default, transparent or RRGGBB"},
    TIME_OPTION,
    {"colliders", OPTION_FLAG, .help = "draw what a ball touches, and not what a player sees"},
    {"parts", OPTION_FLAG, .help = "give each convex part or piece a colour of its own"},
    {"bvh", OPTION_INTEGER, "DEPTH", "outline the boxes at this depth of each collider's tree",
     .minimum = 0, .maximum = 64},
    {"replay", OPTION_PATH, "FILE", .help = "draw the path of this run"},
    {"solve", OPTION_FLAG,
     .help = "draw the path that 'stagedb solve' finds, or else all that it reached"},
    EFFORT_OPTION,
};

const command preview_command = {
    .name = "preview",
    .summary = "draw a picture of a stage",
    .description =
        "A green pin marks each spawn, and a chequered flag each goal. A collectable "
        "with no mesh to show is a gold coin. Colliders are grey where "
        "they stand still, orange where they move and violet with a role of the game's own. "
        "Goals are red, collectables yellow, sensors cyan and fall-out volumes purple. "
        "A path goes from yellow to pink. Blue dots are what a search reached, and a pink ring "
        "is where it came nearest to a goal.",
    .operands = "ID",
    .options = OPTIONS(options),
    .shared_options = OPTIONS(ball_options),
    .run = run_preview,
};

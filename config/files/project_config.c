/* The project's settings. */
#include "config/files/project_config.h"

#include <string.h>

#include "base/program/path.h"
#include "config/files/shared_types.h"
#include "config/schema/read.h"
#include "config/syntax/parse.h"

enum {
    MOST_LIST_ITEMS = 10000,
};

#define MEGABYTE ((uint64_t)1 << 20)
#define GIGABYTE ((uint64_t)1 << 30)
#define SIZE(from) (&(const config_type){TYPE_BYTES, .least = (from), .most = 0x1p50})

typedef struct written_limits {
    config_origin origin;
    config_integer file_size, triangles, objects, depth, triangle_budget, import_memory;
    config_number import_seconds;
} written_limits;

typedef struct written_cache {
    config_origin origin;
    config_integer size;
    config_number grace_seconds;
} written_cache;

typedef struct written_thumbnails {
    config_origin origin;
    config_integer width, height;
    config_text background;
} written_thumbnails;

typedef struct written_solve {
    config_origin origin;
    config_integer enabled, effort;
} written_solve;

typedef struct written_project {
    config_origin origin;
    config_integer target, mod;
    config_texts ignore, silence;
    struct {
        config_origin origin;
        ARRAY(config_integer) list;
    } formats;
    vocabulary words;
    struct {
        config_origin origin;
        ARRAY(stage_defaults) list;
    } defaults;
    written_limits limits;
    written_cache cache;
    written_thumbnails thumbnails;
    written_solve solve;
} written_project;

static bool check_warning_code(config_reader *reader, const char *key, void *value) {
    const config_text *written = value;
    diagnostic_code code = 0;
    if (diagnostic_code_find(written->value, &code)) {
        return diagnostic_code_severity(code) == SEVERITY_WARNING ||
               reader_report(reader, CODE_BAD_VALUE, written->origin.position,
                             "'%s' is an error, and '%s' takes only warnings", written->value, key);
    }
    const char *warnings[CODE_COUNT];
    size_t count = 0;
    for (code = 0; code < CODE_COUNT; code++) {
        if (diagnostic_code_severity(code) == SEVERITY_WARNING) {
            warnings[count++] = diagnostic_code_text(code);
        }
    }
    return reader_report(reader, CODE_BAD_VALUE, written->origin.position,
                         "no warning has the code '%s'%s", reader_excerpt(reader, written->value),
                         text_did_you_mean(reader->memory, written->value, warnings, count));
}

static const config_type code_type = {TYPE_TEXT, .check = check_warning_code};
static const config_type codes_type = {TYPE_LIST, .item = &code_type, .most = MOST_LIST_ITEMS,
                                       .has_shorthand = true};
static const config_type globs_type = {TYPE_LIST, .item = &path_type, .most = MOST_LIST_ITEMS,
                                       .has_shorthand = true};

static const char *const further_formats[] = {"blend", "dae", "3ds", "ply", "stl", NULL};
static const config_type format_type = {TYPE_CHOICE, .choices = further_formats};
static const config_type formats_type = {TYPE_LIST, .item = &format_type, .most = MOST_LIST_ITEMS,
                                         .has_shorthand = true};

static const config_key limit_keys[] = {
    {KEY(written_limits, file_size), SIZE(1), "The largest model, texture or picture to read."},
    {KEY(written_limits, triangles), INTEGER(1, 1e9),
     "The most triangles in a stage, counting every instance."},
    {KEY(written_limits, objects), INTEGER(1, 1e8), "The most objects in a stage."},
    {KEY(written_limits, depth), INTEGER(1, 10000), "The longest chain of parents."},
    {KEY(written_limits, triangle_budget), INTEGER(0, 1e9),
     "A stage with more triangles gets a warning; 0 for no budget."},
    {KEY(written_limits, import_seconds), NUMBER(0.001, 1e6), "How long one import may take."},
    {KEY(written_limits, import_memory), SIZE(MEGABYTE), "How much memory one import may take."},
    {0},
};

static const config_key cache_keys[] = {
    {KEY(written_cache, size), SIZE(0), "How much to keep of what no stage uses any more."},
    {KEY(written_cache, grace_seconds), NUMBER(0, 1e9), "How long such files stay in any case."},
    {0},
};

static bool check_background(config_reader *reader, const char *key, void *value) {
    const config_text *written = value;
    int background = 0;
    return background_read(written->value, &background) ||
           reader_report(reader, CODE_BAD_VALUE, written->origin.position,
                         "'%s' must be " BACKGROUND_CHOICES ", not '%s'", key,
                         reader_excerpt(reader, written->value));
}

static const config_type side_type = {TYPE_INTEGER, .least = PICTURE_SHORTEST_SIDE,
                                      .most = PICTURE_LONGEST_SIDE};
static const config_type background_type = {TYPE_TEXT, .check = check_background};

static const config_key thumbnail_keys[] = {
    {KEY(written_thumbnails, width), &side_type, "In pixels. One side alone keeps 16 to 9."},
    {KEY(written_thumbnails, height), &side_type, "In pixels. One side alone keeps 16 to 9."},
    {KEY(written_thumbnails, background), &background_type, "One of " BACKGROUND_CHOICES "."},
    {0},
};

static const config_key default_keys[] = {
    {GROUP(stage_defaults, config, &stage_config_type)},
    {0},
};

static const config_type defaults_type = {
    TYPE_NAMED_LIST, .item = RECORD(stage_defaults, default_keys), .most = MOST_DEFAULTS};

static const config_key solve_keys[] = {
    {KEY(written_solve, enabled), &(const config_type){.kind = TYPE_FLAG},
     "Whether to search. Giving an effort turns it on."},
    {KEY(written_solve, effort), INTEGER(1, 1e12), "The steps to spend on each stage."},
    {0},
};
static const config_type solve_type = {TYPE_RECORD, .size = sizeof(written_solve),
                                       .keys = solve_keys, .has_shorthand = true};

static const config_key project_keys[] = {
    {KEY(written_project, target), &frame_type, "The frame of everything that the game gets.",
     .fallback = "\"unreal\""},
    {KEY(written_project, mod), &(const config_type){.kind = TYPE_FLAG},
     "Whether this folder is laid over another pack, whose stages its courses may name."},
    {KEY(written_project, formats), &formats_type,
     "Further kinds of model file that are stages without a config to name them."},
    {KEY(written_project, ignore), &globs_type, "Globs for files and folders to pass over."},
    {KEY(written_project, silence), &codes_type, "The codes of warnings not to give."},
    {GROUP(written_project, words, &vocabulary_type)},
    {KEY(written_project, defaults), &defaults_type,
     "Keys for all the stages whose path a glob matches. Later globs win, and a stage's own config "
     "wins over all."},
    {KEY(written_project, limits), RECORD(written_limits, limit_keys),
     "What a stage may hold, and what importing it may cost."},
    {KEY(written_project, cache), RECORD(written_cache, cache_keys),
     "What the store keeps of earlier imports."},
    {KEY(written_project, thumbnails), RECORD(written_thumbnails, thumbnail_keys),
     "How each stage's picture is drawn."},
    {KEY(written_project, solve), &solve_type,
     "Whether every build searches each stage for a way to its goal, and a par time."},
    {0},
};

const config_type project_config_type = {TYPE_RECORD, .size = sizeof(written_project),
                                         .keys = project_keys};

project_config project_config_default(void) {
    return (project_config){
        .target = STAGEDB_FRAME_UNREAL,
        .limits =
            {
                .file_bytes = GIGABYTE,
                .triangles = 20000000,
                .objects = 1000000,
                .depth = 256,
                .import_seconds = 300,
                .import_memory_bytes = 8 * GIGABYTE,
            },
        .thumbnails = picture_style_sized(0, 0, THUMBNAIL_WIDTH),
        .cache_bytes = 2 * GIGABYTE,
        .gc_grace_seconds = 600,
    };
}

static void take_count(uint64_t *count, config_integer written) {
    if (written.origin.given) {
        *count = (uint64_t)written.value;
    }
}

static void take_limits(project_limits *limits, const written_limits *written) {
    take_count(&limits->file_bytes, written->file_size);
    take_count(&limits->triangles, written->triangles);
    take_count(&limits->objects, written->objects);
    take_count(&limits->depth, written->depth);
    take_count(&limits->triangle_budget, written->triangle_budget);
    take_count(&limits->import_memory_bytes, written->import_memory);
    limits->import_seconds = CONFIG_OR(written->import_seconds, limits->import_seconds);
}

/* The same glob, for matching from the stage folder down. */
static const char *rooted_glob(arena *memory, const char *glob) {
    const char *slash = strchr(glob, '/');
    if (slash == NULL || slash[1] == '\0') {
        return text_format(memory, "**/%s", glob);
    }
    return slash == glob || text_starts_with(glob, "./") ? slash + 1 : glob;
}

static void take_defaults(config_reader *reader, project_config *project,
                          written_project *written) {
    text_list globs = {0};
    for (size_t i = 0; i < written->defaults.list.count; i++) {
        stage_defaults *entry = &written->defaults.list.items[i];
        entry->config.origin = entry->origin;
        added_objects_check(reader, &entry->config.settings);
        ARRAY_PUSH(reader->memory, &globs, rooted_glob(reader->memory, entry->glob.value));
    }
    project->defaults = written->defaults.list.items;
    project->default_globs = glob_set_create(reader->memory, globs);
}

bool project_config_read(arena *memory, const char *file, const void *bytes, size_t size,
                         project_config *project, diagnostics *problems) {
    config_reader reader = {
        .memory = memory, .file = file, .problems = problems, .is_project = true};
    written_project written;
    type_read_file(&reader, &project_config_type, yaml_tree_parse(&reader, bytes, size), &written);

    *project = project_config_default();
    project->target = (stagedb_frame)CONFIG_OR(written.target, project->target);
    project->words = written.words;
    take_defaults(&reader, project, &written);
    take_limits(&project->limits, &written.limits);
    project->thumbnails =
        picture_style_sized(CONFIG_OR(written.thumbnails.width, 0),
                            CONFIG_OR(written.thumbnails.height, 0), THUMBNAIL_WIDTH);
    background_read(CONFIG_OR(written.thumbnails.background, "sky"),
                    &project->thumbnails.background);
    project->is_mod = CONFIG_OR(written.mod, 0) != 0;
    project->solves = CONFIG_OR(written.solve.enabled, written.solve.effort.origin.given) != 0;
    take_count(&project->solve_effort, written.solve.effort);
    take_count(&project->cache_bytes, written.cache.size);
    project->gc_grace_seconds = CONFIG_OR(written.cache.grace_seconds, project->gc_grace_seconds);
    for (size_t i = 0; i < written.formats.list.count; i++) {
        project->formats |= 1U << written.formats.list.items[i].value;
    }
    text_list ignored = {0};
    for (size_t i = 0; i < written.ignore.list.count; i++) {
        ARRAY_PUSH(memory, &ignored, rooted_glob(memory, written.ignore.list.items[i].value));
    }
    project->ignore = glob_set_create(memory, ignored);
    for (size_t i = 0; i < written.silence.list.count; i++) {
        diagnostic_code code = 0;
        if (diagnostic_code_find(written.silence.list.items[i].value, &code)) {
            project->silenced[code] = true;
        }
    }
    return reader_finish(&reader);
}

bool project_config_ignores(const project_config *project, const char *path) {
    return glob_set_covers_path(&project->ignore, path);
}

void project_config_give_defaults(arena *memory, const project_config *project, const char *path,
                                  const char *plain_path, stage_config *config,
                                  diagnostics *problems) {
    glob_indexes first = {0}, second = {0};
    glob_set_match_path(memory, &project->default_globs, path, &first);
    glob_set_match_path(memory, &project->default_globs, plain_path, &second);
    ARRAY(const stage_config *) chosen = {0};
    for (size_t a = 0, b = 0; a < first.count || b < second.count;) {
        size_t from_first = a < first.count ? first.items[a] : SIZE_MAX;
        size_t from_second = b < second.count ? second.items[b] : SIZE_MAX;
        size_t next = from_first < from_second ? from_first : from_second;
        ARRAY_PUSH(memory, &chosen, &project->defaults[next].config);
        a += from_first == next;
        b += from_second == next;
    }
    stage_config_inherit(memory, path, chosen.items, chosen.count, config, problems);
}

/* Its bit in `formats`, or 0. */
static uint32_t further_format_of(const char *path) {
    for (size_t i = 0; further_formats[i] != NULL; i++) {
        if (text_equal_ignoring_case(path_extension(path), further_formats[i])) {
            return 1U << i;
        }
    }
    return 0;
}

bool path_has_further_format(const char *path) {
    return further_format_of(path) != 0;
}

bool project_config_leaves_out_format(const project_config *project, const char *path) {
    return (further_format_of(path) & ~project->formats) != 0;
}

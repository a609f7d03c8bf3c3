/* The project's settings, stagedb.yaml. */
#ifndef CONFIG_FILES_PROJECT_CONFIG_H
#define CONFIG_FILES_PROJECT_CONFIG_H

#include "base/program/picture_style.h"
#include "config/files/stage_config.h"
#include "config/syntax/glob.h"

typedef struct project_limits {
    uint64_t file_bytes;
    uint64_t triangles;
    uint64_t objects;
    uint64_t depth;
    uint64_t triangle_budget; /* 0 for none */
    double import_seconds;
    uint64_t import_memory_bytes;
} project_limits;

/* An entry of `defaults`. */
typedef struct stage_defaults {
    config_origin origin;
    config_text glob;
    stage_config config;
} stage_defaults;

/* Every field holds its default where the file gives none, or a bad one. */
typedef struct project_config {
    stagedb_frame target;
    bool is_mod;               /* its courses may name stages that it lacks */
    uint32_t formats;          /* see project_config_leaves_out_format */
    glob_set ignore;           /* see project_config_ignores */
    bool silenced[CODE_COUNT]; /* true only for warnings */
    vocabulary words;
    const stage_defaults *defaults;
    glob_set default_globs; /* one for each of those */
    project_limits limits;
    picture_style thumbnails;
    bool solves;             /* every build searches for par times */
    uint64_t solve_effort;   /* 0 for the usual */
    uint64_t cache_bytes;    /* the budget for files in the store that nothing uses */
    double gc_grace_seconds; /* how long such a file stays in any case */
} project_config;

extern const config_type project_config_type;

/* A project without a stagedb.yaml. */
project_config project_config_default(void);

/* As stage_config_read. */
bool project_config_read(arena *memory, const char *file, const void *bytes, size_t size,
                         project_config *project, diagnostics *problems);

/* Whether `ignore` covers a file or folder, given relative to the stage folder. As in .gitignore, a
 * glob without a slash matches at any depth, `*` stops at a slash and `**` does not, and whatever
 * is inside an ignored folder is ignored. */
bool project_config_ignores(const project_config *project, const char *path);

/* Gives a stage's config what `defaults` has for it. A glob is one as in `ignore`, and may match
 * the path of the stage's file or `plain_path`, which is that without the extension. */
void project_config_give_defaults(arena *memory, const project_config *project, const char *path,
                                  const char *plain_path, stage_config *config,
                                  diagnostics *problems);

/* Such files lie about in many folders, so a model in a further format counts only where `formats`
 * lists it or a config's `model` names it. */
bool path_has_further_format(const char *path);
bool project_config_leaves_out_format(const project_config *project, const char *path);

#endif

/* What a file in the stage folder is, going by its name. */
#ifndef DAEMON_PIPELINE_NAMES_H
#define DAEMON_PIPELINE_NAMES_H

#include "base/program/text.h"

#define PROJECT_FILE_NAME "stagedb.yaml"

typedef enum name_role {
    NAME_OTHER, /* a texture, say: it matters only to the stages that refer to it */
    NAME_MODEL,
    NAME_CONFIG,
    NAME_COURSE,
    NAME_PROJECT,
    NAME_ROLLED_OUT_STAGE,
    NAME_ROLLED_OUT_COURSE,
} name_role;

name_role name_role_of(const char *path);

bool name_is_course(const char *path);

/* Hidden files and folders, and what editors and sync tools leave behind. */
bool name_is_passed_over(const char *name);

/* The id of a stage or course that states none: its path without the extensions. */
char *name_default_id(arena *memory, const char *path);

#endif

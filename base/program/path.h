/* Paths as text. Within a stage folder they are relative to it, and "" is the folder itself. */
#ifndef BASE_PROGRAM_PATH_H
#define BASE_PROGRAM_PATH_H

#include "base/program/text.h"

/* Either part may be empty. */
char *path_join(arena *memory, const char *folder, const char *name);

/* For "a/b.course.yaml": "a", "b.course.yaml", "yaml" and "a/b.course". A missing part is "". */
char *path_folder(arena *memory, const char *path);
const char *path_name(const char *path);
const char *path_extension(const char *path);
char *path_without_extension(arena *memory, const char *path);

/* What follows `folder` in `path`: "" for the folder itself, and NULL for a path outside it. */
const char *path_below(const char *folder, const char *path);

/* The absolute path without links, or NULL with errno set. */
char *path_real(arena *memory, const char *path);

/* The path of another of stagedb's executables, which all lie in one folder. */
char *path_of_sibling_program(arena *memory, const char *name);

#endif

/* Building the folder "stages" with the real executable, and looking at the result as a game does.
 */
#ifndef TESTS_SUPPORT_BUILDING_H
#define TESTS_SUPPORT_BUILDING_H

#include "tests/support/fbx_writer.h"
#include "tests/support/scratch.h"

typedef struct build_result {
    int status;
    const char *errors;
    const char *counts; /* those that are not 0, as "1 imported 2 unchanged" */
} build_result;

build_result build_stages(arena *memory);

/* Builds, and gives up unless the counts are these. Gives what was said on stderr. */
const char *build_expecting(arena *memory, const char *counts);

/* The ids in a store, each with its path and any staleness: "a=a.fbx b=b.yaml(stale)". */
const char *stages_in(arena *memory, const char *store);

/* How far above the origin a ray from high up meets a stage of a store, in Blender's metres. */
float floor_height(const char *store, const char *id);

/* Makes a folder "tools" with stagedb and stagedbd, whose importer is a shell script: for each
 * request, which is in the file $request, it runs `prelude` and then the real importer. */
void install_wrapped_importer(arena *memory, const char *prelude);

/* What to put before a command so that it runs without root's power to read everything. */
const char *without_privileges(void);

#endif

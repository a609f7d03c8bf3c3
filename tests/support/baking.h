/* What the suites for baked colliders share. Each bakes one object, "Thing". */
#ifndef TESTS_SUPPORT_BAKING_H
#define TESTS_SUPPORT_BAKING_H

#include <stagedb/stage.h>

#include "tests/support/importing.h"
#include "tests/support/solids.h"
#include "tests/support/suite.h"

/* Imports thing.fbx with these options, which are the inside of a YAML flow mapping. */
import_job *bake_thing(arena *memory, const char *options, stagedb_frame target);

/* Writes thing.fbx first, and imports it into Blender's frame. */
import_job *bake_mesh(arena *memory, const fbx_mesh *mesh, const char *options);

/* The caller closes it. */
stagedb_stage *open_baked_stage(const import_job *job);

static inline const scene_object *thing_of(const import_job *job) {
    return import_object(job, "Thing");
}

static inline const scene_mesh *mesh_at(const import_job *job, uint32_t mesh) {
    return &job->scene.meshes.items[mesh];
}

/* NULL if every part is closed, faces outwards, is what its record says and has a convex hull
 * around it; or else what is wrong. */
const char *find_flaw_in_parts(const import_job *job);

double volume_of_parts(const import_job *job);

#define assert_parts_sound(job, about)                                                             \
    do {                                                                                           \
        const char *flaw = find_flaw_in_parts(job);                                                \
        ck_assert_msg(flaw == NULL, "%s, for %s", flaw, about);                                    \
    } while (false)

#endif

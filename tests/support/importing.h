/* Runs the importer within a test, on files in the current folder, and looks at its scene. */
#ifndef TESTS_SUPPORT_IMPORTING_H
#define TESTS_SUPPORT_IMPORTING_H

#include "importer/geometry/affine.h"
#include "importer/import.h"

/* With the default limits. `models` has spaces between its names, and `config` is a stage's YAML.
 */
import_request import_request_for(arena *memory, const char *models, const char *config,
                                  stagedb_frame target);

/* Imports into Blender's frame, which is that of the fixtures. */
import_job *import_stage(arena *memory, const char *models, const char *config);

/* A line for each: "ANCHOR: message [code]". As of a model without a config, a missing spawn or
 * goal is not told. Nor is a texture that cannot be drawn, as fixtures have words for pixels. */
const char *import_problems_text(const import_job *job);

/* The blob's name, which is its hash. These give up where there is no such thing. */
const char *import_blob_name(const import_job *job);
const scene_object *import_object(const import_job *job, const char *name);

/* An object's transform in the world, at rest or as the runtime moves it. */
#define AT_REST (-1.0)
affine import_world_at(const import_job *job, const char *name, double seconds);

/* Says where, if the two are farther apart than a millimetre. */
#define assert_point_near(got, ...)                                                                \
    ck_assert_msg(triple_length(triple_subtract(got, (triple){{__VA_ARGS__}})) < 1e-3,             \
                  "expected (%s), not (%g, %g, %g)", #__VA_ARGS__, (got).at[0], (got).at[1],       \
                  (got).at[2])

#endif

/* What a stage's import depends on.
 *
 * The input key covers the models' bytes, the settings and the importer. The other files that an
 * import reads are only known once it has run, so its result lists them. Blender's version is
 * listed with those, so that a machine without Blender can still find the result. */
#ifndef DAEMON_PLAN_INPUTS_H
#define DAEMON_PLAN_INPUTS_H

#include "daemon/plan/work.h"
#include "protocol/protocol.h"

/* Hashes the work's models into its input key, or adds an error. `context` stands for the importer
 * and the project's settings that it is given. */
void inputs_compute_key(work *item, content_hash context);

/* The input key, together with the importer's time and memory and the models' stamps. */
content_hash inputs_attempt_key(work *item);

/* Whether the importer read the same models as were hashed for the key. */
bool inputs_match_key(const work *item, const import_result *result);

/* Adds Blender to a new result's inputs, if the work uses it, and the models' names if Blender
 * looked for files by those. */
void inputs_add_blender(work *item, import_result *result);

/* Whether the files that a result read, other than the models, are as they were. */
bool inputs_hold(work *item, const import_result *result);

/* Makes the work depend on the files that a result read. */
void inputs_adopt(work *item, const import_result *result);

#endif

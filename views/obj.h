/* A posed stage as a Wavefront OBJ file, in world space and in the stage's own frame. */
#ifndef VIEWS_OBJ_H
#define VIEWS_OBJ_H

#include <stagedb/pose.h>

#include "base/program/text.h"

/* An `o` for each active object that has a mesh, visible or not. With `by_parts`, an object that
 * has parts gives an `o` for each of those instead. The stage must have been verified. */
buffer obj_encode(arena *memory, const stagedb_pose *pose, bool by_parts);

#endif

/* A scene of what glTF has no direct way to say. */
#ifndef TESTS_SUPPORT_TWISTED_SCENE_H
#define TESTS_SUPPORT_TWISTED_SCENE_H

#include "tests/support/scene_builder.h"

/* Mirrors, shears that stand and that move, flattened objects, and loops of each kind, which end
 * together after 12 seconds. Its numbers are the same in whatever frame. */
scene *build_twisted_scene(arena *memory, stagedb_frame frame);

#endif

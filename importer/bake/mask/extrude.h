/* A flat shape, given a thickness. */
#ifndef IMPORTER_BAKE_MASK_EXTRUDE_H
#define IMPORTER_BAKE_MASK_EXTRUDE_H

#include "importer/bake/mask/silhouette.h"
#include "importer/scene.h"

/* The closed mesh over the shape, from z = -0.5 to 0.5. Its UVs are 1 at `picture_size`. */
scene_mesh extrude(arena *memory, const silhouette *shape, point2 picture_size);

#endif

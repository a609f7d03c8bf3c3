/* The geometry and the poses that collision code gets wrong, the same on every machine. */
#ifndef TESTS_SUPPORT_AWKWARD_SCENE_H
#define TESTS_SUPPORT_AWKWARD_SCENE_H

#include "tests/support/level_builder.h"
#include "tests/support/scene_builder.h"

typedef enum mesh_kind {
    MESH_LEVEL,
    MESH_SOUP,
    MESH_SLIVERS,
    MESH_DEGENERATE, /* lines and points among ordinary triangles */
    MESH_COINCIDENT, /* the same few triangles many times over, both ways round */
    MESH_FLAT,
    MESH_FAR_AWAY,    /* 20 km from its own origin */
    MESH_MIXED_SIZES, /* triangles of centimetres beside one of kilometres */
    MESH_KIND_COUNT,
} mesh_kind;

typedef enum pose_kind {
    POSE_IDENTITY,
    POSE_TURNED,
    POSE_MIRRORED,
    POSE_STRETCHED,
    POSE_SHEARED,
    POSE_FLATTENED, /* to a plane */
    POSE_VANISHED,  /* to a point */
    POSE_FAR_AWAY,
    POSE_KIND_COUNT,
} pose_kind;

/* Of about 150 triangles. Gives the mesh's index. */
uint32_t build_awkward_mesh(scene *source, mesh_kind kind, random_source *random);

stagedb_transform awkward_transform(pose_kind kind, random_source *random);

/* Adds an object in each kind of pose, in the order of pose_kind. */
void build_awkward_objects(scene *source, uint32_t mesh, random_source *random);

#endif

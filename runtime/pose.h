/* The inside of a pose, for the rest of the runtime. */
#ifndef RUNTIME_POSE_H
#define RUNTIME_POSE_H

#include <stagedb/pose.h>

#include "runtime/stage.h"

typedef struct pose_object {
    stagedb_transform world;
    stagedb_transform local;
    bool is_mirrored; /* of `world` */
    bool is_active;   /* queries pass over an object that is not */
    bool is_present;  /* it would be active if it were whole */
    bool is_overridden, is_switched_off, is_broken;
} pose_object;

struct stagedb_pose {
    const stagedb_stage *stage;
    stagedb_allocator allocator;
    pose_object *objects; /* one for each of the stage's, fragments included */

    bool is_at_rest;
    double time;

    uint32_t animated_count;
    uint32_t *animated; /* the objects that time moves, in ascending order */
    uint32_t *subtree;  /* room to list every object */

    struct object_tree *tree; /* runtime/collision/ keeps it over the objects' world boxes */
};

#endif

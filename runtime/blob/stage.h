/* The inside of an open stage, for the rest of the runtime. All of it was checked on opening, apart
 * from the contents of the arrays and collider blocks that it points to. */
#ifndef RUNTIME_BLOB_STAGE_H
#define RUNTIME_BLOB_STAGE_H

#include <stagedb/actions.h>

#include "base/allocator.h"
#include "runtime/blob/file_mapping.h"
#include "runtime/collision/collider.h"

struct blob_reader;

typedef struct stage_object {
    stagedb_object record;
    const collider *collider; /* NULL where there is none */
    uint32_t first_part, first_property;
    uint32_t first_child, next_sibling; /* or STAGEDB_NONE */

    uint32_t hull_material; /* what a convex collider feels like, or STAGEDB_NONE */
    uint32_t tree_size;     /* itself and all below it */
    /* Whether it bears on a run, and so on the gameplay hash. Those that do are ranked as if there
     * were no others, which get STAGEDB_NONE. */
    uint32_t rank;
    bool counts;
    bool is_timed;          /* it has keys, whose clock is not simply the stage's time */
    bool is_in_timed_group; /* an action times it, or an object above it, which has no keys */
    double pace;            /* seconds of its keys for each one that its clock runs */
} stage_object;

typedef struct material_surface {
    uint32_t given; /* a bit for each object_value */
    stagedb_surface values;
} material_surface;

struct stagedb_stage {
    arena memory;         /* holds all of it, this struct too */
    file_mapping mapping; /* empty if it was opened from memory */
    const char *path;     /* for messages; NULL if it was opened from memory */
    const void *bytes;
    size_t size;
    stagedb_stage_options options;

    stagedb_stage_info info;
    uint32_t object_count; /* with the fragments */
    stage_object *objects;
    uint32_t counting_count, animated_count;
    uint32_t *animated;         /* the objects that time moves, in ascending order */
    const uint32_t *neighbours; /* every object once, for collision_world_finish; or NULL */
    stagedb_mesh *meshes;
    collider *colliders;      /* one for each mesh; zeroed where nothing collides with it */
    uint32_t *main_materials; /* of each mesh: the one with the longest run of triangles */
    stagedb_material *materials;
    uint32_t part_count;
    stagedb_part *parts;
    stagedb_property *properties;

    material_surface *surfaces; /* one for each material; NULL if none has any */
    stagedb_action *actions;
    bool has_mechanics; /* something that counts in it is unknown to physics 1 */
};

/* Fills in a stage that has its allocator and bytes, up to stage_read_mechanics. False if there is
 * no memory. After that, or a fault of the reader's, the stage can only be closed. */
bool stage_read_tables(struct blob_reader *reader, stagedb_stage *stage);

/* Whether an object is felt, or is a marker. One that is neither can still carry one that is. */
static inline bool object_takes_part(const stage_object *object) {
    return object->collider != NULL || object->record.role != STAGEDB_ROLE_SOLID;
}

/* Notes that an object counts, and so do those that carry it. */
static inline void stage_count_object(stagedb_stage *stage, uint32_t object) {
    while (object != STAGEDB_NONE && !stage->objects[object].counts) {
        stage->objects[object].counts = true;
        stage->counting_count++;
        object = stage->objects[object].record.parent;
    }
}

/* The seconds of its keys after which an object repeats, or stops. */
static inline double object_cycle(const stagedb_object *record) {
    return record->loop == STAGEDB_LOOP_PING_PONG ? 2 * record->duration : record->duration;
}

#endif

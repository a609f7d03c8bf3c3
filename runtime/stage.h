/* The inside of an open stage, for the rest of the runtime. All of it was checked on opening, apart
 * from the contents of the arrays and collider blocks that it points to. */
#ifndef RUNTIME_STAGE_H
#define RUNTIME_STAGE_H

#include <stagedb/stage.h>

/* A collider's bytes: inside the blob, and aligned to STAGEDB_BLOB_ALIGNMENT. */
typedef struct stage_block {
    const void *bytes; /* NULL for an object without a collider */
    size_t size;
} stage_block;

typedef struct stage_object {
    stagedb_object record;
    stage_block collider;
    uint32_t first_part, first_property;
    uint32_t first_child, next_sibling; /* or STAGEDB_NONE */
} stage_object;

struct stagedb_stage {
    stagedb_allocator allocator;
    const unsigned char *bytes;
    size_t size;
    void *mapping; /* the bytes, if they are a mapped file */
    void *copy;    /* an allocation around the bytes, if they had to be aligned */
    char *path;    /* for messages; NULL if opened from memory */

    stagedb_stage_info info;
    uint32_t object_count; /* with the fragments */
    stage_object *objects;
    stagedb_mesh *meshes;
    stagedb_material *materials;
    uint32_t part_count, property_count;
    stagedb_part *parts;
    stagedb_property *properties;
};

#endif

/* A store and the packs that are laid over it, merged into one catalog in memory.
 *
 * There, files have absolute paths, except within the packed details of the first layer's stages.
 * The top half of a stage's key is the index of its layer. */
#ifndef MODELS_CATALOG_LAYERS_H
#define MODELS_CATALOG_LAYERS_H

#include <stagedb/catalog.h>

#include "sql/model.h"

typedef struct layer {
    stagedb_pack pack;
    const char *database_path, *texture_folder;
    database *db;        /* NULL for an overlay that does not open */
    stagedb_cursor seen; /* at the last merge */
} layer;

typedef struct layer_stack {
    layer *items;
    size_t count;
    stagedb_allocator allocator;
} layer_stack;

static inline const layer *layer_of_stage(const layer_stack *layers, int64_t key) {
    uint64_t index = (uint64_t)key >> 32;
    return &layers->items[index < layers->count ? index : 0];
}

/* The layer that has a file such as "textures/HASH.png", looking from `top` down; or NULL. */
const layer *layers_find_file(const layer_stack *layers, size_t top, const char *file);

/* Sets each overlay's error. It fails for the first layer, for want of memory, and where two layers
 * are in different frames. */
stagedb_status layers_merge(layer_stack *layers, database **merged, stagedb_error *error);

stagedb_status blob_read_frame(const char *blob, stagedb_frame *frame, stagedb_error *error);

/* The frame of a catalog's stages, whose files are named from `folder`. False if it has none. */
bool catalog_find_frame(database *db, const char *folder, stagedb_frame *frame);

#endif

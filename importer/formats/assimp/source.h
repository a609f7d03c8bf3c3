/* What assimp is given to read. */
#ifndef IMPORTER_FORMATS_ASSIMP_SOURCE_H
#define IMPORTER_FORMATS_ASSIMP_SOURCE_H

#include <stdlib.h>

#include "importer/formats/model.h"

/* The one file that assimp can open besides the model. */
#define ASSIMP_LIBRARY_NAME "library.mtl"

/* A name, or a texture's path and options, which assimp would cut, merge or drop. The text that it
 * reads has "@7" in place of the eighth. */
typedef struct stand_in {
    const char *text;
    stagedb_texture_mapping mapping;
    float bump_scale;
} stand_in;

typedef struct assimp_source {
    const char *extension;
    buffer contents, library;
    ARRAY(stand_in) stand_ins;
    float full_shininess;    /* that of a mirror */
    bool ignores_normals;    /* the faces are flat, whatever the file says */
    bool reads_motions;      /* otherwise they get a warning */
    const char *sparse_keys; /* NULL, or what is missed between keys that are far apart */
} assimp_source;

/* NULL where the text stands for itself. */
static inline const stand_in *stand_in_for(const assimp_source *source, const char *text) {
    size_t index = text[0] == '@' ? strtoul(text + 1, NULL, 10) : SIZE_MAX;
    return index < source->stand_ins.count ? &source->stand_ins.items[index] : NULL;
}

/* The one door to assimp. Fills the model, or reports why not. assimp opens no file itself, and its
 * scene is released before this returns. */
bool assimp_read(model *result, const assimp_source *source);

const char *assimp_version(arena *memory);

#endif

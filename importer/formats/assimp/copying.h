/* assimp's materials and animations into a model's. */
#ifndef IMPORTER_FORMATS_ASSIMP_COPYING_H
#define IMPORTER_FORMATS_ASSIMP_COPYING_H

#include <assimp/scene.h>

#include "importer/formats/assimp/source.h"

/* Start one by setting its first three fields. */
typedef struct material_copier {
    model *result;
    const assimp_source *source;
    const struct aiScene *scene;
    map copied;       /* from assimp's index to the model's */
    buffer *embedded; /* one for each of the scene's textures, copied when first used */
} material_copier;

/* Gives its index in the model, or STAGEDB_NONE for one that assimp made up for bare faces. */
uint32_t assimp_copy_material(material_copier *copier, unsigned index);

/* Once the model has its nodes. What cannot be copied gets a warning. */
void assimp_copy_motions(model *result, const assimp_source *source,
                         const struct aiScene *imported);

#endif

/* From the record of a curve to its keys. */
#ifndef IMPORTER_FORMATS_FBX_KEYS_H
#define IMPORTER_FORMATS_FBX_KEYS_H

#include "importer/formats/fbx/curve.h"
#include "importer/formats/fbx/document.h"
#include "importer/formats/model.h"

/* Reads the curves of one model. Start one by setting its first two fields. */
typedef struct curve_source {
    const model *owner;
    const fbx_document *document;
    uint64_t key_count; /* of all that it has read */
    map layers;         /* by their elements */
} curve_source;

/* Reports a curve that is damaged, or that takes the model past its limit of keys. */
bool curve_source_read(curve_source *source, const fbx_record *record, arena *memory, curve *keys);

#endif

/* A glTF file while it is read: its JSON, checked access to that, and the first fault.
 *
 * A fault is reported once and sticks. Calls after it give harmless values, so that a reader of one
 * record asks for all its fields and then looks at `failed`. */
#ifndef IMPORTER_FORMATS_GLTF_DOCUMENT_H
#define IMPORTER_FORMATS_GLTF_DOCUMENT_H

#include <jansson.h>

#include "importer/formats/model.h"

/* Ours: see blender.c. */
#define BLENDER_EXTENSION "STAGEDB_blender"

typedef struct gltf_document {
    model *result;
    json_t *root;
    buffer binary; /* a .glb file's second chunk */
    arena scratch; /* released when the file has been read */
    map made;      /* see gltf_made_of */
    uint64_t unpacked_bytes;
    bool failed;
} gltf_document;

/* Fills a document whose `result` is set, or reports why not. Close it either way. */
bool gltf_open(gltf_document *file, const buffer *contents);
void gltf_close(gltf_document *file);

/* These give false. */
bool gltf_fail(gltf_document *file, diagnostic_code code, const char *format, ...)
    PRINTF_LIKE(3, 4);
bool gltf_damaged(gltf_document *file, const char *format, ...) PRINTF_LIKE(2, 3);

/* Counts what a few bytes of the file stand for, before it is made, and refuses too much of it. */
bool gltf_may_unpack(gltf_document *file, uint64_t count, uint64_t item_size);

/* Room for what is made of a record, so that it is made once. It is zeroed when first asked for. */
void *gltf_made_of(gltf_document *file, const json_t *record, size_t size);

/* NULL where a record lacks the field, as for all of these when the record is NULL. */
const char *gltf_text(const json_t *record, const char *key);
json_t *gltf_extension(const json_t *record, const char *name);

/* A whole number from 0, below 2^32. */
uint32_t gltf_whole(gltf_document *file, const json_t *record, const char *key, uint32_t fallback);
float gltf_number(gltf_document *file, const json_t *record, const char *key, float fallback);

/* Leaves `numbers` as they are, and gives false, where the field is absent. */
bool gltf_numbers(gltf_document *file, const json_t *record, const char *key, float *numbers,
                  size_t count);

/* The record at an index of a list of the root's, such as "meshes". NULL for no index. */
json_t *gltf_item(gltf_document *file, const char *list, const json_t *index);
json_t *gltf_link(gltf_document *file, const json_t *record, const char *key, const char *list);

/* Decodes a URI that holds its data, into `memory`. False where it names a file instead. */
bool gltf_uri_data(gltf_document *file, const char *uri, arena *memory, buffer *data);
const char *gltf_uri_path(arena *memory, const char *uri);

/* Appends a record's extras. */
void gltf_read_extras(const gltf_document *file, const json_t *record, property_list *properties);

/* Warns of each extension of a record that is passed over, and that may change the stage. */
void gltf_warn_of_extensions(const gltf_document *file, const json_t *record, const char *subject);

#endif

/* Finds, unpacks and checks a glTF file's data when it is first needed. */
#include "importer/formats/gltf/accessors.h"

#include <string.h>

#include <meshoptimizer.h>

static buffer load_buffer(gltf_document *file, const json_t *record) {
    const char *uri = gltf_text(record, "uri");
    buffer data = {0};
    if (uri == NULL) {
        return record == json_array_get(json_object_get(file->root, "buffers"), 0) ? file->binary
                                                                                   : data;
    }
    if (gltf_uri_data(file, uri, &file->scratch, &data)) {
        return data;
    }
    const char *path = gltf_uri_path(&file->scratch, uri);
    const input_file *found = model_read_file(file->result, path);
    if (found->failure != NULL) {
        gltf_fail(file,
                  contents_are_lfs_pointer(&found->contents) ? CODE_MODEL_LFS_POINTER
                                                             : CODE_BUFFER_MISSING,
                  "the buffer '%s' %s; copy it beside the model", path, found->failure);
    } else if (found->contents.size < gltf_whole(file, record, "byteLength", 0)) {
        gltf_fail(file, CODE_MODEL_TRUNCATED,
                  "the buffer '%s' is cut short; export or copy it again", path);
    }
    return found->contents;
}

/* The part of a buffer that a view, or its compression, names. */
static buffer slice_buffer(gltf_document *file, const json_t *record) {
    const json_t *source = gltf_link(file, record, "buffer", "buffers");
    size_t offset = gltf_whole(file, record, "byteOffset", 0);
    size_t size = gltf_whole(file, record, "byteLength", 0);
    buffer *whole = gltf_made_of(file, source, sizeof *whole);
    if (source != NULL && whole->bytes == NULL && !file->failed) {
        *whole = load_buffer(file, source);
    }
    if (whole->bytes == NULL || offset + size > whole->size) {
        gltf_damaged(file, "a buffer view lies outside its buffer");
        return (buffer){0};
    }
    return (buffer){.bytes = whole->bytes + offset, .size = size};
}

/* meshoptimizer asserts what these two check. They give its result, which is 0 for success. */
static int meshopt_decode(const char *mode, buffer packed, char *rows, size_t count,
                          size_t stride) {
    const unsigned char *bytes = (const unsigned char *)packed.bytes;
    bool fits_indices = stride == 2 || stride == 4;
    if (text_equal(mode, "ATTRIBUTES") && stride > 0 && stride <= 256 && stride % 4 == 0) {
        return meshopt_decodeVertexBuffer(rows, count, stride, bytes, packed.size);
    }
    if (text_equal(mode, "TRIANGLES") && fits_indices && count % 3 == 0) {
        return meshopt_decodeIndexBuffer(rows, count, stride, bytes, packed.size);
    }
    if (text_equal(mode, "INDICES") && fits_indices) {
        return meshopt_decodeIndexSequence(rows, count, stride, bytes, packed.size);
    }
    return 1;
}

static int meshopt_unfilter(const char *filter, char *rows, size_t count, size_t stride) {
    if (text_equal(filter, "OCTAHEDRAL") && (stride == 4 || stride == 8)) {
        meshopt_decodeFilterOct(rows, count, stride);
    } else if (text_equal(filter, "QUATERNION") && stride == 8) {
        meshopt_decodeFilterQuat(rows, count, stride);
    } else if (text_equal(filter, "EXPONENTIAL") && stride % 4 == 0) {
        meshopt_decodeFilterExp(rows, count, stride);
    } else if (filter != NULL && !text_equal(filter, "NONE")) {
        return 1;
    }
    return 0;
}

static buffer unpack_view(gltf_document *file, const json_t *compression, bool may_be_newer) {
    buffer packed = slice_buffer(file, compression);
    size_t count = gltf_whole(file, compression, "count", 0);
    size_t stride = gltf_whole(file, compression, "byteStride", 0);
    if (!gltf_may_unpack(file, count, stride)) {
        return (buffer){0};
    }
    char *rows = arena_allocate(&file->scratch, count, stride);
    if (meshopt_decode(gltf_text(compression, "mode"), packed, rows, count, stride) != 0 ||
        meshopt_unfilter(gltf_text(compression, "filter"), rows, count, stride) != 0) {
        if (may_be_newer) {
            gltf_fail(file, CODE_MODEL_UNSUPPORTED,
                      "this kind of KHR_meshopt_compression cannot be read; export with "
                      "EXT_meshopt_compression, or with none");
        }
        gltf_damaged(file, "its meshopt compression cannot be undone");
    }
    return (buffer){.bytes = rows, .size = count * stride};
}

static buffer load_view(gltf_document *file, const json_t *view) {
    const json_t *compression = gltf_extension(view, "EXT_meshopt_compression");
    /* The newer extension has a codec that meshoptimizer may lack, so plain data is preferred. */
    const json_t *newer = gltf_extension(view, "KHR_meshopt_compression");
    if (newer != NULL && gltf_text(gltf_link(file, view, "buffer", "buffers"), "uri") == NULL) {
        return unpack_view(file, newer, true);
    }
    return compression != NULL ? unpack_view(file, compression, false) : slice_buffer(file, view);
}

buffer gltf_view(gltf_document *file, const json_t *view) {
    buffer *bytes = gltf_made_of(file, view, sizeof *bytes);
    if (bytes->bytes == NULL && !file->failed) {
        *bytes = load_view(file, view);
    }
    return file->failed ? (buffer){0} : *bytes;
}

/* Its size is 0 where glTF has no such type. */
typedef struct component_facts {
    size_t size;
    float unit;
} component_facts;

static component_facts facts_of(uint32_t type) {
    switch (type) {
    case COMPONENT_INT8:
        return (component_facts){1, INT8_MAX};
    case COMPONENT_UINT8:
        return (component_facts){1, UINT8_MAX};
    case COMPONENT_INT16:
        return (component_facts){2, INT16_MAX};
    case COMPONENT_UINT16:
        return (component_facts){2, UINT16_MAX};
    case COMPONENT_UINT32:
    case COMPONENT_FLOAT:
        return (component_facts){4, 0};
    default:
        return (component_facts){0, 0};
    }
}

static size_t row_size(const accessor *rows) {
    return rows->width * facts_of(rows->type).size;
}

accessor accessor_describe(gltf_document *file, const json_t *record) {
    static const char *const shapes[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    accessor rows = {.count = gltf_whole(file, record, "count", 0),
                     .type = gltf_whole(file, record, "componentType", 0)};
    for (uint32_t i = 0; i < COUNT_OF(shapes); i++) {
        rows.width = text_equal(gltf_text(record, "type"), shapes[i]) ? i + 1 : rows.width;
    }
    rows.stride = row_size(&rows);
    rows.unit = json_is_true(json_object_get(record, "normalized")) ? facts_of(rows.type).unit : 0;
    if (record != NULL && rows.stride == 0) {
        gltf_damaged(file, "an accessor has a type that does not suit its use");
    }
    return file->failed ? (accessor){0} : rows;
}

/* Points the rows at the view that a record names. Only the last row need fit, not its padding. */
static bool attach_view(gltf_document *file, const json_t *record, accessor *rows) {
    const json_t *view = gltf_link(file, record, "bufferView", "bufferViews");
    buffer data = gltf_view(file, view);
    size_t offset = gltf_whole(file, record, "byteOffset", 0);
    size_t stride = gltf_whole(file, view, "byteStride", 0);
    size_t size = row_size(rows);
    rows->stride = stride > 0 ? stride : size;
    if (data.bytes == NULL || file->failed || size == 0 || rows->stride < size ||
        offset > data.size ||
        (rows->count > 0 && (rows->count - 1) * rows->stride + size > data.size - offset)) {
        gltf_damaged(file, "an accessor lies outside its buffer view");
        return false;
    }
    rows->bytes = data.bytes + offset;
    return true;
}

static void replace_sparse_rows(gltf_document *file, const json_t *sparse, const accessor *rows,
                                char *dense) {
    const json_t *indices = json_object_get(sparse, "indices");
    accessor places = {.count = gltf_whole(file, sparse, "count", 0),
                       .width = 1,
                       .type = gltf_whole(file, indices, "componentType", 0)};
    accessor values = {.count = places.count, .width = rows->width, .type = rows->type};
    if (!accessor_is_unsigned(&places) || places.count > rows->count) {
        gltf_damaged(file, "a sparse accessor's indices make no sense");
    }
    if (!attach_view(file, indices, &places) ||
        !attach_view(file, json_object_get(sparse, "values"), &values)) {
        return;
    }
    size_t size = row_size(rows);
    for (size_t i = 0; i < places.count; i++) {
        size_t row = accessor_index(&places, i);
        if (row >= rows->count) {
            gltf_damaged(file, "a sparse accessor replaces a row that does not exist");
            return;
        }
        memcpy(dense + row * size, values.bytes + i * values.stride, size);
    }
}

/* An accessor without a view is all zeros. */
static accessor load_accessor(gltf_document *file, const json_t *record) {
    accessor rows = accessor_describe(file, record);
    const json_t *sparse = json_object_get(record, "sparse");
    bool has_view = json_object_get(record, "bufferView") != NULL;
    if ((has_view && !attach_view(file, record, &rows)) || (has_view && sparse == NULL) ||
        !gltf_may_unpack(file, rows.count, row_size(&rows))) {
        return rows;
    }
    size_t size = row_size(&rows);
    char *dense = arena_allocate(&file->scratch, rows.count, size);
    for (size_t i = 0; i < rows.count && has_view; i++) {
        memcpy(dense + i * size, rows.bytes + i * rows.stride, size);
    }
    if (sparse != NULL) {
        replace_sparse_rows(file, sparse, &rows, dense);
    }
    rows.bytes = dense;
    rows.stride = size;
    return rows;
}

accessor accessor_open(gltf_document *file, const json_t *record, const char *key, uint32_t width) {
    const json_t *source = gltf_link(file, record, key, "accessors");
    if (source == NULL || file->failed) {
        return (accessor){0};
    }
    accessor *rows = gltf_made_of(file, source, sizeof *rows);
    if (rows->bytes == NULL) {
        *rows = load_accessor(file, source);
    }
    if (rows->width < width) {
        gltf_damaged(file, "the accessor of a `%s` has too few numbers in a row", key);
    }
    return file->failed ? (accessor){0} : *rows;
}

bool accessor_is_unsigned(const accessor *rows) {
    return rows->type == COMPONENT_UINT8 || rows->type == COMPONENT_UINT16 ||
           rows->type == COMPONENT_UINT32;
}

/* Nothing in a file need be aligned. */
static int64_t integer_at(const char *bytes, component_type type) {
    union {
        int8_t int8;
        uint8_t uint8;
        int16_t int16;
        uint16_t uint16;
        uint32_t uint32;
    } value;
    switch (type) {
    case COMPONENT_INT8:
    case COMPONENT_UINT8:
        memcpy(&value, bytes, 1);
        return type == COMPONENT_INT8 ? value.int8 : value.uint8;
    case COMPONENT_INT16:
    case COMPONENT_UINT16:
        memcpy(&value, bytes, 2);
        return type == COMPONENT_INT16 ? value.int16 : value.uint16;
    default:
        memcpy(&value, bytes, 4);
        return value.uint32;
    }
}

uint32_t accessor_index(const accessor *rows, size_t row) {
    return (uint32_t)integer_at(rows->bytes + row * rows->stride, rows->type);
}

void accessor_read(const accessor *rows, size_t row, float *numbers, size_t most) {
    const char *bytes = rows->bytes + row * rows->stride;
    size_t size = facts_of(rows->type).size;
    for (size_t i = 0; i < rows->width && i < most; i++, bytes += size) {
        if (rows->type == COMPONENT_FLOAT) {
            memcpy(&numbers[i], bytes, sizeof(float));
        } else {
            numbers[i] = (float)integer_at(bytes, rows->type);
        }
        if (rows->unit > 0) {
            numbers[i] = float_max(numbers[i] / rows->unit, -1);
        }
    }
}

/* The container of binary FBX 7.4: nested, named records that hold typed values. */
#ifndef TESTS_SUPPORT_FBX_BINARY_H
#define TESTS_SUPPORT_FBX_BINARY_H

#include "base/program/text.h"

typedef struct fbx_open_record {
    size_t start, values_start;
    uint32_t value_count;
    bool has_children;
} fbx_open_record;

typedef struct fbx_stream {
    arena *memory;
    buffer bytes;
    ARRAY(fbx_open_record) open;
} fbx_stream;

fbx_stream fbx_stream_start(arena *memory);
buffer fbx_stream_finish(fbx_stream *stream);

/* Opens a record. Each letter of `types` takes one argument: I an int, L an int64_t, D a double,
 * S a string, and N two strings, the name and the class of an object. */
void fbx_record_open(fbx_stream *stream, const char *name, const char *types, ...);
void fbx_record_close(fbx_stream *stream);

/* A record without children. */
#define FBX_RECORD(stream, ...) (fbx_record_open(stream, __VA_ARGS__), fbx_record_close(stream))

/* A record of one array, whose type is i (int32_t), l (int64_t), f (float) or d (double). */
void fbx_record_array(fbx_stream *stream, const char *name, char type, const void *items,
                      size_t count);

/* A record of raw bytes. */
void fbx_record_bytes(fbx_stream *stream, const char *name, const buffer *bytes);

#endif

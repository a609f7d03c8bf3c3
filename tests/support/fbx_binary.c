/* Encodes the records of binary FBX, on a little-endian machine. */
#include "tests/support/fbx_binary.h"

#include <zlib.h>

#include "tests/support/scratch.h"

enum {
    VERSION = 7400,
    END_RECORD_SIZE = 13,
    LARGEST_PLAIN_ARRAY = 128, /* in bytes; exporters compress what is longer */
};

static const char zeros[128];

static void put(fbx_stream *stream, const void *bytes, size_t size) {
    buffer_append(stream->memory, &stream->bytes, bytes, size);
}

static void put_number(fbx_stream *stream, size_t number) {
    put(stream, &(uint32_t){(uint32_t)number}, sizeof(uint32_t));
}

static void patch_number(fbx_stream *stream, size_t offset, size_t number) {
    memcpy(stream->bytes.bytes + offset, &(uint32_t){(uint32_t)number}, sizeof(uint32_t));
}

static fbx_open_record *innermost(fbx_stream *stream) {
    return &stream->open.items[stream->open.count - 1];
}

static void begin_value(fbx_stream *stream, char type) {
    innermost(stream)->value_count++;
    put(stream, &type, 1);
}

static void put_value(fbx_stream *stream, char type, const void *bytes, size_t size) {
    begin_value(stream, type);
    if (type == 'S' || type == 'R') {
        put_number(stream, size);
    }
    put(stream, bytes, size);
}

static void put_argument(fbx_stream *stream, char type, va_list *values) {
    if (type == 'I') {
        put_value(stream, type, &(int32_t){va_arg(*values, int)}, sizeof(int32_t));
    } else if (type == 'L') {
        put_value(stream, type, &(int64_t){va_arg(*values, int64_t)}, sizeof(int64_t));
    } else if (type == 'D') {
        put_value(stream, type, &(double){va_arg(*values, double)}, sizeof(double));
    } else {
        buffer text = {0};
        buffer_format(stream->memory, &text, "%s", va_arg(*values, const char *));
        if (type == 'N') {
            buffer_append(stream->memory, &text, "\0\1", 2);
            buffer_format(stream->memory, &text, "%s", va_arg(*values, const char *));
        }
        put_value(stream, 'S', text.bytes, text.size);
    }
}

/* A record's values end where its first child starts, or else where it ends. */
static void end_values(fbx_stream *stream) {
    const fbx_open_record *record = innermost(stream);
    if (!record->has_children) {
        patch_number(stream, record->start + 4, record->value_count);
        patch_number(stream, record->start + 8, stream->bytes.size - record->values_start);
    }
}

void fbx_record_open(fbx_stream *stream, const char *name, const char *types, ...) {
    if (stream->open.count > 0) {
        end_values(stream);
        innermost(stream)->has_children = true;
    }
    fbx_open_record record = {.start = stream->bytes.size};
    put(stream, zeros, 3 * sizeof(uint32_t));
    put(stream, &(uint8_t){(uint8_t)strlen(name)}, 1);
    put(stream, name, strlen(name));
    record.values_start = stream->bytes.size;
    ARRAY_PUSH(stream->memory, &stream->open, record);

    va_list values;
    va_start(values, types);
    for (const char *type = types; *type != '\0'; type++) {
        put_argument(stream, *type, &values);
    }
    va_end(values);
}

void fbx_record_close(fbx_stream *stream) {
    end_values(stream);
    const fbx_open_record *record = innermost(stream);
    if (record->has_children || record->value_count != 1) {
        put(stream, zeros, END_RECORD_SIZE);
    }
    patch_number(stream, record->start, stream->bytes.size);
    stream->open.count--;
}

void fbx_record_array(fbx_stream *stream, const char *name, char type, const void *items,
                      size_t count) {
    arena scratch = {0};
    uLongf size = count * (type == 'd' || type == 'l' ? 8 : 4);
    bool compressed = size > LARGEST_PLAIN_ARRAY;
    if (compressed) {
        uLong plain_size = size;
        size = compressBound(plain_size);
        Bytef *packed = ARENA_NEW(&scratch, Bytef, size);
        if (compress2(packed, &size, items, plain_size, Z_BEST_SPEED) != Z_OK) {
            give_up("cannot compress %s", name);
        }
        items = packed;
    }
    fbx_record_open(stream, name, "");
    begin_value(stream, type);
    put_number(stream, count);
    put_number(stream, compressed);
    put_number(stream, size);
    put(stream, items, size);
    fbx_record_close(stream);
    arena_release(&scratch);
}

void fbx_record_bytes(fbx_stream *stream, const char *name, const buffer *bytes) {
    fbx_record_open(stream, name, "");
    put_value(stream, 'R', bytes->bytes, bytes->size);
    fbx_record_close(stream);
}

fbx_stream fbx_stream_start(arena *memory) {
    static const char magic[] = "Kaydara FBX Binary  \0\x1a";
    fbx_stream stream = {.memory = memory};
    put(&stream, magic, sizeof magic);
    put_number(&stream, VERSION);
    return stream;
}

buffer fbx_stream_finish(fbx_stream *stream) {
    put(stream, zeros, END_RECORD_SIZE);
    put(stream, "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e", 16);
    put(stream, zeros, 4);
    put(stream, zeros, 16 - stream->bytes.size % 16);
    put_number(stream, VERSION);
    put(stream, zeros, 120);
    put(stream, "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b", 16);
    return stream->bytes;
}

/* Pictures as PNG files, through libpng. */
#include "views/png.h"

#include <string.h>

#include <png.h>
#include <zlib.h>

enum {
    SIGNATURE_SIZE = 8,
    FIELD_SIZE = 4, /* of a chunk's length, its type and its checksum */
    CHUNK_OVERHEAD = 3 * FIELD_SIZE,
};

typedef struct png_output {
    arena *memory;
    buffer file;
} png_output;

static void append_bytes(png_structp writer, png_bytep bytes, size_t size) {
    png_output *output = png_get_io_ptr(writer);
    buffer_append(output->memory, &output->file, bytes, size);
}

static void flush_nothing(png_structp writer) {
    (void)writer;
}

/* Nothing else can go wrong in writing a valid picture to memory. */
static void run_out_of_memory(png_structp writer, png_const_charp message) {
    (void)writer;
    (void)message;
    memory_exhausted();
}

buffer png_encode(arena *memory, const picture *image) {
    png_output output = {.memory = memory};
    png_structp writer =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, run_out_of_memory, NULL);
    png_infop header = png_create_info_struct(writer);
    if (header == NULL) {
        memory_exhausted();
    }
    png_set_write_fn(writer, &output, append_bytes, flush_nothing);
    png_set_IHDR(writer, header, (png_uint_32)image->width, (png_uint_32)image->height, 8,
                 PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    /* Flat colour becomes runs of zeros, which need no search for matches. */
    png_set_filter(writer, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_strategy(writer, Z_RLE);
    png_write_info(writer, header);
    for (size_t y = 0; y < (size_t)image->height; y++) {
        png_write_row(writer, image->pixels + y * (size_t)image->width * 3);
    }
    png_write_end(writer, NULL);
    png_destroy_write_struct(&writer, &header);
    return output.file;
}

/* A chunk is its length, its type, its data, and a checksum of the type and the data. */
static bool chunk_is_whole(png_const_bytep chunk, size_t room) {
    if (room < CHUNK_OVERHEAD || png_get_uint_32(chunk) > room - CHUNK_OVERHEAD) {
        return false;
    }
    size_t checked = FIELD_SIZE + (size_t)png_get_uint_32(chunk);
    return crc32_z(0, chunk + FIELD_SIZE, checked) == png_get_uint_32(chunk + FIELD_SIZE + checked);
}

bool png_is_whole(const buffer *file) {
    png_const_bytep bytes = (png_const_bytep)file->bytes;
    if (file->size < SIGNATURE_SIZE || png_sig_cmp(bytes, 0, SIGNATURE_SIZE) != 0) {
        return false;
    }
    bool has_pixels = false;
    for (size_t at = SIGNATURE_SIZE; chunk_is_whole(bytes + at, file->size - at);
         at += CHUNK_OVERHEAD + (size_t)png_get_uint_32(bytes + at)) {
        png_const_bytep type = bytes + at + FIELD_SIZE;
        has_pixels |= memcmp(type, "IDAT", FIELD_SIZE) == 0;
        if (memcmp(type, "IEND", FIELD_SIZE) == 0) {
            return has_pixels;
        }
    }
    return false;
}

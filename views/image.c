/* Pictures to and from their files. The common formats go to their own libraries, which are the
 * fastest and the best tried on hostile files, and the rest to stb_image. */
#include "views/image.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

#include <jconfig.h>
#include <libdeflate.h>
#include <png.h>
#include <stb/stb_image.h>
#include <turbojpeg.h>
#include <webp/decode.h>

enum {
    SIGNATURE_SIZE = 8,
    FIELD_SIZE = 4, /* of a chunk's length, its type and its checksum */
    CHUNK_OVERHEAD = 3 * FIELD_SIZE,
    COMPRESSION_LEVEL = 1, /* a cold build compresses a thumbnail for each stage */
    SMALLEST_JPEG_SCALE = 8,
};

static const char PNG_SIGNATURE[] = "\x89PNG\r\n\x1a\n";

typedef struct decoding {
    arena *memory;
    const uint8_t *bytes;
    size_t size;
    int enough;
    size_t most_pixels;
    picture image, too_large;
} decoding;

static bool make_room(decoding *work, int64_t width, int64_t height) {
    if (width <= 0 || height <= 0) {
        return false;
    }
    if ((uint64_t)width * (uint64_t)height > work->most_pixels) {
        work->too_large = (picture){(int)width, (int)height, NULL};
        return false;
    }
    work->image = (picture){(int)width, (int)height,
                            ARENA_NEW(work->memory, color, (size_t)(width * height))};
    return true;
}

static bool decode_png(decoding *work) {
    png_image file = {.version = PNG_IMAGE_VERSION};
    bool is_read = png_image_begin_read_from_memory(&file, work->bytes, work->size) &&
                   make_room(work, file.width, file.height);
    file.format = PNG_FORMAT_RGBA;
    /* Otherwise libpng takes 16 bits for linear light. */
    file.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    is_read = is_read && png_image_finish_read(&file, NULL, work->image.pixels, 0, NULL);
    png_image_free(&file);
    return is_read;
}

static bool decode_jpeg(decoding *work) {
    tjhandle decoder = tjInitDecompress();
    int width = 0, height = 0, subsampling = 0, color_space = 0;
    bool is_read = tjDecompressHeader3(decoder, work->bytes, work->size, &width, &height,
                                       &subsampling, &color_space) == 0 &&
                   (int64_t)width * height <= MOST_DECODED_PIXELS;
    int scale = work->enough > 0 ? SMALLEST_JPEG_SCALE : 1;
    while (scale > 1 && (width > height ? width : height) / scale < work->enough) {
        scale /= 2;
    }
    is_read = is_read &&
              make_room(work, (width + scale - 1) / scale, (height + scale - 1) / scale) &&
              tjDecompress2(decoder, work->bytes, work->size, (uint8_t *)work->image.pixels,
                            work->image.width, 0, work->image.height, TJPF_RGBA,
                            TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS) == 0;
    tjDestroy(decoder);
    return is_read;
}

static bool decode_webp(decoding *work) {
    int width = 0, height = 0;
    return WebPGetInfo(work->bytes, work->size, &width, &height) &&
           make_room(work, width, height) &&
           WebPDecodeRGBAInto(work->bytes, work->size, (uint8_t *)work->image.pixels,
                              sizeof(color) * (size_t)width * (size_t)height,
                              (int)sizeof(color) * width) != NULL;
}

/* From memory, stb_image takes a file that ends early for a whole one, and leaves in the rest of a
 * TGA whatever the heap held. */
typedef struct stream {
    const uint8_t *next;
    size_t left;
    bool has_run_out;
} stream;

static void stream_skip(void *user, int count) {
    stream *from = user;
    size_t size = (size_t)count < from->left ? (size_t)count : from->left;
    from->next += size;
    from->left -= size;
}

static int stream_read(void *user, char *bytes, int count) {
    stream *from = user;
    size_t size = (size_t)count < from->left ? (size_t)count : from->left;
    from->has_run_out |= count > 0 && size == 0;
    memcpy(bytes, from->next, size);
    memset(bytes + size, 0, (size_t)count - size);
    stream_skip(from, count);
    return (int)size;
}

static int stream_has_ended(void *user) {
    return ((const stream *)user)->left == 0;
}

static bool decode_other(decoding *work) {
    int width = 0, height = 0, channels = 0;
    if (work->size > INT_MAX ||
        !stbi_info_from_memory(work->bytes, (int)work->size, &width, &height, &channels) ||
        !make_room(work, width, llabs(height))) { /* negative for a BMP that starts at the top */
        return false;
    }
    const stbi_io_callbacks calls = {stream_read, stream_skip, stream_has_ended};
    stream from = {work->bytes, work->size, false};
    stbi_uc *pixels =
        stbi_load_from_callbacks(&calls, &from, &width, &height, &channels, STBI_rgb_alpha);
    bool is_read = pixels != NULL && !from.has_run_out && width == work->image.width &&
                   height == work->image.height;
    if (is_read) {
        memcpy(work->image.pixels, pixels, sizeof(color) * (size_t)width * (size_t)height);
    }
    stbi_image_free(pixels);
    return is_read;
}

static bool starts_with(const buffer *file, const char *signature) {
    return file->size >= strlen(signature) &&
           memcmp(file->bytes, signature, strlen(signature)) == 0;
}

const char *image_media_type(const buffer *file) {
    if (starts_with(file, PNG_SIGNATURE)) {
        return "image/png";
    }
    return starts_with(file, "\xff\xd8\xff") ? "image/jpeg" : NULL;
}

picture image_decode(arena *memory, const buffer *file, int enough, size_t most_pixels) {
    decoding work = {memory, (const uint8_t *)file->bytes, file->size, enough,
                     .most_pixels = most_pixels};
    bool (*decode)(decoding *) = starts_with(file, "RIFF") ? decode_webp : decode_other;
    if (image_media_type(file) != NULL) {
        decode = starts_with(file, PNG_SIGNATURE) ? decode_png : decode_jpeg;
    }
    errno = 0;
    if (file->size > 0 && decode(&work)) {
        return work.image;
    }
    /* Or a sound file would count as damaged, in the cache too, by the memory that was free. */
    if (errno == ENOMEM) {
        memory_exhausted();
    }
    return work.too_large;
}

/* A chunk is its length, its type, its data, and a checksum of the type and the data. */
static void append_chunk(arena *memory, buffer *file, const char *type, const void *data,
                         size_t size) {
    uint8_t field[FIELD_SIZE];
    png_save_uint_32(field, (png_uint_32)size);
    buffer_append(memory, file, field, FIELD_SIZE);
    buffer_append(memory, file, type, FIELD_SIZE);
    buffer_append(memory, file, data, size);
    size_t checked = FIELD_SIZE + size;
    png_save_uint_32(field, libdeflate_crc32(0, file->bytes + file->size - checked, checked));
    buffer_append(memory, file, field, FIELD_SIZE);
}

static size_t count_channels(const picture *image) {
    uint8_t least = UINT8_MAX;
    for (size_t i = 0; i < (size_t)image->width * (size_t)image->height; i++) {
        least &= image->pixels[i].alpha;
    }
    return least == UINT8_MAX ? 3 : 4;
}

/* With no filter, which packs our pictures as small. Any other turns flat colour into zeros, on
 * which libdeflate is half as fast. Without alpha the next pixel overwrites the fourth byte, so
 * `next` needs one to spare. */
static void lay_out_rows(const picture *image, size_t channels, uint8_t *next) {
    const color *pixel = image->pixels;
    for (int y = 0; y < image->height; y++) {
        *next++ = PNG_FILTER_VALUE_NONE;
        for (const color *end = pixel + image->width; pixel < end; pixel++, next += channels) {
            memcpy(next, pixel, sizeof *pixel);
        }
    }
}

static void append_pixels(arena *memory, buffer *file, const picture *image, size_t channels) {
    arena scratch = {0};
    size_t size = (1 + channels * (size_t)image->width) * (size_t)image->height;
    uint8_t *rows = ARENA_NEW(&scratch, uint8_t, size + 1);
    lay_out_rows(image, channels, rows);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    if (compressor == NULL) {
        memory_exhausted();
    }
    size_t room = libdeflate_zlib_compress_bound(compressor, size);
    uint8_t *packed = ARENA_NEW(&scratch, uint8_t, room);
    append_chunk(memory, file, "IDAT", packed,
                 libdeflate_zlib_compress(compressor, rows, size, packed, room));
    libdeflate_free_compressor(compressor);
    arena_release(&scratch);
}

/* libpng would compress with zlib, which is several times slower. */
buffer png_encode(arena *memory, const picture *image, bool is_marked) {
    static const char mark[] = "Software\0stagedb";
    size_t channels = count_channels(image);
    uint8_t header[13] = {[8] = 8, [9] = channels == 4 ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB};
    png_save_uint_32(header, (png_uint_32)image->width);
    png_save_uint_32(header + FIELD_SIZE, (png_uint_32)image->height);
    buffer file = {0};
    buffer_append(memory, &file, PNG_SIGNATURE, SIGNATURE_SIZE);
    append_chunk(memory, &file, "IHDR", header, sizeof header);
    if (is_marked) {
        append_chunk(memory, &file, "tEXt", mark, sizeof mark - 1);
    }
    append_pixels(memory, &file, image, channels);
    append_chunk(memory, &file, "IEND", "", 0);
    return file;
}

const char *image_library_versions(arena *memory) {
    return text_format(memory, "libdeflate %s libpng %s libjpeg-turbo %d libwebp %x",
                       LIBDEFLATE_VERSION_STRING, png_get_libpng_ver(NULL),
                       LIBJPEG_TURBO_VERSION_NUMBER, (unsigned)WebPGetDecoderVersion());
}

static bool chunk_is_whole(png_const_bytep chunk, size_t room) {
    if (room < CHUNK_OVERHEAD || png_get_uint_32(chunk) > room - CHUNK_OVERHEAD) {
        return false;
    }
    size_t checked = FIELD_SIZE + (size_t)png_get_uint_32(chunk);
    return libdeflate_crc32(0, chunk + FIELD_SIZE, checked) ==
           png_get_uint_32(chunk + FIELD_SIZE + checked);
}

bool png_is_whole(const buffer *file) {
    png_const_bytep bytes = (png_const_bytep)file->bytes;
    if (!starts_with(file, PNG_SIGNATURE)) {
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

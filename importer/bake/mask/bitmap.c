/* Reads a PNG of any kind as solid and open pixels. */
#include "importer/bake/mask/bitmap.h"

#include <png.h>

#include "base/error.h"

enum {
    HALF = 128,
};

static void read_darkness(bitmap *image, const uint8_t *greys) {
    for (int y = image->height - 1; y >= 0; y--, greys += image->width) {
        uint8_t *row = bitmap_at(image, 0, y);
        for (int x = 0; x < image->width; x++) {
            row[x] = greys[x] < HALF;
        }
    }
}

static void read_alpha(bitmap *image, const uint8_t *pairs) {
    size_t solid_count = 0;
    size_t dark_count = 0;
    for (int y = image->height - 1; y >= 0; y--) {
        uint8_t *row = bitmap_at(image, 0, y);
        for (int x = 0; x < image->width; x++, pairs += 2) {
            row[x] = pairs[1] >= HALF;
            solid_count += row[x];
            dark_count += pairs[0] < HALF;
        }
    }
    size_t count = (size_t)image->width * (size_t)image->height;
    image->hides_drawing = solid_count == count && dark_count > 0 && dark_count < count;
}

static bool read_pixels(arena *memory, png_image *file, bitmap *image) {
    arena scratch = {0};
    file->format = image->has_alpha ? PNG_FORMAT_GA : PNG_FORMAT_GRAY;
    /* Otherwise libpng takes 16 bits for linear light, and a dark grey for a light one. */
    file->flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    uint8_t *samples = ARENA_NEW(&scratch, uint8_t, PNG_IMAGE_SIZE(*file));
    bool is_read = png_image_finish_read(file, NULL, samples, 0, NULL) != 0;
    if (is_read) {
        image->pixels =
            ARENA_NEW(memory, uint8_t, ((size_t)file->width + 2) * ((size_t)file->height + 2));
        (image->has_alpha ? read_alpha : read_darkness)(image, samples);
    }
    arena_release(&scratch);
    return is_read;
}

stagedb_status bitmap_decode(arena *memory, const buffer *png, bitmap *image,
                             stagedb_error *error) {
    png_image file = {.version = PNG_IMAGE_VERSION};
    *image = (bitmap){0};
    if (png->size == 0) {
        return ERROR_SET(error, STAGEDB_ERROR_DAMAGED, NULL, "the file is empty");
    }
    if (!png_image_begin_read_from_memory(&file, png->bytes, png->size)) {
        return ERROR_SET(error, STAGEDB_ERROR_DAMAGED, NULL, "%s", file.message);
    }
    image->width = (int)file.width;
    image->height = (int)file.height;
    image->has_alpha = (file.format & PNG_FORMAT_FLAG_ALPHA) != 0;
    if ((uint64_t)file.width * file.height > MOST_MASK_PIXELS) {
        png_image_free(&file);
        return ERROR_SET(error, STAGEDB_ERROR_LIMIT, NULL, "too many pixels");
    }
    return read_pixels(memory, &file, image)
               ? STAGEDB_OK
               : ERROR_SET(error, STAGEDB_ERROR_DAMAGED, NULL, "%s", file.message);
}

/* Pictures to and from their files. */
#ifndef VIEWS_IMAGE_H
#define VIEWS_IMAGE_H

#include "base/program/text.h"

enum {
    MOST_DECODED_PIXELS = 8192 * 8192,
};

/* sRGB, with an opacity that does not multiply it. */
typedef struct color {
    uint8_t red, green, blue, alpha;
} color;

typedef struct picture {
    int width, height;
    color *pixels; /* row by row from the top */
} picture;

/* Gives a texture's file by its name in a material, or no bytes. */
typedef buffer texture_reader(void *user, arena *memory, const char *name);

/* "image/png" or "image/jpeg", by a file's first bytes, and NULL for any other. */
const char *image_media_type(const buffer *file);

/* Reads PNG, JPEG, WebP, TGA, BMP, GIF, PSD and PNM. The result has no pixels where the file is
 * anything else, is damaged, or would give more than `most_pixels`; only in the last case has it a
 * size. Unless `enough` is 0, it may be scaled down as far as leaves its longer side that long,
 * where that saves time. */
picture image_decode(arena *memory, const buffer *file, int enough, size_t most_pixels);

/* It has alpha only if some pixel needs it. A marked file says that stagedb made it, which lets a
 * later command replace it. The bytes depend on the pixels and the release of libdeflate alone. */
buffer png_encode(arena *memory, const picture *image, bool is_marked);

/* Those that a drawn picture's bytes may depend on. stb_image has no version to ask. */
const char *image_library_versions(arena *memory);

/* Whether a file is a PNG with all of its chunks intact. Nothing is decompressed. */
bool png_is_whole(const buffer *file);

#endif

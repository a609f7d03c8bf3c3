/* Pictures as PNG files. */
#ifndef VIEWS_PNG_H
#define VIEWS_PNG_H

#include "base/program/text.h"

typedef struct picture {
    int width, height;
    uint8_t *pixels; /* red, green and blue in sRGB, row by row from the top */
} picture;

/* The bytes depend on the pixels and the release of zlib alone. */
buffer png_encode(arena *memory, const picture *image);

/* Whether a file is a PNG with all of its chunks intact. Nothing is decompressed. */
bool png_is_whole(const buffer *file);

#endif

/* Which pixels of a picture are solid. */
#ifndef IMPORTER_BAKE_MASK_BITMAP_H
#define IMPORTER_BAKE_MASK_BITMAP_H

#include "base/program/text.h"

enum {
    MOST_MASK_PIXELS = 8192 * 8192,
};

typedef struct bitmap {
    int width, height;
    /* 1 for solid and 0 for open, from the bottom row up, within a frame of open pixels. */
    uint8_t *pixels;
    bool has_alpha;
    bool hides_drawing; /* its alpha is opaque all over, above both dark and light pixels */
} bitmap;

/* x runs from -1 to the width, and y from -1 to the height. */
static inline uint8_t *bitmap_at(const bitmap *image, int x, int y) {
    return &image->pixels[(size_t)(y + 1) * (size_t)(image->width + 2) + (size_t)(x + 1)];
}

/* Fails with DAMAGED, or with LIMIT and the size filled in. */
stagedb_status bitmap_decode(arena *memory, const buffer *png, bitmap *image, stagedb_error *error);

#endif

/* Which pixels of a picture are solid, and their outlines. */
#ifndef IMPORTER_BAKE_MASK_BITMAP_H
#define IMPORTER_BAKE_MASK_BITMAP_H

#include "base/program/text.h"
#include "importer/geometry/rings.h"

enum {
    MOST_MASK_PIXELS = 8192 * 8192,
    MOST_MASK_CORNERS = 1000000,
    MOST_MASK_OUTLINES = 50000,
};

typedef struct bitmap {
    int width, height;
    /* 1 for solid and 0 for open, from the bottom row up, within a frame of open pixels. */
    uint8_t *pixels;
    bool has_alpha;
} bitmap;

/* x runs from -1 to the width, and y from -1 to the height. */
static inline uint8_t *bitmap_at(const bitmap *image, int x, int y) {
    return &image->pixels[(size_t)(y + 1) * (size_t)(image->width + 2) + (size_t)(x + 1)];
}

/* Fails with DAMAGED, or with LIMIT and the size filled in. */
stagedb_status bitmap_decode(arena *memory, const buffer *png, bitmap *image, stagedb_error *error);

/* The outlines of the solid pixels, in pixels from the lower left corner. No outline touches itself
 * or another. It leaves marks in the bitmap, and gives false once there are more corners or
 * outlines than the limits. */
bool trace_outlines(arena *memory, bitmap *image, region *outlines);

#endif

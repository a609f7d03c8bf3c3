/* The outlines of a bitmap's solid pixels. */
#ifndef IMPORTER_BAKE_MASK_TRACE_H
#define IMPORTER_BAKE_MASK_TRACE_H

#include "importer/bake/mask/bitmap.h"
#include "importer/bake/rings.h"

enum {
    MOST_MASK_CORNERS = 1000000,
    MOST_MASK_OUTLINES = 50000,
};

/* In pixels from the lower left corner. No outline touches itself or another. It leaves marks in
 * the bitmap, and gives false once there are more corners or outlines than the limits. */
bool trace_outlines(arena *memory, bitmap *image, region *outlines);

#endif

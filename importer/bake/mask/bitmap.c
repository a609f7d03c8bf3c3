/* Reads a PNG of any kind as solid and open pixels, and traces them by marching squares. The
 * square of four pixels around each corner of the grid says where an outline goes on. Outlines keep
 * to the pixels' edges, so a painted rectangle stays one and a floor level. */
#include "importer/bake/mask/bitmap.h"

#include <png.h>

#include "base/error.h"

enum {
    HALF = 128,
    SOLID = 1,
    FLOOR_TRACED = 2, /* an outline has passed along the solid pixel's lower edge */
};

/* Paint programs save an alpha channel whether or not anything was erased. So where it leaves all
 * of a drawing solid, the darkness counts. */
static bool alpha_decides(const uint8_t *pairs, size_t count) {
    size_t dark_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (pairs[2 * i + 1] < HALF) {
            return true;
        }
        dark_count += pairs[2 * i] < HALF;
    }
    return dark_count == 0;
}

static void mark_solid(bitmap *image, const uint8_t *samples) {
    size_t stride = image->has_alpha ? 2 : 1;
    bool by_alpha =
        image->has_alpha && alpha_decides(samples, (size_t)image->width * (size_t)image->height);
    for (int y = image->height - 1; y >= 0; y--) {
        uint8_t *row = bitmap_at(image, 0, y);
        for (int x = 0; x < image->width; x++, samples += stride) {
            row[x] = by_alpha ? samples[1] >= HALF : samples[0] < HALF;
        }
    }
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
        mark_solid(image, samples);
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

/* Pixels that touch only at a corner are joined by a neck, so that a thin slanted wall is tight
 * and the mesh is no pinch. This much of a pixel is filled on either side. */
#define NECK 0.25

typedef struct walker {
    int x, y;   /* a corner of the grid */
    int dx, dy; /* the heading, with solid on the left */
} walker;

/* The pixel ahead of the walker: to its left for a `side` of 1, and to its right for -1. */
static uint8_t *pixel_ahead(const bitmap *image, walker at, int side) {
    int east = at.dx - side * at.dy;
    int north = at.dy + side * at.dx;
    return bitmap_at(image, at.x - (east < 0), at.y - (north < 0));
}

static void add_corner(arena *memory, region *outlines, ring *outline, walker at, double ahead) {
    ARRAY_PUSH(memory, outline, (uint32_t)outlines->points.count);
    ARRAY_PUSH(memory, &outlines->points, (point2){at.x + ahead * at.dx, at.y + ahead * at.dy});
}

static walker turned(walker at, int side) {
    return (walker){at.x, at.y, -side * at.dy, side * at.dx};
}

static walker march(arena *memory, const bitmap *image, region *outlines, ring *outline,
                    walker at) {
    if (at.dx > 0) {
        *pixel_ahead(image, at, 1) |= FLOOR_TRACED;
    }
    at.x += at.dx;
    at.y += at.dy;
    bool left = *pixel_ahead(image, at, 1) != 0;
    bool right = *pixel_ahead(image, at, -1) != 0;
    if (left && !right) {
        return at;
    }
    walker onwards = turned(at, right ? -1 : 1);
    if (right && !left) {
        add_corner(memory, outlines, outline, at, -NECK);
        add_corner(memory, outlines, outline, onwards, NECK);
    } else {
        add_corner(memory, outlines, outline, at, 0);
    }
    return onwards;
}

static void trace_ring(arena *memory, const bitmap *image, region *outlines, int x, int y) {
    ring outline = {0};
    walker at = {x, y, 1, 0};
    do {
        at = march(memory, image, outlines, &outline, at);
    } while ((at.x != x || at.y != y || at.dx != 1) && outlines->points.count <= MOST_MASK_CORNERS);
    ARRAY_PUSH(memory, &outlines->rings, outline);
}

/* Every outline, of a shape or of a hole, runs under some solid pixel. */
bool trace_outlines(arena *memory, bitmap *image, region *outlines) {
    *outlines = (region){0};
    for (int y = 0; y < image->height; y++) {
        const uint8_t *row = bitmap_at(image, 0, y);
        const uint8_t *below = bitmap_at(image, 0, y - 1);
        for (int x = 0; x < image->width; x++) {
            if (below[x] == 0 && row[x] == SOLID) {
                trace_ring(memory, image, outlines, x, y);
                if (outlines->points.count > MOST_MASK_CORNERS ||
                    outlines->rings.count > MOST_MASK_OUTLINES) {
                    return false;
                }
            }
        }
    }
    return true;
}

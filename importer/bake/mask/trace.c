/* Marching squares. The square of four pixels around each corner of the grid says where an outline
 * goes on. Outlines keep to the pixels' edges, so a painted rectangle stays one and a floor level.
 */
#include "importer/bake/mask/trace.h"

enum {
    SOLID = 1,
    FLOOR_TRACED = 2, /* an outline has passed along the solid pixel's lower edge */
};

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

/* A depth buffer with colours, and the shapes that can be drawn into it.
 *
 * A point on a canvas has x to the right and y down, in samples, and z towards the viewer. */
#ifndef VIEWS_PICTURE_CANVAS_H
#define VIEWS_PICTURE_CANVAS_H

#include "base/program/memory.h"
#include "base/vector.h"

/* What is drawn has a z above 0, so that zeroed memory is an empty canvas. */
#define IN_FRONT_OF_ALL FLT_MAX

typedef struct color {
    uint8_t red, green, blue; /* sRGB */
} color;

typedef struct sample {
    color lit;
    uint8_t sun_share; /* how much of that colour a shadow takes away, out of 255 */
} sample;

typedef struct canvas {
    int width, height;
    float *depths;
    sample *samples; /* NULL where only depths are wanted */
} canvas;

/* How bright a corner is, from 0 to 1, and the share of that which comes from the sun. */
typedef struct lighting {
    float brightness, sun_share;
} lighting;

typedef struct paint {
    color base;
    bool is_see_through; /* covers every other sample, which a pixel averages into a blend */
} paint;

/* The samples that a triangle may cover. */
typedef struct sample_range {
    int left, top, right, bottom; /* the last two are one past the end */
} sample_range;

canvas canvas_create(arena *memory, int width, int height, bool has_colors);

/* False where there are none, as for most triangles of a dense mesh. */
bool canvas_find_range(const canvas *target, const vec3 corners[3], sample_range *range);

/* Twice a triangle's area, which is positive if its corners run clockwise on the canvas. */
static inline float canvas_signed_area(const vec3 corners[3]) {
    return (corners[1].x - corners[0].x) * (corners[2].y - corners[0].y) -
           (corners[1].y - corners[0].y) * (corners[2].x - corners[0].x);
}

/* Takes either winding. `lights` is read only if the canvas has colours. */
void canvas_fill_triangle(canvas *target, const vec3 corners[3], sample_range range,
                          const lighting lights[3], paint surface);

/* Lines and dots are not lit, and take no shadow. */
void canvas_draw_line(canvas *target, vec3 from, vec3 to, int thickness, color ink);
void canvas_draw_dot(canvas *target, int x, int y, float z, color ink);

#endif

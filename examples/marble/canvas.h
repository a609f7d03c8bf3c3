/* Flat triangles with a depth buffer, in place of the renderer that a real game has.
 *
 * Points are as the camera sees them: x to the right, y up and z ahead. Colours are linear. */
#ifndef MARBLE_CANVAS_H
#define MARBLE_CANVAS_H

#include "vector.h"

enum {
    CANVAS_WIDTH = 960,
    CANVAS_HEIGHT = 540,
    FOCAL_LENGTH = 560, /* in pixels */
};

typedef struct sample {
    vector color;
    float nearness; /* 1 / z, or 0 where nothing is drawn */
} sample;

typedef struct canvas {
    sample samples[CANVAS_HEIGHT][CANVAS_WIDTH];
} canvas;

/* The point at z = 1 that a pixel shows. */
static inline vector canvas_ray(int column, int row) {
    return (vector){((float)column + 0.5F - CANVAS_WIDTH / 2.0F) / FOCAL_LENGTH,
                    (CANVAS_HEIGHT / 2.0F - (float)row - 0.5F) / FOCAL_LENGTH, 1};
}

/* Draws either side. */
void canvas_triangle(canvas *picture, const vector corners[3], vector color);

#endif

/* The layers of a picture, in the order in which picture.c draws them. */
#ifndef VIEWS_PICTURE_LAYERS_H
#define VIEWS_PICTURE_LAYERS_H

#include "views/picture/camera.h"

enum {
    SAMPLES_ACROSS_PIXEL = 2,
};

/* A canvas, and how the subject gets onto it. */
typedef struct viewport {
    canvas canvas;
    camera camera;
} viewport;

/* Into the sun's view, which has no colours, and then into the viewer's. */
void draw_surfaces(viewport *view, const subject *shown, vec3 towards_sun);

void draw_triangle_edges(viewport *view, const subject *shown);
void draw_tree_boxes(viewport *view, const subject *shown, uint32_t depth);

/* A pin for each spawn and a flag for each goal, which nothing hides. */
void draw_landmarks(viewport *view, const subject *shown);

/* How far they reach above their positions, in samples. */
float landmark_height(const canvas *target);

/* Darkens what the sun does not see, fills in the sky and averages samples into pixels. */
picture develop_picture(arena *memory, const viewport *view, const viewport *sun);

#endif

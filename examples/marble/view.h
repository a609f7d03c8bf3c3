/* The picture of a game. */
#ifndef MARBLE_VIEW_H
#define MARBLE_VIEW_H

#include "canvas.h"
#include "game.h"

typedef struct view {
    canvas picture;
    uint32_t pixels[CANVAS_HEIGHT][CANVAS_WIDTH]; /* 0x00RRGGBB */
} view;

/* Fills the pixels. A game without a stage is all sky. */
void view_draw(view *screen, const game *run);

#endif

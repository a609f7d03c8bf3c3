/* A posed stage as a picture: framed, lit, shadowed and antialiased, with spawns and goals marked.
 *
 * It is drawn with + - * / and sqrt alone, so the pixels are the same on every machine. Every
 * target gives the same view. */
#ifndef VIEWS_PICTURE_PICTURE_H
#define VIEWS_PICTURE_PICTURE_H

#include <stagedb/pose.h>

#include "views/png.h"

enum {
    THUMBNAIL_WIDTH = 320,
    THUMBNAIL_HEIGHT = 180,
    PICTURE_SHORTEST_SIDE = 16,
    PICTURE_LONGEST_SIDE = 4096,
};

typedef struct picture_options {
    int width, height;
    bool colliders; /* what a ball touches, coloured by role, in place of what a player sees */
    bool parts;     /* each convex part or piece in a colour of its own, and the rest in grey */
    bool tree_boxes;
    uint32_t tree_depth;
} picture_options;

/* The stage must have been verified, or just written. */
picture picture_draw(arena *memory, const stagedb_pose *pose, const picture_options *options);

#endif

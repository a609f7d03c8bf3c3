/* Dividing triangles in two, which is the whole of a tree's quality and most of its cost. */
#ifndef IMPORTER_BVH_SPLIT_H
#define IMPORTER_BVH_SPLIT_H

#include "runtime/collision/grid.h"

/* A triangle's box on the grid, with its id in the room that the box has to spare. */
typedef union primitive {
    grid_box box;
    struct {
        int16_t bounds[3][2];
        uint32_t id;
    } named;
} primitive;

/* Some primitives, and as much room elsewhere. Dividing them moves them there. */
typedef struct span {
    primitive *items, *spare;
    uint32_t first, count; /* the slots that they will take */
    grid_box box;
} span;

span span_of(primitive *items, primitive *spare, uint32_t first, uint32_t count);

/* Half the surface of a box: how likely a query is to meet it. */
static inline float grid_box_area(const grid_box *box) {
    float x = (float)grid_box_side(box, 0);
    float y = (float)grid_box_side(box, 1);
    float z = (float)grid_box_side(box, 2);
    return x * y + (x + y) * z;
}

/* Both leave the first part of a span of two or more in `whole`, and give the second. Neither part
 * is empty. */
span split_by_area(span *whole);
span split_in_half(span *whole);

#endif

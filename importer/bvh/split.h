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

typedef struct span {
    uint32_t first, count;
    grid_box box;
} span;

span span_of(const primitive *primitives, uint32_t first, uint32_t count);

/* Half the surface of a box: how likely a query is to meet it. */
static inline float grid_box_area(const grid_box *box) {
    float x = (float)grid_box_side(box, 0);
    float y = (float)grid_box_side(box, 1);
    float z = (float)grid_box_side(box, 2);
    return x * y + (x + y) * z;
}

/* Reorders a span of two or more, and gives how many are in its first part. Neither is empty. */
uint32_t split_by_area(primitive *primitives, const span *whole);

#endif

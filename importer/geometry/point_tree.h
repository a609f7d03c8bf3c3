/* A k-d tree of points in the plane, which says whether any of them lies in a triangle. */
#ifndef IMPORTER_GEOMETRY_POINT_TREE_H
#define IMPORTER_GEOMETRY_POINT_TREE_H

#include "base/program/memory.h"

typedef struct point2 {
    double x, y;
} point2;

typedef struct point_tree {
    uint32_t count;
    struct point_node *nodes;
    uint32_t *places; /* each point's node */
} point_tree;

/* Twice the triangle's area: positive where it runs anticlockwise. */
static inline double point2_turn(point2 a, point2 b, point2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static inline bool point2_equal(point2 a, point2 b) {
    return a.x == b.x && a.y == b.y;
}

point_tree point_tree_build(arena *memory, const point2 *points, uint32_t count);
void point_tree_remove(point_tree *tree, uint32_t point);

/* Whether a point other than the corners lies in or on the anticlockwise triangle abc. One that is
 * beyond the side ca counts too, as long as point2_turn(c, a, it) is at least -`slack`. */
bool point_tree_any_within(const point_tree *tree, point2 a, point2 b, point2 c, double slack);

#endif

/* The tree is implicit: the middle node of any range of nodes is the root of that range. */
#include "importer/geometry/point_tree.h"

#include <stdlib.h>

typedef struct point_node {
    point2 point;
    uint32_t index;
    bool removed;
    uint32_t remaining;  /* in this node's range */
    point2 lower, upper; /* around that range */
} point_node;

typedef struct triangle_query {
    point2 a, b, c;
    double slack;
    point2 lower, upper;
} triangle_query;

static point2 lower_of(point2 a, point2 b) {
    return (point2){a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y};
}

static point2 upper_of(point2 a, point2 b) {
    return (point2){a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y};
}

static int compare_x(const void *first, const void *second) {
    const point_node *a = first;
    const point_node *b = second;
    return (a->point.x > b->point.x) - (a->point.x < b->point.x);
}

static int compare_y(const void *first, const void *second) {
    const point_node *a = first;
    const point_node *b = second;
    return (a->point.y > b->point.y) - (a->point.y < b->point.y);
}

static void build(point_node *nodes, uint32_t count) {
    /* Order only speeds up the search, and sorting so few would cost more than it saves. */
    const uint32_t most_unsorted = 16;
    if (count == 0) {
        return;
    }
    point2 lower = nodes[0].point;
    point2 upper = lower;
    for (uint32_t i = 1; i < count; i++) {
        lower = lower_of(lower, nodes[i].point);
        upper = upper_of(upper, nodes[i].point);
    }
    if (count > most_unsorted) {
        bool wide = upper.x - lower.x > upper.y - lower.y;
        qsort(nodes, count, sizeof *nodes, wide ? compare_x : compare_y);
    }
    uint32_t middle = count / 2;
    nodes[middle].remaining = count;
    nodes[middle].lower = lower;
    nodes[middle].upper = upper;
    build(nodes, middle);
    build(nodes + middle + 1, count - middle - 1);
}

point_tree point_tree_build(arena *memory, const point2 *points, uint32_t count) {
    point_tree tree = {count, ARENA_NEW(memory, point_node, count),
                       ARENA_NEW(memory, uint32_t, count)};
    for (uint32_t i = 0; i < count; i++) {
        tree.nodes[i] = (point_node){.point = points[i], .index = i};
    }
    build(tree.nodes, count);
    for (uint32_t i = 0; i < count; i++) {
        tree.places[tree.nodes[i].index] = i;
    }
    return tree;
}

void point_tree_remove(point_tree *tree, uint32_t point) {
    uint32_t place = tree->places[point];
    tree->nodes[place].removed = true;
    for (uint32_t start = 0, end = tree->count; start < end;) {
        uint32_t middle = start + (end - start) / 2;
        tree->nodes[middle].remaining--;
        start = place >= middle ? middle + 1 : start;
        end = place <= middle ? middle : end;
    }
}

/* The greatest turn from the line through `from` and `to` to any point of a box. */
static double greatest_turn(point2 from, point2 to, point2 lower, point2 upper) {
    point2 leftmost = {to.y > from.y ? lower.x : upper.x, to.x > from.x ? upper.y : lower.y};
    return point2_turn(from, to, leftmost);
}

static bool touches_box(const triangle_query *query, point2 lower, point2 upper) {
    return lower.x <= query->upper.x && lower.y <= query->upper.y && upper.x >= query->lower.x &&
           upper.y >= query->lower.y && greatest_turn(query->a, query->b, lower, upper) >= 0 &&
           greatest_turn(query->b, query->c, lower, upper) >= 0 &&
           greatest_turn(query->c, query->a, lower, upper) >= -query->slack;
}

static bool holds_point(const triangle_query *query, point2 point) {
    return touches_box(query, point, point) && !point2_equal(point, query->a) &&
           !point2_equal(point, query->b) && !point2_equal(point, query->c);
}

static bool search(const point_node *nodes, uint32_t count, const triangle_query *query) {
    uint32_t middle = count / 2;
    const point_node *root = &nodes[middle];
    if (count == 0 || root->remaining == 0 || !touches_box(query, root->lower, root->upper)) {
        return false;
    }
    return (!root->removed && holds_point(query, root->point)) || search(nodes, middle, query) ||
           search(root + 1, count - middle - 1, query);
}

bool point_tree_any_within(const point_tree *tree, point2 a, point2 b, point2 c, double slack) {
    triangle_query query = {
        a, b, c, slack, lower_of(a, lower_of(b, c)), upper_of(a, upper_of(b, c))};
    return search(tree->nodes, tree->count, &query);
}

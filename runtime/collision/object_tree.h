/* A tree over objects that may move, made of the same nodes as a collider's.
 *
 * Moving an object mends the boxes above it. The tree is built again only when that has made it
 * twice as loose as it was, or when an object leaves its grid. A leaf is one object: its number is
 * where a collider's leaf has its first slot. */
#ifndef RUNTIME_COLLISION_OBJECT_TREE_H
#define RUNTIME_COLLISION_OBJECT_TREE_H

#include "base/allocator.h"
#include "runtime/collision/collider.h"
#include "runtime/collision/grid.h"

typedef struct tree_member {
    stagedb_box bounds; /* finite, and not empty */
    uint32_t seat;      /* 8 * node + lane */
} tree_member;

typedef struct tree_item {
    uint16_t middle[3]; /* on the grid, while objects are being grouped */
    uint32_t object;
} tree_item;

typedef struct object_tree {
    tree tree;
    bool is_stale; /* it must be built before it is walked */

    tree_member *members; /* by object; trees that have no object in common may share them */
    tree_item *items;     /* its own objects, in the order of the leaves once it is built */
    uint32_t item_count;
    tree_node *nodes;
    uint32_t *node_seats; /* where each node's own box is; the root's is nowhere */

    stagedb_box covered;                /* what the grid reaches */
    int64_t looseness, built_looseness; /* the sides of all nodes' boxes, added up */
} object_tree;

/* Makes room for `capacity` objects in an empty tree. False if there is no memory. */
bool object_tree_reserve(object_tree *objects, arena *memory, tree_member *members,
                         uint32_t capacity);

/* The object's member must have its bounds. */
static inline void object_tree_add(object_tree *objects, uint32_t object) {
    objects->items[objects->item_count++].object = object;
    objects->is_stale = true;
}

void object_tree_move(object_tree *objects, uint32_t object, stagedb_box bounds);

/* Which objects share a node. Finding those that lie close together is most of a build. */
typedef enum tree_grouping {
    BY_PLACE,
    AS_ADDED,
} tree_grouping;

void object_tree_build(object_tree *objects, tree_grouping grouping);

/* Builds the tree if it is stale or loose. */
void object_tree_refresh(object_tree *objects);

#endif

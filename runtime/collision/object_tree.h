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
    stagedb_box bounds;
    uint32_t object;
    uint32_t seat; /* 8 * node + lane */
} tree_member;

typedef struct object_tree {
    tree tree;
    bool is_stale; /* it must be built before it is walked */

    tree_member *members; /* in the order in which they were added */
    uint32_t member_count;
    struct tree_item *items; /* the builder's room */
    tree_node *nodes;
    uint32_t *node_seats; /* where each node's own box is; the root's is nowhere */

    stagedb_box covered;                /* what the grid reaches */
    int64_t looseness, built_looseness; /* the sides of all nodes' boxes, added up */
} object_tree;

/* Makes room for `capacity` members in an empty tree. False if there is no memory. */
bool object_tree_reserve(object_tree *objects, arena *memory, uint32_t capacity);

/* Gives the number by which to move the new member. Bounds must be finite and not empty. */
static inline uint32_t object_tree_add(object_tree *objects, uint32_t object, stagedb_box bounds) {
    objects->members[objects->member_count] = (tree_member){.bounds = bounds, .object = object};
    objects->is_stale = true;
    return objects->member_count++;
}

void object_tree_move(object_tree *objects, uint32_t member, stagedb_box bounds);

/* Which members share a node. Finding those that lie close together is most of a build. */
typedef enum tree_grouping {
    BY_PLACE,
    AS_ADDED,
} tree_grouping;

void object_tree_build(object_tree *objects, tree_grouping grouping);

/* Builds the tree if it is stale or loose. */
void object_tree_refresh(object_tree *objects);

/* Writes the objects in the order that gives the same tree AS_ADDED, and gives the list's end. */
uint32_t *object_tree_list(const object_tree *objects, uint32_t *list);

#endif

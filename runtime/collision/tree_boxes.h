/* The boxes of a collider's tree, for the tools that draw them. It is no part of the public API. */
#ifndef RUNTIME_COLLISION_TREE_BOXES_H
#define RUNTIME_COLLISION_TREE_BOXES_H

#include <stagedb/stage.h>

typedef void box_visitor(void *user, stagedb_box box);

/* Visits the boxes that lie `depth` levels below the root of an object's tree, and the leaves that
 * end above that, in the object's space. Depth 0 is one box around it all. */
void tree_boxes_visit(const stagedb_stage *stage, uint32_t object, uint32_t depth,
                      box_visitor *visit, void *user);

#endif

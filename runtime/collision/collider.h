/* A collider's block of bytes, opened for reading. The bytes may be hostile: opening checks their
 * size, and whoever follows an index in them checks that index. */
#ifndef RUNTIME_COLLISION_COLLIDER_H
#define RUNTIME_COLLISION_COLLIDER_H

#include <stagedb/collision.h>

#include "runtime/collision/format.h"

/* The nodes of a collider, or those that a pose keeps over its objects. */
typedef struct tree {
    const tree_node *nodes;
    uint32_t node_count;
    uint32_t root;
    tree_grid grid;
} tree;

/* It points into the block, and owns nothing. */
typedef struct collider {
    tree tree;
    const float *corners;
    const triangle_record *records;
    const uint32_t *locations;
    uint32_t triangle_count;
    float leaf_size;
    stagedb_box bounds; /* empty without triangles */
} collider;

/* Takes constant time. False if the bytes are not a collider. They must be aligned to 4, and are
 * read fastest when aligned to COLLIDER_ALIGNMENT. */
bool collider_open(const void *bytes, size_t size, collider *opened);

/* A triangle in the collider's own space. False if there is none of that id. */
bool collider_triangle(const collider *mesh, uint32_t id, stagedb_triangle *triangle);

typedef void box_visitor(void *user, stagedb_box box);

/* For the tools that draw a tree: visits the boxes that lie `depth` levels below its root, and the
 * leaves that end above that. Depth 0 is one box around it all. `mesh` may be NULL. */
void collider_visit_boxes(const collider *mesh, uint32_t depth, box_visitor *visit, void *user);

static inline bool collider_has_leaf(const collider *mesh, uint32_t leaf) {
    return child_first(leaf) + child_count(leaf) <= mesh->triangle_count;
}

static inline const float *collider_leaf_rows(const collider *mesh, uint32_t leaf) {
    return mesh->corners + (size_t)child_first(leaf) * LEAF_ROWS;
}

/* The location must be one of the collider's, here and below. */
static inline const triangle_record *collider_record(const collider *mesh, uint32_t location) {
    return &mesh->records[child_first(location_leaf(location)) + location_lane(location)];
}

static inline stagedb_triangle collider_triangle_at(const collider *mesh, uint32_t location) {
    size_t row = child_count(location_leaf(location));
    const float *column =
        collider_leaf_rows(mesh, location_leaf(location)) + location_lane(location);
    uint32_t surface = collider_record(mesh, location)->surface;
    return (stagedb_triangle){
        .corners = {{column[0 * row], column[1 * row], column[2 * row]},
                    {column[3 * row], column[4 * row], column[5 * row]},
                    {column[6 * row], column[7 * row], column[8 * row]}},
        .material = surface_material(surface),
        .exposed_edges = surface_exposed_edges(surface),
    };
}

#endif

/* Opening a collider's block, and reading its triangles by id and its boxes by depth. */
#include "runtime/collision/collider.h"

#include <string.h>

bool collider_open(const void *bytes, size_t size, collider *opened) {
    collider_header header;
    if (size < sizeof header || (uintptr_t)bytes % sizeof(uint32_t) != 0) {
        return false;
    }
    memcpy(&header, bytes, sizeof header);
    collider_layout layout = collider_layout_for(header.triangle_count, header.node_count);
    if (header.triangle_count > COLLIDER_MAX_TRIANGLES ||
        header.node_count > header.triangle_count || layout.size != size ||
        !vec3_is_finite(header.bounds.lower) || !vec3_is_finite(header.bounds.upper)) {
        return false;
    }
    const char *start = bytes;
    *opened = (collider){
        .tree = {(const void *)(start + layout.nodes), header.node_count, header.root, header.grid},
        .corners = (const void *)(start + layout.corners),
        .records = (const void *)(start + layout.records),
        .locations = (const void *)(start + layout.locations),
        .triangle_count = header.triangle_count,
        .leaf_size = header.leaf_size,
        .bounds = header.bounds,
    };
    return true;
}

bool collider_triangle(const collider *mesh, uint32_t id, stagedb_triangle *triangle) {
    if (id >= mesh->triangle_count) {
        return false;
    }
    uint32_t location = mesh->locations[id];
    uint32_t leaf = location_leaf(location);
    if (!collider_has_leaf(mesh, leaf) || location_lane(location) >= child_count(leaf)) {
        return false;
    }
    *triangle = collider_triangle_at(mesh, location);
    return true;
}

typedef struct box_walk {
    const tree *walked;
    uint32_t visits_left; /* the nodes may be hostile, and this ends any cycle */
    box_visitor *visit;
    void *user;
} box_walk;

static stagedb_box child_box(const tree_grid *grid, const tree_node *node, uint32_t lane) {
    float lower[3], upper[3];
    for (int axis = 0; axis < 3; axis++) {
        lower[axis] = (float)node->bounds[axis][0][lane] / grid->scale;
        upper[axis] = (float)(1 - node->bounds[axis][1][lane]) / grid->scale;
    }
    return (stagedb_box){vec3_add(grid->center, (vec3){lower[0], lower[1], lower[2]}),
                         vec3_add(grid->center, (vec3){upper[0], upper[1], upper[2]})};
}

static void descend(box_walk *walk, uint32_t child, stagedb_box box, uint32_t depth) {
    if (depth == 0 || child_is_leaf(child)) {
        walk->visit(walk->user, box);
    } else if (child_node(child) < walk->walked->node_count && walk->visits_left > 0) {
        walk->visits_left--;
        const tree_node *node = &walk->walked->nodes[child_node(child)];
        for (uint32_t lane = 0; lane < TREE_WIDTH; lane++) {
            if (node->children[lane] != CHILD_NONE) {
                descend(walk, node->children[lane], child_box(&walk->walked->grid, node, lane),
                        depth - 1);
            }
        }
    }
}

void collider_visit_boxes(const collider *mesh, uint32_t depth, box_visitor *visit, void *user) {
    if (mesh != NULL && mesh->triangle_count > 0) {
        box_walk walk = {&mesh->tree, mesh->tree.node_count, visit, user};
        descend(&walk, mesh->tree.root, mesh->bounds,
                depth < TREE_MAX_DEPTH ? depth : TREE_MAX_DEPTH);
    }
}

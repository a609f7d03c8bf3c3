/* Opening a collider's block, and reading its triangles by id. */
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
    uint32_t lane = location_lane(location);
    if (!collider_has_leaf(mesh, leaf) || lane >= child_count(leaf)) {
        return false;
    }
    *triangle = collider_leaf_triangle(mesh, leaf, lane);
    return true;
}

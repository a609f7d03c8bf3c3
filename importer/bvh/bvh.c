/* Growing the eight-wide tree from the top down, and writing the collider's block. */
#include "importer/bvh/bvh.h"

#include <string.h>

#include "importer/bvh/canonical.h"
#include "importer/bvh/large_array.h"
#include "importer/bvh/split.h"

enum {
    /* From this depth on, spans are halved by count. Eight more levels hold the largest mesh. */
    EVEN_SPLIT_DEPTH = TREE_MAX_DEPTH - 9,
    SIZE_CLASSES = 17, /* of a side of up to 2^16 steps */
};

typedef struct builder {
    canonical_mesh mesh;
    const uint8_t *exposed_edges;
    uint32_t *ids; /* by slot */
    tree_node *nodes;
    uint32_t node_count;
    uint32_t *leaves;
    uint32_t leaf_count;
    uint32_t leaves_of_size[SIZE_CLASSES];
} builder;

static stagedb_box bounds_of(const canonical_mesh *mesh) {
    stagedb_box bounds = box_empty();
    for (uint32_t point = 0; point < mesh->point_count; point++) {
        bounds = box_add_point(bounds, mesh->points[point]);
    }
    return bounds;
}

static primitive *make_primitives(arena *memory, const canonical_mesh *mesh,
                                  const tree_grid *grid) {
    arena scratch = {0};
    grid_box *points = LARGE_ARRAY(&scratch, grid_box, mesh->point_count);
    for (uint32_t point = 0; point < mesh->point_count; point++) {
        points[point] =
            grid_box_from(grid, (stagedb_box){mesh->points[point], mesh->points[point]});
    }
    primitive *primitives = LARGE_ARRAY(memory, primitive, mesh->triangle_count);
    for (uint32_t id = 0; id < mesh->triangle_count; id++) {
        const uint32_t *corners = mesh->triangles[id].corners;
        grid_box edge = grid_box_union(points[corners[0]], points[corners[1]]);
        primitives[id].box = grid_box_union(edge, points[corners[2]]);
        primitives[id].named.id = id;
    }
    arena_release(&scratch);
    return primitives;
}

static uint32_t add_leaf(builder *build, const span *triangles) {
    build->leaves_of_size[31 - __builtin_clz((uint32_t)grid_box_longest_side(&triangles->box))]++;
    uint32_t leaf = child_from_leaf(triangles->first, triangles->count);
    build->leaves[build->leaf_count++] = leaf;
    for (uint32_t lane = 0; lane < triangles->count; lane++) {
        build->ids[triangles->first + lane] = triangles->items[lane].named.id;
    }
    return leaf;
}

/* The part that most needs dividing, or NULL if each fits in a leaf. */
static span *part_to_split(span *parts, uint32_t count, bool by_count) {
    span *chosen = NULL;
    float greatest = 0;
    for (span *part = parts; part < parts + count; part++) {
        float size = by_count ? (float)part->count : grid_box_area(&part->box);
        if (part->count > TREE_WIDTH && size > greatest) {
            chosen = part;
            greatest = size;
        }
    }
    return chosen;
}

static uint32_t split_into_parts(span parts[TREE_WIDTH], bool by_count) {
    uint32_t count = 1;
    for (; count < TREE_WIDTH; count++) {
        span *part = part_to_split(parts, count, by_count);
        if (part == NULL) {
            break;
        }
        parts[count] = by_count ? split_in_half(part) : split_by_area(part);
    }
    return count;
}

/* A node's index is taken before it is filled, so that siblings lie side by side. */
static uint32_t add_child(builder *build, const span *triangles) {
    return triangles->count <= TREE_WIDTH ? add_leaf(build, triangles)
                                          : child_from_node(build->node_count++);
}

static void fill_child(builder *build, uint32_t child, const span *triangles, int depth) {
    if (child_is_leaf(child)) {
        return;
    }
    span parts[TREE_WIDTH];
    parts[0] = *triangles;
    uint32_t part_count = split_into_parts(parts, depth >= EVEN_SPLIT_DEPTH);
    tree_node *node = &build->nodes[child_node(child)];
    node_clear(node);
    for (uint32_t lane = 0; lane < part_count; lane++) {
        node_set_box(node, lane, parts[lane].box);
        node->children[lane] = add_child(build, &parts[lane]);
    }
    for (uint32_t lane = 0; lane < part_count; lane++) {
        fill_child(build, node->children[lane], &parts[lane], depth + 1);
    }
}

/* The median, rounded up to a power of two steps. */
static float typical_leaf_size(const builder *build, const tree_grid *grid) {
    int size_class = 0;
    for (uint32_t seen = build->leaves_of_size[0]; seen < build->leaf_count / 2;) {
        seen += build->leaves_of_size[++size_class];
    }
    return (float)(2 << size_class) / grid->scale;
}

/* Slots are in the tree's order and triangles in that of their ids, so each read is far from the
 * last. A triangle is asked for in good time, and its points once it has come. */
static void prefetch_after(const builder *build, size_t slot) {
    const canonical_mesh *mesh = &build->mesh;
    if (slot + LOOK_AHEAD < mesh->triangle_count) {
        __builtin_prefetch(&mesh->triangles[build->ids[slot + LOOK_AHEAD]]);
        const uint32_t *corners = mesh->triangles[build->ids[slot + LOOK_AHEAD / 2]].corners;
        __builtin_prefetch(&mesh->points[corners[0]]);
        __builtin_prefetch(&mesh->points[corners[1]]);
        __builtin_prefetch(&mesh->points[corners[2]]);
    }
}

static void write_leaf(const builder *build, uint32_t leaf, char *block,
                       const collider_layout *layout) {
    size_t first = child_first(leaf);
    size_t count = child_count(leaf);
    float *rows = (float *)(block + layout->corners) + first * LEAF_ROWS;
    triangle_record *records = (triangle_record *)(block + layout->records) + first;
    uint32_t *locations = (uint32_t *)(block + layout->locations);
    for (uint32_t lane = 0; lane < count; lane++) {
        prefetch_after(build, first + lane);
        uint32_t id = build->ids[first + lane];
        const canonical_triangle *triangle = &build->mesh.triangles[id];
        for (size_t corner = 0; corner < 3; corner++) {
            vec3 point = build->mesh.points[triangle->corners[corner]];
            rows[(3 * corner + 0) * count + lane] = point.x;
            rows[(3 * corner + 1) * count + lane] = point.y;
            rows[(3 * corner + 2) * count + lane] = point.z;
        }
        records[lane] =
            (triangle_record){id, surface_pack(triangle->material, build->exposed_edges[id])};
        locations[id] = location_from_leaf(leaf, lane);
    }
}

static bvh_block write_block(arena *memory, const builder *build, const collider_header *header) {
    collider_layout layout = collider_layout_for(header->triangle_count, header->node_count);
    char *block = LARGE_ARRAY(memory, char, layout.size + COLLIDER_ALIGNMENT);
    block += -(uintptr_t)block % COLLIDER_ALIGNMENT;
    size_t end = layout.locations + header->triangle_count * sizeof(uint32_t);
    memset(block + end, 0, layout.size - end);
    memcpy(block, header, sizeof *header);
    memcpy(block + layout.nodes, build->nodes, header->node_count * sizeof(tree_node));
    for (uint32_t leaf = 0; leaf < build->leaf_count; leaf++) {
        write_leaf(build, build->leaves[leaf], block, &layout);
    }
    return (bvh_block){block, layout.size};
}

bvh_block bvh_build(arena *memory, const scene_mesh *mesh) {
    arena scratch = {0};
    uint32_t count = mesh->triangle_count;
    builder build = {.mesh = canonical_mesh_from(&scratch, mesh)};
    build.exposed_edges = edges_find_exposed(&scratch, &build.mesh);
    /* A node is full, or has only leaves and over eight triangles: hence one for seven at most. */
    build.nodes = LARGE_ARRAY(&scratch, tree_node, count / (TREE_WIDTH - 1));
    build.ids = LARGE_ARRAY(&scratch, uint32_t, count);
    build.leaves = LARGE_ARRAY(&scratch, uint32_t, count);

    collider_header header = {.triangle_count = count, .bounds = bounds_of(&build.mesh)};
    if (count > 0) {
        header.grid = grid_around(header.bounds);
        span whole = span_of(make_primitives(&scratch, &build.mesh, &header.grid),
                             LARGE_ARRAY(&scratch, primitive, count), 0, count);
        header.root = add_child(&build, &whole);
        fill_child(&build, header.root, &whole, 0);
        header.node_count = build.node_count;
        header.leaf_size = typical_leaf_size(&build, &header.grid);
    }
    bvh_block block = write_block(memory, &build, &header);
    arena_release(&scratch);
    return block;
}

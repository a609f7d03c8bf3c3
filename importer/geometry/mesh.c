/* Making and moving the meshes of a scene. */
#include "importer/geometry/mesh.h"

#include "base/hash.h"
#include "importer/geometry/triangulate.h"

mesh_builder mesh_builder_start(arena *memory, size_t corner_count, bool has_uvs) {
    /* Room for the worst case costs nothing until it is written. */
    mesh_builder builder = {.mesh = {
                                .positions = ARENA_NEW(memory, vec3, corner_count),
                                .normals = ARENA_NEW(memory, vec3, corner_count),
                                .uvs = has_uvs ? ARENA_NEW(memory, vec2, corner_count) : NULL,
                                .indices = ARENA_NEW(memory, uint32_t, 3 * corner_count),
                                .materials = ARENA_NEW(memory, uint32_t, corner_count),
                            }};
    size_t slot_count = 2;
    while (slot_count < corner_count + corner_count / 4) {
        slot_count *= 2;
    }
    builder.slots = ARENA_NEW(&builder.scratch, uint32_t, slot_count);
    builder.slot_mask = slot_count - 1;
    return builder;
}

/* Adding zero turns -0 into 0, so that equal vertices hash alike. */
static size_t vertex_hash(const mesh_vertex *vertex) {
    const float numbers[] = {
        vertex->position.x + 0.0F, vertex->position.y + 0.0F, vertex->position.z + 0.0F,
        vertex->normal.x + 0.0F,   vertex->normal.y + 0.0F,   vertex->normal.z + 0.0F,
        vertex->uv.x + 0.0F,       vertex->uv.y + 0.0F,
    };
    return (size_t)hash_bytes(numbers, sizeof numbers, 0);
}

static bool vertex_matches(const scene_mesh *mesh, uint32_t index, const mesh_vertex *vertex) {
    return vec3_equal(mesh->positions[index], vertex->position) &&
           vec3_equal(mesh->normals[index], vertex->normal) &&
           (mesh->uvs == NULL ||
            (mesh->uvs[index].x == vertex->uv.x && mesh->uvs[index].y == vertex->uv.y));
}

static uint32_t weld(mesh_builder *builder, const mesh_vertex *vertex) {
    scene_mesh *mesh = &builder->mesh;
    size_t slot = vertex_hash(vertex) & builder->slot_mask;
    for (; builder->slots[slot] != 0; slot = (slot + 1) & builder->slot_mask) {
        if (vertex_matches(mesh, builder->slots[slot] - 1, vertex)) {
            return builder->slots[slot] - 1;
        }
    }
    uint32_t index = mesh->vertex_count++;
    builder->slots[slot] = index + 1;
    mesh->positions[index] = vertex->position;
    mesh->normals[index] = vertex->normal;
    if (mesh->uvs != NULL) {
        mesh->uvs[index] = (vec2){vertex->uv.x + 0.0F, vertex->uv.y + 0.0F};
    }
    return index;
}

static void make_room_for_polygon(mesh_builder *builder, size_t count) {
    if (count > builder->polygon_capacity) {
        size_t capacity = builder->polygon_capacity = 2 * count;
        builder->polygon_points = ARENA_NEW(&builder->scratch, vec3, capacity);
        builder->polygon_vertices = ARENA_NEW(&builder->scratch, uint32_t, capacity);
        builder->polygon_triangles = ARENA_NEW(&builder->scratch, uint32_t, 3 * capacity);
    }
}

static void weld_polygon(mesh_builder *builder, const mesh_vertex *corners, uint32_t count) {
    const vec3 zero = {0, 0, 0};
    vec3 flat_normal = zero;
    bool has_flat_normal = false;
    for (uint32_t i = 0; i < count; i++) {
        mesh_vertex vertex = corners[i];
        if (vec3_equal(vertex.normal, zero) || !vec3_is_finite(vertex.normal)) {
            if (!has_flat_normal) {
                triple cross = polygon_cross(builder->polygon_points, count);
                flat_normal = triple_to_vec3(triple_normalize(cross));
                has_flat_normal = true;
            }
            vertex.normal = flat_normal;
        }
        if (builder->mesh.uvs == NULL || !isfinite(vertex.uv.x) || !isfinite(vertex.uv.y)) {
            vertex.uv = (vec2){0, 0};
        }
        builder->polygon_vertices[i] = weld(builder, &vertex);
    }
}

void mesh_builder_add(mesh_builder *builder, const mesh_vertex *corners, uint32_t count,
                      uint32_t material) {
    if (count < 3) {
        return;
    }
    make_room_for_polygon(builder, count);
    for (uint32_t i = 0; i < count; i++) {
        builder->polygon_points[i] = corners[i].position;
    }
    weld_polygon(builder, corners, count);
    polygon_triangulate(builder->polygon_points, count, builder->polygon_triangles);

    scene_mesh *mesh = &builder->mesh;
    uint32_t *indices = &mesh->indices[3 * (size_t)mesh->triangle_count];
    for (uint32_t i = 0; i < 3 * (count - 2); i++) {
        indices[i] = builder->polygon_vertices[builder->polygon_triangles[i]];
    }
    for (uint32_t i = 0; i < count - 2; i++) {
        mesh->materials[mesh->triangle_count++] = material;
    }
}

scene_mesh mesh_builder_finish(mesh_builder *builder) {
    arena_release(&builder->scratch);
    scene_mesh mesh = builder->mesh;
    bool has_material = false;
    for (uint32_t i = 0; i < mesh.triangle_count && !has_material; i++) {
        has_material = mesh.materials[i] != STAGEDB_NONE;
    }
    mesh.materials = has_material ? mesh.materials : NULL;
    return mesh;
}

static void *copy_items(arena *memory, const void *items, size_t count, size_t item_size) {
    return items != NULL ? arena_copy(memory, items, count * item_size) : NULL;
}

scene_mesh mesh_transform(arena *memory, const scene_mesh *mesh, affine matrix) {
    scene_mesh moved = {
        .vertex_count = mesh->vertex_count,
        .positions = ARENA_NEW(memory, vec3, mesh->vertex_count),
        .normals = ARENA_NEW(memory, vec3, mesh->vertex_count),
        .uvs = copy_items(memory, mesh->uvs, mesh->vertex_count, sizeof(vec2)),
        .triangle_count = mesh->triangle_count,
        .indices = copy_items(memory, mesh->indices, mesh->triangle_count, 3 * sizeof(uint32_t)),
        .materials = copy_items(memory, mesh->materials, mesh->triangle_count, sizeof(uint32_t)),
    };
    affine for_normals = affine_for_normals(matrix);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        triple normal = affine_direction(&for_normals, triple_from_vec3(mesh->normals[i]));
        moved.normals[i] = triple_to_vec3(triple_normalize(normal));
        moved.positions[i] =
            triple_to_vec3(affine_point(&matrix, triple_from_vec3(mesh->positions[i])));
    }
    if (affine_determinant(matrix) < 0) {
        for (size_t i = 0; i < mesh->triangle_count; i++) {
            moved.indices[3 * i + 1] = mesh->indices[3 * i + 2];
            moved.indices[3 * i + 2] = mesh->indices[3 * i + 1];
        }
    }
    return moved;
}

scene_mesh mesh_box(arena *memory, affine matrix) {
    /* Bits 0, 1 and 2 of a corner choose its side along X, Y and Z. */
    static const int sides[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    arena scratch = {0};
    mesh_builder builder = mesh_builder_start(&scratch, 24, false);
    for (int side = 0; side < 6; side++) {
        mesh_vertex corners[4] = {0};
        for (int i = 0; i < 4; i++) {
            int bits = sides[side][i];
            corners[i].position =
                (vec3){bits & 1 ? 0.5F : -0.5F, bits & 2 ? 0.5F : -0.5F, bits & 4 ? 0.5F : -0.5F};
        }
        mesh_builder_add(&builder, corners, 4, STAGEDB_NONE);
    }
    scene_mesh cube = mesh_builder_finish(&builder);
    scene_mesh box = mesh_transform(memory, &cube, matrix);
    arena_release(&scratch);
    return box;
}

stagedb_box mesh_bounds(const scene_mesh *mesh) {
    stagedb_box bounds = box_empty();
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        bounds = box_add_point(bounds, mesh->positions[i]);
    }
    return bounds;
}

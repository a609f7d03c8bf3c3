/* Making and moving the meshes of a scene. */
#include "importer/geometry/mesh.h"

#include "base/hash.h"
#include "importer/geometry/triangulate.h"

mesh_streams mesh_streams_of(const scene_mesh *mesh) {
    mesh_streams streams;
    for (vertex_stream stream = 0; stream < STREAM_COUNT; stream++) {
        streams.has[stream] = mesh->streams[stream] != NULL;
    }
    return streams;
}

mesh_vertex mesh_blend_corners(const scene_mesh *mesh, uint32_t triangle, triple weights) {
    const uint32_t *corners = &mesh->indices[3 * (size_t)triangle];
    mesh_vertex blend = {0};
    for (vertex_stream stream = 0; stream < STREAM_COUNT; stream++) {
        size_t width = stream_formats[stream].width;
        for (size_t part = 0; mesh->streams[stream] != NULL && part < width; part++) {
            double sum = 0;
            for (int i = 0; i < 3; i++) {
                sum += mesh->streams[stream][corners[i] * width + part] * weights.at[i];
            }
            vertex_value(&blend, stream)[part] = (float)sum;
        }
    }
    return blend;
}

mesh_builder mesh_builder_start(arena *memory, size_t corner_count, mesh_streams streams) {
    /* Room for the worst case costs nothing until it is written. */
    mesh_builder builder = {0};
    streams.positions = streams.normals = true;
    streams.uvs |= streams.second_uvs;
    for (vertex_stream stream = 0; stream < STREAM_COUNT; stream++) {
        if (streams.has[stream]) {
            builder.mesh.streams[stream] =
                arena_allocate(memory, corner_count, stream_stride(stream));
        }
    }
    builder.mesh.indices = ARENA_NEW(memory, uint32_t, 3 * corner_count);
    builder.mesh.materials = ARENA_NEW(memory, uint32_t, corner_count);
    size_t slot_count = 2;
    while (slot_count < corner_count + corner_count / 4) {
        slot_count *= 2;
    }
    builder.slots = ARENA_NEW(&builder.scratch, uint32_t, slot_count);
    builder.slot_mask = slot_count - 1;
    return builder;
}

/* Writes a vertex past the mesh's last, and gives its hash. Adding zero turns -0 into 0, so that
 * equal vertices hash alike. */
static size_t offer_vertex(scene_mesh *mesh, mesh_vertex *vertex) {
    float numbers[sizeof *vertex / sizeof(float)];
    size_t count = 0;
#pragma GCC unroll 8
    for (vertex_stream stream = 0; stream < STREAM_COUNT; stream++) {
        size_t width = stream_formats[stream].width;
        const float *value = vertex_value(vertex, stream);
        for (size_t i = 0; mesh->streams[stream] != NULL && i < width; i++) {
            numbers[count] = isfinite(value[i]) ? value[i] + 0.0F : 0;
            mesh->streams[stream][mesh->vertex_count * width + i] = numbers[count++];
        }
    }
    return (size_t)hash_bytes(numbers, count * sizeof *numbers, 0);
}

static bool vertices_match(const scene_mesh *mesh, size_t first, size_t second) {
#pragma GCC unroll 8
    for (vertex_stream stream = 0; stream < STREAM_COUNT; stream++) {
        const char *values = (const char *)mesh->streams[stream];
        size_t stride = stream_stride(stream);
        if (values != NULL &&
            memcmp(values + first * stride, values + second * stride, stride) != 0) {
            return false;
        }
    }
    return true;
}

static uint32_t weld(mesh_builder *builder, mesh_vertex *vertex) {
    scene_mesh *mesh = &builder->mesh;
    size_t slot = offer_vertex(mesh, vertex) & builder->slot_mask;
    for (; builder->slots[slot] != 0; slot = (slot + 1) & builder->slot_mask) {
        if (vertices_match(mesh, builder->slots[slot] - 1, mesh->vertex_count)) {
            return builder->slots[slot] - 1;
        }
    }
    builder->slots[slot] = ++mesh->vertex_count;
    return mesh->vertex_count - 1;
}

static void make_room_for_polygon(mesh_builder *builder, size_t count) {
    if (count > builder->polygon_capacity) {
        size_t capacity = builder->polygon_capacity = 2 * count;
        builder->polygon_points = ARENA_NEW(&builder->scratch, vec3, capacity);
        builder->polygon_vertices = ARENA_NEW(&builder->scratch, uint32_t, capacity);
        builder->polygon_triangles = ARENA_NEW(&builder->scratch, uint32_t, 3 * capacity);
    }
}

static bool is_direction(vec3 v) {
    return !vec3_equal(v, (vec3){0, 0, 0}) && vec3_is_finite(v);
}

static vec3 tangent_direction(stagedb_vec4 tangent) {
    return (vec3){tangent.x, tangent.y, tangent.z};
}

static stagedb_vec4 tangent_along(triple direction, double hand) {
    vec3 along = triple_to_vec3(triple_normalize(direction));
    return (stagedb_vec4){along.x, along.y, along.z, hand < 0 ? -1.0F : 1.0F};
}

/* The way in which u grows at a corner, or else any way across its normal. */
static stagedb_vec4 tangent_from_uvs(const mesh_vertex *corner, const mesh_vertex *next,
                                     const mesh_vertex *previous) {
    triple normal = triple_normalize(triple_from_vec3(corner->normal));
    triple a = triple_from_vec3(vec3_subtract(next->position, corner->position));
    triple b = triple_from_vec3(vec3_subtract(previous->position, corner->position));
    double a_v = next->uv.y - corner->uv.y, b_v = previous->uv.y - corner->uv.y;
    double area = (next->uv.x - corner->uv.x) * b_v - (previous->uv.x - corner->uv.x) * a_v;
    triple along = triple_subtract(triple_scale(a, b_v * area), triple_scale(b, a_v * area));
    along = triple_flatten(along, normal);
    if (!(triple_length(along) > 0)) {
        along = triple_cross(normal, fabs(normal.at[0]) < 0.5 ? (triple){{1}} : (triple){{0, 1}});
    }
    return tangent_along(along, area * triple_dot(triple_cross(a, b), normal));
}

static void weld_polygon(mesh_builder *builder, const mesh_vertex *corners, uint32_t count) {
    vec3 flat_normal = {0, 0, 0};
    bool has_flat_normal = false;
    for (uint32_t i = 0; i < count; i++) {
        mesh_vertex vertex = corners[i];
        if (!is_direction(vertex.normal)) {
            if (!has_flat_normal) {
                triple cross = polygon_cross(builder->polygon_points, count);
                flat_normal = triple_to_vec3(triple_normalize(cross));
                has_flat_normal = true;
            }
            vertex.normal = flat_normal;
        }
        if (builder->mesh.tangents != NULL && !is_direction(tangent_direction(vertex.tangent))) {
            vertex.tangent = tangent_from_uvs(&vertex, &corners[(i + 1) % count],
                                              &corners[(i + count - 1) % count]);
        }
        builder->polygon_vertices[i] = weld(builder, &vertex);
    }
}

void mesh_builder_add(mesh_builder *builder, const mesh_vertex *corners, uint32_t count,
                      uint32_t material) {
    make_room_for_polygon(builder, count);
    for (uint32_t i = 0; i < count; i++) {
        builder->polygon_points[i] = corners[i].position;
        builder->has_stray_vertex |= !vec3_is_finite(corners[i].position);
    }
    if (count < 3 || builder->has_stray_vertex) {
        return;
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

void mapping_place(stagedb_texture_mapping *mapping, vec2 offset, double degrees, vec2 scale) {
    affine matrix = affine_compose((triple){{offset.x, offset.y}},
                                   quaternion_from_degrees((triple){{0, 0, degrees}}, "XYZ"),
                                   (triple){{scale.x, scale.y, 1}});
    for (int row = 0; row < 2; row++) {
        mapping->transform[row][0] = (float)matrix.axes[0].at[row];
        mapping->transform[row][1] = (float)matrix.axes[1].at[row];
        mapping->transform[row][2] = (float)matrix.origin.at[row];
    }
}

static void *copy_items(arena *memory, const void *items, size_t count, size_t item_size) {
    return items != NULL ? arena_copy(memory, items, count * item_size) : NULL;
}

static void move_stream(void *values, size_t count, stream_kind kind, affine matrix) {
    vec3 *vectors = values;
    stagedb_vec4 *tangents = values;
    affine for_normals = affine_for_normals(matrix);
    double hand = affine_determinant(matrix) < 0 ? -1 : 1;
    for (size_t i = 0; kind == KIND_POINT && i < count; i++) {
        vectors[i] = triple_to_vec3(affine_point(&matrix, triple_from_vec3(vectors[i])));
    }
    for (size_t i = 0; kind == KIND_NORMAL && i < count; i++) {
        triple normal = affine_direction(&for_normals, triple_from_vec3(vectors[i]));
        vectors[i] = triple_to_vec3(triple_normalize(normal));
    }
    for (size_t i = 0; kind == KIND_TANGENT && i < count; i++) {
        triple along = affine_direction(&matrix, triple_from_vec3(tangent_direction(tangents[i])));
        tangents[i] = tangent_along(along, tangents[i].w < 0 ? -hand : hand);
    }
}

scene_mesh mesh_transform(arena *memory, const scene_mesh *mesh, affine matrix) {
    scene_mesh moved = {
        .vertex_count = mesh->vertex_count,
        .triangle_count = mesh->triangle_count,
        .indices = copy_items(memory, mesh->indices, mesh->triangle_count, 3 * sizeof(uint32_t)),
        .materials = copy_items(memory, mesh->materials, mesh->triangle_count, sizeof(uint32_t)),
    };
    for (vertex_stream stream = 0; stream < STREAM_COUNT; stream++) {
        if (mesh->streams[stream] != NULL) {
            float *values = moved.streams[stream] = copy_items(
                memory, mesh->streams[stream], mesh->vertex_count, stream_stride(stream));
            move_stream(values, mesh->vertex_count, stream_formats[stream].kind, matrix);
        }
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
    mesh_builder builder = mesh_builder_start(&scratch, 24, (mesh_streams){0});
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

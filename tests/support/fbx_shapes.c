/* Ready-made meshes and whole files for tests/support/fbx_writer.h. */
#include "tests/support/fbx_writer.h"

static const fbx_mesh *keep(arena *memory, fbx_mesh mesh) {
    fbx_mesh *kept = ARENA_NEW(memory, fbx_mesh, 1);
    *kept = mesh;
    return kept;
}

const fbx_mesh *fbx_box(arena *memory, vec3 size) {
    static const uint32_t sizes[] = {4, 4, 4, 4, 4, 4};
    static const uint32_t corners[] = {0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4,
                                       2, 6, 7, 3, 0, 4, 6, 2, 1, 3, 7, 5};
    vec3 half = vec3_scale(size, 0.5F);
    vec3 *positions = ARENA_NEW(memory, vec3, 8);
    for (int i = 0; i < 8; i++) {
        positions[i] =
            (vec3){i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z};
    }
    return keep(memory, (fbx_mesh){.vertex_count = 8,
                                   .positions = positions,
                                   .polygon_count = 6,
                                   .polygon_sizes = sizes,
                                   .corners = corners});
}

const fbx_mesh *fbx_polygon(arena *memory, const vec3 *points, size_t count) {
    uint32_t *size = ARENA_NEW(memory, uint32_t, 1);
    uint32_t *corners = ARENA_NEW(memory, uint32_t, count);
    *size = (uint32_t)count;
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = i;
    }
    return keep(memory, (fbx_mesh){.vertex_count = count,
                                   .positions = points,
                                   .polygon_count = 1,
                                   .polygon_sizes = size,
                                   .corners = corners});
}

const fbx_mesh *fbx_grid(arena *memory, size_t triangle_count, float width, float height) {
    uint32_t cells = 1;
    while (2 * (size_t)cells * cells < triangle_count) {
        cells++;
    }
    uint32_t side = cells + 1;
    vec3 *positions = ARENA_NEW(memory, vec3, (size_t)side * side);
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t row = i / side;
        positions[i] = (vec3){width * ((float)(i % side) / (float)cells - 0.5F),
                              width * ((float)row / (float)cells - 0.5F), height};
    }
    uint32_t *corners = ARENA_NEW(memory, uint32_t, 3 * triangle_count);
    for (size_t i = 0; i < triangle_count; i++) {
        uint32_t cell = (uint32_t)(i / 2);
        uint32_t first = cell / cells * side + cell % cells;
        corners[3 * i] = first;
        corners[3 * i + 1] = i % 2 == 0 ? first + 1 : first + side + 1;
        corners[3 * i + 2] = i % 2 == 0 ? first + side + 1 : first + side;
    }
    return keep(memory, (fbx_mesh){.vertex_count = (size_t)side * side,
                                   .positions = positions,
                                   .polygon_count = triangle_count,
                                   .corners = corners});
}

/* Rises from 0 to 1 and falls back once for each whole number, like a sine but without libm. */
static float wave(float phase) {
    float rise = fabsf(2 * (phase - floorf(phase)) - 1);
    return rise * rise * (3 - 2 * rise);
}

static float hills(float x, float y, float width, float height) {
    return height * wave(x * 5 / width) * wave(y * 3 / width);
}

const fbx_mesh *fbx_terrain(arena *memory, size_t triangle_count, float width, float height) {
    fbx_mesh mesh = *fbx_grid(memory, triangle_count, width, 0);
    vec3 *positions = ARENA_NEW(memory, vec3, mesh.vertex_count);
    vec3 *normals = ARENA_NEW(memory, vec3, mesh.vertex_count);
    float step = width / 1000;
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        vec3 point = mesh.positions[i];
        point.z = hills(point.x, point.y, width, height);
        positions[i] = point;
        normals[i] =
            vec3_normalize((vec3){point.z - hills(point.x + step, point.y, width, height),
                                  point.z - hills(point.x, point.y + step, width, height), step});
    }
    mesh.positions = positions;
    mesh.normals = normals;
    return keep(memory, mesh);
}

void fbx_write_floor(const char *path, size_t triangle_count, float height) {
    arena memory = {0};
    FBX_WRITE(path, {.name = "Floor", .mesh = fbx_grid(&memory, triangle_count, 20, height)});
    arena_release(&memory);
}

void fbx_write_terrain(const char *path, size_t triangle_count) {
    arena memory = {0};
    FBX_WRITE(path, {.name = "Terrain", .mesh = fbx_terrain(&memory, triangle_count, 100, 2)});
    arena_release(&memory);
}

void fbx_write_objects(const char *path, size_t object_count, size_t triangles_each) {
    arena memory = {0};
    fbx_object *objects = ARENA_NEW(&memory, fbx_object, object_count);
    for (size_t i = 0; i < object_count; i++) {
        size_t row = i / 100;
        float height = 0.1F + 0.4F * (float)i / (float)object_count;
        objects[i] = (fbx_object){
            .name = text_format(&memory, "Object%zu", i),
            .position = {3 * (float)(i % 100), 3 * (float)row, 0},
            .mesh = fbx_terrain(&memory, triangles_each, 2, height),
        };
    }
    fbx_write(path, objects, object_count);
    arena_release(&memory);
}

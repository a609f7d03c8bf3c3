/* Scenes made in code and opened as stages. */
#include "tests/support/scene_builder.h"

#include <stagedb/script.h>

#include "base/transform.h"
#include "tests/support/scratch.h"

scene *build_scene(arena *memory) {
    scene *source = ARENA_NEW(memory, scene, 1);
    source->memory = memory;
    source->frame = STAGEDB_FRAME_BLENDER;
    return source;
}

static scene_mesh allocate_mesh(arena *memory, uint32_t vertex_count, uint32_t triangle_count) {
    return (scene_mesh){
        .vertex_count = vertex_count,
        .positions = ARENA_NEW(memory, vec3, vertex_count),
        .normals = ARENA_NEW(memory, vec3, vertex_count),
        .triangle_count = triangle_count,
        .indices = ARENA_NEW(memory, uint32_t, (size_t)triangle_count * 3),
    };
}

static uint32_t add_mesh(scene *source, scene_mesh mesh) {
    ARRAY_PUSH(source->memory, &source->meshes, mesh);
    return (uint32_t)source->meshes.count - 1;
}

uint32_t build_triangles(scene *source, const vec3 *corners, uint32_t triangle_count) {
    scene_mesh mesh = allocate_mesh(source->memory, 3 * triangle_count, triangle_count);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        const vec3 *triangle = corners + i - i % 3;
        mesh.positions[i] = corners[i];
        mesh.normals[i] = vec3_normalize(triangle_cross(triangle[0], triangle[1], triangle[2]));
        mesh.indices[i] = i;
    }
    return add_mesh(source, mesh);
}

static uint32_t build_box_between(scene *source, stagedb_box box) {
    /* A corner's three bits say whether it is at the upper x, y and z. */
    static const int sides[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    static const int halves[6] = {0, 1, 2, 0, 2, 3};
    vec3 corners[36];
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        int corner = sides[i / 6][halves[i % 6]];
        corners[i].x = corner & 1 ? box.upper.x : box.lower.x;
        corners[i].y = corner & 2 ? box.upper.y : box.lower.y;
        corners[i].z = corner & 4 ? box.upper.z : box.lower.z;
    }
    return build_triangles(source, corners, 12);
}

uint32_t build_box(scene *source, vec3 size) {
    return build_box_between(source,
                             (stagedb_box){vec3_scale(size, -0.5F), vec3_scale(size, 0.5F)});
}

uint32_t build_grid(scene *source, uint32_t cells, float width) {
    uint32_t side = cells + 1;
    scene_mesh mesh = allocate_mesh(source->memory, side * side, 2 * cells * cells);
    mesh.uvs = ARENA_NEW(source->memory, vec2, mesh.vertex_count);
    uint32_t *next = mesh.indices;
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        uint32_t column = i % side, row = i / side;
        vec2 uv = {(float)column / (float)cells, (float)row / (float)cells};
        mesh.positions[i] = (vec3){(uv.x - 0.5F) * width, (uv.y - 0.5F) * width, 0};
        mesh.normals[i] = (vec3){0, 0, 1};
        mesh.uvs[i] = uv;
        if (column < cells && row < cells) {
            const uint32_t cell[] = {i, i + 1, i + side + 1, i, i + side + 1, i + side};
            memcpy(next, cell, sizeof cell);
            next += COUNT_OF(cell);
        }
    }
    return add_mesh(source, mesh);
}

uint32_t build_material(scene *source, const char *name, vec3 color) {
    stagedb_material material = material_default(name);
    memcpy(material.color, &color, sizeof color);
    material.roughness = 0;
    ARRAY_PUSH(source->memory, &source->materials, material);
    return (uint32_t)source->materials.count - 1;
}

void paint_triangles(scene *source, uint32_t mesh, uint32_t first, uint32_t count,
                     uint32_t material) {
    scene_mesh *painted = &source->meshes.items[mesh];
    if (painted->materials == NULL) {
        painted->materials = ARENA_NEW(source->memory, uint32_t, painted->triangle_count);
        for (uint32_t i = 0; i < painted->triangle_count; i++) {
            painted->materials[i] = STAGEDB_NONE;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        painted->materials[first + i] = material;
    }
}

uint32_t build_object(scene *source, const char *name, uint32_t mesh) {
    scene_object object = scene_object_default(name);
    object.mesh = object.collision_mesh = mesh;
    object.collider = mesh != STAGEDB_NONE ? STAGEDB_COLLIDER_MESH : STAGEDB_COLLIDER_NONE;
    ARRAY_PUSH(source->memory, &source->objects, object);
    return (uint32_t)source->objects.count - 1;
}

stagedb_key *build_key(scene *source, uint32_t object, float time, vec3 position) {
    scene_object *moving = &source->objects.items[object];
    stagedb_key key = {.time = time, .position = position, .rotation.w = 1, .scale = {1, 1, 1}};
    ARRAY_PUSH(source->memory, &moving->keys, key);
    return &moving->keys.items[moving->keys.count - 1];
}

void build_box_part(scene *source, uint32_t object, stagedb_box box, bool is_fragment) {
    const stagedb_plane planes[] = {
        {{-1, 0, 0}, -box.lower.x}, {{1, 0, 0}, box.upper.x},   {{0, -1, 0}, -box.lower.y},
        {{0, 1, 0}, box.upper.y},   {{0, 0, -1}, -box.lower.z}, {{0, 0, 1}, box.upper.z},
    };
    vec3 size = vec3_subtract(box.upper, box.lower);
    uint32_t mesh = build_box_between(source, box);
    scene_part part = {
        .mesh = mesh,
        .hull = mesh,
        .plane_count = COUNT_OF(planes),
        .planes = (void *)arena_copy(source->memory, planes, sizeof planes),
        .volume = size.x * size.y * size.z,
        .center_of_mass = vec3_lerp(box.lower, box.upper, 0.5F),
        .is_fragment = is_fragment,
    };
    ARRAY_PUSH(source->memory, &source->objects.items[object].parts, part);
}

stagedb_transform translation_by(vec3 offset) {
    return transform_from_columns((vec3){1, 0, 0}, (vec3){0, 1, 0}, (vec3){0, 0, 1}, offset);
}

blob write_scene(const scene *source) {
    blob written;
    stagedb_error error;
    require_ok(blob_write(source->memory, source, &written, &error), &error);
    return written;
}

static void *allocate_in_arena(void *memory, size_t size) {
    return arena_allocate(memory, size, 1);
}

stagedb_allocator allocator_in_arena(arena *memory) {
    return (stagedb_allocator){allocate_in_arena, NULL, memory};
}

stagedb_stage *open_scene(const scene *source) {
    blob written = write_scene(source);
    stagedb_stage_options options = STAGEDB_STAGE_OPTIONS_INIT;
    options.allocator = allocator_in_arena(source->memory);
    options.scripts = stagedb_script_lua();
    stagedb_stage *stage = NULL;
    stagedb_error error;
    require_ok(stagedb_stage_open_memory(written.bytes, written.size, &options, &stage, &error),
               &error);
    return stage;
}

stagedb_pose *open_pose(arena *memory, const stagedb_stage *stage) {
    stagedb_pose_options options = STAGEDB_POSE_OPTIONS_INIT;
    options.allocator = allocator_in_arena(memory);
    stagedb_pose *pose = NULL;
    stagedb_error error;
    require_ok(stagedb_pose_create(stage, &options, &pose, &error), &error);
    return pose;
}

stagedb_pose *open_scene_pose(const scene *source) {
    return open_pose(source->memory, open_scene(source));
}

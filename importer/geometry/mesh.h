/* Making and moving the meshes of a scene. */
#ifndef IMPORTER_GEOMETRY_MESH_H
#define IMPORTER_GEOMETRY_MESH_H

#include "importer/geometry/affine.h"
#include "importer/scene.h"

typedef struct mesh_vertex {
    vec3 position; /* finite */
    vec3 normal;   /* of any length; zero, or not finite, for its polygon's own */
    vec2 uv;
} mesh_vertex;

/* Triangulates polygons and welds their vertices as they come. */
typedef struct mesh_builder {
    scene_mesh mesh;
    arena scratch;
    uint32_t *slots; /* a hash table of vertex indexes plus one */
    size_t slot_mask;
    size_t polygon_capacity; /* in corners, for the three below */
    vec3 *polygon_points;
    uint32_t *polygon_vertices, *polygon_triangles;
} mesh_builder;

/* The polygons to come may have `corner_count` corners in all, which must be below 2^30. */
mesh_builder mesh_builder_start(arena *memory, size_t corner_count, bool has_uvs);

/* Fewer than three corners add nothing. `material` may be STAGEDB_NONE. */
void mesh_builder_add(mesh_builder *builder, const mesh_vertex *corners, uint32_t count,
                      uint32_t material);

scene_mesh mesh_builder_finish(mesh_builder *builder);

/* A moved copy, whose fronts stay fronts even where `matrix` mirrors. */
scene_mesh mesh_transform(arena *memory, const scene_mesh *mesh, affine matrix);

/* The closed box into which `matrix` takes the cube from -0.5 to 0.5. */
scene_mesh mesh_box(arena *memory, affine matrix);

stagedb_box mesh_bounds(const scene_mesh *mesh);

#endif

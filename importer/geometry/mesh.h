/* Making and moving the meshes of a scene. */
#ifndef IMPORTER_GEOMETRY_MESH_H
#define IMPORTER_GEOMETRY_MESH_H

#include "importer/geometry/affine.h"
#include "importer/scene.h"

/* The streams that a mesh has, as in (mesh_streams){.uvs = true}. Positions and normals go without
 * saying, and second UVs bring the first. */
#define STREAM_FLAG(name, plural, ...) bool plural;
typedef union mesh_streams {
    struct {
        VERTEX_STREAMS(STREAM_FLAG)
    };
    bool has[STREAM_COUNT];
} mesh_streams;

mesh_streams mesh_streams_of(const scene_mesh *mesh);

/* What a vertex has where its model says nothing: white, and otherwise zeros. */
static inline mesh_vertex mesh_vertex_at(vec3 position) {
    return (mesh_vertex){.position = position, .color = {1, 1, 1, 1}};
}

/* For a format that says which way is up in a normal map by a binormal. */
static inline stagedb_vec4 tangent_with_binormal(vec3 normal, vec3 tangent, vec3 binormal,
                                                 float fallback) {
    float side = vec3_dot(vec3_cross(normal, tangent), binormal);
    return (stagedb_vec4){tangent.x, tangent.y, tangent.z,
                          (side != 0 ? side : fallback) < 0 ? -1.0F : 1.0F};
}

/* The vertex that has these shares of a triangle's corners. */
mesh_vertex mesh_blend_corners(const scene_mesh *mesh, uint32_t triangle, triple weights);

/* Triangulates polygons and welds their vertices as they come. */
typedef struct mesh_builder {
    scene_mesh mesh;
    arena scratch;
    uint32_t *slots; /* a hash table of vertex indexes plus one */
    size_t slot_mask;
    bool has_stray_vertex;      /* one that is not finite, after which nothing is added */
    ARRAY(mesh_vertex) corners; /* of the polygon that is open */
    size_t polygon_capacity;    /* in corners, for the three below */
    vec3 *polygon_points;
    uint32_t *polygon_vertices, *polygon_triangles;
} mesh_builder;

/* The polygons to come may have `corner_count` corners in all, which must be below 2^30. */
mesh_builder mesh_builder_start(arena *memory, size_t corner_count, mesh_streams streams);

/* Fewer than three corners add nothing. `material` may be STAGEDB_NONE.
 * Normals and tangents may have any length; where one is zero or not finite, the corner gets its
 * polygon's own. */
void mesh_builder_add(mesh_builder *builder, const mesh_vertex *corners, uint32_t count,
                      uint32_t material);

/* The same, for a polygon whose corners come one at a time. */
static inline void mesh_builder_add_corner(mesh_builder *builder, const mesh_vertex *corner) {
    if (builder->corners.count < builder->corners.capacity) {
        builder->corners.items[builder->corners.count++] = *corner;
    } else {
        ARRAY_PUSH(&builder->scratch, &builder->corners, *corner);
    }
}

static inline void mesh_builder_close_polygon(mesh_builder *builder, uint32_t material) {
    mesh_builder_add(builder, builder->corners.items, (uint32_t)builder->corners.count, material);
    builder->corners.count = 0;
}

scene_mesh mesh_builder_finish(mesh_builder *builder);

/* Makes a mapping scale UVs, then turn them about (0, 0) from the u axis towards the v axis, and
 * then move them. For glTF's numbers, negate the angle, and call mapping_flip afterwards. */
void mapping_place(stagedb_texture_mapping *mapping, vec2 offset, double degrees, vec2 scale);

/* A moved copy, whose fronts stay fronts, and whose normal maps stay upright, even where `matrix`
 * mirrors. */
scene_mesh mesh_transform(arena *memory, const scene_mesh *mesh, affine matrix);

/* The closed box into which `matrix` takes the cube from -0.5 to 0.5. */
scene_mesh mesh_box(arena *memory, affine matrix);

stagedb_box mesh_bounds(const scene_mesh *mesh);

#endif

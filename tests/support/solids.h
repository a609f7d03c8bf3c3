/* Closed meshes and pictures to bake, and the measures of what comes out. */
#ifndef TESTS_SUPPORT_SOLIDS_H
#define TESTS_SUPPORT_SOLIDS_H

#include "importer/geometry/affine.h"
#include "importer/scene.h"
#include "tests/support/fbx_writer.h"

/* Cubes of one metre, without the faces between them. In `picture` a '#' is a cube, X runs along a
 * row, a '/' starts the next row along Y, and a '|' the next layer up. */
const fbx_mesh *fbx_blocks(arena *memory, const char *picture);

/* Turns a closed outline of (radius, height) points, which runs anticlockwise, about the Z axis. */
const fbx_mesh *fbx_lathe(arena *memory, const vec2 *outline, size_t count, size_t sides);

/* Of radii 2 and 0.75, with 2 * `sides` * `tube_sides` triangles. */
const fbx_mesh *fbx_torus(arena *memory, size_t sides, size_t tube_sides);

/* A grey PNG without alpha, from the top row down. */
void write_grey_png(const char *path, const uint8_t *greys, size_t width, size_t height);

typedef struct mesh_facts {
    size_t open_edges;   /* after welding by position, those without a twin */
    size_t shared_edges; /* those of more than two triangles */
    double volume, area;
    triple center;
} mesh_facts;

mesh_facts mesh_examine(const scene_mesh *mesh);

/* How often the mesh winds around a point: 1 inside a closed mesh that faces outwards. */
int mesh_winding(const scene_mesh *mesh, triple point);

triple mesh_corner(const scene_mesh *mesh, size_t triangle, int corner);

#endif

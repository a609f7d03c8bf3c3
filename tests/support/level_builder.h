/* Meshes like a marble game's levels, the same on every machine. */
#ifndef TESTS_SUPPORT_LEVEL_BUILDER_H
#define TESTS_SUPPORT_LEVEL_BUILDER_H

#include "base/random.h"
#include "importer/scene.h"

/* A square of tiles 8 m wide, from the origin towards +x and +y, at many heights: plain slabs,
 * half pipes, hills, domes, stairs and fenced walks, half of them turned. Levels of any size are
 * equally dense. It has `triangle_count` triangles or up to a tile more. Gives the mesh's index. */
uint32_t build_level(scene *source, uint32_t triangle_count, uint64_t seed);

/* Within `reach` of the origin on every axis. */
vec3 random_point(random_source *random, float reach);

/* Of unit length. */
vec3 random_direction(random_source *random);

#endif

/* Breaking solids into Voronoi cells. */
#ifndef IMPORTER_BAKE_FRACTURE_H
#define IMPORTER_BAKE_FRACTURE_H

#include "importer/bake/solid.h"

/* The shapes share `count` cells by volume, but each gets at least one. A cell of a concave shape
 * can be several lumps. Only a shape with next to no inside gets fewer than its share. */
solid_list fracture(arena *memory, const solid_list *shapes, size_t count, uint64_t seed,
                    uint32_t material);

#endif

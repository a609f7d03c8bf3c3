/* Dividing polygons that are too large to triangulate in one go. */
#ifndef IMPORTER_BAKE_MASK_PATCHES_H
#define IMPORTER_BAKE_MASK_PATCHES_H

#include "importer/bake/rings.h"

/* Cuts each ring of very many corners along diagonals, into rings of a few hundred. Its holes must
 * have been joined to it. The result shares its points with `joined`. */
region divide_into_patches(arena *memory, const region *joined);

#endif

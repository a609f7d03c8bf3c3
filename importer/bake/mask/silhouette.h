/* A mask's flat shape, from its traced outlines. */
#ifndef IMPORTER_BAKE_MASK_SILHOUETTE_H
#define IMPORTER_BAKE_MASK_SILHOUETTE_H

#include "importer/bake/rings.h"

typedef struct silhouette {
    region outlines;
    region triangles; /* a ring for each; they fill the outlines, and have no other corners */
} silhouette;

/* Simplifies the outlines within `tolerance`, without letting them cross or change sides, and
 * triangulates them. Gives NULL, or else why GEOS could not. */
const char *silhouette_create(arena *memory, const region *traced, double tolerance,
                              silhouette *result);

#endif

/* Finding the edges that have no twin: the rim of a cut, or the gaps in a mesh. */
#ifndef IMPORTER_BAKE_TWINS_H
#define IMPORTER_BAKE_TWINS_H

#include "importer/bake/solid.h"

typedef struct body_edge {
    uint32_t body;
    solid_edge edge;
} body_edge;

typedef ARRAY(body_edge) body_edge_list;

/* Takes out each pair of one body's edges that run opposite ways. The rest are sorted by body. */
void twins_remove(body_edge_list *edges);

#endif

/* Finding the edges that have no twin. */
#include "importer/bake/twins.h"

/* The same for both directions. */
static uint64_t edge_key(solid_edge edge) {
    return edge.from < edge.to ? (uint64_t)edge.from << 32 | edge.to
                               : (uint64_t)edge.to << 32 | edge.from;
}

static int compare_edges(const void *first, const void *second) {
    const body_edge *a = first;
    const body_edge *b = second;
    if (a->body != b->body) {
        return a->body < b->body ? -1 : 1;
    }
    return (edge_key(a->edge) > edge_key(b->edge)) - (edge_key(a->edge) < edge_key(b->edge));
}

void twins_remove(body_edge_list *edges) {
    ARRAY_SORT(edges, compare_edges);
    size_t kept = 0;
    for (size_t i = 0; i < edges->count; i++) {
        const body_edge *next = &edges->items[i];
        const body_edge *last = kept > 0 ? &edges->items[kept - 1] : NULL;
        if (last != NULL && compare_edges(last, next) == 0 && last->edge.from == next->edge.to) {
            kept--;
        } else {
            edges->items[kept++] = *next;
        }
    }
    edges->count = kept;
}

/* What the two ways to cast many rays have in common. */
#ifndef RUNTIME_COLLISION_KERNELS_VOLLEY_H
#define RUNTIME_COLLISION_KERNELS_VOLLEY_H

#include "runtime/collision/kernels/segment.h"

/* The rays of one call, and where their answers go. */
typedef struct volley {
    search scope;
    const stagedb_ray *rays;
    bool *has_hit;
    stagedb_hit *hits; /* may be NULL */
    size_t hit_count;
} volley;

static inline hit_query volley_query(const volley *all, size_t index) {
    return ray_query(&all->scope, &all->rays[index], all->hits);
}

static inline void volley_answer(volley *all, size_t index, const hit_query *query) {
    bool has_hit = finish_line(query, all->hits != NULL ? &all->hits[index] : NULL);
    all->has_hit[index] = has_hit;
    all->hit_count += has_hit;
}

/* A node whose children are being visited, nearest first. Picking each as its turn comes takes no
 * branch, as sorting them would, and a stack of these is no higher than the tree. */
typedef struct junction {
    float entries[TREE_WIDTH]; /* infinite for a child that is missed, or done with */
    const tree_node *node;
} junction;

/* False if no child is crossed. */
static inline bool junction_open(junction *opened, const tree_node *node, mask is_crossed,
                                 lanes entries) {
    lanes_store(opened->entries, choose(is_crossed, entries, lanes_all(INFINITY)));
    opened->node = node;
    return mask_bits(is_crossed) != 0;
}

/* Strikes the nearest child off, and names it in `lane`. Gives the children that were within the
 * limit, so that one is worth a visit unless there were none. */
static inline uint32_t junction_take(junction *top, float limit, uint32_t *lane) {
    static const float strikes[2 * TREE_WIDTH - 1] = {[TREE_WIDTH - 1] = INFINITY};
    lanes entries = lanes_load(top->entries);
    *lane = first_lane(mask_bits(is_at_most(entries, lanes_least(entries))));
    lanes_store(top->entries, maximum(entries, lanes_load(&strikes[TREE_WIDTH - 1 - *lane])));
    return mask_bits(is_at_most(entries, lanes_all(limit)));
}

#endif

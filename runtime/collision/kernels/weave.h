/* Many rays that have nothing in common.
 *
 * One ray's walk is a chain of steps that each wait for the last, with a branch at every link that
 * no processor can predict. Here several rays take their steps in turns. They are sorted by what
 * they do next, by counting and not by branching, and each kind of step is one plain loop. */
#ifndef RUNTIME_COLLISION_KERNELS_WEAVE_H
#define RUNTIME_COLLISION_KERNELS_WEAVE_H

#include "runtime/collision/kernels/volley.h"

enum {
    STRAND_COUNT = 16,
    NODES_IN_CACHE = 1024, /* with their triangles, about a megabyte */
};

/* A ray in one object. */
typedef struct strand {
    line_probe probe;
    node_gate gate;
    uint32_t child;   /* which it visits next */
    uint32_t pierced; /* the lanes of a leaf that await their verdict */
    junction *top;
    const world_object *object;
    const placement *place;
    line_view view;
    size_t index; /* of the ray */
    hit_query query;
    vector_rows seen[3];
    junction junctions[TREE_MAX_DEPTH + 1]; /* the lowest is always empty */
    object_walk objects;
} strand;

/* Strands that wait for one kind of step. There is room for one too many: see list_if. */
typedef struct strand_list {
    size_t count;
    strand *items[STRAND_COUNT + 1];
} strand_list;

typedef struct weave {
    volley *all;
    size_t next, end; /* the rays that have not begun */
    strand_list at_node, at_leaf, judging, choosing, leaving, answering, idle;
} weave;

/* Gives the new count. That stays with the caller, in a register. */
static inline size_t list_if(strand_list *list, size_t count, strand *ray, bool is_listed) {
    list->items[count] = ray;
    return count + is_listed;
}

static inline void list_add(strand_list *list, strand *ray) {
    list->items[list->count++] = ray;
}

/* Empties the list, whose items may be read until others take their place. Gives their count. */
static inline size_t list_take(strand_list *list) {
    size_t count = list->count;
    list->count = 0;
    return count;
}

static inline void strand_enter(weave *turns, strand *ray, const world_object *object) {
    const hit_query *query = &ray->query;
    const tree *walked = &object->mesh.tree;
    ray->object = object;
    ray->place = search_placement(&query->search, object);
    thick_line line = local_line(ray->place, query->from, query->direction, 0);
    ray->probe = line_probe_from(&walked->grid, &line);
    ray->gate = node_gate_from(walked);
    ray->child = walked->root;
    ray->top = ray->junctions;
    list_add(child_is_leaf(ray->child) ? &turns->at_leaf : &turns->at_node, ray);
}

/* Gives idle strands the next rays that come to any object. */
KERNEL void weave_starts(weave *turns) {
    while (turns->idle.count > 0 && turns->next < turns->end) {
        strand *ray = turns->idle.items[turns->idle.count - 1];
        ray->index = turns->next++;
        ray->query = volley_query(turns->all, ray->index);
        turns->all->has_hit[ray->index] = false;
        const world_object *object = ray->query.best.measure >= 0
                                         ? first_object(&ray->objects, &ray->query, vec3_all(0))
                                         : NULL;
        if (object != NULL) {
            turns->idle.count--;
            strand_enter(turns, ray, object);
            ray->view = line_view_from(&ray->query);
        }
    }
}

static inline void cross_node(strand *ray) {
    const tree_node *node =
        node_gate_pass(&ray->gate, ray->child, ray->top != &ray->junctions[TREE_MAX_DEPTH]);
    if (node == NULL) {
        return;
    }
    lanes entries;
    mask is_crossed = node_crossed(node, &ray->probe, ray->query.best.measure, &entries);
    ray->top += junction_open(ray->top + 1, node, is_crossed, entries);
}

static inline void look_at_leaf(strand *ray) {
    const collider *mesh = &ray->object->mesh;
    ray->pierced = leaf_lanes(mesh, ray->child);
    if (ray->pierced != 0) {
        triangles seen = triangles_shear(
            &ray->view.way, leaf_offsets(mesh, ray->place, &ray->view.eye, ray->child));
        ray->pierced &= may_be_pierced(&ray->view.way, seen, ray->query.best.measure);
        triangles_store(ray->seen, seen);
    }
}

KERNEL void weave_nodes(weave *turns) {
    size_t choosing = turns->choosing.count;
    for (size_t index = 0, count = list_take(&turns->at_node); index < count; index++) {
        strand *ray = turns->at_node.items[index];
        cross_node(ray);
        choosing = list_if(&turns->choosing, choosing, ray, true);
    }
    turns->choosing.count = choosing;
}

KERNEL void weave_leaves(weave *turns) {
    size_t choosing = turns->choosing.count;
    size_t judging = 0;
    for (size_t index = 0, count = list_take(&turns->at_leaf); index < count; index++) {
        strand *ray = turns->at_leaf.items[index];
        look_at_leaf(ray);
        choosing = list_if(&turns->choosing, choosing, ray, true);
        judging = list_if(&turns->judging, judging, ray, ray->pierced != 0);
    }
    turns->choosing.count = choosing;
    turns->judging.count = judging;
}

KERNEL void weave_verdicts(weave *turns) {
    size_t judging = 0;
    for (size_t index = 0, count = turns->judging.count; index < count; index++) {
        strand *ray = turns->judging.items[index];
        judge_lane(&ray->query, ray->object, &ray->view.way, ray->seen, ray->child,
                   first_lane(ray->pierced));
        ray->pierced &= ray->pierced - 1;
        judging = list_if(&turns->judging, judging, ray, ray->pierced != 0);
    }
    turns->judging.count = judging;
}

/* Has the child on its way from memory while the other strands take their turns. The address is
 * worked out as an integer, since the child is not yet known to be in range. */
static inline void prefetch_child(const strand *ray) {
    const uintptr_t addresses[2] = {
        (uintptr_t)ray->gate.nodes + (uintptr_t)child_node(ray->child) * sizeof(tree_node),
        (uintptr_t)ray->object->mesh.corners +
            (uintptr_t)child_first(ray->child) * LEAF_ROWS * sizeof(float),
    };
    uintptr_t address = addresses[child_is_leaf(ray->child)];
    /* NOLINTBEGIN(performance-no-int-to-ptr): see above */
    PREFETCH((const void *)address);
    PREFETCH((const void *)(address + COLLIDER_ALIGNMENT));
    /* NOLINTEND(performance-no-int-to-ptr) */
}

/* A strand whose junction has nothing left chooses again in the next turn, one level down. */
KERNEL void weave_choices(weave *turns) {
    size_t at_node = 0, at_leaf = 0, choosing = 0, leaving = 0;
    for (size_t index = 0, count = turns->choosing.count; index < count; index++) {
        strand *ray = turns->choosing.items[index];
        junction *top = ray->top;
        uint32_t lane = 0;
        uint32_t within = junction_take(top, ray->query.best.measure, &lane);
        uint32_t child = ray->child = top->node->children[lane];
        if (ray->gate.node_count > NODES_IN_CACHE) {
            prefetch_child(ray);
        }
        bool is_last = top <= &ray->junctions[1];
        ray->top = top - ((top > ray->junctions) & ((within & (within - 1)) == 0));
        at_node = list_if(&turns->at_node, at_node, ray, (within != 0) & !child_is_leaf(child));
        at_leaf = list_if(&turns->at_leaf, at_leaf, ray, (within != 0) & child_is_leaf(child));
        choosing = list_if(&turns->choosing, choosing, ray, (within == 0) & !is_last);
        leaving = list_if(&turns->leaving, leaving, ray, (within == 0) & is_last);
    }
    turns->at_node.count = at_node;
    turns->at_leaf.count = at_leaf;
    turns->choosing.count = choosing;
    turns->leaving.count = leaving;
}

KERNEL void weave_leavers(weave *turns) {
    size_t answering = 0;
    for (size_t index = 0; index < turns->leaving.count; index++) {
        strand *ray = turns->leaving.items[index];
        const world_object *object = next_object(&ray->objects, &ray->query, vec3_all(0));
        if (object != NULL) {
            strand_enter(turns, ray, object);
        } else {
            answering = list_if(&turns->answering, answering, ray, ray->query.best.object != NULL);
            list_add(&turns->idle, ray);
        }
    }
    for (size_t index = 0; index < answering; index++) {
        const strand *ray = turns->answering.items[index];
        volley_answer(turns->all, ray->index, &ray->query);
    }
}

KERNEL void cast_woven(volley *all, size_t first, size_t end) {
    static const tree_node no_node;
    strand strands[STRAND_COUNT];
    weave turns = {.all = all, .next = first, .end = end};
    for (strand *ray = strands; ray < strands + STRAND_COUNT; ray++) {
        lanes_store(ray->junctions[0].entries, lanes_all(INFINITY));
        ray->junctions[0].node = &no_node;
        list_add(&turns.idle, ray);
    }
    for (weave_starts(&turns); turns.idle.count < STRAND_COUNT; weave_starts(&turns)) {
        weave_nodes(&turns);
        weave_leaves(&turns);
        while (turns.judging.count > 0) {
            weave_verdicts(&turns);
        }
        weave_choices(&turns);
        weave_leavers(&turns);
    }
}

#endif

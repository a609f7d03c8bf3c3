/* The upper half of every query: finding the objects to look into. */
#ifndef RUNTIME_COLLISION_KERNELS_OBJECTS_H
#define RUNTIME_COLLISION_KERNELS_OBJECTS_H

#include "runtime/collision/kernels/walk.h"

typedef void list_visitor(list_query *query, const world_object *object);

/* The object, or NULL if the filter leaves it out. */
static inline const world_object *admit(const search *scope, uint32_t index) {
    if (index >= scope->world->object_count || index == scope->ignored) {
        return NULL;
    }
    const world_object *object = collision_world_object(scope->world, index);
    return object->live_layers & scope->layers ? object : NULL;
}

/* What a matrix of these columns makes of a vector, in the order of vec3_dot. */
static inline xyz columns_apply(xyz x, xyz y, xyz z, xyz v) {
    return dot((vectors){x, y, z}, vectors_spread(v));
}

static inline xyz local_direction(const placement *place, xyz direction) {
    if (place->is_identity) {
        return direction;
    }
    const vec3 *columns = place->inverse_columns;
    return columns_apply(lanes_from_vec3(columns[0]), lanes_from_vec3(columns[1]),
                         lanes_from_vec3(columns[2]), direction);
}

static inline xyz local_point(const placement *place, xyz point) {
    if (place->is_identity) {
        return point;
    }
    xyz origin = lanes_from_vec3(transform_column(&place->to_world, 3));
    return local_direction(place, subtract(point, origin));
}

/* Half the size of the local box that holds a sphere of the world, with room for rounding. `reach`
 * is how far from the object a query may start and still touch it, apart from the radius. */
static inline xyz local_padding(const placement *place, float radius, float reach) {
    return multiply(lanes_from_vec3(place->stretch),
                    lanes_all(radius + place->margin + (2 * radius + reach) * ROUNDING_SHARE));
}

static inline xyz_box local_sphere_bounds(const placement *place, vec3 center, float radius) {
    return xyz_box_around(local_point(place, lanes_from_vec3(center)),
                          local_padding(place, radius, 0));
}

static inline thick_line local_line(const placement *place, vec3 from, vec3 direction,
                                    float radius) {
    return (thick_line){
        local_point(place, lanes_from_vec3(from)),
        local_direction(place, lanes_from_vec3(direction)),
        local_padding(place, radius, vec3_magnitude(from)),
    };
}

/* Without its padding. */
static inline xyz_box line_core(const thick_line *line, float limit) {
    xyz end = add(line->from, multiply(line->direction, lanes_all(limit)));
    return (xyz_box){minimum(line->from, end), maximum(line->from, end)};
}

static inline xyz_box line_bounds(const thick_line *line, float limit) {
    return xyz_box_grow(line_core(line, limit), line->padding);
}

static inline stagedb_box object_bounds(const search *scope, const world_object *object) {
    return scope->flags & STAGEDB_FILTER_LOCAL ? object->mesh.bounds : object->bounds;
}

static inline void visit_for_list(list_query *query, uint32_t index, list_visitor *visit) {
    const world_object *object = admit(&query->search, index);
    if (object != NULL) {
        visit(query, object);
    }
}

static inline int trees_to_search(const search *scope) {
    return scope->layers & layer_set(0, UINT32_MAX) ? TREE_COUNT : STILL_SENSORS;
}

KERNEL void walk_objects_in_box(list_query *query, const tree *objects, list_visitor *visit) {
    walk_entry stack[STACK_SIZE];
    walk state = walk_start(objects, stack);
    node_probe probe = box_probe_from(&objects->grid, xyz_box_from(query->box));
    for (uint32_t leaf; (leaf = walk_next_in_box(&state, &probe)) != CHILD_NONE;) {
        visit_for_list(query, child_first(leaf), visit);
    }
}

KERNEL void walk_trees_in_box(list_query *query, list_visitor *visit) {
    for (int kind = 0; kind < trees_to_search(&query->search); kind++) {
        const tree *objects = &query->search.world->trees[kind].tree;
        if (child_is_leaf(objects->root)) {
            visit_for_list(query, child_first(objects->root), visit);
        } else if (objects->root != CHILD_NONE) {
            walk_objects_in_box(query, objects, visit);
        }
    }
}

static inline void visit_objects_in_box(list_query *query, list_visitor *visit) {
    if (query->search.only != STAGEDB_NONE) {
        visit_for_list(query, query->search.only, visit);
    } else {
        walk_trees_in_box(query, visit);
    }
}

/* The objects' bounds have room for their own share of the rounding. */
static inline xyz world_padding(const hit_query *query) {
    float margin = (vec3_magnitude(query->from) + query->radius) * ROUNDING_SHARE;
    return lanes_all(query->radius + margin);
}

enum {
    /* A tree over objects is balanced and never hostile, so 2^32 of them make eleven levels. */
    OBJECT_STACK_SIZE = 11 * (TREE_WIDTH - 1) + TREE_WIDTH,
};

/* The objects along a cast, tree by tree and nearest first in each. It is set aside while an object
 * is looked into. */
typedef struct object_walk {
    line_probe probe;
    const object_tree *next_tree, *end;
    walk state;
    walk_entry stack[OBJECT_STACK_SIZE];
} object_walk;

KERNEL void object_walk_enter(object_walk *objects, const tree *next, const hit_query *query,
                              vec3 extent) {
    thick_line line = {lanes_from_vec3(query->from), lanes_from_vec3(query->direction),
                       add(world_padding(query), lanes_from_vec3(extent))};
    objects->probe = line_probe_from(&next->grid, &line);
    objects->state = walk_start(next, objects->stack);
}

KERNEL uint32_t object_walk_on(object_walk *objects, float limit) {
    walk state = objects->state;
    uint32_t leaf = walk_next_on_line(&state, &objects->probe, limit);
    objects->state.gate.visits_left = state.gate.visits_left;
    objects->state.height = leaf != CHILD_NONE ? state.height : 0;
    return leaf;
}

/* NULL at the end. `extent` is how much further than its sphere the cast reaches. */
static inline const world_object *next_object(object_walk *objects, const hit_query *query,
                                              vec3 extent) {
    while (query->best.measure >= 0) {
        uint32_t child = CHILD_NONE;
        if (objects->state.height > 0) {
            child = object_walk_on(objects, query->best.measure);
        } else if (objects->next_tree < objects->end) {
            child = objects->next_tree++->tree.root;
        } else {
            return NULL;
        }
        if (child_is_leaf(child)) {
            const world_object *object = admit(&query->search, child_first(child));
            if (object != NULL) {
                return object;
            }
        } else if (child != CHILD_NONE) {
            object_walk_enter(objects, &objects->next_tree[-1].tree, query, extent);
        }
    }
    return NULL;
}

static inline const world_object *first_object(object_walk *objects, const hit_query *query,
                                               vec3 extent) {
    const search *scope = &query->search;
    objects->state.height = 0;
    objects->next_tree = objects->end = scope->world->trees;
    if (scope->only != STAGEDB_NONE) {
        return admit(scope, scope->only);
    }
    objects->end += trees_to_search(scope);
    return next_object(objects, query, extent);
}

#endif

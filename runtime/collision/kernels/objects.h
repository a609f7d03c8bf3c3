/* The upper half of every query: finding the objects to look into. */
#ifndef RUNTIME_COLLISION_KERNELS_OBJECTS_H
#define RUNTIME_COLLISION_KERNELS_OBJECTS_H

#include "runtime/collision/kernels/walk.h"

typedef void list_visitor(list_query *query, const world_object *object);
typedef void hit_visitor(hit_query *query, const world_object *object);

/* The object, or NULL if the filter leaves it out. */
static inline const world_object *admit(const search *scope, uint32_t index) {
    if (index >= scope->world->object_count || index == scope->ignored) {
        return NULL;
    }
    const world_object *object = collision_world_object(scope->world, index);
    return object->live_layers & scope->layers ? object : NULL;
}

/* Half the size of the local box that holds a sphere of the world, with room for rounding. `reach`
 * is how far from the object a query may start and still touch it, apart from the radius. */
static inline vec3 local_padding(const placement *place, float radius, float reach) {
    return vec3_scale(place->stretch,
                      radius + place->margin + (2 * radius + reach) * ROUNDING_SHARE);
}

static inline stagedb_box local_sphere_bounds(const placement *place, vec3 center, float radius) {
    return box_around(placement_local_point(place, center), local_padding(place, radius, 0));
}

static inline thick_line local_line(const placement *place, vec3 from, vec3 direction,
                                    float radius) {
    return (thick_line){
        placement_local_point(place, from),
        placement_local_direction(place, direction),
        local_padding(place, radius, vec3_magnitude(from)),
    };
}

static inline stagedb_box line_bounds(const thick_line *line, float limit) {
    vec3 end = vec3_add_scaled(line->from, line->direction, limit);
    return box_grow(box_between(line->from, end), line->padding);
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

static inline void visit_for_hit(hit_query *query, uint32_t index, hit_visitor *visit) {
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
    walk state = walk_start(objects, NULL, stack);
    node_probe probe = node_probe_from(&objects->grid, query->box);
    for (uint32_t leaf; (leaf = walk_next_in_box(&state, &probe)) != CHILD_NONE;) {
        visit_for_list(query, child_first(leaf), visit);
    }
}

static inline void visit_objects_in_box(list_query *query, list_visitor *visit) {
    if (query->search.only != STAGEDB_NONE) {
        visit_for_list(query, query->search.only, visit);
        return;
    }
    for (int kind = 0; kind < trees_to_search(&query->search); kind++) {
        const tree *objects = &query->search.world->trees[kind].tree;
        if (child_is_leaf(objects->root)) {
            visit_for_list(query, child_first(objects->root), visit);
        } else if (objects->root != CHILD_NONE) {
            walk_objects_in_box(query, objects, visit);
        }
    }
}

/* The objects' bounds have room for their own share of the rounding. */
static inline vec3 world_padding(const hit_query *query) {
    float margin = (vec3_magnitude(query->from) + query->radius) * ROUNDING_SHARE;
    return vec3_all(query->radius + margin);
}

static inline void walk_objects_along(hit_query *query, const tree *objects, vec3 padding,
                                      hit_visitor *visit) {
    walk_entry stack[STACK_SIZE];
    walk state = walk_start(objects, NULL, stack);
    thick_line line = {query->from, query->direction, padding};
    line_probe probe = line_probe_from(&objects->grid, &line);
    for (uint32_t leaf;
         (leaf = walk_next_on_line(&state, &probe, query->best.measure)) != CHILD_NONE;) {
        visit_for_hit(query, child_first(leaf), visit);
    }
}

KERNEL void walk_objects_on_line(hit_query *query, const tree *objects, hit_visitor *visit) {
    walk_objects_along(query, objects, world_padding(query), visit);
}

KERNEL void walk_objects_near(hit_query *query, const tree *objects, hit_visitor *visit) {
    walk_entry stack[STACK_SIZE];
    walk state = walk_start(objects, NULL, stack);
    point_probe probe =
        point_probe_from(&objects->grid, query->from, world_padding(query), vec3_all(1));
    for (uint32_t leaf;
         (leaf = walk_next_near(&state, &probe, query->best.measure)) != CHILD_NONE;) {
        visit_for_hit(query, child_first(leaf), visit);
    }
}

typedef void ordered_walker(hit_query *query, const tree *objects, hit_visitor *visit);

static inline void visit_objects_in_order(hit_query *query, ordered_walker *walk_objects,
                                          hit_visitor *visit) {
    if (query->search.only != STAGEDB_NONE) {
        visit_for_hit(query, query->search.only, visit);
        return;
    }
    for (int kind = 0; kind < trees_to_search(&query->search); kind++) {
        const tree *objects = &query->search.world->trees[kind].tree;
        if (child_is_leaf(objects->root)) {
            visit_for_hit(query, child_first(objects->root), visit);
        } else if (objects->root != CHILD_NONE) {
            walk_objects(query, objects, visit);
        }
    }
}

#endif

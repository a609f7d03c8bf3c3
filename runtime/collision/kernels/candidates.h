/* The queries that go by bounds alone. Each tests every object's and triangle's own bounds, so that
 * what it lists does not depend on which of them share a node. */
#ifndef RUNTIME_COLLISION_KERNELS_CANDIDATES_H
#define RUNTIME_COLLISION_KERNELS_CANDIDATES_H

#include "runtime/collision/kernels/leaf.h"

static void list_object(list_query *query, const world_object *object) {
    if (box_meets(query->box, object_bounds(&query->search, object))) {
        id_list_add(&query->found, object->index, 0);
    }
}

static void box_objects(list_query *query) {
    visit_objects_in_box(query, list_object);
}

/* Holds a box of the world that is within the object's bounds. */
static inline xyz_box local_box_bounds(const placement *place, stagedb_box box) {
    vec3 half = vec3_scale(vec3_subtract(box.upper, box.lower), 0.5F);
    const vec3 *columns = place->inverse_columns;
    xyz local_half =
        columns_apply(absolute(lanes_from_vec3(columns[0])), absolute(lanes_from_vec3(columns[1])),
                      absolute(lanes_from_vec3(columns[2])), lanes_from_vec3(half));
    return xyz_box_around(local_point(place, lanes_from_vec3(vec3_add(box.lower, half))),
                          add(local_half, local_padding(place, 0, 0)));
}

KERNEL void list_triangles_in_box(list_query *query, const world_object *object) {
    const placement *place = search_placement(&query->search, object);
    const collider *mesh = &object->mesh;
    stagedb_box clipped = box_intersection(query->box, object_bounds(&query->search, object));
    if (box_is_empty(clipped)) {
        return;
    }
    xyz_box bounds = local_box_bounds(place, clipped);
    node_probe probe = box_probe_from(&mesh->tree.grid, bounds);
    boxes local_box = boxes_all(bounds);
    walk_entry stack[STACK_SIZE];
    walk state = walk_start(&mesh->tree, stack);
    for (uint32_t leaf; (leaf = walk_next_in_box(&state, &probe)) != CHILD_NONE;) {
        uint32_t bits = leaf_lanes_in_box(mesh, leaf, &local_box);
        if (bits != 0) {
            batch some = leaf_batch(mesh, leaf, bits);
            some.bits &= boxes_meet(triangles_bounds(batch_placed(&some, place)),
                                    boxes_all(xyz_box_from(clipped)));
            list_batch(query, object, &some);
        }
    }
}

KERNEL void box_candidates(list_query *query) {
    visit_objects_in_box(query, list_triangles_in_box);
}

/* A step's sphere and segment, in an object's space. */
typedef struct step_probe {
    node_probe sphere_for_nodes;
    line_probe way_for_nodes;
    boxes sphere;
    thick_line way;
    bool way_matters; /* false while it stays in the sphere's box, as a ball's mostly does */
} step_probe;

static inline void step_probe_fill(step_probe *probe, const list_query *query,
                                   const world_object *object) {
    const placement *place = search_placement(&query->search, object);
    const stagedb_step_shape *shape = &query->shape;
    const tree_grid *grid = &object->mesh.tree.grid;
    xyz_box sphere = local_sphere_bounds(place, shape->center, shape->radius);
    probe->sphere_for_nodes = box_probe_from(grid, sphere);
    probe->sphere = boxes_all(sphere);
    probe->way = local_line(place, shape->from, vec3_subtract(shape->to, shape->from), 0);
    xyz_box way = line_bounds(&probe->way, 1);
    probe->way_matters =
        !xyz_is_at_most(sphere.lower, way.lower) || !xyz_is_at_most(way.upper, sphere.upper);
    /* Twice the padding, so that a node's test passes all that a triangle's does. */
    thick_line wider = {probe->way.from, probe->way.direction,
                        add(probe->way.padding, probe->way.padding)};
    probe->way_for_nodes = line_probe_from(grid, &wider);
}

static inline uint32_t walk_next_in_step(walk *state, const step_probe *probe) {
    while (state->height > 0) {
        uint32_t child = (uint32_t)state->stack[--state->height];
        for (const tree_node *node; (node = walk_enter(state, child)) != NULL;) {
            uint32_t bits = node_meets(node, &probe->sphere_for_nodes);
            lanes entry;
            bits |= probe->way_matters
                        ? mask_bits(node_crossed(node, &probe->way_for_nodes, 1, &entry))
                        : 0;
            child = bits != 0 ? walk_descend(state, node, bits) : CHILD_NONE;
        }
        if (child_is_leaf(child)) {
            return child;
        }
    }
    return CHILD_NONE;
}

/* The slab test, on triangles' own bounds. */
static inline uint32_t boxes_crossed(boxes bounds, const thick_line *line) {
    boxes start = boxes_all(xyz_box_around(line->from, line->padding));
    vectors factor = vectors_spread(divide(lanes_all(1), line->direction));
    vectors to_lower = vectors_multiply(vectors_subtract(bounds.lower, start.upper), factor);
    vectors to_upper = vectors_multiply(vectors_subtract(bounds.upper, start.lower), factor);
    lanes entry;
    return mask_bits(slabs_overlap(vectors_minimum(to_lower, to_upper),
                                   vectors_maximum(to_lower, to_upper), lanes_all(1), &entry));
}

KERNEL void list_triangles_in_step(list_query *query, const world_object *object) {
    const collider *mesh = &object->mesh;
    if (id_key(object->index, UINT32_MAX) < query->lowest_key ||
        !(query->search.flags & STAGEDB_FILTER_LOCAL || box_meets(query->box, object->bounds))) {
        return;
    }
    step_probe probe;
    step_probe_fill(&probe, query, object);
    walk_entry stack[STACK_SIZE];
    walk state = walk_start(&mesh->tree, stack);
    for (uint32_t leaf; (leaf = walk_next_in_step(&state, &probe)) != CHILD_NONE;) {
        uint32_t present = leaf_lanes(mesh, leaf);
        if (present != 0) {
            boxes bounds = triangles_bounds(leaf_load(mesh, leaf, AXES_AS_THEY_ARE));
            uint32_t bits = boxes_meet(bounds, probe.sphere);
            bits |= probe.way_matters ? boxes_crossed(bounds, &probe.way) : 0;
            batch some = leaf_batch(mesh, leaf, bits & present);
            list_batch(query, object, &some);
        }
    }
}

KERNEL void step_candidates(list_query *query) {
    visit_objects_in_box(query, list_triangles_in_step);
}

#endif

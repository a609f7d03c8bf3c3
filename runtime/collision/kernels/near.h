/* The queries that hand what they find to a visitor, for a caller that does its own exact tests. */
#ifndef RUNTIME_COLLISION_KERNELS_NEAR_H
#define RUNTIME_COLLISION_KERNELS_NEAR_H

#include "runtime/collision/kernels/candidates.h"
#include "runtime/collision/kernels/distance.h"

KERNEL void visit_members(const tree *objects, const stagedb_box *box, member_visitor *visit,
                          void *user) {
    walk_entry stack[STACK_SIZE];
    walk state = walk_start(objects, stack);
    node_probe probe = box_probe_from(&objects->grid, xyz_box_from(*box));
    for (uint32_t leaf; (leaf = walk_next_in_box(&state, &probe)) != CHILD_NONE;) {
        visit(user, child_first(leaf));
    }
}

static inline void hand_over(near_query *query, const batch *some) {
    const collider *mesh = &query->object->mesh;
    for (uint32_t bits = some->bits; bits != 0; bits &= bits - 1) {
        uint32_t location = batch_location(some, first_lane(bits));
        stagedb_triangle triangle = collider_triangle_at(mesh, location);
        query->visit(query->user, collider_record(mesh, location)->id, &triangle);
    }
}

KERNEL void visit_in_sphere(near_query *query, vec3 center, float radius) {
    const world_object *object = query->object;
    const search in_world = {0};
    radius += object->in_world.margin + (vec3_magnitude(center) + radius) * ROUNDING_SHARE;
    pile heap;
    pile_start_sphere(&heap, object, &object->in_world, center, radius);
    for (batch some; pile_take(&heap, &some);) {
        keep_touched(&in_world, object, &some, center, radius);
        hand_over(query, &some);
    }
    query->leaf_count += heap.leaf_count;
}

KERNEL void visit_on_line(near_query *query, vec3 way) {
    const collider *mesh = &query->object->mesh;
    thick_line line = local_line(&query->object->in_world, query->from, way, query->radius);
    line_probe probe = line_probe_from(&mesh->tree.grid, &line);
    walk_entry stack[STACK_SIZE];
    walk state = walk_start(&mesh->tree, stack);
    for (uint32_t leaf; (leaf = walk_next_on_line(&state, &probe, 1)) != CHILD_NONE;) {
        uint32_t bits = leaf_lanes(mesh, leaf);
        if (bits != 0) {
            bits &= boxes_crossed(triangles_bounds(leaf_load(mesh, leaf, AXES_AS_THEY_ARE)), &line);
            batch some = leaf_batch(mesh, leaf, bits);
            hand_over(query, &some);
        }
        query->leaf_count++;
    }
}

/* Around a short way, the exact test of one larger sphere lets fewer through than boxes do. */
static void visit_near(near_query *query) {
    if (vec3_equal(query->from, query->to)) {
        visit_in_sphere(query, query->from, query->radius);
        return;
    }
    vec3 way = vec3_subtract(query->to, query->from);
    float half = vec3_length(way) / 2;
    if (half <= query->radius) {
        visit_in_sphere(query, vec3_add_scaled(query->from, way, 0.5F), query->radius + half);
    } else {
        visit_on_line(query, way);
    }
}

#endif

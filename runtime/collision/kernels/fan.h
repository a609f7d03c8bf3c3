/* Casting rays that start at one point and run close together. */
#ifndef RUNTIME_COLLISION_KERNELS_FAN_H
#define RUNTIME_COLLISION_KERNELS_FAN_H

#include "runtime/collision/kernels/fan_walk.h"

static inline void fan_into_leaf(fan *rays, const world_object *object, const placement *place,
                                 uint32_t leaf, uint32_t crossing) {
    uint32_t bits = leaf_lanes(&object->mesh, leaf);
    for (int axis = 0; axis < 3 && bits != 0; axis++) {
        uint32_t left = crossing & rays->longest_on[axis];
        if (left == 0) {
            continue;
        }
        triangles offsets = leaf_offsets(&object->mesh, place, &rays->eyes[axis], leaf);
        for (; left != 0; left &= left - 1) {
            uint32_t ray = first_lane(left);
            shear way = {rays->shears.x[ray], rays->shears.y[ray], rays->shears.z[ray]};
            pierce_offsets(&rays->queries[ray], object, &way, offsets, leaf, bits);
            rays->limits[ray] = rays->queries[ray].best.measure;
        }
    }
}

KERNEL void fan_into_object(fan *rays, uint32_t index, uint32_t wanted) {
    const search *scope = &rays->queries[0].search;
    const world_object *object = admit(scope, index);
    if (object == NULL) {
        return;
    }
    const placement *place = search_placement(scope, object);
    fan_walk state;
    fan_walk_start(&state, &object->mesh.tree, place, rays, wanted);
    for (uint32_t leaf, crossing; (crossing = fan_walk_on(&state, rays, &leaf)) != 0;) {
        fan_into_leaf(rays, object, place, leaf, crossing);
    }
}

static inline void fan_into_tree(fan *rays, const tree *objects, uint32_t wanted) {
    if (child_is_leaf(objects->root)) {
        fan_into_object(rays, child_first(objects->root), wanted);
    } else if (objects->root != CHILD_NONE) {
        fan_walk state;
        fan_walk_start(&state, objects, NULL, rays, wanted);
        for (uint32_t leaf, crossing; (crossing = fan_walk_on(&state, rays, &leaf)) != 0;) {
            fan_into_object(rays, child_first(leaf), crossing);
        }
    }
}

/* line_view_from, for eight rays. */
static inline void fan_look(fan *rays, size_t first) {
    vectors way = ray_vectors_load(&rays->directions, first);
    mask is_y = is_less(absolute(way.x), absolute(way.y));
    mask is_z = is_less(maximum(absolute(way.x), absolute(way.y)), absolute(way.z));
    lanes x = choose(is_z, way.x, choose(is_y, way.z, way.y));
    lanes y = choose(is_z, way.y, choose(is_y, way.x, way.z));
    lanes run = choose(is_z, way.z, choose(is_y, way.y, way.x));
    ray_vectors_store(&rays->shears, first, (vectors){divide(x, run), divide(y, run), run});
    rays->longest_on[2] |= mask_bits(is_z) << first;
    rays->longest_on[1] |= (mask_bits(is_y) & ~mask_bits(is_z)) << first;
}

/* Gives the rays that can hit something. Those past `count` get no direction and no reach. */
static inline uint32_t fan_load(fan *rays, const volley *all, size_t first, size_t count) {
    uint32_t wanted = 0;
    stagedb_ray asked = all->rays[first];
    rays->reach = 0;
    for (size_t ray = 0; ray < FAN_SIZE; ray++) {
        asked.direction = ray < count ? all->rays[first + ray].direction : vec3_all(0);
        asked.reach = ray < count ? all->rays[first + ray].reach : -1;
        rays->queries[ray] = ray_query(&all->scope, &asked, all->hits);
        rays->directions.x[ray] = asked.direction.x;
        rays->directions.y[ray] = asked.direction.y;
        rays->directions.z[ray] = asked.direction.z;
        rays->limits[ray] = rays->queries[ray].best.measure;
        rays->reach = float_max(rays->limits[ray], rays->reach);
        wanted |= (uint32_t)(rays->limits[ray] >= 0) << ray;
    }
    return wanted;
}

static inline void fan_aim(fan *rays) {
    rays->longest_on[1] = rays->longest_on[2] = 0;
    for (size_t first = 0; first < FAN_SIZE; first += TREE_WIDTH) {
        fan_look(rays, first);
    }
    rays->longest_on[0] = ~(rays->longest_on[1] | rays->longest_on[2]);
    for (size_t axis = 0; axis < 3; axis++) {
        rays->eyes[axis] = viewpoint_from(rays->queries[0].from, axis);
    }
}

/* Up to FAN_SIZE rays. */
KERNEL void cast_fan(volley *all, size_t first, size_t count) {
    fan rays;
    uint32_t wanted = fan_load(&rays, all, first, count);
    fan_aim(&rays);
    if (all->scope.only != STAGEDB_NONE) {
        fan_into_object(&rays, all->scope.only, wanted);
    } else {
        for (int kind = 0; kind < trees_to_search(&all->scope); kind++) {
            fan_into_tree(&rays, &all->scope.world->trees[kind].tree, wanted);
        }
    }
    for (size_t ray = 0; ray < count; ray++) {
        volley_answer(all, first + ray, &rays.queries[ray]);
    }
}

#endif

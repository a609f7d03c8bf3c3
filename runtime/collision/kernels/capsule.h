/* Capsules. A still one is a sphere's way from one end of its axis to the other. A moving one is a
 * sphere at its centre, cast against the prism that a triangle makes when drawn along the axis. */
#ifndef RUNTIME_COLLISION_KERNELS_CAPSULE_H
#define RUNTIME_COLLISION_KERNELS_CAPSULE_H

#include "runtime/collision/kernels/passage.h"

/* A capsule thinner than this share of its way to a triangle's corners could slip between that
 * triangle and the next, so it counts as this thick. ROUNDING_SHARE has room for it. */
#define THINNEST_SHARE 0x1p-21F

typedef struct capsule {
    sweep axis; /* from the centre to one end */
    float half_length;
} capsule;

typedef struct moving_capsule {
    capsule at_start;
    sweep center;
    vectors half_axis; /* in the frame of `center` */
} moving_capsule;

static inline capsule capsule_from(vec3 center, vec3 half_axis, float radius) {
    return (capsule){sweep_from(center, half_axis, radius), vec3_length(half_axis)};
}

static inline triangles triangles_in_frame(const sweep *ball, const triangles *some) {
    return (triangles){corner_in_frame(ball, some->a), corner_in_frame(ball, some->b),
                       corner_in_frame(ball, some->c)};
}

/* `bounds` are those of triangles in a frame that starts at the capsule's centre. */
static inline lanes capsule_radius(const capsule *shape, const boxes *bounds) {
    vectors far = vectors_maximum(bounds->upper, vectors_scale(bounds->lower, lanes_all(-1)));
    lanes reach = add(maximum(maximum(far.x, far.y), far.z), lanes_all(shape->half_length));
    return maximum(multiply(reach, lanes_all(THINNEST_SHARE)), shape->axis.radius);
}

KERNEL mask capsule_touches(const capsule *shape, const triangles *placed) {
    triangles seen = triangles_in_frame(&shape->axis, placed);
    boxes bounds = triangles_bounds(seen);
    lanes radius = capsule_radius(shape, &bounds);
    span axis = {lanes_all(-shape->half_length), lanes_all(shape->half_length)};
    lanes to_rim = minimum(
        minimum(edge_squared_gap(seen.a, seen.b, axis), edge_squared_gap(seen.b, seen.c, axis)),
        edge_squared_gap(seen.c, seen.a, axis));
    return either(is_at_most(to_rim, multiply(radius, radius)),
                  is_at_most(face_entry(&seen, true, radius, axis), axis.end));
}

/* Half the size of the local box that holds a capsule's axis. */
static inline xyz local_extent(const placement *place, vec3 half_axis) {
    return absolute(local_direction(place, lanes_from_vec3(half_axis)));
}

KERNEL void overlap_object_with_capsule(list_query *query, const world_object *object) {
    const placement *place = search_placement(&query->search, object);
    vec3 center = query->shape.center;
    vec3 half_axis = ((const capsule_overlap *)query)->half_axis;
    xyz_box core =
        xyz_box_around(local_point(place, lanes_from_vec3(center)), local_extent(place, half_axis));
    pile heap;
    pile_start(&heap, &object->mesh, place, core, query->shape.radius,
               2 * vec3_magnitude(half_axis));
    capsule shape = capsule_from(center, half_axis, query->shape.radius);
    for (batch near; pile_take(&heap, &near);) {
        triangles some = batch_placed(&near, place);
        if (query->search.flags & STAGEDB_FILTER_CULL_BACK) {
            face flat = face_from(&some);
            near.bits &= ~face_looks_along(&flat, place, vectors_subtract(some.a, shape.axis.from));
        }
        near.bits &= mask_bits(capsule_touches(&shape, &some));
        list_batch(query, object, &near);
    }
}

KERNEL void overlap_capsule(capsule_overlap *query) {
    list_query *list = &query->list;
    list->box = box_grow(sphere_bounds(list->shape.center, list->shape.radius),
                         capsule_extent(query->half_axis));
    visit_objects_in_box(list, overlap_object_with_capsule);
}

/* How far the centre goes to touch any of the prism's three sides and nine edges. Every corner of
 * it starts an edge, as edge_entry needs. */
static inline lanes travel_to_sides(const triangles *seen, vectors half_axis, lanes radius) {
    const vectors corners[4] = {seen->a, seen->b, seen->c, seen->a};
    const span ahead = {lanes_all(0), lanes_all(INFINITY)};
    lanes squared = multiply(radius, radius);
    lanes travel = lanes_all(INFINITY);
    for (int index = 0; index < 3; index++) {
        triangles side = {vectors_subtract(corners[index], half_axis),
                          vectors_subtract(corners[index + 1], half_axis),
                          vectors_add(corners[index], half_axis)};
        vectors opposite = vectors_add(corners[index + 1], half_axis);
        travel = minimum(face_entry(&side, false, radius, ahead), travel);
        travel = minimum(edge_entry(side.a, side.b, squared), travel);
        travel = minimum(edge_entry(side.a, side.c, squared), travel);
        travel = minimum(edge_entry(side.c, opposite, squared), travel);
    }
    return travel;
}

/* The stretch of the way on which the capsule's box meets the triangles' boxes, in its frame. */
static inline span span_near_bounds(const boxes *bounds, vectors half_axis, lanes radius) {
    vectors half = {add(absolute(half_axis.x), radius), add(absolute(half_axis.y), radius),
                    add(absolute(half_axis.z), radius)};
    vectors lower = vectors_subtract(bounds->lower, half);
    vectors upper = vectors_add(bounds->upper, half);
    mask is_in_line = both(is_at_most(maximum(lower.x, lower.y), lanes_all(0)),
                           is_at_most(lanes_all(0), minimum(upper.x, upper.y)));
    return (span){maximum(lower.z, lanes_all(0)), choose(is_in_line, upper.z, lanes_all(-1))};
}

/* The fraction at which the capsule touches each triangle. It is worked out only as far as the
 * lanes in `bits` need, and takes those out that cannot be touched by the fraction `limit`. */
static inline lanes capsule_arrival(const moving_capsule *mover, const triangles *placed,
                                    float limit, uint32_t *bits) {
    triangles seen = triangles_in_frame(&mover->center, placed);
    boxes bounds = triangles_bounds(seen);
    lanes radius = capsule_radius(&mover->at_start, &bounds);
    lanes per_unit = lanes_all(mover->center.inverse_length);
    span near = span_near_bounds(&bounds, mover->half_axis, radius);

    /* Nothing is touched before the plane is, by the end that leads towards it. */
    plate sheet = plate_from(&seen);
    ramp height = plate_height(&sheet, seen.a);
    lanes tilt = dot(sheet.normal, mover->half_axis);
    lanes thickness = add(radius, absolute(tilt));
    span at_plane = span_where(near, height, negated(thickness), thickness);
    lanes earliest = choose(sheet.has_area, span_start(at_plane), span_start(near));
    *bits &= mask_bits(is_at_most(multiply(earliest, per_unit), lanes_all(limit)));
    if (*bits == 0) {
        return earliest;
    }

    span end_at_plane =
        span_where(near, height, negated(thickness), subtract(radius, absolute(tilt)));
    vectors from_end = vectors_subtract_scaled(seen.a, mover->half_axis, sign_of(tilt));
    lanes travel = plate_entry(&sheet, from_end, true, end_at_plane);
    /* Other lanes ignore this test, or a triangle's answer would depend on its batch. */
    mask may_touch = both(is_at_most(earliest, lanes_all(0)), is_less(earliest, travel));
    if (*bits & mask_bits(may_touch)) {
        mask touches = both(may_touch, capsule_touches(&mover->at_start, placed));
        travel = choose(touches, lanes_all(0), travel);
    }
    if (*bits & mask_bits(is_less(earliest, travel))) {
        travel = minimum(travel_to_sides(&seen, mover->half_axis, radius), travel);
    }
    /* No earlier than that, even by rounding, or skipping a test would change answers. */
    return multiply(maximum(travel, earliest), per_unit);
}

KERNEL void sweep_batch_with_capsule(hit_query *query, const world_object *object,
                                     const moving_capsule *mover, batch *near) {
    const placement *place = search_placement(&query->search, object);
    triangles some = batch_placed(near, place);
    if (query->search.flags & STAGEDB_FILTER_CULL_BACK) {
        face flat = face_from(&some);
        near->bits &= ~face_looks_along(&flat, place, mover->center.direction);
    }
    lanes arrival = capsule_arrival(mover, &some, query->best.measure, &near->bits);
    offer_batch(&query->best, object, near, arrival);
}

static inline void sweep_capsule_in_order(hit_query *query, const world_object *object,
                                          const moving_capsule *mover, const thick_line *line) {
    const collider *mesh = &object->mesh;
    const float *limit = &query->best.measure;
    line_probe probe = line_probe_from(&mesh->tree.grid, line);
    walk_entry stack[STACK_SIZE];
    walk state = walk_start(&mesh->tree, stack);
    for (uint32_t leaf; (leaf = walk_next_on_line(&state, &probe, *limit)) != CHILD_NONE;) {
        boxes way = boxes_all(line_bounds(line, *limit));
        uint32_t bits = leaf_lanes_in_box(mesh, leaf, &way);
        if (bits != 0) {
            batch near = leaf_batch(mesh, leaf, bits);
            sweep_batch_with_capsule(query, object, mover, &near);
        }
    }
}

KERNEL void sweep_object_with_capsule(hit_query *query, const world_object *object,
                                      vec3 half_axis) {
    const placement *place = search_placement(&query->search, object);
    moving_capsule mover;
    mover.at_start = capsule_from(query->from, half_axis, query->radius);
    mover.center = sweep_from(query->from, query->direction, query->radius);
    mover.half_axis = direction_in_frame(&mover.center, vectors_all(half_axis));
    thick_line line = local_line(place, query->from, query->direction, 0);
    xyz extent = local_extent(place, half_axis);
    float reach = vec3_magnitude(query->from) + 2 * vec3_magnitude(half_axis);
    if (suits_pile(query, object)) {
        xyz_box core = xyz_box_grow(line_core(&line, query->best.measure), extent);
        pile heap;
        pile_start(&heap, &object->mesh, place, core, query->radius, reach);
        for (batch near; query->best.measure >= 0 && pile_take(&heap, &near);) {
            sweep_batch_with_capsule(query, object, &mover, &near);
        }
    } else {
        line.padding = add(extent, local_padding(place, query->radius, reach));
        sweep_capsule_in_order(query, object, &mover, &line);
    }
}

KERNEL void cast_capsule(hit_query *query, vec3 half_axis) {
    object_walk objects;
    for (const world_object *object = first_object(&objects, query, capsule_extent(half_axis));
         object != NULL; object = next_object(&objects, query, capsule_extent(half_axis))) {
        sweep_object_with_capsule(query, object, half_axis);
    }
}

#endif

/* An object's way into the frame in which it is baked, and its results' way back. */
#include "importer/bake/workpiece.h"

#include "base/frame.h"
#include "importer/bake/hull.h"
#include "importer/bake/solid_mesh.h"
#include "importer/geometry/mesh.h"

/* In metres: what the hull of a flat mesh gets. */
#define SHEET_THICKNESS 0.01

workpiece workpiece_start(import_job *job, uint32_t object, uint32_t mesh) {
    const frame_description *target = frame_describe(job->scene.frame);
    workpiece work = {
        .job = job,
        .object = object,
        .name = job->scene.objects.items[object].name,
        .options = &job->notes.items[object].options,
        .metre = target->units_per_metre,
        .to_target = affine_from_transform(&target->axes_from_blender),
    };
    affine from_target = affine_inverse(work.to_target);
    work.from_config = affine_multiply(
        from_target, affine_between_frames(settings_space(&job->settings), job->scene.frame));
    work.source = mesh_transform(&work.memory, &job->scene.meshes.items[mesh], from_target);
    ARRAY_PUSH(&work.memory, &work.pieces, solid_from_mesh(&work.memory, &work.source));
    return work;
}

import_place workpiece_place(const workpiece *work, config_origin origin) {
    return place_of_option(work->job, work->object, origin);
}

static uint32_t add_solids(workpiece *work, const solid *shapes, size_t count,
                           const scene_mesh *source) {
    arena scratch = {0};
    scene_mesh mesh = solids_to_mesh(&scratch, shapes, count, source, work->metre);
    mesh = mesh_transform(work->job->memory, &mesh, work->to_target);
    arena_release(&scratch);
    return import_add_mesh(work->job, mesh);
}

uint32_t workpiece_add_mesh(workpiece *work, const solid *shapes, size_t count) {
    return add_solids(work, shapes, count, &work->source);
}

uint32_t workpiece_add_hulls(workpiece *work, const solid *hulls, size_t count) {
    return add_solids(work, hulls, count, NULL);
}

static vec3 in_target(const workpiece *work, triple v) {
    return triple_to_vec3(affine_direction(&work->to_target, v));
}

static scene_part add_part(workpiece *work, const solid *hull, solid_mass mass) {
    scene_part part = {
        .plane_count = (uint32_t)hull->faces.count,
        .planes = ARENA_NEW(work->job->memory, stagedb_plane, hull->faces.count),
        .volume = (float)mass.volume,
        .center_of_mass = in_target(work, mass.center),
    };
    part.mesh = part.hull = workpiece_add_hulls(work, hull, 1);
    for (size_t i = 0; i < hull->faces.count; i++) {
        plane side = hull_plane(hull, &hull->faces.items[i]);
        part.planes[i] = (stagedb_plane){in_target(work, side.normal), (float)side.offset + 0.0F};
    }
    return part;
}

scene_part workpiece_add_piece(workpiece *work, const solid *piece) {
    arena scratch = {0};
    solid hull = hull_of(&scratch, piece, 0);
    scene_part part = add_part(work, &hull, solid_weigh(piece));
    part.mesh = workpiece_add_mesh(work, piece, 1);
    arena_release(&scratch);
    return part;
}

scene_part workpiece_add_convex_part(workpiece *work, const solid *hull) {
    return add_part(work, hull, solid_weigh(hull));
}

solid workpiece_hull(workpiece *work) {
    solid whole = solid_join(&work->memory, &work->pieces);
    return hull_of(&work->memory, &whole, SHEET_THICKNESS * work->metre);
}

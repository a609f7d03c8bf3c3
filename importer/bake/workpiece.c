/* An object's way into the frame in which it is baked, its cuts, with what to tell a
 * designer when one goes wrong, and its results' way back. */
#include "importer/bake/workpiece.h"

#include "base/frame.h"
#include "importer/bake/solid/hull.h"
#include "importer/bake/solid/meshes.h"
#include "importer/bake/solid/pieces.h"
#include "importer/geometry/mesh.h"
#include "importer/steps/steps.h"

/* In metres: what the hull of a flat mesh gets. */
#define SHEET_THICKNESS 0.01

static const char DEFAULT_CAP_MATERIAL[] = "Cap";

workpiece workpiece_start(import_job *job, uint32_t object, uint32_t mesh,
                          uint64_t most_triangles) {
    const frame_description *target = frame_describe(job->scene.frame);
    workpiece work = {
        .job = job,
        .object = object,
        .name = job->scene.objects.items[object].name,
        .options = &job->notes.items[object].options,
        .most_edges = most_triangles < SIZE_MAX / 3 ? 3 * most_triangles : SIZE_MAX,
        .metre = target->units_per_metre,
        .to_target = affine_from_transform(&target->axes_from_blender),
    };
    affine from_target = affine_inverse(work.to_target);
    work.from_config = affine_multiply(from_target, config_to_target(job));
    work.source = mesh_transform(&work.memory, &job->scene.meshes.items[mesh], from_target);
    ARRAY_PUSH(&work.memory, &work.pieces, solid_from_mesh(&work.memory, &work.source));
    return work;
}

void workpiece_release(workpiece *work) {
    arena_release(&work->memory);
    arena_release(&work->piece_memory);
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

/* The stage's material of that name, or else a new, grey one. */
static uint32_t cap_material(workpiece *work, config_text written) {
    const char *name = CONFIG_OR(written, DEFAULT_CAP_MATERIAL);
    scene *stage = &work->job->scene;
    for (uint32_t i = 0; i < stage->materials.count; i++) {
        if (text_equal(stage->materials.items[i].name, name)) {
            return i;
        }
    }
    stagedb_material grey = material_default(name);
    grey.color[0] = grey.color[1] = grey.color[2] = 0.5F;
    ARRAY_PUSH(stage->memory, &stage->materials, grey);
    return (uint32_t)stage->materials.count - 1;
}

/* It serves directions too: the change of frame has no offset, and scales all axes alike. */
static triple read_vector(const workpiece *work, const config_vector *vector) {
    const double *value = vector->value;
    return affine_direction(&work->from_config, (triple){{value[0], value[1], value[2]}});
}

/* As the config would spell it, without the specks that rounding leaves in place of zeros. */
static const char *spell_point(workpiece *work, triple point) {
    affine to_config = affine_inverse(work->from_config);
    triple written = affine_point(&to_config, point);
    for (int axis = 0; axis < 3; axis++) {
        bool is_speck = fabs(written.at[axis]) <= FLT_EPSILON * triple_length(written);
        written.at[axis] = is_speck ? 0 : written.at[axis];
    }
    return text_format(&work->memory, "[%.4g, %.4g, %.4g]", written.at[0], written.at[1],
                       written.at[2]);
}

static const char *spell_bounds(workpiece *work) {
    stagedb_box box = box_empty();
    affine to_config = affine_inverse(work->from_config);
    for (uint32_t i = 0; i < work->source.vertex_count; i++) {
        triple point = affine_point(&to_config, triple_from_vec3(work->source.positions[i]));
        box = box_add_point(box, triple_to_vec3(point));
    }
    return text_format(
        &work->memory, "in its own space it reaches from %s to %s",
        spell_point(work, affine_point(&work->from_config, triple_from_vec3(box.lower))),
        spell_point(work, affine_point(&work->from_config, triple_from_vec3(box.upper))));
}

bool workpiece_close(workpiece *work, config_origin origin, const char *purpose) {
    solid *shape = &work->pieces.items[0];
    import_place place = workpiece_place(work, origin);
    mesh_gaps gaps;
    if (!solid_close(&work->memory, shape, &gaps)) {
        return import_report(work->job, CODE_MESH_NOT_CLOSED, place,
                             "the mesh of '%s' is not closed, so it cannot be %s: %zu edges are "
                             "open or join faces that face opposite ways, such as one at %s; fill "
                             "its holes and recalculate its normals",
                             work->name, purpose, gaps.edge_count, spell_point(work, gaps.example));
    }
    extent box = extent_of(shape->points.items, shape->points.count);
    double size = solid_is_empty(shape) ? 0 : triple_length(triple_subtract(box.upper, box.lower));
    double least_volume = shape->precision * shape->precision * size;
    return solid_weigh(shape).volume > least_volume ||
           import_report(work->job, CODE_MESH_NOT_CLOSED, place,
                         "the mesh of '%s' is not closed around any volume, so it cannot be %s; "
                         "give it a thickness",
                         work->name, purpose);
}

static bool report_missed_slice(workpiece *work, bool keeps_all) {
    import_place place = workpiece_place(work, work->options->slice.origin);
    import_report(work->job, keeps_all ? CODE_CUT_MISSES : CODE_CUT_LEAVES_NOTHING, place,
                  "the slice's plane misses '%s', %s; %s", work->name,
                  keeps_all ? "which stays whole" : "and nothing is on the side to keep",
                  spell_bounds(work));
    return keeps_all;
}

bool workpiece_slice(workpiece *work) {
    const slice_settings *slice = &work->options->slice;
    if (!slice->origin.given) {
        return true;
    }
    plane cut = plane_through(read_vector(work, &slice->point), read_vector(work, &slice->normal));
    uint32_t material = cap_material(work, slice->cap_material);
    solid above = solid_clip(&work->memory, &work->pieces.items[0], plane_reverse(cut), material);
    solid below = solid_clip(&work->memory, &work->pieces.items[0], cut, material);
    slice_side keep = (slice_side)CONFIG_OR(slice->keep, SLICE_KEEP_BOTH);
    solid_list kept = {0};
    if (keep != SLICE_KEEP_BELOW && !solid_is_empty(&above)) {
        ARRAY_PUSH(&work->memory, &kept, above);
    }
    if (keep != SLICE_KEEP_ABOVE && !solid_is_empty(&below)) {
        ARRAY_PUSH(&work->memory, &kept, below);
    }
    if (solid_is_empty(&above) || solid_is_empty(&below)) {
        return report_missed_slice(work, kept.count > 0);
    }
    work->pieces = kept;
    work->is_cut = true;
    return true;
}

bool report_pieces_past_limit(import_job *job, uint32_t object, uint64_t limit, const char *what) {
    return import_within_limit(job, job->notes.items[object].place, UINT64_MAX, limit,
                               text_format(job->memory, "%s, counting the pieces of '%s'", what,
                                           job->scene.objects.items[object].name));
}

static bool pieces_fit(workpiece *work, const solid_list *pieces) {
    size_t edges = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        edges += pieces->items[i].edges.count;
    }
    work->is_too_large = edges > work->most_edges;
    return !work->is_too_large ||
           report_pieces_past_limit(work->job, work->object, work->job->request->limits.triangles,
                                    "triangles");
}

/* Moves them to an arena of their own, so that what earlier holes left does not pile up. */
static void keep_pieces(workpiece *work, const solid_list *pieces) {
    arena memory = {0};
    work->pieces = (solid_list){0};
    for (size_t i = 0; i < pieces->count; i++) {
        ARRAY_PUSH(&memory, &work->pieces, solid_copy(&memory, &pieces->items[i]));
    }
    arena_release(&work->piece_memory);
    work->piece_memory = memory;
}

static bool read_punch(workpiece *work, const hole_settings *hole, punch *walls) {
    size_t count = hole->outline.list.count;
    triple *outline = ARENA_NEW(&work->memory, triple, count);
    for (size_t i = 0; i < count; i++) {
        outline[i] = read_vector(work, &hole->outline.list.items[i]);
    }
    outline_fault fault =
        punch_create(&work->memory, outline, count, read_vector(work, &hole->direction), walls);
    return fault == OUTLINE_GOOD ||
           import_report(work->job, CODE_HOLE_OUTLINE, workpiece_place(work, hole->outline.origin),
                         "seen along its direction, the outline of a hole in '%s' %s", work->name,
                         fault == OUTLINE_FLAT
                             ? "has no area; the direction must lead through the outline"
                             : "is not convex; list its corners in order, or use several holes");
}

static bool punch_hole(workpiece *work, const hole_settings *hole) {
    punch walls;
    if (!read_punch(work, hole, &walls)) {
        return false;
    }
    uint32_t material = cap_material(work, hole->cap_material);
    arena scratch = {0};
    solid_list pieces = {0};
    bool hits = false;
    for (size_t i = 0; i < work->pieces.count; i++) {
        hits |= punch_through(&scratch, &walls, &work->pieces.items[i], material, &pieces);
    }
    keep_pieces(work, &pieces);
    arena_release(&scratch);
    work->is_cut |= hits;
    import_place place = workpiece_place(work, hole->origin);
    if (!hits) {
        import_report(work->job, CODE_CUT_MISSES, place, "the hole misses '%s'; %s", work->name,
                      spell_bounds(work));
    } else if (pieces.count == 0) {
        return import_report(work->job, CODE_CUT_LEAVES_NOTHING, place,
                             "the hole leaves nothing of '%s'; %s", work->name, spell_bounds(work));
    }
    if (pieces.count <= MOST_PIECES) {
        return pieces_fit(work, &work->pieces);
    }
    return import_report(work->job, CODE_TOO_MANY_PIECES, place,
                         "the holes cut '%s' into more than the limit of %d pieces; use fewer "
                         "holes, or outlines with fewer corners",
                         work->name, MOST_PIECES);
}

bool workpiece_punch(workpiece *work) {
    for (size_t i = 0; i < work->options->holes.list.count; i++) {
        if (!punch_hole(work, &work->options->holes.list.items[i])) {
            return false;
        }
    }
    return true;
}

solid_list workpiece_fracture(workpiece *work) {
    const fracture_settings *settings = &work->options->fracture;
    size_t count = (size_t)settings->pieces.value;
    solid_list cells =
        fracture(&work->memory, &work->pieces, count, (uint64_t)CONFIG_OR(settings->seed, 0),
                 cap_material(work, settings->cap_material), work->most_edges);
    if (!pieces_fit(work, &cells)) {
        return (solid_list){0};
    }
    if (cells.count != count) {
        import_report(
            work->job, CODE_FRACTURE_COUNT, workpiece_place(work, settings->pieces.origin),
            "'%s' breaks into %zu pieces and not %zu, since %s", work->name, cells.count, count,
            cells.count > count ? "its slice and holes leave that many; ask for more"
                                : "it is too thin for more; ask for fewer");
    }
    return cells;
}

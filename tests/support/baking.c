/* What the suites for baked colliders share. */
#include "tests/support/baking.h"

#include "tests/support/scratch.h"

import_job *bake_thing(arena *memory, const char *options, stagedb_frame target) {
    import_request *request = ARENA_NEW(memory, import_request, 1);
    const char *config = text_format(memory, "objects:\n  Thing: {%s}\n", options);
    *request = import_request_for(memory, "thing.fbx", config, target);
    return import_run(memory, request);
}

import_job *bake_mesh(arena *memory, const fbx_mesh *mesh, const char *options) {
    FBX_WRITE("thing.fbx", {.name = "Thing", .mesh = mesh});
    return bake_thing(memory, options, STAGEDB_FRAME_BLENDER);
}

stagedb_stage *open_baked_stage(const import_job *job) {
    const char *name = import_blob_name(job);
    artifact_kind kind = ARTIFACT_BLOB;
    const output_file *blob = map_get_key(&job->outputs, MAP_KEY_NAMED(kind, name));
    write_bytes(name, blob->bytes, blob->size);
    stagedb_stage *stage = NULL;
    stagedb_error error;
    require_ok(stagedb_stage_open(name, NULL, &stage, &error), &error);
    return stage;
}

static double height_above(const stagedb_plane *side, vec3 point) {
    return triple_dot(triple_from_vec3(side->normal), triple_from_vec3(point)) - side->distance;
}

static bool planes_touch(const scene_part *part, const scene_mesh *mesh, double slack) {
    for (uint32_t side = 0; side < part->plane_count; side++) {
        double highest = -INFINITY;
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            highest = fmax(highest, height_above(&part->planes[side], mesh->positions[i]));
        }
        if (fabs(highest) > slack) {
            return false;
        }
    }
    return part->plane_count >= 4;
}

/* A closed mesh is convex if each triangle lies in a plane that has all of the mesh behind it. */
static bool lies_in_planes(const scene_part *part, const scene_mesh *hull, double slack) {
    for (size_t i = 0; i < hull->triangle_count; i++) {
        bool is_in_one = false;
        for (uint32_t side = 0; side < part->plane_count && !is_in_one; side++) {
            is_in_one = true;
            for (size_t corner = 0; corner < 3 && is_in_one; corner++) {
                vec3 point = hull->positions[hull->indices[3 * i + corner]];
                is_in_one = fabs(height_above(&part->planes[side], point)) <= slack;
            }
        }
        if (!is_in_one) {
            return false;
        }
    }
    return true;
}

/* A folded cap has the right signed volume, but faces that look the other way from their normals.
 */
static double folded_area(const scene_mesh *mesh) {
    double area = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        triple a = mesh_corner(mesh, i, 0);
        triple cross = triple_cross(triple_subtract(mesh_corner(mesh, i, 1), a),
                                    triple_subtract(mesh_corner(mesh, i, 2), a));
        area += fmax(0, -triple_dot(cross, triple_from_vec3(mesh->normals[mesh->indices[3 * i]])));
    }
    return area / 2;
}

static const char *find_flaw(const import_job *job, const scene_part *part) {
    const scene_mesh *mesh = mesh_at(job, part->mesh);
    const scene_mesh *hull = mesh_at(job, part->hull);
    mesh_facts facts = mesh_examine(mesh);
    mesh_facts hull_facts = mesh_examine(hull);
    double slack = 2e-5 * (triple_length(facts.center) + sqrt(hull_facts.area));
    if (facts.open_edges > 0 || hull_facts.open_edges + hull_facts.shared_edges > 0) {
        return "is not closed";
    }
    if (facts.volume <= 0 || folded_area(mesh) + folded_area(hull) > slack * sqrt(facts.area)) {
        return "does not face outwards";
    }
    triple off_center = triple_subtract(facts.center, triple_from_vec3(part->center_of_mass));
    if (fabs(facts.volume - part->volume) > slack * facts.area ||
        triple_length(off_center) * facts.volume > slack * facts.area * sqrt(hull_facts.area)) {
        return "has the wrong volume or centre of mass";
    }
    if (!planes_touch(part, mesh, slack) || !planes_touch(part, hull, slack) ||
        !lies_in_planes(part, hull, slack)) {
        return "has the wrong hull";
    }
    return NULL;
}

const char *find_flaw_in_parts(const import_job *job) {
    const scene_object *thing = thing_of(job);
    for (size_t i = 0; i < thing->parts.count; i++) {
        const char *flaw = find_flaw(job, &thing->parts.items[i]);
        if (flaw != NULL) {
            return text_format(job->memory, "part %zu %s", i, flaw);
        }
    }
    return NULL;
}

double volume_of_parts(const import_job *job) {
    const scene_object *thing = thing_of(job);
    double volume = 0;
    for (size_t i = 0; i < thing->parts.count; i++) {
        volume += mesh_examine(mesh_at(job, thing->parts.items[i].mesh)).volume;
    }
    return volume;
}

/* Reads each model, and moves what it holds into the scene, in the target's frame. */
#include "importer/steps/steps.h"

#include "base/frame.h"
#include "config/files/object_rules.h"
#include "importer/convert/keys.h"
#include "importer/convert/materials.h"
#include "importer/convert/naming.h"
#include "importer/convert/take_choice.h"
#include "importer/geometry/mesh.h"
#include "importer/inputs.h"
#include "runtime/blob/format.h"

/* Where a node went. */
typedef struct placed_node {
    uint32_t object; /* STAGEDB_NONE if it was left out */
    double metre;    /* a metre's length within it, at least */
} placed_node;

typedef struct converter {
    import_job *job;
    import_place place;
    const model *source;
    model_frames frames;
    material_converter materials;
    map meshes; /* what makes instances alike, to their mesh's index in the scene */
    placed_node *placed;
} converter;

static bool report_not_finite(const converter *work, const model_node *node, const char *what) {
    return import_report(work->job, CODE_MODEL_NOT_FINITE, work->place,
                         "'%s' has %s whose numbers are not finite; set it again", node->name,
                         what);
}

static uint32_t convert_mesh(converter *work, const model_node *node) {
    const model *source = work->source;
    buffer likeness = {0};
    buffer_append(source->memory, &likeness, &node->mesh, sizeof node->mesh);
    buffer_append(source->memory, &likeness, &node->geometric, sizeof node->geometric);
    map_key key = {.bytes = likeness.bytes, .size = likeness.size};
    uint32_t *index;
    if (MAP_CLAIM(source->memory, &work->meshes, key, &index)) {
        scene_mesh mesh = mesh_transform(work->job->memory, &source->meshes.items[node->mesh],
                                         affine_multiply(work->frames.local, node->geometric));
        for (uint32_t i = 0; mesh.materials != NULL && i < mesh.triangle_count; i++) {
            mesh.materials[i] = material_convert(&work->materials, mesh.materials[i]);
        }
        *index = import_add_mesh(work->job, mesh);
    }
    return *index;
}

static object_notes notes_for(const converter *work, const model_node *node) {
    object_notes notes = {.place = work->place, .size = node->size};
    diagnostics problems = {.memory = work->job->memory};
    object_options_from_properties(work->job->memory, "", node->name, node->properties.items,
                                   node->properties.count, &notes.options, &problems);
    import_report_all(work->job, notes.place.anchor, &problems);
    return notes;
}

static bool place_node(converter *work, const model_node *node, const model_motion *motion,
                       placed_node parent, placed_node *placed) {
    import_job *job = work->job;
    affine local = affine_tidy(frames_convert(&work->frames, node, node->local));
    if (!affine_is_finite(local) || !affine_is_finite(node->geometric)) {
        return report_not_finite(work, node, "a position, rotation or scale");
    }
    scene_object object = scene_object_default(node->name);
    object.parent = parent.object;
    object.local = affine_to_transform(local);
    object.visible = !node->hidden && !node->is_spare;
    if (node->warning != NULL) {
        import_report(job, CODE_NOT_IMPORTED, work->place, "%s", node->warning);
    }
    if (motion != NULL &&
        !keys_from_motion(job->memory, &work->frames, node, motion, parent.metre, &object)) {
        return report_not_finite(work, node, "an animation key");
    }
    if (node->mesh != STAGEDB_NONE) {
        job->triangle_count += work->source->meshes.items[node->mesh].triangle_count;
        if (!import_within_limit(job, work->place, job->triangle_count,
                                 job->request->limits.triangles, "triangles")) {
            return false;
        }
        object.mesh = convert_mesh(work, node);
    }
    double scale = affine_largest_scale(local);
    placed->metre = scale > 0 ? parent.metre / scale : parent.metre;
    placed->object = import_add_object(job, object, notes_for(work, node));
    return true;
}

/* A level whose finest was left out is an object like any other. */
static void link_levels(const converter *work) {
    for (size_t i = 0; i < work->source->nodes.count; i++) {
        const model_node *node = &work->source->nodes.items[i];
        if (node->detail_level > 0 && work->placed[i].object != STAGEDB_NONE &&
            node->finest < work->source->nodes.count &&
            work->placed[node->finest].object != STAGEDB_NONE) {
            scene_object *object = &work->job->scene.objects.items[work->placed[i].object];
            object->detail_level = node->detail_level;
            object->finest = work->placed[node->finest].object;
        }
    }
}

static bool asks_to_be_felt(const object_options *options, bool has_mesh) {
    bool has_role = options->role.origin.given;
    if (has_role && role_is_sensor(options->role.value)) {
        return true;
    }
    bool is_solid = has_role && options->role.value == STAGEDB_ROLE_SOLID;
    return has_mesh &&
           (options->collider.origin.given ? options->collider.value != STAGEDB_COLLIDER_NONE
                                           : is_solid);
}

/* The spare nodes that nothing makes a collider or a sensor. Their options are settled early for
 * that, so that their meshes and textures never reach the stage. Problems are told later. */
static const bool *find_unwanted(const import_job *job, const model *source) {
    arena *memory = source->memory;
    diagnostics untold = {.memory = memory};
    text_list names = {0};
    ARRAY(object_options) options = {0};
    for (size_t i = 0; i < source->nodes.count; i++) {
        const model_node *node = &source->nodes.items[i];
        if (node->is_spare) {
            object_options own, named = naming_options(memory, naming_parse(memory, node->name).own,
                                                       node->mesh != STAGEDB_NONE);
            object_options_from_properties(memory, "", node->name, node->properties.items,
                                           node->properties.count, &own, &untold);
            object_options_overlay(memory, &named, &own);
            ARRAY_PUSH(memory, &names, node->name);
            ARRAY_PUSH(memory, &options, named);
        }
    }
    bool *is_unwanted = ARENA_NEW(memory, bool, source->nodes.count);
    if (options.count > 0) {
        rule_subjects subjects = {false, options.count, names.items, options.items};
        object_rules_inherit(memory, &job->settings, &subjects);
        object_rules_apply(memory, &job->settings, &subjects, NULL);
    }
    for (size_t i = 0, spare = 0; spare < options.count; i++) {
        const model_node *node = &source->nodes.items[i];
        is_unwanted[i] =
            node->is_spare && !asks_to_be_felt(&options.items[spare++], node->mesh != STAGEDB_NONE);
    }
    return is_unwanted;
}

static void place_model(model_origin origin, const model *source) {
    import_job *job = origin.job;
    model_settings settings = settings_model(&job->settings, (size_t)origin.anchor);
    converter work = {
        .job = job,
        .place = place_in_model(origin.anchor),
        .source = source,
        .frames = frames_choose(source, &settings, job->scene.frame),
        .materials = {origin, .source = source},
        .placed = ARENA_NEW(source->memory, placed_node, source->nodes.count),
    };
    const placed_node world = {STAGEDB_NONE, frame_describe(job->scene.frame)->units_per_metre};
    const model_motion **motions = takes_choose(job, source);
    const bool *is_unwanted = find_unwanted(job, source);
    for (size_t i = 0; i < source->nodes.count; i++) {
        const model_node *node = &source->nodes.items[i];
        bool at_top = node->parent == STAGEDB_NONE;
        placed_node parent = at_top ? world : work.placed[node->parent];
        work.placed[i].object = STAGEDB_NONE;
        bool left_out =
            is_unwanted[i] || (!at_top && parent.object == STAGEDB_NONE) ||
            naming_leaves_out(source->memory, naming_parse(source->memory, node->name).own);
        if (!left_out && !place_node(&work, node, motions[i], parent, &work.placed[i])) {
            return;
        }
    }
    link_levels(&work);
}

static void add_model(import_job *job, int anchor) {
    arena file_memory = {0};
    arena model_memory = {0};
    model_origin origin = {job, anchor};
    model source = {inputs_context(&origin), .memory = &model_memory, .lasting = job->memory};
    buffer contents;
    bool good =
        inputs_read_model(job, anchor, &file_memory, &contents) && model_read(&source, &contents);
    arena_release(&file_memory);
    if (good) {
        place_model(origin, &source);
    }
    arena_release(&model_memory);
}

void check_take(import_job *job) {
    const config_text *take = &job->settings.take;
    if (!take->origin.given || map_contains(&job->take_names, take->value)) {
        return;
    }
    text_list names = {0};
    for (size_t i = 0; i < job->take_names.entries.count; i++) {
        ARRAY_PUSH(job->memory, &names, job->take_names.entries.items[i].key);
    }
    const char *hint = text_did_you_mean(job->memory, take->value, names.items, names.count);
    if (hint[0] == '\0' && names.count > 0) {
        hint = text_format(job->memory, "; its first is '%s'", names.items[0]);
    }
    import_report(job, CODE_TAKE_UNKNOWN, place_in_config(take->origin),
                  "the stage has no take called '%s'%s", take->value, hint);
}

void add_models(import_job *job) {
    inputs_start(job);
    for (size_t i = 0; i < job->request->models.count; i++) {
        add_model(job, (int)i);
    }
    if (!job->failed && job->request->models.count > 0 && job->scene.meshes.count == 0 &&
        job->settings.masks.list.count == 0) {
        import_report(job, CODE_MODEL_NO_GEOMETRY, place_of_stage(job),
                      "there is no geometry in the %s; check that the export includes the meshes, "
                      "and is not limited to a selection",
                      job->request->models.count > 1 ? "models" : "model");
    }
}

/* The objects that a config adds to the tree, converted from its `space`. */
#include "importer/steps/steps.h"

#include "importer/geometry/mesh.h"

static triple vector_or(const config_vector *vector, double fallback) {
    const double *value = vector->value;
    return vector->origin.given ? (triple){{value[0], value[1], value[2]}}
                                : (triple){{fallback, fallback, fallback}};
}

static quaternion rotation_of(const added_object *added) {
    const double *value = added->quaternion.value;
    return added->quaternion.origin.given
               ? quaternion_normalize((quaternion){value[0], value[1], value[2], value[3]})
               : quaternion_from_degrees(vector_or(&added->rotation, 0), "XYZ");
}

affine config_to_target(const import_job *job) {
    return affine_between_frames(settings_space(&job->settings), job->scene.frame);
}

affine config_transform(const import_job *job, affine written) {
    affine change = config_to_target(job);
    return affine_tidy(affine_multiply(change, affine_multiply(written, affine_inverse(change))));
}

uint32_t add_configured_object(import_job *job, const added_object *added, config_origin origin) {
    affine written = affine_compose(vector_or(&added->position, 0), rotation_of(added),
                                    vector_or(&added->scale, 1));
    scene_object object = scene_object_default(added->name.value);
    object.local = affine_to_transform(config_transform(job, written));
    return import_add_object(
        job, object,
        (object_notes){place_in_config(origin), added->parent, .options = added->options});
}

void add_markers(import_job *job) {
    for (size_t i = 0; i < job->settings.markers.list.count; i++) {
        const marker_settings *marker = &job->settings.markers.list.items[i];
        uint32_t index = add_configured_object(job, &marker->object, marker->origin);
        if (marker->size.origin.given) {
            affine box =
                affine_multiply(config_to_target(job), affine_scaling(vector_or(&marker->size, 1)));
            job->scene.objects.items[index].collision_mesh =
                import_add_mesh(job, mesh_box(job->memory, box));
        }
    }
}

typedef struct name_use {
    uint32_t object; /* the first of that name */
    uint32_t count_in_models;
} name_use;

static void link_parent(import_job *job, size_t index, const map *uses, const text_list *names) {
    const config_text *parent = &job->notes.items[index].parent;
    const char *child = job->scene.objects.items[index].name;
    const name_use *use = map_get(uses, parent->value);
    if (use == NULL) {
        import_report(job, CODE_PARENT_UNKNOWN, place_in_config(parent->origin),
                      "there is no object called '%s' to be the parent of '%s'%s", parent->value,
                      child,
                      text_did_you_mean(job->memory, parent->value, names->items, names->count));
    } else if (use->count_in_models > 1) {
        import_report(job, CODE_PARENT_UNKNOWN, place_in_config(parent->origin),
                      "%u objects are called '%s'; give the parent of '%s' a name of its own",
                      use->count_in_models, parent->value, child);
    } else {
        job->scene.objects.items[index].parent = use->object;
    }
}

/* The config has been checked for cycles among its own objects, and a model's objects have their
 * parents in the model, so no cycle can arise here. */
void link_parents(import_job *job) {
    arena scratch = {0};
    map uses = {0};
    text_list names = {0};
    for (uint32_t i = 0; i < job->scene.objects.count; i++) {
        const char *name = job->scene.objects.items[i].name;
        import_place place = job->notes.items[i].place;
        name_use *use;
        if (MAP_CLAIM(&scratch, &uses, MAP_KEY_TEXT(name), &use)) {
            use->object = i;
        } else if (place.anchor == ANCHOR_CONFIG) {
            import_report(job, CODE_NAME_TAKEN, place,
                          "the model already has an object called '%s'; choose another name, or "
                          "set that object's options under `objects`",
                          name);
        }
        use->count_in_models += place.anchor != ANCHOR_CONFIG;
        ARRAY_PUSH(&scratch, &names, name);
    }
    for (size_t i = 0; i < job->notes.count; i++) {
        if (job->notes.items[i].parent.origin.given) {
            link_parent(job, i, &uses, &names);
        }
    }
    arena_release(&scratch);
}

/* Markers that show the mesh of a model's object, and models that are only there to lend meshes. */
#include "importer/steps/steps.h"

#include "importer/geometry/mesh.h"

enum {
    MOST_SUGGESTIONS = 20, /* each takes a look at every object */
};

typedef struct lending {
    import_job *job;
    arena scratch;
    map objects;       /* by anchor and name: the scene_object, or NULL where there are several */
    map turned_meshes; /* by a mesh and a rotation: the turned copy's index */
} lending;

static void index_objects(lending *work) {
    const import_job *job = work->job;
    for (size_t i = 0; i < job->scene.objects.count; i++) {
        scene_object *object = &job->scene.objects.items[i];
        int anchor = job->notes.items[i].place.anchor;
        if (anchor == ANCHOR_CONFIG || object->mesh != STAGEDB_NONE) {
            map_key key = MAP_KEY_NAMED(anchor, object->name);
            map_put_key(&work->scratch, &work->objects, key,
                        map_find_key(&work->objects, key) != NULL ? NULL : object);
        }
    }
}

static const char *suggest_lender(const import_job *job, int anchor, const char *name) {
    arena scratch = {0};
    text_list names = {0};
    for (size_t i = 0; i < job->scene.objects.count; i++) {
        const scene_object *object = &job->scene.objects.items[i];
        if (job->notes.items[i].place.anchor == anchor && object->mesh != STAGEDB_NONE) {
            ARRAY_PUSH(&scratch, &names, object->name);
        }
    }
    const char *hint = text_did_you_mean(job->memory, name, names.items, names.count);
    arena_release(&scratch);
    return hint;
}

/* Gives NULL, having reported why, unless exactly one object fits. */
static const scene_object *find_lender(lending *work, const marker_settings *marker) {
    const config_text *name = &marker->mesh.object;
    int anchor = (int)CONFIG_OR(marker->mesh.model, 0);
    map_key key = MAP_KEY_NAMED(anchor, name->value);
    const scene_object *lender = map_get_key(&work->objects, key);
    if (lender == NULL) {
        bool is_ambiguous = map_find_key(&work->objects, key) != NULL;
        bool is_among_first = work->job->problem_counts[CODE_UNKNOWN_OBJECT] < MOST_SUGGESTIONS;
        import_report(
            work->job, CODE_UNKNOWN_OBJECT, place_in_config(name->origin),
            "'%s' shows the mesh of '%s', but the model has %s of that name%s",
            marker->object.name.value, name->value, is_ambiguous ? "more than one mesh" : "no mesh",
            is_among_first && !is_ambiguous ? suggest_lender(work->job, anchor, name->value) : "");
    }
    return lender;
}

static uint32_t turn_mesh(lending *work, uint32_t mesh, const double *degrees) {
    import_job *job = work->job;
    double turned[] = {mesh, degrees[0], degrees[1], degrees[2]};
    uint32_t *index;
    if (MAP_CLAIM(&work->scratch, &work->turned_meshes, MAP_KEY(turned), &index)) {
        triple angles = {{degrees[0], degrees[1], degrees[2]}};
        affine turn =
            config_transform(job, affine_rotation(quaternion_from_degrees(angles, "XYZ")));
        *index =
            import_add_mesh(job, mesh_transform(job->memory, &job->scene.meshes.items[mesh], turn));
    }
    return *index;
}

static void lend_to(lending *work, const marker_settings *marker) {
    const scene_object *lender = find_lender(work, marker);
    if (lender == NULL) {
        return;
    }
    int anchor = ANCHOR_CONFIG;
    scene_object *borrower =
        map_get_key(&work->objects, MAP_KEY_NAMED(anchor, marker->object.name.value));
    const config_vector *rotation = &marker->mesh.rotation;
    borrower->mesh =
        rotation->origin.given ? turn_mesh(work, lender->mesh, rotation->value) : lender->mesh;
}

static bool is_in_library(const import_job *job, size_t object) {
    int anchor = job->notes.items[object].place.anchor;
    return anchor != ANCHOR_CONFIG &&
           CONFIG_OR(settings_model(&job->settings, (size_t)anchor).library, false) != 0;
}

/* So far an object's parent is an earlier object of the same model, so none is orphaned. */
static void remove_library_objects(import_job *job, arena *scratch) {
    scene_object *objects = job->scene.objects.items;
    uint32_t *places = ARENA_NEW(scratch, uint32_t, job->scene.objects.count);
    uint32_t kept = 0;
    for (size_t i = 0; i < job->scene.objects.count; i++) {
        if (is_in_library(job, i)) {
            continue;
        }
        if (objects[i].parent != STAGEDB_NONE) {
            objects[i].parent = places[objects[i].parent];
        }
        objects[kept] = objects[i];
        job->notes.items[kept] = job->notes.items[i];
        places[i] = kept++;
    }
    for (uint32_t i = 0; i < kept; i++) {
        objects[i].finest =
            objects[i].finest != STAGEDB_NONE ? places[objects[i].finest] : STAGEDB_NONE;
    }
    job->scene.objects.count = job->notes.count = kept;
}

void lend_meshes(import_job *job) {
    lending work = {.job = job};
    for (size_t i = 0; i < job->settings.markers.list.count; i++) {
        const marker_settings *marker = &job->settings.markers.list.items[i];
        if (!marker->mesh.origin.given) {
            continue;
        }
        if (work.objects.entries.count == 0) {
            index_objects(&work);
        }
        lend_to(&work, marker);
    }
    remove_library_objects(job, &work.scratch);
    arena_release(&work.scratch);
}

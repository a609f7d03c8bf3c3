/* A collider such as UCX_Rock is what a ball meets of Rock, so it must feel and act as Rock would.
 */
#include "importer/steps/steps.h"

#include "runtime/blob/format.h"

/* An object's axes in the world, without its scale. */
static affine axes_of(const stagedb_transform *world) {
    affine axes = affine_from_transform(world);
    for (int axis = 0; axis < 3; axis++) {
        axes.axes[axis] = triple_normalize(axes.axes[axis]);
    }
    axes.origin = TRIPLE_ZERO;
    return axes;
}

/* From the principal's axes to the stand-in's, in the config's space. */
static affine turn_between(const import_job *job, const stagedb_transform *principal,
                           const stagedb_transform *stand_in) {
    affine change = config_to_target(job);
    affine own = affine_multiply(axes_of(stand_in), change);
    return affine_determinant(own) != 0
               ? affine_tidy(affine_multiply(affine_inverse(own),
                                             affine_multiply(axes_of(principal), change)))
               : affine_identity();
}

static void turn_vector(const affine *turn, config_vector *vector) {
    triple turned =
        affine_direction(turn, (triple){{vector->value[0], vector->value[1], vector->value[2]}});
    memcpy(vector->value, turned.at, sizeof turned.at);
}

static void inherit(arena *memory, object_options *own, object_options principal, affine turn) {
    action_list *hits = &principal.on_hit;
    hits->list.items =
        (void *)arena_copy(memory, hits->list.items, hits->list.count * sizeof(action_settings));
    for (size_t i = 0; i < hits->list.count; i++) {
        turn_vector(&turn, &hits->list.items[i].impulse);
    }
    turn_vector(&turn, &principal.conveyor);
#define INHERIT(name) own->name = own->name.origin.given ? own->name : principal.name;
    SURFACE_VALUES(INHERIT)
    INHERIT(layers)
    INHERIT(enabled)
    INHERIT(on_hit)
#undef INHERIT
}

/* A sensor blocks nothing, and a coin of three colliders must not be collected three times. So it
 * keeps its own shape, unless the options have shared out the work otherwise. */
static bool senses_for_itself(const object_options *principal, const object_options *stand_in) {
    return principal->role.origin.given && role_is_sensor(principal->role.value) &&
           !principal->collider.origin.given && !stand_in->role.origin.given;
}

void hand_to_stand_ins(import_job *job) {
    arena scratch = {0};
    const stagedb_transform *worlds = NULL;
    for (size_t i = 0; i < job->notes.count; i++) {
        object_notes *own = &job->notes.items[i];
        if (!own->stands_in) {
            continue;
        }
        object_notes *principal = &job->notes.items[own->principal];
        if (senses_for_itself(&principal->options, &own->options)) {
            principal->has_stand_ins = own->stands_in = false;
            own->options.collider.value = STAGEDB_COLLIDER_NONE;
            continue;
        }
        worlds = worlds != NULL ? worlds : import_world_transforms(job, &scratch);
        inherit(job->memory, &own->options, principal->options,
                turn_between(job, &worlds[own->principal], &worlds[i]));
    }
    arena_release(&scratch);
}

typedef struct painter {
    import_job *job;
    arena scratch;
    uint32_t *counts; /* for each material; zeros between uses */
    map mains;        /* by mesh */
    map painted;      /* by mesh and material: the copy's index */
} painter;

/* That of most of a mesh's triangles, as the runtime chooses it for a hull. */
static uint32_t main_material(painter *work, uint32_t index) {
    uint32_t *best;
    if (!MAP_CLAIM(&work->scratch, &work->mains, MAP_KEY(index), &best)) {
        return *best;
    }
    const scene_mesh *mesh = &work->job->scene.meshes.items[index];
    uint32_t count = mesh->materials != NULL ? mesh->triangle_count : 0;
    uint32_t most = 0, bare = 0;
    *best = STAGEDB_NONE;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t material = mesh->materials[i];
        uint32_t seen = ++*(material != STAGEDB_NONE ? &work->counts[material] : &bare);
        if (seen > most || (seen == most && material < *best)) {
            most = seen;
            *best = material;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        *(mesh->materials[i] != STAGEDB_NONE ? &work->counts[mesh->materials[i]] : &bare) = 0;
    }
    return *best;
}

static void paint(painter *work, scene_object *object, uint32_t material) {
    import_job *job = work->job;
    const uint32_t key[] = {object->mesh, material};
    uint32_t *index;
    if (MAP_CLAIM(&work->scratch, &work->painted, MAP_KEY(key), &index)) {
        scene_mesh mesh = job->scene.meshes.items[object->mesh];
        mesh.materials = ARENA_NEW(job->memory, uint32_t, mesh.triangle_count);
        for (uint32_t i = 0; i < mesh.triangle_count; i++) {
            mesh.materials[i] = material;
        }
        *index = import_add_mesh(job, mesh);
    }
    object->collision_mesh =
        object->collision_mesh == object->mesh ? *index : object->collision_mesh;
    object->mesh = *index;
}

static bool has_surface(const object_options *materials, uint32_t material) {
#define IS_GIVEN(name) materials[material].name.origin.given ||
    return material != STAGEDB_NONE && (SURFACE_VALUES(IS_GIVEN) false);
#undef IS_GIVEN
}

void paint_stand_ins(import_job *job, const object_options *materials) {
    painter work = {.job = job};
    work.counts = ARENA_NEW(&work.scratch, uint32_t, job->scene.materials.count);
    scene_object *objects = job->scene.objects.items;
    for (size_t i = 0; i < job->notes.count; i++) {
        if (!job->notes.items[i].stands_in) {
            continue;
        }
        uint32_t own = main_material(&work, objects[i].mesh);
        uint32_t theirs = main_material(&work, objects[job->notes.items[i].principal].mesh);
        /* Modelling tools give every mesh some material, so only one with a surface is meant. */
        bool yields =
            own == STAGEDB_NONE || (!has_surface(materials, own) && has_surface(materials, theirs));
        if (yields && theirs != own) {
            paint(&work, &objects[i], theirs);
        }
    }
    arena_release(&work.scratch);
}

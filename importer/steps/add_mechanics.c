/* The stage's ball, the surfaces of its materials and its objects' clocks. */
#include "importer/steps/steps.h"

#include "config/files/object_rules.h"
#include "config/schema/overlay.h"

static void add_ball(import_job *job) {
    const ball_config *given = &job->settings.ball;
    double metre = frame_describe(job->scene.frame)->units_per_metre;
    stagedb_ball_traits plain = ball_traits_plain(job->scene.frame);
    /* The sums turn -0 into 0. */
    job->scene.ball = (stagedb_ball_traits){
        .radius = given->radius.origin.given ? (float)(given->radius.value * metre) : plain.radius,
        .gravity = (float)(CONFIG_OR(given->gravity, plain.gravity) + 0.0),
        .push = (float)(CONFIG_OR(given->push, plain.push) + 0.0),
        .top_speed = (float)(given->top_speed.value * metre + 0.0),
        .drag = (float)(given->drag.value + 0.0),
        .tilt = (float)(given->tilt.value + 0.0),
        .jump = (float)(given->jump.value * metre + 0.0),
    };
}

static void note_materials(const scene *stage, uint32_t index, bool *is_seen, bool *is_felt) {
    if (index == STAGEDB_NONE || is_seen[index]) {
        return;
    }
    is_seen[index] = true;
    const scene_mesh *mesh = &stage->meshes.items[index];
    for (uint32_t i = 0; mesh->materials != NULL && i < mesh->triangle_count; i++) {
        if (mesh->materials[i] != STAGEDB_NONE) {
            is_felt[mesh->materials[i]] = true;
        }
    }
}

/* A surface that no ball can touch must not change the gameplay hash. */
static const bool *find_felt_materials(const scene *stage, arena *memory) {
    bool *is_seen = ARENA_NEW(memory, bool, stage->meshes.count);
    bool *is_felt = ARENA_NEW(memory, bool, stage->materials.count);
    for (size_t i = 0; i < stage->objects.count; i++) {
        const scene_object *object = &stage->objects.items[i];
        if (object->collision_mesh != STAGEDB_NONE && !role_is_sensor(object->role)) {
            note_materials(stage, object->mesh, is_seen, is_felt);
            note_materials(stage, object->collision_mesh, is_seen, is_felt);
            for (size_t part = 0; part < object->parts.count; part++) {
                note_materials(stage, object->parts.items[part].mesh, is_seen, is_felt);
            }
        }
    }
    return is_felt;
}

static void add_surfaces(import_job *job) {
    const stage_settings *settings = &job->settings;
    arena scratch = {0};
    scene *stage = &job->scene;
    size_t count = stage->materials.count;
    rule_subjects subjects = {true, count, ARENA_NEW(&scratch, const char *, count),
                              ARENA_NEW(&scratch, object_options, count)};
    for (size_t i = 0; i < count; i++) {
        subjects.names[i] = stage->materials.items[i].name;
        /* Cuts have added materials since. */
        subjects.options[i] =
            i < job->surfaces.count ? job->surfaces.items[i] : (object_options){0};
    }
    diagnostics problems = {.memory = job->memory};
    object_rules_inherit(job->memory, settings, &subjects);
    object_rules_apply(job->memory, settings, &subjects, &problems);
    import_report_all(job, ANCHOR_CONFIG, &problems);

    paint_stand_ins(job, subjects.options);
    const bool *is_felt = NULL;
    for (uint32_t material = 0; material < count; material++) {
        for (object_value value = 0; value < OBJECT_VALUE_COUNT; value++) {
            blob_value record = {.owner = material, .value = value};
            if (!option_value_of(job, &subjects.options[material], value, &record.numbers)) {
                continue;
            }
            is_felt = is_felt != NULL ? is_felt : find_felt_materials(stage, &scratch);
            if (is_felt[material]) {
                ARRAY_PUSH(job->memory, &stage->surfaces, record);
            }
        }
    }
    arena_release(&scratch);
}

bool *find_keys_below(const scene *stage, arena *memory) {
    bool *has_keys = ARENA_NEW(memory, bool, stage->objects.count);
    for (size_t i = stage->objects.count; i-- > 0;) {
        const scene_object *object = &stage->objects.items[i];
        has_keys[i] = has_keys[i] || object->keys.count > 0;
        if (has_keys[i] && object->parent != STAGEDB_NONE) {
            has_keys[object->parent] = true;
        }
    }
    return has_keys;
}

/* An object without keys hands its `motion` to all below it, so that a group can be timed as one.
 */
static void add_clocks(import_job *job) {
    arena scratch = {0};
    const bool *has_keys = find_keys_below(&job->scene, &scratch);
    motion_settings *handed = ARENA_NEW(&scratch, motion_settings, job->scene.objects.count);
    for (uint32_t i = 0; i < job->scene.objects.count; i++) {
        scene_object *object = &job->scene.objects.items[i];
        const motion_settings *own = &job->notes.items[i].options.motion;
        handed[i] = object->parent != STAGEDB_NONE ? handed[object->parent] : handed[i];
        motion_settings motion = handed[i];
        type_overlay(&scratch, &motion_type, &motion, own);
        if (object->keys.count > 0) {
            object->motion = (stagedb_motion){motion.period.value, motion.phase.value + 0.0,
                                              CONFIG_OR(motion.playing, true) != 0};
        } else {
            handed[i] = motion;
        }
        if (own->origin.given && !has_keys[i] && object->detail_level == 0) {
            import_report(job, CODE_NO_EFFECT, place_of_option(job, i, own->origin),
                          "'%s' has a `motion`, but no animation for it to time", object->name);
        }
    }
    arena_release(&scratch);
}

void add_mechanics(import_job *job) {
    add_ball(job);
    add_surfaces(job);
    add_clocks(job);
}

/* Settles each object's options, and gives it the role, surface and collider that they describe. */
#include "importer/steps/steps.h"

#include "base/frame.h"
#include "config/files/object_rules.h"
#include "importer/geometry/mesh.h"
#include "runtime/blob/format.h"

/* In metres, for sensors that have neither a mesh nor a size. Blender draws an empty as 2 metres
 * across. No ball at any speed gets past the fall-out box in a tick, or around it. */
#define SENSOR_SIZE 2.0
#define COLLECTABLE_SIZE 1.0
#define FALLOUT_WIDTH 20000.0
#define FALLOUT_DEPTH 1000.0

static void check_rule_words(word_checker *checker, const rule_list *rules) {
    for (size_t i = 0; i < rules->list.count; i++) {
        const object_rule *rule = &rules->list.items[i];
        check_option_words(checker, rule->pattern.value, &rule->options, false);
    }
}

/* Options are looked at before they are merged, so that a slip is told where it was made. */
void check_words(import_job *job) {
    arena scratch = {0};
    diagnostics problems = {.memory = &scratch};
    const stage_settings *settings = &job->settings;
    word_checker checker = word_checker_create(&settings->words, "", &problems);
    for (size_t i = 0; i < job->scene.objects.count && settings->words.properties.origin.given;
         i++) {
        word_checker_add_object(&checker, job->scene.objects.items[i].name);
    }
    for (size_t i = 0; i < job->scene.objects.count; i++) {
        const object_notes *notes = &job->notes.items[i];
        check_option_words(&checker, job->scene.objects.items[i].name, &notes->options,
                           notes->place.anchor != ANCHOR_CONFIG);
        import_report_all(job, notes->place.anchor, &problems);
        problems.list.count = 0;
    }
    for (size_t i = 0; i < settings->inherited.list.count; i++) {
        check_rule_words(&checker, &settings->inherited.list.items[i].objects);
    }
    check_rule_words(&checker, &settings->rules.objects);
    const config_properties *named = &settings->named_objects;
    for (size_t i = 0; i < named->list.count; i++) {
        check_property(&checker, "the stage", &named->list.items[i], named->origin.position);
    }
    import_report_all(job, ANCHOR_CONFIG, &problems);
    arena_release(&scratch);
}

void resolve_options(import_job *job) {
    arena scratch = {0};
    size_t count = job->scene.objects.count;
    const char **names = ARENA_NEW(&scratch, const char *, count);
    object_options *options = read_names(job, &scratch);
    for (size_t i = 0; i < count; i++) {
        names[i] = job->scene.objects.items[i].name;
        object_options_overlay(job->memory, &options[i], &job->notes.items[i].options);
    }
    rule_subjects subjects = {false, count, names, options};
    object_rules_inherit(job->memory, &job->settings, &subjects);
    for (size_t i = 0; i < count && job->settings.inherited.origin.given; i++) {
        if (job->notes.items[i].place.anchor == ANCHOR_CONFIG) { /* it beats the project's */
            object_options_overlay(job->memory, &options[i], &job->notes.items[i].options);
        }
    }
    diagnostics problems = {.memory = job->memory};
    object_rules_apply(job->memory, &job->settings, &subjects, &problems);
    import_report_all(job, ANCHOR_CONFIG, &problems);
    for (size_t i = 0; i < count; i++) {
        job->notes.items[i].options = options[i];
    }
    arena_release(&scratch);
}

/* A fall-out level stays level, however its object is turned or scaled. */
static affine fallout_box(stagedb_frame frame, const stagedb_transform *world) {
    affine below = affine_scaling((triple){{FALLOUT_WIDTH, FALLOUT_WIDTH, FALLOUT_DEPTH}});
    below.origin.at[2] = -FALLOUT_DEPTH / 2;
    affine box = affine_multiply(affine_between_frames(STAGEDB_FRAME_BLENDER, frame), below);
    affine turned = affine_from_transform(world);
    turned.origin = (triple){0};
    return affine_determinant(turned) != 0 ? affine_multiply(affine_inverse(turned), box) : box;
}

static uint32_t add_sensor_box(import_job *job, stagedb_role role, float size,
                               const stagedb_transform *world) {
    double metres = role == STAGEDB_ROLE_COLLECTABLE ? COLLECTABLE_SIZE : SENSOR_SIZE;
    metres *= size > 0 ? size : 1;
    affine box =
        role == STAGEDB_ROLE_FALLOUT
            ? fallout_box(job->scene.frame, world)
            : affine_uniform_scaling(metres * frame_describe(job->scene.frame)->units_per_metre);
    return import_add_mesh(job, mesh_box(job->memory, box));
}

static void choose_collider(import_job *job, scene_object *object, const object_notes *notes,
                            const stagedb_transform *world) {
    /* A spawn's mesh only shows where it is, and a ball must not start inside it. */
    bool collides =
        object->role != STAGEDB_ROLE_SPAWN && object->detail_level == 0 && !notes->has_stand_ins;
    object->collider = (stagedb_collider_kind)CONFIG_OR(
        notes->options.collider, collides ? STAGEDB_COLLIDER_MESH : STAGEDB_COLLIDER_NONE);
    if (object->collider == STAGEDB_COLLIDER_NONE) {
        object->collision_mesh = STAGEDB_NONE;
    } else if (object->mesh != STAGEDB_NONE) {
        object->collision_mesh = object->mesh;
    } else if (object->collision_mesh == STAGEDB_NONE && role_is_sensor(object->role)) {
        object->collision_mesh = add_sensor_box(job, object->role, notes->size, world);
    }
    if (object->collision_mesh == STAGEDB_NONE) {
        object->collider = STAGEDB_COLLIDER_NONE;
    } else if (object->mesh == STAGEDB_NONE) {
        object->visible = false;
    }
}

/* The sum turns -0 into 0. */
triple option_vector_of(const import_job *job, const config_vector *written) {
    const double *at = written->value;
    affine change = config_to_target(job);
    return triple_add(affine_direction(&change, (triple){{at[0], at[1], at[2]}}), TRIPLE_ZERO);
}

/* `written` is the WRITTEN_ struct of the value's kind. */
static value_numbers convert_value(const import_job *job, value_kind kind, const void *written) {
    double metre = frame_describe(job->scene.frame)->units_per_metre;
    if (kind == VALUE_NUMBER || kind == VALUE_METRIC) {
        double number = ((const config_number *)written)->value;
        return (value_numbers){{kind == VALUE_METRIC ? number * metre : number}};
    }
    if (kind != VALUE_VECTOR) {
        return (value_numbers){{(double)((const config_integer *)written)->value}};
    }
    triple vector = option_vector_of(job, written);
    return (value_numbers){{vector.at[0], vector.at[1], vector.at[2]}};
}

bool option_value_of(const import_job *job, const object_options *options, object_value value,
                     value_numbers *numbers) {
    static const size_t offsets[] = {
#define OPTION(...)
#define VALUE(name, ...) offsetof(object_options, name),
#include "base/object_options.def"
    };
    const config_origin *written = (const void *)((const char *)options + offsets[value]);
    if (written->given) {
        *numbers = convert_value(job, value_describe(value)->kind, written);
    }
    return written->given;
}

static void take_values(const import_job *job, scene_object *object,
                        const object_options *options) {
    for (object_value value = 0; value < OBJECT_VALUE_COUNT; value++) {
        value_numbers numbers;
        if (option_value_of(job, options, value, &numbers)) {
            scene_set_value(object, value, numbers);
        }
    }
}

static void apply_values(const import_job *job, scene_object *object,
                         const object_options *options) {
    /* Otherwise each level of a coin would be collected. */
    if (options->role.origin.given && object->detail_level == 0) {
        object->role = options->role.value;
        object->role_name = options->role.name;
    }
    /* A fall-out volume is a rule of the game, and not a thing to draw. */
    bool drawn = object->visible && object->role != STAGEDB_ROLE_FALLOUT;
    object->visible = CONFIG_OR(options->visible, drawn) != 0;
    object->loop = (stagedb_loop)CONFIG_OR(options->loop, object->loop);
    take_values(job, object, options);
    for (size_t i = 0; i < options->properties.list.count; i++) {
        ARRAY_PUSH(job->memory, &object->properties, options->properties.list.items[i]);
    }
}

/* Coarser levels of detail, and all below them, are hidden unless an option shows them. */
static void settle_level(const scene *stage, scene_object *object) {
    if (object->finest != STAGEDB_NONE &&
        stage->objects.items[object->finest].finest != STAGEDB_NONE) {
        object->finest = STAGEDB_NONE;
    }
    if (object->detail_level == 0 && object->parent != STAGEDB_NONE) {
        object->detail_level = stage->objects.items[object->parent].detail_level;
    }
    object->visible &= object->detail_level == 0;
}

void apply_options(import_job *job) {
    arena scratch = {0};
    const stagedb_transform *worlds = import_world_transforms(job, &scratch);
    for (size_t i = 0; i < job->scene.objects.count; i++) {
        scene_object *object = &job->scene.objects.items[i];
        settle_level(&job->scene, object);
        apply_values(job, object, &job->notes.items[i].options);
        choose_collider(job, object, &job->notes.items[i], &worlds[i]);
    }
    arena_release(&scratch);
}

/* The keys that shape a stage's blob, and the checks that span its markers and masks. */
#include "config/files/settings.h"

#include <string.h>

#include "base/program/map.h"
#include "config/files/shared_types.h"
#include "config/schema/read.h"
#include "config/syntax/parse.h"

enum {
    MOST_RULES = 100000,
    MOST_MARKERS = 100000,
};

static const config_key rule_keys[] = {
    {GROUP(object_rule, options, &object_options_type)},
    {0},
};

static const config_key material_rule_keys[] = {
    {GROUP(object_rule, options, &surface_options_type)},
    {0},
};

static const config_key added_object_keys[] = {
    {KEY(added_object, name), &text_type, "The new object's name.", .is_required = true},
    {KEY(added_object, parent), &text_type, "The name of the object that it moves with."},
    {KEY(added_object, position), &vector_type, "Its place within its parent.",
     .fallback = "[0, 0, 0]"},
    {KEY(added_object, rotation), &vector_type, "Degrees about X, then Y, then Z.",
     .fallback = "[0, 0, 0]"},
    {KEY(added_object, quaternion), &quaternion_type, "The rotation as x, y, z and w instead.",
     .fallback = "[0, 0, 0, 1]"},
    {KEY(added_object, scale), &scale_type, "One factor, or one for each axis.",
     .fallback = "[1, 1, 1]"},
    {GROUP(added_object, options, &object_options_type)},
    {0},
};

static const config_key mesh_keys[] = {
    {KEY(mesh_reference, object), &text_type, "The name of the object that has the mesh.",
     .is_required = true},
    {KEY(mesh_reference, model), INTEGER(0, MOST_MODELS - 1),
     "Its model's place in the list, counted from 0.", .fallback = "0"},
    {KEY(mesh_reference, rotation), &vector_type, "Turns the mesh, and not the marker's children.",
     .fallback = "[0, 0, 0]"},
    {0},
};

static const config_type mesh_type = {TYPE_RECORD, .size = sizeof(mesh_reference),
                                      .keys = mesh_keys, .has_shorthand = true};

static const config_key marker_keys[] = {
    {GROUP(marker_settings, object, RECORD(added_object, added_object_keys))},
    {KEY(marker_settings, size), &size_type, "The sides of an unseen box that is its collider."},
    {KEY(marker_settings, mesh), &mesh_type, "Gives the marker the mesh of an object in a model."},
    {0},
};

static const config_key mask_keys[] = {
    {GROUP(mask_settings, object, RECORD(added_object, added_object_keys))},
    {KEY(mask_settings, image), &path_type, "A PNG whose opaque or dark pixels are solid.",
     .is_required = true},
    {KEY(mask_settings, pixel_size), NUMBER(CONFIG_SMALLEST, CONFIG_LARGEST),
     "The side of one pixel."},
    {KEY(mask_settings, depth), NUMBER(CONFIG_SMALLEST, CONFIG_LARGEST),
     "How thick the object is."},
    {KEY(mask_settings, tolerance), NUMBER(0, 1000),
     "How far the outline may stray from the picture, in pixels.", .fallback = "1"},
    {0},
};

static const config_key model_keys[] = {
    {KEY(model_settings, file), &path_type, "A model file, from this file's folder.",
     .is_required = true, .is_unwritten = true},
    {KEY(model_settings, space), &frame_type,
     "The model's axes and unit, where its own are missing or wrong."},
    {KEY(model_settings, scale), NUMBER(CONFIG_SMALLEST, CONFIG_LARGEST),
     "Multiplies the model's lengths.", .fallback = "1"},
    {KEY(model_settings, library), &flag_type,
     "Leaves the model's objects out, so that only markers show their meshes.",
     .fallback = "false"},
    {0},
};

static const config_type model_type = {TYPE_RECORD, .size = sizeof(model_settings),
                                       .keys = model_keys, .has_shorthand = true};
static const config_type rules_type = {TYPE_NAMED_LIST, .item = RECORD(object_rule, rule_keys),
                                       .most = MOST_RULES};
static const config_type material_rules_type = {
    TYPE_NAMED_LIST, .item = RECORD(object_rule, material_rule_keys), .most = MOST_RULES};

static const config_key layer_keys[] = {
    {KEY(rule_layer, objects), &rules_type, "Options for objects, by name or glob.",
     .fallback = "{}"},
    {KEY(rule_layer, materials), &material_rules_type,
     "How the triangles of a material feel, by its name or a glob.", .fallback = "{}"},
    {0},
};

static const config_key stage_settings_keys[] = {
    {KEY(stage_settings, time_limit), NUMBER(0, CONFIG_LARGEST),
     "Seconds to reach the goal; 0 for no limit.", .fallback = "0"},
    {"model", offsetof(stage_settings, models), LIST(&model_type, MOST_MODELS),
     "The model file, or a list of them. By default, the model with this file's name.",
     .fallback = "[]"},
    {KEY(stage_settings, take), &text_type, "The animation take to import."},
    {KEY(stage_settings, preview), &path_type, "A PNG to show in place of the drawn thumbnail."},
    {KEY(stage_settings, preview_optional), &flag_type, "Whether that picture may be missing.",
     .fallback = "false"},
    {KEY(stage_settings, script), &path_type, "A Lua file that runs as the stage is played."},
    {KEY(stage_settings, space), &frame_type, "The frame of this file's positions and angles.",
     .fallback = "\"blender\""},
    {KEY(stage_settings, ball), &ball_type, "The ball that the stage is played with.",
     .fallback = "{}"},
    {GROUP(stage_settings, rules, RECORD(rule_layer, layer_keys))},
    {KEY(stage_settings, markers), LIST(RECORD(marker_settings, marker_keys), MOST_MARKERS),
     "Objects added to the tree, such as a spawn.", .fallback = "[]"},
    {KEY(stage_settings, masks), LIST(RECORD(mask_settings, mask_keys), MOST_MASKS),
     "Objects made from pictures.", .fallback = "[]"},
    {0},
};

const config_type stage_settings_type = {TYPE_RECORD, .size = sizeof(stage_settings),
                                         .keys = stage_settings_keys};

static const config_key settings_text_keys[] = {
    {.group = &stage_settings_type},
    {KEY(stage_settings, inherited), LIST(RECORD(rule_layer, layer_keys), MOST_DEFAULTS)},
    {KEY(stage_settings, words), &vocabulary_type},
    {KEY(stage_settings, named_objects), &properties_type},
    {0},
};

const config_type settings_text_type = {TYPE_RECORD, .size = sizeof(stage_settings),
                                        .keys = settings_text_keys};

typedef struct family_member {
    const added_object *object;
    const struct family_member *reached_from; /* the start of the walk that first came here */
} family_member;

static void add_member(config_reader *reader, map *family, const added_object *object) {
    if (object->rotation.origin.given && object->quaternion.origin.given) {
        reader_report(reader, CODE_BAD_VALUE, object->quaternion.origin.position,
                      "give 'rotation' or 'quaternion', not both");
    }
    const family_member *namesake = map_get(family, object->name.value);
    if (namesake != NULL) {
        reader_report(reader, CODE_DUPLICATE_KEY, object->name.origin.position,
                      "the name '%s' is also given on line %d; rename one of them",
                      reader_excerpt(reader, object->name.value),
                      namesake->object->name.origin.position.line);
        return;
    }
    family_member *member = ARENA_NEW(reader->memory, family_member, 1);
    member->object = object;
    map_put(reader->memory, family, object->name.value, member);
}

/* Each member is passed once in all. A walk that meets its own track has found a cycle. */
static void walk_to_root(config_reader *reader, const map *family, family_member *start) {
    family_member *member = start;
    while (member != NULL && member->reached_from == NULL) {
        member->reached_from = start;
        const char *parent = member->object->parent.value;
        member = parent != NULL ? map_get(family, parent) : NULL;
    }
    if (member != NULL && member->reached_from == start) {
        const added_object *object = member->object;
        reader_report(reader, CODE_PARENT_CYCLE, object->parent.origin.position,
                      "the parent '%s' leads back to '%s', which makes a cycle; change one parent",
                      reader_excerpt(reader, object->parent.value),
                      reader_excerpt(reader, object->name.value));
    }
}

void added_objects_check(config_reader *reader, const stage_settings *settings) {
    map family = {0};
    for (size_t i = 0; i < settings->markers.list.count; i++) {
        const marker_settings *marker = &settings->markers.list.items[i];
        add_member(reader, &family, &marker->object);
        if (marker->size.origin.given && marker->mesh.origin.given) {
            reader_report(reader, CODE_BAD_VALUE, marker->size.origin.position,
                          "give 'size' or 'mesh', not both");
        }
    }
    for (size_t i = 0; i < settings->masks.list.count; i++) {
        add_member(reader, &family, &settings->masks.list.items[i].object);
    }
    for (size_t i = 0; i < family.entries.count; i++) {
        walk_to_root(reader, &family, family.entries.items[i].value);
    }
}

bool settings_parse(arena *memory, const char *text, const char *file, stage_settings *settings,
                    diagnostics *problems) {
    config_reader reader = {memory, file, problems, .is_canonical = true};
    const config_node *root = yaml_tree_parse(&reader, text, strlen(text));
    type_read_file(&reader, &settings_text_type, root, settings);
    added_objects_check(&reader, settings);
    return reader_finish(&reader);
}

stagedb_frame settings_space(const stage_settings *settings) {
    return (stagedb_frame)CONFIG_OR(settings->space, STAGEDB_FRAME_BLENDER);
}

model_settings settings_model(const stage_settings *settings, size_t index) {
    bool is_listed = index < settings->models.list.count;
    return is_listed ? settings->models.list.items[index] : (model_settings){0};
}

/* The table of an object's options, and all that follows from it. */
#include "config/files/object_options.h"

#include <string.h>
#include <strings.h>

#include "base/object_values.h"
#include "base/program/map.h"
#include "config/files/shared_types.h"
#include "config/schema/overlay.h"
#include "config/schema/read.h"
#include "config/syntax/parse.h"

#define PROPERTY_PREFIX "stagedb_"

const char *const role_names[] = {"solid",       "spawn",  "goal", "fallout",
                                  "collectable", "sensor", NULL};
static const char *const role_meanings[] = {
    "Blocks the ball.",
    "Where the ball starts.",
    "Ends the run with a win.",
    "Ends the run with a loss.",
    "Adds its points to the score.",
    "Tells the game when a ball enters or leaves.",
};

const char *const collider_names[] = {"none", "mesh", "convex", "convex-parts", NULL};
static const char *const collider_meanings[] = {
    "The ball passes through.",
    "The triangles as they are.",
    "The convex hull.",
    "A few convex parts that follow the shape.",
};

const char *const loop_names[] = {"repeat", "ping-pong", "once", NULL};
static const char *const loop_meanings[] = {
    "Starts again from the first frame.",
    "Plays forwards, then backwards.",
    "Stays at the last frame.",
};

static const config_type role_type = {TYPE_ROLE, .choices = role_names, .meanings = role_meanings};
static const config_type collider_type = {TYPE_CHOICE, .choices = collider_names,
                                          .meanings = collider_meanings};
static const config_type loop_type = {TYPE_CHOICE, .choices = loop_names,
                                      .meanings = loop_meanings};
static const config_type layers_type = {.kind = TYPE_LAYERS};
static const config_type side_type = {TYPE_CHOICE, CHOICES("both", "above", "below")};

static const char cap_material[] = "The name of the material for the cut faces.";

static const config_key slice_keys[] = {
    {KEY(slice_settings, point), &vector_type, "A point of the plane, in the object's own space.",
     .fallback = "[0, 0, 0]"},
    {KEY(slice_settings, normal), &direction_type, "The plane's normal, which points above.",
     .is_required = true},
    {KEY(slice_settings, keep), &side_type, "Which side stays.", .fallback = "\"both\""},
    {KEY(slice_settings, cap_material), &text_type, cap_material},
    {0},
};

static const config_type outline_type = {TYPE_LIST, .item = &vector_type, .least = 3,
                                         .most = MOST_OUTLINE_POINTS};

static const config_key hole_keys[] = {
    {KEY(hole_settings, outline), &outline_type,
     "The corners of a convex outline, in the object's own space.", .is_required = true},
    {KEY(hole_settings, direction), &direction_type, "The line along which the hole runs.",
     .is_required = true},
    {KEY(hole_settings, cap_material), &text_type, cap_material},
    {0},
};

static const config_key fracture_keys[] = {
    {KEY(fracture_settings, pieces), INTEGER(2, MOST_FRACTURE_PIECES), "How many pieces to make.",
     .is_required = true},
    {KEY(fracture_settings, seed), INTEGER(0, UINT32_MAX), "Another seed gives other pieces.",
     .fallback = "0"},
    {KEY(fracture_settings, cap_material), &text_type, cap_material},
    {0},
};

/* A default is no `fallback` here: giving it overrides a glob or a custom property. */
static const config_key object_option_keys[] = {
#define OPTION(member, storage, ...) {KEY(object_options, member), __VA_ARGS__},
#define VALUE(member, kind, value, ...)                                                            \
    {KEY(object_options, member), __VA_ARGS__, .usual = (value)},
#include "base/object_options.def"
    {0},
};

const config_type object_options_type = {TYPE_RECORD, .keys = object_option_keys};

/* Each value's row by itself, for the table below to pick from. */
#define OPTION(...)
#define VALUE(member, kind, value, type, description, ...)                                         \
    static const config_key member##_row[]                                                         \
        __attribute__((unused)) = {{KEY(object_options, member), type, description}, {0}};
#include "base/object_options.def"

#define SURFACE_KEY(member) {.group = &(const config_type){TYPE_RECORD, .keys = member##_row}},
static const config_key surface_option_keys[] = {SURFACE_VALUES(SURFACE_KEY){0}};

const config_type surface_options_type = {TYPE_RECORD, .keys = surface_option_keys};

static const config_origin *option_in(const object_options *options, const config_key *key) {
    return (const void *)((const char *)options + key->offset);
}

static bool has_prefix(const char *name) {
    return strncasecmp(name, PROPERTY_PREFIX, strlen(PROPERTY_PREFIX)) == 0;
}

/* The option that a custom property sets, or NULL. "stagedb_slice.normal" sets a part of one. */
static const config_key *option_of_property(arena *memory, const char *name) {
    bool is_prefixed = has_prefix(name);
    if (is_prefixed) {
        name += strlen(PROPERTY_PREFIX);
        name = arena_copy(memory, name, strcspn(name, "."));
    }
    for (const config_key *key = object_option_keys; key->name != NULL; key++) {
        if ((is_prefixed || key->answers_to_plain_name) && scalar_same_word(name, key->name)) {
            return key->type != &properties_type ? key : NULL;
        }
    }
    return NULL;
}

bool property_sets_option(arena *memory, const char *name) {
    return option_of_property(memory, name) != NULL;
}

static bool leaves_out_letters(const char *typed, const char *word) {
    for (; *typed != '\0' && *word != '\0'; word++) {
        typed += *typed == *word;
    }
    return *typed == '\0';
}

/* Stricter than text_suggest, since most properties are the game's by right: "player", "faction"
 * and "loot" are no slips for "layers", "friction" and "loop". One letter may be added, dropped,
 * swapped or, past the first of a longer word, wrong; and a long word may lack two. */
static bool is_slip(const char *typed, const char *word) {
    const size_t short_word = 4, long_word = 8;
    size_t length = strlen(word), typed_length = strlen(typed), same = 0;
    while (typed[same] == word[same] && word[same] != '\0') {
        same++;
    }
    const char *rest = typed + same, *right = word + same;
    if (typed_length != length) {
        size_t most_left_out = length >= long_word ? 2 : 1;
        return typed_length > length
                   ? same > 0 && text_equal(rest + 1, right)
                   : length - typed_length <= most_left_out && leaves_out_letters(rest, right);
    }
    if (same + 1 < length && rest[0] == right[1] && rest[1] == right[0]) {
        return text_equal(rest + 2, right + 2);
    }
    return same > 0 && same < length && length > short_word && text_equal(rest + 1, right + 1);
}

const char *property_slip_hint(arena *memory, const char *name) {
    const char *typed = text_lower(memory, name);
    text_list prefixed = {0};
    for (const config_key *key = object_option_keys; key->name != NULL; key++) {
        if (key->answers_to_plain_name && is_slip(typed, key->name)) {
            return text_format(memory, "; did you mean '%s'?", key->name);
        }
        if (has_prefix(name) && key->type != &properties_type) {
            ARRAY_PUSH(memory, &prefixed, text_format(memory, PROPERTY_PREFIX "%s", key->name));
        }
    }
    return has_prefix(name) ? text_did_you_mean(memory, typed, prefixed.items, prefixed.count)
                            : NULL;
}

/* A property is one line of text, so a record or a list is written in it as in a config. The outer
 * braces may be left out. */
static const config_node *node_of_property(config_reader *reader, const config_key *key,
                                           const stagedb_property *property) {
    const char *text = text_repair(reader->memory, property->text);
    bool wants_keys = (key->type == &actions_type || key->type->kind == TYPE_RECORD) &&
                      strchr(property->name, '.') == NULL;
    bool is_compound = has_prefix(property->name) && (*text == '{' || *text == '[');
    if (wants_keys && !is_compound) {
        text = text_format(reader->memory, "{%s}", text);
        is_compound = true;
    }
    return is_compound ? yaml_tree_parse(reader, text, strlen(text))
                       : node_create(reader->memory, NODE_SCALAR, text, (text_position){0});
}

/* What an object's properties say of one option. */
typedef struct option_source {
    const config_node *whole;
    config_node *parts;
} option_source;

static void gather(config_reader *reader, const config_key *key, const stagedb_property *property,
                   option_source *source) {
    const config_node *node = node_of_property(reader, key, property);
    const char *dot = strchr(property->name, '.');
    if (node != NULL && dot != NULL) {
        if (source->parts == NULL) {
            source->parts = node_create(reader->memory, NODE_MAPPING, "", (text_position){0});
        }
        node_append(reader->memory, source->parts, dot + 1, node);
    } else if (source->whole == NULL || has_prefix(property->name)) {
        source->whole = node;
    }
}

static void read_options(config_reader *reader, object_options *options) {
    option_source sources[COUNT_OF(object_option_keys)] = {0};
    for (size_t i = 0; i < options->properties.list.count; i++) {
        const stagedb_property *property = &options->properties.list.items[i];
        const config_key *key = option_of_property(reader->memory, property->name);
        if (key != NULL && *property->text != '\0') {
            gather(reader, key, property, &sources[key - object_option_keys]);
        }
    }
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const config_key *key = &object_option_keys[i];
        const config_node *node = sources[i].parts != NULL ? sources[i].parts : sources[i].whole;
        if (node != NULL) {
            type_read(reader, key->type, key->name, node, (char *)options + key->offset);
        }
    }
}

void object_options_from_properties(arena *memory, const char *file, const char *object_name,
                                    const stagedb_property *properties, size_t count,
                                    object_options *options, diagnostics *problems) {
    *options = (object_options){.properties.origin.given = count > 0};
    map names = {0};
    for (size_t i = 0; i < count; i++) {
        if (map_put(memory, &names, properties[i].name, NULL)) {
            ARRAY_PUSH(memory, &options->properties.list, properties[i]);
        }
    }
    diagnostics found = {.memory = memory};
    read_options(&(config_reader){memory, file, &found, .is_in_model = true}, options);
    ARRAY_SORT(&options->properties.list, property_compare);
    for (size_t i = 0; i < found.list.count; i++) {
        const diagnostic *problem = &found.list.items[i];
        bool is_error = diagnostic_code_severity(problem->code) == SEVERITY_ERROR;
        diagnostics_add(problems, is_error ? CODE_BAD_CUSTOM_PROPERTY : problem->code, file,
                        (text_position){0}, "in the custom properties of '%s', %s", object_name,
                        problem->message);
    }
}

object_options surface_options_from_properties(arena *memory, const char *material,
                                               const stagedb_property *properties, size_t count,
                                               diagnostics *problems) {
    key_list surface_keys = keys_flatten(surface_option_keys);
    ARRAY(stagedb_property) meant = {0};
    for (size_t i = 0; i < count; i++) {
        const config_key *key = option_of_property(memory, properties[i].name);
        if (key != NULL && keys_find(&surface_keys, key->name) != NULL) {
            ARRAY_PUSH(memory, &meant, properties[i]);
        } else if (has_prefix(properties[i].name)) {
            diagnostics_add(
                problems, CODE_SUSPECT_PROPERTY, "", (text_position){0},
                "the material '%s' has the custom property '%s', which sets no surface%s", material,
                properties[i].name,
                key != NULL ? "; give it to the object"
                            : property_slip_hint(memory, properties[i].name));
        }
    }
    object_options options;
    object_options_from_properties(memory, "", material, meant.items, meant.count, &options,
                                   problems);
    return options;
}

/* A custom property whose option is overridden would tell the game the old value. */
static config_properties without_overridden(arena *memory, const config_properties *properties,
                                            const object_options *over) {
    config_properties kept = {.origin = properties->origin};
    for (size_t i = 0; i < properties->list.count; i++) {
        const config_key *key = option_of_property(memory, properties->list.items[i].name);
        if (key == NULL || !option_in(over, key)->given) {
            ARRAY_PUSH(memory, &kept.list, properties->list.items[i]);
        }
    }
    return kept;
}

void object_options_overlay(arena *memory, object_options *options, const object_options *over) {
    options->properties = without_overridden(memory, &options->properties, over);
    for (const config_key *key = object_option_keys; key->name != NULL; key++) {
        char *option = (char *)options + key->offset;
        if (key->type == &properties_type || key->type == &motion_type) {
            type_overlay(memory, key->type, option, option_in(over, key));
        } else if (option_in(over, key)->given) {
            memcpy(option, option_in(over, key), type_size(key->type));
        }
    }
}

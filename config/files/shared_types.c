/* The types that several tables of keys have. */
#include "config/files/shared_types.h"

#include <math.h>
#include <string.h>

#include "config/schema/type.h"
#include "config/syntax/node.h"

enum {
    LONGEST_ID = 1024,
};

static bool has_control_character(const char *text) {
    for (uint32_t code_point = 0; *text != '\0';) {
        text += text_decode(text, &code_point);
        if (code_point < 0x20 || (code_point >= 0x7f && code_point <= 0x9f)) {
            return true;
        }
    }
    return false;
}

const char *id_fault(const char *id) {
    if (*id == '\0') {
        return "is empty";
    }
    if (strlen(id) > LONGEST_ID) {
        return "is longer than 1024 bytes";
    }
    if (!text_is_utf8(id)) {
        return "is not UTF-8";
    }
    return has_control_character(id) ? "has a control character" : NULL;
}

static bool check_label(config_reader *reader, const char *key, void *value) {
    (void)key;
    config_text *label = value;
    label->value = scalar_trim(reader->memory, label->value);
    return true;
}

static bool check_id(config_reader *reader, const char *key, void *value) {
    config_text *id = value;
    id->value = scalar_trim(reader->memory, id->value);
    const char *fault = id_fault(id->value);
    return fault == NULL || reader_report(reader, CODE_BAD_VALUE, id->origin.position,
                                          "'%s' needs an id, and '%s' %s", key,
                                          reader_excerpt(reader, id->value), fault);
}

static bool check_path(config_reader *reader, const char *key, void *value) {
    config_text *path = value;
    char *spelled = text_copy(reader->memory, scalar_trim(reader->memory, path->value));
    if (has_control_character(spelled)) {
        return reader_report(reader, CODE_BAD_VALUE, path->origin.position,
                             "'%s' has a control character, as a backslash in double quotes makes; "
                             "use forward slashes",
                             key);
    }
    for (char *slash = strchr(spelled, '\\'); slash != NULL; slash = strchr(slash, '\\')) {
        *slash = '/';
    }
    path->value = spelled;
    return true;
}

static const char *const frame_names[] = {
    [STAGEDB_FRAME_UNREAL] = "unreal",
    [STAGEDB_FRAME_UNITY] = "unity",
    [STAGEDB_FRAME_GODOT] = "godot",
    [STAGEDB_FRAME_BLENDER] = "blender",
    NULL,
};

const config_type text_type = {.kind = TYPE_TEXT};
const config_type label_type = {TYPE_TEXT, .check = check_label};
const config_type id_type = {TYPE_TEXT, .check = check_id};
const config_type path_type = {TYPE_TEXT, .check = check_path};
const config_type frame_type = {TYPE_CHOICE, .choices = frame_names};
const config_type translations_type = {.kind = TYPE_TRANSLATIONS};
const config_type properties_type = {.kind = TYPE_PROPERTIES};
const config_type flag_type = {.kind = TYPE_FLAG};

static bool check_direction(config_reader *reader, const char *key, void *value) {
    const config_vector *vector = value;
    const double *parts = vector->value;
    return fabs(parts[0]) + fabs(parts[1]) + fabs(parts[2]) + fabs(parts[3]) >= CONFIG_SMALLEST ||
           reader_report(reader, CODE_BAD_VALUE, vector->origin.position,
                         "'%s' cannot be all zeros", key);
}

static bool check_scale(config_reader *reader, const char *key, void *value) {
    const config_vector *vector = value;
    const double *parts = vector->value;
    return fmin(fabs(parts[0]), fmin(fabs(parts[1]), fabs(parts[2]))) >= CONFIG_SMALLEST ||
           reader_report(reader, CODE_BAD_VALUE, vector->origin.position,
                         "no part of '%s' can be zero", key);
}

#define VECTOR(count)                                                                              \
    .kind = TYPE_VECTOR, .length = (count), .least = -CONFIG_LARGEST, .most = CONFIG_LARGEST

const config_type vector_type = {VECTOR(3)};
const config_type direction_type = {VECTOR(3), .check = check_direction};
const config_type quaternion_type = {VECTOR(4), .check = check_direction};
const config_type scale_type = {VECTOR(3), .has_shorthand = true, .check = check_scale};
const config_type size_type = {TYPE_VECTOR, .length = 3, .least = CONFIG_SMALLEST,
                               .most = CONFIG_LARGEST, .has_shorthand = true};

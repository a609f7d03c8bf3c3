/* A custom property is one whose flags have a U, for user, and no H, for hidden. */
#include "importer/formats/fbx/reading.h"

#include <stdlib.h>
#include <string.h>

static char *trim(char *text) {
    text += strspn(text, " \t");
    for (char *end = text + strlen(text); end > text && strchr(" \t", end[-1]) != NULL; end--) {
        end[-1] = '\0';
    }
    return text;
}

/* 3ds Max keeps all of an object's in one text, a "name = value" or a bare name on each line. */
static void read_max_lines(const model *owner, char *lines, property_list *properties) {
    char *rest = NULL;
    for (char *line = strtok_r(lines, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        char *value = line;
        const char *name = trim(strsep(&value, "="));
        const char *text = value != NULL ? trim(value) : "";
        char *end = NULL;
        (void)strtod(text, &end);
        if (name[0] != '\0') {
            ARRAY_PUSH(owner->memory, properties,
                       end != text && *end == '\0' ? model_spelled_property(owner, name, text)
                                                   : model_text_property(owner, name, text));
        }
    }
}

static stagedb_property read_numbers(const model *owner, const char *name,
                                     const fbx_record *record) {
    const char *type = fbx_text(owner->memory, record, 1);
    triple numbers = {{fbx_number(record, fbx_first_value(record), 0)}};
    /* What follows a single number is its slider's range. */
    if (strstr(type, "Vector") != NULL || strstr(type, "Color") != NULL) {
        numbers.at[1] = fbx_number(record, fbx_first_value(record) + 1, 0);
        numbers.at[2] = fbx_number(record, fbx_first_value(record) + 2, 0);
        return model_number_property(owner, name, STAGEDB_PROPERTY_VECTOR, numbers);
    }
    int64_t whole = fbx_integer(record, fbx_first_value(record), 0);
    if (text_equal(type, "ULongLong")) {
        return model_spelled_property(owner, name,
                                      text_format(owner->memory, "%" PRIu64, (uint64_t)whole));
    }
    if (text_equal(type, "LongLong") || text_equal(type, "Long") || text_equal(type, "KTime")) {
        return model_spelled_property(owner, name, text_format(owner->memory, "%" PRId64, whole));
    }
    bool is_flag = text_equal_ignoring_case(type, "bool");
    return model_number_property(
        owner, name, is_flag ? STAGEDB_PROPERTY_BOOLEAN : STAGEDB_PROPERTY_NUMBER, numbers);
}

/* Maya writes a choice as its index, and then all the choices with ~ between them. */
static const char *chosen_text(arena *memory, const fbx_record *record) {
    if (fbx_value_at(record, fbx_first_value(record) + 1, FBX_TEXT) == NULL) {
        return NULL;
    }
    char *choices = fbx_text(memory, record, fbx_first_value(record) + 1);
    const char *choice = NULL;
    for (int64_t index = fbx_integer(record, fbx_first_value(record), -1); index >= 0; index--) {
        if ((choice = strsep(&choices, "~")) == NULL) {
            break;
        }
    }
    return choice;
}

bool fbx_is_custom(const fbx_record *record) {
    const fbx_value *flags = fbx_value_at(record, fbx_first_value(record) - 1, FBX_TEXT);
    return flags != NULL && memchr(flags->bytes, 'U', flags->size) != NULL &&
           memchr(flags->bytes, 'H', flags->size) == NULL &&
           record->value_count > fbx_first_value(record) && !fbx_text_is(record, 0, "") &&
           !fbx_text_is(record, 0, "currentUVSet"); /* which Maya gives to every mesh */
}

void fbx_read_properties(const model *owner, const fbx_element *element,
                         property_list *properties) {
    arena *memory = owner->memory;
    for (const fbx_record *record = element->own.first; record != NULL; record = record->next) {
        if (!fbx_is_custom(record)) {
            continue;
        }
        const char *name = fbx_text(memory, record, 0);
        char *text = fbx_text(memory, record, fbx_first_value(record));
        const char *choice = chosen_text(memory, record);
        if (text_equal(name, "UDP3DSMAX")) {
            read_max_lines(owner, text, properties);
        } else if (choice != NULL ||
                   fbx_value_at(record, fbx_first_value(record), FBX_TEXT) != NULL) {
            ARRAY_PUSH(memory, properties,
                       model_text_property(owner, name, choice ? choice : text));
        } else {
            ARRAY_PUSH(memory, properties, read_numbers(owner, name, record));
        }
    }
}

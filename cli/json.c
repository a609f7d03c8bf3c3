/* Writing JSON. Jansson's own writer gives every real 17 digits, so the printing is done here. */
#include "cli/json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

json_t *json_text(const char *text) {
    json_t *value = text != NULL ? json_string(text) : json_null();
    if (value == NULL) {
        arena memory = {0};
        value = json_string(text_repair(&memory, text));
        arena_release(&memory);
    }
    return value;
}

json_t *json_texts(const char *const *texts, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(array, json_text(texts[i]));
    }
    return array;
}

json_t *json_double(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *json_float(float number) {
    return json_double(strtod(float_digits(number).text, NULL));
}

json_t *json_floats(const float *numbers, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(array, json_float(numbers[i]));
    }
    return array;
}

json_t *json_vector(stagedb_vec3 vector) {
    return json_floats((const float[]){vector.x, vector.y, vector.z}, 3);
}

json_t *json_transform(const stagedb_transform *transform) {
    json_t *rows = json_array();
    for (size_t i = 0; i < COUNT_OF(transform->rows); i++) {
        json_array_append_new(rows, json_floats(transform->rows[i], 4));
    }
    json_array_append_new(rows, json_floats((const float[]){0, 0, 0, 1}, 4));
    return rows;
}

/* A designer who wrote 3 expects 3, not 3.0. */
static json_t *json_written_number(double number) {
    bool is_whole = fabs(number) < 0x1p53 && number == floor(number);
    return is_whole ? json_integer((json_int_t)number) : json_double(number);
}

json_t *json_property(const stagedb_property *property) {
    const double *numbers = property->numbers;
    switch (property->type) {
    case STAGEDB_PROPERTY_NUMBER:
        return json_written_number(numbers[0]);
    case STAGEDB_PROPERTY_BOOLEAN:
        return json_boolean(numbers[0] != 0);
    case STAGEDB_PROPERTY_VECTOR:
        return json_pack("[ooo]", json_written_number(numbers[0]), json_written_number(numbers[1]),
                         json_written_number(numbers[2]));
    default:
        return json_text(property->text);
    }
}

static void print_string(const char *text) {
    putchar('"');
    while (*text != '\0') {
        uint32_t code_point = 0xfffd;
        size_t length = text_decode(text, &code_point);
        if (code_point == '"' || code_point == '\\' || code_point == '\n') {
            printf("\\%c", code_point == '\n' ? 'n' : *text);
        } else if (length == 0 || code_point_steers_display(code_point)) {
            printf("\\u%04x", code_point);
        } else {
            fwrite_unlocked(text, 1, length, stdout);
        }
        text += length > 0 ? length : 1;
    }
    putchar('"');
}

static void print_value(json_t *value);

static void print_array(json_t *array) {
    putchar('[');
    for (size_t i = 0; i < json_array_size(array); i++) {
        fputs(i > 0 ? ", " : "", stdout);
        print_value(json_array_get(array, i));
    }
    putchar(']');
}

static void print_object(json_t *object) {
    const char *separator = "";
    putchar('{');
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at)) {
        fputs(separator, stdout);
        print_string(json_object_iter_key(at));
        fputs(": ", stdout);
        print_value(json_object_iter_value(at));
        separator = ", ";
    }
    putchar('}');
}

static void print_value(json_t *value) {
    if (json_is_object(value)) {
        print_object(value);
    } else if (json_is_array(value)) {
        print_array(value);
    } else if (json_is_string(value)) {
        print_string(json_string_value(value));
    } else if (json_is_integer(value)) {
        printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (json_is_real(value)) {
        number_digits real = double_digits(json_real_value(value));
        printf("%s%s", real.text, strpbrk(real.text, ".e") == NULL ? ".0" : "");
    } else if (json_is_boolean(value)) {
        fputs(json_is_true(value) ? "true" : "false", stdout);
    } else {
        fputs("null", stdout);
    }
}

void json_print(json_t *value) {
    /* Jansson gives NULL for a value that it could not allocate. */
    if (value == NULL) {
        memory_exhausted();
    }
    print_value(value);
    putchar('\n');
    json_decref(value);
}

/* What commands call: their options' values, and reporting failure. */

#include "cli/command.h"
#include "base/program/diagnostic.h"

static const option_value *find_value(const invocation *call, const char *name) {

    for (size_t i = 0; i < call->values.count; i++) {
        if (text_equal(call->values.items[i].option->name, name)) {
            return &call->values.items[i];
        }
    }
    return NULL;
}

bool option_given(const invocation *call, const char *name) {
    return find_value(call, name) != NULL;
}

const char *option_text(const invocation *call, const char *name, const char *fallback) {
    const option_value *value = find_value(call, name);
    return value != NULL ? value->text : fallback;
}

int64_t option_integer(const invocation *call, const char *name, int64_t fallback) {
    const option_value *value = find_value(call, name);
    return value != NULL ? value->integer : fallback;
}

double option_number(const invocation *call, const char *name, double fallback) {
    const option_value *value = find_value(call, name);
    return value != NULL ? value->numbers[0] : fallback;
}

stagedb_vec3 option_vector(const invocation *call, const char *name, stagedb_vec3 fallback) {
    const option_value *value = find_value(call, name);
    if (value == NULL) {
        return fallback;
    }
    const double *numbers = value->numbers;
    return (stagedb_vec3){(float)numbers[0], (float)numbers[1], (float)numbers[2]};
}

text_list option_texts(const invocation *call, const char *name) {
    text_list texts = {0};
    for (size_t i = 0; i < call->values.count; i++) {
        if (text_equal(call->values.items[i].option->name, name)) {
            ARRAY_PUSH(call->memory, &texts, call->values.items[i].text);
        }
    }
    return texts;
}

exit_status command_misused(const invocation *call, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *message = text_format_list(call->memory, format, values);
    va_end(values);

    diagnostic problem = {.code = CODE_BAD_ARGUMENT, .file = "stagedb", .message = message};
    diagnostic_print(stderr, &problem, SEVERITY_ERROR);
    if (call->command != NULL) {
        fprintf(stderr, "Try 'stagedb %s --help'.\n", call->command->name);
    } else {
        fprintf(stderr, "Try 'stagedb --help'.\n");
    }
    return EXIT_USAGE;
}

exit_status command_failed(const stagedb_error *error) {
    error_print(stderr, error);
    return EXIT_FAILED;
}

exit_status command_finish(stagedb_status status, const stagedb_error *error) {
    return status == STAGEDB_OK ? EXIT_DONE : command_failed(error);
}

/* Joining parts of statements. */
#include "sql/query.h"

#include <string.h>

void query_start(query *builder) {
    builder->length = 0;
    builder->value_count = 0;
    builder->has_condition = false;
    builder->is_too_long = false;
}

void query_add_text(query *builder, const char *text) {
    size_t length = strlen(text);
    if (length >= QUERY_TEXT_LIMIT - builder->length) {
        builder->is_too_long = true;
        return;
    }
    memcpy(builder->text + builder->length, text, length);
    builder->length += length;
}

void query_add(query *builder, sql part) {
    if (part.text == NULL || part.value_count > QUERY_VALUE_LIMIT - builder->value_count) {
        builder->is_too_long = true;
        return;
    }
    query_add_text(builder, " ");
    query_add_text(builder, part.text);
    for (size_t i = 0; i < part.value_count; i++) {
        builder->values[builder->value_count++] = part.values[i];
    }
}

void query_where(query *builder, sql condition) {
    query_add_text(builder, builder->has_condition ? " AND" : " WHERE");
    builder->has_condition = true;
    query_add(builder, condition);
}

sql query_finish(query *builder) {
    builder->text[builder->length] = '\0';
    return (sql){builder->is_too_long ? NULL : builder->text, builder->values,
                 builder->value_count};
}

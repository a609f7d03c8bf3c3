/* Building and comparing strings. */
#include "base/program/text.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Makes room for `size` more bytes and a NUL, and gives where they go. */
static char *buffer_extend(arena *memory, buffer *out, size_t size) {
    if (out->size + size >= out->capacity) {
        out->capacity = 2 * out->size + size + 1;
        char *larger = arena_allocate(memory, out->capacity, 1);
        out->bytes = out->size > 0 ? memcpy(larger, out->bytes, out->size) : larger;
    }
    char *room = out->bytes + out->size;
    out->size += size;
    room[size] = '\0';
    return room;
}

void buffer_append(arena *memory, buffer *out, const void *bytes, size_t size) {
    char *room = buffer_extend(memory, out, size);
    if (size > 0) {
        memcpy(room, bytes, size);
    }
}

PRINTF_LIKE(3, 0)
static void buffer_format_list(arena *memory, buffer *out, const char *format, va_list values) {
    va_list measured;
    va_copy(measured, values);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    size_t size = length > 0 ? (size_t)length : 0;
    vsnprintf(buffer_extend(memory, out, size), size + 1, format, values);
}

void buffer_format(arena *memory, buffer *out, const char *format, ...) {
    va_list values;
    va_start(values, format);
    buffer_format_list(memory, out, format, values);
    va_end(values);
}

char *text_copy(arena *memory, const char *text) {
    return arena_copy(memory, text, strlen(text));
}

char *text_format_list(arena *memory, const char *format, va_list values) {
    buffer out = {0};
    buffer_format_list(memory, &out, format, values);
    return out.bytes;
}

char *text_format(arena *memory, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text = text_format_list(memory, format, values);
    va_end(values);
    return text;
}

char *text_lower(arena *memory, const char *text) {
    char *lower = text_copy(memory, text);
    for (char *letter = lower; *letter != '\0'; letter++) {
        if (*letter >= 'A' && *letter <= 'Z') {
            *letter = (char)(*letter - 'A' + 'a');
        }
    }
    return lower;
}

bool text_equal(const char *a, const char *b) {
    return a == NULL || b == NULL ? a == b : strcmp(a, b) == 0;
}

bool text_equal_ignoring_case(const char *a, const char *b) {
    /* No executable calls setlocale, so this is ASCII's case. */
    return a == NULL || b == NULL ? a == b : strcasecmp(a, b) == 0;
}

bool text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

int text_compare_items(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

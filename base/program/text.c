/* Building, comparing and safely showing strings. */
#include "base/program/text.h"

#include <ctype.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <utf8proc.h>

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

const char *text_join(arena *memory, const char *const *texts, size_t count) {
    buffer joined = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_format(memory, &joined, "%s%s", i > 0 ? ", " : "", texts[i]);
    }
    return count > 0 ? joined.bytes : "";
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

/* %g drops trailing zeros, so the first precision tried also finds anything shorter. */
number_digits float_digits(float number) {
    number_digits shortest;
    for (int precision = FLT_DIG; precision <= FLT_DECIMAL_DIG; precision++) {
        snprintf(shortest.text, sizeof shortest.text, "%.*g", precision, (double)number);
        if (strtof(shortest.text, NULL) == number) {
            break;
        }
    }
    return shortest;
}

number_digits double_digits(double number) {
    number_digits shortest;
    for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(shortest.text, sizeof shortest.text, "%.*g", precision, number);
        if (strtod(shortest.text, NULL) == number) {
            break;
        }
    }
    return shortest;
}

const char *float_text(arena *memory, float number) {
    return text_copy(memory, float_digits(number).text);
}

const char *double_text(arena *memory, double number) {
    return text_copy(memory, double_digits(number).text);
}

size_t text_decode(const char *text, uint32_t *code_point) {
    utf8proc_int32_t decoded = 0;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &decoded);
    if (length <= 0) {
        return 0;
    }
    *code_point = (uint32_t)decoded;
    return (size_t)length;
}

bool text_is_utf8(const char *text) {
    for (uint32_t code_point = 0; *text != '\0';) {
        size_t length = text_decode(text, &code_point);
        if (length == 0) {
            return false;
        }
        text += length;
    }
    return true;
}

char *text_repair(arena *memory, const char *text) {
    buffer out = {0};
    buffer_append(memory, &out, "", 0);
    while (*text != '\0') {
        uint32_t code_point = 0;
        size_t length = text_decode(text, &code_point);
        if (length == 0) {
            buffer_format(memory, &out, "\xef\xbf\xbd");
            text++;
        } else {
            buffer_append(memory, &out, text, length);
            text += length;
        }
    }
    return out.bytes;
}

bool code_point_steers_display(uint32_t code_point) {
    bool is_control = code_point < 0x20 || (code_point >= 0x7f && code_point <= 0x9f);
    bool breaks_or_reorders = code_point >= 0x2028 && code_point <= 0x202e;
    bool isolates = code_point >= 0x2066 && code_point <= 0x2069;
    return is_control || breaks_or_reorders || isolates;
}

char *text_printable(arena *memory, const char *text) {
    buffer out = {0};
    buffer_append(memory, &out, "", 0);
    while (*text != '\0') {
        uint32_t code_point = 0;
        size_t length = text_decode(text, &code_point);
        if (length == 0 || (length == 1 && code_point_steers_display(code_point))) {
            buffer_format(memory, &out, "\\x%02x", (unsigned char)*text);
            length = 1;
        } else if (code_point_steers_display(code_point)) {
            buffer_format(memory, &out, "\\u%04x", code_point);
        } else {
            buffer_append(memory, &out, text, length);
        }
        text += length;
    }
    return out.bytes;
}

enum {
    LONGEST_COMPARED = 127,
    MOST_EDITS = 3,
};

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours each count as one edit: the optimal
 * string alignment distance. Three rows of the table are enough, and take turns. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++) {
        rows[0][j] = j;
    }
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replaced = above[j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0 : 1);
            row[j] = smaller(replaced, smaller(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                row[j] = smaller(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

static const char *find_nearest(const char *typed, const char *const *candidates, size_t count) {
    size_t typed_length = strlen(typed);
    /* Past a third of its letters, a word is another word and not a slip. */
    size_t too_far = smaller((typed_length + 1) / 3, MOST_EDITS) + 1;
    const char *best = NULL;
    for (size_t i = 0; i < count; i++) {
        size_t length = strlen(candidates[i]);
        bool could_be_near = length < typed_length + too_far && typed_length < length + too_far;
        if (!could_be_near || length > LONGEST_COMPARED) {
            continue;
        }
        size_t distance = edit_distance(typed, typed_length, candidates[i], length);
        if (distance < too_far) {
            too_far = distance;
            best = candidates[i];
        }
    }
    return best;
}

const char *text_did_you_mean(arena *memory, const char *typed, const char *const *candidates,
                              size_t count) {
    const char *suggestion = find_nearest(typed, candidates, count);
    /* With a path, a likely slip is to leave out the folder. */
    const char *ending = text_format(memory, "/%s", typed);
    for (size_t i = 0; i < count && suggestion == NULL; i++) {
        suggestion = text_ends_with(candidates[i], ending) ? candidates[i] : NULL;
    }
    return suggestion != NULL ? text_format(memory, "; did you mean '%s'?", suggestion) : "";
}

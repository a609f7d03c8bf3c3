/* Building, comparing and safely showing strings. Letter case is ASCII's, whatever the locale. */
#ifndef BASE_PROGRAM_TEXT_H
#define BASE_PROGRAM_TEXT_H

#include <stdarg.h>

#include "base/macros.h"
#include "base/program/memory.h"

typedef ARRAY(const char *) text_list;

/* Bytes that grow in an arena. Once anything is appended, a NUL follows them. */
typedef struct buffer {
    char *bytes;
    size_t size, capacity;
} buffer;

void buffer_append(arena *memory, buffer *out, const void *bytes, size_t size);
void buffer_format(arena *memory, buffer *out, const char *format, ...) PRINTF_LIKE(3, 4);

char *text_copy(arena *memory, const char *text);
char *text_format(arena *memory, const char *format, ...) PRINTF_LIKE(2, 3);
char *text_format_list(arena *memory, const char *format, va_list values) PRINTF_LIKE(2, 0);
char *text_lower(arena *memory, const char *text);

/* "a, b, c" */
const char *text_join(arena *memory, const char *const *texts, size_t count);

/* NULL equals only NULL. */
bool text_equal(const char *a, const char *b);
bool text_equal_ignoring_case(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* For ARRAY_SORT on a text_list. */
int text_compare_items(const void *a, const void *b);

/* The fewest digits that read back as the same number: "0.1", "60", "1e+20". */
typedef struct number_digits {
    char text[32];
} number_digits;

number_digits float_digits(float number);
number_digits double_digits(double number);
const char *float_text(arena *memory, float number);
const char *double_text(arena *memory, double number);

/* Whether it is a control character, or a mark that breaks or reorders lines. */
bool code_point_steers_display(uint32_t code_point);

/* Reads one code point and gives its length in bytes, or 0 where the bytes are not UTF-8. */
size_t text_decode(const char *text, uint32_t *code_point);

bool text_is_utf8(const char *text);

/* Valid UTF-8: each stray byte becomes U+FFFD. */
char *text_repair(arena *memory, const char *text);

/* Safe for a terminal or a line of a text file: stray bytes, control characters and the marks
 * that reorder text are spelled out, as \x1b or \u202e. */
char *text_printable(arena *memory, const char *text);

/* "; did you mean 'X'?" for the end of a message, or "" if no candidate is near. */
const char *text_did_you_mean(arena *memory, const char *typed, const char *const *candidates,
                              size_t count);

#endif

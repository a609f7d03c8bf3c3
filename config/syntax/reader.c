/* One file's text and problems. */
#include "config/syntax/reader.h"

#include <string.h>

#include "base/program/file.h"

enum {
    LONGEST_EXCERPT = 80,
    DOS_END_OF_FILE = 0x1a,
};

bool reader_report(config_reader *reader, diagnostic_code code, text_position position,
                   const char *format, ...) {
    bool is_error = diagnostic_code_severity(code) == SEVERITY_ERROR;
    bool is_first_error = is_error && !reader->failed;
    reader->failed |= is_error;
    if (reader->problem_count >= MOST_PROBLEMS_IN_A_FILE && !is_first_error) {
        return false;
    }
    va_list values;
    va_start(values, format);
    const char *message = text_format_list(reader->memory, format, values);
    va_end(values);
    diagnostics_add(reader->problems, code, reader->file, position, "%s", message);
    reader->problem_count++;
    return false;
}

const char *reader_excerpt(config_reader *reader, const char *text) {
    if (strnlen(text, LONGEST_EXCERPT + 1) <= LONGEST_EXCERPT) {
        return text;
    }
    int length = LONGEST_EXCERPT;
    while (length > 0 && ((unsigned char)text[length] & 0xc0) == 0x80) {
        length--; /* not in the middle of a character */
    }
    return text_format(reader->memory, "%.*s...", length, text);
}

static int compare_problems(const void *first, const void *second) {
    const diagnostic *a = first;
    const diagnostic *b = second;
    if (a->position.line != b->position.line) {
        return a->position.line - b->position.line;
    }
    if (a->position.column != b->position.column) {
        return a->position.column - b->position.column;
    }
    return strcmp(a->message, b->message);
}

bool reader_finish(config_reader *reader) {
    if (reader->problem_count > 0) {
        diagnostic *end = reader->problems->list.items + reader->problems->list.count;
        array_sort(end - reader->problem_count, reader->problem_count, sizeof *end,
                   compare_problems);
    }
    return !reader->failed;
}

bool reader_refuse_encoding(config_reader *reader, text_position position) {
    return reader_report(reader, CODE_CONFIG_ENCODING, position,
                         "the text here is not in the UTF-8 encoding; save the file as UTF-8");
}

text_position position_of_offset(const char *text, size_t offset) {
    text_position position = {.line = 1, .column = 1};
    for (size_t i = 0; i < offset && text[i] != '\0'; i++) {
        if (text[i] == '\n') {
            position = (text_position){.line = position.line + 1, .column = 1};
        } else if (((unsigned char)text[i] & 0xc0) != 0x80) {
            position.column++;
        }
    }
    return position;
}

/* Drops byte order marks and DOS's end of file, and makes every line end in LF. */
static void tidy(buffer *text) {
    size_t kept = 0;
    for (size_t i = 0; i < text->size; i++) {
        const char *rest = text->bytes + i;
        bool starts_line = kept == 0 || text->bytes[kept - 1] == '\n';
        if (starts_line && text_starts_with(rest, "\xef\xbb\xbf")) {
            i += 2;
        } else if (rest[0] != '\r') {
            text->bytes[kept++] = rest[0];
        } else if (rest[1] != '\n') {
            text->bytes[kept++] = '\n';
        }
    }
    if (kept > 0 && text->bytes[kept - 1] == DOS_END_OF_FILE) {
        kept--;
    }
    text->bytes[kept] = '\0';
    text->size = kept;
}

const char *reader_take_text(config_reader *reader, const void *bytes, size_t size) {
    if (size > CONFIG_MOST_BYTES && !reader->is_canonical) {
        reader_report(reader, CODE_CONFIG_LIMIT, (text_position){0},
                      "the file is larger than a config's limit of %d MB", CONFIG_MOST_BYTES >> 20);
        return NULL;
    }
    buffer text = {.bytes = arena_copy(reader->memory, size > 0 ? bytes : "", size), .size = size};
    /* libyaml would read UTF-16 too, but Jansson and the hints about a line need UTF-8. */
    if (!file_take_mark(reader->memory, &text)) {
        reader_refuse_encoding(reader, position_of_offset(text.bytes, text.size));
        return NULL;
    }
    tidy(&text);
    if (strlen(text.bytes) < text.size) {
        reader_report(reader, CODE_CONFIG_ENCODING, position_of_offset(text.bytes, text.size),
                      "the file holds zero bytes, so it is damaged or in another encoding; "
                      "save it as UTF-8");
        return NULL;
    }
    return text.bytes;
}

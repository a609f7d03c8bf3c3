/* Reading UTF-8, and making users' text safe to store and to show. */
#include "base/program/text.h"

static size_t sequence_length(unsigned char first) {
    if (first < 0x80) {
        return 1;
    }
    if (first < 0xc0 || first >= 0xf8) {
        return 0;
    }
    if (first < 0xe0) {
        return 2;
    }
    return first < 0xf0 ? 3 : 4;
}

size_t text_decode(const char *text, uint32_t *code_point) {
    static const uint32_t first_byte_mask[] = {0, 0x7f, 0x1f, 0x0f, 0x07};
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    size_t length = sequence_length(bytes[0]);
    uint32_t value = bytes[0] & first_byte_mask[length];
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    bool is_surrogate = value >= 0xd800 && value <= 0xdfff;
    if (value < smallest[length] || value > 0x10ffff || is_surrogate) {
        return 0;
    }
    *code_point = value;
    return length;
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

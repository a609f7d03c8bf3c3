/* Spells out text FBX files, and turns them into binary ones. */
#include "tests/support/fbx_text.h"

#include <math.h>

#include <sodium.h>
#include <zlib.h>

#include "importer/formats/fbx/records.h"
#include "tests/support/scratch.h"

#define HEADER                                                                                     \
    "FBXHeaderExtension: { FBXHeaderVersion: 1003 FBXVersion: %d Creator: '%s'\n"                  \
    "  OtherFlags: { TCDefinition: 0 }\n"                                                          \
    "  SceneInfo: 'SceneInfo::GlobalInfo', 'UserData' { Properties70: {\n"                         \
    "    P: 'Original|ApplicationName', 'KString', '', '', '%s' } } }\n"

static const char *expand(arena *memory, const char *shorthand) {
    buffer text = {0};
    for (const char *next = shorthand; *next != '\0'; next++) {
        if (*next == '[') {
            size_t count = next[1] != ']';
            for (const char *item = next; *item != ']'; item++) {
                count += *item == ',';
            }
            buffer_format(memory, &text, "*%zu {\na: ", count);
        } else if (*next == ']' || *next == '{' || *next == '}') {
            buffer_format(memory, &text, *next == '{' ? "{\n" : "\n}\n");
        } else {
            buffer_append(memory, &text, *next == '\'' ? "\"" : next, 1);
        }
    }
    return text.bytes;
}

static const char *settings_with(arena *memory, const char *start, const char *label) {
    static const char *const settings[][2] = {{"UpAxis", "2"},
                                              {"FrontAxis", "1"},
                                              {"FrontAxisSign", "-1"},
                                              {"UnitScaleFactor", "100"},
                                              {"TimeMode", "11"}};
    buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        buffer_format(memory, &text, "%s: '%s', 'int', %s'', %s\n", start, settings[i][0], label,
                      settings[i][1]);
    }
    return text.bytes;
}

const char *fbx_text_file(arena *memory, const char *creator, const char *objects,
                          const char *links) {
    buffer text = {0};
    buffer_format(memory, &text,
                  "; FBX 7.4.0 project file\n" HEADER "GlobalSettings: { Properties70: { %s } }\n"
                  "Objects: { %s }\nConnections: {",
                  7400, creator, creator, settings_with(memory, "P", "'', "), objects);
    char *rest = text_copy(memory, links);
    for (char *link = NULL; (link = strsep(&rest, " ")) != NULL;) {
        const char *child = strsep(&link, ">");
        const char *parent = strsep(&link, ":");
        for (char *letter = link; letter != NULL && *letter != '\0'; letter++) {
            *letter = (char)(*letter == '~' ? ' ' : *letter);
        }
        if (link != NULL) {
            buffer_format(memory, &text, "C: 'OP',%s,%s, '%s'\n", child, parent, link);
        } else if (parent != NULL) {
            buffer_format(memory, &text, "C: 'OO',%s,%s\n", child, parent);
        }
    }
    buffer_format(memory, &text, "}");
    return expand(memory, text.bytes);
}

const char *fbx_text_old_file(arena *memory, const char *objects, const char *connections,
                              const char *takes) {
    return expand(memory, text_format(memory,
                                      "; FBX 6.1.0 project file\n" HEADER
                                      "Objects: { %s\nGlobalSettings: { Properties60: { %s } } }\n"
                                      "Connections: { %s }\nTakes: { %s }",
                                      6100, "FBX SDK", "Maya", objects,
                                      settings_with(memory, "Property", ""), connections, takes));
}

typedef struct transcriber {
    arena *memory;
    unsigned variant;
    buffer out;
} transcriber;

static void store_number(const transcriber *work, char *bytes, uint64_t number, size_t size) {
    for (size_t i = 0; i < size; i++) {
        bytes[work->variant & FBX_BIG_ENDIAN ? size - 1 - i : i] = (char)(number >> (8 * i));
    }
}

static void put_number(transcriber *work, buffer *out, uint64_t number, size_t size) {
    char bytes[sizeof number];
    store_number(work, bytes, number, size);
    buffer_append(work->memory, out, bytes, size);
}

/* In the smallest of the types i, l, f and d that holds all of them. */
static char type_for(const double *numbers, size_t count) {
    bool are_whole = true;
    bool are_small = true;
    bool are_floats = true;
    for (size_t i = 0; i < count; i++) {
        are_whole &= fabs(numbers[i]) < 0x1p62 && numbers[i] == floor(numbers[i]);
        are_small &= fabs(numbers[i]) <= INT32_MAX;
        are_floats &= numbers[i] == (float)numbers[i];
    }
    return (char)(are_whole ? (are_small ? 'i' : 'l') : (are_floats ? 'f' : 'd'));
}

static void put_item(transcriber *work, buffer *out, double number, char type) {
    union {
        uint64_t bits;
        int64_t whole;
        float narrow;
        double wide;
    } item = {0};
    if (type == 'f') {
        item.narrow = (float)number;
    } else if (type == 'd') {
        item.wide = number;
    } else {
        item.whole = (int64_t)number;
    }
    put_number(work, out, item.bits, fbx_type_size(type));
}

static void put_loose_number(transcriber *work, double number) {
    char type = type_for(&number, 1);
    put_number(work, &work->out, (uint64_t)type - 'a' + 'A', 1);
    put_item(work, &work->out, number, type);
}

static void put_array(transcriber *work, const double *numbers, size_t count) {
    char type = type_for(numbers, count);
    buffer items = {0};
    for (size_t i = 0; i < count; i++) {
        put_item(work, &items, numbers[i], type);
    }
    bool is_compressed = work->variant & FBX_COMPRESSED;
    if (is_compressed) {
        uLongf size = compressBound(items.size);
        Bytef *packed = ARENA_NEW(work->memory, Bytef, size);
        compress(packed, &size, (const Bytef *)items.bytes, items.size);
        items = (buffer){.bytes = (char *)packed, .size = size};
    }
    put_number(work, &work->out, (uint64_t)type, 1);
    put_number(work, &work->out, count, 4);
    put_number(work, &work->out, is_compressed, 4);
    put_number(work, &work->out, items.size, 4);
    buffer_append(work->memory, &work->out, items.bytes, items.size);
}

static void put_text(transcriber *work, const fbx_record *record, uint32_t index) {
    const char *text = fbx_text(work->memory, record, index);
    const char *separator = strstr(text, "::");
    buffer bytes = {.bytes = text_copy(work->memory, text), .size = strlen(text)};
    if (fbx_is(record, "Content")) {
        if (sodium_base642bin((unsigned char *)bytes.bytes, bytes.size, text, strlen(text), NULL,
                              &bytes.size, NULL, sodium_base64_VARIANT_ORIGINAL) != 0) {
            give_up("'%s' is not base64", text);
        }
    } else if (separator != NULL) {
        bytes = (buffer){0};
        buffer_format(work->memory, &bytes, "%s", separator + 2);
        buffer_append(work->memory, &bytes, "\0\1", 2);
        buffer_append(work->memory, &bytes, text, (size_t)(separator - text));
    }
    put_number(work, &work->out, fbx_is(record, "Content") ? 'R' : 'S', 1);
    put_number(work, &work->out, bytes.size, 4);
    buffer_append(work->memory, &work->out, bytes.bytes, bytes.size);
}

/* Gives how many it wrote. */
static size_t put_values(transcriber *work, const fbx_record *record, bool is_old) {
    if (fbx_value_at(record, 0, FBX_ARRAY) != NULL) {
        const double *numbers = fbx_doubles(work->memory, record);
        size_t count = fbx_array_length(record);
        for (size_t i = 0; i < count && is_old; i++) {
            put_loose_number(work, numbers[i]);
        }
        if (!is_old) {
            put_array(work, numbers, count);
        }
        return is_old ? count : 1;
    }
    for (uint32_t i = 0; i < record->value_count; i++) {
        if (record->values[i].kind == FBX_TEXT) {
            put_text(work, record, i);
        } else {
            put_loose_number(work, record->values[i].number);
        }
    }
    return record->value_count;
}

static void put_records(transcriber *work, const fbx_record *record, bool is_old) {
    static const char zeros[25];
    size_t width = work->variant & FBX_WIDE ? 8 : 4;
    for (; record != NULL; record = record->next) {
        size_t start = work->out.size;
        buffer_append(work->memory, &work->out, zeros, 3 * width);
        put_number(work, &work->out, record->name_size, 1);
        buffer_append(work->memory, &work->out, record->name, record->name_size);
        size_t values_start = work->out.size;
        size_t count = put_values(work, record, is_old);
        store_number(work, work->out.bytes + start + width, count, width);
        store_number(work, work->out.bytes + start + 2 * width, work->out.size - values_start,
                     width);
        if (record->first_child != NULL) {
            put_records(work, record->first_child, is_old);
        }
        if (record->first_child != NULL || !(work->variant & FBX_ZERO_ENDS)) {
            store_number(work, work->out.bytes + start, work->out.size, width);
        }
    }
    buffer_append(work->memory, &work->out, zeros, 3 * width + 1);
}

buffer fbx_text_to_binary(arena *memory, const char *text, unsigned variant) {
    static const char magic[] = "Kaydara FBX Binary  \0\x1a";
    fbx_record root = {0};
    buffer contents = {.bytes = text_copy(memory, text), .size = strlen(text)};
    if (fbx_parse_text(memory, &contents, &root) != FBX_WHOLE) {
        give_up("this is not a whole FBX file: %s", text);
    }
    transcriber work = {.memory = memory, .variant = variant};
    buffer_append(memory, &work.out, magic, sizeof magic - 1);
    put_number(&work, &work.out, variant & FBX_BIG_ENDIAN, 1);
    put_number(&work, &work.out, variant & FBX_WIDE ? 7500 : 7400, 4);
    put_records(&work, root.first_child, text_starts_with(text, "; FBX 6"));
    buffer_append(memory, &work.out,
                  "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b", 16);
    return work.out;
}

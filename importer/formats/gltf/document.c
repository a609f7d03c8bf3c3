/* Opens a .gltf or .glb file, and reads the fields of its JSON. */
#include "importer/formats/gltf/document.h"

#include <stdlib.h>
#include <string.h>

#include <sodium.h>

/* JSON puts no bound on a number, and Jansson does. One past it is kept as a string that starts
 * with a NUL, which is spelled like this. */
#define HUGE_NUMBER_MARK "\"\\u0000"
#define NUMBER_CHARACTERS "0123456789+-.eE"

typedef struct glb_header {
    char magic[4];
    uint32_t version, size;
} glb_header;

typedef struct glb_chunk {
    uint32_t size;
    char type[4];
} glb_chunk;

bool gltf_fail(gltf_document *file, diagnostic_code code, const char *format, ...) {
    if (!file->failed) {
        va_list values;
        va_start(values, format);
        model_report(file->result, code, "%s", text_format_list(&file->scratch, format, values));
        va_end(values);
    }
    file->failed = true;
    return false;
}

bool gltf_damaged(gltf_document *file, const char *format, ...) {
    if (!file->failed) {
        va_list values;
        va_start(values, format);
        model_damaged(file->result, text_format_list(&file->scratch, format, values));
        va_end(values);
    }
    file->failed = true;
    return false;
}

bool gltf_may_unpack(gltf_document *file, uint64_t count, uint64_t item_size) {
    /* A project that keeps its files small may still compress them. */
    const uint64_t always_allowed = 16 << 20;
    uint64_t limit = file->result->context.limits.file_bytes;
    limit = limit > always_allowed ? limit : always_allowed;
    if (item_size > 0 && count > (limit - file->unpacked_bytes) / item_size) {
        return gltf_fail(file, CODE_MODEL_TOO_LARGE, PAST_LIMIT_FORMAT, limit,
                         "bytes in a model, once that is unpacked");
    }
    file->unpacked_bytes += count * item_size;
    return !file->failed;
}

void *gltf_made_of(gltf_document *file, const json_t *record, size_t size) {
    void *made;
    map_claim(&file->scratch, &file->made, MAP_KEY(record), (void *)&made, size);
    return made;
}

const char *gltf_text(const json_t *record, const char *key) {
    return json_string_value(json_object_get(record, key));
}

json_t *gltf_extension(const json_t *record, const char *name) {
    return json_object_get(json_object_get(record, "extensions"), name);
}

/* glTF lets a whole number be written as 2.0 or 2e0. */
static bool is_whole(const json_t *value) {
    double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number <= UINT32_MAX && number == floor(number);
}

uint32_t gltf_whole(gltf_document *file, const json_t *record, const char *key, uint32_t fallback) {
    const json_t *value = json_object_get(record, key);
    if (value != NULL && !is_whole(value)) {
        gltf_damaged(file, "a `%s` is not a whole number from 0", key);
    }
    return is_whole(value) ? (uint32_t)json_number_value(value) : fallback;
}

static float float_of(const json_t *value) {
    return (float)fmin(fmax(json_number_value(value), -FLT_MAX), FLT_MAX);
}

float gltf_number(gltf_document *file, const json_t *record, const char *key, float fallback) {
    const json_t *value = json_object_get(record, key);
    if (value != NULL && !json_is_number(value)) {
        gltf_damaged(file, "a `%s` is not a number", key);
    }
    return json_is_number(value) ? float_of(value) : fallback;
}

bool gltf_numbers(gltf_document *file, const json_t *record, const char *key, float *numbers,
                  size_t count) {
    const json_t *list = json_object_get(record, key);
    for (size_t i = 0; i < count && list != NULL; i++) {
        const json_t *value = json_array_get(list, i);
        if (!json_is_number(value)) {
            return gltf_damaged(file, "a `%s` is not a list of %zu numbers", key, count);
        }
        numbers[i] = float_of(value);
    }
    return list != NULL;
}

json_t *gltf_item(gltf_document *file, const char *list, const json_t *index) {
    if (index == NULL) {
        return NULL;
    }
    size_t at = is_whole(index) ? (size_t)json_number_value(index) : SIZE_MAX;
    json_t *item = json_array_get(json_object_get(file->root, list), at);
    if (!json_is_object(item)) {
        gltf_damaged(file, "it refers to one of its `%s` that does not exist", list);
        return NULL;
    }
    return item;
}

json_t *gltf_link(gltf_document *file, const json_t *record, const char *key, const char *list) {
    return gltf_item(file, list, json_object_get(record, key));
}

static buffer percent_decode(arena *memory, const char *text) {
    buffer decoded = {.bytes = text_copy(memory, text)};
    while (*text != '\0') {
        char digits[3] = {0};
        bool is_escape =
            text[0] == '%' && strspn(strncpy(digits, text + 1, 2), "0123456789abcdefABCDEF") == 2;
        decoded.bytes[decoded.size++] = (char)(is_escape ? strtol(digits, NULL, 16) : *text);
        text += is_escape ? 3 : 1;
    }
    decoded.bytes[decoded.size] = '\0';
    return decoded;
}

const char *gltf_uri_path(arena *memory, const char *uri) {
    return percent_decode(memory, uri).bytes;
}

bool gltf_uri_data(gltf_document *file, const char *uri, arena *memory, buffer *data) {
    const char *comma = strchr(uri, ',');
    if (strncasecmp(uri, "data:", strlen("data:")) != 0 || comma == NULL) {
        return false;
    }
    const char encoding[] = ";base64";
    size_t length = strlen(encoding);
    *data = percent_decode(memory, comma + 1);
    if ((size_t)(comma - uri) > length && strncasecmp(comma - length, encoding, length) == 0) {
        buffer text = *data;
        *data = (buffer){.bytes = ARENA_NEW(memory, char, text.size + 1)};
        if (sodium_base642bin((unsigned char *)data->bytes, text.size, text.bytes, text.size,
                              "=\r\n ", &data->size, NULL,
                              sodium_base64_VARIANT_ORIGINAL_NO_PADDING) != 0) {
            gltf_damaged(file, "its embedded data is not base64");
        }
    }
    return true;
}

/* Gives the value as JSON, with its huge numbers as they were written. */
static const char *dump(arena *memory, const json_t *value) {
    size_t size = json_dumpb(value, NULL, 0, JSON_ENCODE_ANY | JSON_SORT_KEYS);
    char *text = ARENA_NEW(memory, char, size + 1);
    json_dumpb(value, text, size, JSON_ENCODE_ANY | JSON_SORT_KEYS);
    buffer plain = {0};
    for (char *mark; (mark = strstr(text, HUGE_NUMBER_MARK)) != NULL;) {
        char *digits = mark + strlen(HUGE_NUMBER_MARK);
        size_t length = strspn(digits, NUMBER_CHARACTERS);
        buffer_format(memory, &plain, "%.*s%.*s", (int)(mark - text), text, (int)length, digits);
        text = digits + length + (digits[length] == '"');
    }
    buffer_format(memory, &plain, "%s", text);
    return plain.bytes;
}

static bool is_huge_number(const json_t *value) {
    const char *text = json_string_value(value);
    size_t length = json_string_length(value);
    return length > 1 && text[0] == '\0' && strspn(text + 1, NUMBER_CHARACTERS) == length - 1;
}

static bool is_vector(const json_t *value) {
    return json_array_size(value) == 3 && json_is_number(json_array_get(value, 0)) &&
           json_is_number(json_array_get(value, 1)) && json_is_number(json_array_get(value, 2));
}

static stagedb_property read_extra(const model *owner, const char *name, const json_t *value) {
    triple numbers = {{json_is_true(value) ? 1 : json_number_value(value)}};
    if (is_vector(value)) {
        for (size_t i = 0; i < 3; i++) {
            numbers.at[i] = json_number_value(json_array_get(value, i));
        }
        return model_number_property(owner, name, STAGEDB_PROPERTY_VECTOR, numbers);
    }
    if (json_is_integer(value) || is_huge_number(value)) {
        return model_spelled_property(owner, name, dump(owner->memory, value));
    }
    if (json_is_real(value) || json_is_boolean(value)) {
        return model_number_property(
            owner, name, json_is_real(value) ? STAGEDB_PROPERTY_NUMBER : STAGEDB_PROPERTY_BOOLEAN,
            numbers);
    }
    return model_text_property(
        owner, name, json_is_string(value) ? json_string_value(value) : dump(owner->memory, value));
}

void gltf_read_extras(const gltf_document *file, const json_t *record, property_list *properties) {
    json_t *extras = json_object_get(record, "extras");
    for (void *item = json_object_iter(extras); item; item = json_object_iter_next(extras, item)) {
        ARRAY_PUSH(
            file->result->memory, properties,
            read_extra(file->result, json_object_iter_key(item), json_object_iter_value(item)));
    }
}

typedef enum extension_support {
    EXTENSION_UNKNOWN, /* it may change anything, so a file that requires it is refused */
    EXTENSION_DROPPED, /* the rest of the model is right without it */
    EXTENSION_SETTLED, /* it is read, or changes nothing in a stage */
} extension_support;

static extension_support support_for(const char *extension) {
    static const char *const settled[] = {
        "EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "KHR_meshopt_compression",
        "KHR_draco_mesh_compression", "KHR_mesh_quantization", "KHR_animation_pointer",
        "KHR_node_visibility", "MSFT_lod", "KHR_materials_emissive_strength", "KHR_texture_",
        "EXT_texture_", "MSFT_texture_dds",
        /* Lights become objects, and the default variant is what the file shows. */
        "KHR_lights_punctual", "KHR_materials_variants",
        /* Blender writes these for its default material. They only tune highlights. */
        "KHR_materials_specular", "KHR_materials_ior",
        /* Notes, and hints for viewers. */
        "KHR_xmp", "EXT_mesh_features", "EXT_instance_features", "EXT_structural_metadata",
        "EXT_mesh_manifold", "KHR_node_selectability", "KHR_node_hoverability", "GODOT_single_root",
        BLENDER_EXTENSION};
    static const char *const dropped[] = {
        "KHR_materials_", "EXT_materials_", "KHR_lights_",         "EXT_lights_",
        "KHR_audio",      "KHR_physics_",   "KHR_implicit_shapes", "OMI_"};
    for (size_t i = 0; i < COUNT_OF(settled); i++) {
        if (text_starts_with(extension, settled[i])) {
            return EXTENSION_SETTLED;
        }
    }
    for (size_t i = 0; i < COUNT_OF(dropped); i++) {
        if (text_starts_with(extension, dropped[i])) {
            return EXTENSION_DROPPED;
        }
    }
    return EXTENSION_UNKNOWN;
}

void gltf_warn_of_extensions(const gltf_document *file, const json_t *record, const char *subject) {
    json_t *all = json_object_get(record, "extensions");
    for (void *item = json_object_iter(all); item; item = json_object_iter_next(all, item)) {
        const char *extension = json_object_iter_key(item);
        if (support_for(extension) != EXTENSION_SETTLED) {
            bool is_physics =
                strstr(extension, "physics") != NULL || strstr(extension, "collider") != NULL;
            model_report(file->result, CODE_NOT_IMPORTED,
                         "'%.200s' uses %.200s, which is not imported; %s", subject, extension,
                         is_physics
                             ? "give it a mesh, with a name that ends in -colonly if it is unseen"
                             : "export without it, and have the game add the effect");
        }
    }
}

/* Chunks of other types may follow the JSON and the binary one. */
static bool find_chunks(gltf_document *file, const buffer *contents, buffer *json) {
    glb_header header;
    if (contents->size < sizeof header + sizeof(glb_chunk)) {
        return model_incomplete(file->result, contents);
    }
    memcpy(&header, contents->bytes, sizeof header);
    if (header.version == 1) {
        return gltf_fail(file, CODE_MODEL_UNSUPPORTED,
                         "this is glTF 1, which cannot be read; export it as glTF 2");
    }
    if (header.size > contents->size) {
        return model_incomplete(file->result, contents);
    }
    size_t at = sizeof header;
    for (int index = 0; index < 2 && at + sizeof(glb_chunk) <= contents->size; index++) {
        glb_chunk chunk;
        memcpy(&chunk, contents->bytes + at, sizeof chunk);
        at += sizeof chunk;
        if (index == 1 && memcmp(chunk.type, "BIN", sizeof chunk.type) != 0) {
            return at > header.size || chunk.type[0] != '\0' ||
                   model_incomplete(file->result, contents);
        }
        if (chunk.size > contents->size - at) {
            return model_incomplete(file->result, contents);
        }
        *(index == 0 ? json : &file->binary) =
            (buffer){.bytes = contents->bytes + at, .size = chunk.size};
        at += chunk.size;
    }
    return true;
}

static size_t token_length(const char *text) {
    if (text[0] != '"') {
        size_t length = strspn(text, NUMBER_CHARACTERS);
        return length > 0 ? length : 1;
    }
    size_t length = 1;
    while (text[length] != '\0' && text[length] != '"') {
        length += text[length] == '\\' && text[length + 1] != '\0' ? 2 : 1;
    }
    return length + (text[length] == '"');
}

static bool overflows(const char *token, size_t length) {
    json_error_t error;
    json_t *value = json_loadb(token, length, JSON_DECODE_ANY, &error);
    json_decref(value);
    return value == NULL && json_error_code(&error) == json_error_numeric_overflow;
}

static buffer quote_huge_numbers(arena *memory, const buffer *json) {
    buffer quoted = {0};
    buffer_append(memory, &quoted, "", 0);
    for (const char *next = arena_copy(memory, json->bytes, json->size); *next != '\0';) {
        size_t length = token_length(next);
        if (length > 1 && *next != '"' && overflows(next, length)) {
            buffer_format(memory, &quoted, HUGE_NUMBER_MARK "%.*s\"", (int)length, next);
        } else {
            buffer_append(memory, &quoted, next, length);
        }
        next += length;
    }
    return quoted;
}

static bool parse(gltf_document *file, const buffer *contents, buffer json) {
    const size_t flags = JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL;
    json_error_t error;
    file->root = json_loadb(json.bytes, json.size, flags, &error);
    if (file->root == NULL && json_error_code(&error) == json_error_numeric_overflow) {
        json = quote_huge_numbers(&file->scratch, &json);
        file->root = json_loadb(json.bytes, json.size, flags, &error);
    }
    if (file->root != NULL) {
        return true;
    }
    /* A fault at a final brace, such as a comma before it, is no sign that more is to come. */
    size_t length = strnlen(json.bytes, json.size);
    bool is_cut = (size_t)error.position >= length &&
                  (length == 0 || json.bytes[length - 1] != '}' || length < json.size ||
                   json_error_code(&error) == json_error_premature_end_of_input);
    return is_cut ? model_incomplete(file->result, contents)
                  : gltf_damaged(file, "line %d: %s", error.line, error.text);
}

static bool check_asset(gltf_document *file) {
    const json_t *asset = json_object_get(file->root, "asset");
    const char *version = gltf_text(asset, "version");
    const char *generator = gltf_text(asset, "generator");
    file->result->from_blender = generator != NULL && strstr(generator, "Blender") != NULL;
    if (version == NULL) {
        return gltf_fail(
            file, CODE_NOT_A_MODEL,
            "this is JSON, but not a glTF model; export the scene as FBX, OBJ or glTF");
    }
    const char *least = gltf_text(asset, "minVersion");
    if (version[0] != '2' || (least != NULL && !text_equal(least, "2.0"))) {
        return gltf_fail(file, CODE_MODEL_UNSUPPORTED,
                         "this is glTF %s, which cannot be read; export it as glTF 2.0", version);
    }
    const json_t *required = json_object_get(file->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name != NULL && support_for(name) == EXTENSION_UNKNOWN) {
            return gltf_fail(
                file, CODE_MODEL_UNSUPPORTED,
                "the model needs the extension %s, which cannot be read; export it without that",
                name);
        }
    }
    return true;
}

bool gltf_open(gltf_document *file, const buffer *contents) {
    buffer json = *contents;
    if (text_starts_with(contents->bytes, "glTF") && !find_chunks(file, contents, &json)) {
        return false;
    }
    return parse(file, contents, json) && check_asset(file);
}

void gltf_close(gltf_document *file) {
    json_decref(file->root);
    arena_release(&file->scratch);
}

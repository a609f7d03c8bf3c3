/* glTF 2.0 models, as .gltf or .glb. Their frame is Godot's, so nothing is turned here. */
#include "importer/formats/gltf/reading.h"

#include <meshoptimizer.h>

#include "importer/formats/gltf/draco.h"

enum {
    TARGET_INDICES = 34963,
    MOST_ZERO_BYTES = 128, /* a shorter run may be alignment, or a few empty triangles */
};

static double number_at(const json_t *record, const char *key) {
    return json_number_value(json_object_get(record, key));
}

static bool has_other_than_zeros(const json_t *numbers) {
    for (size_t i = 0; i < json_array_size(numbers); i++) {
        if (json_number_value(json_array_get(numbers, i)) != 0) {
            return true;
        }
    }
    return false;
}

/* Indices and rotations cannot be zero for long. Other data can, unless its bounds say otherwise.
 */
static bool is_lost(gltf_document *file, const json_t *record, bool holds_rotations,
                    double zeros_start) {
    const json_t *view = gltf_link(file, record, "bufferView", "bufferViews");
    if (view == NULL || number_at(view, "buffer") != 0 || json_object_get(record, "sparse")) {
        return false;
    }
    double start = number_at(view, "byteOffset");
    double end = start + number_at(view, "byteLength");
    if (holds_rotations || number_at(view, "target") == TARGET_INDICES) {
        return start >= zeros_start || end - zeros_start > MOST_ZERO_BYTES;
    }
    return start >= zeros_start && has_other_than_zeros(json_object_get(record, "max"));
}

static bool has_lost_rotations(gltf_document *file, const json_t *animation, double zeros_start) {
    const json_t *channels = json_object_get(animation, "channels");
    bool lost = false;
    for (size_t i = 0; i < json_array_size(channels); i++) {
        const json_t *channel = json_array_get(channels, i);
        const json_t *sampler = json_array_get(json_object_get(animation, "samplers"),
                                               gltf_whole(file, channel, "sampler", UINT32_MAX));
        lost |= text_equal(gltf_text(json_object_get(channel, "target"), "path"), "rotation") &&
                is_lost(file, gltf_link(file, sampler, "output", "accessors"), true, zeros_start);
    }
    return lost;
}

/* A .glb file has no mark at its end, so only its JSON tells whether final zeros are data. */
static bool is_zero_padded(gltf_document *file) {
    size_t zeros = contents_count_final_zeros(&file->binary);
    if (zeros <= MOST_ZERO_BYTES) {
        return false;
    }
    double zeros_start = (double)(file->binary.size - zeros);
    const json_t *accessors = json_object_get(file->root, "accessors");
    const json_t *animations = json_object_get(file->root, "animations");
    bool lost = false;
    for (size_t i = 0; i < json_array_size(accessors); i++) {
        lost |= is_lost(file, json_array_get(accessors, i), false, zeros_start);
    }
    for (size_t i = 0; i < json_array_size(animations); i++) {
        lost |= has_lost_rotations(file, json_array_get(animations, i), zeros_start);
    }
    return lost;
}

static bool is_gltf(const buffer *contents) {
    return text_starts_with(contents->bytes, "glTF") ||
           contents->bytes[strspn(contents->bytes, " \t\r\n")] == '{';
}

static bool read_gltf(model *result, const buffer *contents) {
    gltf_document file = {.result = result};
    bool good = gltf_open(&file, contents) &&
                (!is_zero_padded(&file) || model_incomplete(result, contents)) &&
                gltf_read_scene(&file) && gltf_read_animations(&file) &&
                gltf_read_blender_notes(&file);
    /* The root's other extensions only hold what nodes and materials refer to. */
    if (good && gltf_extension(file.root, "KHR_interactivity") != NULL) {
        model_report(result, CODE_NOT_IMPORTED,
                     "the behaviour graph of KHR_interactivity is not imported; have the game do "
                     "what it does");
    }
    gltf_close(&file);
    return good;
}

static const char *name_libraries(arena *memory) {
    return text_format(memory, "draco %s meshoptimizer %d", draco_version(), MESHOPTIMIZER_VERSION);
}

const model_reader gltf_reader = {is_gltf, read_gltf, name_libraries};

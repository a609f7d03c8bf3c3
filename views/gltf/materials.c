/* Materials, with those of their textures that glTF can hold: PNG and JPEG. */
#include "views/gltf/looks.h"

#include "base/program/file.h"
#include "base/program/map.h"
#include "base/program/path.h"

typedef struct material_writer {
    gltf_document *document;
    const char *texture_folder;
    map textures; /* from a file's name to a pointer to its index */
    stagedb_status status;
    stagedb_error *error;
} material_writer;

/* The importer names a texture by what its first bytes say that it is. */
static const char *media_type(const char *name) {
    if (text_ends_with(name, ".png")) {
        return "image/png";
    }
    return text_ends_with(name, ".jpg") ? "image/jpeg" : NULL;
}

static void embed_texture(material_writer *writer, const char *name) {
    gltf_document *document = writer->document;
    arena scratch = {0};
    buffer file;
    writer->status = file_read(&scratch, path_join(&scratch, writer->texture_folder, name),
                               UINT32_MAX, &file, writer->error);
    if (writer->status == STAGEDB_OK && file.size > 0) {
        json_int_t view = document_add_view(document, file.bytes, file.size, TARGET_NONE);
        json_int_t image =
            list_append(document->root, "images",
                        json_pack("{sIss}", "bufferView", view, "mimeType", media_type(name)));
        json_int_t *texture = ARENA_NEW(document->memory, json_int_t, 1);
        *texture = list_append(document->root, "textures", json_pack("{sI}", "source", image));
        map_put(document->memory, &writer->textures, name, texture);
    }
    arena_release(&scratch);
}

static void set_texture(material_writer *writer, json_t *holder, const char *key,
                        const char *name) {
    if (name == NULL || media_type(name) == NULL || writer->status != STAGEDB_OK) {
        return;
    }
    if (!map_contains(&writer->textures, name)) {
        embed_texture(writer, name);
    }
    const json_int_t *texture = map_get(&writer->textures, name);
    if (texture != NULL) {
        json_object_set_new(holder, key, json_pack("{sI}", "index", *texture));
    }
}

static float as_fraction(float value) {
    return float_min(float_max(value, 0), 1);
}

static json_t *fraction_list(const float *values, size_t count) {
    float fractions[4];
    for (size_t i = 0; i < count; i++) {
        fractions[i] = as_fraction(values[i]);
    }
    return number_list(fractions, count);
}

static void add_material(material_writer *writer, const stagedb_material *source) {
    json_t *surface = json_pack("{sosfsf}", "baseColorFactor", fraction_list(source->color, 4),
                                "metallicFactor", (double)as_fraction(source->metallic),
                                "roughnessFactor", (double)as_fraction(source->roughness));
    json_t *material = json_pack(
        "{sosososs}", "name", document_text(writer->document, source->name), "pbrMetallicRoughness",
        surface, "emissiveFactor", fraction_list(source->emission, 3), "alphaMode",
        source->color[3] < 1 ? "BLEND" : "OPAQUE");
    set_texture(writer, surface, "baseColorTexture", source->color_texture);
    set_texture(writer, material, "normalTexture", source->normal_texture);
    set_texture(writer, material, "emissiveTexture", source->emission_texture);
    /* glTF wants both in the channels of one picture, as they are where they came from glTF. */
    if (text_equal(source->roughness_texture, source->metallic_texture)) {
        set_texture(writer, surface, "metallicRoughnessTexture", source->roughness_texture);
    }
    list_append(writer->document->root, "materials", material);
}

stagedb_status gltf_add_materials(gltf_document *document, const char *texture_folder,
                                  stagedb_error *error) {
    static const stagedb_material unseen = {"Unseen", {0.2F, 0.8F, 1, 0.2F}, .roughness = 1};
    static const stagedb_material unpainted = {"Unpainted", {0.7F, 0.7F, 0.7F, 1}, .roughness = 1};
    material_writer writer = {document, texture_folder, .error = error};
    for (uint32_t i = 0; i < stagedb_stage_describe(document->stage)->material_count; i++) {
        add_material(&writer, stagedb_stage_material(document->stage, i));
    }
    add_material(&writer, &unpainted);
    add_material(&writer, &unseen);
    return writer.status;
}

/* Materials and their textures. glTF holds only PNG and JPEG, so other pictures become PNG. */
#include "views/gltf/looks.h"

#include "base/program/map.h"
#include "runtime/blob/attributes.h"
#include "views/geometry.h"

enum {
    NO_IMAGE = -1,
};

typedef struct material_writer {
    gltf_document *document;
    texture_reader *read;
    void *user;
    map images;   /* from a file's name, or those of a pair, to a pointer to its index */
    map textures; /* from an image and its sampler, likewise */
} material_writer;

static picture decode(material_writer *writer, arena *memory, const buffer *file,
                      const char *name) {
    picture image = image_decode(memory, file, 0, MOST_DECODED_PIXELS);
    if (image.pixels == NULL) {
        ARRAY_PUSH(writer->document->memory, &writer->document->left_out, name);
    }
    return image;
}

static buffer read_as_it_may_be(material_writer *writer, arena *memory, const char *name) {
    buffer file = writer->read(writer->user, memory, name);
    if (image_media_type(&file) != NULL) {
        return file;
    }
    picture image = decode(writer, memory, &file, name);
    return image.pixels != NULL ? png_encode(memory, &image, false) : (buffer){0};
}

/* White for a picture that is not there, since that leaves a factor as it is. */
static color pixel_like(const picture *image, const picture *grid, int64_t x, int64_t y) {
    if (image->pixels == NULL) {
        return (color){UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX};
    }
    return image
        ->pixels[y * image->height / grid->height * image->width + x * image->width / grid->width];
}

/* glTF wants roughness and metalness in two channels of one picture. Either name may be NULL. */
static buffer read_pair(material_writer *writer, arena *memory, const char *const names[2]) {
    picture images[2] = {0};
    for (int i = 0; i < 2; i++) {
        if (names[i] != NULL) {
            buffer file = writer->read(writer->user, memory, names[i]);
            images[i] = decode(writer, memory, &file, names[i]);
        }
    }
    picture both = images[images[1].width > images[0].width];
    if (both.pixels == NULL) {
        return (buffer){0};
    }
    color *next = both.pixels;
    for (int y = 0; y < both.height; y++) {
        for (int x = 0; x < both.width; x++) {
            *next++ = (color){UINT8_MAX, pixel_like(&images[0], &both, x, y).green,
                              pixel_like(&images[1], &both, x, y).blue, UINT8_MAX};
        }
    }
    return png_encode(memory, &both, false);
}

/* Of one file where the two names are the same, and otherwise of the pair. */
static json_int_t find_image(material_writer *writer, const char *first, const char *second) {
    gltf_document *document = writer->document;
    const char *key =
        text_format(document->memory, "%s/%s", first ? first : "", second ? second : "");
    json_int_t *index;
    if (!MAP_CLAIM(document->memory, &writer->images, MAP_KEY_TEXT(key), &index)) {
        return *index;
    }
    arena scratch = {0};
    buffer file = text_equal(first, second)
                      ? read_as_it_may_be(writer, &scratch, first)
                      : read_pair(writer, &scratch, (const char *const[]){first, second});
    *index = NO_IMAGE;
    if (file.size > 0) {
        json_int_t view = document_add_view(document, file.bytes, file.size, TARGET_NONE);
        *index = list_append(
            document->root, "images",
            json_pack("{sIss}", "bufferView", view, "mimeType", image_media_type(&file)));
    }
    arena_release(&scratch);
    return *index;
}

/* The numbers are OpenGL's, and 0 is a filter that is not stated. */
static json_int_t find_texture(material_writer *writer, json_int_t image,
                               const stagedb_texture_mapping *mapping) {
    static const char *const keys[] = {"wrapS", "wrapT", "magFilter", "minFilter"};
    static const int wraps[] = {0, 33071, 33648};
    static const int filters[3][4] = {{0}, {9728, 9984, 9986, 9728}, {9987, 9985, 9987, 9729}};
    const json_int_t numbers[] = {wraps[mapping->wrap_u], wraps[mapping->wrap_v],
                                  filters[mapping->magnify][STAGEDB_SAMPLING_NONE],
                                  filters[mapping->minify][mapping->mipmaps], image};
    gltf_document *document = writer->document;
    json_int_t *index;
    if (MAP_CLAIM(document->memory, &writer->textures, MAP_KEY(numbers), &index)) {
        json_t *sampler = json_object();
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            if (numbers[i] != 0) {
                json_object_set_new(sampler, keys[i], json_integer(numbers[i]));
            }
        }
        *index = list_append(document->root, "textures",
                             json_pack("{sIsI}", "source", image, "sampler",
                                       list_append(document->root, "samplers", sampler)));
    }
    return *index;
}

/* Half a turn is the same as negating both scales. A mirroring gets the lesser of its two turns. */
static json_t *describe_transform(stagedb_texture_mapping mapping) {
    mapping_flip(&mapping);
    float(*rows)[3] = mapping.transform;
    bool has_width = rows[0][0] != 0 || rows[1][0] != 0;
    double cosine = has_width ? rows[0][0] : rows[1][1];
    double sine = has_width ? -rows[1][0] : rows[0][1];
    bool mirrors = (double)rows[0][0] * rows[1][1] < (double)rows[0][1] * rows[1][0];
    double sign = cosine < 0 && (mirrors || sine == 0) ? -1 : 1;
    double angle = atan2(sign * sine + 0.0, sign * cosine + 0.0);
    return json_pack("{s[ff]sfs[ff]}", "offset", (double)rows[0][2], (double)rows[1][2], "rotation",
                     angle, "scale", rows[0][0] * cos(angle) - rows[1][0] * sin(angle),
                     rows[0][1] * sin(angle) + rows[1][1] * cos(angle));
}

/* Gives what it has set, or NULL, on which Jansson sets nothing. */
static json_t *set_image(material_writer *writer, json_t *holder, const char *key, json_int_t image,
                         const stagedb_texture_mapping *mapping) {
    if (image == NO_IMAGE) {
        return NULL;
    }
    json_t *reference = json_pack("{sIsi}", "index", find_texture(writer, image, mapping),
                                  "texCoord", (int)mapping->uv_set);
    if (mapping_moves_uvs(mapping)) {
        document_extend(writer->document, reference, "KHR_texture_transform",
                        describe_transform(*mapping));
    }
    json_object_set_new(holder, key, reference);
    return reference;
}

static json_t *set_texture(material_writer *writer, json_t *holder, const char *key,
                           material_texture texture) {
    json_int_t image = texture.name ? find_image(writer, texture.name, texture.name) : NO_IMAGE;
    return set_image(writer, holder, key, image, &texture.mapping);
}

static json_t *fraction_list(const float *values, size_t count, float whole) {
    float fractions[4];
    for (size_t i = 0; i < count; i++) {
        fractions[i] = as_fraction(values[i] / whole);
    }
    return number_list(fractions, count);
}

static json_t *describe_surface(material_writer *writer, const stagedb_material *source) {
    json_t *surface = json_pack("{sosfsf}", "baseColorFactor", fraction_list(source->color, 4, 1),
                                "metallicFactor", (double)as_fraction(source->metallic),
                                "roughnessFactor", (double)as_fraction(source->roughness));
    set_texture(writer, surface, "baseColorTexture", material_get_texture(source, TEXTURE_COLOR));
    if (source->roughness_texture != NULL || source->metallic_texture != NULL) {
        set_image(writer, surface, "metallicRoughnessTexture",
                  find_image(writer, source->roughness_texture, source->metallic_texture),
                  source->roughness_texture != NULL ? &source->roughness_mapping
                                                    : &source->metallic_mapping);
    }
    return surface;
}

/* glTF's factor ends at 1, so the strength takes what is beyond. */
static void add_emission(material_writer *writer, json_t *material,
                         const stagedb_material *source) {
    const float *glow = source->emission;
    float brightest = float_max(glow[0], float_max(glow[1], glow[2]));
    float excess = float_max(brightest, 1);
    double strength = (double)float_max(source->emission_strength, 0) * excess;
    json_object_set_new(material, "emissiveFactor", fraction_list(glow, 3, excess));
    if (strength != 1 && brightest > 0) {
        document_extend(writer->document, material, "KHR_materials_emissive_strength",
                        json_pack("{sf}", "emissiveStrength", strength));
    }
    set_texture(writer, material, "emissiveTexture",
                material_get_texture(source, TEXTURE_EMISSION));
}

static void add_material(material_writer *writer, const stagedb_material *source) {
    static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND"};
    json_t *material =
        json_pack("{sososssb}", "name", document_text(writer->document, source->name),
                  "pbrMetallicRoughness", describe_surface(writer, source), "alphaMode",
                  alpha_modes[source->alpha_mode], "doubleSided", source->is_two_sided);
    if (source->alpha_mode == STAGEDB_ALPHA_MASK) {
        json_object_set_new(material, "alphaCutoff", json_real(float_max(source->alpha_cutoff, 0)));
    }
    add_emission(writer, material, source);
    json_t *normal = set_texture(writer, material, "normalTexture",
                                 material_get_texture(source, TEXTURE_NORMAL));
    json_object_set_new(normal, "scale", json_real(source->normal_scale));
    json_t *occlusion = set_texture(writer, material, "occlusionTexture",
                                    material_get_texture(source, TEXTURE_OCCLUSION));
    json_object_set_new(occlusion, "strength", json_real(as_fraction(source->occlusion_strength)));
    list_append(writer->document->root, "materials", material);
}

static void add_own_material(material_writer *writer, const char *name, stagedb_vec4 tint) {
    stagedb_material material = material_default(name);
    memcpy(material.color, &tint, sizeof tint);
    material.alpha_mode = alpha_mode_for(tint.w);
    add_material(writer, &material);
}

void gltf_add_materials(gltf_document *document, texture_reader *read_texture, void *user) {
    material_writer writer = {document, read_texture, .user = user};
    for (uint32_t i = 0; i < stagedb_stage_describe(document->stage)->material_count; i++) {
        add_material(&writer, stagedb_stage_material(document->stage, i));
    }
    add_own_material(&writer, "Unpainted", (stagedb_vec4){0.7F, 0.7F, 0.7F, 1});
    add_own_material(&writer, "Unseen", (stagedb_vec4){0.2F, 0.8F, 1, 0.2F});
}

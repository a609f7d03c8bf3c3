/* A stage's materials are glTF's own, so this is mostly copying. */
#include "importer/formats/gltf/reading.h"

/* OpenGL's numbers. */
enum {
    FILTER_NEAREST = 9728,
    FILTER_LINEAR = 9729,
    FILTER_NEAREST_MIPMAP_NEAREST = 9984,
    FILTER_LINEAR_MIPMAP_NEAREST = 9985,
    FILTER_NEAREST_MIPMAP_LINEAR = 9986,
    FILTER_LINEAR_MIPMAP_LINEAR = 9987,
    WRAP_CLAMP = 33071,
    WRAP_MIRROR = 33648,
};

static const struct {
    uint32_t number;
    stagedb_sampling within, between_mipmaps;
} filters[] = {
    {FILTER_NEAREST, STAGEDB_SAMPLING_NEAREST, STAGEDB_SAMPLING_NONE},
    {FILTER_LINEAR, STAGEDB_SAMPLING_LINEAR, STAGEDB_SAMPLING_NONE},
    {FILTER_NEAREST_MIPMAP_NEAREST, STAGEDB_SAMPLING_NEAREST, STAGEDB_SAMPLING_NEAREST},
    {FILTER_LINEAR_MIPMAP_NEAREST, STAGEDB_SAMPLING_LINEAR, STAGEDB_SAMPLING_NEAREST},
    {FILTER_NEAREST_MIPMAP_LINEAR, STAGEDB_SAMPLING_NEAREST, STAGEDB_SAMPLING_LINEAR},
    {FILTER_LINEAR_MIPMAP_LINEAR, STAGEDB_SAMPLING_LINEAR, STAGEDB_SAMPLING_LINEAR},
};

static stagedb_wrap wrap_of(uint32_t number) {
    if (number == WRAP_CLAMP) {
        return STAGEDB_WRAP_CLAMP;
    }
    return number == WRAP_MIRROR ? STAGEDB_WRAP_MIRROR : STAGEDB_WRAP_REPEAT;
}

static void read_sampler(gltf_document *file, const json_t *sampler,
                         stagedb_texture_mapping *mapping) {
    mapping->wrap_u = wrap_of(gltf_whole(file, sampler, "wrapS", 0));
    mapping->wrap_v = wrap_of(gltf_whole(file, sampler, "wrapT", 0));
    uint32_t magnify = gltf_whole(file, sampler, "magFilter", 0);
    uint32_t minify = gltf_whole(file, sampler, "minFilter", 0);
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        if (filters[i].number == magnify) {
            mapping->magnify = filters[i].within;
        }
        if (filters[i].number == minify) {
            mapping->minify = filters[i].within;
            mapping->mipmaps = filters[i].between_mipmaps;
        }
    }
}

/* It scales, turns and then moves. With V downwards, its turn is clockwise about Z. */
static void read_transform(gltf_document *file, const json_t *transform,
                           stagedb_texture_mapping *mapping) {
    float offset[2] = {0, 0};
    float scale[2] = {1, 1};
    gltf_numbers(file, transform, "offset", offset, 2);
    gltf_numbers(file, transform, "scale", scale, 2);
    double degrees = -gltf_number(file, transform, "rotation", 0) * (180 / M_PI);
    mapping_place(mapping, (vec2){offset[0], offset[1]}, degrees, (vec2){scale[0], scale[1]});
    mapping_flip(mapping);
    mapping->uv_set = gltf_whole(file, transform, "texCoord", mapping->uv_set);
}

static model_texture load_image(gltf_document *file, const json_t *image) {
    arena *lasting = file->result->lasting;
    const char *uri = gltf_text(image, "uri");
    buffer *picture = ARENA_NEW(lasting, buffer, 1);
    if (uri != NULL && !gltf_uri_data(file, uri, lasting, picture)) {
        return (model_texture){.written = gltf_uri_path(lasting, uri)};
    }
    if (uri == NULL) {
        buffer data = gltf_view(file, gltf_link(file, image, "bufferView", "bufferViews"));
        if (gltf_may_unpack(file, data.size, 1)) {
            *picture =
                (buffer){.bytes = arena_copy(lasting, data.bytes, data.size), .size = data.size};
        }
    }
    /* The name only hints at the picture's format: "image/webp", or "data:image/webp;base64". */
    const char *type = gltf_text(image, "mimeType") != NULL ? gltf_text(image, "mimeType") : uri;
    const char *slash = type != NULL ? strchr(type, '/') : NULL;
    const char *format = slash != NULL ? slash + 1 : "";
    return (model_texture){
        text_format(lasting, "embedded.%.*s", (int)strcspn(format, ";,"), format), picture,
        mapping_default()};
}

/* A PNG or JPEG file, or else what an extension gives in its place, such as WebP. */
static const json_t *image_of(gltf_document *file, const json_t *texture) {
    const json_t *image = gltf_link(file, texture, "source", "images");
    json_t *others = json_object_get(texture, "extensions");
    if (image == NULL) {
        image = gltf_link(file, json_object_get(others, "EXT_texture_webp"), "source", "images");
    }
    return image != NULL ? image
                         : gltf_link(file, json_object_iter_value(json_object_iter(others)),
                                     "source", "images");
}

static model_texture read_texture(gltf_document *file, const json_t *use, const char *material) {
    const json_t *texture = gltf_link(file, use, "index", "textures");
    const json_t *image = image_of(file, texture);
    if (image == NULL) {
        return (model_texture){0};
    }
    model_texture *loaded = gltf_made_of(file, image, sizeof *loaded);
    if (loaded->written == NULL) {
        *loaded = load_image(file, image);
    }
    model_texture read = {loaded->written, loaded->embedded, mapping_default()};
    read.mapping.uv_set = gltf_whole(file, use, "texCoord", 0);
    read_sampler(file, gltf_link(file, texture, "sampler", "samplers"), &read.mapping);
    read_transform(file, gltf_extension(use, "KHR_texture_transform"), &read.mapping);
    if (read.mapping.uv_set > 1) {
        model_report(file->result, CODE_NOT_IMPORTED,
                     "the material '%s' has a texture on a third UV set, so that texture is left "
                     "out; put it on the first or second",
                     material);
        return (model_texture){0};
    }
    return read;
}

static void read_surface(gltf_document *file, const json_t *source, model_material *material) {
    stagedb_material *values = &material->values;
    const json_t *surface = json_object_get(source, "pbrMetallicRoughness");
    const json_t *older = gltf_extension(source, "KHR_materials_pbrSpecularGlossiness");
    if (older != NULL && json_object_size(surface) == 0) {
        gltf_numbers(file, older, "diffuseFactor", values->color, 4);
        values->roughness = 1 - as_fraction(gltf_number(file, older, "glossinessFactor", 1));
        material->textures[TEXTURE_COLOR] =
            read_texture(file, json_object_get(older, "diffuseTexture"), values->name);
        return;
    }
    gltf_numbers(file, surface, "baseColorFactor", values->color, 4);
    values->metallic = as_fraction(gltf_number(file, surface, "metallicFactor", 1));
    values->roughness = as_fraction(gltf_number(file, surface, "roughnessFactor", 1));
    material->textures[TEXTURE_COLOR] =
        read_texture(file, json_object_get(surface, "baseColorTexture"), values->name);
    material->textures[TEXTURE_ROUGHNESS] = material->textures[TEXTURE_METALLIC] =
        read_texture(file, json_object_get(surface, "metallicRoughnessTexture"), values->name);
    const json_t *apart = gltf_extension(source, BLENDER_EXTENSION);
    if (apart != NULL) {
        material->textures[TEXTURE_ROUGHNESS] =
            read_texture(file, json_object_get(apart, "roughnessTexture"), values->name);
        material->textures[TEXTURE_METALLIC] =
            read_texture(file, json_object_get(apart, "metallicTexture"), values->name);
    }
}

static stagedb_alpha_mode alpha_mode_of(const char *name) {
    if (text_equal(name, "MASK")) {
        return STAGEDB_ALPHA_MASK;
    }
    return text_equal(name, "BLEND") ? STAGEDB_ALPHA_BLEND : STAGEDB_ALPHA_OPAQUE;
}

static model_material read_material(gltf_document *file, const json_t *source) {
    const char *written = gltf_text(source, "name");
    const char *name = text_copy(file->result->lasting, written != NULL ? written : "");
    model_material material = {.values = material_default(name)};
    stagedb_material *values = &material.values;
    read_surface(file, source, &material);
    values->color[3] = as_fraction(values->color[3]);
    values->alpha_mode = alpha_mode_of(gltf_text(source, "alphaMode"));
    values->alpha_cutoff = float_max(gltf_number(file, source, "alphaCutoff", 0.5F), 0);
    values->is_two_sided = json_is_true(json_object_get(source, "doubleSided"));

    const json_t *strength = gltf_extension(source, "KHR_materials_emissive_strength");
    gltf_numbers(file, source, "emissiveFactor", values->emission, 3);
    values->emission_strength = float_max(gltf_number(file, strength, "emissiveStrength", 1), 0);
    material.textures[TEXTURE_EMISSION] =
        read_texture(file, json_object_get(source, "emissiveTexture"), name);

    const json_t *normals = json_object_get(source, "normalTexture");
    values->normal_scale = gltf_number(file, normals, "scale", 1);
    material.textures[TEXTURE_NORMAL] = read_texture(file, normals, name);

    const json_t *occlusion = json_object_get(source, "occlusionTexture");
    values->occlusion_strength = as_fraction(gltf_number(file, occlusion, "strength", 1));
    material.textures[TEXTURE_OCCLUSION] = read_texture(file, occlusion, name);

    gltf_read_extras(file, source, &material.properties);
    gltf_warn_of_extensions(file, source, name);
    return material;
}

uint32_t gltf_read_material(gltf_document *file, const json_t *index) {
    const json_t *source = gltf_item(file, "materials", index);
    if (source == NULL) {
        return STAGEDB_NONE;
    }
    model *result = file->result;
    uint32_t *number = gltf_made_of(file, source, sizeof *number); /* its index plus one */
    if (*number == 0) {
        ARRAY_PUSH(result->memory, &result->materials, read_material(file, source));
        *number = (uint32_t)result->materials.count;
    }
    return *number - 1;
}

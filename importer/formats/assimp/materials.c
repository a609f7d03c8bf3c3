/* Copies assimp's materials, and finds their textures. */
#include "importer/formats/assimp/copying.h"

static model_texture locate_texture(material_copier *copier, const char *path) {
    arena *lasting = copier->result->lasting;
    const struct aiScene *imported = copier->scene;
    if (copier->embedded == NULL) {
        copier->embedded = ARENA_NEW(lasting, buffer, imported->mNumTextures);
    }
    for (unsigned i = 0; i < imported->mNumTextures; i++) {
        const struct aiTexture *texture = imported->mTextures[i];
        bool is_named = path[0] == '*' ? strtoul(path + 1, NULL, 10) == i
                                       : text_equal(path, texture->mFilename.data);
        if (is_named && texture->mHeight == 0 && texture->mWidth > 0) {
            if (copier->embedded[i].size == 0) {
                buffer_append(lasting, &copier->embedded[i], texture->pcData, texture->mWidth);
            }
            return (model_texture){text_format(lasting, "embedded.%s", texture->achFormatHint),
                                   &copier->embedded[i], mapping_default()};
        }
    }
    return (model_texture){text_copy(lasting, path), NULL, mapping_default()};
}

static float number_of(const struct aiMaterial *material, const char *key, unsigned type,
                       unsigned index, float fallback) {
    float value = fallback;
    aiGetMaterialFloatArray(material, key, type, index, &value, NULL);
    return isfinite(value) ? value : fallback;
}

static int integer_of(const struct aiMaterial *material, const char *key, unsigned type,
                      unsigned index) {
    int value = 0;
    aiGetMaterialIntegerArray(material, key, type, index, &value, NULL);
    return value;
}

static struct aiColor4D color_of(const struct aiMaterial *material, const char *key, unsigned type,
                                 unsigned index, float grey) {
    struct aiColor4D color = {grey, grey, grey, 1};
    aiGetMaterialColor(material, key, type, index, &color);
    return isfinite(color.r + color.g + color.b) ? color : (struct aiColor4D){grey, grey, grey, 1};
}

static stagedb_wrap wrap_of(int mode) {
    if (mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal) {
        return STAGEDB_WRAP_CLAMP;
    }
    return mode == aiTextureMapMode_Mirror ? STAGEDB_WRAP_MIRROR : STAGEDB_WRAP_REPEAT;
}

static stagedb_texture_mapping mapping_of(const struct aiMaterial *material,
                                          enum aiTextureType type, const model *owner,
                                          const char *name) {
    stagedb_texture_mapping mapping = {
        .uv_set = integer_of(material, AI_MATKEY_UVWSRC(type, 0)) == 1,
        .wrap_u = wrap_of(integer_of(material, AI_MATKEY_MAPPINGMODE_U(type, 0))),
        .wrap_v = wrap_of(integer_of(material, AI_MATKEY_MAPPINGMODE_V(type, 0))),
    };
    struct aiUVTransform moved = {.mScaling = {1, 1}};
    aiGetMaterialUVTransform(material, AI_MATKEY_UVTRANSFORM(type, 0), &moved);
    mapping_place(&mapping, (vec2){moved.mTranslation.x, moved.mTranslation.y}, 0,
                  (vec2){moved.mScaling.x, moved.mScaling.y});
    /* Tools differ in the point about which they turn it, and the files do not say. */
    if (moved.mRotation != 0) {
        model_report(owner, CODE_NOT_IMPORTED,
                     "the material '%s' has a turned texture, which is imported unturned; turn the "
                     "UVs instead",
                     name);
    }
    return mapping;
}

static model_texture texture_of(material_copier *copier, const struct aiMaterial *material,
                                enum aiTextureType type, stagedb_material *values) {
    struct aiString path;
    if (aiGetMaterialString(material, AI_MATKEY_TEXTURE(type, 0), &path) != aiReturn_SUCCESS ||
        path.length == 0) {
        return (model_texture){0};
    }
    const stand_in *stated = stand_in_for(copier->source, path.data);
    if (stated == NULL) {
        model_texture texture = locate_texture(copier, path.data);
        texture.mapping = mapping_of(material, type, copier->result, values->name);
        return texture;
    }
    if (type == aiTextureType_NORMALS || type == aiTextureType_HEIGHT) {
        values->normal_scale = stated->bump_scale;
    }
    return (model_texture){stated->text, NULL, stated->mapping};
}

static stagedb_material read_values(const assimp_source *source, const struct aiMaterial *material,
                                    const char *name) {
    struct aiColor4D color = color_of(material, AI_MATKEY_COLOR_DIFFUSE, 0.8F);
    struct aiColor4D glow = color_of(material, AI_MATKEY_COLOR_EMISSIVE, 0);
    float opacity = as_fraction(number_of(material, AI_MATKEY_OPACITY, 1));
    /* This undoes how Blender writes roughness as Phong shininess. */
    float shininess = float_max(number_of(material, AI_MATKEY_SHININESS, 0), 0);
    float roughness = 1 - sqrtf(shininess / source->full_shininess);
    stagedb_material values = material_default(name);
    memcpy(values.color, (float[]){color.r, color.g, color.b, opacity}, sizeof values.color);
    memcpy(values.emission, (float[]){glow.r, glow.g, glow.b}, sizeof values.emission);
    values.alpha_mode = alpha_mode_for(opacity);
    values.is_two_sided = integer_of(material, AI_MATKEY_TWOSIDED) != 0;
    values.metallic = as_fraction(number_of(material, AI_MATKEY_METALLIC_FACTOR, 0));
    values.roughness = as_fraction(number_of(material, AI_MATKEY_ROUGHNESS_FACTOR, roughness));
    return values;
}

/* A stage takes opacity from the colour texture alone, and has no place for the other kinds. */
static void read_other_textures(material_copier *copier, const struct aiMaterial *source,
                                model_material *material) {
    stagedb_material *values = &material->values;
    const char *opacity = texture_of(copier, source, aiTextureType_OPACITY, values).written;
    model_take_opacity_texture(copier->result, material, opacity);
    if (aiGetMaterialTextureCount(source, aiTextureType_SPECULAR) +
            aiGetMaterialTextureCount(source, aiTextureType_DISPLACEMENT) >
        0) {
        model_warn_of_material(copier->result, material,
                               "has a specular or displacement texture, which is not "
                               "imported; use a roughness or normal texture instead");
    }
}

static model_material read_material(material_copier *copier, const struct aiMaterial *source,
                                    const char *name) {
    /* The physically based slot, then the one in which older files hold the same picture. */
    static const enum aiTextureType types[TEXTURE_USE_COUNT][2] = {
        [TEXTURE_COLOR] = {aiTextureType_DIFFUSE},
        [TEXTURE_NORMAL] = {aiTextureType_NORMALS, aiTextureType_HEIGHT},
        [TEXTURE_EMISSION] = {aiTextureType_EMISSIVE},
        [TEXTURE_ROUGHNESS] = {aiTextureType_DIFFUSE_ROUGHNESS, aiTextureType_SHININESS},
        [TEXTURE_METALLIC] = {aiTextureType_METALNESS},
        [TEXTURE_OCCLUSION] = {aiTextureType_LIGHTMAP},
    };
    model_material material = {.values = read_values(copier->source, source, name)};
    for (texture_use use = 0; use < TEXTURE_USE_COUNT; use++) {
        for (int i = 0;
             i < 2 && types[use][i] != aiTextureType_NONE && material.textures[use].written == NULL;
             i++) {
            material.textures[use] = texture_of(copier, source, types[use][i], &material.values);
        }
    }
    material.textures_replace_values = true;
    read_other_textures(copier, source, &material);
    return material;
}

static uint32_t add_material(material_copier *copier, const struct aiMaterial *source) {
    model *result = copier->result;
    struct aiString name = {0};
    aiGetMaterialString(source, AI_MATKEY_NAME, &name);
    bool is_made_up = name.length == 0 || text_equal(name.data, AI_DEFAULT_MATERIAL_NAME) ||
                      text_equal(name.data, "%%%DEFAULT");
    if (is_made_up && aiGetMaterialTextureCount(source, aiTextureType_DIFFUSE) == 0) {
        return STAGEDB_NONE;
    }
    const stand_in *named = stand_in_for(copier->source, name.data);
    const char *own_name = text_repair(result->lasting, named != NULL ? named->text : name.data);
    ARRAY_PUSH(result->memory, &result->materials, read_material(copier, source, own_name));
    return (uint32_t)result->materials.count - 1;
}

uint32_t assimp_copy_material(material_copier *copier, unsigned index) {
    if (index >= copier->scene->mNumMaterials) {
        return STAGEDB_NONE;
    }
    uint32_t *copied;
    if (MAP_CLAIM(copier->result->memory, &copier->copied, MAP_KEY(index), &copied)) {
        *copied = add_material(copier, copier->scene->mMaterials[index]);
    }
    return *copied;
}

/* FBX's own materials are Lambert's and Phong's. Maya and 3ds Max write their physically based ones
 * as further properties, with names of their own for each kind. */
#include "importer/formats/fbx/materials.h"

#include <string.h>
#include <strings.h>

#include "importer/formats/fbx/reading.h"

const fbx_old_channel fbx_old_channels[FBX_OLD_CHANNEL_COUNT] = {
    {"LayerElementTexture", "DiffuseColor"},
    {"LayerElementEmissive_Textures", "EmissiveColor"},
    {"LayerElementNormalMapTextures", "NormalMap"},
    {"LayerElementBumpTextures", "Bump"},
    {"LayerElementTransparentTextures", "TransparentColor"},
    {"LayerElementTransparencyFactorTextures", "TransparencyFactor"},
    {"LayerElementShininessTextures", "ShininessExponent"},
    {"LayerElementSpecularTextures", "SpecularColor"},
    {"LayerElementAmbientTextures", "AmbientColor"},
    {"LayerElementReflectionTextures", "ReflectionColor"},
};

enum {
    /* Not a stage's own: it counts only where it is the colour's picture. */
    TEXTURE_OPACITY = TEXTURE_USE_COUNT,
    MAP_COUNT,
};

/* The properties of one kind of material, without their prefix. NULL where it has no such thing. */
typedef struct shader {
    const char *prefix;
    const char *sign; /* one that no later kind has */
    const char *color, *color_weight, *emission, *emission_weight;
    const char *roughness, *metallic, *opacity, *transparency, *normal_scale;
    const char *is_glossiness; /* where this is 1, the roughness and its map are inverted */
    const char *maps[MAP_COUNT];
} shader;

/* The maps are for colour, normals, emission, roughness, metalness, occlusion and opacity. */
static const shader shaders[] = {
    /* Standard Surface, of Maya and of Arnold */
    {"Maya|", "specularRoughness", "baseColor", "base", "emissionColor", "emission",
     "specularRoughness", "metalness", "opacity", "transmission",
     .maps = {"baseColor", "normalCamera", "emissionColor", "specularRoughness", "metalness", NULL,
              "opacity"}},
    /* Stingray PBS */
    {"Maya|", "use_color_map", "base_color", NULL, "emissive", "emissive_intensity", "roughness",
     "metallic", "opacity",
     .maps = {"TEX_color_map", "TEX_normal_map", "TEX_emissive_map", "TEX_roughness_map",
              "TEX_metallic_map", "TEX_ao_map"}},
    /* OpenPBR. Its emission is in nits, of which 3ds Max writes a usable form as Phong's. */
    {"3dsMax|Parameters|", "base_metalness", "base_color", "base_weight", NULL, NULL,
     "specular_roughness", "base_metalness", "geometry_opacity", "transmission_weight",
     "bump_map_amt",
     .maps = {"base_color_map", "bump_map", "emission_color_map", "specular_roughness_map",
              "base_metalness_map", NULL, "geometry_opacity_map"}},
    /* Physical Material */
    {"3dsMax|Parameters|",
     "roughness_inv",
     "base_color",
     "base_weight",
     "emit_color",
     "emission",
     "roughness",
     "metalness",
     NULL,
     "transparency",
     "bump_map_amt",
     "roughness_inv",
     {"base_color_map", "bump_map", "emit_color_map", "roughness_map", "metalness_map", NULL,
      "cutout_map"}},
    /* glTF Material */
    {"3dsMax|main|", "alphaMode", "baseColor", NULL, "emissionColor", NULL, "roughness",
     "metalness", NULL, NULL, "normal",
     .maps = {"baseColorMap", "normalMap", "emissionMap", "roughnessMap", "metalnessMap",
              "ambientOcclusionMap", "AlphaMap"}},
    /* PBR Material (Metal/Rough) */
    {"3dsMax|main|",
     "metalness",
     "baseColor",
     NULL,
     "emit_color",
     NULL,
     "roughness",
     "metalness",
     NULL,
     NULL,
     "bump_map_amt",
     "useGlossiness",
     {"base_color_map", "norm_map", "emit_color_map", "roughness_map", "metalness_map", "ao_map",
      "opacity_map"}},
    /* PBR Material (Spec/Gloss) */
    {"3dsMax|main|",
     "glossiness",
     "baseColor",
     NULL,
     "emit_color",
     NULL,
     "glossiness",
     NULL,
     NULL,
     NULL,
     "bump_map_amt",
     "useGlossiness",
     {"base_color_map", "norm_map", "emit_color_map", "glossiness_map", NULL, "ao_map",
      "opacity_map"}},
};

/* Where any material may have its textures. Blender puts roughness and metalness where other tools
 * have glossiness and reflections. */
static const struct {
    const char *property;
    int map;
    bool is_blenders;
} phong_maps[] = {
    {"DiffuseColor", TEXTURE_COLOR, false},
    {"NormalMap", TEXTURE_NORMAL, false},
    {"Bump", TEXTURE_NORMAL, false},
    {"EmissiveColor", TEXTURE_EMISSION, false},
    {"EmissiveFactor", TEXTURE_EMISSION, false},
    {"ShininessExponent", TEXTURE_ROUGHNESS, true},
    {"ReflectionFactor", TEXTURE_METALLIC, true},
    {"TransparentColor", TEXTURE_OPACITY, false},
    {"TransparencyFactor", TEXTURE_OPACITY, false},
};

/* A paint as it was read, before its textures' UV sets are known. */
typedef struct read_paint {
    model_material material;
    const char *uv_sets[TEXTURE_USE_COUNT];
} read_paint;

typedef struct surface {
    material_reader *reader;
    arena *memory;
    const fbx_element *element;
    const shader *kind;    /* NULL for Lambert's or Phong's */
    ARRAY(fbx_link) links; /* to its textures */
    read_paint *read;
} surface;

static const char *own_name(const surface *from, const char *name) {
    return text_format(from->memory, "%s%s", from->kind->prefix, name);
}

static double own_number(const surface *from, const char *name, double fallback) {
    return name != NULL ? fbx_property_number(from->element, own_name(from, name), fallback)
                        : fallback;
}

static const shader *find_shader(arena *memory, const fbx_element *element) {
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        if (fbx_property(element,
                         text_format(memory, "%s%s", shaders[i].prefix, shaders[i].sign))) {
            return &shaders[i];
        }
    }
    return NULL;
}

static float finite_or(double number, float fallback) {
    return fabs(number) <= FLT_MAX ? (float)number : fallback;
}

static float unit_part(double number) {
    return as_fraction((float)number);
}

static void set_color(float *channels, triple color, double weight) {
    for (int i = 0; i < 3; i++) {
        channels[i] = float_max(finite_or(color.at[i] * weight, 0), 0);
    }
}

static double mean_of(triple color) {
    return (color.at[0] + color.at[1] + color.at[2]) / 3;
}

/* A file has one template for all of its materials, so a Lambert's may be Phong's. Blender writes
 * roughness as a shininess that ends at 100, and metalness as reflectivity. */
static void read_phong(const surface *from, stagedb_material *values) {
    const fbx_element *element = from->element;
    set_color(values->color,
              fbx_property_triple(
                  element, fbx_property(element, "DiffuseColor") ? "DiffuseColor" : "Diffuse", 0.8),
              fbx_property_number(element, "DiffuseFactor", 1));
    set_color(values->emission, fbx_property_triple(element, "EmissiveColor", 0),
              fbx_property_number(element, "EmissiveFactor", 1));
    double clearness = fbx_property_number(element, "TransparencyFactor", 0) *
                       mean_of(fbx_property_triple(element, "TransparentColor", 1));
    values->color[3] = unit_part(fbx_property_number(element, "Opacity", 1 - clearness));
    const char *shading = fbx_text(from->memory, fbx_child(element->record, "ShadingModel"), 0);
    if (!text_equal_ignoring_case(shading, "lambert")) {
        double shininess = fbx_property_number(element, "ShininessExponent",
                                               fbx_property_number(element, "Shininess", 0));
        values->roughness = unit_part(1 - sqrt(fmax(shininess, 0)) / 10);
    }
    if (from->reader->result->from_blender) {
        values->metallic = unit_part(fbx_property_number(element, "ReflectionFactor", 0));
    }
    values->normal_scale = finite_or(fbx_property_number(element, "BumpFactor", 1), 1);
}

static bool is_glossy(const surface *from) {
    return own_number(from, from->kind->is_glossiness, 0) == 1;
}

static void read_shader(const surface *from, stagedb_material *values) {
    const shader *kind = from->kind;
    set_color(values->color, fbx_property_triple(from->element, own_name(from, kind->color), 0.8),
              own_number(from, kind->color_weight, 1));
    if (kind->emission != NULL) {
        set_color(values->emission,
                  fbx_property_triple(from->element, own_name(from, kind->emission), 0),
                  own_number(from, kind->emission_weight, 1));
    }
    double roughness = own_number(from, kind->roughness, 1);
    values->roughness = unit_part(is_glossy(from) ? 1 - roughness : roughness);
    values->metallic = unit_part(own_number(from, kind->metallic, 0));
    values->color[3] = unit_part(own_number(from, kind->opacity, 1) *
                                 (1 - own_number(from, kind->transparency, 0)));
    values->normal_scale = finite_or(own_number(from, kind->normal_scale, 1), 1);
    values->is_two_sided = own_number(from, "DoubleSided", 0) != 0;
    values->alpha_cutoff = unit_part(own_number(from, "alphaCutoff", values->alpha_cutoff));
}

/* 3ds Max has NAME_on beside a map, and Stingray has use_NAME beside TEX_NAME. */
static bool is_switched_off(const surface *from, const char *property) {
    const char *stingray = "Maya|TEX_";
    bool is_stingray = text_starts_with(property, stingray);
    const char *name = is_stingray
                           ? text_format(from->memory, "Maya|use_%s", property + strlen(stingray))
                           : text_format(from->memory, "%s_on", property);
    return fbx_property_number(from->element, name, !is_stingray) == 0;
}

static void list_textures(surface *from, const fbx_paint *paint) {
    for (size_t i = 0; i < from->element->children.count; i++) {
        const fbx_link *link = &from->element->children.items[i];
        if (link->property != NULL && fbx_is_texture(link->element) &&
            !is_switched_off(
                from, arena_copy(from->memory, link->property->bytes, link->property->size))) {
            ARRAY_PUSH(from->memory, &from->links, *link);
        }
    }
    for (size_t i = 0; i < FBX_OLD_CHANNEL_COUNT; i++) {
        if (paint->old_textures[i] != NULL) {
            const char *name = fbx_old_channels[i].property;
            fbx_value *property = ARENA_NEW(from->memory, fbx_value, 1);
            *property = (fbx_value){.kind = FBX_TEXT, .bytes = name, .size = strlen(name)};
            ARRAY_PUSH(from->memory, &from->links, (fbx_link){paint->old_textures[i], property});
        }
    }
}

/* Releases of 3ds Max differ in the letter case of these names. */
static fbx_element *texture_at(const surface *from, const char *property) {
    size_t size = strlen(property);
    for (size_t i = 0; i < from->links.count; i++) {
        const fbx_value *name = from->links.items[i].property;
        if (name->size == size && strncasecmp(name->bytes, property, size) == 0) {
            return from->links.items[i].element;
        }
    }
    return NULL;
}

static void choose_maps(const surface *from, fbx_element *chosen[MAP_COUNT]) {
    for (int use = 0; use < MAP_COUNT && from->kind != NULL; use++) {
        if (from->kind->maps[use] != NULL && !(use == TEXTURE_ROUGHNESS && is_glossy(from))) {
            chosen[use] = texture_at(from, own_name(from, from->kind->maps[use]));
        }
    }
    for (size_t i = 0; i < COUNT_OF(phong_maps); i++) {
        if (chosen[phong_maps[i].map] == NULL &&
            (!phong_maps[i].is_blenders || from->reader->result->from_blender)) {
            chosen[phong_maps[i].map] = texture_at(from, phong_maps[i].property);
        }
    }
}

static bool has_unused_texture(const surface *from, fbx_element *const chosen[MAP_COUNT]) {
    for (size_t i = 0; i < from->links.count; i++) {
        bool is_used = false;
        for (int use = 0; use < MAP_COUNT; use++) {
            is_used |= chosen[use] == from->links.items[i].element;
        }
        if (!is_used) {
            return true;
        }
    }
    return false;
}

/* An emission texture takes the place of the colour, but not of its weight. */
static void weigh_emission(const surface *from, model_material *material) {
    double weight = from->kind != NULL ? own_number(from, from->kind->emission_weight, 1)
                                       : fbx_property_number(from->element, "EmissiveFactor", 1);
    stagedb_material *values = &material->values;
    values->emission_strength = float_max(finite_or(weight, 1), 0);
    for (int i = 0; i < 3 && values->emission_strength > 0; i++) {
        values->emission[i] = finite_or(values->emission[i] / weight, 0);
    }
}

static void read_textures(const surface *from) {
    const model *owner = from->reader->result;
    model_material *material = &from->read->material;
    fbx_element *chosen[MAP_COUNT] = {0};
    choose_maps(from, chosen);
    for (int use = 0; use < MAP_COUNT; use++) {
        fbx_texture read = fbx_read_texture(&from->reader->textures, chosen[use]);
        if (read.is_partial) {
            model_warn_of_material(
                owner, material,
                "has a layered or procedural texture, of which only the lowest picture is "
                "imported; bake it into one");
        }
        if (use < TEXTURE_USE_COUNT) {
            material->textures[use] = read.texture;
            from->read->uv_sets[use] = read.uv_set;
        } else if (model_take_opacity_texture(owner, material, read.texture.written)) {
            material->values.color[3] = 1;
        }
    }
    if (has_unused_texture(from, chosen)) {
        model_warn_of_material(
            owner, material,
            "has textures for which a stage has no place, such as specular, glossiness or "
            "displacement; unlink them");
    }
    material->textures_replace_values = true;
    if (material->textures[TEXTURE_EMISSION].written != NULL) {
        weigh_emission(from, material);
    }
    if (material->textures[TEXTURE_NORMAL].written == NULL) {
        material->values.normal_scale = 1;
    }
}

/* Only 3ds Max's glTF Material has one. It counts from 1. */
static void read_alpha_mode(const surface *from, stagedb_material *values) {
    double mode = from->kind != NULL ? own_number(from, "alphaMode", 0) - 1 : -1;
    if (mode == STAGEDB_ALPHA_OPAQUE || mode == STAGEDB_ALPHA_MASK || mode == STAGEDB_ALPHA_BLEND) {
        values->alpha_mode = (stagedb_alpha_mode)mode;
    }
}

static void read_new_paint(material_reader *reader, const fbx_paint *paint, read_paint *read) {
    static const fbx_element no_material = {0};
    const fbx_document *document = reader->textures.document;
    arena scratch = {0};
    surface from = {reader, &scratch, paint->material != NULL ? paint->material : &no_material,
                    .read = read};
    from.kind = find_shader(&scratch, from.element);
    list_textures(&from, paint);
    const fbx_element *named = from.element;
    if (paint->material != NULL) {
        paint->material->reached = true;
    } else if (from.links.count > 0) {
        named = from.links.items[0].element;
    }
    stagedb_material *values = &from.read->material.values;
    *values =
        material_default(text_repair(reader->result->lasting, fbx_element_name(document, named)));
    read_phong(&from, values);
    if (from.kind != NULL) {
        read_shader(&from, values);
    }
    values->alpha_mode = alpha_mode_for(values->color[3]);
    read_textures(&from);
    read_alpha_mode(&from, values);
    fbx_read_properties(reader->result, from.element, &read->material.properties);
    arena_release(&scratch);
}

uint32_t fbx_material_index(material_reader *reader, const fbx_paint *paint,
                            const char *second_uv_set) {
    static const fbx_paint nothing = {0};
    arena *memory = reader->textures.document->memory;
    if (memcmp(paint, &nothing, sizeof nothing) == 0) {
        return STAGEDB_NONE;
    }
    read_paint *read;
    if (MAP_CLAIM(memory, &reader->paints, MAP_KEY(*paint), &read)) {
        read_new_paint(reader, paint, read);
    }
    model_material material = read->material;
    uintptr_t key[] = {(uintptr_t)read, 0};
    for (int use = 0; use < TEXTURE_USE_COUNT && second_uv_set != NULL; use++) {
        material.textures[use].mapping.uv_set = text_equal(read->uv_sets[use], second_uv_set);
        key[1] |= (uintptr_t)material.textures[use].mapping.uv_set << use;
    }
    uint32_t *index;
    if (MAP_CLAIM(memory, &reader->indexes, MAP_KEY(key), &index)) {
        *index = (uint32_t)reader->result->materials.count;
        ARRAY_PUSH(reader->result->memory, &reader->result->materials, material);
    }
    return *index;
}

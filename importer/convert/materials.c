/* Textures are copied as they are, and named by their contents. */
#include "importer/convert/materials.h"

#include <string.h>

#include "base/program/path.h"

/* A picture's own first bytes are surer than its name, which an embedded one may lack. */
static const char *extension_for(arena *memory, const buffer *picture, const char *written) {
    static const char *const signatures[][2] = {
        {"\x89PNG", "png"}, {"\xff\xd8\xff", "jpg"}, {"DDS ", "dds"}, {"\xabKTX 20", "ktx2"}};
    const size_t longest = 8;
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        if (picture->size > 0 && text_starts_with(picture->bytes, signatures[i][0])) {
            return signatures[i][1];
        }
    }
    const char *extension = text_lower(memory, path_extension(written_name(written)));
    size_t length = strspn(extension, "abcdefghijklmnopqrstuvwxyz0123456789");
    return length > 0 && length <= longest && extension[length] == '\0' ? extension : "bin";
}

static const char *store_texture(const material_converter *converter,
                                 const model_texture *texture) {
    const model *source = converter->source;
    import_job *job = converter->origin.job;
    const buffer *picture = texture->embedded;
    if (picture == NULL) {
        const input_file *file = inputs_search(job, converter->origin.anchor, texture->written);
        if (file->failure != NULL) {
            model_report(source, CODE_TEXTURE_MISSING,
                         "the texture '%s' %s; copy it beside the model, or embed it",
                         texture->written, file->failure);
            return NULL;
        }
        picture = &file->contents;
    }
    return import_add_output(job, ARTIFACT_TEXTURE, picture->bytes, picture->size,
                             extension_for(source->memory, picture, texture->written));
}

static const char *convert_texture(material_converter *converter, const model_material *material,
                                   texture_use use) {
    arena *memory = converter->source->memory;
    const model_texture *texture = &material->textures[use];
    if (texture->written == NULL) {
        return NULL;
    }
    const void *embedded = texture->embedded;
    map_key key = MAP_KEY_NAMED(embedded, texture->written);
    const char **stored;
    if (MAP_CLAIM(memory, &converter->textures, key, &stored)) {
        *stored = store_texture(converter, texture);
    }
    return *stored;
}

static stagedb_texture_mapping sound_mapping(stagedb_texture_mapping mapping) {
    bool is_finite = true, is_stated = false;
    for (int i = 0; i < 6; i++) {
        float *number = &mapping.transform[i / 3][i % 3];
        *number += 0.0F;
        is_finite &= isfinite(*number) != 0;
        is_stated |= *number != 0;
    }
    if (!is_finite || !is_stated) {
        const stagedb_texture_mapping plain = mapping_default();
        memcpy(mapping.transform, plain.transform, sizeof mapping.transform);
    }
    return mapping;
}

/* Only for those that were found: a material that lacks one keeps its own value. */
static void let_textures_through(stagedb_material *values) {
    for (int i = 0; i < 3; i++) {
        values->color[i] = values->color_texture != NULL ? 1 : values->color[i];
        values->emission[i] = values->emission_texture != NULL ? 1 : values->emission[i];
    }
    values->roughness = values->roughness_texture != NULL ? 1 : values->roughness;
    values->metallic = values->metallic_texture != NULL ? 1 : values->metallic;
}

static void note_surface(const model_origin *origin, const model_material *material) {
    import_job *job = origin->job;
    diagnostics problems = {.memory = job->memory};
    ARRAY_PUSH(job->memory, &job->surfaces,
               surface_options_from_properties(job->memory, material->values.name,
                                               material->properties.items,
                                               material->properties.count, &problems));
    import_report_all(job, origin->anchor, &problems);
}

uint32_t material_convert(material_converter *converter, uint32_t material) {
    const model *source = converter->source;
    scene *stage = &converter->origin.job->scene;
    if (material == STAGEDB_NONE) {
        return STAGEDB_NONE;
    }
    if (converter->indexes == NULL) {
        converter->indexes = ARENA_NEW(source->memory, uint32_t, source->materials.count);
    }
    if (converter->indexes[material] == 0) {
        const model_material *read = &source->materials.items[material];
        stagedb_material values = read->values;
        for (texture_use use = 0; use < TEXTURE_USE_COUNT; use++) {
            material_texture texture = {convert_texture(converter, read, use),
                                        sound_mapping(read->textures[use].mapping)};
            material_set_texture(&values, use, texture);
        }
        if (read->textures_replace_values) {
            let_textures_through(&values);
        }
        ARRAY_PUSH(stage->memory, &stage->materials, values);
        note_surface(&converter->origin, read);
        converter->indexes[material] = (uint32_t)stage->materials.count;
    }
    return converter->indexes[material] - 1;
}

/* A texture names its picture, and a video that is linked to it may embed that. */
#include "importer/formats/fbx/textures.h"

#include <string.h>

#include <sodium.h>

enum {
    DEEPEST_MAP = 16,
};

bool fbx_is_texture(const fbx_element *element) {
    return fbx_is(element->record, "Texture") || fbx_is(element->record, "LayeredTexture");
}

/* The relative one if there is one. Textures and videos spell the other differently. */
static const char *path_of(arena *memory, const fbx_element *element) {
    static const char *const names[] = {"RelativeFilename", "FileName", "Filename"};
    for (size_t i = 0; i < COUNT_OF(names) && element != NULL; i++) {
        const char *path = fbx_text(memory, fbx_child(element->record, names[i]), 0);
        if (path[0] != '\0') {
            return path;
        }
    }
    return NULL;
}

static const fbx_record *content_of(const fbx_element *video) {
    const fbx_record *content = video != NULL ? fbx_child(video->record, "Content") : NULL;
    for (uint32_t i = 0; content != NULL && i < content->value_count; i++) {
        if (content->values[i].kind == FBX_TEXT && content->values[i].size > 0) {
            return content;
        }
    }
    return NULL;
}

/* Where several videos have one picture, only one of them embeds it. */
static const fbx_element *video_embedding(texture_reader *reader, const char *path) {
    const fbx_document *document = reader->document;
    for (size_t i = 0; !reader->has_listed && i < document->elements.entries.count; i++) {
        fbx_element *video = document->elements.entries.items[i].value;
        if (fbx_is(video->record, "Video") && content_of(video) != NULL) {
            const char *its_path = path_of(document->memory, video);
            map_put(document->memory, &reader->videos, its_path != NULL ? its_path : "", video);
        }
    }
    reader->has_listed = true;
    return path != NULL ? map_get(&reader->videos, path) : NULL;
}

/* A text file has the picture in base64, in one piece or several. It is empty if it is damaged. */
static buffer decode_content(const texture_reader *reader, const fbx_record *content) {
    size_t capacity = 0;
    for (uint32_t i = 0; i < content->value_count; i++) {
        capacity += content->values[i].size;
    }
    unsigned char *bytes = ARENA_NEW(reader->owner->lasting, unsigned char, capacity + 1);
    size_t size = 0;
    for (uint32_t i = 0; i < content->value_count; i++) {
        const fbx_value *piece = fbx_value_at(content, i, FBX_TEXT);
        size_t added = piece != NULL ? piece->size : 0;
        if (added > 0 && piece->packing == FBX_PLAIN) {
            memcpy(bytes + size, piece->bytes, added);
        } else if (added > 0 && sodium_base642bin(bytes + size, capacity - size, piece->bytes,
                                                  piece->size, " \t\r\n", &added, NULL,
                                                  sodium_base64_VARIANT_ORIGINAL) != 0) {
            return (buffer){0};
        }
        size += added;
    }
    return (buffer){.bytes = (char *)bytes, .size = size};
}

static const buffer *picture_in(texture_reader *reader, const fbx_element *video) {
    buffer *picture;
    if (MAP_CLAIM(reader->owner->lasting, &reader->pictures, FBX_ELEMENT_KEY(video), &picture)) {
        *picture = decode_content(reader, content_of(video));
    }
    return picture->size > 0 ? picture : NULL;
}

/* 3ds Max's OSL and Arnold maps have their path in a property, under the name of their kind. */
static const char *path_in_properties(arena *memory, const fbx_element *texture) {
    for (const fbx_record *property = texture->own.first; property != NULL;
         property = property->next) {
        const char *path = fbx_text(memory, property, fbx_first_value(property));
        if (path[0] != '\0' &&
            text_ends_with(text_lower(memory, fbx_text(memory, property, 0)), "|filename")) {
            return path;
        }
    }
    return NULL;
}

static model_texture find_picture(texture_reader *reader, const fbx_element *texture) {
    arena *memory = reader->owner->memory;
    const fbx_element *video = fbx_linked(texture, "Video", NULL);
    const char *path = path_of(memory, texture);
    path = path != NULL ? path : path_of(memory, video);
    path = path != NULL ? path : path_in_properties(memory, texture);
    video = content_of(video) != NULL ? video : video_embedding(reader, path);
    const buffer *embedded = video != NULL ? picture_in(reader, video) : NULL;
    return (model_texture){.written = path == NULL && embedded != NULL ? "embedded" : path,
                           .embedded = embedded};
}

/* UVs are swapped, scaled, turned and moved. Blender writes the inverses of the scale and the turn,
 * and the turn in radians. */
static stagedb_texture_mapping read_mapping(const fbx_document *document,
                                            const fbx_element *texture) {
    triple scale = fbx_property_triple(texture, "Scaling", 1);
    for (int axis = 0; axis < 3 && document->from_blender; axis++) {
        scale.at[axis] = scale.at[axis] != 0 ? 1 / scale.at[axis] : 1;
    }
    double degrees = fbx_property_triple(texture, "Rotation", 0).at[2] *
                     (document->from_blender ? -180 / M_PI : 1);
    triple scale_pivot = fbx_property_triple(texture, "TextureScalingPivot", 0);
    triple turn_pivot = fbx_property_triple(texture, "TextureRotationPivot", 0);
    affine turn = affine_compose(
        triple_add(fbx_property_triple(texture, "Translation", 0), turn_pivot),
        quaternion_from_degrees((triple){{0, 0, degrees}}, "XYZ"), (triple){{1, 1, 1}});
    triple scaled = triple_subtract(scale_pivot, triple_multiply(scale, scale_pivot));
    vec3 offset = triple_to_vec3(affine_point(&turn, triple_subtract(scaled, turn_pivot)));
    vec3 size = triple_to_vec3(scale);

    stagedb_texture_mapping mapping = mapping_default();
    if (vec3_is_finite(offset) && vec3_is_finite(size)) {
        mapping_place(&mapping, (vec2){offset.x, offset.y}, degrees, (vec2){size.x, size.y});
    }
    for (int row = 0; row < 2 && fbx_property_number(texture, "UVSwap", 0) != 0; row++) {
        float of_u = mapping.transform[row][0];
        mapping.transform[row][0] = mapping.transform[row][1];
        mapping.transform[row][1] = of_u;
    }
    bool clamps_u = fbx_property_number(texture, "WrapModeU", 0) == 1;
    bool clamps_v = fbx_property_number(texture, "WrapModeV", 0) == 1;
    mapping.wrap_u = clamps_u ? STAGEDB_WRAP_CLAMP : STAGEDB_WRAP_REPEAT;
    mapping.wrap_v = clamps_v ? STAGEDB_WRAP_CLAMP : STAGEDB_WRAP_REPEAT;
    return mapping;
}

/* The first layer is the lowest. `count` is set to how many there are. */
static fbx_element *first_source(const fbx_element *element, size_t *count) {
    fbx_element *first = NULL;
    *count = 0;
    for (size_t i = 0; i < element->children.count; i++) {
        fbx_element *source = element->children.items[i].element;
        if (fbx_is_texture(source) && (*count)++ == 0) {
            first = source;
        }
    }
    return first;
}

fbx_texture fbx_read_texture(texture_reader *reader, fbx_element *element) {
    fbx_texture read = {0};
    for (int depth = 0; element != NULL && depth < DEEPEST_MAP; depth++) {
        element->reached = true;
        read.texture = find_picture(reader, element);
        if (read.texture.written != NULL) {
            read.texture.mapping = read_mapping(reader->document, element);
            read.uv_set = fbx_property_text(reader->document->memory, element, "UVSet");
            break;
        }
        size_t source_count = 0;
        element = first_source(element, &source_count);
        read.is_partial |= source_count != 1;
    }
    return read;
}

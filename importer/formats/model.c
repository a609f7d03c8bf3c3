/* What the readers of all formats share. */
#include "importer/formats/model.h"

#include <stdlib.h>
#include <string.h>

const char LOSS_OF_SKIN[] = "is skinned, and skinning is not imported, so it keeps its unposed "
                            "shape; apply the armature, or animate rigid objects instead";
const char LOSS_OF_BLEND_SHAPES[] =
    "has blend shapes, which are not imported, so it keeps one shape; "
    "apply or delete its shape keys";
const char LOSS_OF_LINES[] =
    "has lines or points, which are not imported; give them faces, or delete them";
const char LOSS_OF_NURBS[] = "has a NURBS surface, which is not imported; convert it to polygons";
const char LOSS_OF_ANIMATED_VISIBILITY[] =
    "has animated visibility, which is not imported; move it "
    "away instead, or have the game switch it off";
const char LOSS_OF_UV_SETS[] =
    "has more than two UV sets, and only the first two are imported; delete the others";
const char LOSS_OF_COLOR_SETS[] =
    "has several sets of vertex colours, and only the first is imported; delete the others";

bool contents_have_line(const buffer *contents, const char *prefix) {
    for (const char *found = contents->bytes; (found = strstr(found, prefix)) != NULL; found++) {
        const char *before = found;
        while (before > contents->bytes && (before[-1] == ' ' || before[-1] == '\t')) {
            before--;
        }
        if (before == contents->bytes || before[-1] == '\n' || before[-1] == '\r') {
            return true;
        }
    }
    return false;
}

size_t contents_count_final_zeros(const buffer *contents) {
    size_t count = 0;
    while (count < contents->size && contents->bytes[contents->size - 1 - count] == '\0') {
        count++;
    }
    return count;
}

bool contents_are_lfs_pointer(const buffer *contents) {
    return contents->size > 0 && text_starts_with(contents->bytes, "version https://git-lfs");
}

/* The power 2.4 is a square times its fifth root, which Newton's method finds from the fourth. */
float linear_from_srgb(float encoded) {
    if (!(encoded > 0.04045)) {
        return (float)(encoded / 12.92);
    }
    double base = (encoded + 0.055) / 1.055;
    double root = sqrt(base);
    for (int step = 0; step < 6; step++) {
        root = (4 * root + base * base / (root * root * root * root)) / 5;
    }
    return (float)(base * base * root);
}

model_node model_node_named(const model *owner, const char *name, uint32_t parent) {
    return (model_node){
        .name = name[0] != '\0' ? text_repair(owner->lasting, name) : "Unnamed",
        .parent = parent,
        .local = affine_identity(),
        .geometric = affine_identity(),
        .mesh = STAGEDB_NONE,
        .finest = STAGEDB_NONE,
    };
}

bool model_report(const model *owner, diagnostic_code code, const char *format, ...) {
    arena scratch = {0};
    va_list values;
    va_start(values, format);
    owner->context.report(owner->context.host, code, text_format_list(&scratch, format, values));
    va_end(values);
    arena_release(&scratch);
    return false;
}

const input_file *model_read_file(const model *owner, const char *written) {
    return owner->context.read_file(owner->context.host, written);
}

static bool model_within_limit(const model *owner, uint64_t amount, uint64_t limit,
                               const char *what) {
    return amount <= limit ||
           model_report(owner, CODE_MODEL_TOO_LARGE, PAST_LIMIT_FORMAT, limit, what);
}

bool model_has_room(const model *owner, size_t node_count, size_t depth) {
    const model_context *context = &owner->context;
    return model_within_limit(owner, context->earlier_objects + node_count + 1,
                              context->limits.objects, "objects") &&
           model_within_limit(owner, depth, context->limits.depth, "levels of parents");
}

bool model_has_room_for_triangles(const model *owner, uint64_t count) {
    const model_context *context = &owner->context;
    return model_within_limit(owner, context->earlier_triangles + count, context->limits.triangles,
                              "triangles");
}

bool model_has_room_for_samples(const model *owner, uint64_t count) {
    return count <= MOST_SAMPLES_IN_A_MODEL ||
           model_report(owner, CODE_MODEL_TOO_LARGE,
                        "the takes need more than the limit of %d keys in all; shorten them and "
                        "let them loop, or export fewer",
                        MOST_SAMPLES_IN_A_MODEL);
}

bool model_finish_mesh(const model *owner, mesh_builder *builder, const char *object,
                       scene_mesh *mesh) {
    *mesh = mesh_builder_finish(builder);
    return !builder->has_stray_vertex ||
           model_report(
               owner, CODE_MODEL_NOT_FINITE,
               "'%s' has a vertex whose coordinates are not finite; delete or move that vertex",
               object);
}

uint32_t model_add_mesh(model *result, scene_mesh mesh) {
    if (mesh.triangle_count == 0) {
        return STAGEDB_NONE;
    }
    ARRAY_PUSH(result->memory, &result->meshes, mesh);
    return (uint32_t)result->meshes.count - 1;
}

void model_warn(const model *owner, const char *object, const char *loss) {
    model_report(owner, CODE_NOT_IMPORTED, "'%s' %s", object, loss);
}

void model_warn_of_material(const model *owner, const model_material *material, const char *loss) {
    model_report(owner, CODE_NOT_IMPORTED, "the material '%s' %s", material->values.name, loss);
}

bool model_take_opacity_texture(const model *owner, model_material *material, const char *written) {
    bool is_in_color =
        written != NULL && text_equal(written, material->textures[TEXTURE_COLOR].written);
    if (is_in_color) {
        material->values.alpha_mode = STAGEDB_ALPHA_BLEND;
    } else if (written != NULL) {
        model_warn_of_material(owner, material,
                               "has an opacity texture of its own, which is not "
                               "imported; put it in the alpha of the colour texture");
    }
    return is_in_color;
}

bool model_damaged(const model *owner, const char *detail) {
    return model_report(owner, CODE_MODEL_DAMAGED, "the model is damaged (%s); export it again",
                        detail);
}

bool model_incomplete(const model *owner, const buffer *contents) {
    /* Whole files have runs of zeros too, of which an FBX footer's is the longest. */
    const size_t longest_ordinary_run = 128;
    size_t zeros = contents_count_final_zeros(contents);
    if (zeros > longest_ordinary_run || zeros == contents->size) {
        return model_report(owner, CODE_MODEL_ZERO_PADDED,
                            "the file is padded with zeros in place of its last %zu bytes, as "
                            "after a crash or an unfinished download; export or copy it again",
                            zeros);
    }
    return model_report(owner, CODE_MODEL_TRUNCATED,
                        "the file is cut short after %zu bytes; export or copy it again",
                        contents->size);
}

stagedb_property model_text_property(const model *owner, const char *name, const char *text) {
    arena *memory = owner->lasting;
    return (stagedb_property){.name = text_repair(memory, name), .text = text_repair(memory, text)};
}

stagedb_property model_number_property(const model *owner, const char *name,
                                       stagedb_property_type type, triple numbers) {
    arena *memory = owner->memory;
    const double *at = numbers.at;
    const char *text = double_text(memory, at[0]);
    if (type == STAGEDB_PROPERTY_BOOLEAN) {
        numbers.at[0] = at[0] != 0;
        text = at[0] != 0 ? "true" : "false";
    } else if (type == STAGEDB_PROPERTY_VECTOR) {
        text = text_format(memory, "%s, %s, %s", text, double_text(memory, at[1]),
                           double_text(memory, at[2]));
    }
    stagedb_property property = model_text_property(owner, name, text);
    if (isfinite(at[0]) && isfinite(at[1]) && isfinite(at[2])) {
        property.type = type;
        memcpy(property.numbers, at, sizeof property.numbers);
    }
    return property;
}

stagedb_property model_spelled_property(const model *owner, const char *name, const char *number) {
    stagedb_property property = model_number_property(owner, name, STAGEDB_PROPERTY_NUMBER,
                                                      (triple){{strtod(number, NULL)}});
    if (number[0] != '0' && number[strspn(number, "-0123456789")] == '\0') {
        property.text = text_copy(owner->lasting, number);
    }
    return property;
}

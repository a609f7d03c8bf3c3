/* Reads an FBX file, of version 6 or 7, binary or text, and walks the tree of its objects. */
#include "importer/formats/fbx/instances.h"
#include "importer/formats/fbx/reading.h"

enum {
    MOST_REPEATED = 1 << 22,
};

typedef struct tree {
    model *result;
    const fbx_document *document;
    instancer meshes;
    ARRAY(fbx_node) sources; /* one for each of the model's nodes */
    uint64_t repeated_count;
} tree;

static bool parse(const model *owner, arena *memory, const buffer *contents, fbx_record *root) {
    fbx_outcome outcome = text_starts_with(contents->bytes, "Kaydara FBX Binary")
                              ? fbx_parse_binary(memory, contents, root)
                              : fbx_parse_text(memory, contents, root);
    const fbx_record *header = fbx_child(root, "FBXHeaderExtension");
    int64_t version = fbx_integer(fbx_child(header, "FBXVersion"), 0, 0);
    if (version >= 1000 && version < 6000) {
        return model_report(owner, CODE_MODEL_UNSUPPORTED,
                            "this is FBX %d.%d, which cannot be read; export it as FBX 6.1 (2006) "
                            "or later",
                            (int)(version / 1000), (int)(version / 100 % 10));
    }
    if (outcome == FBX_INCOMPLETE) {
        return model_incomplete(owner, contents);
    }
    return outcome == FBX_WHOLE || model_damaged(owner, "its records do not fit together");
}

static bool read_frame(model *result, const fbx_document *document) {
    static const char *const names[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    const fbx_element *settings = &document->settings;
    double metres = fbx_property_number(settings, "UnitScaleFactor", 1) / 100;
    result->to_godot = (affine){0};
    for (int row = 0; row < 3; row++) {
        double axis = fbx_property_number(settings, names[row][0], row);
        double sign = fbx_property_number(settings, names[row][1], 1) < 0 ? -1 : 1;
        if (axis == 0 || axis == 1 || axis == 2) {
            result->to_godot.axes[(int)axis].at[row] = sign * metres;
        }
    }
    result->from_blender = document->from_blender;
    result->modelled_z_up =
        result->from_blender || fbx_property_number(settings, "OriginalUpAxis", -1) == 2;

    bool usable = metres > 0 && isfinite(metres) && affine_determinant(result->to_godot) != 0;
    return usable || result->context.space_is_stated ||
           model_report(result, CODE_MODEL_DAMAGED,
                        "the model's axes or unit make no sense; export it again, or state its "
                        "`space` in the config");
}

/* FBX's cameras look along X and its lights along -Y, so Blender turns its own to match. It leaves
 * their children as they were, so only undoing that puts those where they were seen. */
static void turn_back_camera_or_light(const fbx_element *object, rig *rest) {
    rest->parts[RIG_POST_ROTATION].at[fbx_element_is(object, "Model", "Camera") ? 1 : 0] = 90;
    rest->has_rotation_space = true;
}

static bool add_node(tree *file, const fbx_element *object, uint32_t parent) {
    model *result = file->result;
    rig_scales above = parent != STAGEDB_NONE ? file->sources.items[parent].scales : RIG_UNSCALED;
    fbx_node source = {.element = object, .rest = rig_read(object)};
    source.scales = rig_scales_under(&source.rest, above);

    model_node node = model_node_named(result, fbx_element_name(file->document, object), parent);
    node.is_camera_or_light =
        fbx_element_is(object, "Model", "Camera") || fbx_element_is(object, "Model", "Light");
    if (node.is_camera_or_light && result->from_blender) {
        turn_back_camera_or_light(object, &source.rest);
    }
    node.local = rig_evaluate(&source.rest, rig_turn(&source.rest), above).local;
    node.geometric = rig_geometric_transform(object);
    /* Outside Blender, hiding an object hides its children. */
    node.hidden =
        object->is_in_hidden_layer || fbx_property_number(object, "Visibility", 1) == 0 ||
        (!result->from_blender && parent != STAGEDB_NONE && result->nodes.items[parent].hidden);
    fbx_read_properties(result, object, &node.properties);
    if (!instancer_attach(&file->meshes, object, &node)) {
        return false;
    }
    ARRAY_PUSH(file->document->memory, &file->sources, source);
    ARRAY_PUSH(result->memory, &result->nodes, node);
    return true;
}

/* MotionBuilder's handles for inverse kinematics are no part of the scene. */
static bool is_object(const fbx_element *element) {
    return fbx_element_is(element, "Model", NULL) &&
           !fbx_element_is(element, "Model", "IKEffector") &&
           !fbx_element_is(element, "Model", "FKEffector");
}

static bool is_child_object(const fbx_link *link) {
    return link->property == NULL && is_object(link->element);
}

/* An object with several parents appears under each, so a small file can stand for a vast tree.
 * This finds that out without building it. */
static bool tree_fits(const model *result, fbx_element *object, size_t depth) {
    if (object->tree_size > 0) {
        return true;
    }
    uint64_t size = depth > 0;
    for (size_t i = 0; i < object->children.count; i++) {
        const fbx_link *link = &object->children.items[i];
        if (!is_child_object(link)) {
            continue;
        }
        if (!model_has_room(result, 0, depth + 1) || !tree_fits(result, link->element, depth + 1) ||
            !model_has_room(result, (size += link->element->tree_size) - 1, 1)) {
            return false;
        }
    }
    object->tree_size = size;
    return true;
}

/* Each further appearance of an object goes through its properties and links again. */
static bool can_repeat(tree *file, const fbx_element *object) {
    file->repeated_count += object->own.count + object->children.count;
    return file->repeated_count <= MOST_REPEATED ||
           model_report(file->result, CODE_MODEL_TOO_LARGE,
                        "objects with several parents repeat more than the limit of %d properties "
                        "and connections; give each object one parent",
                        MOST_REPEATED);
}

/* The children of a LOD group are its levels of detail, from the finest. */
static bool add_children(tree *file, const fbx_element *object, uint32_t index, size_t depth) {
    model *result = file->result;
    bool has_levels = fbx_element_is(object, "Model", "LodGroup") ||
                      fbx_linked(object, "NodeAttribute", "LodGroup") != NULL;
    uint32_t first = (uint32_t)result->nodes.count;
    uint32_t child_count = 0;
    for (size_t i = 0; i < object->children.count; i++) {
        const fbx_link *link = &object->children.items[i];
        uint32_t child = (uint32_t)result->nodes.count;
        if (!is_child_object(link)) {
            continue;
        }
        if (link->element->reached && !can_repeat(file, link->element)) {
            return false;
        }
        link->element->reached = true;
        if (!model_has_room(result, child, depth + 1) || !add_node(file, link->element, index) ||
            !add_children(file, link->element, child, depth + 1)) {
            return false;
        }
        if (has_levels && child_count++ > 0) {
            result->nodes.items[child].detail_level = child_count - 1;
            result->nodes.items[child].finest = first;
        }
    }
    return true;
}

static bool read_document(model *result, const fbx_document *document) {
    tree file = {
        .result = result, .document = document, .meshes = instancer_start(result, document)};
    curve_source curves = {.owner = result, .document = document};
    return read_frame(result, document) && tree_fits(result, document->scene, 0) &&
           add_children(&file, document->scene, STAGEDB_NONE, 0) &&
           fbx_sample_takes(result, &curves, file.sources.items) && fbx_warn_of_losses(&curves);
}

static bool read_fbx(model *result, const buffer *contents) {
    arena scratch = {0};
    fbx_record root = {0};
    bool good = parse(result, &scratch, contents, &root);
    if (good) {
        fbx_document document = fbx_document_index(&scratch, &root);
        good = read_document(result, &document);
    }
    arena_release(&scratch);
    return good;
}

static bool is_fbx(const buffer *contents) {
    return text_starts_with(contents->bytes, "Kaydara FBX") ||
           text_starts_with(contents->bytes, "; FBX") ||
           contents_have_line(contents, "FBXHeaderExtension:");
}

const model_reader fbx_reader = {.knows = is_fbx, .read = read_fbx};

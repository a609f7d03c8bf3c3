/* Walks the scene, and only once all of it is known to be within the limits makes its meshes. */
#include "importer/formats/gltf/reading.h"

#define INSTANCING "EXT_mesh_gpu_instancing"

typedef struct walker {
    gltf_document *file;
    ARRAY(const json_t *) sources; /* for each of the model's nodes, that whose mesh it shows */
    uint64_t triangle_count;
} walker;

/* What a node takes from those above it. */
typedef struct ancestry {
    uint32_t parent;
    size_t depth;
    double scale;
    bool hidden;
    bool is_in_level;
} ancestry;

static const node_parts UNMOVED = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};

/* In single precision and in this order, since gameplay hashes hold the result's very bits. A
 * rotation whose length is off by more than rounding is mended first. */
static affine compose(node_parts parts) {
    const float *q = parts.rotation;
    quaternion turn = {q[0], q[1], q[2], q[3]};
    if (fabs(quaternion_dot(turn, turn) - 1) > 1e-3) {
        turn = quaternion_normalize(turn);
    }
    float x = (float)turn.x, y = (float)turn.y, z = (float)turn.z, w = (float)turn.w;
    const float axes[3][3] = {
        {1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
        {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
        {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)},
    };
    affine matrix;
    for (int axis = 0; axis < 3; axis++) {
        for (int row = 0; row < 3; row++) {
            matrix.axes[axis].at[row] = axes[axis][row] * parts.scale[axis];
        }
        matrix.origin.at[axis] = parts.translation[axis];
    }
    return matrix;
}

static bool read_matrix(gltf_document *file, const json_t *node, affine *matrix) {
    float columns[16];
    if (!gltf_numbers(file, node, "matrix", columns, COUNT_OF(columns))) {
        return false;
    }
    for (int row = 0; row < 3; row++) {
        for (int axis = 0; axis < 3; axis++) {
            matrix->axes[axis].at[row] = columns[4 * axis + row];
        }
        matrix->origin.at[row] = columns[12 + row];
    }
    return true;
}

/* glTF forbids animating a node that has a matrix, but exporters do it. */
static node_parts decompose(affine matrix) {
    node_parts parts;
    double sign = affine_determinant(matrix) < 0 ? -1 : 1;
    for (int axis = 0; axis < 3; axis++) {
        parts.translation[axis] = (float)matrix.origin.at[axis];
        parts.scale[axis] = (float)(sign * triple_length(matrix.axes[axis]));
        matrix.axes[axis] = triple_scale(triple_normalize(matrix.axes[axis]), sign);
    }
    quaternion turn = quaternion_from_axes(matrix.axes);
    memcpy(parts.rotation, (float[]){(float)turn.x, (float)turn.y, (float)turn.z, (float)turn.w},
           sizeof parts.rotation);
    return parts;
}

node_parts gltf_node_parts(gltf_document *file, const json_t *node) {
    affine matrix;
    if (read_matrix(file, node, &matrix)) {
        return decompose(matrix);
    }
    node_parts parts = UNMOVED;
    gltf_numbers(file, node, "translation", parts.translation, 3);
    gltf_numbers(file, node, "rotation", parts.rotation, 4);
    gltf_numbers(file, node, "scale", parts.scale, 3);
    return parts;
}

/* Its own extras, then its mesh's. */
static property_list read_properties(gltf_document *file, const json_t *source) {
    property_list properties = {0};
    gltf_read_extras(file, source, &properties);
    gltf_read_extras(file, gltf_link(file, source, "mesh", "meshes"), &properties);
    return properties;
}

/* Objects share names and properties in the file, and each has its own in the stage. */
static bool has_room_for(walker *walk, const model_node *node, const json_t *source,
                         uint64_t copies, size_t depth) {
    const size_t bytes_per_property = 256;
    gltf_document *file = walk->file;
    size_t size = strlen(node->name);
    for (size_t i = 0; i < node->properties.count; i++) {
        size += bytes_per_property + strlen(node->properties.items[i].name) +
                strlen(node->properties.items[i].text);
    }
    uint64_t triangles = gltf_count_triangles(file, source);
    walk->triangle_count += copies * (triangles < UINT32_MAX ? triangles : UINT32_MAX);
    file->failed = file->failed ||
                   !model_has_room(file->result, file->result->nodes.count + copies - 1, depth) ||
                   !model_has_room_for_triangles(file->result, walk->triangle_count);
    return gltf_may_unpack(file, copies, size);
}

static uint32_t push_node(walker *walk, model_node node, const json_t *shown) {
    model *result = walk->file->result;
    ARRAY_PUSH(result->memory, &result->nodes, node);
    ARRAY_PUSH(&walk->file->scratch, &walk->sources, shown);
    return (uint32_t)result->nodes.count - 1;
}

/* The instances take the node's name and properties, so that those mean what they would without
 * instancing. What moves them all keeps only how it loops. */
static model_node holder_of_instances(const model *owner, model_node node) {
    property_list all = node.properties;
    node.name = text_format(owner->lasting, "%s (instances)", node.name);
    node.properties = (property_list){0};
    for (size_t i = 0; i < all.count; i++) {
        if (text_equal(all.items[i].name, "loop")) {
            ARRAY_PUSH(owner->memory, &node.properties, all.items[i]);
        }
    }
    return node;
}

static uint32_t count_instances(gltf_document *file, json_t *attributes) {
    const json_t *first = json_object_iter_value(json_object_iter(attributes));
    return gltf_whole(file, gltf_item(file, "accessors", first), "count", 0);
}

static void add_instances(walker *walk, const json_t *source, model_node instance, size_t depth) {
    gltf_document *file = walk->file;
    json_t *attributes = json_object_get(gltf_extension(source, INSTANCING), "attributes");
    uint32_t count = count_instances(file, attributes);
    if (!has_room_for(walk, &instance, source, count, depth)) {
        return;
    }
    const accessor rows[] = {accessor_open(file, attributes, "TRANSLATION", 3),
                             accessor_open(file, attributes, "ROTATION", 4),
                             accessor_open(file, attributes, "SCALE", 3)};
    for (uint32_t i = 0; i < count && !file->failed; i++) {
        node_parts parts = UNMOVED;
        float *const numbers[] = {parts.translation, parts.rotation, parts.scale};
        for (size_t part = 0; part < COUNT_OF(rows); part++) {
            if (i < rows[part].count) {
                accessor_read(&rows[part], i, numbers[part],
                              numbers[part] == parts.rotation ? 4 : 3);
            } else if (rows[part].bytes != NULL) {
                gltf_damaged(file, "the instances of '%s' are of no one number", instance.name);
            }
        }
        instance.local = compose(parts);
        push_node(walk, instance, source);
    }
    if (json_object_get(attributes, "_COLOR_0") != NULL) {
        model_report(
            file->result, CODE_NOT_IMPORTED,
            "the colours of the instances of '%s' are not imported; give each colour a material",
            instance.name);
    }
}

static model_node describe_node(gltf_document *file, const json_t *index, const json_t *source,
                                ancestry above) {
    const char *name = gltf_text(source, "name");
    if (name == NULL || name[0] == '\0') {
        name = text_format(&file->scratch, "nodes[%.0f]", json_number_value(index));
    }
    model_node node = model_node_named(file->result, name, above.parent);
    if (!read_matrix(file, source, &node.local)) {
        node.local = compose(gltf_node_parts(file, source));
    }
    node.hidden =
        above.hidden ||
        json_is_false(json_object_get(gltf_extension(source, "KHR_node_visibility"), "visible"));
    node.is_camera_or_light = json_object_get(source, "camera") != NULL ||
                              gltf_extension(source, "KHR_lights_punctual") != NULL;
    node.properties = read_properties(file, source);
    gltf_warn_of_extensions(file, source, node.name);
    if (json_object_get(source, "skin") != NULL) {
        model_warn(file->result, node.name, LOSS_OF_SKIN);
    }
    return node;
}

static void add_nodes(walker *walk, const json_t *indices, ancestry above);

/* Gives its index in the model, unless there is a fault. */
static uint32_t add_node(walker *walk, const json_t *index, ancestry above) {
    gltf_document *file = walk->file;
    const json_t *source = gltf_item(file, "nodes", index);
    if (source == NULL) {
        return STAGEDB_NONE;
    }
    placed_node *placed = gltf_placed(file, source);
    if (placed->places.count > 0 && !above.is_in_level) {
        gltf_damaged(file, "a node has two parents, or is its own ancestor");
    }
    model_node node = describe_node(file, index, source, above);
    bool is_instanced =
        json_object_get(source, "mesh") != NULL &&
        json_object_size(json_object_get(gltf_extension(source, INSTANCING), "attributes")) > 0;
    const json_t *shown = is_instanced ? NULL : source;
    if (!has_room_for(walk, &node, shown, 1, above.depth)) {
        return STAGEDB_NONE;
    }
    uint32_t place =
        push_node(walk, is_instanced ? holder_of_instances(file->result, node) : node, shown);
    ARRAY_PUSH(&file->scratch, &placed->places, place);
    placed->outer_scale = fmax(placed->outer_scale, above.scale);

    ancestry within = {place, above.depth + 1, above.scale * affine_largest_scale(node.local),
                       node.hidden, above.is_in_level};
    if (is_instanced) {
        node.parent = place;
        add_instances(walk, source, node, within.depth);
    }
    add_nodes(walk, json_object_get(source, "children"), within);
    return place;
}

static const json_t *levels_of(const json_t *node) {
    return json_object_get(gltf_extension(node, "MSFT_lod"), "ids");
}

/* A coarser level stands in its node's place, under the same parent. */
static void add_levels(walker *walk, const json_t *source, uint32_t finest, ancestry above) {
    above.is_in_level = true;
    for (uint32_t i = 0; i < json_array_size(levels_of(source)) && !walk->file->failed; i++) {
        uint32_t level = add_node(walk, json_array_get(levels_of(source), i), above);
        if (level != STAGEDB_NONE) {
            walk->file->result->nodes.items[level].detail_level = i + 1;
            walk->file->result->nodes.items[level].finest = finest;
        }
    }
}

/* Some exporters list the coarser levels in the tree as well. */
static void add_nodes(walker *walk, const json_t *indices, ancestry above) {
    gltf_document *file = walk->file;
    gltf_may_unpack(file, json_array_size(indices), sizeof(uint64_t));
    for (size_t i = 0; i < json_array_size(indices) && !file->failed; i++) {
        const json_t *source = gltf_item(file, "nodes", json_array_get(indices, i));
        if (source != NULL && !gltf_placed(file, source)->is_level) {
            add_levels(walk, source, add_node(walk, json_array_get(indices, i), above), above);
        }
    }
}

static void note_relations(gltf_document *file) {
    const json_t *nodes = json_object_get(file->root, "nodes");
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *node = json_array_get(nodes, i);
        const json_t *children = json_object_get(node, "children");
        for (size_t at = 0; at < json_array_size(children); at++) {
            const json_t *child = gltf_item(file, "nodes", json_array_get(children, at));
            if (child != NULL) {
                gltf_placed(file, child)->is_child = true;
            }
        }
        for (size_t at = 0; at < json_array_size(levels_of(node)); at++) {
            const json_t *level = gltf_item(file, "nodes", json_array_get(levels_of(node), at));
            if (level != NULL && level != node) {
                gltf_placed(file, level)->is_level = true;
            }
        }
    }
}

/* Those of the scene that the file shows, or else of its first, or else all that have no parent. */
static json_t *list_roots(gltf_document *file) {
    const json_t *shown = gltf_link(file, file->root, "scene", "scenes");
    shown = shown != NULL ? shown : json_array_get(json_object_get(file->root, "scenes"), 0);
    if (shown != NULL) {
        gltf_warn_of_extensions(
            file, shown, gltf_text(shown, "name") != NULL ? gltf_text(shown, "name") : "scene");
        return json_incref(json_object_get(shown, "nodes"));
    }
    json_t *roots = json_array();
    const json_t *nodes = json_object_get(file->root, "nodes");
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *node = json_array_get(nodes, i);
        if (json_is_object(node) && !gltf_placed(file, node)->is_child &&
            json_array_append_new(roots, json_integer((json_int_t)i)) != 0) {
            memory_exhausted();
        }
    }
    return roots;
}

static void warn_of_other_scenes(gltf_document *file) {
    const json_t *scenes = json_object_get(file->root, "scenes");
    for (size_t i = 0; i < json_array_size(scenes); i++) {
        const json_t *roots = json_object_get(json_array_get(scenes, i), "nodes");
        bool is_left_out = false;
        for (size_t at = 0; at < json_array_size(roots); at++) {
            const json_t *root = gltf_item(file, "nodes", json_array_get(roots, at));
            is_left_out |= root != NULL && gltf_placed(file, root)->places.count == 0 &&
                           !gltf_placed(file, root)->is_level;
        }
        const char *name = gltf_text(json_array_get(scenes, i), "name");
        if (is_left_out) {
            model_report(file->result, CODE_NOT_IMPORTED,
                         "the scene '%s' is left out, since a stage is the one scene that its "
                         "model shows; export each scene to a file of its own",
                         name != NULL ? name : text_format(&file->scratch, "scenes[%zu]", i));
        }
    }
}

static void add_meshes(const walker *walk) {
    gltf_document *file = walk->file;
    for (size_t i = 0; i < walk->sources.count && !file->failed; i++) {
        model_node *node = &file->result->nodes.items[i];
        bool is_next_instance = i > 0 && walk->sources.items[i] == walk->sources.items[i - 1];
        node->mesh = is_next_instance ? node[-1].mesh
                                      : gltf_read_mesh(file, walk->sources.items[i], node->name);
    }
}

bool gltf_read_scene(gltf_document *file) {
    walker walk = {.file = file};
    note_relations(file);
    json_t *roots = list_roots(file);
    add_nodes(&walk, roots, (ancestry){.parent = STAGEDB_NONE, .depth = 1, .scale = 1});
    json_decref(roots);
    add_meshes(&walk);
    if (!file->failed) {
        warn_of_other_scenes(file);
    }
    return !file->failed;
}

/* Makes one welded mesh of triangles from a glTF mesh's primitives. */
#include "importer/formats/gltf/reading.h"

#include "importer/formats/gltf/draco.h"

#define DRACO "KHR_draco_mesh_compression"

/* Those below are points and lines. */
enum {
    MODE_TRIANGLES = 4,
    MODE_STRIP = 5,
    MODE_FAN = 6,
};

/* One stream of a morph target, at the weight that it has at rest. */
typedef struct displacement {
    vertex_stream stream;
    accessor offsets;
    float weight;
} displacement;

typedef struct primitive {
    uint32_t mode;
    accessor indices; /* without bytes where the vertices come in order */
    accessor streams[STREAM_COUNT];
    ARRAY(displacement) displacements;
    uint32_t material;
} primitive;

typedef struct made_mesh {
    bool is_counted, is_read;
    uint64_t triangle_count;
    bool has_lines, has_targets;
    uint32_t index;
} made_mesh;

static uint32_t triangles_among(uint32_t mode, uint32_t corners) {
    if (mode == MODE_STRIP || mode == MODE_FAN) {
        return corners > 2 ? corners - 2 : 0;
    }
    return mode == MODE_TRIANGLES ? corners / 3 : 0;
}

static buffer draco_data(gltf_document *file, const json_t *compression) {
    return gltf_view(file, gltf_link(file, compression, "bufferView", "bufferViews"));
}

/* A primitive without positions is not drawn. */
static uint32_t count_primitive(gltf_document *file, const json_t *source) {
    const json_t *positions =
        gltf_link(file, json_object_get(source, "attributes"), "POSITION", "accessors");
    uint32_t mode = gltf_whole(file, source, "mode", MODE_TRIANGLES);
    if (mode > MODE_FAN) {
        gltf_damaged(file, "a primitive has no known mode");
    }
    if (positions == NULL || mode < MODE_TRIANGLES) {
        return 0;
    }
    if (gltf_extension(source, DRACO) != NULL) {
        buffer data = draco_data(file, gltf_extension(source, DRACO));
        draco_counts counts = {0};
        if (file->failed || !draco_peek(data.bytes, data.size, &counts)) {
            gltf_damaged(file, "its Draco compression cannot be undone");
        }
        return counts.triangles;
    }
    const json_t *indices = gltf_link(file, source, "indices", "accessors");
    return triangles_among(mode,
                           gltf_whole(file, indices != NULL ? indices : positions, "count", 0));
}

static made_mesh *survey_mesh(gltf_document *file, const json_t *mesh) {
    made_mesh *made = gltf_made_of(file, mesh, sizeof *made);
    const json_t *primitives = json_object_get(mesh, "primitives");
    for (size_t i = 0; !made->is_counted && i < json_array_size(primitives); i++) {
        const json_t *source = json_array_get(primitives, i);
        made->triangle_count += count_primitive(file, source);
        made->has_lines |= gltf_whole(file, source, "mode", MODE_TRIANGLES) < MODE_TRIANGLES;
        made->has_targets |= json_array_size(json_object_get(source, "targets")) > 0;
    }
    made->is_counted = true;
    return made;
}

uint64_t gltf_count_triangles(gltf_document *file, const json_t *node) {
    const json_t *mesh = gltf_link(file, node, "mesh", "meshes");
    return mesh != NULL ? survey_mesh(file, mesh)->triangle_count : 0;
}

/* Colours may leave out their opacity. */
static uint32_t least_width(vertex_stream stream) {
    return stream_formats[stream].kind == KIND_COLOR ? 3 : (uint32_t)stream_formats[stream].width;
}

static bool copy_draco_streams(gltf_document *file, const json_t *source, const draco_mesh *decoded,
                               uint32_t vertex_count, primitive *part) {
    const json_t *ids = json_object_get(gltf_extension(source, DRACO), "attributes");
    for (vertex_stream stream = 0; stream < STREAM_COUNT; stream++) {
        const char *name = stream_formats[stream].gltf_name;
        const json_t *record =
            gltf_link(file, json_object_get(source, "attributes"), name, "accessors");
        if (record == NULL || json_object_get(ids, name) == NULL) {
            continue;
        }
        accessor rows = accessor_describe(file, record);
        size_t stride = rows.width * sizeof(float);
        if (rows.width < least_width(stream) || !gltf_may_unpack(file, vertex_count, stride)) {
            return false;
        }
        float *numbers = arena_allocate(&file->scratch, vertex_count, stride);
        if (!draco_copy_attribute(decoded, gltf_whole(file, ids, name, 0), rows.width, numbers)) {
            return false;
        }
        part->streams[stream] = (accessor){
            (const char *)numbers, stride, vertex_count, rows.width, COMPONENT_FLOAT, rows.unit};
    }
    return true;
}

static void unpack_draco(gltf_document *file, const json_t *source, primitive *part) {
    buffer data = draco_data(file, gltf_extension(source, DRACO));
    draco_counts claimed = {0};
    draco_counts counts = {0};
    bool may_decode = draco_peek(data.bytes, data.size, &claimed) &&
                      gltf_may_unpack(file, claimed.vertices, sizeof(vec3));
    draco_mesh *decoded = may_decode ? draco_open(data.bytes, data.size, &counts) : NULL;
    if (decoded != NULL && counts.triangles <= claimed.triangles &&
        copy_draco_streams(file, source, decoded, counts.vertices, part)) {
        uint32_t *indices = ARENA_NEW(&file->scratch, uint32_t, 3 * (size_t)counts.triangles);
        draco_copy_indices(decoded, indices);
        part->indices = (accessor){
            (const char *)indices, sizeof *indices, 3 * counts.triangles, 1, COMPONENT_UINT32, 0};
        part->mode = MODE_TRIANGLES;
    } else {
        gltf_damaged(file, "its Draco compression cannot be undone");
    }
    draco_close(decoded);
}

static void open_targets(gltf_document *file, const json_t *targets, const json_t *weights,
                         primitive *part) {
    size_t corners =
        part->indices.bytes != NULL ? part->indices.count : part->streams[STREAM_POSITIONS].count;
    for (size_t i = 0; i < json_array_size(targets) && i < json_array_size(weights); i++) {
        double weight = json_number_value(json_array_get(weights, i));
        for (vertex_stream stream = 0; stream < STREAM_COUNT && weight != 0; stream++) {
            accessor offsets = accessor_open(file, json_array_get(targets, i),
                                             stream_formats[stream].gltf_name, 2);
            if (offsets.bytes == NULL || !gltf_may_unpack(file, corners, stream_stride(stream))) {
                continue;
            }
            if (offsets.count < part->streams[STREAM_POSITIONS].count) {
                gltf_damaged(file, "a morph target has fewer vertices than its mesh");
            }
            ARRAY_PUSH(&file->scratch, &part->displacements,
                       (displacement){stream, offsets, (float)weight});
        }
    }
}

static primitive open_primitive(gltf_document *file, const json_t *source, const json_t *weights) {
    primitive part = {.mode = gltf_whole(file, source, "mode", MODE_TRIANGLES),
                      .material = gltf_read_material(file, json_object_get(source, "material"))};
    if (gltf_extension(source, DRACO) != NULL) {
        unpack_draco(file, source, &part);
    } else {
        part.indices = accessor_open(file, source, "indices", 1);
    }
    if (part.indices.bytes != NULL && !accessor_is_unsigned(&part.indices)) {
        gltf_damaged(file, "a primitive's indices are not unsigned integers");
    }
    for (vertex_stream stream = 0; stream < STREAM_COUNT; stream++) {
        accessor *rows = &part.streams[stream];
        if (rows->bytes == NULL) {
            *rows = accessor_open(file, json_object_get(source, "attributes"),
                                  stream_formats[stream].gltf_name, least_width(stream));
        }
        if (rows->bytes != NULL && rows->count < part.streams[STREAM_POSITIONS].count) {
            gltf_damaged(file, "a primitive has fewer of %s than positions",
                         stream_formats[stream].gltf_name);
        }
    }
    /* Tangents go with their normals, and without those the faces are flat. */
    if (part.streams[STREAM_NORMALS].bytes == NULL) {
        part.streams[STREAM_TANGENTS] = (accessor){0};
    }
    open_targets(file, json_object_get(source, "targets"), weights, &part);
    return part;
}

static mesh_vertex read_vertex(const primitive *part, uint32_t index) {
    mesh_vertex vertex = mesh_vertex_at((vec3){0, 0, 0});
    for (vertex_stream stream = 0; stream < STREAM_COUNT; stream++) {
        if (part->streams[stream].bytes != NULL) {
            accessor_read(&part->streams[stream], index, vertex_value(&vertex, stream),
                          stream_formats[stream].width);
        }
    }
    for (size_t i = 0; i < part->displacements.count; i++) {
        const displacement *moved = &part->displacements.items[i];
        float offset[4] = {0};
        accessor_read(&moved->offsets, index, offset, COUNT_OF(offset));
        for (size_t axis = 0; axis < stream_formats[moved->stream].width; axis++) {
            vertex_value(&vertex, moved->stream)[axis] += moved->weight * offset[axis];
        }
    }
    /* glTF's pictures start at their upper edge. */
    for (vertex_stream stream = 0; stream < STREAM_COUNT; stream++) {
        if (stream_formats[stream].kind == KIND_UV && part->streams[stream].bytes != NULL) {
            float *uv = vertex_value(&vertex, stream);
            uv[1] = 1 - uv[1];
        }
    }
    return vertex;
}

/* Where a triangle's corner is among its primitive's. Every other triangle of a strip is wound the
 * other way. */
static uint32_t corner_place(uint32_t mode, uint32_t triangle, uint32_t corner) {
    if (mode == MODE_FAN) {
        return corner == 0 ? 0 : triangle + corner;
    }
    if (mode == MODE_STRIP) {
        return triangle + (triangle % 2 == 1 && corner < 2 ? 1 - corner : corner);
    }
    return 3 * triangle + corner;
}

static void add_triangles(gltf_document *file, const primitive *part, const char *object,
                          mesh_builder *builder) {
    uint32_t vertex_count = part->streams[STREAM_POSITIONS].count;
    bool is_indexed = part->indices.bytes != NULL;
    uint32_t count = triangles_among(part->mode, is_indexed ? part->indices.count : vertex_count);
    for (uint32_t triangle = 0; triangle < count; triangle++) {
        mesh_vertex corners[3];
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t place = corner_place(part->mode, triangle, i);
            uint32_t index = is_indexed ? accessor_index(&part->indices, place) : place;
            if (index >= vertex_count) {
                gltf_damaged(file, "a face of '%s' has a vertex that does not exist", object);
                return;
            }
            corners[i] = read_vertex(part, index);
        }
        mesh_builder_add(builder, corners, 3, part->material);
    }
}

static void warn_of_primitive(const gltf_document *file, const json_t *source, const char *object) {
    const json_t *attributes = json_object_get(source, "attributes");
    if (json_object_get(attributes, "TEXCOORD_2") != NULL) {
        model_warn(file->result, object, LOSS_OF_UV_SETS);
    }
    if (json_object_get(attributes, "COLOR_1") != NULL) {
        model_warn(file->result, object, LOSS_OF_COLOR_SETS);
    }
    gltf_warn_of_extensions(file, source, object);
}

static uint32_t build_mesh(gltf_document *file, const json_t *mesh, const json_t *weights,
                           const char *object) {
    const json_t *primitives = json_object_get(mesh, "primitives");
    ARRAY(primitive) parts = {0};
    mesh_streams streams = {0};
    for (size_t i = 0; i < json_array_size(primitives) && !file->failed; i++) {
        const json_t *source = json_array_get(primitives, i);
        if (count_primitive(file, source) > 0) {
            primitive part = open_primitive(file, source, weights);
            for (vertex_stream stream = 0; stream < STREAM_COUNT; stream++) {
                streams.has[stream] |= part.streams[stream].bytes != NULL;
            }
            warn_of_primitive(file, source, object);
            ARRAY_PUSH(&file->scratch, &parts, part);
        }
    }
    if (file->failed || parts.count == 0) {
        return STAGEDB_NONE;
    }
    model *result = file->result;
    mesh_builder builder =
        mesh_builder_start(result->memory, 3 * survey_mesh(file, mesh)->triangle_count, streams);
    for (size_t i = 0; i < parts.count; i++) {
        add_triangles(file, &parts.items[i], object, &builder);
    }
    scene_mesh built;
    file->failed |= !model_finish_mesh(result, &builder, object, &built);
    return model_add_mesh(result, built);
}

uint32_t gltf_read_mesh(gltf_document *file, const json_t *node, const char *object) {
    const json_t *mesh = gltf_link(file, node, "mesh", "meshes");
    if (mesh == NULL) {
        return STAGEDB_NONE;
    }
    made_mesh *made = survey_mesh(file, mesh);
    if (made->has_lines) {
        model_warn(file->result, object, LOSS_OF_LINES);
    }
    if (made->has_targets) {
        model_warn(file->result, object, LOSS_OF_BLEND_SHAPES);
    }
    const json_t *own_weights = json_object_get(node, "weights");
    if (made->has_targets && own_weights != NULL) {
        size_t parts = json_array_size(json_object_get(mesh, "primitives"));
        return gltf_may_unpack(file, parts, sizeof(primitive) * (1 + json_array_size(own_weights)))
                   ? build_mesh(file, mesh, own_weights, object)
                   : STAGEDB_NONE;
    }
    if (!made->is_read) {
        gltf_warn_of_extensions(file, mesh, object);
        made->index = build_mesh(file, mesh, json_object_get(mesh, "weights"), object);
        made->is_read = true;
    }
    return made->index;
}

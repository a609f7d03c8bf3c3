/* A mesh lists its points, and its polygons' corners as indexes of those, with the last of each
 * polygon complemented. A layer has a value for each corner, point or polygon, or one for all, and
 * has either the values themselves or indexes into a list of them. */
#include "importer/formats/fbx/polygons.h"

#include <string.h>

/* What a layer has one value for. */
typedef enum layer_unit {
    BY_CORNER,
    BY_POINT,
    BY_POLYGON,
    BY_MESH,
    UNIT_COUNT,
} layer_unit;

/* One corner, as the number of each of those that it belongs to. */
typedef struct place {
    size_t in[UNIT_COUNT];
} place;

typedef enum layer_use {
    LAYER_NORMALS,
    LAYER_UVS,
    LAYER_SECOND_UVS,
    LAYER_COLORS,
    LAYER_TANGENTS,
    LAYER_BINORMALS,
    LAYER_TANGENT_SIGNS,
    LAYER_MATERIALS,
    LAYER_OLD_TEXTURES, /* the first of one for each channel */
    LAYER_COUNT = LAYER_OLD_TEXTURES + FBX_OLD_CHANNEL_COUNT,
} layer_use;

typedef struct layer_form {
    const char *record, *values, *indexes;
    size_t width; /* in floats; 0 where the indexes are all that there is */
} layer_form;

static const layer_form layer_forms[LAYER_OLD_TEXTURES] = {
    [LAYER_NORMALS] = {"LayerElementNormal", "Normals", "NormalsIndex", 3},
    [LAYER_UVS] = {"LayerElementUV", "UV", "UVIndex", 2},
    [LAYER_SECOND_UVS] = {"LayerElementUV", "UV", "UVIndex", 2},
    [LAYER_COLORS] = {"LayerElementColor", "Colors", "ColorIndex", 4},
    [LAYER_TANGENTS] = {"LayerElementTangent", "Tangents", "TangentsIndex", 3},
    [LAYER_BINORMALS] = {"LayerElementBinormal", "Binormals", "BinormalsIndex", 3},
    [LAYER_TANGENT_SIGNS] = {"LayerElementTangent", "TangentsW", "TangentsIndex", 1},
    [LAYER_MATERIALS] = {"LayerElementMaterial", NULL, "Materials", 0},
};

/* Zeroed, it is absent. */
typedef struct mesh_layer {
    layer_unit unit;
    const int32_t *indexes; /* NULL where each unit has a value of its own */
    size_t index_count;
    float *values;
    size_t value_count, width;
} mesh_layer;

typedef struct geometry {
    const fbx_record *record;
    size_t counts[UNIT_COUNT];
    const float *points;
    const int32_t *corners;
    mesh_layer layers[LAYER_COUNT];
    size_t old_layer_count; /* up to the last that it has */
} geometry;

typedef struct shape_reader {
    const model *owner;
    const char *object;
    fbx_tally *tally;
    fbx_shape *shape;
    arena scratch;
    map slots;
    uint32_t last_slot;
} shape_reader;

static bool report_damage(const shape_reader *reader, const char *detail) {
    return model_damaged(reader->owner, text_format(reader->owner->memory, "the mesh of '%s' %s",
                                                    reader->object, detail));
}

static bool ends_polygon(const geometry *mesh, size_t corner) {
    return mesh->corners[corner] < 0 || corner + 1 == mesh->counts[BY_CORNER];
}

static size_t point_at(const geometry *mesh, size_t corner) {
    int32_t written = mesh->corners[corner];
    return (size_t)(written < 0 ? ~written : written);
}

static bool count_polygons(const shape_reader *reader, geometry *mesh) {
    bool has_lines = mesh->counts[BY_CORNER] == 0 && mesh->counts[BY_POINT] > 0;
    for (size_t corner = 0, start = 0; corner < mesh->counts[BY_CORNER]; corner++) {
        if (point_at(mesh, corner) >= mesh->counts[BY_POINT]) {
            return report_damage(reader, "has a face with a vertex that does not exist");
        }
        reader->tally->triangles += corner - start >= 2;
        if (ends_polygon(mesh, corner)) {
            mesh->counts[BY_POLYGON]++;
            has_lines |= corner - start < 2;
            start = corner + 1;
        }
    }
    if (has_lines) {
        model_warn(reader->owner, reader->object, LOSS_OF_LINES);
    }
    return model_has_room_for_triangles(reader->owner, reader->tally->triangles);
}

/* Nothing is unpacked until its length is known to be within the limits: a triangle takes at most
 * three corners, and loose points count as if they made triangles. */
static bool read_polygons(shape_reader *reader, geometry *mesh) {
    const uint64_t most_corners = (1 << 30) - 1;
    const fbx_record *points = fbx_child(mesh->record, "Vertices");
    const fbx_record *corners = fbx_child(mesh->record, "PolygonVertexIndex");
    mesh->counts[BY_MESH] = 1;
    mesh->counts[BY_POINT] = fbx_array_length(points) / 3;
    mesh->counts[BY_CORNER] = fbx_array_length(corners);
    fbx_tally *tally = reader->tally;
    if (mesh->counts[BY_CORNER] > most_corners || mesh->counts[BY_POINT] > most_corners) {
        return report_damage(reader, "claims more than a billion vertices");
    }
    tally->corners += mesh->counts[BY_CORNER];
    tally->points += mesh->counts[BY_POINT];
    if (!model_has_room_for_triangles(reader->owner, tally->corners / 3) ||
        !model_has_room_for_triangles(reader->owner, tally->points / 3)) {
        return false;
    }
    mesh->points = fbx_floats(&reader->scratch, points);
    mesh->corners = fbx_integers(&reader->scratch, corners);
    if (mesh->points == NULL || mesh->corners == NULL) {
        return report_damage(reader, "cannot be read");
    }
    return count_polygons(reader, mesh);
}

/* UNIT_COUNT for one that means nothing here, such as edges. */
static layer_unit unit_of(const fbx_record *layer) {
    static const struct {
        const char *name;
        layer_unit unit;
    } names[] = {{"ByPolygonVertex", BY_CORNER}, {"ByVertice", BY_POINT},   {"ByVertex", BY_POINT},
                 {"ByControlPoint", BY_POINT},   {"ByPolygon", BY_POLYGON}, {"AllSame", BY_MESH}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (fbx_text_is(fbx_child(layer, "MappingInformationType"), 0, names[i].name)) {
            return names[i].unit;
        }
    }
    return UNIT_COUNT;
}

static const fbx_record *indexes_of(const fbx_record *layer, const layer_form *form) {
    const fbx_record *mode = fbx_child(layer, "ReferenceInformationType");
    bool is_indexed =
        form->width == 0 || fbx_text_is(mode, 0, "IndexToDirect") || fbx_text_is(mode, 0, "Index");
    return is_indexed ? fbx_child(layer, form->indexes) : NULL;
}

/* Lists may hold values that nothing uses, but not out of all proportion. */
static bool is_in_proportion(const geometry *mesh, const fbx_record *list) {
    const size_t most_for_each = 16;
    const size_t allowance = 1 << 16;
    return fbx_array_length(list) <=
           most_for_each * (mesh->counts[BY_CORNER] + mesh->counts[BY_POINT]) + allowance;
}

static bool read_layer(shape_reader *reader, const geometry *mesh, const fbx_record *record,
                       const layer_form *form, mesh_layer *result) {
    const fbx_record *values = form->width > 0 ? fbx_child(record, form->values) : NULL;
    const fbx_record *indexes = indexes_of(record, form);
    mesh_layer layer = {.unit = unit_of(record),
                        .index_count = fbx_array_length(indexes),
                        .value_count = form->width > 0 ? fbx_array_length(values) / form->width : 0,
                        .width = form->width};
    size_t count = layer.index_count > 0 ? layer.index_count : layer.value_count;
    if ((form->width > 0 ? layer.value_count : count) == 0 ||
        fbx_text_is(fbx_child(record, "MappingInformationType"), 0, "NoMappingInformation")) {
        return true;
    }
    if (!is_in_proportion(mesh, values) || !is_in_proportion(mesh, indexes) ||
        (layer.values = fbx_floats(&reader->scratch, values)) == NULL ||
        (layer.index_count > 0 &&
         (layer.indexes = fbx_integers(&reader->scratch, indexes)) == NULL)) {
        return report_damage(reader, "has a layer that cannot be read");
    }
    /* Some exporters say polygons where they mean corners. */
    if (layer.unit == BY_POLYGON && count == mesh->counts[BY_CORNER] && form->width > 0) {
        layer.unit = BY_CORNER;
    }
    if (layer.unit == UNIT_COUNT || count < mesh->counts[layer.unit]) {
        model_warn(reader->owner, reader->object,
                   "has normals, UVs, colours or materials that do not fit its polygons, so "
                   "some go without; export it again");
    }
    *result = layer.unit != UNIT_COUNT ? layer : (mesh_layer){0};
    return true;
}

/* Blender writes colours as sRGB, and other tools as they render them. */
static void make_linear(const mesh_layer *colors) {
    for (size_t i = 0; i < colors->value_count * colors->width; i++) {
        if (i % colors->width != 3) {
            colors->values[i] = linear_from_srgb(colors->values[i]);
        }
    }
}

static bool read_layers(shape_reader *reader, geometry *mesh) {
    for (size_t use = 0; use < LAYER_COUNT; use++) {
        layer_form form = use < LAYER_OLD_TEXTURES
                              ? layer_forms[use]
                              : (layer_form){fbx_old_channels[use - LAYER_OLD_TEXTURES].layer, NULL,
                                             "TextureId", 0};
        const fbx_record *record = fbx_child(mesh->record, form.record);
        if (use == LAYER_SECOND_UVS && record != NULL) {
            const char *first_name = fbx_text(&reader->scratch, fbx_child(record, "Name"), 0);
            record = fbx_seek(record->next, form.record);
            const char *name = fbx_text(reader->owner->memory, fbx_child(record, "Name"), 0);
            reader->shape->second_uv_set = name[0] && !text_equal(name, first_name) ? name : NULL;
        }
        if (record != NULL && !read_layer(reader, mesh, record, &form, &mesh->layers[use])) {
            return false;
        }
        if (record != NULL && use >= LAYER_OLD_TEXTURES) {
            mesh->old_layer_count = use - LAYER_OLD_TEXTURES + 1;
        }
    }
    if (reader->owner->from_blender) {
        make_linear(&mesh->layers[LAYER_COLORS]);
    }
    return true;
}

static int32_t index_at(const mesh_layer *layer, const place *at, int32_t absent) {
    size_t unit = at->in[layer->unit];
    return unit < layer->index_count ? layer->indexes[unit] : absent;
}

/* Leaves `value` as it is where the corner has none, as an index of -1 says on purpose. */
static inline void fetch(const mesh_layer *layer, const place *at, void *value, size_t size) {
    size_t index = layer->indexes != NULL ? (size_t)index_at(layer, at, -1) : at->in[layer->unit];
    if (index < layer->value_count) {
        memcpy(value, &layer->values[index * layer->width], size);
    }
}

/* The binormal tells which way is up in a normal map. Exporters differ over TangentsW, so that
 * counts only without one. */
static void fetch_tangent(const geometry *mesh, const place *at, mesh_vertex *vertex) {
    vec3 tangent = {0};
    vec3 binormal = {0};
    float sign = 1;
    fetch(&mesh->layers[LAYER_TANGENTS], at, &tangent, sizeof tangent);
    fetch(&mesh->layers[LAYER_BINORMALS], at, &binormal, sizeof binormal);
    fetch(&mesh->layers[LAYER_TANGENT_SIGNS], at, &sign, sizeof sign);
    vertex->tangent = tangent_with_binormal(vertex->normal, tangent, binormal, sign);
}

static mesh_vertex vertex_at(const geometry *mesh, const place *at) {
    const float *point = &mesh->points[3 * at->in[BY_POINT]];
    mesh_vertex vertex = mesh_vertex_at((vec3){point[0], point[1], point[2]});
    fetch(&mesh->layers[LAYER_NORMALS], at, &vertex.normal, sizeof vertex.normal);
    fetch(&mesh->layers[LAYER_UVS], at, &vertex.uv, sizeof vertex.uv);
    fetch(&mesh->layers[LAYER_SECOND_UVS], at, &vertex.second_uv, sizeof vertex.second_uv);
    fetch(&mesh->layers[LAYER_COLORS], at, &vertex.color, sizeof vertex.color);
    if (mesh->layers[LAYER_TANGENTS].value_count > 0) {
        fetch_tangent(mesh, at, &vertex);
    }
    return vertex;
}

/* Without a layer of materials, a mesh has its object's first. */
static uint32_t slot_at(shape_reader *reader, const geometry *mesh, const place *at) {
    fbx_shape *shape = reader->shape;
    fbx_slot slot;
    memset(&slot, -1, sizeof slot);
    slot.material = index_at(&mesh->layers[LAYER_MATERIALS], at, 0);
    for (size_t i = 0; i < mesh->old_layer_count; i++) {
        slot.old_textures[i] = index_at(&mesh->layers[LAYER_OLD_TEXTURES + i], at, -1);
    }
    if (shape->slots.count > 0 &&
        memcmp(&slot, &shape->slots.items[reader->last_slot], sizeof slot) == 0) {
        return reader->last_slot;
    }
    uint32_t *index;
    if (MAP_CLAIM(&reader->scratch, &reader->slots, MAP_KEY(slot), &index)) {
        *index = (uint32_t)shape->slots.count;
        ARRAY_PUSH(reader->owner->memory, &shape->slots, slot);
    }
    return reader->last_slot = *index;
}

static void add_polygons(shape_reader *reader, const geometry *mesh, mesh_builder *builder) {
    for (place at = {0}; at.in[BY_CORNER] < mesh->counts[BY_CORNER]; at.in[BY_CORNER]++) {
        at.in[BY_POINT] = point_at(mesh, at.in[BY_CORNER]);
        mesh_vertex vertex = vertex_at(mesh, &at);
        mesh_builder_add_corner(builder, &vertex);
        if (ends_polygon(mesh, at.in[BY_CORNER])) {
            mesh_builder_close_polygon(builder, slot_at(reader, mesh, &at));
            at.in[BY_POLYGON]++;
        }
    }
}

static bool build_shape(shape_reader *reader, const geometry_list *geometries) {
    geometry *meshes = ARENA_NEW(&reader->scratch, geometry, geometries->count);
    mesh_streams streams = {0};
    size_t corner_count = 0;
    for (size_t i = 0; i < geometries->count; i++) {
        meshes[i].record = geometries->items[i]->record;
        if (!read_polygons(reader, &meshes[i]) || !read_layers(reader, &meshes[i])) {
            return false;
        }
        const mesh_layer *layers = meshes[i].layers;
        streams.uvs |= layers[LAYER_UVS].value_count > 0;
        streams.second_uvs |= layers[LAYER_SECOND_UVS].value_count > 0;
        streams.colors |= layers[LAYER_COLORS].value_count > 0;
        streams.tangents |= layers[LAYER_TANGENTS].value_count > 0;
        corner_count += meshes[i].counts[BY_CORNER];
    }
    reader->shape->second_uv_set = streams.second_uvs ? reader->shape->second_uv_set : NULL;
    mesh_builder builder = mesh_builder_start(reader->owner->memory, corner_count, streams);
    for (size_t i = 0; i < geometries->count; i++) {
        add_polygons(reader, &meshes[i], &builder);
    }
    return model_finish_mesh(reader->owner, &builder, reader->object, &reader->shape->mesh);
}

bool fbx_read_shape(const model *owner, const geometry_list *geometries, const char *object,
                    fbx_tally *tally, fbx_shape *shape) {
    shape_reader reader = {.owner = owner, .object = object, .tally = tally, .shape = shape};
    bool good = build_shape(&reader, geometries);
    arena_release(&reader.scratch);
    return good;
}

/* Writes a scene's objects, meshes, materials and keys as FBX records. */
#include "tests/support/fbx_writer.h"

#include "base/program/map.h"
#include "tests/support/fbx_binary.h"
#include "tests/support/scratch.h"

static const double ticks_per_second = 46186158000.0;

typedef struct connection {
    int64_t child, parent;
    const char *property; /* of the parent, or NULL */
} connection;

typedef struct writer {
    arena *memory;
    fbx_stream *out;
    int64_t last_id;
    map ids; /* "Class name" to the id of the first object of that class and name */
    ARRAY(connection) connections;
} writer;

/* 0, the root's id, where there is no such object yet. */
static int64_t find_id(writer *file, const char *class, const char *name) {
    const int64_t *id = map_get(&file->ids, text_format(file->memory, "%s %s", class, name));
    return id != NULL ? *id : 0;
}

static int64_t open_object(writer *file, const char *class, const char *name, const char *kind) {
    int64_t *id = ARENA_NEW(file->memory, int64_t, 1);
    *id = ++file->last_id;
    if (find_id(file, class, name) == 0) {
        map_put(file->memory, &file->ids, text_format(file->memory, "%s %s", class, name), id);
    }
    fbx_record_open(file->out, class, "LNS", *id, name, class, kind);
    return *id;
}

static void join(writer *file, int64_t child, int64_t parent, const char *property) {
    ARRAY_PUSH(file->memory, &file->connections, (connection){child, parent, property});
}

static void write_vector(fbx_stream *out, const char *name, const char *type, vec3 value) {
    FBX_RECORD(out, "P", "SSSSDDD", name, type, "", "A", value.x, value.y, value.z);
}

static void write_property(fbx_stream *out, const stagedb_property *property, bool custom) {
    const char *name = property->name;
    const char *flags = custom ? "U" : "";
    const double *numbers = property->numbers;
    if (property->type == STAGEDB_PROPERTY_TEXT) {
        FBX_RECORD(out, "P", "SSSSS", name, "KString", "", flags, property->text);
    } else if (property->type == STAGEDB_PROPERTY_VECTOR) {
        FBX_RECORD(out, "P", "SSSSDDD", name, "Vector3D", "Vector", flags, numbers[0], numbers[1],
                   numbers[2]);
    } else if (property->type == STAGEDB_PROPERTY_BOOLEAN) {
        FBX_RECORD(out, "P", "SSSSI", name, "bool", "", flags, (int)numbers[0]);
    } else if (custom) {
        FBX_RECORD(out, "P", "SSSSD", name, "double", "Number", flags, numbers[0]);
    } else {
        FBX_RECORD(out, "P", "SSSSI", name, "enum", "", flags, (int)numbers[0]);
    }
}

static void write_header(fbx_stream *out, const fbx_scene *scene) {
    static const struct {
        const char *name;
        int value;
    } axes[] = {{"UpAxis", 2},         {"UpAxisSign", 1}, {"FrontAxis", 1},
                {"FrontAxisSign", -1}, {"CoordAxis", 0},  {"CoordAxisSign", 1}};
    fbx_record_open(out, "FBXHeaderExtension", "");
    FBX_RECORD(out, "FBXHeaderVersion", "I", 1003);
    FBX_RECORD(out, "FBXVersion", "I", 7400);
    FBX_RECORD(out, "Creator", "S", scene->creator ? scene->creator : "Blender (test fixture)");
    fbx_record_close(out);
    FBX_RECORD(out, "CreationTime", "S", scene->created ? scene->created : "1970-01-01 10:00:00");

    fbx_record_open(out, "GlobalSettings", "");
    FBX_RECORD(out, "Version", "I", 1000);
    fbx_record_open(out, "Properties70", "");
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        FBX_RECORD(out, "P", "SSSSI", axes[i].name, "int", "Integer", "", axes[i].value);
    }
    FBX_RECORD(out, "P", "SSSSD", "UnitScaleFactor", "double", "Number", "", 100.0);
    FBX_RECORD(out, "P", "SSSSI", "TimeMode", "enum", "", "", 11); /* 24 frames a second */
    fbx_record_close(out);
    fbx_record_close(out);
}

/* A mesh's numbers as FBX lays them out. */
typedef struct geometry {
    size_t corner_count;
    double *positions, *uvs, *normals;
    int32_t *corners; /* a polygon's last one is complemented */
} geometry;

static void store_vector(double *numbers, vec3 value) {
    numbers[0] = value.x;
    numbers[1] = value.y;
    numbers[2] = value.z;
}

static size_t polygon_size(const fbx_mesh *mesh, size_t polygon) {
    return mesh->polygon_sizes != NULL ? mesh->polygon_sizes[polygon] : 3;
}

static vec3 flat_normal(const vec3 *positions, const uint32_t *corners, size_t count) {
    vec3 sum = {0, 0, 0};
    for (size_t i = 2; i < count; i++) {
        sum = vec3_add(sum, triangle_cross(positions[corners[0]], positions[corners[i - 1]],
                                           positions[corners[i]]));
    }
    return vec3_normalize(sum);
}

static geometry lay_out(arena *memory, const fbx_mesh *mesh) {
    geometry laid = {.positions = ARENA_NEW(memory, double, 3 * mesh->vertex_count),
                     .uvs = ARENA_NEW(memory, double, 2 * mesh->vertex_count)};
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        store_vector(&laid.positions[3 * i], mesh->positions[i]);
        memcpy(&laid.uvs[2 * i], &laid.positions[3 * i], 2 * sizeof(double));
    }
    for (size_t i = 0; i < mesh->polygon_count; i++) {
        laid.corner_count += polygon_size(mesh, i);
    }
    laid.normals = ARENA_NEW(memory, double, 3 * laid.corner_count);
    laid.corners = ARENA_NEW(memory, int32_t, laid.corner_count);
    for (size_t polygon = 0, corner = 0; polygon < mesh->polygon_count; polygon++) {
        size_t end = corner + polygon_size(mesh, polygon);
        vec3 flat = flat_normal(mesh->positions, &mesh->corners[corner], end - corner);
        for (; corner < end; corner++) {
            int32_t vertex = (int32_t)mesh->corners[corner];
            laid.corners[corner] = corner + 1 < end ? vertex : ~vertex;
            store_vector(&laid.normals[3 * corner], mesh->normals ? mesh->normals[vertex] : flat);
        }
    }
    return laid;
}

static void open_layer(fbx_stream *out, const char *type, const char *mapping, bool indexed) {
    fbx_record_open(out, type, "I", 0);
    FBX_RECORD(out, "Name", "S", "");
    FBX_RECORD(out, "MappingInformationType", "S", mapping);
    FBX_RECORD(out, "ReferenceInformationType", "S", indexed ? "IndexToDirect" : "Direct");
}

static void write_layers(fbx_stream *out, const fbx_mesh *mesh, const geometry *laid) {
    static const char *const types[] = {"LayerElementNormal", "LayerElementUV",
                                        "LayerElementMaterial"};
    open_layer(out, types[0], "ByPolygonVertex", false);
    fbx_record_array(out, "Normals", 'd', laid->normals, 3 * laid->corner_count);
    fbx_record_close(out);
    open_layer(out, types[1], "ByPolygonVertex", true);
    fbx_record_array(out, "UV", 'd', laid->uvs, 2 * mesh->vertex_count);
    fbx_record_array(out, "UVIndex", 'i', mesh->corners, laid->corner_count);
    fbx_record_close(out);
    if (mesh->materials != NULL) {
        open_layer(out, types[2], "ByPolygon", true);
        fbx_record_array(out, "Materials", 'i', mesh->materials, mesh->polygon_count);
    } else {
        open_layer(out, types[2], "AllSame", true);
        fbx_record_array(out, "Materials", 'i', &(int32_t){0}, 1);
    }
    fbx_record_close(out);

    fbx_record_open(out, "Layer", "I", 0);
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        fbx_record_open(out, "LayerElement", "");
        FBX_RECORD(out, "Type", "S", types[i]);
        FBX_RECORD(out, "TypedIndex", "I", 0);
        fbx_record_close(out);
    }
    fbx_record_close(out);
}

static int64_t write_mesh(writer *file, const fbx_object *object) {
    const fbx_mesh *mesh = object->mesh;
    const char *key = text_format(file->memory, "%p", (const void *)mesh);
    const int64_t *written = map_get(&file->ids, key);
    if (written != NULL) {
        return *written;
    }
    int64_t *id = ARENA_NEW(file->memory, int64_t, 1);
    *id = open_object(file, "Geometry", object->name, "Mesh");
    map_put(file->memory, &file->ids, key, id);

    arena scratch = {0};
    geometry laid = lay_out(&scratch, mesh);
    fbx_record_array(file->out, "Vertices", 'd', laid.positions, 3 * mesh->vertex_count);
    fbx_record_array(file->out, "PolygonVertexIndex", 'i', laid.corners, laid.corner_count);
    write_layers(file->out, mesh, &laid);
    fbx_record_close(file->out);
    arena_release(&scratch);
    return *id;
}

static int64_t write_texture(writer *file, const fbx_material *material) {
    int64_t video = open_object(file, "Video", material->name, "Clip");
    FBX_RECORD(file->out, "RelativeFilename", "S", material->texture);
    if (material->embedded.size > 0) {
        fbx_record_bytes(file->out, "Content", &material->embedded);
    }
    fbx_record_close(file->out);
    int64_t texture = open_object(file, "Texture", material->name, "");
    FBX_RECORD(file->out, "RelativeFilename", "S", material->texture);
    fbx_record_close(file->out);
    join(file, video, texture, NULL);
    return texture;
}

static int64_t write_material(writer *file, const fbx_material *material) {
    int64_t id = find_id(file, "Material", material->name);
    if (id != 0) {
        return id;
    }
    id = open_object(file, "Material", material->name, "");
    FBX_RECORD(file->out, "ShadingModel", "S", "Phong");
    fbx_record_open(file->out, "Properties70", "");
    write_vector(file->out, "DiffuseColor", "Color", material->color);
    fbx_record_close(file->out);
    fbx_record_close(file->out);
    if (material->texture != NULL) {
        join(file, write_texture(file, material), id, "DiffuseColor");
    }
    return id;
}

static const char *const part_names[] = {"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};

/* The position, rotation or scale, in the order of `part_names`. */
static vec3 key_part(fbx_key key, int part) {
    bool unscaled = vec3_equal(key.scale, (vec3){0, 0, 0});
    const vec3 parts[] = {key.position, key.rotation, unscaled ? (vec3){1, 1, 1} : key.scale};
    return parts[part];
}

static int64_t write_curve(writer *file, const fbx_object *object, int part, int axis) {
    int64_t *times = ARENA_NEW(file->memory, int64_t, object->key_count);
    float *values = ARENA_NEW(file->memory, float, object->key_count);
    for (size_t i = 0; i < object->key_count; i++) {
        times[i] = llround(object->keys[i].time * ticks_per_second);
        values[i] = vec3_axis(key_part(object->keys[i], part), axis);
    }
    int64_t id = open_object(file, "AnimationCurve", "", "");
    fbx_record_array(file->out, "KeyTime", 'l', times, object->key_count);
    fbx_record_array(file->out, "KeyValueFloat", 'f', values, object->key_count);
    static const int32_t flags[] = {
        [FBX_LINEAR] = 4, [FBX_STEPPED] = 2, [FBX_CUBIC] = 0x6108, [FBX_EASED] = 0x408};
    fbx_record_array(file->out, "KeyAttrFlags", 'i', &flags[object->interpolation], 1);
    fbx_record_array(file->out, "KeyAttrDataFloat", 'f', (float[4]){0}, 4);
    fbx_record_array(file->out, "KeyAttrRefCount", 'i', &(int32_t){(int32_t)object->key_count}, 1);
    fbx_record_close(file->out);
    return id;
}

/* Gives the take's one layer. */
static int64_t write_take(writer *file, const char *name) {
    int64_t layer = find_id(file, "AnimationLayer", name);
    if (layer == 0) {
        int64_t stack = open_object(file, "AnimationStack", name, "");
        fbx_record_close(file->out);
        layer = open_object(file, "AnimationLayer", name, "");
        fbx_record_close(file->out);
        join(file, layer, stack, NULL);
    }
    return layer;
}

static void write_keys(writer *file, const fbx_object *object, int64_t model) {
    static const char *const axis_names[] = {"d|X", "d|Y", "d|Z"};
    int64_t layer = write_take(file, object->take ? object->take : "Scene");
    for (int part = 0; part < 3; part++) {
        int64_t node = open_object(file, "AnimationCurveNode", "", "");
        fbx_record_close(file->out);
        join(file, node, layer, NULL);
        join(file, node, model, part_names[part]);
        for (int axis = 0; axis < 3; axis++) {
            join(file, write_curve(file, object, part, axis), node, axis_names[axis]);
        }
    }
}

static int64_t write_model(writer *file, const fbx_object *object) {
    fbx_key rest = {0, object->position, object->rotation, object->scale};
    int64_t id = open_object(file, "Model", object->name, object->mesh ? "Mesh" : "Null");
    FBX_RECORD(file->out, "Version", "I", 232);
    fbx_record_open(file->out, "Properties70", "");
    for (int part = 0; part < 3; part++) {
        write_vector(file->out, part_names[part], part_names[part], key_part(rest, part));
    }
    bool inherit_given = false;
    for (size_t i = 0; i < object->setting_count; i++) {
        write_property(file->out, &object->settings[i], false);
        inherit_given |= text_equal(object->settings[i].name, "InheritType");
    }
    if (!inherit_given) {
        FBX_RECORD(file->out, "P", "SSSSI", "InheritType", "enum", "", "", 1);
    }
    for (size_t i = 0; i < object->property_count; i++) {
        write_property(file->out, &object->properties[i], true);
    }
    fbx_record_close(file->out);
    fbx_record_close(file->out);
    return id;
}

static void write_object(writer *file, const fbx_object *object) {
    if (object->key_count > 0 && find_id(file, "Model", object->name) != 0) {
        write_keys(file, object, find_id(file, "Model", object->name));
        return;
    }
    int64_t parent = object->parent ? find_id(file, "Model", object->parent) : 0;
    if (object->parent != NULL && parent == 0) {
        give_up("the parent of %s must come before it", object->name);
    }
    int64_t model = write_model(file, object);
    join(file, model, parent, NULL);
    if (object->mesh != NULL) {
        join(file, write_mesh(file, object), model, NULL);
    }
    for (size_t i = 0; i < object->material_count; i++) {
        join(file, write_material(file, &object->materials[i]), model, NULL);
    }
    if (object->key_count > 0) {
        write_keys(file, object, model);
    }
}

buffer fbx_encode(arena *memory, const fbx_scene *scene) {
    fbx_stream out = fbx_stream_start(memory);
    writer file = {.memory = memory, .out = &out};
    write_header(&out, scene);
    fbx_record_open(&out, "Objects", "");
    for (size_t i = 0; i < scene->object_count; i++) {
        write_object(&file, &scene->objects[i]);
    }
    fbx_record_close(&out);
    fbx_record_open(&out, "Connections", "");
    for (size_t i = 0; i < file.connections.count; i++) {
        connection link = file.connections.items[i];
        FBX_RECORD(&out, "C", link.property ? "SLLS" : "SLL", link.property ? "OP" : "OO",
                   link.child, link.parent, link.property);
    }
    fbx_record_close(&out);
    return fbx_stream_finish(&out);
}

void fbx_write(const char *path, const fbx_object *objects, size_t count) {
    arena memory = {0};
    buffer bytes = fbx_encode(&memory, &(fbx_scene){.object_count = count, .objects = objects});
    write_bytes(path, bytes.bytes, bytes.size);
    arena_release(&memory);
}

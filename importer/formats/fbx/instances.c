/* A polygon has the material that its object holds in the polygon's slot. Instances whose slots
 * hold the same share a mesh, and the others share all of it but the list of materials. */
#include "importer/formats/fbx/instances.h"

#include "importer/formats/fbx/reading.h"

typedef ARRAY(fbx_element *) element_list;

typedef struct attachments {
    geometry_list geometries;
    element_list materials, textures;
} attachments;

typedef struct shared_shape {
    fbx_shape shape;
    property_list properties;
    map meshes; /* their indexes in the model, by the material of each slot */
} shared_shape;

instancer instancer_start(model *result, const fbx_document *document) {
    return (instancer){
        result, document,
        .materials = {.result = result, .textures = {.owner = result, .document = document}}};
}

/* In FBX 6 an object holds its own geometry. */
static bool is_own_geometry(const fbx_element *object) {
    return fbx_child(object->record, "PolygonVertexIndex") != NULL;
}

static attachments list_attachments(arena *memory, const fbx_element *object) {
    attachments found = {0};
    if (is_own_geometry(object)) {
        ARRAY_PUSH(memory, &found.geometries, object);
    }
    for (size_t i = 0; i < object->children.count; i++) {
        fbx_element *child = object->children.items[i].element;
        if (object->children.items[i].property != NULL) {
            continue;
        }
        if (fbx_element_is(child, "Geometry", "Mesh")) {
            ARRAY_PUSH(memory, &found.geometries, child);
        } else if (fbx_is(child->record, "Material")) {
            ARRAY_PUSH(memory, &found.materials, child);
        } else if (fbx_is_texture(child)) {
            ARRAY_PUSH(memory, &found.textures, child);
        }
    }
    return found;
}

/* FBX 6 repeats a geometry in each of its instances, under one name. */
static map_key key_of_geometries(const fbx_element *object, const geometry_list *geometries) {
    const fbx_value *name =
        fbx_value_at(fbx_child(object->record, "NodeAttributeName"), 0, FBX_TEXT);
    if (name != NULL && name->size > 0 && is_own_geometry(object)) {
        return (map_key){name->bytes, name->size, "name"};
    }
    return (map_key){geometries->items, geometries->count * sizeof(const fbx_element *), NULL};
}

static shared_shape *find_shape(instancer *work, const fbx_element *object,
                                const geometry_list *geometries, const char *name) {
    map_key key = key_of_geometries(object, geometries);
    shared_shape *found;
    if (!MAP_CLAIM(work->document->memory, &work->shapes, key, &found)) {
        return found;
    }
    for (size_t i = 0; i < geometries->count; i++) {
        fbx_warn_of_mesh(work->result, geometries->items[i], name);
        if (geometries->items[i] != object) {
            fbx_read_properties(work->result, geometries->items[i], &found->properties);
        }
    }
    return fbx_read_shape(work->result, geometries, name, &work->tally, &found->shape) ? found
                                                                                       : NULL;
}

static fbx_element *element_at(const element_list *list, int32_t index) {
    return index >= 0 && (size_t)index < list->count ? list->items[index] : NULL;
}

/* In 3ds Max, slots past an object's last material start again from its first. */
static fbx_paint paint_of(const instancer *work, const attachments *own, const fbx_slot *slot) {
    bool wraps = work->document->from_3ds_max && own->materials.count > 0;
    fbx_paint paint = {.material = element_at(&own->materials,
                                              wraps ? slot->material % (int32_t)own->materials.count
                                                    : slot->material)};
    for (size_t i = 0; i < FBX_OLD_CHANNEL_COUNT; i++) {
        paint.old_textures[i] = element_at(&own->textures, slot->old_textures[i]);
    }
    return paint;
}

static scene_mesh paint_shape(arena *memory, const fbx_shape *shape, const uint32_t *materials) {
    scene_mesh mesh = shape->mesh;
    bool has_any = false;
    for (size_t i = 0; i < shape->slots.count; i++) {
        has_any |= materials[i] != STAGEDB_NONE;
    }
    mesh.materials = has_any ? ARENA_NEW(memory, uint32_t, mesh.triangle_count) : NULL;
    for (uint32_t i = 0; has_any && i < mesh.triangle_count; i++) {
        mesh.materials[i] = materials[shape->mesh.materials[i]];
    }
    return mesh;
}

static uint32_t find_mesh(instancer *work, arena *scratch, shared_shape *shared,
                          const attachments *own) {
    model *result = work->result;
    const fbx_shape *shape = &shared->shape;
    uint32_t *materials = ARENA_NEW(scratch, uint32_t, shape->slots.count);
    for (size_t i = 0; i < shape->slots.count; i++) {
        fbx_paint paint = paint_of(work, own, &shape->slots.items[i]);
        materials[i] = fbx_material_index(&work->materials, &paint, shape->second_uv_set);
    }
    map_key key = {materials, shape->slots.count * sizeof *materials, NULL};
    uint32_t *index;
    if (MAP_CLAIM(work->document->memory, &shared->meshes, key, &index)) {
        *index = model_add_mesh(result, paint_shape(result->memory, shape, materials));
    }
    return *index;
}

static bool attach(instancer *work, arena *scratch, const fbx_element *object, model_node *node) {
    attachments own = list_attachments(scratch, object);
    if (own.geometries.count == 0) {
        return true;
    }
    shared_shape *shared = find_shape(work, object, &own.geometries, node->name);
    if (shared == NULL) {
        return false;
    }
    for (size_t i = 0; i < shared->properties.count; i++) {
        ARRAY_PUSH(work->result->memory, &node->properties, shared->properties.items[i]);
    }
    work->triangle_count += shared->shape.mesh.triangle_count;
    if (!model_has_room_for_triangles(work->result, work->triangle_count)) {
        return false;
    }
    if (shared->shape.mesh.triangle_count > 0) {
        node->mesh = find_mesh(work, scratch, shared, &own);
    }
    return true;
}

bool instancer_attach(instancer *work, const fbx_element *object, model_node *node) {
    arena scratch = {0};
    bool good = attach(work, &scratch, object, node);
    arena_release(&scratch);
    return good;
}

/* Meshes, with a primitive for each material. */
#include "views/gltf/looks.h"

#include "base/transform.h"

mesh_library mesh_library_start(gltf_document *document) {
    mesh_library library = {.document = document};
    library.numbers =
        arena_allocate(document->memory, stagedb_stage_describe(document->stage)->mesh_count,
                       sizeof *library.numbers);
    return library;
}

static void add_attribute(gltf_document *document, json_t *attributes, const char *name,
                          const void *items, size_t count, size_t width) {
    json_int_t accessor = document_add_floats(document, items, count, width, TARGET_VERTICES);
    json_object_set_new(attributes, name, json_integer(accessor));
}

/* glTF insists on unit length, which the normal of a face without area lacks. */
static vec3 convert_normal(const gltf_document *document, vec3 normal) {
    vec3 turned = vec3_normalize(transform_direction(&document->axes, normal));
    return vec3_length(turned) > 0.5F ? turned : (vec3){0, 1, 0};
}

/* Where there are textures, a mesh must have coordinates. Those of glTF start at the top. */
static json_t *add_vertices(gltf_document *document, arena *scratch, const stagedb_mesh *mesh) {
    size_t count = mesh->vertex_count;
    vec3 *positions = ARENA_NEW(scratch, vec3, count), *normals = ARENA_NEW(scratch, vec3, count);
    vec2 *uvs = ARENA_NEW(scratch, vec2, count);
    for (size_t i = 0; i < count; i++) {
        positions[i] = document_point(document, mesh->positions[i]);
        if (mesh->normals != NULL) {
            normals[i] = convert_normal(document, mesh->normals[i]);
        }
        if (mesh->uvs != NULL) {
            uvs[i] = (vec2){mesh->uvs[i].x, 1 - mesh->uvs[i].y};
        }
    }
    json_t *attributes = json_object();
    add_attribute(document, attributes, "POSITION", positions, count, 3);
    if (mesh->normals != NULL) {
        add_attribute(document, attributes, "NORMAL", normals, count, 3);
    }
    if (mesh->uvs != NULL || json_object_get(document->root, "textures") != NULL) {
        add_attribute(document, attributes, "TEXCOORD_0", uvs, count, 2);
    }
    return attributes;
}

static json_int_t add_triangles(gltf_document *document, arena *scratch, const stagedb_mesh *mesh,
                                const stagedb_mesh_group *group) {
    size_t count = 3 * (size_t)group->triangle_count;
    const uint32_t *source = mesh->indices + 3 * (size_t)group->first_triangle;
    uint32_t *indices = ARENA_NEW(scratch, uint32_t, count);
    for (size_t i = 0; i < count; i += 3) {
        indices[i] = source[i];
        indices[i + 1] = source[document->changes_hands ? i + 2 : i + 1];
        indices[i + 2] = source[document->changes_hands ? i + 1 : i + 2];
    }
    return document_add_indices(document, indices, count);
}

static json_int_t add_mesh(gltf_document *document, const stagedb_mesh *mesh, bool is_visible) {
    arena scratch = {0};
    json_int_t unpainted = stagedb_stage_describe(document->stage)->material_count;
    json_t *attributes = add_vertices(document, &scratch, mesh);
    json_t *written = json_object();
    for (uint32_t i = 0; i < mesh->group_count; i++) {
        const stagedb_mesh_group *group = &mesh->groups[i];
        json_int_t material = group->material != STAGEDB_NONE ? group->material : unpainted;
        list_append(written, "primitives",
                    json_pack("{sOsIsI}", "attributes", attributes, "indices",
                              add_triangles(document, &scratch, mesh, group), "material",
                              is_visible ? material : unpainted + 1));
    }
    json_decref(attributes);
    arena_release(&scratch);
    return list_append(document->root, "meshes", written);
}

void mesh_library_attach(mesh_library *library, json_t *node, uint32_t mesh, bool is_visible) {
    const stagedb_mesh *source = stagedb_stage_mesh(library->document->stage, mesh);
    if (source == NULL || source->triangle_count == 0) {
        return;
    }
    json_int_t *number = &library->numbers[mesh][is_visible];
    if (*number == 0) {
        *number = add_mesh(library->document, source, is_visible) + 1;
    }
    json_object_set_new(node, "mesh", json_integer(*number - 1));
}

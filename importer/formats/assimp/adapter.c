/* Runs assimp on bytes in memory, and copies the tree and the meshes that it makes of them.
 *
 * No post-processing is asked for: assimp's triangulation loses parts of hard polygons, and its
 * welding triples the time of an import. */
#include "importer/formats/assimp/copying.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/version.h>

#include "base/program/path.h"

typedef struct adapter {
    model *result;
    const assimp_source *source;
    const char *name; /* what assimp is told that the model is called */
    const struct aiScene *scene;
    material_copier materials;
    map meshes; /* a node's list of assimp's meshes, to the index of the one that they make */
    uint64_t triangles; /* counting each mesh once */
} adapter;

typedef struct open_file {
    struct aiFile calls;
    const buffer *contents;
    size_t position;
} open_file;

static open_file *file_of(struct aiFile *calls) {
    return (open_file *)calls;
}

static size_t read_file(struct aiFile *calls, char *out, size_t item_size, size_t count) {
    open_file *file = file_of(calls);
    size_t available = item_size > 0 ? (file->contents->size - file->position) / item_size : 0;
    count = count < available ? count : available;
    memcpy(out, file->contents->bytes + file->position, count * item_size);
    file->position += count * item_size;
    return count;
}

static size_t tell_file(struct aiFile *calls) {
    return file_of(calls)->position;
}

static size_t measure_file(struct aiFile *calls) {
    return file_of(calls)->contents->size;
}

static enum aiReturn seek_file(struct aiFile *calls, size_t offset, enum aiOrigin origin) {
    open_file *file = file_of(calls);
    size_t from_end = origin == aiOrigin_END ? file->contents->size : 0;
    size_t position = offset + (origin == aiOrigin_CUR ? file->position : from_end);
    if (position > file->contents->size) {
        return aiReturn_FAILURE;
    }
    file->position = position;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_for_assimp(struct aiFileIO *files, const char *path, const char *mode) {
    const adapter *work = (const adapter *)(void *)files->UserData;
    bool is_library =
        work->source->library.size > 0 && text_equal(path_name(path), ASSIMP_LIBRARY_NAME);
    if (mode[0] != 'r' || !(is_library || text_equal(path, work->name))) {
        return NULL;
    }
    open_file *file = ARENA_NEW(work->result->memory, open_file, 1);
    file->contents = is_library ? &work->source->library : &work->source->contents;
    file->calls = (struct aiFile){.ReadProc = read_file,
                                  .TellProc = tell_file,
                                  .FileSizeProc = measure_file,
                                  .SeekProc = seek_file};
    return &file->calls;
}

static void close_for_assimp(struct aiFileIO *files, struct aiFile *file) {
    (void)files;
    (void)file;
}

static bool has_run;

bool assimp_has_run(void) {
    return has_run;
}

static const struct aiScene *import_scene(adapter *work) {
    has_run = true;
    struct aiFileIO files = {open_for_assimp, close_for_assimp, (aiUserData)work};
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    const struct aiScene *imported = aiImportFileExWithProperties(work->name, 0, &files, settings);
    aiReleasePropertyStore(settings);
    return imported;
}

static vec3 vector_of(struct aiVector3D v) {
    return (vec3){v.x, v.y, v.z};
}

static vec2 uv_of(const struct aiVector3D *uvs, unsigned index) {
    return uvs != NULL ? (vec2){uvs[index].x, uvs[index].y} : (vec2){0, 0};
}

static mesh_vertex vertex_of(const adapter *work, const struct aiMesh *part, unsigned index) {
    mesh_vertex vertex = mesh_vertex_at(vector_of(part->mVertices[index]));
    if (part->mNormals != NULL && !work->source->ignores_normals) {
        vertex.normal = vector_of(part->mNormals[index]);
    }
    vertex.uv = uv_of(part->mTextureCoords[0], index);
    vertex.second_uv = uv_of(part->mTextureCoords[1], index);
    if (part->mColors[0] != NULL) {
        struct aiColor4D color = part->mColors[0][index];
        vertex.color = (stagedb_vec4){linear_from_srgb(color.r), linear_from_srgb(color.g),
                                      linear_from_srgb(color.b), color.a};
    }
    if (part->mTangents != NULL && part->mBitangents != NULL) {
        vertex.tangent = tangent_with_binormal(vertex.normal, vector_of(part->mTangents[index]),
                                               vector_of(part->mBitangents[index]), 1);
    }
    return vertex;
}

static bool add_faces(adapter *work, const struct aiMesh *part, mesh_builder *builder) {
    uint32_t material = assimp_copy_material(&work->materials, part->mMaterialIndex);
    for (unsigned i = 0; i < part->mNumFaces; i++) {
        const struct aiFace *face = &part->mFaces[i];
        for (unsigned corner = 0; corner < face->mNumIndices; corner++) {
            if (face->mIndices[corner] >= part->mNumVertices || part->mVertices == NULL) {
                return model_damaged(work->result, "a face has a vertex that does not exist");
            }
            mesh_vertex vertex = vertex_of(work, part, face->mIndices[corner]);
            mesh_builder_add_corner(builder, &vertex);
        }
        mesh_builder_close_polygon(builder, material);
    }
    return true;
}

/* Gives its corners. */
static size_t survey_part(adapter *work, const char *object, const struct aiMesh *part,
                          mesh_streams *streams) {
    streams->uvs |= part->mTextureCoords[0] != NULL;
    streams->second_uvs |= part->mTextureCoords[1] != NULL;
    streams->colors |= part->mColors[0] != NULL;
    streams->tangents |= part->mTangents != NULL && part->mBitangents != NULL;
    size_t corner_count = 0;
    bool has_lines = part->mNumFaces == 0;
    for (unsigned face = 0; face < part->mNumFaces; face++) {
        unsigned size = part->mFaces[face].mNumIndices;
        corner_count += size;
        work->triangles += size > 2 ? size - 2 : 0;
        has_lines |= size < 3;
    }
    if (has_lines) {
        model_warn(work->result, object, LOSS_OF_LINES);
    }
    if (part->mTextureCoords[2] != NULL) {
        model_warn(work->result, object, LOSS_OF_UV_SETS);
    }
    if (part->mColors[1] != NULL) {
        model_warn(work->result, object, LOSS_OF_COLOR_SETS);
    }
    if (part->mNumBones > 0) {
        model_warn(work->result, object, LOSS_OF_SKIN);
    }
    if (part->mNumAnimMeshes > 0) {
        model_warn(work->result, object, LOSS_OF_BLEND_SHAPES);
    }
    return corner_count;
}

/* A mesh of several materials comes as several parts of one node. */
static bool build_mesh(adapter *work, const struct aiNode *source, model_node *node) {
    model *result = work->result;
    size_t corner_count = 0;
    mesh_streams streams = {0};
    for (unsigned i = 0; i < source->mNumMeshes; i++) {
        if (source->mMeshes[i] >= work->scene->mNumMeshes) {
            return model_damaged(result, "an object has a mesh that does not exist");
        }
        corner_count +=
            survey_part(work, node->name, work->scene->mMeshes[source->mMeshes[i]], &streams);
    }
    if (!model_has_room_for_triangles(result, work->triangles)) {
        return false;
    }
    mesh_builder builder = mesh_builder_start(result->memory, corner_count, streams);
    bool good = true;
    for (unsigned i = 0; i < source->mNumMeshes && good; i++) {
        good = add_faces(work, work->scene->mMeshes[source->mMeshes[i]], &builder);
    }
    scene_mesh mesh;
    good &= model_finish_mesh(result, &builder, node->name, &mesh);
    node->mesh = model_add_mesh(result, mesh);
    return good;
}

static bool read_mesh(adapter *work, const struct aiNode *source, model_node *node) {
    map_key key = {source->mMeshes, source->mNumMeshes * sizeof *source->mMeshes, NULL};
    uint32_t *shared;
    if (!MAP_CLAIM(work->result->memory, &work->meshes, key, &shared)) {
        node->mesh = *shared;
        return true;
    }
    bool good = build_mesh(work, source, node);
    *shared = node->mesh;
    return good;
}

static affine transform_of(const struct aiNode *node) {
    const struct aiMatrix4x4 *m = &node->mTransformation;
    return (affine){
        .axes = {{{m->a1, m->b1, m->c1}}, {{m->a2, m->b2, m->c2}}, {{m->a3, m->b3, m->c3}}},
        .origin = {{m->a4, m->b4, m->c4}},
    };
}

static bool read_children(adapter *work, const struct aiNode *source, uint32_t index, size_t depth);

static bool read_node(adapter *work, const struct aiNode *source, uint32_t parent, size_t depth) {
    model *result = work->result;
    const stand_in *named = stand_in_for(work->source, source->mName.data);
    /* assimp makes up names such as <STL_BINARY>. */
    const char *own_name = source->mName.data[0] != '<' ? source->mName.data : "";
    model_node node = model_node_named(result, named != NULL ? named->text : own_name, parent);
    node.local = transform_of(source);
    if (!model_has_room(result, result->nodes.count, depth) ||
        (source->mNumMeshes > 0 && !read_mesh(work, source, &node))) {
        return false;
    }
    ARRAY_PUSH(result->memory, &result->nodes, node);
    return read_children(work, source, (uint32_t)result->nodes.count - 1, depth);
}

static bool read_children(adapter *work, const struct aiNode *source, uint32_t index,
                          size_t depth) {
    for (unsigned i = 0; i < source->mNumChildren; i++) {
        if (!read_node(work, source->mChildren[i], index, depth + 1)) {
            return false;
        }
    }
    return true;
}

/* A root without a mesh is assimp's own, and holds the change from the file's axes and unit. */
static bool read_root(adapter *work, const struct aiNode *root) {
    model *result = work->result;
    if (root->mNumMeshes > 0) {
        return read_node(work, root, STAGEDB_NONE, 1);
    }
    result->to_godot = affine_multiply(result->to_godot, transform_of(root));
    if (!result->context.space_is_stated &&
        (!affine_is_finite(result->to_godot) || affine_determinant(result->to_godot) == 0)) {
        return model_damaged(result, "its axes or unit make no sense");
    }
    return read_children(work, root, STAGEDB_NONE, 0);
}

bool assimp_read(model *result, const assimp_source *source) {
    adapter work = {result, source,
                    .name = text_format(result->memory, "model.%s", source->extension)};
    work.scene = import_scene(&work);
    if (work.scene == NULL) {
        if (strstr(aiGetErrorString(), "bad_alloc") != NULL) {
            memory_exhausted();
        }
        return model_damaged(result, aiGetErrorString());
    }
    work.materials = (material_copier){.result = result, .source = source, .scene = work.scene};
    bool good = work.scene->mRootNode == NULL || read_root(&work, work.scene->mRootNode);
    if (good) {
        assimp_copy_motions(result, source, work.scene);
    }
    aiReleaseImport(work.scene);
    return good;
}

const char *assimp_version(arena *memory) {
    return text_format(memory, "assimp %u.%u.%u-%x", aiGetVersionMajor(), aiGetVersionMinor(),
                       aiGetVersionPatch(), aiGetVersionRevision());
}

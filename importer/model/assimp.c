/* Runs assimp on a model's bytes, and copies what it makes of them.
 *
 * No post-processing is asked for: assimp's triangulation loses parts of hard polygons, and its
 * welding triples the time of an import. */
#include "importer/model/assimp.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/scene.h>
#include <assimp/version.h>

#include "importer/geometry/mesh.h"
#include "importer/inputs.h"

/* What assimp is told that every model is called. */
#define MODEL_NAME "$model$"

typedef struct reader {
    model *result;
    const buffer *contents;
    model_format format;
    const char *name;
    map asked; /* each file's name without its folder, to the first path that failed, or NULL */
    const struct aiScene *scene;
    map meshes;       /* a node's list of assimp meshes, to the index of the mesh that they make */
    buffer *embedded; /* one for each of the scene's textures, copied when first used */
    uint64_t triangles; /* with those of earlier models, counting each mesh once */
} reader;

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

static bool is_gltf(const reader *from) {
    return from->format == FORMAT_GLTF || from->format == FORMAT_GLB;
}

/* A glTF path is a URI, in which a space is %20. */
static char *path_from(const reader *from, const char *uri) {
    char *path = text_copy(from->result->memory, uri);
    char *out = path;
    for (; *uri != '\0'; out++) {
        bool escaped =
            is_gltf(from) && uri[0] == '%' && strspn(uri + 1, "0123456789abcdefABCDEF") >= 2;
        *out = (char)(escaped ? strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16) : *uri);
        uri += escaped ? 3 : 1;
    }
    *out = '\0';
    return path;
}

/* assimp tries several spellings of a path, so a file is missing only if all of them fail. */
static const buffer *find_contents(reader *from, const char *path) {
    model *result = from->result;
    if (strstr(path, MODEL_NAME) != NULL) {
        return text_equal(path, from->name) ? from->contents : NULL;
    }
    char *written = path_from(from, path);
    const input_file *file = inputs_read(result->job, result->place.anchor, written);
    if (file->failure == NULL) {
        map_put(result->memory, &from->asked, written_name(written), NULL);
    } else if (!map_contains(&from->asked, written_name(written))) {
        map_put(result->memory, &from->asked, written_name(written), written);
    }
    return file->failure == NULL ? &file->contents : NULL;
}

static struct aiFile *open_for_assimp(struct aiFileIO *files, const char *path, const char *mode) {
    reader *from = (reader *)(void *)files->UserData;
    const buffer *contents = mode[0] == 'r' ? find_contents(from, path) : NULL;
    if (contents == NULL) {
        return NULL;
    }
    open_file *file = ARENA_NEW(from->result->memory, open_file, 1);
    file->contents = contents;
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

/* Says whether any was missing. */
static bool report_missing_files(const reader *from) {
    const model *owner = from->result;
    bool is_obj = from->format == FORMAT_OBJ;
    for (size_t i = 0; i < from->asked.entries.count; i++) {
        const char *written = from->asked.entries.items[i].value;
        if (written != NULL) {
            import_report(owner->job, is_obj ? CODE_MATERIALS_MISSING : CODE_BUFFER_MISSING,
                          owner->place, "the %s '%s' %s; copy it beside the model",
                          is_obj ? "materials file" : "buffer", written,
                          inputs_read(owner->job, owner->place.anchor, written)->failure);
            if (!is_obj) {
                return true;
            }
        }
    }
    return false;
}

/* assimp catches std::bad_alloc in places and goes on without the mesh that did not fit. C reaches
 * std::set_new_handler only by its name in the Itanium C++ ABI. */
static void stop_when_assimp_lacks_memory(void) {
    void *(*set_new_handler)(void (*)(void)) = NULL;
    void *symbol = dlsym(RTLD_DEFAULT, "_ZSt15set_new_handlerPFvvE");
    memcpy(&set_new_handler, &symbol, sizeof symbol);
    if (set_new_handler != NULL) {
        set_new_handler(memory_exhausted);
    }
}

static const struct aiScene *import_scene(reader *from, bool with_animations) {
    stop_when_assimp_lacks_memory();
    struct aiFileIO files = {open_for_assimp, close_for_assimp, (aiUserData)from};
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, with_animations);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    /* assimp frees a bone twice where the parts of a skinned mesh share it. */
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_WEIGHTS, false);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_CAMERAS, false);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_LIGHTS, false);
    const struct aiScene *imported = aiImportFileExWithProperties(from->name, 0, &files, settings);
    aiReleasePropertyStore(settings);
    return imported;
}

static vec3 vector_of(struct aiVector3D v) {
    return (vec3){v.x, v.y, v.z};
}

static model_texture find_texture(reader *from, const struct aiMaterial *material,
                                  enum aiTextureType type) {
    arena *memory = from->result->job->memory;
    struct aiString path;
    if (aiGetMaterialTexture(material, type, 0, &path, NULL, NULL, NULL, NULL, NULL, NULL) !=
            aiReturn_SUCCESS ||
        path.length == 0) {
        return (model_texture){0};
    }
    for (unsigned i = 0; i < from->scene->mNumTextures; i++) {
        const struct aiTexture *texture = from->scene->mTextures[i];
        char number[16];
        snprintf(number, sizeof number, "*%u", i);
        bool named =
            text_equal(path.data, number) || text_equal(path.data, texture->mFilename.data);
        if (named && texture->mHeight == 0 && texture->mWidth > 0) {
            if (from->embedded[i].size == 0) {
                buffer_append(memory, &from->embedded[i], texture->pcData, texture->mWidth);
            }
            return (model_texture){text_format(memory, "embedded.%s", texture->achFormatHint),
                                   &from->embedded[i]};
        }
    }
    return (model_texture){.written = path_from(from, path.data)};
}

static float material_number(const struct aiMaterial *material, const char *key, unsigned type,
                             unsigned index, float fallback) {
    float value = fallback;
    aiGetMaterialFloatArray(material, key, type, index, &value, NULL);
    return isfinite(value) ? value : fallback;
}

static struct aiColor4D material_color(const struct aiMaterial *material, const char *key,
                                       unsigned type, unsigned index, float grey) {
    struct aiColor4D color = {grey, grey, grey, 1};
    aiGetMaterialColor(material, key, type, index, &color);
    return isfinite(color.r + color.g + color.b) ? color : (struct aiColor4D){grey, grey, grey, 1};
}

static float clamp_to_unit(float value) {
    return float_min(float_max(value, 0), 1);
}

static scene_material read_material_values(const reader *from, const struct aiMaterial *material) {
    struct aiString name = {0};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    struct aiColor4D color = material_color(material, AI_MATKEY_COLOR_DIFFUSE, 0.8F);
    struct aiColor4D glow = material_color(material, AI_MATKEY_COLOR_EMISSIVE, 0);
    /* Blender writes roughness as Phong shininess, which ends at 100 in FBX and 1000 in OBJ, and
     * metalness as FBX's reflectivity. */
    float shininess = float_max(material_number(material, AI_MATKEY_SHININESS, 0), 0);
    float roughness = 1 - sqrtf(shininess / (from->format == FORMAT_OBJ ? 1000.0F : 100.0F));
    float metallic =
        from->result->from_blender ? material_number(material, AI_MATKEY_REFLECTIVITY, 0) : 0;
    return (scene_material){
        .name = text_repair(from->result->job->memory, name.data),
        .color = {color.r, color.g, color.b,
                  clamp_to_unit(material_number(material, AI_MATKEY_OPACITY, 1))},
        .emission = {glow.r, glow.g, glow.b},
        .metallic = clamp_to_unit(material_number(material, AI_MATKEY_METALLIC_FACTOR, metallic)),
        .roughness =
            clamp_to_unit(material_number(material, AI_MATKEY_ROUGHNESS_FACTOR, roughness)),
    };
}

static model_material read_material(reader *from, const struct aiMaterial *material) {
    /* The physically based slot, then the one in which older formats hold the same picture. */
    static const enum aiTextureType types[TEXTURE_USE_COUNT][3] = {
        [TEXTURE_COLOR] = {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE},
        [TEXTURE_NORMAL] = {aiTextureType_NORMAL_CAMERA, aiTextureType_NORMALS,
                            aiTextureType_HEIGHT},
        [TEXTURE_EMISSION] = {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE},
        [TEXTURE_ROUGHNESS] = {aiTextureType_DIFFUSE_ROUGHNESS, aiTextureType_SHININESS},
        [TEXTURE_METALLIC] = {aiTextureType_METALNESS},
    };
    model_material read = {.values = read_material_values(from, material),
                           .texture_replaces_color = !is_gltf(from)};
    for (int use = 0; use < TEXTURE_USE_COUNT; use++) {
        for (int i = 0; i < 3 && types[use][i] != aiTextureType_NONE; i++) {
            if (read.textures[use].written == NULL) {
                read.textures[use] = find_texture(from, material, types[use][i]);
            }
        }
    }
    return read;
}

/* assimp makes a material up for faces that have none. */
static uint32_t material_of(const reader *from, const struct aiMesh *part) {
    uint32_t index = part->mMaterialIndex;
    size_t count = from->result->materials.count;
    if (index >= count || (is_gltf(from) && index == count - 1) ||
        text_equal(from->result->materials.items[index].values.name, AI_DEFAULT_MATERIAL_NAME)) {
        return STAGEDB_NONE;
    }
    return index;
}

static mesh_vertex vertex_of(const struct aiMesh *part, unsigned index) {
    mesh_vertex vertex = {.position = vector_of(part->mVertices[index])};
    if (part->mNormals != NULL) {
        vertex.normal = vector_of(part->mNormals[index]);
    }
    if (part->mTextureCoords[0] != NULL) {
        vertex.uv = (vec2){part->mTextureCoords[0][index].x, part->mTextureCoords[0][index].y};
    }
    return vertex;
}

static bool add_faces(const reader *from, const char *object, const struct aiMesh *part,
                      mesh_builder *builder) {
    const model *owner = from->result;
    uint32_t material = material_of(from, part);
    ARRAY(mesh_vertex) corners = {0};
    for (unsigned i = 0; i < part->mNumFaces; i++) {
        const struct aiFace *face = &part->mFaces[i];
        for (corners.count = 0; corners.count < face->mNumIndices;) {
            unsigned index = face->mIndices[corners.count];
            if (index >= part->mNumVertices || part->mVertices == NULL) {
                return model_damaged(owner, "a face has a vertex that does not exist");
            }
            mesh_vertex vertex = vertex_of(part, index);
            if (!vec3_is_finite(vertex.position)) {
                return import_report(owner->job, CODE_MODEL_NOT_FINITE, owner->place,
                                     "'%s' has a vertex whose coordinates are not finite; delete "
                                     "or move that vertex",
                                     object);
            }
            ARRAY_PUSH(&builder->scratch, &corners, vertex);
        }
        mesh_builder_add(builder, corners.items, face->mNumIndices, material);
    }
    return true;
}

/* A mesh of several materials comes as several parts of one node. */
static bool build_mesh(reader *from, const struct aiNode *source, model_node *node) {
    model *result = from->result;
    size_t corner_count = 0;
    bool has_uvs = false;
    for (unsigned i = 0; i < source->mNumMeshes; i++) {
        const struct aiMesh *part = from->scene->mMeshes[source->mMeshes[i]];
        has_uvs |= part->mTextureCoords[0] != NULL;
        for (unsigned face = 0; face < part->mNumFaces; face++) {
            unsigned size = part->mFaces[face].mNumIndices;
            corner_count += size;
            from->triangles += size > 2 ? size - 2 : 0;
        }
    }
    if (!import_within_limit(result->job, result->place, from->triangles,
                             result->job->request->limits.triangles, "triangles")) {
        return false;
    }
    mesh_builder builder = mesh_builder_start(result->memory, corner_count, has_uvs);
    bool good = true;
    for (unsigned i = 0; i < source->mNumMeshes && good; i++) {
        good = add_faces(from, node->name, from->scene->mMeshes[source->mMeshes[i]], &builder);
    }
    scene_mesh mesh = mesh_builder_finish(&builder);
    if (mesh.triangle_count > 0) {
        node->mesh = (uint32_t)result->meshes.count;
        ARRAY_PUSH(result->memory, &result->meshes, mesh);
    }
    return good;
}

static void warn_of_deformers(const model *owner, const char *object, const struct aiMesh *part) {
    if (part->mNumBones > 0) {
        model_warn_of_skin(owner, object);
    }
    if (part->mNumAnimMeshes > 0) {
        import_report(owner->job, CODE_NOT_IMPORTED, owner->place,
                      "'%s' has blend shapes, which are not imported, so it keeps its base shape; "
                      "apply or delete its shape keys",
                      object);
    }
}

static bool read_mesh(reader *from, const struct aiNode *source, model_node *node) {
    arena *memory = from->result->memory;
    warn_of_deformers(from->result, node->name, from->scene->mMeshes[source->mMeshes[0]]);
    buffer key = {0};
    for (unsigned i = 0; i < source->mNumMeshes; i++) {
        buffer_format(memory, &key, "%u ", source->mMeshes[i]);
    }
    const uint32_t *shared = map_get(&from->meshes, key.bytes);
    if (shared != NULL) {
        node->mesh = *shared;
        return true;
    }
    bool good = build_mesh(from, source, node);
    map_put(memory, &from->meshes, key.bytes, arena_copy(memory, &node->mesh, sizeof node->mesh));
    return good;
}

static bool read_node(reader *from, const struct aiNode *source, uint32_t parent, size_t depth);

static bool read_children(reader *from, const struct aiNode *source, uint32_t index, size_t depth) {
    for (unsigned i = 0; i < source->mNumChildren; i++) {
        if (!read_node(from, source->mChildren[i], index, depth + 1)) {
            return false;
        }
    }
    return true;
}

static bool read_node(reader *from, const struct aiNode *source, uint32_t parent, size_t depth) {
    model *result = from->result;
    const struct aiMatrix4x4 *m = &source->mTransformation;
    model_node node = model_node_named(result, source->mName.data, parent);
    node.local = (affine){
        .axes = {{{m->a1, m->b1, m->c1}}, {{m->a2, m->b2, m->c2}}, {{m->a3, m->b3, m->c3}}},
        .origin = {{m->a4, m->b4, m->c4}},
    };
    node.has_geometry = source->mNumMeshes > 0;
    if (!model_has_room(result, result->nodes.count, depth) ||
        (node.has_geometry && !read_mesh(from, source, &node))) {
        return false;
    }
    ARRAY_PUSH(result->memory, &result->nodes, node);
    return read_children(from, source, (uint32_t)result->nodes.count - 1, depth);
}

static track_keys read_vector_keys(arena *memory, const struct aiVectorKey *keys, unsigned count,
                                   double ticks_per_second) {
    track_keys read = {0};
    for (unsigned i = 0; i < count; i++) {
        ARRAY_PUSH(memory, &read,
                   (track_key){.time = keys[i].mTime / ticks_per_second,
                               .vector = triple_from_vec3(vector_of(keys[i].mValue))});
    }
    return read;
}

static node_track read_track(arena *memory, const struct aiNodeAnim *channel,
                             double ticks_per_second) {
    node_track track = {.node = text_repair(memory, channel->mNodeName.data)};
    track.parts[TRACK_POSITION] = read_vector_keys(memory, channel->mPositionKeys,
                                                   channel->mNumPositionKeys, ticks_per_second);
    track.parts[TRACK_SCALE] =
        read_vector_keys(memory, channel->mScalingKeys, channel->mNumScalingKeys, ticks_per_second);
    for (unsigned i = 0; i < channel->mNumRotationKeys; i++) {
        const struct aiQuatKey *key = &channel->mRotationKeys[i];
        quaternion rotation = {key->mValue.x, key->mValue.y, key->mValue.z, key->mValue.w};
        ARRAY_PUSH(memory, &track.parts[TRACK_ROTATION],
                   (track_key){.time = key->mTime / ticks_per_second,
                               .rotation = quaternion_normalize(rotation)});
    }
    return track;
}

static void read_tracks(const reader *from, track_list *tracks) {
    arena *memory = from->result->memory;
    for (unsigned i = 0; i < from->scene->mNumAnimations; i++) {
        const struct aiAnimation *animation = from->scene->mAnimations[i];
        for (unsigned channel = 0; channel < animation->mNumChannels; channel++) {
            node_track track =
                read_track(memory, animation->mChannels[channel], animation->mTicksPerSecond);
            track.animation = i;
            ARRAY_PUSH(memory, tracks, track);
        }
    }
}

static bool read_scene(reader *from, assimp_options options) {
    model *result = from->result;
    from->embedded = ARENA_NEW(result->memory, buffer, from->scene->mNumTextures);
    for (unsigned i = 0; i < from->scene->mNumMaterials; i++) {
        ARRAY_PUSH(result->memory, &result->materials,
                   read_material(from, from->scene->mMaterials[i]));
    }
    if (options.tracks != NULL) {
        read_tracks(from, options.tracks);
    }
    const struct aiNode *root = from->scene->mRootNode;
    return root == NULL || (options.root_is_object ? read_node(from, root, STAGEDB_NONE, 1)
                                                   : read_children(from, root, STAGEDB_NONE, 0));
}

bool assimp_read(model *result, const buffer *contents, assimp_options options) {
    static const char *const names[] = {
        [FORMAT_FBX] = MODEL_NAME ".fbx",
        [FORMAT_OBJ] = MODEL_NAME ".obj",
        [FORMAT_GLTF] = MODEL_NAME ".gltf",
        [FORMAT_GLB] = MODEL_NAME ".glb",
    };
    reader from = {.result = result,
                   .contents = contents,
                   .format = options.format,
                   .name = names[options.format],
                   .triangles = result->job->triangle_count};
    from.scene = import_scene(&from, options.tracks != NULL);
    if (from.scene == NULL) {
        return !report_missing_files(&from) && model_damaged(result, aiGetErrorString());
    }
    if (options.format == FORMAT_OBJ) {
        report_missing_files(&from);
    }
    bool good = read_scene(&from, options);
    aiReleaseImport(from.scene);
    return good;
}

const char *assimp_version(arena *memory) {
    return text_format(memory, "%u.%u.%u-%x", aiGetVersionMajor(), aiGetVersionMinor(),
                       aiGetVersionPatch(), aiGetVersionRevision());
}

/* Opening and closing a stage, with its meshes as the game's engine wants them. */
#include <string.h>

#include "base/error.h"
#include "base/options.h"
#include "runtime/blob/mechanics.h"
#include "runtime/blob/reader.h"

static stagedb_stage *stage_allocate(const stagedb_stage_options *given) {
    stagedb_stage_options options = STAGEDB_STAGE_OPTIONS_INIT;
    sized_struct_copy(&options, given);
    arena memory = {.allocator = options.allocator};
    stagedb_stage *stage = arena_try_allocate(&memory, 1, sizeof *stage);
    if (stage != NULL) {
        stage->memory = memory;
        stage->options = options;
    }
    return stage;
}

static stagedb_status use_file(stagedb_stage *stage, const char *path, stagedb_error *error) {
    stage->path = arena_try_copy(&stage->memory, path, strlen(path));
    if (stage->path == NULL) {
        return ERROR_NO_MEMORY(error);
    }
    stagedb_status status = file_mapping_open(path, &stage->mapping, error);
    stage->bytes = stage->mapping.bytes;
    stage->size = stage->mapping.size;
    return status;
}

static stagedb_status use_bytes(stagedb_stage *stage, const void *bytes, size_t size,
                                stagedb_error *error) {
    stage->bytes = bytes;
    stage->size = size;
    if ((uintptr_t)bytes % STAGEDB_BLOB_ALIGNMENT == 0) {
        return STAGEDB_OK;
    }
    char *room = arena_try_reserve(&stage->memory, size / STAGEDB_BLOB_ALIGNMENT + 2,
                                   STAGEDB_BLOB_ALIGNMENT);
    if (room == NULL) {
        return ERROR_NO_MEMORY(error);
    }
    stage->bytes = memcpy(blob_align(room), bytes, size);
    return STAGEDB_OK;
}

static bool reverse_triangles(arena *memory, stagedb_mesh *mesh) {
    uint32_t *indices = arena_try_reserve(memory, mesh->triangle_count, sizeof(uint32_t[3]));
    for (size_t i = 0; indices != NULL && i < 3 * (size_t)mesh->triangle_count; i += 3) {
        indices[i] = mesh->indices[i];
        indices[i + 1] = mesh->indices[i + 2];
        indices[i + 2] = mesh->indices[i + 1];
    }
    mesh->indices = indices;
    return indices != NULL;
}

static bool flip_uvs(arena *memory, stagedb_mesh *mesh) {
    for (vertex_stream stream = 0; stream < STREAM_COUNT; stream++) {
        const float *stored = mesh_stream(mesh, stream);
        if (stream_formats[stream].kind != KIND_UV || stored == NULL) {
            continue;
        }
        float *flipped = arena_try_reserve(memory, mesh->vertex_count, stream_stride(stream));
        if (flipped == NULL) {
            return false;
        }
        for (size_t i = 0; i < 2 * (size_t)mesh->vertex_count; i += 2) {
            flipped[i] = stored[i];
            flipped[i + 1] = 1 - stored[i + 1];
        }
        mesh_set_stream(mesh, stream, flipped);
    }
    return true;
}

static void flip_mappings(stagedb_material *material) {
    for (texture_use use = 0; use < TEXTURE_USE_COUNT; use++) {
        material_texture texture = material_get_texture(material, use);
        mapping_flip(&texture.mapping);
        material_set_texture(material, use, texture);
    }
}

static stagedb_status apply_mesh_style(stagedb_stage *stage, stagedb_error *error) {
    bool for_engine =
        (stage->options.mesh_style & STAGEDB_MESHES_FOR_TARGET) != 0 &&
        (stage->info.frame == STAGEDB_FRAME_GODOT || stage->info.frame == STAGEDB_FRAME_UNREAL);
    bool reverses = for_engine || (stage->options.mesh_style & STAGEDB_MESHES_REVERSED) != 0;
    bool flips = for_engine || (stage->options.mesh_style & STAGEDB_MESHES_UVS_FROM_TOP) != 0;
    for (uint32_t i = 0; i < stage->info.mesh_count; i++) {
        if ((reverses && !reverse_triangles(&stage->memory, &stage->meshes[i])) ||
            (flips && !flip_uvs(&stage->memory, &stage->meshes[i]))) {
            return ERROR_NO_MEMORY(error);
        }
    }
    for (uint32_t i = 0; flips && i < stage->info.material_count; i++) {
        flip_mappings(&stage->materials[i]);
    }
    return STAGEDB_OK;
}

static stagedb_status read_blob(stagedb_stage *stage, stagedb_error *error) {
    blob_reader reader;
    stagedb_status status =
        blob_reader_start(&reader, stage->bytes, stage->size, stage->path, error);
    if (status != STAGEDB_OK) {
        return status;
    }
    if (!stage_read_tables(&reader, stage) || !stage_read_mechanics(&reader, stage)) {
        return ERROR_NO_MEMORY(error);
    }
    return blob_reader_status(&reader, stage->path, error);
}

/* `status` says whether the stage got its bytes. */
static stagedb_status finish_opening(stagedb_stage **stage, stagedb_status status,
                                     stagedb_error *error) {
    if (status == STAGEDB_OK) {
        status = read_blob(*stage, error);
    }
    if (status == STAGEDB_OK) {
        status = apply_mesh_style(*stage, error);
    }
    if (status != STAGEDB_OK) {
        stagedb_stage_close(*stage);
        *stage = NULL;
    }
    return status;
}

stagedb_status stagedb_stage_open(const char *path, const stagedb_stage_options *options,
                                  stagedb_stage **stage, stagedb_error *error) {
    if (stage != NULL) {
        *stage = NULL;
    }
    if (stage == NULL || path == NULL) {
        return ERROR_SET(error, STAGEDB_ERROR_ARGUMENT, path, "the path or the stage is NULL");
    }
    *stage = stage_allocate(options);
    if (*stage == NULL) {
        return ERROR_NO_MEMORY(error);
    }
    return finish_opening(stage, use_file(*stage, path, error), error);
}

stagedb_status stagedb_stage_open_memory(const void *bytes, size_t size,
                                         const stagedb_stage_options *options,
                                         stagedb_stage **stage, stagedb_error *error) {
    if (stage != NULL) {
        *stage = NULL;
    }
    if (stage == NULL || bytes == NULL) {
        return ERROR_SET(error, STAGEDB_ERROR_ARGUMENT, NULL, "the bytes or the stage are NULL");
    }
    *stage = stage_allocate(options);
    if (*stage == NULL) {
        return ERROR_NO_MEMORY(error);
    }
    return finish_opening(stage, use_bytes(*stage, bytes, size, error), error);
}

void stagedb_stage_close(stagedb_stage *stage) {
    if (stage == NULL) {
        return;
    }
    file_mapping_close(&stage->mapping);
    arena memory = stage->memory; /* a copy, since the stage lies inside it */
    arena_release(&memory);
}

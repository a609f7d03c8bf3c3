/* A scene into the bytes of its blob. */
#include "importer/blob/blob_write.h"

#include <string.h>

#include "base/error.h"
#include "base/transform.h"
#include "importer/blob/gameplay_hash.h"
#include "importer/blob/objects.h"

static void write_material(blob_layout *layout, const stagedb_material *material) {
    blob_material record = {.metallic = material->metallic, .roughness = material->roughness};
    memcpy(record.color, material->color, sizeof record.color);
    memcpy(record.emission, material->emission, sizeof record.emission);
    record.name = layout_add_text(layout, material->name);
    record.color_texture = layout_add_text(layout, material->color_texture);
    record.normal_texture = layout_add_text(layout, material->normal_texture);
    record.emission_texture = layout_add_text(layout, material->emission_texture);
    record.roughness_texture = layout_add_text(layout, material->roughness_texture);
    record.metallic_texture = layout_add_text(layout, material->metallic_texture);
    layout_add_record(layout, BLOB_MATERIALS, &record);
}

static stagedb_status gather_scene(blob_layout *layout, const scene *source, stagedb_error *error) {
    blob_stage record = {
        .frame = source->frame,
        .object_count = (uint32_t)source->objects.count,
        .time_limit = source->time_limit,
    };
    layout_add_record(layout, BLOB_STAGE, &record);
    for (size_t i = 0; i < source->materials.count; i++) {
        write_material(layout, &source->materials.items[i]);
    }
    mesh_set meshes = mesh_set_create(layout->memory, source);
    objects_write(source, &meshes, layout);
    return mesh_set_write(&meshes, layout, error);
}

/* `mesh` may be NULL. */
static stagedb_box add_mesh_bounds(stagedb_box bounds, const stagedb_mesh *mesh,
                                   const stagedb_transform *world) {
    for (uint32_t i = 0; mesh != NULL && i < mesh->vertex_count; i++) {
        bounds = box_add_point(bounds, transform_point(world, mesh->positions[i]));
    }
    return bounds;
}

static stagedb_box rest_bounds(const stagedb_stage *stage) {
    stagedb_box bounds = box_empty();
    for (uint32_t i = 0; i < stagedb_stage_describe(stage)->object_count; i++) {
        const stagedb_object *object = stagedb_stage_object(stage, i);
        uint32_t seen = object->visible ? object->mesh : STAGEDB_NONE;
        uint32_t felt = object->is_sensor ? STAGEDB_NONE : object->collision_mesh;
        bounds = add_mesh_bounds(bounds, stagedb_stage_mesh(stage, seen), &object->world);
        if (felt != seen) {
            bounds = add_mesh_bounds(bounds, stagedb_stage_mesh(stage, felt), &object->world);
        }
    }
    return bounds;
}

/* Opens the blob as a game will, and adds to it what follows from the rest. */
static stagedb_status add_summary(arena *scratch, blob written, stagedb_error *error) {
    stagedb_stage *stage = NULL;
    stagedb_status status =
        stagedb_stage_open_memory(written.bytes, written.size, NULL, &stage, error);
    if (status != STAGEDB_OK) {
        return status;
    }
    blob_stage *stored = blob_find_table(written, BLOB_STAGE);
    blob_stage summary = *stored;
    summary.bounds = rest_bounds(stage);
    gameplay_hash_compute(scratch, stage, summary.gameplay_hash);
    stagedb_stage_close(stage);

    if (!vec3_is_finite(summary.bounds.lower) || !vec3_is_finite(summary.bounds.upper)) {
        return ERROR_SET(error, STAGEDB_ERROR_LIMIT, NULL,
                         "the stage reaches further than a float can count");
    }
    *stored = summary;
    blob_seal_tables(written);
    return STAGEDB_OK;
}

stagedb_status blob_write(arena *memory, const scene *source, blob *result, stagedb_error *error) {
    arena scratch = {0};
    blob_layout layout = {.memory = &scratch};
    stagedb_status status = gather_scene(&layout, source, error);
    if (status == STAGEDB_OK) {
        *result = layout_finish(&layout, memory);
        status = add_summary(&scratch, *result, error);
    }
    arena_release(&scratch);
    return status;
}

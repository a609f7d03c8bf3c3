/* A scene into the bytes of its blob. */
#include "importer/blob/blob_write.h"

#include <string.h>

#include "base/error.h"
#include "base/transform.h"
#include "importer/blob/gameplay_hash.h"
#include "importer/blob/objects.h"
#include "runtime/collision/world.h"
#include "runtime/pose/pose.h"

enum {
    /* With fewer objects, a list of neighbours would spare a new pose under 50 microseconds. */
    FEWEST_OBJECTS_TO_LIST = 256,
};

static blob_finish finish_of(const stagedb_material *material, uint32_t index) {
    return (blob_finish){
        .material = index,
        .alpha_mode = (uint8_t)material->alpha_mode,
        .is_two_sided = material->is_two_sided,
        .alpha_cutoff = material->alpha_cutoff,
        .emission_strength = material->emission_strength,
        .normal_scale = material->normal_scale,
        .occlusion_strength = material->occlusion_strength,
    };
}

static blob_texture texture_record(uint32_t material, texture_use use, uint32_t name,
                                   stagedb_texture_mapping mapping) {
    blob_texture record = {
        .material = material,
        .name = name,
        .use = (uint8_t)use,
        .uv_set = (uint8_t)mapping.uv_set,
        .wrap_u = (uint8_t)mapping.wrap_u,
        .wrap_v = (uint8_t)mapping.wrap_v,
        .magnify = (uint8_t)mapping.magnify,
        .minify = (uint8_t)mapping.minify,
        .mipmaps = (uint8_t)mapping.mipmaps,
    };
    memcpy(record.transform, mapping.transform, sizeof record.transform);
    return record;
}

/* What a reader assumes anyway is left out, so that a plain stage has no optional sections. */
static void add_unless_assumed(blob_layout *layout, blob_table table, const void *record,
                               const void *assumed) {
    if (memcmp(record, assumed, blob_table_describe(table).record_size) != 0) {
        layout_add_record(layout, table, record);
    }
}

static void write_textures(blob_layout *layout, const stagedb_material *material, uint32_t index,
                           blob_material *record) {
    for (texture_use use = 0; use < TEXTURE_USE_COUNT; use++) {
        material_texture texture = material_get_texture(material, use);
        uint32_t name = layout_add_text(layout, texture.name), assumed_name = STAGEDB_NONE;
        if (use < (texture_use)BLOB_MATERIAL_TEXTURES) {
            assumed_name = record->textures[use] = name;
        }
        if (texture.name != NULL) {
            blob_texture stated = texture_record(index, use, name, texture.mapping);
            blob_texture assumed = texture_record(index, use, assumed_name, mapping_default());
            add_unless_assumed(layout, BLOB_TEXTURES, &stated, &assumed);
        }
    }
}

static void write_material(blob_layout *layout, const stagedb_material *material, uint32_t index) {
    blob_material record = {.metallic = material->metallic, .roughness = material->roughness};
    memcpy(record.color, material->color, sizeof record.color);
    memcpy(record.emission, material->emission, sizeof record.emission);
    record.name = layout_add_text(layout, material->name);
    write_textures(layout, material, index, &record);
    layout_add_record(layout, BLOB_MATERIALS, &record);

    stagedb_material plain = material_default(material->name);
    plain.alpha_mode = alpha_mode_for(material->color[3]);
    blob_finish stated = finish_of(material, index), assumed = finish_of(&plain, index);
    add_unless_assumed(layout, BLOB_FINISHES, &stated, &assumed);
}

static void write_script(blob_layout *layout, const stagedb_script *script) {
    if (script->source != NULL) {
        blob_script record = {.space = script->space};
        record.file = layout_add_text(layout, script->file);
        record.source = layout_add_text(layout, script->source);
        layout_add_record(layout, BLOB_SCRIPT, &record);
    }
}

static void write_action(blob_layout *layout, const stagedb_action *action) {
    blob_action record = {
        .object = action->object,
        .target = action->target,
        .signal = layout_add_text(layout, action->signal),
        .trigger = (uint8_t)action->trigger,
        .kind = (uint8_t)action->kind,
        .vector = action->vector,
        .amount = action->amount,
        .delay = action->delay,
    };
    layout_add_record(layout, BLOB_ACTIONS, &record);
}

static void write_mechanics(blob_layout *layout, const scene *source) {
    if (source->ball.radius > 0) {
        add_unless_assumed(layout, BLOB_BALL, &(blob_ball){.traits = source->ball},
                           &(blob_ball){.traits = ball_traits_plain(source->frame)});
    }
    for (size_t i = 0; i < source->surfaces.count; i++) {
        layout_add_record(layout, BLOB_SURFACES, &source->surfaces.items[i]);
    }
    for (size_t i = 0; i < source->actions.count; i++) {
        write_action(layout, &source->actions.items[i]);
    }
}

/* In any order, until add_summary knows where they lie. */
static void list_objects(blob_layout *layout) {
    size_t count = layout->tables[BLOB_OBJECTS].size / sizeof(blob_object);
    for (uint32_t i = 0; count >= FEWEST_OBJECTS_TO_LIST && i < count; i++) {
        layout_add_record(layout, BLOB_NEIGHBOURS, &i);
    }
}

static stagedb_status gather_scene(blob_layout *layout, const scene *source, stagedb_error *error) {
    blob_stage record = {
        .frame = source->frame,
        .object_count = (uint32_t)source->objects.count,
        .time_limit = source->time_limit,
    };
    layout_add_record(layout, BLOB_STAGE, &record);
    write_script(layout, &source->script);
    for (uint32_t i = 0; i < source->materials.count; i++) {
        write_material(layout, &source->materials.items[i], i);
    }
    write_mechanics(layout, source);
    mesh_set meshes = mesh_set_create(layout->memory, source);
    objects_write(source, &meshes, layout);
    list_objects(layout);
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

static stagedb_status order_neighbours(const stagedb_stage *stage, uint32_t *neighbours,
                                       stagedb_error *error) {
    stagedb_pose *pose = NULL;
    stagedb_status status = stagedb_pose_create(stage, NULL, &pose, error);
    if (status == STAGEDB_OK) {
        collision_world_list(pose->collision, neighbours);
    }
    stagedb_pose_destroy(pose);
    return status;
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
    uint32_t *neighbours = blob_find_table(written, BLOB_NEIGHBOURS);
    status = neighbours != NULL ? order_neighbours(stage, neighbours, error) : STAGEDB_OK;
    stagedb_stage_close(stage);

    if (!vec3_is_finite(summary.bounds.lower) || !vec3_is_finite(summary.bounds.upper)) {
        return ERROR_SET(error, STAGEDB_ERROR_LIMIT, NULL,
                         "the stage reaches further than a float can count");
    }
    *stored = summary;
    blob_seal_tables(written);
    return status;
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

/* Opening a blob for the page, and describing all that is in it. */
#include <stdlib.h>

#include <stagedb/actions.h>
#include <stagedb/script.h>

#include "base/ball_traits.h"
#include "base/frame.h"
#include "base/object_values.h"
#include "web/wasm/host.h"

/* Room for the page to put a file in, aligned so that a blob is used in place. */
EXPORTED(bytes_create, size_t size);
EXPORTED(bytes_destroy, void *bytes);

/* The bytes must outlive the stage. */
EXPORTED(stage_open, const void *bytes, size_t size);
EXPORTED(stage_close, stagedb_stage *stage);

void bytes_create(size_t size) {
    size_t blocks = size / STAGEDB_BLOB_ALIGNMENT + 1;
    void *bytes = aligned_alloc(STAGEDB_BLOB_ALIGNMENT, blocks * STAGEDB_BLOB_ALIGNMENT);
    put_handle("handle", bytes);
    if (bytes == NULL) {
        put_failure("this is too large for the browser's memory", 0);
    }
}

void bytes_destroy(void *bytes) {
    free(bytes);
}

static void put_mesh(const stagedb_mesh *mesh) {
    size_t count = mesh->vertex_count;
    begin_object(NULL);
    put_floats("positions", mesh->positions, 3 * count);
    put_floats("normals", mesh->normals, 3 * count);
    put_floats("uvs", mesh->uvs, 2 * count);
    put_floats("secondUvs", mesh->second_uvs, 2 * count);
    put_floats("colors", mesh->colors, 4 * count);
    put_indices("indices", mesh->indices, 3 * (size_t)mesh->triangle_count);
    begin_array("groups");
    for (uint32_t i = 0; i < mesh->group_count; i++) {
        begin_object(NULL);
        put_index("material", mesh->groups[i].material);
        put_number("first", mesh->groups[i].first_triangle);
        put_number("count", mesh->groups[i].triangle_count);
        end_value();
    }
    end_value();
    end_value();
}

static void put_texture(const char *key, const char *file, const stagedb_texture_mapping *mapping) {
    if (file == NULL) {
        return;
    }
    begin_object(key);
    put_text("file", file);
    put_floats("transform", mapping->transform, 6);
    put_number("uvSet", mapping->uv_set);
    put_number("wrapU", mapping->wrap_u);
    put_number("wrapV", mapping->wrap_v);
    put_flag("isBlocky", mapping->magnify == STAGEDB_SAMPLING_NEAREST);
    end_value();
}

static void put_material(const stagedb_material *material) {
    begin_object(NULL);
    put_text("name", material->name);
    put_floats("color", material->color, 4);
    put_floats("emission", material->emission, 3);
    put_number("emissionStrength", material->emission_strength);
    put_number("metallic", material->metallic);
    put_number("roughness", material->roughness);
    put_number("normalScale", material->normal_scale);
    put_number("occlusionStrength", material->occlusion_strength);
    put_flag("isTwoSided", material->is_two_sided);
    put_flag("isBlended", material->alpha_mode == STAGEDB_ALPHA_BLEND);
    put_number("alphaCutoff",
               material->alpha_mode == STAGEDB_ALPHA_MASK ? material->alpha_cutoff : 0);
    begin_object("textures");
    put_texture("map", material->color_texture, &material->color_mapping);
    put_texture("normalMap", material->normal_texture, &material->normal_mapping);
    put_texture("emissiveMap", material->emission_texture, &material->emission_mapping);
    put_texture("roughnessMap", material->roughness_texture, &material->roughness_mapping);
    put_texture("metalnessMap", material->metallic_texture, &material->metallic_mapping);
    put_texture("aoMap", material->occlusion_texture, &material->occlusion_mapping);
    end_value();
    end_value();
}

static void put_options(const stagedb_object *object) {
    begin_array("options");
    for (object_value value = 0; value < OBJECT_VALUE_COUNT; value++) {
        const value_description *described = value_describe(value);
        value_numbers numbers = object_get_value(object, value);
        begin_object(NULL);
        put_text("name", described->name);
        put_flag("isUsual", value_is_usual(value, numbers));
        if (described->kind == VALUE_VECTOR) {
            put_floats("value", (const char *)object + described->offset, 3);
        } else if (described->kind == VALUE_FLAG) {
            put_flag("value", numbers.at[0] != 0);
        } else {
            put_number(described->kind == VALUE_BITS ? "layers" : "value", numbers.at[0]);
        }
        end_value();
    }
    end_value();
}

static void put_properties(const stagedb_stage *stage, uint32_t index) {
    begin_array("properties");
    for (uint32_t i = 0; i < stagedb_stage_object(stage, index)->property_count; i++) {
        begin_array(NULL);
        put_text(NULL, stagedb_stage_property(stage, index, i)->name);
        put_text(NULL, stagedb_stage_property(stage, index, i)->text);
        end_value();
    }
    end_value();
}

static void put_object(const stagedb_stage *stage, uint32_t index) {
    const stagedb_object *object = stagedb_stage_object(stage, index);
    begin_object(NULL);
    put_text("name", object->name);
    put_index("parent", object->parent);
    put_text("role", object->role_name);
    put_index("mesh", object->mesh);
    put_index("collisionMesh", object->collision_mesh);
    put_number("collider", object->collider);
    put_flag("isVisible", object->visible);
    put_flag("isSensor", object->is_sensor);
    put_flag("isFragment", object->is_fragment);
    put_number("loop", object->loop);
    put_number("duration", object->duration);
    put_number("period", object->motion.period);
    put_number("phase", object->motion.phase);
    put_flag("isPlaying", object->motion.playing);
    begin_array("parts");
    for (uint32_t i = 0; i < object->part_count; i++) {
        put_index(NULL, stagedb_stage_part(stage, index, i)->hull);
    }
    end_value();
    put_options(object);
    put_properties(stage, index);
    end_value();
}

static void put_action(const stagedb_action *action) {
    begin_object(NULL);
    put_number("object", action->object);
    put_text("trigger", stagedb_trigger_name(action->trigger));
    put_text("action", stagedb_action_name(action->kind));
    put_index("target", action->target);
    put_number("after", action->delay);
    if (action->kind == STAGEDB_ACTION_IMPULSE) {
        put_floats("value", &action->vector, 3);
    } else if (action->kind == STAGEDB_ACTION_SIGNAL) {
        put_text("value", action->signal);
    } else if (action->target == STAGEDB_NONE) {
        put_number("value", action->amount);
    }
    end_value();
}

static void put_ball_traits(const stagedb_ball_traits *ball) {
    begin_object("ball");
#define PUT(name) put_number(#name, ball->name);
    BALL_TRAITS(PUT)
#undef PUT
    end_value();
}

static void put_stage(const stagedb_stage *stage) {
    const stagedb_stage_info *info = stagedb_stage_describe(stage);
    const frame_description *frame = frame_describe(info->frame);
    put_handle("handle", stage);
    put_text("target", frame->name);
    put_number("unitsPerMetre", frame->units_per_metre);
    put_floats("axesFromBlender", &frame->axes_from_blender, 12);
    put_floats("up", &frame->up, 3);
    put_floats("bounds", &info->bounds, 6);
    put_number("timeLimit", info->time_limit);
    put_text("gameplayHash", info->gameplay_hash);
    begin_array("objects");
    for (uint32_t i = 0; i < info->object_count + info->fragment_count; i++) {
        put_object(stage, i);
    }
    end_value();
    put_text("script", info->script.file);
    put_ball_traits(&info->ball);
    begin_array("triggers");
    for (uint32_t i = 0; i < info->action_count; i++) {
        put_action(stagedb_stage_action(stage, i));
    }
    end_value();
    begin_array("meshes");
    for (uint32_t i = 0; i < info->mesh_count; i++) {
        put_mesh(stagedb_stage_mesh(stage, i));
    }
    end_value();
    begin_array("materials");
    for (uint32_t i = 0; i < info->material_count; i++) {
        put_material(stagedb_stage_material(stage, i));
    }
    end_value();
}

static void print_for_script(void *user, const char *line) {
    (void)user;
    print_line(line);
}

void stage_open(const void *bytes, size_t size) {
    stagedb_stage_options options = STAGEDB_STAGE_OPTIONS_INIT;
    options.scripts = stagedb_script_lua();
    options.print = print_for_script;
    stagedb_error error;
    stagedb_stage *stage = NULL;
    if (host_accept(stagedb_stage_open_memory(bytes, size, &options, &stage, &error), &error) &&
        host_accept(stagedb_stage_verify(stage, &error), &error)) {
        put_stage(stage);
    } else {
        stagedb_stage_close(stage);
    }
}

void stage_close(stagedb_stage *stage) {
    stagedb_stage_close(stage);
}

/* No digest depends on how a blob numbers its meshes, vertices or materials, since an edit to one
 * object renumbers those of the others. */
#include "store/diff/aspects.h"

#include "base/ball_traits.h"
#include "base/hash.h"
#include "base/object_values.h"
#include "base/program/path.h"
#include "runtime/blob/attributes.h"
#include "runtime/blob/mechanics.h"

#define HASH_OF(value, seed) hash_bytes(&(value), sizeof(value), seed)

/* NULL differs from "". */
static uint64_t hash_name(const char *text, uint64_t seed) {
    return text != NULL ? hash_bytes(text, strlen(text), seed) : seed + 1;
}

static uint64_t hash_texts(text_span texts) {
    uint64_t digest = 0;
    for (size_t i = 0; i < texts.count; i++) {
        digest = hash_name(texts.items[i], digest);
    }
    return digest;
}

static uint64_t hash_property(const stagedb_property *property, uint64_t seed) {
    return hash_name(property->text, hash_name(property->name, seed + property->type));
}

static void add(arena *memory, aspect_list *list, const char *name, stage_change gravity,
                uint64_t digest) {
    ARRAY_PUSH(memory, list, (aspect){name, gravity, digest});
}

aspect_list aspects_of_entry(arena *memory, const stage_content *entry) {
    const stage_details *details = &entry->details;
    const titles names = {.names = details->titles.names};
    const titles descriptions = {.descriptions = details->titles.descriptions};
    uint64_t properties = 0;
    for (size_t i = 0; i < details->property_count; i++) {
        properties = hash_property(&details->properties[i], properties);
    }
    aspect_list list = {0};
    add(memory, &list, "name", CHANGE_METADATA, titles_hash(&names, 0));
    add(memory, &list, "description", CHANGE_METADATA, titles_hash(&descriptions, 0));
    add(memory, &list, "world", CHANGE_METADATA, hash_name(entry->row.world, 0));
    add(memory, &list, "difficulty", CHANGE_METADATA, (uint64_t)entry->row.difficulty);
    add(memory, &list, "tags", CHANGE_METADATA, hash_texts(details->tags));
    add(memory, &list, "authors", CHANGE_METADATA, hash_texts(details->authors));
    add(memory, &list, "properties", CHANGE_METADATA, properties);
    const char *replay = details->par.replay;
    add(memory, &list, "par", CHANGE_METADATA,
        replay != NULL ? hash_name(path_name(replay), 0) : 0);
    return list;
}

aspect_list aspects_of_stage(arena *memory, const stagedb_stage *stage) {
    const stagedb_stage_info *info = stagedb_stage_describe(stage);
    aspect_list list = {0};
    add(memory, &list, "target", CHANGE_GAMEPLAY, info->frame);
    add(memory, &list, "time limit", CHANGE_GAMEPLAY, HASH_OF(info->time_limit, 0));
#define ADD_TRAIT(name)                                                                            \
    add(memory, &list, "ball's " #name, CHANGE_GAMEPLAY, HASH_OF(info->ball.name, 0));
    BALL_TRAITS(ADD_TRAIT)
#undef ADD_TRAIT
    add(memory, &list, "script", CHANGE_GAMEPLAY,
        hash_name(info->script.source, info->script.space));
    return list;
}

static uint64_t hash_material(const stagedb_material *material) {
    if (material == NULL) {
        return 0;
    }
    const float numbers[] = {
        material->metallic,          material->roughness,           material->alpha_cutoff,
        material->emission_strength, material->normal_scale,        material->occlusion_strength,
        (float)material->alpha_mode, (float)material->is_two_sided,
    };
    uint64_t digest = HASH_OF(numbers, hash_name(material->name, 0));
    digest = HASH_OF(material->color, HASH_OF(material->emission, digest));
    for (texture_use use = 0; use < TEXTURE_USE_COUNT; use++) {
        material_texture texture = material_get_texture(material, use);
        digest = HASH_OF(texture.mapping, hash_name(texture.name, digest));
    }
    return digest;
}

/* Each is a sum over the triangles, whose order follows the materials. */
typedef struct mesh_digests {
    uint64_t shape, shading, materials, surfaces;
} mesh_digests;

static uint64_t hash_corners(const stagedb_mesh *mesh, uint32_t triangle, vertex_stream stream,
                             uint64_t seed) {
    const float *values = mesh_stream(mesh, stream);
    for (size_t corner = 0; corner < 3 && values != NULL; corner++) {
        size_t vertex = mesh->indices[3 * (size_t)triangle + corner];
        seed = hash_bytes(values + vertex * stream_formats[stream].width, stream_stride(stream),
                          seed + stream);
    }
    return seed;
}

/* 0 for a material that leaves all to the object. */
static uint64_t hash_surface(const stagedb_stage *stage, uint32_t material) {
    bool has_any =
        stage->surfaces != NULL && material != STAGEDB_NONE && stage->surfaces[material].given != 0;
    return has_any ? HASH_OF(stage->surfaces[material], 0) : 0;
}

static mesh_digests digest_mesh(const stagedb_stage *stage, const stagedb_mesh *mesh) {
    mesh_digests sums = {0};
    for (uint32_t i = 0; i < mesh->group_count; i++) {
        const stagedb_mesh_group *group = &mesh->groups[i];
        uint64_t material = hash_material(stagedb_stage_material(stage, group->material));
        uint64_t surface = hash_surface(stage, group->material);
        for (uint32_t j = 0; j < group->triangle_count; j++) {
            uint64_t shape = hash_corners(mesh, group->first_triangle + j, STREAM_POSITIONS, 0);
            uint64_t shading = shape;
            for (vertex_stream stream = STREAM_POSITIONS + 1; stream < STREAM_COUNT; stream++) {
                shading = hash_corners(mesh, group->first_triangle + j, stream, shading);
            }
            sums.shape += shape;
            sums.shading += shading;
            sums.materials += HASH_OF(shape, material);
            sums.surfaces += surface != 0 ? HASH_OF(shape, surface) : 0;
        }
    }
    return sums;
}

typedef struct object_reader {
    arena *memory;
    const stagedb_stage *stage;
    mesh_digests *meshes;
} object_reader;

static mesh_digests mesh_at(const object_reader *reader, uint32_t mesh) {
    return mesh != STAGEDB_NONE ? reader->meshes[mesh] : (mesh_digests){0};
}

static void add_placement(const object_reader *reader, uint32_t index, aspect_list *list) {
    const stagedb_object *object = stagedb_stage_object(reader->stage, index);
    stage_change gravity = reader->stage->objects[index].counts ? CHANGE_GAMEPLAY : CHANGE_LOOKS;
    bool has_keys = object->key_count > 0;
    /* Where an object that has keys rests only tells which frame was showing at the export. */
    add(reader->memory, list, "place", gravity, has_keys ? 0 : HASH_OF(object->local, 0));
    add(reader->memory, list, "motion", gravity,
        has_keys ? hash_bytes(object->keys, object->key_count * sizeof *object->keys, object->loop)
                 : 0);
    const double clock[] = {object->motion.period, object->motion.phase, object->motion.playing};
    add(reader->memory, list, "clock", gravity, HASH_OF(clock, 0));
}

static uint64_t hash_trigger(const stagedb_stage *stage, uint32_t object, stagedb_trigger trigger) {
    uint64_t digest = 0;
    for (const stagedb_action *action = stage_first_action(stage, object, trigger); action != NULL;
         action = stage_next_action(stage, action)) {
        const stagedb_object *target = stagedb_stage_object(stage, action->target);
        const double numbers[] = {action->kind,     action->amount,   action->delay,
                                  action->vector.x, action->vector.y, action->vector.z};
        digest = HASH_OF(numbers, hash_name(action->signal, digest));
        /* An object that acts on itself is the same under any name. */
        digest =
            hash_name(target != NULL && action->target != object ? target->name : NULL, digest);
    }
    return digest;
}

static void add_behaviour(const object_reader *reader, uint32_t index, aspect_list *list) {
    const stagedb_object *object = stagedb_stage_object(reader->stage, index);
    stage_change gravity = reader->stage->objects[index].counts ? CHANGE_GAMEPLAY : CHANGE_METADATA;
    uint64_t shape = mesh_at(reader, object->collision_mesh).shape + object->collider;
    for (uint32_t i = 0; i < object->part_count; i++) {
        shape += mesh_at(reader, stagedb_stage_part(reader->stage, index, i)->mesh).shape;
    }
    add(reader->memory, list, "collider", gravity, shape);
    uint64_t surfaces = mesh_at(reader, object->collision_mesh).surfaces +
                        hash_surface(reader->stage, reader->stage->objects[index].hull_material);
    add(reader->memory, list, "surfaces of its materials", gravity,
        object->is_sensor ? 0 : surfaces);
    for (stagedb_trigger trigger = 0; stagedb_trigger_name(trigger) != NULL; trigger++) {
        add(reader->memory, list, stagedb_trigger_name(trigger), gravity,
            hash_trigger(reader->stage, index, trigger));
    }
    add(reader->memory, list, "role", gravity, hash_name(object->role_name, 0));
    for (object_value value = 0; value < OBJECT_VALUE_COUNT; value++) {
        value_numbers numbers = object_get_value(object, value);
        add(reader->memory, list, value_describe(value)->name, gravity, HASH_OF(numbers, 0));
    }
}

static void add_looks(const object_reader *reader, uint32_t index, aspect_list *list) {
    const stagedb_object *object = stagedb_stage_object(reader->stage, index);
    mesh_digests mesh = mesh_at(reader, object->mesh);
    add(reader->memory, list, "visible", CHANGE_LOOKS, object->visible);
    add(reader->memory, list, "level of detail", CHANGE_LOOKS, object->detail_level);
    add(reader->memory, list, "mesh", CHANGE_LOOKS, mesh.shading);
    add(reader->memory, list, "materials", CHANGE_LOOKS, mesh.materials);
    uint64_t properties = 0;
    for (uint32_t i = 0; i < object->property_count; i++) {
        properties = hash_property(stagedb_stage_property(reader->stage, index, i), properties);
    }
    add(reader->memory, list, "properties", CHANGE_METADATA, properties);
}

aspect_list *aspects_of_objects(arena *memory, const stagedb_stage *stage) {
    const stagedb_stage_info *info = stagedb_stage_describe(stage);
    object_reader reader = {memory, stage, ARENA_NEW(memory, mesh_digests, info->mesh_count)};
    for (uint32_t i = 0; i < info->mesh_count; i++) {
        reader.meshes[i] = digest_mesh(stage, stagedb_stage_mesh(stage, i));
    }
    aspect_list *lists = ARENA_NEW(memory, aspect_list, info->object_count);
    for (uint32_t i = 0; i < info->object_count; i++) {
        add_placement(&reader, i, &lists[i]);
        add_behaviour(&reader, i, &lists[i]);
        add_looks(&reader, i, &lists[i]);
    }
    return lists;
}

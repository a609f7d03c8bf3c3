/* A blob's tables into the records of an open stage, and looking things up in them.
 * Of the data, only each collider's header is read. */
#include "runtime/blob/stage.h"

#include <string.h>

#include "base/frame.h"
#include "base/macros.h"
#include "base/transform.h"
#include "runtime/blob/reader.h"

static const char NOT_FINITE[] = "a number is not finite";
static const char TANGLED_LEVELS[] = "its levels of detail are tangled";
static const char UNKNOWN_KIND[] = "a value is of no known kind";

static bool box_is_finite(stagedb_box box) {
    return vec3_is_finite(box.lower) && vec3_is_finite(box.upper);
}

static void read_info(blob_reader *reader, stagedb_stage *stage) {
    const blob_stage *stored = reader->tables[BLOB_STAGE];
    blob_require(reader, stored->frame < FRAME_COUNT, UNKNOWN_KIND);
    blob_require(reader, stored->object_count <= stage->object_count, "objects are missing");
    blob_require(reader, isfinite(stored->time_limit), NOT_FINITE);
    blob_require(reader, box_is_finite(stored->bounds), NOT_FINITE);
    stage->info = (stagedb_stage_info){
        .frame = (stagedb_frame)stored->frame,
        .object_count = stored->object_count,
        .fragment_count = stage->object_count - stored->object_count,
        .mesh_count = reader->counts[BLOB_MESHES],
        .material_count = reader->counts[BLOB_MATERIALS],
        .bounds = stored->bounds,
        .time_limit = stored->time_limit,
    };
    const char *digits = "0123456789abcdef";
    for (size_t i = 0; i < BLOB_GAMEPLAY_HASH_SIZE; i++) {
        stage->info.gameplay_hash[2 * i] = digits[stored->gameplay_hash[i] / 16];
        stage->info.gameplay_hash[2 * i + 1] = digits[stored->gameplay_hash[i] % 16];
    }
}

static void read_script(blob_reader *reader, stagedb_stage *stage, uint32_t index) {
    const blob_script *stored = reader->tables[BLOB_SCRIPT];
    blob_require(reader, index == 0, "it has several scripts");
    blob_require(reader, stored->space < FRAME_COUNT, UNKNOWN_KIND);
    stage->info.script = (stagedb_script){
        .file = blob_text(reader, stored->file),
        .source = blob_text(reader, stored->source),
        .space = (stagedb_frame)stored->space,
    };
}

static void read_material(blob_reader *reader, stagedb_stage *stage, uint32_t index) {
    const blob_material *stored = (const blob_material *)reader->tables[BLOB_MATERIALS] + index;
    stagedb_material *material = &stage->materials[index];
    *material = material_default(blob_text(reader, stored->name));
    material->metallic = stored->metallic;
    material->roughness = stored->roughness;
    material->alpha_mode = alpha_mode_for(stored->color[3]);
    for (texture_use use = 0; use < (texture_use)BLOB_MATERIAL_TEXTURES; use++) {
        const char *name = blob_file_name(reader, stored->textures[use]);
        material_set_texture(material, use, (material_texture){name, mapping_default()});
    }
    memcpy(material->color, stored->color, sizeof material->color);
    memcpy(material->emission, stored->emission, sizeof material->emission);
    blob_require(reader,
                 floats_are_finite(stored->color, 4) && floats_are_finite(stored->emission, 3) &&
                     isfinite(stored->metallic) && isfinite(stored->roughness),
                 NOT_FINITE);
}

static void read_finish(blob_reader *reader, stagedb_stage *stage, uint32_t index) {
    const blob_finish *stored = (const blob_finish *)reader->tables[BLOB_FINISHES] + index;
    const float numbers[] = {stored->alpha_cutoff, stored->emission_strength, stored->normal_scale,
                             stored->occlusion_strength};
    blob_require(reader, floats_are_finite(numbers, COUNT_OF(numbers)), NOT_FINITE);
    blob_require(reader, stored->alpha_mode <= STAGEDB_ALPHA_BLEND, UNKNOWN_KIND);
    if (blob_require_index(reader, stored->material, stage->info.material_count)) {
        stagedb_material *material = &stage->materials[stored->material];
        material->alpha_mode = (stagedb_alpha_mode)stored->alpha_mode;
        material->alpha_cutoff = stored->alpha_cutoff;
        material->is_two_sided = stored->is_two_sided != 0;
        material->emission_strength = stored->emission_strength;
        material->normal_scale = stored->normal_scale;
        material->occlusion_strength = stored->occlusion_strength;
    }
}

static stagedb_texture_mapping read_mapping(blob_reader *reader, const blob_texture *stored) {
    blob_require(
        reader,
        stored->uv_set <= 1 && stored->wrap_u <= STAGEDB_WRAP_MIRROR &&
            stored->wrap_v <= STAGEDB_WRAP_MIRROR && stored->magnify <= STAGEDB_SAMPLING_LINEAR &&
            stored->minify <= STAGEDB_SAMPLING_LINEAR && stored->mipmaps <= STAGEDB_SAMPLING_NONE,
        UNKNOWN_KIND);
    blob_require(reader,
                 floats_are_finite(stored->transform[0], 3) &&
                     floats_are_finite(stored->transform[1], 3),
                 NOT_FINITE);
    stagedb_texture_mapping mapping = {
        .uv_set = stored->uv_set,
        .wrap_u = (stagedb_wrap)stored->wrap_u,
        .wrap_v = (stagedb_wrap)stored->wrap_v,
        .magnify = (stagedb_sampling)stored->magnify,
        .minify = (stagedb_sampling)stored->minify,
        .mipmaps = (stagedb_sampling)stored->mipmaps,
    };
    memcpy(mapping.transform, stored->transform, sizeof mapping.transform);
    return mapping;
}

static void read_texture(blob_reader *reader, stagedb_stage *stage, uint32_t index) {
    const blob_texture *stored = (const blob_texture *)reader->tables[BLOB_TEXTURES] + index;
    if (stored->use < TEXTURE_USE_COUNT &&
        blob_require_index(reader, stored->material, stage->info.material_count)) {
        material_texture texture = {.name = blob_file_name(reader, stored->name)};
        texture.mapping = read_mapping(reader, stored);
        material_set_texture(&stage->materials[stored->material], (texture_use)stored->use,
                             texture);
    }
}

static const stagedb_mesh_group *read_groups(blob_reader *reader, const blob_mesh *mesh) {
    const stagedb_mesh_group *groups = reader->tables[BLOB_GROUPS];
    groups += blob_take(reader, BLOB_GROUPS, mesh->group_count);
    uint64_t covered = 0;
    for (uint32_t i = 0; i < mesh->group_count && reader->fault == NULL; i++) {
        blob_optional_index(reader, groups[i].material, reader->counts[BLOB_MATERIALS]);
        blob_require(reader, groups[i].first_triangle == covered, "a mesh's groups leave a gap");
        covered += groups[i].triangle_count;
    }
    blob_require(reader, covered == mesh->triangle_count, "a mesh's groups do not cover it");
    return groups;
}

static void read_collider(blob_reader *reader, const blob_mesh *mesh, collider *opened) {
    const void *block = blob_array(reader, mesh->collider, mesh->collider_size, 1);
    if (block != NULL) {
        blob_require(reader, collider_open(block, (size_t)mesh->collider_size, opened),
                     "a collider is not sound");
    }
}

static void use_stream(blob_reader *reader, stagedb_mesh *mesh, vertex_stream stream,
                       uint64_t offset) {
    if (offset != 0 || stream == STREAM_POSITIONS) {
        mesh_set_stream(mesh, stream,
                        blob_array(reader, offset, mesh->vertex_count, stream_stride(stream)));
    }
}

/* Of those that cover equally many triangles, the first. */
static uint32_t main_material(const stagedb_mesh *mesh) {
    stagedb_mesh_group best = {.material = STAGEDB_NONE};
    for (uint32_t i = 0; i < mesh->group_count; i++) {
        best = mesh->groups[i].triangle_count > best.triangle_count ? mesh->groups[i] : best;
    }
    return best.material;
}

static void read_mesh(blob_reader *reader, stagedb_stage *stage, uint32_t index) {
    const blob_mesh *stored = (const blob_mesh *)reader->tables[BLOB_MESHES] + index;
    uint32_t count = stored->vertex_count;
    stage->meshes[index] = (stagedb_mesh){
        .vertex_count = count,
        .triangle_count = stored->triangle_count,
        .indices = blob_array(reader, stored->indices, stored->triangle_count, sizeof(uint32_t[3])),
        .group_count = stored->group_count,
        .groups = read_groups(reader, stored),
        .bounds = stored->bounds,
    };
    for (vertex_stream stream = 0; stream < (vertex_stream)BLOB_MESH_STREAMS; stream++) {
        use_stream(reader, &stage->meshes[index], stream, stored->streams[stream]);
    }
    blob_require(reader, count > 0 || stored->triangle_count == 0, "a mesh has no vertices");
    blob_require(reader, box_is_finite(stored->bounds), NOT_FINITE);
    read_collider(reader, stored, &stage->colliders[index]);
    if (reader->fault == NULL) {
        stage->main_materials[index] = main_material(&stage->meshes[index]);
    }
}

static void read_stream(blob_reader *reader, stagedb_stage *stage, uint32_t index) {
    const blob_stream *stored = (const blob_stream *)reader->tables[BLOB_STREAMS] + index;
    if (stored->stream < STREAM_COUNT &&
        blob_require_index(reader, stored->mesh, stage->info.mesh_count)) {
        use_stream(reader, &stage->meshes[stored->mesh], (vertex_stream)stored->stream,
                   stored->values);
    }
}

static void read_part(blob_reader *reader, stagedb_stage *stage, uint32_t index) {
    const blob_part *stored = (const blob_part *)reader->tables[BLOB_PARTS] + index;
    const stagedb_stage_info *info = &stage->info;
    stage->parts[index] = (stagedb_part){
        .mesh = stored->mesh,
        .hull = stored->hull,
        .plane_count = stored->plane_count,
        .planes = blob_array(reader, stored->planes, stored->plane_count, sizeof(stagedb_plane)),
        .volume = stored->volume,
        .center_of_mass = stored->center_of_mass,
        .fragment = blob_optional_index(reader, stored->fragment, stage->object_count),
    };
    blob_require(reader, stored->mesh < info->mesh_count && stored->hull < info->mesh_count,
                 "a part has no mesh");
    blob_require(reader, stored->fragment >= info->object_count, "a part names no fragment");
    blob_require(reader, isfinite(stored->volume) && vec3_is_finite(stored->center_of_mass),
                 NOT_FINITE);
}

static void read_property(blob_reader *reader, stagedb_stage *stage, uint32_t index) {
    const blob_property *stored = (const blob_property *)reader->tables[BLOB_PROPERTIES] + index;
    blob_require(reader, stored->type <= STAGEDB_PROPERTY_VECTOR, UNKNOWN_KIND);
    stage->properties[index] = (stagedb_property){
        .name = blob_text(reader, stored->name),
        .text = blob_text(reader, stored->text),
        .type = (stagedb_property_type)stored->type,
        .numbers = {stored->numbers[0], stored->numbers[1], stored->numbers[2]},
    };
}

static void check_object(blob_reader *reader, const stagedb_stage *stage, const blob_object *stored,
                         uint32_t index) {
    blob_require(reader,
                 stored->collider <= STAGEDB_COLLIDER_CONVEX_PARTS &&
                     stored->role <= STAGEDB_ROLE_CUSTOM && stored->loop <= STAGEDB_LOOP_ONCE,
                 UNKNOWN_KIND);
    blob_require(reader,
                 transform_is_finite(&stored->local) && isfinite(stored->friction) &&
                     isfinite(stored->restitution) && isfinite(stored->bumper),
                 NOT_FINITE);
    blob_require(reader, stored->duration >= 0 && stored->duration <= FLT_MAX,
                 "an animation has no length");
    blob_require(reader,
                 index < stage->info.object_count || stored->parent < stage->info.object_count,
                 "a fragment is a piece of nothing");
}

static inline void set_usual_values(stagedb_object *record) {
#define OPTION(...)
#define VALUE(name, ...)                                                                           \
    object_set_value(record, OBJECT_VALUE_##name, value_describe(OBJECT_VALUE_##name)->usual);
#include "base/object_options.def"
}

/* As if it had no parent. It is written member by member, since the stage's memory is zero already,
 * and an initializer would clear the record again and then copy it. */
static void read_record(blob_reader *reader, const blob_object *stored, uint32_t index,
                        stagedb_object *record) {
    uint32_t mesh_count = reader->counts[BLOB_MESHES];
    set_usual_values(record);
    record->name = blob_text(reader, stored->name);
    record->parent = blob_optional_index(reader, stored->parent, index);
    record->local = stored->local;
    record->world = stored->local;
    record->mesh = blob_optional_index(reader, stored->mesh, mesh_count);
    record->visible = stored->visible != 0;
    record->collider = (stagedb_collider_kind)stored->collider;
    record->collision_mesh = blob_optional_index(reader, stored->collision_mesh, mesh_count);
    record->part_count = stored->part_count;
    record->role = (stagedb_role)stored->role;
    record->role_name = blob_text(reader, stored->role_name);
    record->is_sensor = role_is_sensor((stagedb_role)stored->role);
    record->layers = stored->layers;
    record->senses = stored->senses;
    record->friction = stored->friction;
    record->restitution = stored->restitution;
    record->bumper = stored->bumper;
    record->points = stored->points;
    record->loop = (stagedb_loop)stored->loop;
    record->duration = stored->duration;
    record->key_count = stored->key_count;
    if (stored->key_count > 0) {
        record->keys = blob_array(reader, stored->keys, stored->key_count, sizeof(stagedb_key));
        record->is_animated = true;
    }
    record->property_count = stored->property_count;
    record->finest = record->coarser = STAGEDB_NONE;
    record->motion.playing = true;
}

static void attach_to_parent(stagedb_stage *stage, uint32_t index) {
    stage_object *child = &stage->objects[index];
    stage_object *parent = &stage->objects[child->record.parent];
    child->record.world = transform_multiply(&parent->record.world, &child->record.local);
    child->record.is_animated = child->record.is_animated || parent->record.is_animated;
    child->next_sibling = parent->first_child;
    parent->first_child = index;
}

static void attach_meshes(stagedb_stage *stage, stage_object *object) {
    uint32_t mesh = object->record.mesh, felt = object->record.collision_mesh;
    if (felt != STAGEDB_NONE && stage->colliders[felt].triangle_count > 0) {
        object->collider = &stage->colliders[felt];
    }
    bool is_hull = mesh != STAGEDB_NONE && object->record.collider > STAGEDB_COLLIDER_MESH;
    object->hull_material = is_hull ? stage->main_materials[mesh] : STAGEDB_NONE;
    if (mesh != STAGEDB_NONE && !object->record.is_fragment) {
        stage->info.triangle_count += stage->meshes[mesh].triangle_count;
    }
}

/* A large stage's records do not fit in the nearer caches, so all that can be is done in this one
 * pass over them. */
static void read_object(blob_reader *reader, stagedb_stage *stage, uint32_t index) {
    const blob_object *stored = (const blob_object *)reader->tables[BLOB_OBJECTS] + index;
    stage_object *object = &stage->objects[index];
    check_object(reader, stage, stored, index);
    read_record(reader, stored, index, &object->record);
    object->record.is_fragment = index >= stage->info.object_count;
    object->first_part = blob_take(reader, BLOB_PARTS, stored->part_count);
    object->first_property = blob_take(reader, BLOB_PROPERTIES, stored->property_count);
    object->first_child = object->next_sibling = STAGEDB_NONE;
    object->tree_size = 1;
    object->pace = 1;
    attach_meshes(stage, object);
    if (object->record.parent != STAGEDB_NONE) {
        attach_to_parent(stage, index);
    }
    if (object->record.is_animated) {
        stage->animated[stage->animated_count++] = index;
    }
    if (object_takes_part(object) || stage->info.script.source != NULL) {
        stage_count_object(stage, index);
    }
}

/* An object is named once, and never as both a finest level and a coarser one, so that no list of
 * levels runs in a circle. */
static void read_level(blob_reader *reader, stagedb_stage *stage, uint32_t index) {
    const blob_level *stored = (const blob_level *)reader->tables[BLOB_LEVELS] + index;
    uint32_t finest = blob_optional_index(reader, stored->finest, stage->object_count);
    if (!blob_require_index(reader, stored->object, stage->object_count)) {
        return;
    }
    stagedb_object *object = &stage->objects[stored->object].record;
    blob_require(reader, object->detail_level == 0 && stored->level > 0, TANGLED_LEVELS);
    object->detail_level = stored->level;
    object->finest = finest;
    if (finest != STAGEDB_NONE) {
        bool follows = index > 0 && stored[-1].finest == finest;
        stagedb_object *finer = &stage->objects[follows ? stored[-1].object : finest].record;
        blob_require(reader,
                     stage->objects[finest].record.finest == STAGEDB_NONE &&
                         object->coarser == STAGEDB_NONE && finer->coarser == STAGEDB_NONE,
                     TANGLED_LEVELS);
        finer->coarser = stored->object;
    }
}

static void read_value(blob_reader *reader, stagedb_stage *stage, uint32_t index) {
    const blob_value *stored = (const blob_value *)reader->tables[BLOB_VALUES] + index;
    if (stored->value >= OBJECT_VALUE_COUNT) {
        reader->needs_newer = true;
    } else if (blob_require_value(reader, stored, stage->object_count)) {
        object_set_value(&stage->objects[stored->owner].record, stored->value, stored->numbers);
    }
}

/* Any order of the objects gives a pose the same answers, if it names each once. False if there is
 * no memory. */
static bool read_neighbours(blob_reader *reader, stagedb_stage *stage) {
    const uint32_t *listed = reader->tables[BLOB_NEIGHBOURS];
    uint32_t count = reader->counts[BLOB_NEIGHBOURS], distinct = 0;
    bool *is_listed = arena_try_allocate(&stage->memory, count, sizeof *is_listed);
    if (is_listed == NULL) {
        return false;
    }
    for (; distinct < count && listed[distinct] < count && !is_listed[listed[distinct]];
         distinct++) {
        is_listed[listed[distinct]] = true;
    }
    blob_require(reader, listed == NULL || (distinct == count && count == stage->object_count),
                 "its list of neighbours does not name each object once");
    stage->neighbours = listed;
    return true;
}

typedef void record_reader(blob_reader *reader, stagedb_stage *stage, uint32_t index);

static void read_table(blob_reader *reader, stagedb_stage *stage, blob_table table,
                       record_reader *read_one) {
    for (uint32_t i = 0; i < reader->counts[table] && reader->fault == NULL; i++) {
        read_one(reader, stage, i);
    }
}

static bool allocate_records(stagedb_stage *stage, const uint32_t *counts) {
    arena *memory = &stage->memory;
    stage->object_count = counts[BLOB_OBJECTS];
    stage->part_count = counts[BLOB_PARTS];
    arena_expect(memory, stage->object_count, sizeof *stage->objects);
    stage->objects = arena_try_allocate(memory, counts[BLOB_OBJECTS], sizeof *stage->objects);
    stage->animated = arena_try_reserve(memory, counts[BLOB_OBJECTS], sizeof *stage->animated);
    stage->main_materials = arena_try_allocate(memory, counts[BLOB_MESHES], sizeof(uint32_t));
    stage->meshes = arena_try_allocate(memory, counts[BLOB_MESHES], sizeof *stage->meshes);
    stage->colliders = arena_try_allocate(memory, counts[BLOB_MESHES], sizeof *stage->colliders);
    stage->materials = arena_try_allocate(memory, counts[BLOB_MATERIALS], sizeof *stage->materials);
    stage->parts = arena_try_allocate(memory, counts[BLOB_PARTS], sizeof *stage->parts);
    stage->properties =
        arena_try_allocate(memory, counts[BLOB_PROPERTIES], sizeof *stage->properties);
    return stage->objects != NULL && stage->animated != NULL && stage->main_materials != NULL &&
           stage->meshes != NULL && stage->colliders != NULL && stage->materials != NULL &&
           stage->parts != NULL && stage->properties != NULL;
}

bool stage_read_tables(blob_reader *reader, stagedb_stage *stage) {
    if (!allocate_records(stage, reader->counts)) {
        return false;
    }
    read_info(reader, stage);
    read_table(reader, stage, BLOB_SCRIPT, read_script);
    read_table(reader, stage, BLOB_MATERIALS, read_material);
    read_table(reader, stage, BLOB_FINISHES, read_finish);
    read_table(reader, stage, BLOB_TEXTURES, read_texture);
    read_table(reader, stage, BLOB_MESHES, read_mesh);
    read_table(reader, stage, BLOB_STREAMS, read_stream);
    read_table(reader, stage, BLOB_PARTS, read_part);
    read_table(reader, stage, BLOB_PROPERTIES, read_property);
    read_table(reader, stage, BLOB_OBJECTS, read_object);
    read_table(reader, stage, BLOB_LEVELS, read_level);
    read_table(reader, stage, BLOB_VALUES, read_value);
    return read_neighbours(reader, stage);
}

const stagedb_stage_info *stagedb_stage_describe(const stagedb_stage *stage) {
    return &stage->info;
}

const stagedb_object *stagedb_stage_object(const stagedb_stage *stage, uint32_t object) {
    return object < stage->object_count ? &stage->objects[object].record : NULL;
}

const stagedb_mesh *stagedb_stage_mesh(const stagedb_stage *stage, uint32_t mesh) {
    return mesh < stage->info.mesh_count ? &stage->meshes[mesh] : NULL;
}

const stagedb_material *stagedb_stage_material(const stagedb_stage *stage, uint32_t material) {
    return material < stage->info.material_count ? &stage->materials[material] : NULL;
}

const stagedb_part *stagedb_stage_part(const stagedb_stage *stage, uint32_t object, uint32_t part) {
    if (object >= stage->object_count || part >= stage->objects[object].record.part_count) {
        return NULL;
    }
    return &stage->parts[stage->objects[object].first_part + part];
}

const stagedb_property *stagedb_stage_property(const stagedb_stage *stage, uint32_t object,
                                               uint32_t property) {
    if (object >= stage->object_count || property >= stage->objects[object].record.property_count) {
        return NULL;
    }
    return &stage->properties[stage->objects[object].first_property + property];
}

uint32_t stagedb_stage_find_object(const stagedb_stage *stage, const char *name) {
    for (uint32_t i = 0; name != NULL && i < stage->info.object_count; i++) {
        if (strcmp(stage->objects[i].record.name, name) == 0) {
            return i;
        }
    }
    return STAGEDB_NONE;
}

uint32_t stagedb_stage_find_role(const stagedb_stage *stage, stagedb_role role, uint32_t first) {
    for (uint32_t i = first; i < stage->info.object_count; i++) {
        if (stage->objects[i].record.role == role) {
            return i;
        }
    }
    return STAGEDB_NONE;
}

const stagedb_property *stagedb_stage_find_property(const stagedb_stage *stage, uint32_t object,
                                                    const char *name) {
    for (uint32_t i = 0; name != NULL; i++) {
        const stagedb_property *property = stagedb_stage_property(stage, object, i);
        if (property == NULL || strcmp(property->name, name) == 0) {
            return property;
        }
    }
    return NULL;
}

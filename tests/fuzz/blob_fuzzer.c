/* Any bytes as a blob, with the checksums put right as a forger would, through every call that
 * takes a stage or a pose. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <stagedb/ball.h>
#include <stagedb/collision.h>
#include <stagedb/pose.h>

#include "base/macros.h"
#include "runtime/blob/format.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

enum {
    FOUND_CAPACITY = 16,
    OBJECTS_TRIED = 8,
};

static const stagedb_vec3 upright = {0, 0, 0.5F};

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

/* Reads memory, so that the sanitizer checks that it is there. */
static void touch(const void *items, size_t count, size_t item_size) {
    if (items != NULL) {
        volatile uint64_t hash = hash_bytes(items, count * item_size, 0);
        (void)hash;
    }
}

static void touch_text(const char *text) {
    touch(text, text != NULL ? strlen(text) : 0, 1);
}

static void forge_header(blob_header *header, size_t size) {
    header->size = size;
    if (header->tables_offset >= sizeof *header && header->tables_offset <= size) {
        header->data_checksum = blob_data_checksum(header);
        header->tables_checksum = blob_tables_checksum(header);
    }
}

static void read_mesh(const stagedb_mesh *mesh, bool is_verified) {
    for (vertex_stream stream = 0; stream < STREAM_COUNT; stream++) {
        touch(mesh_stream(mesh, stream), mesh->vertex_count, stream_stride(stream));
    }
    for (uint32_t i = 0; i < mesh->group_count && mesh->triangle_count > 0; i++) {
        const stagedb_mesh_group *group = &mesh->groups[i];
        touch(mesh->indices + (size_t)group->first_triangle * 3, group->triangle_count,
              sizeof(uint32_t[3]));
    }
    for (size_t i = 0; is_verified && i < (size_t)mesh->triangle_count * 3; i++) {
        require(mesh->indices[i] < mesh->vertex_count);
    }
}

static void read_object(const stagedb_stage *stage, uint32_t index) {
    const stagedb_object *object = stagedb_stage_object(stage, index);
    touch_text(object->name);
    touch_text(object->role_name);
    uint32_t levels = 0;
    for (const stagedb_object *level = object; level != NULL && object->finest == STAGEDB_NONE;
         level = stagedb_stage_object(stage, level->coarser)) {
        require(levels++ <= stagedb_stage_describe(stage)->object_count +
                                stagedb_stage_describe(stage)->fragment_count);
    }
    touch(object->keys, object->key_count, sizeof *object->keys);
    for (uint32_t i = 0; i < object->part_count; i++) {
        const stagedb_part *part = stagedb_stage_part(stage, index, i);
        touch(part->planes, part->plane_count, sizeof *part->planes);
        require(stagedb_stage_mesh(stage, part->mesh) && stagedb_stage_mesh(stage, part->hull));
    }
    for (uint32_t i = 0; i < object->property_count; i++) {
        touch_text(stagedb_stage_property(stage, index, i)->text);
    }
    stagedb_stage_find_property(stage, index, "wind");
}

static void read_stage(const stagedb_stage *stage) {
    const stagedb_stage_info *info = stagedb_stage_describe(stage);
    bool is_verified = stagedb_stage_verify(stage, NULL) == STAGEDB_OK;
    for (uint32_t i = 0; i < info->mesh_count; i++) {
        read_mesh(stagedb_stage_mesh(stage, i), is_verified);
    }
    for (uint32_t i = 0; i < info->material_count; i++) {
        touch_text(stagedb_stage_material(stage, i)->name);
        for (texture_use use = 0; use < TEXTURE_USE_COUNT; use++) {
            touch_text(material_get_texture(stagedb_stage_material(stage, i), use).name);
        }
    }
    for (uint32_t i = 0; i < info->object_count + info->fragment_count; i++) {
        read_object(stage, i);
    }
    stagedb_stage_find_object(stage, "Goal");
    stagedb_stage_find_role(stage, STAGEDB_ROLE_GOAL, 0);
}

/* A game indexes its own arrays by the object that it is told of. */
static void check_hit(const stagedb_pose *pose, bool is_hit, const stagedb_hit *hit) {
    require(!is_hit || stagedb_pose_world(pose, hit->object) != NULL);
}

/* Enough of one ray make a fan, and the last is left over. */
static void cast_many(const stagedb_pose *pose, stagedb_ray ray, const stagedb_filter *filter) {
    enum {
        RAY_COUNT = 33
    };
    stagedb_ray rays[RAY_COUNT];
    bool has_hit[RAY_COUNT];
    stagedb_hit hits[RAY_COUNT];
    for (size_t i = 0; i < RAY_COUNT; i++) {
        rays[i] = ray;
    }
    stagedb_cast_rays(pose, rays, RAY_COUNT, filter, has_hit, hits);
    for (size_t i = 0; i < RAY_COUNT; i++) {
        check_hit(pose, has_hit[i], &hits[i]);
    }
}

static void cast_all(const stagedb_pose *pose, const stagedb_step_shape *shape,
                     const stagedb_filter *filter) {
    stagedb_vec3 from = shape->from, to = shape->to;
    stagedb_hit hit = {0};
    check_hit(pose, stagedb_cast_segment(pose, from, to, filter, &hit), &hit);
    check_hit(pose, stagedb_cast_ray(pose, from, to, filter, &hit), &hit);
    check_hit(pose, stagedb_cast_sphere(pose, from, to, shape->radius, filter, &hit), &hit);
    check_hit(pose, stagedb_closest_point(pose, from, INFINITY, filter, &hit), &hit);
    check_hit(pose,
              stagedb_cast_capsule(pose, from, to, shape->center, shape->radius, filter, &hit),
              &hit);
    cast_many(pose, (stagedb_ray){from, to, shape->radius}, filter);
    stagedb_cast_capsule(pose, from, to, upright, 0, filter, NULL);
    stagedb_cast_segment(pose, from, to, filter, NULL);
    stagedb_cast_sphere(pose, from, to, shape->radius, filter, NULL);
    stagedb_closest_point(pose, to, shape->radius, filter, NULL);
}

static void follow_found(const stagedb_pose *pose, const stagedb_triangle_id *found, size_t count,
                         const stagedb_filter *filter) {
    for (size_t i = 0; i < count && i < FOUND_CAPACITY; i++) {
        require(stagedb_pose_world(pose, found[i].object) != NULL);
        stagedb_triangle triangle;
        stagedb_hit hit;
        stagedb_triangle_read(pose, found[i], filter, &triangle);
        stagedb_triangle_closest_point(pose, found[i], (stagedb_vec3){0, 1, 2}, filter, &hit);
        stagedb_triangle_closest_to_axis(pose, found[i], (stagedb_vec3){0, 1, 2}, upright, filter,
                                         &hit);
    }
}

static void list_all(const stagedb_pose *pose, const stagedb_step_shape *shape,
                     const stagedb_filter *filter) {
    const stagedb_box box = {{-INFINITY, -INFINITY, -INFINITY}, shape->from};
    const stagedb_triangle_id after = {0, 3};
    stagedb_triangle_id found[FOUND_CAPACITY];
    size_t count =
        stagedb_overlap_sphere(pose, shape->center, shape->radius, filter, found, FOUND_CAPACITY);
    follow_found(pose, found, count, filter);
    count = stagedb_overlap_capsule(pose, shape->center, upright, shape->radius, filter, found,
                                    FOUND_CAPACITY);
    follow_found(pose, found, count, filter);
    count = stagedb_box_candidates(pose, box, filter, found, FOUND_CAPACITY);
    follow_found(pose, found, count, filter);
    count = stagedb_step_candidates(pose, shape, &after, filter, found, FOUND_CAPACITY);
    follow_found(pose, found, count, filter);
    uint32_t objects[FOUND_CAPACITY];
    stagedb_box_objects(pose, box, filter, objects, FOUND_CAPACITY);
}

/* Short and long casts take different ways through a tree. */
static void query(const stagedb_pose *pose, const stagedb_filter *filter) {
    static const stagedb_step_shape shapes[] = {
        {{0.1F, 0.2F, 0.1F}, 0.3F, {0.1F, 0.2F, 0.2F}, {0.1F, 0.2F, -0.1F}},
        {{-2, 0, 1}, 1.5F, {9, 1, 3}, {-9, -1, -2}},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        cast_all(pose, &shapes[i], filter);
        list_all(pose, &shapes[i], filter);
    }
}

static void control(stagedb_pose *pose, uint32_t index) {
    static const stagedb_transform askew = {{{-2, 1, 0, 1}, {0, 1, 0, 0}, {0, 0, 0.5F, 0}}};
    const stagedb_object *object = stagedb_stage_object(stagedb_pose_stage(pose), index);
    stagedb_vec3 corners[3 * FOUND_CAPACITY];
    stagedb_pose_triangles(pose, index, object != NULL ? object->mesh : 0, 0, corners,
                           FOUND_CAPACITY);
    stagedb_pose_set_broken(pose, index, true, NULL);
    stagedb_pose_override(pose, index, index % 2 == 0 ? &askew : NULL, NULL);
    stagedb_pose_set_enabled(pose, index, index != 2, NULL);
}

static void roll_ball(stagedb_pose *pose) {
    stagedb_simulation *simulation = NULL;
    stagedb_ball *ball = NULL;
    stagedb_ball_options anywhere = STAGEDB_BALL_OPTIONS_INIT;
    anywhere.spawn = STAGEDB_NONE;
    anywhere.radius = 0.1F;
    anywhere.velocity.z = -12;
    require(stagedb_simulation_create(pose, NULL, &simulation, NULL) == STAGEDB_OK);
    require(stagedb_ball_create(simulation, NULL, &ball, NULL) == STAGEDB_OK ||
            stagedb_ball_create(simulation, &anywhere, &ball, NULL) == STAGEDB_OK);
    stagedb_ball_hold_buttons(ball, STAGEDB_BUTTON_JUMP);
    for (int step = 0; step < 3; step++) { /* enough for an action with a delay */
        stagedb_simulation_advance(simulation);
        stagedb_ball_step(ball, (stagedb_input){9, 9}, NULL, 0);
    }
    stagedb_ball_destroy(ball);
    stagedb_simulation_destroy(simulation);
}

static void use_pose(stagedb_pose *pose) {
    stagedb_filter filter = STAGEDB_FILTER_INIT;
    query(pose, NULL);
    stagedb_pose_set_time(pose, -1e300);
    stagedb_pose_set_time(pose, 3.3);
    for (uint32_t i = 0; i < OBJECTS_TRIED; i++) {
        control(pose, i);
    }
    filter.flags = STAGEDB_FILTER_SENSORS | STAGEDB_FILTER_CULL_BACK;
    query(pose, &filter);
    stagedb_pose_reset(pose);
    filter.flags = STAGEDB_FILTER_LOCAL;
    filter.object = 0;
    query(pose, &filter);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    void *copy = NULL;
    require(posix_memalign(&copy, STAGEDB_BLOB_ALIGNMENT, size > 0 ? size : 1) == 0);
    memcpy(copy, bytes, size);
    if (size >= sizeof(blob_header)) {
        forge_header(copy, size);
    }
    stagedb_stage *stage = NULL;
    stagedb_pose *pose = NULL;
    if (stagedb_stage_open_memory(copy, size, NULL, &stage, NULL) == STAGEDB_OK) {
        read_stage(stage);
        require(stagedb_pose_create(stage, NULL, &pose, NULL) == STAGEDB_OK);
        use_pose(pose);
        roll_ball(pose);
    }
    stagedb_pose_destroy(pose);
    stagedb_stage_close(stage);
    free(copy);
    return 0;
}

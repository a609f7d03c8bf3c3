/* A scene comes back from its blob as it went in. */
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/transform.h"
#include "runtime/blob/stage.h"
#include "tests/support/counting_allocator.h"
#include "tests/support/scene_builder.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

static const stagedb_object *named(const stagedb_stage *stage, const char *name) {
    const stagedb_object *object =
        stagedb_stage_object(stage, stagedb_stage_find_object(stage, name));
    ck_assert_ptr_nonnull(object);
    return object;
}

START_TEST(a_stage_tells_its_totals) {
    stagedb_stage *stage = open_scene(build_sample_scene(test_memory));
    const stagedb_stage_info *info = stagedb_stage_describe(stage);
    ck_assert_int_eq(info->frame, STAGEDB_FRAME_BLENDER);
    ck_assert_uint_eq(info->object_count, 6);
    ck_assert_uint_eq(info->fragment_count, 2);
    ck_assert_uint_eq(info->triangle_count, 18 + 4 * 12);
    ck_assert_float_eq(info->time_limit, 60);
    ck_assert_double_eq(info->duration, 2.5);
    /* The unseen goal, at y = 20, is left out. */
    ck_assert(vec3_equal(info->bounds.lower, (vec3){-6, -6, 0}));
    ck_assert(vec3_equal(info->bounds.upper, (vec3){6, 6, 1.5F}));
    ck_assert_int_eq(stagedb_stage_verify(stage, NULL), STAGEDB_OK);
}
END_TEST

static void assert_same_object(const stagedb_object *got, const scene_object *given) {
    ck_assert_str_eq(got->name, given->name);
    ck_assert_str_eq(got->role_name, given->role_name);
    ck_assert_mem_eq(&got->local, &given->local, sizeof got->local);
    ck_assert(got->parent == given->parent && got->visible == given->visible);
    ck_assert(got->collider == given->collider && got->role == given->role);
    ck_assert(got->layers == given->layers && got->senses == given->senses);
    ck_assert(got->friction == given->friction && got->restitution == given->restitution);
    ck_assert(got->bumper == given->bumper && got->points == given->points);
    ck_assert(got->loop == given->loop && got->key_count == given->keys.count);
    ck_assert(got->part_count == given->parts.count);
    ck_assert(got->property_count == given->properties.count);
    for (size_t i = 0; i < given->keys.count; i++) {
        ck_assert_mem_eq(&got->keys[i], &given->keys.items[i], sizeof(stagedb_key));
    }
}

START_TEST(objects_keep_all_their_fields) {
    scene *source = build_sample_scene(test_memory);
    stagedb_stage *stage = open_scene(source);
    for (uint32_t i = 0; i < source->objects.count; i++) {
        assert_same_object(stagedb_stage_object(stage, i), &source->objects.items[i]);
    }
    ck_assert(vec3_equal(transform_column(&named(stage, "Spawn")->world, 3), (vec3){3, 0, 3}));
    ck_assert(named(stage, "Spawn")->is_animated && !named(stage, "Floor")->is_animated);
    ck_assert(named(stage, "Goal")->is_sensor && !named(stage, "Crate")->is_sensor);
}
END_TEST

START_TEST(things_are_found_by_name_and_role) {
    stagedb_stage *stage = open_scene(build_sample_scene(test_memory));
    ck_assert_uint_eq(stagedb_stage_find_object(stage, "Bumper"), 2);
    ck_assert_uint_eq(stagedb_stage_find_object(stage, "Crate.part0"), STAGEDB_NONE);
    ck_assert_uint_eq(stagedb_stage_find_object(stage, NULL), STAGEDB_NONE);
    ck_assert_uint_eq(stagedb_stage_find_role(stage, STAGEDB_ROLE_SPAWN, 3), 3);
    ck_assert_uint_eq(stagedb_stage_find_role(stage, STAGEDB_ROLE_SPAWN, 4), STAGEDB_NONE);

    const stagedb_property *wind = stagedb_stage_find_property(stage, 0, "wind");
    ck_assert(wind->type == STAGEDB_PROPERTY_VECTOR && wind->numbers[2] == 3);
    ck_assert_str_eq(stagedb_stage_property(stage, 0, 0)->text, "gravel");
    ck_assert_ptr_null(stagedb_stage_find_property(stage, 1, "wind"));
}
END_TEST

START_TEST(an_index_that_names_nothing_gives_null) {
    stagedb_stage *stage = open_scene(build_sample_scene(test_memory));
    const stagedb_stage_info *info = stagedb_stage_describe(stage);
    ck_assert_ptr_null(stagedb_stage_object(stage, info->object_count + info->fragment_count));
    ck_assert_ptr_null(stagedb_stage_mesh(stage, info->mesh_count));
    ck_assert_ptr_null(stagedb_stage_material(stage, info->material_count));
    ck_assert_ptr_null(stagedb_stage_part(stage, 0, 0));
    ck_assert_ptr_null(stagedb_stage_part(stage, STAGEDB_NONE, 0));
    ck_assert_ptr_null(stagedb_stage_property(stage, 0, 2));
    ck_assert_ptr_null(stagedb_stage_find_property(stage, STAGEDB_NONE, "wind"));
}
END_TEST

START_TEST(triangles_are_grouped_by_material_in_the_order_of_the_model) {
    scene *source = build_sample_scene(test_memory);
    const scene_mesh *given = &source->meshes.items[0];
    stagedb_stage *stage = open_scene(source);
    const stagedb_mesh *mesh = stagedb_stage_mesh(stage, named(stage, "Floor")->mesh);
    ck_assert_mem_eq(mesh->positions, given->positions, 16 * sizeof(vec3));
    ck_assert_mem_eq(mesh->normals, given->normals, 16 * sizeof(vec3));
    ck_assert_mem_eq(mesh->uvs, given->uvs, 16 * sizeof(vec2));

    const stagedb_mesh_group groups[] = {{0, 0, 14}, {1, 14, 2}, {STAGEDB_NONE, 16, 2}};
    ck_assert_uint_eq(mesh->group_count, COUNT_OF(groups));
    ck_assert_mem_eq(mesh->groups, groups, sizeof groups);
    const size_t order[] = {0, 1, 2, 3, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 4, 5, 16, 17};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        ck_assert_mem_eq(&mesh->indices[3 * i], &given->indices[3 * order[i]], sizeof(uint32_t[3]));
    }
    const stagedb_material *stone = stagedb_stage_material(stage, 0);
    ck_assert_str_eq(stone->color_texture, "stone.png");
    ck_assert(stone->normal_texture == NULL && stone->color[2] == 0.25F);
}
END_TEST

START_TEST(equal_meshes_are_stored_once_and_unused_ones_not_at_all) {
    scene *source = build_scene(test_memory);
    build_grid(source, 4, 4);
    build_object(source, "A", build_box(source, (vec3){1, 2, 3}));
    build_object(source, "B", build_box(source, (vec3){1, 2, 3}));
    uint32_t decoration = build_object(source, "C", build_box(source, (vec3){3, 2, 1}));
    source->objects.items[decoration].collision_mesh = STAGEDB_NONE;
    stagedb_stage *stage = open_scene(source);

    ck_assert_uint_eq(stage->info.mesh_count, 2);
    ck_assert_uint_eq(stage->info.triangle_count, 36);
    ck_assert_ptr_nonnull(stage->objects[0].collider);
    ck_assert_ptr_eq(stage->objects[0].collider, stage->objects[1].collider);
    ck_assert_uint_eq(stage->colliders[1].triangle_count, 0);
}
END_TEST

START_TEST(a_fragment_is_a_child_that_feels_like_its_owner) {
    stagedb_stage *stage = open_scene(build_sample_scene(test_memory));
    uint32_t crate = stagedb_stage_find_object(stage, "Crate");
    const stagedb_part *part = stagedb_stage_part(stage, crate, 1);
    ck_assert(part->volume == 0.5F && vec3_equal(part->center_of_mass, (vec3){0.25F, 0, 0}));
    ck_assert(part->plane_count == 6 && part->planes[1].distance == 0.5F);
    ck_assert_float_eq(stagedb_stage_mesh(stage, part->hull)->bounds.lower.x, 0);

    const stagedb_object *fragment = stagedb_stage_object(stage, part->fragment);
    ck_assert_str_eq(fragment->name, "Crate.part1");
    ck_assert(fragment->is_fragment && fragment->parent == crate);
    ck_assert(fragment->mesh == part->mesh && fragment->collision_mesh == part->mesh);
    ck_assert(fragment->friction == 0.25F && fragment->layers == 6);
}
END_TEST

START_TEST(an_empty_scene_is_a_stage) {
    stagedb_pose *pose = open_scene_pose(build_scene(test_memory));
    stagedb_pose_set_time(pose, 1);
    const stagedb_stage_info *info = stagedb_stage_describe(stagedb_pose_stage(pose));
    ck_assert(info->object_count == 0 && box_is_empty(info->bounds));
}
END_TEST

START_TEST(a_scene_that_a_game_would_refuse_is_not_written) {
    scene *source = build_sample_scene(test_memory);
    blob written;
    source->objects.items[0].local.rows[0][0] = FLT_MAX;
    ck_assert_int_eq(blob_write(test_memory, source, &written, NULL), STAGEDB_ERROR_LIMIT);
    source->objects.items[0].local.rows[0][0] = NAN;
    ck_assert_int_eq(blob_write(test_memory, source, &written, NULL), STAGEDB_ERROR_DAMAGED);
}
END_TEST

/* If this changes on purpose, so must BLOB_VERSION, unless older releases still read the blob. */
START_TEST(the_bytes_of_a_blob_are_pinned) {
    blob written = write_scene(build_sample_scene(test_memory));
    content_hash hash = hash_content(written.bytes, written.size);
    ck_assert_str_eq(hash.text, "93a02df3b52c96f9f289186ce20a445e");
}
END_TEST

static blob write_sample_file(const char *path) {
    blob written = write_scene(build_sample_scene(test_memory));
    write_bytes(path, written.bytes, written.size);
    return written;
}

START_TEST(an_open_stage_outlives_its_file) {
    write_sample_file("塔.blob");
    stagedb_stage *stage = NULL;
    ck_assert_int_eq(stagedb_stage_open("塔.blob", NULL, &stage, NULL), STAGEDB_OK);
    ck_assert_int_eq(unlink("塔.blob"), 0);
    ck_assert_int_eq(stagedb_stage_verify(stage, NULL), STAGEDB_OK);
    stagedb_stage_close(stage);
}
END_TEST

static void assert_refused(const char *path, stagedb_status status, const char *message) {
    stagedb_stage *stage = NULL;
    stagedb_error error;
    ck_assert_int_eq(stagedb_stage_open(path, NULL, &stage, &error), status);
    ck_assert_ptr_null(stage);
    ck_assert_str_eq(error.file, path != NULL ? path : "");
    assert_contains(error.message, message);
}

START_TEST(what_is_not_a_blob_is_refused_by_name) {
    write_text("empty", "");
    write_text("notes", "Dear diary");
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    assert_refused("missing", STAGEDB_ERROR_NOT_FOUND, "cannot open");
    assert_refused("empty", STAGEDB_ERROR_DAMAGED, "cut short");
    assert_refused("notes", STAGEDB_ERROR_VERSION, "not a stagedb blob");
    assert_refused("pipe", STAGEDB_ERROR_IO, "not a regular file");
    assert_refused(".", STAGEDB_ERROR_IO, "not a regular file");
    assert_refused(NULL, STAGEDB_ERROR_ARGUMENT, "NULL");
}
END_TEST

START_TEST(bytes_are_used_in_place_only_where_they_are_aligned) {
    blob written = write_scene(build_sample_scene(test_memory));
    unsigned char *room = arena_allocate(test_memory, written.size + 1, 1);
    const void *places[] = {written.bytes, memcpy(room + 1, written.bytes, written.size)};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        stagedb_stage *stage = NULL;
        ck_assert_int_eq(stagedb_stage_open_memory(places[i], written.size, NULL, &stage, NULL),
                         STAGEDB_OK);
        ck_assert((stage->bytes == places[i]) == (i == 0));
        ck_assert_int_eq(stagedb_stage_verify(stage, NULL), STAGEDB_OK);
        stagedb_stage_close(stage);
    }
}
END_TEST

static stagedb_status open_and_pose(const char *path, blob bytes, allocation_counter *counter) {
    stagedb_stage_options options = {sizeof options, .allocator = counting_allocator(counter)};
    stagedb_pose_options pose_options = {sizeof pose_options, options.allocator};
    stagedb_stage *stage = NULL;
    stagedb_pose *pose = NULL;
    stagedb_status status =
        path != NULL ? stagedb_stage_open(path, &options, &stage, NULL)
                     : stagedb_stage_open_memory(bytes.bytes, bytes.size, &options, &stage, NULL);
    if (status == STAGEDB_OK) {
        status = stagedb_pose_create(stage, &pose_options, &pose, NULL);
    }
    stagedb_pose_destroy(pose);
    stagedb_stage_close(stage);
    return status;
}

START_TEST(each_allocation_can_fail) {
    blob written = write_sample_file("sample");
    blob askew = {ARENA_NEW(test_memory, unsigned char, written.size + 1) + 1, written.size};
    memcpy(askew.bytes, written.bytes, written.size);
    const char *path = _i == 0 ? "sample" : NULL;

    allocation_counter all = {0};
    ck_assert_int_eq(open_and_pose(path, askew, &all), STAGEDB_OK);
    ck_assert(all.requests > 3 && all.outstanding == 0);
    for (size_t refused = 1; refused <= all.requests; refused++) {
        allocation_counter counter = {.refused = refused};
        ck_assert_int_eq(open_and_pose(path, askew, &counter), STAGEDB_ERROR_MEMORY);
        ck_assert_uint_eq(counter.outstanding, 0);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_stage_tells_its_totals);
    tcase_add_test(tests, objects_keep_all_their_fields);
    tcase_add_test(tests, things_are_found_by_name_and_role);
    tcase_add_test(tests, an_index_that_names_nothing_gives_null);
    tcase_add_test(tests, triangles_are_grouped_by_material_in_the_order_of_the_model);
    tcase_add_test(tests, equal_meshes_are_stored_once_and_unused_ones_not_at_all);
    tcase_add_test(tests, a_fragment_is_a_child_that_feels_like_its_owner);
    tcase_add_test(tests, an_empty_scene_is_a_stage);
    tcase_add_test(tests, a_scene_that_a_game_would_refuse_is_not_written);
    tcase_add_test(tests, the_bytes_of_a_blob_are_pinned);
    tcase_add_test(tests, an_open_stage_outlives_its_file);
    tcase_add_test(tests, what_is_not_a_blob_is_refused_by_name);
    tcase_add_test(tests, bytes_are_used_in_place_only_where_they_are_aligned);
    tcase_add_loop_test(tests, each_allocation_can_fail, 0, 2);
}

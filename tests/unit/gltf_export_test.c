/* Stages are exported as glTF and imported again, and must come back as they were. */
#include "tests/support/dressed_scene.h"
#include "tests/support/importing.h"
#include "tests/support/scene_builder.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "views/geometry.h"
#include "views/gltf/gltf.h"
#include "views/image.h"

static const gltf_options animated = {.read_texture = read_stored_texture, .with_animation = true};

static import_job *export_and_import(const stagedb_pose *pose, const gltf_options *options) {
    buffer file;
    stagedb_error error;
    ck_assert_msg(gltf_encode(test_memory, pose, options, &file, &error) == STAGEDB_OK, "%s",
                  error.message);
    write_bytes("stage.glb", file.bytes, file.size);
    import_request *request = ARENA_NEW(test_memory, import_request, 1);
    *request = import_request_for(test_memory, "stage.glb", "",
                                  stagedb_stage_describe(stagedb_pose_stage(pose))->frame);
    import_job *job = import_run(test_memory, request);
    ck_assert_msg(!job->failed, "%s", import_problems_text(job));
    return job;
}

static stagedb_pose *pose_of(const import_job *job) {
    return open_scene_pose(&job->scene);
}

/* Any corner may come first, but they must run the same way round. */
static float triangles_differ_by(const vec3 a[3], const vec3 b[3]) {
    float least = FLT_MAX;
    for (int turn = 0; turn < 3; turn++) {
        float sum = 0;
        for (int i = 0; i < 3; i++) {
            sum += vec3_length(vec3_subtract(a[i], b[(i + turn) % 3]));
        }
        least = float_min(least, sum / 3);
    }
    return least;
}

static void read_triangle(const stagedb_pose *pose, const char *name, vec3 corners[3]) {
    const stagedb_stage *stage = stagedb_pose_stage(pose);
    uint32_t object = stagedb_stage_find_object(stage, name);
    ck_assert_msg(object != STAGEDB_NONE, "there is no %s", name);
    uint32_t mesh = stagedb_stage_object(stage, object)->mesh;
    ck_assert_uint_eq(stagedb_pose_triangles(pose, object, mesh, 0, corners, 1), 1);
}

static void assert_same_triangles(const stagedb_pose *first, const stagedb_pose *second,
                                  float tolerance, double time) {
    const stagedb_stage *stage = stagedb_pose_stage(first);
    for (uint32_t i = 0; i < stagedb_stage_describe(stage)->object_count; i++) {
        const char *name = stagedb_stage_object(stage, i)->name;
        vec3 expected[3], got[3];
        read_triangle(first, name, expected);
        read_triangle(second, name, got);
        /* What is flattened has no front to keep. */
        if (transform_determinant(stagedb_pose_world(first, i)) == 0) {
            vec3 reversed[3] = {got[0], got[2], got[1]};
            if (triangles_differ_by(expected, reversed) < tolerance) {
                continue;
            }
        }
        ck_assert_msg(triangles_differ_by(expected, got) < tolerance, "%s is off by %g at %g s",
                      name, triangles_differ_by(expected, got), time);
    }
}

START_TEST(triangles_come_back_to_their_places_at_every_time) {
    stagedb_frame frame = (stagedb_frame)_i;
    stagedb_pose *first = open_scene_pose(build_twisted_scene(test_memory, frame));
    stagedb_pose *second = pose_of(export_and_import(first, &animated));
    ck_assert_double_eq_tol(stagedb_stage_describe(stagedb_pose_stage(second))->duration, 12, 1e-3);
    assert_same_triangles(first, second, 1e-4F, -1);
    /* The importer may move a point by a fraction of a millimetre, to save keys. */
    float tolerance = 1e-3F * frame_describe(frame)->units_per_metre;
    for (int step = 0; step < 90; step++) {
        double time = 0.01 + 0.131 * step;
        stagedb_pose_set_time(first, time);
        stagedb_pose_set_time(second, time);
        assert_same_triangles(first, second, tolerance, time);
    }
}
END_TEST

START_TEST(clocks_are_in_the_animation) {
    scene *source = build_twisted_scene(test_memory, STAGEDB_FRAME_GODOT);
    for (uint32_t i = 0; i < source->objects.count; i++) {
        uint32_t turn = i + (uint32_t)_i;
        source->objects.items[i].motion =
            (stagedb_motion){6.0 * (turn % 3), 0.125 * (turn % 5), turn % 4 > 0};
    }
    stagedb_pose *first = open_scene_pose(source);
    stagedb_pose *second = pose_of(export_and_import(first, &animated));
    for (int step = 0; step < 90; step++) {
        double time = 0.05 + 0.125 * step; /* never the very moment of a jump */
        stagedb_pose_set_time(first, time);
        stagedb_pose_set_time(second, time);
        assert_same_triangles(first, second, 2e-3F, time);
    }
}
END_TEST

START_TEST(a_still_export_stands_as_its_pose_does) {
    stagedb_pose *first = open_scene_pose(build_twisted_scene(test_memory, STAGEDB_FRAME_UNITY));
    stagedb_pose_set_time(first, 1.25);
    stagedb_pose *second = pose_of(export_and_import(first, &(gltf_options){0}));
    ck_assert_double_eq(stagedb_stage_describe(stagedb_pose_stage(second))->duration, 0);
    assert_same_triangles(first, second, 1e-4F, 1.25);
}
END_TEST

START_TEST(the_tree_instances_roles_and_looks_come_back) {
    scene *source = build_scene(test_memory);
    uint32_t tile = build_grid(source, 1, 2);
    paint_triangles(source, tile, 0, 1, build_material(source, "Moss", (vec3){0.25F, 0.5F, 0}));
    source->materials.items[0].color_texture =
        write_stored_texture(test_memory, "\xff\xd8\xff moss", 8, "jpg");
    build_object(source, "A", tile);
    build_object(source, "B", tile);
    build_object(source, "C", tile);
    scene_object *objects = source->objects.items;
    objects[1].parent = 0;
    objects[2].role = STAGEDB_ROLE_GOAL;
    objects[2].role_name = "goal";
    objects[2].visible = false;

    const import_job *job = export_and_import(open_scene_pose(source), &animated);
    ck_assert_uint_eq(job->scene.objects.count, 3);
    ck_assert_uint_eq(import_object(job, "B")->parent, 0);
    ck_assert_uint_eq(import_object(job, "B")->mesh, import_object(job, "A")->mesh);
    ck_assert(import_object(job, "C")->role == STAGEDB_ROLE_GOAL);
    ck_assert(!import_object(job, "C")->visible);
    const stagedb_material *moss = &job->scene.materials.items[0];
    ck_assert_str_eq(moss->name, "Moss");
    ck_assert_float_eq(moss->color[1], 0.5F);
    assert_contains(moss->color_texture, hash_text("\xff\xd8\xff moss").text);
    const scene_mesh *mesh = &job->scene.meshes.items[import_object(job, "A")->mesh];
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        ck_assert((mesh->uvs[i].y > 0.5F) == (mesh->positions[i].y > 0));
    }
}
END_TEST

static void assert_floats_near(const float *got, const float *wanted, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ck_assert_float_eq_tol(got[i], wanted[i], 1e-5F);
    }
}

static void assert_same_mapping(stagedb_texture_mapping got, stagedb_texture_mapping wanted) {
    assert_floats_near(got.transform[0], wanted.transform[0], 3);
    assert_floats_near(got.transform[1], wanted.transform[1], 3);
    ck_assert(got.uv_set == wanted.uv_set && got.wrap_u == wanted.wrap_u &&
              got.wrap_v == wanted.wrap_v && got.magnify == wanted.magnify &&
              got.minify == wanted.minify && got.mipmaps == wanted.mipmaps);
}

static color first_pixel(const import_job *job, const char *name) {
    const artifact_kind kind = ARTIFACT_TEXTURE;
    const output_file *stored = map_get_key(&job->outputs, MAP_KEY_NAMED(kind, name));
    buffer file = {arena_copy(test_memory, stored->bytes, stored->size), stored->size, 0};
    ck_assert(png_is_whole(&file));
    return image_decode(test_memory, &file, 0, 1).pixels[0];
}

START_TEST(a_material_comes_back_whole_with_its_pictures_as_png) {
    const scene *source = build_dressed_scene(test_memory, STAGEDB_FRAME_UNITY);
    const import_job *job = export_and_import(open_scene_pose(source), &animated);
    const stagedb_material *got = job->scene.materials.items, *given = source->materials.items;
    ck_assert(got->alpha_mode == STAGEDB_ALPHA_MASK && got->alpha_cutoff == 0.25F);
    ck_assert(got->is_two_sided && got->emission[0] == 0.5F && got->emission_strength == 6);
    ck_assert(got->normal_scale == 0.75F && got->occlusion_strength == 0.125F);
    for (texture_use use = 0; use < TEXTURE_USE_COUNT; use++) {
        assert_same_mapping(material_get_texture(got, use).mapping,
                            material_get_texture(given, use).mapping);
    }
    color base = first_pixel(job, got->color_texture);
    ck_assert(base.red == 255 && base.green == 128 && base.blue == 0);
    ck_assert_int_eq(first_pixel(job, got->roughness_texture).green, 10);
    ck_assert_int_eq(first_pixel(job, got->metallic_texture).blue, 20);
    ck_assert_int_eq(first_pixel(job, got->occlusion_texture).red, 30);
}
END_TEST

START_TEST(streams_and_levels_come_back_in_every_frame) {
    const scene *source = build_dressed_scene(test_memory, (stagedb_frame)_i);
    const import_job *job = export_and_import(open_scene_pose(source), &animated);
    const scene_mesh *given = &source->meshes.items[0];
    const scene_mesh *got = &job->scene.meshes.items[import_object(job, "Tile")->mesh];
    ck_assert_uint_eq(got->vertex_count, 4);
    for (size_t i = 0; i < 4; i++) {
        size_t same = (got->positions[i].x > 0) + 2U * (got->positions[i].y > 0);
        for (vertex_stream stream = 0; stream < STREAM_COUNT; stream++) {
            size_t width = stream_formats[stream].width;
            assert_floats_near(got->streams[stream] + i * width,
                               given->streams[stream] + same * width, width);
        }
    }
    const scene_object *far = import_object(job, "Far");
    ck_assert(far->detail_level == 2 && import_object(job, "Near")->detail_level == 1);
    ck_assert_str_eq(job->scene.objects.items[far->finest].name, "Tile");
    ck_assert(!far->visible && far->collision_mesh == STAGEDB_NONE);
}
END_TEST

START_TEST(a_texture_that_cannot_be_decoded_is_named) {
    scene *source = build_dressed_scene(test_memory, STAGEDB_FRAME_GODOT);
    source->materials.items[0].color_texture = write_stored_texture(test_memory, "DDS ", 4, "dds");
    text_list left_out = {0};
    export_and_import(open_scene_pose(source),
                      &(gltf_options){.read_texture = read_stored_texture, .left_out = &left_out});
    ck_assert_uint_eq(left_out.count, 1);
    ck_assert_str_eq(left_out.items[0], source->materials.items[0].color_texture);
}
END_TEST

START_TEST(parts_become_children) {
    scene *source = build_scene(test_memory);
    uint32_t crate = build_object(source, "Crate", build_box(source, (vec3){2, 2, 2}));
    build_box_part(source, crate, (stagedb_box){{-1, -1, -1}, {0, 1, 1}}, true);
    build_box_part(source, crate, (stagedb_box){{0, -1, -1}, {1, 1, 1}}, true);
    const import_job *job =
        export_and_import(open_scene_pose(source), &(gltf_options){.by_parts = true});
    ck_assert_uint_eq(import_object(job, "Crate")->mesh, STAGEDB_NONE);
    ck_assert_uint_eq(import_object(job, "Crate.part1")->parent, 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, clocks_are_in_the_animation, 0, 5);
    tcase_add_loop_test(tests, triangles_come_back_to_their_places_at_every_time, 0, FRAME_COUNT);
    tcase_add_test(tests, a_still_export_stands_as_its_pose_does);
    tcase_add_test(tests, the_tree_instances_roles_and_looks_come_back);
    tcase_add_test(tests, a_material_comes_back_whole_with_its_pictures_as_png);
    tcase_add_loop_test(tests, streams_and_levels_come_back_in_every_frame, 0, FRAME_COUNT);
    tcase_add_test(tests, a_texture_that_cannot_be_decoded_is_named);
    tcase_add_test(tests, parts_become_children);
}

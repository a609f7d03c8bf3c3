/* Khronos's validator on exported stages. */
#include "base/frame.h"
#include "tests/end_to_end/shorthand.h"
#include "tests/support/dressed_scene.h"
#include "tests/support/scene_builder.h"
#include "views/gltf/gltf.h"
#include "views/image.h"

#define VALIDATE "node \"$STAGEDB_SOURCE/tests/outside/validate_gltf.js\" "

static void export_scene(const scene *source, const char *path) {
    gltf_options options = {.read_texture = read_stored_texture, .with_animation = true};
    buffer file;
    ck_assert_int_eq(gltf_encode(test_memory, open_scene_pose(source), &options, &file, NULL),
                     STAGEDB_OK);
    write_bytes(path, file.bytes, file.size);
}

START_TEST(the_example_stages_pass) {
    COPY_EXAMPLES("stages");
    SHELL("cd stages && "
          "echo 'target: unreal' > stagedb.yaml && stagedb build && "
          "for id in $(ls *.yaml | grep -v 'stagedb\\|course' | cut -d. -f1); do "
          "stagedb export $id -o ../$id.glb && "
          "stagedb export $id --parts --time 1 -o ../$id-parts.glb || exit 1; done");
    assert_contains(SHELL(VALIDATE "*.glb"), "carousel-parts.glb");
}
END_TEST

START_TEST(shears_loops_looks_and_an_empty_stage_pass) {
    for (stagedb_frame frame = 0; frame < (stagedb_frame)FRAME_COUNT; frame++) {
        export_scene(build_twisted_scene(test_memory, frame),
                     text_format(test_memory, "%s.glb", frame_describe(frame)->name));
        export_scene(build_dressed_scene(test_memory, frame),
                     text_format(test_memory, "dressed-%s.glb", frame_describe(frame)->name));
    }
    export_scene(build_scene(test_memory), "empty.glb");
    assert_contains(SHELL(VALIDATE "*.glb"), "unity.glb: 1 triangles");
}
END_TEST

START_TEST(a_texture_passes_even_on_a_mesh_without_coordinates) {
    buffer texture = png_encode(test_memory, &(picture){1, 1, &(color){255, 0, 0, 255}}, false);
    scene *source = build_scene(test_memory);
    uint32_t box = build_box(source, (vec3){1, 1, 1});
    paint_triangles(source, box, 0, 6, build_material(source, "Moss", (vec3){0, 7, -1}));
    source->materials.items[0].color_texture =
        write_stored_texture(test_memory, texture.bytes, texture.size, "png");
    source->materials.items[0].color_mapping.uv_set = 1;
    source->materials.items[0].emission_texture =
        write_stored_texture(test_memory, "DDS ", 4, "dds");
    build_object(source, "Rock", box);
    export_scene(source, "rock.glb");
    assert_contains(SHELL(VALIDATE "rock.glb"), "12 triangles");

    SHELL("sed 's/\"VEC3\"/\"VEC2\"/' rock.glb > broken.glb");
    ck_assert_int_ne(run(test_memory, VALIDATE "broken.glb").status, 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_example_stages_pass);
    tcase_add_test(tests, shears_loops_looks_and_an_empty_stage_pass);
    tcase_add_test(tests, a_texture_passes_even_on_a_mesh_without_coordinates);
}

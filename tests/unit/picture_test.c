/* Pictures of stages, looked at pixel by pixel. */
#include <png.h>

#include "base/frame.h"
#include "tests/support/fbx_writer.h"
#include "tests/support/importing.h"
#include "tests/support/scene_builder.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/support/twisted_scene.h"
#include "views/picture/picture.h"

#define SMALL .width = 160, .height = 90

static picture draw(const scene *source, picture_options options) {
    return picture_draw(test_memory, open_scene_pose(source), &options);
}

typedef struct patch {
    int count;
    double x; /* of its middle, as a share of the width */
} patch;

/* The pixels where one channel far outweighs the others. */
static patch find_patch(picture image, int channel) {
    patch found = {0};
    for (int i = 0; i < image.width * image.height; i++) {
        const uint8_t *pixel = &image.pixels[3 * (size_t)i];
        if (pixel[channel] > pixel[(channel + 1) % 3] + 70 &&
            pixel[channel] > pixel[(channel + 2) % 3] + 70) {
            found.count++;
            found.x += (double)(i % image.width) / image.width;
        }
    }
    found.x /= found.count > 0 ? found.count : 1;
    return found;
}

enum {
    RED,
    GREEN,
    BLUE
};

static int count_differences(picture a, picture b) {
    int count = 0;
    for (int i = 0; i < 3 * a.width * a.height; i++) {
        count += abs(a.pixels[i] - b.pixels[i]) > 4;
    }
    return count;
}

START_TEST(every_target_gives_the_view_that_blender_has) {
    const fbx_mesh *cube = fbx_box(test_memory, (vec3){2, 2, 2});
    FBX_WRITE("a.fbx", {"Floor", .mesh = fbx_box(test_memory, (vec3){20, 6, 1})},
              {"Tower", .position = {-3, 1, 1}, .scale = {-1, 1, 2}, .mesh = cube,
               FBX_MATERIALS({"Sea", .color = {0, 0, 1}})},
              {"Spawn", .position = {-8, 0, 1}}, {"Goal", .position = {8, 0, 1}});
    picture first = {0};
    for (stagedb_frame frame = 0; frame < (stagedb_frame)FRAME_COUNT; frame++) {
        import_request request = import_request_for(test_memory, "a.fbx", "", frame);
        picture image = draw(&import_run(test_memory, &request)->scene, (picture_options){SMALL});
        first = frame == 0 ? image : first;
        ck_assert_int_lt(count_differences(first, image), 20);
    }
    patch spawn = find_patch(first, GREEN), tower = find_patch(first, BLUE);
    ck_assert(spawn.count > 10 && tower.count > 100);
    ck_assert(spawn.x < tower.x && tower.x < 0.5 && find_patch(first, RED).x > 0.6);
}
END_TEST

static scene *red_sheet(uint32_t cells, float width) {
    scene *source = build_scene(test_memory);
    uint32_t grid = build_grid(source, cells, width);
    paint_triangles(source, grid, 0, 2 * cells * cells,
                    build_material(source, "Red", (vec3){1, 0, 0}));
    build_object(source, "Sheet", grid);
    return source;
}

START_TEST(size_place_and_density_do_not_change_the_picture) {
    picture plain = draw(red_sheet(1, 1), (picture_options){SMALL});
    ck_assert_int_gt(find_patch(plain, RED).count, 160 * 90 / 4);
    scene *far = red_sheet(200, 5000);
    far->objects.items[0].local = translation_by((vec3){9000, -400, 70});
    ck_assert_int_lt(count_differences(plain, draw(far, (picture_options){SMALL})), 20);
}
END_TEST

START_TEST(a_sky_is_not_framed_and_what_is_unseen_shows_only_as_a_collider) {
    scene *source = red_sheet(1, 10);
    int alone = find_patch(draw(source, (picture_options){SMALL}), RED).count;
    uint32_t scenery = build_object(source, "Moon", build_box(source, (vec3){1, 1, 1}));
    source->objects.items[scenery].local = translation_by((vec3){500, 0, 0});
    source->objects.items[scenery].collider = STAGEDB_COLLIDER_NONE;
    source->objects.items[scenery].collision_mesh = STAGEDB_NONE;
    ck_assert_int_eq(find_patch(draw(source, (picture_options){SMALL}), RED).count, alone);

    source->objects.items[0].visible = false;
    picture empty = draw(build_scene(test_memory), (picture_options){SMALL});
    ck_assert_int_eq(find_patch(draw(source, (picture_options){SMALL}), RED).count, 0);
    picture colliders = draw(source, (picture_options){SMALL, .colliders = true});
    ck_assert_int_gt(count_differences(empty, colliders) / 2, alone);
}
END_TEST

START_TEST(parts_and_the_levels_of_a_tree_can_be_told_apart) {
    scene *source = build_scene(test_memory);
    uint32_t slab = build_object(source, "Slab", build_grid(source, 20, 2));
    build_box_part(source, slab, (stagedb_box){{-1, -1, 0}, {0, 1, 1}}, false);
    build_box_part(source, slab, (stagedb_box){{0, -1, 0}, {1, 1, 1}}, false);
    picture parts = draw(source, (picture_options){SMALL, .parts = true});
    ck_assert(find_patch(parts, RED).count > 300 && find_patch(parts, BLUE).count > 300);

    picture plain = draw(source, (picture_options){SMALL});
    int fewer = 0;
    for (uint32_t depth = 0; depth < 3; depth++) {
        picture_options boxes = {SMALL, .tree_boxes = true, .tree_depth = depth};
        int lines = count_differences(plain, draw(source, boxes));
        ck_assert_int_gt(lines, fewer);
        fewer = lines;
    }
}
END_TEST

START_TEST(the_pixels_are_the_same_on_every_machine) {
    picture image =
        draw(build_twisted_scene(test_memory, STAGEDB_FRAME_UNITY), (picture_options){SMALL});
    ck_assert_str_eq(hash_content(image.pixels, (size_t)3 * 160 * 90).text,
                     "cc9990f4ba854e24212d6d4c65e99b3d");
}
END_TEST

START_TEST(a_png_holds_its_pixels_and_is_whole_only_when_it_is) {
    picture image = draw(red_sheet(1, 1), (picture_options){.width = 33, .height = 17});
    buffer file = png_encode(test_memory, &image);
    png_image reader = {.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_memory(&reader, file.bytes, file.size));
    uint8_t pixels[33 * 17 * 3];
    ck_assert_uint_eq(PNG_IMAGE_SIZE(reader), sizeof pixels);
    ck_assert(png_image_finish_read(&reader, NULL, pixels, 0, NULL));
    ck_assert_mem_eq(pixels, image.pixels, sizeof pixels);

    ck_assert(png_is_whole(&file));
    for (size_t i = 0; i < file.size; i++) {
        ck_assert(!png_is_whole(&(buffer){file.bytes, i, i}));
        file.bytes[i] ^= 1;
        ck_assert(!png_is_whole(&file));
        file.bytes[i] ^= 1;
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_target_gives_the_view_that_blender_has);
    tcase_add_test(tests, size_place_and_density_do_not_change_the_picture);
    tcase_add_test(tests, a_sky_is_not_framed_and_what_is_unseen_shows_only_as_a_collider);
    tcase_add_test(tests, parts_and_the_levels_of_a_tree_can_be_told_apart);
    tcase_add_test(tests, the_pixels_are_the_same_on_every_machine);
    tcase_add_test(tests, a_png_holds_its_pixels_and_is_whole_only_when_it_is);
}

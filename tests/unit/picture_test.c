/* Pictures of stages, looked at pixel by pixel. */
#include <png.h>
#include <stb/stb_image_write.h>
#include <webp/encode.h>

#include "base/frame.h"
#include "tests/support/fbx_writer.h"
#include "tests/support/importing.h"
#include "tests/support/scene_builder.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "views/picture/picture.h"

#define SMALL .style.width = 160, .style.height = 90

/* The left half is green, and the right half blue, but for its transparent lower part. */
static picture test_card(void) {
    picture card = {16, 16, ARENA_NEW(test_memory, color, 256)};
    for (int i = 0; i < 256; i++) {
        card.pixels[i] =
            i % 16 < 8 ? (color){0, 255, 0, 255} : (color){0, 0, 255, i < 128 ? 255 : 0};
    }
    return card;
}

static buffer read_card(void *reads, arena *memory, const char *name) {
    *(int *)reads += 1;
    picture card = test_card();
    return text_equal(name, "card.png") ? png_encode(memory, &card, false) : (buffer){0};
}

static int texture_reads;

static picture draw(const scene *source, picture_options options) {
    options.read_texture = read_card;
    options.user = &texture_reads;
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
        const uint8_t *pixel = (const uint8_t *)&image.pixels[i];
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
    for (int i = 0; i < 4 * a.width * a.height; i++) {
        count += abs(((const uint8_t *)a.pixels)[i] - ((const uint8_t *)b.pixels)[i]) > 4;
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

static scene *card_sheet(void) {
    scene *source = red_sheet(1, 10);
    source->materials.items[0] = material_default("Card");
    source->materials.items[0].color_texture = "card.png";
    source->materials.items[0].color_mapping.wrap_u = STAGEDB_WRAP_CLAMP;
    return source;
}

START_TEST(a_texture_is_drawn_as_its_material_maps_and_cuts_it) {
    scene *source = card_sheet();
    picture whole = draw(source, (picture_options){SMALL});
    patch green = find_patch(whole, GREEN), blue = find_patch(whole, BLUE);
    ck_assert(green.count > 1500 && blue.count > 1500 && green.x < 0.45 && blue.x > 0.55);

    stagedb_material *material = &source->materials.items[0];
    material->alpha_mode = STAGEDB_ALPHA_MASK;
    patch cut = find_patch(draw(source, (picture_options){SMALL}), BLUE);
    ck_assert_double_eq_tol((double)cut.count / blue.count, 0.5, 0.08);
    ck_assert_double_gt(cut.x, blue.x); /* the far half stays */

    material->color_mapping.transform[0][2] = -0.6F;
    ck_assert_int_eq(find_patch(draw(source, (picture_options){SMALL}), BLUE).count, 0);
}
END_TEST

START_TEST(a_texture_that_does_not_show_is_not_read) {
    scene *source = card_sheet();
    uint32_t lid = build_object(source, "Lid", build_box(source, (vec3){11, 11, 1}));
    texture_reads = 0;
    draw(source, (picture_options){SMALL});
    ck_assert_int_eq(texture_reads, 0);
    source->objects.items[lid].visible = false;
    draw(source, (picture_options){SMALL});
    ck_assert_int_eq(texture_reads, 1);
}
END_TEST

/* The sun is on the left, so only occlusion darkens the floor there. */
START_TEST(a_box_casts_a_shadow_and_darkens_the_floor_around_it) {
    scene *source = red_sheet(1, 10);
    picture_options usual = {.style = {320, 180, BACKGROUND_TRANSPARENT}};
    int open_floor = draw(source, usual).pixels[90 * 320 + 160].red;
    build_object(source, "Box", build_box(source, (vec3){4, 4, 3}));
    picture image = draw(source, usual);
    int occluded = 0, shadowed = 0;
    for (int i = 0; i < 320 * 180; i++) {
        color pixel = image.pixels[i];
        bool is_floor = pixel.alpha == 255 && pixel.green < 30;
        occluded += is_floor && i % 320 < 150 && pixel.red < open_floor - 8;
        shadowed += is_floor && i % 320 > 170 && pixel.red < open_floor * 3 / 4;
    }
    ck_assert_int_gt(occluded, 30);
    ck_assert_int_gt(shadowed, 100);
}
END_TEST

START_TEST(vertex_colors_tint_a_mesh) {
    scene *source = build_scene(test_memory);
    build_object(source, "Sheet", build_grid(source, 1, 1));
    stagedb_vec4 red = {1, 0, 0, 1}, green = {0, 1, 0, 1};
    source->meshes.items[0].colors = (stagedb_vec4[]){red, green, red, green};
    picture image = draw(source, (picture_options){SMALL});
    ck_assert(find_patch(image, RED).count > 500 && find_patch(image, RED).x < 0.45);
    ck_assert(find_patch(image, GREEN).count > 500 && find_patch(image, GREEN).x > 0.55);
}
END_TEST

START_TEST(a_collectable_is_a_coin_unless_its_own_mesh_shows) {
    scene *source = red_sheet(1, 10);
    picture bare = draw(source, (picture_options){SMALL});
    uint32_t gem = build_object(source, "Gem", build_box(source, (vec3){1, 1, 1}));
    picture solid = draw(source, (picture_options){SMALL});
    source->objects.items[gem].role = STAGEDB_ROLE_COLLECTABLE;
    ck_assert_int_eq(count_differences(solid, draw(source, (picture_options){SMALL})), 0);
    source->objects.items[gem].visible = false;
    picture coin = draw(source, (picture_options){SMALL});
    ck_assert_int_gt(count_differences(bare, coin), 20);
    ck_assert(coin.pixels[45 * 160 + 80].green > 180 && coin.pixels[45 * 160 + 80].red > 240);
}
END_TEST

START_TEST(a_project_chooses_the_size_and_the_background) {
    FBX_WRITE("a.fbx", {"Floor", .mesh = fbx_box(test_memory, (vec3){6, 6, 1})});
    const char *const names[] = {"transparent", "#102030"};
    const color corners[] = {{0, 0, 0, 0}, {16, 32, 48, 255}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        import_request request = import_request_for(test_memory, "a.fbx", "", STAGEDB_FRAME_UNITY);
        request.thumbnail = picture_style_sized(64, 0, 0);
        ck_assert(background_read(names[i], &request.thumbnail.background));
        const import_job *job = import_run(test_memory, &request);
        const output_file *last = job->outputs.entries.items[job->outputs.entries.count - 1].value;
        buffer file = {arena_copy(test_memory, last->bytes, last->size), last->size, last->size};
        picture image = image_decode(test_memory, &file, 0, MOST_DECODED_PIXELS);
        ck_assert(image.width == 64 && image.height == 36);
        ck_assert_mem_eq(image.pixels, &corners[i], sizeof(color));
        ck_assert_int_eq(image.pixels[18 * 64 + 32].alpha, 255);
    }
}
END_TEST

static void append_written(void *file, void *bytes, int size) {
    buffer_append(test_memory, file, bytes, (size_t)size);
}

START_TEST(every_format_is_decoded_upright_within_its_limit) {
    picture card = test_card();
    buffer files[5] = {png_encode(test_memory, &card, false)};
    stbi_write_tga_to_func(append_written, &files[1], 16, 16, 4, card.pixels);
    stbi_write_bmp_to_func(append_written, &files[2], 16, 16, 4, card.pixels);
    uint8_t *webp = NULL;
    size_t size = WebPEncodeLosslessRGBA((const uint8_t *)card.pixels, 16, 16, 64, &webp);
    append_written(&files[3], webp, (int)size);
    WebPFree(webp);
    stbi_write_jpg_to_func(append_written, &files[4], 16, 16, 4, card.pixels, 100);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        picture image = image_decode(test_memory, &files[i], 0, 256);
        ck_assert(image.width == 16 && image.height == 16);
        ck_assert(image.pixels[0].green > 250 && image.pixels[15].blue > 250);
        ck_assert(image.pixels[15].alpha == 255 && image.pixels[255].alpha == (i == 4 ? 255 : 0));
        image = image_decode(test_memory, &files[i], 0, 255);
        ck_assert(image.pixels == NULL && image.width == 16);
        const size_t cuts[] = {9, files[i].size / 2};
        for (size_t cut = 0; cut < COUNT_OF(cuts); cut++) {
            const buffer part = {.bytes = files[i].bytes, .size = cuts[cut]};
            ck_assert_ptr_null(image_decode(test_memory, &part, 0, 256).pixels);
        }
    }
    ck_assert_int_eq(image_decode(test_memory, &files[4], 3, 256).width, 4);
}
END_TEST

START_TEST(a_tga_that_ends_early_shows_nothing_of_the_heap) {
    char grey[18 + 2 * 200] = {[2] = 3, [12] = (char)200, [14] = 2, [16] = 8, [17] = 32};
    memset(grey + 18, 'x', sizeof grey - 18);
    buffer file = {.bytes = grey, .size = sizeof grey};
    ck_assert_int_eq(image_decode(test_memory, &file, 0, 400).pixels[399].red, 'x');
    file.size -= 50;
    ck_assert_int_eq(image_decode(test_memory, &file, 0, 400).pixels[399].red, 0);
    file.size -= 200;
    ck_assert_ptr_null(image_decode(test_memory, &file, 0, 400).pixels);
}
END_TEST

START_TEST(the_pixels_are_the_same_on_every_machine) {
    picture image =
        draw(build_twisted_scene(test_memory, STAGEDB_FRAME_UNITY), (picture_options){SMALL});
    ck_assert_str_eq(hash_content(image.pixels, sizeof(color) * 160 * 90).text,
                     "1164b2300b8f89b9ee966be429e32101");
}
END_TEST

START_TEST(a_png_holds_its_pixels_and_is_whole_only_when_it_is) {
    picture image = draw(red_sheet(1, 1), (picture_options){.style = {33, 17, BACKGROUND_SKY}});
    buffer file = png_encode(test_memory, &image, true);
    png_image reader = {.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_memory(&reader, file.bytes, file.size));
    ck_assert_uint_eq(reader.format, PNG_FORMAT_RGB);
    reader.format = PNG_FORMAT_RGBA;
    color pixels[33 * 17];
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
    tcase_add_test(tests, a_texture_is_drawn_as_its_material_maps_and_cuts_it);
    tcase_add_test(tests, a_texture_that_does_not_show_is_not_read);
    tcase_add_test(tests, a_box_casts_a_shadow_and_darkens_the_floor_around_it);
    tcase_add_test(tests, vertex_colors_tint_a_mesh);
    tcase_add_test(tests, a_collectable_is_a_coin_unless_its_own_mesh_shows);
    tcase_add_test(tests, a_project_chooses_the_size_and_the_background);
    tcase_add_test(tests, every_format_is_decoded_upright_within_its_limit);
    tcase_add_test(tests, a_tga_that_ends_early_shows_nothing_of_the_heap);
    tcase_add_test(tests, the_pixels_are_the_same_on_every_machine);
    tcase_add_test(tests, a_png_holds_its_pixels_and_is_whole_only_when_it_is);
}

/* Objects made from pictures. */
#include <png.h>

#include "importer/bake/mask/silhouette.h"
#include "importer/geometry/mesh.h"
#include "tests/support/baking.h"
#include "tests/support/scratch.h"

/* Rows from the top, with '/' between them and '#' for a black pixel. */
static void draw(const char *picture) {
    buffer greys = {0};
    for (const char *pixel = picture; *pixel != '\0'; pixel++) {
        buffer_append(test_memory, &greys, *pixel == '#' ? "\0" : "\xff", *pixel != '/');
    }
    size_t width = strcspn(picture, "/");
    write_grey_png("a.png", (const uint8_t *)greys.bytes, width, greys.size / width);
}

static void write_row(png_uint_32 format, const void *pixels, png_uint_32 width,
                      const uint8_t *colors) {
    png_image image = {.version = PNG_IMAGE_VERSION, .width = width, .height = 1, .format = format};
    image.colormap_entries = colors != NULL ? 2 : 0;
    ck_assert(png_image_write_to_file(&image, "a.png", 0, pixels, 0, colors));
}

static const import_job *import_mask(const char *keys) {
    return import_stage(test_memory, "",
                        text_format(test_memory, "masks: [{name: Thing, image: a.png, %s}]", keys));
}

static const scene_mesh *closed_mesh_of(const import_job *job) {
    const scene_mesh *mesh = mesh_at(job, thing_of(job)->mesh);
    mesh_facts facts = mesh_examine(mesh);
    ck_assert_uint_eq(facts.open_edges + facts.shared_edges, 0);
    return mesh;
}

static void assert_traced_as(const char *picture) {
    const scene_mesh *mesh = closed_mesh_of(import_mask("pixel_size: 1, tolerance: 0"));
    size_t stride = strcspn(picture, "/") + 1;
    size_t height = (strlen(picture) + 1) / stride;
    for (size_t i = 0; picture[i] != '\0'; i++) {
        size_t row = height - 1 - i / stride;
        triple middle = {{(double)(i % stride) + 0.5, 0.1, (double)row + 0.5}};
        ck_assert_msg(mesh_winding(mesh, middle) == (picture[i] == '#'), "%s at %zu", picture, i);
    }
}

START_TEST(each_pixel_is_where_it_was_painted) {
    const char *const pictures[] = {
        "#",
        "#../#../###",
        "#./.#",
        "#.#.#/.#.#./#.#.#/.#.#.",
        "####/#.##/##.#/####",
        "#######/#.....#/#.###.#/#.#.#.#/#.###.#/#.....#/#######",
        "#######/#.#.#.#/#######/#.#.#.#/#######",
    };
    for (size_t i = 0; i < COUNT_OF(pictures); i++) {
        draw(pictures[i]);
        assert_traced_as(pictures[i]);
    }
}

START_TEST(a_rectangle_is_a_box_of_the_given_size) {
    draw("....../.####./.####./.####.");
    const import_job *job = import_mask("pixel_size: 0.5, depth: 3");
    const scene_mesh *mesh = closed_mesh_of(job);
    ck_assert_uint_eq(mesh->triangle_count, 12);
    ck_assert(vec3_equal(mesh_bounds(mesh).lower, (vec3){0.5F, -1.5F, 0}));
    ck_assert(vec3_equal(mesh_bounds(mesh).upper, (vec3){2.5F, 1.5F, 1.5F}));
    ck_assert_uint_eq(thing_of(job)->collision_mesh, thing_of(job)->mesh);
}

START_TEST(pixels_that_touch_at_a_corner_leave_no_gap) {
    draw("#./.#");
    const scene_mesh *mesh = closed_mesh_of(import_mask("pixel_size: 1, tolerance: 0"));
    ck_assert_int_eq(mesh_winding(mesh, (triple){{1.05, 0, 1.05}}), 1);
}

START_TEST(the_tolerance_smooths_a_staircase) {
    draw("#...../##..../###.../####../#####./######");
    ck_assert_uint_eq(closed_mesh_of(import_mask("tolerance: 0"))->triangle_count, 4 * 14 - 4);
    ck_assert_uint_le(closed_mesh_of(import_mask(""))->triangle_count, 4 * 5 - 4);
}

START_TEST(it_stands_upright_in_any_space_and_target) {
    const char *const spaces[] = {"blender", "unreal", "godot", "unity"};
    draw("#./##");
    for (size_t i = 0; i < 4 * COUNT_OF(spaces); i++) {
        stagedb_frame target = (stagedb_frame)(i % 4);
        const char *config = text_format(
            test_memory, "space: %s\nmasks: [{name: Thing, image: a.png, tolerance: 0}]",
            spaces[i / 4]);
        import_request request = import_request_for(test_memory, "", config, target);
        scene_mesh mesh =
            mesh_transform(test_memory, closed_mesh_of(import_run(test_memory, &request)),
                           affine_between_frames(target, STAGEDB_FRAME_BLENDER));
        mesh_facts facts = mesh_examine(&mesh);
        double right = text_equal(spaces[i / 4], "unity") ? -1 : 1;
        ck_assert_double_eq_tol(facts.volume, 0.03, 1e-6);
        assert_point_near(facts.center, right * 0.25 / 3, 0, 0.25 / 3);
    }
}

START_TEST(it_is_placed_and_baked_like_any_object) {
    draw("#.../#.../####");
    const import_job *job =
        import_stage(test_memory, "",
                     "markers: [{name: Base, position: [0, 0, 5]}]\n"
                     "masks:\n"
                     "- {name: Thing, image: a.png, pixel_size: 1, tolerance: 0, parent: Base,\n"
                     "   position: [1, 0, 0], rotation: [0, 0, 90], collider: convex-parts}\n"
                     "- {name: Twin, image: a.png, pixel_size: 1, tolerance: 0}\n");
    affine world = import_world_at(job, "Thing", AT_REST);
    assert_point_near(affine_point(&world, (triple){{2, 0, 0}}), 1, 2, 5);
    ck_assert_uint_eq(thing_of(job)->parts.count, 2);
    ck_assert_uint_eq(thing_of(job)->mesh, import_object(job, "Twin")->mesh);
}

START_TEST(alpha_decides_unless_it_would_hide_a_drawing) {
    write_row(PNG_FORMAT_RGBA, (uint8_t[]){255, 255, 255, 128, 0, 0, 0, 127, 0, 0, 0, 255}, 3,
              NULL);
    assert_traced_as("#.#");
    write_row(PNG_FORMAT_RGB, (uint8_t[]){255, 255, 0, 0, 0, 200, 90, 90, 90}, 3, NULL);
    assert_traced_as(".##");
    write_row(PNG_FORMAT_LINEAR_Y, (uint16_t[]){1000, 60000}, 2, NULL);
    assert_traced_as("#.");
    write_row(PNG_FORMAT_RGBA_COLORMAP, (uint8_t[]){0, 1, 1}, 3,
              (uint8_t[]){0, 0, 0, 0, 255, 255, 255, 255});
    assert_traced_as(".##");
    write_row(PNG_FORMAT_GA, (uint8_t[]){0, 255, 255, 255}, 2, NULL);
    assert_traced_as("#.");
    write_row(PNG_FORMAT_GA, (uint8_t[]){255, 255, 255, 255}, 2, NULL);
    assert_traced_as("##");
}

START_TEST(a_dithered_picture_is_filled_exactly) {
    const size_t side = 48;
    uint8_t *greys = ARENA_NEW(test_memory, uint8_t, side * side);
    for (size_t i = 0; i < side * side; i++) {
        greys[i] = (i + i / side) % 2 == 0 ? 0 : 255;
    }
    write_grey_png("a.png", greys, side, side);
    const scene_mesh *mesh = closed_mesh_of(import_mask("pixel_size: 1, tolerance: 0"));
    double area = 48 * 48 / 2.0 + 47 * 47 / 16.0; /* the pixels, and the necks between them */
    double front_area = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        triple first = mesh_corner(mesh, i, 0);
        triple cross = triple_cross(triple_subtract(mesh_corner(mesh, i, 1), first),
                                    triple_subtract(mesh_corner(mesh, i, 2), first));
        front_area += fmax(cross.at[1], 0) / 2;
    }
    ck_assert_double_eq_tol(mesh_examine(mesh).volume, area, 1e-6);
    ck_assert_double_eq_tol(front_area, area, 1e-6);
}

START_TEST(a_long_outline_is_divided_into_small_patches) {
    region comb = {0};
    ring outline = {0};
    for (uint32_t i = 0; i < 10000; i++) {
        ARRAY_PUSH(test_memory, &comb.points, (point2){i, i == 0 || i == 9999 ? 9 : i % 2});
        ARRAY_PUSH(test_memory, &outline, i);
    }
    ARRAY_PUSH(test_memory, &comb.rings, outline);
    region patches = divide_into_patches(test_memory, &comb);
    double area = 0;
    for (size_t i = 0; i < patches.rings.count; i++) {
        ck_assert_uint_le(patches.rings.items[i].count, 400);
        ck_assert_double_gt(ring_area(&patches, &patches.rings.items[i]), 0);
        area += ring_area(&patches, &patches.rings.items[i]);
    }
    ck_assert_double_eq(area, ring_area(&comb, &outline));
}

static void assert_refused(const char *message) {
    const import_job *job = import_mask("");
    ck_assert(job->failed);
    assert_contains(import_problems_text(job), message);
}

START_TEST(a_bad_image_is_explained) {
    assert_refused("the image 'a.png' is missing");
    write_text("a.png", "");
    assert_refused("(the file is empty); save it again [mask-unreadable]");
    write_text("a.png", "GIF89a, in fact");
    assert_refused("cannot be decoded as a PNG");
    draw("..../....");
    assert_refused("no pixel is dark, and so none is solid [mask-empty]");
    buffer whole = read_bytes(test_memory, "a.png");
    write_bytes("a.png", whole.bytes, whole.size - 20);
    assert_refused("[mask-unreadable]");
}

START_TEST(images_have_limits) {
    const size_t side = 1024;
    uint8_t *greys = ARENA_NEW(test_memory, uint8_t, (8 * side + 1) * 8 * side);
    write_grey_png("a.png", greys, 8 * side + 1, 8 * side);
    assert_refused("is 8193 by 8192, past the limit");
    for (size_t i = 0; i < side * side; i++) {
        greys[i] = (i + i / side) % 2 == 0 ? 0 : 255;
    }
    write_grey_png("a.png", greys, side, side);
    assert_refused("limit of 50000 shapes and holes; remove its noise");
    for (size_t i = 0; i < 2 * side * side; i++) {
        size_t x = i % side;
        size_t y = i / side;
        greys[i] = x % 4 == 0 || (x % 4 == 1 && y % 2 == 0) ? 0 : 255; /* upright saws */
    }
    write_grey_png("a.png", greys, side, 2 * side);
    assert_refused("limit of 1000000 corners; remove its noise");
}

START_TEST(masks_stop_at_the_limit_on_triangles) {
    draw("#");
    import_request request = import_request_for(
        test_memory, "",
        "masks: [{name: A, image: a.png, depth: 1, tolerance: 0},"
        "{name: B, image: a.png, depth: 2, tolerance: 0}, {name: C, image: a.png, depth: 3}]",
        STAGEDB_FRAME_BLENDER);
    request.limits.triangles = 23;
    const import_job *job = import_run(test_memory, &request);
    assert_contains(import_problems_text(job), "limit of 23 triangles");
    ck_assert_uint_eq(job->scene.meshes.count, 2);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, masks_stop_at_the_limit_on_triangles);
    tcase_add_test(tests, each_pixel_is_where_it_was_painted);
    tcase_add_test(tests, a_rectangle_is_a_box_of_the_given_size);
    tcase_add_test(tests, pixels_that_touch_at_a_corner_leave_no_gap);
    tcase_add_test(tests, the_tolerance_smooths_a_staircase);
    tcase_add_test(tests, it_stands_upright_in_any_space_and_target);
    tcase_add_test(tests, it_is_placed_and_baked_like_any_object);
    tcase_add_test(tests, alpha_decides_unless_it_would_hide_a_drawing);
    tcase_add_test(tests, a_dithered_picture_is_filled_exactly);
    tcase_add_test(tests, a_long_outline_is_divided_into_small_patches);
    tcase_add_test(tests, a_bad_image_is_explained);
    tcase_add_test(tests, images_have_limits);
}

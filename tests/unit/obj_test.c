/* A posed stage as OBJ text. */
#include "tests/support/scene_builder.h"
#include "tests/support/suite.h"
#include "views/obj.h"

static const char *encode(const scene *source, bool by_parts) {
    return obj_encode(test_memory, open_scene_pose(source), by_parts).bytes;
}

static scene *one_triangle(const char *name) {
    const vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 0.1F, 0}};
    scene *source = build_scene(test_memory);
    build_object(source, name, build_triangles(source, corners, 1));
    return source;
}

START_TEST(a_mirrored_triangle_keeps_its_front_and_all_its_digits) {
    scene *source = one_triangle("Sail");
    source->objects.items[0].local.rows[0][0] = -2;
    ck_assert_str_eq(strchr(encode(source, false), '\n') + 1,
                     "o Sail\n"
                     "v 0 0 0\nv -2 0 0\nv 0 0.100000001 0\n"
                     "vn 0 0 1\nvn 0 0 1\nvn 0 0 1\n"
                     "f 1//1 3//3 2//2\n");
}
END_TEST

START_TEST(each_kind_of_vertex_is_counted_by_itself) {
    scene *source = one_triangle("Plain");
    uint32_t grid = build_grid(source, 1, 2);
    paint_triangles(source, grid, 0, 1, build_material(source, "Moss", (vec3){0, 1, 0}));
    build_object(source, "Mapped", grid);
    assert_contains(encode(source, false),
                    "usemtl Moss\nf 4/1/4 5/2/5 7/4/7\nusemtl none\nf 4/1/4 7/4/7 6/3/6\n");
}
END_TEST

START_TEST(a_name_stays_on_its_line) {
    assert_contains(encode(one_triangle("a\nf 1 1 1\\"), false), "o a\\x0af 1 1 1\\_\n");
    assert_contains(encode(one_triangle(""), false), "o unnamed\n");
}
END_TEST

START_TEST(unseen_meshes_are_written_and_fragments_only_as_parts) {
    const char *whole = encode(build_sample_scene(test_memory), false);
    assert_contains(whole, "o Goal\n");
    assert_contains(whole, "o Crate\n");
    assert_lacks(whole, "Spawn");
    assert_lacks(whole, ".part");

    const char *parts = encode(build_sample_scene(test_memory), true);
    assert_contains(parts, "o Floor\n");
    assert_contains(parts, "o Crate.part1\nv -3 -0.5 0\n");
    assert_lacks(parts, "o Crate\n");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_mirrored_triangle_keeps_its_front_and_all_its_digits);
    tcase_add_test(tests, each_kind_of_vertex_is_counted_by_itself);
    tcase_add_test(tests, a_name_stays_on_its_line);
    tcase_add_test(tests, unseen_meshes_are_written_and_fragments_only_as_parts);
}

/* Formats, the files that models refer to, limits, and every kind of bad model. */
#include <string.h>

#include <sys/stat.h>
#include <unistd.h>

#include "base/program/path.h"
#include "tests/support/fbx_writer.h"
#include "tests/support/importing.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#define TRIANGLE_OBJ "v 0 0 0\nv 1 0 0\nv 0 0 -1\nf 1 2 3"

static const char text_fbx[] =
    "; FBX 7.4.0 project file\n"
    "FBXHeaderExtension:  {\n FBXHeaderVersion: 1003\n FBXVersion: 7400\n}\n"
    "GlobalSettings:  {\n Properties70:  {\n"
    "  P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",100\n }\n}\n"
    "Objects:  {\n"
    " Geometry: 1, \"Geometry::\", \"Mesh\" {\n"
    "  Vertices: *9 {\n   a: 0,0,0,1,0,0,\n0,0,-1\n  }\n"
    "  PolygonVertexIndex: *3 {\n   a: 0,1,-3\n  }\n }\n"
    " Model: 2, \"Model::A &quot;{b}&quot;\", \"Mesh\" {\n  Properties70:  { ; a comment }\n"
    "   P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",1,2,3\n"
    "   P: \"role\", \"Enum\", \"\", \"A+U\",1, \"solid~goal\"\n  }\n  Shading: T\n }\n"
    " Geometry: 3, \"Geometry::\", \"NurbsSurface\" {\n  Type: \"NurbsSurface\"\n }\n"
    " Model: 4, \"Model::Dome\", \"NurbsSurface\" {\n  Version: 232\n }\n}\n"
    "Connections:  {\n C: \"OO\",2,0\n C: \"OO\",1,2\n C: \"OO\",4,0\n C: \"OO\",3,4\n}\n";

static const char *problems_of(const char *model) {
    return import_problems_text(import_stage(test_memory, model, ""));
}

static const char *problems_of_bytes(const void *bytes, size_t size) {
    write_bytes("bad.fbx", bytes, size);
    const import_job *job = import_stage(test_memory, "bad.fbx", "");
    ck_assert_msg(job->failed, "%zu bytes were imported", size);
    return import_problems_text(job);
}

static const import_input *find_input(const import_job *job, const char *written) {
    for (size_t i = 0; i < job->result.inputs.count; i++) {
        if (text_equal(job->result.inputs.items[i].written, written)) {
            return &job->result.inputs.items[i];
        }
    }
    give_up("%s is not among the inputs", written);
}

/* A triangle that steps up by a metre after a second, with a buffer beside it. */
static void write_gltf(const char *more) {
    static const float numbers[] = {0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 1, 0, 0, 0, 0, 1, 0};
    write_bytes("my data.bin", numbers, sizeof numbers);
    char *text = text_format(
        test_memory,
        "{%s 'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}],"
        " 'nodes': [{'name': 'Lift', 'mesh': 0, 'extras': {'loop': 'once', 'wind': [1, 2, 3]}}],"
        " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0}]}],"
        " 'materials': [{'name': 'Wood', 'pbrMetallicRoughness': {'roughnessFactor': 0.25,"
        "   'baseColorTexture': {'index': 0}}}],"
        " 'textures': [{'source': 0}], 'images': [{'uri': 'old%%20oak.png'}],"
        " 'buffers': [{'uri': 'my%%20data.bin', 'byteLength': 68}],"
        " 'bufferViews': [{'buffer': 0, 'byteLength': 68}], 'accessors': ["
        "  {'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
        "  {'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 2, 'type': "
        "'SCALAR'},"
        "  {'bufferView': 0, 'byteOffset': 44, 'componentType': 5126, 'count': 2, 'type': 'VEC3'}],"
        " 'animations': [{'samplers': [{'input': 1, 'output': 2, 'interpolation': 'STEP'}],"
        "   'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}]}]}",
        more);
    for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    write_text("a.gltf", text);
}

START_TEST(a_text_fbx_is_read_and_its_nurbs_get_a_warning) {
    write_text("a.fbx", text_fbx);
    const import_job *job = import_stage(test_memory, "a.fbx", "");
    assert_point_near(import_world_at(job, "A \"{b}\"", AT_REST).origin, 1, -3, 2);
    ck_assert_int_eq(import_object(job, "A \"{b}\"")->role, STAGEDB_ROLE_GOAL);
    assert_contains(import_problems_text(job), "'Dome' has a NURBS surface");
}
END_TEST

START_TEST(a_gltf_brings_its_buffer_texture_extras_and_steps) {
    write_gltf("");
    write_text("old oak.png", "\x89PNG");
    const import_job *job = import_stage(test_memory, "a.gltf", "");
    ck_assert_str_eq(import_problems_text(job), "");
    ck_assert_int_eq(find_input(job, "my data.bin")->state, REFERENCE_FOUND);
    ck_assert_float_eq(job->scene.materials.items[0].roughness, 0.25F);
    assert_contains(job->scene.materials.items[0].color_texture, hash_content("\x89PNG", 4).text);
    ck_assert_str_eq(import_object(job, "Lift")->properties.items[1].text, "1, 2, 3");
    assert_point_near(import_world_at(job, "Lift", 0.9).origin, 0, 0, 0);
    assert_point_near(import_world_at(job, "Lift", 5).origin, 0, 0, 1);

    unlink("my data.bin");
    assert_contains(problems_of("a.gltf"), "is missing; copy it beside the model [buffer-missing]");
    write_gltf("'extensionsRequired': ['ACME_bent_vertices'],");
    assert_contains(problems_of("a.gltf"), "[model-unsupported]");
}
END_TEST

START_TEST(an_obj_reads_the_same_however_it_was_saved_or_named) {
    static const char *const spellings[] = {
        "\xef\xbb\xbfv 0 0 0\nv 1 0 0\nv 0 0 -1\nf 1 2 3\n",
        TRIANGLE_OBJ,
        "v 0 0 0\r\nv 1 0 0\r\nv 0 0 -1\r\nf -3 -2 -1\r\n",
        "v 0 0 0\rv 1 0 0\rv 0 0 -1\rf 1 2 3\r",
        "  v\t0 0 0\n\tv 1.0 0 0 \n v 0 0 -1e0\n  f 1 2 \\\n3\n",
        "v 0 0 0 # one\nv 1 0 0\nv 0 0 -1\nf 1 2 3 # the face\n",
    };
    write_text("a.obj", TRIANGLE_OBJ "\n");
    write_text("other.OBJ", spellings[_i]);
    ck_assert_str_eq(import_blob_name(import_stage(test_memory, "a.obj", "")),
                     import_blob_name(import_stage(test_memory, "other.OBJ", "")));
}
END_TEST

START_TEST(an_objs_materials_are_inputs_even_while_they_are_missing) {
    write_text("sub/a.obj", "mtllib paints.mtl\nusemtl Red\n" TRIANGLE_OBJ "\n");
    const import_job *job = import_stage(test_memory, "sub/a.obj", "");
    assert_contains(import_problems_text(job), "'paints.mtl' is missing");
    ck_assert_int_eq(find_input(job, "paints.mtl")->state, REFERENCE_MISSING);

    write_text("sub/paints.mtl", "newmtl Red\nKd 1 0 0\n");
    job = import_stage(test_memory, "sub/a.obj", "");
    ck_assert_str_eq(import_problems_text(job), "");
    ck_assert_float_eq(job->scene.materials.items[0].color[0], 1);
}
END_TEST

static const import_job *import_textured(const char *texture, buffer embedded) {
    FBX_WRITE("stages/a.fbx", {"Floor", .mesh = fbx_grid(test_memory, 2, 1, 0),
                               FBX_MATERIALS({"Wood", .texture = texture, .embedded = embedded})});
    import_request *request = ARENA_NEW(test_memory, import_request, 1);
    *request = import_request_for(test_memory, "a.fbx", "", STAGEDB_FRAME_GODOT);
    request->root = text_format(test_memory, "%s/stages", request->root);
    return import_run(test_memory, request);
}

START_TEST(textures_are_copied_from_within_or_beside_the_model) {
    const char *name = text_format(test_memory, "%s.tga", hash_content("wood", 4).text);
    buffer embedded = {.bytes = text_copy(test_memory, "wood"), .size = 4};
    const import_job *job = import_textured("gone/wood.TGA", embedded);
    ck_assert_str_eq(job->scene.materials.items[0].color_texture, name);

    write_text("stages/Wood.tga", "wood");
    job = import_textured("C:\\Users\\art\\wood.tga", (buffer){0});
    ck_assert_str_eq(job->scene.materials.items[0].color_texture, name);
    ck_assert_str_eq(find_input(job, "wood.tga")->hash.text, hash_content("wood", 4).text);
}
END_TEST

START_TEST(a_git_lfs_pointer_is_not_taken_for_the_file_that_it_stands_for) {
    const char *pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\n";
    write_text("stages/wood.png", pointer);
    const import_job *job = import_textured("wood.png", (buffer){0});
    assert_contains(import_problems_text(job), "'wood.png' is a git-lfs pointer");
    ck_assert_ptr_null(job->scene.materials.items[0].color_texture);

    write_text("a.obj", "mtllib a.mtl\nusemtl Red\n" TRIANGLE_OBJ "\n");
    write_text("a.mtl", pointer);
    assert_contains(import_problems_text(import_stage(test_memory, "a.obj", "")),
                    "'a.mtl' is a git-lfs pointer");
}
END_TEST

START_TEST(no_reference_is_followed_out_of_the_stage_folder) {
    write_text("secret.png", "secret");
    const import_job *job = import_textured("../secret.png", (buffer){0});
    ck_assert(!job->failed);
    ck_assert_ptr_null(job->scene.materials.items[0].color_texture);
    ck_assert_int_eq(find_input(job, "../secret.png")->state, REFERENCE_OUTSIDE);
    assert_contains(import_problems_text(job), "'../secret.png' is outside");
}
END_TEST

START_TEST(a_texture_is_found_by_the_end_of_its_path_from_any_folder_above) {
    write_text("art/Wood/oak.png", "oak");
    write_text("world/one/a.obj", "mtllib a.mtl\nusemtl Oak\n" TRIANGLE_OBJ "\n");
    write_text("world/one/a.mtl", "newmtl Oak\nmap_Kd D:\\Game\\Art\\wood\\OAK.png\n");
    const import_job *job = import_stage(test_memory, "world/one/a.obj", "");
    ck_assert_str_eq(import_problems_text(job), "");
    ck_assert_str_eq(find_input(job, "../../Art\\wood\\OAK.png")->hash.text,
                     hash_content("oak", 3).text);
}
END_TEST

static int listing_count;

static void count_listing(const char *folder) {
    (void)folder;
    listing_count++;
}

START_TEST(a_folder_is_listed_once_for_many_searches_and_again_when_it_changes) {
    const char *root = path_real(test_memory, ".");
    write_text("one.png", "");
    struct stat facts;
    ck_assert_int_eq(stat(root, &facts), 0);
    usleep(facts.st_ctim.tv_nsec != 0 ? 50000 : 2100000);
    reference_on_listing(count_listing);
    ck_assert_str_eq(reference_resolve(test_memory, root, "", "ONE.png").path, "one.png");
    ck_assert_int_eq(reference_resolve(test_memory, root, "", "TWO.png").state, REFERENCE_MISSING);
    ck_assert_int_eq(listing_count, 1);
    write_text("two.png", "");
    ck_assert_str_eq(reference_resolve(test_memory, root, "", "TWO.png").path, "two.png");
    ck_assert_int_eq(rename("two.png", "Two.png"), 0);
    ck_assert_str_eq(reference_resolve(test_memory, root, "", "TWO.png").path, "Two.png");
}
END_TEST

START_TEST(each_kind_of_bad_model_gets_its_own_message) {
    static const char *const cases[][2] = {
        {"", "[model-empty]"},
        {"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\n", "[model-lfs-pointer]"},
        {"; FBX 5.8.0 project file\nFBXHeaderExtension: {\n FBXVersion: 5800\n}\n", "FBX 5.8"},
        {"Kaydara FBX", "[model-truncated]"},
        {"<html>Not found</html>", "[not-a-model]"},
        {"BLENDER-v304", "Blender's own file"},
        {"{\"name\": 1}", "[not-a-model]"},
        {"{\"asset\": {\"vers", "[model-truncated]"},
        {"{\"asset\": {\"version\": \"2.0\"}}", "[model-no-geometry]"},
        {"v 0 0 0\nv 1 0 0\nl 1 2\n", "[model-no-geometry]"},
        {"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", "[model-damaged]"},
        {"o Peak\nv 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n", "'Peak' has a vertex"},
        {"v 0 0 0\nv 1 0 0\nv 0 1e30 0\nf 1 2 3\n", "[model-not-finite]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(problems_of_bytes(cases[i][0], strlen(cases[i][0])), cases[i][1]);
    }
    FBX_WRITE("a.fbx", {.name = "Empty"});
    assert_contains(problems_of("a.fbx"), "[model-no-geometry]");
    FBX_WRITE("a.fbx", {"Lost", .position.x = INFINITY, .mesh = fbx_grid(test_memory, 2, 1, 0)});
    assert_contains(problems_of("a.fbx"), "'Lost' has a position");
    assert_contains(problems_of("absent.fbx"), "[model-unreadable]");
}
END_TEST

START_TEST(an_fbx_that_is_cut_or_padded_anywhere_is_refused) {
    fbx_write_floor("a.fbx", 2, 0);
    write_text("b.fbx", text_fbx);
    buffer whole = read_bytes(test_memory, _i == 0 ? "a.fbx" : "b.fbx");
    for (size_t size = strlen("; FBX"); size < whole.size - 1; size += 3) {
        assert_contains(problems_of_bytes(whole.bytes, size), "[model-truncated]");
        char *padded = ARENA_NEW(test_memory, char, whole.size);
        memcpy(padded, whole.bytes, size);
        const char *problems = problems_of_bytes(padded, whole.size);
        assert_contains(problems, whole.size - size > 200 ? "[model-zero-padded]" : "or copy it");
    }
}
END_TEST

START_TEST(a_mesh_that_assimp_drops_is_not_lost_silently) {
    fbx_mesh broken = *fbx_grid(test_memory, 2, 1, 0);
    broken.vertex_count = 2;
    FBX_WRITE("a.fbx", {"Good", .mesh = fbx_grid(test_memory, 2, 1, 0)}, {"Bad", .mesh = &broken});
    assert_contains(problems_of("a.fbx"), "[model-damaged]");
}
END_TEST

START_TEST(a_stage_at_each_limit_is_imported_and_one_past_it_is_refused) {
    const fbx_mesh *mesh = fbx_box(test_memory, (vec3){1, 1, 1});
    FBX_WRITE("a.fbx", {"A", .mesh = mesh}, {"B", "A", .mesh = mesh}, {"C", .parent = "A"});
    import_request request = import_request_for(test_memory, "a.fbx", "", STAGEDB_FRAME_GODOT);
    request.limits = (import_limits){read_bytes(test_memory, "a.fbx").size, 24, 3, 2, 0};
    ck_assert(!import_run(test_memory, &request)->failed);

    uint64_t *limits[] = {&request.limits.file_bytes, &request.limits.triangles,
                          &request.limits.objects, &request.limits.depth};
    const char *const words[] = {" bytes", "23 triangles", "2 objects", "1 levels of parents"};
    --*limits[_i];
    assert_contains(import_problems_text(import_run(test_memory, &request)), words[_i]);
}
END_TEST

START_TEST(no_way_of_writing_an_obj_vertex_shifts_the_others) {
    write_text("a.obj",
               "v 9 9 9 1 1 1 1\nv .5 0 0\nv 2 0 0\nv 0 0 -2\nv 7 7 7\nv 8 8 8\nf 2 3 4\n");
    const import_job *job = import_stage(test_memory, "a.obj", "");
    ck_assert_str_eq(import_problems_text(job), "");
    assert_point_near(triple_from_vec3(job->scene.meshes.items[0].positions[0]), 0.5, 0, 0);

    write_text("a.obj", "v 0 0 0\nv 1 1\nv 2 0 0\nv 0 0 -2\nv 7 7 7\nf 1 3 4\n");
    assert_contains(import_problems_text(import_stage(test_memory, "a.obj", "")),
                    "[model-damaged]");
    write_text("a.obj", "v 0 0 0\nv 2 0 0\nv 0 0 -2\nf 1 2 3\nf 1 2");
    assert_contains(import_problems_text(import_stage(test_memory, "a.obj", "")),
                    "[model-truncated]");
}
END_TEST

START_TEST(an_obj_object_keeps_its_whole_name_and_its_groups) {
    write_text("a.obj", "v 0 0 0\nv 2 0 0\nv 0 0 -2\nv 2 0 -2\no Ice Floor\ng left\nf 1 2 3\n"
                        "g right\nf 2 4 3\n");
    const import_job *job = import_stage(test_memory, "a.obj", "");
    ck_assert_uint_eq(job->scene.objects.count, 1);
    ck_assert_uint_eq(job->scene.meshes.items[import_object(job, "Ice Floor")->mesh].triangle_count,
                      2);
}
END_TEST

START_TEST(a_glb_file_with_zeros_in_place_of_its_vertices_is_refused) {
    char json[320] = "{\"asset\":{\"version\":\"2.0\"},\"bufferViews\":[{\"byteLength\":360}],"
                     "\"accessors\":[{\"bufferView\":0,\"max\":[1,0,1]}]}";
    memset(json + strlen(json), ' ', sizeof json - strlen(json));
    const uint32_t header[] = {0x46546c67, 2, 708, sizeof json, 0x4e4f534a};
    const uint32_t binary[92] = {360, 0x004e4942};
    buffer file = {0};
    buffer_append(test_memory, &file, header, sizeof header);
    buffer_append(test_memory, &file, json, sizeof json);
    buffer_append(test_memory, &file, binary, sizeof binary);
    write_bytes("a.glb", file.bytes, file.size);
    assert_contains(import_problems_text(import_stage(test_memory, "a.glb", "")),
                    "[model-zero-padded]");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, no_way_of_writing_an_obj_vertex_shifts_the_others);
    tcase_add_test(tests, an_obj_object_keeps_its_whole_name_and_its_groups);
    tcase_add_test(tests, a_glb_file_with_zeros_in_place_of_its_vertices_is_refused);
    tcase_add_test(tests, a_text_fbx_is_read_and_its_nurbs_get_a_warning);
    tcase_add_test(tests, a_gltf_brings_its_buffer_texture_extras_and_steps);
    tcase_add_loop_test(tests, an_obj_reads_the_same_however_it_was_saved_or_named, 0, 6);
    tcase_add_test(tests, an_objs_materials_are_inputs_even_while_they_are_missing);
    tcase_add_test(tests, textures_are_copied_from_within_or_beside_the_model);
    tcase_add_test(tests, a_git_lfs_pointer_is_not_taken_for_the_file_that_it_stands_for);
    tcase_add_test(tests, no_reference_is_followed_out_of_the_stage_folder);
    tcase_add_test(tests, a_texture_is_found_by_the_end_of_its_path_from_any_folder_above);
    tcase_add_test(tests, a_folder_is_listed_once_for_many_searches_and_again_when_it_changes);
    tcase_add_test(tests, each_kind_of_bad_model_gets_its_own_message);
    tcase_add_loop_test(tests, an_fbx_that_is_cut_or_padded_anywhere_is_refused, 0, 2);
    tcase_add_test(tests, a_mesh_that_assimp_drops_is_not_lost_silently);
    tcase_add_loop_test(tests, a_stage_at_each_limit_is_imported_and_one_past_it_is_refused, 0, 4);
}

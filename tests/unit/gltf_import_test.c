/* glTF's data, tree, animations and materials, and the files that must be refused. */
#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <meshoptimizer.h>

#include "base/random.h"
#include "importer/geometry/mesh.h"
#include "tests/support/gltf_writer.h"
#include "tests/support/importing.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#define FORMAT(...) text_format(test_memory, __VA_ARGS__)
#define ONE_PRIMITIVE(fields) GLTF_ONE_NODE ", 'meshes': [{'primitives': [{" fields "}]}]"
#define ONE_CHANNEL(path, kind)                                                                    \
    "'animations': [{'samplers': [{'input': 1, 'output': 2, 'interpolation': '" kind               \
    "'}], 'channels': [{'sampler': 0, 'target': {'node': 0, 'path': '" path "'}}]}]"

/* Into glTF's own frame. */
static const import_job *import_bytes(buffer file) {
    write_bytes("a.glb", file.bytes, file.size);
    import_request *request = ARENA_NEW(test_memory, import_request, 1);
    *request = import_request_for(test_memory, "a.glb", "", STAGEDB_FRAME_GODOT);
    return import_run(test_memory, request);
}

static const import_job *import_gltf(const gltf_writer *writer, const char *fields) {
    const import_job *job = import_bytes(gltf_glb(writer, fields));
    ck_assert_msg(!job->failed, "%s", import_problems_text(job));
    return job;
}

static const char *problems_of(const gltf_writer *writer, const char *fields) {
    return import_problems_text(import_bytes(gltf_glb(writer, fields)));
}

static const scene_mesh *mesh_of(const import_job *job, const char *object) {
    return &job->scene.meshes.items[import_object(job, object)->mesh];
}

static triple corner_of(const scene_mesh *mesh, size_t corner) {
    return triple_from_vec3(mesh->positions[mesh->indices[corner]]);
}

START_TEST(positions_of_every_type_are_read_from_interleaved_rows) {
    static const struct {
        int type;
        size_t size;
        int64_t value;
        double normalized;
    } kinds[] = {
        {5120, 1, -128, -1}, {5121, 1, 51, 0.2}, {5122, 2, -16384, -0.5}, {5123, 2, 65535, 1}};
    int kind = _i / 2;
    bool is_normalized = _i % 2 == 1;
    size_t size = kinds[kind].size;
    /* The last row has no padding after it. */
    char rows[36] = {0};
    memcpy(rows + 12 + 4, &kinds[kind].value, size);
    memcpy(rows + 24 + 4 + 2 * size, &kinds[kind].value, size);
    gltf_writer file = gltf_start(test_memory);
    gltf_add_view(&file, rows, 24 + 4 + 3 * size, "'byteStride': 12,");
    gltf_add_accessor(&file,
                      "'bufferView': 1.0, 'byteOffset': 4, 'componentType': %d, 'normalized': %s, "
                      "'count': 3e0, 'type': 'VEC3'",
                      kinds[kind].type, is_normalized ? "true" : "false");
    const scene_mesh *mesh =
        mesh_of(import_gltf(&file, ONE_PRIMITIVE("'attributes': {'POSITION': 1}")), "A");
    double expected = is_normalized ? kinds[kind].normalized : (double)kinds[kind].value;
    assert_point_near(corner_of(mesh, 1), expected, 0, 0);
    assert_point_near(corner_of(mesh, 2), 0, 0, expected);
}
END_TEST

START_TEST(sparse_rows_replace_those_of_a_view_or_zeros) {
    gltf_writer file = gltf_start(test_memory);
    gltf_add_view(&file, (uint8_t[]){0, 2}, 2, "");
    gltf_add_view(&file, (float[]){0, 5, 0, 0, 7, -1}, 24, "");
    gltf_add_accessor(
        &file,
        "%s 'componentType': 5126, 'count': 3, 'type': 'VEC3', 'sparse': {'count': 2, 'indices': "
        "{'bufferView': 1, 'componentType': 5121}, 'values': {'bufferView': 2}}",
        _i == 1 ? "'bufferView': 0," : "");
    const scene_mesh *mesh =
        mesh_of(import_gltf(&file, ONE_PRIMITIVE("'attributes': {'POSITION': 1}")), "A");
    assert_point_near(corner_of(mesh, 0), 0, 5, 0);
    assert_point_near(corner_of(mesh, 1), _i, 0, 0);
    assert_point_near(corner_of(mesh, 2), 0, 7, -1);
}
END_TEST

START_TEST(colours_uvs_and_tangents_are_kept) {
    gltf_writer file = gltf_start(test_memory);
    GLTF_FLOATS(&file, 3, 0, 1, 0, 0, 1, 0, 0, 1, 0);
    GLTF_FLOATS(&file, 4, 0, 0, 1, -1, 0, 0, 1, -1, 0, 0, 1, -1);
    GLTF_FLOATS(&file, 2, 0.5F, 0.25F, 0, 0, 0, 0);
    gltf_add_view(&file, (uint8_t[]){51, 102, 255, 0, 0, 0, 0, 0, 0, 0, 0, 0}, 12,
                  "'byteStride': 4,");
    gltf_add_accessor(
        &file,
        "'bufferView': 4, 'componentType': 5121, 'normalized': true, 'count': 3, 'type': 'VEC3'");
    gltf_add_accessor(
        &file,
        "'bufferView': 4, 'componentType': 5121, 'normalized': true, 'count': 3, 'type': 'VEC2'");
    const scene_mesh *mesh = mesh_of(
        import_gltf(&file, ONE_PRIMITIVE("'attributes': {'POSITION': 0, 'NORMAL': 1, 'TANGENT': 2, "
                                         "'TEXCOORD_1': 3, 'COLOR_0': 4, 'TEXCOORD_0': 5}")),
        "A");
    ck_assert_mem_eq(mesh->colors, ((float[]){0.2F, 0.4F, 1, 1}), 16);
    ck_assert_mem_eq(mesh->tangents, ((float[]){0, 0, 1, -1}), 16);
    ck_assert_mem_eq(mesh->uvs, ((float[]){0.2F, 1 - 0.4F}), 8);
    ck_assert_mem_eq(mesh->second_uvs, ((float[]){0.5F, 0.75F}), 8);
}
END_TEST

START_TEST(meshopt_undoes_each_mode_and_filter) {
    gltf_writer file = gltf_start(test_memory);
    uint32_t positions[9];
    int8_t normals[12];
    int16_t turns[8];
    meshopt_encodeFilterExp(positions, 3, 12, 20, (float[]){0, 0, 0, 2.5F, 0, 0, 0, 0, -3});
    meshopt_encodeFilterOct(normals, 3, 4, 8, (float[]){0, 0, -1, 0, 0, 0, -1, 0, 0, 0, -1, 0});
    meshopt_encodeFilterQuat(turns, 2, 8, 16,
                             (float[]){0, 0, 0, 1, 0, 0.70710678F, 0, 0.70710678F});
    GLTF_FLOATS(&file, 1, 0, 1);
    gltf_add_accessor(
        &file,
        "'bufferView': %zu, 'componentType': 5122, 'normalized': true, 'count': 2, 'type': 'VEC4'",
        gltf_add_packed_view(&file, "ATTRIBUTES", "QUATERNION", turns, 2, 8));
    gltf_add_accessor(&file, "'bufferView': %zu, 'componentType': 5126, 'count': 3, 'type': 'VEC3'",
                      gltf_add_packed_view(&file, "ATTRIBUTES", "EXPONENTIAL", positions, 3, 12));
    size_t view = gltf_add_packed_view(&file, "ATTRIBUTES", "OCTAHEDRAL", normals, 3, 4);
    file.views.items[view] = FORMAT("{'byteStride': 4, %s", file.views.items[view] + 1);
    gltf_add_accessor(
        &file,
        "'bufferView': %zu, 'componentType': 5120, 'normalized': true, 'count': 3, 'type': 'VEC3'",
        view);
    gltf_add_accessor(&file,
                      "'bufferView': %zu, 'componentType': 5125, 'count': 3, 'type': 'SCALAR'",
                      gltf_add_packed_view(&file, _i == 0 ? "TRIANGLES" : "INDICES", "NONE",
                                           (uint32_t[]){0, 1, 2}, 3, 4));
    const import_job *job = import_gltf(
        &file, "'extensionsRequired': ['EXT_meshopt_compression'], " ONE_CHANNEL(
                   "rotation", "LINEAR") ", " ONE_PRIMITIVE("'attributes': {'POSITION': 3, "
                                                            "'NORMAL': 4}, 'indices': 5"));
    assert_point_near(corner_of(mesh_of(job, "A"), 1), 2.5, 0, 0);
    assert_point_near(triple_from_vec3(mesh_of(job, "A")->normals[0]), 0, 0, -1);
    assert_point_near(import_world_at(job, "A", 0.5).axes[0], M_SQRT1_2, 0, -M_SQRT1_2);
}
END_TEST

START_TEST(draco_is_undone_in_both_encodings) {
    gltf_writer file = gltf_start(test_memory);
    const char *fields =
        FORMAT("'extensionsRequired': ['KHR_draco_mesh_compression'], " GLTF_ONE_NODE
               ", 'meshes': [{'primitives': [%s]}]",
               gltf_add_draco_quad(&file, _i == 1));
    const scene_mesh *mesh = mesh_of(import_gltf(&file, fields), "A");
    ck_assert_uint_eq(mesh->triangle_count, 2);
    assert_point_near(triple_from_vec3(mesh_bounds(mesh).upper), 2, 1, 0);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        ck_assert_float_eq(mesh->uvs[i].x, mesh->positions[i].x / 2);
        ck_assert_float_eq(mesh->uvs[i].y, 1 + mesh->positions[i].z);
        ck_assert_float_gt(mesh->normals[i].y, 0);
    }
    /* Its count of triangles becomes 2^28 - 1. */
    memcpy(strstr(file.binary.bytes + 36, "DRACO") + (_i == 1 ? 11 : 13),
           (uint8_t[]){0xff, 0xff, 0xff, 0x7f}, 4);
    assert_contains(problems_of(&file, fields), "limit of 20000000 triangles");
}
END_TEST

START_TEST(blend_shapes_keep_the_weights_that_they_have_at_rest) {
    gltf_writer file = gltf_start(test_memory);
    GLTF_FLOATS(&file, 3, 0, 4, 0, 0, 0, 0, 0, 0, 0);
    const import_job *job =
        import_gltf(&file, "'nodes': [{'name': 'A', 'mesh': 0}, {'name': 'B', 'mesh': 0, "
                           "'weights': [1]}], 'meshes': [{'weights': [0.25], 'primitives': "
                           "[{'attributes': {'POSITION': 0}, 'targets': [{'POSITION': 1}]}]}]");
    assert_point_near(corner_of(mesh_of(job, "A"), 0), 0, 1, 0);
    assert_point_near(corner_of(mesh_of(job, "B"), 0), 0, 4, 0);
    assert_contains(import_problems_text(job), "'A' has blend shapes");
}
END_TEST

START_TEST(instances_are_objects_with_their_nodes_name_and_properties) {
    gltf_writer file = gltf_start(test_memory);
    GLTF_FLOATS(&file, 3, 3, 0, 0, 0, 0, 4);
    GLTF_FLOATS(&file, 3, 1, 1, 1, 2, 2, 2);
    const import_job *job =
        import_gltf(&file, GLTF_MESH
                    ", 'nodes': [{'name': 'Coin', 'mesh': 0, 'translation': [0, 1, 0], 'extras': "
                    "{'role': 'collectable'}, 'extensions': {'EXT_mesh_gpu_instancing': "
                    "{'attributes': {'TRANSLATION': 1, 'SCALE': 2}}}}]");
    const scene_object *objects = job->scene.objects.items;
    ck_assert_uint_eq(job->scene.objects.count, 3);
    ck_assert(objects[0].mesh == STAGEDB_NONE && objects[0].role == STAGEDB_ROLE_SOLID);
    ck_assert(objects[2].mesh == objects[1].mesh && objects[2].role == STAGEDB_ROLE_COLLECTABLE);
    assert_point_near(import_world_at(job, "Coin", AT_REST).origin, 3, 1, 0);
    assert_point_near(affine_from_transform(&objects[2].local).axes[1], 0, 2, 0);
}
END_TEST

START_TEST(hiding_is_inherited_and_only_the_finest_level_collides) {
    gltf_writer file = gltf_start(test_memory);
    const import_job *job = import_gltf(
        &file,
        FORMAT(GLTF_MESH ", 'scenes': [{'nodes': [%s 0, 2]}], 'nodes': [{'name': 'Off', "
                         "'children': [1], 'extensions': {'KHR_node_visibility': {'visible': "
                         "false}}}, {'mesh': 0}, {'name': 'Near', 'mesh': 0, 'extensions': "
                         "{'MSFT_lod': {'ids': [3]}}}, {'name': 'Far', 'mesh': 0}]",
               _i == 1 ? "3," : ""));
    ck_assert_uint_eq(job->scene.objects.count, 4);
    ck_assert(!import_object(job, "nodes[1]")->visible);
    ck_assert_int_eq(import_object(job, "nodes[1]")->collider, STAGEDB_COLLIDER_MESH);
    ck_assert_int_eq(import_object(job, "Far")->collider, STAGEDB_COLLIDER_NONE);
    ck_assert_str_eq(job->scene.objects.items[import_object(job, "Far")->finest].name, "Near");
}
END_TEST

START_TEST(numbers_of_any_size_keep_their_digits) {
    gltf_writer file = gltf_start(test_memory);
    const import_job *job = import_gltf(
        &file, GLTF_MESH
        ", 'nodes': [{'name': 'A \\\" 1e999', 'mesh': 0, 'extras': {'a': 9007199254740993, 'b': "
        "18446744073709551615, 'c': [18446744073709551615, 1e999]}}]");
    const stagedb_property *properties = import_object(job, "A \" 1e999")->properties.items;
    ck_assert_str_eq(properties[0].text, "9007199254740993");
    ck_assert_str_eq(properties[1].text, "18446744073709551615");
    ck_assert_int_eq(properties[1].type, STAGEDB_PROPERTY_NUMBER);
    ck_assert_str_eq(properties[2].text, "[18446744073709551615, 1e999]");
}
END_TEST

START_TEST(cubic_keys_follow_their_spline_under_a_large_parent) {
    gltf_writer file = gltf_start(test_memory);
    GLTF_FLOATS(&file, 1, 0, 2);
    GLTF_FLOATS(&file, 3, 9, 9, 9, 0, 0, 0, 0, 0.5F, 0, 0, -0.5F, 0, 0.25F, 0, 0, 9, 9, 9);
    const import_job *job = import_gltf(
        &file, GLTF_MESH ", " ONE_CHANNEL(
                   "translation", "CUBICSPLINE") ", 'nodes': [{'name': 'A', 'mesh': 0}, {'scale': "
                                                 "[100, 100, 100], 'children': [0]}]");
    assert_lacks(import_problems_text(job), "inexact");
    for (int step = 0; step < 97; step++) {
        double t = step / 97.0;
        assert_point_near(import_world_at(job, "A", 2 * t).origin, 25 * t * t * (3 - 2 * t),
                          100 * t * (1 - t), 0);
    }
}
END_TEST

START_TEST(a_cubic_rotation_is_normalized_after_its_spline) {
    gltf_writer file = gltf_start(test_memory);
    GLTF_FLOATS(&file, 1, 0, 1);
    GLTF_FLOATS(&file, 4, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0);
    const import_job *job = import_gltf(
        &file, GLTF_MESH ", " GLTF_ONE_NODE ", " ONE_CHANNEL("rotation", "CUBICSPLINE"));
    for (int step = 0; step < 97; step++) {
        double t = step / 97.0;
        double eased = t * t * (3 - 2 * t);
        double angle = 2 * atan2(eased + 3 * t * (1 - t) * (1 - t), 1 - eased);
        assert_point_near(import_world_at(job, "A", t).axes[0], cos(angle), sin(angle), 0);
    }
}
END_TEST

START_TEST(channels_find_their_nodes_by_index_or_pointer) {
    gltf_writer file = gltf_start(test_memory);
    GLTF_FLOATS(&file, 1, 0, 2);
    GLTF_FLOATS(&file, 3, 0, 0, 0, 0, 6, 0);
    const import_job *job = import_gltf(
        &file, GLTF_MESH
        ", 'nodes': [{'name': 'A', 'mesh': 0, 'scale': [2, 2, 2]}, {'name': 'A', 'mesh': 0}], "
        "'animations': [{'samplers': [{'input': 1, 'output': 2}], 'channels': [{'sampler': 0, "
        "'target': {'node': 1, 'path': 'scale'}}, {'sampler': 0, 'target': {'path': 'pointer', "
        "'extensions': {'KHR_animation_pointer': {'pointer': '/nodes/0/translation'}}}}, "
        "{'sampler': 0, 'target': {'path': 'pointer', 'extensions': {'KHR_animation_pointer': "
        "{'pointer': '/materials/0/emissiveFactor'}}}}]}]");
    assert_point_near(import_world_at(job, "A", 1).origin, 0, 3, 0);
    assert_point_near(import_world_at(job, "A", 1).axes[0], 2, 0, 0);
    const scene_object *other = &job->scene.objects.items[1];
    ck_assert_float_eq(other->keys.items[other->keys.count - 1].scale.y, 6);
    assert_contains(import_problems_text(job), "'/materials/0/emissiveFactor' is animated");
}
END_TEST

START_TEST(a_material_keeps_all_that_a_renderer_needs) {
    gltf_writer file = gltf_start(test_memory);
    gltf_add_view(&file, "\x89PNG", 4, "");
    const import_job *job =
        import_gltf(&file, ONE_PRIMITIVE("'attributes': {'POSITION': 0}, 'material': "
                                         "0") ", 'images': [{'bufferView': 1, "
                                              "'mimeType': 'image/png'}, {'uri': "
                                              "'data:image/webp;base64,UklGRg=='}], "
                                              "'samplers': [{'wrapS': 33071, 'wrapT': "
                                              "33648, 'magFilter': 9728, 'minFilter': "
                                              "9985}], 'textures': [{'source': 0, "
                                              "'sampler': 0}, {'extensions': "
                                              "{'EXT_texture_webp': {'source': 1}}}], "
                                              "'materials': [{'name': "
                                              "'DefaultMaterial', 'alphaMode': "
                                              "'MASK', 'alphaCutoff': 0.25, "
                                              "'doubleSided': true, 'normalTexture': "
                                              "{'index': 1, 'scale': 0.5}, "
                                              "'occlusionTexture': {'index': 0, "
                                              "'strength': 0.75, 'extensions': "
                                              "{'KHR_texture_transform': {'offset': "
                                              "[0.5, 0], 'rotation': 1.5707963, "
                                              "'scale': [2, 3], 'texCoord': 1}}}, "
                                              "'extensions': "
                                              "{'KHR_materials_emissive_strength': "
                                              "{'emissiveStrength': 4}}}]");
    const stagedb_material *material = job->scene.materials.items;
    ck_assert_str_eq(import_problems_text(job), "");
    ck_assert(material->alpha_mode == STAGEDB_ALPHA_MASK && material->is_two_sided);
    ck_assert(material->alpha_cutoff == 0.25F && material->emission_strength == 4 &&
              material->metallic == 1);
    ck_assert(material->normal_scale == 0.5F && material->occlusion_strength == 0.75F);
    ck_assert_str_eq(material->normal_texture, FORMAT("%s.webp", hash_content("RIFF", 4).text));
    const stagedb_texture_mapping *laid = &material->occlusion_mapping;
    ck_assert(laid->uv_set == 1 && laid->wrap_u == STAGEDB_WRAP_CLAMP &&
              laid->wrap_v == STAGEDB_WRAP_MIRROR);
    ck_assert(laid->magnify == STAGEDB_SAMPLING_NEAREST &&
              laid->minify == STAGEDB_SAMPLING_LINEAR && laid->mipmaps == STAGEDB_SAMPLING_NEAREST);
    /* In glTF's terms (1, 0) goes to (0.5, -2), and a stage's V is 1 less that. */
    const float(*rows)[3] = laid->transform;
    ck_assert_float_eq_tol(rows[0][0] + rows[0][1] + rows[0][2], 0.5, 1e-5F);
    ck_assert_float_eq_tol(rows[1][0] + rows[1][1] + rows[1][2], 3, 1e-5F);
}
END_TEST

START_TEST(whatever_is_dropped_gets_a_warning) {
    static const char *const cases[][2] = {
        {GLTF_ONE_NODE ", 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}, {'mode': 1, "
                       "'attributes': {'POSITION': 0}}]}]",
         "'A' has lines"},
        {GLTF_MESH ", 'nodes': [{'name': 'A', 'mesh': 0, 'skin': 0}]", "'A' is skinned"},
        {GLTF_MESH
         ", 'nodes': [{'name': 'A', 'mesh': 0, 'extensions': {'KHR_physics_rigid_bodies': {}}}]",
         "'A' uses KHR_physics_rigid_bodies"},
        {GLTF_MESH ", 'nodes': [{'mesh': 0}, {'mesh': 0}], 'scenes': [{'name': 'Draft', 'nodes': "
                   "[0]}, {'nodes': [1]}], 'scene': 1",
         "the scene 'Draft' is left out"},
        {ONE_PRIMITIVE(
             "'attributes': {'POSITION': 0}, 'material': 0") ", 'materials': [{'name': 'Glass', "
                                                             "'extensions': "
                                                             "{'KHR_materials_transmission': {}}}]",
         "'Glass' uses KHR_materials_transmission"},
        {ONE_PRIMITIVE(
             "'attributes': {'POSITION': 0}, 'material': 0") ", 'materials': [{'emissiveTexture': "
                                                             "{'index': 0, 'texCoord': 2}}], "
                                                             "'textures': [{'source': 0}], "
                                                             "'images': [{'uri': 'a.png'}]",
         "third UV set"},
        {ONE_PRIMITIVE("'attributes': {'POSITION': 0, 'TEXCOORD_2': 0}"), "more than two UV sets"},
        {ONE_PRIMITIVE("'attributes': {'POSITION': 0, 'COLOR_1': 0}"), "sets of vertex colours"},
    };
    gltf_writer file = gltf_start(test_memory);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(import_problems_text(import_gltf(&file, cases[i][0])), cases[i][1]);
    }
}
END_TEST

START_TEST(each_kind_of_damage_and_each_bomb_is_refused) {
    static const char *const cases[][3] = {
        {"'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'",
         ONE_PRIMITIVE("'attributes': {'POSITION': 1}"), "outside its buffer view"},
        {"'bufferView': 0, 'componentType': 5126, 'count': 2, 'type': 'VEC3'",
         ONE_PRIMITIVE("'attributes': {'POSITION': 0, 'NORMAL': 1}"), "fewer of NORMAL"},
        {"'bufferView': 0, 'componentType': 5125, 'count': 6, 'type': 'SCALAR'",
         ONE_PRIMITIVE("'attributes': {'POSITION': 0}, 'indices': 1"),
         "vertex that does not exist"},
        {"", ONE_PRIMITIVE("'attributes': {'POSITION': -1}"), "`accessors` that does not exist"},
        {"", "'scenes': [{'nodes': [0]}], 'nodes': [{'children': [1]}, {'children': [0]}]",
         "its own ancestor"},
        {"", "'scenes': [{'nodes': [0]}], 'nodes': [{'children': [1, 1]}, {}]", "two parents"},
        {"",
         "'scenes': [{'nodes': [0]}], 'nodes': [{'extensions': {'MSFT_lod': {'ids': [1]}}}, "
         "{'children': [0, 0]}]",
         "levels of parents"},
        {"'componentType': 5126, 'count': 4000000000, 'type': 'VEC3'",
         ONE_PRIMITIVE("'attributes': {'POSITION': 1}"), "20000000 triangles"},
        {"'componentType': 5126, 'count': 4000000000, 'type': 'VEC3'",
         ONE_PRIMITIVE("'attributes': {'POSITION': 0, 'NORMAL': 1}"), "once that is unpacked"},
        {"'componentType': 5126, 'count': 4000000000, 'type': 'VEC3'",
         GLTF_MESH ", 'nodes': [{'mesh': 0, 'extensions': {'EXT_mesh_gpu_instancing': "
                   "{'attributes': {'SCALE': 1}}}}]",
         "1000000 objects"},
        {"'componentType': 5126, 'count': 20000000, 'type': 'SCALAR'}, {'componentType': 5121, "
         "'count': 20000000, 'type': 'VEC3'",
         GLTF_MESH ", " GLTF_ONE_NODE ", " ONE_CHANNEL("scale", "LINEAR"), "16777216 keys"},
        {"'bufferView': 0, 'componentType': 5126, 'count': 5, 'type': 'SCALAR'}, {'componentType': "
         "5126, 'count': 5, 'type': 'VEC3'",
         GLTF_MESH ", " GLTF_ONE_NODE ", " ONE_CHANNEL("scale", "LINEAR"), "out of order"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gltf_writer file = gltf_start(test_memory);
        gltf_add_accessor(&file, "%s", cases[i][0]);
        const import_job *job = import_bytes(gltf_glb(&file, cases[i][1]));
        assert_contains(import_problems_text(job), cases[i][2]);
        ck_assert(job->failed);
    }
}
END_TEST

START_TEST(a_file_or_its_buffer_that_is_cut_anywhere_is_refused) {
    gltf_writer file = gltf_start(test_memory);
    buffer whole = gltf_glb(&file, GLTF_MESH ", " GLTF_ONE_NODE);
    for (whole.size--; whole.size >= 4; whole.size--) {
        assert_contains(import_problems_text(import_bytes(whole)), "[model-truncated]");
    }
    write_text("a.gltf", gltf_json(&file, "a.bin", GLTF_MESH ", " GLTF_ONE_NODE));
    write_bytes("a.bin", file.binary.bytes, file.binary.size - 1);
    assert_contains(import_problems_text(import_stage(test_memory, "a.gltf", "")),
                    "'a.bin' is cut short");
    write_text("a.gltf", "{\"asset\": {\"version\": \"2.0\"}");
    assert_contains(import_problems_text(import_stage(test_memory, "a.gltf", "")),
                    "[model-truncated]");
    write_text("a.gltf", "{\"asset\": {\"version\": \"2.0\"},\n}");
    assert_contains(import_problems_text(import_stage(test_memory, "a.gltf", "")),
                    "damaged (line 2");
}
END_TEST

/* A chain of nodes with any transform, each with triangles, a strip or a fan of its own. */
static buffer random_chain(random_source *random) {
    enum {
        NODES = 4,
        NUMBERS = 18
    };
    gltf_writer file = gltf_start(test_memory);
    buffer nodes = {0};
    buffer meshes = {0};
    for (int i = 0; i < NODES; i++) {
        float n[NUMBERS];
        for (int at = 0; at < NUMBERS; at++) {
            n[at] = random_between(random, -2, 2);
        }
        buffer_format(test_memory, &meshes,
                      "%s{'primitives': [{'mode': %d, 'attributes': {'POSITION': %zu}}]}",
                      i > 0 ? ", " : "", 4 + i % 3, gltf_add_floats(&file, 3, n, NUMBERS));
        quaternion q = quaternion_normalize((quaternion){n[3], n[4], n[5], n[6]});
        buffer_format(test_memory, &nodes,
                      "{'mesh': %d, 'children': [%d], 'translation': [%f, %f, %f], 'rotation': "
                      "[%f, %f, %f, %f], 'scale': [%f, 1.5, %f]}, ",
                      i, i + 1, n[0], n[1], n[2], q.x, q.y, q.z, q.w, n[7], n[8]);
    }
    return gltf_glb(
        &file, FORMAT("'scene': 0, 'scenes': [{'nodes': [0]}], 'nodes': [%s{}], 'meshes': [%s]",
                      nodes.bytes, meshes.bytes));
}

/* The bits of a transform are part of a gameplay hash, and 0.1.0 had them from assimp. */
START_TEST(assimp_finds_the_same_triangles_and_transforms) {
    random_source random = {(uint64_t)_i + 1};
    const import_job *job = import_bytes(random_chain(&random));
    const struct aiScene *theirs = aiImportFile("a.glb", 0);
    ck_assert_msg(theirs != NULL, "%s", aiGetErrorString());
    for (const struct aiNode *node = theirs->mRootNode; node->mNumMeshes > 0;
         node = node->mChildren[0]) {
        const scene_object *object = import_object(job, node->mName.data);
        stagedb_transform local;
        memcpy(&local, &node->mTransformation, sizeof local);
        local = affine_to_transform(affine_tidy(affine_from_transform(&local)));
        ck_assert_mem_eq(&object->local, &local, sizeof local);
        const struct aiMesh *part = theirs->mMeshes[node->mMeshes[0]];
        const scene_mesh *mesh = &job->scene.meshes.items[object->mesh];
        ck_assert_uint_eq(mesh->triangle_count, part->mNumFaces);
        for (unsigned i = 0; i < 3 * part->mNumFaces; i++) {
            struct aiVector3D point = part->mVertices[part->mFaces[i / 3].mIndices[i % 3]];
            assert_point_near(corner_of(mesh, i), point.x, point.y, point.z);
        }
    }
    aiReleaseImport(theirs);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, positions_of_every_type_are_read_from_interleaved_rows, 0, 8);
    tcase_add_loop_test(tests, sparse_rows_replace_those_of_a_view_or_zeros, 0, 2);
    tcase_add_test(tests, colours_uvs_and_tangents_are_kept);
    tcase_add_loop_test(tests, meshopt_undoes_each_mode_and_filter, 0, 2);
    tcase_add_loop_test(tests, draco_is_undone_in_both_encodings, 0, 2);
    tcase_add_test(tests, blend_shapes_keep_the_weights_that_they_have_at_rest);
    tcase_add_test(tests, instances_are_objects_with_their_nodes_name_and_properties);
    tcase_add_loop_test(tests, hiding_is_inherited_and_only_the_finest_level_collides, 0, 2);
    tcase_add_test(tests, numbers_of_any_size_keep_their_digits);
    tcase_add_test(tests, cubic_keys_follow_their_spline_under_a_large_parent);
    tcase_add_test(tests, a_cubic_rotation_is_normalized_after_its_spline);
    tcase_add_test(tests, channels_find_their_nodes_by_index_or_pointer);
    tcase_add_test(tests, a_material_keeps_all_that_a_renderer_needs);
    tcase_add_test(tests, whatever_is_dropped_gets_a_warning);
    tcase_add_test(tests, each_kind_of_damage_and_each_bomb_is_refused);
    tcase_add_test(tests, a_file_or_its_buffer_that_is_cut_anywhere_is_refused);
    tcase_add_loop_test(tests, assimp_finds_the_same_triangles_and_transforms, 0, 8);
}

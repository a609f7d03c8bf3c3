/* Names, custom properties, rules and markers. */
#include "base/frame.h"
#include "importer/geometry/mesh.h"
#include "tests/support/fbx_writer.h"
#include "tests/support/importing.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

static fbx_object block(const char *name) {
    return (fbx_object){name, .mesh = fbx_box(test_memory, (vec3){2, 2, 2})};
}

static const import_job *import(const char *config) {
    return import_stage(test_memory, "a.fbx", config);
}

static stagedb_box collider_bounds(const import_job *job, const char *name) {
    scene_mesh mesh = mesh_transform(
        test_memory, &job->scene.meshes.items[import_object(job, name)->collision_mesh],
        import_world_at(job, name, AT_REST));
    return mesh_bounds(&mesh);
}

START_TEST(empties_get_a_role_from_their_name_and_meshes_do_not) {
    FBX_WRITE("a.fbx", block("Goal"), {.name = "Start"}, {.name = "player_start.002"},
              {.name = "GOAL 2"}, {.name = "Starter"}, {.name = "KillZ"});
    const import_job *job = import("");
    ck_assert_int_eq(import_object(job, "Goal")->role, STAGEDB_ROLE_SOLID);
    ck_assert_int_eq(import_object(job, "Start")->role, STAGEDB_ROLE_SPAWN);
    ck_assert_int_eq(import_object(job, "Start")->collider, STAGEDB_COLLIDER_NONE);
    ck_assert_int_eq(import_object(job, "player_start.002")->role, STAGEDB_ROLE_SPAWN);
    ck_assert_str_eq(import_object(job, "GOAL 2")->role_name, "goal");
    ck_assert_int_eq(import_object(job, "Starter")->role, STAGEDB_ROLE_SOLID);
    ck_assert_int_eq(import_object(job, "KillZ")->role, STAGEDB_ROLE_FALLOUT);
}
END_TEST

START_TEST(godots_suffixes_and_unreals_prefixes_set_colliders) {
    static const struct {
        const char *name;
        stagedb_collider_kind collider;
        bool visible;
    } cases[] = {
        {"Wall-colonly", STAGEDB_COLLIDER_MESH, false},
        {"Wall-ColOnly.001", STAGEDB_COLLIDER_MESH, false},
        {"Crate_convcol", STAGEDB_COLLIDER_CONVEX, true},
        {"Walk-navmesh", STAGEDB_COLLIDER_NONE, false},
        {"Protocol", STAGEDB_COLLIDER_MESH, true},
        {"Rock", STAGEDB_COLLIDER_NONE, true},
        {"UCX_Rock_01", STAGEDB_COLLIDER_CONVEX, false},
        {"Step", STAGEDB_COLLIDER_MESH, true},
        {"Step_2", STAGEDB_COLLIDER_NONE, true},
        {"UBX_Step_2", STAGEDB_COLLIDER_CONVEX, false},
    };
    fbx_object objects[COUNT_OF(cases)];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        objects[i] = block(cases[i].name);
    }
    fbx_write("a.fbx", objects, COUNT_OF(cases));
    const import_job *job = import("");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const scene_object *object = import_object(job, cases[i].name);
        ck_assert_msg(object->collider == cases[i].collider && object->visible == cases[i].visible,
                      "%s", cases[i].name);
    }
}
END_TEST

START_TEST(noimp_leaves_out_an_object_and_its_children) {
    FBX_WRITE("a.fbx", block("Floor"), block("Guide-noimp"), {"Child", .parent = "Guide-noimp"});
    ck_assert_uint_eq(import("")->scene.objects.count, 1);
}
END_TEST

START_TEST(custom_properties_reach_the_game_and_the_config_overrides_them) {
    FBX_WRITE(
        "a.fbx",
        {"Ice-colonly", .mesh = block("").mesh,
         FBX_PROPERTIES(NUMBER_PROPERTY("friction", 0.1), TEXT_PROPERTY("visible", "yes"),
                        NUMBER_PROPERTY("Restitution", 0.9), VECTOR_PROPERTY("wind", 1, 0, 2.5))});
    const scene_object *ice = import_object(import(""), "Ice-colonly");
    ck_assert_float_eq(ice->friction, 0.1F);
    ck_assert(ice->visible);
    ck_assert_uint_eq(ice->properties.count, 4);
    ck_assert_str_eq(ice->properties.items[1].text, "0.1");
    ck_assert_str_eq(ice->properties.items[3].text, "1, 0, 2.5");

    ice = import_object(import("objects: {'Ice*': {friction: 0.5}}"), "Ice-colonly");
    ck_assert_float_eq(ice->friction, 0.5F);
    ck_assert_float_eq(ice->restitution, 0.9F);
}
END_TEST

START_TEST(the_lines_of_3ds_max_are_properties) {
    FBX_WRITE("a.fbx",
              {"Pad", .mesh = block("").mesh,
               FBX_PROPERTIES(TEXT_PROPERTY("UDP3DSMAX", "role = goal\r\n points=5 \r\n"))});
    const scene_object *pad = import_object(import(""), "Pad");
    ck_assert_int_eq(pad->role, STAGEDB_ROLE_GOAL);
    ck_assert_int_eq(pad->points, 5);
    ck_assert_int_eq(pad->properties.items[0].type, STAGEDB_PROPERTY_NUMBER);
}
END_TEST

START_TEST(a_marker_is_converted_from_the_configs_space_within_its_parent) {
    static const char *const configs[] = {
        "markers: [{name: M, parent: Lift, position: [1, 2, 3], rotation: [0, 0, 90]}]",
        "space: unreal\n"
        "markers: [{name: M, parent: Lift, position: [100, -200, 300], rotation: [0, 0, -90]}]",
        "space: unity\n"
        "markers: [{name: M, parent: Lift, position: [-1, 3, -2], rotation: [0, -90, 0]}]",
    };
    FBX_WRITE("a.fbx", {"Lift", .position = {10, 0, 0}, .mesh = block("").mesh});
    for (stagedb_frame target = 0; target < (stagedb_frame)FRAME_COUNT; target++) {
        import_request request = import_request_for(test_memory, "a.fbx", configs[_i], target);
        affine there = affine_between_frames(STAGEDB_FRAME_BLENDER, target);
        affine world = import_world_at(import_run(test_memory, &request), "M", AT_REST);
        world = affine_multiply(affine_inverse(there), affine_multiply(world, there));
        assert_point_near(world.origin, 11, 2, 3);
        assert_point_near(world.axes[0], 0, 1, 0);
    }
}
END_TEST

START_TEST(sensors_without_a_mesh_get_a_box) {
    FBX_WRITE("a.fbx", block("Floor"), {"Goal", .position = {5, 0, 0}},
              {"Fallout", .position = {0, 0, -8}, .rotation = {90, 0, 0}, .scale = {2, 2, 2}});
    const import_job *job = import("markers: [{name: Zone, role: sensor, size: [2, 4, 6]}]");
    assert_point_near(triple_from_vec3(collider_bounds(job, "Goal").upper), 6, 1, 1);
    assert_point_near(triple_from_vec3(collider_bounds(job, "Zone").upper), 1, 2, 3);
    assert_point_near(triple_from_vec3(collider_bounds(job, "Fallout").upper), 1e4, 1e4, -8);
    ck_assert(!import_object(job, "Fallout")->visible);
}
END_TEST

START_TEST(all_wrong_names_are_reported_at_once_with_suggestions) {
    FBX_WRITE("a.fbx", block("Platform"), block("Twin"), block("Twin"));
    const import_job *job = import("objects: {Platfrom: {friction: 1}}\n"
                                   "markers: [{name: A, parent: platform}, {name: Platform},\n"
                                   "          {name: B, parent: Twin}]");
    const char *problems = import_problems_text(job);
    assert_contains(problems, "did you mean 'Platform'? [unknown-object]");
    assert_contains(problems, "did you mean 'Platform'? [parent-unknown]");
    assert_contains(problems, "2 objects are called 'Twin'");
    assert_contains(problems, "[name-taken]");
    for (size_t i = 0; i < job->result.problems.count; i++) {
        ck_assert_int_eq(job->result.problems.items[i].anchor, ANCHOR_CONFIG);
        ck_assert_int_gt(job->result.problems.items[i].position.line, 0);
    }
}
END_TEST

START_TEST(several_models_make_one_stage_each_in_its_own_frame_and_scale) {
    FBX_WRITE("a.fbx", block("Floor"));
    write_text("b.obj", "o Ramp\nv 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3\n");
    const import_job *job = import_stage(test_memory, "a.fbx b.obj",
                                         "model: [a.fbx, {file: b.obj, space: blender, scale: 2}]");
    assert_point_near(triple_from_vec3(collider_bounds(job, "Floor").upper), 1, 1, 1);
    assert_point_near(triple_from_vec3(collider_bounds(job, "Ramp").upper), 2, 4, 6);
    job = import_stage(test_memory, "b.obj", "");
    assert_point_near(triple_from_vec3(collider_bounds(job, "Ramp").upper), 1, 0, 2);
}
END_TEST

START_TEST(a_stage_needs_no_model) {
    const import_job *job = import_stage(test_memory, "", "markers: [{name: Wall, size: 3}]");
    ck_assert_int_eq(import_object(job, "Wall")->collider, STAGEDB_COLLIDER_MESH);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, empties_get_a_role_from_their_name_and_meshes_do_not);
    tcase_add_test(tests, godots_suffixes_and_unreals_prefixes_set_colliders);
    tcase_add_test(tests, noimp_leaves_out_an_object_and_its_children);
    tcase_add_test(tests, custom_properties_reach_the_game_and_the_config_overrides_them);
    tcase_add_test(tests, the_lines_of_3ds_max_are_properties);
    tcase_add_loop_test(tests, a_marker_is_converted_from_the_configs_space_within_its_parent, 0,
                        3);
    tcase_add_test(tests, sensors_without_a_mesh_get_a_box);
    tcase_add_test(tests, all_wrong_names_are_reported_at_once_with_suggestions);
    tcase_add_test(tests, several_models_make_one_stage_each_in_its_own_frame_and_scale);
    tcase_add_test(tests, a_stage_needs_no_model);
}

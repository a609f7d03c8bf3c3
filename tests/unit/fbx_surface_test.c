/* FBX meshes, materials and textures, in every encoding. */
#include <assimp/cimport.h>
#include <assimp/scene.h>

#include "base/random.h"
#include "tests/support/fbx_text.h"
#include "tests/support/fbx_writer.h"
#include "tests/support/importing.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#define FLOOR "Model: 1, 'Model::Floor', 'Mesh' { } "
#define GEOMETRY(records) "Geometry: 2, 'Geometry::', 'Mesh' { " FBX_SQUARE records " } "
#define LAYER(kind, mapping, mode, records)                                                        \
    "LayerElement" kind ": 0 { MappingInformationType: '" mapping                                  \
    "' ReferenceInformationType: '" mode "' " records " } "
#define MATERIAL(id, name, properties)                                                             \
    "Material: " #id ", 'Material::" name "', '' { Properties70: { " properties " } } "
#define TEXTURE(id, path, properties)                                                              \
    "Texture: " #id ", 'Texture::', '' { RelativeFilename: '" path "' Properties70: { " properties \
    " } } "
#define P(name, values) "P: '" name "', '', '', '', " values " "

static const import_job *import_text(const char *text) {
    write_text("a.fbx", text);
    return import_stage(test_memory, "a.fbx", "");
}

static const import_job *import_from(const char *creator, const char *objects, const char *links) {
    return import_text(fbx_text_file(test_memory, creator, objects, links));
}

static const import_job *import_floor(const char *records) {
    return import_from("Maya", text_format(test_memory, FLOOR GEOMETRY("%s"), records), "1>0 2>1");
}

static const scene_mesh *mesh_of(const import_job *job, const char *object) {
    return &job->scene.meshes.items[import_object(job, object)->mesh];
}

static const stagedb_material *find_material(const import_job *job, const char *object,
                                             uint32_t triangle) {
    const scene_mesh *mesh = mesh_of(job, object);
    uint32_t index = mesh->materials != NULL ? mesh->materials[triangle] : STAGEDB_NONE;
    return index != STAGEDB_NONE ? &job->scene.materials.items[index] : NULL;
}

static const stagedb_material *material_of(const import_job *job, const char *object,
                                           uint32_t triangle) {
    const stagedb_material *found = find_material(job, object, triangle);
    if (found == NULL) {
        give_up("triangle %u of %s has no material", triangle, object);
    }
    return found;
}

/* The picture that a texture's name stands for is its own text. */
static void assert_picture(const char *name, const char *contents) {
    ck_assert_ptr_nonnull(name);
    assert_contains(name, hash_content(contents, strlen(contents)).text);
}

START_TEST(every_mapping_and_reference_mode_reaches_the_right_corner) {
    /* The u of each of the square's six corners. */
    static const struct {
        const char *mapping, *mode, *indexes;
        float expected[6];
    } cases[] = {
        {"ByPolygonVertex", "Direct", "", {1, 2, 3, 4, 5, 6}},
        {"ByPolygonVertex", "Direct", "UVIndex: [5,5,5,5,5,5]", {1, 2, 3, 4, 5, 6}},
        {"ByPolygonVertex", "IndexToDirect", "UVIndex: [5,4,3,2,1,0]", {6, 5, 4, 3, 2, 1}},
        {"ByPolygonVertex", "IndexToDirect", "UVIndex: [5,-1,3,2,1,0]", {6, 0, 4, 3, 2, 1}},
        {"ByPolygonVertex", "IndexToDirect", "", {1, 2, 3, 4, 5, 6}},
        {"ByPolygonVertex", "Index", "UVIndex: [1,1,1,0,0,0]", {2, 2, 2, 1, 1, 1}},
        {"ByVertice", "Direct", "", {1, 2, 3, 1, 3, 4}},
        {"ByVertex", "IndexToDirect", "UVIndex: [5,4,3,2]", {6, 5, 4, 6, 4, 3}},
        {"ByControlPoint", "Direct", "", {1, 2, 3, 1, 3, 4}},
        {"ByPolygon", "IndexToDirect", "UVIndex: [4,2]", {5, 5, 5, 3, 3, 3}},
        {"AllSame", "Direct", "", {1, 1, 1, 1, 1, 1}},
        {"AllSame", "IndexToDirect", "UVIndex: [3]", {4, 4, 4, 4, 4, 4}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const import_job *job = import_floor(
            text_format(test_memory, LAYER("UV", "%s", "%s", "UV: [1,0,2,0,3,0,4,0,5,0,6,0] %s"),
                        cases[i].mapping, cases[i].mode, cases[i].indexes));
        ck_assert_str_eq(import_problems_text(job), "");
        const scene_mesh *mesh = mesh_of(job, "Floor");
        for (int corner = 0; corner < 6; corner++) {
            ck_assert_msg(mesh->uvs[mesh->indices[corner]].x == cases[i].expected[corner],
                          "case %zu, corner %d", i, corner);
        }
    }
}
END_TEST

START_TEST(normals_may_be_indexed_by_vertex_or_given_by_polygon) {
    const scene_mesh *mesh =
        mesh_of(import_floor(LAYER("Normal", "ByVertice", "IndexToDirect",
                                   "Normals: [0,0,1, 0.6,0,0.8] NormalsIndex: [0,1,1,0]")),
                "Floor");
    ck_assert_uint_eq(mesh->vertex_count, 4);
    assert_point_near(triple_from_vec3(mesh->normals[mesh->indices[1]]), 0.6, 0, 0.8);
    mesh = mesh_of(import_floor(LAYER("Normal", "ByPolygon", "Direct", "Normals: [0,0,1, 0,1,0]")),
                   "Floor");
    assert_point_near(triple_from_vec3(mesh->normals[mesh->indices[3]]), 0, 1, 0);
}
END_TEST

#define RICH_LAYERS                                                                                \
    LAYER("Normal", "AllSame", "Direct", "Normals: [0,0,1]")                                       \
    LAYER("UV", "ByVertice", "Direct", "Name: 'main' UV: [0,0,1,0,1,1,0,1]")                       \
    LAYER("UV", "AllSame", "Direct", "Name: 'light' UV: [0.25,0.75]")                              \
    LAYER("Color", "AllSame", "IndexToDirect", "Colors: [0,0,0,0, 0.5,1,0,0.5] ColorIndex: [1]")   \
    LAYER("Tangent", "AllSame", "Direct", "Tangents: [1,0,0] TangentsW: [1]")                      \
    LAYER("Binormal", "ByPolygon", "Direct", "Binormals: [0,1,0, 0,-1,0]")

START_TEST(colours_second_uvs_and_tangents_are_carried) {
    const scene_mesh *mesh = mesh_of(import_floor(RICH_LAYERS), "Floor");
    ck_assert_float_eq(mesh->second_uvs[0].y, 0.75F);
    ck_assert_float_eq(mesh->colors[0].x, 0.5F);
    ck_assert_float_eq(mesh->tangents[mesh->indices[0]].x, 1);
    ck_assert_float_eq(mesh->tangents[mesh->indices[0]].w, 1);
    ck_assert_float_eq(mesh->tangents[mesh->indices[3]].w, -1);

    mesh = mesh_of(import_from("Blender", FLOOR GEOMETRY(RICH_LAYERS), "1>0 2>1"), "Floor");
    ck_assert_float_eq_tol(mesh->colors[0].x, 0.214F, 1e-3F);
    ck_assert_float_eq(mesh->colors[0].w, 0.5F);
}
END_TEST

START_TEST(text_coordinates_round_as_gameplay_hashes_expect) {
    const scene_mesh *mesh = mesh_of(
        import_from("Maya",
                    FLOOR "Geometry: 2, 'Geometry::', 'Mesh' { PolygonVertexIndex: [0,1,-3] "
                          "Vertices: [1.18,-2.5e-3,1e-40, .5,+3,0, 0,1.00000000000000000001,0] }",
                    "1>0 2>1"),
        "Floor");
    ck_assert_float_eq(mesh->positions[0].x, 1.0F + 0.18F);
    ck_assert_float_ne(mesh->positions[0].x, 1.18F);
    ck_assert_float_eq(mesh->positions[0].y, -2.5F * 0.001F);
    ck_assert_float_eq(mesh->positions[0].z, 1e-40F);
    assert_point_near(triple_from_vec3(mesh->positions[1]), 0.5, 3, 0);
    ck_assert_float_eq(mesh->positions[2].y, 1);
}
END_TEST

START_TEST(a_mesh_that_does_not_add_up_is_refused_or_told) {
    static const char *const cases[][2] = {
        {"Vertices: [0,0,0, 1,0,0] PolygonVertexIndex: [0,1,-3]", "a vertex that does not exist"},
        {"Vertices: [0,0,0, 1,0,0, 0,-1.#IND,0] PolygonVertexIndex: [0,1,-3]", "not finite"},
        {"Vertices: [0,0,0, 1,0,0] PolygonVertexIndex: [0,-2]", "has lines or points"},
        {"Vertices: *9 { a: 0,0,0 } PolygonVertexIndex: [0,1,-3]", "'Floor' cannot be read"},
        {"Vertices: *3 { a: 0,0,0,1 } PolygonVertexIndex: [0,0,-1]", "'Floor' cannot be read"},
        {"Vertices: [0,0,0] PolygonVertexIndex: *900000000 { a: 0 }", "[model-too-large]"},
        {"Vertices: *900000000 { a: 0 } PolygonVertexIndex: [0,0,-1]", "[model-too-large]"},
        {FBX_SQUARE LAYER("UV", "AllSame", "Direct", "UV: *900000000 { a: 0 }"), "a layer that"},
        {FBX_SQUARE LAYER("UV", "ByVertice", "Direct", "UV: [0,0]"), "do not fit its polygons"},
        {FBX_SQUARE LAYER("Normal", "ByEdge", "Direct", "Normals: [0,0,1]"), "do not fit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *objects =
            text_format(test_memory, FLOOR "Geometry: 2, 'Geometry::', 'Mesh' { %s }", cases[i][0]);
        assert_contains(import_problems_text(import_from("Maya", objects, "1>0 2>1")), cases[i][1]);
    }
}
END_TEST

START_TEST(what_a_stage_has_no_place_for_is_told) {
    static const char *const cases[][4] = {
        {"", "Deformer: 3, 'Deformer::', 'Skin' { }", "3>2", "is skinned"},
        {"", "Deformer: 3, 'Deformer::', 'BlendShape' { }", "3>2", "has blend shapes"},
        {"", "Deformer: 3, 'Deformer::', 'VertexCacheDeformer' { }", "3>2", "has a vertex cache"},
        {"", "Geometry: 3, 'Geometry::', 'NurbsSurface' { }", "3>1", "has a NURBS surface"},
        {"", "Constraint: 3, 'Constraint::', 'Aim' { }", "1>3:Constrained~Object", "a constraint"},
        {"", "Model: 3, 'Model::Eye', 'Null' { }", "3>0 3>1:LookAtProperty", "a constraint"},
        {"", "Model: 3, 'Model::Lost', 'Mesh' { }", "3>3", "'Lost' is left out"},
        {"Smoothness: 2 PreviewDivisionLevels: 1", "", "", "is a subdivision surface"},
        {"LayerElementHole: 0 { }", "", "", "marked as holes"},
        {"LayerElementSmoothing: 0 { }", "", "", "shaded flat"},
        {"LayerElementUV: 0 LayerElementUV: 1 LayerElementUV: 2", "", "", "more than two UV sets"},
        {"LayerElementColor: 0 LayerElementColor: 1", "", "", "several sets of vertex colours"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const import_job *job = import_from(
            "Maya", text_format(test_memory, FLOOR GEOMETRY("%s") "%s", cases[i][0], cases[i][1]),
            text_format(test_memory, "1>0 2>1 %s", cases[i][2]));
        assert_contains(import_problems_text(job), cases[i][3]);
        ck_assert_uint_eq(lines_of(test_memory, import_problems_text(job)).count, 1);
        ck_assert(!job->failed);
    }
}
END_TEST

START_TEST(a_hidden_display_layer_hides_its_objects) {
    for (int is_shown = 0; is_shown < 2; is_shown++) {
        const char *layer =
            text_format(test_memory,
                        "CollectionExclusive: 3, 'DisplayLayer::Guides', 'DisplayLayer' { "
                        "Properties70: { P: 'Show', '', '', '', %d } }",
                        is_shown);
        const import_job *job = import_from(
            "Maya", text_format(test_memory, FLOOR GEOMETRY("") "%s", layer), "1>0 2>1 1>3");
        ck_assert_str_eq(import_problems_text(job), "");
        ck_assert_int_eq(import_object(job, "Floor")->visible, is_shown);
        ck_assert_int_eq(import_object(job, "Floor")->collider, STAGEDB_COLLIDER_MESH);
    }
}
END_TEST

START_TEST(a_texture_that_is_cropped_is_told) {
    static const char *const sides[] = {"0,0,0,0", "8,0,0,0", "0,0,0,8"};
    write_text("a.png", "a picture");
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        const char *objects = text_format(
            test_memory,
            FLOOR GEOMETRY("") MATERIAL(
                3, "Paint",
                "") "Texture: 4, 'Texture::Sand', '' { RelativeFilename: 'a.png' Cropping: %s }",
            sides[i]);
        const char *problems =
            import_problems_text(import_from("Maya", objects, "1>0 2>1 3>1 4>3:DiffuseColor"));
        ck_assert_msg(i > 0 ? strstr(problems, "'Sand' is a cropped texture") != NULL
                            : problems[0] == '\0',
                      "case %zu: %s", i, problems);
    }
}
END_TEST

START_TEST(a_materials_custom_properties_are_its_surface_under_the_config) {
#define CUSTOM(name, value) "P: '" name "', 'Number', '', 'A+U', " value " "
    import_from(
        "Maya",
        FLOOR GEOMETRY(LAYER("Material", "ByPolygon", "IndexToDirect", "Materials: [0,1]"))
            MATERIAL(3, "Snow",
                     CUSTOM("friction", "0.25") CUSTOM("stagedb_grip", "0.5")
                         CUSTOM("points", "-0.5"))
                MATERIAL(4, "Earth", CUSTOM("stagedb_fricton", "1") CUSTOM("stagedb_points", "2")),
        "1>0 2>1 3>1 4>1");
    const import_job *job = import_stage(test_memory, "a.fbx", "materials: {Snow: {grip: 0.75}}");
    const char *problems = import_problems_text(job);
    ck_assert_uint_eq(lines_of(test_memory, problems).count, 2);
    assert_contains(problems, "did you mean 'stagedb_friction'?");
    assert_contains(problems, "'stagedb_points', which sets no surface; give it to the object");
    ck_assert_uint_eq(job->scene.surfaces.count, 2);
    for (size_t i = 0; i < 2; i++) {
        const blob_value *value = &job->scene.surfaces.items[i];
        ck_assert_str_eq(job->scene.materials.items[value->owner].name, "Snow");
        ck_assert_double_eq(value->numbers.at[0], i == 0 ? 0.25 : 0.75);
    }
}
END_TEST

#define INSTANCES                                                                                  \
    FLOOR GEOMETRY(LAYER("Material", "ByPolygon", "IndexToDirect",                                 \
                         "Materials: [0,1]")) "Model: 3, 'Model::Twice', 'Mesh' { } Model: 4, "    \
                                              "'Model::Short', 'Mesh' { } "                        \
                                              "Model: 5, 'Model::Alike', 'Mesh' { } " MATERIAL(    \
                                                  8, "Oak", P("EmissiveColor", "1,0,0"))           \
                                                  MATERIAL(9, "Oak", P("EmissiveColor", "0,1,0"))
#define INSTANCE_LINKS "1>0 3>0 4>0 5>0 2>1 2>3 2>4 2>5 8>3 8>3 9>4 8>5 8>5"

START_TEST(each_face_has_what_its_own_object_holds_in_its_slot) {
    const import_job *job = import_from("Maya", INSTANCES, INSTANCE_LINKS);
    ck_assert_ptr_null(mesh_of(job, "Floor")->materials);
    ck_assert_float_eq(material_of(job, "Twice", 1)->emission[0], 1);
    ck_assert_float_eq(material_of(job, "Short", 0)->emission[1], 1);
    ck_assert_ptr_null(find_material(job, "Short", 1));
    ck_assert_ptr_eq(mesh_of(job, "Twice"), mesh_of(job, "Alike"));

    job = import_from("3ds Max", INSTANCES, INSTANCE_LINKS);
    ck_assert_float_eq(material_of(job, "Short", 1)->emission[1], 1);
}
END_TEST

static const import_job *import_material(const char *creator, const char *properties,
                                         const char *objects, const char *links) {
    return import_from(creator,
                       text_format(test_memory,
                                   FLOOR GEOMETRY(RICH_LAYERS) MATERIAL(3, "Paint", "%s") "%s",
                                   properties, objects),
                       text_format(test_memory, "1>0 2>1 3>1 %s", links));
}

START_TEST(each_tools_materials_become_metallic_roughness_ones) {
    /* Each is half red, half opaque and a quarter rough, and glows with half green. */
    static const struct {
        const char *creator, *properties;
        float metallic;
    } cases[] = {
        {"Maya",
         P("DiffuseColor", "1,0,0") P("DiffuseFactor", "0.5") P("EmissiveColor", "0,0.5,0")
             P("TransparentColor", "0.5,0.5,0.5") P("TransparencyFactor", "1")
                 P("ShininessExponent", "56.25") P("ReflectionFactor", "0.5"),
         0},
        {"Blender",
         P("DiffuseColor", "0.5,0,0") P("EmissiveColor", "0,1,0") P("EmissiveFactor", "0.5")
             P("Opacity", "0.5") P("Shininess", "56.25") P("ReflectionFactor", "0.75"),
         0.75F},
        {"Maya",
         P("Maya|baseColor", "1,0,0") P("Maya|base", "0.5") P("Maya|specularRoughness", "0.25")
             P("Maya|emissionColor", "0,1,0") P("Maya|emission", "0.5") P("Maya|metalness", "1")
                 P("Maya|opacity", "0.5,0.5,0.5"),
         1},
        {"3ds Max",
         P("3dsMax|Parameters|base_color", "0.5,0,0,1") P("3dsMax|Parameters|roughness", "0.75")
             P("3dsMax|Parameters|roughness_inv", "1") P("3dsMax|Parameters|transparency", "0.5")
                 P("3dsMax|Parameters|emit_color", "0,0.5,0,1"),
         0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const stagedb_material *read =
            material_of(import_material(cases[i].creator, cases[i].properties, "", ""), "Floor", 0);
        assert_point_near(((triple){{read->color[0], read->color[1], read->color[3]}}), 0.5, 0,
                          0.5);
        assert_point_near(((triple){{read->roughness, read->emission[1], read->metallic}}), 0.25,
                          0.5, cases[i].metallic);
        ck_assert_int_eq(read->alpha_mode, STAGEDB_ALPHA_BLEND);
    }
}
END_TEST

static triple mapped(const stagedb_texture_mapping *mapping, float u, float v) {
    const float(*rows)[3] = mapping->transform;
    return (triple){{rows[0][0] * u + rows[0][1] * v + rows[0][2],
                     rows[1][0] * u + rows[1][1] * v + rows[1][2]}};
}

START_TEST(a_texture_keeps_its_transform_wrap_modes_and_uv_set) {
    write_text("oak.png", "oak");
    const import_job *job = import_material(
        "Maya", "",
        TEXTURE(4, "oak.png",
                P("Translation", "10,0,0") P("Rotation", "0,0,90") P("Scaling", "2,3,1")
                    P("TextureRotationPivot", "1,1,0") P("WrapModeV", "1") P("UVSet", "'light'"))
            TEXTURE(5, "oak.png", P("UVSwap", "1") P("Scaling", "2,1,1") P("UVSet", "'default'")),
        "4>3:DiffuseColor 5>3:NormalMap");
    ck_assert_str_eq(import_problems_text(job), "");
    const stagedb_material *read = material_of(job, "Floor", 0);
    assert_point_near(mapped(&read->color_mapping, 1, 1), 9, 2, 0);
    ck_assert_int_eq(read->color_mapping.wrap_u, STAGEDB_WRAP_REPEAT);
    ck_assert_int_eq(read->color_mapping.wrap_v, STAGEDB_WRAP_CLAMP);
    ck_assert_uint_eq(read->color_mapping.uv_set, 1);
    assert_point_near(mapped(&read->normal_mapping, 1, 5), 10, 1, 0);
    ck_assert_uint_eq(read->normal_mapping.uv_set, 0);
}
END_TEST

START_TEST(a_texture_takes_the_place_of_its_value_if_it_is_found) {
    write_text("oak.png", "oak");
    write_text("wear.png", "wear");
    const import_job *job = import_material(
        "Blender", P("Shininess", "25") P("Opacity", "0.5"),
        TEXTURE(4, "oak.png", "") TEXTURE(5, "oak.png", "") TEXTURE(6, "wear.png", ""),
        "4>3:DiffuseColor 5>3:TransparencyFactor 6>3:ShininessExponent 6>3:ReflectionFactor "
        "6>3:EmissiveColor");
    ck_assert_str_eq(import_problems_text(job), "");
    const stagedb_material *read = material_of(job, "Floor", 0);
    assert_picture(read->roughness_texture, "wear");
    assert_picture(read->metallic_texture, "wear");
    assert_point_near(((triple){{read->roughness, read->metallic, read->emission[2]}}), 1, 1, 1);
    ck_assert_int_eq(read->alpha_mode, STAGEDB_ALPHA_BLEND);
    ck_assert_float_eq(read->color[3], 1);

    job = import_material("Blender", P("Shininess", "25"), TEXTURE(6, "absent.png", ""),
                          "6>3:ShininessExponent 6>3:ReflectionFactor 6>3:EmissiveColor");
    read = material_of(job, "Floor", 0);
    assert_point_near(((triple){{read->roughness, read->metallic, read->emission[2]}}), 0.5, 0, 0);
}
END_TEST

START_TEST(textures_that_are_lost_are_told) {
    static const char *const cases[][2] = {
        {"6>3:DiffuseColor 4>6 5>6", "only the lowest picture"},
        {"4>3:DiffuseColor 5>3:TransparentColor", "an opacity texture of its own"},
        {"4>3:DiffuseColor 5>3:ShininessExponent", "for which a stage has no place"},
        {"6>3:DiffuseColor 4>6", ""},
    };
    write_text("oak.png", "oak");
    write_text("wear.png", "wear");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const import_job *job =
            import_material("Maya", "",
                            TEXTURE(4, "oak.png", "")
                                TEXTURE(5, "wear.png", "") "LayeredTexture: 6, 'Texture::', '' { }",
                            cases[i][0]);
        assert_picture(material_of(job, "Floor", 0)->color_texture, "oak");
        assert_contains(import_problems_text(job), cases[i][1]);
        ck_assert_uint_eq(lines_of(test_memory, import_problems_text(job)).count,
                          cases[i][1][0] != '\0');
    }
}
END_TEST

START_TEST(a_lod_groups_later_children_are_coarser_levels) {
    const import_job *job = import_from(
        "Maya",
        FLOOR GEOMETRY("") "Model: 3, 'Model::Group', 'LodGroup' { } "
                           "Model: 4, 'Model::Near', 'Null' { } Model: 5, 'Model::Far', 'Mesh' { }",
        "3>0 4>3 1>4 5>3 2>1 2>5");
    ck_assert_int_eq(import_object(job, "Floor")->collider, STAGEDB_COLLIDER_MESH);
    const scene_object *far = import_object(job, "Far");
    ck_assert_int_eq(far->collider, STAGEDB_COLLIDER_NONE);
    ck_assert_uint_eq(far->detail_level, 1);
    ck_assert_str_eq(job->scene.objects.items[far->finest].name, "Near");
}
END_TEST

START_TEST(an_object_appears_under_each_parent_within_the_limits) {
    buffer objects = {0};
    buffer links = {0};
    buffer_format(test_memory, &objects, FLOOR GEOMETRY(""));
    for (int id = 10; id < 50; id++) {
        buffer_format(test_memory, &objects, "Model: %d, 'Model::Fork', 'Null' { }", id);
        buffer_format(test_memory, &links, "%d>%d %d>%d ", id + 1, id, id + 1, id);
    }
    const char *few = text_format(test_memory, "%s47>0 1>49 2>1", links.bytes);
    ck_assert_uint_eq(import_from("Maya", objects.bytes, few)->scene.objects.count, 1 + 2 + 4 + 4);
    const char *vast = text_format(test_memory, "%s10>0", links.bytes);
    assert_contains(import_problems_text(import_from("Maya", objects.bytes, vast)), "objects");
    assert_contains(import_problems_text(import_from("Maya", objects.bytes, "10>0 11>10 10>11")),
                    "levels of parents");
}
END_TEST

START_TEST(a_property_is_found_in_a_long_list_of_an_object_or_its_template) {
    buffer filler = {0};
    for (int i = 0; i < 200; i++) {
        buffer_format(test_memory, &filler, P("Filler%d", "0"), i);
    }
    /* The template follows the objects, in a record that the file's last brace closes. */
    const char *objects = text_format(
        test_memory,
        GEOMETRY("") "Model: 1, 'Model::Floor', 'Mesh' { Properties70: { %s" P(
            "Lcl Translation", "1,2,3") "} } } Definitions: { ObjectType: 'Model' { "
                                        "PropertyTemplate: 'FbxNode' { Properties70: { %s" P(
                                            "Lcl Scaling", "4,4,4") "} } }",
        filler.bytes, filler.bytes);
    affine world = import_world_at(import_from("Maya", objects, "1>0 2>1"), "Floor", AT_REST);
    assert_point_near(affine_point(&world, (triple){{1, 0, 0}}), 5, 2, 3);
}
END_TEST

START_TEST(a_long_integer_keeps_its_digits) {
    const import_job *job =
        import_from("Maya",
                    "Model: 1, 'Model::Floor', 'Mesh' { Properties70: { "
                    "P: 'a', 'ULongLong', '', 'U', 18446744073709551615 "
                    "P: 'UDP3DSMAX', 'KString', '', 'U', 'b = -9007199254740993' } } " GEOMETRY(""),
                    "1>0 2>1");
    const stagedb_property *properties = import_object(job, "Floor")->properties.items;
    ck_assert_str_eq(properties[0].text, "18446744073709551615");
    ck_assert_str_eq(properties[1].text, "-9007199254740993");
    ck_assert_int_eq(properties[1].type, STAGEDB_PROPERTY_NUMBER);
}
END_TEST

static void assert_same_in_binary(const char *text) {
    const char *blob = import_blob_name(import_text(text));
    for (unsigned variant = 0; variant < FBX_VARIANT_COUNT; variant++) {
        buffer bytes = fbx_text_to_binary(test_memory, text, variant);
        write_bytes("b.fbx", bytes.bytes, bytes.size);
        ck_assert_str_eq(import_blob_name(import_stage(test_memory, "b.fbx", "")), blob);
    }
}

START_TEST(a_picture_is_embedded_once_in_any_encoding_and_audio_is_passed_over) {
    const char *text = fbx_text_file(
        test_memory, "Maya",
        FLOOR GEOMETRY(RICH_LAYERS) MATERIAL(3, "Paint", "")
            TEXTURE(4, "oak.png", "") "Video: 5, 'Video::', 'Clip' { RelativeFilename: 'oak.png' } "
                                      "Video: 6, 'Video::', 'Clip' { RelativeFilename: 'oak.png' "
                                      "Content: , 'b2Fr', 'ZW4=' } "
                                      "Audio: 7, 'Audio::Hum', 'Clip' { Content: , 'aHVt' }",
        "1>0 2>1 3>1 4>3:DiffuseColor 5>4");
    const import_job *job = import_text(text);
    ck_assert_str_eq(import_problems_text(job), "");
    assert_picture(material_of(job, "Floor", 0)->color_texture, "oaken");
    assert_same_in_binary(text);
}
END_TEST

#define OLD_MESH(name)                                                                             \
    "Model: 'Model::" name "', 'Mesh' { Properties60: { "                                          \
    "Property: 'Lcl Translation', 'Lcl Translation', 'A+', 1,2,3 "                                 \
    "Property: 'friction', 'Number', 'A+U', 0.25 } "                                               \
    "Vertices: 0,0,0,2,0,0,2,2,0\n,0,2,0,9,9,9,9,9,9 PolygonVertexIndex: 0,1,-3,0,2,-4 " LAYER(    \
        "Material", "AllSame", "IndexToDirect", "Materials: 0")                                    \
        LAYER("Texture", "ByPolygon", "IndexToDirect",                                             \
              "TextureId: -1,0") "NodeAttributeName: 'Geometry::Square' } "

START_TEST(fbx_6_has_meshes_in_its_objects_and_textures_on_its_polygons) {
    write_text("oak.png", "oak");
    const char *text = fbx_text_old_file(
        test_memory,
        OLD_MESH("Floor")
            OLD_MESH("Roof") "Model: 'Model::Producer Top', 'Camera' { } "
                             "Material: 'Material::Paint', '' { Properties60: { "
                             "Property: 'DiffuseColor', 'Color', 'A', 0.5,0,0 } } "
                             "Texture: 'Texture::Oak', '' { RelativeFilename: 'oak.png' }",
        "Connect: 'OO', 'Model::Floor', 'Model::Scene' Connect: 'OO', 'Model::Roof', "
        "'Model::Floor' "
        "Connect: 'OO', 'Material::Paint', 'Model::Floor' "
        "Connect: 'OO', 'Texture::Oak', 'Model::Floor'",
        "");
    const import_job *job = import_text(text);
    ck_assert_str_eq(import_problems_text(job), "");
    ck_assert_uint_eq(job->scene.objects.count, 2);
    assert_point_near(import_world_at(job, "Roof", AT_REST).origin, 2, 4, 6);
    ck_assert_float_eq(import_object(job, "Floor")->friction, 0.25F);
    ck_assert_float_eq(material_of(job, "Floor", 0)->color[0], 0.5F);
    ck_assert_ptr_null(material_of(job, "Floor", 0)->color_texture);
    assert_picture(material_of(job, "Floor", 1)->color_texture, "oak");
    ck_assert_ptr_null(find_material(job, "Roof", 1));
    assert_same_in_binary(text);
}
END_TEST

static fbx_mesh random_triangles(random_source *dice) {
    enum {
        POINTS = 20,
        TRIANGLES = 30
    };
    vec3 *positions = ARENA_NEW(test_memory, vec3, POINTS);
    vec3 *normals = ARENA_NEW(test_memory, vec3, POINTS);
    uint32_t *corners = ARENA_NEW(test_memory, uint32_t, 3 * (size_t)TRIANGLES);
    for (int i = 0; i < POINTS; i++) {
        positions[i].x = random_between(dice, -9, 9);
        positions[i].y = random_between(dice, -9, 9);
        positions[i].z = random_between(dice, -9, 9);
        normals[i] = vec3_normalize(positions[i]);
    }
    for (int i = 0; i < 3 * TRIANGLES; i++) {
        corners[i] = random_below(dice, POINTS);
    }
    return (fbx_mesh){POINTS, positions, normals, TRIANGLES, .corners = corners};
}

START_TEST(assimp_reads_the_same_corners) {
    random_source dice = {(uint64_t)_i + 1};
    fbx_mesh written = random_triangles(&dice);
    FBX_WRITE("a.fbx", {"Floor", .mesh = &written});
    const scene_mesh *ours = mesh_of(import_stage(test_memory, "a.fbx", ""), "Floor");
    const struct aiScene *read = aiImportFile("a.fbx", 0);
    ck_assert_msg(read != NULL, "%s", aiGetErrorString());
    const struct aiMesh *theirs = read->mMeshes[0];
    ck_assert_uint_eq(ours->triangle_count, theirs->mNumFaces);
    for (uint32_t corner = 0; corner < 3 * ours->triangle_count; corner++) {
        uint32_t vertex = ours->indices[corner];
        unsigned other = theirs->mFaces[corner / 3].mIndices[corner % 3];
        struct aiVector3D position = theirs->mVertices[other];
        struct aiVector3D normal = theirs->mNormals[other];
        ck_assert(vec3_equal(ours->positions[vertex], (vec3){position.x, position.y, position.z}));
        assert_point_near(triple_from_vec3(ours->normals[vertex]), normal.x, normal.y, normal.z);
        ck_assert_float_eq(ours->uvs[vertex].y, theirs->mTextureCoords[0][other].y);
    }
    aiReleaseImport(read);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_mapping_and_reference_mode_reaches_the_right_corner);
    tcase_add_test(tests, normals_may_be_indexed_by_vertex_or_given_by_polygon);
    tcase_add_test(tests, colours_second_uvs_and_tangents_are_carried);
    tcase_add_test(tests, text_coordinates_round_as_gameplay_hashes_expect);
    tcase_add_test(tests, a_mesh_that_does_not_add_up_is_refused_or_told);
    tcase_add_test(tests, what_a_stage_has_no_place_for_is_told);
    tcase_add_test(tests, a_hidden_display_layer_hides_its_objects);
    tcase_add_test(tests, a_texture_that_is_cropped_is_told);
    tcase_add_test(tests, a_materials_custom_properties_are_its_surface_under_the_config);
    tcase_add_test(tests, each_face_has_what_its_own_object_holds_in_its_slot);
    tcase_add_test(tests, each_tools_materials_become_metallic_roughness_ones);
    tcase_add_test(tests, a_texture_keeps_its_transform_wrap_modes_and_uv_set);
    tcase_add_test(tests, a_texture_takes_the_place_of_its_value_if_it_is_found);
    tcase_add_test(tests, textures_that_are_lost_are_told);
    tcase_add_test(tests, a_lod_groups_later_children_are_coarser_levels);
    tcase_add_test(tests, an_object_appears_under_each_parent_within_the_limits);
    tcase_add_test(tests, a_property_is_found_in_a_long_list_of_an_object_or_its_template);
    tcase_add_test(tests, a_long_integer_keeps_its_digits);
    tcase_add_test(tests, a_picture_is_embedded_once_in_any_encoding_and_audio_is_passed_over);
    tcase_add_test(tests, fbx_6_has_meshes_in_its_objects_and_textures_on_its_polygons);
    tcase_add_loop_test(tests, assimp_reads_the_same_corners, 0, 8);
}

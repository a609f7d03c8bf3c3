/* FBX's tangents, extrapolation, layers and takes. */
#include "tests/support/fbx_text.h"
#include "tests/support/importing.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

/* Times in ticks. */
#define S1 "141120000"
#define S2 "282240000"
#define S3 "423360000"
#define S4 "564480000"

#define P(name, values) "P: '" name "', '', '', '', " values " "
#define KEYS(times, values, flags, numbers)                                                        \
    "KeyTime: [" times "] KeyValueFloat: [" values "] KeyAttrFlags: [" flags                       \
    "] KeyAttrDataFloat: [" numbers "] KeyAttrRefCount: [99] "
#define LINEAR(times, values) KEYS(times, values, "4", "0,0,0,0")

static const import_job *import_text(const char *text) {
    write_text("a.fbx", text);
    return import_stage(test_memory, "a.fbx", "objects: {Lift: {loop: once}}");
}

/* Lift (1) has a child Tip a metre along X, and a take of eight seconds with a base layer (5). */
static const import_job *import_lift(const char *properties, const char *objects,
                                     const char *links) {
    return import_text(fbx_text_file(
        test_memory, "Maya",
        text_format(
            test_memory,
            "Model: 1, 'Model::Lift', 'Mesh' { Properties70: { %s } } "
            "Geometry: 2, 'Geometry::', 'Mesh' { " FBX_SQUARE "} "
            "Model: 3, 'Model::Tip', 'Null' { Properties70: { " P("InheritType", "1")
                P("Lcl Translation",
                  "1,0,0") "} } "
                           "AnimationStack: 4, 'AnimStack::Take', '' { Properties70: { " P(
                               "LocalStop",
                               "1128960000") "} } "
                                             "AnimationLayer: 5, 'AnimLayer::Base', '' { } %s",
            properties, objects),
        text_format(test_memory, "1>0 2>1 3>1 5>4 %s", links)));
}

static const char *curve_of(int id, const char *defaults, const char *keys) {
    return text_format(test_memory,
                       "AnimationCurveNode: %d, 'AnimCurveNode::', '' { Properties70: { %s } } "
                       "AnimationCurve: %d, 'AnimCurve::', '' { %s } ",
                       id, defaults, id + 1, keys);
}

static const import_job *import_rise(const char *keys) {
    return import_lift("", curve_of(6, "", keys), "6>5 6>1:Lcl~Translation 7>6:d|Z");
}

static triple tip_at(const import_job *job, double seconds) {
    return import_world_at(job, "Tip", seconds).origin;
}

#define assert_height(job, seconds, height) assert_point_near(tip_at(job, seconds), 1, 0, height)

START_TEST(automatic_tangents_follow_their_flags) {
    /* Midway, a segment is at the mean of its keys plus an eighth of its time times the fall of its
     * slopes. The keys are 0, 1 and 7, at 0, 1 and 3 seconds. */
    static const struct {
        const char *flags, *numbers;
        double slopes[3];
    } cases[] = {
        {"8456", "0,0,0,0", {1, 7 / 3.0, 3}},    /* time-independent */
        {"24840", "0,0,0,0", {0, 7 / 3.0, 0}},   /* and without overshoot */
        {"264", "0,0,0,0", {1, 2, 3}},           /* neither */
        {"264", "100.0,-100.0,0,0", {1, 3, 3}},  /* biased to the next key */
        {"520", "0.5,0.0,0.0,0", {0.5, 1, 1.5}}, /* TCB, with tension */
        {"520", "0.0,0.0,1.0,0", {0, 1, 6}},     /* and with bias */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const double *slopes = cases[i].slopes;
        const import_job *job =
            import_rise(text_format(test_memory, KEYS("0," S1 "," S3, "0,1,7", "%s", "%s"),
                                    cases[i].flags, cases[i].numbers));
        ck_assert_str_eq(import_problems_text(job), "");
        assert_height(job, 0.5, 0.5 + (slopes[0] - slopes[1]) / 8);
        assert_height(job, 2, 4 + (slopes[1] - slopes[2]) / 4);
    }
}
END_TEST

START_TEST(a_clamped_tangent_is_level_beside_an_equal_key) {
    const import_job *job = import_rise(KEYS("0," S1 "," S2, "0,0,8", "12552", "0,0,0,0"));
    assert_height(job, 0.5, 0);
    assert_height(job, 1.5, 3);
}
END_TEST

START_TEST(only_what_the_file_does_not_settle_is_inexact) {
    assert_contains(import_problems_text(import_rise(KEYS("0," S1, "0,1", "268436488", "0,0,0,5"))),
                    "velocities");
    const char *turn = curve_of(6, "", LINEAR("0," S1, "0,90"));
    assert_contains(import_problems_text(import_lift(P("QuaternionInterpolate", "1"), turn,
                                                     "6>5 6>1:Lcl~Rotation 7>6:d|Z")),
                    "quaternion keys");
}
END_TEST

START_TEST(a_curve_goes_on_beyond_its_keys) {
    /* The keys are 1, 2 and 5, at 2, 3 and 4 seconds. */
    static const double times[] = {0.5, 1.5, 4.5, 5.5, 6.5, 7.5};
    static const struct {
        const char *rule;
        double heights[COUNT_OF(times)];
    } cases[] = {
        {"Type: C", {1, 1, 5, 5, 5, 5}},
        {"Type: K", {-0.5, 0.5, 6.5, 9.5, 12.5, 15.5}},
        {"Type: R Repetition: -1", {1.5, 3.5, 1.5, 3.5, 1.5, 3.5}},
        {"Type: R Repetition: 1", {1.5, 3.5, 1.5, 3.5, 5, 5}},
        {"Type: R Repetition: 0", {1, 1, 5, 5, 5, 5}},
        {"Type: M Repetition: -1", {3.5, 1.5, 3.5, 1.5, 1.5, 3.5}},
        {"Type: M Repetition: 1", {3.5, 1.5, 3.5, 1.5, 1, 1}},
        {"Type: A Repetition: -1", {-2.5, -0.5, 5.5, 7.5, 9.5, 11.5}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const import_job *job = import_rise(
            text_format(test_memory,
                        LINEAR(S2 "," S3 "," S4,
                               "1,2,5") "Pre-Extrapolation: { %s } Post-Extrapolation: { %s }",
                        cases[i].rule, cases[i].rule));
        ck_assert_str_eq(import_problems_text(job), "");
        for (size_t at = 0; at < COUNT_OF(times); at++) {
            assert_height(job, times[at], cases[i].heights[at]);
        }
    }
}
END_TEST

START_TEST(steps_stay_steps_in_every_cycle) {
    const import_job *job = import_rise(
        KEYS("0," S1 "," S2, "1,2,3", "2", "0,0,0,0") "Post-Extrapolation: { Type: M }");
    static const double heights[] = {1, 2, 2, 1, 1, 2, 2, 1};
    for (int second = 0; second < 8; second++) {
        assert_height(job, second + 0.01, heights[second]);
        assert_height(job, second + 0.99, heights[second]);
    }
}
END_TEST

START_TEST(endless_cycles_and_claimed_keys_are_refused) {
    assert_contains(
        import_problems_text(import_rise(LINEAR("0,1", "0,1") "Post-Extrapolation: { Type: R }")),
        "[model-too-large]");
    assert_contains(import_problems_text(import_rise(
                        "KeyTime: *900000000 { a: 0 } KeyValueFloat: *900000000 { a: 0 }")),
                    "[model-too-large]");
    assert_contains(import_problems_text(import_rise(LINEAR(S1 ",0", "0,1"))), "[model-damaged]");
}
END_TEST

START_TEST(takes_that_are_each_within_the_limit_may_be_too_much_together) {
    buffer objects = {0};
    buffer links = {0};
    buffer_format(test_memory, &objects, "%s", curve_of(6, "", LINEAR("0," S4, "0,1400000")));
    for (int id = 10; id < 30; id++) {
        buffer_format(test_memory, &objects, "Model: %d, 'Model::Fan', 'Null' { }", id);
        buffer_format(test_memory, &links, "%d>0 6>%d:Lcl~Rotation ", id, id);
    }
    buffer_format(test_memory, &links, "6>5 7>6:d|Z");
    assert_contains(import_problems_text(import_lift("", objects.bytes, links.bytes)),
                    "keys in all");
}
END_TEST

START_TEST(an_axis_without_a_curve_takes_its_curve_nodes_value_or_else_the_objects) {
    const import_job *job = import_lift(P("Lcl Translation", "5,6,7"),
                                        curve_of(6, P("d|X", "2"), LINEAR("0," S2, "0,4")),
                                        "6>5 6>1:Lcl~Translation 7>6:d|Z");
    assert_point_near(tip_at(job, 1), 3, 6, 2);
}
END_TEST

/* The base layer and a second one (8) each hold one axis of a property at a value. */
static const import_job *import_layers(const char *property, const char *base_axis, int base,
                                       const char *axis, int upper, const char *layer) {
    return import_lift(
        "",
        text_format(test_memory,
                    "%s %s AnimationLayer: 8, 'AnimLayer::', '' { Properties70: { %s } }",
                    curve_of(6, "", text_format(test_memory, LINEAR("0", "%d"), base)),
                    curve_of(10, "", text_format(test_memory, LINEAR("0", "%d"), upper)), layer),
        text_format(test_memory, "8>4 10>8 10>1:Lcl~%s 11>10:d|%s 6>5 6>1:Lcl~%s 7>6:d|%s",
                    property, axis, property, base_axis));
}

START_TEST(layers_add_mix_or_replace) {
    static const struct {
        const char *layer;
        double height, scale;
    } cases[] = {
        {"", 13, 36},
        {P("Weight", "50"), 8.5, 12},
        {P("Weight", "50") P("ScaleAccumulationMode", "1"), 8.5, 8.5},
        {P("Weight", "50") P("BlendMode", "2"), 6.5, 6},
        {P("BlendMode", "1"), 9, 9},
        {P("Mute", "1"), 4, 4},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const import_job *job = import_layers("Translation", "Z", 4, "Z", 9, cases[i].layer);
        ck_assert_str_eq(import_problems_text(job), "");
        assert_height(job, 1, cases[i].height);
        assert_point_near(tip_at(import_layers("Scaling", "X", 4, "X", 9, cases[i].layer), 1),
                          cases[i].scale, 0, 0);
    }
}
END_TEST

START_TEST(layers_turn_as_wholes_or_angle_by_angle) {
    assert_point_near(tip_at(import_layers("Rotation", "X", 90, "Z", 90, ""), 1), 0, 0, 1);
    assert_point_near(tip_at(import_layers("Rotation", "Z", 100, "Z", 160, P("Weight", "50")), 1),
                      -1, 0, 0);
    assert_point_near(
        tip_at(import_layers("Rotation", "X", 90, "Z", 90, P("RotationAccumulationMode", "1")), 1),
        0, 1, 0);
}
END_TEST

START_TEST(a_layers_weight_may_be_animated) {
    const import_job *job =
        import_lift("",
                    text_format(test_memory, "%s %s AnimationLayer: 8, 'AnimLayer::', '' { }",
                                curve_of(6, "", LINEAR("0," S2, "0,4")),
                                curve_of(10, "", LINEAR("0," S2, "0,100"))),
                    "8>4 6>8 6>1:Lcl~Translation 7>6:d|Z 10>8 10>8:Weight 11>10:d|Weight");
    for (int step = 0; step < 10; step++) {
        assert_height(job, 0.19 * step, 0.19 * step * 0.19 * step);
    }
}
END_TEST

START_TEST(other_animated_properties_are_told_if_they_change) {
    static const char *const cases[][2] = {{"6>1:Visibility", "has animated visibility"},
                                           {"6>1:GeometricScaling", "an animated geometric"},
                                           {"6>1:heat", "an animated custom property"},
                                           {"6>9:DiffuseColor", "'Paint' is an animated material"}};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        const char *keys = i % 2 ? LINEAR("0," S1, "1,0") : LINEAR("0," S1, "1,1");
        const char *problems = import_problems_text(
            import_lift("P: 'heat', 'Number', '', 'A+U', 1",
                        text_format(test_memory, "%s Material: 9, 'Material::Paint', '' { }",
                                    curve_of(6, "", keys)),
                        text_format(test_memory, "9>1 6>5 7>6:d|X %s", cases[i / 2][0])));
        ck_assert_msg(i % 2 ? strstr(problems, cases[i / 2][1]) != NULL : problems[0] == '\0',
                      "case %zu: %s", i, problems);
    }
}
END_TEST

START_TEST(a_limit_is_told_only_where_it_holds_and_there_are_keys) {
    static const struct {
        const char *properties, *links;
        bool is_told;
    } cases[] = {
        {P("TranslationActive", "1") P("TranslationMaxX", "1"), "6>1:Lcl~Translation", true},
        {P("RotationActive", "1") P("RotationMinZ", "1"), "6>1:Lcl~Translation", true},
        {P("TranslationMaxX", "1"), "6>1:Lcl~Translation", false},
        {P("RotationActive", "1"), "6>1:Lcl~Translation", false},
        {P("TranslationActive", "1") P("TranslationMaxX", "1"), "", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *problems = import_problems_text(
            import_lift(cases[i].properties, curve_of(6, "", LINEAR("0," S1, "0,1")),
                        text_format(test_memory, "6>5 7>6:d|X %s", cases[i].links)));
        ck_assert_msg(cases[i].is_told ? strstr(problems, "'Lift' has limits") != NULL
                                       : problems[0] == '\0',
                      "case %zu: %s", i, problems);
    }
}
END_TEST

static const char *old_lift(const char *keys) {
    return fbx_text_old_file(
        test_memory,
        "Model: 'Model::Lift', 'Mesh' { Vertices: 0,0,0,2,0,0,2,2,0 PolygonVertexIndex: 0,1,-3 } "
        "Model: 'Model::Tip', 'Null' { }",
        "Connect: 'OO', 'Model::Lift', 'Model::Scene' Connect: 'OO', 'Model::Tip', 'Model::Lift'",
        text_format(test_memory,
                    "Take: 'Rise' { LocalTime: 0," S4 " Model: 'Model::Lift' { "
                    "Channel: 'Transform' { Channel: 'T' { Channel: 'X' { Default: 1 } "
                    "Channel: 'Z' { Default: 0 KeyVer: 4005 Key: %s } } } } }",
                    keys));
}

START_TEST(fbx_6_has_every_kind_of_key_in_its_takes) {
    const char *text =
        old_lift("0,0,U,s,8,0,n," S1 ",2,L," S2 ",4,C,s\n," S3 ",6,C,n," S4 ",8,U,s,0,0,a,0.5,0.5");
    buffer binary = fbx_text_to_binary(test_memory, text, 0);
    write_bytes("b.fbx", binary.bytes, binary.size);
    const import_job *jobs[] = {
        import_text(text), import_stage(test_memory, "b.fbx", "objects: {Lift: {loop: once}}")};
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        ck_assert_str_eq(import_problems_text(jobs[i]), "");
        assert_height(jobs[i], 0.5, 2);
        assert_height(jobs[i], 1.5, 3);
        assert_height(jobs[i], 2.9, 4);
        assert_height(jobs[i], 3.1, 8);
    }
    assert_contains(import_problems_text(import_text(old_lift("0,0,U,a,n," S1 ",2,L"))),
                    "[animation-inexact]");
    assert_contains(import_problems_text(import_text(old_lift("0,0,U,s,1"))), "[model-damaged]");
}
END_TEST

START_TEST(zeros_in_place_of_fbx_6s_takes_are_not_taken_for_a_still_model) {
    char *text = text_copy(test_memory, old_lift("0,0,L," S1 ",2,L"));
    size_t size = strlen(text);
    char *takes = strstr(text, "Takes:");
    takes[0] = '\0';
    write_bytes("a.fbx", text, size);
    assert_contains(import_problems_text(import_stage(test_memory, "a.fbx", "")),
                    "[model-damaged]");
    memset(takes, 0, size - (size_t)(takes - text));
    write_bytes("a.fbx", text, size);
    assert_contains(import_problems_text(import_stage(test_memory, "a.fbx", "")),
                    "padded with zeros");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, zeros_in_place_of_fbx_6s_takes_are_not_taken_for_a_still_model);
    tcase_add_test(tests, automatic_tangents_follow_their_flags);
    tcase_add_test(tests, a_clamped_tangent_is_level_beside_an_equal_key);
    tcase_add_test(tests, only_what_the_file_does_not_settle_is_inexact);
    tcase_add_test(tests, a_curve_goes_on_beyond_its_keys);
    tcase_add_test(tests, steps_stay_steps_in_every_cycle);
    tcase_add_test(tests, endless_cycles_and_claimed_keys_are_refused);
    tcase_add_test(tests, takes_that_are_each_within_the_limit_may_be_too_much_together);
    tcase_add_test(tests, an_axis_without_a_curve_takes_its_curve_nodes_value_or_else_the_objects);
    tcase_add_test(tests, layers_add_mix_or_replace);
    tcase_add_test(tests, layers_turn_as_wholes_or_angle_by_angle);
    tcase_add_test(tests, a_layers_weight_may_be_animated);
    tcase_add_test(tests, other_animated_properties_are_told_if_they_change);
    tcase_add_test(tests, a_limit_is_told_only_where_it_holds_and_there_are_keys);
    tcase_add_test(tests, fbx_6_has_every_kind_of_key_in_its_takes);
}

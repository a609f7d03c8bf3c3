/* What a config says, followed all the way to what the executable prints. */
#include "base/object_values.h"
#include "config/files/object_options.h"
#include "config/schema/type.h"
#include "tests/end_to_end/shorthand.h"

#define IDS "{a: 76561198000000001, b: -9223372036854775808, c: 18446744073709551615, d: 0x10}"
#define PRINTED_IDS                                                                                \
    "{\"a\": 76561198000000001, \"b\": -9223372036854775808, \"c\": \"18446744073709551615\", "    \
    "\"d\": 16}"

START_TEST(a_long_id_keeps_every_digit) {
    fbx_write_floor("stages/a.fbx", 2, 0);
    write_text("stages/a.yaml", "properties: " IDS "\n");
    fbx_write_floor("stages/b.fbx", 2, 0);
    write_text("stages/b.yaml",
               "properties: {a: 76561198000000002}\nobjects: {'*': {properties: " IDS "}}\n");
    BUILD("2 imported");
    assert_contains(SHELL("stagedb -C stages list --json"), PRINTED_IDS);
    assert_contains(SHELL("stagedb -C stages show b --json"), PRINTED_IDS);
    assert_lacks(SHELL("stagedb -C stages list --json --property a=76561198000000001"), "b.yaml");
    SHELL("stagedb -C stages export b -o b.glb && grep -qa '\"a\": *76561198000000001' b.glb");
}
END_TEST

START_TEST(a_config_in_another_encoding_leaves_the_last_good_version) {
    fbx_write_floor("stages/a.fbx", 2, 0);
    write_text("stages/a.yaml", "id: a\nname: Башня\n");
    BUILD("1 imported");
    write_text("stages/a.yaml", "id: a\nname: \xc1\xe0\xf8\xed\xff 2\n");
    run_result built = run(test_memory, "stagedb build stages");
    ck_assert_int_eq(built.status, 1);
    assert_contains(built.errors, "a.yaml:2:");
    assert_contains(built.errors, "save the file as UTF-8");
    assert_contains(SHELL("stagedb -C stages show a --json"), "\"name\": \"Башня\"");
}
END_TEST

static json_t *show_with(const char *options) {
    write_text("stages/a.yaml", text_format(test_memory, "objects: {'*': {%s}}\n", options));
    BUILD("1 imported");
    return parse_json(SHELL("stagedb -C stages show a --json"));
}

/* For each row of the table, so that a new one is tested by being there. */
START_TEST(a_value_reaches_the_game_and_its_hash) {
    static const char *const samples[][2] = {
        [VALUE_NUMBER] = {"0.25", "0.25"},
        [VALUE_METRIC] = {"0.25", "25.0"},
        [VALUE_INTEGER] = {"7", "7"},
        [VALUE_BITS] = {"[2, 32]", "2147483650"},
        [VALUE_VECTOR] = {"[0, 0, 2]", "[0.0, 0.0, 200.0]"},
    };
    const value_description *value = value_describe((object_value)_i);
    const char *flipped = value->usual.at[0] != 0 ? "false" : "true";
    const char *written = value->kind == VALUE_FLAG ? flipped : samples[value->kind][0];
    const char *shown = value->kind == VALUE_FLAG ? flipped : samples[value->kind][1];

    fbx_write_floor("stages/a.fbx", 2, 0);
    json_t *plain = show_with("");
    json_t *changed = show_with(text_format(test_memory, "%s: %s", value->name, written));
    assert_contains(SHELL("stagedb -C stages show a --json"),
                    text_format(test_memory, "\"%s\": %s", value->name, shown));
    assert_contains(SHELL("stagedb -C stages show a"), value->name);
    ck_assert(!json_equal(json_object_get(plain, "gameplay_hash"),
                          json_object_get(changed, "gameplay_hash")));
}
END_TEST

static void write_game(const char *project) {
    FBX_WRITE(
        "stages/a.fbx", {"Door", .mesh = fbx_box(test_memory, (vec3){9, 9, 1})},
        {"Spawn", .position.z = 2}, {"Goal", .position.z = 2},
        {"Button", FBX_PROPERTIES(TEXT_PROPERTY("role", "spawner"), TEXT_PROPERTY("opens", "Door"),
                                  NUMBER_PROPERTY("layer", 2), NUMBER_PROPERTY("fx.on", 1),
                                  NUMBER_PROPERTY("friction", 1))});
    write_text("stages/stagedb.yaml", project);
}

#define GAME_WORDS                                                                                 \
    "roles: [spawner, hazard]\n"                                                                   \
    "properties: {opens: object, layer: integer, 'fx.*': boolean, wind: vector, music: text}\n"

START_TEST(what_a_project_lists_is_no_slip_and_all_else_is) {
    write_game("");
    const char *said = BUILD("1 imported");
    assert_contains(said, "[suspect-role]");
    assert_contains(said, "[suspect-property]");
    write_text("stages/stagedb.yaml", GAME_WORDS);
    ck_assert_str_eq(BUILD("1 imported"), "");
    write_text("stages/stagedb.yaml", "roles: []\nproperties: {opens: number, 'fx.*': text}\n");
    said = BUILD("1 imported");
    assert_contains(said, "a.fbx: warning: 'Button' has the role 'spawner', which stagedb.yaml");
    assert_contains(said, "the text 'Door' in its property 'opens', which must be a number");
}
END_TEST

START_TEST(a_configs_words_are_checked_at_their_lines) {
    write_game(GAME_WORDS);
    write_text("stages/a.yaml", "properties: {opens: Dor, musik: a, wind: 3}\n"
                                "objects: {Door: {role: hazzard}}\n"
                                "markers: [{name: M, properties: {opens: M, layer: 1.5}}]\n");
    const char *said = BUILD("1 imported");
    assert_contains(said,
                    "a.yaml:1:13: warning: the stage names 'Dor' in its property 'opens', and "
                    "there is no such object; did you mean 'Door'?");
    assert_contains(said, "did you mean 'music'? [unlisted-property]");
    assert_contains(said, "'wind', which must be three numbers");
    assert_contains(said, "a.yaml:2:24: warning: 'Door' has the role 'hazzard'");
    assert_contains(said, "a.yaml:3:33: warning: 'M' has '1.5' in its property 'layer'");
    ck_assert_uint_eq(lines_of(test_memory, said).count, 5);
}
END_TEST

START_TEST(the_manual_has_every_option) {
    const char *page =
        read_bytes(test_memory, source_path(test_memory, "docs/designer/config.md")).bytes;
    for (const config_key *key = object_options_type.keys; key->name != NULL; key++) {
        assert_contains(page, text_format(test_memory, "\n| `%s` |", key->name));
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_long_id_keeps_every_digit);
    tcase_add_test(tests, a_config_in_another_encoding_leaves_the_last_good_version);
    tcase_add_loop_test(tests, a_value_reaches_the_game_and_its_hash, 0, OBJECT_VALUE_COUNT);
    tcase_add_test(tests, what_a_project_lists_is_no_slip_and_all_else_is);
    tcase_add_test(tests, a_configs_words_are_checked_at_their_lines);
    tcase_add_test(tests, the_manual_has_every_option);
}

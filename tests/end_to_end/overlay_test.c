/* Packs laid over each other are one catalog, and a bad one costs only itself. */
#include <stagedb/catalog.h>

#include "base/program/path.h"
#include "tests/end_to_end/shorthand.h"

#define ALL "stagedb --store base --with dlc --with mod "

static void write_stage(const char *path, float height, const char *config) {
    write_text(text_format(test_memory, "%s.obj", path),
               text_format(test_memory,
                           "mtllib m.mtl\nusemtl m\nv -9 %g 9\nv 9 %g 9\nv 0 %g -9\nf 1 2 3\n",
                           height, height, height));
    write_text(text_format(test_memory, "%s.yaml", path), config);
}

static void write_packs(void) {
    write_stage("of-base/a", 1, "name: Cliff\ntags: [old]\n");
    write_stage("of-base/b", 2, "name: Beach\ntags: [old]\n");
    write_stage("of-dlc/c", 3, "name: {en: Attic, ja: 屋根裏}\ntags: [new]\n");
    write_text("of-dlc/tour.course.yaml", "stages: [c, b, a]\n");
    write_stage("of-mod/b", 4, "name: Dune\ntags: [new]\n");
    SHELL("for pack in base dlc mod; do cd of-$pack; printf 'newmtl m\\nmap_Kd t.png\\n' > m.mtl; "
          "cp \"$STAGEDB_SOURCE/examples/stages/quarry-cave.png\" t.png; cd ..; done; "
          "echo other >> of-mod/t.png; stagedb -C of-base pack -o base; "
          "stagedb -C of-dlc pack -o dlc --base base; stagedb -C of-mod pack -o mod");
}

/* One key of each row of a command's JSON. */
static const char *column(const char *command, const char *key) {
    json_t *rows = parse_json(run_ok(test_memory, "%s --json", command));
    buffer text = {0};
    buffer_format(test_memory, &text, "%s", "");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *value = json_string_value(json_object_get(json_array_get(rows, i), key));
        buffer_format(test_memory, &text, "%s%s", i > 0 ? " " : "", path_name(value));
    }
    return text.bytes;
}

START_TEST(every_query_spans_all_packs) {
    ck_assert_str_eq(column(ALL "list", "pack"), "base mod dlc");
    ck_assert_str_eq(column(ALL "list --sort name", "name"), "Attic Cliff Dune");
    ck_assert_str_eq(column(ALL "list --sort name --language ja --offset 1", "id"), "b c");
    ck_assert_str_eq(column(ALL "list --tag old", "id"), "a");
    ck_assert_str_eq(column(ALL "list --search beach", "id"), "");
    ck_assert_str_eq(column(ALL "list --course tour", "name"), "Attic Dune Cliff");
    ck_assert_str_eq(column(ALL "sql 'SELECT name FROM v_stages ORDER BY id'", "name"),
                     "Cliff Dune Attic");
    assert_contains(SHELL(ALL "facets --json"), "{\"value\": \"new\", \"stage_count\": 2}");
    ck_assert_str_eq(column(ALL "diff base", "change"), "gameplay added");
    ck_assert_str_eq(column("stagedb --store mod --with base list", "name"), "Cliff Beach");
    SHELL(ALL "report -o report.html; " ALL "export c -o c.glb; " ALL "export b -o b.glb");
    assert_contains(SHELL("strings b.glb"), "other");
    ck_assert_int_eq(run(test_memory, ALL "build").status, 2);
}
END_TEST

START_TEST(a_pack_leaves_out_what_its_base_has) {
    assert_lacks(SHELL("ls dlc"), "textures");
    SHELL("stagedb --store dlc verify");
    run_result alone = run(test_memory, "stagedb --store mod --with dlc list");
    assert_contains(alone.errors, "neither this pack nor one below it has the file 'textures/");
    assert_contains(run(test_memory, "stagedb -C of-dlc pack -o out").errors, "no stage 'b'");
    write_text("of-dlc/tour.course.yaml", "stages: [c, z]\n");
    assert_contains(run(test_memory, "stagedb -C of-dlc pack -o out --base base").errors,
                    "cannot pack, because there is no stage 'z'");
    write_text("only/tour.course.yaml", "stages: [a, c]\n");
    SHELL("stagedb -C only pack -o out --base base --base dlc");
    ck_assert_str_eq(column(ALL "--with out list --course tour", "id"), "a c");
}
END_TEST

START_TEST(a_mod_builds_by_itself_and_its_courses_are_checked_when_it_is_packed) {
    ck_assert_int_eq(run(test_memory, "stagedb build of-dlc").status, 1);
    write_text("of-dlc/stagedb.yaml", "mod: true\n");
    assert_contains(SHELL("stagedb build of-dlc"), " 0 failed");
    assert_contains(run(test_memory, "stagedb -C of-dlc pack -o out").errors, "no stage 'b'");
    SHELL("stagedb -C of-dlc pack -o out --base base; diff -r out dlc");
    write_text("of-dlc/b.fbx", "nonsense");
    assert_contains(run(test_memory, "stagedb build of-dlc").errors, "'b.fbx' has not built");
}
END_TEST

START_TEST(packs_in_different_frames_are_refused) {
    write_text("of-mod/stagedb.yaml", "target: godot\n");
    run_result packed = run(test_memory, "stagedb -C of-mod pack -o mod --base base");
    assert_contains(packed.errors, "target is godot, and that of base is unreal");
    SHELL("stagedb -C of-mod pack -o mod");
    run_result listed = run(test_memory, ALL "list");
    ck_assert_int_eq(listed.status, 1);
    assert_contains(listed.errors, "/mod: error: this pack's target is godot, and that of /");
    assert_contains(listed.errors, "/base is unreal");
}
END_TEST

static const char *const damage[] = {
    "rm catalog.db",
    "echo rubbish > catalog.db",
    "truncate -s 20000 catalog.db",
    "LC_ALL=C sed -i s/Dune/Dung/g catalog.db",
    "rm blobs/*",
    "truncate -s 100 blobs/*",
    "rm -r textures",
    "sqlite3 catalog.db 'PRAGMA user_version = 99'",
    ("sqlite3 catalog.db 'DROP TABLE courses; CREATE VIEW courses AS WITH RECURSIVE n(id) AS "
     "(SELECT 1 UNION ALL SELECT id + 1 FROM n) SELECT id FROM n'"),
};

START_TEST(a_damaged_mod_costs_only_itself) {
    run_ok(test_memory, "cd mod; %s", damage[_i]);
    const char *list = "stagedb --store base --with mod --with dlc list";
    ck_assert_str_eq(column(list, "name"), "Cliff Beach Attic");
    assert_contains(run(test_memory, "%s", list).errors, "/mod: warning: this pack is left out: ");
    ck_assert_str_eq(SHELL("stagedb --store base --with mod report -o r.html 2>&1 | grep -c left"),
                     "1\n");
}
END_TEST

static size_t count_changes(stagedb_catalog *catalog, stagedb_cursor *seen) {
    stagedb_list *changes = NULL;
    ck_assert_int_eq(stagedb_catalog_poll(catalog, seen, &changes, NULL), STAGEDB_OK);
    size_t count = stagedb_list_count(changes);
    stagedb_list_destroy(changes);
    return count;
}

START_TEST(a_game_opens_them_as_one_and_follows_each) {
    const char *overlays[] = {"dlc", "nowhere", "of-mod/.stagedb"};
    stagedb_catalog_options options = STAGEDB_CATALOG_OPTIONS_INIT;
    options.overlays = overlays;
    options.overlay_count = COUNT_OF(overlays);
    stagedb_catalog *catalog = NULL;
    ck_assert_int_eq(stagedb_catalog_open("base", &options, &catalog, NULL), STAGEDB_OK);
    ck_assert_int_eq(stagedb_catalog_pack(catalog, 1)->error.status, STAGEDB_OK);
    ck_assert_int_eq(stagedb_catalog_pack(catalog, 2)->error.status, STAGEDB_ERROR_NOT_FOUND);
    ck_assert_ptr_null(stagedb_catalog_pack(catalog, 4));

    stagedb_stage *stage = NULL;
    ck_assert_int_eq(stagedb_catalog_open_stage(catalog, "c", NULL, &stage, NULL), STAGEDB_OK);
    const char *texture = stagedb_stage_material(stage, 0)->color_texture;
    assert_contains(stagedb_catalog_find_texture_folder(catalog, texture), "/base/textures");
    ck_assert_ptr_null(stagedb_catalog_find_texture_folder(catalog, "../catalog.db"));
    stagedb_stage_close(stage);

    stagedb_cursor seen = {0};
    size_t count = 0;
    ck_assert_uint_eq(count_changes(catalog, &seen), 1);
    ck_assert_uint_eq(count_changes(catalog, &seen), 0);
    write_stage("of-mod/d", 5, "");
    SHELL("stagedb build of-mod");
    ck_assert_uint_eq(count_changes(catalog, &seen), 1);
    write_stage("of-dlc/e", 6, "");
    SHELL("stagedb -C of-dlc pack -o dlc --base base");
    ck_assert_uint_eq(count_changes(catalog, &seen), 1);
    ck_assert_uint_eq(count_changes(catalog, &seen), 0);
    ck_assert_int_eq(stagedb_catalog_count(catalog, NULL, &count, NULL), STAGEDB_OK);
    ck_assert_uint_eq(count, 5);
    stagedb_catalog_close(catalog);
}
END_TEST

START_TEST(a_pack_has_no_ledger_and_strict_ships_no_warning) {
    ck_assert_str_eq(SHELL("sqlite3 base/catalog.db \"SELECT name FROM sqlite_master WHERE sql "
                           "LIKE '%STRICT%' OR name LIKE 'ledger%'\""),
                     "");
    assert_contains(SHELL("stagedb --store base status"), "stages   2");
    SHELL("stagedb --store base pack -o again; diff -r base again");
    run_result strict = run(test_memory, "stagedb -C of-base pack --strict -o out");
    ck_assert_int_eq(strict.status, 1);
    assert_contains(strict.errors, "[spawn-missing]");
    write_text("of-base/stagedb.yaml", "silence: [spawn-missing, goal-missing]\n");
    SHELL("stagedb -C of-base pack --strict -o out");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, write_packs, NULL);
    tcase_add_test(tests, every_query_spans_all_packs);
    tcase_add_test(tests, a_pack_leaves_out_what_its_base_has);
    tcase_add_test(tests, a_mod_builds_by_itself_and_its_courses_are_checked_when_it_is_packed);
    tcase_add_test(tests, packs_in_different_frames_are_refused);
    tcase_add_loop_test(tests, a_damaged_mod_costs_only_itself, 0, COUNT_OF(damage));
    tcase_add_test(tests, a_game_opens_them_as_one_and_follows_each);
    tcase_add_test(tests, a_pack_has_no_ledger_and_strict_ships_no_warning);
}

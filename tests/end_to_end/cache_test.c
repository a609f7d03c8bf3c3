/* No needless work, no stale result, and a store that mends itself. */
#include <stdlib.h>

#include <stagedb/catalog.h>

#include "tests/end_to_end/shorthand.h"

static void write_textured(const char *path) {
    const fbx_material wood = {.name = "Wood", .texture = "textures/wood.png"};
    FBX_WRITE(path, {.name = "Floor",
                     .mesh = fbx_grid(test_memory, 2, 20, 1),
                     .material_count = 1,
                     .materials = &wood});
}

START_TEST(what_changes_no_geometry_runs_no_importer) {
    fbx_write_floor("stages/a.fbx", 2, 1);
    write_text("stages/a.yaml", "name: One\nobjects: {Floor: {friction: 0.1}}\n");
    BUILD("1 imported");
    SHELL("touch stages/*");
    BUILD("1 unchanged");
    write_text("stages/a.yaml",
               "# A new title\nname: Two\n\nobjects:\n  Floor:\n    friction: 0.10\n");
    BUILD("1 reused");
    SHELL("cd stages; mkdir w; mv a.fbx w/b.fbx; mv a.yaml w/b.yaml; cp -r w v");
    BUILD("2 reused 1 removed");
    SHELL("mv stages moved; cp -r moved stages");
    BUILD("2 unchanged");
    SHELL("rm " STORE "/catalog.db*");
    BUILD("2 reused");
}
END_TEST

START_TEST(a_new_style_of_thumbnail_draws_them_again) {
    fbx_write_floor("stages/a.fbx", 2, 1);
    BUILD("1 imported");
    write_text("stages/stagedb.yaml", "thumbnails: {height: 36, background: transparent}\n");
    BUILD("1 imported");
    /* A PNG's width, height, depth and kind, which is 6 with alpha. */
    assert_contains(SHELL("for p in " STORE "/previews/*; do od -An -tx1 -j16 -N10 $p; done"),
                    "00 00 00 40 00 00 00 24 08 06");
    write_text("stages/stagedb.yaml", "thumbnails: {height: 36, background: '#ffffff'}\n");
    BUILD("1 imported");
    write_text("stages/stagedb.yaml", "thumbnails: {background: plaid}\n");
    assert_contains(SHELL("! stagedb build stages 2>&1"), "must be sky, transparent, or a colour");
}
END_TEST

START_TEST(a_texture_that_has_left_the_store_fails_a_picture_and_an_export) {
    write_textured("stages/a.fbx");
    write_text("stages/wood.png", "grain");
    BUILD("1 imported");
    assert_contains(SHELL("stagedb -C stages export a -o a.glb 2>&1"), "leaves out 1 of");
    SHELL("rm " STORE "/textures/*");
    assert_contains(SHELL("! stagedb -C stages export a -o b.glb 2>&1"), ".png");
    assert_contains(SHELL("! stagedb -C stages preview a -o b.png 2>&1"), ".png");
}
END_TEST

START_TEST(switching_branches_imports_each_version_once) {
    const char *git =
        "git -C stages -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false";
    fbx_write_floor("stages/a.fbx", 2, 1);
    BUILD("1 imported");
    run_ok(test_memory, "g='%s'; $g init -qb one; $g add .; $g commit -qm one; $g checkout -qb two",
           git);
    ck_assert_str_eq(run_ok(test_memory, "%s ls-files", git), "a.fbx\n");
    fbx_write_floor("stages/a.fbx", 2, 2);
    assert_contains(SHELL("stagedb build stages"), "updated  a (imported: a.fbx changed)");
    run_ok(test_memory, "g='%s'; $g commit -qam two; $g checkout -q one", git);
    BUILD("1 reused");
    ck_assert_float_eq(floor_height(STORE, "a"), 1);
    run_ok(test_memory, "%s checkout -q two", git);
    BUILD("1 reused");
    ck_assert_float_eq(floor_height(STORE, "a"), 2);
}
END_TEST

START_TEST(a_change_that_keeps_size_and_time_is_seen) {
    write_text("stages/a.obj", "v -9 1 9\nv 9 1 9\nv 0 1 -9\nf 1 2 3\n");
    BUILD("1 imported");
    SHELL("sed 's/ 1 \\(-*9\\)/ 2 \\1/' stages/a.obj > new; touch -r stages/a.obj new; cp -p new "
          "stages/a.obj");
    BUILD("1 imported");
    ck_assert_float_eq(floor_height(STORE, "a"), 2);
}
END_TEST

START_TEST(a_texture_is_a_tracked_input_even_while_it_is_missing) {
    write_textured("stages/a.fbx");
    assert_contains(BUILD("1 imported"), "wood.png");
    write_text("stages/Textures/Wood.png", GREY_PIXEL "a");
    ck_assert_str_eq(BUILD("1 imported"), "");
    write_text("stages/Textures/Wood.png", GREY_PIXEL "b");
    assert_contains(SHELL("stagedb build stages"), "(imported: Textures/Wood.png changed)");
    write_text("stages/Textures/Wood.png", GREY_PIXEL "a");
    BUILD("1 reused");

    /* The same model beside another texture is another stage. */
    write_textured("stages/other/a.fbx");
    write_text("stages/other/textures/wood.png", GREY_PIXEL "c");
    BUILD("1 imported 1 unchanged");
}
END_TEST

START_TEST(a_cached_problem_points_at_the_line_of_today) {
    fbx_write_floor("stages/a.fbx", 2, 1);
    write_text("stages/a.yaml", "objects:\n  Flor: {friction: 1}\n");
    assert_contains(BUILD("1 imported 1 failed"), "a.yaml:2:3: error: ");
    write_text("stages/a.yaml", "name: A\nobjects:\n    Flor: {friction: 1}\n");
    assert_contains(BUILD("1 failed"), "a.yaml:3:5: error: ");
}
END_TEST

START_TEST(blobs_depend_on_neither_path_locale_nor_jobs) {
    COPY_EXAMPLES("one");
    SHELL("mkdir -p deeper/down; cp -r one deeper/down/two;"
          "LC_ALL=C TZ=UTC stagedb build -j 1 one;"
          "LC_ALL=de_DE.UTF-8 TZ=Asia/Tokyo stagedb build -j 4 deeper/down/two");
    ck_assert_str_ne(SHELL("ls one/.stagedb/blobs"), "");
    SHELL("for kind in blobs previews manifests; do diff -r one/.stagedb/$kind "
          "deeper/down/two/.stagedb/$kind || exit 1; done");
}
END_TEST

START_TEST(a_missing_blob_is_made_again) {
    fbx_write_floor("stages/a.fbx", 2, 1);
    BUILD("1 imported");
    SHELL("rm " STORE "/blobs/*");
    assert_contains(BUILD("1 imported"), "is missing");
    ck_assert_float_eq(floor_height(STORE, "a"), 1);
}
END_TEST

START_TEST(a_torn_file_in_the_cache_is_never_published) {
    fbx_write_floor("stages/a.fbx", 2, 1);
    BUILD("1 imported");
    SHELL("cp " STORE "/previews/* good; mv stages/a.fbx .");
    BUILD("1 removed");
    SHELL("truncate -s 9 " STORE "/previews/*; mv a.fbx stages");
    BUILD("1 imported");
    SHELL("cmp good " STORE "/previews/*");
}
END_TEST

START_TEST(a_stale_stage_without_its_blob_is_not_listed) {
    fbx_write_floor("stages/a.fbx", 2, 1);
    BUILD("1 imported");
    SHELL("echo broken > stages/a.fbx; rm " STORE "/blobs/*");
    BUILD("1 imported 1 removed 1 failed");
    assert_stages("");
}
END_TEST

static const char *const catalog_damage[] = {
    "echo rubbish > catalog.db",
    ": > catalog.db",
    "truncate -s 9000 catalog.db",
    "head -c 60000 /dev/zero | tr '\\0' x | dd of=catalog.db bs=4096 seek=3 conv=notrunc 2>&1",
    "LC_ALL=C sed -i 's/desert/dessrt/g' catalog.db",
    "sqlite3 catalog.db 'DELETE FROM stages'",
    "sqlite3 catalog.db 'DROP TABLE ledger_claim'",
    "sqlite3 catalog.db \"UPDATE stages SET id = 'ghost'\"",
};

START_TEST(a_damaged_catalog_is_made_again_from_the_cache) {
    fbx_write_floor("stages/a.fbx", 2, 1);
    write_text("stages/a.yaml", "world: desert\n");
    BUILD("1 imported");
    const char *before = SHELL("stagedb list stages --json --world desert");
    run_ok(test_memory, "cd " STORE "; %s", catalog_damage[_i]);
    build_result result = build_stages(test_memory);
    ck_assert_int_eq(result.status, 0);
    assert_lacks(result.counts, "imported");
    ck_assert_str_eq(SHELL("stagedb list stages --json --world desert"), before);
}
END_TEST

START_TEST(verify_finds_one_changed_byte_and_repairs_it) {
    fbx_write_floor("stages/a.fbx", 2000, 1);
    BUILD("1 imported");
    assert_contains(SHELL("stagedb -C stages verify"), ": 0 damaged");
    SHELL("cp " STORE "/blobs/* good; for blob in " STORE
          "/blobs/*; do printf '\\125' | dd of=$blob bs=1 seek=50001 conv=notrunc; done");
    assert_contains(SHELL("stagedb -C stages verify"), ": 1 damaged");
    SHELL("cmp good " STORE "/blobs/*");
}
END_TEST

START_TEST(verify_only_reads_a_pack_or_a_store_that_is_named_alone) {
    fbx_write_floor("stages/a.fbx", 2, 1);
    SHELL("stagedb -C stages pack -o pack; stagedb --store pack verify; stagedb --store " STORE
          " verify");
    assert_stages("a=a.fbx");
    run_result damaged =
        run(test_memory,
            "for blob in pack/blobs/*; do echo >> $blob; done; stagedb --store pack verify");
    ck_assert_int_eq(damaged.status, 1);
    assert_contains(damaged.errors, "this file of 'a' is missing or damaged");
}
END_TEST

START_TEST(gc_removes_what_is_unused_and_disturbs_no_game) {
    fbx_write_floor("stages/a.fbx", 2, 1);
    BUILD("1 imported");
    stagedb_catalog *catalog = NULL;
    stagedb_stage *stage = NULL;
    ck_assert_int_eq(stagedb_catalog_open(STORE, NULL, &catalog, NULL), STAGEDB_OK);
    ck_assert_int_eq(stagedb_catalog_open_stage(catalog, "a", NULL, &stage, NULL), STAGEDB_OK);

    /* The grace counts from when a blob was last used, not from when it was made. */
    SHELL("touch -d 2001-01-01 " STORE "/blobs/*");
    fbx_write_floor("stages/a.fbx", 2, 2);
    BUILD("1 imported");
    ck_assert_str_eq(SHELL("stagedb -C stages gc > said; ls " STORE "/blobs | wc -l"), "2\n");
    ck_assert_str_eq(SHELL("stagedb -C stages gc --grace 0 > said; ls " STORE "/blobs | wc -l"),
                     "1\n");

    ck_assert_int_eq(stagedb_stage_verify(stage, NULL), STAGEDB_OK);
    stagedb_stage_close(stage);
    stagedb_catalog_close(catalog);
    SHELL("rm " STORE "/catalog.db*");
    BUILD("1 reused");
}
END_TEST

START_TEST(builds_keep_the_cache_within_its_budget) {
    write_text("stages/stagedb.yaml", "cache: {size: 1 MB, grace_seconds: 0}\n");
    for (int version = 1; version <= 6; version++) {
        fbx_write_floor("stages/a.fbx", 4000, (float)version);
        BUILD("1 imported");
    }
    long blob_bytes = strtol(SHELL("stat -c %s " STORE "/blobs/*.stage"), NULL, 10);
    long unused_bytes = strtol(SHELL("cat " STORE "/blobs/* | wc -c"), NULL, 10) - blob_bytes;
    ck_assert_int_gt(5 * blob_bytes, 1 << 20);
    ck_assert_int_le(unused_bytes, 1 << 20);
    fbx_write_floor("stages/a.fbx", 4000, 5);
    BUILD("1 reused");
}
END_TEST

START_TEST(an_old_import_that_was_just_in_use_outlasts_gc) {
    fbx_write_floor("old.fbx", 2, 1);
    fbx_write_floor("new.fbx", 2, 2);
    SHELL("mkdir stages; cp old.fbx stages/a.fbx");
    BUILD("1 imported");
    SHELL("touch -d 2001-01-01 " STORE "/*/*");
    SHELL(_i == 0 ? "cp new.fbx stages/a.fbx" : "rm stages/a.fbx");
    SHELL("stagedb build stages && stagedb -C stages gc && cp old.fbx stages/a.fbx");
    BUILD("1 reused");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, what_changes_no_geometry_runs_no_importer);
    tcase_add_test(tests, a_new_style_of_thumbnail_draws_them_again);
    tcase_add_test(tests, a_texture_that_has_left_the_store_fails_a_picture_and_an_export);
    tcase_add_test(tests, switching_branches_imports_each_version_once);
    tcase_add_test(tests, a_change_that_keeps_size_and_time_is_seen);
    tcase_add_test(tests, a_texture_is_a_tracked_input_even_while_it_is_missing);
    tcase_add_test(tests, a_cached_problem_points_at_the_line_of_today);
    tcase_add_test(tests, blobs_depend_on_neither_path_locale_nor_jobs);
    tcase_add_test(tests, a_missing_blob_is_made_again);
    tcase_add_test(tests, a_torn_file_in_the_cache_is_never_published);
    tcase_add_test(tests, a_stale_stage_without_its_blob_is_not_listed);
    tcase_add_loop_test(tests, a_damaged_catalog_is_made_again_from_the_cache, 0,
                        COUNT_OF(catalog_damage));
    tcase_add_test(tests, verify_finds_one_changed_byte_and_repairs_it);
    tcase_add_test(tests, verify_only_reads_a_pack_or_a_store_that_is_named_alone);
    tcase_add_test(tests, gc_removes_what_is_unused_and_disturbs_no_game);
    tcase_add_test(tests, builds_keep_the_cache_within_its_budget);
    tcase_add_loop_test(tests, an_old_import_that_was_just_in_use_outlasts_gc, 0, 2);
}

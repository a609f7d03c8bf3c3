/* No command destroys a user's file, or writes outside a store that stagedb made. */
#include <signal.h>

#include "tests/end_to_end/shorthand.h"

#define HASH_NAME "0123456789abcdef0123456789abcdef"
#define FLOOR "o Floor\nv -5 0 -5\nv -5 0 5\nv 5 0 5\nv 5 0 -5\nusemtl Stone\nf 1 2 3 4\n"

static void write_project(const char *folder) {
    write_text(text_format(test_memory, "%s/level.obj", folder), "mtllib level.mtl\n" FLOOR);
    write_text(text_format(test_memory, "%s/level.mtl", folder),
               "newmtl Stone\nmap_Kd stone.png\n");
    write_text(text_format(test_memory, "%s/level.yaml", folder),
               "description: Hold on tight.\ntags: [flat]\n"
               "markers: [{name: Start, role: spawn, position: [0, 0, 100]}]\n");
    run_ok(test_memory, "cp \"$STAGEDB_SOURCE/examples/stages/quarry-cave.png\" %s/stone.png",
           folder);
}

/* Every file and its bytes, but for SQLite's shared memory, which readers write to. */
static const char *snapshot(const char *folders) {
    return run_ok(test_memory, "find %s -type f ! -name '*-shm' -exec md5sum {} + | sort", folders);
}

static void assert_refused(const char *command, const char *cause, const char *kept) {
    const char *before = snapshot(kept);
    run_result result = run(test_memory, "%s", command);
    ck_assert_msg(result.status == 1, "%s exited with %d", command, result.status);
    assert_contains(result.errors, cause);
    ck_assert_str_eq(snapshot(kept), before);
}

static const struct {
    const char *command, *extension;
} writers[] = {
    {"export level -o", "obj"},
    {"export level -o", "glb"},
    {"preview level --width 64 -o", "png"},
    {"report -o", "html"},
    {"simulate level --seconds 1 --record", "replay"},
};

START_TEST(an_output_replaces_only_an_earlier_one) {
    write_project("stages");
    SHELL("stagedb -C stages pack -o pack");
    const char *extension = writers[_i].extension;
    const char *write = text_format(test_memory, "stagedb -C stages %s", writers[_i].command);
    run_ok(test_memory, "w='%s'; f=stages/out.%s; : > $f; $w $f && $w $f && test -s $f && rm $f",
           write, extension);

    run_ok(test_memory, "echo mine > own.%s; ln -s own.%s link.%s", extension, extension,
           extension);
    assert_refused(text_format(test_memory, "%s own.%s", write, extension), "would be lost", ".");
    assert_refused(text_format(test_memory, "%s link.%s", write, extension), "would be lost", ".");
    assert_refused(text_format(test_memory, "%s pack/blobs/new.%s", write, extension),
                   "belongs to a store or a pack", ".");
}
END_TEST

static const char *const harmful_commands[] = {
    "export level -o level.obj",
    "preview level -o stone.png",
    "report -o level.yaml",
    "report -o level.mtl",
    "simulate level --seconds 1 --record level.obj",
    "watch --report level.yaml",
    "report -o ../pack/catalog.db",
    "report -o .stagedb/catalog.db-wal",
    "report -o ../run.replay",
    "pack -o .stagedb/incoming",
    "--store ../pack export level -o level.obj",
};

START_TEST(no_output_replaces_a_source_or_a_file_of_a_store) {
    write_project("stages");
    SHELL("stagedb -C stages pack -o pack; "
          "stagedb -C stages simulate level --seconds 1 --record run.replay");
    assert_refused(
        text_format(test_memory, "cd stages; timeout 20 stagedb %s", harmful_commands[_i]),
        "; name a", ".");
}
END_TEST

START_TEST(an_earlier_output_that_has_become_a_source_is_kept) {
    const char *stagedb = _i == 0 ? "stagedb -C stages" : "stagedb -C stages --store store";
    write_project("stages");
    run_ok(test_memory, "s='%s'; $s build && $s export level -o stages/copy.obj && $s build",
           stagedb);
    assert_refused(text_format(test_memory, "%s export copy -o stages/copy.obj", stagedb),
                   "a stage is built from this file", "stages/copy.obj");
}
END_TEST

static void write_own_folder(void) {
    write_text("own/manifests/app.json", "{}");
    write_text("own/catalog.db", "another program's");
    write_text("own/writer.lock", "");
    write_text("own/textures/" HASH_NAME ".png", "a texture");
    write_text("own/incoming/" HASH_NAME, "a delivery");
    SHELL("touch -d 2001-01-01 own/*/*");
}

static const char *const ways_into_own_folder[] = {
    "stagedb -C stages --store own build",
    "timeout 20 stagedb -C stages --store own watch",
    "ln -s ../own " STORE "; stagedb build stages",
    "ln -s . " STORE "; stagedb build stages",
};

START_TEST(somebodys_own_folder_is_no_store) {
    write_project("stages");
    write_own_folder();
    assert_refused(ways_into_own_folder[_i], "other files than a store's", "own stages");
}
END_TEST

static const struct {
    const char *name, *target;
} links[] = {
    {"textures", "textures"},         {"incoming", "incoming"},      {"manifests", "manifests"},
    {"writer.lock", "catalog.db"},    {"daemon.lock", "catalog.db"}, {"catalog.db", "catalog.db"},
    {"catalog.db-wal", "catalog.db"}, {".gitignore", "nothing"},
};

START_TEST(no_link_is_followed_out_of_a_store) {
    write_project("stages");
    write_own_folder();
    BUILD("1 imported");
    run_ok(test_memory, "cd " STORE "; rm -rf %s; ln -s ../../own/%s %s", links[_i].name,
           links[_i].target, links[_i].name);
    assert_refused("stagedb build stages", "this is a link", "own");
    assert_refused("stagedb -C stages gc --grace 0", "error", "own");
    run_ok(test_memory, "rm " STORE "/%s", links[_i].name);
    ck_assert_int_eq(build_stages(test_memory).status, 0);
    assert_stages("level=level.yaml");
}
END_TEST

START_TEST(a_linked_picture_does_not_reach_a_report_or_an_export) {
    write_project("stages");
    BUILD("1 imported");
    /* Fifteen bytes, so that they are the same in base64 wherever they start. */
    write_text("secret", "secretsecretsec");
    SHELL("for file in " STORE "/previews/* " STORE "/textures/*; do ln -sf \"$PWD/secret\" $file; "
          "done; stagedb -C stages report -o report.html");
    assert_lacks(read_bytes(test_memory, "report.html").bytes, "c2VjcmV0c2VjcmV0");
    run(test_memory, "stagedb -C stages export level -o level.glb");
    ck_assert_int_ne(run(test_memory, "grep -q secretsecret level.glb").status, 0);
}
END_TEST

START_TEST(a_store_keeps_to_its_folder_unless_both_are_named) {
    write_project("stages");
    fbx_write_floor("other/b.fbx", 2, 1);
    SHELL("stagedb -C stages --store store build");
    assert_refused("cd other; stagedb --store ../store build", "was built from", "store/blobs");
    assert_refused("cd other; timeout 20 stagedb --store ../store watch", "with -C", "store/blobs");
    assert_refused("stagedb --store store build", "was built from", "store/blobs");
    assert_refused("ln -s ../store other/.stagedb; stagedb build other", "was built from",
                   "store/blobs");
    ck_assert_str_eq(stages_in(test_memory, "store"), "level=level.yaml");

    SHELL("mv stages moved; cd moved; stagedb --store ../store build");
    SHELL("mv moved old; cp -r old moved; cd moved; stagedb --store ../store build");
    SHELL("stagedb -C other --store store build");
    ck_assert_str_eq(stages_in(test_memory, "store"), "b=b.fbx");
}
END_TEST

START_TEST(a_named_store_is_recognised_without_its_catalog_or_its_lock) {
    write_project("stages");
    SHELL("stagedb -C stages --store store build");
    SHELL(_i == 0 ? "echo rubbish > store/catalog.db" : "rm store/writer.lock");
    assert_contains(SHELL("stagedb -C stages --store store build"), "0 imported");
}
END_TEST

START_TEST(a_picture_can_be_both_texture_and_preview) {
    write_project("stages");
    write_text("stages/level.yaml", "preview: stone.png\n");
    BUILD("1 imported");
    SHELL("cmp stages/stone.png " STORE "/previews/* && cmp stages/stone.png " STORE "/textures/*");
}
END_TEST

START_TEST(a_project_file_is_found_from_a_subfolder_however_it_is_spelled) {
    write_text(_i == 0 ? "stages/stagedb.yml" : "stages/StageDB.YAML", "target: godot\n");
    fbx_write_floor("stages/world/a.fbx", 2, 1);
    assert_contains(SHELL("cd stages/world; stagedb build; stagedb show world/a --json"), "godot");
    assert_stages("world/a=world/a.fbx");
}
END_TEST

START_TEST(a_catalog_never_serves_two_frames) {
    fbx_write_floor("stages/a.fbx", 2, 1);
    fbx_write_floor("stages/b.fbx", 2, 2);
    BUILD("2 imported");
    write_text("stages/a.fbx", "broken");
    write_text("stages/stagedb.yaml", "target: [\n");
    build_stages(test_memory);
    assert_stages("a=a.fbx(stale) b=b.fbx(stale)");
    write_text("stages/stagedb.yaml", "target: unreal\n");
    build_stages(test_memory);
    assert_stages("a=a.fbx(stale) b=b.fbx");

    write_text("stages/stagedb.yaml", "target: godot\n");
    assert_contains(BUILD("2 imported 1 removed 1 failed"), "an earlier target");
    assert_stages("b=b.fbx");
}
END_TEST

START_TEST(a_new_target_is_published_all_at_once) {
    fbx_write_floor("stages/quick.fbx", 200, 1);
    fbx_write_floor("stages/slow.fbx", 2, 2);
    BUILD("2 imported");
    write_text("stages/stagedb.yaml", "target: godot\n");
    install_wrapped_importer(
        test_memory, "grep -qa slow.fbx $request && { sleep 1; touch waited; sleep 1000; }");
    test_daemon build = daemon_launch(test_memory, "exec tools/stagedb build stages -j1");
    await_command(test_memory, "test -e waited");
    assert_contains(SHELL("stagedb -C stages show quick --json"), "unreal");
    daemon_stop(&build, SIGTERM);
    assert_stages("quick=quick.fbx");
    assert_contains(SHELL("stagedb -C stages show quick --json"), "godot");
}
END_TEST

static const char *const row_damage[] = {
    "LC_ALL=C sed -i 's/Hold on tight/Hold on tighu/' catalog.db",
    "LC_ALL=C sed -i 's/value AS tag/value AS taf/' catalog.db",
    "sqlite3 catalog.db \"UPDATE stage_titles SET text = 'x'\"",
    "sqlite3 catalog.db 'UPDATE stages SET time_limit = 9'",
    "sqlite3 catalog.db \"UPDATE objects SET role = 'goal'\"",
    "sqlite3 catalog.db 'UPDATE label_counts SET stage_count = 7'",
    "sqlite3 catalog.db 'DELETE FROM ranks WHERE ordering = 2'",
    "sqlite3 catalog.db \"UPDATE course_entries SET stage_id = 'x'\"",
    "sqlite3 catalog.db 'DROP INDEX labels_by_stage'",
};

START_TEST(verify_finds_any_changed_row_or_view) {
    write_project("stages");
    write_text("stages/tour.course.yaml", "stages: [level]\n");
    SHELL("stagedb -C stages pack -o pack; stagedb --store pack verify");
    const char *before = SHELL("stagedb -C stages list --json");
    run_ok(test_memory, "(cd pack; %s); cd " STORE "; %s", row_damage[_i], row_damage[_i]);
    assert_refused("stagedb --store pack verify", "damaged", "pack");
    assert_refused("stagedb --store " STORE " verify", "damaged", STORE "/blobs");
    assert_refused("stagedb --store " STORE " pack -o pack", "damaged", "pack");

    assert_contains(SHELL("stagedb -C stages verify --json"), "\"catalog_was_damaged\": true");
    SHELL("stagedb --store " STORE " verify");
    ck_assert_str_eq(SHELL("stagedb -C stages list --json"), before);
}
END_TEST

/* The first change stands for what 0.1.0 wrote, and the second for damage. */
START_TEST(a_stale_stage_with_several_textures_is_checked_from_the_first_build_on) {
    write_text("stages/a.obj", "mtllib m.mtl\nv 0 0 0\nv 9 0 0\nv 0 0 -9\nv 9 0 -9\n"
                               "usemtl one\nf 1 2 3\nusemtl two\nf 2 4 3\n");
    write_text("stages/m.mtl", "newmtl one\nmap_Kd one.png\nnewmtl two\nmap_Kd two.png\n");
    SHELL("cd stages; cp \"$STAGEDB_SOURCE/examples/stages/quarry-cave.png\" one.png; "
          "(cat one.png; echo more) > two.png; stagedb build; echo nonsense > a.obj");
    SHELL("sqlite3 " STORE "/catalog.db \"UPDATE stages SET digest = 1; DELETE FROM ledger_fact "
          "WHERE name = 'folder path'\"");
    BUILD("1 imported 1 failed");
    assert_stages("a=a.obj(stale)");
    SHELL("stagedb --store " STORE " verify");
    SHELL("sqlite3 " STORE "/catalog.db 'UPDATE stages SET triangle_count = 7'");
    assert_refused("stagedb --store " STORE " verify", "damaged", STORE "/blobs");
}
END_TEST

START_TEST(a_catalog_with_a_history_verifies) {
    write_project("stages");
    write_text("stages/level.mtl", "newmtl Stone\nmap_Kd stone.png\nmap_Ke 1.png\nnorm 2.png\n");
    SHELL("cd stages; for n in 1 2; do (cat stone.png; echo $n) > $n.png; done");
    write_text("stages/other.yaml", "model: level.obj\nname: {de-AT: Eins, ja: 一}\n");
    BUILD("2 imported");
    write_text("stages/other.yaml", "model: level.obj\nname: {fr: Un}\ndifficulty: 2\n");
    assert_contains(SHELL("stagedb -C stages verify; stagedb --store " STORE " verify"),
                    ": 0 damaged\nchecked");
    SHELL("sqlite3 " STORE "/catalog.db 'UPDATE stages SET time_limit = 9'");
    assert_refused("stagedb --store " STORE " verify", "damaged", STORE "/blobs");
}
END_TEST

START_TEST(a_last_good_version_outlasts_a_damaged_catalog) {
    write_project("stages");
    BUILD("1 imported");
    write_text("stages/level.obj", "");
    build_stages(test_memory);
    SHELL("sqlite3 " STORE "/catalog.db 'DROP VIEW v_stages'");
    assert_contains(build_stages(test_memory).errors, "the catalog was damaged");
    assert_stages("level=level.yaml(stale)");
}
END_TEST

#ifndef __SANITIZE_ADDRESS__ /* under which there is no limit */
static const char *const memory_limits[] = {"1 MB", "12 MB", "20 MB"};

START_TEST(an_import_past_its_memory_limit_says_so) {
    fbx_write_floor("stages/a.fbx", 300000, 1);
    SHELL("stagedb build stages; cd stages; stagedb export a -o b.obj; stagedb export a -o c.glb");
    write_text("stages/stagedb.yaml",
               text_format(test_memory, "limits: {import_memory: %s}\n", memory_limits[_i]));
    SHELL("rm -r " STORE);
    text_list errors = lines_of(test_memory, BUILD("3 imported 3 failed"));
    ck_assert_uint_eq(errors.count, 3);
    for (size_t i = 0; i < errors.count; i++) {
        assert_contains(errors.items[i], "`limits.import_memory`");
    }
}
END_TEST

/* The limit leaves room for the file and the picture, but not for the decoder's own copies. */
START_TEST(a_lack_of_memory_is_not_blamed_on_a_texture) {
    write_text("stages/a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 0 1\nvt 0 0\nvt 1 0\nvt 0 1\n"
                               "usemtl m\nf 1/1 3/3 2/2\n");
    write_text("stages/a.mtl", "newmtl m\nmap_Kd a.ppm\n");
    write_text("stages/stagedb.yaml", "limits: {import_memory: 128 MiB}\n");
    SHELL("echo P6 3000 3000 255 > stages/a.ppm; truncate -s +27000000 stages/a.ppm");
    assert_contains(BUILD("1 imported 1 failed"), "`limits.import_memory`");
}
END_TEST
#endif

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, an_output_replaces_only_an_earlier_one, 0, COUNT_OF(writers));
    tcase_add_loop_test(tests, no_output_replaces_a_source_or_a_file_of_a_store, 0,
                        COUNT_OF(harmful_commands));
    tcase_add_loop_test(tests, an_earlier_output_that_has_become_a_source_is_kept, 0, 2);
    tcase_add_loop_test(tests, somebodys_own_folder_is_no_store, 0, COUNT_OF(ways_into_own_folder));
    tcase_add_loop_test(tests, no_link_is_followed_out_of_a_store, 0, COUNT_OF(links));
    tcase_add_test(tests, a_linked_picture_does_not_reach_a_report_or_an_export);
    tcase_add_test(tests, a_store_keeps_to_its_folder_unless_both_are_named);
    tcase_add_loop_test(tests, a_named_store_is_recognised_without_its_catalog_or_its_lock, 0, 2);
    tcase_add_test(tests, a_picture_can_be_both_texture_and_preview);
    tcase_add_loop_test(tests, a_project_file_is_found_from_a_subfolder_however_it_is_spelled, 0,
                        2);
    tcase_add_test(tests, a_catalog_never_serves_two_frames);
    tcase_add_test(tests, a_new_target_is_published_all_at_once);
    tcase_add_loop_test(tests, verify_finds_any_changed_row_or_view, 0, COUNT_OF(row_damage));
    tcase_add_test(tests, a_stale_stage_with_several_textures_is_checked_from_the_first_build_on);
    tcase_add_test(tests, a_catalog_with_a_history_verifies);
    tcase_add_test(tests, a_last_good_version_outlasts_a_damaged_catalog);
#ifndef __SANITIZE_ADDRESS__
    tcase_add_loop_test(tests, an_import_past_its_memory_limit_says_so, 0, COUNT_OF(memory_limits));
    tcase_add_test(tests, a_lack_of_memory_is_not_blamed_on_a_texture);
#endif
}

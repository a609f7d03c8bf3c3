/* A game's way from the folder to the player: courses, hot reload and packs. */
#include <signal.h>
#include <unistd.h>

#include "tests/end_to_end/shorthand.h"
#include "tests/support/catalog_fixture.h"

#define PACK "stagedb -C stages pack "

static void write_stages(void) {
    fbx_write_floor("stages/a.fbx", 2, 1);
    fbx_write_floor("stages/secret/source.fbx", 2, 2);
    write_text("stages/secret/source.yaml", "id: b\nname: {en: Bee, ja: 蜂}\ntags: [x]\n");
    write_text("stages/tour.course.yaml", "name: Tour\nstages: [b]\n");
}

static void expect_refusal(const char *command, const char *message) {
    const char *before = SHELL("ls -A; find out -type f | sort | xargs cksum");
    run_result result = run(test_memory, "%s", command);
    ck_assert_msg(result.status == 1, "%s: status %d", command, result.status);
    assert_contains(result.errors, message);
    ck_assert_str_eq(SHELL("ls -A; find out -type f | sort | xargs cksum"), before);
}

START_TEST(a_pack_stands_alone_and_names_no_source) {
    SHELL(PACK "-o deep/out/ && mv deep/out out && rm -r stages");
    ck_assert_float_eq_tol(floor_height("out", "b"), 2, 1e-4F);
    assert_contains(SHELL("stagedb --store out list --course tour --language ja"), "蜂");
    ck_assert_int_eq(run(test_memory, "grep -r -e secret -e .fbx -e .yaml -e \"$PWD\" out").status,
                     1);
    ck_assert_str_eq(SHELL("ls -A deep"), "");
}
END_TEST

START_TEST(a_pack_holds_the_textures_and_previews_of_its_stages) {
    write_text("stages/c.obj", "mtllib c.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 0 -1\nf 1 2 3\n");
    write_text("stages/c.mtl", "newmtl m\nmap_Kd wood.png\n");
    write_text("stages/wood.png", "the grain");
    SHELL(PACK "-o out");
    ck_assert_str_eq(SHELL("cat out/textures/*"), "the grain");
    SHELL("for folder in blobs previews textures; do for file in " STORE "/$folder/*; do"
          " [ ! -e $file ] || cmp $file out/$folder/${file##*/} || exit 1; done; done");
    SHELL(PACK "-o out --course tour && test ! -e out/textures");
    ck_assert_str_eq(SHELL("stagedb --store out list --count; ls out/blobs | wc -l"), "1\n1\n");
}
END_TEST

START_TEST(any_store_of_a_folder_gives_the_same_bytes) {
    SHELL("cp -r stages elsewhere && stagedb -C elsewhere --store other pack -j 1 -o fresh");
    write_text("stages/0.yaml", "name: {de: Null, fr: Zéro}\nmodel: a.fbx\ntags: [gone]\n");
    SHELL("stagedb build stages && rm stages/0.yaml && " PACK "-o out");
    SHELL("diff -r fresh out");
    SHELL("stagedb --store out pack -o again && diff -r fresh again");
}
END_TEST

START_TEST(a_pack_is_refused_while_anything_in_it_is_wrong) {
    SHELL(PACK "-o out");
    write_text("stages/new.fbx", "no model");
    expect_refusal(PACK "-o out", "new.fbx: error: cannot pack, because this has failed");
    SHELL(PACK "-o out --course tour && rm stages/new.fbx");
    expect_refusal(PACK "-o out --course tuor", "did you mean 'tour'?");

    write_text("stages/tour.course.yaml", "stages: [b, late]\n");
    expect_refusal(PACK "-o out --course tour", "there is no stage 'late'");
    fbx_write_floor("stages/late.fbx", 2, 3);
    SHELL(PACK "-o out --course tour");

    write_text("stages/late.fbx", "no model");
    expect_refusal(PACK "-o out --course tour", "this stage is stale");
    expect_refusal("stagedb --store " STORE " pack -o out", "this stage is stale");
    expect_refusal("cd stages && rm -r ./* && stagedb pack -o ../out", "there are no stages");
}
END_TEST

START_TEST(damage_and_a_full_disk_leave_the_older_pack) {
    SHELL(PACK "-o out");
    expect_refusal("trap '' XFSZ; ulimit -f 100; " PACK "--no-build -o out", "[io-failed]");
    SHELL("for blob in " STORE "/blobs/*; do chmod u+w $blob; echo >> $blob; done");
    expect_refusal(PACK "--no-build -o out", "the file is damaged");
}
END_TEST

START_TEST(only_a_pack_is_ever_replaced) {
    SHELL(PACK "-o out && touch out/blobs/notes.txt");
    expect_refusal(PACK "-o out", "'blobs/notes.txt', which is no part of a pack");
    expect_refusal(PACK "-o stages", "no part of a pack");
    expect_refusal(PACK "-o " STORE, "no part of a pack");
    expect_refusal(PACK "-o stages/a.fbx", "Not a directory");
    SHELL("rm out/blobs/notes.txt && ln -s out link && " PACK "-o link && test -L link");
    write_text("out/catalog.db", "somebody's own");
    expect_refusal(PACK "-o out", "this is not a pack");
}
END_TEST

START_TEST(nothing_builds_into_a_pack) {
    SHELL(PACK "-o out && cp out/catalog.db before.db");
    run_result result = run(test_memory, "stagedb -C stages --store out build");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.errors, "a pack");
    SHELL("cmp out/catalog.db before.db");
}
END_TEST

START_TEST(a_pack_and_a_store_open_for_a_user_who_cannot_write) {
    SHELL(PACK "-o out");
    SHELL("cp \"$STAGEDB_BUILD/stagedb\" . && chmod -R a+rX . && chmod a+x .. && chmod -R a-w "
          "out " STORE);
    const char *other_user =
        geteuid() == 0 ? "setpriv --reuid=65534 --regid=65534 --clear-groups" : "";
    const char *stores[] = {"out", STORE};
    for (size_t i = 0; i < COUNT_OF(stores); i++) {
        run_ok(test_memory, "%s test ! -w %s", other_user, stores[i]);
        assert_contains(
            run_ok(test_memory, "%s ./stagedb --store %s show b", other_user, stores[i]), "Bee");
    }
    SHELL("chmod -R u+w .");
}
END_TEST

static bool starts_over(stagedb_catalog *catalog, stagedb_cursor *seen) {
    stagedb_list *changes = NULL;
    ck_assert_int_eq(stagedb_catalog_poll(catalog, seen, &changes, NULL), STAGEDB_OK);
    const stagedb_change *first = stagedb_list_change(changes, 0);
    bool is_start_over = first != NULL && first->kind == STAGEDB_CHANGE_START_OVER;
    stagedb_list_destroy(changes);
    return is_start_over;
}

START_TEST(a_game_follows_a_replaced_pack_and_keeps_its_stage) {
    SHELL(PACK "-o out");
    stagedb_catalog *catalog = open_catalog("out");
    stagedb_stage *stage = NULL;
    ck_assert_int_eq(stagedb_catalog_open_stage(catalog, "a", NULL, &stage, NULL), STAGEDB_OK);
    stagedb_cursor seen = {0};
    ck_assert(starts_over(catalog, &seen));
    SHELL(PACK "-o out");
    ck_assert(!starts_over(catalog, &seen));
    SHELL("rm stages/a.fbx && " PACK "-o out");
    ck_assert(starts_over(catalog, &seen));
    ck_assert_str_eq(selected_ids(test_memory, catalog, NULL), "b ");
    stagedb_catalog_close(catalog);
    ck_assert_int_eq(stagedb_stage_verify(stage, NULL), STAGEDB_OK);
    stagedb_stage_close(stage);
}
END_TEST

static void await_line(test_daemon *program, const char *line) {
    while (program->unread.size == 0 || strstr(program->unread.bytes, line) == NULL) {
        char chunk[256];
        ssize_t size = read(program->output, chunk, sizeof chunk);
        ck_assert_msg(size > 0, "the menu ended before '%s'", line);
        buffer_append(test_memory, &program->unread, chunk, (size_t)size);
    }
    program->unread = (buffer){0};
}

START_TEST(the_example_menu_reloads_beside_the_daemon) {
    test_daemon watcher = daemon_start(test_memory, "stages");
    test_daemon menu = daemon_launch(
        test_memory,
        "mkfifo keys && exec \"$STAGEDB_BUILD/examples/level_select\" " STORE " <> keys");
    await_line(&menu, "2. Bee");
    SHELL("printf 'BEE\\n1\\n' > keys");
    await_line(&menu, "Playing b, of 2 triangles");
    fbx_write_floor("stages/secret/source.fbx", 8, 2);
    await_line(&menu, "Playing b, of 8 triangles");

    ck_assert_int_eq(daemon_stop(&watcher, SIGTERM), 0);
    fbx_write_floor("stages/secret/source.fbx", 18, 2);
    SHELL("rm -r " STORE " && stagedb build stages");
    await_line(&menu, "Playing b, of 18 triangles");
    daemon_stop(&menu, SIGTERM);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, write_stages, NULL);
    tcase_add_test(tests, a_pack_stands_alone_and_names_no_source);
    tcase_add_test(tests, a_pack_holds_the_textures_and_previews_of_its_stages);
    tcase_add_test(tests, any_store_of_a_folder_gives_the_same_bytes);
    tcase_add_test(tests, a_pack_is_refused_while_anything_in_it_is_wrong);
    tcase_add_test(tests, damage_and_a_full_disk_leave_the_older_pack);
    tcase_add_test(tests, only_a_pack_is_ever_replaced);
    tcase_add_test(tests, nothing_builds_into_a_pack);
    tcase_add_test(tests, a_pack_and_a_store_open_for_a_user_who_cannot_write);
    tcase_add_test(tests, a_game_follows_a_replaced_pack_and_keeps_its_stage);
    tcase_add_test(tests, the_example_menu_reloads_beside_the_daemon);
}

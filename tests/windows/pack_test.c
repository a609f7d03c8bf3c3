/* Packs that Linux made, on Windows: their paths, overlays, and updating them under a game.
 *
 * "base" has lift and quarry, "update" also has spiral, and "dlc" has pinball and quarry, without
 * the files that "base" has. */
#include "base/network_disk.h"
#include "base/program/file.h"
#include "sql/disk.h"
#include "tests/support/catalog_fixture.h"
#include "tests/support/suite.h"

#ifdef _WIN32

#undef OPTIONAL /* the models', which Windows has too */
#include "base/windows_file.h"

#define FORMAT(...) text_format(test_memory, __VA_ARGS__)

static const wchar_t *wide(const char *path) {
    wchar_t *spelled = ARENA_NEW(test_memory, wchar_t, WINDOWS_PATH_SIZE);
    ck_assert(windows_long_path(path, spelled));
    return spelled;
}

typedef void file_visitor(const char *path, const char *twin);

/* Visits each file below `folder`, with its namesake below `twin`, whose folders it makes. */
static void walk(const char *folder, const char *twin, file_visitor *visit) {
    ck_assert_int_eq(folder_create(twin, NULL), STAGEDB_OK);
    WIN32_FIND_DATAA found;
    HANDLE search = FindFirstFileA(FORMAT("%s/*", folder), &found);
    ck_assert(search != INVALID_HANDLE_VALUE);
    do {
        const char *path = FORMAT("%s/%s", folder, found.cFileName);
        const char *namesake = FORMAT("%s/%s", twin, found.cFileName);
        if (!(found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)) {
            visit(path, namesake);
        } else if (found.cFileName[0] != '.') {
            walk(path, namesake, visit);
        }
    } while (FindNextFileA(search, &found));
    FindClose(search);
}

static void copy_file(const char *path, const char *twin) {
    ck_assert_msg(CopyFileW(wide(path), wide(twin), FALSE), "%s: %lu", twin, GetLastError());
}

static void move_file(const char *path, const char *twin) {
    ck_assert_msg(MoveFileExW(wide(path), wide(twin), MOVEFILE_REPLACE_EXISTING), "%s: %lu", twin,
                  GetLastError());
}

static void delete_file(const char *path, const char *twin) {
    (void)twin;
    ck_assert_int_eq(disk_remove(path, NULL), STAGEDB_OK);
}

/* This fails if the file is open or mapped, whatever the sharing mode. Wine would let its folder be
 * renamed even so, and Windows would not. */
static void empty_file(const char *path, const char *twin) {
    (void)twin;
    HANDLE file = CreateFileW(wide(path), GENERIC_WRITE, 0, NULL, TRUNCATE_EXISTING, 0, NULL);
    ck_assert_msg(file != INVALID_HANDLE_VALUE, "%s: %lu", path, GetLastError());
    CloseHandle(file);
}

static void install(const char *pack, const char *folder) {
    walk(FORMAT("../packs/%s", pack), folder, copy_file);
}

static stagedb_stage *open_stage(stagedb_catalog *catalog, const char *id) {
    stagedb_error error;
    stagedb_stage *stage = NULL;
    ck_assert_msg(stagedb_catalog_open_stage(catalog, id, NULL, &stage, &error) == STAGEDB_OK,
                  "%s: %s", error.file, error.message);
    return stage;
}

static void check_and_close(stagedb_stage *stage) {
    ck_assert_int_eq(stagedb_stage_verify(stage, NULL), STAGEDB_OK);
    stagedb_stage_close(stage);
}

static size_t count_changes(stagedb_catalog *catalog, stagedb_cursor *seen) {
    stagedb_list *changes = NULL;
    ck_assert_int_eq(stagedb_catalog_poll(catalog, seen, &changes, NULL), STAGEDB_OK);
    size_t count = stagedb_list_count(changes);
    stagedb_list_destroy(changes);
    return count;
}

static const char *ids(stagedb_catalog *catalog) {
    return selected_ids(test_memory, catalog, NULL);
}

START_TEST(a_pack_opens_by_any_path) {
    const char *deep = ".";
    while (strlen(deep) < 1500) {
        deep = FORMAT("%s/%0100d 螺旋", deep, 0);
        ck_assert_int_eq(folder_create(deep, NULL), STAGEDB_OK);
    }
    char here[MAX_PATH];
    ck_assert(GetCurrentDirectoryA(sizeof here, here));
    const char *paths[] = {
        "Zoë's 100% #1 ステージ 🎱", FORMAT("%s/pack", deep),         ".\\pack\\",
        FORMAT("%s\\pack", here),   FORMAT("\\\\?\\%s\\pack", here),
    };
    install("base", paths[_i]);
    stagedb_catalog *catalog = open_catalog(paths[_i]);
    ck_assert(SetCurrentDirectoryA("../packs"));
    ck_assert_str_eq(ids(catalog), "lift quarry ");
    check_and_close(open_stage(catalog, "quarry"));
    stagedb_catalog_close(catalog);
}
END_TEST

START_TEST(a_bad_path_is_told_why) {
    install("base", "pack");
    HANDLE updater = CreateFileA("pack/catalog.db", GENERIC_WRITE, 0, NULL, OPEN_EXISTING, 0, NULL);
    const struct {
        const char *path;
        stagedb_status status;
        const char *cause;
    } cases[] = {
        {"nowhere", STAGEDB_ERROR_NOT_FOUND, "no such file"},
        {"pack/blobs", STAGEDB_ERROR_NOT_FOUND, "there is no catalog here"},
        {"Zo\xeb", STAGEDB_ERROR_ARGUMENT, "not UTF-8"},
        {FORMAT("%05000d", 0), STAGEDB_ERROR_IO, "too long"},
        {"pack", STAGEDB_ERROR_IO, "another program has it open"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stagedb_error error;
        stagedb_catalog *catalog = NULL;
        ck_assert_int_eq(stagedb_catalog_open(cases[i].path, NULL, &catalog, &error),
                         cases[i].status);
        assert_contains(error.message, cases[i].cause);
    }
    CloseHandle(updater);
}
END_TEST

static void rename_the_folder(void) {
    ck_assert(MoveFileA("pack", "old") && MoveFileA("new", "pack"));
}

static void rename_each_file(void) {
    walk("new", "pack", move_file);
}

static void copy_each_file(void) {
    walk("new", "pack", copy_file);
}

static void delete_and_copy(void) {
    walk("pack", "pack", delete_file);
    copy_each_file();
}

static void (*const updates[])(void) = {rename_the_folder, rename_each_file, copy_each_file,
                                        delete_and_copy};

START_TEST(a_game_follows_a_pack_that_is_replaced) {
    install("base", "pack");
    install("update", "new");
    stagedb_catalog *catalog = open_catalog("pack");
    stagedb_stage *playing = open_stage(catalog, "lift");
    stagedb_cursor seen = {0};
    ck_assert_uint_eq(count_changes(catalog, &seen), 1);
    ck_assert_uint_eq(count_changes(catalog, &seen), 0);
    updates[_i]();
    ck_assert_uint_eq(count_changes(catalog, &seen), 1);
    ck_assert_uint_eq(count_changes(catalog, &seen), 0);
    ck_assert_str_eq(ids(catalog), "lift quarry spiral ");
    check_and_close(open_stage(catalog, "spiral"));
    check_and_close(playing);
    stagedb_catalog_close(catalog);
}
END_TEST

START_TEST(a_game_holds_no_file_and_outlives_its_pack) {
    install("base", "pack");
    stagedb_catalog *catalog = open_catalog("pack");
    stagedb_stage *playing = open_stage(catalog, "lift");
    walk("pack", "pack", empty_file);
    walk("pack", "pack", delete_file);
    ck_assert_str_eq(ids(catalog), "lift quarry ");
    check_and_close(playing);
    stagedb_catalog_close(catalog);
}
END_TEST

START_TEST(overlays_are_one_catalog_and_each_is_followed) {
    const char *overlays[] = {"追加", "damaged", "mod"};
    install("base", "pack");
    install("dlc", "追加");
    install("dlc", "mod");
    install("update", "damaged");
    walk("damaged/blobs", "damaged/blobs", empty_file);
    stagedb_catalog_options options = STAGEDB_CATALOG_OPTIONS_INIT;
    options.overlays = overlays;
    options.overlay_count = COUNT_OF(overlays);
    stagedb_catalog *catalog = NULL;
    ck_assert_int_eq(stagedb_catalog_open("pack", &options, &catalog, NULL), STAGEDB_OK);
    ck_assert_str_eq(ids(catalog), "lift pinball quarry ");
    ck_assert_int_eq(stagedb_catalog_pack(catalog, 1)->error.status, STAGEDB_OK);
    ck_assert_int_eq(stagedb_catalog_pack(catalog, 2)->error.status, STAGEDB_ERROR_DAMAGED);
    ck_assert(text_ends_with(stagedb_catalog_pack(catalog, 1)->path, "/追加"));
    check_and_close(open_stage(catalog, "quarry"));

    stagedb_cursor seen = {0};
    ck_assert_uint_eq(count_changes(catalog, &seen), 1);
    ck_assert_uint_eq(count_changes(catalog, &seen), 0);
    walk("mod", "mod", empty_file);
    install("update", "mod");
    ck_assert_uint_eq(count_changes(catalog, &seen), 1);
    ck_assert_str_eq(ids(catalog), "lift pinball quarry spiral ");
    check_and_close(open_stage(catalog, "spiral"));
    stagedb_catalog_close(catalog);
}
END_TEST

static void put(database *db, const char *id) {
    stage_content stage = plain_stage(test_memory, id, id);
    ck_assert_int_eq(stage_put(db, &stage), PUT_ADDED);
}

/* As the daemon keeps a store on a Windows drive, from WSL. */
static database *open_store_without_log(void) {
    database *db = open_catalog_writer("store");
    database_run(db, SQL("PRAGMA journal_mode = DELETE"));
    put(db, "a");
    return db;
}

START_TEST(a_store_without_a_log_is_followed_commit_by_commit) {
    database *db = open_store_without_log();
    stagedb_catalog *catalog = open_catalog("store");
    stagedb_cursor seen = {0};
    count_changes(catalog, &seen);
    database_begin(db);
    put(db, "b");
    put(db, "c");
    ck_assert_uint_eq(count_changes(catalog, &seen), 0);
    commit_or_give_up(db);
    ck_assert_uint_eq(count_changes(catalog, &seen), 2);
    ck_assert_str_eq(ids(catalog), "a b c ");
    stagedb_catalog_close(catalog);
    database_close(db);
}
END_TEST

START_TEST(the_journal_of_a_writer_whose_locks_do_not_show_is_left_alone) {
    database *db = open_store_without_log();
    stagedb_catalog *catalog = open_catalog("store");
    stagedb_cursor seen = {0};
    count_changes(catalog, &seen);
    /* Without flushing, a journal is whole from its first write. */
    database_run(db, SQL("PRAGMA synchronous = OFF"));
    database_begin(db);
    put(db, "b");
    buffer journal = read_bytes(test_memory, "store/catalog.db-journal");
    commit_or_give_up(db);
    database_close(db);

    write_bytes("store/catalog.db-journal", journal.bytes, journal.size);
    ck_assert_uint_eq(count_changes(catalog, &seen), 0);
    delete_file("store/catalog.db-journal", NULL);
    ck_assert_uint_eq(count_changes(catalog, &seen), 1);
    ck_assert_str_eq(ids(catalog), "a b ");
    stagedb_catalog_close(catalog);
}
END_TEST

START_TEST(a_share_is_told_from_a_drive) {
    ck_assert(wcscmp(wide("//wsl$/Debian/x"), L"\\\\?\\UNC\\wsl$\\Debian\\x") == 0);
    ck_assert_ptr_nonnull(disk_network_name("\\\\wsl$\\Debian\\x"));
    ck_assert_ptr_null(disk_network_name("C:\\x"));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_pack_opens_by_any_path, 0, 5);
    tcase_add_test(tests, a_bad_path_is_told_why);
    tcase_add_loop_test(tests, a_game_follows_a_pack_that_is_replaced, 0, COUNT_OF(updates));
    tcase_add_test(tests, a_game_holds_no_file_and_outlives_its_pack);
    tcase_add_test(tests, overlays_are_one_catalog_and_each_is_followed);
    tcase_add_test(tests, a_store_without_a_log_is_followed_commit_by_commit);
    tcase_add_test(tests, the_journal_of_a_writer_whose_locks_do_not_show_is_left_alone);
    tcase_add_test(tests, a_share_is_told_from_a_drive);
}

#endif

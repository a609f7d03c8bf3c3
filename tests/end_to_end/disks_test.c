/* Stores and packs where SQLite alone would not do: at long paths, and on network disks. */
#include <linux/magic.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <stagedb/stagedb.h>

#include "base/program/path.h"
#include "tests/end_to_end/shorthand.h"

#define PRELOADING "ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD="
#define ON_NETWORK PRELOADING "\"$STAGEDB_BUILD/tests/network.so\" "

/* A new folder whose absolute path has that many bytes. */
static const char *deep_folder(size_t length) {
    const char *path = path_real(test_memory, ".");
    while (strlen(path) < length) {
        size_t left = length - strlen(path) - 1;
        path = text_format(test_memory, "%s/%0*d", path, left > 200 ? 100 : (int)left, 0);
    }
    run_ok(test_memory, "mkdir -p %s", path);
    return path;
}

/* The short ones put a store's or a pack's files on either side of SQLite's 504 bytes. */
static const size_t lengths[] = {470, 480, 486, 492, 500, 3000};

START_TEST(a_store_and_a_pack_work_at_a_long_path) {
    ck_assert_int_eq(chdir(deep_folder(lengths[_i])), 0);
    fbx_write_floor("stages/a.fbx", 2, 1);
    BUILD("1 imported");
    assert_stages("a=a.fbx");
    SHELL("stagedb -C stages pack -o pack && stagedb verify --store pack");
    ck_assert_float_eq(floor_height("pack", "a"), 1);
    assert_contains(run(test_memory, "stagedb list --store stages").errors, "there is no catalog");
}
END_TEST

static size_t stage_count(stagedb_catalog *catalog) {
    stagedb_list *all = NULL;
    ck_assert_int_eq(stagedb_catalog_select(catalog, NULL, &all, NULL), STAGEDB_OK);
    size_t count = stagedb_list_count(all);
    stagedb_list_destroy(all);
    return count;
}

START_TEST(a_game_follows_a_store_that_is_replaced_at_a_long_path) {
    ck_assert_int_eq(chdir(deep_folder(1000)), 0);
    fbx_write_floor("stages/a.fbx", 2, 1);
    BUILD("1 imported");
    stagedb_catalog *catalog = NULL;
    ck_assert_int_eq(stagedb_catalog_open(STORE, NULL, &catalog, NULL), STAGEDB_OK);
    fbx_write_floor("stages/b.fbx", 2, 2);
    build_stages(test_memory);
    ck_assert_uint_eq(stage_count(catalog), 2);
    SHELL("mv " STORE " earlier; rm stages/a.fbx; stagedb build stages");
    ck_assert_uint_eq(stage_count(catalog), 1);
    stagedb_catalog_close(catalog);
}
END_TEST

static bool is_on_network;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
int statfs(const char *path, struct statfs *facts) {
    int result = (int)syscall(SYS_statfs, path, facts);
    facts->f_type = is_on_network ? NFS_SUPER_MAGIC : facts->f_type;
    return result;
}

/* Emptying a file takes a mapping's pages away, as another machine's deleting it does. */
START_TEST(an_open_stage_outlasts_its_blob_on_a_network_disk) {
    fbx_write_floor("stages/a.fbx", 2000, 1);
    SHELL("stagedb build stages; cp " STORE "/blobs/* a.stage");
    is_on_network = true;
    stagedb_stage *stage = NULL;
    ck_assert_int_eq(stagedb_stage_open("a.stage", NULL, &stage, NULL), STAGEDB_OK);
    is_on_network = false;
    ck_assert_int_eq(truncate("a.stage", 0), 0);
    ck_assert_int_eq(stagedb_stage_verify(stage, NULL), STAGEDB_OK);
    stagedb_stage_close(stage);
}
END_TEST

START_TEST(an_error_at_a_long_path_names_the_file) {
    const char *store = deep_folder(1000);
    write_text(path_join(test_memory, store, "catalog.db"), "no database");
    assert_contains(run(test_memory, "stagedb list --store %s", store).errors,
                    "0/catalog.db: error: the database is damaged");
}
END_TEST

START_TEST(a_path_is_never_taken_for_a_uri) {
    fbx_write_floor("stages/a.fbx", 2, 1);
    SHELL("stagedb build stages --store 'file:a?b' && stagedb pack --store 'file:a?b' -o file:p");
    assert_contains(SHELL("stagedb sql --store file:p 'SELECT 1 + count(*) FROM v_stages'"), "2");
}
END_TEST

static void assert_has_no_log(void) {
    ck_assert_str_eq(SHELL("sqlite3 -readonly " STORE "/catalog.db 'PRAGMA journal_mode'; "
                           "cd " STORE "; ls catalog.db*"),
                     "delete\ncatalog.db\n");
}

START_TEST(a_store_on_a_network_disk_needs_no_shared_memory) {
    fbx_write_floor("stages/a.fbx", 2, 1);
    test_daemon daemon = daemon_launch(test_memory, ON_NETWORK "exec stagedb watch --json stages");
    daemon_await(&daemon, "ready");
    stagedb_catalog *catalog = NULL;
    ck_assert_int_eq(stagedb_catalog_open(STORE, NULL, &catalog, NULL), STAGEDB_OK);
    fbx_write_floor("stages/b.fbx", 2, 2);
    daemon_expect(&daemon, "added b");
    ck_assert_uint_eq(stage_count(catalog), 2);
    stagedb_catalog_close(catalog);
    SHELL(ON_NETWORK "stagedb -C stages pack -o pack");
    SHELL(ON_NETWORK "stagedb verify --store pack");
    ck_assert_int_eq(daemon_stop(&daemon, SIGTERM), 0);
    assert_has_no_log();
}
END_TEST

START_TEST(a_log_is_not_read_over_a_network_and_a_build_there_ends_it_for_good) {
    fbx_write_floor("stages/a.fbx", 2, 1);
    BUILD("1 imported");
    run_result refusal = run(test_memory, ON_NETWORK "stagedb list stages");
    ck_assert_int_eq(refusal.status, 1);
    assert_contains(refusal.errors, "network disk (NFS); build it once from this machine");

    SHELL(ON_NETWORK "stagedb build stages");
    assert_contains(SHELL(ON_NETWORK "stagedb list stages --json"), "a.fbx");
    BUILD("1 unchanged");
    assert_has_no_log();
}
END_TEST

/* Pages that spill from a small cache are in the file before their commit. */
static void kill_a_writer_in_a_commit(void) {
    fbx_write_floor("stages/a.fbx", 2, 1);
    SHELL(ON_NETWORK "stagedb build stages");
    run(test_memory, "sqlite3 " STORE "/catalog.db 'PRAGMA cache_size = 1' BEGIN "
                     "'DELETE FROM stages' 'CREATE TABLE t AS SELECT zeroblob(900000)' "
                     "'.system kill -9 $PPID'");
    SHELL("test -s " STORE "/catalog.db-journal");
}

START_TEST(a_reader_gets_the_last_whole_state_after_a_kill_in_a_commit) {
    kill_a_writer_in_a_commit();
    SHELL("chmod a-w " STORE "/catalog.db");
    assert_contains(run(test_memory, "%s stagedb list stages", without_privileges()).errors,
                    "a write to it was cut short");
    SHELL("chmod u+w " STORE "/catalog.db");
    assert_stages("a=a.fbx");
}
END_TEST

/* The record is in "Database File Format", section 3: a page number, the name, its length, the sum
 * of its bytes, and the journal's magic number. */
START_TEST(a_journal_that_names_another_file_does_not_get_it_deleted) {
    static const char record[] = "\0\4\0\1"
                                 "a\0\0\0\1\0\0\0a\xd9\xd5\x05\xf9\x20\xa1\x63\xd7";
    kill_a_writer_in_a_commit();
    buffer journal = read_bytes(test_memory, STORE "/catalog.db-journal");
    buffer_append(test_memory, &journal, record, sizeof record - 1);
    write_bytes(STORE "/catalog.db-journal", journal.bytes, journal.size);
    write_text("a", "the user's own");
    run(test_memory, "stagedb list stages; stagedb build stages");
    ck_assert_str_eq(SHELL("cat a"), "the user's own");
    assert_stages("a=a.fbx");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, an_open_stage_outlasts_its_blob_on_a_network_disk);
    tcase_add_loop_test(tests, a_store_and_a_pack_work_at_a_long_path, 0, COUNT_OF(lengths));
    tcase_add_test(tests, a_game_follows_a_store_that_is_replaced_at_a_long_path);
    tcase_add_test(tests, an_error_at_a_long_path_names_the_file);
    tcase_add_test(tests, a_path_is_never_taken_for_a_uri);
    tcase_add_test(tests, a_store_on_a_network_disk_needs_no_shared_memory);
    tcase_add_test(tests, a_log_is_not_read_over_a_network_and_a_build_there_ends_it_for_good);
    tcase_add_test(tests, a_reader_gets_the_last_whole_state_after_a_kill_in_a_commit);
    tcase_add_test(tests, a_journal_that_names_another_file_does_not_get_it_deleted);
}

/* Arenas, chores, text, maps, paths, references and sized structs. */
#include <pthread.h>
#include <unistd.h>

#include <stagedb/stagedb.h>

#include "base/chore.h"
#include "base/program/map.h"
#include "base/program/path.h"
#include "base/program/reference.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

START_TEST(an_arena_refuses_a_size_that_overflows) {
    ck_assert_ptr_null(arena_try_allocate(test_memory, SIZE_MAX / 4, 8));
}
END_TEST

/* Later rounds get the pages that earlier ones have written. */
START_TEST(an_arena_gives_zeros_within_and_beyond_what_it_expects) {
    static const char zeros[100000];
    for (int round = 0; round < 3; round++) {
        arena memory = {0};
        arena_expect(&memory, 15, sizeof zeros);
        for (int i = 0; i < 50; i++) {
            char *piece = arena_try_allocate(&memory, 1, sizeof zeros);
            ck_assert(memcmp(piece, zeros, sizeof zeros) == 0);
            memset(piece, 1, sizeof zeros);
        }
        arena_release(&memory);
    }
}
END_TEST

static chore shared_job = CHORE_DUE;

static void *finish_slowly(void *unused) {
    usleep(5000);
    chore_finish(&shared_job);
    return unused;
}

START_TEST(a_chore_is_claimed_once_and_others_wait_for_it) {
    ck_assert(chore_claim(&shared_job));
    pthread_t worker;
    ck_assert_int_eq(pthread_create(&worker, NULL, finish_slowly, NULL), 0);
    ck_assert(!chore_claim(&shared_job));
    ck_assert(chore_is_done(&shared_job));
    pthread_join(worker, NULL);
}
END_TEST

START_TEST(a_map_keeps_values_and_their_order_as_it_grows) {
    map table = {0};
    for (int i = 0; i < 1000; i++) {
        char *key = text_format(test_memory, "key %d", i);
        ck_assert(map_put(test_memory, &table, key, key));
    }
    ck_assert(!map_put(test_memory, &table, "key 7", NULL));
    ck_assert(map_contains(&table, "key 7"));
    ck_assert(!map_contains(&table, "key 1000"));
    ck_assert_str_eq(map_get(&table, "key 999"), "key 999");
    ck_assert_str_eq(table.entries.items[500].key, "key 500");
}
END_TEST

START_TEST(a_map_takes_any_bytes_as_a_key_and_keeps_its_own_copy) {
    map table = {0};
    for (int64_t id = 0; id < 1000; id++) {
        ck_assert(map_put_key(test_memory, &table, MAP_KEY(id), &table));
        ck_assert(map_put_key(test_memory, &table, MAP_KEY_NAMED(id, "named"), test_memory));
    }
    int64_t zero = 0;
    int32_t shorter_zero = 0;
    ck_assert_ptr_eq(map_get_key(&table, MAP_KEY(zero)), &table);
    ck_assert_ptr_eq(map_get_key(&table, MAP_KEY_NAMED(zero, "named")), test_memory);
    ck_assert_ptr_null(map_find_key(&table, MAP_KEY(shorter_zero)));
    ck_assert(!map_contains(&table, "named"));
    ck_assert(!map_put_key(test_memory, &table, MAP_KEY(zero), NULL));
}
END_TEST

START_TEST(control_characters_and_stray_bytes_are_spelled_out) {
    ck_assert_str_eq(text_printable(test_memory, "塔\x1b[2J\n\xff\xc2\x9b"),
                     "塔\\x1b[2J\\x0a\\xff\\u009b");
    ck_assert_str_eq(text_repair(test_memory, "caf\xe9 \xc0\x80"), "caf\uFFFD \uFFFD\uFFFD");
}
END_TEST

START_TEST(slips_get_a_suggestion_and_other_words_do_not) {
    const char *keys[] = {"name", "difficulty", "tags"};
    ck_assert_str_eq(text_did_you_mean(test_memory, "dificulty", keys, 3),
                     "; did you mean 'difficulty'?");
    ck_assert_str_eq(text_did_you_mean(test_memory, "NMAE", keys, 3), "; did you mean 'name'?");
    ck_assert_str_eq(text_did_you_mean(test_memory, "music", keys, 3), "");

    const char *ids[] = {"world1/big-meadow", "world1/meadow"};
    ck_assert_str_eq(text_did_you_mean(test_memory, "meadow", ids, 2),
                     "; did you mean 'world1/meadow'?");
}
END_TEST

START_TEST(a_path_is_below_whole_folder_names_only) {
    ck_assert_str_eq(path_below("a/b", "a/b/c"), "c");
    ck_assert_str_eq(path_below("", "a"), "a");
    ck_assert_ptr_null(path_below("a/b", "a/bc"));
}
END_TEST

START_TEST(references_are_read_as_on_windows_and_stay_inside) {
    write_text("root/Textures/Wood.PNG", "");
    write_text("root/.hidden/a.png", "");
    write_text("secret", "");
    ck_assert_int_eq(symlink("../secret", "root/link"), 0);
    const char *root = path_real(test_memory, "root");

    reference found = reference_resolve(test_memory, root, "world", "..\\textures\\wood.png");
    ck_assert_int_eq(found.state, REFERENCE_FOUND);
    ck_assert_str_eq(found.path, "Textures/Wood.PNG");
    ck_assert_int_eq(reference_resolve(test_memory, root, "", "a.png").state, REFERENCE_MISSING);

    const char *outside[] = {"../secret", "link", "/etc/hostname", "C:\\a.png", ".hidden/a.png"};
    for (size_t i = 0; i < COUNT_OF(outside); i++) {
        ck_assert_int_eq(reference_resolve(test_memory, root, "", outside[i]).state,
                         REFERENCE_OUTSIDE);
    }
}
END_TEST

#define ASSERT_ENDS_WITH(type, last)                                                               \
    ck_assert_uint_eq(offsetof(type, last) + sizeof((type){0}.last), sizeof(type))

/* base/options.h says why. */
START_TEST(no_sized_struct_ends_in_padding) {
    ASSERT_ENDS_WITH(stagedb_catalog_options, overlay_count);
    ASSERT_ENDS_WITH(stagedb_stage_options, mesh_style);
    ASSERT_ENDS_WITH(stagedb_pose_options, allocator);
    ASSERT_ENDS_WITH(stagedb_simulation_options, physics_version);
    ASSERT_ENDS_WITH(stagedb_ball_options, jump);
    ASSERT_ENDS_WITH(stagedb_interest_options, allocator);
    ASSERT_ENDS_WITH(stagedb_replay_options, allocator);
    ASSERT_ENDS_WITH(stagedb_query, limit);
    ASSERT_ENDS_WITH(stagedb_filter, ignored);
    ASSERT_ENDS_WITH(stagedb_replay_rules, allowed_moves);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, no_sized_struct_ends_in_padding);
    tcase_add_test(tests, an_arena_refuses_a_size_that_overflows);
    tcase_add_test(tests, an_arena_gives_zeros_within_and_beyond_what_it_expects);
    tcase_add_test(tests, a_chore_is_claimed_once_and_others_wait_for_it);
    tcase_add_test(tests, a_map_keeps_values_and_their_order_as_it_grows);
    tcase_add_test(tests, a_map_takes_any_bytes_as_a_key_and_keeps_its_own_copy);
    tcase_add_test(tests, control_characters_and_stray_bytes_are_spelled_out);
    tcase_add_test(tests, slips_get_a_suggestion_and_other_words_do_not);
    tcase_add_test(tests, a_path_is_below_whole_folder_names_only);
    tcase_add_test(tests, references_are_read_as_on_windows_and_stay_inside);
}

/* Runs the one suite that it is linked with. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/program/file.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

/* Only a hang should reach this, even under a sanitizer on a busy machine. */
enum {
    TIMEOUT_SECONDS = 300,
};

static arena memory;
arena *test_memory = &memory;
static const char *suite_folder;

static void enter_empty_folder(void) {
    char *folder = text_format(&memory, "%s/XXXXXX", suite_folder);
    ck_assert_ptr_nonnull(mkdtemp(folder));
    ck_assert_int_eq(chdir(folder), 0);
}

static void release_memory(void) {
    arena_release(&memory);
}

int main(void) {
    static arena lasting;
    suite_folder = scratch_folder_create(&lasting);

    TCase *tests = tcase_create("tests");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tests, enter_empty_folder, release_memory);
    add_tests(tests);
    Suite *suite = suite_create(program_invocation_short_name);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    folder_remove(suite_folder, NULL);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

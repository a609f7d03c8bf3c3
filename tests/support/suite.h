/* What each test file gives the runner. */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <check.h>

#include "base/program/memory.h"

/* Defined by each NAME_test.c. Every test runs in a process and an empty folder of its own. */
void add_tests(TCase *tests);

/* Freed when the test ends. */
extern arena *test_memory;

#define assert_contains(text, part)                                                                \
    ck_assert_msg(strstr(text, part) != NULL, "expected \"%s\" in: %.2000s", part, text)
#define assert_lacks(text, part)                                                                   \
    ck_assert_msg(strstr(text, part) == NULL, "unexpected \"%s\" in: %.2000s", part, text)

#endif

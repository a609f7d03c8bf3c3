/* Short forms for the tests that work on a folder named "stages". */
#ifndef TESTS_END_TO_END_SHORTHAND_H
#define TESTS_END_TO_END_SHORTHAND_H

#include "tests/support/building.h"
#include "tests/support/daemon.h"
#include "tests/support/suite.h"

/* With one more byte, this is a whole picture. */
#define GREY_PIXEL "P5 1 1 255 "

#define STORE "stages/.stagedb"
#define SHELL(command) run_ok(test_memory, "%s", command)
#define BUILD(counts) build_expecting(test_memory, counts)
#define assert_stages(expected) ck_assert_str_eq(stages_in(test_memory, STORE), expected)

/* Without any store that a build has left among them. */
#define COPY_EXAMPLES(to) SHELL("mkdir " to " && cp -r \"$STAGEDB_SOURCE\"/examples/stages/* " to)

#endif

/* The options by which commands filter stages. */
#ifndef CLI_QUERY_OPTIONS_H
#define CLI_QUERY_OPTIONS_H

#include "cli/catalog.h"

enum {
    FILTER_OPTION_COUNT = 9,
};

extern const option filter_options[FILTER_OPTION_COUNT];

/* clang-format off */
#define LANGUAGE_OPTION {"language", OPTION_TEXT, "CODE",                                          \
    .help = "give names and descriptions in this language, such as ja or pt-BR"}
/* clang-format on */

typedef stagedb_status query_action(const invocation *call, stagedb_catalog *catalog,
                                    stagedb_query *filters, stagedb_error *error);

/* Reads the filter options, opens the catalog and calls `action`. */
exit_status command_run_query(const invocation *call, query_action *action);

#endif

/* stagedb list */
#include <float.h>
#include <inttypes.h>
#include <stdio.h>

#include "cli/query_options.h"
#include "cli/table.h"

static const option options[] = {
    {"sort", OPTION_CHOICE, "id|name|difficulty",
     .help = "the order (default: a course's own, else by id)"},
    {"reverse", OPTION_FLAG, .help = "turn the order round"},
    LANGUAGE_OPTION,
    {"limit", OPTION_INTEGER, "N", .help = "list at most N stages", .maximum = FLT_MAX},
    {"offset", OPTION_INTEGER, "N", .help = "skip the first N stages", .maximum = FLT_MAX},
    {"count", OPTION_FLAG, .help = "give only the number of stages that pass the filters"},
};

static void print_json(const stagedb_list *entries) {
    json_t *array = json_array();
    for (size_t i = 0; i < stagedb_list_count(entries); i++) {
        json_array_append_new(array, json_entry(stagedb_list_entry(entries, i)));
    }
    json_print(array);
}

static void print_table(arena *memory, const stagedb_list *entries) {
    static const table_column columns[] = {
        {"ID", false},     {"NAME", false},     {"WORLD", false}, {"DIFFICULTY", true},
        {"OBJECTS", true}, {"TRIANGLES", true}, {"STATE", false}, {"TAGS", false},
    };
    table rows = table_start(memory, columns, COUNT_OF(columns));
    for (size_t i = 0; i < stagedb_list_count(entries); i++) {
        const stagedb_entry *entry = stagedb_list_entry(entries, i);
        table_add(&rows, "%s", entry->id);
        table_add(&rows, "%s", entry->name);
        table_add(&rows, "%s", entry->world != NULL ? entry->world : "-");
        if (entry->difficulty == STAGEDB_NO_DIFFICULTY) {
            table_add(&rows, "-");
        } else {
            table_add(&rows, "%" PRId32, entry->difficulty);
        }
        table_add(&rows, "%" PRIu32, entry->object_count);
        table_add(&rows, "%" PRIu64, entry->triangle_count);
        table_add(&rows, "%s", entry_state(entry));
        table_add(&rows, "%s", text_join(memory, entry->tags, entry->tag_count));
    }
    table_print(&rows);
}

static stagedb_status print_stages(const invocation *call, stagedb_catalog *catalog,
                                   stagedb_query *filters, stagedb_error *error) {
    static const stagedb_sort sorts[] = {STAGEDB_SORT_ID, STAGEDB_SORT_NAME,
                                         STAGEDB_SORT_DIFFICULTY};
    if (option_given(call, "sort")) {
        filters->sort = sorts[option_integer(call, "sort", 0)];
    }
    filters->reverse = option_given(call, "reverse");
    filters->language = option_text(call, "language", NULL);
    filters->limit = (size_t)option_integer(call, "limit", INT64_MAX);
    filters->offset = (size_t)option_integer(call, "offset", 0);
    stagedb_list *entries = NULL;
    stagedb_status status = stagedb_catalog_select(catalog, filters, &entries, error);
    if (status == STAGEDB_OK && call->json) {
        print_json(entries);
    } else if (status == STAGEDB_OK) {
        print_table(call->memory, entries);
    }
    stagedb_list_destroy(entries);
    return status;
}

/* A bare number is JSON too. */
static stagedb_status print_count(const invocation *call, stagedb_catalog *catalog,
                                  stagedb_query *filters, stagedb_error *error) {
    (void)call;
    size_t count = 0;
    stagedb_status status = stagedb_catalog_count(catalog, filters, &count, error);
    if (status == STAGEDB_OK) {
        printf("%zu\n", count);
    }
    return status;
}

static exit_status run_list(const invocation *call) {
    return command_run_query(call, option_given(call, "count") ? print_count : print_stages);
}

const command list_command = {
    .name = "list",
    .summary = "list the stages that pass some filters",
    .description = "It reads only the catalog, as of the last build, and opens no blob.",
    .operands = "[FOLDER]",
    .options = OPTIONS(options),
    .shared_options = OPTIONS(filter_options),
    .run = run_list,
};

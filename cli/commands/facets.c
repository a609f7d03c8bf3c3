/* stagedb facets */
#include "cli/query_options.h"
#include "cli/table.h"

static const struct {
    const char *singular, *plural;
} kinds[] = {
    [STAGEDB_FACET_TAG] = {"tag", "tags"},
    [STAGEDB_FACET_WORLD] = {"world", "worlds"},
    [STAGEDB_FACET_AUTHOR] = {"author", "authors"},
};

static void print_json(stagedb_list *const *lists) {
    json_t *menus = json_object();
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        json_t *menu = json_array();
        for (size_t i = 0; i < stagedb_list_count(lists[kind]); i++) {
            const stagedb_facet *facet = stagedb_list_facet(lists[kind], i);
            json_array_append_new(menu, json_pack("{so sI}", "value", json_text(facet->value),
                                                  "stage_count", (json_int_t)facet->stage_count));
        }
        json_object_set_new(menus, kinds[kind].plural, menu);
    }
    json_print(menus);
}

static void print_table(arena *memory, stagedb_list *const *lists) {
    static const table_column columns[] = {{"KIND", false}, {"VALUE", false}, {"STAGES", true}};
    table rows = table_start(memory, columns, COUNT_OF(columns));
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        for (size_t i = 0; i < stagedb_list_count(lists[kind]); i++) {
            const stagedb_facet *facet = stagedb_list_facet(lists[kind], i);
            table_add(&rows, "%s", kinds[kind].singular);
            table_add(&rows, "%s", facet->value);
            table_add(&rows, "%zu", facet->stage_count);
        }
    }
    table_print(&rows);
}

static stagedb_status print_facets(const invocation *call, stagedb_catalog *catalog,
                                   stagedb_query *filters, stagedb_error *error) {
    stagedb_list *lists[COUNT_OF(kinds)] = {NULL};
    stagedb_status status = STAGEDB_OK;
    for (size_t i = 0; i < COUNT_OF(kinds) && status == STAGEDB_OK; i++) {
        status = stagedb_catalog_facets(catalog, (stagedb_facet_kind)i, filters, &lists[i], error);
    }
    if (status == STAGEDB_OK && call->json) {
        print_json(lists);
    } else if (status == STAGEDB_OK) {
        print_table(call->memory, lists);
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        stagedb_list_destroy(lists[i]);
    }
    return status;
}

static exit_status run_facets(const invocation *call) {
    return command_run_query(call, print_facets);
}

const command facets_command = {
    .name = "facets",
    .summary = "list the tags, worlds and authors in use, with their counts",
    .description = "With filters, it counts only the stages that pass them.",
    .shared_options = OPTIONS(filter_options),
    .run = run_facets,
};

/* Selecting, counting and opening stages. */

#include "models/catalog/plan.h"
#include "models/details.h"
#include "models/index.h"
#include "models/stage.h"

static const char *absolute_path(const stagedb_catalog *catalog, const char *file, arena *memory) {
    const layer_stack *layers = &catalog->layers;
    return layers->count > 1
               ? file
               : index_text(catalog->db, memory, layers->items[0].pack.path, "/", file);
}

static stagedb_entry make_entry(stagedb_catalog *catalog, const stage_row *row, const char *pack,
                                const language_tag *language, arena *memory) {
    database *db = catalog->db;
    stage_details details = details_unpack(db, row->details, memory);
    if (details.par.replay != NULL &&
        layer_of_stage(&catalog->layers, row->key) == catalog->layers.items) {
        details.par.replay = index_text(db, memory, pack, "/", details.par.replay);
    }
    return (stagedb_entry){
        .id = row->id,
        .name = translations_choose(details.titles.names, language, row->id),
        .description = translations_choose(details.titles.descriptions, language, ""),
        .world = row->world,
        .difficulty = row->difficulty,
        .time_limit = row->time_limit,
        .tags = details.tags.items,
        .tag_count = details.tags.count,
        .authors = details.authors.items,
        .author_count = details.authors.count,
        .properties = details.properties,
        .property_count = details.property_count,
        .object_count = row->object_count,
        .triangle_count = row->triangle_count,
        .gameplay_hash = row->gameplay_hash,
        .blob = absolute_path(catalog, row->blob, memory),
        .preview = row->preview != NULL ? absolute_path(catalog, row->preview, memory) : NULL,
        .path = row->path,
        .is_stale = row->is_stale,
        .pack = pack,
        .par_time = details.par.time,
        .par_replay = details.par.replay,
    };
}

static void fill_list(stagedb_catalog *catalog, const stage_row *rows, size_t count,
                      const stagedb_query *asked, stagedb_list *list) {
    language_tag language = language_normalize(asked->language);
    stagedb_entry *entries = database_allocate(catalog->db, &list->memory, count, sizeof *entries);
    const layer *last = NULL;
    const char *pack = NULL;
    for (size_t i = 0; entries != NULL && i < count; i++) {
        const layer *own = layer_of_stage(&catalog->layers, rows[i].key);
        if (own != last) {
            pack = index_text(catalog->db, &list->memory, own->pack.path, "", "");
            last = own;
        }
        entries[i] = make_entry(catalog, &rows[i], pack, &language, &list->memory);
    }
    list->items = entries;
    list->count = count;
}

/* Only the rows of the page itself are read, in the order in which its keys come. */
static stage_row *read_page(const plan *route, int64_t walk_length, arena *memory, size_t *count) {
    query page;
    query_start(&page);
    query_add(&page, SQL("FROM ("));
    if (walk_length > 0) {
        plan_add_walk(route, walk_length, &page);
    } else {
        plan_add_gather(route, &page);
    }
    query_add(&page, SQL(") page CROSS JOIN stages ON key = page.stage"));
    cursor rows = model_scan_from(route->db, &listed_stage_model, query_finish(&page));
    return cursor_collect(&rows, memory, count);
}

static void select_page(stagedb_catalog *catalog, const stagedb_query *asked, stagedb_list *list) {
    plan route;
    database_begin(catalog->db);
    plan_start(&route, catalog->db, asked, &list->memory);
    int64_t length = plan_walk_length(&route);
    size_t count = 0;
    const stage_row *rows = read_page(&route, length, &list->memory, &count);
    if (count < asked->limit && length > 0 && length < stage_count(catalog->db)) {
        rows = read_page(&route, 0, &list->memory, &count);
    }
    fill_list(catalog, rows, count, asked, list);
}

/* One statement needs neither a plan nor a transaction. */
static void look_up(stagedb_catalog *catalog, const stagedb_query *asked, stagedb_list *list) {
    stage_row row;
    if (asked->offset == 0 && asked->limit > 0 &&
        model_find(catalog->db, &listed_stage_model, SQL("WHERE id = ?", asked->id), &list->memory,
                   &row)) {
        fill_list(catalog, &row, 1, asked, list);
    }
}

stagedb_status stagedb_catalog_select(stagedb_catalog *catalog, const stagedb_query *filters,
                                      stagedb_list **entries, stagedb_error *error) {
    if (entries == NULL) {
        return ERROR_NULL_ARGUMENT(error);
    }
    *entries = NULL;
    stagedb_query asked;
    stagedb_status status = query_accept(catalog, filters, &asked, error);
    if (status != STAGEDB_OK) {
        return status;
    }
    stagedb_list *list = list_create(catalog, LIST_OF_ENTRIES);
    if (list != NULL && query_is_look_up(&asked)) {
        look_up(catalog, &asked, list);
    } else if (list != NULL) {
        select_page(catalog, &asked, list);
    }
    return list_finish(catalog, list, entries, error);
}

static int64_t count_matches(const plan *route) {
    if (plan_is_unfiltered(route)) {
        return stage_count(route->db);
    }
    if (route->search == NULL && route->filter_count == 1 && route->filters[0].is_size_exact) {
        return route->filters[0].size;
    }
    query builder;
    query_start(&builder);
    query_add(&builder, SQL("SELECT count(*) FROM ("));
    plan_add_matches(route, &builder);
    query_add(&builder, SQL(")"));
    return database_integer(route->db, query_finish(&builder));
}

stagedb_status stagedb_catalog_count(stagedb_catalog *catalog, const stagedb_query *filters,
                                     size_t *count, stagedb_error *error) {
    if (count == NULL) {
        return ERROR_NULL_ARGUMENT(error);
    }
    *count = 0;
    stagedb_query asked;
    stagedb_status status = query_accept(catalog, filters, &asked, error);
    if (status != STAGEDB_OK) {
        return status;
    }
    arena scratch = {.allocator = catalog->memory.allocator};
    plan route;
    database_begin(catalog->db);
    plan_start(&route, catalog->db, &asked, &scratch);
    int64_t matches = count_matches(&route);
    arena_release(&scratch);
    status = database_commit(catalog->db, error);
    *count = status == STAGEDB_OK ? (size_t)matches : 0;
    return status;
}

stagedb_status stagedb_catalog_open_stage(stagedb_catalog *catalog, const char *id,
                                          const stagedb_stage_options *options,
                                          stagedb_stage **stage, stagedb_error *error) {
    if (stage != NULL) {
        *stage = NULL;
    }
    if (id == NULL || stage == NULL) {
        return ERROR_NULL_ARGUMENT(error);
    }
    stagedb_query by_id = STAGEDB_QUERY_INIT;
    by_id.id = id;
    stagedb_list *found = NULL;
    stagedb_status status = stagedb_catalog_select(catalog, &by_id, &found, error);
    const stagedb_entry *entry = stagedb_list_entry(found, 0);
    if (entry != NULL) {
        status = stagedb_stage_open(entry->blob, options, stage, error);
    } else if (status == STAGEDB_OK) {
        status = ERROR_SET(error, STAGEDB_ERROR_NOT_FOUND, NULL, "there is no stage '%s'", id);
    }
    stagedb_list_destroy(found);
    return status;
}

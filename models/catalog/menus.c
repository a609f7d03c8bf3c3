/* What menus show besides stages: the values to filter by, and the courses. */
#include <stdlib.h>
#include <string.h>

#include "models/catalog/plan.h"
#include "models/course.h"
#include "models/index.h"

typedef struct facet_row {
    const char *value;
    int64_t stage_count;
    const char *sort_key;
} facet_row;

static const field facet_fields[] = {FIELD(facet_row, value), FIELD(facet_row, stage_count)};
static const model facet_model = MODEL("label_counts", facet_row, facet_fields);

static const char *const FACET_LABELS[] = {
    [STAGEDB_FACET_TAG] = LABEL_TAG,
    [STAGEDB_FACET_WORLD] = LABEL_WORLD,
    [STAGEDB_FACET_AUTHOR] = LABEL_AUTHOR,
};

static cursor scan_facets(const plan *route, const char *kind) {
    if (plan_is_unfiltered(route)) {
        return model_scan(route->db, &facet_model, SQL("WHERE kind = ?", kind));
    }
    query builder;
    query_start(&builder);
    query_add(&builder, SQL("SELECT value, count(*) FROM ("));
    plan_add_matches(route, &builder);
    query_add(&builder, SQL(") found CROSS JOIN labels ON labels.stage = found.stage AND kind = ?"
                            " GROUP BY value",
                            kind));
    return cursor_open(route->db, &facet_model, query_finish(&builder));
}

static int compare_facets(const void *a, const void *b) {
    return strcmp(((const facet_row *)a)->sort_key, ((const facet_row *)b)->sort_key);
}

static void fill_facets(const plan *route, const char *kind, stagedb_list *list) {
    arena *memory = &list->memory;
    cursor scan = scan_facets(route, kind);
    facet_row *rows = cursor_collect(&scan, memory, &list->count);
    stagedb_facet *facets = database_allocate(route->db, memory, list->count, sizeof *facets);
    if (rows == NULL || facets == NULL) {
        return;
    }
    for (size_t i = 0; i < list->count; i++) {
        rows[i].sort_key = index_name_key(route->db, memory, rows[i].value, rows[i].value);
    }
    qsort(rows, list->count, sizeof *rows, compare_facets);
    for (size_t i = 0; i < list->count; i++) {
        facets[i] = (stagedb_facet){rows[i].value, (size_t)rows[i].stage_count};
    }
    list->items = facets;
}

stagedb_status stagedb_catalog_facets(stagedb_catalog *catalog, stagedb_facet_kind kind,
                                      const stagedb_query *filters, stagedb_list **facets,
                                      stagedb_error *error) {
    if (facets == NULL) {
        return ERROR_NULL_ARGUMENT(error);
    }
    *facets = NULL;
    if ((size_t)kind >= COUNT_OF(FACET_LABELS)) {
        return ERROR_SET(error, STAGEDB_ERROR_ARGUMENT, NULL, "there is no such kind of facet");
    }
    stagedb_query asked;
    stagedb_status status = query_accept(catalog, filters, &asked, error);
    if (status != STAGEDB_OK) {
        return status;
    }
    stagedb_list *list = list_create(catalog, LIST_OF_FACETS);
    if (list != NULL) {
        plan route;
        database_begin(catalog->db);
        plan_start(&route, catalog->db, &asked, &list->memory);
        fill_facets(&route, FACET_LABELS[kind], list);
    }
    return list_finish(catalog, list, facets, error);
}

static stagedb_course make_course(database *db, const course_row *row, const language_tag *language,
                                  arena *memory) {
    titles texts = titles_select(db, &course_title_model, row->key, memory);
    int64_t entries = model_count(db, &course_entry_model, SQL("WHERE course = ?", row->key));
    int64_t present = model_count(db, &course_entry_model,
                                  SQL("JOIN stages ON id = stage_id WHERE course = ?", row->key));
    return (stagedb_course){
        .id = row->id,
        .name = translations_choose(texts.names, language, row->id),
        .description = translations_choose(texts.descriptions, language, ""),
        .stage_count = (size_t)present,
        .missing_count = (size_t)(entries - present),
    };
}

static void fill_courses(database *db, language_tag language, stagedb_list *list) {
    const course_row *rows =
        model_select(db, &course_model, SQL("ORDER BY id"), &list->memory, &list->count);
    stagedb_course *courses = database_allocate(db, &list->memory, list->count, sizeof *courses);
    for (size_t i = 0; courses != NULL && i < list->count; i++) {
        courses[i] = make_course(db, &rows[i], &language, &list->memory);
    }
    list->items = courses;
}

stagedb_status stagedb_catalog_courses(stagedb_catalog *catalog, const char *language,
                                       stagedb_list **courses, stagedb_error *error) {
    if (courses != NULL) {
        *courses = NULL;
    }
    if (catalog == NULL || courses == NULL) {
        return ERROR_NULL_ARGUMENT(error);
    }
    stagedb_status status = catalog_follow(catalog, DATABASE_READ, error);
    if (status != STAGEDB_OK) {
        return status;
    }
    stagedb_list *list = list_create(catalog, LIST_OF_COURSES);
    if (list != NULL) {
        database_begin(catalog->db);
        fill_courses(catalog->db, language_normalize(language), list);
    }
    return list_finish(catalog, list, courses, error);
}

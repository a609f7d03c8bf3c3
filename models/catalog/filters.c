/* Checking a query, and finding the sets of stages that its filters stand for. */

#include "base/options.h"
#include "models/catalog/plan.h"
#include "models/fold.h"
#include "models/index.h"
#include "models/stage.h"

static bool are_filters_given(const stagedb_query *asked) {
    for (size_t i = 0; i < asked->tag_count; i++) {
        if (asked->tags == NULL || asked->tags[i] == NULL) {
            return false;
        }
    }
    for (size_t i = 0; i < asked->property_count; i++) {
        if (asked->properties == NULL || asked->properties[i].name == NULL) {
            return false;
        }
    }
    return true;
}

stagedb_status query_accept(stagedb_catalog *catalog, const stagedb_query *given,
                            stagedb_query *asked, stagedb_error *error) {
    *asked = (stagedb_query)STAGEDB_QUERY_INIT;
    if (catalog == NULL) {
        return ERROR_NULL_ARGUMENT(error);
    }
    if (given != NULL && given->size <= sizeof given->size) {
        return ERROR_SET(error, STAGEDB_ERROR_ARGUMENT, NULL,
                         "the query has no size; start it from STAGEDB_QUERY_INIT");
    }
    sized_struct_copy(asked, given);
    if (asked->tag_count > STAGEDB_MOST_FILTERS || asked->property_count > STAGEDB_MOST_FILTERS) {
        return ERROR_SET(error, STAGEDB_ERROR_LIMIT, NULL,
                         "a query takes up to %d tags and as many properties",
                         STAGEDB_MOST_FILTERS);
    }
    if (!are_filters_given(asked)) {
        return ERROR_SET(error, STAGEDB_ERROR_ARGUMENT, NULL, "a tag or a property's name is NULL");
    }
    if ((unsigned)asked->sort > STAGEDB_SORT_DIFFICULTY) {
        return ERROR_SET(error, STAGEDB_ERROR_ARGUMENT, NULL, "there is no such sort order");
    }
    return catalog_follow(catalog, DATABASE_READ, error);
}

static bool has_difficulty_range(const stagedb_query *asked) {
    return asked->minimum_difficulty != STAGEDB_NO_DIFFICULTY ||
           asked->maximum_difficulty != STAGEDB_NO_DIFFICULTY;
}

bool query_is_look_up(const stagedb_query *asked) {
    return asked->id != NULL && asked->gameplay_hash == NULL && asked->course == NULL &&
           asked->world == NULL && asked->author == NULL && asked->tag_count == 0 &&
           asked->property_count == 0 && !has_difficulty_range(asked) && asked->search == NULL;
}

static filter *add_filter(plan *route, sql select, int64_t size, bool is_size_exact) {
    filter *added = &route->filters[route->filter_count++];
    for (; added > route->filters && added[-1].size > size; added--) {
        added[0] = added[-1];
    }
    *added = (filter){.select = select.text, .size = size, .is_size_exact = is_size_exact};
    for (size_t i = 0; i < select.value_count; i++) {
        added->values[added->value_count++] = select.values[i];
    }
    return added;
}

/* These sets count as empty, so that gathering starts from one of them. A course comes first,
 * because its order and its repeats must show. */
static void add_narrow_filters(plan *route) {
    const stagedb_query *asked = &route->asked;
    if (asked->course != NULL) {
        add_filter(route,
                   SQL("SELECT stages.key AS stage, position FROM courses"
                       " CROSS JOIN course_entries ON course = courses.key"
                       " CROSS JOIN stages ON stages.id = stage_id WHERE courses.id = ?",
                       asked->course),
                   0, false);
    }
    if (asked->id != NULL) {
        add_filter(route, SQL("SELECT key AS stage FROM stages WHERE id = ?", asked->id), 0, false);
    }
    if (asked->gameplay_hash != NULL) {
        sql select =
            SQL("SELECT key AS stage FROM stages WHERE gameplay_hash = ?", asked->gameplay_hash);
        add_filter(route, select, 0, false);
    }
}

static void add_label(plan *route, const char *kind, const char *value) {
    if (value == NULL) {
        return;
    }
    sql size =
        SQL("SELECT stage_count FROM label_counts WHERE kind = ? AND value = ?", kind, value);
    add_filter(route, SQL("SELECT stage FROM labels WHERE kind = ? AND value = ?", kind, value),
               database_integer(route->db, size), true);
}

static const char *number_label(plan *route, double number) {
    number_key key = fold_number(number);
    return index_text(route->db, route->scratch, key.text, "", "");
}

/* Adding up a range's counts pays only where there are few values. */
static filter *add_range(plan *route, const char *kind, double lowest, double highest,
                         bool has_few_values) {
    const char *low = number_label(route, lowest);
    const char *high = number_label(route, highest);
    sql sum = SQL("SELECT sum(stage_count) FROM label_counts"
                  " WHERE kind = ? AND value BETWEEN ? AND ?",
                  kind, low, high);
    int64_t size =
        has_few_values ? database_integer(route->db, sum) : stage_count(route->db) / UNKNOWN_SHARE;
    sql select =
        SQL("SELECT stage FROM labels WHERE kind = ? AND value BETWEEN ? AND ?", kind, low, high);
    return add_filter(route, select, size, has_few_values);
}

static void add_property(plan *route, const stagedb_property_filter *property) {
    const char *prefix = property->text != NULL ? LABEL_TEXT_PREFIX : LABEL_NUMBER_PREFIX;
    const char *kind = index_text(route->db, route->scratch, prefix, property->name, "");
    if (property->text != NULL) {
        add_label(route, kind, property->text);
    } else {
        add_range(route, kind, property->minimum, property->maximum,
                  property->minimum == property->maximum);
    }
}

static const char *fold_search(const plan *route, const char *typed) {
    const char *folded = fold_for_search(route->scratch, typed);
    folded = index_text(route->db, route->scratch, folded, "", "");
    return folded[0] != '\0' ? folded : NULL;
}

void plan_start(plan *route, database *db, const stagedb_query *asked, arena *scratch) {
    *route = (plan){.asked = *asked, .db = db, .scratch = scratch};
    add_narrow_filters(route);
    add_label(route, LABEL_WORLD, asked->world);
    add_label(route, LABEL_AUTHOR, asked->author);
    for (size_t i = 0; i < asked->tag_count; i++) {
        add_label(route, LABEL_TAG, asked->tags[i]);
    }
    for (size_t i = 0; i < asked->property_count; i++) {
        add_property(route, &asked->properties[i]);
    }
    if (has_difficulty_range(asked)) {
        int32_t highest = asked->maximum_difficulty;
        highest = highest == STAGEDB_NO_DIFFICULTY ? INT32_MAX : highest;
        filter *range =
            add_range(route, LABEL_DIFFICULTY, asked->minimum_difficulty, highest, true);
        range->is_difficulty = true;
    }
    if (asked->search != NULL) {
        route->search = fold_search(route, asked->search);
    }
}

/* The two ways to a page of stages, and the choice between them. */
#include "models/catalog/plan.h"

#include "models/index.h"
#include "models/stage.h"

/* Matches that are spread evenly still come by chance. A walk that is long enough for half as many
 * again, and eight more, fails fewer than one time in a thousand. */
static const double WALK_FACTOR = 1.5;
static const double WALK_EXTRA = 8;

/* A search's matches bunch in the order by name, and a stage that it rejects costs no probe. */
static const double SEARCH_WALK_FACTOR = 3;

static int64_t clamp_to_integer(size_t count) {
    return (uint64_t)count > INT64_MAX ? INT64_MAX : (int64_t)count;
}

static void add_set(query *builder, const filter *set) {
    query_add(builder, SQL("("));
    query_add(builder, (sql){set->select, set->values, set->value_count});
    query_add(builder, SQL(")"));
}

/* Keeps the rows of `candidate` that are in every set but the one that they came from. */
static void add_probes(const plan *route, const filter *source, query *builder) {
    for (size_t i = 0; i < route->filter_count; i++) {
        if (&route->filters[i] != source) {
            query_where(builder, SQL("EXISTS (SELECT 1 FROM"));
            add_set(builder, &route->filters[i]);
            query_add(builder, SQL("WHERE stage = candidate.stage)"));
        }
    }
}

static void add_page(const plan *route, query *builder) {
    query_add(builder, SQL("LIMIT ? OFFSET ?", clamp_to_integer(route->asked.limit),
                           clamp_to_integer(route->asked.offset)));
}

static void add_order(const plan *route, sql order, query *builder) {
    query_add(builder, order);
    query_add_text(builder, route->asked.reverse ? " DESC" : "");
}

static int64_t find_ordering(const plan *route) {
    if (route->asked.sort == STAGEDB_SORT_NAME) {
        return index_name_ordering(route->db, language_normalize(route->asked.language));
    }
    return route->asked.sort == STAGEDB_SORT_DIFFICULTY ? ORDERING_DIFFICULTY : ORDERING_ID;
}

bool plan_is_unfiltered(const plan *route) {
    return route->filter_count == 0 && route->search == NULL;
}

static void add_candidates(const plan *route, query *builder) {
    query_add(builder, SQL("SELECT candidate.stage FROM"));
    add_set(builder, &route->filters[0]);
    query_add(builder, SQL("candidate"));
    if (route->search != NULL) {
        query_add(builder, SQL("CROSS JOIN searches ON searches.stage = candidate.stage"
                               " AND instr(searches.names, ?)",
                               route->search));
    }
}

void plan_add_matches(const plan *route, query *builder) {
    if (route->filter_count == 0) {
        query_add(builder, SQL("SELECT stage FROM searches WHERE instr(names, ?)", route->search));
        return;
    }
    add_candidates(route, builder);
    add_probes(route, &route->filters[0], builder);
}

void plan_add_gather(const plan *route, query *builder) {
    bool follows_course = route->asked.course != NULL && route->asked.sort == STAGEDB_SORT_DEFAULT;
    add_candidates(route, builder);
    if (!follows_course) {
        query_add(builder, SQL("CROSS JOIN ranks ON ranks.stage = candidate.stage AND ordering = ?",
                               find_ordering(route)));
    }
    add_probes(route, &route->filters[0], builder);
    add_order(route, follows_course ? SQL("ORDER BY position") : SQL("ORDER BY sort_key"), builder);
    add_page(route, builder);
}

/* A range of difficulties is one stretch of the order by difficulty, and needs no probes. */
static const filter *walked_range(const plan *route) {
    for (size_t i = 0; i < route->filter_count; i++) {
        if (route->filters[i].is_difficulty && route->asked.sort == STAGEDB_SORT_DIFFICULTY) {
            return &route->filters[i];
        }
    }
    return NULL;
}

/* How many stages a walk passes for each match, if the filters are independent. */
static double stages_per_match(const plan *route) {
    double stages = route->search != NULL ? UNKNOWN_SHARE : 1;
    double all = (double)stage_count(route->db);
    for (size_t i = 0; i < route->filter_count; i++) {
        if (&route->filters[i] != walked_range(route)) {
            stages *= all / (double)route->filters[i].size;
        }
    }
    return stages;
}

int64_t plan_walk_length(const plan *route) {
    if (route->filter_count == (walked_range(route) != NULL ? 1 : 0)) {
        return INT64_MAX;
    }
    double smallest = (double)route->filters[0].size;
    double wanted = (double)route->asked.offset + (double)route->asked.limit;
    double per_match = smallest > 0 ? stages_per_match(route) : 1;
    if ((wanted + 1) * per_match > smallest) {
        return 0;
    }
    double length = (wanted * WALK_FACTOR + WALK_EXTRA) * per_match;
    return (int64_t)(route->search != NULL ? length * SEARCH_WALK_FACTOR : length);
}

/* A stage that the search rejects still counts towards a walk's length, so it passes as NULL. That
 * is much quicker than handing its names on. */
static void add_stretch(const plan *route, sql more_columns, query *builder) {
    const filter *range = walked_range(route);
    sql if_found = SQL("SELECT CASE WHEN instr(names, ?) THEN stage END AS stage", route->search);
    query_add(builder, route->search != NULL ? if_found : SQL("SELECT stage"));
    query_add(builder, more_columns);
    query_add(builder, SQL("FROM ranks WHERE ordering = ?", find_ordering(route)));
    if (range != NULL) {
        /* What follows the difficulty in a sort key begins with a control character. */
        query_add(builder, SQL("AND sort_key BETWEEN ? AND ? || ' '", range->values[1].text,
                               range->values[2].text));
    }
}

/* SQLite runs a subquery that has a LIMIT as a coroutine, so its rows keep their order. One without
 * is merged into the query around it. */
void plan_add_walk(const plan *route, int64_t length, query *builder) {
    bool is_bounded = length < INT64_MAX;
    query_add(builder, SQL("SELECT stage FROM ("));
    add_stretch(route, is_bounded ? SQL("") : SQL(", sort_key"), builder);
    if (is_bounded) {
        add_order(route, SQL("ORDER BY sort_key"), builder);
        query_add(builder, SQL("LIMIT ?", length));
    }
    query_add(builder, SQL(") candidate"));
    if (route->search != NULL) {
        query_where(builder, SQL("stage NOTNULL"));
    }
    add_probes(route, walked_range(route), builder);
    if (!is_bounded) {
        add_order(route, SQL("ORDER BY sort_key"), builder);
    }
    add_page(route, builder);
}

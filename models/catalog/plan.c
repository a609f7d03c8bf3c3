/* The two ways to a page of stages, and the choice between them. */
#include "models/catalog/plan.h"

#include "models/index.h"

/* Matches that are spread evenly still come by chance. A walk that is long enough for half as many
 * again, and eight more, fails fewer than one time in a thousand. */
static const double WALK_FACTOR = 1.5;
static const double WALK_EXTRA = 8;

static int64_t clamp_to_integer(size_t count) {
    return (uint64_t)count > INT64_MAX ? INT64_MAX : (int64_t)count;
}

static void add_set(query *builder, const filter *set) {
    query_add(builder, SQL("("));
    query_add(builder, (sql){set->select, set->values, set->value_count});
    query_add(builder, SQL(")"));
}

/* Keeps the rows of `candidate` that are in every set but the one that they came from, and whose
 * `names` hold the search. */
static void add_conditions(const plan *route, const filter *source, query *builder) {
    if (route->search != NULL) {
        query_where(builder, SQL("instr(names, ?)", route->search));
    }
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

/* The smallest set, with its members' ranks if `ordering` is not 0. */
static void add_candidates(const plan *route, int64_t ordering, query *builder) {
    query_add(builder, SQL("SELECT candidate.stage FROM"));
    add_set(builder, route->smallest);
    query_add(builder, SQL("candidate"));
    if (ordering != 0) {
        query_add(builder, SQL("CROSS JOIN ranks ON ranks.stage = candidate.stage AND ordering = ?",
                               ordering));
    }
    add_conditions(route, route->smallest, builder);
}

void plan_add_matches(const plan *route, query *builder) {
    if (route->smallest != NULL) {
        add_candidates(route, route->search != NULL ? ORDERING_ID : 0, builder);
        return;
    }
    query_add(builder, SQL("SELECT stage FROM ranks"));
    query_where(builder, SQL("ordering = ?", ORDERING_ID));
    add_conditions(route, NULL, builder);
}

void plan_add_gather(const plan *route, query *builder) {
    bool follows_course = route->asked.course != NULL && route->asked.sort == STAGEDB_SORT_DEFAULT;
    add_candidates(route, find_ordering(route), builder);
    add_order(route, follows_course ? SQL("ORDER BY position") : SQL("ORDER BY sort_key"), builder);
    add_page(route, builder);
}

/* A range of difficulties is one stretch of the order by difficulty, and needs no probes. */
static const filter *walked_range(const plan *route) {
    return route->asked.sort == STAGEDB_SORT_DIFFICULTY ? route->difficulty : NULL;
}

int64_t plan_walk_length(const plan *route) {
    const filter *range = walked_range(route);
    if (route->filter_count == (range != NULL ? 1 : 0)) {
        return INT64_MAX;
    }
    if (route->smallest->size == 0) {
        return 0;
    }
    double length =
        ((double)route->asked.offset + (double)route->asked.limit) * WALK_FACTOR + WALK_EXTRA;
    length *= route->search != NULL ? UNKNOWN_SHARE : 1;
    for (size_t i = 0; i < route->filter_count; i++) {
        if (&route->filters[i] != range) {
            length *= (double)route->stage_count / (double)route->filters[i].size;
        }
    }
    return length < (double)route->smallest->size ? (int64_t)length : 0;
}

static void add_stretch(const plan *route, query *builder) {
    const filter *range = walked_range(route);
    query_add(builder, SQL("SELECT stage, names, sort_key FROM ranks WHERE ordering = ?",
                           find_ordering(route)));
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
    add_stretch(route, builder);
    if (is_bounded) {
        add_order(route, SQL("ORDER BY sort_key"), builder);
        query_add(builder, SQL("LIMIT ?", length));
    }
    query_add(builder, SQL(") candidate"));
    add_conditions(route, walked_range(route), builder);
    if (!is_bounded) {
        add_order(route, SQL("ORDER BY sort_key"), builder);
    }
    add_page(route, builder);
}

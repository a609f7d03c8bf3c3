/* The two ways to a page of stages, and the choice between them. */
#include "models/catalog/plan.h"

#include "models/index.h"

enum {
    /* A walk gives up after this many times the length that evenly spread matches would take. */
    WALK_ALLOWANCE = 3,
};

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
    builder->has_condition = false;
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

static void add_candidates(const plan *route, query *builder) {
    query_add(builder, SQL("SELECT candidate.stage FROM"));
    add_set(builder, route->smallest);
    query_add(builder, SQL("candidate"));
}

void plan_add_matches(const plan *route, query *builder) {
    add_candidates(route, builder);
    add_probes(route, route->smallest, builder);
}

void plan_add_gather(const plan *route, query *builder) {
    bool follows_course = route->asked.course != NULL && route->asked.sort == STAGEDB_SORT_DEFAULT;
    add_candidates(route, builder);
    if (!follows_course) {
        query_add(builder, SQL("CROSS JOIN ranks ON ranks.stage = candidate.stage AND ordering = ?",
                               find_ordering(route)));
    }
    add_probes(route, route->smallest, builder);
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
    double expected = (double)route->asked.offset + (double)route->asked.limit;
    for (size_t i = 0; i < route->filter_count; i++) {
        if (&route->filters[i] != range) {
            expected *= (double)route->stage_count / (double)route->filters[i].size;
        }
    }
    return expected < (double)route->smallest->size ? (int64_t)(expected * WALK_ALLOWANCE) : 0;
}

static void add_ranks(const plan *route, query *builder) {
    const filter *range = walked_range(route);
    query_add(builder, SQL("SELECT stage FROM ranks WHERE ordering = ?", find_ordering(route)));
    if (range != NULL) {
        /* What follows the difficulty in a sort key begins with a control character. */
        query_add(builder, SQL("AND sort_key BETWEEN ? AND ? || ' '", range->values[1].text,
                               range->values[2].text));
    }
    add_order(route, SQL("ORDER BY sort_key"), builder);
}

/* SQLite runs a subquery that has a LIMIT as a coroutine, so its rows keep their order. */
void plan_add_walk(const plan *route, int64_t length, query *builder) {
    if (length == INT64_MAX) {
        add_ranks(route, builder);
    } else {
        query_add(builder, SQL("SELECT stage FROM ("));
        add_ranks(route, builder);
        query_add(builder, SQL("LIMIT ?) candidate", length));
        add_probes(route, walked_range(route), builder);
    }
    add_page(route, builder);
}

/* Random queries, checked against filtering and sorting every stage by hand. */
#include <limits.h>
#include <stdlib.h>

#include "base/random.h"
#include "models/catalog/catalog.h"
#include "models/fold.h"
#include "sql/connection.h"
#include "tests/support/catalog_fixture.h"
#include "tests/support/suite.h"

enum {
    STAGE_COUNT = 1500,
    QUERY_COUNT = 1500,
};

typedef struct known_stage {
    stage_content content;
    const char *name_keys[2]; /* in English and in Japanese */
    const char *folded_names;
} known_stage;

typedef struct match {
    const known_stage *stage;
    int64_t number_key;
    const char *text_key;
} match;

typedef ARRAY(match) match_list;

static uint32_t draw(uint32_t count) {
    static random_source random = {1};
    return random_below(&random, count);
}

static const known_stage *make_known_stages(void) {
    known_stage *stages = ARENA_NEW(test_memory, known_stage, STAGE_COUNT);
    for (uint32_t i = 0; i < STAGE_COUNT; i++) {
        stages[i].content = numbered_stage(test_memory, i);
        translations names = stages[i].content.details.titles.names;
        const char *english = names.items[0].text;
        const char *japanese = names.items[names.count - 1].text;
        stages[i].name_keys[0] = fold_for_sorting(test_memory, english);
        stages[i].name_keys[1] = fold_for_sorting(test_memory, japanese);
        stages[i].folded_names =
            fold_for_search(test_memory, text_format(test_memory, "%s|%s", english, japanese));
    }
    return stages;
}

/* Filters are taken from one stage, so that most queries find something. */
static stagedb_query draw_query(const stage_content *like) {
    static const char *const searches[] = {"tower", "etoile", "東京", "r 1", "e", "nowhere"};
    static stagedb_property_filter properties[2];
    stagedb_query asked = STAGEDB_QUERY_INIT;
    asked.id = draw(30) == 0 ? like->row.id : NULL;
    asked.gameplay_hash = draw(30) == 0 ? like->row.gameplay_hash : NULL;
    asked.world = draw(5) == 0 ? like->row.world : NULL;
    asked.author = draw(20) == 0 ? like->details.authors.items[0] : NULL;
    asked.tags = like->details.tags.items;
    asked.tag_count = draw(2) == 0 ? draw(3) : 0;
    properties[0] = (stagedb_property_filter){"laps", NULL, (double)draw(8) - 2, 4 + draw(8)};
    properties[1] = (stagedb_property_filter){"music", like->details.properties[1].text, 0, 0};
    asked.properties = properties;
    asked.property_count = draw(3) == 0 ? draw(3) : 0;
    asked.minimum_difficulty = draw(3) == 0 ? (int32_t)draw(6) : STAGEDB_NO_DIFFICULTY;
    asked.maximum_difficulty = draw(3) == 0 ? 3 + (int32_t)draw(8) : STAGEDB_NO_DIFFICULTY;
    asked.search = draw(5) == 0 ? searches[draw(COUNT_OF(searches))] : NULL;
    asked.language = draw(2) == 0 ? "ja-JP" : NULL;
    asked.sort = (stagedb_sort)draw(4);
    asked.reverse = draw(3) == 0;
    asked.offset = draw(2) == 0 ? draw(8) : 0;
    asked.limit = draw(20) == 0 ? STAGEDB_NO_LIMIT : draw(8);
    return asked;
}

static bool allows(const char *wanted, const char *value) {
    return wanted == NULL || text_equal(wanted, value);
}

static bool passes_lists(const stage_details *details, const stagedb_query *asked) {
    const stagedb_property_filter *wanted = asked->properties;
    double laps = details->properties[0].numbers[0];
    return allows(asked->author, details->authors.items[0]) &&
           (asked->tag_count < 1 || allows(asked->tags[0], details->tags.items[0])) &&
           (asked->tag_count < 2 || allows(asked->tags[1], details->tags.items[1])) &&
           (asked->property_count < 1 ||
            (laps >= wanted[0].minimum && laps <= wanted[0].maximum)) &&
           (asked->property_count < 2 || allows(wanted[1].text, details->properties[1].text));
}

static bool passes_row(const stage_row *row, const stagedb_query *asked) {
    bool has_maximum = asked->maximum_difficulty != STAGEDB_NO_DIFFICULTY;
    return allows(asked->id, row->id) && allows(asked->gameplay_hash, row->gameplay_hash) &&
           allows(asked->world, row->world) && row->difficulty >= asked->minimum_difficulty &&
           (!has_maximum || (row->difficulty >= 0 && row->difficulty <= asked->maximum_difficulty));
}

static int compare_matches(const void *left, const void *right) {
    const match *a = left;
    const match *b = right;
    if (a->number_key != b->number_key) {
        return a->number_key < b->number_key ? -1 : 1;
    }
    int order = strcmp(a->text_key, b->text_key);
    return order != 0 ? order : strcmp(a->stage->content.row.id, b->stage->content.row.id);
}

static match_list match_by_hand(arena *memory, const known_stage *stages,
                                const stagedb_query *asked) {
    match_list matches = {0};
    for (const known_stage *stage = stages; stage < stages + STAGE_COUNT; stage++) {
        const stage_row *row = &stage->content.row;
        match found = {stage, 0, ""};
        if (asked->sort == STAGEDB_SORT_DIFFICULTY) {
            found.number_key = row->difficulty >= 0 ? row->difficulty : INT_MAX;
        } else if (asked->sort == STAGEDB_SORT_NAME) {
            found.text_key = stage->name_keys[asked->language != NULL];
        }
        if (passes_row(row, asked) && passes_lists(&stage->content.details, asked) &&
            (asked->search == NULL || strstr(stage->folded_names, asked->search) != NULL)) {
            ARRAY_PUSH(memory, &matches, found);
        }
    }
    ARRAY_SORT(&matches, compare_matches);
    return matches;
}

static const char *page_by_hand(arena *memory, match_list matches, const stagedb_query *asked) {
    buffer ids = {0};
    for (size_t i = asked->offset; i < matches.count && i - asked->offset < asked->limit; i++) {
        const match *next = &matches.items[asked->reverse ? matches.count - 1 - i : i];
        buffer_format(memory, &ids, "%s ", next->stage->content.row.id);
    }
    return ids.size > 0 ? ids.bytes : "";
}

static void check_worlds(stagedb_catalog *catalog, match_list matches, const stagedb_query *asked) {
    stagedb_list *worlds = NULL;
    ck_assert(!stagedb_catalog_facets(catalog, STAGEDB_FACET_WORLD, asked, &worlds, NULL));
    size_t total = 0;
    for (size_t i = 0; i < stagedb_list_count(worlds); i++) {
        const stagedb_facet *world = stagedb_list_facet(worlds, i);
        size_t count = 0;
        for (size_t j = 0; j < matches.count; j++) {
            count += text_equal(matches.items[j].stage->content.row.world, world->value);
        }
        ck_assert_uint_eq(world->stage_count, count);
        total += count;
    }
    ck_assert_uint_eq(total, matches.count);
    stagedb_list_destroy(worlds);
}

START_TEST(every_plan_gives_what_a_scan_gives) {
    fill_catalog("store", STAGE_COUNT);
    const known_stage *stages = make_known_stages();
    stagedb_catalog *catalog = open_catalog("store");
    size_t pages_with_stages = 0;
    for (int i = 0; i < QUERY_COUNT; i++) {
        arena memory = {0};
        stagedb_query asked = draw_query(&stages[draw(STAGE_COUNT)].content);
        match_list matches = match_by_hand(&memory, stages, &asked);
        const char *expected = page_by_hand(&memory, matches, &asked);
        ck_assert_msg(text_equal(selected_ids(&memory, catalog, &asked), expected), "query %d", i);
        pages_with_stages += expected[0] != '\0';
        size_t count = 0;
        ck_assert_int_eq(stagedb_catalog_count(catalog, &asked, &count, NULL), STAGEDB_OK);
        ck_assert_uint_eq(count, matches.count);
        if (i % 10 == 0) {
            check_worlds(catalog, matches, &asked);
        }
        arena_release(&memory);
    }
    ck_assert_uint_gt(pages_with_stages, QUERY_COUNT / 2);
    stagedb_catalog_close(catalog);
}
END_TEST

static int count_step(void *steps) {
    ++*(int *)steps;
    return 0;
}

static int steps_for(stagedb_catalog *catalog, const stagedb_query *asked) {
    int steps = 0;
    sqlite3_progress_handler(catalog->db->handle, 1, count_step, &steps);
    stagedb_list_destroy(select_entries(catalog, asked));
    sqlite3_progress_handler(catalog->db->handle, 0, NULL, NULL);
    return steps;
}

/* Steps of SQLite's virtual machine measure work without a clock. */
START_TEST(no_menu_query_scans_the_catalog) {
    fill_catalog("store", STAGE_COUNT);
    stagedb_catalog *catalog = open_catalog("store");
    stagedb_query fruitless_search = STAGEDB_QUERY_INIT;
    fruitless_search.search = "nowhere";
    int scan = steps_for(catalog, &fruitless_search);
    ck_assert_int_gt(scan, STAGE_COUNT);
    for (int i = 0; i < QUERY_COUNT / 5; i++) {
        stage_content like = numbered_stage(test_memory, draw(STAGE_COUNT));
        stagedb_query asked = draw_query(&like);
        asked.search = NULL;
        asked.property_count = 0;
        asked.tag_count = asked.tag_count > 0 ? 1 : 0;
        asked.offset = 0;
        asked.limit = 5;
        ck_assert_int_lt(steps_for(catalog, &asked), scan);
    }
    stagedb_catalog_close(catalog);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, no_menu_query_scans_the_catalog);
    tcase_add_test(tests, every_plan_gives_what_a_scan_gives);
}

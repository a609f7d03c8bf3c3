/* Menu queries on 100,000 stages, beside hand-written prepared SQL on the same file.
 *
 * The peer is the faster of two statements for each query: one that walks the sort order and one
 * that sorts the matches. It reads the same columns but copies and unpacks nothing. */
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <sqlite3.h>

#include "base/hash.h"
#include "base/program/clock.h"
#include "base/program/file.h"
#include "tests/support/catalog_fixture.h"

enum {
    STAGE_COUNT = 100000,
    PAGE_SIZE = 50,
    ROUNDS = 9,
    LAUNCHES = 100,
};

static const double ROUND_SECONDS = 0.01;

#define SELECT                                                                                     \
    "SELECT id, path, is_stale, world, difficulty, time_limit, object_count, triangle_count,"      \
    " gameplay_hash, blob, preview, details FROM "
#define JOIN_STAGES " CROSS JOIN stages ON key = r.stage"
#define HAS(kind, value)                                                                           \
    " AND EXISTS (SELECT 1 FROM labels WHERE kind = '" kind "' AND value = '" value "'"            \
    " AND stage = r.stage)"
#define WALK(ordering, conditions)                                                                 \
    SELECT "ranks r" JOIN_STAGES " WHERE ordering = " ordering conditions                          \
           " ORDER BY sort_key LIMIT 50"
#define SORT(kind, value, ordering, conditions)                                                    \
    SELECT "(SELECT r.stage FROM labels l CROSS JOIN ranks r ON r.stage = l.stage"                 \
           " AND ordering = " ordering " WHERE l.kind = '" kind "' AND l.value = '" value          \
           "'" conditions " ORDER BY sort_key LIMIT 50) r" JOIN_STAGES
#define BY_NAME "3"
#define BY_JAPANESE_NAME "5"

/* Double 3 and 6, as fold_number writes them. */
#define DIFFICULTY_3_TO_5 " AND sort_key BETWEEN 'c008' AND 'c018'"

typedef struct trial {
    const char *name;
    const char *peers[2];
    const char *world, *author, *tag, *search, *language;
    bool limits_difficulty;
    stagedb_sort sort;
    size_t offset;
} trial;

/* clang-format off */
static const trial trials[] = {
    {"all, by name", {WALK(BY_NAME, "")}, .sort = STAGEDB_SORT_NAME},
    {"all, by Japanese name", {WALK(BY_JAPANESE_NAME, "")}, .language = "ja",
     .sort = STAGEDB_SORT_NAME},
    {"all, page 1,000",
     {SELECT "(SELECT stage FROM ranks WHERE ordering = 3 ORDER BY sort_key LIMIT 50 OFFSET 49950) r"
      JOIN_STAGES}, .sort = STAGEDB_SORT_NAME, .offset = 49950},
    {"common tag, by name", {WALK(BY_NAME, HAS("tag", "tag1")), SORT("tag", "tag1", BY_NAME, "")},
     .tag = "tag1", .sort = STAGEDB_SORT_NAME},
    {"rare tag, by name", {WALK(BY_NAME, HAS("tag", "tag40")), SORT("tag", "tag40", BY_NAME, "")},
     .tag = "tag40", .sort = STAGEDB_SORT_NAME},
    {"author, by name",
     {WALK(BY_NAME, HAS("author", "author7")), SORT("author", "author7", BY_NAME, "")},
     .author = "author7", .sort = STAGEDB_SORT_NAME},
    {"world, by name",
     {WALK(BY_NAME, HAS("world", "world07")), SORT("world", "world07", BY_NAME, "")},
     .world = "world07", .sort = STAGEDB_SORT_NAME},
    {"last world, by id", {WALK("1", HAS("world", "world19")), SORT("world", "world19", "1", "")},
     .world = "world19", .sort = STAGEDB_SORT_ID},
    {"world and tag, by name",
     {WALK(BY_NAME, HAS("world", "world07") HAS("tag", "tag1")),
      SORT("world", "world07", BY_NAME, HAS("tag", "tag1"))},
     .world = "world07", .tag = "tag1", .sort = STAGEDB_SORT_NAME},
    {"difficulty 3..5, in order", {WALK("2", DIFFICULTY_3_TO_5)}, .limits_difficulty = true,
     .sort = STAGEDB_SORT_DIFFICULTY},
    {"tag and 3..5, by name",
     {WALK(BY_NAME, HAS("tag", "tag1") " AND difficulty BETWEEN 3 AND 5")}, .tag = "tag1",
     .limits_difficulty = true, .sort = STAGEDB_SORT_NAME},
    {"search, common", {WALK(BY_NAME, " AND instr(names, 'tower')")}, .search = "TOWER",
     .sort = STAGEDB_SORT_NAME},
    {"search in a world",
     {WALK(BY_NAME, " AND instr(names, 'n 1')" HAS("world", "world07")),
      SORT("world", "world07", BY_NAME, " AND instr(names, 'n 1')")},
     .world = "world07", .search = "N 1", .sort = STAGEDB_SORT_NAME},
};
/* clang-format on */

/* Does a query once, and gives a hash of the ids that it found. */
typedef uint64_t contender(void *handle, const stagedb_query *asked);

static uint64_t ask_catalog(void *catalog, const stagedb_query *asked) {
    stagedb_list *entries = select_entries(catalog, asked);
    uint64_t hash = 0;
    for (size_t i = 0; i < stagedb_list_count(entries); i++) {
        const char *id = stagedb_list_entry(entries, i)->id;
        hash = hash_bytes(id, strlen(id), hash);
    }
    stagedb_list_destroy(entries);
    return hash;
}

static uint64_t ask_sqlite(void *statement, const stagedb_query *asked) {
    if (asked->id != NULL) {
        sqlite3_bind_text(statement, 1, asked->id, -1, SQLITE_STATIC);
    }
    uint64_t hash = 0;
    while (sqlite3_step(statement) == SQLITE_ROW) {
        const char *id = (const char *)sqlite3_column_text(statement, 0);
        hash = hash_bytes(id, strlen(id), hash);
        for (int i = 1; i < sqlite3_column_count(statement); i++) {
            int type = sqlite3_column_type(statement, i);
            if (type == SQLITE_TEXT) {
                sqlite3_column_text(statement, i);
            } else if (type == SQLITE_BLOB) {
                sqlite3_column_blob(statement, i);
            } else {
                sqlite3_column_double(statement, i);
            }
        }
    }
    sqlite3_reset(statement);
    return hash;
}

static double processor_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

/* The processor's clock is slow to read, so the other one ends the round. */
static double time_round(contender *ask, void *handle, const stagedb_query *queries, size_t count) {
    double end = clock_seconds() + ROUND_SECONDS;
    double start = processor_seconds();
    size_t done = 0;
    do {
        ask(handle, &queries[done++ % count]);
    } while (clock_seconds() < end);
    return (processor_seconds() - start) / (double)done;
}

typedef struct contest {
    stagedb_catalog *catalog;
    sqlite3 *raw;
} contest;

typedef struct timing {
    double ours, theirs;
} timing;

/* With the settings that the library gives its own connections. */
static sqlite3 *open_raw(const char *path) {
    sqlite3 *raw = NULL;
    sqlite3_open_v2(path, &raw, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
                    NULL);
    sqlite3_exec(raw, "PRAGMA cache_size = -16384; PRAGMA temp_store = MEMORY", NULL, NULL, NULL);
    return raw;
}

static sqlite3_stmt *prepare(sqlite3 *raw, const char *text) {
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(raw, text, -1, &statement, NULL) != SQLITE_OK) {
        give_up("%s: %s", text, sqlite3_errmsg(raw));
    }
    return statement;
}

/* Improves on `best`, and finalizes the peer. */
static timing race(const contest *both, sqlite3_stmt *peer, const stagedb_query *queries,
                   size_t count, timing best) {
    for (int round = 0; round < ROUNDS; round++) {
        best.theirs = fmin(best.theirs, time_round(ask_sqlite, peer, queries, count));
        best.ours = fmin(best.ours, time_round(ask_catalog, both->catalog, queries, count));
    }
    sqlite3_finalize(peer);
    return best;
}

static void print_timing(const char *name, timing best) {
    printf("%-28s %10.1f %10.1f %7.2f\n", name, best.ours * 1e6, best.theirs * 1e6,
           best.ours / best.theirs);
}

static void compare(const contest *both, const trial *task, const stagedb_query *queries,
                    size_t count) {
    timing best = {INFINITY, INFINITY};
    for (size_t i = 0; i < COUNT_OF(task->peers) && task->peers[i] != NULL; i++) {
        sqlite3_stmt *peer = prepare(both->raw, task->peers[i]);
        if (ask_sqlite(peer, queries) != ask_catalog(both->catalog, queries)) {
            give_up("%s: the answers differ", task->name);
        }
        best = race(both, peer, queries, count, best);
    }
    print_timing(task->name, best);
}

static void compare_page(const contest *both, const trial *task) {
    stagedb_query asked = STAGEDB_QUERY_INIT;
    asked.world = task->world;
    asked.author = task->author;
    asked.tags = &task->tag;
    asked.tag_count = task->tag != NULL ? 1 : 0;
    asked.minimum_difficulty = task->limits_difficulty ? 3 : STAGEDB_NO_DIFFICULTY;
    asked.maximum_difficulty = task->limits_difficulty ? 5 : STAGEDB_NO_DIFFICULTY;
    asked.search = task->search;
    asked.language = task->language;
    asked.sort = task->sort;
    asked.offset = task->offset;
    asked.limit = PAGE_SIZE;
    compare(both, task, &asked, 1);
}

static void compare_look_ups(arena *memory, const contest *both) {
    const uint32_t count = 1000;
    stagedb_query *queries = ARENA_NEW(memory, stagedb_query, count);
    for (uint32_t i = 0; i < count; i++) {
        queries[i] = (stagedb_query)STAGEDB_QUERY_INIT;
        queries[i].id = numbered_stage(memory, i * (STAGE_COUNT / count)).row.id;
    }
    trial task = {"look-up by id", .peers = {SELECT "stages WHERE id = ?"}};
    compare(both, &task, queries, count);
}

/* The peer only counts, in a table of nothing but the text. Ours also sorts and fills a page. */
static void compare_searches(arena *memory, const contest *both, const char *store) {
    static const char *const searches[] = {"tower", "run 123", "volcano"};
    sqlite3 *plain = open_raw(text_format(memory, "%s/plain.db", store));
    const char *fill = text_format(memory,
                                   "ATTACH '%s/catalog.db' AS catalog; CREATE TABLE IF NOT EXISTS"
                                   " titles AS SELECT names FROM ranks WHERE ordering = 1",
                                   store);
    sqlite3_exec(plain, fill, NULL, NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(searches); i++) {
        stagedb_query asked = STAGEDB_QUERY_INIT;
        asked.search = searches[i];
        asked.sort = STAGEDB_SORT_NAME;
        asked.limit = PAGE_SIZE;
        sqlite3_stmt *peer = prepare(
            plain, text_format(memory, "SELECT count(*) FROM titles WHERE instr(names, '%s')",
                               searches[i]));
        timing best = race(both, peer, &asked, 1, (timing){INFINITY, INFINITY});
        print_timing(text_format(memory, "'%s', to a plain scan", searches[i]), best);
    }
    sqlite3_close(plain);
}

static uint64_t poll_once(void *catalog, const stagedb_query *unused) {
    (void)unused;
    static stagedb_cursor seen;
    stagedb_list *changes = NULL;
    stagedb_catalog_poll(catalog, &seen, &changes, NULL);
    stagedb_list_destroy(changes);
    return seen.position;
}

static double time_launch(arena *memory, const char *const *words, size_t count) {
    char **arguments = ARENA_NEW(memory, char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        arguments[i] = text_copy(memory, words[i]);
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    double start = clock_seconds();
    pid_t child = 0;
    int status = 0;
    if (posix_spawnp(&child, words[0], &actions, NULL, arguments, environ) != 0 ||
        waitpid(child, &status, 0) != child || status != 0) {
        give_up("%s failed", words[0]);
    }
    posix_spawn_file_actions_destroy(&actions);
    return clock_seconds() - start;
}

static void compare_with_shell(arena *memory, const char *store, const char *path) {
    const char *list[] = {build_path(memory, "stagedb"), "--store", store, "list", "--limit", "50"};
    const char *shell[] = {"sqlite3", "-readonly", path, (SELECT "stages ORDER BY id LIMIT 50")};
    double ours = INFINITY, theirs = INFINITY;
    for (int i = 0; i < LAUNCHES; i++) {
        ours = fmin(ours, time_launch(memory, list, COUNT_OF(list)));
        theirs = fmin(theirs, time_launch(memory, shell, COUNT_OF(shell)));
    }
    puts("Against the sqlite3 shell (target: a ratio of 2 at most)");
    print_timing("stagedb list --limit 50", (timing){ours, theirs});
}

/* A folder as the argument keeps the catalog from one run to the next. */
int main(int count, char **words) {
    arena memory = {0};
    const char *store = count > 1 ? words[1] : scratch_folder_create(&memory);
    const char *path = text_format(&memory, "%s/catalog.db", store);
    if (access(path, F_OK) != 0) {
        fill_catalog(store, STAGE_COUNT);
    }
    contest both = {.catalog = open_catalog(store), .raw = open_raw(path)};

    printf("Pages of %d from %d stages, in microseconds (target: a ratio of 1.5 at most)\n",
           PAGE_SIZE, STAGE_COUNT);
    printf("%-28s %10s %10s %7s\n", "query", "stagedb", "by hand", "ratio");
    compare_look_ups(&memory, &both);
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        compare_page(&both, &trials[i]);
    }
    compare_searches(&memory, &both, store);
    printf("%-28s %10.1f\n", "poll, with no change",
           time_round(poll_once, both.catalog, &(stagedb_query)STAGEDB_QUERY_INIT, 1) * 1e6);
    compare_with_shell(&memory, store, path);

    sqlite3_close(both.raw);
    stagedb_catalog_close(both.catalog);
    if (count == 1) {
        folder_remove(store, NULL);
    }
    arena_release(&memory);
    return 0;
}

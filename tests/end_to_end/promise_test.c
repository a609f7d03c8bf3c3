/* The promise, as a model test: after random changes and kills, the daemon's catalog comes to equal
 * a clean build of the same folder. PROMISE_SEEDS=N tries more seeds than `make test` has time for.
 */
#include <signal.h>
#include <stdlib.h>

#include "base/random.h"
#include "tests/end_to_end/shorthand.h"

enum {
    ROUNDS = 4,
    CHANGES_IN_A_ROUND = 25,
    MODEL_VERSIONS = 4,
};

#define PICK(random, choices) ((choices)[random_below(random, COUNT_OF(choices))])

static const char *const folders[] = {"x", "y", "x/z", "y/z"};

static const char *pick_stem(random_source *random) {
    static const char *const places[] = {".", ".", "x", "y", "x/z"};
    static const char *const names[] = {"a", "b", "c"};
    const char *place = PICK(random, places);
    return text_format(test_memory, "%s/%s", place, PICK(random, names));
}

static const char *pick_config(random_source *random) {
    static const char *const configs[] = {
        "name: One\\ntags: [p]",
        "name: Two",
        "id: shared",
        "id: other\\nworld: w",
        "id: a",
        "model: b.fbx",
        "model: [../a.fbx, c.fbx]",
        "time_limit: 30",
        "difficulty: hard",
        "name: [",
        "objects: {Flor: {}}",
        "objects: {Floor: {friction: 2}}",
    };
    return PICK(random, configs);
}

/* Each may use the stems $a and $b, the folders $f and $g, a model $m and a config's text $c. */
static const char *const changes[] = {
    "put $a.fbx < $m",
    "put $a.fbx < $m",
    "put $a.fbx < $m",
    "put $a.fbx < $m; printf \"$c\" | put $a.yaml",
    "printf \"$c\" | put $a.yaml",
    "head -c 700 $m | put $a.fbx",
    "cp $m .aside; mv .aside $a.fbx",
    "rm $a.fbx",
    "rm $a.yaml",
    "rm $a.*",
    "mv $a.fbx $b.fbx; mv $a.yaml $b.yaml",
    "cp -p $a.fbx $b.fbx; cp -p $a.yaml $b.yaml",
    "touch -c $a.fbx $a.yaml",
    "mv -T $f $g",
    "cp -rT $f $g",
    "rm -r $f",
    "rm -rf ../away; mv $f ../away",
    "mv -T ../away $f",
    "echo $a | put $f/wood.png",
    "echo $b > wood.png",
    "rm wood.png",
    "echo \"stages: [${a#./}, shared]\" > all.course.yaml",
    "echo \"ignore: [$f]\" > stagedb.yaml",
    "rm stagedb.yaml",
};

static void change_folder(random_source *random) {
    const char *a = pick_stem(random);
    const char *b = pick_stem(random);
    const char *f = PICK(random, folders);
    const char *g = PICK(random, folders);
    const char *config = pick_config(random);
    uint32_t model = random_below(random, MODEL_VERSIONS);
    /* Many of them find nothing to work on and fail, which is as good as any other change. */
    run(test_memory,
        "cd stages; put() { mkdir -p $(dirname $1); cat > $1; }; "
        "a=%s b=%s f=%s g=%s m=../%u.fbx c='%s'; %s",
        a, b, f, g, model, config, PICK(random, changes));
}

static void write_models(void) {
    const fbx_material wood = {.name = "Wood", .texture = "wood.png"};
    for (int i = 0; i < MODEL_VERSIONS; i++) {
        FBX_WRITE(text_format(test_memory, "%d.fbx", i),
                  {.name = "Floor",
                   .mesh = fbx_grid(test_memory, 2, 20, (float)i),
                   .material_count = (size_t)i % 2,
                   .materials = &wood});
    }
}

/* What the promise leaves open is left out: stale stages, and ids that two files want. So are the
 * models and ids that a broken config keeps for its stale stage, and the courses that list those.
 */
static const char compared[] =
    "WITH stale AS (SELECT path, id FROM live.stages WHERE is_stale),"
    " open_ids AS (SELECT id FROM stale"
    "  UNION SELECT id FROM live.ledger_source WHERE id NOT NULL GROUP BY id HAVING count(*) > 1"
    "  UNION SELECT id FROM clean.ledger_source WHERE id NOT NULL GROUP BY id HAVING count(*) > 1"
    "  UNION SELECT id FROM clean.ledger_source WHERE id NOT NULL AND (path IN (SELECT path FROM "
    "stale)"
    "   OR path IN (SELECT model FROM live.ledger_claim WHERE source IN (SELECT path FROM stale))))"
    " SELECT id, path, hex(digest), blob FROM $1.stages WHERE id NOT IN open_ids"
    " UNION ALL SELECT source, line, code, message FROM $1.ledger_diagnostic"
    "  JOIN $1.ledger_source ON path = source"
    "  WHERE (id ISNULL OR id NOT IN open_ids) AND (NOT is_course OR NOT EXISTS (SELECT * FROM "
    "open_ids))"
    " UNION ALL SELECT path, 'pending', '', '' FROM $1.ledger_source WHERE is_pending"
    " ORDER BY 1, 2, 3, 4";

static void await_clean_build(void) {
    ck_assert_int_le(
        run(test_memory, "rm -f clean/catalog.db; stagedb --store clean build stages").status, 1);
    await_command(test_memory,
                  text_format(test_memory,
                              "rows() { sqlite3 :memory: \"ATTACH 'file:" STORE
                              "/catalog.db?mode=ro' AS live;"
                              "ATTACH 'file:clean/catalog.db?mode=ro' AS clean; %s\" > $1.rows; }; "
                              "rows live && rows clean && diff live.rows clean.rows",
                              compared));
}

START_TEST(the_catalog_comes_to_equal_a_clean_build) {
    random_source random = {(uint64_t)_i};
    write_models();
    SHELL("mkdir stages");
    const char *arguments = _i % 4 == 3 ? "stages --poll" : "stages";
    const char *restart = text_format(test_memory, "exec stagedb watch --json %s", arguments);
    test_daemon daemon = daemon_start(test_memory, arguments);
    size_t compared_bytes = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int change = 0; change < CHANGES_IN_A_ROUND; change++) {
            change_folder(&random);
            /* Not to wait for anything, but so that changes and kills land within syncs too. */
            daemon_next_event(&daemon, random_between(&random, 0, 0.04F));
            if (random_below(&random, 20) == 0) {
                daemon_stop(&daemon, SIGKILL);
                daemon = daemon_launch(test_memory, restart);
            }
        }
        await_clean_build();
        compared_bytes += read_bytes(test_memory, "live.rows").size;
    }
    ck_assert_uint_gt(compared_bytes, 0);
    daemon_stop(&daemon, SIGKILL);
    assert_contains(run(test_memory, "stagedb -C stages verify").output, ": 0 damaged");
}
END_TEST

void add_tests(TCase *tests) {
    const char *seeds = getenv("PROMISE_SEEDS");
    tcase_add_loop_test(tests, the_catalog_comes_to_equal_a_clean_build, 0,
                        seeds != NULL ? (int)strtol(seeds, NULL, 10) : 2);
}

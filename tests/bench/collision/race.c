/* The workloads, the timing and the cross-check. */
#include "tests/bench/collision/race.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include <stagedb/collision.h>

#include "tests/support/level_builder.h"
#include "tests/support/scratch.h"

enum {
    ROUNDS = 5,
    PLACING_ATTEMPTS = 20,
    LARGE_BUILD_ROUNDS = 2,
    LARGE_MESH = 200000,
    SLOW_PEER_SHARE = 8, /* Bullet answers one probe in this many, to keep the run short */
    FAN_SIDE = 32,
};

static_assert(FAN_SIDE * FAN_SIDE == BATCH_SIZE, "a fan is one call");

#define EYE_HEIGHT 1.5F
#define FAN_HALF_WIDTH 0.577F /* for each unit ahead, which makes a view of 60 degrees */

/* Two correct programs still differ where a ball or a ray only grazes something. */
#define SAME_DISTANCE 0.01F
#define TOLERATED_SHARE 0.005
/* Bullet's sweep is iterative, and ignores triangles that the ball starts in and moves out of. */
#define TOLERATED_SHARE_OF_BULLET_SWEEPS 0.05

const char *const event_names[EVENT_COUNT] = {"sphere overlap", "swept sphere",    "short segment",
                                              "long ray",       "capsule overlap", "swept capsule",
                                              "scattered rays", "fanned rays",     "build"};
const char *const team_names[TEAM_COUNT] = {"stagedb", "Embree 3", "Embree 4", "Bullet"};

typedef struct course {
    const stagedb_pose *pose;
    const triangle_soup *soup;
} course;

typedef struct runner {
    const contender *library;
    team team;
    bool races_to_build;
    void *built;
    uint32_t count;
    float *answers;
} runner;

/* Ours comes first. */
typedef ARRAY(runner) field;

double processor_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

triangle_soup soup_from_pose(arena *memory, const stagedb_pose *pose) {
    stagedb_box everywhere = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    size_t count = stagedb_box_candidates(pose, everywhere, NULL, NULL, 0);
    stagedb_triangle_id *ids = ARENA_NEW(memory, stagedb_triangle_id, count);
    vec3 *positions = ARENA_NEW(memory, vec3, 3 * count + 1);
    uint32_t *indices = ARENA_NEW(memory, uint32_t, 3 * count);
    stagedb_box_candidates(pose, everywhere, NULL, ids, count);
    for (uint32_t corner = 0; corner < 3 * count; corner++) {
        stagedb_triangle triangle;
        stagedb_triangle_read(pose, ids[corner / 3], NULL, &triangle);
        positions[corner] = triangle.corners[corner % 3];
        indices[corner] = corner;
    }
    return (triangle_soup){positions, indices, (uint32_t)(3 * count), (uint32_t)count};
}

/* A point at `height` above a triangle. Each is as likely as any other, however small. */
static vec3 point_above(const triangle_soup *soup, float height, random_source *random) {
    const uint32_t *indices =
        &soup->indices[3 * (size_t)random_below(random, soup->triangle_count)];
    vec3 a = soup->positions[indices[0]];
    vec3 b = soup->positions[indices[1]];
    vec3 c = soup->positions[indices[2]];
    vec3 on_edge = vec3_lerp(b, c, random_between(random, 0, 1));
    vec3 point = vec3_lerp(a, on_edge, sqrtf(random_between(random, 0, 1)));
    return vec3_add_scaled(point, vec3_normalize(triangle_cross(a, b, c)), height);
}

/* Where a ball fits on the surface, at `height` above it: not inside a step or a post nearby. */
static vec3 resting_place(const course *stage, float height, random_source *random) {
    vec3 center = point_above(stage->soup, height, random);
    for (int attempt = 0; attempt < PLACING_ATTEMPTS &&
                          stagedb_closest_point(stage->pose, center, 0.99F * height, NULL, NULL);
         attempt++) {
        center = point_above(stage->soup, height, random);
    }
    return center;
}

/* The centre of an upright capsule whose lower end rests there, and which has room to stand. */
static vec3 standing_place(const course *stage, float height, random_source *random) {
    const vec3 half_axis = {0, 0, CAPSULE_HALF_LENGTH};
    vec3 center;
    int attempts = 0;
    do {
        center = vec3_add(point_above(stage->soup, height, random), half_axis);
    } while (
        attempts++ < PLACING_ATTEMPTS &&
        stagedb_overlap_capsule(stage->pose, center, half_axis, 0.99F * height, NULL, NULL, 0) > 0);
    return center;
}

static bool is_overlap(query_kind kind) {
    return kind == QUERY_OVERLAP || kind == QUERY_CAPSULE_OVERLAP;
}

/* A ball or a capsule is pressed in a little to overlap, and just clear of the surface to move one
 * diameter in any direction. A long ray goes from one resting ball to another. */
static probe make_probe(const course *stage, query_kind kind, random_source *random) {
    bool is_capsule = kind == QUERY_CAPSULE_OVERLAP || kind == QUERY_CAPSULE_SWEEP;
    float height = BALL_RADIUS * (is_overlap(kind) ? 0.98F : 1.02F);
    vec3 from = (is_capsule ? standing_place : resting_place)(stage, height, random);
    if (kind == QUERY_LONG_RAY || kind == QUERY_SCATTERED_RAYS) {
        return (probe){from, resting_place(stage, BALL_RADIUS, random)};
    }
    float length = is_overlap(kind) ? 0 : 2 * BALL_RADIUS;
    return (probe){from, vec3_add_scaled(from, random_direction(random), length)};
}

/* What an eye above one place sees, row by row, when it looks at another. */
static void make_fan(const course *stage, probe *probes, random_source *random) {
    vec3 eye = resting_place(stage, EYE_HEIGHT, random);
    vec3 ahead = vec3_subtract(resting_place(stage, BALL_RADIUS, random), eye);
    float half_width = FAN_HALF_WIDTH * vec3_length(ahead);
    vec3 right = vec3_scale(vec3_normalize(vec3_cross(ahead, (vec3){0, 0, 1})), half_width);
    vec3 up = vec3_cross(right, vec3_normalize(ahead));
    for (int row = 0; row < FAN_SIDE; row++) {
        for (int column = 0; column < FAN_SIDE; column++) {
            vec3 way = vec3_add_scaled(ahead, right, (2.0F * (float)column + 1) / FAN_SIDE - 1);
            way = vec3_add_scaled(way, up, (2.0F * (float)row + 1) / FAN_SIDE - 1);
            *probes++ = (probe){eye, vec3_add_scaled(eye, way, 2)};
        }
    }
}

static void make_probes(const course *stage, query_kind kind, probe *probes, uint32_t count) {
    random_source random = {kind};
    for (uint32_t index = 0; index < count; index++) {
        if (kind != QUERY_FANNED_RAYS) {
            probes[index] = make_probe(stage, kind, &random);
        } else if (index % BATCH_SIZE == 0) {
            make_fan(stage, &probes[index], &random);
        }
    }
}

/* Gives the rate, or 0 if the runner has no such way. */
static double run_lap(runner *entry, query_kind kind, int way, const probe *probes) {
    answer_function *answer = way == 0 ? entry->library->answer[kind] : NULL;
    batch_function *batch = kind >= QUERY_SCATTERED_RAYS ? entry->library->batch[way] : NULL;
    double start = processor_seconds();
    for (uint32_t index = 0; answer != NULL && index < entry->count; index++) {
        entry->answers[index] = answer(entry->built, &probes[index]);
    }
    for (uint32_t first = 0; batch != NULL && first < entry->count; first += BATCH_SIZE) {
        batch(entry->built, &probes[first], &entry->answers[first]);
    }
    return answer != NULL || batch != NULL ? entry->count / (processor_seconds() - start) : 0;
}

static void cross_check(query_kind kind, const probe *probes, const runner *ours,
                        const runner *peer) {
    bool is_bullet_sweep =
        peer->team == TEAM_BULLET && (kind == QUERY_SWEEP || kind == QUERY_CAPSULE_SWEEP);
    uint32_t differing = 0;
    for (uint32_t index = 0; index < peer->count; index++) {
        float length = vec3_length(vec3_subtract(probes[index].to, probes[index].from));
        float difference = fabsf(ours->answers[index] - peer->answers[index]);
        bool differs = is_overlap(kind) ? difference > 0 : difference * length > SAME_DISTANCE;
        differing += differs && !(is_bullet_sweep && ours->answers[index] == 0);
    }
    double tolerated = is_bullet_sweep ? TOLERATED_SHARE_OF_BULLET_SWEEPS : TOLERATED_SHARE;
    if (differing > tolerated * peer->count) {
        give_up("%s: %u of %u answers differ from %s's", event_names[kind], differing, peer->count,
                team_names[peer->team]);
    }
}

static void race_queries(field runners, query_kind kind, const probe *probes, double *rates) {
    for (size_t lap = 0; lap < ROUNDS * runners.count; lap++) {
        runner *entry = &runners.items[lap % runners.count];
        for (int way = 0; way < MOST_WAYS; way++) {
            double rate = run_lap(entry, kind, way, probes);
            if (rate > 0 && lap < runners.count) {
                cross_check(kind, probes, runners.items, entry);
            }
            rates[entry->team] = fmax(rates[entry->team], rate);
        }
    }
}

static void race_builds(field runners, const triangle_soup *soup, double *rates) {
    size_t rounds = soup->triangle_count < LARGE_MESH ? ROUNDS : LARGE_BUILD_ROUNDS;
    for (size_t lap = 0; lap < rounds * runners.count; lap++) {
        const runner *entry = &runners.items[lap % runners.count];
        if (entry->races_to_build) {
            double start = processor_seconds();
            void *built = entry->library->build(soup);
            double rate = soup->triangle_count / (processor_seconds() - start);
            rates[entry->team] = fmax(rates[entry->team], rate);
            entry->library->destroy(built);
        }
    }
}

/* A release that was not built sits out. */
static void enter_embree(arena *memory, field *runners, int release, team side) {
    const char *path =
        text_format(memory, "%s/tests/bench/embree%d.so", getenv("STAGEDB_BUILD"), release);
    if (side == TEAM_EMBREE_4 && access(path, F_OK) != 0) {
        return;
    }
    void *library = dlopen(path, RTLD_NOW);
    const contender *qualities = library != NULL ? dlsym(library, "embree_contenders") : NULL;
    if (qualities == NULL) {
        give_up("%s", dlerror());
    }
    ARRAY_PUSH(memory, runners, (runner){&qualities[EMBREE_MEDIUM], side, .races_to_build = true});
    ARRAY_PUSH(memory, runners, (runner){&qualities[EMBREE_HIGH], side, .races_to_build = false});
}

static field enter_all(arena *memory) {
    field runners = {0};
    ARRAY_PUSH(memory, &runners, (runner){&stagedb_contender, TEAM_OURS, .races_to_build = true});
    enter_embree(memory, &runners, 4, TEAM_EMBREE_4); /* first, since both then use its newer TBB */
    enter_embree(memory, &runners, 3, TEAM_EMBREE_3);
    ARRAY_PUSH(memory, &runners, (runner){&bullet_contender, TEAM_BULLET, .races_to_build = true});
    return runners;
}

race_result race(stagedb_pose *pose, const triangle_soup *soup, uint32_t probe_count) {
    arena memory = {0};
    race_result result = {0};
    field runners = enter_all(&memory);
    race_builds(runners, soup, result.rates[EVENT_BUILD]);
    for (runner *entry = runners.items; entry < runners.items + runners.count; entry++) {
        entry->built = entry->team == TEAM_OURS ? pose : entry->library->build(soup);
        entry->count = entry->team == TEAM_BULLET ? probe_count / SLOW_PEER_SHARE : probe_count;
        entry->answers = ARENA_NEW(&memory, float, probe_count);
    }
    probe *probes = ARENA_NEW(&memory, probe, probe_count);
    for (query_kind kind = 0; kind < QUERY_KIND_COUNT; kind++) {
        make_probes(&(course){pose, soup}, kind, probes, probe_count);
        race_queries(runners, kind, probes, result.rates[kind]);
    }
    for (size_t peer = 1; peer < runners.count; peer++) {
        runners.items[peer].library->destroy(runners.items[peer].built);
    }
    arena_release(&memory);
    return result;
}

/* A ball's step beside Bullet's, on levels of one density, and area of interest in a crowd. */
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include <stagedb/collision.h>
#include <stagedb/interest.h>

#include "tests/bench/ball/bullet_ball.h"
#include "tests/support/level_builder.h"
#include "tests/support/rolling.h"
#include "tests/support/scratch.h"

#define RADIUS 0.5F

enum {
    RUNS = 1000,
    STEPS = 60, /* of a run: few enough that most balls stay on their tile */
    ROUNDS = 5,
};

typedef struct run_course {
    vec3 position, velocity;
    vec3 our_end, bullet_end;
} run_course;

typedef struct step_times {
    double ours, bullet; /* in microseconds */
} step_times;

static double processor_microseconds(void) {
    return (double)clock() * 1e6 / CLOCKS_PER_SEC;
}

/* Lowers a ball onto a random place of the level, and nudges it. */
static run_course choose_run(const stagedb_pose *pose, random_source *random) {
    stagedb_box bounds = stagedb_stage_describe(stagedb_pose_stage(pose))->bounds;
    for (;;) {
        vec3 above = {.z = bounds.upper.z + 1};
        above.x = random_between(random, bounds.lower.x, bounds.upper.x);
        above.y = random_between(random, bounds.lower.y, bounds.upper.y);
        vec3 below = {above.x, above.y, bounds.lower.z};
        vec3 nudge = random_point(random, 2);
        stagedb_hit hit;
        if (stagedb_cast_sphere(pose, above, below, RADIUS, NULL, &hit)) {
            return (run_course){vec3_lerp(above, below, hit.fraction),
                                .velocity = {nudge.x, nudge.y, 0}};
        }
    }
}

/* Gives a hash of the results, and counts the steps in contact. */
static uint64_t roll_ours(const rolling *game, run_course *runs, int *touches) {
    uint64_t hash = 0;
    *touches = 0;
    for (run_course *next = runs; next < runs + RUNS; next++) {
        stagedb_ball *ball = rolling_add_ball(game, ball_at(next->position, next->velocity));
        const stagedb_ball_state *state = stagedb_ball_describe(ball);
        for (int step = 0; step < STEPS; step++) {
            stagedb_simulation_advance(game->simulation);
            stagedb_ball_step(ball, NO_PUSH, NULL, 0);
            *touches += state->touching != STAGEDB_NONE;
        }
        next->our_end = state->position;
        hash ^= stagedb_ball_hash(ball);
    }
    return hash;
}

static void roll_bullet(bullet_world *world, run_course *runs) {
    for (run_course *next = runs; next < runs + RUNS; next++) {
        next->bullet_end = bullet_world_roll(world, next->position, next->velocity, STEPS);
    }
}

/* Two engines part ways after a bounce or two, but most short runs must end alike. */
static int count_agreeing(const run_course *runs) {
    int count = 0;
    for (const run_course *next = runs; next < runs + RUNS; next++) {
        count += vec3_length(vec3_subtract(next->our_end, next->bullet_end)) < RADIUS;
    }
    if (count < RUNS / 2) {
        give_up("only %d of %d runs end near Bullet's", count, RUNS);
    }
    return count;
}

static step_times race_level(uint32_t triangle_count) {
    arena memory = {0};
    scene *source = build_scene(&memory);
    build_object(source, "Level", build_level(source, triangle_count, 1));
    const scene_mesh *mesh = &source->meshes.items[0];
    triangle_soup soup = {mesh->positions, mesh->indices, mesh->vertex_count, mesh->triangle_count};
    bullet_world *world = bullet_world_create(&soup, RADIUS);
    rolling game = rolling_start(source, ball_at((vec3){0}, (vec3){0}));
    random_source random = {1};
    run_course *runs = ARENA_NEW(&memory, run_course, RUNS);
    for (int i = 0; i < RUNS; i++) {
        runs[i] = choose_run(game.pose, &random);
    }

    step_times best = {INFINITY, INFINITY};
    uint64_t hash = 0;
    int touches = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double start = processor_microseconds();
        hash = roll_ours(&game, runs, &touches);
        double middle = processor_microseconds();
        roll_bullet(world, runs);
        best.ours = fmin(best.ours, (middle - start) / (RUNS * STEPS));
        best.bullet = fmin(best.bullet, (processor_microseconds() - middle) / (RUNS * STEPS));
    }
    printf("%10" PRIu32 " %8.2f %8.2f %7.1fx %9d%% %10d%%  %016" PRIx64 "\n", mesh->triangle_count,
           best.ours, best.bullet, best.bullet / best.ours, 100 * touches / (RUNS * STEPS),
           100 * count_agreeing(runs) / RUNS, hash);
    bullet_world_destroy(world);
    arena_release(&memory);
    return best;
}

/* The balls are equally dense whatever their number. */
static void measure_interest(uint32_t count) {
    arena memory = {0};
    rolling game = rolling_start(build_scene(&memory), ball_at((vec3){0}, (vec3){0}));
    stagedb_ball **balls = ARENA_NEW(&memory, stagedb_ball *, count);
    random_source random = {1};
    for (uint32_t i = 0; i < count; i++) {
        vec3 place = random_point(&random, 4 * sqrtf((float)count));
        balls[i] = rolling_add_ball(&game, ball_at((vec3){place.x, place.y, 10}, (vec3){0}));
    }
    stagedb_interest_options cells = {sizeof cells, 20, 10, false, allocator_in_arena(&memory)};
    stagedb_interest *interest = NULL;
    stagedb_interest_create(&cells, &interest, NULL);
    double best = INFINITY;
    size_t total = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double start = processor_microseconds();
        stagedb_interest_update(interest, balls, count, NULL);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t found[256];
            total += stagedb_interest_neighbors(interest, i, found, COUNT_OF(found));
        }
        best = fmin(best, processor_microseconds() - start);
    }
    printf("%10" PRIu32 " balls: %.2f us for each, with %zu neighbours\n", count, best / count,
           total / ROUNDS / count);
    arena_release(&memory);
}

int main(void) {
    puts("A ball's step, in microseconds");
    puts(" triangles  stagedb   Bullet    ratio  in contact  ends alike  hash");
    step_times small = race_level(3000);
    step_times middle = race_level(40000);
    step_times large = race_level(1000000);
    double least_lead = fmin(fmin(small.bullet / small.ours, middle.bullet / middle.ours),
                             large.bullet / large.ours);
    printf("Times as fast as Bullet, at least: %.1f (target: 5 or more)\n", least_lead);
    printf("A step on 1,000,000 triangles, over one on 3,000: %.2f (target: 3 or less)\n",
           large.ours / small.ours);
    puts("Area of interest: an update, and every ball's neighbours");
    for (uint32_t count = 1000; count <= 100000; count *= 10) {
        measure_interest(count);
    }
    return 0;
}

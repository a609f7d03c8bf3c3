/* Collision queries and tree building, beside Embree and Bullet. docs/collision.md gives the
 * method. Arguments choose parts: "sizes", "crowd", "levels". Without any, all three run. */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <stagedb/collision.h>

#include "base/program/file.h"
#include "importer/bvh/bvh.h"
#include "tests/bench/collision/race.h"
#include "tests/bench/pipeline/measure.h"
#include "tests/support/awkward_scene.h"
#include "tests/support/scratch.h"

enum {
    PROBES = 48 * BATCH_SIZE,
    PROBES_PER_LEVEL = 8 * BATCH_SIZE,
    /* Without a spawn, a model of fewer triangles or metres across is a prop, and no level. */
    FEWEST_TRIANGLES = 1000,
    FEWEST_METRES = 10,
    CROWD_SIDE = 100,
    CROWD_FRAMES = 600,
};

/* As multiples of the stronger Embree's speed. The capsules have none. */
static const double targets[EVENT_COUNT] = {
    [QUERY_OVERLAP] = 3,  [QUERY_SWEEP] = 6,          [QUERY_SEGMENT] = 1.2,
    [QUERY_LONG_RAY] = 1, [QUERY_SCATTERED_RAYS] = 1, [QUERY_FANNED_RAYS] = 1,
    [EVENT_BUILD] = 2,
};

/* Sums of the logarithms of rates. */
typedef struct tally {
    race_result sums;
    int count;
} tally;

/* A peer that sat out has no rate, and no ratio. */
static void print_figure(double figure) {
    if (figure > 0 && isfinite(figure)) {
        printf("%10.2f", figure);
    } else {
        printf("%10s", "-");
    }
}

static void print_result(const race_result *result, bool has_targets) {
    printf("  %-16s", "millions/s");
    for (team side = 0; side < TEAM_COUNT; side++) {
        printf("%10s", team_names[side]);
    }
    printf("%10s%10s\n", "x Embree", "x Bullet");
    for (int event = 0; event < EVENT_COUNT; event++) {
        const double *rates = result->rates[event];
        printf("  %-16s", event_names[event]);
        for (team side = 0; side < TEAM_COUNT; side++) {
            print_figure(rates[side] / 1e6);
        }
        double ratio = rates[TEAM_OURS] / fmax(rates[TEAM_EMBREE_3], rates[TEAM_EMBREE_4]);
        print_figure(ratio);
        print_figure(rates[TEAM_OURS] / rates[TEAM_BULLET]);
        if (has_targets && targets[event] > 0) {
            printf("   target %g: %s", targets[event], ratio >= targets[event] ? "met" : "MISSED");
        }
        putchar('\n');
    }
    fflush(stdout);
}

static void report(const char *name, uint32_t triangle_count, const race_result *result,
                   tally *all) {
    printf("\n%s, %u triangles\n", name, triangle_count);
    print_result(result, false);
    for (int event = 0; event < EVENT_COUNT; event++) {
        for (team side = 0; side < TEAM_COUNT; side++) {
            all->sums.rates[event][side] += log(result->rates[event][side]);
        }
    }
    all->count++;
}

static void report_means(const char *name, const tally *all) {
    race_result means;
    for (int event = 0; event < EVENT_COUNT; event++) {
        for (team side = 0; side < TEAM_COUNT; side++) {
            means.rates[event][side] = exp(all->sums.rates[event][side] / all->count);
        }
    }
    printf("\nGeometric mean of %d %s\n", all->count, name);
    print_result(&means, true);
}

typedef struct mapped_stage {
    stagedb_stage *stage;
    stagedb_pose *pose;
} mapped_stage;

static mapped_stage map_blob(const char *path) {
    mapped_stage mapped = {NULL, NULL};
    stagedb_error error;
    if (stagedb_stage_open(path, NULL, &mapped.stage, &error) != STAGEDB_OK ||
        stagedb_pose_create(mapped.stage, NULL, &mapped.pose, &error) != STAGEDB_OK) {
        give_up("%s: %s", path, error.message);
    }
    return mapped;
}

static mapped_stage map_scene(const scene *source, const char *folder) {
    const char *path = text_format(source->memory, "%s/stage.blob", folder);
    blob written = write_scene(source);
    write_bytes(path, written.bytes, written.size);
    return map_blob(path);
}

static void unmap(mapped_stage mapped) {
    stagedb_pose_destroy(mapped.pose);
    stagedb_stage_close(mapped.stage);
}

static void race_sizes(const char *folder) {
    static const uint32_t sizes[] = {3000, 40000, 1000000};
    tally sums = {0};
    for (size_t index = 0; index < COUNT_OF(sizes); index++) {
        arena memory = {0};
        scene *source = build_scene(&memory);
        build_object(source, "Level", build_level(source, sizes[index], 1));
        const scene_mesh *mesh = &source->meshes.items[0];
        vec3 *padded = ARENA_NEW(&memory, vec3, mesh->vertex_count + 1);
        memcpy(padded, mesh->positions, mesh->vertex_count * sizeof *padded);
        triangle_soup soup = {padded, mesh->indices, mesh->vertex_count, mesh->triangle_count};
        mapped_stage mapped = map_scene(source, folder);
        race_result result = race(mapped.pose, &soup, PROBES);
        report("One mesh", soup.triangle_count, &result, &sums);
        printf("  %.1f bytes a triangle\n",
               (double)bvh_build(&memory, mesh).size / mesh->triangle_count);
        unmap(mapped);
        arena_release(&memory);
    }
    report_means("sizes", &sums);
}

/* Turned boxes on a square, of which the first of every `one_in` rides up and down. */
static scene *build_crowd(arena *memory, uint32_t count, uint32_t one_in) {
    scene *source = build_scene(memory);
    uint32_t mesh = build_box(source, (vec3){3, 3, 1});
    random_source random = {1};
    for (uint32_t index = 0; index < count; index++) {
        uint32_t row = index / CROWD_SIDE;
        vec3 at = {4 * (float)(index % CROWD_SIDE), 4 * (float)row, random_between(&random, 0, 20)};
        build_object(source, "Block", mesh);
        stagedb_transform *local = &source->objects.items[index].local;
        *local = awkward_transform(POSE_TURNED, &random);
        for (int axis = 0; axis < 3; axis++) {
            local->rows[axis][3] = vec3_axis(at, axis);
        }
        if (index % one_in == 0) {
            build_key(source, index, 0, at);
            build_key(source, index, random_between(&random, 1, 4), vec3_add(at, (vec3){0, 0, 10}));
            source->objects.items[index].loop = STAGEDB_LOOP_PING_PONG;
        }
    }
    return source;
}

static double microseconds_a_frame(stagedb_pose *pose) {
    double start = processor_seconds();
    for (int frame = 0; frame < CROWD_FRAMES; frame++) {
        stagedb_pose_set_time(pose, frame / 60.0);
    }
    return (processor_seconds() - start) / CROWD_FRAMES * 1e6;
}

static void race_crowd(const char *folder) {
    const uint32_t count = CROWD_SIDE * CROWD_SIDE;
    arena memory = {0};
    mapped_stage mapped = map_scene(build_crowd(&memory, count, 10), folder);
    double with_still = microseconds_a_frame(mapped.pose);
    triangle_soup soup = soup_from_pose(&memory, mapped.pose);
    race_result result = race(mapped.pose, &soup, PROBES);
    report("10,000 objects, a tenth moving (the peers get one frozen mesh)", soup.triangle_count,
           &result, &(tally){0});
    unmap(mapped);
    double alone = microseconds_a_frame(open_scene_pose(build_crowd(&memory, count / 10, 1)));
    printf("  posing a frame: %.0f us; the moving ones alone: %.0f us\n", with_still, alone);
    arena_release(&memory);
}

static bool is_level(const triangle_soup *soup) {
    stagedb_box bounds = box_empty();
    for (uint32_t vertex = 0; vertex < soup->vertex_count; vertex++) {
        bounds = box_add_point(bounds, soup->positions[vertex]);
    }
    return soup->triangle_count >= FEWEST_TRIANGLES &&
           vec3_length(vec3_subtract(bounds.upper, bounds.lower)) >= FEWEST_METRES;
}

static void race_level(const json_t *entry, tally *sums) {
    arena memory = {0};
    mapped_stage mapped = map_blob(json_string_value(json_object_get(entry, "blob")));
    triangle_soup soup = soup_from_pose(&memory, mapped.pose);
    if (stagedb_stage_find_role(mapped.stage, STAGEDB_ROLE_SPAWN, 0) != STAGEDB_NONE ||
        is_level(&soup)) {
        race_result result = race(mapped.pose, &soup, PROBES_PER_LEVEL);
        const char *name =
            text_format(&memory, "%s, %u objects", json_string_value(json_object_get(entry, "id")),
                        stagedb_stage_describe(mapped.stage)->object_count);
        report(name, soup.triangle_count, &result, sums);
    }
    unmap(mapped);
    arena_release(&memory);
}

static void race_levels(const char *folder) {
    arena memory = {0};
    if (chdir(folder) != 0) {
        give_up("cannot enter %s", folder);
    }
    if (copy_real_levels(&memory)) {
        const char *listing =
            run_ok(&memory, "cd levels && echo 'target: blender' > stagedb.yaml && "
                            "stagedb build > /dev/null && stagedb list --json");
        const json_t *entries = parse_json(listing);
        tally sums = {0};
        for (size_t index = 0; index < json_array_size(entries); index++) {
            race_level(json_array_get(entries, index), &sums);
        }
        report_means("real levels (the peers get each as one mesh)", &sums);
    }
    arena_release(&memory);
}

static bool is_chosen(const char *part, int count, char **arguments) {
    bool chosen = count == 1;
    for (int index = 1; index < count; index++) {
        chosen = chosen || strcmp(arguments[index], part) == 0;
    }
    return chosen;
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        void (*run)(const char *folder);
    } parts[] = {{"sizes", race_sizes}, {"crowd", race_crowd}, {"levels", race_levels}};
    /* Freed memory is kept, as in the importer, or every contender's build is a test of paging. */
    mallopt(M_MMAP_THRESHOLD, 8 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
    arena memory = {0};
    const char *folder = scratch_folder_create(&memory);
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        if (is_chosen(parts[part].name, count, arguments)) {
            parts[part].run(folder);
        }
    }
    folder_remove(folder, NULL);
    arena_release(&memory);
    return 0;
}

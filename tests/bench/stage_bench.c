/* Opening a stage and answering a first query, beside importing its FBX with assimp; and what a
 * stage of many objects costs to open and to pose, beside the stagedb whose build folder
 * STAGEDB_BEFORE names, if it is set. */
#include <dlfcn.h>
#include <limits.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <assimp/cimport.h>
#include <stagedb/collision.h>

#include "base/program/clock.h"
#include "base/program/file.h"
#include "base/program/path.h"
#include "base/transform.h"
#include "tests/support/fbx_writer.h"
#include "tests/support/scene_builder.h"
#include "tests/support/scratch.h"

enum {
    ROUNDS = 3,
    OPENS_IN_A_ROUND = 100,
    VISITS_IN_A_ROUND = 4,
    FRAMES = 240,
    KEYS = 120,
    MOVING_OBJECTS = 1000,
};

#define RUNTIME_CALLS(EACH)                                                                        \
    EACH(stage_open)                                                                               \
    EACH(stage_close)                                                                              \
    EACH(stage_object)                                                                             \
    EACH(pose_create)                                                                              \
    EACH(pose_destroy) EACH(pose_set_time) EACH(pose_world) EACH(pose_is_active) EACH(cast_ray)

typedef struct runtime {
#define MEMBER(name) __typeof__(stagedb_##name) *(name);
    RUNTIME_CALLS(MEMBER)
} runtime;

#define LINKED(name) stagedb_##name,
static const runtime our_runtime = {RUNTIME_CALLS(LINKED)};

static void load_call(void *library, const char *name, void *call) {
    void *found = library != NULL ? dlsym(library, name) : NULL;
    if (found == NULL) {
        give_up("STAGEDB_BEFORE: %s", dlerror());
    }
    memcpy(call, &found, sizeof found);
}

static runtime load_runtime(arena *memory, const char *folder) {
    void *library = dlopen(path_join(memory, folder, "libstagedb-runtime.so"), RTLD_NOW);
    runtime loaded;
#define LOAD(name) load_call(library, "stagedb_" #name, &loaded.name);
    RUNTIME_CALLS(LOAD)
    return loaded;
}

typedef struct opened {
    stagedb_stage *stage;
    stagedb_pose *pose;
} opened;

static opened open_with_pose(const runtime *calls, const char *path) {
    opened game = {0};
    stagedb_error error;
    if (calls->stage_open(path, NULL, &game.stage, &error) != STAGEDB_OK ||
        calls->pose_create(game.stage, NULL, &game.pose, &error) != STAGEDB_OK) {
        give_up("%s: %s", path, error.message);
    }
    return game;
}

static void close_with_pose(const runtime *calls, opened game) {
    calls->pose_destroy(game.pose);
    calls->stage_close(game.stage);
}

/* How far a game goes before it closes the stage. Each includes the one before. */
typedef enum extent {
    FIRST_RAY,
    FIRST_FRAME, /* it sets the time, and reads what it needs to draw every object */
    EVERY_RAY,   /* it casts a ray at every object */
} extent;

static void cast_down(const runtime *calls, const stagedb_pose *pose, vec3 place) {
    stagedb_hit hit;
    vec3 above = {place.x + 0.1F, place.y + 0.2F, 1000};
    if (!calls->cast_ray(pose, above, (vec3){0, 0, -1}, NULL, &hit)) {
        give_up("a ray missed");
    }
}

static void draw_frame(const runtime *calls, opened game, extent reach) {
    calls->pose_set_time(game.pose, 0.01);
    const stagedb_object *object;
    for (uint32_t i = 0; (object = calls->stage_object(game.stage, i)) != NULL; i++) {
        vec3 place = transform_column(calls->pose_world(game.pose, i), 3);
        if (!object->visible || !calls->pose_is_active(game.pose, i) || place.z < 0) {
            give_up("%s is not to be seen", object->name);
        }
        if (reach == EVERY_RAY) {
            cast_down(calls, game.pose, place);
        }
    }
}

/* The file is in the page cache, as the FBX is. */
static double time_visit(const runtime *calls, const char *path, extent reach) {
    double start = clock_seconds();
    opened game = open_with_pose(calls, path);
    cast_down(calls, game.pose, (vec3){0, 0, 0});
    if (reach != FIRST_RAY) {
        draw_frame(calls, game, reach);
    }
    close_with_pose(calls, game);
    return clock_seconds() - start;
}

static double best_visit(const runtime *calls, const char *path, extent reach, int count) {
    double best = INFINITY;
    for (int i = 0; i < count; i++) {
        best = fmin(best, time_visit(calls, path, reach));
    }
    return best;
}

/* At its fastest: no triangulating, no welding, and nothing built to query. */
static double time_assimp(const char *path) {
    double start = clock_seconds();
    const struct aiScene *imported = aiImportFile(path, 0);
    if (imported == NULL) {
        give_up("%s: %s", path, aiGetErrorString());
    }
    aiReleaseImport(imported);
    return clock_seconds() - start;
}

static void compare_with_assimp(arena *memory, const char *scratch, size_t triangle_count) {
    const char *folder = text_format(memory, "%s/%zu", scratch, triangle_count);
    const char *model = path_join(memory, folder, "terrain.fbx");
    fbx_write_terrain(model, triangle_count);
    run_ok(memory, "stagedb -C '%s' build", folder);
    json_t *shown = parse_json(run_ok(memory, "stagedb -C '%s' show terrain --json", folder));
    const char *path = json_string_value(json_object_get(shown, "blob"));

    double ours = INFINITY, theirs = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        theirs = fmin(theirs, time_assimp(model));
        ours = fmin(ours, best_visit(&our_runtime, path, FIRST_RAY, OPENS_IN_A_ROUND));
    }
    printf("%10zu %12.1f %12.1f %8.0f\n", triangle_count, ours * 1e6, theirs * 1e6, theirs / ours);
}

/* Boxes in rows of 100, of which MOVING_OBJECTS bob up and down. */
static scene *build_boxes(arena *memory, uint32_t count) {
    scene *source = build_scene(memory);
    uint32_t box = build_box(source, (vec3){1, 1, 1});
    for (uint32_t i = 0; i < count; i++) {
        uint32_t column = i % 100, row = i / 100;
        vec3 place = {(float)column * 2, (float)row * 2, 0};
        build_object(source, text_format(memory, "Box%u", i), box);
        source->objects.items[i].local = translation_by(place);
        for (int key = 0; i % (count / MOVING_OBJECTS) == 0 && key <= KEYS; key++) {
            place.z = (float)(key % 2);
            build_key(source, i, (float)key / 30, place);
        }
    }
    return source;
}

static double best_frame(const runtime *calls, const char *path) {
    opened game = open_with_pose(calls, path);
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = clock_seconds();
        for (int frame = 0; frame < FRAMES; frame++) {
            calls->pose_set_time(game.pose, frame / 60.0);
        }
        best = fmin(best, (clock_seconds() - start) / FRAMES);
    }
    close_with_pose(calls, game);
    return best;
}

/* Most of a large stage's time can go to the system, for pages that the process has not had before.
 * Left alone, malloc keeps what is freed or gives it back by the history of the process. */
static void keep_freed_pages(bool keeps) {
    const int glibc_default = 128 * 1024;
    mallopt(M_MMAP_MAX, keeps ? 0 : 65536);
    mallopt(M_MMAP_THRESHOLD, glibc_default);
    mallopt(M_TRIM_THRESHOLD, keeps ? INT_MAX : glibc_default);
}

static void print_row(const char *work, double ours, double theirs) {
    printf("%-49s %10.1f", work, ours * 1e6);
    if (isfinite(theirs)) {
        printf(" %10.1f %8.3f", theirs * 1e6, ours / theirs);
    }
    puts("");
}

/* `before` may be NULL. */
static void measure_objects(const runtime *before, const char *path) {
    const char *const extents[] = {"to a ray", "to a frame", "to a ray at each object"};
    for (extent reach = FIRST_RAY; reach <= EVERY_RAY; reach++) {
        double ours = INFINITY, theirs = INFINITY;
        for (int round = 0; round < ROUNDS; round++) {
            ours = fmin(ours, best_visit(&our_runtime, path, reach, VISITS_IN_A_ROUND));
            if (before != NULL) {
                theirs = fmin(theirs, best_visit(before, path, reach, VISITS_IN_A_ROUND));
            }
        }
        print_row(extents[reach], ours, theirs);
    }
    print_row("setting the time", best_frame(&our_runtime, path),
              before != NULL ? best_frame(before, path) : INFINITY);
}

static const char *write_boxes(arena *memory, const char *scratch, uint32_t count) {
    arena building = {0};
    blob written = write_scene(build_boxes(&building, count));
    const char *path = text_format(memory, "%s/%u.blob", scratch, count);
    write_bytes(path, written.bytes, written.size);
    arena_release(&building);
    return path;
}

/* Fresh pages come first, while the heap has no large free piece that malloc would use again. */
static void compare_with_before(arena *memory, const char *scratch) {
    const char *folder = getenv("STAGEDB_BEFORE");
    runtime before = folder != NULL ? load_runtime(memory, folder) : (runtime){0};
    const uint32_t counts[] = {MOVING_OBJECTS, 10000, 100000};
    for (int keeps = 0; keeps < 2; keeps++) {
        keep_freed_pages(keeps);
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            printf("%6u objects in %-5s pages, in microseconds %14s %10s %8s\n", counts[i],
                   keeps ? "used" : "fresh", "now", "before", "ratio");
            measure_objects(folder != NULL ? &before : NULL,
                            write_boxes(memory, scratch, counts[i]));
            puts("");
        }
    }
}

int main(void) {
    arena memory = {0};
    const char *scratch = scratch_folder_create(&memory);
    compare_with_before(&memory, scratch);

    puts("Open, pose, cast a ray and close, in microseconds (target: 200 times at 40000)");
    printf("%10s %12s %12s %8s\n", "triangles", "stagedb", "assimp", "ratio");
    const size_t triangle_counts[] = {3000, 40000, 1000000};
    for (size_t i = 0; i < COUNT_OF(triangle_counts); i++) {
        compare_with_assimp(&memory, scratch, triangle_counts[i]);
    }

    folder_remove(scratch, NULL);
    arena_release(&memory);
    return 0;
}

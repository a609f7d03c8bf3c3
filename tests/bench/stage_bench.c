/* Opening a stage and answering a first query, beside importing its FBX with assimp; and what a
 * stage of many objects costs to open and to pose. */
#include <stdio.h>

#include <assimp/cimport.h>
#include <stagedb/collision.h>

#include "base/program/clock.h"
#include "base/program/file.h"
#include "base/program/path.h"
#include "tests/support/fbx_writer.h"
#include "tests/support/scene_builder.h"
#include "tests/support/scratch.h"

enum {
    ROUNDS = 3,
    OPENS_IN_A_ROUND = 100,
    FRAMES = 240,
    KEYS = 120,
    MOVING_OBJECTS = 1000,
};

/* The game's whole way to its first answer, and back. The file is in the page cache, as the FBX is.
 */
static double time_first_query(const char *path) {
    double start = clock_seconds();
    stagedb_stage *stage = NULL;
    stagedb_pose *pose = NULL;
    stagedb_error error;
    if (stagedb_stage_open(path, NULL, &stage, &error) != STAGEDB_OK ||
        stagedb_pose_create(stage, NULL, &pose, &error) != STAGEDB_OK) {
        give_up("%s: %s", path, error.message);
    }
    stagedb_hit hit;
    if (!stagedb_cast_ray(pose, (vec3){0.1F, 0.2F, 1000}, (vec3){0, 0, -1}, NULL, &hit)) {
        give_up("%s: the ray missed", path);
    }
    stagedb_pose_destroy(pose);
    stagedb_stage_close(stage);
    return clock_seconds() - start;
}

static double best_first_query(const char *path, int count) {
    double best = INFINITY;
    for (int i = 0; i < count; i++) {
        best = fmin(best, time_first_query(path));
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
        ours = fmin(ours, best_first_query(path, OPENS_IN_A_ROUND));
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

static double best_frame(stagedb_pose *pose) {
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = clock_seconds();
        for (int frame = 0; frame < FRAMES; frame++) {
            stagedb_pose_set_time(pose, frame / 60.0);
        }
        best = fmin(best, (clock_seconds() - start) / FRAMES);
    }
    return best;
}

static void measure_objects(arena *memory, const char *scratch, uint32_t count) {
    scene *source = build_boxes(memory, count);
    blob written = write_scene(source);
    const char *path = text_format(memory, "%s/%u.blob", scratch, count);
    write_bytes(path, written.bytes, written.size);
    double first_query = best_first_query(path, 2 * ROUNDS);
    printf("%10u %12.1f %12.1f\n", count, first_query * 1e6,
           best_frame(open_scene_pose(source)) * 1e6);
}

int main(void) {
    arena memory = {0};
    const char *scratch = scratch_folder_create(&memory);

    puts("Open, pose, cast a ray and close, in microseconds (target: 200 times at 40000)");
    printf("%10s %12s %12s %8s\n", "triangles", "stagedb", "assimp", "ratio");
    const size_t triangle_counts[] = {3000, 40000, 1000000};
    for (size_t i = 0; i < COUNT_OF(triangle_counts); i++) {
        compare_with_assimp(&memory, scratch, triangle_counts[i]);
    }

    printf("\nMany objects, of which %d move, in microseconds\n", MOVING_OBJECTS);
    printf("%10s %12s %12s\n", "objects", "open to ray", "set the time");
    const uint32_t object_counts[] = {MOVING_OBJECTS, 10000, 100000};
    for (size_t i = 0; i < COUNT_OF(object_counts); i++) {
        measure_objects(&memory, scratch, object_counts[i]);
    }

    folder_remove(scratch, NULL);
    arena_release(&memory);
    return 0;
}

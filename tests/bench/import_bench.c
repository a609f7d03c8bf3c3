/* Cold builds against a plain use of assimp, and how they grow. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <assimp/cimport.h>
#include <assimp/postprocess.h>

#include "base/program/file.h"
#include "tests/bench/pipeline/measure.h"
#include "tests/support/fbx_writer.h"

static void import_with_assimp(const void *argument) {
    const text_list *paths = argument;
    for (size_t i = 0; i < paths->count; i++) {
        const struct aiScene *scene =
            aiImportFile(paths->items[i], aiProcess_Triangulate | aiProcess_JoinIdenticalVertices);
        if (scene == NULL) {
            _exit(EXIT_FAILURE);
        }
        aiReleaseImport(scene);
    }
}

/* The models of a folder, less any that crashes the peer. */
static text_list models_for_peer(arena *memory, const char *folder) {
    text_list all = find_models(memory, folder);
    text_list paths = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (measure_call(import_with_assimp, &(text_list){&all.items[i], 1, 1}).has_succeeded) {
            ARRAY_PUSH(memory, &paths, all.items[i]);
        } else {
            printf("(assimp's loop leaves out %s, which it cannot read)\n", all.items[i]);
        }
    }
    return paths;
}

static void race(arena *memory, const char *folder, int runs, cost *ours, cost *peer) {
    text_list paths = models_for_peer(memory, folder);
    for (int i = 0; i < runs; i++) {
        *ours = cost_best(*ours, measure_cold_build(folder));
        cost loop = measure_call(import_with_assimp, &paths);
        if (!loop.has_succeeded) {
            give_up("assimp's loop crashed");
        }
        *peer = cost_best(*peer, loop);
    }
}

static void write_inputs(const void *unused) {
    (void)unused;
    fbx_write_terrain("triangles/a.fbx", 100000);
    fbx_write_terrain("more triangles/a.fbx", 1000000);
    fbx_write_objects("objects/a.fbx", 1000, 12);
    fbx_write_objects("more objects/a.fbx", 10000, 12);
    for (size_t i = 1; i <= 27; i++) {
        char path[32];
        snprintf(path, sizeof path, "made levels/%zu.fbx", i);
        fbx_write_objects(path, 2 * i, 20 * i);
    }
}

static void race_on_levels(arena *memory) {
    bool has_real = copy_real_levels(memory);
    cost ours = {0};
    cost peer = {0};
    race(memory, has_real ? "levels" : "made levels", 7, &ours, &peer);
    print_ratio(has_real ? "cold build of real levels, to assimp"
                         : "cold build of made levels, to assimp",
                "ms", ours.seconds * 1000, peer.seconds * 1000, 0.5);
}

static cost best_cold_build(const char *folder) {
    cost best = {0};
    for (int i = 0; i < 3; i++) {
        best = cost_best(best, measure_cold_build(folder));
    }
    return best;
}

int main(void) {
    static arena memory;
    const char *folder = scratch_folder_create(&memory);
    if (chdir(folder) != 0 || !measure_call(write_inputs, NULL).has_succeeded) {
        give_up("cannot write the inputs");
    }
    printf("%-58s %9s %9s %10s\n", "Importing (best of several runs)", "stagedb", "against",
           "ratio");
    race_on_levels(&memory);

    cost ours = {0};
    cost peer = {0};
    race(&memory, "more triangles", 3, &ours, &peer);
    print_ratio("1,000,000 triangles, to assimp: time", "ms", ours.seconds * 1000,
                peer.seconds * 1000, 1);
    print_ratio("1,000,000 triangles, to assimp: memory", "MiB", ours.megabytes, peer.megabytes, 1);

    cost fewer = best_cold_build("triangles");
    print_ratio("1,000,000 triangles, to 100,000: time", "ms", ours.seconds * 1000,
                fewer.seconds * 1000, 12);
    print_ratio("1,000,000 triangles, to 100,000: memory", "MiB", ours.megabytes, fewer.megabytes,
                12);

    cost more = best_cold_build("more objects");
    fewer = best_cold_build("objects");
    print_ratio("10,000 objects, to 1,000: time", "ms", more.seconds * 1000, fewer.seconds * 1000,
                12);
    print_ratio("10,000 objects, to 1,000: memory", "MiB", more.megabytes, fewer.megabytes, 12);
    folder_remove(folder, NULL);
    return EXIT_SUCCESS;
}

/* What the playability checks and the thumbnail add to an import, beside the import as a whole. */
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/program/file.h"
#include "importer/checks/checks.h"
#include "importer/steps/steps.h"
#include "tests/bench/pipeline/measure.h"
#include "tests/support/fbx_writer.h"
#include "tests/support/importing.h"

enum {
    RUNS = 5,
};

static double cpu_milliseconds(void) {
    return 1000.0 * (double)clock() / CLOCKS_PER_SEC;
}

static double best_time(void (*step)(import_job *job), import_job *job) {
    double best = INFINITY;
    for (int i = 0; i < RUNS; i++) {
        double start = cpu_milliseconds();
        step(job);
        best = fmin(best, cpu_milliseconds() - start);
    }
    return best;
}

/* Prints the mean of the models, each without its config. */
static void measure(const char *name, text_list models) {
    double whole = 0, checks = 0, thumbnail = 0, count = (double)models.count;
    for (size_t i = 0; i < models.count; i++) {
        arena memory = {0};
        import_request request = import_request_for(&memory, "", "", STAGEDB_FRAME_BLENDER);
        ARRAY_PUSH(&memory, &request.models, models.items[i]);
        double start = cpu_milliseconds();
        import_job *job = import_run(&memory, &request);
        whole += cpu_milliseconds() - start;
        if (job->failed) {
            give_up("%s: %s", models.items[i], import_problems_text(job));
        }
        checks += best_time(check_playability, job);
        thumbnail += best_time(add_thumbnail, job);
        arena_release(&memory);
    }
    printf("%-32s %9.1f %9.2f %9.2f\n", name, whole / count, checks / count, thumbnail / count);
}

int main(void) {
    arena memory = {0};
    const char *folder = scratch_folder_create(&memory);
    if (chdir(folder) != 0) {
        give_up("cannot enter %s", folder);
    }
    printf("%-32s %9s %9s %9s\n", "milliseconds of CPU time", "import", "checks", "thumbnail");
    const text_list made = {&(const char *){"stage.fbx"}, 1, 1};
    fbx_write_terrain("stage.fbx", 3000);
    measure("3,000 triangles", made);
    fbx_write_terrain("stage.fbx", 1000000);
    measure("1,000,000 triangles", made);
    fbx_write_objects("stage.fbx", 10000, 20);
    measure("10,000 objects of 20 triangles", made);
    if (copy_real_levels(&memory)) {
        measure("a real level, on average", find_models(&memory, "levels"));
    }
    folder_remove(folder, NULL);
    arena_release(&memory);
    return 0;
}

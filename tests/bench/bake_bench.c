/* How cold builds with a slice, a fracture or a mask grow with ten times the input. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/program/file.h"
#include "base/random.h"
#include "tests/bench/pipeline/measure.h"
#include "tests/support/solids.h"

static void write_torus(arena *memory, const char *folder, size_t sides, size_t tube_sides,
                        const char *options) {
    FBX_WRITE(text_format(memory, "%s/a.fbx", folder),
              {.name = "Ring", .mesh = fbx_torus(memory, sides, tube_sides)});
    write_text(text_format(memory, "%s/a.yaml", folder),
               text_format(memory, "objects: {Ring: {%s}}\n", options));
}

static void clear_disc(uint8_t *greys, int side, int middle_x, int middle_y, int radius) {
    for (int y = -radius; y <= radius; y++) {
        for (int x = -radius; x <= radius; x++) {
            if (x * x + y * y < radius * radius) {
                greys[(size_t)(middle_y + y) * (size_t)side + (size_t)(middle_x + x)] = 255;
            }
        }
    }
}

/* One solid square with round holes, each somewhere in a cell of a grid. */
static void write_cheese(arena *memory, const char *folder, int side, int columns, int holes) {
    uint8_t *greys = ARENA_NEW(memory, uint8_t, (size_t)side * (size_t)side);
    random_source random = {1};
    int cell = side / columns;
    for (int i = 0; i < holes; i++) {
        int x = i % columns * cell + 80 + (int)random_below(&random, 40);
        int y = i / columns * cell + 80 + (int)random_below(&random, 40);
        clear_disc(greys, side, x, y, 30 + (int)random_below(&random, 45));
    }
    write_text(text_format(memory, "%s/a.yaml", folder), "masks: [{name: Cave, image: a.png}]\n");
    write_grey_png(text_format(memory, "%s/a.png", folder), greys, (size_t)side, (size_t)side);
}

static void write_inputs(const void *unused) {
    (void)unused;
    arena memory = {0};
    const char *slice = "slice: {point: [0, 0, 0.1], normal: [0.1, 0.2, 1]}";
    const char *fracture = "fracture: {pieces: 50, seed: 1}";
    write_torus(&memory, "slice", 100, 50, slice);
    write_torus(&memory, "large slice", 400, 125, slice);
    write_torus(&memory, "fracture", 100, 50, fracture);
    write_torus(&memory, "large fracture", 400, 125, fracture);
    write_cheese(&memory, "mask", 2048, 10, 100);
    write_cheese(&memory, "large mask", 6476, 32, 1000);
    arena_release(&memory);
}

static void compare(arena *memory, const char *folder, const char *work, double target) {
    cost small = {0};
    cost large = {0};
    for (int i = 0; i < 3; i++) {
        small = cost_best(small, measure_cold_build(folder));
        large = cost_best(large, measure_cold_build(text_format(memory, "large %s", folder)));
    }
    print_ratio(work, "ms", large.seconds * 1000, small.seconds * 1000, target);
}

int main(void) {
    static arena memory;
    const char *folder = scratch_folder_create(&memory);
    if (chdir(folder) != 0 || !measure_call(write_inputs, NULL).has_succeeded) {
        give_up("cannot write the inputs");
    }
    printf("%-58s %9s %9s %10s\n", "Baking (best of several runs)", "stagedb", "against", "ratio");
    compare(&memory, "slice", "slice of 100,000 triangles, to 10,000", 15);
    compare(&memory, "fracture", "50 pieces of 100,000 triangles, to 10,000", 15);
    compare(&memory, "mask", "6476 square mask with 1,000 holes, to 2048 with 100", 25);
    folder_remove(folder, NULL);
    return EXIT_SUCCESS;
}

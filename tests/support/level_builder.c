/* Every piece of a level is made of patches: grids of quads bent by a height function. */
#include "tests/support/level_builder.h"

#include "base/transform.h"

#define TILE_WIDTH 8.0F

enum {
    TRIANGLES_PER_TILE = 120, /* about; it only decides how many tiles make a row */
};

typedef struct level {
    arena *memory;
    random_source random;
    stagedb_transform tile;
    ARRAY(vec3) positions;
    ARRAY(uint32_t) indices;
} level;

/* u and v go from -1 to 1. */
typedef float height_function(float u, float v);

typedef struct patch {
    vec3 center, along_u, along_v, up;
    uint32_t cells_u, cells_v;
    height_function *height;
} patch;

vec3 random_point(random_source *random, float reach) {
    vec3 point;
    point.x = random_between(random, -reach, reach);
    point.y = random_between(random, -reach, reach);
    point.z = random_between(random, -reach, reach);
    return point;
}

vec3 random_direction(random_source *random) {
    for (;;) {
        vec3 point = random_point(random, 1);
        if (vec3_length(point) > 0.1F && vec3_length(point) < 1) {
            return vec3_normalize(point);
        }
    }
}

static float pipe_height(float u, float v) {
    return u * u + 0.1F * v;
}

static float hill_height(float u, float v) {
    return u * (1 - u * u) * (1 - v * v) + 0.3F * v * (1 - v * v);
}

static float dome_height(float u, float v) {
    return (1 - u * u) * (1 - v * v);
}

static void add_patch(level *built, patch shape) {
    uint32_t first = (uint32_t)built->positions.count;
    uint32_t row = shape.cells_u + 1;
    for (uint32_t index = 0; index < row * (shape.cells_v + 1); index++) {
        uint32_t cell_u = index % row;
        uint32_t cell_v = index / row;
        float u = 2 * (float)cell_u / (float)shape.cells_u - 1;
        float v = 2 * (float)cell_v / (float)shape.cells_v - 1;
        vec3 point =
            vec3_add_scaled(vec3_add_scaled(shape.center, shape.along_u, u), shape.along_v, v);
        point = vec3_add_scaled(point, shape.up, shape.height != NULL ? shape.height(u, v) : 0);
        ARRAY_PUSH(built->memory, &built->positions, transform_point(&built->tile, point));
        const uint32_t quad[] = {0, 1, row + 1, 0, row + 1, row};
        for (int corner = 0; corner < 6 && cell_u < shape.cells_u && cell_v < shape.cells_v;
             corner++) {
            ARRAY_PUSH(built->memory, &built->indices, first + index + quad[corner]);
        }
    }
}

static void add_block(level *built, vec3 center, vec3 half) {
    const vec3 axes[3] = {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}};
    for (int axis = 0; axis < 3; axis++) {
        vec3 u = axes[(axis + 1) % 3];
        vec3 v = axes[(axis + 2) % 3];
        add_patch(built, (patch){vec3_add(center, axes[axis]), u, v, .cells_u = 1, .cells_v = 1});
        add_patch(built,
                  (patch){vec3_subtract(center, axes[axis]), v, u, .cells_u = 1, .cells_v = 1});
    }
}

static void add_slab(level *built) {
    add_block(built, (vec3){0, 0, -0.25F}, (vec3){4, 4, 0.25F});
}

static void add_half_pipe(level *built) {
    add_patch(built, (patch){{0, 0, 0}, {3, 0, 0}, {0, 4, 0}, {0, 0, 2.5F}, 16, 4, pipe_height});
}

static void add_hills(level *built) {
    add_patch(built, (patch){{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 2}, 10, 10, hill_height});
}

static void add_domes(level *built) {
    add_slab(built);
    for (int dome = 0; dome < 2; dome++) {
        vec3 center = random_point(&built->random, 3);
        center.z = 0;
        add_patch(built,
                  (patch){center, {0.7F, 0, 0}, {0, 0.7F, 0}, {0, 0, 0.6F}, 6, 6, dome_height});
    }
}

static void add_stairs(level *built) {
    for (int step = 0; step < 8; step++) {
        add_block(built, (vec3){(float)step - 3.5F, 0, 0.25F * (float)step},
                  (vec3){0.5F, 2, 0.125F});
    }
}

static void add_fenced_walk(level *built) {
    add_block(built, (vec3){0, 0, -0.1F}, (vec3){4, 1, 0.1F});
    for (int side = -1; side <= 1; side += 2) {
        add_block(built, (vec3){0, (float)side, 0.8F}, (vec3){4, 0.04F, 0.04F});
        for (int post = -2; post <= 2; post++) {
            add_block(built, (vec3){1.9F * (float)post, (float)side, 0.4F},
                      (vec3){0.05F, 0.05F, 0.4F});
        }
    }
}

static void add_tile(level *built, uint32_t column, uint32_t row) {
    static void (*const pieces[])(level *) = {add_slab,  add_half_pipe, add_hills,
                                              add_domes, add_stairs,    add_fenced_walk};
    vec3 x = {1, 0, 0};
    if (random_below(&built->random, 2) == 0) {
        x = random_direction(&built->random);
        x = vec3_normalize((vec3){x.x, x.y, 0});
    }
    vec3 origin = {((float)column + 0.5F) * TILE_WIDTH, ((float)row + 0.5F) * TILE_WIDTH,
                   random_between(&built->random, 0, TILE_WIDTH)};
    built->tile = transform_from_columns(x, (vec3){-x.y, x.x, 0}, (vec3){0, 0, 1}, origin);
    pieces[random_below(&built->random, sizeof pieces / sizeof *pieces)](built);
}

uint32_t build_level(scene *source, uint32_t triangle_count, uint64_t seed) {
    level built = {.memory = source->memory, .random = {seed}};
    uint32_t row = 1 + (uint32_t)sqrtf((float)triangle_count / TRIANGLES_PER_TILE);
    for (uint32_t tile = 0; built.indices.count / 3 < triangle_count; tile++) {
        add_tile(&built, tile % row, tile / row);
    }
    scene_mesh mesh = {
        .vertex_count = (uint32_t)built.positions.count,
        .positions = built.positions.items,
        .triangle_count = (uint32_t)(built.indices.count / 3),
        .indices = built.indices.items,
    };
    ARRAY_PUSH(source->memory, &source->meshes, mesh);
    return (uint32_t)source->meshes.count - 1;
}

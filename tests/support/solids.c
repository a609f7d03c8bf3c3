/* Closed meshes and pictures to bake, and the measures of what comes out. */
#include "tests/support/solids.h"

#include <png.h>

#include "importer/bvh/canonical.h"
#include "tests/support/scratch.h"

enum {
    MOST_BLOCKS = 16, /* along each axis, with an empty one at either end */
};

typedef struct quad_list {
    ARRAY(vec3) positions;
    ARRAY(uint32_t) sizes;
    ARRAY(uint32_t) corners;
} quad_list;

static void add_quad(arena *memory, quad_list *quads, const vec3 corners[4]) {
    for (int i = 0; i < 4; i++) {
        ARRAY_PUSH(memory, &quads->corners, (uint32_t)quads->positions.count);
        ARRAY_PUSH(memory, &quads->positions, corners[i]);
    }
    ARRAY_PUSH(memory, &quads->sizes, 4);
}

static const fbx_mesh *finish(arena *memory, const quad_list *quads) {
    fbx_mesh *mesh = ARENA_NEW(memory, fbx_mesh, 1);
    *mesh = (fbx_mesh){
        .vertex_count = quads->positions.count,
        .positions = quads->positions.items,
        .polygon_count = quads->sizes.count,
        .polygon_sizes = quads->sizes.items,
        .corners = quads->corners.items,
    };
    return mesh;
}

/* The side of a cell that faces along an axis, forwards or backwards. */
static void add_side(arena *memory, quad_list *quads, const int cell[3], int axis, bool forwards) {
    static const int square[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    vec3 corners[4];
    for (int i = 0; i < 4; i++) {
        triple point = {{cell[0] - 1, cell[1] - 1, cell[2] - 1}};
        point.at[axis] += forwards;
        point.at[(axis + 1) % 3] += square[i][0];
        point.at[(axis + 2) % 3] += square[i][1];
        corners[forwards ? i : 3 - i] = triple_to_vec3(point);
    }
    add_quad(memory, quads, corners);
}

const fbx_mesh *fbx_blocks(arena *memory, const char *picture) {
    bool filled[MOST_BLOCKS][MOST_BLOCKS][MOST_BLOCKS] = {0};
    for (int x = 1, y = 1, z = 1; *picture != '\0'; picture++) {
        filled[x][y][z] = *picture == '#';
        x = *picture == '/' || *picture == '|' ? 1 : x + 1;
        y = *picture == '|' ? 1 : y + (*picture == '/');
        z += *picture == '|';
    }
    quad_list quads = {0};
    for (int i = 0; i < MOST_BLOCKS * MOST_BLOCKS * MOST_BLOCKS; i++) {
        const int cell[3] = {i % MOST_BLOCKS, i / MOST_BLOCKS % MOST_BLOCKS,
                             i / MOST_BLOCKS / MOST_BLOCKS};
        for (int side = 0; side < 6 && filled[cell[0]][cell[1]][cell[2]]; side++) {
            int next[3] = {cell[0], cell[1], cell[2]};
            next[side / 2] += side % 2 == 1 ? 1 : -1;
            if (!filled[next[0]][next[1]][next[2]]) {
                add_side(memory, &quads, cell, side / 2, side % 2 == 1);
            }
        }
    }
    return finish(memory, &quads);
}

static vec3 turned(vec2 point, size_t side, size_t sides) {
    double angle = 2 * M_PI * (double)(side % sides) / (double)sides;
    return (vec3){(float)(point.x * cos(angle)), (float)(point.x * sin(angle)), point.y};
}

const fbx_mesh *fbx_lathe(arena *memory, const vec2 *outline, size_t count, size_t sides) {
    quad_list quads = {0};
    for (size_t side = 0; side < sides; side++) {
        for (size_t i = 0; i < count; i++) {
            vec2 from = outline[i];
            vec2 to = outline[(i + 1) % count];
            add_quad(memory, &quads,
                     (vec3[]){turned(from, side, sides), turned(from, side + 1, sides),
                              turned(to, side + 1, sides), turned(to, side, sides)});
        }
    }
    return finish(memory, &quads);
}

const fbx_mesh *fbx_torus(arena *memory, size_t sides, size_t tube_sides) {
    vec2 *outline = ARENA_NEW(memory, vec2, tube_sides);
    for (size_t i = 0; i < tube_sides; i++) {
        vec3 around = turned((vec2){0.75F, 0}, i, tube_sides);
        outline[i] = (vec2){2 + around.x, around.y};
    }
    return fbx_lathe(memory, outline, tube_sides, sides);
}

void write_grey_png(const char *path, const uint8_t *greys, size_t width, size_t height) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_GRAY,
                       .flags = PNG_IMAGE_FLAG_FAST};
    if (!png_image_write_to_file(&image, path, 0, greys, 0, NULL)) {
        give_up("cannot write %s: %s", path, image.message);
    }
}

triple mesh_corner(const scene_mesh *mesh, size_t triangle, int corner) {
    return triple_from_vec3(mesh->positions[mesh->indices[3 * triangle + (size_t)corner]]);
}

static int compare_keys(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first;
    uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* An edge's key is its two points in order, and then one bit for its direction. */
static void count_edges(const scene_mesh *mesh, mesh_facts *facts) {
    arena scratch = {0};
    canonical_mesh welded = canonical_mesh_from(&scratch, mesh);
    ARRAY(uint64_t) keys = {0};
    for (size_t i = 0; i < 3 * (size_t)welded.triangle_count; i++) {
        uint64_t from = welded.triangles[i / 3].corners[i % 3];
        uint64_t to = welded.triangles[i / 3].corners[(i + 1) % 3];
        ARRAY_PUSH(&scratch, &keys, from < to ? from << 32 | to << 1 : to << 32 | from << 1 | 1);
    }
    ARRAY_SORT(&keys, compare_keys);
    for (size_t first = 0, end = 0; first < keys.count; first = end) {
        size_t backwards = 0;
        for (; end < keys.count && keys.items[end] >> 1 == keys.items[first] >> 1; end++) {
            backwards += keys.items[end] & 1;
        }
        facts->open_edges += 2 * backwards != end - first;
        facts->shared_edges += end - first > 2;
    }
    arena_release(&scratch);
}

mesh_facts mesh_examine(const scene_mesh *mesh) {
    mesh_facts facts = {0};
    count_edges(mesh, &facts);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        triple a = mesh_corner(mesh, i, 0);
        triple b = mesh_corner(mesh, i, 1);
        triple c = mesh_corner(mesh, i, 2);
        triple cross = triple_cross(triple_subtract(b, a), triple_subtract(c, a));
        double volume = triple_dot(a, cross) / 6;
        facts.volume += volume;
        facts.area += triple_length(cross) / 2;
        facts.center =
            triple_add(facts.center, triple_scale(triple_add(a, triple_add(b, c)), volume / 4));
    }
    facts.center = triple_scale(facts.center, 1 / facts.volume);
    return facts;
}

/* Sums the triangles' solid angles (Van Oosterom and Strackee, 1983). */
int mesh_winding(const scene_mesh *mesh, triple point) {
    double sum = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        triple a = triple_normalize(triple_subtract(mesh_corner(mesh, i, 0), point));
        triple b = triple_normalize(triple_subtract(mesh_corner(mesh, i, 1), point));
        triple c = triple_normalize(triple_subtract(mesh_corner(mesh, i, 2), point));
        sum += atan2(triple_dot(a, triple_cross(b, c)),
                     1 + triple_dot(a, b) + triple_dot(b, c) + triple_dot(c, a));
    }
    return (int)lround(sum / (2 * M_PI));
}

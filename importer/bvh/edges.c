/* Which edges of a mesh a ball can really hit. The others lie flat or in a valley between two
 * faces, and a contact with one would be a bump that the designer never made. */
#include "importer/bvh/canonical.h"

#include <string.h>

#include "importer/bvh/large_array.h"

#define ALL_EDGES 7
#define COSINE_OF_5_DEGREES 0.9961947F

#define STARTS_LIST UINT32_C(0x80000000)
#define NO_MATE UINT32_MAX
#define MANY_MATES (UINT32_MAX - 1)

/* A triangle's side is numbered 4 * triangle + edge. */
typedef struct listed_side {
    uint32_t side;
    uint32_t other; /* its upper end, with STARTS_LIST; later the side that shares its edge */
} listed_side;

/* The side's start, or its end for a step of 1. */
static uint32_t side_corner(const canonical_mesh *mesh, uint32_t side, uint32_t step) {
    static const uint8_t wrapped[] = {0, 1, 2, 0};
    return mesh->triangles[side / 4].corners[wrapped[side % 4 + step]];
}

static uint32_t lower_of(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* One list for each point, of the sides whose lower end that is. A triangle's first corner is its
 * lowest, so two of its sides go under that one. */
static listed_side *list_sides(arena *scratch, const canonical_mesh *mesh) {
    uint32_t *cursors = zeroed_counts(scratch, mesh->point_count);
    listed_side *sides = LARGE_ARRAY(scratch, listed_side, (size_t)mesh->triangle_count * 3 + 1);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *corners = mesh->triangles[triangle].corners;
        cursors[corners[0]] += 2;
        cursors[lower_of(corners[1], corners[2])]++;
    }
    counts_to_starts(cursors, mesh->point_count);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *corners = mesh->triangles[triangle].corners;
        uint32_t a = corners[0], b = corners[1], c = corners[2];
        uint32_t place = cursors[a];
        cursors[a] += 2;
        sides[place] = (listed_side){4 * triangle, b};
        sides[place + 1] = (listed_side){4 * triangle + 2, c};
        sides[cursors[lower_of(b, c)]++] = (listed_side){4 * triangle + 1, b + c - lower_of(b, c)};
    }
    sides[(size_t)mesh->triangle_count * 3] = (listed_side){0};
    for (uint32_t point = 0; point < mesh->point_count; point++) {
        sides[cursors[point]].other |= STARTS_LIST;
    }
    return sides;
}

/* Leaves one entry for each edge that has just two sides, and gives their count. Each side reports
 * to the first in its list with the same upper end, so even the hub of a fan takes linear time. */
static uint32_t pair_sides(arena *scratch, const canonical_mesh *mesh, listed_side *sides) {
    uint32_t *after_first = zeroed_counts(scratch, mesh->point_count); /* by upper end */
    uint32_t count = 3 * mesh->triangle_count;
    for (uint32_t index = 0, start = 0; index < count; index++) {
        uint32_t upper_end = sides[index].other;
        start = either_of(upper_end & STARTS_LIST, index, start);
        uint32_t *known = &after_first[upper_end & ~STARTS_LIST];
        *known = either_of(*known <= start, index + 1, *known);
        sides[index].other = *known - 1;
    }
    for (uint32_t index = 0; index < count; index++) {
        listed_side *first = &sides[sides[index].other];
        first->other = either_of(first->other == NO_MATE, sides[index].side, MANY_MATES);
        sides[index].other = NO_MATE;
    }
    uint32_t pair_count = 0;
    for (uint32_t index = 0; index < count; index++) {
        listed_side own = sides[index];
        sides[pair_count] = own;
        pair_count += own.other < MANY_MATES;
    }
    return pair_count;
}

static vec3 *face_normals(arena *scratch, const canonical_mesh *mesh) {
    vec3 *normals = LARGE_ARRAY(scratch, vec3, mesh->triangle_count);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *corners = mesh->triangles[triangle].corners;
        normals[triangle] = vec3_normalize(triangle_cross(
            mesh->points[corners[0]], mesh->points[corners[1]], mesh->points[corners[2]]));
    }
    return normals;
}

/* Faces of opposite windings, faces without an area and faces that lie back to back all fail. */
static bool is_flat_or_valley(const canonical_mesh *mesh, const vec3 *normals, listed_side pair) {
    uint32_t start = side_corner(mesh, pair.side, 0);
    uint32_t end = side_corner(mesh, pair.side, 1);
    vec3 normal = normals[pair.side / 4];
    vec3 mate_normal = normals[pair.other / 4];
    float cosine = vec3_dot(normal, mate_normal);
    vec3 along = vec3_subtract(mesh->points[end], mesh->points[start]);
    int is_valley =
        (cosine > -COSINE_OF_5_DEGREES) & (vec3_dot(vec3_cross(normal, mate_normal), along) < 0);
    return (start == side_corner(mesh, pair.other, 1)) &
           ((cosine >= COSINE_OF_5_DEGREES) | is_valley);
}

uint8_t *edges_find_exposed(arena *memory, const canonical_mesh *mesh) {
    arena scratch = {0};
    uint8_t *exposed = LARGE_ARRAY(memory, uint8_t, mesh->triangle_count);
    memset(exposed, ALL_EDGES, mesh->triangle_count);
    const vec3 *normals = face_normals(&scratch, mesh);
    listed_side *pairs = list_sides(&scratch, mesh);
    for (uint32_t index = 0, count = pair_sides(&scratch, mesh, pairs); index < count; index++) {
        listed_side pair = pairs[index];
        uint32_t is_hidden = is_flat_or_valley(mesh, normals, pair);
        exposed[pair.side / 4] ^= (uint8_t)(is_hidden << pair.side % 4);
        exposed[pair.other / 4] ^= (uint8_t)(is_hidden << pair.other % 4);
    }
    arena_release(&scratch);
    return exposed;
}

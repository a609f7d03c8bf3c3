/* Welding a mesh by position, and sorting its points and triangles. */
#include "importer/bvh/canonical.h"

#include <stdlib.h>
#include <string.h>

#include "importer/bvh/large_array.h"

enum {
    NARROW_DIGIT_BITS = 8,
    WIDE_DIGIT_BITS = 11,
    MANY_KEYS = 8192,      /* from here, a pass saved is worth more than the larger tables cost */
    MOST_RECENT_BITS = 12, /* of a table that stays in the first level of cache */
};

#define SIGN_BIT UINT32_C(0x80000000)

/* A position as three integers that sort as its coordinates do. */
typedef struct point_key {
    uint32_t words[3];
    uint32_t vertex;
} point_key;

static uint32_t word_from_float(float value) {
    value += 0.0F; /* turns -0 into 0 */
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (-(bits >> 31) | SIGN_BIT);
}

static float float_from_word(uint32_t word) {
    uint32_t bits = word ^ (((word >> 31) - 1) | SIGN_BIT);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool is_same_place(const point_key *a, const point_key *b) {
    return ((a->words[0] ^ b->words[0]) | (a->words[1] ^ b->words[1]) |
            (a->words[2] ^ b->words[2])) == 0;
}

/* The bits of a position. */
typedef struct place {
    uint64_t x_and_y;
    uint32_t z;
} place;

static place place_of(const vec3 *position) {
    place bits;
    memcpy(&bits.x_and_y, position, sizeof bits.x_and_y);
    memcpy(&bits.z, &position->z, sizeof bits.z);
    return bits;
}

static size_t place_hash(place at, int bits) {
    uint64_t hash = (at.x_and_y ^ at.x_and_y >> 29) * UINT64_C(0x9e3779b97f4a7c15) +
                    at.z * UINT64_C(0xc2b2ae3d27d4eb4f);
    return (size_t)(hash >> (64 - bits));
}

static uint32_t lowest_used_vertex(const scene_mesh *mesh) {
    uint32_t lowest = UINT32_MAX;
    for (size_t corner = 0; corner < (size_t)mesh->triangle_count * 3; corner++) {
        lowest = mesh->indices[corner] < lowest ? mesh->indices[corner] : lowest;
    }
    return lowest;
}

static void fill(uint32_t *items, size_t count, uint32_t value) {
    for (size_t index = 0; index < count; index++) {
        items[index] = value;
    }
}

/* For each vertex, one in the same place that is its own twin. One that no triangle uses goes with
 * the first that any does, which is sure to be its own.
 *
 * Twins are seldom far apart in a file, so a small table of the latest finds most of them, without
 * a branch. Sorting brings the rest together. */
static uint32_t *find_twins(arena *scratch, const scene_mesh *mesh) {
    uint32_t *twins = LARGE_ARRAY(scratch, uint32_t, mesh->vertex_count);
    uint32_t first = lowest_used_vertex(mesh);
    fill(twins, mesh->vertex_count, first);
    for (size_t corner = 0; corner < (size_t)mesh->triangle_count * 3; corner++) {
        twins[mesh->indices[corner]] = mesh->indices[corner];
    }
    int bits = 1;
    while (bits < MOST_RECENT_BITS && 1U << bits < mesh->vertex_count) {
        bits++;
    }
    uint32_t recent[1 << MOST_RECENT_BITS];
    fill(recent, (size_t)1 << bits, first);
    for (uint32_t vertex = 0, count = mesh->vertex_count; vertex < count; vertex++) {
        uint32_t used = twins[vertex];
        place at = place_of(&mesh->positions[used]);
        uint32_t *slot = &recent[place_hash(at, bits)];
        place other = place_of(&mesh->positions[*slot]);
        twins[vertex] =
            either_of(((at.x_and_y ^ other.x_and_y) | (at.z ^ other.z)) == 0, *slot, used);
        *slot = twins[vertex];
    }
    return twins;
}

typedef struct key_list {
    point_key *keys, *spare;
    uint32_t count;
} key_list;

/* Of the vertices that are their own twins. `room` holds a number for each vertex. */
static key_list make_keys(arena *scratch, const scene_mesh *mesh, const uint32_t *twins,
                          uint32_t *room) {
    uint32_t count = 0;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        room[count] = vertex;
        count += twins[vertex] == vertex;
    }
    point_key *keys = LARGE_ARRAY(scratch, point_key, count);
    for (uint32_t index = 0; index < count; index++) {
        vec3 at = mesh->positions[room[index]];
        keys[index] = (point_key){
            {word_from_float(at.x), word_from_float(at.y), word_from_float(at.z)}, room[index]};
    }
    return (key_list){keys, LARGE_ARRAY(scratch, point_key, count), count};
}

/* A stable radix sort by one word. */
static inline void sort_by_word(key_list *list, int word, int bits) {
    const int digit_count = (32 + bits - 1) / bits;
    const uint32_t last = (1U << bits) - 1;
    const uint32_t count = list->count;
    uint32_t starts[(32 / WIDE_DIGIT_BITS + 1) << WIDE_DIGIT_BITS];
    memset(starts, 0, (size_t)digit_count * sizeof *starts << bits);
    for (uint32_t index = 0; index < count; index++) {
        uint32_t value = list->keys[index].words[word];
#pragma GCC unroll 4
        for (int digit = 0; digit < digit_count; digit++) {
            starts[((uint32_t)digit << bits) + (value >> digit * bits & last)]++;
        }
    }
    for (int digit = 0; digit < digit_count; digit++) {
        uint32_t *places = &starts[digit << bits];
        point_key *from = list->keys, *to = list->spare;
        counts_to_starts(places, last + 1);
        for (uint32_t index = 0; index < count; index++) {
            to[places[from[index].words[word] >> digit * bits & last]++] = from[index];
        }
        *list = (key_list){to, from, count};
    }
}

__attribute__((flatten)) static void sort_keys(key_list *list) {
    for (int word = 2; word >= 0; word--) {
        if (list->count < MANY_KEYS) {
            sort_by_word(list, word, NARROW_DIGIT_BITS);
        } else {
            sort_by_word(list, word, WIDE_DIGIT_BITS);
        }
    }
}

/* Fills in the mesh's points, and gives each vertex's place among them. */
static uint32_t *rank_vertices(arena *memory, arena *scratch, const scene_mesh *mesh,
                               canonical_mesh *result) {
    uint32_t *twins = find_twins(scratch, mesh);
    uint32_t *rank_of = LARGE_ARRAY(scratch, uint32_t, mesh->vertex_count);
    key_list list = make_keys(scratch, mesh, twins, rank_of);
    sort_keys(&list);
    result->points = LARGE_ARRAY(memory, vec3, list.count);
    uint32_t rank = 0;
    for (const point_key *key = list.keys; key < list.keys + list.count; key++) {
        rank += key > list.keys && !is_same_place(key, key - 1);
        result->points[rank] =
            (vec3){float_from_word(key->words[0]), float_from_word(key->words[1]),
                   float_from_word(key->words[2])};
        rank_of[key->vertex] = rank;
    }
    result->point_count = rank + 1;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        rank_of[vertex] = rank_of[twins[vertex]];
    }
    return rank_of;
}

static uint64_t pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

/* Two corners may be one point, so the lowest turn is that of the lowest edge. */
static canonical_triangle turned_triangle(const scene_mesh *mesh, const uint32_t *rank_of,
                                          size_t triangle) {
    const uint32_t *indices = &mesh->indices[3 * triangle];
    uint32_t a = rank_of[indices[0]];
    uint32_t b = rank_of[indices[1]];
    uint32_t c = rank_of[indices[2]];
    uint64_t edge = pair(a, b) < pair(b, c) ? pair(a, b) : pair(b, c);
    edge = edge < pair(c, a) ? edge : pair(c, a);
    uint32_t first = (uint32_t)(edge >> 32);
    uint32_t second = (uint32_t)edge;
    uint32_t material = mesh->materials != NULL ? mesh->materials[triangle] : STAGEDB_NONE;
    return (canonical_triangle){{first, second, a + b + c - first - second}, material};
}

static uint64_t first_edge(const canonical_triangle *triangle) {
    return pair(triangle->corners[0], triangle->corners[1]);
}

/* For triangles of one first edge. The material orders only those that are otherwise the same, so
 * that it never changes which corners an id has. */
static int compare_rest(const void *a, const void *b) {
    const canonical_triangle *first = a, *second = b;
    uint64_t first_rest = pair(first->corners[2], first->material);
    uint64_t second_rest = pair(second->corners[2], second->material);
    return (first_rest > second_rest) - (first_rest < second_rest);
}

/* Only faces that overlap, or meet three to an edge, go along an edge the same way. */
static void sort_ties(canonical_triangle *triangles, uint32_t count) {
    for (uint32_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && first_edge(&triangles[end]) == first_edge(&triangles[first])) {
            end++;
        }
        if (end - first > 1) {
            qsort(&triangles[first], end - first, sizeof *triangles, compare_rest);
        }
    }
}

/* A counting sort by the second corner, and then by the first. */
static void sort_triangles(arena *scratch, const scene_mesh *mesh, const uint32_t *rank_of,
                           canonical_mesh *result) {
    uint32_t count = mesh->triangle_count;
    canonical_triangle *buffers[2] = {result->triangles,
                                      LARGE_ARRAY(scratch, canonical_triangle, count)};
    uint32_t *starts[2] = {zeroed_counts(scratch, result->point_count),
                           zeroed_counts(scratch, result->point_count)};
    for (uint32_t index = 0; index < count; index++) {
        canonical_triangle turned = turned_triangle(mesh, rank_of, index);
        starts[0][turned.corners[0]]++;
        starts[1][turned.corners[1]]++;
        buffers[0][index] = turned;
    }
    for (int corner = 1; corner >= 0; corner--) {
        const canonical_triangle *from = buffers[1 - corner];
        counts_to_starts(starts[corner], result->point_count);
        for (uint32_t index = 0; index < count; index++) {
            buffers[corner][starts[corner][from[index].corners[corner]]++] = from[index];
        }
    }
    sort_ties(result->triangles, count);
}

canonical_mesh canonical_mesh_from(arena *memory, const scene_mesh *mesh) {
    arena scratch = {0};
    canonical_mesh result = {
        .triangle_count = mesh->triangle_count,
        .triangles = LARGE_ARRAY(memory, canonical_triangle, mesh->triangle_count),
    };
    if (mesh->triangle_count > 0) {
        const uint32_t *rank_of = rank_vertices(memory, &scratch, mesh, &result);
        sort_triangles(&scratch, mesh, rank_of, &result);
    }
    arena_release(&scratch);
    return result;
}

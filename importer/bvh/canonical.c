/* Welding a mesh by position, and sorting its points and triangles. */
#include "importer/bvh/canonical.h"

#include <stdlib.h>
#include <string.h>

#include "importer/bvh/large_array.h"

enum {
    DIGIT_BITS = 8,
    DIGIT_VALUES = 1 << DIGIT_BITS,
    DIGITS_PER_WORD = 32 / DIGIT_BITS,
    SHORT_RUN = 16, /* up to here, insertion beats qsort */
};

#define SIGN_BIT UINT32_C(0x80000000)

/* A position as three integers that sort as its coordinates do. */
typedef struct point_key {
    uint32_t words[3];
    uint32_t point; /* its number before sorting */
} point_key;

typedef struct welder {
    point_key *keys;
    uint32_t count;
    uint32_t *table; /* open addressing; holds a point's number plus one */
    size_t table_size;
} welder;

static uint32_t word_from_float(float value) {
    value += 0.0F; /* turns -0 into 0 */
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (bits >= SIGN_BIT ? UINT32_MAX : SIGN_BIT);
}

static float float_from_word(uint32_t word) {
    uint32_t bits = word ^ (word >= SIGN_BIT ? SIGN_BIT : UINT32_MAX);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static point_key key_from(vec3 position, uint32_t point) {
    return (point_key){
        {word_from_float(position.x), word_from_float(position.y), word_from_float(position.z)},
        point};
}

static size_t home_slot(const point_key *key, size_t table_size) {
    uint64_t hash = 0;
    for (int word = 0; word < 3; word++) {
        hash = (hash ^ hash >> 32 ^ key->words[word]) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return (size_t)((hash >> 32) * table_size >> 32);
}

/* The number of the point at this position, which is a new one if there was none. */
static uint32_t weld(welder *points, vec3 position) {
    point_key key = key_from(position, points->count);
    size_t slot = home_slot(&key, points->table_size);
    for (; points->table[slot] != 0; slot = slot + 1 < points->table_size ? slot + 1 : 0) {
        const point_key *other = &points->keys[points->table[slot] - 1];
        if (memcmp(other->words, key.words, sizeof key.words) == 0) {
            return other->point;
        }
    }
    points->keys[points->count++] = key;
    points->table[slot] = points->count;
    return key.point;
}

/* Gives each vertex's point, or STAGEDB_NONE for a vertex that no triangle uses. */
static uint32_t *weld_vertices(arena *scratch, const scene_mesh *mesh, welder *points) {
    uint32_t *point_of = LARGE_ARRAY(scratch, uint32_t, mesh->vertex_count);
    memset(point_of, 0xff, mesh->vertex_count * sizeof *point_of);
    for (size_t corner = 0; corner < (size_t)mesh->triangle_count * 3; corner++) {
        point_of[mesh->indices[corner]] = 0;
    }
    points->keys = LARGE_ARRAY(scratch, point_key, mesh->vertex_count);
    points->table_size = (size_t)mesh->vertex_count * 3;
    points->table = LARGE_ARRAY(scratch, uint32_t, points->table_size);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (mesh->vertex_count - vertex > LOOK_AHEAD) {
            point_key later = key_from(mesh->positions[vertex + LOOK_AHEAD], 0);
            __builtin_prefetch(&points->table[home_slot(&later, points->table_size)]);
        }
        if (point_of[vertex] != STAGEDB_NONE) {
            point_of[vertex] = weld(points, mesh->positions[vertex]);
        }
    }
    return point_of;
}

/* Turns counts into the places where each value's run begins. */
static void counts_to_starts(uint32_t *counts, size_t value_count) {
    uint32_t start = 0;
    for (size_t value = 0; value < value_count; value++) {
        uint32_t count = counts[value];
        counts[value] = start;
        start += count;
    }
}

static uint32_t digit_of(uint32_t word, int digit) {
    return word >> (digit * DIGIT_BITS) & (DIGIT_VALUES - 1);
}

/* A stable radix sort by one word. Its even number of passes leaves the result in `keys`. */
static void sort_by_word(point_key *keys, point_key *spare, uint32_t count, int word) {
    uint32_t starts[DIGITS_PER_WORD][DIGIT_VALUES] = {{0}};
    for (uint32_t index = 0; index < count; index++) {
        for (int digit = 0; digit < DIGITS_PER_WORD; digit++) {
            starts[digit][digit_of(keys[index].words[word], digit)]++;
        }
    }
    for (int digit = 0; digit < DIGITS_PER_WORD; digit++) {
        const point_key *from = digit % 2 == 0 ? keys : spare;
        point_key *to = digit % 2 == 0 ? spare : keys;
        counts_to_starts(starts[digit], DIGIT_VALUES);
        for (uint32_t index = 0; index < count; index++) {
            to[starts[digit][digit_of(from[index].words[word], digit)]++] = from[index];
        }
    }
}

/* Fills in the mesh's points, and gives each vertex's place among them. */
static uint32_t *rank_vertices(arena *memory, arena *scratch, const scene_mesh *mesh,
                               canonical_mesh *result) {
    welder points = {0};
    uint32_t *point_of = weld_vertices(scratch, mesh, &points);
    point_key *spare = LARGE_ARRAY(scratch, point_key, points.count);
    for (int word = 2; word >= 0; word--) {
        sort_by_word(points.keys, spare, points.count, word);
    }
    result->point_count = points.count;
    result->points = LARGE_ARRAY(memory, vec3, points.count);
    uint32_t *rank_of = points.table; /* which has done its work, and is large enough */
    for (uint32_t rank = 0; rank < points.count; rank++) {
        const uint32_t *words = points.keys[rank].words;
        result->points[rank] =
            (vec3){float_from_word(words[0]), float_from_word(words[1]), float_from_word(words[2])};
        rank_of[points.keys[rank].point] = rank;
    }
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        point_of[vertex] = point_of[vertex] == STAGEDB_NONE ? 0 : rank_of[point_of[vertex]];
    }
    return point_of;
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

/* For triangles of one first corner. The material orders only those that are otherwise the same,
 * so that it never changes which corners an id has. */
static bool comes_before(const canonical_triangle *a, const canonical_triangle *b) {
    uint64_t first = pair(a->corners[1], a->corners[2]);
    uint64_t second = pair(b->corners[1], b->corners[2]);
    return first != second ? first < second : a->material < b->material;
}

static int compare_triangles(const void *a, const void *b) {
    return comes_before(b, a) - comes_before(a, b);
}

static void sort_run(canonical_triangle *run, uint32_t count) {
    if (count > SHORT_RUN) {
        qsort(run, count, sizeof *run, compare_triangles);
        return;
    }
    for (uint32_t next = 1; next < count; next++) {
        canonical_triangle moved = run[next];
        uint32_t place = next;
        for (; place > 0 && comes_before(&moved, &run[place - 1]); place--) {
            run[place] = run[place - 1];
        }
        run[place] = moved;
    }
}

/* A counting sort by the first corner leaves runs of about two triangles. */
static void sort_triangles(arena *scratch, const scene_mesh *mesh, const uint32_t *rank_of,
                           canonical_mesh *result) {
    uint32_t *cursors = LARGE_ARRAY(scratch, uint32_t, result->point_count);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        cursors[turned_triangle(mesh, rank_of, triangle).corners[0]]++;
    }
    counts_to_starts(cursors, result->point_count);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        canonical_triangle turned = turned_triangle(mesh, rank_of, triangle);
        result->triangles[cursors[turned.corners[0]]++] = turned;
    }
    uint32_t start = 0;
    for (uint32_t point = 0; point < result->point_count; point++) {
        sort_run(&result->triangles[start], cursors[point] - start);
        start = cursors[point];
    }
}

canonical_mesh canonical_mesh_from(arena *memory, const scene_mesh *mesh) {
    arena scratch = {0};
    canonical_mesh result = {
        .triangle_count = mesh->triangle_count,
        .triangles = LARGE_ARRAY(memory, canonical_triangle, mesh->triangle_count),
    };
    const uint32_t *rank_of = rank_vertices(memory, &scratch, mesh, &result);
    sort_triangles(&scratch, mesh, rank_of, &result);
    arena_release(&scratch);
    return result;
}

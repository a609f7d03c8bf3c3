/* Ear clipping, after Held's FIST (2001): a heap gives the ear with the shortest diagonal, which
 * keeps triangles plump and each search of the k-d tree local. Where a broken polygon has no ear,
 * the least bad corner is clipped, so the work always ends. */
#include "importer/geometry/triangulate.h"

#include "importer/geometry/point_tree.h"

enum {
    /* In a simple polygon only clipping a neighbour frees a corner. One that touches itself can
     * need all its corners looked at again, and a broken one would ask for that without end. */
    MOST_SECOND_LOOKS = 16,
};

/* In the order in which corners are clipped. */
typedef enum corner_rank {
    RANK_NO_AREA, /* a repeated point, or the tip of a slit */
    RANK_CONVEX,
    RANK_SLIVER, /* convex, perhaps only by rounding */
    RANK_BLOCKED,
    RANK_REFLEX,
} corner_rank;

typedef struct corner {
    uint32_t previous, next;
    uint32_t heap_place;
    corner_rank rank;
    double diagonal; /* its length squared */
} corner;

typedef struct clipper {
    const point2 *points;
    double rounding; /* how far single precision may have moved a point */
    point_tree tree;
    corner *corners;
    uint32_t *heap; /* the corners that remain */
    uint32_t count;
    bool in_order; /* by index rather than by diagonal */
} clipper;

triple polygon_cross(const vec3 *points, uint32_t count) {
    triple first = triple_from_vec3(points[0]);
    triple sum = {0};
    for (uint32_t i = 2; i < count; i++) {
        sum = triple_add(sum, triple_cross(triple_subtract(triple_from_vec3(points[i - 1]), first),
                                           triple_subtract(triple_from_vec3(points[i]), first)));
    }
    return sum;
}

static bool goes_before(const clipper *work, uint32_t first, uint32_t second) {
    const corner *a = &work->corners[first];
    const corner *b = &work->corners[second];
    if (a->rank != b->rank) {
        return a->rank < b->rank;
    }
    return work->in_order || a->diagonal == b->diagonal ? first < second
                                                        : a->diagonal < b->diagonal;
}

static void heap_put(clipper *work, uint32_t place, uint32_t index) {
    work->heap[place] = index;
    work->corners[index].heap_place = place;
}

/* Moves a corner up or down to where its rank and diagonal now belong. */
static void heap_settle(clipper *work, uint32_t index) {
    uint32_t place = work->corners[index].heap_place;
    while (place > 0 && goes_before(work, index, work->heap[(place - 1) / 2])) {
        heap_put(work, place, work->heap[(place - 1) / 2]);
        place = (place - 1) / 2;
    }
    for (uint32_t child = 2 * place + 1; child < work->count; child = 2 * place + 1) {
        if (child + 1 < work->count &&
            goes_before(work, work->heap[child + 1], work->heap[child])) {
            child++;
        }
        if (!goes_before(work, work->heap[child], index)) {
            break;
        }
        heap_put(work, place, work->heap[child]);
        place = child;
    }
    heap_put(work, place, index);
}

static void rank_corner(clipper *work, uint32_t index) {
    corner *tip = &work->corners[index];
    point2 a = work->points[tip->previous];
    point2 b = work->points[index];
    point2 c = work->points[tip->next];
    double turn = point2_turn(a, b, c);
    double onwards = (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y);
    tip->diagonal = (c.x - a.x) * (c.x - a.x) + (c.y - a.y) * (c.y - a.y);
    if (turn > 0) {
        tip->rank = turn > work->rounding * sqrt(tip->diagonal) ? RANK_CONVEX : RANK_SLIVER;
    } else {
        tip->rank = turn == 0 && onwards <= 0 ? RANK_NO_AREA : RANK_REFLEX;
    }
    heap_settle(work, index);
}

/* A diagonal that grazes a point would leave a sliver, whose normal is noise to a ball. */
static bool is_blocked(const clipper *work, uint32_t index, bool avoid_slivers) {
    const corner *tip = &work->corners[index];
    double slack = avoid_slivers ? work->rounding * sqrt(tip->diagonal) : 0;
    return point_tree_any_within(&work->tree, work->points[tip->previous], work->points[index],
                                 work->points[tip->next], slack);
}

/* Gives the corner to clip next, which is then at the top of the heap. */
static uint32_t find_ear(clipper *work, int *second_looks) {
    bool looked_again = false;
    for (;;) {
        uint32_t index = work->heap[0];
        corner *tip = &work->corners[index];
        bool convex = tip->rank == RANK_CONVEX || tip->rank == RANK_SLIVER;
        if (convex && is_blocked(work, index, *second_looks == 0)) {
            tip->rank = RANK_BLOCKED;
            heap_settle(work, index);
        } else if (tip->rank == RANK_BLOCKED && !looked_again &&
                   *second_looks < MOST_SECOND_LOOKS) {
            looked_again = true;
            ++*second_looks;
            for (uint32_t i = 0; i < work->count; i++, index = work->corners[index].next) {
                rank_corner(work, index);
            }
        } else {
            return index;
        }
    }
}

static void clip(clipper *work, uint32_t index) {
    const corner *tip = &work->corners[index];
    work->corners[tip->previous].next = tip->next;
    work->corners[tip->next].previous = tip->previous;
    point_tree_remove(&work->tree, index);
    uint32_t last = work->heap[--work->count];
    heap_put(work, 0, last);
    heap_settle(work, last);
    rank_corner(work, tip->previous);
    rank_corner(work, tip->next);
}

/* Drops the axis that the polygon faces most, which rounds nothing, and makes it anticlockwise. */
static const point2 *flatten(arena *memory, const vec3 *points, uint32_t count) {
    triple normal = polygon_cross(points, count);
    int facing = fabs(normal.at[0]) > fabs(normal.at[1]) ? 0 : 1;
    facing = fabs(normal.at[facing]) > fabs(normal.at[2]) ? facing : 2;
    int across = (facing + (normal.at[facing] < 0 ? 2 : 1)) % 3;
    int up = 3 - facing - across;
    point2 *flat = ARENA_NEW(memory, point2, count);
    for (uint32_t i = 0; i < count; i++) {
        flat[i] = (point2){vec3_axis(points[i], across), vec3_axis(points[i], up)};
    }
    return flat;
}

static clipper clipper_start(arena *memory, const point2 *points, uint32_t count, bool in_order) {
    clipper work = {
        .in_order = in_order,
        .points = points,
        .tree = point_tree_build(memory, points, count),
        .corners = ARENA_NEW(memory, corner, count),
        .heap = ARENA_NEW(memory, uint32_t, count),
    };
    for (uint32_t i = 0; i < count; i++) {
        double rounding = FLT_EPSILON * (fabs(points[i].x) + fabs(points[i].y));
        work.rounding = rounding > work.rounding ? rounding : work.rounding;
    }
    for (uint32_t i = 0; i < count; i++) {
        work.corners[i] = (corner){.previous = (i + count - 1) % count, .next = (i + 1) % count};
        heap_put(&work, work.count++, i);
        rank_corner(&work, i);
    }
    return work;
}

static void put_triangle(uint32_t *triangle, uint32_t a, uint32_t b, uint32_t c) {
    triangle[0] = a;
    triangle[1] = b;
    triangle[2] = c;
}

/* From the first corner unless that folds the quad, which is how Blender draws a warped one. */
static void split_quad(const vec3 *points, uint32_t *triangles) {
    triple one_half = polygon_cross(points, 3);
    triple other_half = polygon_cross((vec3[]){points[0], points[2], points[3]}, 3);
    uint32_t first = triple_dot(one_half, other_half) > 0 ? 0 : 1;
    put_triangle(triangles, first, first + 1, first + 2);
    put_triangle(triangles + 3, first, first + 2, (first + 3) % 4);
}

/* Gives the share of the triangles' area that is inside out, which is 0 for a simple polygon. */
static double clip_ears(arena *memory, const point2 *points, uint32_t count, bool in_order,
                        uint32_t *triangles) {
    clipper work = clipper_start(memory, points, count, in_order);
    double area = 0;
    double inside_out = 0;
    for (int second_looks = 0; work.count >= 3; triangles += 3) {
        uint32_t ear = find_ear(&work, &second_looks);
        put_triangle(triangles, work.corners[ear].previous, ear, work.corners[ear].next);
        double turn = point2_turn(points[triangles[0]], points[ear], points[triangles[2]]);
        area += fabs(turn);
        inside_out -= fmin(turn, 0);
        clip(&work, ear);
    }
    return area > 0 ? inside_out / area : 0;
}

void polygon_triangulate(const vec3 *points, uint32_t count, uint32_t *triangles) {
    if (count == 3) {
        put_triangle(triangles, 0, 1, 2);
        return;
    }
    if (count == 4) {
        split_quad(points, triangles);
        return;
    }
    arena scratch = {0};
    const point2 *flat = flatten(&scratch, points, count);
    /* A tangle has no true inside. Modelling tools draw one by clipping its corners in order, so
     * that comes nearest to what the designer saw. */
    const double least_tangle = 0.05;
    if (clip_ears(&scratch, flat, count, false, triangles) > least_tangle) {
        clip_ears(&scratch, flat, count, true, triangles);
    }
    arena_release(&scratch);
}

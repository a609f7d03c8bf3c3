/* The binned surface area heuristic (Wald, "On fast construction of SAH-based bounding volume
 * hierarchies", 2007), on a sample of the triangles. All three axes are tried at once, in vectors
 * whose fourth lane means nothing. */
#include "importer/bvh/split.h"

#include <string.h>

enum {
    BIN_COUNT = 6,
    SMALL_SAMPLE = 32,
    LARGE_SAMPLE = 128,
    LARGE_SPAN = 1024, /* there are few of these, and every query depends on them */
};

typedef uint32_t words __attribute__((vector_size(16)));
typedef int32_t whole_numbers __attribute__((vector_size(16)));
typedef float numbers __attribute__((vector_size(16)));

typedef struct sample {
    const primitive *first;
    size_t count, stride;
    numbers middles[LARGE_SAMPLE];
} sample;

/* A middle goes into the bin (middle - lowest) * factor. */
typedef struct binning {
    numbers lowest, factor;
} binning;

typedef struct bins {
    grid_box boxes[BIN_COUNT][3];
    whole_numbers counts[BIN_COUNT];
} bins;

/* Boxes in the bins below `bin` go first. */
typedef struct plane {
    int axis;
    int32_t bin;
} plane;

span span_of(primitive *items, primitive *spare, uint32_t first, uint32_t count) {
    grid_box box = grid_box_empty();
    for (uint32_t index = 0; index < count; index++) {
        box = grid_box_union(box, items[index].box);
    }
    return (span){items, spare, first, count, box};
}

static span divide_at(span *whole, uint32_t below) {
    span rest = span_of(whole->items + below, whole->spare + below, whole->first + below,
                        whole->count - below);
    *whole = span_of(whole->items, whole->spare, whole->first, below);
    return rest;
}

span split_in_half(span *whole) {
    return divide_at(whole, whole->count / 2);
}

/* Each axis of a box is one word, with the lower bound in its lower half. */
static whole_numbers lower_bounds(const grid_box *box) {
    words pairs;
    memcpy(&pairs, box, sizeof pairs);
    return (whole_numbers)(pairs << 16) >> 16;
}

static whole_numbers negated_upper_bounds(const grid_box *box) {
    whole_numbers pairs;
    memcpy(&pairs, box, sizeof pairs);
    return pairs >> 16;
}

static numbers sides_of(const grid_box *box) {
    return __builtin_convertvector(1 - negated_upper_bounds(box) - lower_bounds(box), numbers);
}

static numbers numbers_min(numbers a, numbers b) {
    for (int axis = 0; axis < 4; axis++) {
        a[axis] = float_min(a[axis], b[axis]);
    }
    return a;
}

/* Middles are doubled, which keeps them whole. */
static binning take_middles(sample *some) {
    numbers lowest = {INFINITY, INFINITY, INFINITY, INFINITY};
    numbers negated_highest = lowest;
    for (size_t index = 0; index < some->count; index++) {
        const grid_box *box = &some->first[index * some->stride].box;
        numbers middle =
            __builtin_convertvector(lower_bounds(box) - negated_upper_bounds(box), numbers);
        some->middles[index] = middle;
        lowest = numbers_min(lowest, middle);
        negated_highest = numbers_min(negated_highest, -middle);
    }
    return (binning){lowest, (float)BIN_COUNT / (1 - negated_highest - lowest)};
}

static void fill_bins(bins *filled, const sample *some, binning map) {
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        filled->boxes[bin][0] = filled->boxes[bin][1] = filled->boxes[bin][2] = grid_box_empty();
        filled->counts[bin] = (whole_numbers){0};
    }
    for (size_t index = 0; index < some->count; index++) {
        grid_box box = some->first[index * some->stride].box;
        whole_numbers bin = __builtin_convertvector(
            (some->middles[index] - map.lowest) * map.factor, whole_numbers);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            filled->boxes[bin[axis]][axis] = grid_box_union(filled->boxes[bin[axis]][axis], box);
            filled->counts[bin[axis]][axis]++;
        }
    }
}

/* What lies on one side of a plane across each axis. */
typedef struct side {
    grid_box boxes[3];
    whole_numbers counts;
} side;

/* Adds a bin, and gives the cost of each axis. A leaf tests eight triangles for the price of one.
 */
static inline numbers side_grow(side *part, const bins *filled, int bin, float stride) {
    numbers sides[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        part->boxes[axis] = grid_box_union(part->boxes[axis], filled->boxes[bin][axis]);
        sides[axis] = sides_of(&part->boxes[axis]);
    }
    part->counts += filled->counts[bin];
    numbers x = {sides[0][0], sides[1][0], sides[2][0]};
    numbers y = {sides[0][1], sides[1][1], sides[2][1]};
    numbers z = {sides[0][2], sides[1][2], sides[2][2]};
    numbers count = __builtin_convertvector(part->counts, numbers) * stride;
    whole_numbers leaves =
        __builtin_convertvector((count + (TREE_WIDTH - 1)) / TREE_WIDTH, whole_numbers);
    return (x * y + (x + y) * z) * __builtin_convertvector(leaves, numbers);
}

/* Gives bin 0 if no plane has anything above it. Below one there is always something. */
static plane best_plane(const bins *filled, float stride) {
    const side nothing = {{grid_box_empty(), grid_box_empty(), grid_box_empty()}, {0}};
    numbers above[BIN_COUNT];
    side part = nothing;
    for (int bin = BIN_COUNT - 1; bin > 0; bin--) {
        above[bin] = side_grow(&part, filled, bin, stride);
    }
    part = nothing;
    numbers least = {INFINITY, INFINITY, INFINITY, INFINITY};
    whole_numbers best = {0};
    for (int bin = 1; bin < BIN_COUNT; bin++) {
        numbers cost = side_grow(&part, filled, bin - 1, stride) + above[bin];
        whole_numbers is_better = (cost < least) & (above[bin] > 0);
        least = (numbers)(((whole_numbers)cost & is_better) | ((whole_numbers)least & ~is_better));
        best = (bin & is_better) | (best & ~is_better);
    }
    int axis = least[1] < least[0];
    axis = least[2] < least[axis] ? 2 : axis;
    return (plane){axis, best[axis]};
}

/* Fills the spare room from both ends. Each primitive goes to both, which spares a branch that
 * cannot be predicted. Gives how many stay at the front. */
static uint32_t partition(const span *whole, int axis, int32_t threshold) {
    primitive *front = whole->spare;
    primitive *back = whole->spare + whole->count - 1;
    size_t below = 0;
    for (const primitive *item = whole->items, *end = item + whole->count; item < end;
         item++, back--) {
        primitive moved = *item;
        bool is_below = item->box.bounds[axis][0] - item->box.bounds[axis][1] < threshold;
        front[below] = back[below] = moved;
        below += is_below;
    }
    return (uint32_t)below;
}

static void sample_span(sample *some, const span *whole) {
    uint32_t size = whole->count < LARGE_SPAN ? SMALL_SAMPLE : LARGE_SAMPLE;
    uint32_t stride = (whole->count + size - 1) / size;
    some->first = whole->items;
    some->stride = stride;
    some->count = whole->count / stride;
}

/* The least middle that falls in the plane's bin, or one beside that. */
static int32_t threshold_of(binning map, plane cut) {
    return (int32_t)map.lowest[cut.axis] + (int32_t)((float)cut.bin / map.factor[cut.axis]) +
           (cut.bin > 0);
}

span split_by_area(span *whole) {
    sample some;
    sample_span(&some, whole);
    binning map = take_middles(&some);
    bins filled;
    fill_bins(&filled, &some, map);
    plane best = best_plane(&filled, (float)some.stride);
    uint32_t below = partition(whole, best.axis, threshold_of(map, best));
    if (below == 0 || below == whole->count) {
        return split_in_half(whole); /* the boxes have one middle, so no plane is better */
    }
    primitive *moved = whole->spare;
    whole->spare = whole->items;
    whole->items = moved;
    return divide_at(whole, below);
}

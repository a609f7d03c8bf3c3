/* The binned surface area heuristic (Wald, "On fast construction of SAH-based bounding volume
 * hierarchies", 2007), on a sample of the triangles and in the grid's integers. */
#include "importer/bvh/split.h"

enum {
    BIN_COUNT = 8,
    SAMPLE_SIZE = 32,
    FIXED_POINT_BITS = 16,
};

/* Maps the middle of a box to a bin, along one axis. */
typedef struct binning {
    int32_t lowest;
    int32_t factor; /* bins in a step, in fixed point */
} binning;

typedef struct bins {
    grid_box boxes[BIN_COUNT];
    uint32_t counts[BIN_COUNT];
} bins;

typedef struct sample {
    const primitive *first;
    uint32_t count, stride;
} sample;

/* Boxes whose middle is below `threshold` go first. */
typedef struct plane {
    float cost;
    int axis;
    int32_t threshold;
} plane;

span span_of(const primitive *primitives, uint32_t first, uint32_t count) {
    grid_box box = grid_box_empty();
    for (uint32_t index = first; index < first + count; index++) {
        box = grid_box_union(box, primitives[index].box);
    }
    return (span){first, count, box};
}

/* The box around the middles of the sample's boxes. */
static grid_box middles_of(const sample *some) {
    grid_box middles = grid_box_empty();
    for (size_t index = 0; index < some->count; index++) {
        grid_box box = some->first[index * some->stride].box;
        grid_box middle;
        for (int axis = 0; axis < 4; axis++) {
            middle.bounds[axis][0] = grid_box_middle(&box, axis);
            middle.bounds[axis][1] = (int16_t)-grid_box_middle(&box, axis);
        }
        middles = grid_box_union(middles, middle);
    }
    return middles;
}

static binning binning_for(const grid_box *middles, int axis) {
    return (binning){middles->bounds[axis][0],
                     (BIN_COUNT << FIXED_POINT_BITS) / grid_box_side(middles, axis)};
}

static int32_t bin_of(binning map, int32_t middle) {
    return (middle - map.lowest) * map.factor >> FIXED_POINT_BITS;
}

/* The lowest middle that falls in a bin. */
static int32_t bin_start(binning map, int32_t bin) {
    return map.lowest + ((bin << FIXED_POINT_BITS) + map.factor - 1) / map.factor;
}

static void fill_bins(bins *filled, const sample *some, int axis, binning map) {
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        filled->boxes[bin] = grid_box_empty();
        filled->counts[bin] = 0;
    }
    for (size_t index = 0; index < some->count; index++) {
        const grid_box *box = &some->first[index * some->stride].box;
        int32_t bin = bin_of(map, grid_box_middle(box, axis));
        filled->boxes[bin] = grid_box_union(filled->boxes[bin], *box);
        filled->counts[bin] += some->stride;
    }
}

/* A leaf tests eight triangles for the price of one. */
static float cost_of(const grid_box *box, uint32_t count) {
    uint32_t leaves = (count + TREE_WIDTH - 1) / TREE_WIDTH;
    return grid_box_area(box) * (float)leaves;
}

static void try_axis(const sample *some, int axis, binning map, plane *best) {
    bins filled;
    fill_bins(&filled, some, axis, map);

    float costs_above[BIN_COUNT];
    grid_box box = grid_box_empty();
    uint32_t count = 0;
    for (int32_t bin = BIN_COUNT - 1; bin > 0; bin--) {
        box = grid_box_union(box, filled.boxes[bin]);
        count += filled.counts[bin];
        costs_above[bin] = count > 0 ? cost_of(&box, count) : INFINITY;
    }
    box = grid_box_empty();
    count = 0;
    for (int32_t bin = 1; bin < BIN_COUNT; bin++) {
        box = grid_box_union(box, filled.boxes[bin - 1]);
        count += filled.counts[bin - 1];
        float cost = cost_of(&box, count) + costs_above[bin];
        if (cost < best->cost) {
            *best = (plane){cost, axis, bin_start(map, bin)};
        }
    }
}

/* Lomuto's scheme, which swaps every time rather than take a branch that cannot be predicted. */
static uint32_t partition(primitive *primitives, uint32_t count, plane cut) {
    uint32_t below = 0;
    for (uint32_t index = 0; index < count; index++) {
        bool is_below = grid_box_middle(&primitives[index].box, cut.axis) < cut.threshold;
        primitive moved = primitives[index];
        primitives[index] = primitives[below];
        primitives[below] = moved;
        below += is_below;
    }
    return below;
}

uint32_t split_by_area(primitive *primitives, const span *whole) {
    uint32_t stride = (whole->count + SAMPLE_SIZE - 1) / SAMPLE_SIZE;
    sample some = {&primitives[whole->first], whole->count / stride, stride};
    plane best = {.cost = INFINITY};
    grid_box middles = middles_of(&some);
    int32_t longest = grid_box_longest_side(&middles);
    for (int axis = 0; axis < 3; axis++) {
        /* An axis much shorter than the longest seldom wins, and costs as much to try. */
        if (3 * grid_box_side(&middles, axis) >= 2 * longest) {
            try_axis(&some, axis, binning_for(&middles, axis), &best);
        }
    }
    if (best.cost == INFINITY) {
        return whole->count / 2; /* the boxes have one middle, so no plane is better than another */
    }
    return partition(&primitives[whole->first], whole->count, best);
}

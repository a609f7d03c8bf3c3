/* The queries in plain C, for any machine. This file also says what each operation on eight lanes
 * means: the other paths must give the same bits for every input that is not NaN, and the same
 * masks and choices for every input. */
#include "runtime/collision/path.h"

typedef struct lanes {
    float at[TREE_WIDTH];
} lanes;

/* A truth for each lane. */
typedef uint32_t mask;

#define EACH_LANE(value)                                                                           \
    lanes result;                                                                                  \
    for (int lane = 0; lane < TREE_WIDTH; lane++) {                                                \
        result.at[lane] = (value);                                                                 \
    }                                                                                              \
    return result

#define EACH_TRUTH(truth)                                                                          \
    mask result = 0;                                                                               \
    for (int lane = 0; lane < TREE_WIDTH; lane++) {                                                \
        result |= (mask)(truth) << lane;                                                           \
    }                                                                                              \
    return result

static inline lanes lanes_all(float value) {
    EACH_LANE(value);
}

static inline lanes lanes_load(const float *values) {
    EACH_LANE(values[lane]);
}

static inline lanes lanes_load_steps(const int16_t *steps) {
    EACH_LANE(steps[lane]);
}

static inline void lanes_store(float *values, lanes a) {
    for (int lane = 0; lane < TREE_WIDTH; lane++) {
        values[lane] = a.at[lane];
    }
}

/* One vector in the first three lanes. What the others hold means nothing. */
static inline lanes lanes_from_vec3(vec3 v) {
    return (lanes){{v.x, v.y, v.z}};
}

/* One axis of such a vector, in every lane. */
static inline lanes lanes_spread(lanes a, int axis) {
    return lanes_all(a.at[axis]);
}

/* Copies eight floats. Each hexadecimal digit of `order`, from the lowest, says which
 * comes next. */
static inline void lanes_copy_in_order(float *to, const float *from, uint32_t order) {
    for (size_t lane = 0; lane < TREE_WIDTH; lane++, order >>= 4) {
        to[lane] = from[order & 7];
    }
}

static inline lanes add(lanes a, lanes b) {
    EACH_LANE(a.at[lane] + b.at[lane]);
}

static inline lanes subtract(lanes a, lanes b) {
    EACH_LANE(a.at[lane] - b.at[lane]);
}

static inline lanes multiply(lanes a, lanes b) {
    EACH_LANE(a.at[lane] * b.at[lane]);
}

static inline lanes divide(lanes a, lanes b) {
    EACH_LANE(a.at[lane] / b.at[lane]);
}

static inline lanes absolute(lanes a) {
    EACH_LANE(fabsf(a.at[lane]));
}

static inline lanes square_root(lanes a) {
    EACH_LANE(sqrtf(a.at[lane]));
}

/* These two give `b` if either is NaN, or if both are zero. */
static inline lanes minimum(lanes a, lanes b) {
    EACH_LANE(float_min(a.at[lane], b.at[lane]));
}

static inline lanes maximum(lanes a, lanes b) {
    EACH_LANE(float_max(a.at[lane], b.at[lane]));
}

/* The least lane, in every lane. None may be NaN. */
static inline lanes lanes_least(lanes a) {
    float least = a.at[0];
    for (int lane = 1; lane < TREE_WIDTH; lane++) {
        least = float_min(a.at[lane], least);
    }
    return lanes_all(least);
}

static inline mask is_less(lanes a, lanes b) {
    EACH_TRUTH(a.at[lane] < b.at[lane]);
}

static inline mask is_at_most(lanes a, lanes b) {
    EACH_TRUTH(a.at[lane] <= b.at[lane]);
}

static inline mask both(mask a, mask b) {
    return a & b;
}

static inline mask either(mask a, mask b) {
    return a | b;
}

static inline lanes choose(mask condition, lanes if_true, lanes if_false) {
    EACH_LANE(condition >> lane & 1 ? if_true.at[lane] : if_false.at[lane]);
}

/* Bit i is the truth of lane i. */
static inline uint32_t mask_bits(mask truths) {
    return truths;
}

/* A box, ready to be compared with nodes: the most that each of their rows may hold. */
typedef struct node_probe {
    int limits[3][2];
} node_probe;

static inline vec3 vec3_from_lanes(lanes a) {
    return (vec3){a.at[0], a.at[1], a.at[2]};
}

static inline node_probe node_probe_from(const tree_grid *grid, lanes lower, lanes upper) {
    grid_box steps =
        grid_box_from(grid, (stagedb_box){vec3_from_lanes(lower), vec3_from_lanes(upper)});
    node_probe probe;
    for (int axis = 0; axis < 3; axis++) {
        probe.limits[axis][0] = -steps.bounds[axis][1];
        probe.limits[axis][1] = -steps.bounds[axis][0];
    }
    return probe;
}

static inline bool child_meets(const tree_node *node, int lane, const node_probe *probe) {
    for (int axis = 0; axis < 3; axis++) {
        if (node->bounds[axis][0][lane] > probe->limits[axis][0] ||
            node->bounds[axis][1][lane] > probe->limits[axis][1]) {
            return false;
        }
    }
    return true;
}

/* A bit for each child whose box meets the probe's. */
static inline uint32_t node_meets(const tree_node *node, const node_probe *probe) {
    EACH_TRUTH(child_meets(node, lane, probe));
}

/* These lanes are in memory anyway, and flattening their loops takes the compiler long. */
#define KERNEL static
#define PATH_NAME "scalar"
#define PATH_TABLE collision_path_scalar
#include "runtime/collision/kernels/table.h"

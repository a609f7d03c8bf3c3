/* The queries on NEON, which every 64-bit Arm has. Eight lanes are two registers. scalar.c says
 * what each operation means. */
#include "runtime/collision/path.h"

#ifdef COLLISION_HAS_NEON

#include <arm_neon.h>

typedef struct lanes {
    float32x4_t low, high;
} lanes;

typedef struct mask {
    uint32x4_t low, high;
} mask;

static inline lanes lanes_all(float value) {
    return (lanes){vdupq_n_f32(value), vdupq_n_f32(value)};
}

static inline lanes lanes_load(const float *values) {
    return (lanes){vld1q_f32(values), vld1q_f32(values + 4)};
}

static inline lanes lanes_load_steps(const int16_t *steps) {
    int16x8_t row = vld1q_s16(steps);
    return (lanes){vcvtq_f32_s32(vmovl_s16(vget_low_s16(row))), vcvtq_f32_s32(vmovl_high_s16(row))};
}

static inline void lanes_store(float *values, lanes a) {
    vst1q_f32(values, a.low);
    vst1q_f32(values + 4, a.high);
}

static inline lanes lanes_from_vec3(vec3 v) {
    float32x4_t vector = vld1q_f32((const float[4]){v.x, v.y, v.z, 0});
    return (lanes){vector, vector};
}

static inline lanes lanes_spread(lanes a, int axis) {
    float32x4_t spread = axis == 0   ? vdupq_laneq_f32(a.low, 0)
                         : axis == 1 ? vdupq_laneq_f32(a.low, 1)
                                     : vdupq_laneq_f32(a.low, 2);
    return (lanes){spread, spread};
}

/* A look-up goes by bytes, so each digit becomes the places of a float's four. */
static inline float32x4_t four_in_order(uint8x16x2_t from, uint32_t order) {
    static const int32_t shifts[4] = {0, -4, -8, -12};
    uint32x4_t words = vandq_u32(vshlq_u32(vdupq_n_u32(order), vld1q_s32(shifts)), vdupq_n_u32(7));
    uint32x4_t bytes = vmlaq_n_u32(vdupq_n_u32(0x03020100), words, 0x04040404);
    return vreinterpretq_f32_u8(vqtbl2q_u8(from, vreinterpretq_u8_u32(bytes)));
}

static inline void lanes_copy_in_order(float *to, const float *from, uint32_t order) {
    uint8x16x2_t bytes = {
        {vreinterpretq_u8_f32(vld1q_f32(from)), vreinterpretq_u8_f32(vld1q_f32(from + 4))}};
    lanes_store(to, (lanes){four_in_order(bytes, order), four_in_order(bytes, order >> 16)});
}

static inline lanes add(lanes a, lanes b) {
    return (lanes){vaddq_f32(a.low, b.low), vaddq_f32(a.high, b.high)};
}

static inline lanes subtract(lanes a, lanes b) {
    return (lanes){vsubq_f32(a.low, b.low), vsubq_f32(a.high, b.high)};
}

static inline lanes multiply(lanes a, lanes b) {
    return (lanes){vmulq_f32(a.low, b.low), vmulq_f32(a.high, b.high)};
}

static inline lanes divide(lanes a, lanes b) {
    return (lanes){vdivq_f32(a.low, b.low), vdivq_f32(a.high, b.high)};
}

static inline lanes absolute(lanes a) {
    return (lanes){vabsq_f32(a.low), vabsq_f32(a.high)};
}

static inline lanes square_root(lanes a) {
    return (lanes){vsqrtq_f32(a.low), vsqrtq_f32(a.high)};
}

static inline mask is_less(lanes a, lanes b) {
    return (mask){vcltq_f32(a.low, b.low), vcltq_f32(a.high, b.high)};
}

static inline mask is_at_most(lanes a, lanes b) {
    return (mask){vcleq_f32(a.low, b.low), vcleq_f32(a.high, b.high)};
}

static inline mask both(mask a, mask b) {
    return (mask){vandq_u32(a.low, b.low), vandq_u32(a.high, b.high)};
}

static inline mask either(mask a, mask b) {
    return (mask){vorrq_u32(a.low, b.low), vorrq_u32(a.high, b.high)};
}

static inline lanes choose(mask condition, lanes if_true, lanes if_false) {
    return (lanes){vbslq_f32(condition.low, if_true.low, if_false.low),
                   vbslq_f32(condition.high, if_true.high, if_false.high)};
}

/* NEON's own minimum and maximum treat NaN and -0 in another way. */
static inline lanes minimum(lanes a, lanes b) {
    return choose(is_less(a, b), a, b);
}

static inline lanes maximum(lanes a, lanes b) {
    return choose(is_less(b, a), a, b);
}

static inline lanes lanes_least(lanes a) {
    return lanes_all(vminvq_f32(vminq_f32(a.low, a.high)));
}

static inline uint32_t bits_of(uint16x8_t truths) {
    static const uint16_t weights[TREE_WIDTH] = {1, 2, 4, 8, 16, 32, 64, 128};
    return vaddvq_u16(vandq_u16(truths, vld1q_u16(weights)));
}

static inline uint32_t mask_bits(mask truths) {
    return bits_of(vcombine_u16(vmovn_u32(truths.low), vmovn_u32(truths.high)));
}

typedef struct node_probe {
    int16x8_t limits[3][2];
} node_probe;

static inline vec3 vec3_from_lanes(lanes a) {
    return (vec3){vgetq_lane_f32(a.low, 0), vgetq_lane_f32(a.low, 1), vgetq_lane_f32(a.low, 2)};
}

static inline node_probe node_probe_from(const tree_grid *grid, lanes lower, lanes upper) {
    grid_box steps =
        grid_box_from(grid, (stagedb_box){vec3_from_lanes(lower), vec3_from_lanes(upper)});
    node_probe probe;
    for (int axis = 0; axis < 3; axis++) {
        probe.limits[axis][0] = vdupq_n_s16((int16_t)-steps.bounds[axis][1]);
        probe.limits[axis][1] = vdupq_n_s16((int16_t)-steps.bounds[axis][0]);
    }
    return probe;
}

static inline uint16x8_t rows_fit(const tree_node *node, int axis, const node_probe *probe) {
    return vandq_u16(vcleq_s16(vld1q_s16(node->bounds[axis][0]), probe->limits[axis][0]),
                     vcleq_s16(vld1q_s16(node->bounds[axis][1]), probe->limits[axis][1]));
}

static inline uint32_t node_meets(const tree_node *node, const node_probe *probe) {
    uint16x8_t meets = vandq_u16(rows_fit(node, 0, probe), rows_fit(node, 1, probe));
    return bits_of(vandq_u16(meets, rows_fit(node, 2, probe)));
}

#define PATH_NAME "neon"
#define PATH_TABLE collision_path_neon
#include "runtime/collision/kernels/table.h"

#endif

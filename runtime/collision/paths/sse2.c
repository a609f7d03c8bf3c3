/* The queries on SSE2, which every x86-64 has. Eight lanes are two registers. scalar.c says what
 * each operation means. */
#include "runtime/collision/path.h"

#ifdef COLLISION_HAS_SSE2

#include <emmintrin.h>

typedef struct lanes {
    __m128 low, high;
} lanes;

typedef lanes mask;

static inline lanes lanes_all(float value) {
    return (lanes){_mm_set1_ps(value), _mm_set1_ps(value)};
}

static inline lanes lanes_load(const float *values) {
    return (lanes){_mm_loadu_ps(values), _mm_loadu_ps(values + 4)};
}

/* Each step goes to the top of 32 bits, and comes down with its sign. */
static inline lanes lanes_load_steps(const int16_t *steps) {
    __m128i row = _mm_loadu_si128((const void *)steps);
    return (lanes){_mm_cvtepi32_ps(_mm_srai_epi32(_mm_unpacklo_epi16(row, row), 16)),
                   _mm_cvtepi32_ps(_mm_srai_epi32(_mm_unpackhi_epi16(row, row), 16))};
}

static inline void lanes_store(float *values, lanes a) {
    _mm_storeu_ps(values, a.low);
    _mm_storeu_ps(values + 4, a.high);
}

static inline lanes lanes_from_vec3(vec3 v) {
    __m128 vector = _mm_setr_ps(v.x, v.y, v.z, 0);
    return (lanes){vector, vector};
}

static inline lanes lanes_spread(lanes a, int axis) {
    __m128 spread = axis == 0   ? _mm_shuffle_ps(a.low, a.low, 0x00)
                    : axis == 1 ? _mm_shuffle_ps(a.low, a.low, 0x55)
                                : _mm_shuffle_ps(a.low, a.low, 0xaa);
    return (lanes){spread, spread};
}

static inline __m128 four_in_order(const float *from, uint32_t order) {
    __m128 first =
        _mm_unpacklo_ps(_mm_load_ss(from + (order & 7)), _mm_load_ss(from + (order >> 4 & 7)));
    __m128 last = _mm_unpacklo_ps(_mm_load_ss(from + (order >> 8 & 7)),
                                  _mm_load_ss(from + (order >> 12 & 7)));
    return _mm_movelh_ps(first, last);
}

static inline void lanes_copy_in_order(float *to, const float *from, uint32_t order) {
    lanes_store(to, (lanes){four_in_order(from, order), four_in_order(from, order >> 16)});
}

static inline lanes add(lanes a, lanes b) {
    return (lanes){_mm_add_ps(a.low, b.low), _mm_add_ps(a.high, b.high)};
}

static inline lanes subtract(lanes a, lanes b) {
    return (lanes){_mm_sub_ps(a.low, b.low), _mm_sub_ps(a.high, b.high)};
}

static inline lanes multiply(lanes a, lanes b) {
    return (lanes){_mm_mul_ps(a.low, b.low), _mm_mul_ps(a.high, b.high)};
}

static inline lanes divide(lanes a, lanes b) {
    return (lanes){_mm_div_ps(a.low, b.low), _mm_div_ps(a.high, b.high)};
}

static inline lanes minimum(lanes a, lanes b) {
    return (lanes){_mm_min_ps(a.low, b.low), _mm_min_ps(a.high, b.high)};
}

static inline lanes maximum(lanes a, lanes b) {
    return (lanes){_mm_max_ps(a.low, b.low), _mm_max_ps(a.high, b.high)};
}

static inline lanes absolute(lanes a) {
    const __m128 sign = _mm_set1_ps(-0.0F);
    return (lanes){_mm_andnot_ps(sign, a.low), _mm_andnot_ps(sign, a.high)};
}

static inline lanes lanes_least(lanes a) {
    __m128 least = _mm_min_ps(a.low, a.high);
    least = _mm_min_ps(least, _mm_shuffle_ps(least, least, 0x4e));
    least = _mm_min_ps(least, _mm_shuffle_ps(least, least, 0xb1));
    return (lanes){least, least};
}

static inline lanes square_root(lanes a) {
    return (lanes){_mm_sqrt_ps(a.low), _mm_sqrt_ps(a.high)};
}

static inline mask is_less(lanes a, lanes b) {
    return (mask){_mm_cmplt_ps(a.low, b.low), _mm_cmplt_ps(a.high, b.high)};
}

static inline mask is_at_most(lanes a, lanes b) {
    return (mask){_mm_cmple_ps(a.low, b.low), _mm_cmple_ps(a.high, b.high)};
}

static inline mask both(mask a, mask b) {
    return (mask){_mm_and_ps(a.low, b.low), _mm_and_ps(a.high, b.high)};
}

static inline mask either(mask a, mask b) {
    return (mask){_mm_or_ps(a.low, b.low), _mm_or_ps(a.high, b.high)};
}

static inline lanes choose(mask condition, lanes if_true, lanes if_false) {
    lanes others = {_mm_andnot_ps(condition.low, if_false.low),
                    _mm_andnot_ps(condition.high, if_false.high)};
    return either(both(condition, if_true), others);
}

static inline uint32_t mask_bits(mask truths) {
    return (uint32_t)(_mm_movemask_ps(truths.low) | _mm_movemask_ps(truths.high) << 4);
}

typedef struct node_probe {
    __m128i limits[3][2];
} node_probe;

static inline vec3 vec3_from_lanes(lanes a) {
    float at[4];
    _mm_storeu_ps(at, a.low);
    return (vec3){at[0], at[1], at[2]};
}

static inline node_probe node_probe_from(const tree_grid *grid, lanes lower, lanes upper) {
    grid_box steps =
        grid_box_from(grid, (stagedb_box){vec3_from_lanes(lower), vec3_from_lanes(upper)});
    node_probe probe;
    for (int axis = 0; axis < 3; axis++) {
        probe.limits[axis][0] = _mm_set1_epi16((int16_t)-steps.bounds[axis][1]);
        probe.limits[axis][1] = _mm_set1_epi16((int16_t)-steps.bounds[axis][0]);
    }
    return probe;
}

static inline __m128i rows_exceed(const tree_node *node, int axis, const node_probe *probe) {
    __m128i lower = _mm_loadu_si128((const void *)node->bounds[axis][0]);
    __m128i upper = _mm_loadu_si128((const void *)node->bounds[axis][1]);
    return _mm_or_si128(_mm_cmpgt_epi16(lower, probe->limits[axis][0]),
                        _mm_cmpgt_epi16(upper, probe->limits[axis][1]));
}

static inline uint32_t node_meets(const tree_node *node, const node_probe *probe) {
    __m128i apart = _mm_or_si128(rows_exceed(node, 0, probe), rows_exceed(node, 1, probe));
    apart = _mm_or_si128(apart, rows_exceed(node, 2, probe));
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(apart, _mm_setzero_si128())) ^ 0xff;
}

#define PATH_NAME "sse2"
#define PATH_TABLE collision_path_sse2
#include "runtime/collision/kernels/table.h"

#endif

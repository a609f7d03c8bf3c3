/* The queries on AVX2, where eight lanes are one register. scalar.c says what each operation means.
 * Only this file is compiled for AVX2, and choice.c asks the processor before using it. */
#include "runtime/collision/path.h"

#ifdef COLLISION_HAS_AVX2

#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2,popcnt"))), apply_to = function)
#else
#pragma GCC target("avx2,bmi,bmi2,popcnt")
#endif

typedef __m256 lanes;
typedef __m256 mask;

static inline lanes lanes_all(float value) {
    return _mm256_set1_ps(value);
}

static inline lanes lanes_load(const float *values) {
    return _mm256_loadu_ps(values);
}

static inline lanes lanes_load_steps(const int16_t *steps) {
    return _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(_mm_loadu_si128((const void *)steps)));
}

static inline void lanes_store(float *values, lanes a) {
    _mm256_storeu_ps(values, a);
}

/* In both halves, since a shuffle within halves is the quick one. */
static inline lanes lanes_from_vec3(vec3 v) {
    __m128 vector = _mm_setr_ps(v.x, v.y, v.z, 0);
    return _mm256_set_m128(vector, vector);
}

static inline lanes lanes_spread(lanes a, int axis) {
    return axis == 0   ? _mm256_permute_ps(a, 0x00)
           : axis == 1 ? _mm256_permute_ps(a, 0x55)
                       : _mm256_permute_ps(a, 0xaa);
}

static inline void lanes_copy_in_order(float *to, const float *from, uint32_t order) {
    __m256i places = _mm256_srlv_epi32(_mm256_set1_epi32((int)order),
                                       _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    lanes_store(to, _mm256_permutevar8x32_ps(lanes_load(from), places));
}

static inline lanes add(lanes a, lanes b) {
    return _mm256_add_ps(a, b);
}

static inline lanes subtract(lanes a, lanes b) {
    return _mm256_sub_ps(a, b);
}

static inline lanes multiply(lanes a, lanes b) {
    return _mm256_mul_ps(a, b);
}

static inline lanes divide(lanes a, lanes b) {
    return _mm256_div_ps(a, b);
}

static inline lanes minimum(lanes a, lanes b) {
    return _mm256_min_ps(a, b);
}

static inline lanes maximum(lanes a, lanes b) {
    return _mm256_max_ps(a, b);
}

static inline lanes absolute(lanes a) {
    return _mm256_andnot_ps(lanes_all(-0.0F), a);
}

static inline lanes lanes_least(lanes a) {
    a = minimum(a, _mm256_permute2f128_ps(a, a, 1));
    a = minimum(a, _mm256_permute_ps(a, 0x4e));
    return minimum(a, _mm256_permute_ps(a, 0xb1));
}

static inline lanes square_root(lanes a) {
    return _mm256_sqrt_ps(a);
}

static inline mask is_less(lanes a, lanes b) {
    return _mm256_cmp_ps(a, b, _CMP_LT_OQ);
}

static inline mask is_at_most(lanes a, lanes b) {
    return _mm256_cmp_ps(a, b, _CMP_LE_OQ);
}

static inline mask both(mask a, mask b) {
    return _mm256_and_ps(a, b);
}

static inline mask either(mask a, mask b) {
    return _mm256_or_ps(a, b);
}

static inline lanes choose(mask condition, lanes if_true, lanes if_false) {
    return _mm256_blendv_ps(if_false, if_true, condition);
}

static inline uint32_t mask_bits(mask truths) {
    return (uint32_t)_mm256_movemask_ps(truths);
}

/* One register covers both rows of an axis. */
typedef struct node_probe {
    __m256i x, y, z;
} node_probe;

/* grid_box_from, with the upper corner in the low half and the lower corner in the high half. */
static inline node_probe node_probe_from(const tree_grid *grid, lanes lower, lanes upper) {
    lanes corners = _mm256_blend_ps(upper, lower, 0xf0);
    lanes centers = _mm256_broadcast_ps((const void *)grid); /* the fourth lanes go unused */
    lanes position = multiply(subtract(corners, centers), lanes_all(grid->scale));
    lanes clamped = minimum(maximum(position, lanes_all(-GRID_EDGE)), lanes_all(GRID_EDGE));
    __m256i raised = _mm256_cvttps_epi32(add(clamped, lanes_all(GRID_EDGE)));
    __m256i steps = _mm256_sub_epi32(raised, _mm256_set1_epi32(GRID_EDGE));
    __m256i limits = _mm256_sign_epi32(steps, _mm256_setr_epi32(1, 1, 1, 1, -1, -1, -1, -1));
    return (node_probe){
        _mm256_shuffle_epi8(limits, _mm256_set1_epi16(0x0100)),
        _mm256_shuffle_epi8(limits, _mm256_set1_epi16(0x0504)),
        _mm256_shuffle_epi8(limits, _mm256_set1_epi16(0x0908)),
    };
}

static inline __m256i rows_exceed(const tree_node *node, int axis, __m256i limits) {
    return _mm256_cmpgt_epi16(_mm256_loadu_si256((const void *)node->bounds[axis]), limits);
}

static inline uint32_t node_meets(const tree_node *node, const node_probe *probe) {
    __m256i apart = _mm256_or_si256(rows_exceed(node, 0, probe->x), rows_exceed(node, 1, probe->y));
    apart = _mm256_or_si256(apart, rows_exceed(node, 2, probe->z));
    __m128i lanes_apart =
        _mm_or_si128(_mm256_castsi256_si128(apart), _mm256_extracti128_si256(apart, 1));
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(lanes_apart, _mm_setzero_si128())) ^ 0xff;
}

#define PATH_NAME "avx2"
#define PATH_TABLE collision_path_avx2
#include "runtime/collision/kernels/table.h"

#ifdef __clang__
#pragma clang attribute pop
#endif

#endif

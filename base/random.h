/* Seeded random numbers that are the same everywhere: SplitMix64 (Steele, Lea and Flood, 2014). */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stdint.h>

/* Start one as {seed}. Draw in separate statements: C leaves open the order in which a call's
 * arguments, or an initializer's values, are computed. */
typedef struct random_source {
    uint64_t state;
} random_source;

static inline uint64_t random_next(random_source *random) {
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

static inline uint32_t random_below(random_source *random, uint32_t count) {
    return (uint32_t)(random_next(random) % count);
}

static inline float random_between(random_source *random, float low, float high) {
    const uint32_t steps = UINT32_C(1) << 24;
    return low + (high - low) * ((float)random_below(random, steps) / (float)steps);
}

#endif

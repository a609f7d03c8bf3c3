/* Which paths this machine can run. */
#include "runtime/collision/paths/choice.h"

#include "base/macros.h"

const collision_path *collision_path_at(size_t index) {
#ifdef COLLISION_HAS_AVX2
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") && index-- == 0) {
        return &collision_path_avx2;
    }
#endif
    static const collision_path *const always_there[] = {
#ifdef COLLISION_HAS_SSE2
        &collision_path_sse2,
#endif
#ifdef COLLISION_HAS_NEON
        &collision_path_neon,
#endif
        &collision_path_scalar,
    };
    return index < COUNT_OF(always_there) ? always_there[index] : NULL;
}

/* Whether numbers from outside are fit to compute with. */
#ifndef RUNTIME_FINITE_H
#define RUNTIME_FINITE_H

#include "base/vector.h"

static inline bool floats_are_finite(const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(numbers[i])) {
            return false;
        }
    }
    return true;
}

static inline bool transform_is_finite(const stagedb_transform *transform) {
    return floats_are_finite(transform->rows[0], 4) && floats_are_finite(transform->rows[1], 4) &&
           floats_are_finite(transform->rows[2], 4);
}

#endif

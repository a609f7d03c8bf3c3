/* An engine's threads, and any program that is linked with fast-math, may flush denormals to zero
 * or round in another way. So each call that decides a run's bits holds the default mode. */
#ifndef RUNTIME_BALL_RUN_FLOAT_MODE_H
#define RUNTIME_BALL_RUN_FLOAT_MODE_H

#include <fenv.h>
#include <float.h>
#include <stdbool.h>

typedef struct float_mode {
    bool is_changed;
    fenv_t callers;
} float_mode;

/* Three sums tell the mode, in a small part of the time that reading it takes. */
static inline void float_mode_enter(float_mode *mode) {
    const volatile double least = DBL_TRUE_MIN;
    mode->is_changed = least + least == 0 || 1 + least != 1 || 1 - least != 1;
    if (mode->is_changed) {
        fegetenv(&mode->callers);
        fesetenv(FE_DFL_ENV);
    }
}

static inline void float_mode_leave(const float_mode *mode) {
    if (mode->is_changed) {
        fesetenv(&mode->callers);
    }
}

#endif

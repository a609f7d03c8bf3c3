/* Time for timeouts and measurements. */
#ifndef BASE_PROGRAM_CLOCK_H
#define BASE_PROGRAM_CLOCK_H

#include <time.h>

/* Seconds from some fixed moment. Setting the date does not move it. */
static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif

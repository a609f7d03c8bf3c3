/* Waiting for a chore that another thread has in hand, without a threads library. */
#include "base/chore.h"

#include <time.h>

#include "base/windows_file.h"

enum {
    PATIENT_LOOKS = 1 << 16, /* some tens of microseconds */
};

/* A mere yield would never let a thread of lower priority on the same core finish. */
static void nap(void) {
#if defined(_WIN32)
    Sleep(1);
#elif !defined(__wasm__)
    nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
#endif
}

bool chore_claim(chore *job) {
    unsigned char expected = CHORE_DUE;
    if (atomic_compare_exchange_strong(job, &expected, CHORE_IN_HAND)) {
        return true;
    }
    for (unsigned looks = 1; !chore_is_done(job); looks++) {
        if (looks % PATIENT_LOOKS == 0) {
            nap();
        }
    }
    return false;
}

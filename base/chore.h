/* Work that is put off until something needs it, and is then done by the first thread to ask:
 *
 *     if (!chore_is_done(&job) && chore_claim(&job)) {
 *         ...
 *         chore_finish(&job);
 *     }
 */
#ifndef BASE_CHORE_H
#define BASE_CHORE_H

#include <stdatomic.h>
#include <stdbool.h>

enum {
    CHORE_DONE,
    CHORE_DUE,
    CHORE_IN_HAND,
};

typedef atomic_uchar chore;

/* Only while no other thread can be asking. */
static inline void chore_put_off(chore *job) {
    atomic_store_explicit(job, CHORE_DUE, memory_order_relaxed);
}

static inline bool chore_is_done(const chore *job) {
    return atomic_load_explicit(job, memory_order_acquire) == CHORE_DONE;
}

/* True if the caller must do it. Otherwise it returns once that is done. */
bool chore_claim(chore *job);

static inline void chore_finish(chore *job) {
    atomic_store_explicit(job, CHORE_DONE, memory_order_release);
}

#endif

/* A set of a stage's objects, as a bit for each. */
#ifndef RUNTIME_BALL_OBJECT_SET_H
#define RUNTIME_BALL_OBJECT_SET_H

#include <stagedb/types.h>

typedef struct object_set {
    uint64_t *words;
    uint32_t word_count;
} object_set;

static inline uint32_t object_set_words(uint32_t object_count) {
    return object_count / 64 + 1;
}

static inline bool object_set_has(object_set set, uint32_t object) {
    return object / 64 < set.word_count && (set.words[object / 64] >> object % 64 & 1) != 0;
}

static inline void object_set_put(object_set set, uint32_t object, bool is_member) {
    uint64_t bit = UINT64_C(1) << object % 64;
    set.words[object / 64] = (set.words[object / 64] & ~bit) | (is_member ? bit : 0);
}

/* The lowest member from `object` on, or STAGEDB_NONE. */
static inline uint32_t object_set_next(object_set set, uint32_t object) {
    while (object / 64 < set.word_count) {
        uint64_t rest = set.words[object / 64] >> object % 64;
        if ((rest & 1) != 0) {
            return object;
        }
        object += rest != 0 ? 1 : 64 - object % 64;
    }
    return STAGEDB_NONE;
}

#endif

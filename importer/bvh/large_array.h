/* The builder's arrays, which are large, new and visited out of order, and what its loops share. */
#ifndef IMPORTER_BVH_LARGE_ARRAY_H
#define IMPORTER_BVH_LARGE_ARRAY_H

#include <string.h>
#include <sys/mman.h>

#include "base/program/memory.h"

enum {
    LOOK_AHEAD = 24, /* how many items early a loop asks for what it will read out of order */
};

/* Not cleared. It asks for huge pages, without which a large build spends much of its time on page
 * faults and on looking pages up. A refusal costs only that time. */
static inline void *large_array_reserve(arena *memory, size_t count, size_t item_size) {
    const size_t huge_page = (size_t)2 << 20;
    char *items = arena_try_reserve(memory, count, item_size);
    if (items == NULL) {
        memory_exhausted();
    }
    size_t before = -(uintptr_t)items % huge_page;
    if (count * item_size >= before + huge_page) {
        madvise(items + before, (count * item_size - before) / huge_page * huge_page,
                MADV_HUGEPAGE);
    }
    return items;
}

#define LARGE_ARRAY(memory, type, count) ((type *)large_array_reserve(memory, count, sizeof(type)))

static inline uint32_t *zeroed_counts(arena *memory, size_t count) {
    return memset(LARGE_ARRAY(memory, uint32_t, count), 0, count * sizeof(uint32_t));
}

/* Turns counts into the places where each value's run begins. */
static inline void counts_to_starts(uint32_t *counts, size_t value_count) {
    uint32_t start = 0;
    for (size_t value = 0; value < value_count; value++) {
        uint32_t count = counts[value];
        counts[value] = start;
        start += count;
    }
}

/* `if_true` or `if_false`, where a branch would be a toss-up and a compiler might still take one.
 */
static inline uint32_t either_of(bool condition, uint32_t if_true, uint32_t if_false) {
    return if_false ^ ((if_true ^ if_false) & -(uint32_t)condition);
}

#endif

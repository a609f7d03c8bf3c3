/* The builder's arrays, which are large, new and visited out of order. */
#ifndef IMPORTER_BVH_LARGE_ARRAY_H
#define IMPORTER_BVH_LARGE_ARRAY_H

#include <sys/mman.h>

#include "base/program/memory.h"

enum {
    LOOK_AHEAD = 24, /* how many items early a loop asks for what it will read out of order */
};

/* As arena_allocate, but asks for huge pages, without which a large build spends much of its
 * time on page faults and on looking pages up. A refusal costs only that time. */
static inline void *large_array_allocate(arena *memory, size_t count, size_t item_size) {
    const size_t huge_page = (size_t)2 << 20;
    char *items = arena_allocate(memory, count, item_size);
    size_t before = -(uintptr_t)items % huge_page;
    if (count * item_size >= before + huge_page) {
        madvise(items + before, (count * item_size - before) / huge_page * huge_page,
                MADV_HUGEPAGE);
    }
    return items;
}

#define LARGE_ARRAY(memory, type, count) ((type *)large_array_allocate(memory, count, sizeof(type)))

#endif

/* Allocation for executables. */
#include "base/program/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void memory_exhausted(void) {
    fputs("stagedb: error: out of memory\n", stderr);
    _Exit(EXIT_OUT_OF_MEMORY);
}

static void *or_exit(void *allocated) {
    if (allocated == NULL) {
        memory_exhausted();
    }
    return allocated;
}

void *arena_allocate(arena *memory, size_t count, size_t item_size) {
    return or_exit(arena_try_allocate(memory, count, item_size));
}

char *arena_copy(arena *memory, const void *bytes, size_t size) {
    return or_exit(arena_try_copy(memory, bytes, size));
}

void *array_make_room(arena *memory, void *items, size_t count, size_t *capacity,
                      size_t item_size) {
    if (count < *capacity) {
        return items;
    }
    *capacity = count < 4 ? 8 : 2 * count;
    void *larger = arena_allocate(memory, *capacity, item_size);
    return count > 0 ? memcpy(larger, items, count * item_size) : larger;
}

void array_sort(void *items, size_t count, size_t item_size,
                int (*compare)(const void *, const void *)) {
    /* An empty array has no items, and qsort must not be given NULL. */
    if (count > 1) {
        qsort(items, count, item_size, compare);
    }
}

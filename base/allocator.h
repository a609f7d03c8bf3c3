/* Memory through a caller's stagedb_allocator, one piece at a time or in arenas.
 *
 * The calls here give NULL when memory runs out, as a library must. Executables use the ones in
 * base/program/memory.h, which cannot fail. */
#ifndef BASE_ALLOCATOR_H
#define BASE_ALLOCATOR_H

#include <stagedb/types.h>

/* Zeroed memory for `count` items, or NULL if there is none or the size overflows. */
void *allocator_allocate(const stagedb_allocator *allocator, size_t count, size_t item_size);

/* Memory that is left untouched, so that the system need provide only what is used. */
void *allocator_reserve(const stagedb_allocator *allocator, size_t size);

/* Accepts NULL memory. */
void allocator_release(const stagedb_allocator *allocator, void *memory);

/* Many allocations that are freed together. A zeroed arena is empty and uses malloc. */
typedef struct arena {
    stagedb_allocator allocator;
    struct arena_block *blocks;
    char *next;
    size_t remaining;
    size_t total; /* bytes in all blocks */
} arena;

/* Zeroed memory for `count` items, aligned for any type. */
void *arena_try_allocate(arena *memory, size_t count, size_t item_size);

/* Likewise, but it may hold anything, and a large one is left untouched. */
void *arena_try_reserve(arena *memory, size_t count, size_t item_size);

/* A hint that about this much will be taken and written at once. If it is a megabyte or more of
 * malloc's, Linux is asked for huge pages, which may leave up to 2 MiB unused. */
void arena_expect(arena *memory, size_t count, size_t item_size);

/* A copy of `size` bytes, with a NUL after them. */
char *arena_try_copy(arena *memory, const void *bytes, size_t size);

/* Frees everything. The arena can be used again. */
void arena_release(arena *memory);

#endif

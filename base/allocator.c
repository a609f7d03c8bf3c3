/* Memory through a caller's stagedb_allocator, one piece at a time or in arenas. */
#include "base/allocator.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

void *allocator_reserve(const stagedb_allocator *allocator, size_t size) {
    return allocator->allocate != NULL ? allocator->allocate(allocator->user, size) : malloc(size);
}

void *allocator_allocate(const stagedb_allocator *allocator, size_t count, size_t item_size) {
    if (item_size != 0 && count > SIZE_MAX / item_size) {
        return NULL;
    }
    /* Asking for nothing may give NULL, which would read as a failure. */
    size_t size = count * item_size > 0 ? count * item_size : 1;
    if (allocator->allocate == NULL) {
        return calloc(1, size);
    }
    void *memory = allocator->allocate(allocator->user, size);
    return memory != NULL ? memset(memory, 0, size) : NULL;
}

void allocator_release(const stagedb_allocator *allocator, void *memory) {
    if (allocator->allocate == NULL) {
        free(memory);
    } else if (memory != NULL && allocator->release != NULL) {
        allocator->release(allocator->user, memory);
    }
}

enum {
    SMALLEST_BLOCK = 2 * 1024,
    LARGEST_BLOCK = 256 * 1024,
    HUGE_PAGE = 2 * 1024 * 1024,
};

/* Under the address sanitizer every allocation is its own block, so that overruns are seen. */
#ifdef __SANITIZE_ADDRESS__
#define SHARES_BLOCKS false
#else
#define SHARES_BLOCKS true
#endif

/* It is aligned for anything, like max_align_t, which MSVC does not give to C. */
typedef union most_aligned {
    long double real;
    long long integer;
    void *pointer;
} most_aligned;

typedef struct arena_block {
    alignas(most_aligned) struct arena_block *older;
} arena_block;

static char *add_block(arena *memory, size_t size, bool is_zeroed) {
    arena_block *block = is_zeroed ? allocator_allocate(&memory->allocator, 1, sizeof *block + size)
                                   : allocator_reserve(&memory->allocator, sizeof *block + size);
    if (block == NULL) {
        return NULL;
    }
    block->older = memory->blocks;
    memory->blocks = block;
    memory->total += size;
    return (char *)(block + 1);
}

/* The system takes ten times as long to provide 512 small pages as one huge one. The block is
 * aligned here because glibc's aligned_alloc does not reuse what it gave before. */
void arena_expect(arena *memory, size_t count, size_t item_size) {
#ifdef MADV_HUGEPAGE
    if (!SHARES_BLOCKS || memory->allocator.allocate != NULL || count < HUGE_PAGE / 2 / item_size ||
        count > SIZE_MAX / 2 / item_size) {
        return;
    }
    size_t size = (count * item_size / HUGE_PAGE + 1) * HUGE_PAGE;
    char *block = add_block(memory, size + HUGE_PAGE, false);
    if (block != NULL) {
        memory->next = block + (0 - (uintptr_t)block) % HUGE_PAGE;
        memory->remaining = size;
        madvise(memory->next, size, MADV_HUGEPAGE);
    }
#else
    (void)memory, (void)count, (void)item_size;
#endif
}

/* Blocks grow with the arena: small ones stay small, and large ones make few calls. */
static size_t next_block_size(const arena *memory) {
    if (memory->total < SMALLEST_BLOCK) {
        return SMALLEST_BLOCK;
    }
    return memory->total < LARGEST_BLOCK ? memory->total : LARGEST_BLOCK;
}

static void *take(arena *memory, size_t count, size_t item_size, bool is_zeroed) {
    if (item_size != 0 && count > SIZE_MAX / 2 / item_size) {
        return NULL;
    }
    size_t size = count * item_size;
    size_t alignment = alignof(most_aligned);
    size_t padded = size == 0 ? alignment : (size + alignment - 1) / alignment * alignment;
    if (padded > memory->remaining) {
        size_t block_size = next_block_size(memory);
        if (!SHARES_BLOCKS || padded > block_size / 2) {
            return add_block(memory, size, is_zeroed);
        }
        char *block = add_block(memory, block_size, false);
        if (block == NULL) {
            return NULL;
        }
        memory->next = block;
        memory->remaining = block_size;
    }
    void *result = memory->next;
    memory->next += padded;
    memory->remaining -= padded;
    return is_zeroed ? memset(result, 0, size) : result;
}

void *arena_try_allocate(arena *memory, size_t count, size_t item_size) {
    return take(memory, count, item_size, true);
}

void *arena_try_reserve(arena *memory, size_t count, size_t item_size) {
    return take(memory, count, item_size, false);
}

char *arena_try_copy(arena *memory, const void *bytes, size_t size) {
    char *copy = arena_try_allocate(memory, size + 1, 1);
    if (copy != NULL && size > 0) {
        memcpy(copy, bytes, size);
    }
    return copy;
}

void arena_release(arena *memory) {
    while (memory->blocks != NULL) {
        arena_block *block = memory->blocks;
        memory->blocks = block->older;
        allocator_release(&memory->allocator, block);
    }
    *memory = (arena){.allocator = memory->allocator};
}

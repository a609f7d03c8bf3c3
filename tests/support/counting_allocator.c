/* An allocator that counts, and that can refuse one allocation. */
#include "tests/support/counting_allocator.h"

#include <stdlib.h>

static void *allocate(void *user, size_t size) {
    allocation_counter *counter = user;
    void *memory = ++counter->requests == counter->refused ? NULL : malloc(size);
    counter->outstanding += memory != NULL;
    return memory;
}

static void release(void *user, void *memory) {
    allocation_counter *counter = user;
    counter->outstanding--;
    free(memory);
}

stagedb_allocator counting_allocator(allocation_counter *counter) {
    return (stagedb_allocator){allocate, release, counter};
}

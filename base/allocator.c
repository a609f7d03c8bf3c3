/* Memory through a caller's stagedb_allocator. */
#include "base/allocator.h"

#include <stdlib.h>
#include <string.h>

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

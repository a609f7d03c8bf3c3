/* Memory through a caller's stagedb_allocator. */
#ifndef BASE_ALLOCATOR_H
#define BASE_ALLOCATOR_H

#include <stagedb/types.h>

/* Zeroed memory for `count` items, or NULL if there is none or the size overflows. */
void *allocator_allocate(const stagedb_allocator *allocator, size_t count, size_t item_size);

/* Accepts NULL memory. */
void allocator_release(const stagedb_allocator *allocator, void *memory);

#endif

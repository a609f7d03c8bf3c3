/* An allocator that counts, and that can refuse one allocation. */
#ifndef TESTS_SUPPORT_COUNTING_ALLOCATOR_H
#define TESTS_SUPPORT_COUNTING_ALLOCATOR_H

#include <stagedb/types.h>

typedef struct allocation_counter {
    size_t refused; /* which request fails, counted from 1; 0 for none */
    size_t requests;
    size_t outstanding;
} allocation_counter;

stagedb_allocator counting_allocator(allocation_counter *counter);

#endif

/* Public structs that begin with their own size, and so can grow between releases. */
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include <stddef.h>
#include <string.h>

/* Copies the fields that both sides know, and leaves the others as they are. Both structs begin
 * with a size_t that holds their size. Either may be NULL.
 *
 * Such a struct must not end in padding: a field that a later release put there would be copied
 * from an older caller's stray bytes. */
static inline void sized_struct_copy(void *to, const void *from) {
    if (to == NULL || from == NULL) {
        return;
    }
    size_t to_size = *(const size_t *)to;
    size_t from_size = *(const size_t *)from;
    size_t common = to_size < from_size ? to_size : from_size;
    if (common > sizeof(size_t)) {
        memcpy((size_t *)to + 1, (const size_t *)from + 1, common - sizeof(size_t));
    }
}

#endif

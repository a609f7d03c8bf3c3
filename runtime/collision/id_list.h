/* The lowest of the ids that a query finds, in the caller's buffer and no other memory. */
#ifndef RUNTIME_COLLISION_ID_LIST_H
#define RUNTIME_COLLISION_ID_LIST_H

#include <stagedb/collision.h>

/* One of the two buffers is in use. */
typedef struct id_list {
    stagedb_triangle_id *triangles;
    uint32_t *objects;
    size_t capacity;
    size_t count; /* of all that were added, kept or not */
} id_list;

/* Orders ids by object and then by triangle. */
static inline uint64_t id_key(uint32_t object, uint32_t triangle) {
    return (uint64_t)object << 32 | triangle;
}

/* A list of objects ignores the triangle. */
void id_list_add(id_list *list, uint32_t object, uint32_t triangle);

/* The same, with its usual case inline. */
static inline void id_list_add_triangle(id_list *list, uint32_t object, uint32_t triangle) {
    if (list->count < list->capacity) {
        list->triangles[list->count++] = (stagedb_triangle_id){object, triangle};
    } else {
        id_list_add(list, object, triangle);
    }
}

/* Sorts what was kept, and gives `count`. */
size_t id_list_finish(id_list *list);

#endif

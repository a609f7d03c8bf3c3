/* A full buffer becomes a heap, from which each lower id pushes out the highest. */
#include "runtime/collision/id_list.h"

enum {
    SHORT_LIST = 32,
};

static uint64_t key_at(const id_list *list, size_t index) {
    return list->triangles != NULL
               ? id_key(list->triangles[index].object, list->triangles[index].triangle)
               : id_key(list->objects[index], 0);
}

static void put(id_list *list, size_t index, uint64_t key) {
    if (list->triangles != NULL) {
        list->triangles[index] = (stagedb_triangle_id){(uint32_t)(key >> 32), (uint32_t)key};
    } else {
        list->objects[index] = (uint32_t)(key >> 32);
    }
}

/* Puts `key` at `index` in a heap of `count`, or as far below as it belongs. */
static void sink(id_list *list, size_t count, size_t index, uint64_t key) {
    for (size_t child = 2 * index + 1; child < count; child = 2 * index + 1) {
        child += child + 1 < count && key_at(list, child + 1) > key_at(list, child);
        if (key_at(list, child) <= key) {
            break;
        }
        put(list, index, key_at(list, child));
        index = child;
    }
    put(list, index, key);
}

static void make_heap(id_list *list, size_t count) {
    for (size_t index = count / 2; index-- > 0;) {
        sink(list, count, index, key_at(list, index));
    }
}

void id_list_add(id_list *list, uint32_t object, uint32_t triangle) {
    uint64_t key = id_key(object, triangle);
    if (list->count < list->capacity) {
        put(list, list->count, key);
    } else if (list->capacity > 0) {
        if (list->count == list->capacity) {
            make_heap(list, list->capacity);
        }
        if (key < key_at(list, 0)) {
            sink(list, list->capacity, 0, key);
        }
    }
    list->count++;
}

static void heap_sort(id_list *list, size_t count) {
    make_heap(list, count);
    while (--count > 0) {
        uint64_t last = key_at(list, count);
        put(list, count, key_at(list, 0));
        sink(list, count, 0, last);
    }
}

/* An id's place is the number of ids below it. Counting them takes no branch that depends on the
 * ids, which for a short list matters more than the number of comparisons. */
static void rank_sort(id_list *list, size_t count) {
    uint64_t keys[SHORT_LIST];
    for (size_t index = 0; index < count; index++) {
        keys[index] = key_at(list, index);
    }
    for (size_t index = 0; index < count; index++) {
        size_t rank = 0;
        for (size_t other = 0; other < count; other++) {
            rank += keys[other] < keys[index];
        }
        put(list, rank, keys[index]);
    }
}

size_t id_list_finish(id_list *list) {
    size_t kept = list->count < list->capacity ? list->count : list->capacity;
    if (kept > SHORT_LIST) {
        heap_sort(list, kept);
    } else if (kept > 1) {
        rank_sort(list, kept);
    }
    return list->count;
}

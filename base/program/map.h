/* A hash table from strings to pointers, in an arena. Zeroed, it is empty. */
#ifndef BASE_PROGRAM_MAP_H
#define BASE_PROGRAM_MAP_H

#include "base/program/memory.h"

typedef struct map_entry {
    const char *key; /* not copied: it must live as long as the map */
    void *value;
} map_entry;

typedef struct map {
    ARRAY(map_entry) entries; /* in the order of insertion, so that walking them is repeatable */
    uint32_t *slots;          /* an entry's index plus one, or 0 */
    size_t slot_count;
} map;

/* These give NULL where the key is absent. An entry lasts until the next map_put. */
map_entry *map_find(const map *table, const char *key);
void *map_get(const map *table, const char *key);
bool map_contains(const map *table, const char *key);

/* Sets or replaces a value, and says whether the key is new. */
bool map_put(arena *memory, map *table, const char *key, void *value);

#endif

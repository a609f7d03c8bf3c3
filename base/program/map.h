/* A hash table from keys to pointers, in an arena. Zeroed, it is empty. */
#ifndef BASE_PROGRAM_MAP_H
#define BASE_PROGRAM_MAP_H

#include "base/program/memory.h"

/* A key is any bytes and a text, and either may be empty. The bytes are compared as they lie, so a
 * struct that serves as a key must have no padding. */
typedef struct map_key {
    const void *bytes;
    size_t size;
    const char *text; /* NULL counts as "" */
} map_key;

/* The key of a variable, an array or a struct; and of one of those together with a name. */
#define MAP_KEY(value) MAP_KEY_NAMED(value, NULL)
#define MAP_KEY_NAMED(value, name) ((map_key){&(value), sizeof(value), name})
#define MAP_KEY_TEXT(name) ((map_key){NULL, 0, name})

typedef struct map_entry {
    const char *key; /* the key's text */
    void *value;
    const void *key_bytes;
    size_t key_size;
} map_entry;

typedef struct map {
    ARRAY(map_entry) entries; /* in the order of insertion, so that walking them is repeatable */
    uint32_t *slots;          /* an entry's index plus one, or 0 */
    size_t slot_count;
} map;

/* These give NULL where the key is absent. An entry lasts until the next key is put. */
map_entry *map_find_key(const map *table, map_key key);
void *map_get_key(const map *table, map_key key);

/* Sets or replaces a value, and says whether the key is new. The key's bytes are copied. Its text
 * is not, and must live as long as the map. */
bool map_put_key(arena *memory, map *table, map_key key, void *value);

/* Points `*value` at a key's value, and says whether the key is new. A new one's value is zeroed,
 * for the caller to fill: `if (MAP_CLAIM(memory, &table, key, &index)) { *index = ...; }`. */
#define MAP_CLAIM(memory, table, key, value)                                                       \
    map_claim(memory, table, key, (void *)(value), sizeof **(value))
bool map_claim(arena *memory, map *table, map_key key, void *value_pointer, size_t size);

/* The same, for keys that are only text. */
map_entry *map_find(const map *table, const char *key);
void *map_get(const map *table, const char *key);
bool map_contains(const map *table, const char *key);
bool map_put(arena *memory, map *table, const char *key, void *value);

#endif

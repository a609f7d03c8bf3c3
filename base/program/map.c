/* A hash table with linear probing, kept at most half full. */
#include "base/program/map.h"

#include <string.h>

#include "base/hash.h"

/* The slot that holds the key, or the empty one where it would go. */
static uint32_t *find_slot(const map *table, const char *key) {
    size_t mask = table->slot_count - 1;
    size_t index = (size_t)hash_bytes(key, strlen(key), 0) & mask;
    while (table->slots[index] != 0 &&
           strcmp(table->entries.items[table->slots[index] - 1].key, key) != 0) {
        index = (index + 1) & mask;
    }
    return &table->slots[index];
}

map_entry *map_find(const map *table, const char *key) {
    uint32_t slot = table->slot_count > 0 ? *find_slot(table, key) : 0;
    return slot != 0 ? &table->entries.items[slot - 1] : NULL;
}

static void grow(arena *memory, map *table) {
    table->slot_count = table->slot_count > 0 ? 4 * table->slot_count : 16;
    table->slots = ARENA_NEW(memory, uint32_t, table->slot_count);
    for (size_t i = 0; i < table->entries.count; i++) {
        *find_slot(table, table->entries.items[i].key) = (uint32_t)i + 1;
    }
}

void *map_get(const map *table, const char *key) {
    const map_entry *entry = map_find(table, key);
    return entry != NULL ? entry->value : NULL;
}

bool map_contains(const map *table, const char *key) {
    return map_find(table, key) != NULL;
}

bool map_put(arena *memory, map *table, const char *key, void *value) {
    if (2 * table->entries.count >= table->slot_count) {
        grow(memory, table);
    }
    uint32_t *slot = find_slot(table, key);
    if (*slot != 0) {
        table->entries.items[*slot - 1].value = value;
        return false;
    }
    ARRAY_PUSH(memory, &table->entries, (map_entry){key, value});
    *slot = (uint32_t)table->entries.count;
    return true;
}

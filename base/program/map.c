/* A hash table with linear probing, kept at most half full. */
#include "base/program/map.h"

#include <string.h>

#include "base/hash.h"

static const char *text_of(map_key key) {
    return key.text != NULL ? key.text : "";
}

static bool has_key(const map_entry *entry, map_key key) {
    return entry->key_size == key.size && strcmp(entry->key, text_of(key)) == 0 &&
           (key.size == 0 || memcmp(entry->key_bytes, key.bytes, key.size) == 0);
}

/* The slot that holds the key, or the empty one where it would go. */
static uint32_t *find_slot(const map *table, map_key key) {
    size_t mask = table->slot_count - 1;
    uint64_t seed = key.size > 0 ? hash_bytes(key.bytes, key.size, 0) : 0;
    size_t index = (size_t)hash_bytes(text_of(key), strlen(text_of(key)), seed) & mask;
    while (table->slots[index] != 0 &&
           !has_key(&table->entries.items[table->slots[index] - 1], key)) {
        index = (index + 1) & mask;
    }
    return &table->slots[index];
}

static void grow(arena *memory, map *table) {
    table->slot_count = table->slot_count > 0 ? 4 * table->slot_count : 16;
    table->slots = ARENA_NEW(memory, uint32_t, table->slot_count);
    for (size_t i = 0; i < table->entries.count; i++) {
        const map_entry *entry = &table->entries.items[i];
        map_key key = {entry->key_bytes, entry->key_size, entry->key};
        *find_slot(table, key) = (uint32_t)i + 1;
    }
}

map_entry *map_find_key(const map *table, map_key key) {
    uint32_t slot = table->slot_count > 0 ? *find_slot(table, key) : 0;
    return slot != 0 ? &table->entries.items[slot - 1] : NULL;
}

void *map_get_key(const map *table, map_key key) {
    const map_entry *entry = map_find_key(table, key);
    return entry != NULL ? entry->value : NULL;
}

bool map_put_key(arena *memory, map *table, map_key key, void *value) {
    if (2 * table->entries.count >= table->slot_count) {
        grow(memory, table);
    }
    uint32_t *slot = find_slot(table, key);
    if (*slot != 0) {
        table->entries.items[*slot - 1].value = value;
        return false;
    }
    const void *bytes = key.size > 0 ? arena_copy(memory, key.bytes, key.size) : NULL;
    ARRAY_PUSH(memory, &table->entries, (map_entry){text_of(key), value, bytes, key.size});
    *slot = (uint32_t)table->entries.count;
    return true;
}

bool map_claim(arena *memory, map *table, map_key key, void *value_pointer, size_t size) {
    void *value = map_get_key(table, key);
    bool is_new = value == NULL;
    if (is_new) {
        value = arena_allocate(memory, 1, size);
        map_put_key(memory, table, key, value);
    }
    memcpy(value_pointer, (const void *)&value, sizeof value);
    return is_new;
}

map_entry *map_find(const map *table, const char *key) {
    return map_find_key(table, (map_key){.text = key});
}

void *map_get(const map *table, const char *key) {
    return map_get_key(table, (map_key){.text = key});
}

bool map_contains(const map *table, const char *key) {
    return map_find(table, key) != NULL;
}

bool map_put(arena *memory, map *table, const char *key, void *value) {
    return map_put_key(memory, table, (map_key){.text = key}, value);
}

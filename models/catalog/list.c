/* The lists in which results reach the caller. */
#include <string.h>

#include "models/catalog/catalog.h"

stagedb_list *list_create(stagedb_catalog *catalog, list_kind kind) {
    arena memory = {.allocator = catalog->memory.allocator};
    stagedb_list *list = database_allocate(catalog->db, &memory, 1, sizeof *list);
    if (list != NULL) {
        *list = (stagedb_list){.memory = memory, .kind = kind};
    }
    return list;
}

stagedb_status list_finish(stagedb_catalog *catalog, stagedb_list *list, stagedb_list **result,
                           stagedb_error *error) {
    stagedb_status status = database_commit(catalog->db, error);
    if (status == STAGEDB_OK) {
        *result = list;
    } else {
        stagedb_list_destroy(list);
    }
    return status;
}

void stagedb_list_destroy(stagedb_list *list) {
    if (list != NULL) {
        arena memory = list->memory;
        arena_release(&memory);
    }
}

size_t stagedb_list_count(const stagedb_list *list) {
    return list != NULL ? list->count : 0;
}

static const void *item_at(const stagedb_list *list, list_kind kind, size_t size, size_t index) {
    if (list == NULL || list->kind != kind || index >= list->count) {
        return NULL;
    }
    return (const char *)list->items + index * size;
}

const stagedb_entry *stagedb_list_entry(const stagedb_list *list, size_t index) {
    return item_at(list, LIST_OF_ENTRIES, sizeof(stagedb_entry), index);
}

const stagedb_facet *stagedb_list_facet(const stagedb_list *list, size_t index) {
    return item_at(list, LIST_OF_FACETS, sizeof(stagedb_facet), index);
}

const stagedb_course *stagedb_list_course(const stagedb_list *list, size_t index) {
    return item_at(list, LIST_OF_COURSES, sizeof(stagedb_course), index);
}

const stagedb_change *stagedb_list_change(const stagedb_list *list, size_t index) {
    return item_at(list, LIST_OF_CHANGES, sizeof(stagedb_change), index);
}

const stagedb_property *stagedb_entry_find_property(const stagedb_entry *entry, const char *name) {
    for (size_t i = 0; entry != NULL && name != NULL && i < entry->property_count; i++) {
        if (strcmp(entry->properties[i].name, name) == 0) {
            return &entry->properties[i];
        }
    }
    return NULL;
}

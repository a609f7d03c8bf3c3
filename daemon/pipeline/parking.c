/* Imports that go on between two syncs. */
#include "daemon/pipeline/parking.h"

#include <unistd.h>

#include "base/program/file.h"

void parking_add(parking *lot, parked_import import) {
    import.folder = text_copy(&lot->memory, import.folder);
    ARRAY_PUSH(&lot->memory, &lot->imports, import);
}

bool parking_take(parking *lot, content_hash conditions, parked_import *import) {
    for (size_t i = 0; i < lot->imports.count; i++) {
        parked_import *parked = &lot->imports.items[i];
        /* Another writer may have had the lock meanwhile, and cleared the folder away. */
        if (parked->folder != NULL && text_equal(parked->conditions.text, conditions.text) &&
            access(parked->folder, F_OK) == 0) {
            *import = *parked;
            parked->folder = NULL;
            return true;
        }
    }
    return false;
}

void parking_clear(parking *lot) {
    for (size_t i = 0; i < lot->imports.count; i++) {
        parked_import *parked = &lot->imports.items[i];
        if (parked->folder != NULL) {
            child_stop(&parked->process, 0);
            folder_remove(parked->folder, NULL);
        }
    }
    arena_release(&lot->memory);
    *lot = (parking){0};
}

/* The cache of imports. */
#include "store/cache.h"

#include <errno.h>
#include <unistd.h>

#include "base/error.h"
#include "base/program/file.h"

enum {
    MANIFEST_MOST_BYTES = 256 << 20,
};

/* A manifest that is missing, or torn by a kill or a power cut, only costs an import. */
import_results cache_get(const store *opened, arena *memory, content_hash key) {
    import_results results = {0};
    buffer contents = {0};
    const char *path = store_path(opened, memory, STORE_MANIFESTS, key.text);
    file_read(memory, path, MANIFEST_MOST_BYTES, &contents, NULL);
    size_t offset = 0;
    import_result result;
    while (offset < contents.size && import_result_decode(memory, &contents, &offset, &result)) {
        ARRAY_PUSH(memory, &results, result);
    }
    return results;
}

bool cache_has_files(store *opened, const import_result *result) {
    for (size_t i = 0; i < result->artifacts.count; i++) {
        if (!store_keep(opened, &result->artifacts.items[i])) {
            return false;
        }
    }
    return true;
}

static stagedb_status add_to_manifest(const store *opened, arena *memory, content_hash key,
                                      const import_result *result, stagedb_error *error) {
    import_results older = cache_get(opened, memory, key);
    buffer manifest = {0};
    import_result_encode(memory, result, &manifest);
    for (size_t i = 0; i < older.count && i + 1 < RESULTS_KEPT; i++) {
        import_result_encode(memory, &older.items[i], &manifest);
    }
    const char *path = store_path(opened, memory, STORE_MANIFESTS, key.text);
    /* Only the holder of the lock reads it. A link of that name must not be written through. */
    if (unlink(path) != 0 && errno != ENOENT) {
        return error_from_errno(error, path, "write it");
    }
    return file_write(path, manifest.bytes, manifest.size, error);
}

stagedb_status cache_put(store *opened, content_hash key, const import_result *result,
                         const char *folder, stagedb_error *error) {
    stagedb_status status = STAGEDB_OK;
    for (size_t i = 0; i < result->artifacts.count && status == STAGEDB_OK; i++) {
        status = store_take(opened, folder, &result->artifacts.items[i], error);
    }
    arena scratch = {0};
    if (status == STAGEDB_OK) {
        status = add_to_manifest(opened, &scratch, key, result, error);
    }
    arena_release(&scratch);
    return status;
}

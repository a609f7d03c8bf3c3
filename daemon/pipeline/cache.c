/* The cache of imports. */
#include "daemon/pipeline/cache.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/error.h"
#include "base/program/file.h"
#include "base/program/path.h"
#include "daemon/pipeline/stamp.h"

enum {
    /* Enough for a few branches, or for copies of a stage with other textures. */
    RESULTS_KEPT = 16,
    MANIFEST_MOST_BYTES = 256 << 20,
};

typedef ARRAY(import_result) result_list;

typedef struct hashed_file {
    content_hash hash; /* empty if it could not be read */
    uint64_t size;
    stagedb_status status;
    const char *message;
} hashed_file;

/* Each file is read once in a sync, however many stages share it. */
static const hashed_file *hash_file(sync_state *sync, const char *path) {
    hashed_file *file = map_get(&sync->file_hashes, path);
    if (file != NULL) {
        return file;
    }
    file = ARENA_NEW(sync->memory, hashed_file, 1);
    map_put(sync->memory, &sync->file_hashes, text_copy(sync->memory, path), file);

    arena scratch = {0};
    buffer contents;
    stagedb_error error;
    file->status = file_read(&scratch, path_join(&scratch, sync->root, path),
                             sync->project.limits.file_bytes, &contents, &error);
    if (file->status == STAGEDB_OK) {
        file->hash = hash_content(contents.bytes, contents.size);
        file->size = contents.size;
    } else {
        file->message = text_copy(sync->memory, error.message);
    }
    arena_release(&scratch);
    return file;
}

static void add_input(work *item, const char *name, content_hash hash) {
    ARRAY_PUSH(&item->memory, &item->inputs, (work_input){name, hash});
}

void cache_compute_key(sync_state *sync, work *item) {
    buffer key = {0};
    for (size_t i = 0; i < item->models.count; i++) {
        const char *path = item->models.items[i];
        const hashed_file *file = hash_file(sync, path);
        if (file->status != STAGEDB_OK) {
            work_add_unreadable(item, path, file->status, file->message);
        }
        add_input(item, path, file->hash);
        item->model_bytes += file->size;
        const char *format = text_lower(&item->memory, path_extension(path));
        buffer_format(&item->memory, &key, "%s %s\n", format, file->hash.text);
    }
    content_hash settings = hash_text(item->config.settings_text);
    add_input(item, "its settings", settings);
    add_input(item, "the project's settings or the importer", sync->import_context);
    buffer_format(&item->memory, &key, "%s %s", settings.text, sync->import_context.text);
    item->input_key = hash_content(key.bytes, key.size);
}

static bool is_model(const import_input *input) {
    return input->written[0] == '\0';
}

static bool names_a_model(const work *item, int anchor) {
    return anchor >= 0 && (size_t)anchor < item->models.count;
}

static reference resolve_input(const sync_state *sync, work *item, const import_input *input) {
    const char *anchor =
        names_a_model(item, input->anchor) ? item->models.items[input->anchor] : item->path;
    return reference_resolve(&item->memory, sync->root, path_folder(&item->memory, anchor),
                             input->written);
}

static bool input_holds(sync_state *sync, work *item, const import_input *input) {
    if (is_model(input)) {
        return true; /* the key vouches for it */
    }
    reference found = resolve_input(sync, item, input);
    if (found.state != input->state) {
        return false;
    }
    /* A file that was found and not read has an empty hash, here as there. */
    return found.state != REFERENCE_FOUND ||
           text_equal(hash_file(sync, found.real_path)->hash.text, input->hash.text);
}

bool cache_inputs_hold(sync_state *sync, work *item, const import_result *result) {
    for (size_t i = 0; i < result->inputs.count; i++) {
        if (!input_holds(sync, item, &result->inputs.items[i])) {
            return false;
        }
    }
    return true;
}

static bool artifacts_exist(sync_state *sync, work *item, const import_result *result) {
    for (size_t i = 0; i < result->artifacts.count; i++) {
        const import_artifact *artifact = &result->artifacts.items[i];
        const char *path = store_artifact_path(&sync->store, &item->memory, artifact);
        if (access(path, R_OK) != 0) {
            return false;
        }
    }
    return true;
}

static const char *manifest_path(const sync_state *sync, work *item, content_hash key) {
    return store_path(&sync->store, &item->memory, STORE_MANIFESTS, key.text);
}

/* Newest first. A manifest that is missing, or torn by a power cut, only costs an import. */
static result_list manifest_read(const sync_state *sync, work *item, content_hash key) {
    result_list results = {0};
    buffer contents = {0};
    file_read(&item->memory, manifest_path(sync, item, key), MANIFEST_MOST_BYTES, &contents, NULL);
    size_t offset = 0;
    import_result result;
    while (offset < contents.size &&
           import_result_decode(&item->memory, &contents, &offset, &result)) {
        ARRAY_PUSH(&item->memory, &results, result);
    }
    return results;
}

content_hash cache_attempt_key(const sync_state *sync, work *item) {
    const project_limits *limits = &sync->project.limits;
    buffer key = {0};
    buffer_format(&item->memory, &key, "%s %g %" PRIu64, item->input_key.text,
                  limits->import_seconds, limits->import_memory_bytes);
    for (size_t i = 0; i < item->models.count; i++) {
        const char *path = path_join(&item->memory, sync->root, item->models.items[i]);
        buffer_format(&item->memory, &key, " %" PRId64, stamp_of_path(path));
    }
    return hash_content(key.bytes, key.size);
}

static bool find_under(sync_state *sync, work *item, content_hash key, import_result *result) {
    result_list results = manifest_read(sync, item, key);
    for (size_t i = 0; i < results.count; i++) {
        if (cache_inputs_hold(sync, item, &results.items[i]) &&
            artifacts_exist(sync, item, &results.items[i])) {
            *result = results.items[i];
            return true;
        }
    }
    return false;
}

bool cache_find(sync_state *sync, work *item, import_result *result) {
    return find_under(sync, item, item->input_key, result) ||
           (!sync->is_audit && find_under(sync, item, cache_attempt_key(sync, item), result));
}

bool cache_result_fits(const work *item, const import_result *result) {
    for (size_t i = 0; i < result->inputs.count; i++) {
        const import_input *input = &result->inputs.items[i];
        /* The work's inputs begin with its models. */
        if (is_model(input) && names_a_model(item, input->anchor) &&
            !text_equal(input->hash.text, item->inputs.items[input->anchor].hash.text)) {
            return false;
        }
    }
    return true;
}

void cache_adopt_inputs(sync_state *sync, work *item, const import_result *result) {
    for (size_t i = 0; i < result->inputs.count; i++) {
        const import_input *input = &result->inputs.items[i];
        if (is_model(input)) {
            continue;
        }
        reference found = resolve_input(sync, item, input);
        work_depend_on_reference(item, &found);
        if (found.path != NULL) {
            add_input(item, found.path, input->hash);
        }
    }
}

static stagedb_status manifest_add(const sync_state *sync, work *item, content_hash key,
                                   const import_result *result, const char *folder,
                                   stagedb_error *error) {
    result_list older = manifest_read(sync, item, key);
    buffer manifest = {0};
    import_result_encode(&item->memory, result, &manifest);
    for (size_t i = 0; i < older.count && i + 1 < RESULTS_KEPT; i++) {
        import_result_encode(&item->memory, &older.items[i], &manifest);
    }
    const char *aside = path_join(&item->memory, folder, "manifest");
    const char *path = manifest_path(sync, item, key);
    stagedb_status status = file_write(aside, manifest.bytes, manifest.size, error);
    if (status == STAGEDB_OK && rename(aside, path) != 0) {
        status = error_from_errno(error, path, "write it");
    }
    return status;
}

stagedb_status cache_add(sync_state *sync, work *item, const import_result *result,
                         const char *folder, stagedb_error *error) {
    for (size_t i = 0; i < result->artifacts.count; i++) {
        stagedb_status status =
            store_take(&sync->store, folder, &result->artifacts.items[i], error);
        if (status != STAGEDB_OK) {
            return status;
        }
    }
    return manifest_add(sync, item, item->input_key, result, folder, error);
}

void cache_add_breakdown(sync_state *sync, work *item, const diagnostic *problem,
                         const char *folder) {
    import_result result = {0};
    int anchor = text_equal(problem->file, item->models.items[0]) ? 0 : ANCHOR_CONFIG;
    ARRAY_PUSH(&item->memory, &result.problems,
               (import_problem){problem->code, anchor, {0}, problem->message});
    manifest_add(sync, item, cache_attempt_key(sync, item), &result, folder, NULL);
}

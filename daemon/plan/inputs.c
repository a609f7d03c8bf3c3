/* What a stage's import depends on. */
#include "daemon/plan/inputs.h"

#include <inttypes.h>
#include <string.h>

#include "base/program/path.h"
#include "base/program/stamp.h"

static const hashed_file *hash_file(const work *item, const char *path) {
    return folder_hash_file(item->folder, path, item->project->config.limits.file_bytes);
}

static void add_input(work *item, const char *name, content_hash hash) {
    ARRAY_PUSH(&item->memory, &item->inputs, (work_input){name, hash});
}

void inputs_compute_key(work *item, content_hash context) {
    buffer key = {0};
    for (size_t i = 0; i < item->models.count; i++) {
        const char *path = item->models.items[i];
        const hashed_file *file = hash_file(item, path);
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
    add_input(item, "the project's settings or the importer", context);
    buffer_format(&item->memory, &key, "%s %s", settings.text, context.text);
    item->input_key = hash_content(key.bytes, key.size);
}

static bool is_model(const import_input *input) {
    return input->written[0] == '\0';
}

static bool names_a_model(const work *item, int anchor) {
    return anchor >= 0 && (size_t)anchor < item->models.count;
}

static reference resolve_input(work *item, const import_input *input) {
    return folder_resolve(item->folder, &item->memory, work_anchor_path(item, input->anchor),
                          input->written);
}

static content_hash hash_names(work *item) {
    buffer names = {0};
    for (size_t i = 0; i < item->models.count; i++) {
        buffer_format(&item->memory, &names, "%s/", path_name(item->models.items[i]));
    }
    return hash_content(names.bytes, names.size);
}

/* Blender keeps the baked simulations of NAME.blend in blendcache_NAME. */
static bool depends_on_names(const import_result *result) {
    for (size_t i = 0; i < result->inputs.count; i++) {
        if (strstr(result->inputs.items[i].written, "blendcache_") != NULL) {
            return true;
        }
    }
    return false;
}

void inputs_add_blender(work *item, import_result *result) {
    if (!item->uses_blender) {
        return;
    }
    ARRAY_PUSH(&item->memory, &result->inputs,
               (import_input){ANCHOR_BLENDER, "Blender", REFERENCE_FOUND, item->blender});
    if (depends_on_names(result)) {
        ARRAY_PUSH(&item->memory, &result->inputs,
                   (import_input){ANCHOR_NAMES, "its name", REFERENCE_FOUND, hash_names(item)});
    }
}

static bool input_holds(work *item, const import_result *result, const import_input *input) {
    if (input->anchor == ANCHOR_BLENDER) {
        /* Without a Blender any stage will do, but not another Blender's failure. */
        return item->blender.text[0] == '\0' ? result->artifacts.count > 0
                                             : text_equal(item->blender.text, input->hash.text);
    }
    if (input->anchor == ANCHOR_NAMES) {
        return text_equal(hash_names(item).text, input->hash.text);
    }
    if (is_model(input)) {
        return true; /* the key vouches for it */
    }
    reference found = resolve_input(item, input);
    if (found.state != input->state) {
        return false;
    }
    /* A file that was found and not read has an empty hash, here as there. */
    return found.state != REFERENCE_FOUND ||
           text_equal(hash_file(item, found.real_path)->hash.text, input->hash.text);
}

bool inputs_hold(work *item, const import_result *result) {
    for (size_t i = 0; i < result->inputs.count; i++) {
        if (!input_holds(item, result, &result->inputs.items[i])) {
            return false;
        }
    }
    return true;
}

content_hash inputs_attempt_key(work *item) {
    const project_limits *limits = &item->project->config.limits;
    buffer key = {0};
    buffer_format(&item->memory, &key, "%s %g %" PRIu64, item->input_key.text,
                  limits->import_seconds, limits->import_memory_bytes);
    for (size_t i = 0; i < item->models.count; i++) {
        const char *path = path_join(&item->memory, item->folder->root, item->models.items[i]);
        buffer_format(&item->memory, &key, " %" PRId64, stamp_of_path(path));
    }
    return hash_content(key.bytes, key.size);
}

bool inputs_match_key(const work *item, const import_result *result) {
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

void inputs_adopt(work *item, const import_result *result) {
    for (size_t i = 0; i < result->inputs.count; i++) {
        const import_input *input = &result->inputs.items[i];
        if (input->anchor == ANCHOR_BLENDER || input->anchor == ANCHOR_NAMES) {
            add_input(item, input->written, input->hash);
        } else if (!is_model(input)) {
            reference found = resolve_input(item, input);
            work_depend_on_reference(item, &found);
            if (found.path != NULL) {
                add_input(item, found.path, input->hash);
            }
        }
    }
}

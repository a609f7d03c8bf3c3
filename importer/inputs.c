/* Reads an import's files, and records each with its hash. */
#include "importer/inputs.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "base/program/file.h"
#include "base/program/path.h"
#include "base/program/stamp.h"

static const char IS_OUTSIDE[] = "is outside the stage folder, or hidden in it";

static stagedb_status read_and_hash(const import_job *job, arena *memory, const char *path,
                                    buffer *contents, import_input *input, stagedb_error *error) {
    const import_request *request = job->request;
    stagedb_status status = file_read(memory, path_join(memory, request->root, path),
                                      request->limits.file_bytes, contents, error);
    if (status == STAGEDB_ERROR_MEMORY) {
        memory_exhausted();
    }
    if (status == STAGEDB_OK) {
        input->hash = hash_content(contents->bytes, contents->size);
    }
    return status;
}

void inputs_start(import_job *job) {
    for (size_t i = 0; i < job->request->models.count; i++) {
        ARRAY_PUSH(job->memory, &job->result.inputs,
                   (import_input){.anchor = (int)i, .written = "", .state = REFERENCE_FOUND});
    }
}

bool inputs_read_model(import_job *job, int anchor, arena *memory, buffer *contents) {
    import_input *input = &job->result.inputs.items[anchor];
    stagedb_error error;
    stagedb_status status =
        read_and_hash(job, memory, job->request->models.items[anchor], contents, input, &error);
    if (status == STAGEDB_ERROR_NOT_FOUND) {
        input->state = REFERENCE_MISSING;
    }
    if (status == STAGEDB_ERROR_LIMIT) {
        return import_report(job, CODE_MODEL_TOO_LARGE, place_in_model(anchor),
                             "the file is larger than the limit of %" PRIu64
                             " bytes; split it, or raise the limit in stagedb.yaml",
                             job->request->limits.file_bytes);
    }
    return status == STAGEDB_OK ||
           import_report(job, CODE_MODEL_UNREADABLE, place_in_model(anchor), "%s", error.message);
}

static input_file read_reference(import_job *job, import_input *input) {
    const import_request *request = job->request;
    const char *folder = input->anchor == ANCHOR_CONFIG
                             ? request->folder
                             : path_folder(job->memory, request->models.items[input->anchor]);
    reference found = reference_resolve(job->memory, request->root, folder, input->written);
    input->state = found.state;
    input_file file = {0};
    if (found.state == REFERENCE_FOUND) {
        file.path = path_join(job->memory, request->root, found.real_path);
        file.stamp = stamp_of_path(file.path);
    }
    stagedb_error error;
    if (found.state == REFERENCE_MISSING) {
        file.failure = "is missing";
    } else if (found.state == REFERENCE_OUTSIDE) {
        file.failure = IS_OUTSIDE;
    } else if (read_and_hash(job, job->memory, found.real_path, &file.contents, input, &error) !=
               STAGEDB_OK) {
        file.failure = text_format(job->memory, "is unreadable (%s)", error.message);
    } else if (contents_are_lfs_pointer(&file.contents)) {
        file.failure = "is a git-lfs pointer, which `git lfs pull` would replace";
    }
    return file;
}

const input_file *inputs_read(import_job *job, int anchor, const char *written) {
    input_file *file = map_get_key(&job->inputs, MAP_KEY_NAMED(anchor, written));
    if (file == NULL) {
        import_input input = {.anchor = anchor, .written = text_copy(job->memory, written)};
        file = ARENA_NEW(job->memory, input_file, 1);
        *file = read_reference(job, &input);
        ARRAY_PUSH(job->memory, &job->result.inputs, input);
        map_put_key(job->memory, &job->inputs, MAP_KEY_NAMED(anchor, input.written), file);
    }
    return file;
}

/* Where a file may be, from some folder: in `textures`, or under the last folders of its path. */
static text_list likely_places(arena *memory, const char *written) {
    const size_t most_places = 4;
    const char *name = written_name(written);
    text_list places = {0};
    ARRAY_PUSH(memory, &places, path_join(memory, "textures", name));
    for (const char *end = name; end > written && places.count < most_places;) {
        const char *start = end - 1;
        while (start > written && start[-1] != '/' && start[-1] != '\\') {
            start--;
        }
        if (start[0] == '.' || start + 1 == end || end[-2] == ':') {
            break;
        }
        ARRAY_PUSH(memory, &places, start);
        end = start;
    }
    return places;
}

/* From the model's folder up to the stage folder. How far that is shows only in the answers, which
 * are recorded, so a cached result still depends on nothing but its inputs. */
static const input_file *search_upwards(import_job *job, int anchor, text_list places) {
    const int most_levels = 16;
    const char *up = "";
    for (int level = 0; level < most_levels; level++, up = path_join(job->memory, up, "..")) {
        for (size_t i = 0; i < places.count; i++) {
            const input_file *file =
                inputs_read(job, anchor, path_join(job->memory, up, places.items[i]));
            if (file->failure == NULL) {
                return file;
            }
            if (i == 0 && file->failure == IS_OUTSIDE) {
                return NULL;
            }
        }
    }
    return NULL;
}

const input_file *inputs_search(import_job *job, int anchor, const char *written) {
    const char *name = written_name(written);
    const input_file *as_written = inputs_read(job, anchor, written);
    if (as_written->failure == NULL || name[0] == '\0' || strlen(name) > NAME_MAX) {
        return as_written;
    }
    const input_file *file = inputs_read(job, anchor, name);
    if (file->failure != NULL) {
        file = search_upwards(job, anchor, likely_places(job->memory, written));
    }
    return file != NULL ? file : as_written;
}

static void report_for_reader(void *host, diagnostic_code code, const char *message) {
    const model_origin *origin = host;
    import_report(origin->job, code, place_in_model(origin->anchor), "%s", message);
}

static const input_file *read_for_reader(void *host, const char *written) {
    const model_origin *origin = host;
    return inputs_read(origin->job, origin->anchor, written);
}

model_context inputs_context(model_origin *origin) {
    const import_job *job = origin->job;
    const import_request *request = job->request;
    const char *path = path_join(job->memory, request->root, request->models.items[origin->anchor]);
    return (model_context){
        .root = request->root,
        .path = path,
        .stamp = stamp_of_path(path),
        .memory_bytes = request->memory_bytes,
        .limits = job->request->limits,
        .earlier_objects = job->scene.objects.count,
        .earlier_triangles = job->triangle_count,
        .space_is_stated =
            settings_model(&job->settings, (size_t)origin->anchor).space.origin.given,
        .host = origin,
        .report = report_for_reader,
        .read_file = read_for_reader,
    };
}

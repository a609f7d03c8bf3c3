/* Has Blender turn the file into a glTF model of our own making, and reads that. */
#include "importer/formats/model.h"

#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "base/program/stamp.h"
#include "importer/formats/blend/blender.h"

/* "BLENDER-v304", or from Blender 5 on "BLENDER17-01v0500". */
typedef struct blend_header {
    char text[sizeof "BLENDER17-01v0500"];
} blend_header;

static void start_of_zstd(const buffer *contents, ZSTD_outBuffer out) {
    ZSTD_DStream *stream = ZSTD_createDStream();
    if (stream == NULL) {
        memory_exhausted();
    }
    ZSTD_decompressStream(stream, &out, &(ZSTD_inBuffer){contents->bytes, contents->size, 0});
    ZSTD_freeDStream(stream);
}

static void start_of_gzip(const buffer *contents, blend_header *header) {
    const int with_gzip_header = 16;
    z_stream stream = {.next_in = (const Bytef *)contents->bytes,
                       .avail_in = contents->size < UINT_MAX ? (uInt)contents->size : UINT_MAX,
                       .next_out = (Bytef *)header->text,
                       .avail_out = sizeof header->text - 1};
    if (inflateInit2(&stream, MAX_WBITS + with_gzip_header) != Z_OK) {
        memory_exhausted();
    }
    inflate(&stream, Z_SYNC_FLUSH);
    inflateEnd(&stream);
}

static blend_header header_of(const buffer *contents) {
    blend_header header = {0};
    if (text_starts_with(contents->bytes, "\x28\xb5\x2f\xfd")) {
        start_of_zstd(contents, (ZSTD_outBuffer){header.text, sizeof header.text - 1, 0});
    } else if (text_starts_with(contents->bytes, "\x1f\x8b")) {
        start_of_gzip(contents, &header);
    } else {
        memcpy(header.text, contents->bytes, strnlen(contents->bytes, sizeof header.text - 1));
    }
    return header;
}

static bool is_blend(const buffer *contents) {
    return text_starts_with(header_of(contents).text, "BLENDER");
}

/* 100 times the major version, plus the minor. */
static uint64_t version_of(const buffer *contents) {
    const blend_header header = header_of(contents);
    const char *mark = strpbrk(header.text, "vV");
    return mark != NULL ? strtoul(mark + 1, NULL, 10) : 0;
}

/* Blender reads the files by itself, so they must stay as they were when we hashed them. */
typedef struct conversion {
    model *result;
    ARRAY(input_file) files;
} conversion;

static bool files_are_unchanged(const conversion *work) {
    bool are_unchanged = true;
    for (size_t i = 0; i < work->files.count; i++) {
        are_unchanged &= stamp_of_path(work->files.items[i].path) == work->files.items[i].stamp;
    }
    return are_unchanged;
}

static void send_request(const model *result, const buffer *contents) {
    const model_context *context = &result->context;
    const uint64_t numbers[] = {version_of(contents), context->memory_bytes,
                                context->limits.objects, context->limits.triangles};
    blender_say(context->root);
    blender_say(context->path);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        blender_say(text_format(result->memory, "%" PRIu64, numbers[i]));
    }
}

static void answer_for_file(conversion *work, const char *written) {
    const input_file *file = model_read_file(work->result, written);
    blender_say(file->failure == NULL ? file->path : "");
    blender_say(file->failure == NULL ? "" : file->failure);
    if (file->failure == NULL) {
        ARRAY_PUSH(work->result->memory, &work->files, *file);
    }
}

static bool report_crash(const model *result, const char *cause) {
    return model_report(result, CODE_BLENDER_CRASHED,
                        "Blender crashed on this file (%s); check that it opens and plays in "
                        "Blender",
                        cause != NULL && cause[0] != '\0' ? cause : "it gave no cause");
}

/* `detail` is the field after `kind`. */
static bool take_answer(model *result, const char *kind, const char *detail) {
    diagnostic_code code = 0;
    if (text_equal(kind, "model")) {
        buffer made = {.size = strtoull(detail, NULL, 10)};
        made.bytes = blender_hear_bytes(result->memory, made.size);
        return made.bytes != NULL ? gltf_reader.read(result, &made) : report_crash(result, NULL);
    }
    if (text_equal(kind, "memory")) {
        memory_exhausted();
    }
    const char *message = text_equal(kind, "error") ? blender_hear(result->memory) : NULL;
    return message != NULL && diagnostic_code_find(detail, &code)
               ? model_report(result, code, "%s", message)
               : report_crash(result, detail);
}

static bool read_blend(model *result, const buffer *contents) {
    if (!blender_was_started()) {
        return model_report(result, CODE_NOT_A_MODEL,
                            "this is Blender's own file, which is read only under a name that "
                            "ends in .blend; rename it, or export the scene");
    }
    conversion work = {result, .files = {0}};
    ARRAY_PUSH(result->memory, &work.files,
               (input_file){.path = result->context.path, .stamp = result->context.stamp});
    send_request(result, contents);
    for (;;) {
        const char *kind = blender_hear(result->memory);
        const char *detail = blender_hear(result->memory);
        if (detail == NULL) {
            return report_crash(result, blender_last_words(result->memory));
        }
        if (!text_equal(kind, "file")) {
            bool is_read = take_answer(result, kind, detail);
            return files_are_unchanged(&work)
                       ? is_read
                       : model_report(result, CODE_IMPORT_INTERRUPTED,
                                      "a file changed while Blender was reading it, so the import "
                                      "will be tried again");
        }
        answer_for_file(&work, detail);
    }
}

const model_reader blend_reader = {.knows = is_blend, .read = read_blend};

/* How COLLADA, 3DS, PLY and STL files are known, and what is checked before assimp sees them: it
 * reads a file that is cut short as far as it goes, and believes any count. */
#include "importer/formats/assimp/source.h"

#include <ctype.h>

enum {
    STL_COUNT_AT = 80,
    STL_TRIANGLE_SIZE = 50,
};

static bool holds(const buffer *contents, const char *text) {
    return memmem(contents->bytes, contents->size, text, strlen(text)) != NULL;
}

/* 0 past the end. */
static uint32_t number_at(const buffer *contents, size_t offset) {
    uint32_t number = 0;
    if (offset + sizeof number <= contents->size) {
        memcpy(&number, contents->bytes + offset, sizeof number);
    }
    return number;
}

static assimp_source source_of(const buffer *contents, const char *extension) {
    return (assimp_source){.extension = extension, .contents = *contents, .full_shininess = 100};
}

static bool is_collada(const buffer *contents) {
    return contents->bytes[strspn(contents->bytes, " \t\r\n")] == '<' &&
           holds(contents, "<COLLADA");
}

static bool read_collada(model *result, const buffer *contents) {
    assimp_source source = source_of(contents, "dae");
    source.reads_motions = true;
    if (holds(contents, "BEZIER") || holds(contents, "HERMITE") || holds(contents, "STEP")) {
        source.sparse_keys = "curved or stepped keys";
    }
    return holds(contents, "</COLLADA") ? assimp_read(result, &source)
                                        : model_incomplete(result, contents);
}

/* A chunk is an id of two bytes and a size of four. The main one starts with a version or a scene.
 */
static bool is_three_ds(const buffer *contents) {
    uint32_t first_chunk = number_at(contents, 6) & UINT16_MAX;
    return text_starts_with(contents->bytes, "MM") &&
           (first_chunk == 0x0002 || first_chunk == 0x3d3d);
}

static bool read_three_ds(model *result, const buffer *contents) {
    assimp_source source = source_of(contents, "3ds");
    return number_at(contents, 2) <= contents->size ? assimp_read(result, &source)
                                                    : model_incomplete(result, contents);
}

/* PLY and STL state no axes. Blender and CAD tools write them with Z up. */
static bool read_with_z_up(model *result, const assimp_source *source) {
    result->to_godot = affine_between_frames(STAGEDB_FRAME_BLENDER, STAGEDB_FRAME_GODOT);
    return assimp_read(result, source);
}

static bool is_ply(const buffer *contents) {
    return text_starts_with(contents->bytes, "ply") && isspace((unsigned char)contents->bytes[3]);
}

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; *(text += strspn(text, " \t\r\n")) != '\0'; text += strcspn(text, "\r\n")) {
        count++;
    }
    return count;
}

/* Each element takes a line of text, or at least a byte. */
static bool read_ply(model *result, const buffer *contents) {
    const char *body = strstr(contents->bytes, "end_header");
    if (body == NULL) {
        return model_incomplete(result, contents);
    }
    const char *header =
        arena_copy(result->memory, contents->bytes, (size_t)(body - contents->bytes));
    size_t room = strstr(header, "format ascii") != NULL ? count_lines(body) - 1 : contents->size;
    for (const char *line = header; *(line += strspn(line, " \t\r\n")) != '\0';
         line += strcspn(line, "\r\n")) {
        if (!text_starts_with(line, "element ")) {
            continue;
        }
        const char *name = line + strlen("element ");
        uint64_t count = strtoull(name + strcspn(name, " \t\r\n"), NULL, 10);
        if (count > room) {
            return model_incomplete(result, contents);
        }
        if (text_starts_with(name, "face ") && !model_has_room_for_triangles(result, count)) {
            return false;
        }
        room -= count;
    }
    assimp_source source = source_of(contents, "ply");
    return read_with_z_up(result, &source);
}

/* It has no mark, but its size follows from its count. */
static bool is_binary_stl(const buffer *contents) {
    size_t count = number_at(contents, STL_COUNT_AT);
    return count > 0 &&
           contents->size == STL_COUNT_AT + sizeof(uint32_t) + STL_TRIANGLE_SIZE * count;
}

static bool is_stl(const buffer *contents) {
    return is_binary_stl(contents) ||
           text_starts_with(contents->bytes + strspn(contents->bytes, " \t"), "solid");
}

static bool ends_its_last_solid(const buffer *contents) {
    const char *end = NULL;
    for (const char *found = contents->bytes; (found = strstr(found, "endsolid")) != NULL;
         found++) {
        end = found;
    }
    return end != NULL && strstr(end + strcspn(end, "\r\n"), "solid") == NULL;
}

static bool read_stl(model *result, const buffer *contents) {
    assimp_source source = source_of(contents, "stl");
    source.ignores_normals = true;
    if (is_binary_stl(contents)) {
        return model_has_room_for_triangles(result, number_at(contents, STL_COUNT_AT)) &&
               read_with_z_up(result, &source);
    }
    return ends_its_last_solid(contents) ? read_with_z_up(result, &source)
                                         : model_incomplete(result, contents);
}

const model_reader collada_reader = {.knows = is_collada, .read = read_collada};
const model_reader three_ds_reader = {.knows = is_three_ds, .read = read_three_ds};
const model_reader ply_reader = {.knows = is_ply, .read = read_ply};
const model_reader stl_reader = {.knows = is_stl, .read = read_stl};

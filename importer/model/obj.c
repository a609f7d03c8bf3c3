/* OBJ models, which are taken to be in glTF's frame. */
#include <string.h>

#include "importer/model/assimp/assimp.h"

/* A name may hold a #, but a line of numbers ends at one. */
static size_t length_without_comment(const char *line, size_t length) {
    const char *comment = memchr(line, '#', length);
    bool has_numbers = line[0] == 'v' || line[0] == 'f' || line[0] == 'l' || line[0] == '#';
    return comment != NULL && has_numbers ? (size_t)(comment - line) : length;
}

/* assimp passes over indented lines without a word, and takes a face's comment for a corner. */
static buffer tidy(arena *memory, const buffer *contents) {
    buffer tidied = {.bytes = ARENA_NEW(memory, char, contents->size + 3)};
    tidied.bytes[tidied.size++] = '\n';
    const char *line = contents->bytes;
    while (*(line += strspn(line, " \t\r\n")) != '\0') {
        size_t length = strcspn(line, "\r\n");
        size_t kept = length_without_comment(line, length);
        bool continues = kept > 0 && line[kept - 1] == '\\';
        memcpy(tidied.bytes + tidied.size, line, kept);
        tidied.size += continues ? kept - 1 : kept;
        tidied.bytes[tidied.size++] = continues ? ' ' : '\n';
        line += length;
    }
    return tidied;
}

bool obj_read(model *result, const buffer *contents) {
    if (strlen(contents->bytes) + 1 < contents->size) {
        return contents->bytes[contents->size - 1] == '\0'
                   ? model_incomplete(result, contents)
                   : model_damaged(result, "there are zero bytes in its text");
    }
    arena scratch = {0};
    buffer text = tidy(&scratch, contents);
    if (strstr(text.bytes, "\nsurf ") != NULL) {
        import_report(result->job, CODE_NOT_IMPORTED, result->place,
                      "the model has NURBS surfaces, which are not imported; convert them to "
                      "polygons");
    }
    /* assimp would call a short file without faces damaged. */
    bool good = strstr(text.bytes, "\nf") == NULL ||
                assimp_read(result, &text, (assimp_options){.format = FORMAT_OBJ});
    arena_release(&scratch);
    return good;
}

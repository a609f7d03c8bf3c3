/* OBJ models, which are taken to be in glTF's frame. */
#include <string.h>

#include "importer/model/assimp.h"

bool obj_read(model *result, const buffer *contents) {
    if (strlen(contents->bytes) + 1 < contents->size) {
        return contents->bytes[contents->size - 1] == '\0'
                   ? model_incomplete(result, contents)
                   : model_damaged(result, "there are zero bytes in its text");
    }
    if (strstr(contents->bytes, "\nsurf ") != NULL) {
        import_report(result->job, CODE_NOT_IMPORTED, result->place,
                      "the model has NURBS surfaces, which are not imported; convert them to "
                      "polygons");
    }
    if (strstr(contents->bytes, "f ") == NULL && strstr(contents->bytes, "f\t") == NULL) {
        return true; /* assimp calls a short file without faces damaged */
    }
    return assimp_read(result, contents, (assimp_options){.format = FORMAT_OBJ});
}

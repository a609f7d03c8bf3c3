/* The names of topics. */
#include "daemon/pipeline/topics.h"

#include "base/program/path.h"
#include "daemon/pipeline/names.h"

char *topic_of_file(arena *memory, const char *path) {
    if (name_role_of(path) != NAME_OTHER) {
        path = path_without_extension(memory, path);
    }
    return text_lower(memory, text_format(memory, "file %s", path));
}

char *topic_of_stage(arena *memory, const char *id) {
    return text_format(memory, "stage %s", id);
}

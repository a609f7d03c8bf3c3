/* Paths as text. */
#include "base/program/path.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *path_join(arena *memory, const char *folder, const char *name) {
    size_t folder_length = strlen(folder);
    size_t name_length = strlen(name);
    char *path = arena_allocate(memory, folder_length + name_length + 2, 1);
    char *end = stpcpy(path, folder);
    if (folder_length > 0 && name_length > 0 && end[-1] != '/') {
        *end++ = '/';
    }
    memcpy(end, name, name_length + 1);
    return path;
}

char *path_folder(arena *memory, const char *path) {
    const char *slash = strrchr(path, '/');
    if (slash == path) {
        return text_copy(memory, "/");
    }
    return arena_copy(memory, path, slash != NULL ? (size_t)(slash - path) : 0);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot != NULL ? dot + 1 : "";
}

char *path_without_extension(arena *memory, const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return arena_copy(memory, path, dot != NULL ? (size_t)(dot - path) : strlen(path));
}

const char *path_below(const char *folder, const char *path) {
    size_t length = strlen(folder);
    if (strncmp(folder, path, length) != 0) {
        return NULL;
    }
    if (length == 0 || folder[length - 1] == '/' || path[length] == '\0') {
        return path + length;
    }
    return path[length] == '/' ? path + length + 1 : NULL;
}

char *path_real(arena *memory, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) != NULL ? text_copy(memory, real) : NULL;
}

char *path_of_sibling_program(arena *memory, const char *name) {
    /* Not realpath: after an upgrade the link names a deleted file, but still in the same folder.
     */
    char self[PATH_MAX] = "";
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0) {
        return text_copy(memory, name);
    }
    return path_join(memory, path_folder(memory, self), name);
}

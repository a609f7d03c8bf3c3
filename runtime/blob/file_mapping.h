/* A whole file, mapped for reading. This is all that the runtime asks of the operating system. */
#ifndef RUNTIME_BLOB_FILE_MAPPING_H
#define RUNTIME_BLOB_FILE_MAPPING_H

#include <stagedb/types.h>

typedef struct file_mapping {
    void *bytes; /* at the start of a page; NULL for an empty file */
    size_t size;
} file_mapping;

/* `path` is UTF-8. What is not a regular file is an error, and never a wait. The file may be
 * deleted or replaced afterwards. Windows keeps a mapped file and its folders in their places, and
 * a network disk loses one that another machine deletes, so there this reads a copy. */
stagedb_status file_mapping_open(const char *path, file_mapping *mapping, stagedb_error *error);

/* For a short look at a part of the file. It is mapped everywhere. */
stagedb_status file_mapping_peek(const char *path, file_mapping *mapping, stagedb_error *error);

/* Accepts a zeroed mapping. */
void file_mapping_close(file_mapping *mapping);

#endif

/* What SQLite cannot do with files by itself: reach them by a long path, and see that they were
 * replaced. disk_posix.c and disk_windows.c each do all of it. Paths are UTF-8. */
#ifndef SQL_DISK_H
#define SQL_DISK_H

#include <stdbool.h>

#include <stagedb/types.h>

enum {
    DISK_PATH_SIZE = 4096,
};

/* Whether an open file keeps others from replacing it. On Windows no sharing mode lifts that: a
 * folder cannot be renamed while any file below it is open (see FILE_RENAME_INFORMATION). */
#ifdef _WIN32
#define DISK_PINS_OPEN_FILES true
#else
#define DISK_PINS_OPEN_FILES false
#endif

/* One connection's way to its files: SQLite's own VFS, but for paths of up to DISK_PATH_SIZE. */
typedef struct disk disk;

/* `path` is the database's, or NULL if it has no file. Gives NULL without memory. The result must
 * outlast the connection. disk_destroy accepts NULL. */
disk *disk_create(const char *path);
void disk_destroy(disk *files);

/* What to give sqlite3_open_v2. */
const char *disk_vfs_name(const disk *files);

/* The path, spelled so that SQLite reaches it and does not take it for a URI. It may lie in `room`.
 */
const char *disk_plain_path(const char *path, char room[DISK_PATH_SIZE]);

/* Why SQLite could not open `path`, given the system's error number that it kept. */
stagedb_status disk_explain(const disk *files, const char *path, int cause, stagedb_error *error);

/* Whether `path` is no longer what it was at disk_create, in a way that SQLite cannot see: it lies
 * in another folder or, with DISK_PINS_OPEN_FILES, it is another file or has been written to. */
bool disk_has_moved(const disk *files, const char *path);

/* Whether a regular file is there. */
bool disk_has_file(const char *path);

/* The path from its root of something that exists, with forward slashes. */
stagedb_status disk_find_absolute(const char *path, char absolute[DISK_PATH_SIZE],
                                  const char *action, stagedb_error *error);

/* A missing file is STAGEDB_ERROR_NOT_FOUND. */
stagedb_status disk_remove(const char *path, stagedb_error *error);
stagedb_status disk_rename(const char *from, const char *to, stagedb_error *error);

#endif

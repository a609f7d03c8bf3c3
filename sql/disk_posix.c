/* A database's files on Linux and other POSIX systems. */
#include "sql/disk.h"

#ifndef _WIN32

#include <errno.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"

struct disk {
    sqlite3_vfs vfs; /* first, since SQLite hands it back; without a name, it is not in use */
    sqlite3_vfs *system;
    char name[32];
    int folder;      /* of the database, if its path is long; or else -1 */
    int last_folder; /* likewise of the last other file, such as a copy */
    int path_count;
};

static bool is_too_long(const disk *files, const char *path) {
    return strlen(path) + strlen("-journal") > (size_t)files->system->mxPathname;
}

#ifdef __linux__

#include <fcntl.h>
#include <unistd.h>

/* Gives the file's name. */
static const char *split_path(const char *path, char folder[DISK_PATH_SIZE]) {
    const char *slash = strrchr(path, '/');
    const char *name = slash != NULL ? slash + 1 : path;
    snprintf(folder, DISK_PATH_SIZE, "%.*s.", (int)(name - path), path);
    return name;
}

static void close_folder(int folder) {
    if (folder >= 0) {
        close(folder);
    }
}

/* SQLite keeps paths in buffers of 512 bytes, and resolves every link on the way. So the folder of
 * a longer path is held open, and SQLite is given the kernel's short name for it. */
static int find_full_path(sqlite3_vfs *vfs, const char *path, int size, char *full) {
    disk *files = (disk *)vfs;
    int *held = files->path_count++ == 0 ? &files->folder : &files->last_folder;
    int result = files->system->xFullPathname(files->system, path, size, full);
    if ((result & 0xff) == SQLITE_OK && !is_too_long(files, full)) {
        return result;
    }
    char folder[DISK_PATH_SIZE];
    const char *name = split_path(path, folder);
    close_folder(*held);
    *held = open(folder, O_PATH | O_CLOEXEC);
    snprintf(full, (size_t)size, "/proc/self/fd/%d/%s", *held, name);
    return *held >= 0 ? SQLITE_OK : SQLITE_CANTOPEN;
}

/* A rollback journal may name a "super-journal" anywhere, which SQLite reads and then deletes. Ours
 * never do, so a journal from elsewhere does not get to either. */
static int open_file(sqlite3_vfs *vfs, const char *path, sqlite3_file *file, int flags,
                     int *out_flags) {
    sqlite3_vfs *system = ((disk *)vfs)->system;
    if (flags & SQLITE_OPEN_SUPER_JOURNAL) {
        file->pMethods = NULL;
        return SQLITE_CORRUPT;
    }
    return system->xOpen(system, path, file, flags, out_flags);
}

/* A game that has given SQLite a VFS of its own keeps it. */
static void register_vfs(disk *files) {
    if (strcmp(files->system->zName, "unix") == 0) {
        snprintf(files->name, sizeof files->name, "stagedb-%p", (void *)files);
        files->vfs = *files->system;
        files->vfs.zName = files->name;
        files->vfs.xFullPathname = find_full_path;
        files->vfs.xOpen = open_file;
        sqlite3_vfs_register(&files->vfs, 0);
    }
}

static bool reaches_long_paths(const disk *files) {
    return files->vfs.zName != NULL && access("/proc/self/fd", F_OK) == 0;
}

bool disk_has_moved(const disk *files, const char *path) {
    if (files->folder < 0) {
        return false;
    }
    char folder[DISK_PATH_SIZE];
    split_path(path, folder);
    struct stat held, named;
    return fstat(files->folder, &held) != 0 || stat(folder, &named) != 0 ||
           held.st_dev != named.st_dev || held.st_ino != named.st_ino;
}

#else

static void close_folder(int folder) {
    (void)folder;
}

static void register_vfs(disk *files) {
    (void)files;
}

static bool reaches_long_paths(const disk *files) {
    (void)files;
    return false;
}

bool disk_has_moved(const disk *files, const char *path) {
    (void)files, (void)path;
    return false;
}

#endif

disk *disk_create(const char *path) {
    (void)path;
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    disk *files = system != NULL ? sqlite3_malloc(sizeof *files) : NULL;
    if (files != NULL) {
        *files = (disk){.system = system, .folder = -1, .last_folder = -1};
        register_vfs(files);
    }
    return files;
}

void disk_destroy(disk *files) {
    if (files != NULL) {
        sqlite3_vfs_unregister(&files->vfs);
        close_folder(files->folder);
        close_folder(files->last_folder);
        sqlite3_free(files);
    }
}

const char *disk_vfs_name(const disk *files) {
    return files->vfs.zName;
}

const char *disk_plain_path(const char *path, char room[DISK_PATH_SIZE]) {
    if (strncmp(path, "file:", strlen("file:")) != 0) {
        return path;
    }
    snprintf(room, DISK_PATH_SIZE, "./%s", path);
    return room;
}

stagedb_status disk_explain(const disk *files, const char *path, int cause, stagedb_error *error) {
    if ((files->folder >= 0 || is_too_long(files, path)) && !reaches_long_paths(files)) {
        return ERROR_SET(error, STAGEDB_ERROR_LIMIT, path,
                         "the path is too long: on this system SQLite takes up to %d bytes",
                         files->system->mxPathname - (int)strlen("-journal"));
    }
    errno = cause;
    return error_from_errno(error, path, "open the database");
}

bool disk_has_file(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

stagedb_status disk_find_absolute(const char *path, char absolute[DISK_PATH_SIZE],
                                  const char *action, stagedb_error *error) {
    return realpath(path, absolute) != NULL ? STAGEDB_OK : error_from_errno(error, path, action);
}

stagedb_status disk_remove(const char *path, stagedb_error *error) {
    return remove(path) == 0 ? STAGEDB_OK : error_from_errno(error, path, "remove the file");
}

stagedb_status disk_rename(const char *from, const char *to, stagedb_error *error) {
    return rename(from, to) == 0 ? STAGEDB_OK
                                 : error_from_errno(error, to, "put the file in place");
}

#endif

/* A database's files on Windows. */
#include "sql/disk.h"

#ifdef _WIN32

#include <sqlite3.h>
#include <string.h>

#include "base/windows_file.h"

/* The header counts commits, so it tells apart two that fall within one tick of the clock. */
typedef struct file_stamp {
    BY_HANDLE_FILE_INFORMATION facts;
    unsigned char header[100];
} file_stamp;

struct disk {
    const char *vfs_name;
    file_stamp stamp;
    DWORD failure; /* why there is no stamp */
};

static DWORD take_stamp(const char *path, file_stamp *stamp) {
    memset(stamp, 0, sizeof *stamp);
    HANDLE file = windows_open(path);
    if (file == INVALID_HANDLE_VALUE) {
        return GetLastError();
    }
    DWORD count = 0;
    bool is_taken = GetFileInformationByHandle(file, &stamp->facts) &&
                    ReadFile(file, stamp->header, sizeof stamp->header, &count, NULL);
    DWORD failure = is_taken ? ERROR_SUCCESS : GetLastError();
    CloseHandle(file);
    stamp->facts.ftLastAccessTime = (FILETIME){0};
    return failure;
}

disk *disk_create(const char *path) {
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    disk *files = system != NULL ? sqlite3_malloc(sizeof *files) : NULL;
    if (files != NULL) {
        /* A game that has given SQLite a VFS of its own keeps it. */
        *files = (disk){.vfs_name = strcmp(system->zName, "win32") == 0 ? "win32-longpath" : NULL};
        files->failure = path != NULL ? take_stamp(path, &files->stamp) : ERROR_FILE_NOT_FOUND;
    }
    return files;
}

void disk_destroy(disk *files) {
    sqlite3_free(files);
}

const char *disk_vfs_name(const disk *files) {
    return files->vfs_name;
}

static bool narrow(const wchar_t *wide, char path[DISK_PATH_SIZE]) {
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, DISK_PATH_SIZE, NULL, NULL) > 0;
}

const char *disk_plain_path(const char *path, char room[DISK_PATH_SIZE]) {
    wchar_t spelled[WINDOWS_PATH_SIZE];
    return windows_long_path(path, spelled) && narrow(spelled, room) ? room : path;
}

stagedb_status disk_explain(const disk *files, const char *path, int cause, stagedb_error *error) {
    return error_from_windows(error, path, "open the database",
                              files->failure != ERROR_SUCCESS ? files->failure : (DWORD)cause);
}

/* While the file is missing, or an updater has it to itself, there is nothing yet to move to. */
bool disk_has_moved(const disk *files, const char *path) {
    file_stamp now;
    return take_stamp(path, &now) == ERROR_SUCCESS && memcmp(&now, &files->stamp, sizeof now) != 0;
}

static DWORD attributes_of(const char *path) {
    wchar_t spelled[WINDOWS_PATH_SIZE];
    return windows_long_path(path, spelled) ? GetFileAttributesW(spelled) : INVALID_FILE_ATTRIBUTES;
}

bool disk_has_file(const char *path) {
    DWORD attributes = attributes_of(path);
    return attributes != INVALID_FILE_ATTRIBUTES && !(attributes & FILE_ATTRIBUTE_DIRECTORY);
}

stagedb_status disk_find_absolute(const char *path, char absolute[DISK_PATH_SIZE],
                                  const char *action, stagedb_error *error) {
    wchar_t full[WINDOWS_PATH_SIZE];
    if (attributes_of(path) == INVALID_FILE_ATTRIBUTES || !windows_full_path(path, full) ||
        !narrow(full, absolute)) {
        return error_from_windows(error, path, action, GetLastError());
    }
    for (char *slash = absolute; (slash = strchr(slash, '\\')) != NULL;) {
        *slash = '/';
    }
    size_t length = strlen(absolute);
    if (absolute[length - 1] == '/' && absolute[length - 2] != ':') {
        absolute[length - 1] = '\0';
    }
    return STAGEDB_OK;
}

stagedb_status disk_remove(const char *path, stagedb_error *error) {
    wchar_t spelled[WINDOWS_PATH_SIZE];
    return windows_long_path(path, spelled) && DeleteFileW(spelled)
               ? STAGEDB_OK
               : error_from_windows(error, path, "remove the file", GetLastError());
}

stagedb_status disk_rename(const char *from, const char *to, stagedb_error *error) {
    wchar_t old_name[WINDOWS_PATH_SIZE];
    wchar_t new_name[WINDOWS_PATH_SIZE];
    return windows_long_path(from, old_name) && windows_long_path(to, new_name) &&
                   MoveFileExW(old_name, new_name, MOVEFILE_REPLACE_EXISTING)
               ? STAGEDB_OK
               : error_from_windows(error, to, "put the file in place", GetLastError());
}

#endif

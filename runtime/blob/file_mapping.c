/* A whole file, mapped for reading, on Windows and on POSIX systems. */
#include "runtime/blob/file_mapping.h"

#include "base/error.h"
#include "base/windows_file.h"

static stagedb_status check_file(bool is_regular, uint64_t size, const char *path,
                                 stagedb_error *error) {
    if (!is_regular) {
        return ERROR_SET(error, STAGEDB_ERROR_IO, path, "cannot map: it is not a regular file");
    }
    if (size > SIZE_MAX / 2) {
        return ERROR_SET(error, STAGEDB_ERROR_IO, path, "cannot map: it is too large");
    }
    return STAGEDB_OK;
}

#ifdef _WIN32

typedef bool view_maker(HANDLE file, size_t size, void **bytes);

static void *view_section(HANDLE section, DWORD access, size_t size) {
    if (section == NULL) {
        return NULL;
    }
    void *bytes = MapViewOfFile(section, access, 0, 0, size);
    DWORD cause = GetLastError();
    CloseHandle(section);
    SetLastError(cause);
    return bytes;
}

static bool view_file(HANDLE file, size_t size, void **bytes) {
    HANDLE section = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
    *bytes = view_section(section, FILE_MAP_READ, size);
    return *bytes != NULL;
}

/* A view of memory that belongs to no file, so that both kinds are closed alike. */
static bool view_copy(HANDLE file, size_t size, void **bytes) {
    const size_t most_at_once = 1 << 24;
    HANDLE section = CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE,
                                        (DWORD)((uint64_t)size >> 32), (DWORD)size, NULL);
    *bytes = view_section(section, FILE_MAP_WRITE, size);
    for (size_t done = 0; *bytes != NULL && done < size;) {
        DWORD count = (DWORD)(size - done < most_at_once ? size - done : most_at_once);
        if (!ReadFile(file, (char *)*bytes + done, count, &count, NULL)) {
            return false;
        }
        if (count == 0) {
            SetLastError(ERROR_HANDLE_EOF);
            return false;
        }
        done += count;
    }
    return *bytes != NULL;
}

static stagedb_status open_view(const char *path, view_maker *make_view, file_mapping *mapping,
                                stagedb_error *error) {
    *mapping = (file_mapping){0};
    HANDLE file = windows_open(path);
    if (file == INVALID_HANDLE_VALUE) {
        return error_from_windows(error, path, "open", GetLastError());
    }
    LARGE_INTEGER size = {0};
    bool is_regular = GetFileType(file) == FILE_TYPE_DISK && GetFileSizeEx(file, &size);
    stagedb_status status = check_file(is_regular, (uint64_t)size.QuadPart, path, error);
    if (status == STAGEDB_OK && size.QuadPart > 0) {
        mapping->size = (size_t)size.QuadPart;
        if (!make_view(file, mapping->size, &mapping->bytes)) {
            status = error_from_windows(error, path, "read", GetLastError());
            file_mapping_close(mapping);
        }
    }
    CloseHandle(file);
    return status;
}

stagedb_status file_mapping_open(const char *path, file_mapping *mapping, stagedb_error *error) {
    return open_view(path, view_copy, mapping, error);
}

stagedb_status file_mapping_peek(const char *path, file_mapping *mapping, stagedb_error *error) {
    return open_view(path, view_file, mapping, error);
}

void file_mapping_close(file_mapping *mapping) {
    if (mapping->bytes != NULL) {
        UnmapViewOfFile(mapping->bytes);
    }
    *mapping = (file_mapping){0};
}

#else

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/network_disk.h"

typedef bool view_maker(int descriptor, size_t size, void **bytes);

static bool view_file(int descriptor, size_t size, void **bytes) {
    void *view = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    *bytes = view != MAP_FAILED ? view : NULL;
    return *bytes != NULL;
}

static bool view_copy(int descriptor, size_t size, void **bytes) {
    char *view = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *bytes = view != MAP_FAILED ? view : NULL;
    for (size_t done = 0; *bytes != NULL && done < size;) {
        errno = EIO; /* if it ends early */
        ssize_t count = read(descriptor, view + done, size - done);
        if (count <= 0 && errno != EINTR) {
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return *bytes != NULL;
}

static stagedb_status open_view(const char *path, view_maker *make_view, file_mapping *mapping,
                                stagedb_error *error) {
    *mapping = (file_mapping){0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return error_from_errno(error, path, "open");
    }
    struct stat facts = {0};
    stagedb_status status =
        fstat(descriptor, &facts) == 0
            ? check_file(S_ISREG(facts.st_mode), (uint64_t)facts.st_size, path, error)
            : error_from_errno(error, path, "open");
    if (status == STAGEDB_OK && facts.st_size > 0) {
        mapping->size = (size_t)facts.st_size;
        if (!make_view(descriptor, mapping->size, &mapping->bytes)) {
            status = error_from_errno(error, path, "map");
            file_mapping_close(mapping);
        }
    }
    close(descriptor);
    return status;
}

stagedb_status file_mapping_open(const char *path, file_mapping *mapping, stagedb_error *error) {
    return open_view(path, disk_network_name(path) != NULL ? view_copy : view_file, mapping, error);
}

stagedb_status file_mapping_peek(const char *path, file_mapping *mapping, stagedb_error *error) {
    return open_view(path, view_file, mapping, error);
}

void file_mapping_close(file_mapping *mapping) {
    if (mapping->bytes != NULL) {
        munmap(mapping->bytes, mapping->size);
    }
    *mapping = (file_mapping){0};
}

#endif

/* Reading and writing whole files. */
#include "base/program/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/program/path.h"

/* Reads until `size` bytes or the end, and gives how many, or -1. */
static ssize_t read_fully(int descriptor, char *bytes, size_t size) {
    size_t done = 0;
    while (done < size) {
        ssize_t count = read(descriptor, bytes + done, size - done);
        if (count == 0) {
            break;
        }
        if (count < 0 && errno != EINTR) {
            return -1;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return (ssize_t)done;
}

static stagedb_status read_open_file(arena *memory, int descriptor, const char *path, size_t limit,
                                     buffer *contents, stagedb_error *error) {
    struct stat facts;
    if (fstat(descriptor, &facts) != 0) {
        return error_from_errno(error, path, "read it");
    }
    if (!S_ISREG(facts.st_mode)) {
        return ERROR_SET(error, STAGEDB_ERROR_IO, path, "cannot read it: not a regular file");
    }
    size_t size = (size_t)facts.st_size;
    if (size > limit) {
        return ERROR_SET(error, STAGEDB_ERROR_LIMIT, path, "it has %zu bytes, and the limit is %zu",
                         size, limit);
    }
    char *bytes = arena_allocate(memory, size + 1, 1);
    ssize_t count = read_fully(descriptor, bytes, size);
    if (count < 0) {
        return error_from_errno(error, path, "read it");
    }
    *contents = (buffer){bytes, (size_t)count, size + 1};
    return STAGEDB_OK;
}

stagedb_status file_read(arena *memory, const char *path, size_t limit, buffer *contents,
                         stagedb_error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return error_from_errno(error, path, "open it");
    }
    stagedb_status status = read_open_file(memory, descriptor, path, limit, contents, error);
    close(descriptor);
    return status;
}

stagedb_status file_read_hashed(arena *memory, const char *path, buffer *contents,
                                stagedb_error *error) {
    stagedb_status status = file_read(memory, path, SIZE_MAX / 4, contents, error);
    if (status == STAGEDB_OK &&
        !text_starts_with(path_name(path), hash_content(contents->bytes, contents->size).text)) {
        *contents = (buffer){0};
        return ERROR_SET(error, STAGEDB_ERROR_DAMAGED, path,
                         "the file is damaged; 'stagedb verify' repairs it");
    }
    return status;
}

bool file_take_mark(arena *memory, buffer *contents) {
    char *next = contents->bytes;
    if (!text_starts_with(next, "\xff\xfe") && !text_starts_with(next, "\xfe\xff")) {
        size_t skipped = text_starts_with(next, "\xef\xbb\xbf") ? 3 : 0;
        *contents = (buffer){.bytes = next + skipped, .size = contents->size - skipped};
        return true;
    }
    size_t left = contents->size, room = 2 * left;
    char *start = ARENA_NEW(memory, char, room + 1), *end = start;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter != -1) {
        iconv(converter, &next, &left, &end, &room);
        iconv_close(converter);
    }
    *contents = (buffer){.bytes = start, .size = (size_t)(end - start)};
    return left == 0;
}

bool descriptor_write_all(int descriptor, const void *bytes, size_t size) {
    size_t done = 0;
    while (done < size) {
        ssize_t count = write(descriptor, (const char *)bytes + done, size - done);
        if (count < 0 && errno != EINTR) {
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

/* False sets errno. */
static bool write_whole(const char *path, const void *bytes, size_t size) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return false;
    }
    bool written = descriptor_write_all(descriptor, bytes, size);
    return close(descriptor) == 0 && written;
}

stagedb_status file_write(const char *path, const void *bytes, size_t size, stagedb_error *error) {
    return write_whole(path, bytes, size) ? STAGEDB_OK : error_from_errno(error, path, "write it");
}

stagedb_status file_replace(const char *path, const void *bytes, size_t size,
                            stagedb_error *error) {
    struct stat facts;
    if (lstat(path, &facts) == 0 && !S_ISREG(facts.st_mode)) {
        return file_write(path, bytes, size, error);
    }
    arena memory = {0};
    /* Hidden, so that a watcher of this folder passes it over. */
    const char *name = text_format(&memory, ".stagedb-%ld.tmp", (long)getpid());
    const char *aside = path_join(&memory, path_folder(&memory, path), name);
    stagedb_status status = STAGEDB_OK;
    unlink(aside); /* a link of that name must not be written through */
    if (!write_whole(aside, bytes, size) || rename(aside, path) != 0) {
        status = error_from_errno(error, path, "write it");
        unlink(aside);
    }
    arena_release(&memory);
    return status;
}

stagedb_status file_flush(const char *path, stagedb_error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return error_from_errno(error, path, "open it");
    }
    /* Some file systems cannot flush a folder, and say EINVAL. */
    bool flushed = fsync(descriptor) == 0 || errno == EINVAL;
    stagedb_status status = flushed ? STAGEDB_OK : error_from_errno(error, path, "write it");
    close(descriptor);
    return status;
}

/* False sets errno. */
static bool create_with_parents(arena *memory, const char *path) {
    if (mkdir(path, 0777) == 0 || errno == EEXIST) {
        return true;
    }
    if (errno != ENOENT || strchr(path, '/') == NULL) {
        return false;
    }
    return create_with_parents(memory, path_folder(memory, path)) &&
           (mkdir(path, 0777) == 0 || errno == EEXIST);
}

stagedb_status folder_create(const char *path, stagedb_error *error) {
    arena memory = {0};
    bool created = create_with_parents(&memory, path);
    stagedb_status status = created ? STAGEDB_OK : error_from_errno(error, path, "create it");
    arena_release(&memory);
    return status;
}

stagedb_status folder_list(arena *memory, const char *path, text_list *names,
                           stagedb_error *error) {
    *names = (text_list){0};
    DIR *folder = opendir(path);
    if (folder == NULL) {
        return error_from_errno(error, path, "list it");
    }
    for (const struct dirent *entry = readdir(folder); entry != NULL; entry = readdir(folder)) {
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, "..")) {
            ARRAY_PUSH(memory, names, text_copy(memory, entry->d_name));
        }
    }
    closedir(folder);
    ARRAY_SORT(names, text_compare_items);
    return STAGEDB_OK;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts;
    (void)kind;
    (void)place;
    return remove(path);
}

stagedb_status folder_remove(const char *path, stagedb_error *error) {
    const int open_folders = 16;
    if (nftw(path, remove_entry, open_folders, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT) {
        return error_from_errno(error, path, "remove it");
    }
    return STAGEDB_OK;
}

/* The store on the disk, opened to write. */
#include "store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"
#include "base/program/file.h"
#include "base/program/path.h"
#include "base/program/stamp.h"
#include "base/program/stop.h"
#include "models/change.h"
#include "models/schema.h"
#include "store/rows.h"

bool store_accept(store *opened, stagedb_status status, const stagedb_error *error) {
    if (status != STAGEDB_OK && opened->failure.status == STAGEDB_OK) {
        opened->failure = *error;
    }
    return opened->failure.status == STAGEDB_OK;
}

/* Our statements are right, so one that is refused has met a table that somebody altered. */
static bool accept_from_catalog(store *opened, stagedb_status status, stagedb_error *error) {
    if (status == STAGEDB_ERROR_ARGUMENT && opened->catalog_was_disturbed) {
        error->status = STAGEDB_ERROR_DAMAGED;
    }
    return store_accept(opened, status, error);
}

bool store_can_continue(store *opened) {
    stagedb_error error;
    return accept_from_catalog(opened, database_check(opened->db, &error), &error) &&
           !stop_requested();
}

void store_notice(const store *opened, const char *format, ...) {
    va_list values;
    va_start(values, format);
    opened->options.notice(opened->options.user, text_format_list(opened->memory, format, values));
    va_end(values);
}

char *store_path(const store *opened, arena *memory, const char *folder, const char *name) {
    return path_join(memory, path_join(memory, opened->path, folder), name);
}

char *store_artifact_path(const store *opened, arena *memory, const import_artifact *artifact) {
    return store_path(opened, memory, artifact_folder(artifact->kind), artifact->name);
}

text_list store_list(const store *opened, arena *memory, const char *folder) {
    text_list names;
    folder_list(memory, path_join(memory, opened->path, folder), &names, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < names.count; i++) {
        if (store_name_is_hashed(names.items[i])) {
            names.items[kept++] = names.items[i];
        }
    }
    names.count = kept;
    return names;
}

static store_seal current_seal(arena *memory, const char *path) {
    store_seal seal = {
        .catalog = stamp_of_path(path_join(memory, path, STORE_CATALOG)),
        .log = stamp_of_identity(path_join(memory, path, STORE_CATALOG "-wal")) ^
               stamp_of_identity(path_join(memory, path, STORE_CATALOG "-shm")),
    };
    for (int kind = 0; kind < ARTIFACT_KIND_COUNT; kind++) {
        seal.folders ^=
            stamp_of_path(path_join(memory, path, artifact_folder((artifact_kind)kind)));
    }
    return seal;
}

static store_seal read_seal(int lock) {
    store_seal seal;
    return pread(lock, &seal, sizeof seal, 0) == sizeof seal ? seal : (store_seal){0};
}

static bool seals_match(store_seal a, store_seal b) {
    return a.catalog == b.catalog && a.folders == b.folders && a.log == b.log;
}

bool store_is_disturbed(const char *path) {
    arena memory = {0};
    int lock = open(path_join(&memory, path, STORE_LOCK), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    bool is_disturbed = lock < 0 || !seals_match(read_seal(lock), current_seal(&memory, path));
    if (lock >= 0) {
        close(lock);
    }
    arena_release(&memory);
    return is_disturbed;
}

/* File times move in ticks. With ours set back, even a change within the same tick shows. */
static void set_time_back(const char *path) {
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}};
    clock_gettime(CLOCK_REALTIME, &times[1]);
    times[1].tv_sec -= 1;
    utimensat(AT_FDCWD, path, times, 0);
}

void store_accept_folders(store *opened) {
    for (int kind = 0; kind < ARTIFACT_KIND_COUNT; kind++) {
        set_time_back(
            path_join(opened->memory, opened->path, artifact_folder((artifact_kind)kind)));
    }
    opened->seal.folders = current_seal(opened->memory, opened->path).folders;
}

/* It asks again and again, since a blocking call could miss a request to stop. */
static stagedb_status wait_for_lock(store *opened, stagedb_error *error) {
    const int tries_before_notice = 200;
    const char *path = path_join(opened->memory, opened->path, STORE_LOCK);
    opened->lock = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (opened->lock < 0) {
        return error_from_errno(error, opened->path, "write to the store (--store names another)");
    }
    for (int64_t tries = 1; flock(opened->lock, LOCK_EX | LOCK_NB) != 0; tries++) {
        if (errno != EWOULDBLOCK || stop_requested()) {
            return error_from_errno(error, path, "lock it");
        }
        if (tries == tries_before_notice) {
            store_notice(opened,
                         "waiting for another build or a daemon, which is writing to the store");
        }
        pause_seconds(0.01);
    }
    return STAGEDB_OK;
}

void store_clear_incoming(const store *opened) {
    text_list leftovers = store_list(opened, opened->memory, STORE_INCOMING);
    for (size_t i = 0; i < leftovers.count; i++) {
        folder_remove(store_path(opened, opened->memory, STORE_INCOMING, leftovers.items[i]), NULL);
    }
}

/* A game that holds a deleted log would never see another change, but it does follow a catalog
 * that is replaced. So put a copy in its place, and void the cursors, as commits may be lost. */
static stagedb_status open_as_copy(store *opened, const char *path, stagedb_error *error) {
    arena scratch = {0};
    buffer contents;
    stagedb_status status = STAGEDB_OK;
    if (file_read(&scratch, path, SIZE_MAX / 4, &contents, NULL) == STAGEDB_OK) {
        unlink(text_format(&scratch, "%s-shm", path));
        status = file_replace(path, contents.bytes, contents.size, error);
    }
    arena_release(&scratch);
    if (status == STAGEDB_OK) {
        status = catalog_open_to_write(path, &opened->db, error);
    }
    if (status == STAGEDB_OK) {
        changes_start_over(opened->db);
    }
    return status;
}

static stagedb_status replace_catalog(store *opened, const char *path, stagedb_error *error) {
    store_notice(opened, "the catalog was damaged, and is made again");
    opened->catalog_was_replaced = true;
    database *rescued = rows_rescue(opened->db);
    database_close(opened->db);
    opened->db = NULL;
    stagedb_status status = database_create(path, &catalog_schema, error);
    if (status == STAGEDB_OK) {
        status = catalog_open_to_write(path, &opened->db, error);
    }
    rows_restore(rescued, opened->db);
    return status;
}

static stagedb_status open_catalog(store *opened, stagedb_error *error) {
    catalog_check check = opened->options.check;
    const char *path = path_join(opened->memory, opened->path, STORE_CATALOG);
    stagedb_status status = opened->log_was_lost ? open_as_copy(opened, path, error)
                                                 : catalog_open_to_write(path, &opened->db, error);
    if (status == STAGEDB_OK && (check == CHECK_ALWAYS || opened->catalog_was_disturbed)) {
        database_begin(opened->db);
        rows_verify(opened->db);
        status = database_commit(opened->db, error);
    }
    bool is_damaged = status == STAGEDB_ERROR_DAMAGED || status == STAGEDB_ERROR_ARGUMENT ||
                      (status == STAGEDB_OK && check == CHECK_HAS_FAILED);
    return is_damaged ? replace_catalog(opened, path, error) : status;
}

static stagedb_status enter(store *opened, stagedb_error *error) {
    const char *path = opened->options.path;
    stagedb_error cause;
    if (folder_create(path, &cause) != STAGEDB_OK) {
        return ERROR_SET(error, cause.status, path, "%s; --store names another place for the store",
                         cause.message);
    }
    opened->path = path_real(opened->memory, path);
    if (opened->path == NULL) {
        return error_from_errno(error, path, "open the store");
    }
    stagedb_status status = layout_check(opened->path, error);
    if (status == STAGEDB_OK) {
        status = wait_for_lock(opened, error);
    }
    if (status == STAGEDB_OK) {
        status = layout_create(opened->memory, opened->path, error);
    }
    /* A seal of zeros vouches for nothing, but shows whose folder this is. */
    if (status == STAGEDB_OK && lseek(opened->lock, 0, SEEK_END) != sizeof(store_seal) &&
        ftruncate(opened->lock, sizeof(store_seal)) != 0) {
        return error_from_errno(error, opened->path, "write to the store");
    }
    return status;
}

static void compare_seals(store *opened) {
    store_seal left = read_seal(opened->lock);
    opened->seal = current_seal(opened->memory, opened->path);
    opened->log_was_lost = left.log != STAMP_ABSENT && left.log != opened->seal.log;
    opened->catalog_was_disturbed = left.catalog != opened->seal.catalog || opened->log_was_lost;
    opened->folders_were_disturbed = left.folders != opened->seal.folders;
    if (opened->folders_were_disturbed) {
        store_accept_folders(opened);
    }
}

bool store_open(arena *memory, store_options options, store *opened) {
    *opened = (store){.memory = memory, .options = options, .lock = -1};
    stagedb_error error;
    if (!store_accept(opened, enter(opened, &error), &error)) {
        return false;
    }
    compare_seals(opened);
    if (!store_accept(opened, open_catalog(opened, &error), &error)) {
        return false;
    }
    database_begin(opened->db);
    return true;
}

/* Without the seal, the next writer only checks more than it needs to. */
static bool write_seal(store *opened, bool is_sound) {
    const char *catalog = path_join(opened->memory, opened->path, STORE_CATALOG);
    if (is_sound && stamp_of_path(catalog) != opened->seal.catalog) {
        set_time_back(catalog);
        opened->seal.catalog = stamp_of_path(catalog);
    }
    store_seal seal = is_sound ? opened->seal : (store_seal){0};
    seal.log = current_seal(opened->memory, opened->path).log;
    return seals_match(seal, read_seal(opened->lock)) ||
           pwrite(opened->lock, &seal, sizeof seal, 0) == sizeof seal;
}

stagedb_status store_close(store *opened, bool is_sound, stagedb_error *error) {
    stagedb_status status = opened->failure.status;
    if (status != STAGEDB_OK && error != NULL) {
        *error = opened->failure;
    }
    if (opened->db != NULL) {
        bool is_in_place = !database_has_moved(opened->db);
        database_close(opened->db);
        write_seal(opened, status == STAGEDB_OK && is_sound && is_in_place);
    }
    if (opened->lock >= 0) {
        close(opened->lock);
    }
    *opened = (store){.lock = -1};
    return status;
}

static void flush_before_commit(store *opened, const char *path) {
    map_put(opened->memory, &opened->unflushed, path, NULL);
    map_put(opened->memory, &opened->unflushed, path_folder(opened->memory, path), NULL);
}

bool store_keep(store *opened, const import_artifact *artifact) {
    arena scratch = {0};
    buffer contents;
    const char *path = store_artifact_path(opened, &scratch, artifact);
    bool is_whole = file_read_hashed(&scratch, path, &contents, NULL) == STAGEDB_OK;
    arena_release(&scratch);
    /* A writer that was killed may have left it unflushed, but then it left no seal either. */
    if (is_whole && opened->folders_were_disturbed) {
        flush_before_commit(opened, store_artifact_path(opened, opened->memory, artifact));
    }
    return is_whole;
}

stagedb_status store_take(store *opened, const char *folder, const import_artifact *artifact,
                          stagedb_error *error) {
    const char *from = import_artifact_path(opened->memory, folder, artifact);
    /* A published file must not give way to a copy that is not yet on the disk. */
    if (store_keep(opened, artifact)) {
        unlink(from);
        return STAGEDB_OK;
    }
    const char *to = store_artifact_path(opened, opened->memory, artifact);
    if (rename(from, to) != 0) {
        return error_from_errno(error, to, "write it");
    }
    flush_before_commit(opened, to);
    return STAGEDB_OK;
}

static stagedb_status flush_each(const store *opened, stagedb_error *error) {
    stagedb_status status = STAGEDB_OK;
    for (size_t i = 0; i < opened->unflushed.entries.count && status == STAGEDB_OK; i++) {
        status = file_flush(opened->unflushed.entries.items[i].key, error);
    }
    return status;
}

bool store_flush(store *opened) {
    /* A flush of the whole file system waits for other programs' writes too, which a save must not.
     * But it costs less than one for each of many files. */
    const size_t most_flushed_singly = 16;
    stagedb_error error;
    stagedb_status status = STAGEDB_OK;
    if (opened->unflushed.entries.count <= most_flushed_singly) {
        status = flush_each(opened, &error);
    } else if (syncfs(opened->lock) != 0) {
        status = error_from_errno(&error, opened->path, "write to the store");
    }
    if (opened->unflushed.entries.count > 0) {
        store_accept_folders(opened);
    }
    opened->unflushed = (map){0};
    return store_accept(opened, status, &error);
}

bool store_commit(store *opened) {
    stagedb_error error;
    if (opened->failure.status != STAGEDB_OK || !store_flush(opened) ||
        !accept_from_catalog(opened, database_commit(opened->db, &error), &error)) {
        return false;
    }
    database_begin(opened->db);
    return true;
}

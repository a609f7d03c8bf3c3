/* The stage folder as one sync sees it. */
#include "daemon/scan/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/network_disk.h"
#include "base/program/file.h"
#include "base/program/path.h"
#include "base/program/stamp.h"
#include "daemon/scan/names.h"
#include "daemon/scan/walk.h"
#include "models/store.h"

/* Where there is no telling whether a file is open, one that does not read well gets this long
 * to grow before it is called broken. */
static const double PATIENCE_SECONDS = 2;

static bool is_empty(const stage_folder *folder) {
    text_list names;
    folder_list(folder->memory, folder->root, &names, NULL);
    for (size_t i = 0; i < names.count; i++) {
        if (!name_is_passed_over(names.items[i])) {
            return false;
        }
    }
    return true;
}

/* An unmounted share leaves an empty folder in its place. Deleting every file leaves the same
 * folder, and putting a new tree in its place leaves one that is not empty. */
static stagedb_status check_mounted(const stage_folder *folder, int64_t known,
                                    stagedb_error *error) {
    if (known != STAMP_ABSENT && known != stamp_of_identity(folder->root) && is_empty(folder)) {
        return ERROR_SET(error, STAGEDB_ERROR_NOT_FOUND, folder->options->path,
                         "the stage folder has given way to an empty one, as an unmounted share "
                         "does; its stages are kept until there are files in it again");
    }
    return STAGEDB_OK;
}

stagedb_status folder_open(arena *memory, folder_options *options, stage_folder *folder,
                           stagedb_error *error) {
    *folder = (stage_folder){.memory = memory, .options = options};
    /* With the slash, a file in its place is an error too. */
    folder->root = path_real(memory, text_format(memory, "%s/", options->path));
    if (folder->root == NULL) {
        return error_from_errno(error, options->path, "open the stage folder");
    }
    return check_mounted(folder, options->identity, error);
}

static int64_t recorded_identity(arena *memory, database *ledger) {
    const char *recorded = ledger_get_fact(ledger, "folder", memory);
    return recorded != NULL ? strtoll(recorded, NULL, 10) : STAMP_ABSENT;
}

/* A folder that is moved keeps its identity, and one that is checked out again keeps its path. */
bool folder_is_of_ledger(arena *memory, const char *path, database *ledger) {
    return recorded_identity(memory, ledger) == stamp_of_identity(path) ||
           text_equal(ledger_get_fact(ledger, FACT_FOLDER_PATH, memory), path);
}

static stagedb_status check_ownership(const stage_folder *folder, const char *store_path,
                                      stagedb_error *error) {
    const folder_options *options = folder->options;
    if (options->adopts_store || text_equal(folder->skipped_path, STORE_DEFAULT_NAME) ||
        folder_is_of_ledger(folder->memory, options->path, folder->ledger) ||
        model_count(folder->ledger, &ledger_source_model, ALL_ROWS) == 0) {
        return STAGEDB_OK;
    }
    const char *owner = ledger_get_fact(folder->ledger, FACT_FOLDER_PATH, folder->memory);
    return ERROR_SET(error, STAGEDB_ERROR_ARGUMENT, store_path,
                     "this store was built from %s, and would lose its stages; name the stage "
                     "folder with -C and the store with --store",
                     owner != NULL ? owner : "another folder");
}

stagedb_status folder_join_store(stage_folder *folder, const char *store_path, database *ledger,
                                 bool *is_new, stagedb_error *error) {
    folder->ledger = ledger;
    folder->skipped_path = path_below(folder->root, store_path);
    int64_t known = recorded_identity(folder->memory, ledger);
    stagedb_status status = check_ownership(folder, store_path, error);
    /* A store inside the folder would have vanished with it. */
    if (status == STAGEDB_OK && folder->skipped_path == NULL) {
        status = check_mounted(folder, known, error);
    }
    if (status != STAGEDB_OK) {
        return status;
    }
    folder_options *options = folder->options;
    options->identity = stamp_of_identity(folder->root);
    *is_new = known != options->identity;
    ledger_set_fact(ledger, "folder", text_format(folder->memory, "%" PRId64, options->identity));
    ledger_set_fact(ledger, FACT_FOLDER_PATH, options->path);
    return STAGEDB_OK;
}

reference folder_resolve(stage_folder *folder, arena *memory, const char *path,
                         const char *written) {
    return reference_resolve(memory, folder->root, path_folder(memory, path), written);
}

const hashed_file *folder_hash_file(stage_folder *folder, const char *path, uint64_t most_bytes) {
    hashed_file *file = map_get(&folder->hashed_files, path);
    if (file != NULL) {
        return file;
    }
    file = ARENA_NEW(folder->memory, hashed_file, 1);
    map_put(folder->memory, &folder->hashed_files, text_copy(folder->memory, path), file);

    arena scratch = {0};
    buffer contents;
    stagedb_error error;
    file->status =
        file_read(&scratch, path_join(&scratch, folder->root, path), most_bytes, &contents, &error);
    if (file->status == STAGEDB_OK) {
        file->hash = hash_content(contents.bytes, contents.size);
        file->size = contents.size;
    } else {
        file->message = text_copy(folder->memory, error.message);
    }
    arena_release(&scratch);
    return file;
}

/* Listed once in a sync, since a whole folder of configs may be missing their models. */
const text_list *folder_model_names(stage_folder *folder, const char *path) {
    text_list *names = map_get(&folder->model_names, path);
    if (names != NULL) {
        return names;
    }
    names = ARENA_NEW(folder->memory, text_list, 1);
    map_put(folder->memory, &folder->model_names, text_copy(folder->memory, path), names);
    sql in_folder = SQL("WHERE path > ?1 || '/' AND path < ?1 || '0' ORDER BY path", path);
    cursor rows =
        model_scan(folder->ledger, &ledger_file_model, path[0] != '\0' ? in_folder : ALL_ROWS);
    for (ledger_file file; cursor_next(&rows, &file);) {
        const char *name = path_below(path, file.path);
        if (name == path_name(file.path) && name_role_of(name) == NAME_MODEL) {
            ARRAY_PUSH(folder->memory, names, text_copy(folder->memory, name));
        }
    }
    return names;
}

typedef enum writer_check {
    WRITER_NONE,
    WRITER_PRESENT,
    WRITER_UNKNOWN, /* the file is another user's, or on another machine */
} writer_check;

static writer_check check_for_writer(const char *path) {
    /* NFS and SMB refuse leases for reasons of their own. */
    if (disk_network_name(path) != NULL) {
        return WRITER_UNKNOWN;
    }
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return WRITER_UNKNOWN;
    }
    /* The kernel grants a read lease only while nobody writes. A writer that comes before the
     * close below makes it signal us, so choose a signal that is ignored by default. */
    writer_check answer = WRITER_NONE;
    if (fcntl(descriptor, F_SETSIG, SIGURG) != 0 || fcntl(descriptor, F_SETLEASE, F_RDLCK) != 0) {
        answer = errno == EAGAIN ? WRITER_PRESENT : WRITER_UNKNOWN;
    }
    close(descriptor);
    return answer;
}

static bool is_being_written(const stage_folder *folder, const char *path, const struct stat *facts,
                             bool has_failed) {
    double age = seconds_since(facts->st_ctim);
    if (age > ABANDONED_SECONDS || !S_ISREG(facts->st_mode)) {
        return false;
    }
    if (age < folder->options->quiet_seconds) {
        return true;
    }
    writer_check writer = check_for_writer(path);
    return writer == WRITER_UNKNOWN ? has_failed && age < PATIENCE_SECONDS
                                    : writer == WRITER_PRESENT;
}

/* The ledger has no row for a path that leads through a link, or into what the scan skips. */
static bool scan_would_list(const stage_folder *folder, arena *scratch, const char *path) {
    const scan walk = {.memory = scratch, .skipped_path = folder->skipped_path};
    const char *above = path_join(scratch, folder->root, path_folder(scratch, path));
    return !scan_skips(&walk, path) && text_equal(path_real(scratch, above), above);
}

static bool is_settled(const stage_folder *folder, arena *scratch, const char *path,
                       bool has_failed) {
    const folder_options *options = folder->options;
    if (options->is_busy != NULL && options->is_busy(options->user, topic_of_file(scratch, path))) {
        return false;
    }
    ledger_file known = {0};
    bool is_known = ledger_find_file(folder->ledger, path, scratch, &known);
    if (known.kind == ENTRY_UNREADABLE_FOLDER) {
        return true;
    }
    const char *full_path = path_join(scratch, folder->root, path);
    struct stat facts;
    if (lstat(full_path, &facts) != 0) {
        /* What cannot be looked at will not settle by waiting. */
        return !is_known || (errno != ENOENT && errno != ENOTDIR);
    }
    if (!is_known) {
        return S_ISDIR(facts.st_mode) || !scan_would_list(folder, scratch, path);
    }
    return stamp_of(&facts) == known.stamp &&
           !is_being_written(folder, full_path, &facts, has_failed);
}

void folder_add_unsettled(stage_folder *folder, const char *path) {
    map_put(folder->memory, &folder->unsettled, text_copy(folder->memory, path), NULL);
}

bool folder_confirm_settled(stage_folder *folder, const char *path, bool has_failed) {
    arena scratch = {0};
    bool settled = is_settled(folder, &scratch, path, has_failed);
    arena_release(&scratch);
    if (!settled) {
        folder_add_unsettled(folder, path);
    }
    return settled;
}

/* One pending source on its way through a sync. */
#include "daemon/pipeline/work.h"

#include <errno.h>

#include "base/program/path.h"
#include "daemon/pipeline/names.h"
#include "daemon/pipeline/scan.h"
#include "daemon/pipeline/stamp.h"
#include "daemon/pipeline/topics.h"

/* Where there is no telling whether a file is open, one that does not read well gets this long
 * to grow before it is called broken. */
static const double PATIENCE_SECONDS = 2;

work *work_open(sync_state *sync, const char *path) {
    work *item = ARENA_NEW(sync->memory, work, 1);
    item->path = text_copy(sync->memory, path);
    item->is_open = true;
    item->is_course = name_is_course(path);
    item->problems.memory = &item->memory;
    map_put(sync->memory, &sync->works, item->path, item);
    return item;
}

void work_close(work *item) {
    arena_release(&item->memory);
    *item = (work){.path = item->path};
}

void work_subscribe(work *item, const char *topic) {
    map_put(&item->memory, &item->topics, topic, NULL);
}

void work_depend_on_file(work *item, const char *path) {
    if (!map_contains(&item->files, path)) {
        map_put(&item->memory, &item->files, text_copy(&item->memory, path), NULL);
        work_subscribe(item, topic_of_file(&item->memory, path));
    }
}

void work_depend_on_reference(work *item, const reference *found) {
    if (found->path != NULL) {
        work_depend_on_file(item, found->path);
    }
    if (found->real_path != NULL) {
        work_depend_on_file(item, found->real_path);
    }
}

void work_add_unreadable(work *item, const char *path, stagedb_status status, const char *message) {
    bool is_too_large = status == STAGEDB_ERROR_LIMIT;
    diagnostics_add(&item->problems, is_too_large ? CODE_PAST_LIMIT : CODE_FILE_UNREADABLE, path,
                    (text_position){0}, "%s", message);
    /* A share can come back, or another user build, with no change to the file. */
    if (!is_too_large) {
        work_subscribe(item, TOPIC_RETRY);
    }
}

static bool is_being_written(const sync_state *sync, const char *path, const struct stat *facts,
                             bool has_failed) {
    double age = seconds_since(facts->st_ctim);
    if (age > ABANDONED_SECONDS || !S_ISREG(facts->st_mode)) {
        return false;
    }
    if (age < sync->line->quiet_seconds) {
        return true;
    }
    writer_check writer = file_check_for_writer(path);
    return writer == WRITER_UNKNOWN ? has_failed && age < PATIENCE_SECONDS
                                    : writer == WRITER_PRESENT;
}

/* The ledger has no row for a path that leads through a link, or into what the scan skips. */
static bool scan_would_list(const sync_state *sync, arena *scratch, const char *path) {
    const scan walk = {.memory = scratch, .skipped_path = path_below(sync->root, sync->store.path)};
    const char *folder = path_join(scratch, sync->root, path_folder(scratch, path));
    return !scan_skips(&walk, path) && text_equal(path_real(scratch, folder), folder);
}

static bool is_settled(const sync_state *sync, arena *scratch, const char *path, bool has_failed) {
    const sync_listener *listener = &sync->line->listener;
    if (listener->is_busy != NULL &&
        listener->is_busy(listener->user, topic_of_file(scratch, path))) {
        return false;
    }
    ledger_file known = {0};
    bool is_known = ledger_find_file(sync->db, path, scratch, &known);
    if (known.kind == ENTRY_UNREADABLE_FOLDER) {
        return true;
    }
    const char *full_path = path_join(scratch, sync->root, path);
    struct stat facts;
    if (lstat(full_path, &facts) != 0) {
        /* What cannot be looked at will not settle by waiting. */
        return !is_known || (errno != ENOENT && errno != ENOTDIR);
    }
    if (!is_known) {
        return S_ISDIR(facts.st_mode) || !scan_would_list(sync, scratch, path);
    }
    return stamp_of(&facts) == known.stamp &&
           !is_being_written(sync, full_path, &facts, has_failed);
}

bool file_confirm_settled(sync_state *sync, const char *path, bool has_failed) {
    arena scratch = {0};
    bool settled = is_settled(sync, &scratch, path, has_failed);
    arena_release(&scratch);
    if (!settled) {
        map_put(sync->memory, &sync->unsettled, text_copy(sync->memory, path), NULL);
    }
    return settled;
}

bool work_confirm_settled(sync_state *sync, work *item) {
    bool settled = true;
    for (size_t i = 0; i < item->files.entries.count; i++) {
        const char *path = item->files.entries.items[i].key;
        if (!file_confirm_settled(sync, path, item->problems.error_count > 0)) {
            settled = false;
        }
    }
    if (!settled) {
        work_close(item);
    }
    return settled;
}

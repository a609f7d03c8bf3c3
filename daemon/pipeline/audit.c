/* Finding what is missing from the store, or damaged. */
#include "daemon/pipeline/audit.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/program/file.h"
#include "base/program/path.h"
#include "models/stage.h"

bool audit_file_is_whole(const char *path) {
    arena scratch = {0};
    buffer contents;
    bool is_whole =
        file_read(&scratch, path, SIZE_MAX / 4, &contents, NULL) == STAGEDB_OK &&
        text_starts_with(path_name(path), hash_content(contents.bytes, contents.size).text);
    arena_release(&scratch);
    return is_whole;
}

void audit_remove_damaged(sync_state *sync) {
    for (int kind = 0; kind < ARTIFACT_KIND_COUNT; kind++) {
        const char *folder = artifact_folder((artifact_kind)kind);
        text_list names = store_list(&sync->store, sync->memory, folder);
        for (size_t i = 0; i < names.count && sync_can_continue(sync); i++) {
            const char *path = store_path(&sync->store, sync->memory, folder, names.items[i]);
            sync->report->checked++;
            if (!audit_file_is_whole(path)) {
                sync_notice(sync, "%s/%s was damaged, and is deleted", folder, names.items[i]);
                unlink(path);
                sync->report->damaged++;
            }
        }
    }
    store_accept_folders(&sync->store);
}

bool audit_stage_has_lost_files(sync_state *sync, const char *id) {
    bool has_lost = false;
    store_file use;
    for (cursor rows = store_files_scan(sync->db, id); cursor_next(&rows, &use);) {
        const char *path = path_join(sync->memory, sync->store.path, use.file);
        has_lost = has_lost || (access(path, F_OK) != 0 && errno == ENOENT);
    }
    return has_lost;
}

static void wake_stage(sync_state *sync, const store_file *use) {
    sync_notice(sync, "%s, which '%s' uses, is missing", use->file, use->stage);
    ledger_wake_claimants(sync->db, false, use->stage);
    sync->report->missing++;
}

static void compare_with_listings(sync_state *sync) {
    /* One listing of each folder is several times quicker than asking for each file. */
    arena scratch = {0};
    map present = {0};
    for (int kind = 0; kind < ARTIFACT_KIND_COUNT; kind++) {
        const char *folder = artifact_folder((artifact_kind)kind);
        text_list names = store_list(&sync->store, &scratch, folder);
        for (size_t i = 0; i < names.count; i++) {
            map_put(&scratch, &present, path_join(&scratch, folder, names.items[i]), NULL);
        }
    }
    store_file use;
    for (cursor rows = store_files_scan(sync->db, NULL); cursor_next(&rows, &use);) {
        if (!map_contains(&present, use.file)) {
            wake_stage(sync, &use);
        }
    }
    arena_release(&scratch);
}

void audit_find_missing(sync_state *sync) {
    /* No file can have gone from folders whose stamps are as they were at the last audit. */
    const char *stamp = text_format(sync->memory, "%" PRId64, sync->store.seal.folders);
    if (!sync->store.catalog_was_disturbed &&
        text_equal(stamp, ledger_get_fact(sync->db, "audited folders", sync->memory))) {
        return;
    }
    compare_with_listings(sync);
    if (sync->report->missing == 0) {
        ledger_set_fact(sync->db, "audited folders", stamp);
    }
}

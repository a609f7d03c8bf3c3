/* Making sure that the stage folder is there. */
#include "daemon/pipeline/root.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/program/file.h"
#include "base/program/path.h"
#include "daemon/pipeline/names.h"
#include "daemon/pipeline/stamp.h"

static bool is_empty(sync_state *sync) {
    text_list names;
    folder_list(sync->memory, sync->root, &names, NULL);
    for (size_t i = 0; i < names.count; i++) {
        if (!name_is_passed_over(names.items[i])) {
            return false;
        }
    }
    return true;
}

/* An unmounted share leaves an empty folder in its place. Deleting every file leaves the same
 * folder, and putting a new tree in its place leaves one that is not empty. */
static stagedb_status check_against(sync_state *sync, int64_t known, stagedb_error *error) {
    if (known != STAMP_ABSENT && known != stamp_of_identity(sync->root) && is_empty(sync)) {
        return ERROR_SET(error, STAGEDB_ERROR_NOT_FOUND, sync->line->folder,
                         "the stage folder has given way to an empty one, as an unmounted share "
                         "does; its stages are kept until there are files in it again");
    }
    return STAGEDB_OK;
}

stagedb_status root_open(sync_state *sync, stagedb_error *error) {
    /* With the slash, a file in its place is an error too. */
    sync->root = path_real(sync->memory, text_format(sync->memory, "%s/", sync->line->folder));
    if (sync->root == NULL) {
        return error_from_errno(error, sync->line->folder, "open the stage folder");
    }
    return check_against(sync, sync->line->folder_identity, error);
}

stagedb_status root_record(sync_state *sync, bool *is_new, stagedb_error *error) {
    const char *stored = ledger_get_fact(sync->db, "folder", sync->memory);
    int64_t known = stored != NULL ? strtoll(stored, NULL, 10) : STAMP_ABSENT;
    /* A store inside the folder would have vanished with it. */
    bool holds_store = path_below(sync->root, sync->store.path) != NULL;
    stagedb_status status = holds_store ? STAGEDB_OK : check_against(sync, known, error);
    if (status != STAGEDB_OK) {
        return status;
    }
    sync->line->folder_identity = stamp_of_identity(sync->root);
    *is_new = known != sync->line->folder_identity;
    if (*is_new) {
        ledger_set_fact(sync->db, "folder",
                        text_format(sync->memory, "%" PRId64, sync->line->folder_identity));
    }
    return STAGEDB_OK;
}

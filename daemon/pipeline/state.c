/* What all steps of a sync do to its state. */
#include "daemon/pipeline/state.h"

#include "daemon/pipeline/stop.h"

bool sync_accept(sync_state *sync, stagedb_status status, const stagedb_error *error) {
    if (status != STAGEDB_OK && sync->failure.status == STAGEDB_OK) {
        sync->failure = *error;
    }
    return sync->failure.status == STAGEDB_OK;
}

bool sync_can_continue(sync_state *sync) {
    stagedb_error error;
    return sync_accept(sync, database_check(sync->db, &error), &error) && !stop_requested();
}

void sync_notice(sync_state *sync, const char *format, ...) {
    const sync_listener *listener = &sync->line->listener;
    if (listener->notice != NULL) {
        va_list values;
        va_start(values, format);
        listener->notice(listener->user, text_format_list(sync->memory, format, values));
        va_end(values);
    }
}

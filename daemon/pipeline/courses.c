/* Checking a course against the stages that there are. */
#include "daemon/pipeline/courses.h"

#include "daemon/pipeline/topics.h"
#include "models/stage.h"

enum {
    /* Each one compares with every id. More slips than this are not slips of typing. */
    MOST_SUGGESTIONS = 20,
};

static const char *suggest_stage(sync_state *sync, work *item, const char *id) {
    arena scratch = {0};
    text_span ids = stage_ids(sync->db, &scratch);
    const char *hint = text_did_you_mean(&item->memory, id, ids.items, ids.count);
    arena_release(&scratch);
    return hint;
}

static const char *explain_absence(sync_state *sync, work *item, const char *id) {
    work_subscribe(item, TOPIC_STAGES);
    ledger_source source;
    if (ledger_find_claimant(sync->db, false, id, &item->memory, &source)) {
        return text_format(&item->memory, ", because '%s' has not built", source.path);
    }
    return item->problems.error_count < MOST_SUGGESTIONS ? suggest_stage(sync, item, id) : "";
}

bool course_awaits_a_stage(sync_state *sync, work *item) {
    for (size_t i = 0; i < item->course.stages.list.count; i++) {
        const char *id = item->course.stages.list.items[i].value;
        ledger_source source;
        if (!stage_exists(sync->db, id) &&
            ledger_find_claimant(sync->db, false, id, &item->memory, &source) &&
            source.is_pending) {
            return true;
        }
    }
    return false;
}

void course_check_entries(sync_state *sync, work *item) {
    for (size_t i = 0; i < item->course.stages.list.count; i++) {
        const config_text *entry = &item->course.stages.list.items[i];
        work_subscribe(item, topic_of_stage(&item->memory, entry->value));
        if (!stage_exists(sync->db, entry->value)) {
            diagnostics_add(&item->problems, CODE_COURSE_STAGE_MISSING, item->path,
                            entry->origin.position, "there is no stage '%s'%s", entry->value,
                            explain_absence(sync, item, entry->value));
        }
    }
}

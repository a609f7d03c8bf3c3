/* Who holds each id. */
#include "daemon/pipeline/identity.h"

#include "base/program/path.h"
#include "daemon/pipeline/publish.h"
#include "daemon/pipeline/topics.h"
#include "models/stage.h"

void identity_dispute(sync_state *sync, bool is_course, const char *id) {
    if (id != NULL) {
        disputed_id dispute = {is_course, text_copy(sync->memory, id)};
        ARRAY_PUSH(sync->memory, &sync->disputed_ids, dispute);
    }
}

void identity_dispute_all(sync_state *sync) {
    text_span ids = stage_ids(sync->db, sync->memory);
    for (size_t i = 0; i < ids.count; i++) {
        identity_dispute(sync, false, ids.items[i]);
    }
}

static void settle_one(sync_state *sync, disputed_id dispute) {
    if (!dispute.is_course) {
        /* A course that misses this stage says whether some file is failing to make it. */
        ledger_touch(sync->db, topic_of_stage(sync->memory, dispute.id));
    }
    ledger_source claimant;
    if (!ledger_find_claimant(sync->db, dispute.is_course, dispute.id, sync->memory, &claimant)) {
        publish_removal(sync, dispute.is_course, dispute.id);
    } else if (claimant.id_state != ID_HELD) {
        claimant.id_state = ID_HELD;
        model_update(sync->db, &ledger_source_model, &claimant);
        /* The losers too, because their errors name the holder. */
        ledger_wake_claimants(sync->db, dispute.is_course, dispute.id);
    }
}

void identity_settle(sync_state *sync) {
    for (size_t i = 0; i < sync->disputed_ids.count; i++) {
        settle_one(sync, sync->disputed_ids.items[i]);
    }
    sync->disputed_ids.count = 0;
}

bool identity_is_published(sync_state *sync, const ledger_source *source) {
    return source->id != NULL && source->id_state == ID_HELD &&
           publish_has(sync, source->is_course, source->id);
}

/* The path of the file that holds the work's id, or NULL. */
static const char *find_holder(sync_state *sync, work *item) {
    ledger_source holder = {0};
    ledger_find_claimant(sync->db, item->is_course, item->id, &item->memory, &holder);
    return holder.path;
}

bool identity_is_held_by(sync_state *sync, work *item) {
    return text_equal(find_holder(sync, item), item->path);
}

void identity_check(sync_state *sync, work *item) {
    const char *holder = find_holder(sync, item);
    if (holder == NULL || text_equal(holder, item->path)) {
        return;
    }
    /* If the holder has just gone, this is a move whose other half is yet to be seen. */
    work_depend_on_file(item, holder);
    bool is_rival_model = !item->has_config && !item->is_course && item->problems.error_count > 0;
    if (!is_rival_model) {
        bool is_json = text_equal_ignoring_case(path_extension(item->path), "json");
        const config_text *stated = item->is_course ? &item->course.id : &item->config.id;
        diagnostics_add(&item->problems, CODE_DUPLICATE_ID, item->path, stated->origin.position,
                        "the id '%s' belongs to '%s'; give '%s' %s of its own", item->id, holder,
                        item->path, is_json ? "a `metadata.uuid`" : "an `id`");
    }
}

/* Deciding what each pending source is, and what it wants. */
#include "daemon/pipeline/plan.h"

#include "daemon/pipeline/gc.h"
#include "daemon/pipeline/identity.h"
#include "daemon/pipeline/names.h"
#include "daemon/pipeline/source.h"
#include "daemon/pipeline/topics.h"

static bool list_has(text_span list, const char *text) {
    for (size_t i = 0; i < list.count; i++) {
        if (text_equal(list.items[i], text)) {
            return true;
        }
    }
    return false;
}

/* A model that is claimed or let go stops or starts being a stage by itself, and a rival to the
 * models of its name. */
static void wake_model(sync_state *sync, work *item, const char *path) {
    ledger_wake(sync->db, path);
    ledger_touch(sync->db, topic_of_file(&item->memory, path));
}

static void record_claims(sync_state *sync, work *item, bool keeps_old) {
    text_span old =
        database_texts(sync->db, SQL("SELECT model FROM ledger_claim WHERE source = ?", item->path),
                       &item->memory);
    text_span wanted = {item->claims.items, item->claims.count};
    for (size_t i = 0; i < old.count && !keeps_old; i++) {
        if (!list_has(wanted, old.items[i])) {
            model_delete(sync->db, &ledger_claim_model,
                         SQL("WHERE source = ? AND model = ?", item->path, old.items[i]));
            wake_model(sync, item, old.items[i]);
        }
    }
    for (size_t i = 0; i < item->claims.count; i++) {
        const char *model_path = item->claims.items[i];
        if (!list_has(old, model_path)) {
            model_put(sync->db, &ledger_claim_model, &(ledger_claim){item->path, model_path});
            wake_model(sync, item, model_path);
        }
    }
}

static void drop(sync_state *sync, work *item, const ledger_source *source) {
    gc_start_manifest_grace(&sync->store, source->input_key);
    item->claims.count = 0;
    record_claims(sync, item, false);
    identity_dispute(sync, source->is_course, source->id);
    model_delete(sync->db, &ledger_source_model, SQL("WHERE path = ?", item->path));
    work_close(item);
}

static void record_wishes(sync_state *sync, work *item, ledger_source *source) {
    /* A slip in a config must not cost the last good version its id, or set its models free. */
    bool keeps_old = item->problems.error_count > 0 && identity_is_published(sync, source);
    record_claims(sync, item, keeps_old);
    if (keeps_old) {
        item->id = source->id;
    } else if (!text_equal(item->id, source->id)) {
        identity_dispute(sync, source->is_course, source->id);
        identity_dispute(sync, item->is_course, item->id);
        source->id = item->id;
        source->is_course = item->is_course;
        source->id_state = ID_WANTED;
        model_update(sync->db, &ledger_source_model, source);
    }
}

static void plan_source(sync_state *sync, ledger_source *source) {
    work *item = work_open(sync, source->path);
    source_verdict verdict = source_read(sync, item);
    if (!work_confirm_settled(sync, item)) {
        return;
    }
    if (verdict == SOURCE_UNDECIDED) {
        work_close(item);
    } else if (verdict == SOURCE_NONE) {
        drop(sync, item, source);
    } else {
        record_wishes(sync, item, source);
    }
}

/* Gives how many it took up. */
static size_t plan_some(sync_state *sync, bool models) {
    size_t before = sync->works.entries.count;
    size_t count = 0;
    ledger_source *pending =
        model_select(sync->db, &ledger_source_model, SQL("WHERE is_pending = 1 ORDER BY path"),
                     sync->memory, &count);
    for (size_t i = 0; i < count && sync_can_continue(sync); i++) {
        bool is_model = name_role_of(pending[i].path) == NAME_MODEL;
        if (is_model == models && !map_contains(&sync->works, pending[i].path)) {
            plan_source(sync, &pending[i]);
        }
    }
    return sync->works.entries.count - before;
}

void plan_pending(sync_state *sync) {
    size_t planned = 0;
    do {
        /* Configs go first, since a model is a stage only if none of them claims it. */
        planned = plan_some(sync, false);
        planned += plan_some(sync, true);
        if (sync_can_continue(sync)) {
            identity_settle(sync);
        }
    } while (planned > 0);
}

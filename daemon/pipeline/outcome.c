/* Recording in the ledger how a work has ended, and telling the listener. */
#include "daemon/pipeline/outcome.h"

#include <string.h>

#include "daemon/pipeline/gc.h"

static void remove_silenced(const sync_state *sync, diagnostics *problems) {
    size_t kept = 0;
    for (size_t i = 0; i < problems->list.count; i++) {
        if (!sync->project.silenced[problems->list.items[i].code]) {
            problems->list.items[kept++] = problems->list.items[i];
        }
    }
    problems->list.count = kept;
}

static void store_diagnostics(sync_state *sync, work *item) {
    model_delete(sync->db, &ledger_diagnostic_model, SQL("WHERE source = ?", item->path));
    for (size_t i = 0; i < item->problems.list.count; i++) {
        const diagnostic *problem = &item->problems.list.items[i];
        const ledger_diagnostic row = {
            .source = item->path,
            .position = (int32_t)i,
            .file = problem->file,
            .line = problem->position.line,
            .column = problem->position.column,
            .severity = severity_text(diagnostic_code_severity(problem->code)),
            .code = diagnostic_code_text(problem->code),
            .message = problem->message,
        };
        model_insert(sync->db, &ledger_diagnostic_model, &row);
    }
}

static void store_subscriptions(sync_state *sync, const work *item) {
    model_delete(sync->db, &ledger_subscription_model, SQL("WHERE source = ?", item->path));
    for (size_t i = 0; i < item->topics.entries.count; i++) {
        const ledger_subscription row = {item->path, item->topics.entries.items[i].key};
        model_insert(sync->db, &ledger_subscription_model, &row);
    }
}

/* Only a part of each hash, since all that hangs on it is the wording of a log line. */
static const char *input_line(arena *memory, const work_input *input) {
    return text_format(memory, "%.8s %s\n", input->hash.text, input->name);
}

static const char *describe_inputs(work *item) {
    buffer text = {0};
    for (size_t i = 0; i < item->inputs.count; i++) {
        buffer_format(&item->memory, &text, "%s",
                      input_line(&item->memory, &item->inputs.items[i]));
    }
    return text.bytes;
}

static const char *digest_outcome(work *item) {
    buffer text = {0};
    buffer_format(&item->memory, &text, "%s", item->input_key.text);
    for (size_t i = 0; i < item->problems.list.count; i++) {
        const diagnostic *problem = &item->problems.list.items[i];
        buffer_format(&item->memory, &text, "\n%d %s", problem->position.line, problem->message);
    }
    return text_format(&item->memory, "%.16s", hash_content(text.bytes, text.size).text);
}

static const char *import_reason(sync_state *sync, const work *item, const ledger_source *before) {
    if (before->inputs == NULL) {
        return "new";
    }
    buffer reason = {0};
    for (size_t i = 0; i < item->inputs.count; i++) {
        const work_input *input = &item->inputs.items[i];
        if (strstr(before->inputs, input_line(sync->memory, input)) == NULL) {
            buffer_format(sync->memory, &reason, "%s%s", reason.size > 0 ? ", " : "", input->name);
        }
    }
    if (reason.size == 0) {
        return before->has_failed ? "tried again" : "its files in the store were lost";
    }
    return text_format(sync->memory, "%s changed", reason.bytes);
}

/* False where there is nothing new to tell. */
static bool choose_event(const work *item, put_outcome change, bool is_news, event_kind *kind) {
    if (item->problems.error_count > 0) {
        *kind = EVENT_FAILED;
        return is_news;
    }
    if (change != PUT_IDENTICAL || item->was_imported) {
        *kind = change == PUT_ADDED ? EVENT_ADDED : EVENT_UPDATED;
        return true;
    }
    *kind = EVENT_WARNED;
    return is_news && item->problems.list.count > 0;
}

static void queue_event(sync_state *sync, const work *item, event_kind kind,
                        const ledger_source *before) {
    sync_event event = {
        .kind = kind,
        .is_course = item->is_course,
        .id = item->id != NULL ? text_copy(sync->memory, item->id) : NULL,
        .path = item->path,
        .reason = item->was_imported ? import_reason(sync, item, before) : NULL,
    };
    event.problems =
        ledger_select_diagnostics(sync->db, item->path, sync->memory, &event.problem_count);
    ARRAY_PUSH(sync->memory, &sync->events, event);
    if (!item->is_course && (kind == EVENT_ADDED || kind == EVENT_UPDATED)) {
        sync->report->published++;
        sync->report->reused += !item->was_imported;
    }
}

void outcome_record(sync_state *sync, work *item, put_outcome change) {
    ledger_source before = {0};
    ledger_find_source(sync->db, item->path, &item->memory, &before);
    remove_silenced(sync, &item->problems);

    ledger_source after = before;
    after.id_state = before.id_state == ID_HELD ? ID_HELD : ID_REFUSED;
    after.is_pending = false;
    after.has_failed = item->problems.error_count > 0;
    after.outcome = digest_outcome(item);
    if (item->inputs.count > 0) {
        gc_start_manifest_grace(&sync->store, before.input_key);
        after.input_key = item->input_key.text;
        after.inputs = describe_inputs(item);
    }
    model_update(sync->db, &ledger_source_model, &after);
    store_diagnostics(sync, item);
    store_subscriptions(sync, item);

    event_kind kind = EVENT_FAILED;
    if (choose_event(item, change, !text_equal(before.outcome, after.outcome), &kind)) {
        queue_event(sync, item, kind, &before);
    }
    work_close(item);
}

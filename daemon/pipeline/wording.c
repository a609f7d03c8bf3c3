/* The words that `build`, `status` and the daemon all use for what has happened. */
#include "daemon/pipeline/wording.h"

const char *event_name(event_kind kind) {
    static const char *const names[] = {
        [EVENT_ADDED] = "added",   [EVENT_UPDATED] = "updated", [EVENT_REMOVED] = "removed",
        [EVENT_FAILED] = "failed", [EVENT_WARNED] = "warned",
    };
    return names[kind];
}

const char *event_line(arena *memory, const sync_event *event) {
    buffer line = {0};
    buffer_format(memory, &line, "%-8s %s%s", event_name(event->kind),
                  event->is_course ? "course " : "", event->id != NULL ? event->id : event->path);
    if (event->reason != NULL) {
        buffer_format(memory, &line, " (imported: %s)", event->reason);
    } else if (!event->is_course && (event->kind == EVENT_ADDED || event->kind == EVENT_UPDATED)) {
        buffer_format(memory, &line, " (from the cache)");
    }
    return text_printable(memory, line.bytes);
}

const char *counted(arena *memory, size_t count, const char *noun) {
    return text_format(memory, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

void stored_problem_print(const ledger_diagnostic *problem, bool is_strict) {
    /* A code of another release's is unknown here, until the next build replaces it. */
    diagnostic shown = {
        CODE_WRONG_VERSION, problem->file, {problem->line, problem->column}, problem->message};
    diagnostic_code_find(problem->code, &shown.code);
    diagnostic_print(stderr, &shown,
                     is_strict ? SEVERITY_ERROR : diagnostic_code_severity(shown.code));
}

void report_problems_print(const sync_report *report, bool is_strict) {
    for (size_t i = 0; i < report->problem_count; i++) {
        stored_problem_print(&report->problems[i], is_strict);
    }
    if (report->unlisted_warnings > 0) {
        fprintf(stderr,
                "stagedb: warnings of unchanged stages: %zu, which `stagedb status` lists\n",
                report->unlisted_warnings);
    }
}

void notice_print(const char *message) {
    arena scratch = {0};
    fprintf(stderr, "stagedb: %s\n", text_printable(&scratch, message));
    arena_release(&scratch);
}

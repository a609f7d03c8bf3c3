/* Keeping an HTML report fresh. */
#include "daemon/watch/reporter.h"

#include "base/program/diagnostic.h"
#include "base/program/path.h"

static const double LONGEST_REPORT_SECONDS = 600;
static const double LONGEST_STOP_SECONDS = 2;

static void collect(reporter *page) {
    if (page->is_running && child_collect(&page->memory, &page->process)) {
        if (page->process.exit_status != 0) {
            fprintf(stderr, "%s\n", text_printable(&page->memory, page->process.last_words));
        }
        page->is_running = false;
        arena_release(&page->memory);
    }
}

static void start(reporter *page) {
    const char *words[] = {"-C", page->folder, "--store", page->store, "report", "-o", page->file};
    arena scratch = {0};
    const child_options options = {
        .program = path_of_sibling_program(&scratch, "stagedb"),
        .arguments = words,
        .argument_count = COUNT_OF(words),
        .seconds = LONGEST_REPORT_SECONDS,
    };
    stagedb_error error;
    page->is_outdated = false;
    page->is_running = child_start(&options, &page->process, &error) == STAGEDB_OK;
    if (!page->is_running) {
        error_print(stderr, &error);
    }
    arena_release(&scratch);
}

void reporter_update(reporter *page) {
    collect(page);
    if (page->file != NULL && page->is_outdated && !page->is_running) {
        start(page);
    }
}

void reporter_stop(reporter *page) {
    child_stop(&page->process, LONGEST_STOP_SECONDS);
    arena_release(&page->memory);
}

/* stagedb report */
#include "base/program/file.h"
#include "cli/catalog.h"
#include "cli/query_options.h"
#include "web/report/page.h"

enum {
    MEGABYTE = 1000 * 1000,
    DEFAULT_PICTURE_BUDGET = 40, /* about two thousand thumbnails */
};

static stagedb_status gather(const invocation *call, report *found, stagedb_error *error) {
    stagedb_catalog *catalog = NULL;
    stagedb_status status = command_open_catalog(call, &catalog, error);
    if (status == STAGEDB_OK) {
        const char *language = option_text(call, "language", NULL);
        status = report_gather(call->memory, catalog, language, found, error);
    }
    stagedb_catalog_close(catalog);
    return status;
}

static exit_status run_report(const invocation *call) {
    stagedb_error error;
    report found = {0};
    stagedb_status status = gather(call, &found, &error);
    if (status == STAGEDB_OK) {
        size_t megabytes = (size_t)option_integer(call, "picture-budget", DEFAULT_PICTURE_BUDGET);
        buffer html = report_page(call->memory, command_title(call), &found, megabytes * MEGABYTE);
        status = file_replace(option_text(call, "output", NULL), html.bytes, html.size, &error);
    }
    stagedb_list_destroy(found.entries);
    return command_finish(status, &error);
}

static const option options[] = {
    {"output", OPTION_PATH, "FILE", "the HTML file to write", .letter = 'o', .is_required = true,
     .writes = OUTPUT_REPORT},
    LANGUAGE_OPTION,
    {"picture-budget", OPTION_INTEGER, "MB",
     "embed this much of pictures, and link to the rest; the default is 40", .minimum = 0,
     .maximum = 4000},
};

const command report_command = {
    .name = "report",
    .summary = "write a web page of every stage's picture, metadata and problems",
    .description = "The page is one file with a search box, and failures come first. It shows the "
                   "store as the last build left it, and the exit status is 0 even if stages have "
                   "failed. 'stagedb watch --report FILE' keeps it fresh.",
    .options = OPTIONS(options),
    .run = run_report,
};

/* stagedb verify */
#include "base/error.h"
#include "base/program/path.h"
#include "cli/building.h"
#include "cli/catalog.h"
#include "daemon/pipeline/audit.h"
#include "daemon/pipeline/wording.h"
#include "models/stage.h"

static const option options[] = {JOBS_OPTION};

static void print_findings(const invocation *call, json_t *summary, const sync_report *report) {
    if (!call->json) {
        printf("checked %s and the catalog: %zu damaged\n",
               counted(call->memory, report->checked, "file"),
               report->damaged + report->catalog_was_damaged);
        json_decref(summary);
        return;
    }
    json_object_set_new(summary, "checked", json_integer((json_int_t)report->checked));
    json_object_set_new(summary, "damaged", json_integer((json_int_t)report->damaged));
    json_object_set_new(summary, "catalog_was_damaged", json_boolean(report->catalog_was_damaged));
    json_print(summary);
}

static void inspect_files(const invocation *call, database *db, sync_report *report) {
    map seen = {0};
    store_file use;
    for (cursor rows = store_files_scan(db, NULL); cursor_next(&rows, &use);) {
        const char *path = path_join(call->memory, call->store, use.file);
        if (map_put(call->memory, &seen, path, NULL) && !audit_file_is_whole(path)) {
            stagedb_error error;
            error_fill(&error, STAGEDB_ERROR_DAMAGED, path,
                       "this file of '%s' is missing or damaged", use.stage);
            error_print(stderr, &error);
            report->damaged++;
        }
    }
    report->checked = seen.entries.count;
}

/* Without the stage folder there is nothing to repair from, so this only reads. */
static exit_status inspect(const invocation *call) {
    database *db = NULL;
    sync_report report = {0};
    stagedb_error error;
    stagedb_status status = command_open_database(call, &db, &error);
    if (status == STAGEDB_OK) {
        database_verify(db);
        inspect_files(call, db, &report);
        status = database_check(db, &error);
    }
    database_close(db);
    if (status != STAGEDB_OK) {
        return command_failed(&error);
    }
    print_findings(call, json_object(), &report);
    return report.damaged > 0 ? EXIT_FAILED : EXIT_DONE;
}

static exit_status run_verify(const invocation *call) {
    if (call->names_store_alone) {
        return inspect(call);
    }
    build_run run = {.call = call, .is_audit = true};
    if (!build_run_sync(&run)) {
        return EXIT_FAILED;
    }
    build_run_print(&run);
    print_findings(call, build_run_json(&run), &run.report);
    return build_run_status(&run);
}

const command verify_command = {
    .name = "verify",
    .summary = "check every byte of the store, and repair it",
    .description =
        "Hashes every file of the store and of the stages, checks the catalog, and "
        "builds again whatever is wrong. The exit status is that of a build. With --store and no "
        "-C, as for a pack, it repairs nothing, and exits with 1 on any damage.",
    .options = OPTIONS(options),
    .run = run_verify,
};

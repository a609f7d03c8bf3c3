/* stagedb verify */
#include "cli/building.h"
#include "daemon/pipeline/wording.h"

static const option options[] = {JOBS_OPTION};

static exit_status run_verify(const invocation *call) {
    build_run run = {.call = call, .is_audit = true};
    if (!build_run_sync(&run)) {
        return EXIT_FAILED;
    }
    const sync_report *report = &run.report;
    build_run_print(&run);
    if (call->json) {
        json_t *summary = build_run_json(&run);
        json_object_set_new(summary, "checked", json_integer((json_int_t)report->checked));
        json_object_set_new(summary, "damaged", json_integer((json_int_t)report->damaged));
        json_object_set_new(summary, "catalog_was_damaged",
                            json_boolean(report->catalog_was_damaged));
        json_print(summary);
    } else {
        printf("checked %s and the catalog: %zu damaged\n",
               counted(call->memory, report->checked, "file"),
               report->damaged + report->catalog_was_damaged);
    }
    return build_run_status(&run);
}

const command verify_command = {
    .name = "verify",
    .summary = "check every byte of the store, and repair it",
    .description = "Hashes every file of the store and of the stages, checks the catalog, and "
                   "builds again whatever is wrong. The exit status is that of a build.",
    .options = OPTIONS(options),
    .run = run_verify,
};

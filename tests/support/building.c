/* Building the folder "stages" with the real executable. */
#include "tests/support/building.h"

#include <unistd.h>

#include <stagedb/catalog.h>
#include <stagedb/collision.h>
#include <stagedb/pose.h>

#include "base/frame.h"
#include "tests/support/catalog_fixture.h"

build_result build_stages(arena *memory) {
    static const char *const names[] = {"imported", "reused", "unchanged", "removed", "failed"};
    run_result result = run(memory, "stagedb build stages --json");
    if (result.output[0] == '\0') {
        give_up("the build gave no summary: %s", result.errors);
    }
    const json_t *summary = parse_json(result.output);
    buffer counts = {0};
    buffer_append(memory, &counts, "", 0);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        int count = (int)json_integer_value(json_object_get(summary, names[i]));
        if (count > 0) {
            buffer_format(memory, &counts, "%s%d %s", counts.size > 0 ? " " : "", count, names[i]);
        }
    }
    return (build_result){result.status, result.errors, counts.bytes};
}

const char *build_expecting(arena *memory, const char *counts) {
    build_result result = build_stages(memory);
    int status = strstr(counts, "failed") != NULL ? 1 : 0;
    if (!text_equal(result.counts, counts) || result.status != status) {
        give_up("the build gave '%s' and status %d, not '%s': %s", result.counts, result.status,
                counts, result.errors);
    }
    return result.errors;
}

const char *stages_in(arena *memory, const char *store) {
    stagedb_catalog *catalog = open_catalog(store);
    stagedb_list *entries = select_entries(catalog, NULL);
    buffer text = {0};
    buffer_append(memory, &text, "", 0);
    for (size_t i = 0; i < stagedb_list_count(entries); i++) {
        const stagedb_entry *entry = stagedb_list_entry(entries, i);
        buffer_format(memory, &text, "%s%s=%s%s", i > 0 ? " " : "", entry->id, entry->path,
                      entry->is_stale ? "(stale)" : "");
    }
    stagedb_list_destroy(entries);
    stagedb_catalog_close(catalog);
    return text.bytes;
}

float floor_height(const char *store, const char *id) {
    stagedb_catalog *catalog = open_catalog(store);
    stagedb_stage *stage = NULL;
    stagedb_pose *pose = NULL;
    stagedb_error error;
    require_ok(stagedb_catalog_open_stage(catalog, id, NULL, &stage, &error), &error);
    require_ok(stagedb_stage_verify(stage, &error), &error);
    require_ok(stagedb_pose_create(stage, NULL, &pose, &error), &error);
    const frame_description *frame = frame_describe(stagedb_stage_describe(stage)->frame);
    stagedb_hit hit;
    vec3 high_up = vec3_scale(frame->up, 100 * frame->units_per_metre);
    if (!stagedb_cast_ray(pose, high_up, vec3_scale(frame->up, -1), NULL, &hit)) {
        give_up("the ray misses the stage '%s'", id);
    }
    stagedb_pose_destroy(pose);
    stagedb_stage_close(stage);
    stagedb_catalog_close(catalog);
    /* To the millimetre, so that tests can compare it exactly. */
    return roundf(vec3_dot(hit.position, frame->up) / frame->units_per_metre * 1000) / 1000;
}

void install_wrapped_importer(arena *memory, const char *prelude) {
    write_text(
        "tools/stagedb-import",
        text_format(memory,
                    "#!/bin/sh\n"
                    "real=\"$STAGEDB_BUILD/stagedb-import\"\n"
                    "[ \"$1\" = --version ] && exec \"$real\" --version\n"
                    "request=request.$$\n"
                    "while dd bs=64k count=1 of=$request status=none && [ -s $request ]; do\n"
                    "    %s\n"
                    "    \"$real\" < $request || exit\n"
                    "done\n",
                    prelude));
    run_ok(memory, "chmod +x tools/stagedb-import; "
                   "cp \"$STAGEDB_BUILD/stagedb\" \"$STAGEDB_BUILD/stagedbd\" tools");
}

const char *without_privileges(void) {
    return geteuid() == 0 ? "setpriv --bounding-set -all --inh-caps -all" : "";
}

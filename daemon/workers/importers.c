/* The importer's processes. */
#include "daemon/workers/importers.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/program/file.h"
#include "base/program/path.h"
#include "base/program/stamp.h"

#define IMPORTER_NAME "stagedb-import"

/* Page faults were a fifth of an import, which starts with no memory and frees many large arrays.
 * So its heap grows by huge pages, and keeps what is freed. glibc reads this only at the start. */
#define IMPORTER_MALLOC_SETTINGS                                                                   \
    "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x800000:"                         \
    "glibc.malloc.mmap_threshold=0x800000:glibc.malloc.trim_threshold=0x2000000"

stagedb_status importers_ask_version(importers *pool, arena *memory, stagedb_error *error) {
    const char *program = path_of_sibling_program(memory, IMPORTER_NAME);
    /* Upgrading any library, assimp among them, rewrites the loader's cache. */
    int64_t stamp = stamp_of_path(program) ^ stamp_of_path("/etc/ld.so.cache");
    if (stamp == pool->program_stamp && pool->version.text[0] != '\0') {
        return STAGEDB_OK;
    }
    pool->program_stamp = stamp;
    pool->version = (content_hash){0};
    const child_options options = {.program = program,
                                   .arguments = (const char *[]){"--version"},
                                   .argument_count = 1,
                                   .seconds = 60};
    return child_start(&options, &pool->question, error);
}

stagedb_status importers_hear_version(importers *pool, arena *memory, stagedb_error *error) {
    child *question = &pool->question;
    if (question->id == 0) {
        return STAGEDB_OK;
    }
    while (!child_collect(memory, question)) {
        children_wait(&question, 1, 1);
    }
    if (question->exit_status != 0) {
        return ERROR_SET(error, STAGEDB_ERROR_IO, IMPORTER_NAME, "it does not start: %s",
                         question->last_words);
    }
    pool->version = hash_content(question->output.bytes, question->output.size);
    return STAGEDB_OK;
}

static stagedb_status start_importer(const importers *pool, arena *memory, bool with_blender,
                                     child *process, stagedb_error *error) {
    const child_options options = {
        .program = path_of_sibling_program(memory, IMPORTER_NAME),
        .arguments = (const char *[]){"--blender", pool->blender.program},
        .argument_count = with_blender ? 2 : 0,
        .variable = IMPORTER_MALLOC_SETTINGS,
    };
    return child_start(&options, process, error);
}

static int64_t stamp_of_programs(const importers *pool, bool with_blender) {
    return pool->program_stamp ^ (with_blender ? pool->blender.stamp : 0);
}

static void end_warm(importer_kind *kind) {
    child_stop(&kind->warm, 0);
    kind->warm = (child){0};
}

/* Whether the warm one is alive, and runs the programs that a new one would. Ends it if not. */
static bool check_warm(importers *pool, arena *memory, bool with_blender) {
    importer_kind *kind = &pool->kinds[with_blender];
    kind->warm.deadline = INFINITY;
    if (kind->warm.id != 0 && (kind->warm_stamp != stamp_of_programs(pool, with_blender) ||
                               child_collect(memory, &kind->warm))) {
        end_warm(kind);
    }
    return kind->warm.id != 0;
}

stagedb_status importers_take(importers *pool, arena *memory, bool with_blender, double seconds,
                              child **process, stagedb_error *error) {
    importer_kind *kind = &pool->kinds[with_blender];
    if (kind->idle.count > 0) {
        *process = kind->idle.items[--kind->idle.count];
        return STAGEDB_OK;
    }
    stagedb_status status = STAGEDB_OK;
    *process = ARENA_NEW(memory, child, 1);
    if (check_warm(pool, memory, with_blender)) {
        **process = kind->warm;
        kind->warm = (child){0};
    } else {
        status = start_importer(pool, memory, with_blender, *process, error);
    }
    (*process)->seconds = seconds;
    return status;
}

void importers_give_back(importers *pool, arena *memory, bool with_blender, child *process) {
    ARRAY_PUSH(memory, &pool->kinds[with_blender].idle, process);
}

/* Starting one takes longer than all the rest of the way from a save to the game. */
static void keep_one_warm(importers *pool, bool with_blender) {
    arena scratch = {0};
    importer_kind *kind = &pool->kinds[with_blender];
    bool is_wanted =
        pool->stays_warm &&
        (!with_blender || (pool->blender.is_used && blender_is_usable(&pool->blender)));
    /* One that has just answered is ready, which one that stood in for it may not be yet. */
    if (!is_wanted || kind->idle.count > 0) {
        end_warm(kind);
    }
    child *process = NULL;
    if (is_wanted && !check_warm(pool, &scratch, with_blender) &&
        importers_take(pool, &scratch, with_blender, 0, &process, NULL) == STAGEDB_OK) {
        kind->warm = *process;
        kind->warm.unsent = kind->warm.output = (buffer){0};
        kind->warm_stamp = stamp_of_programs(pool, with_blender);
    }
    arena_release(&scratch);
}

static void dismiss_kind(importers *pool, bool with_blender) {
    const double seconds_to_end = 1;
    importer_kind *kind = &pool->kinds[with_blender];
    keep_one_warm(pool, with_blender);
    for (size_t i = 0; i < kind->idle.count; i++) {
        child_stop(kind->idle.items[i], seconds_to_end);
    }
    memset(&kind->idle, 0, sizeof kind->idle);
}

void importers_dismiss(importers *pool) {
    child_stop(&pool->question, 0);
    pool->question = (child){0};
    dismiss_kind(pool, false);
    dismiss_kind(pool, true);
    for (size_t i = 0; i < pool->spare_folders.count; i++) {
        rmdir(pool->spare_folders.items[i]);
    }
    pool->spare_folders = (text_list){0};
}

void importers_park(importers *pool, parked_import import) {
    import.folder = text_copy(&pool->parking, import.folder);
    ARRAY_PUSH(&pool->parking, &pool->parked, import);
}

bool importers_unpark(importers *pool, content_hash conditions, parked_import *import) {
    for (size_t i = 0; i < pool->parked.count; i++) {
        parked_import *parked = &pool->parked.items[i];
        /* Another writer may have had the lock meanwhile, and cleared the folder away. */
        if (parked->folder != NULL && text_equal(parked->conditions.text, conditions.text) &&
            access(parked->folder, F_OK) == 0) {
            *import = *parked;
            parked->folder = NULL;
            return true;
        }
    }
    return false;
}

void importers_clear_parked(importers *pool) {
    for (size_t i = 0; i < pool->parked.count; i++) {
        parked_import *parked = &pool->parked.items[i];
        if (parked->folder != NULL) {
            child_stop(&parked->process, 0);
            folder_remove(parked->folder, NULL);
        }
    }
    arena_release(&pool->parking);
    pool->parked.items = NULL;
    pool->parked.count = pool->parked.capacity = 0;
}

void importers_close(importers *pool) {
    importers_clear_parked(pool);
    end_warm(&pool->kinds[false]);
    end_warm(&pool->kinds[true]);
}

/* Writes the stage that the script fuzzer plays on. Its seeds are in seeds/script/. */
#include <stdlib.h>

#include "tests/support/rolling.h"
#include "tests/support/scratch.h"

int main(void) {
    const char *stage_path = getenv("STAGEDB_FUZZ_STAGE");
    if (stage_path == NULL) {
        give_up("usage: STAGEDB_FUZZ_STAGE=FILE script_seeds");
    }
    arena memory = {0};
    blob stage = write_scene(build_workshop(&memory, ""));
    write_bytes(stage_path, stage.bytes, stage.size);
    arena_release(&memory);
    return 0;
}

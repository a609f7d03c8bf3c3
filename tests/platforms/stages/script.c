/* The workshop, with script.lua. */
#include "tests/platforms/platform.h"
#include "tests/support/rolling.h"
#include "tests/support/scratch.h"

stage_maker script_stage;

scene *script_stage(arena *memory) {
    scene *source =
        build_workshop(memory, read_bytes(memory, "tests/platforms/stages/script.lua").bytes);
    source->script.space = STAGEDB_FRAME_UNITY;
    return source;
}

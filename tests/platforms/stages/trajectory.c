/* All that a ball can meet. */
#include "tests/platforms/platform.h"
#include "tests/support/rolling.h"

stage_maker trajectory_stage;

scene *trajectory_stage(arena *memory) {
    return build_playground(memory);
}

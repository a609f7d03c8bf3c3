/* write_stages FOLDER: writes NAME.blob there for each file of stages/. */
#include "tests/platforms/platform.h"
#include "tests/support/scene_builder.h"
#include "tests/support/scratch.h"

#define PLATFORM_CHECK(name) stage_maker name##_stage;
#include "platform_checks.def"
#undef PLATFORM_CHECK

static void write_stage(const char *folder, const char *name, stage_maker *make) {
    arena memory = {0};
    blob written = write_scene(make(&memory));
    write_bytes(text_format(&memory, "%s/%s.blob", folder, name), written.bytes, written.size);
    arena_release(&memory);
}

int main(int count, char **arguments) {
    if (count != 2) {
        give_up("usage: write_stages FOLDER");
    }
#define PLATFORM_CHECK(name) write_stage(arguments[1], #name, name##_stage);
#include "platform_checks.def"
    return 0;
}

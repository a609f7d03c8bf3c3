/* Writes the binary FBX file that the model fuzzer starts from. */
#include "base/program/path.h"
#include "tests/support/fbx_writer.h"
#include "tests/support/scratch.h"

int main(int count, char **words) {
    if (count != 2) {
        give_up("usage: model_seeds FOLDER");
    }
    arena memory = {0};
    FBX_WRITE(path_join(&memory, words[1], "binary"),
              {"Arm", FBX_KEYS({.time = 0}, {1, .rotation.z = 9}), .interpolation = FBX_EASED},
              {"Car", "Arm", .mesh = fbx_grid(&memory, 1, 1, 0), FBX_MATERIALS({.name = "Paint"}),
               FBX_PROPERTIES(TEXT_PROPERTY("role", "goal"))});
    arena_release(&memory);
    return 0;
}

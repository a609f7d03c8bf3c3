/* Each awkward mesh in each awkward pose, and a level that turns and grows. */
#include "tests/platforms/platform.h"
#include "tests/support/awkward_scene.h"

stage_maker collision_stage;

scene *collision_stage(arena *memory) {
    scene *source = build_scene(memory);
    random_source random = {1};
    for (int kind = 0; kind < MESH_KIND_COUNT; kind++) {
        build_awkward_objects(source, build_awkward_mesh(source, (mesh_kind)kind, &random),
                              &random);
    }
    uint32_t level = build_level(source, 3000, 1);
    paint_triangles(source, level, 1000, 1000, build_material(source, "Ice", (vec3){0, 1, 1}));
    uint32_t moving = build_object(source, "Moving", level);
    build_key(source, moving, 0, (vec3){10, 0, 0});
    stagedb_key *end = build_key(source, moving, 3, (vec3){20, 5, -3});
    end->rotation = (stagedb_quaternion){0, 0.6F, 0, 0.8F};
    end->scale = (vec3){2, 1, 0.5F};
    return source;
}

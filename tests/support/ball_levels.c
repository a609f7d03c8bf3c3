/* Building a folder of levels, and finding places to start in them. */
#include "tests/support/ball_levels.h"

#include <stdlib.h>

#include <stagedb/catalog.h>
#include <stagedb/collision.h>
#include <stagedb/script.h>

#include "base/frame.h"
#include "tests/support/catalog_fixture.h"

enum {
    TRIES = 1000,
};

static ball_level open_level(arena *memory, stagedb_catalog *catalog, const char *id) {
    stagedb_stage_options options = STAGEDB_STAGE_OPTIONS_INIT;
    options.allocator = allocator_in_arena(memory);
    options.scripts = stagedb_script_lua();
    stagedb_stage *stage = NULL;
    stagedb_error error;
    require_ok(stagedb_catalog_open_stage(catalog, id, &options, &stage, &error), &error);
    ball_level level = {text_copy(memory, id), stage, 0};
    for (uint32_t i = 0; i < stagedb_stage_describe(stage)->object_count; i++) {
        const stagedb_object *object = stagedb_stage_object(stage, i);
        level.mover_count += object->is_animated && object->collision_mesh != STAGEDB_NONE;
    }
    return level;
}

ball_levels ball_levels_open(arena *memory) {
    const char *folder = getenv("STAGEDB_BALL_LEVELS");
    const char *scratch = scratch_folder_create(memory);
    const char *store = text_format(memory, "%s/store", scratch);
    run_ok(memory, "stagedb -C '%s' --store '%s' build",
           folder != NULL ? folder : source_path(memory, "examples/stages"), store);
    stagedb_catalog *catalog = open_catalog(store);
    stagedb_list *entries = select_entries(catalog, NULL);
    ball_levels levels = {0};
    for (size_t i = 0; i < stagedb_list_count(entries); i++) {
        ball_level level = open_level(memory, catalog, stagedb_list_entry(entries, i)->id);
        ARRAY_PUSH(memory, &levels, level);
    }
    stagedb_list_destroy(entries);
    stagedb_catalog_close(catalog);
    run_ok(memory, "rm -rf '%s'", scratch);
    return levels;
}

/* Lowers a sphere from above the level, so that it is inside no solid. */
static bool find_floor(const stagedb_pose *pose, float radius, random_source *random,
                       vec3 *center) {
    const stagedb_stage_info *info = stagedb_stage_describe(stagedb_pose_stage(pose));
    vec3 up = frame_describe(info->frame)->up;
    vec3 place;
    place.x = random_between(random, info->bounds.lower.x, info->bounds.upper.x);
    place.y = random_between(random, info->bounds.lower.y, info->bounds.upper.y);
    place.z = random_between(random, info->bounds.lower.z, info->bounds.upper.z);
    float height =
        vec3_dot(vec3_subtract(info->bounds.upper, info->bounds.lower), up) + 40 * radius;
    vec3 above = vec3_add_scaled(place, up, height), below = vec3_add_scaled(place, up, -height);
    stagedb_hit hit;
    if (!stagedb_cast_sphere(pose, above, below, radius * 1.01F, NULL, &hit)) {
        return false;
    }
    *center = vec3_lerp(above, below, hit.fraction);
    return hit.fraction > 0;
}

stagedb_ball_options ball_level_start(const stagedb_pose *pose, uint32_t run,
                                      random_source *random) {
    stagedb_ball_options options = STAGEDB_BALL_OPTIONS_INIT;
    stagedb_frame frame = stagedb_stage_describe(stagedb_pose_stage(pose))->frame;
    options.radius = frame_describe(frame)->units_per_metre / 4;
    for (int tries = 0; run % 2 == 1 && options.spawn == 0 && tries < TRIES; tries++) {
        options.spawn =
            find_floor(pose, options.radius, random, &options.position) ? STAGEDB_NONE : 0;
    }
    return options;
}

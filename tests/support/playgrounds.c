/* The stages that tests/support/rolling.h offers. Tests pin the hashes of runs on them. */
#include "base/transform.h"
#include "tests/support/level_builder.h"
#include "tests/support/rolling.h"

uint32_t build_block(scene *source, const char *name, vec3 center, vec3 size) {
    uint32_t object = build_object(source, name, build_box(source, size));
    source->objects.items[object].local = translation_by(center);
    return object;
}

uint32_t build_volume(scene *source, const char *name, stagedb_role role, vec3 center, vec3 size) {
    uint32_t object = build_block(source, name, center, size);
    source->objects.items[object].role = role;
    return object;
}

static void build_machines(scene *source) {
    uint32_t paddle = build_block(source, "Paddle", (vec3){0, 0, 0}, (vec3){22, 0.4F, 3});
    const stagedb_quaternion quarters[] = {
        {0, 0, 0, 1}, {0, 0, 1, 1}, {0, 0, 1, 0}, {0, 0, 1, -1}, {0, 0, 0, -1}};
    for (size_t i = 0; i < COUNT_OF(quarters); i++) {
        build_key(source, paddle, (float)i / 2, (vec3){12, 12, -0.5F})->rotation = quarters[i];
    }
    uint32_t gate =
        build_volume(source, "Gate", STAGEDB_ROLE_SENSOR, (vec3){8, 0, 0}, (vec3){4, 4, 4});
    source->objects.items[gate].parent = paddle;

    uint32_t ram = build_block(source, "Ram", (vec3){0, 0, 0}, (vec3){1, 12, 6});
    build_key(source, ram, 0, (vec3){0, 8, 5});
    build_key(source, ram, 0.4F, (vec3){20, 8, 5});
    build_key(source, ram, 1.5F, (vec3){20, 8, 5})->scale = (vec3){2, 0.5F, 1};
}

scene *build_playground(arena *memory) {
    scene *source = build_scene(memory);
    uint32_t level = build_level(source, 1000, 7);
    build_object(source, "Level", level);
    build_machines(source);
    uint32_t warped = build_object(source, "Warped", level);
    source->objects.items[warped].local = transform_from_columns(
        (vec3){-0.5F, 0, 0.1F}, (vec3){0.2F, 0.6F, 0}, (vec3){0, 0, 0.3F}, (vec3){16, 2, -3});
    uint32_t bumper = build_block(source, "Bumper", (vec3){20, 20, -2}, (vec3){7, 7, 1});
    source->objects.items[bumper].bumper = 9;
    random_source random = {3};
    for (int gem = 0; gem < 20; gem++) {
        vec3 place = vec3_add(random_point(&random, 10), (vec3){12, 12, 4});
        build_volume(source, "Gem", STAGEDB_ROLE_COLLECTABLE, place, (vec3){2, 2, 2});
    }
    for (int side = -1; side <= 1; side += 2) {
        float out = 15 * (float)side;
        build_block(source, "Wall", (vec3){12 + out, 12, 11}, (vec3){2, 32, 32});
        build_block(source, "Wall", (vec3){12, 12 + out, 11}, (vec3){32, 2, 32});
        build_block(source, "Wall", (vec3){12, 12, 12 + out}, (vec3){32, 32, 2});
    }
    uint32_t spawn = build_object(source, "Spawn", STAGEDB_NONE);
    source->objects.items[spawn].role = STAGEDB_ROLE_SPAWN;
    source->objects.items[spawn].local = translation_by((vec3){11, 10, 12});
    return source;
}

static void add_random_action(scene *source, random_source *random, stagedb_action row,
                              uint32_t first_machine) {
    const uint32_t machine_count = 5;
    row.signal = row.kind == STAGEDB_ACTION_SIGNAL ? "ding" : "";
    row.target = first_machine + random_below(random, machine_count);
    row.delay = random_below(random, 3) * 0.25;
    if (row.kind == STAGEDB_ACTION_TELEPORT) {
        row.target = row.object + 1;
    } else if (row.kind > STAGEDB_ACTION_TELEPORT) {
        row.target = STAGEDB_NONE;
        row.vector = random_point(random, 6);
        row.amount = random_below(random, 9);
    }
    ARRAY_PUSH(source->memory, &source->actions, row);
}

static void build_zones(scene *source) {
    const uint32_t zone_count = 40, kind_count = STAGEDB_ACTION_SIGNAL + 1;
    random_source random = {5};
    for (uint32_t i = 0; i < zone_count; i++) {
        vec3 place = vec3_add(random_point(&random, 9), (vec3){12, 12, 6});
        uint32_t zone = build_volume(source, "Zone", STAGEDB_ROLE_SENSOR, place, (vec3){5, 5, 7});
        source->objects.items[zone].force = random_point(&random, 9);
        source->objects.items[zone].needs_score = (int32_t)(i % 3 * 4);
        for (uint32_t row = 0; row < 4 && i + 1 < zone_count; row++) {
            stagedb_action action = {.object = zone, .trigger = row / 2};
            action.kind = (4 * i + row) % kind_count;
            add_random_action(source, &random, action, 1);
        }
    }
}

scene *build_funfair(arena *memory) {
    scene *source = build_playground(memory);
    source->time_limit = 1000;
    source->ball = (stagedb_ball_traits){0.4F, 1, 0.75F, .top_speed = 9, .drag = 0.1F, 35, 6};
    uint32_t ice = build_material(source, "Ice", (vec3){1, 1, 1});
    paint_triangles(source, source->objects.items[0].mesh, 0, 400, ice);
    ARRAY_PUSH(memory, &source->surfaces, (blob_value){ice, OBJECT_VALUE_friction, {{0.125}}});
    ARRAY_PUSH(memory, &source->surfaces, (blob_value){ice, OBJECT_VALUE_grip, {{0.25}}});
    for (uint32_t i = 0; i < source->objects.count; i++) {
        scene_object *object = &source->objects.items[i];
        object->motion = (stagedb_motion){0.75 * (i % 4), 0.25 * (i % 3), i != 2};
        object->rolling_resistance = 0.0625F * (float)(i % 3 == 0);
        object->conveyor = (vec3){(float)(i % 2), 0, 0};
        if (object->bumper > 0) {
            ARRAY_PUSH(
                memory, &source->actions,
                (stagedb_action){i, STAGEDB_ON_HIT, STAGEDB_ACTION_REVERSE, 1, .signal = ""});
        }
    }
    build_zones(source);
    return source;
}

static void build_arm(scene *source) {
    uint32_t arm = build_object(source, "Arm", STAGEDB_NONE);
    source->objects.items[arm].local = transform_from_columns((vec3){0, 2, 0}, (vec3){-2, 0, 0},
                                                              (vec3){0, 0, 2}, (vec3){-8, 0, 4});
    uint32_t hand = build_block(source, "Hand", (vec3){1, 0, 0}, (vec3){1, 1, 1});
    source->objects.items[hand].parent = arm;
}

scene *build_workshop(arena *memory, const char *script) {
    scene *source = build_scene(memory);
    source->script = (stagedb_script){"workshop.lua", script, STAGEDB_FRAME_BLENDER};
    source->time_limit = 60;
    build_block(source, "Floor", (vec3){0, 0, -1}, (vec3){400, 400, 2});
    build_volume(source, "Gate", STAGEDB_ROLE_SENSOR, (vec3){2, 0, 1}, (vec3){0.2F, 4, 2});
    build_volume(source, "Gem", STAGEDB_ROLE_COLLECTABLE, (vec3){4, 0, 1}, (vec3){0.2F, 4, 2});
    build_block(source, "Door", (vec3){6, 0, 1}, (vec3){1, 4, 2});
    uint32_t lift = build_block(source, "Lift", (vec3){0, 8, 0}, (vec3){4, 4, 1});
    build_key(source, lift, 0, (vec3){0, 8, 0});
    build_key(source, lift, 10, (vec3){0, 8, 10});
    uint32_t crate = build_block(source, "Crate", (vec3){0, -8, 1}, (vec3){2, 2, 2});
    build_box_part(source, crate, (stagedb_box){{-1, -1, -1}, {1, 1, 0}}, true);
    build_box_part(source, crate, (stagedb_box){{-1, -1, 0}, {1, 1, 1}}, true);
    build_arm(source);
    build_object(source, "Twin", STAGEDB_NONE);
    build_object(source, "Twin", STAGEDB_NONE);
    uint32_t exit = build_object(source, "Exit", STAGEDB_NONE);
    source->objects.items[exit].local = translation_by((vec3){-20, 20, 3});
    uint32_t spawn = build_object(source, "Spawn", STAGEDB_NONE);
    source->objects.items[spawn].role = STAGEDB_ROLE_SPAWN;
    return source;
}

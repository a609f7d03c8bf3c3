/* The gameplay hash. It is taken from an open stage, so that it covers what the game gets.
 * Whatever varies in length follows its length, so no two stages feed it the same bytes. */
#include "importer/blob/gameplay_hash.h"

#include <string.h>

#include <sodium.h>

#include "runtime/blob/stage.h"

/* Changing what is hashed, or how, orphans every leaderboard and replay. */
static const char HASH_VERSION[] = "stagedb gameplay 1";

enum {
    TRIANGLES_AT_ONCE = 256,
};

typedef crypto_generichash_blake2b_state hasher;

typedef struct digest {
    unsigned char bytes[BLOB_GAMEPLAY_HASH_SIZE];
} digest;

static void hasher_start(hasher *state) {
    crypto_generichash_blake2b_init(state, NULL, 0, BLOB_GAMEPLAY_HASH_SIZE);
}

static digest hasher_finish(hasher *state) {
    digest result;
    crypto_generichash_blake2b_final(state, result.bytes, sizeof result.bytes);
    return result;
}

static void add_bytes(hasher *state, const void *bytes, size_t size) {
    crypto_generichash_blake2b_update(state, bytes, size);
}

static void add_number(hasher *state, uint32_t number) {
    add_bytes(state, &number, sizeof number);
}

static void add_text(hasher *state, const char *text) {
    add_number(state, (uint32_t)strlen(text));
    add_bytes(state, text, strlen(text));
}

/* The corners of each triangle, by id. */
static digest collider_digest(const collider *mesh) {
    hasher state;
    hasher_start(&state);
    stagedb_vec3 corners[TRIANGLES_AT_ONCE][3];
    size_t waiting = 0;
    for (uint32_t id = 0; id < mesh->triangle_count; id++) {
        stagedb_triangle triangle = {0};
        collider_triangle(mesh, id, &triangle);
        memcpy(corners[waiting++], triangle.corners, sizeof triangle.corners);
        if (waiting == TRIANGLES_AT_ONCE || id + 1 == mesh->triangle_count) {
            add_bytes(&state, corners, waiting * sizeof corners[0]);
            waiting = 0;
        }
    }
    return hasher_finish(&state);
}

/* Where an object that has keys rests only tells which frame was showing at the export. */
static void add_motion(hasher *state, const stagedb_object *object) {
    add_number(state, object->key_count);
    if (object->key_count == 0) {
        add_bytes(state, &object->local, sizeof object->local);
    } else {
        add_number(state, object->loop);
        add_bytes(state, object->keys, object->key_count * sizeof *object->keys);
    }
}

/* A usual value adds nothing, so a new option changes no hash until a stage uses it. The mark sets
 * these apart from the 0 or 1 that follows them. */
static void add_further_values(hasher *state, const stagedb_object *object) {
    const uint32_t mark = 2;
    for (uint32_t value = BLOB_OBJECT_VALUES; value < OBJECT_VALUE_COUNT; value++) {
        value_numbers numbers = object_get_value(object, value);
        if (!value_is_usual(value, numbers)) {
            add_number(state, mark + value);
            add_bytes(state, &numbers, sizeof numbers);
        }
    }
}

static void add_behaviour(hasher *state, const stagedb_object *object) {
    const float surface[] = {object->friction, object->restitution, object->bumper};
    add_number(state, object->role);
    add_text(state, object->role == STAGEDB_ROLE_CUSTOM ? object->role_name : "");
    add_number(state, object->is_fragment);
    add_number(state, object->layers);
    add_number(state, object->senses);
    add_number(state, (uint32_t)object->points);
    add_bytes(state, surface, sizeof surface);
}

static void add_object(hasher *state, const stage_object *object, const digest *colliders) {
    add_motion(state, &object->record);
    add_further_values(state, &object->record);
    add_number(state, object_takes_part(object));
    if (object_takes_part(object)) {
        add_behaviour(state, &object->record);
    }
    add_number(state, object->collider != NULL);
    if (object->collider != NULL) {
        add_number(state, object->record.collider);
        add_bytes(state, &colliders[object->record.collision_mesh], sizeof *colliders);
    }
}

/* A script can ask any object for its name and its place, and moves it from where it rests. */
static void add_script(hasher *state, const stagedb_stage *stage) {
    add_text(state, "script");
    add_text(state, stage->info.script.source);
    add_number(state, stage->info.script.space);
    for (uint32_t i = 0; i < stage->object_count; i++) {
        const stagedb_object *object = &stage->objects[i].record;
        add_text(state, object->name);
        add_bytes(state, &object->local, sizeof object->local);
    }
}

static uint32_t rank_of(const stagedb_stage *stage, uint32_t object) {
    return object != STAGEDB_NONE ? stage->objects[object].rank : STAGEDB_NONE;
}

/* What a material adds to a triangle, and not which material does. */
static void add_surface(hasher *state, const stagedb_stage *stage, uint32_t material) {
    static const material_surface plain = {0};
    add_bytes(state, material < stage->info.material_count ? &stage->surfaces[material] : &plain,
              sizeof plain);
}

static digest surface_digest(const stagedb_stage *stage, const collider *mesh) {
    hasher state;
    hasher_start(&state);
    for (uint32_t id = 0; id < mesh->triangle_count; id++) {
        stagedb_triangle triangle = {0};
        collider_triangle(mesh, id, &triangle);
        add_surface(&state, stage, triangle.material);
    }
    return hasher_finish(&state);
}

static void add_surfaces(hasher *state, arena *scratch, const stagedb_stage *stage) {
    digest *surfaces = ARENA_NEW(scratch, digest, stage->info.mesh_count);
    for (uint32_t i = 0; i < stage->info.mesh_count; i++) {
        surfaces[i] = surface_digest(stage, &stage->colliders[i]);
    }
    for (uint32_t i = 0; i < stage->object_count; i++) {
        const stage_object *object = &stage->objects[i];
        if (object->collider != NULL && !object->record.is_sensor) {
            add_bytes(state, &surfaces[object->record.collision_mesh], sizeof *surfaces);
            add_surface(state, stage, object->hull_material);
        }
    }
}

static void add_action(hasher *state, const stagedb_stage *stage, const stagedb_action *action) {
    const double numbers[] = {action->amount, action->delay};
    add_number(state, rank_of(stage, action->object));
    add_number(state, action->trigger);
    add_number(state, action->kind);
    add_number(state, rank_of(stage, action->target));
    add_bytes(state, &action->vector, sizeof action->vector);
    add_bytes(state, numbers, sizeof numbers);
    add_text(state, action->signal);
}

/* Only a stage that has some of this adds any of it, so the others keep their hashes. */
static void add_mechanics(hasher *state, arena *scratch, const stagedb_stage *stage) {
    add_text(state, "mechanics");
    add_bytes(state, &stage->info.ball, sizeof stage->info.ball);
    for (uint32_t i = 0; i < stage->object_count; i++) {
        const stagedb_motion *motion = &stage->objects[i].record.motion;
        const double numbers[] = {motion->period, motion->phase, motion->playing};
        if (stage->objects[i].counts) {
            add_bytes(state, numbers, sizeof numbers);
        }
    }
    add_number(state, stage->info.action_count);
    for (uint32_t i = 0; i < stage->info.action_count; i++) {
        add_action(state, stage, &stage->actions[i]);
    }
    add_number(state, stage->surfaces != NULL);
    if (stage->surfaces != NULL) {
        add_surfaces(state, scratch, stage);
    }
}

void gameplay_hash_compute(arena *scratch, const stagedb_stage *stage,
                           unsigned char hash[BLOB_GAMEPLAY_HASH_SIZE]) {
    /* This only picks the processor's fastest BLAKE2b; where it fails, the plain one serves. */
    bool is_accelerated = sodium_init() >= 0;
    (void)is_accelerated;

    digest *colliders = ARENA_NEW(scratch, digest, stage->info.mesh_count);
    for (uint32_t i = 0; i < stage->info.mesh_count; i++) {
        colliders[i] = collider_digest(&stage->colliders[i]);
    }
    hasher state;
    hasher_start(&state);
    add_text(&state, HASH_VERSION);
    add_number(&state, stage->info.frame);
    add_bytes(&state, &stage->info.time_limit, sizeof stage->info.time_limit);

    for (uint32_t i = 0; i < stage->object_count; i++) {
        if (stage->objects[i].counts) {
            add_number(&state, rank_of(stage, stage->objects[i].record.parent));
            add_object(&state, &stage->objects[i], colliders);
        }
    }
    if (stage->info.script.source != NULL) {
        add_script(&state, stage);
    }
    if (stage->has_mechanics) {
        add_mechanics(&state, scratch, stage);
    }
    crypto_generichash_blake2b_final(&state, hash, BLOB_GAMEPLAY_HASH_SIZE);
}

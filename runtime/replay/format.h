/* A replay's file: a header, the stage's id, the inputs as holds, and a checksum of all that.
 * The second format adds extras after the header, buttons to each hold, and moves after those. It
 * is written only for a run that needs it. Numbers are little-endian, as in a blob.
 * docs/server/replays.md has the offsets. */
#ifndef RUNTIME_REPLAY_FORMAT_H
#define RUNTIME_REPLAY_FORMAT_H

#include <assert.h>

#include "runtime/ball/run/run.h"

#define REPLAY_MAGIC "SDBRPLAY"

enum {
    REPLAY_FORMAT_VERSION = 2,
    LONGEST_HOLD = UINT8_MAX,
};

/* Every version begins like this, and ends with the same checksum. */
typedef struct replay_signature {
    char magic[8];
    uint32_t format_version;
    uint32_t physics_version;
} replay_signature;

typedef struct replay_header {
    replay_signature signature;
    char gameplay_hash[64];
    uint32_t frame;
    uint32_t rate;
    uint32_t first_step;

    float radius, gravity, push;
    uint32_t layers;
    uint32_t spawn;
    stagedb_vec3 position, velocity;

    uint32_t step_count;
    uint32_t outcome;
    int64_t score;
    uint64_t state_hash;

    uint32_t id_length;
    uint32_t hold_count;
} replay_header;

typedef struct replay_extras {
    float top_speed, drag, tilt, jump;
    uint32_t move_count;
} replay_extras;

typedef struct replay_input {
    stagedb_input push;
    uint8_t buttons;
} replay_input;

/* They ascend by step, with at most one for each. */
typedef struct replay_move {
    uint32_t step;
    ball_move move;
} replay_move;

/* One input, kept up for some steps. */
typedef struct replay_hold {
    uint8_t step_count;
    replay_input input;
} replay_hold;

/* In the first format, a hold ends before its buttons. */
static inline size_t replay_hold_size(uint32_t format_version) {
    return format_version == 1 ? offsetof(replay_hold, input.buttons) : sizeof(replay_hold);
}

/* With the seed 0. */
typedef save_checksum replay_checksum;

static_assert(sizeof(replay_header) == 168, "the header has no padding");
static_assert(sizeof(replay_extras) == 20, "the extras have no padding");
static_assert(sizeof(replay_hold) == 4, "a hold has no padding");
static_assert(sizeof(replay_move) == 44, "a move has no padding");

#endif

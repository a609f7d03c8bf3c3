/* A replay into the bytes of its file. */
#include <string.h>

#include "base/hash.h"
#include "runtime/replay/format.h"
#include "runtime/replay/replay.h"

static replay_hold hold_at(const stagedb_replay *replay, uint32_t step) {
    replay_hold hold = {0, replay->inputs[step]};
    for (; step < replay->info.step_count && hold.step_count < LONGEST_HOLD; step++) {
        if (replay->inputs[step].x != hold.input.x || replay->inputs[step].y != hold.input.y) {
            break;
        }
        hold.step_count++;
    }
    return hold;
}

/* Gives their number. With a NULL `out` they are only counted. */
static uint32_t write_holds(const stagedb_replay *replay, replay_hold *out) {
    uint32_t count = 0;
    for (uint32_t step = 0; step < replay->info.step_count; count++) {
        replay_hold hold = hold_at(replay, step);
        if (out != NULL) {
            out[count] = hold;
        }
        step += hold.step_count;
    }
    return count;
}

static replay_header header_for(const stagedb_replay *replay) {
    const stagedb_replay_info *info = &replay->info;
    replay_header header = {
        .signature = {REPLAY_MAGIC, REPLAY_FORMAT_VERSION, info->physics_version},
        .frame = replay->frame,
        .rate = replay->simulation.rate,
        .first_step = info->first_step,
        .radius = replay->ball.radius,
        .gravity = replay->ball.gravity,
        .push = replay->ball.push,
        .layers = replay->ball.layers,
        .spawn = replay->ball.spawn,
        .position = replay->ball.position,
        .velocity = replay->ball.velocity,
        .step_count = info->step_count,
        .outcome = info->outcome,
        .score = info->score,
        .state_hash = info->state_hash,
        .id_length = (uint32_t)strlen(info->stage_id),
        .hold_count = write_holds(replay, NULL),
    };
    memcpy(header.gameplay_hash, info->gameplay_hash, sizeof header.gameplay_hash);
    return header;
}

size_t stagedb_replay_write(const stagedb_replay *replay, void *bytes, size_t capacity) {
    replay_header header = header_for(replay);
    size_t holds_at = sizeof header + header.id_length;
    size_t checksum_at = holds_at + header.hold_count * sizeof(replay_hold);
    size_t size = checksum_at + sizeof(replay_checksum);
    if (size <= capacity) {
        char *out = bytes;
        memcpy(out, &header, sizeof header);
        memcpy(out + sizeof header, replay->stage_id, header.id_length);
        write_holds(replay, (replay_hold *)(out + holds_at));
        replay_checksum checksum = hash_bytes(out, checksum_at, 0);
        memcpy(out + checksum_at, &checksum, sizeof checksum);
    }
    return size;
}

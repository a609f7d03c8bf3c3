/* A replay from the bytes of its file, and into them. Those may be a stranger's, and a checksum is
 * easily forged, so every field is checked too. */
#include <string.h>

#include "base/error.h"
#include "base/frame.h"
#include "runtime/ball/run/settings.h"
#include "runtime/replay/replay.h"

static stagedb_status damaged(const char *reason, stagedb_error *error) {
    return ERROR_SET(error, STAGEDB_ERROR_DAMAGED, NULL, "%s", reason);
}

static size_t id_offset(const replay_signature *signature) {
    return sizeof(replay_header) + (signature->format_version > 1 ? sizeof(replay_extras) : 0);
}

/* The checksum comes before the versions, so that damage to one is not taken for a new release. */
static stagedb_status check_envelope(const char *bytes, size_t size, stagedb_error *error) {
    replay_signature signature;
    if (size < sizeof signature + sizeof(replay_checksum) || size > STAGEDB_REPLAY_MOST_BYTES ||
        memcmp(bytes, REPLAY_MAGIC, sizeof signature.magic) != 0) {
        return damaged("this is not a replay", error);
    }
    memcpy(&signature, bytes, sizeof signature);
    if (!save_is_sealed(bytes, size, 0)) {
        return damaged("the replay's checksum is wrong: it was cut short or changed", error);
    }
    if (signature.format_version > REPLAY_FORMAT_VERSION ||
        signature.physics_version > STAGEDB_PHYSICS_VERSION) {
        return ERROR_SET(error, STAGEDB_ERROR_VERSION, NULL,
                         "the replay needs a newer stagedb: it has format %lu and physics %lu",
                         (unsigned long)signature.format_version,
                         (unsigned long)signature.physics_version);
    }
    if (signature.format_version == 0 || signature.physics_version == 0 ||
        size < id_offset(&signature) + sizeof(replay_checksum)) {
        return damaged("the replay's header is incomplete", error);
    }
    return STAGEDB_OK;
}

static bool is_hexadecimal(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if ((text[i] < '0' || text[i] > '9') && (text[i] < 'a' || text[i] > 'f')) {
            return false;
        }
    }
    return true;
}

static const char *header_fault(const replay_header *header, const replay_extras *extras,
                                const char *bytes, size_t size) {
    size_t id_at = id_offset(&header->signature);
    uint64_t stated_size =
        id_at + (uint64_t)header->id_length +
        (uint64_t)header->hold_count * replay_hold_size(header->signature.format_version) +
        (uint64_t)extras->move_count * sizeof(replay_move) + sizeof(replay_checksum);
    if (stated_size != size) {
        return "the replay's size is not the one that its header states";
    }
    if (header->id_length > LONGEST_STAGE_ID ||
        memchr(bytes + id_at, '\0', header->id_length) != NULL ||
        !is_hexadecimal(header->gameplay_hash, sizeof header->gameplay_hash)) {
        return "the replay's stage id or gameplay hash is malformed";
    }
    if (header->frame >= FRAME_COUNT || header->outcome > STAGEDB_OUTCOME_TIMEOUT) {
        return "the replay's frame or outcome is unknown";
    }
    if ((uint64_t)header->first_step + header->step_count > STAGEDB_REPLAY_MOST_STEPS) {
        return "the replay is longer than any can be";
    }
    return NULL;
}

static void take_header(stagedb_replay *replay, const replay_header *header,
                        const replay_extras *extras) {
    replay->frame = (stagedb_frame)header->frame;
    replay->simulation.rate = header->rate;
    replay->simulation.physics_version = header->signature.physics_version;
    replay->ball.radius = header->radius;
    replay->ball.gravity = header->gravity;
    replay->ball.push = header->push;
    replay->ball.layers = header->layers;
    replay->ball.spawn = header->spawn;
    replay->ball.position = header->position;
    replay->ball.velocity = header->velocity;
    replay->ball.top_speed = extras->top_speed;
    replay->ball.drag = extras->drag;
    replay->ball.tilt = extras->tilt;
    replay->ball.jump = extras->jump;

    stagedb_replay_info *info = &replay->info;
    memcpy(info->gameplay_hash, header->gameplay_hash, sizeof header->gameplay_hash);
    info->physics_version = header->signature.physics_version;
    info->first_step = header->first_step;
    info->step_count = header->step_count;
    info->outcome = (stagedb_outcome)header->outcome;
    info->score = header->score;
    info->state_hash = header->state_hash;
}

/* False unless the holds add up to the replay's steps exactly. */
static bool take_holds(stagedb_replay *replay, const char *bytes, uint32_t count, size_t size) {
    uint32_t step = 0;
    for (uint32_t i = 0; i < count; i++) {
        replay_hold hold = {0};
        memcpy(&hold, bytes + i * size, size);
        if (hold.step_count == 0 || hold.step_count > replay->info.step_count - step) {
            return false;
        }
        replay->has_buttons = replay->has_buttons || hold.input.buttons != 0;
        for (uint32_t end = step + hold.step_count; step < end; step++) {
            replay->inputs[step] = hold.input;
            replay->input_sum += input_term(step, hold.input.push, hold.input.buttons);
        }
    }
    return step == replay->info.step_count;
}

static bool take_moves(stagedb_replay *replay, const char *bytes, uint32_t count) {
    for (uint32_t earliest = 0; replay->move_count < count; bytes += sizeof(replay_move)) {
        replay_move *next = &replay->moves[replay->move_count++];
        memcpy(next, bytes, sizeof *next);
        if (next->step < earliest || next->step >= replay->info.step_count ||
            next->move.kinds == 0 ||
            next->move.kinds > (STAGEDB_MOVE_PLACE | STAGEDB_MOVE_IMPULSE) ||
            ball_move_fault(&next->move, replay->frame) != NULL) {
            return false;
        }
        replay->input_sum += move_term(next->step, &next->move);
        earliest = next->step + 1;
    }
    return true;
}

static stagedb_status take_contents(stagedb_replay *replay, const replay_header *header,
                                    const replay_extras *extras, const char *bytes,
                                    stagedb_error *error) {
    take_header(replay, header, extras);
    const char *fault = simulation_settings_fault(&replay->simulation);
    fault = fault != NULL ? fault : ball_settings_fault(&replay->ball, replay->frame);
    if (fault != NULL) {
        return damaged(fault, error);
    }
    replay->info.time = (double)header->step_count / header->rate;
    if (!replay_reserve(replay, header->step_count, extras->move_count)) {
        return ERROR_NO_MEMORY(error);
    }
    const char *holds = bytes + id_offset(&header->signature) + header->id_length;
    size_t hold_size = replay_hold_size(header->signature.format_version);
    if (!take_moves(replay, holds + header->hold_count * hold_size, extras->move_count)) {
        return damaged("the replay has a move that no game can make", error);
    }
    if (!take_holds(replay, holds, header->hold_count, hold_size)) {
        return damaged("the replay does not have one input for each of its steps", error);
    }
    return STAGEDB_OK;
}

stagedb_status stagedb_replay_read(const void *bytes, size_t size,
                                   const stagedb_replay_options *options, stagedb_replay **replay,
                                   stagedb_error *error) {
    if (replay != NULL) {
        *replay = NULL;
    }
    if (replay == NULL || (bytes == NULL && size > 0)) {
        return ERROR_SET(error, STAGEDB_ERROR_ARGUMENT, NULL, "the bytes or the replay is NULL");
    }
    stagedb_status status = check_envelope(bytes, size, error);
    if (status != STAGEDB_OK) {
        return status;
    }
    replay_header header;
    memcpy(&header, bytes, sizeof header);
    replay_extras extras = {0};
    size_t id_at = id_offset(&header.signature);
    memcpy(&extras, (const char *)bytes + sizeof header, id_at - sizeof header);
    const char *fault = header_fault(&header, &extras, bytes, size);
    if (fault != NULL) {
        return damaged(fault, error);
    }
    *replay = replay_allocate(options, (const char *)bytes + id_at, header.id_length);
    if (*replay == NULL) {
        return ERROR_NO_MEMORY(error);
    }
    status = take_contents(*replay, &header, &extras, bytes, error);
    if (status != STAGEDB_OK) {
        stagedb_replay_destroy(*replay);
        *replay = NULL;
    }
    return status;
}

static uint32_t format_for(const stagedb_replay *replay) {
    return replay_needs_extras(replay) ? REPLAY_FORMAT_VERSION : 1;
}

static replay_hold hold_at(const stagedb_replay *replay, uint32_t step) {
    replay_hold hold = {0, replay->inputs[step]};
    for (; step < replay->info.step_count && hold.step_count < LONGEST_HOLD; step++) {
        if (memcmp(&replay->inputs[step], &hold.input, sizeof hold.input) != 0) {
            break;
        }
        hold.step_count++;
    }
    return hold;
}

/* Gives their number. */
static uint32_t write_holds(const stagedb_replay *replay, save_writer *out) {
    uint32_t count = 0;
    for (uint32_t step = 0; step < replay->info.step_count; count++) {
        replay_hold hold = hold_at(replay, step);
        save_write(out, &hold, replay_hold_size(format_for(replay)));
        step += hold.step_count;
    }
    return count;
}

static replay_header header_for(const stagedb_replay *replay) {
    const stagedb_replay_info *info = &replay->info;
    replay_header header = {
        .signature = {REPLAY_MAGIC, format_for(replay), info->physics_version},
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
        .hold_count = write_holds(replay, &(save_writer){0}),
    };
    memcpy(header.gameplay_hash, info->gameplay_hash, sizeof header.gameplay_hash);
    return header;
}

static size_t write_file(const stagedb_replay *replay, save_writer out) {
    replay_header header = header_for(replay);
    const stagedb_ball_options *ball = &replay->ball;
    replay_extras extras = {ball->top_speed, ball->drag, ball->tilt, ball->jump,
                            replay->move_count};
    save_write(&out, &header, sizeof header);
    save_write(&out, &extras, id_offset(&header.signature) - sizeof header);
    save_write(&out, replay->stage_id, header.id_length);
    write_holds(replay, &out);
    save_write(&out, replay->moves, replay->move_count * sizeof *replay->moves);
    return save_seal(&out, 0);
}

size_t stagedb_replay_write(const stagedb_replay *replay, void *bytes, size_t capacity) {
    size_t size = write_file(replay, (save_writer){0});
    return size <= capacity ? write_file(replay, (save_writer){bytes, 0, size}) : size;
}

/* Gathers each animation's channels by node, counts what sampling them would make, and then samples
 * each node wherever one of its channels bends or jumps. */
#include "importer/formats/gltf/reading.h"

#include <stdlib.h>

#include "importer/formats/timeline.h"

/* How far a curve may be from the line between two samples: in metres, in radians, and as a part of
 * the scale. It is half of what dropping keys may add later. */
#define TOLERANCE 5e-5

enum {
    MOST_STEPS_IN_A_CURVE = 4096,
};

typedef enum node_part {
    PART_TRANSLATION,
    PART_ROTATION,
    PART_SCALE,
    PART_COUNT,
} node_part;

typedef enum interpolation {
    INTERPOLATION_LINEAR,
    INTERPOLATION_STEP,
    INTERPOLATION_CUBIC,
} interpolation;

/* A vector or a quaternion. */
typedef struct key_value {
    double at[4];
} key_value;

typedef struct channel {
    node_part part;
    interpolation kind;
    accessor times, values; /* no times where the part stays at rest */
    size_t cursor;          /* the key that was sampled last */
} channel;

/* What one animation does to one node. */
typedef struct track {
    const json_t *node;
    const placed_node *placed;
    channel channels[PART_COUNT];
} track;

typedef struct take {
    const char *name;
    map tracks; /* by node */
    double end;
} take;

/* Rounded to a float of milliseconds, since gameplay hashes hold the very bits of a key's time. */
static double time_of(const accessor *times, size_t key) {
    float seconds = 0;
    accessor_read(times, key, &seconds, 1);
    return (double)(seconds * 1000) / 1000;
}

/* A cubic key has a tangent before it (side -1) and after it (side 1). */
static key_value value_of(const channel *keys, size_t key, int side) {
    float numbers[4] = {0};
    size_t row = keys->kind == INTERPOLATION_CUBIC ? 3 * key + (size_t)(1 + side) : key;
    accessor_read(&keys->values, row, numbers, keys->part == PART_ROTATION ? 4 : 3);
    return (key_value){{numbers[0], numbers[1], numbers[2], numbers[3]}};
}

static triple vector_of(key_value value) {
    return (triple){{value.at[0], value.at[1], value.at[2]}};
}

static quaternion rotation_of(key_value value) {
    return quaternion_normalize((quaternion){value.at[0], value.at[1], value.at[2], value.at[3]});
}

static double length_of(key_value value) {
    return sqrt(triple_dot(vector_of(value), vector_of(value)) + value.at[3] * value.at[3]);
}

/* The Hermite spline from a key to the next, by the powers of a fraction from 0 to 1. */
typedef struct cubic {
    key_value powers[4];
} cubic;

static cubic cubic_after(const channel *keys, size_t key) {
    double seconds = time_of(&keys->times, key + 1) - time_of(&keys->times, key);
    key_value from = value_of(keys, key, 0), leaving = value_of(keys, key, 1);
    key_value to = value_of(keys, key + 1, 0), arriving = value_of(keys, key + 1, -1);
    cubic curve = {{from}};
    for (int i = 0; i < 4; i++) {
        double change = to.at[i] - from.at[i];
        curve.powers[1].at[i] = seconds * leaving.at[i];
        curve.powers[2].at[i] = 3 * change - seconds * (2 * leaving.at[i] + arriving.at[i]);
        curve.powers[3].at[i] = seconds * (leaving.at[i] + arriving.at[i]) - 2 * change;
    }
    return curve;
}

static key_value cubic_mix(const cubic *curve, const double factors[4]) {
    key_value sum = {{0}};
    for (int power = 0; power < 4; power++) {
        for (int i = 0; i < 4; i++) {
            sum.at[i] += factors[power] * curve->powers[power].at[i];
        }
    }
    return sum;
}

static key_value cubic_at(const cubic *curve, double t) {
    return cubic_mix(curve, (double[]){1, t, t * t, t * t * t});
}

/* A chord over 1/n of a curve strays by at most its greatest second derivative over 8n². That of a
 * cubic is greatest at an end. Normalizing a rotation bends it more, the shorter it gets. */
static size_t steps_after(const track *moved, const channel *keys, size_t key) {
    if (keys->kind != INTERPOLATION_CUBIC) {
        return 1;
    }
    cubic curve = cubic_after(keys, key);
    double bend = fmax(length_of(cubic_mix(&curve, (double[]){0, 0, 2, 0})),
                       length_of(cubic_mix(&curve, (double[]){0, 0, 2, 6})));
    double least = INFINITY, most = 0, speed = 0;
    for (int quarter = 0; quarter <= 4; quarter++) {
        double t = quarter / 4.0;
        least = fmin(least, length_of(cubic_at(&curve, t)));
        most = fmax(most, length_of(cubic_at(&curve, t)));
        speed = fmax(speed, length_of(cubic_mix(&curve, (double[]){0, 1, 2 * t, 3 * t * t})));
    }
    const double error[PART_COUNT] = {
        [PART_TRANSLATION] = bend * moved->placed->outer_scale,
        [PART_ROTATION] = 2 * (bend + speed * speed / least) / least,
        [PART_SCALE] = bend / most,
    };
    double steps = ceil(sqrt(error[keys->part] / (8 * TOLERANCE)));
    return steps > 1 ? (size_t)fmin(steps, MOST_STEPS_IN_A_CURVE) : 1;
}

static bool keys_differ(const channel *keys, size_t key) {
    key_value from = value_of(keys, key, 0), to = value_of(keys, key + 1, 0);
    if (keys->part != PART_ROTATION) {
        return triple_length(triple_subtract(vector_of(from), vector_of(to))) > 0;
    }
    quaternion turn = quaternion_multiply(quaternion_inverse(rotation_of(from)), rotation_of(to));
    return triple_length((triple){{turn.x, turn.y, turn.z}}) > FLT_EPSILON;
}

/* Two keys at one time, which glTF forbids, are how some exporters write a jump. */
static bool mark_keys(const track *moved, const channel *keys, timeline *times) {
    for (size_t key = 0; key < keys->times.count; key++) {
        double from = time_of(&keys->times, key);
        timeline_mark(times, from);
        if (key + 1 == keys->times.count) {
            break;
        }
        double to = time_of(&keys->times, key + 1);
        if (!(from <= to)) {
            return false;
        }
        if ((keys->kind == INTERPOLATION_STEP || from == to) && keys_differ(keys, key)) {
            timeline_mark_before(times, to);
        }
        size_t steps = steps_after(moved, keys, key);
        for (size_t step = 1; step < steps; step++) {
            timeline_mark(times, from + (to - from) * (double)step / (double)steps);
        }
    }
    return true;
}

/* Times must not fall from one call to the next. */
static key_value sample_channel(channel *keys, double time) {
    while (keys->cursor + 1 < keys->times.count &&
           time_of(&keys->times, keys->cursor + 1) <= time) {
        keys->cursor++;
    }
    size_t key = keys->cursor;
    double start = time_of(&keys->times, key);
    key_value from = value_of(keys, key, 0);
    bool holds = key + 1 == keys->times.count || time <= start || keys->kind == INTERPOLATION_STEP;
    double fraction = holds ? 0 : (time - start) / (time_of(&keys->times, key + 1) - start);
    if (!holds && keys->kind == INTERPOLATION_CUBIC) {
        cubic curve = cubic_after(keys, key);
        from = cubic_at(&curve, fraction);
        holds = true;
    }
    if (keys->part == PART_ROTATION) {
        quaternion turn = holds
                              ? rotation_of(from)
                              : quaternion_slerp(rotation_of(from),
                                                 rotation_of(value_of(keys, key + 1, 0)), fraction);
        return (key_value){{turn.x, turn.y, turn.z, turn.w}};
    }
    triple vector =
        holds ? vector_of(from)
              : triple_lerp(vector_of(from), vector_of(value_of(keys, key + 1, 0)), fraction);
    return (key_value){{vector.at[0], vector.at[1], vector.at[2], 0}};
}

/* A part without keys gets one, of its value at rest. */
static void hold_still_parts(track *moved, const node_parts *rest) {
    static const float start = 0;
    const float *const values[PART_COUNT] = {rest->translation, rest->rotation, rest->scale};
    for (node_part part = 0; part < PART_COUNT; part++) {
        if (moved->channels[part].times.count == 0) {
            moved->channels[part] =
                (channel){.part = part,
                          .times = {(const char *)&start, 0, 1, 1, COMPONENT_FLOAT, 0},
                          .values = {(const char *)values[part], 0, 1, 4, COMPONENT_FLOAT, 0}};
        }
    }
}

static model_motion sample_marks(arena *memory, track *moved, const timeline *times) {
    size_t count = times->marks.count;
    model_motion motion = {.samples = {ARENA_NEW(memory, motion_sample, count), count, count}};
    for (size_t i = 0; i < count; i++) {
        double time = times->marks.items[i];
        key_value now[PART_COUNT];
        for (node_part part = 0; part < PART_COUNT; part++) {
            now[part] = sample_channel(&moved->channels[part], time);
        }
        const double *q = now[PART_ROTATION].at;
        quaternion turn = {q[0], q[1], q[2], q[3]};
        affine local =
            affine_compose(vector_of(now[PART_TRANSLATION]), turn, vector_of(now[PART_SCALE]));
        motion.samples.items[i] = (motion_sample){time - times->start, local, turn};
    }
    return motion;
}

static void add_motion(gltf_document *file, track moved, const take *played, double start) {
    model *result = file->result;
    node_parts rest = gltf_node_parts(file, moved.node);
    hold_still_parts(&moved, &rest);
    arena scratch = {0};
    timeline times = {.memory = &scratch, .start = start, .end = fmax(start, played->end)};
    for (node_part part = 0; part < PART_COUNT; part++) {
        if (!mark_keys(&moved, &moved.channels[part], &times)) {
            gltf_damaged(file, "the keys of the animation '%s' are out of order", played->name);
        }
    }
    if (!file->failed) {
        timeline_finish(&times);
        model_motion motion = sample_marks(result->memory, &moved, &times);
        motion.take = played->name;
        for (size_t i = 0; i < moved.placed->places.count; i++) {
            ARRAY_PUSH(result->memory, &result->nodes.items[moved.placed->places.items[i]].motions,
                       motion);
        }
    }
    arena_release(&scratch);
}

/* The node that a channel aims at, or NULL, and the name of what it changes there. */
static const json_t *find_target(gltf_document *file, const json_t *target, const char **path) {
    const char prefix[] = "/nodes/";
    const char *pointer = gltf_text(gltf_extension(target, "KHR_animation_pointer"), "pointer");
    *path = pointer != NULL ? pointer : gltf_text(target, "path");
    if (pointer == NULL) {
        return gltf_link(file, target, "node", "nodes");
    }
    if (!text_starts_with(pointer, prefix)) {
        return NULL;
    }
    char *end = NULL;
    const json_t *node = json_array_get(json_object_get(file->root, "nodes"),
                                        strtoul(pointer + strlen(prefix), &end, 10));
    *path = end + (*end == '/');
    return json_is_object(node) ? node : NULL;
}

/* Blend shapes have had their warning. */
static void warn_of_channel(const gltf_document *file, const placed_node *placed,
                            const char *path) {
    const model *owner = file->result;
    if (path == NULL || text_starts_with(path, "weights")) {
        return;
    }
    if (placed != NULL && text_equal(path, "extensions/KHR_node_visibility/visible")) {
        model_warn(owner, owner->nodes.items[placed->places.items[0]].name,
                   LOSS_OF_ANIMATED_VISIBILITY);
    } else if (placed != NULL || path[0] == '/') {
        model_warn(owner, path,
                   "is animated, but only the motion of objects is imported, so it keeps "
                   "its value at rest; have the game change it");
    }
}

static channel open_channel(gltf_document *file, const json_t *sampler, node_part part) {
    const char *kind = gltf_text(sampler, "interpolation");
    channel keys = {.part = part,
                    .times = accessor_open(file, sampler, "input", 1),
                    .values =
                        accessor_open(file, sampler, "output", part == PART_ROTATION ? 4 : 3)};
    if (text_equal(kind, "STEP")) {
        keys.kind = INTERPOLATION_STEP;
    } else if (text_equal(kind, "CUBICSPLINE")) {
        keys.kind = INTERPOLATION_CUBIC;
    } else if (kind != NULL && !text_equal(kind, "LINEAR")) {
        gltf_damaged(file, "an animation has no known interpolation");
    }
    if (keys.times.count == 0 ||
        keys.values.count / (keys.kind == INTERPOLATION_CUBIC ? 3 : 1) < keys.times.count) {
        gltf_damaged(file, "an animation has no keys, or fewer values than times");
    }
    return keys;
}

static node_part part_named(const char *path) {
    static const char *const names[PART_COUNT] = {"translation", "rotation", "scale"};
    node_part part = 0;
    while (part < PART_COUNT && !text_equal(path, names[part])) {
        part++;
    }
    return part;
}

static void add_channel(gltf_document *file, const json_t *source, const json_t *sampler,
                        take *played) {
    const char *path = NULL;
    const json_t *node = find_target(file, json_object_get(source, "target"), &path);
    const placed_node *placed = node != NULL ? gltf_placed(file, node) : NULL;
    node_part part = part_named(path);
    if (placed != NULL && placed->places.count == 0) {
        return;
    }
    if (placed == NULL || part == PART_COUNT) {
        warn_of_channel(file, placed, path);
        return;
    }
    track *moved;
    if (MAP_CLAIM(&file->scratch, &played->tracks, MAP_KEY(node), &moved)) {
        *moved = (track){.node = node, .placed = placed};
    }
    moved->channels[part] = open_channel(file, sampler, part);
}

/* It lasts until the last key of any channel, imported or not. Lowers `first` to the first key of
 * one that changes. */
static take read_take(gltf_document *file, const json_t *animation, size_t index, double *first) {
    arena *lasting = file->result->lasting;
    const char *name = gltf_text(animation, "name");
    take played = {.name = name != NULL ? text_copy(lasting, name)
                                        : text_format(lasting, "%zu", index)};
    const json_t *channels = json_object_get(animation, "channels");
    for (size_t i = 0; i < json_array_size(channels) && !file->failed; i++) {
        const json_t *source = json_array_get(channels, i);
        const json_t *sampler = json_array_get(json_object_get(animation, "samplers"),
                                               gltf_whole(file, source, "sampler", UINT32_MAX));
        accessor times = accessor_open(file, sampler, "input", 1);
        if (times.count > 0) {
            double start = time_of(&times, 0), end = time_of(&times, times.count - 1);
            if (!isfinite(start) || !isfinite(end)) {
                gltf_fail(file, CODE_MODEL_NOT_FINITE,
                          "the animation '%s' has a key whose time is not finite; set it again",
                          played.name);
            }
            played.end = fmax(played.end, end);
            *first = times.count > 1 ? fmin(*first, start) : *first;
        }
        add_channel(file, source, sampler, &played);
    }
    return played;
}

/* Channels that share their times share their samples. Stops counting once past `most`. */
static uint64_t count_samples(const track *moved, uint64_t most) {
    uint64_t count = 2;
    for (node_part part = 0; part < PART_COUNT; part++) {
        const channel *keys = &moved->channels[part];
        bool is_shared = part > 0 && keys->times.bytes == keys[-1].times.bytes &&
                         keys->times.count == keys[-1].times.count;
        count += (is_shared ? 0 : keys->times.count) +
                 (keys->kind == INTERPOLATION_STEP ? (uint64_t)keys->times.count : 0);
        for (size_t key = 0;
             keys->kind == INTERPOLATION_CUBIC && key + 1 < keys->times.count && count <= most;
             key++) {
            count += steps_after(moved, keys, key) - 1;
        }
    }
    return count * moved->placed->places.count;
}

bool gltf_read_animations(gltf_document *file) {
    const json_t *animations = json_object_get(file->root, "animations");
    size_t count = json_array_size(animations);
    take *takes = ARENA_NEW(&file->scratch, take, count);
    double first = INFINITY;
    uint64_t samples = 0;
    for (size_t i = 0; i < count && !file->failed; i++) {
        takes[i] = read_take(file, json_array_get(animations, i), i, &first);
        for (size_t at = 0; at < takes[i].tracks.entries.count && !file->failed; at++) {
            samples += count_samples(takes[i].tracks.entries.items[at].value,
                                     MOST_SAMPLES_IN_A_MODEL - samples);
            file->failed = !model_has_room_for_samples(file->result, samples);
        }
    }
    /* glTF plays from 0, but Blender leaves the frames before its first key in, as a pause. */
    double start = file->result->from_blender && isfinite(first) ? first : 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t at = 0; at < takes[i].tracks.entries.count && !file->failed; at++) {
            add_motion(file, *(const track *)takes[i].tracks.entries.items[at].value, &takes[i],
                       start);
        }
    }
    return !file->failed;
}

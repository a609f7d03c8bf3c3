/* Splits each sample into position, rotation, scale and shear, then drops those that add nothing.
 */
#include "importer/convert/keys.h"

/* How far a dropped key may be from where the runtime puts it: in metres, in radians, and as a part
 * of the scale. That is a millimetre at the end of a ten metre arm. */
#define TOLERANCE 1e-4

/* The cosine of half of 16 degrees. Along a chord of that turn the runtime's angle is within the
 * tolerance of an even turn's, also where there is no sample to check it by. */
#define LEAST_COSINE_BETWEEN_KEYS 0.9903

#define SMALLEST_MEASURES_IN_A_METRE 10

typedef struct exact_key {
    double time;
    triple position;
    quaternion rotation;
    triple scale, shear;
} exact_key;

typedef ARRAY(exact_key) key_list;

/* The part of `axis` that is square to `other`, as a unit vector on the side of `hint`. */
static triple square_axis(triple axis, triple other, triple hint) {
    triple rest = triple_flatten(axis, other);
    if (triple_length(rest) <= FLT_EPSILON * triple_length(axis)) {
        rest = triple_flatten(hint, other);
    }
    return triple_normalize(triple_scale(rest, triple_dot(rest, hint) < 0 ? -1 : 1));
}

static double ratio_or_zero(double part, double whole) {
    return whole != 0 ? part / whole : 0;
}

/* Gram-Schmidt. `turned` settles what the matrix leaves open: which scales are negative, and where
 * an axis of zero scale points. */
static exact_key decompose(double time, affine local, affine turned) {
    const triple *columns = local.axes;
    triple axes[3];
    axes[0] = square_axis(columns[0], (triple){0}, turned.axes[0]);
    axes[1] = square_axis(columns[1], axes[0], turned.axes[1]);
    axes[2] = triple_cross(axes[0], axes[1]);
    exact_key key = {
        .time = time, .position = local.origin, .rotation = quaternion_from_axes(axes)};
    for (int axis = 0; axis < 3; axis++) {
        key.scale.at[axis] = triple_dot(axes[axis], columns[axis]);
    }
    key.shear = (triple){{ratio_or_zero(triple_dot(axes[0], columns[1]), key.scale.at[0]),
                          ratio_or_zero(triple_dot(axes[0], columns[2]), key.scale.at[0]),
                          ratio_or_zero(triple_dot(axes[1], columns[2]), key.scale.at[1])}};
    for (int i = 0; i < 3; i++) {
        key.shear.at[i] = fabs(key.shear.at[i]) < 8 * FLT_EPSILON ? 0 : key.shear.at[i];
    }
    return key;
}

/* As the runtime does it. */
static exact_key key_between(const exact_key *from, const exact_key *to, double fraction) {
    return (exact_key){
        .time = from->time + (to->time - from->time) * fraction,
        .position = triple_lerp(from->position, to->position, fraction),
        .rotation = quaternion_lerp(from->rotation, to->rotation, fraction),
        .scale = triple_lerp(from->scale, to->scale, fraction),
        .shear = triple_lerp(from->shear, to->shear, fraction),
    };
}

/* Halves the way to a key for as long as it turns too far at once. */
static void append_key(arena *memory, key_list *keys, exact_key key) {
    if (keys->count > 0) {
        exact_key last = keys->items[keys->count - 1];
        key.rotation = quaternion_near(key.rotation, last.rotation);
        if (quaternion_dot(last.rotation, key.rotation) < LEAST_COSINE_BETWEEN_KEYS) {
            append_key(memory, keys, key_between(&last, &key, 0.5));
            append_key(memory, keys, key);
            return;
        }
    }
    ARRAY_PUSH(memory, keys, key);
}

static bool triples_agree(triple a, triple b, double tolerance) {
    return triple_length(triple_subtract(a, b)) <= tolerance;
}

static bool keys_agree(const exact_key *a, const exact_key *b, double metre) {
    quaternion turn = quaternion_multiply(quaternion_inverse(a->rotation), b->rotation);
    return triples_agree(a->position, b->position, TOLERANCE * metre) &&
           triples_agree((triple){{turn.x, turn.y, turn.z}}, (triple){0}, TOLERANCE / 2) &&
           triples_agree(a->scale, b->scale, TOLERANCE * triple_length(a->scale)) &&
           triples_agree(a->shear, b->shear, TOLERANCE);
}

/* Whether the keys between from[0] and from[length] add nothing. */
static bool can_skip(const exact_key *from, size_t length, double metre) {
    const exact_key *to = from + length;
    for (const exact_key *key = from + 1; key < to; key++) {
        exact_key instead =
            key_between(from, to, (key->time - from->time) / (to->time - from->time));
        if (!keys_agree(key, &instead, metre)) {
            return false;
        }
    }
    return quaternion_dot(from->rotation, to->rotation) >= LEAST_COSINE_BETWEEN_KEYS;
}

/* Doubling, then halving, keeps a long straight run from taking quadratic time. */
static size_t longest_skip(const exact_key *from, size_t most, double metre) {
    size_t length = 1;
    while (2 * length <= most && can_skip(from, 2 * length, metre)) {
        length *= 2;
    }
    for (size_t more = length / 2; more > 0; more /= 2) {
        length += length + more <= most && can_skip(from, length + more, metre) ? more : 0;
    }
    return length;
}

/* The length of which the tolerance is a part. A small model is held to its own size. */
static double measure_for(const key_list *keys, double metre) {
    double reach = metre / SMALLEST_MEASURES_IN_A_METRE;
    for (size_t i = 0; i < keys->count; i++) {
        reach = fmax(reach, triple_length(keys->items[i].position));
    }
    return fmin(reach, metre);
}

/* The runtime needs times that rise, even where rounding would make two alike. */
static void store_key(arena *memory, scene_object *object, const exact_key *key) {
    float time = (float)key->time;
    if (object->keys.count > 0) {
        time =
            float_max(time, nextafterf(object->keys.items[object->keys.count - 1].time, FLT_MAX));
    }
    vec3 axis = triple_to_vec3((triple){{key->rotation.x, key->rotation.y, key->rotation.z}});
    stagedb_key stored = {
        .time = time,
        .position = triple_to_vec3(key->position),
        .rotation = {axis.x, axis.y, axis.z, (float)key->rotation.w + 0.0F},
        .scale = triple_to_vec3(key->scale),
        .shear = triple_to_vec3(key->shear),
    };
    ARRAY_PUSH(memory, &object->keys, stored);
}

static bool stays_at(affine rest, affine local, double metre) {
    bool stays = triples_agree(rest.origin, local.origin, TOLERANCE * metre);
    for (int axis = 0; axis < 3; axis++) {
        stays &= triples_agree(rest.axes[axis], local.axes[axis],
                               TOLERANCE * triple_length(rest.axes[axis]));
    }
    return stays;
}

bool keys_from_motion(arena *memory, const model_frames *frames, const model_node *node,
                      const model_motion *motion, double metre, scene_object *object) {
    arena scratch = {0};
    key_list keys = {ARENA_NEW(&scratch, exact_key, motion->samples.count),
                     .capacity = motion->samples.count};
    bool finite = true;
    bool still = true;
    for (size_t i = 0; i < motion->samples.count && finite; i++) {
        const motion_sample *sample = &motion->samples.items[i];
        affine local = affine_tidy(frames_convert(frames, node, sample->local));
        affine turned = affine_rotation(sample->turn);
        finite = affine_is_finite(local) && sample->time <= FLT_MAX;
        still &= stays_at(affine_from_transform(&object->local), local, metre);
        append_key(&scratch, &keys,
                   decompose(sample->time, local, frames_convert(frames, node, turned)));
    }
    double measure =
        motion->runs_on ? metre / SMALLEST_MEASURES_IN_A_METRE : measure_for(&keys, metre);
    for (size_t i = 0; finite && !still && i < keys.count;) {
        store_key(memory, object, &keys.items[i]);
        i += longest_skip(&keys.items[i], keys.count - 1 - i, measure);
    }
    arena_release(&scratch);
    return finite;
}

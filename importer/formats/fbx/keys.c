/* Reads the keys of a curve, and works out the slopes that the file leaves to its reader. Autodesk
 * does not publish its rules for those. These are the ones that the ufbx project found by
 * experiment. */
#include "importer/formats/fbx/keys.h"

#include <string.h>

/* Bits of KeyAttrFlags. */
enum {
    KEY_CONSTANT = 0x2,
    KEY_CUBIC = 0x8,
    KEY_CONSTANT_NEXT = 0x100,
    KEY_TANGENT_TCB = 0x200, /* tension, continuity and bias; with neither bit it is automatic */
    KEY_TANGENT_STATED = 0x400,
    KEY_LEVEL_BESIDE_EQUAL = 0x1000,
    KEY_TIME_INDEPENDENT = 0x2000,
    KEY_NO_OVERSHOOT = 0x4000,
    KEY_WEIGHTED_START = 0x1000000, /* the next bit is for the segment's end */
    KEY_VELOCITIES = 0x30000000,
};

enum {
    /* Two slopes, then two weights in the halves of one float's bits, then two velocities. */
    NUMBERS_PER_RUN = 4,
    LEAST_NUMBERS_PER_OLD_KEY = 3,
    MOST_KEYS_IN_A_CURVE = 1 << 22,
    MOST_KEYS_IN_A_MODEL = 1 << 27,
};

/* What a key says of its tangents, beyond its segment. */
typedef struct key_rule {
    uint32_t flags;
    float third; /* a TCB key has its three numbers in place of the two slopes and here */
} key_rule;

typedef struct key_reader {
    arena *memory;
    const fbx_record *record;
    curve keys;
    key_rule *rules;
} key_reader;

typedef union key_number {
    float real;
    uint32_t bits;
} key_number;

static void make_room(key_reader *in, size_t count) {
    in->keys.count = count;
    in->keys.segments = ARENA_NEW(in->memory, curve_segment, count);
    in->rules = ARENA_NEW(in->memory, key_rule, count);
}

static uint32_t bits_of(double integer) {
    return fabs(integer) <= UINT32_MAX ? (uint32_t)(int64_t)integer : 0;
}

static double finite_or_zero(double number) {
    return isfinite(number) ? number : 0;
}

/* From FBX 7.2 on, a text file gives each float's bits as an integer. */
static key_number *read_key_numbers(arena *memory, const fbx_record *record, size_t count) {
    const fbx_value *array = fbx_value_at(record, 0, FBX_ARRAY);
    const double *written = fbx_doubles(memory, record);
    bool as_bits = array != NULL && array->packing == FBX_WRITTEN &&
                   memchr(array->bytes, '.', array->size) == NULL;
    key_number *numbers = written != NULL ? ARENA_NEW(memory, key_number, count) : NULL;
    for (size_t i = 0; numbers != NULL && i < count && i < fbx_array_length(record); i++) {
        numbers[i] = as_bits ? (key_number){.bits = bits_of(written[i])}
                             : (key_number){.real = (float)written[i]};
    }
    return numbers;
}

static segment_kind kind_of(uint32_t flags) {
    if (flags & KEY_CONSTANT) {
        return flags & KEY_CONSTANT_NEXT ? SEGMENT_JUMP : SEGMENT_HOLD;
    }
    return flags & KEY_CUBIC ? SEGMENT_CURVED : SEGMENT_STRAIGHT;
}

static curve_segment segment_of(uint32_t flags, const key_number *numbers) {
    curve_segment segment = {.kind = kind_of(flags)};
    for (int end = 0; end < 2; end++) {
        double weight = (double)(numbers[2].bits >> (16 * end) & 0xffff) / 9999;
        bool is_weighted = flags & ((uint32_t)KEY_WEIGHTED_START << end) && flags & KEY_CUBIC;
        segment.weights[end] = is_weighted ? fmin(weight, 1) : EVEN_WEIGHT;
        segment.slopes[end] = finite_or_zero(numbers[end].real);
    }
    segment.is_guessed =
        segment.kind == SEGMENT_CURVED && (flags & KEY_VELOCITIES) && numbers[3].bits != 0;
    return segment;
}

/* In FBX 7, runs of keys share their flags and numbers. */
static bool read_runs(key_reader *in) {
    const fbx_record *flag_record = fbx_child(in->record, "KeyAttrFlags");
    const fbx_record *length_record = fbx_child(in->record, "KeyAttrRefCount");
    size_t run_count = fbx_array_length(flag_record);
    const int32_t *flags = fbx_integers(in->memory, flag_record);
    const int32_t *lengths = fbx_integers(in->memory, length_record);
    if (flags == NULL || lengths == NULL) {
        return false;
    }
    const key_number *numbers = read_key_numbers(
        in->memory, fbx_child(in->record, "KeyAttrDataFloat"), NUMBERS_PER_RUN * run_count);
    size_t key = 0;
    for (size_t run = 0; numbers && run < run_count && run < fbx_array_length(length_record);
         run++) {
        const key_number *own = &numbers[NUMBERS_PER_RUN * run];
        curve_segment shared = segment_of((uint32_t)flags[run], own);
        for (int32_t i = 0; i < lengths[run] && key < in->keys.count; i++, key++) {
            in->keys.segments[key] = shared;
            in->rules[key] = (key_rule){(uint32_t)flags[run], own[2].real};
        }
    }
    return numbers != NULL;
}

static bool read_arrays(key_reader *in) {
    const fbx_record *times = fbx_child(in->record, "KeyTime");
    const fbx_record *values = fbx_child(in->record, "KeyValueFloat");
    if (fbx_array_length(times) != fbx_array_length(values)) {
        return false;
    }
    in->keys.times = fbx_doubles(in->memory, times);
    in->keys.values = fbx_doubles(in->memory, values);
    if (in->keys.times == NULL || in->keys.values == NULL) {
        return false;
    }
    make_room(in, fbx_array_length(times));
    return read_runs(in);
}

/* FBX 6 has one list for a curve. Each key is a time, a value and a letter, which says what further
 * letters and numbers belong to the key. */
typedef struct key_list {
    const double *items;
    size_t count, next;
    bool failed;
} key_list;

static double take_item(key_list *list) {
    list->failed |= list->next == list->count;
    return list->failed ? 0 : list->items[list->next++];
}

static double take_weight(key_list *list) {
    return fmin(fmax(take_item(list), 0), 1);
}

/* Both handles are weighted, the right of this key, the left of the next, or neither. */
static void take_weights(key_list *list, curve_segment *segment) {
    double letter = take_item(list);
    if (letter == 'a' || letter == 'r') {
        segment->weights[0] = take_weight(list);
    }
    if (letter == 'a' || letter == 'l') {
        segment->weights[1] = take_weight(list);
    }
}

/* Slopes are stated (s, or b where they break), come from TCB, or are automatic in one of several
 * ways, of which little is known but how many items they take. */
static key_rule take_tangents(key_list *list, curve_segment *segment, int64_t version) {
    double letter = take_item(list);
    key_rule rule = {.flags = KEY_CUBIC | KEY_TIME_INDEPENDENT | KEY_NO_OVERSHOOT};
    bool is_stated = letter == 's' || letter == 'b';
    bool has_pair = letter == 'p' || letter == 'q';
    list->failed |= !is_stated && !has_pair && letter != 't' && letter != 'a' && letter != 'd';
    int number_count = letter == 'a' ? 0 : letter == 'd' ? 1 : 2;
    for (int i = 0; i < number_count; i++) {
        segment->slopes[i] = finite_or_zero(take_item(list));
    }
    if (letter == 't') {
        return (key_rule){KEY_CUBIC | KEY_TANGENT_TCB, (float)take_item(list)};
    }
    int weight_count = version > 4004 ? 1 + has_pair : letter != 'a';
    for (int i = 0; i < weight_count; i++) {
        take_weights(list, segment);
    }
    segment->is_guessed = !is_stated;
    return is_stated ? (key_rule){.flags = KEY_CUBIC | KEY_TANGENT_STATED} : rule;
}

static bool read_list(key_reader *in, const fbx_record *items) {
    key_list list = {fbx_doubles(in->memory, items), .count = fbx_array_length(items)};
    int64_t version = fbx_integer(fbx_child(in->record, "KeyVer"), 0, 4005);
    if (list.items == NULL) {
        return false;
    }
    size_t most = list.count / LEAST_NUMBERS_PER_OLD_KEY + 1;
    make_room(in, most);
    in->keys.times = ARENA_NEW(in->memory, double, most);
    in->keys.values = ARENA_NEW(in->memory, double, most);
    size_t key = 0;
    for (; list.next < list.count && !list.failed; key++) {
        curve_segment *segment = &in->keys.segments[key];
        *segment = (curve_segment){.weights = {EVEN_WEIGHT, EVEN_WEIGHT}};
        in->keys.times[key] = take_item(&list);
        in->keys.values[key] = take_item(&list);
        double letter = take_item(&list);
        if (letter == 'U') {
            segment->kind = SEGMENT_CURVED;
            in->rules[key] = take_tangents(&list, segment, version);
        } else if (letter == 'C') {
            segment->kind = take_item(&list) == 'n' ? SEGMENT_JUMP : SEGMENT_HOLD;
        } else {
            list.failed |= letter != 'L';
        }
    }
    in->keys.count = key;
    return !list.failed;
}

/* A key's place among its neighbours. At an end of the curve it is its own neighbour. */
typedef struct neighbours {
    size_t previous, key, next;
    double before, after; /* the slopes of the lines to them */
    bool is_inner;
} neighbours;

static neighbours neighbours_of(const curve *keys, size_t key) {
    neighbours near = {key, key, key, 0, 0, false};
    near.previous -= key > 0 && keys->times[key - 1] < keys->times[key];
    near.next += key + 1 < keys->count && keys->times[key] < keys->times[key + 1];
    near.before = curve_chord_slope(keys, near.previous, key);
    near.after = curve_chord_slope(keys, key, near.next);
    near.is_inner = near.previous != key && near.next != key;
    return near;
}

/* A bias, in percent, leans a slope towards one neighbour. Past 500 it also adds to the slope. */
static double extra_slope(double bias, double direction) {
    double excess = fmax(fabs(bias) / 100 - 5, 0);
    return copysign(40 * excess * excess, direction);
}

static double timed_slope(const curve *keys, neighbours near, double across, double bias) {
    const double *times = keys->times;
    double part =
        (times[near.key] - times[near.previous]) / (times[near.next] - times[near.previous]);
    double slope = (across + near.before * (1 - part) + near.after * part) / 2;
    double lean = (bias > 0 ? near.after : near.before) - slope;
    return slope + lean * fabs(bias) / 100 + extra_slope(bias, fabs(lean) > 1e-5 ? lean : bias);
}

/* No steeper than lets both handles stay between the key and its neighbours. */
static double without_overshoot(const curve *keys, neighbours near, double slope) {
    if (!near.is_inner || slope * near.before <= 0 || slope * near.after <= 0) {
        return 0;
    }
    const double reaches[] = {keys->segments[near.previous].weights[1],
                              keys->segments[near.key].weights[0]};
    double steepest = fmin(reaches[0] > 0 ? fabs(near.before) / reaches[0] : 0,
                           reaches[1] > 0 ? fabs(near.after) / reaches[1] : 0);
    return copysign(fmin(fabs(slope), steepest), slope);
}

static double automatic_slope(const curve *keys, neighbours near, uint32_t flags, double bias) {
    double slope = curve_chord_slope(keys, near.previous, near.next);
    bool is_beside_equal = near.is_inner ? near.before == 0 || near.after == 0 : slope == 0;
    if (flags & KEY_LEVEL_BESIDE_EQUAL && is_beside_equal) {
        return 0;
    }
    if (!(flags & KEY_TIME_INDEPENDENT)) {
        slope =
            near.is_inner ? timed_slope(keys, near, slope, bias) : slope + extra_slope(bias, bias);
    }
    return flags & KEY_NO_OVERSHOOT ? without_overshoot(keys, near, slope) : slope;
}

/* Kochanek and Bartels (1984). `side` is -1 for the slope into the key, and 1 for that out of it.
 */
static double tcb_slope(neighbours near, const double tcb[3], double side) {
    double continuity = side * tcb[1];
    return (near.is_inner ? 0.5 : 1) * (1 - tcb[0]) *
           ((1 + tcb[2]) * (1 + continuity) * near.before +
            (1 - tcb[2]) * (1 - continuity) * near.after);
}

/* In place of an automatic key's slopes the file has their biases, the incoming one negated. */
static void work_out_slopes(curve *keys, size_t key, key_rule rule) {
    curve_segment unused = {0};
    curve_segment *into = key > 0 ? &keys->segments[key - 1] : &unused;
    curve_segment *out = &keys->segments[key];
    neighbours near = neighbours_of(keys, key);
    into->is_automatic = out->is_automatic = true;
    if (rule.flags & KEY_TANGENT_TCB) {
        const double tcb[] = {out->slopes[0], out->slopes[1], finite_or_zero(rule.third)};
        into->slopes[1] = tcb_slope(near, tcb, -1);
        out->slopes[0] = tcb_slope(near, tcb, 1);
        out->slopes[1] = 0;
    } else {
        if (!(rule.flags & KEY_TIME_INDEPENDENT)) {
            into->is_guessed |= extra_slope(into->slopes[1], 1) > 0;
            out->is_guessed |= extra_slope(out->slopes[0], 1) > 0;
        }
        into->slopes[1] = automatic_slope(keys, near, rule.flags, -into->slopes[1]);
        out->slopes[0] = automatic_slope(keys, near, rule.flags, out->slopes[0]);
    }
}

static curve_extension read_extension(const fbx_record *record) {
    static const char letters[] = {[EXTEND_SLOPE] = 'K',
                                   [EXTEND_REPEAT] = 'R',
                                   [EXTEND_MIRROR] = 'M',
                                   [EXTEND_ACCUMULATE] = 'A'};
    int64_t count = fbx_integer(fbx_child(record, "Repetition"), 0, -1);
    curve_extension read = {EXTEND_ACCUMULATE, count < 0 ? INFINITY : (double)count};
    int64_t letter = fbx_integer(fbx_child(record, "Type"), 0, 0);
    while (read.kind != EXTEND_HOLD && letters[read.kind] != letter) {
        read.kind--;
    }
    return read;
}

/* At least as many as the record of a curve claims to have, without unpacking them. */
static size_t count_keys(const fbx_record *record) {
    size_t most = 0;
    for (const fbx_record *child = fbx_first_child(record); child != NULL; child = child->next) {
        size_t per_key = fbx_is(child, "KeyAttrDataFloat") ? NUMBERS_PER_RUN
                         : fbx_is(child, "Key")            ? LEAST_NUMBERS_PER_OLD_KEY
                                                           : 1;
        size_t count = fbx_array_length(child) / per_key;
        most = count > most ? count : most;
    }
    return most;
}

/* False where the record has no keys, or is damaged. */
static bool read_keys(const fbx_document *document, const fbx_record *record, arena *memory,
                      curve *result) {
    key_reader in = {.memory = memory, .record = record};
    const fbx_record *list = fbx_child(record, "Key");
    if (!(list != NULL ? read_list(&in, list) : read_arrays(&in)) || in.keys.count == 0) {
        return false;
    }
    double *times = in.keys.times;
    for (size_t key = 0; key < in.keys.count; key++) {
        times[key] /= document->ticks_per_second;
        if (!isfinite(times[key]) || (key > 0 && times[key] < times[key - 1])) {
            return false;
        }
    }
    for (size_t key = 0; key < in.keys.count; key++) {
        uint32_t tangents = in.rules[key].flags & (KEY_TANGENT_TCB | KEY_TANGENT_STATED);
        if (in.keys.segments[key].kind == SEGMENT_CURVED && tangents != KEY_TANGENT_STATED) {
            work_out_slopes(&in.keys, key, in.rules[key]);
        }
    }
    in.keys.extensions[CURVE_START] = read_extension(fbx_child(record, "Pre-Extrapolation"));
    in.keys.extensions[CURVE_END] = read_extension(fbx_child(record, "Post-Extrapolation"));
    *result = in.keys;
    return true;
}

bool curve_source_read(curve_source *source, const fbx_record *record, arena *memory, curve *keys) {
    size_t count = count_keys(record);
    if (count > MOST_KEYS_IN_A_CURVE || (source->key_count += count) > MOST_KEYS_IN_A_MODEL) {
        return model_report(source->owner, CODE_MODEL_TOO_LARGE,
                            "the animation has more than the limit of %d keys in a curve or %d in "
                            "all; shorten it, or export fewer takes",
                            MOST_KEYS_IN_A_CURVE, MOST_KEYS_IN_A_MODEL);
    }
    return read_keys(source->document, record, memory, keys) ||
           model_damaged(source->owner, "an animation curve cannot be read");
}

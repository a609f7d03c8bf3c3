/* Reads and evaluates FBX's animation curves. */
#include "importer/model/fbx/curve.h"

/* Bits of KeyAttrFlags. */
enum {
    KEY_CONSTANT = 0x2,
    KEY_CUBIC = 0x8,
    KEY_CONSTANT_NEXT = 0x100,
};

static curve_segment segment_of(double flag_number) {
    int64_t flags = fabs(flag_number) <= UINT32_MAX ? (int64_t)flag_number : 0;
    if (flags & KEY_CONSTANT) {
        return flags & KEY_CONSTANT_NEXT ? SEGMENT_JUMP : SEGMENT_HOLD;
    }
    return flags & KEY_CUBIC ? SEGMENT_CURVED : SEGMENT_STRAIGHT;
}

/* Runs of keys share their flags. */
static curve_segment *read_segments(arena *memory, const fbx_record *record, size_t count) {
    fbx_numbers flags = fbx_array(memory, fbx_child(record, "KeyAttrFlags"));
    fbx_numbers runs = fbx_array(memory, fbx_child(record, "KeyAttrRefCount"));
    curve_segment *segments = ARENA_NEW(memory, curve_segment, count);
    size_t key = 0;
    for (size_t run = 0; run < flags.count && run < runs.count; run++) {
        for (size_t i = 0; (double)i < runs.items[run] && key < count; i++) {
            segments[key++] = segment_of(flags.items[run]);
        }
    }
    return segments;
}

/* Each run of keys has four numbers, of which the first two are slopes. A text file gives a float's
 * bits as an integer, so there -0 is the least of those. */
static bool has_slopes(arena *memory, const fbx_record *record) {
    fbx_numbers numbers = fbx_array(memory, fbx_child(record, "KeyAttrDataFloat"));
    for (size_t i = 0; i < numbers.count; i++) {
        if (i % 4 < 2 && numbers.items[i] != 0 && numbers.items[i] != INT32_MIN) {
            return true;
        }
    }
    return false;
}

static bool extends(const fbx_record *record, const char *side) {
    return fbx_integer(fbx_child(fbx_child(record, side), "Type"), 0, 'C') != 'C';
}

bool curve_read(const fbx_document *document, const fbx_record *record, arena *memory,
                curve *result) {
    fbx_numbers times = fbx_array(memory, fbx_child(record, "KeyTime"));
    fbx_numbers values = fbx_array(memory, fbx_child(record, "KeyValueFloat"));
    if (times.count == 0 || times.count != values.count) {
        return false;
    }
    for (size_t i = 0; i < times.count; i++) {
        times.items[i] /= document->ticks_per_second;
        if (!isfinite(times.items[i]) || (i > 0 && times.items[i] < times.items[i - 1])) {
            return false;
        }
    }
    *result = (curve){
        .count = times.count,
        .times = times.items,
        .values = values.items,
        .segments = read_segments(memory, record, times.count),
        .has_slopes = has_slopes(memory, record),
        .extends_before = extends(record, "Pre-Extrapolation"),
        .extends_after = extends(record, "Post-Extrapolation"),
    };
    return true;
}

double curve_value(const curve *keys, double time) {
    size_t key = last_not_after(keys->times, keys->count, sizeof(double), time);
    if (key + 1 == keys->count || time <= keys->times[key] || keys->segments[key] == SEGMENT_HOLD) {
        return keys->values[key];
    }
    if (keys->segments[key] == SEGMENT_JUMP) {
        return keys->values[key + 1];
    }
    double fraction = (time - keys->times[key]) / (keys->times[key + 1] - keys->times[key]);
    return keys->values[key] + (keys->values[key + 1] - keys->values[key]) * fraction;
}

bool curve_is_constant(const curve *keys) {
    for (size_t i = 1; i < keys->count; i++) {
        bool bulges = keys->has_slopes && keys->segments[i - 1] == SEGMENT_CURVED;
        if (bulges || keys->values[i] != keys->values[0]) {
            return false;
        }
    }
    return true;
}

void curve_mark(const curve *keys, timeline *times) {
    for (size_t i = 0; i < keys->count; i++) {
        timeline_mark(times, keys->times[i]);
        if (i + 1 < keys->count && keys->segments[i] == SEGMENT_HOLD) {
            timeline_mark_before(times, keys->times[i + 1]);
        } else if (i + 1 < keys->count && keys->segments[i] == SEGMENT_JUMP) {
            timeline_mark_after(times, keys->times[i]);
        }
    }
}

const char *curve_inexactness(const curve *keys, const timeline *times, double baked_seconds) {
    if (curve_is_constant(keys)) {
        return NULL;
    }
    if ((keys->extends_before && times->start < keys->times[0]) ||
        (keys->extends_after && times->end > keys->times[keys->count - 1])) {
        return "curves that go on past their keys";
    }
    for (size_t i = 0; i + 1 < keys->count; i++) {
        if (keys->segments[i] == SEGMENT_CURVED &&
            keys->times[i + 1] - keys->times[i] > baked_seconds) {
            return "curved keys";
        }
    }
    return NULL;
}

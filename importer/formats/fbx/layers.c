/* Like the rest of a model's transforms, blending uses + - * / and sqrt alone, so that a stage has
 * the same gameplay hash wherever it is imported. */
#include "importer/formats/fbx/layers.h"

static const layer *read_layer(curve_source *source, const fbx_element *element) {
    arena *memory = source->document->memory;
    layer *read;
    if (!MAP_CLAIM(memory, &source->layers, FBX_ELEMENT_KEY(element), &read)) {
        return read;
    }
    double mode = fbx_property_number(element, "BlendMode", BLEND_ADD);
    *read = (layer){
        .rank = element->rank,
        .mode = mode == BLEND_ADD || mode == BLEND_MIX ? (blend_mode)mode : BLEND_REPLACE,
        .composes_turns = fbx_property_number(element, "RotationAccumulationMode", 0) == 0,
        .multiplies_scales = fbx_property_number(element, "ScaleAccumulationMode", 0) == 0,
        .percent = fbx_property_number(element, "Weight", 100),
    };
    for (size_t i = 0; i < element->tracks.count; i++) {
        const fbx_track *track = &element->tracks.items[i];
        if (fbx_value_is(track->property, "Weight") && track->curves[0] != NULL &&
            !curve_source_read(source, track->curves[0], memory, &read->percent_keys)) {
            return NULL;
        }
    }
    return read;
}

/* A solo layer silences the others, but for the base layer. */
static bool is_silent(const fbx_element *element) {
    return fbx_property_number(element, "Mute", 0) != 0 ||
           (element->rank > 0 && element->owner->has_solo_layer &&
            fbx_property_number(element, "Solo", 0) == 0);
}

bool moving_rig_add(moving_rig *moving, curve_source *source, const fbx_track *track,
                    arena *memory) {
    channel added = {.part = rig_part_named(track->property),
                     .order = (uint32_t)moving->channels.count,
                     .values = track->values};
    if (added.part == RIG_PART_COUNT || is_silent(track->layer)) {
        return true;
    }
    added.on = read_layer(source, track->layer);
    bool good = added.on != NULL;
    for (int axis = 0; axis < 3 && good; axis++) {
        good = track->curves[axis] == NULL ||
               curve_source_read(source, track->curves[axis], memory, &added.axes[axis]);
        /* Exporters key every axis, and most stand still. */
        if (added.axes[axis].count > 0 && !curve_moves(&added.axes[axis])) {
            added.values.at[axis] = added.axes[axis].values[0];
            added.axes[axis].count = 0;
        }
    }
    if (good) {
        ARRAY_PUSH(memory, &moving->channels, added);
    }
    return good;
}

static int compare_channels(const void *first, const void *second) {
    const channel *a = first;
    const channel *b = second;
    return a->on->rank != b->on->rank ? (a->on->rank > b->on->rank) - (a->on->rank < b->on->rank)
                                      : (a->order > b->order) - (a->order < b->order);
}

void moving_rig_finish(moving_rig *moving) {
    ARRAY_SORT(&moving->channels, compare_channels);
}

/* To a power from 0 to 1, keeping the sign: a square root for each binary digit of the power. */
static double signed_power(double base, double power) {
    if (power <= 0 || power >= 1) {
        return power <= 0 ? 1 : base;
    }
    double result = base < 0 ? -1 : 1;
    double root = fabs(base);
    for (int digit = 0; digit < 40 && power > 0; digit++) {
        root = sqrt(root);
        power *= 2;
        result *= power >= 1 ? root : 1;
        power -= power >= 1;
    }
    return result;
}

/* As atan2. The angle is halved until three terms of the arctangent's series are exact. */
static double degrees_of(double y, double x) {
    const int halvings = 9;
    if (x < 0) {
        return degrees_of(-y, -x) + (y < 0 ? -180 : 180);
    }
    for (int i = 0; i < halvings; i++) {
        x += sqrt(x * x + y * y);
    }
    double tangent = x > 0 ? y / x : 0;
    double square = tangent * tangent;
    return tangent * (1 - square / 3 + square * square / 5) * (1 << halvings) * (180 / M_PI);
}

/* The inverse of quaternion_from_degrees. Once the first turn is known and undone, the others can
 * be read off even at gimbal lock, where any first turn serves. */
static triple degrees_from_quaternion(quaternion turn, const char *order) {
    int first = order[0] - 'X';
    int second = order[1] - 'X';
    int third = order[2] - 'X';
    double sign = (first + 1) % 3 == second ? 1 : -1;
    affine whole = affine_rotation(turn);
    triple degrees = {0};
    degrees.at[first] =
        degrees_of(sign * whole.axes[second].at[third], whole.axes[third].at[third]);
    quaternion undone = quaternion_inverse(quaternion_from_degrees(degrees, order));
    affine rest = affine_rotation(quaternion_multiply(turn, undone));
    degrees.at[second] = degrees_of(-sign * rest.axes[first].at[third], rest.axes[third].at[third]);
    degrees.at[third] =
        degrees_of(-sign * rest.axes[second].at[first], rest.axes[second].at[second]);
    return degrees;
}

static triple compose_turns(blend_mode mode, triple below, triple own, double weight,
                            const char *order) {
    quaternion lower = quaternion_from_degrees(below, order);
    quaternion upper = quaternion_from_degrees(own, order);
    return degrees_from_quaternion(
        mode == BLEND_ADD
            ? quaternion_multiply(lower, quaternion_slerp(QUATERNION_IDENTITY, upper, weight))
            : quaternion_slerp(lower, upper, weight),
        order);
}

static triple values_at(const channel *animated, double time, triple absent) {
    for (int axis = 0; axis < 3; axis++) {
        if (animated->axes[axis].count > 0) {
            absent.at[axis] = curve_value(&animated->axes[axis], time);
        } else if (!isnan(animated->values.at[axis])) {
            absent.at[axis] = animated->values.at[axis];
        }
    }
    return absent;
}

triple channel_at(const channel *animated, double time) {
    return values_at(animated, time, (triple){0});
}

static triple blend(const channel *animated, const rig *lower, double time) {
    const layer *on = animated->on;
    triple below = lower->parts[animated->part];
    if (on->rank == 0 || on->mode == BLEND_REPLACE) {
        return values_at(animated, time, below);
    }
    double percent =
        on->percent_keys.count > 0 ? curve_value(&on->percent_keys, time) : on->percent;
    double weight = fmin(fmax(percent / 100, 0), 1);
    double kept = on->mode == BLEND_ADD ? 1 : 1 - weight;
    double multiplies = animated->part == RIG_SCALING && on->multiplies_scales;
    triple neutral = {{multiplies, multiplies, multiplies}};
    triple own = values_at(animated, time, on->mode == BLEND_ADD ? neutral : below);
    if (animated->part == RIG_ROTATION && on->composes_turns) {
        return compose_turns(on->mode, below, own, weight, lower->rotation_order);
    }
    for (int axis = 0; axis < 3; axis++) {
        own.at[axis] = multiplies != 0
                           ? signed_power(below.at[axis], kept) * signed_power(own.at[axis], weight)
                           : below.at[axis] * kept + own.at[axis] * weight;
    }
    return own;
}

rig moving_rig_at(const moving_rig *moving, double time) {
    rig values = moving->rest;
    for (size_t i = 0; i < moving->channels.count; i++) {
        const channel *animated = &moving->channels.items[i];
        values.parts[animated->part] = blend(animated, &values, time);
    }
    return values;
}

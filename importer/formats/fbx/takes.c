/* Chooses the times at which a take is sampled, so that straight steps between them follow it. */
#include "importer/formats/fbx/reading.h"

/* Degrees between samples of a turn. Angles about several axes at once, or about a distant pivot,
 * trace a curve that straight steps of this size follow to a part in ten thousand. */
#define DEGREES_PER_SAMPLE 1.5

enum {
    MOST_SAMPLES = 1 << 20, /* for one object in one take: hours of film, or 4,000 turns */
    /* Where layers multiply two things that change evenly, these follow the product to 2 parts in
     * 100,000. */
    MOST_STEPS_IN_A_BLEND = 128,
};

typedef struct take {
    const fbx_element *element;
    const char *name;
    double start, end;
    bool is_stated; /* or else it lasts from its first key to its last */
} take;

/* The tracks that one take gives one object. */
typedef struct take_tracks {
    const take *of;
    ARRAY(const fbx_track *) tracks;
} take_tracks;

typedef struct sampler {
    model *result;
    curve_source *curves;
    const fbx_document *document;
    const fbx_node *sources;
    map takes;   /* by their elements */
    map *groups; /* for each node, take_tracks by the take's element */
    double baked_seconds;
    uint64_t group_count, sample_count;
    bool only_counts, has_counted;
    arena scratch; /* for one object in one take */
} sampler;

static take *take_of(sampler *work, const fbx_track *track) {
    const fbx_document *document = work->document;
    const fbx_element *element = track->layer->owner;
    take *found;
    if (!MAP_CLAIM(document->memory, &work->takes, FBX_ELEMENT_KEY(element), &found)) {
        return found;
    }
    const fbx_record *old_span = fbx_child(element->record, "LocalTime");
    double start = fbx_property_number(element, "LocalStart", fbx_number(old_span, 0, 0));
    double end = fbx_property_number(element, "LocalStop", fbx_number(old_span, 1, 0));
    *found =
        (take){element, text_repair(work->result->lasting, fbx_element_name(document, element)),
               .is_stated = end > start && isfinite(end - start)};
    found->start = found->is_stated ? start / document->ticks_per_second : INFINITY;
    found->end = found->is_stated ? end / document->ticks_per_second : -INFINITY;
    return found;
}

static bool cover_keys(sampler *work, const fbx_track *track) {
    take *span = take_of(work, track);
    for (int axis = 0; axis < 3 && !span->is_stated; axis++) {
        curve keys;
        if (track->curves[axis] == NULL) {
            continue;
        }
        if (!curve_source_read(work->curves, track->curves[axis], &work->scratch, &keys)) {
            return false;
        }
        span->start = fmin(span->start, keys.times[0]);
        span->end = fmax(span->end, keys.times[keys.count - 1]);
        arena_release(&work->scratch);
    }
    return true;
}

static bool find_takes(sampler *work) {
    for (size_t i = 0; i < work->document->elements.entries.count; i++) {
        const fbx_element *element = work->document->elements.entries.items[i].value;
        for (size_t track = 0; track < element->tracks.count; track++) {
            if (!cover_keys(work, &element->tracks.items[track])) {
                return false;
            }
        }
    }
    for (size_t i = 0; i < work->takes.entries.count; i++) {
        take *span = work->takes.entries.items[i].value;
        if (span->end < span->start) {
            span->start = span->end = 0;
        }
    }
    return true;
}

static take_tracks *group_for(sampler *work, size_t node, const take *of) {
    take_tracks *found;
    MAP_CLAIM(work->document->memory, &work->groups[node], FBX_ELEMENT_KEY(of->element), &found);
    found->of = of;
    return found;
}

/* A group takes the memory of about four samples. */
static bool group_by_take(sampler *work, size_t node) {
    const fbx_element *object = work->sources[node].element;
    for (size_t i = 0; i < object->tracks.count; i++) {
        take_tracks *group = group_for(work, node, take_of(work, &object->tracks.items[i]));
        ARRAY_PUSH(work->document->memory, &group->tracks, &object->tracks.items[i]);
    }
    /* A child that undoes its parent's scale moves within that parent whenever the scale does. */
    uint32_t parent = work->result->nodes.items[node].parent;
    if (parent != STAGEDB_NONE && work->sources[node].rest.inherit != INHERIT_WHOLE) {
        for (size_t i = 0; i < work->groups[parent].entries.count; i++) {
            const take_tracks *inherited = work->groups[parent].entries.items[i].value;
            group_for(work, node, inherited->of);
        }
    }
    work->group_count += work->groups[node].entries.count;
    return model_has_room_for_samples(work->result, 4 * work->group_count);
}

/* An object, then the scale of each ancestor that its transform within its parent depends on. */
typedef ARRAY(moving_rig) lineage;

static bool read_lineage(sampler *work, size_t node, const take *span, lineage *rigs) {
    for (size_t next = node; next != STAGEDB_NONE; next = work->result->nodes.items[next].parent) {
        moving_rig moving = {.rest = work->sources[next].rest};
        const take_tracks *group = map_get_key(&work->groups[next], FBX_ELEMENT_KEY(span->element));
        for (size_t i = 0; group != NULL && i < group->tracks.count; i++) {
            const fbx_track *track = group->tracks.items[i];
            if ((next == node || rig_part_named(track->property) == RIG_SCALING) &&
                !moving_rig_add(&moving, work->curves, track, &work->scratch)) {
                return false;
            }
        }
        moving_rig_finish(&moving);
        ARRAY_PUSH(&work->scratch, rigs, moving);
        if (moving.rest.inherit == INHERIT_WHOLE) {
            break;
        }
    }
    return true;
}

static rig_scales parent_scales_at(const lineage *rigs, double time) {
    rig_scales scales = RIG_UNSCALED;
    for (size_t i = rigs->count - 1; i > 0; i--) {
        rig ancestor = moving_rig_at(&rigs->items[i], time);
        scales = rig_scales_under(&ancestor, scales);
    }
    return scales;
}

/* One object in one take, with the times that its curves call for. */
typedef struct plan {
    lineage rigs;
    timeline times;
    bool blends_unevenly, runs_on;
    const char *inexact;
    rig turned; /* as it was when `turn` was worked out */
    quaternion turn;
} plan;

static bool mark_curve(const sampler *work, plan *motion, const curve *keys) {
    if (curve_is_guessed(keys, work->baked_seconds)) {
        motion->inexact =
            "tangents whose rule is not published, such as velocities or a great bias";
    }
    if (!curve_moves(keys)) {
        return true;
    }
    /* A stage's keys have a float for their time. */
    if ((motion->times.end - motion->times.start) * FLT_EPSILON >
        work->document->frame_seconds / 4) {
        motion->inexact = "a take so long that the times of its later keys are rounded";
    }
    motion->runs_on |= curve_runs_on(keys, &motion->times);
    return curve_mark(keys, &motion->times, work->baked_seconds);
}

static bool mark_channel(const sampler *work, plan *motion, const rig *rest,
                         const channel *animated) {
    const layer *on = animated->on;
    bool good = true;
    for (int axis = 0; axis < 3 && good; axis++) {
        good = mark_curve(work, motion, &animated->axes[axis]);
        if (animated->part == RIG_ROTATION && rest->turns_by_quaternions &&
            curve_is_sparse(&animated->axes[axis], work->baked_seconds)) {
            motion->inexact = "quaternion keys, whose tangents are not in the file";
        }
    }
    if (on->rank == 0 || on->mode == BLEND_REPLACE) {
        return good;
    }
    motion->blends_unevenly |=
        curve_moves(&on->percent_keys) || (animated->part == RIG_SCALING && on->multiplies_scales);
    return good && mark_curve(work, motion, &on->percent_keys);
}

static bool mark_keys(const sampler *work, plan *motion) {
    for (size_t level = 0; level < motion->rigs.count; level++) {
        const moving_rig *moving = &motion->rigs.items[level];
        for (size_t i = 0; i < moving->channels.count; i++) {
            if (!mark_channel(work, motion, &moving->rest, &moving->channels.items[i])) {
                return false;
            }
        }
    }
    timeline_finish(&motion->times);
    return true;
}

static double degrees_turned(const moving_rig *moving, double from, double to) {
    double degrees = 0;
    for (size_t i = 0; i < moving->channels.count; i++) {
        const channel *animated = &moving->channels.items[i];
        if (rig_part_turns(animated->part)) {
            degrees += triple_length(
                triple_subtract(channel_at(animated, to), channel_at(animated, from)));
        }
    }
    return degrees;
}

/* How many straight steps follow the motion from one mark to the next. Between baked frames the
 * angles mean nothing, since near gimbal lock they leap while the object hardly turns. */
static double count_steps(const sampler *work, const plan *motion, size_t mark) {
    const lineage *rigs = &motion->rigs;
    double from = motion->times.marks.items[mark];
    double to = motion->times.marks.items[mark + 1];
    double frames = (to - from) / work->document->frame_seconds;
    if (frames <= 1.01) {
        return 1;
    }
    triple rescaled =
        triple_subtract(parent_scales_at(rigs, to).whole, parent_scales_at(rigs, from).whole);
    double steps = fmax(degrees_turned(&rigs->items[0], from, to) / DEGREES_PER_SAMPLE,
                        triple_length(rescaled) > 0 ? 2 * frames : 1);
    steps = fmax(steps, motion->blends_unevenly ? fmin(4 * frames, MOST_STEPS_IN_A_BLEND) : 1);
    return isfinite(steps) ? ceil(steps) : 1;
}

/* Sines are the most of a sample's cost, and an object often moves without turning. */
static motion_sample sample_at(plan *motion, double time) {
    rig values = moving_rig_at(&motion->rigs.items[0], time);
    if (time == motion->times.start || !rig_turns_alike(&values, &motion->turned)) {
        motion->turned = values;
        motion->turn = rig_turn(&values);
    }
    motion_sample sample =
        rig_evaluate(&values, motion->turn, parent_scales_at(&motion->rigs, time));
    sample.time = time - motion->times.start;
    return sample;
}

static model_motion sample_plan(const sampler *work, plan *motion, size_t count) {
    const double *marks = motion->times.marks.items;
    motion_sample *samples = ARENA_NEW(work->result->memory, motion_sample, count);
    motion_sample *next = samples;
    for (size_t i = 0; i + 1 < motion->times.marks.count; i++) {
        double steps = count_steps(work, motion, i);
        for (int step = 0; step < (int)steps; step++) {
            *next++ = sample_at(motion, marks[i] + (marks[i + 1] - marks[i]) * step / steps);
        }
    }
    *next = sample_at(motion, motion->times.end);
    return (model_motion){
        .samples = {samples, count, count}, .inexact = motion->inexact, .runs_on = motion->runs_on};
}

static bool sample_all(sampler *work);

/* Most models are far within the limit. One that may not be is counted first, and so refused before
 * it has cost much. */
static bool fits_in_all(sampler *work, uint64_t count) {
    work->sample_count += count;
    if (!model_has_room_for_samples(work->result, work->sample_count)) {
        return false;
    }
    if (work->has_counted || work->sample_count <= MOST_SAMPLES) {
        return true;
    }
    work->has_counted = true;
    curve_source curves = {.owner = work->result, .document = work->document};
    sampler counter = *work;
    counter.curves = &curves;
    counter.sample_count = 0;
    counter.only_counts = true;
    counter.scratch = (arena){0};
    return sample_all(&counter);
}

static bool sample_take(sampler *work, size_t index, const take *span) {
    model *result = work->result;
    model_node *node = &result->nodes.items[index];
    plan motion = {.times = {.memory = &work->scratch, .start = span->start, .end = span->end}};
    if (!read_lineage(work, index, span, &motion.rigs)) {
        return false;
    }
    double count = mark_keys(work, &motion) ? 1 : INFINITY;
    for (size_t i = 0; i + 1 < motion.times.marks.count && count <= MOST_SAMPLES; i++) {
        count += count_steps(work, &motion, i);
    }
    if (count > MOST_SAMPLES) {
        return model_report(result, CODE_MODEL_TOO_LARGE,
                            "the motion of '%s' needs more than the limit of %d keys; shorten it "
                            "and let it loop",
                            node->name, MOST_SAMPLES);
    }
    if (!fits_in_all(work, (uint64_t)count)) {
        return false;
    }
    if (!work->only_counts) {
        model_motion sampled = sample_plan(work, &motion, (size_t)count);
        sampled.take = span->name;
        ARRAY_PUSH(result->memory, &node->motions, sampled);
    }
    return true;
}

static bool sample_all(sampler *work) {
    bool good = true;
    for (size_t node = 0; node < work->result->nodes.count && good; node++) {
        for (size_t i = 0; i < work->groups[node].entries.count && good; i++) {
            const take_tracks *group = work->groups[node].entries.items[i].value;
            good = sample_take(work, node, group->of);
            arena_release(&work->scratch);
        }
    }
    return good;
}

bool fbx_sample_takes(model *result, curve_source *curves, const fbx_node *sources) {
    const fbx_document *document = curves->document;
    sampler work = {.result = result,
                    .curves = curves,
                    .document = document,
                    .sources = sources,
                    .groups = ARENA_NEW(document->memory, map, result->nodes.count),
                    .baked_seconds = fmin(1.01 * document->frame_seconds, BAKED_SECONDS)};
    bool good = find_takes(&work);
    for (size_t node = 0; node < result->nodes.count && good; node++) {
        good = group_by_take(&work, node);
    }
    good = good && sample_all(&work);
    arena_release(&work.scratch);
    return good;
}

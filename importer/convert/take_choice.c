/* Blender's default export tries every action on every animated object, and writes each pair as a
 * take called "Object|Action", without saying which pairs are true. Two things tell: an action is
 * named after the object that it was made for, and the true one passes through the pose in which
 * the object was exported. Any other take that moves an object is truly its own. */
#include "importer/convert/take_choice.h"

#include <string.h>

/* From the weakest claim to be an object's take, to the strongest. */
typedef enum claim {
    CLAIM_NONE,
    CLAIM_HOLDS_IT_STILL,
    CLAIM_MOVES_IT_OFF_ITS_POSE,
    CLAIM_NAMED_AFTER_ANOTHER,
    CLAIM_NAMED_AFTER_IT_BUT_OFF_ITS_POSE,
    CLAIM_PAIRED,
    CLAIM_NAMED_LIKE_IT,
    CLAIM_MOVES_IT,
    CLAIM_NAMED_AFTER_IT,
    CLAIM_MOVES_IT_AND_NAMED_AFTER_IT,
    CLAIM_CONFIGURED,
} claim;

typedef struct chooser {
    const model *source;
    const char *wanted; /* by the config, if this model has it; else NULL */
    map owners;         /* the names of the actions that Blender would make for each object */
} chooser;

/* The action, where a take is a pair of this object and an action; else NULL. */
static const char *paired_action(const model *source, const model_node *node, const char *take) {
    size_t length = strlen(node->name);
    bool paired = source->from_blender && text_starts_with(take, node->name) && take[length] == '|';
    return paired ? take + length + 1 : NULL;
}

/* The length without the number that Blender puts after a copy's name, as in "Lift.001". */
static int stem_length(const char *name) {
    const char *dot = strrchr(name, '.');
    bool numbered = dot != NULL && dot[1] != '\0' && dot[1 + strspn(dot + 1, "0123456789")] == '\0';
    return (int)(numbered ? (size_t)(dot - name) : strlen(name));
}

/* "Lift.001" gets "Lift.001Action" when it is first keyed, or "LiftAction.001" as a copy. */
static void note_owner(chooser *work, model_node *node) {
    arena *memory = work->source->memory;
    int stem = stem_length(node->name);
    map_put(memory, &work->owners, text_format(memory, "%sAction", node->name), node);
    map_put(memory, &work->owners,
            text_format(memory, "%.*sAction%s", stem, node->name, node->name + stem), node);
}

/* An axis, or else the origin. */
static triple column_of(const affine *pose, int column) {
    return column < 3 ? pose->axes[column] : pose->origin;
}

static double distance(triple a, triple b) {
    return triple_length(triple_subtract(a, b));
}

/* An export may skip the frame at which the pose was taken. */
static bool lies_between(const affine *pose, const affine *from, const affine *to) {
    /* Wide enough for the frames that an exporter drops as nearly equal to their neighbours. */
    const double tolerance = 2e-3;
    for (int column = 0; column < 4; column++) {
        triple here = column_of(pose, column);
        double step = distance(column_of(from, column), column_of(to, column));
        double reach = step + tolerance * (triple_length(pose->axes[0]) + triple_length(here));
        if (distance(here, column_of(from, column)) > reach ||
            distance(here, column_of(to, column)) > reach) {
            return false;
        }
    }
    return true;
}

static bool passes_through(const model_motion *motion, const affine *pose) {
    const motion_sample *samples = motion->samples.items;
    for (size_t i = 0; i < motion->samples.count; i++) {
        if (lies_between(pose, &samples[i > 0 ? i - 1 : 0].local, &samples[i].local)) {
            return true;
        }
    }
    return false;
}

/* Keys that only hold an object still differ by their rounding. */
static bool moves(const model_motion *motion) {
    const double rounding = 1e-5;
    const affine *first = &motion->samples.items[0].local;
    for (size_t i = 1; i < motion->samples.count; i++) {
        const affine *local = &motion->samples.items[i].local;
        for (int column = 0; column < 4; column++) {
            triple from = column_of(first, column);
            if (!(distance(from, column_of(local, column)) <= rounding * triple_length(from))) {
                return true;
            }
        }
    }
    return false;
}

static claim claim_of_pair(const chooser *work, const model_node *node, const model_motion *motion,
                           const char *action) {
    const model_node *owner = map_get(&work->owners, action);
    bool fits = passes_through(motion, &node->local);
    if (text_equal(action, work->wanted) && (owner == NULL || owner == node)) {
        return CLAIM_CONFIGURED;
    }
    if (owner == node) {
        return fits ? CLAIM_NAMED_AFTER_IT : CLAIM_NAMED_AFTER_IT_BUT_OFF_ITS_POSE;
    }
    if (!moves(motion) || !fits) {
        return moves(motion) ? CLAIM_MOVES_IT_OFF_ITS_POSE : CLAIM_NONE;
    }
    size_t stem = (size_t)stem_length(node->name);
    if (strncmp(action, node->name, stem) == 0 &&
        (owner == NULL || text_starts_with(action + stem, "Action"))) {
        return CLAIM_NAMED_LIKE_IT;
    }
    return owner != NULL ? CLAIM_NAMED_AFTER_ANOTHER : CLAIM_PAIRED;
}

static claim claim_of(const chooser *work, const model_node *node, const model_motion *motion) {
    const char *action = paired_action(work->source, node, motion->take);
    if (text_equal(motion->take, work->wanted)) {
        return CLAIM_CONFIGURED;
    }
    if (action != NULL) {
        return claim_of_pair(work, node, motion, action);
    }
    /* Blender makes a take of each object's action or strip, and they all play together. Other
     * tools' takes are alternatives, so naming one rules out the rest. */
    if (work->wanted != NULL && !work->source->from_blender) {
        return CLAIM_NONE;
    }
    if (!moves(motion)) {
        return CLAIM_HOLDS_IT_STILL;
    }
    return map_get(&work->owners, motion->take) == node ? CLAIM_MOVES_IT_AND_NAMED_AFTER_IT
                                                        : CLAIM_MOVES_IT;
}

/* A choice is sure if it has a claim of its own, and no rival could as well be true. */
static bool is_sure(claim best, claim second) {
    switch (best) {
    case CLAIM_MOVES_IT_OFF_ITS_POSE:
    case CLAIM_NAMED_AFTER_ANOTHER:
    case CLAIM_NAMED_AFTER_IT_BUT_OFF_ITS_POSE:
        return false;
    case CLAIM_PAIRED:
        return second < CLAIM_NAMED_AFTER_ANOTHER;
    case CLAIM_NAMED_LIKE_IT:
    case CLAIM_MOVES_IT:
        return second < best;
    case CLAIM_MOVES_IT_AND_NAMED_AFTER_IT:
        return second != CLAIM_MOVES_IT;
    default:
        return true;
    }
}

static void warn_of_guess(const model *source, const model_node *node, const model_motion *chosen) {
    const char *cure = source->from_blender
                           ? text_format(source->memory,
                                         "export without 'All Actions' and 'NLA Strips', name its "
                                         "action '%sAction', or set `take` in the config",
                                         node->name)
                           : "set `take` in the config";
    import_report(source->job, CODE_TAKE_GUESSED, source->place,
                  "the model does not say which take '%s' plays, so %s; %s", node->name,
                  chosen ? text_format(source->memory, "it plays '%s'", chosen->take)
                         : "it stands still",
                  cure);
}

static const model_motion *choose(const chooser *work, const model_node *node) {
    const model_motion *chosen = NULL;
    claim best = CLAIM_NONE;
    claim second = CLAIM_NONE;
    for (size_t i = 0; i < node->motions.count; i++) {
        claim strength = claim_of(work, node, &node->motions.items[i]);
        if (strength > best) {
            chosen = &node->motions.items[i];
            second = best;
            best = strength;
        } else if (strength > second) {
            second = strength;
        }
    }
    chosen = best == CLAIM_MOVES_IT_OFF_ITS_POSE ? NULL : chosen;
    if (!is_sure(best, second)) {
        warn_of_guess(work->source, node, chosen);
    }
    return chosen;
}

static void note_take_names(chooser *work, const model_node *node) {
    import_job *job = work->source->job;
    const char *wanted = job->settings.take.value;
    for (size_t i = 0; i < node->motions.count; i++) {
        const char *take = node->motions.items[i].take;
        const char *action = paired_action(work->source, node, take);
        if (text_equal(take, wanted) || text_equal(action, wanted)) {
            work->wanted = wanted;
        }
        map_put(job->memory, &job->take_names, take, NULL);
        map_put(job->memory, &job->take_names, action != NULL ? action : take, NULL);
    }
}

const model_motion **takes_choose(const model *source) {
    chooser work = {.source = source};
    for (size_t i = 0; i < source->nodes.count; i++) {
        if (source->nodes.items[i].motions.count > 0) {
            note_owner(&work, &source->nodes.items[i]);
            note_take_names(&work, &source->nodes.items[i]);
        }
    }
    const model_motion **chosen =
        ARENA_NEW(source->memory, const model_motion *, source->nodes.count);
    for (size_t i = 0; i < source->nodes.count; i++) {
        chosen[i] = choose(&work, &source->nodes.items[i]);
        if (chosen[i] != NULL && chosen[i]->inexact != NULL) {
            import_report(source->job, CODE_ANIMATION_INEXACT, source->place,
                          "the animation of '%s' has %s, so it will not move exactly as it was "
                          "made; bake the animation on export, with a key on every frame",
                          source->nodes.items[i].name, chosen[i]->inexact);
        }
    }
    return chosen;
}

/* An exporter that changes axes or unit either rewrites every vertex, or leaves them and corrects
 * the top-level objects, and the file does not say which. So each possible local frame is tried,
 * and the one wins in which those objects look most like a designer's: upright and unscaled. */
#include "importer/convert/frames.h"

/* Oddness is counted in factors of ten of scale. With Blender's defaults a turn and a factor of 100
 * go together, so a turn must weigh less than 2, or tipping an object over would undo both. */
#define ODDNESS_OF_A_TILT 1.5
#define ODDNESS_OF_A_RARE_UNIT 1.0 /* for a Blender scene that is not in metres */

/* Blender's largest usual unit, in metres. */
#define LARGEST_UNIT 10

/* Roughly |log10(ratio)|, without libm's rounding. */
static double factors_of_ten(double ratio) {
    const double most = 4;
    int exponent = 0;
    double mantissa = frexp(ratio, &exponent);
    double log2 = exponent - 2 + 2 * mantissa;
    return ratio > 0 ? fmin(fabs(log2) * (M_LN2 / M_LN10), most) : most;
}

/* Both maps lead to Blender's frame. Each top-level object adds `of_each` to its own oddness. */
static double oddness(const model *source, affine world, affine local, double of_each) {
    const double tolerance = 1e-5;
    affine inverse = affine_inverse(local);
    double sum = 0;
    for (size_t i = 0; i < source->nodes.count; i++) {
        if (source->nodes.items[i].parent != STAGEDB_NONE) {
            continue;
        }
        affine seen =
            affine_multiply(world, affine_multiply(source->nodes.items[i].local, inverse));
        bool upright = fabs(triple_normalize(seen.axes[2]).at[2]) > 1 - tolerance;
        sum += of_each + (upright ? 0 : ODDNESS_OF_A_TILT);
        for (int axis = 0; axis < 3; axis++) {
            sum += factors_of_ten(triple_length(seen.axes[axis])) / 3;
        }
    }
    return sum;
}

static affine choose_local(const model *source, affine world) {
    if (!source->modelled_z_up || affine_determinant(world) < 0) {
        return world;
    }
    /* Blender counts a file's unit in centimetres, and by default scales objects to make up. */
    double unit = triple_length(world.axes[0]);
    bool may_be_scaled = source->from_blender && 100 * unit <= LARGEST_UNIT;
    const double units[] = {unit, may_be_scaled ? 100 * unit : unit};
    affine best = world;
    bool is_turned = world.axes[0].at[0] <= 0 || world.axes[2].at[2] <= 0;
    double least = is_turned ? oddness(source, world, world, 0) : INFINITY;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        bool is_usual = !source->from_blender || fabs(units[i] - 1) < 1e-6;
        affine local = affine_uniform_scaling(units[i]);
        double odd = oddness(source, world, local, is_usual ? 0 : ODDNESS_OF_A_RARE_UNIT);
        if (odd <= least) {
            best = local;
            least = odd;
        }
    }
    return best;
}

model_frames frames_choose(const model *source, const model_settings *settings,
                           stagedb_frame target) {
    affine world =
        settings->space.origin.given
            ? affine_between_frames((stagedb_frame)settings->space.value, STAGEDB_FRAME_BLENDER)
            : affine_multiply(affine_between_frames(STAGEDB_FRAME_GODOT, STAGEDB_FRAME_BLENDER),
                              source->to_godot);
    affine onwards = affine_multiply(affine_between_frames(STAGEDB_FRAME_BLENDER, target),
                                     affine_uniform_scaling(CONFIG_OR(settings->scale, 1)));
    return (model_frames){affine_multiply(onwards, world),
                          affine_multiply(onwards, choose_local(source, world))};
}

affine frames_convert(const model_frames *frames, const model_node *node, affine transform) {
    affine outer = node->parent == STAGEDB_NONE ? frames->world : frames->local;
    return affine_multiply(outer, affine_multiply(transform, affine_inverse(frames->local)));
}

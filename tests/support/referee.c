/* What must hold of every step: numbers, room for the sphere, no way through, and no free energy.
 */
#include "tests/support/referee.h"

#include <stagedb/collision.h>

#include "base/frame.h"
#include "importer/geometry/affine.h"

/* In radii: twice the ball's tolerance, and what moving solids may press in beyond that. */
#define MOST_OVERLAP (1.0 / 128)
#define MOST_PINCH (MOST_OVERLAP + 1.0 / 16)

#define EARTH_GRAVITY 9.80665

/* The ball's state is in floats. */
#define ROUNDING 0x1p-21

referee referee_start(const rolling *game, stagedb_ball_options ball, uint32_t rate) {
    const stagedb_stage *stage = stagedb_pose_stage(game->pose);
    referee judge = {.game = game, .ball = ball, .rate = rate};
    const stagedb_stage_info *info = stagedb_stage_describe(stage);
    judge.is_still = info->script.file == NULL && info->action_count == 0;
    for (uint32_t i = 0; i < info->object_count; i++) {
        const stagedb_object *object = stagedb_stage_object(stage, i);
        bool is_felt = object->collision_mesh != STAGEDB_NONE && !object->is_sensor;
        judge.is_still =
            judge.is_still && !(is_felt && (object->is_animated || object->bumper > 0));
    }
    judge.before = open_pose(game->memory, stage);
    return judge;
}

static stagedb_filter fronts(const referee *judge) {
    stagedb_filter filter = STAGEDB_FILTER_INIT;
    filter.layers = judge->ball.layers;
    filter.flags = STAGEDB_FILTER_CULL_BACK;
    return filter;
}

static const char *overlap_fault(referee *judge, const stagedb_ball_state *now) {
    stagedb_filter filter = fronts(judge);
    stagedb_hit hit;
    if (!stagedb_closest_point(judge->game->pose, now->position, now->radius, &filter, &hit)) {
        return NULL;
    }
    double depth = 1 - (hit.distance + vec3_length(now->position) * ROUNDING) / now->radius;
    judge->deepest = fmax(judge->deepest, depth);
    return depth > (judge->is_still ? MOST_OVERLAP : MOST_PINCH) ? "the ball is in a solid" : NULL;
}

/* Where a point would be now, had it been fixed to the object since the step began. */
static vec3 carried(const referee *judge, uint32_t object, vec3 point) {
    if (!stagedb_stage_object(stagedb_pose_stage(judge->before), object)->is_animated) {
        return point;
    }
    stagedb_pose_set_time(judge->before, (double)(judge->step_count - 1) / judge->rate);
    affine then = affine_inverse(affine_from_transform(stagedb_pose_world(judge->before, object)));
    affine now = affine_from_transform(stagedb_pose_world(judge->game->pose, object));
    return triple_round(affine_point(&now, affine_point(&then, triple_from_vec3(point))));
}

/* The ball's way bends where it touches something, so only a short chord is sure to be clear. */
static const char *crossing_fault(const referee *judge, vec3 from, const stagedb_ball_state *now) {
    stagedb_filter filter = fronts(judge);
    vec3 reach = {3 * now->radius, 3 * now->radius, 3 * now->radius};
    stagedb_box near = {vec3_subtract(now->position, reach), vec3_add(now->position, reach)};
    uint32_t objects[64];
    size_t count =
        stagedb_box_objects(judge->game->pose, near, &filter, objects, COUNT_OF(objects));
    for (size_t i = 0; i < count && i < COUNT_OF(objects); i++) {
        filter.object = objects[i];
        vec3 start = carried(judge, objects[i], from);
        bool is_sure = vec3_length(vec3_subtract(now->position, start)) < 1.4F * now->radius;
        if (is_sure &&
            stagedb_cast_segment(judge->game->pose, start, now->position, &filter, NULL)) {
            return "the ball went through a solid";
        }
    }
    return NULL;
}

static double energy_of(const stagedb_ball_state *state) {
    triple velocity = triple_from_vec3(state->velocity);
    triple skin = triple_scale(triple_from_vec3(state->spin), state->radius);
    return triple_dot(velocity, velocity) / 2 + triple_dot(skin, skin) / 5;
}

static const char *energy_fault(referee *judge, const stagedb_ball_state *then,
                                const stagedb_ball_state *now, stagedb_input input) {
    const stagedb_stage *stage = stagedb_pose_stage(judge->before);
    const frame_description *frame = frame_describe(stagedb_stage_describe(stage)->frame);
    double gravity = EARTH_GRAVITY * frame->units_per_metre;
    triple push = {{input.x, frame->up.z > 0 ? input.y : 0, frame->up.z > 0 ? 0 : input.y}};
    push =
        triple_scale(triple_limit(push, STAGEDB_FULL_INPUT), judge->ball.push / STAGEDB_FULL_INPUT);
    triple pull = triple_add_scaled(push, triple_from_vec3(frame->up), -judge->ball.gravity);
    double work = gravity * triple_dot(pull, triple_between(then->position, now->position));
    double rounding =
        (energy_of(then) + energy_of(now) + gravity * vec3_length(now->position)) * ROUNDING;
    double gain = energy_of(now) - energy_of(then) - work - rounding;
    judge->greatest_gain = fmax(judge->greatest_gain, gain / gravity / now->radius);
    return gain > gravity * now->radius * ROUNDING ? "the ball gained energy" : NULL;
}

const char *referee_step(referee *judge, stagedb_input input) {
    const stagedb_ball_state *now = stagedb_ball_describe(judge->game->ball);
    stagedb_ball_state then = *now;
    judge->step_count++;
    stagedb_simulation_advance(judge->game->simulation);
    stagedb_ball_step(judge->game->ball, input, NULL, 0);
    if (!vec3_is_finite(now->position) || !vec3_is_finite(now->velocity) ||
        !vec3_is_finite(now->spin) || !isfinite(now->rotation.w)) {
        return "the ball's motion is not a number";
    }
    if (now->crushed_by != STAGEDB_NONE) {
        return judge->is_still ? "a still stage crushed the ball" : NULL;
    }
    const char *fault = overlap_fault(judge, now);
    fault = fault != NULL ? fault : crossing_fault(judge, then.position, now);
    if (fault == NULL && judge->is_still && then.step_count > 0) { /* a start may be sunk */
        fault = energy_fault(judge, &then, now, input);
    }
    return fault;
}

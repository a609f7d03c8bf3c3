/* For COLLADA, assimp gives whole poses: a position, a rotation and a scale at each key. */
#include "importer/formats/assimp/copying.h"

#include "importer/formats/timeline.h"

static double seconds_of(const struct aiAnimation *animation, double ticks) {
    return ticks / (animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 1);
}

static bool has_whole_poses(const struct aiNodeAnim *channel) {
    unsigned count = channel->mNumPositionKeys;
    bool is_whole =
        count > 0 && channel->mNumRotationKeys == count && channel->mNumScalingKeys == count;
    for (unsigned i = 1; i < count && is_whole; i++) {
        is_whole = channel->mPositionKeys[i - 1].mTime < channel->mPositionKeys[i].mTime;
    }
    return is_whole;
}

static motion_sample pose_at(const struct aiNodeAnim *channel, unsigned key, double time) {
    struct aiVector3D position = channel->mPositionKeys[key].mValue;
    struct aiQuaternion rotation = channel->mRotationKeys[key].mValue;
    struct aiVector3D scale = channel->mScalingKeys[key].mValue;
    quaternion turn =
        quaternion_normalize((quaternion){rotation.x, rotation.y, rotation.z, rotation.w});
    return (motion_sample){time,
                           affine_compose((triple){{position.x, position.y, position.z}}, turn,
                                          (triple){{scale.x, scale.y, scale.z}}),
                           turn};
}

static model_motion copy_channel(model *result, const assimp_source *source,
                                 const struct aiAnimation *animation,
                                 const struct aiNodeAnim *channel, double start) {
    model_motion motion = {.take = text_repair(result->lasting, animation->mName.data)};
    double last = 0;
    for (unsigned key = 0; key < channel->mNumPositionKeys; key++) {
        double time = seconds_of(animation, channel->mPositionKeys[key].mTime) - start;
        if (key == 0 && time > 0) {
            ARRAY_PUSH(result->memory, &motion.samples, pose_at(channel, key, 0));
        }
        motion.inexact =
            key > 0 && time - last > BAKED_SECONDS ? source->sparse_keys : motion.inexact;
        ARRAY_PUSH(result->memory, &motion.samples, pose_at(channel, key, time));
        last = time;
    }
    double end = seconds_of(animation, animation->mDuration) - start;
    if (end > last + BAKED_SECONDS / 100) {
        ARRAY_PUSH(result->memory, &motion.samples,
                   pose_at(channel, channel->mNumPositionKeys - 1, end));
    }
    return motion;
}

static double first_key_of(const struct aiScene *imported) {
    double first = INFINITY;
    for (unsigned i = 0; i < imported->mNumAnimations; i++) {
        const struct aiAnimation *animation = imported->mAnimations[i];
        for (unsigned at = 0; at < animation->mNumChannels; at++) {
            if (animation->mChannels[at]->mNumPositionKeys > 0) {
                first = fmin(
                    first, seconds_of(animation, animation->mChannels[at]->mPositionKeys[0].mTime));
            }
        }
    }
    return first;
}

/* A channel has only its node's name, so a name that is shared gives NULL. */
static map index_nodes(model *result) {
    map nodes = {0};
    for (size_t i = 0; i < result->nodes.count; i++) {
        model_node *node = &result->nodes.items[i];
        map_put(result->memory, &nodes, node->name, map_contains(&nodes, node->name) ? NULL : node);
    }
    return nodes;
}

void assimp_copy_motions(model *result, const assimp_source *source,
                         const struct aiScene *imported) {
    map nodes = imported->mNumAnimations > 0 ? index_nodes(result) : (map){0};
    double start = first_key_of(imported);
    for (unsigned i = 0; i < imported->mNumAnimations; i++) {
        const struct aiAnimation *animation = imported->mAnimations[i];
        for (unsigned at = 0; at < animation->mNumChannels; at++) {
            const struct aiNodeAnim *channel = animation->mChannels[at];
            const char *name = text_repair(result->memory, channel->mNodeName.data);
            model_node *node = map_get(&nodes, name);
            if (source->reads_motions && node != NULL && has_whole_poses(channel)) {
                ARRAY_PUSH(result->memory, &node->motions,
                           copy_channel(result, source, animation, channel, start));
            } else {
                model_report(
                    result, CODE_NOT_IMPORTED,
                    "the animation of '%s' is not imported, so it stands still; %sexport the scene "
                    "as FBX or glTF",
                    name,
                    source->reads_motions && node == NULL ? "give it a name of its own, or " : "");
            }
        }
    }
}

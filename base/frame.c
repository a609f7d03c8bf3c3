/* The four coordinate frames. */
#include "base/frame.h"

static const frame_description frames[FRAME_COUNT] = {
    [STAGEDB_FRAME_UNREAL] = {"unreal", 100, {0, 0, 1}, {{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}}},
    [STAGEDB_FRAME_UNITY] = {"unity", 1, {0, 1, 0}, {{{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}}}},
    [STAGEDB_FRAME_GODOT] = {"godot", 1, {0, 1, 0}, {{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}}},
    [STAGEDB_FRAME_BLENDER] = {"blender", 1, {0, 0, 1}, {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}},
};

const frame_description *frame_describe(stagedb_frame frame) {
    return &frames[frame];
}

/* The four coordinate frames: their names, units and axes. */
#ifndef BASE_FRAME_H
#define BASE_FRAME_H

#include <stagedb/types.h>

enum {
    FRAME_COUNT = 4,
};

typedef struct frame_description {
    const char *name; /* as configs spell it */
    float units_per_metre;
    stagedb_vec3 up;
    stagedb_transform axes_from_blender; /* without the unit: every entry is 0, 1 or -1 */
} frame_description;

/* `frame` must be below FRAME_COUNT. */
const frame_description *frame_describe(stagedb_frame frame);

#endif

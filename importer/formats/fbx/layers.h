/* An object's rig in one take, where the curves of each layer are blended over those below it. */
#ifndef IMPORTER_FORMATS_FBX_LAYERS_H
#define IMPORTER_FORMATS_FBX_LAYERS_H

#include "importer/formats/fbx/keys.h"
#include "importer/formats/fbx/rig.h"

/* The values of FBX's BlendMode. */
typedef enum blend_mode {
    BLEND_ADD = 0,
    BLEND_REPLACE = 1,
    BLEND_MIX = 2,
} blend_mode;

typedef struct layer {
    uint32_t rank;
    blend_mode mode;
    bool composes_turns;    /* as rotations, and not angle by angle */
    bool multiplies_scales; /* and does not add them */
    double percent;         /* its weight, unless that has keys */
    curve percent_keys;     /* a count of 0 for none */
} layer;

/* One part of a rig on one layer. */
typedef struct channel {
    rig_part part;
    const layer *on;
    uint32_t order; /* in the file */
    curve axes[3];  /* a count of 0 where an axis stands still */
    triple values;  /* of such an axis; NaN to leave it as it is below */
} channel;

typedef struct moving_rig {
    rig rest;
    ARRAY(channel) channels; /* from the lowest layer up */
} moving_rig;

/* Adds a track, unless it is of no part of a rig or its layer is silent. Gives false once it has
 * reported a fault. Finish the rig after the last track. */
bool moving_rig_add(moving_rig *moving, curve_source *source, const fbx_track *track,
                    arena *memory);
void moving_rig_finish(moving_rig *moving);

rig moving_rig_at(const moving_rig *moving, double time);

/* Before blending, with 0 for an axis that the channel leaves alone. */
triple channel_at(const channel *animated, double time);

#endif

/* One animated number of an FBX file. */
#ifndef IMPORTER_MODEL_FBX_CURVE_H
#define IMPORTER_MODEL_FBX_CURVE_H

#include "importer/model/fbx/document.h"
#include "importer/model/timeline.h"

/* How the value goes from a key to the next. */
typedef enum curve_segment {
    SEGMENT_STRAIGHT,
    SEGMENT_CURVED, /* followed as if it were straight */
    SEGMENT_HOLD,
    SEGMENT_JUMP, /* to the next key's value at once */
} curve_segment;

typedef struct curve {
    size_t count;  /* at least one */
    double *times; /* in seconds, never falling */
    double *values;
    curve_segment *segments;
    bool has_slopes;                    /* so a curved segment may move even between equal keys */
    bool extends_before, extends_after; /* by something other than holding still */
} curve;

/* False where the record has no keys, or is damaged. */
bool curve_read(const fbx_document *document, const fbx_record *record, arena *memory,
                curve *result);

double curve_value(const curve *keys, double time);
bool curve_is_constant(const curve *keys);

/* Marks the times at which the curve bends or jumps. */
void curve_mark(const curve *keys, timeline *times);

/* NULL, or what curve_value misses of the curve's true shape over a timeline. Curved segments of up
 * to `baked_seconds` are too short to stray. */
const char *curve_inexactness(const curve *keys, const timeline *times, double baked_seconds);

#endif

/* A motion's samples into the fewest keys that the runtime can follow it by. */
#ifndef IMPORTER_CONVERT_KEYS_H
#define IMPORTER_CONVERT_KEYS_H

#include "importer/convert/frames.h"

/* Fills the keys of `object`, whose rest transform is set. One that never leaves it gets none.
 * `metre` is a metre's length within the object's parent. False where a key is not finite. */
bool keys_from_motion(arena *memory, const model_frames *frames, const model_node *node,
                      const model_motion *motion, double metre, scene_object *object);

#endif

/* Views of a subject without perspective, which makes each one an affine map onto a canvas. */
#ifndef VIEWS_PICTURE_CAMERA_H
#define VIEWS_PICTURE_CAMERA_H

#include "views/picture/subject.h"

/* What is framed has a z of at least this, which leaves room behind it for backs and backdrops. */
#define CAMERA_BASE_DEPTH 65536.0F

typedef struct camera {
    stagedb_transform to_canvas; /* all three axes are in samples */
    vec3 towards_viewer;         /* of unit length */
} camera;

/* The space to leave around the subject, in samples. */
typedef struct margins {
    float all_round;
    float above_landmarks;
} margins;

/* Directions of unit length: from above and aside, such that a long stage runs across the picture,
 * and to a sun over that viewer's left shoulder. */
void camera_choose_directions(const subject *shown, vec3 *towards_viewer, vec3 *towards_sun);

/* Makes the subject fill a canvas. */
camera camera_frame(const subject *shown, vec3 towards_viewer, const canvas *target, margins room);

/* From one camera's canvas to another's. */
stagedb_transform camera_between(const camera *from, const camera *to);

#endif

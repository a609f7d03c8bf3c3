/* What a picture shows: which meshes, where, and in what paint.
 *
 * Whatever the target, it is all put into Blender's frame, so nothing after this knows of frames.
 */
#ifndef VIEWS_PICTURE_SUBJECT_H
#define VIEWS_PICTURE_SUBJECT_H

#include "views/picture/canvas.h"
#include "views/picture/picture.h"

typedef struct figure {
    const stagedb_mesh *mesh;
    stagedb_transform place;
    bool has_materials; /* or else it is all in `plain` */
    paint plain;
    bool is_backdrop; /* a sky or the like, which is drawn but not framed */
} figure;

typedef struct landmark {
    stagedb_role role; /* a spawn or a goal */
    vec3 position;
} landmark;

typedef struct subject {
    const stagedb_pose *pose;
    const stagedb_stage *stage;
    ARRAY(figure) figures;
    ARRAY(landmark) landmarks;
    paint *material_paints;
} subject;

subject subject_gather(arena *memory, const stagedb_pose *pose, const picture_options *options);

/* From an object's own space into Blender's frame. */
stagedb_transform subject_place(const subject *shown, uint32_t object);

paint subject_paint(const subject *shown, const figure *drawn, uint32_t material);

/* Numbers that are near get colours that are far apart. */
color distinct_color(uint32_t number);

#endif

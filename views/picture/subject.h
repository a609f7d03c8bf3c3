/* What a picture shows: which meshes, where, and in what paint.
 *
 * Whatever the target, it is all put into Blender's frame, so nothing after this knows of frames.
 */
#ifndef VIEWS_PICTURE_SUBJECT_H
#define VIEWS_PICTURE_SUBJECT_H

#include <stagedb/pose.h>

#include "base/program/picture_style.h"
#include "views/picture/canvas.h"
#include "views/picture/textures.h"

/* In sRGB: what stands for a texture that cannot be drawn. */
#define UNREAD_TEXTURE_GREY 0.8F

typedef struct trail_point {
    vec3 position;
    bool is_joined; /* to the one before: the ball was not teleported here */
} trail_point;

/* Where a ball has been, in the stage's frame. Any part may be empty. */
typedef struct ball_trail {
    ARRAY(trail_point) path;
    const vec3 *reached;
    size_t reached_count;
    const vec3 *nearest; /* to a goal */
} ball_trail;

typedef struct picture_options {
    picture_style style;
    texture_reader *read_texture; /* NULL draws none */
    void *user;
    bool colliders; /* what a ball touches, coloured by role, in place of what a player sees */
    bool parts;     /* each convex part or piece in a colour of its own, and the rest in grey */
    bool tree_boxes;
    uint32_t tree_depth;
    ball_trail trail;
    text_list *undrawn; /* NULL, or gets the materials that show without their texture */
} picture_options;

/* Colours are sRGB from 0 to 1, which multiply much as linear ones do. */
typedef struct paint {
    float tint[4]; /* the last is its opacity */
    vec3 glow;
    texture *texture; /* or NULL */
    stagedb_texture_mapping mapping;
    stagedb_alpha_mode alpha_mode;
    float cutoff;
    bool is_two_sided;
} paint;

typedef struct figure {
    const stagedb_mesh *mesh;
    stagedb_transform place;
    bool has_materials; /* and vertex colours, or else it is all in `plain` */
    paint plain;
    bool is_backdrop; /* a sky or the like, which is drawn but not framed */
} figure;

typedef struct landmark {
    stagedb_role role; /* a spawn, a goal or a collectable */
    vec3 position;
    float size, drawn_size; /* in metres: of its collider, and of the largest mesh that shows it */
} landmark;

typedef struct subject {
    const stagedb_pose *pose;
    const stagedb_stage *stage;
    ARRAY(figure) figures;
    ARRAY(landmark) landmarks;
    paint *material_paints;
    texture_set textures;
} subject;

subject subject_gather(arena *memory, const stagedb_pose *pose, const picture_options *options);

/* From the stage's frame into Blender's. */
stagedb_transform subject_axes(const subject *shown);

/* From an object's own space into Blender's frame. */
stagedb_transform subject_place(const subject *shown, uint32_t object);

const paint *subject_paint(const subject *shown, const figure *drawn, uint32_t material);

/* sRGB's curve, fitted with square roots: libm's pow differs from machine to machine. */
static inline float encode_srgb(float linear) {
    float root = sqrtf(float_min(float_max(linear, 0), 1));
    return root * (1.09F - 0.09F * root);
}

/* Numbers that are near get colours that are far apart. */
color distinct_color(uint32_t number);

#endif

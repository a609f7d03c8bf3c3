/* A posed stage as a picture: framed, textured, lit and shadowed, with its markers shown.
 *
 * It is drawn with + - * / and sqrt alone, so the pixels are the same on every machine. Every
 * target gives the same view. */
#ifndef VIEWS_PICTURE_PICTURE_H
#define VIEWS_PICTURE_PICTURE_H

#include "views/picture/subject.h"

/* Takes the name of one of the `undrawn`. */
#define UNDRAWN_TEXTURE_FORMAT                                                                     \
    "the material '%s' is drawn grey, since its texture is damaged or in a format such as DDS or " \
    "KTX2; the game still gets that file as it is"

/* The stage must have been verified, or just written. */
picture picture_draw(arena *memory, const stagedb_pose *pose, const picture_options *options);

#endif

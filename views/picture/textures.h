/* The textures of a picture, decoded only if they show, and no finer than they show. */
#ifndef VIEWS_PICTURE_TEXTURES_H
#define VIEWS_PICTURE_TEXTURES_H

#include <stagedb/stage.h>

#include "base/program/map.h"
#include "views/image.h"

enum {
    MOST_TEXTURE_LEVELS = 32,
};

typedef struct texture {
    const char *name;
    size_t number;
    size_t samples; /* how many show it */
    float fineness; /* the most that its whole width or height would cover, in pixels */
    bool is_loaded;
    bool is_unreadable;                  /* it is damaged, or in a format that is not decoded */
    int level_count;                     /* 0 if it cannot be drawn */
    picture levels[MOST_TEXTURE_LEVELS]; /* each half of the one before */
} texture;

/* Start one by setting its first three fields. */
typedef struct texture_set {
    arena *memory;
    texture_reader *read; /* NULL draws none */
    void *user;
    map by_name;
    size_t decoded_pixels;
} texture_set;

/* NULL gives NULL. */
texture *texture_named(texture_set *set, const char *name);

/* Only the first call for a texture does anything. */
void texture_load(texture_set *set, texture *wanted);

/* Loads those that have samples, the most seen first. */
void textures_load_seen(texture_set *set);

/* The level for a view in which a pixel covers `step` of the texture. NULL if there is none. */
const picture *texture_level(const texture *source, float step);

/* Red, green, blue and opacity from 0 to 1. The place has been through the mapping's transform. */
stagedb_vec4 texture_sample(const picture *level, const stagedb_texture_mapping *mapping, float u,
                            float v);

#endif

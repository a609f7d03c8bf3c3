/* From samples to pixels, with shadows and a sky. */
#include "views/picture/layers.h"

#include "base/transform.h"

/* In the sun's samples: how far behind what the sun sees a point must be to lie in shadow. A
 * surface that the sun only grazes needs more, or it would shadow itself in stripes. */
#define SHADOW_BIAS 1.5F
#define GRAZING_BIAS 260.0F

static const vec3 zenith = {38, 50, 78}, horizon = {92, 112, 146};

typedef struct darkroom {
    const canvas *seen, *sunlit;
    stagedb_transform to_sun;
} darkroom;

/* From 0 to 1. The four nearest samples are blended, which softens a shadow's edge. */
static float shadow_at(const canvas *sunlit, vec3 point, float bias) {
    float x = point.x - 0.5F, y = point.y - 0.5F, z = point.z + bias;
    if (!(x >= 0 && x < (float)(sunlit->width - 1) && y >= 0 && y < (float)(sunlit->height - 1))) {
        return 0;
    }
    int column = (int)x, row = (int)y;
    const float *above = &sunlit->depths[row * sunlit->width + column];
    const float *below = above + sunlit->width;
    if (float_max(float_max(above[0], above[1]), float_max(below[0], below[1])) <= z) {
        return 0;
    }
    float right = x - (float)column, down = y - (float)row;
    float upper = (above[0] > z ? 1 - right : 0) + (above[1] > z ? right : 0);
    float lower = (below[0] > z ? 1 - right : 0) + (below[1] > z ? right : 0);
    return upper + (lower - upper) * down;
}

static vec3 sample_color(const darkroom *room, int x, int y, vec3 sky) {
    size_t index = (size_t)y * (size_t)room->seen->width + (size_t)x;
    float depth = room->seen->depths[index];
    if (depth == 0) {
        return sky;
    }
    sample found = room->seen->samples[index];
    vec3 lit = {found.lit.red, found.lit.green, found.lit.blue};
    if (found.sun_share == 0) {
        return lit;
    }
    vec3 point = transform_point(&room->to_sun, (vec3){(float)x + 0.5F, (float)y + 0.5F, depth});
    float share = found.sun_share;
    float shadow = shadow_at(room->sunlit, point, SHADOW_BIAS + GRAZING_BIAS / share);
    return vec3_scale(lit, 1 - shadow * share * (1.0F / UINT8_MAX));
}

static color color_from(vec3 channels) {
    return (color){(uint8_t)(channels.x + 0.5F), (uint8_t)(channels.y + 0.5F),
                   (uint8_t)(channels.z + 0.5F)};
}

static bool is_all_sky(const canvas *seen, int left, int top) {
    const float *depths = &seen->depths[(size_t)top * (size_t)seen->width + (size_t)left];
    float nearest = 0;
    for (int y = 0; y < SAMPLES_ACROSS_PIXEL; y++, depths += seen->width) {
        for (int x = 0; x < SAMPLES_ACROSS_PIXEL; x++) {
            nearest = float_max(nearest, depths[x]);
        }
    }
    return nearest == 0;
}

static color pixel_color(const darkroom *room, int left, int top, vec3 sky) {
    vec3 sum = {0, 0, 0};
    for (int y = top; y < top + SAMPLES_ACROSS_PIXEL; y++) {
        for (int x = left; x < left + SAMPLES_ACROSS_PIXEL; x++) {
            sum = vec3_add(sum, sample_color(room, x, y, sky));
        }
    }
    return color_from(vec3_scale(sum, 1.0F / (SAMPLES_ACROSS_PIXEL * SAMPLES_ACROSS_PIXEL)));
}

picture develop_picture(arena *memory, const viewport *view, const viewport *sun) {
    darkroom room = {&view->canvas, &sun->canvas, camera_between(&view->camera, &sun->camera)};
    picture image = {view->canvas.width / SAMPLES_ACROSS_PIXEL,
                     view->canvas.height / SAMPLES_ACROSS_PIXEL, NULL};
    image.pixels = ARENA_NEW(memory, uint8_t, 3 * (size_t)image.width * (size_t)image.height);
    uint8_t *next = image.pixels;
    for (int top = 0; top < view->canvas.height; top += SAMPLES_ACROSS_PIXEL) {
        vec3 sky = vec3_lerp(zenith, horizon, (float)top / (float)view->canvas.height);
        color open_sky = color_from(sky);
        for (int left = 0; left < view->canvas.width; left += SAMPLES_ACROSS_PIXEL) {
            color pixel =
                is_all_sky(room.seen, left, top) ? open_sky : pixel_color(&room, left, top, sky);
            *next++ = pixel.red;
            *next++ = pixel.green;
            *next++ = pixel.blue;
        }
    }
    return image;
}

/* From samples to pixels, with shadows, occlusion and a background. */
#include "views/picture/layers.h"

#include <assert.h>
#include <string.h>

#include "views/geometry.h"

/* In the sun's samples: how far behind what the sun sees a point must be to lie in shadow. A
 * surface that the sun only grazes needs more, or it would shadow itself in stripes. */
#define SHADOW_BIAS 1.5F
#define GRAZING_BIAS 1.1F

#define OCCLUSION_REACH 0.022F /* as a share of the shorter side */
#define LEAST_SLOPE 0.05F      /* less is a gentle curve, or rounding */
#define STEEPEST_SLOPE 2.5F

enum {
    PIXEL_SAMPLES = SAMPLES_ACROSS_PIXEL * SAMPLES_ACROSS_PIXEL,
    FEWEST_PROBES = 4,
    MOST_PROBES = 32,
    NO_MARK = 0, /* what an empty sample has, as well as the first triangle */
};

static const vec3 zenith = {38, 50, 78}, horizon = {92, 112, 146};

/* Two samples on either side of a third. */
typedef struct probe {
    ptrdiff_t offset;
    float per_length;
} probe;

typedef struct darkroom {
    viewport *view;
    const canvas *sunlit;
    stagedb_transform to_sun;
    probe probes[MOST_PROBES];
    int probe_count, probe_margin;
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

/* They lie on a spiral, and a larger picture needs more. The offsets are even, so that a probe
 * stays on one of a see-through surface's two layers. */
static void place_probes(darkroom *room) {
    const vec2 turn = {0.3623749F, 0.9320324F}; /* the golden part of half a circle */
    const canvas *seen = &room->view->canvas;
    float reach = 2 + OCCLUSION_REACH * float_min((float)seen->width, (float)seen->height);
    room->probe_count = (int)float_min(float_max(reach * reach / 32, FEWEST_PROBES), MOST_PROBES);
    room->probe_margin = (int)reach + 2;
    vec2 way = {1, 0};
    for (int i = 0; i < room->probe_count; i++) {
        float length = 2 + (reach - 2) * (float)(i + 1) / (float)room->probe_count;
        int x = 2 * (int)roundf(way.x * length / 2), y = 2 * (int)roundf(way.y * length / 2);
        room->probes[i] =
            (probe){(ptrdiff_t)y * seen->width + x, 1 / sqrtf((float)(x * x + y * y))};
        way = (vec2){way.x * turn.x - way.y * turn.y, way.x * turn.y + way.y * turn.x};
    }
}

/* How much of the sky's light gets to a sample. On a plane, its depth is the mean of a probe's two;
 * in a corner or beside a ledge it lies deeper. What is far in front of it hides nothing. */
static float openness_at(const darkroom *room, int x, int y, size_t index) {
    const canvas *seen = &room->view->canvas;
    int margin = room->probe_margin;
    if (x < margin || y < margin || x >= seen->width - margin || y >= seen->height - margin) {
        return 1;
    }
    const float *depth = &seen->depths[index];
    const uint32_t *mark = &seen->marks[index];
    float hidden = 0;
    for (const probe *pair = room->probes; pair < room->probes + room->probe_count; pair++) {
        float slope = ((depth[pair->offset] - *depth) + (depth[-pair->offset] - *depth)) * 0.5F *
                      pair->per_length;
        if (slope > LEAST_SLOPE && slope < STEEPEST_SLOPE &&
            (mark[pair->offset] | mark[-pair->offset]) < MARK_INK) {
            float fading = float_min(slope - LEAST_SLOPE, 0.3F * (STEEPEST_SLOPE - slope));
            hidden += float_min(fading, 0.45F);
        }
    }
    return hidden > 0 ? 1 - hidden / (float)room->probe_count : 1;
}

/* sRGB's squares are near enough to linear light to add up. */
static float add_glow(float lit, float glow) {
    return glow > 0 ? sqrtf(lit * lit + glow * glow) : lit;
}

/* From 0 to 255, of a sample that sees something. */
static inline vec3 sample_color(const darkroom *room, int x, int y, size_t index) {
    const canvas *seen = &room->view->canvas;
    uint32_t mark = seen->marks[index];
    if (mark >= MARK_INK) {
        return (vec3){(uint8_t)(mark >> 16), (uint8_t)(mark >> 8), (uint8_t)mark};
    }
    vec3 point = {(float)x + 0.5F, (float)y + 0.5F, seen->depths[index]};
    const shade *found = surface_shade(room->view, mark, point.x, point.y);
    float light = openness_at(room, x, y, index);
    if (found->sun_share > 0) {
        light *=
            1 - found->sun_share * shadow_at(room->sunlit, transform_point(&room->to_sun, point),
                                             SHADOW_BIAS + GRAZING_BIAS / found->sun_share);
    }
    return (vec3){UINT8_MAX * as_fraction(add_glow(light * found->lit.x, found->glow.x)),
                  UINT8_MAX * as_fraction(add_glow(light * found->lit.y, found->glow.y)),
                  UINT8_MAX * as_fraction(add_glow(light * found->lit.z, found->glow.z))};
}

static color color_from(vec3 channels, float alpha) {
    return (color){(uint8_t)(channels.x + 0.5F), (uint8_t)(channels.y + 0.5F),
                   (uint8_t)(channels.z + 0.5F), (uint8_t)(alpha + 0.5F)};
}

/* Samples that see one triangle are shaded once. */
static color blend_samples(const darkroom *room, int left, int top, color behind) {
    const canvas *seen = &room->view->canvas;
    uint32_t marks[PIXEL_SAMPLES];
    vec3 colors[PIXEL_SAMPLES], sum = {0, 0, 0};
    int count = 0;
    for (int i = 0; i < PIXEL_SAMPLES; i++) {
        int x = left + i % SAMPLES_ACROSS_PIXEL, y = top + i / SAMPLES_ACROSS_PIXEL;
        size_t index = (size_t)y * (size_t)seen->width + (size_t)x;
        if (seen->depths[index] > 0) {
            marks[count] = seen->marks[index];
            int first = 0;
            while (marks[first] != marks[count]) {
                first++;
            }
            colors[count] = first < count ? colors[first] : sample_color(room, x, y, index);
            sum = vec3_add(sum, colors[count++]);
        }
    }
    if (behind.alpha == 0 && count > 0) {
        return color_from(vec3_scale(sum, 1 / (float)count),
                          (float)(UINT8_MAX * count) / PIXEL_SAMPLES);
    }
    sum = vec3_add_scaled(sum, (vec3){behind.red, behind.green, behind.blue},
                          (float)(PIXEL_SAMPLES - count));
    return color_from(vec3_scale(sum, 1.0F / PIXEL_SAMPLES), behind.alpha);
}

typedef struct pixel {
    color color;
    uint32_t plain_mark; /* of a triangle without a texture that has this colour here; or NO_MARK */
} pixel;

__attribute__((noinline)) static pixel shade_pixel(const darkroom *room, int x, int y, size_t upper,
                                                   color behind) {
    const uint32_t *marks = &room->view->canvas.marks[upper], mark = marks[0];
    const uint32_t *lower = marks + room->view->canvas.width;
    if (mark == NO_MARK || marks[1] != mark || lower[0] != mark || lower[1] != mark) {
        return (pixel){blend_samples(room, 2 * x, 2 * y, behind), NO_MARK};
    }
    bool is_plain = mark < MARK_INK && room->view->facets.items[mark].surface->texture == NULL;
    return (pixel){color_from(sample_color(room, 2 * x, 2 * y, upper), UINT8_MAX),
                   is_plain ? mark : NO_MARK};
}

static inline bool has_only(const uint32_t pair[2], uint32_t one, uint32_t other) {
    return (pair[0] == one || pair[0] == other) && (pair[1] == one || pair[1] == other);
}

/* Most pixels see nothing, or only what two neighbours of one colour see. A call would cost those
 * more than their work does. */
__attribute__((always_inline)) static inline pixel
develop_pixel(const darkroom *room, int x, int y, color behind, pixel before, pixel after) {
    static_assert(SAMPLES_ACROSS_PIXEL == 2, "a pixel is two samples of two rows");
    const canvas *seen = &room->view->canvas;
    size_t upper = 2 * ((size_t)y * (size_t)seen->width + (size_t)x);
    size_t lower = upper + (size_t)seen->width;
    const float *depths = seen->depths;
    if (depths[upper] + depths[upper + 1] + depths[lower] + depths[lower + 1] == 0) {
        return (pixel){behind, NO_MARK};
    }
    bool is_like_both = before.plain_mark != NO_MARK && after.plain_mark != NO_MARK &&
                        memcmp(&before.color, &after.color, sizeof before.color) == 0 &&
                        has_only(&seen->marks[upper], before.plain_mark, after.plain_mark) &&
                        has_only(&seen->marks[lower], before.plain_mark, after.plain_mark);
    return is_like_both ? before : shade_pixel(room, x, y, upper, behind);
}

static color background_at(int background, float way_down) {
    if (background >= BACKGROUND_COLOR) {
        return (color){(uint8_t)(background >> 16), (uint8_t)(background >> 8), (uint8_t)background,
                       UINT8_MAX};
    }
    return background == BACKGROUND_SKY
               ? color_from(vec3_lerp(zenith, horizon, way_down), UINT8_MAX)
               : (color){0};
}

/* Every other pixel, and then those between them. `row` has room for one more. */
static void develop_row(const darkroom *room, const picture *image, int y, color behind,
                        pixel *row) {
    const pixel unknown = {0};
    for (int x = 0; x < image->width; x += 2) {
        row[x] = develop_pixel(room, x, y, behind, unknown, unknown);
    }
    color *out = &image->pixels[(size_t)y * (size_t)image->width];
    for (int x = 0; x < image->width; x++) {
        if (x % 2 == 1) {
            row[x] = develop_pixel(room, x, y, behind, row[x - 1], row[x + 1]);
        }
        out[x] = row[x].color;
    }
}

static void develop_row_between(const darkroom *room, const picture *image, int y, color behind,
                                const pixel *above, const pixel *below) {
    color *out = &image->pixels[(size_t)y * (size_t)image->width];
    for (int x = 0; x < image->width; x++) {
        out[x] = develop_pixel(room, x, y, behind, above[x], below[x]).color;
    }
}

picture develop_picture(arena *memory, viewport *view, const viewport *sun, int background) {
    darkroom room = {view, &sun->canvas, .to_sun = camera_between(&view->camera, &sun->camera)};
    place_probes(&room);
    const canvas *seen = &view->canvas;
    picture image = {seen->width / SAMPLES_ACROSS_PIXEL, seen->height / SAMPLES_ACROSS_PIXEL, NULL};
    size_t width = (size_t)image.width;
    float height = (float)image.height;
    image.pixels = ARENA_NEW(memory, color, width * (size_t)image.height);
    pixel *above = ARENA_NEW(memory, pixel, width + 1),
          *below = ARENA_NEW(memory, pixel, width + 1);
    for (int y = 0; y <= image.height; y += 2) {
        if (y < image.height) {
            develop_row(&room, &image, y, background_at(background, (float)y / height), below);
        } else {
            memset(below, 0, width * sizeof *below);
        }
        if (y > 0) {
            develop_row_between(&room, &image, y - 1,
                                background_at(background, (float)(y - 1) / height), above, below);
        }
        pixel *spare = above;
        above = below;
        below = spare;
    }
    return image;
}

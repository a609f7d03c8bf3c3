/* A rasteriser. A sample lies at the middle of its square, and belongs to a triangle that covers
 * that point. */
#include "views/picture/canvas.h"

/* In samples. Neighbours overlap by this much, so that rounding opens no crack. */
#define OVERLAP 2e-3F

canvas canvas_create(arena *memory, int width, int height, bool has_colors) {
    size_t count = (size_t)width * (size_t)height;
    return (canvas){width, height, ARENA_NEW(memory, float, count),
                    has_colors ? ARENA_NEW(memory, sample, count) : NULL};
}

/* The first sample whose middle is past `position`, from 0 to `limit`. NaN gives 0. */
static int sample_after(float position, int limit) {
    return (int)float_min(float_max(position + 0.5F, 0), (float)limit);
}

bool canvas_find_range(const canvas *target, const vec3 corners[3], sample_range *range) {
    vec3 lower = vec3_min(corners[0], vec3_min(corners[1], corners[2]));
    vec3 upper = vec3_max(corners[0], vec3_max(corners[1], corners[2]));
    *range = (sample_range){
        sample_after(lower.x, target->width),
        sample_after(lower.y, target->height),
        sample_after(upper.x, target->width),
        sample_after(upper.y, target->height),
    };
    return range->left < range->right && range->top < range->bottom;
}

/* A quantity that changes evenly over a triangle. Offsets are from its first corner. */
typedef struct gradient {
    float start, along_x, along_y;
} gradient;

static float gradient_at(gradient slope, float x, float y) {
    return slope.start + slope.along_y * y + slope.along_x * x;
}

/* For each corner, the weight that is 1 there and 0 on the opposite edge. */
static void find_weights(const vec3 corners[3], float area, gradient weights[3]) {
    for (int i = 0; i < 3; i++) {
        vec3 edge = vec3_subtract(corners[(i + 2) % 3], corners[(i + 1) % 3]);
        weights[i] = (gradient){i == 0 ? 1 : 0, -edge.y / area, edge.x / area};
    }
}

static gradient gradient_through(const gradient weights[3], float a, float b, float c) {
    return (gradient){a, (b - a) * weights[1].along_x + (c - a) * weights[2].along_x,
                      (b - a) * weights[1].along_y + (c - a) * weights[2].along_y};
}

/* An edge as the x at which it crosses each row, in offsets. It bounds rows on one side, and is
 * out of the way on the other. */
typedef struct edge_bound {
    float left, right, along_y;
} edge_bound;

/* A level edge bounds no row: the triangle's range already ends there. */
static edge_bound bound_of(gradient weight) {
    if (weight.along_x == 0) {
        return (edge_bound){-FLT_MAX, FLT_MAX, 0};
    }
    float steepness = fabsf(weight.along_x) + fabsf(weight.along_y);
    float start = -(weight.start + OVERLAP * steepness) / weight.along_x;
    bool is_left = weight.along_x > 0;
    return (edge_bound){is_left ? start : -FLT_MAX, is_left ? FLT_MAX : start,
                        -weight.along_y / weight.along_x};
}

static void clip_row(const edge_bound edges[3], float y, float *left, float *right) {
    for (int i = 0; i < 3; i++) {
        *left = float_max(edges[i].left + edges[i].along_y * y, *left);
        *right = float_min(edges[i].right + edges[i].along_y * y, *right);
    }
}

static uint8_t scale_byte(uint8_t value, float factor) {
    return (uint8_t)((float)value * float_min(float_max(factor, 0), 1));
}

static sample shade(color base, float brightness, float sun_share) {
    color lit = {scale_byte(base.red, brightness), scale_byte(base.green, brightness),
                 scale_byte(base.blue, brightness)};
    return (sample){lit, scale_byte(UINT8_MAX, sun_share)};
}

typedef struct triangle_fill {
    vec3 origin; /* the first corner, less half a sample */
    gradient depth, brightness, sun_share;
    paint surface;
    bool is_flat; /* as most are, and then every sample is `flat` */
    sample flat;
} triangle_fill;

static void light_fill(triangle_fill *fill, const gradient weights[3], const lighting lights[3]) {
    fill->brightness =
        gradient_through(weights, lights[0].brightness, lights[1].brightness, lights[2].brightness);
    fill->sun_share =
        gradient_through(weights, lights[0].sun_share, lights[1].sun_share, lights[2].sun_share);
    fill->is_flat = fill->brightness.along_x == 0 && fill->brightness.along_y == 0;
    fill->flat = shade(fill->surface.base, lights[0].brightness, lights[0].sun_share);
}

static void fill_depth_row(canvas *target, triangle_fill fill, int row, int left, int right) {
    float *depths = &target->depths[(size_t)row * (size_t)target->width];
    float y = (float)row - fill.origin.y;
    for (int column = left; column < right; column++) {
        float z = gradient_at(fill.depth, (float)column - fill.origin.x, y);
        depths[column] = float_max(z, depths[column]);
    }
}

/* `fill` is a copy, so that the compiler need not read it again after each store. */
static void fill_color_row(canvas *target, triangle_fill fill, int row, int left, int right) {
    float *depths = &target->depths[(size_t)row * (size_t)target->width];
    sample *samples = &target->samples[(size_t)row * (size_t)target->width];
    float y = (float)row - fill.origin.y;
    int skipped = fill.surface.is_see_through ? 1 : 0;
    for (int column = left + ((left + row) & skipped); column < right; column += 1 + skipped) {
        float x = (float)column - fill.origin.x;
        float z = gradient_at(fill.depth, x, y);
        if (z > depths[column]) {
            depths[column] = z;
            samples[column] = fill.is_flat
                                  ? fill.flat
                                  : shade(fill.surface.base, gradient_at(fill.brightness, x, y),
                                          gradient_at(fill.sun_share, x, y));
        }
    }
}

void canvas_fill_triangle(canvas *target, const vec3 corners[3], sample_range range,
                          const lighting lights[3], paint surface) {
    float area = canvas_signed_area(corners);
    if (area == 0) {
        return;
    }
    gradient weights[3];
    find_weights(corners, area, weights);
    triangle_fill fill = {vec3_subtract(corners[0], (vec3){0.5F, 0.5F, 0}), .surface = surface};
    fill.depth = gradient_through(weights, corners[0].z, corners[1].z, corners[2].z);
    if (target->samples != NULL) {
        light_fill(&fill, weights, lights);
    }
    const edge_bound edges[3] = {bound_of(weights[0]), bound_of(weights[1]), bound_of(weights[2])};
    for (int row = range.top; row < range.bottom; row++) {
        float left = (float)range.left - corners[0].x, right = (float)range.right - corners[0].x;
        clip_row(edges, (float)row - fill.origin.y, &left, &right);
        int first = sample_after(left + corners[0].x, range.right);
        int end = sample_after(right + corners[0].x, range.right);
        if (target->samples != NULL) {
            fill_color_row(target, fill, row, first, end);
        } else {
            fill_depth_row(target, fill, row, first, end);
        }
    }
}

void canvas_draw_dot(canvas *target, int x, int y, float z, color ink) {
    if (x >= 0 && x < target->width && y >= 0 && y < target->height) {
        size_t index = (size_t)y * (size_t)target->width + (size_t)x;
        if (z >= target->depths[index]) {
            target->depths[index] = z;
            target->samples[index] = (sample){ink, 0};
        }
    }
}

/* Narrows a range of fractions along a line to where one coordinate is from 0 to `limit`. */
static void clip_line(float from, float to, int limit, float *first, float *last) {
    if (from != to) {
        float at_zero = -from / (to - from), at_limit = ((float)limit - from) / (to - from);
        *first = float_max(*first, float_min(at_zero, at_limit));
        *last = float_min(*last, float_max(at_zero, at_limit));
    } else if (from < 0 || from > (float)limit) {
        *last = -1;
    }
}

void canvas_draw_line(canvas *target, vec3 from, vec3 to, int thickness, color ink) {
    float first = 0, last = 1;
    clip_line(from.x, to.x, target->width, &first, &last);
    clip_line(from.y, to.y, target->height, &first, &last);
    float length = float_max(fabsf(to.x - from.x), fabsf(to.y - from.y)) * (last - first);
    int steps = sample_after(length, target->width + target->height);
    for (int step = 0; step < steps; step++) {
        vec3 point = vec3_lerp(from, to, first + (last - first) * (float)step / (float)steps);
        int left = sample_after(point.x, target->width) - (thickness + 1) / 2;
        int top = sample_after(point.y, target->height) - (thickness + 1) / 2;
        for (int dot = 0; dot < thickness * thickness; dot++) {
            canvas_draw_dot(target, left + dot % thickness, top + dot / thickness, point.z, ink);
        }
    }
}

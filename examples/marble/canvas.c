/* A pixel shows a triangle if its ray is inside the three planes through the eye and the edges.
 * That needs no clipping (Olano and Greer, "Triangle scan conversion using 2D homogeneous
 * coordinates", 1997). */
#include "canvas.h"

/* Pixels, without the end. */
typedef struct span {
    int first, end;
} span;

static span span_between(float low, float high, float size) {
    return (span){(int)ceilf(clamp(low - 0.5F, 0, size)), (int)ceilf(clamp(high - 0.5F, 0, size))};
}

static span rows_of(const vector corners[3]) {
    float top = INFINITY, bottom = -INFINITY;
    int behind_count = 0;
    for (int i = 0; i < 3; i++) {
        float row = CANVAS_HEIGHT / 2.0F - FOCAL_LENGTH * corners[i].y / corners[i].z;
        top = fminf(top, row);
        bottom = fmaxf(bottom, row);
        behind_count += corners[i].z <= 0;
    }
    if (behind_count > 0) {
        return (span){0, behind_count < 3 ? CANVAS_HEIGHT : 0};
    }
    return span_between(top, bottom, CANVAS_HEIGHT);
}

static span columns_of(const vector sides[3], int row) {
    float left = -INFINITY, right = INFINITY;
    for (int i = 0; i < 3; i++) {
        float at_middle = sides[i].y * canvas_ray(0, row).y + sides[i].z;
        if (sides[i].x > 0) {
            left = fmaxf(left, -at_middle / sides[i].x);
        } else if (sides[i].x < 0) {
            right = fminf(right, -at_middle / sides[i].x);
        } else if (at_middle < 0) {
            return (span){0, 0};
        }
    }
    return span_between(CANVAS_WIDTH / 2.0F + FOCAL_LENGTH * left,
                        CANVAS_WIDTH / 2.0F + FOCAL_LENGTH * right, CANVAS_WIDTH);
}

void canvas_triangle(canvas *picture, const vector corners[3], vector color) {
    vector normal = cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]));
    float distance = dot(normal, corners[0]);
    vector sides[3];
    for (int i = 0; i < 3; i++) {
        sides[i] = times(cross(corners[i], corners[(i + 1) % 3]), copysignf(1, distance));
    }
    vector plane = times(normal, 1 / distance);
    span rows = distance != 0 ? rows_of(corners) : (span){0, 0};
    for (int row = rows.first; row < rows.end; row++) {
        span columns = columns_of(sides, row);
        float at_left = dot(plane, canvas_ray(0, row));
        float slope = plane.x / FOCAL_LENGTH;
        for (int column = columns.first; column < columns.end; column++) {
            float nearness = at_left + slope * (float)column;
            if (nearness > picture->samples[row][column].nearness) {
                picture->samples[row][column] = (sample){color, nearness};
            }
        }
    }
}

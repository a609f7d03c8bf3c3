/* The nearest point of one triangle, worked out in doubles. */
#include "runtime/collision/triangle.h"

#include "runtime/collision/precise.h"

/* The way from a point of the triangle to the point that was asked about. */
typedef struct gap {
    precise way;
    double squared;
    triangle_feature feature;
    uint32_t index;
} gap;

vec3 triangle_normal(const vec3 corners[3]) {
    return precise_direction(precise_triangle_cross(corners));
}

static gap gap_from(precise way, triangle_feature feature, uint32_t index) {
    return (gap){way, precise_dot(way, way), feature, index};
}

static gap gap_from_edge(precise edge, precise offset, uint32_t index) {
    double along = precise_dot(offset, edge);
    double squared = precise_dot(edge, edge);
    if (along <= 0) {
        return gap_from(offset, TRIANGLE_VERTEX, index);
    }
    if (along >= squared) {
        return gap_from(precise_subtract(offset, edge), TRIANGLE_VERTEX, (index + 1) % 3);
    }
    precise way = precise_subtract(offset, precise_scale(edge, along / squared));
    return gap_from(way, TRIANGLE_EDGE, index);
}

/* The nearest of the edges that the point is outside of. If there is none, the face is nearest. */
static gap gap_from_rim(const vec3 corners[3], precise cross, bool has_area, vec3 point) {
    gap nearest = {.squared = INFINITY, .feature = TRIANGLE_FACE};
    for (uint32_t index = 0; index < 3; index++) {
        precise edge = precise_between(corners[index], corners[(index + 1) % 3]);
        precise offset = precise_between(corners[index], point);
        if (!has_area || precise_dot(precise_cross(edge, offset), cross) < 0) {
            gap candidate = gap_from_edge(edge, offset, index);
            nearest = candidate.squared < nearest.squared ? candidate : nearest;
        }
    }
    return nearest;
}

triangle_point triangle_closest_point(const vec3 corners[3], vec3 point) {
    precise cross = precise_triangle_cross(corners);
    double cross_squared = precise_dot(cross, cross);
    double height = precise_dot(precise_between(corners[0], point), cross);
    gap nearest = gap_from_rim(corners, cross, cross_squared > 0, point);
    if (nearest.feature == TRIANGLE_FACE) {
        nearest = gap_from(precise_scale(cross, height / cross_squared), TRIANGLE_FACE, 0);
    }
    return (triangle_point){
        .position = precise_round(precise_subtract(precise_from(point), nearest.way)),
        .normal = precise_direction(nearest.squared > 0 ? nearest.way : cross),
        .distance = (float)sqrt(nearest.squared),
        .is_back = height < 0,
        .feature = nearest.feature,
        .index = nearest.index,
    };
}

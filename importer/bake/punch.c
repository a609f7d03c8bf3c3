/* Each wall of a hole in turn cuts a piece off what is left. What is left at the end is the plug.
 */
#include "importer/bake/punch.h"

/* Of an outline's size: the dent that typing its corners with few digits may leave. */
#define LARGEST_DENT 1e-3

static bool is_convex(const punch *walls, const triple *outline, size_t count, double dent) {
    for (size_t wall = 0; wall < walls->count; wall++) {
        for (size_t i = 0; i < count; i++) {
            if (plane_height(walls->items[wall], outline[i]) > dent) {
                return false;
            }
        }
    }
    return true;
}

outline_fault punch_create(arena *memory, const triple *outline, size_t count, triple direction,
                           punch *walls) {
    direction = triple_normalize(direction);
    double area = 0;
    double size = 0;
    for (size_t i = 1; i < count; i++) {
        triple from = triple_subtract(outline[i - 1], outline[0]);
        triple to = triple_subtract(outline[i], outline[0]);
        area += triple_dot(triple_cross(from, to), direction) / 2;
        size = fmax(size, triple_length(triple_cross(to, direction)));
    }
    *walls = (punch){0};
    for (size_t i = 0; i < count; i++) {
        triple side = triple_subtract(outline[(i + 1) % count], outline[i]);
        triple normal = triple_scale(triple_cross(side, direction), area < 0 ? -1 : 1);
        if (triple_length(normal) > FLT_EPSILON * size) {
            ARRAY_PUSH(memory, walls, plane_through(outline[i], normal));
        }
    }
    if (!is_convex(walls, outline, count, LARGEST_DENT * size)) {
        return OUTLINE_NOT_CONVEX;
    }
    return fabs(area) > FLT_EPSILON * size * size ? OUTLINE_GOOD : OUTLINE_FLAT;
}

bool punch_through(arena *memory, const punch *walls, const solid *shape, uint32_t material,
                   solid_list *pieces) {
    arena scratch = {0};
    solid *left = ARENA_NEW(&scratch, solid, walls->count + 1);
    left[0] = *shape;
    for (size_t i = 0; i < walls->count && !solid_is_empty(&left[i]); i++) {
        left[i + 1] = solid_clip(&scratch, &left[i], walls->items[i], material);
    }
    bool hits = !solid_is_empty(&left[walls->count]);
    for (size_t i = 0; hits && i < walls->count; i++) {
        solid piece = solid_clip(&scratch, &left[i], plane_reverse(walls->items[i]), material);
        if (!solid_is_empty(&piece)) {
            ARRAY_PUSH(memory, pieces, solid_copy(memory, &piece));
        }
    }
    if (!hits) {
        ARRAY_PUSH(memory, pieces, *shape);
    }
    arena_release(&scratch);
    return hits;
}

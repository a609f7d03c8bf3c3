/* Awkward meshes and transforms from a seed. */
#include "tests/support/awkward_scene.h"

#include "base/transform.h"

enum {
    TRIANGLE_COUNT = 150,
    DISTINCT_COINCIDENT = 5,
};

#define FAR_AWAY ((vec3){20000, -13000, 7000})

static void scatter(vec3 corners[3], vec3 center, float size, random_source *random) {
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = vec3_add(center, random_point(random, size));
    }
}

/* Needles and caps, from a tenth of their length wide down to less than a float can tell. */
static void make_sliver(vec3 corners[3], random_source *random) {
    float width = 0.1F / (float)(1U << random_below(random, 22));
    float along = random_below(random, 2) == 0 ? 1 : random_between(random, 0, 1);
    corners[2] = vec3_add(vec3_lerp(corners[0], corners[1], along), random_point(random, width));
}

static void make_triangle(vec3 *corners, size_t index, mesh_kind kind, random_source *random) {
    vec3 *triangle = &corners[3 * index];
    vec3 center = random_point(random, 4);
    scatter(triangle, kind == MESH_FAR_AWAY ? vec3_add(center, FAR_AWAY) : center, 1.5F, random);
    if (kind == MESH_SLIVERS) {
        make_sliver(triangle, random);
    } else if (kind == MESH_DEGENERATE) {
        triangle[1] = triangle[random_below(random, 3)];
        triangle[2] = triangle[random_below(random, 3)];
    } else if (kind == MESH_COINCIDENT && index >= DISTINCT_COINCIDENT) {
        const vec3 *original = &corners[3 * (index % DISTINCT_COINCIDENT)];
        triangle[0] = original[0];
        triangle[1] = original[1 + index % 2];
        triangle[2] = original[2 - index % 2];
    } else if (kind == MESH_MIXED_SIZES) {
        scatter(triangle, vec3_scale(center, 0.1F), index == 0 ? 2000 : 0.05F, random);
    }
}

uint32_t build_awkward_mesh(scene *source, mesh_kind kind, random_source *random) {
    if (kind == MESH_LEVEL) {
        return build_level(source, TRIANGLE_COUNT, random_next(random));
    }
    if (kind == MESH_FLAT) {
        return build_grid(source, 9, 9);
    }
    vec3 corners[3 * TRIANGLE_COUNT];
    for (size_t index = 0; index < TRIANGLE_COUNT; index++) {
        make_triangle(corners, index, kind, random);
    }
    return build_triangles(source, corners, TRIANGLE_COUNT);
}

static stagedb_transform deformation(pose_kind kind) {
    switch (kind) {
    case POSE_MIRRORED:
        return (stagedb_transform){{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    case POSE_STRETCHED:
        return (stagedb_transform){{{3, 0, 0, 0}, {0, 0.01F, 0, 0}, {0, 0, 0.7F, 0}}};
    case POSE_SHEARED:
        return (stagedb_transform){{{1, 2, -1.5F, 0}, {0, -0.5F, 3, 0}, {0, 0, 1, 0}}};
    case POSE_FLATTENED:
        return (stagedb_transform){{{1, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 1, 0}}};
    case POSE_VANISHED:
        return (stagedb_transform){{{0}}};
    default:
        return transform_identity();
    }
}

stagedb_transform awkward_transform(pose_kind kind, random_source *random) {
    if (kind == POSE_IDENTITY) {
        return transform_identity();
    }
    vec3 x = random_direction(random);
    vec3 y = vec3_normalize(vec3_cross(x, random_direction(random)));
    vec3 origin = random_point(random, 8);
    origin = kind == POSE_FAR_AWAY ? vec3_subtract(origin, FAR_AWAY) : origin;
    stagedb_transform turned = transform_from_columns(x, y, vec3_cross(x, y), origin);
    stagedb_transform deformed = deformation(kind);
    return transform_multiply(&turned, &deformed);
}

void build_awkward_objects(scene *source, uint32_t mesh, random_source *random) {
    for (int kind = 0; kind < POSE_KIND_COUNT; kind++) {
        uint32_t object = build_object(source, "Awkward", mesh);
        source->objects.items[object].local = awkward_transform((pose_kind)kind, random);
    }
}

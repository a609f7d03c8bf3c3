/* Takes transforms apart into what glTF's nodes can hold. */
#include "views/gltf/chain.h"

#include "base/transform.h"

/* Less is the rounding of a rotation's entries, and no shear that anybody made. */
#define SMALLEST_SHEAR 2e-6F

/* Of an axis's length: with less of it left, it lies in the plane of the axes before it. */
#define FLATTENED 1e-6F

const link_part_description link_parts[LINK_PART_COUNT] = {
    [LINK_TRANSLATION] = {"translation", 3, {0, 0, 0}},
    [LINK_ROTATION] = {"rotation", 4, {0, 0, 0, 1}},
    [LINK_SCALE] = {"scale", 3, {1, 1, 1}},
};

/* A key's shear is the product of these three, outermost first. Each slides one axis along an
 * earlier one, and turning about `pivot` takes that earlier one towards it. */
static const struct shear_plane {
    int entry; /* of stagedb_key.shear */
    int along, slid;
    vec3 pivot;
} planes[SHEAR_PLANES] = {{2, 1, 2, {1, 0, 0}}, {1, 0, 2, {0, -1, 0}}, {0, 0, 1, {0, 0, 1}}};

static vec3 perpendicular_to(vec3 v) {
    return vec3_normalize(vec3_cross(v, fabsf(v.x) < 0.5F ? (vec3){1, 0, 0} : (vec3){0, 1, 0}));
}

/* The axes of a rotation, by Gram and Schmidt. Those that a scale of 0 took away are made up. */
static void find_axes(const vec3 columns[3], vec3 axes[3]) {
    vec3 across = vec3_cross(vec3_normalize(columns[1]), vec3_normalize(columns[2]));
    axes[0] = vec3_normalize(vec3_length(columns[0]) > 0 ? columns[0] : across);
    if (vec3_length(axes[0]) == 0) {
        vec3 left = vec3_normalize(vec3_length(columns[1]) > 0 ? columns[1] : columns[2]);
        axes[0] = vec3_length(left) > 0 ? perpendicular_to(left) : (vec3){1, 0, 0};
    }
    vec3 third = vec3_cross(axes[0], vec3_normalize(columns[1]));
    if (vec3_length(third) < FLATTENED) {
        third = vec3_normalize(columns[2]);
        third = vec3_add_scaled(third, axes[0], -vec3_dot(third, axes[0]));
    }
    axes[2] = vec3_length(third) < FLATTENED ? perpendicular_to(axes[0]) : vec3_normalize(third);
    axes[1] = vec3_cross(axes[2], axes[0]);
}

/* Each row is the quaternion times one of its own components. The largest is the surest. */
static stagedb_quaternion rotation_with_axes(const vec3 axes[3]) {
    vec3 x = axes[0], y = axes[1], z = axes[2];
    const float rows[4][4] = {
        {1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
        {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
        {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
        {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
    };
    int best = 3;
    for (int i = 0; i < 3; i++) {
        best = rows[i][i] > rows[best][best] ? i : best;
    }
    return (stagedb_quaternion){rows[best][0], rows[best][1], rows[best][2], rows[best][3]};
}

static float ratio_or_zero(float amount, float whole) {
    return whole != 0 ? amount / whole : 0;
}

/* A mirroring comes out as a negative scale along Z. The rotation is not of unit length. */
static stagedb_key key_from_transform(const stagedb_transform *local) {
    vec3 columns[3] = {transform_column(local, 0), transform_column(local, 1),
                       transform_column(local, 2)};
    vec3 axes[3];
    find_axes(columns, axes);
    vec3 scale = {vec3_dot(axes[0], columns[0]), vec3_dot(axes[1], columns[1]),
                  vec3_dot(axes[2], columns[2])};
    vec3 shear = {ratio_or_zero(vec3_dot(axes[0], columns[1]), scale.x),
                  ratio_or_zero(vec3_dot(axes[0], columns[2]), scale.x),
                  ratio_or_zero(vec3_dot(axes[1], columns[2]), scale.y)};
    return (stagedb_key){0, transform_column(local, 3), rotation_with_axes(axes), scale, shear};
}

/* It is weighed by how far it tilts the axis that it slides, which uneven scales exaggerate. */
static bool shears_in(const stagedb_key *key, const struct shear_plane *plane) {
    float slide = vec3_axis(key->shear, plane->entry) * vec3_axis(key->scale, plane->along);
    return fabsf(slide) > SMALLEST_SHEAR * fabsf(vec3_axis(key->scale, plane->slid));
}

node_chain chain_plan(const stagedb_transform *local, const stagedb_key *keys, size_t key_count) {
    node_chain chain = {.standing = key_from_transform(local), .length = 1};
    for (size_t plane = 0; plane < SHEAR_PLANES; plane++) {
        chain.is_sheared[plane] = shears_in(&chain.standing, &planes[plane]);
        for (size_t i = 0; i < key_count; i++) {
            chain.is_sheared[plane] |= shears_in(&keys[i], &planes[plane]);
        }
        chain.length += chain.is_sheared[plane] ? 2 : 0;
    }
    return chain;
}

/* A change of hands reverses the sense of a turn, and a scale has no direction to reverse. */
static chain_link convert_link(const gltf_document *document, vec3 position,
                               stagedb_quaternion turn, vec3 scale) {
    const stagedb_transform *axes = &document->axes;
    vec3 moved = document_point(document, position);
    vec3 axis = transform_direction(axes, (vec3){turn.x, turn.y, turn.z});
    float length = sqrtf(vec3_dot(axis, axis) + turn.w * turn.w);
    axis = vec3_scale(axis, ratio_or_zero(document->changes_hands ? -1.0F : 1.0F, length));
    vec3 signs = transform_direction(axes, (vec3){1, 1, 1});
    vec3 scaled = transform_direction(axes, scale);
    return (chain_link){{
        [LINK_TRANSLATION] = {moved.x, moved.y, moved.z},
        [LINK_ROTATION] = {axis.x, axis.y, axis.z, length > 0 ? turn.w / length : 1},
        [LINK_SCALE] = {scaled.x * signs.x, scaled.y * signs.y, scaled.z * signs.z},
    }};
}

/* The turn that takes (1, 0) to the direction of (x, y), where x is above 0. */
static stagedb_quaternion turn_towards(vec3 pivot, float x, float y) {
    return (stagedb_quaternion){pivot.x * y, pivot.y * y, pivot.z * y, x + sqrtf(x * x + y * y)};
}

/* The singular value decomposition of a shear by s, which changes smoothly with s: it takes the
 * direction (1, k) to (k, 1) and stretches it by k, where k - 1/k = s. */
static void split_shear(const gltf_document *document, const struct shear_plane *plane,
                        float amount, chain_link links[2]) {
    float larger = fabsf(amount) / 2 + sqrtf(1 + amount * amount / 4);
    float stretch = amount < 0 ? 1 / larger : larger;
    float scale[3] = {1, 1, 1};
    scale[plane->along] = stretch;
    scale[plane->slid] = 1 / stretch;
    const vec3 nowhere = {0, 0, 0};
    links[0] = convert_link(document, nowhere, turn_towards(plane->pivot, stretch, 1),
                            (vec3){scale[0], scale[1], scale[2]});
    links[1] =
        convert_link(document, nowhere, turn_towards(plane->pivot, 1, -stretch), (vec3){1, 1, 1});
}

void chain_pose(const gltf_document *document, const node_chain *chain, const stagedb_key *key,
                chain_link *links) {
    *links++ = convert_link(document, key->position, key->rotation, key->scale);
    for (size_t i = 0; i < SHEAR_PLANES; i++) {
        if (chain->is_sheared[i]) {
            split_shear(document, &planes[i], vec3_axis(key->shear, planes[i].entry), links);
            links += 2;
        }
    }
}

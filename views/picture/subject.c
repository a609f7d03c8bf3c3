/* Chooses the meshes and the colours of a picture. */
#include "views/picture/subject.h"

#include "views/geometry.h"

/* Scenery that stretches the stage by more than this would leave little of it to be seen. */
#define BACKDROP_RATIO 2.5F

#define SEE_THROUGH_OPACITY 0.6F

static const paint unpainted = {{214, 216, 222}, false};

static const paint role_paints[] = {
    [STAGEDB_ROLE_SOLID] = {{176, 190, 208}, false},
    [STAGEDB_ROLE_SPAWN] = {{80, 220, 120}, false},
    [STAGEDB_ROLE_GOAL] = {{255, 84, 84}, true},
    [STAGEDB_ROLE_FALLOUT] = {{120, 60, 130}, true},
    [STAGEDB_ROLE_COLLECTABLE] = {{255, 214, 64}, true},
    [STAGEDB_ROLE_SENSOR] = {{64, 220, 230}, true},
    [STAGEDB_ROLE_CUSTOM] = {{190, 150, 240}, false},
};
static const paint moving_paint = {{255, 168, 72}, false};

/* sRGB's curve, fitted with square roots: libm's pow differs from machine to machine. */
static uint8_t encode_srgb(float linear) {
    float root = sqrtf(float_min(float_max(linear, 0), 1));
    return (uint8_t)(UINT8_MAX * root * (1.09F - 0.09F * root) + 0.5F);
}

static paint material_paint(const stagedb_material *material) {
    uint8_t channels[3];
    /* Textures are not read, and the colour under one is often black. */
    float darkest = material->color_texture != NULL ? 0.35F : 0.01F;
    for (int i = 0; i < 3; i++) {
        channels[i] = encode_srgb(float_max(material->color[i], darkest) + material->emission[i]);
    }
    return (paint){{channels[0], channels[1], channels[2]},
                   material->color[3] < SEE_THROUGH_OPACITY};
}

/* One channel around the colour wheel, whose turn is 6. */
static uint8_t hue_channel(float hue) {
    float wrapped = hue >= 6 ? hue - 6 : hue;
    return (uint8_t)(80 + 175 * float_min(float_max(fabsf(wrapped - 3) - 1, 0), 1));
}

/* Steps round the wheel by the golden angle. */
color distinct_color(uint32_t number) {
    float hue = 6 * (float)(uint16_t)(number * 40503U) / 65536;
    return (color){hue_channel(hue), hue_channel(hue + 4), hue_channel(hue + 2)};
}

paint subject_paint(const subject *shown, const figure *drawn, uint32_t material) {
    bool has_material = drawn->has_materials && material != STAGEDB_NONE;
    return has_material ? shown->material_paints[material] : drawn->plain;
}

stagedb_transform subject_place(const subject *shown, uint32_t object) {
    stagedb_frame frame = stagedb_stage_describe(shown->stage)->frame;
    stagedb_transform axes = axes_between(frame, STAGEDB_FRAME_BLENDER);
    stagedb_transform place = transform_multiply(&axes, stagedb_pose_world(shown->pose, object));
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            place.rows[row][column] /= frame_describe(frame)->units_per_metre;
        }
    }
    return place;
}

static void add_figure(arena *memory, subject *shown, uint32_t object, uint32_t mesh, figure look) {
    look.mesh = stagedb_stage_mesh(shown->stage, mesh);
    look.place = subject_place(shown, object);
    if (look.mesh != NULL) {
        ARRAY_PUSH(memory, &shown->figures, look);
    }
}

static paint collider_paint(const stagedb_object *object) {
    if (object->role == STAGEDB_ROLE_SOLID && object->is_animated) {
        return moving_paint;
    }
    return (size_t)object->role < COUNT_OF(role_paints) ? role_paints[object->role] : unpainted;
}

static void add_object(arena *memory, subject *shown, uint32_t index,
                       const picture_options *options, bool is_backdrop) {
    const stagedb_object *object = stagedb_stage_object(shown->stage, index);
    figure look = {.plain = unpainted, .is_backdrop = is_backdrop};
    if (options->parts && object->part_count > 0) {
        for (uint32_t i = 0; i < object->part_count; i++) {
            look.plain.base = distinct_color((uint32_t)shown->figures.count);
            add_figure(memory, shown, index, stagedb_stage_part(shown->stage, index, i)->mesh,
                       look);
        }
    } else if (options->colliders) {
        look.plain = collider_paint(object);
        add_figure(memory, shown, index, object->collision_mesh, look);
    } else if (object->visible) {
        look.has_materials = !options->parts;
        add_figure(memory, shown, index, object->mesh, look);
    }
}

/* A goal's mesh may lie anywhere around its origin, but a ball starts right at a spawn's. */
static void add_landmark(arena *memory, subject *shown, uint32_t index) {
    const stagedb_object *object = stagedb_stage_object(shown->stage, index);
    const stagedb_mesh *mesh = stagedb_stage_mesh(shown->stage, object->collision_mesh);
    vec3 middle = {0, 0, 0};
    if (object->role == STAGEDB_ROLE_GOAL && mesh != NULL && !box_is_empty(mesh->bounds)) {
        middle = vec3_lerp(mesh->bounds.lower, mesh->bounds.upper, 0.5F);
    }
    stagedb_transform place = subject_place(shown, index);
    ARRAY_PUSH(memory, &shown->landmarks,
               (landmark){object->role, transform_point(&place, middle)});
}

static bool blocks(const stagedb_object *object) {
    return object->collision_mesh != STAGEDB_NONE && !object->is_sensor;
}

static stagedb_box find_playground(const subject *shown, uint32_t object_count) {
    stagedb_box bounds = box_empty();
    for (uint32_t i = 0; i < object_count; i++) {
        const stagedb_object *object = stagedb_stage_object(shown->stage, i);
        if (blocks(object) && stagedb_pose_is_active(shown->pose, i)) {
            bounds = box_union(bounds, placed_bounds(shown->pose, i, object->collision_mesh));
        }
    }
    return bounds;
}

static bool is_backdrop(const subject *shown, uint32_t index, stagedb_box playground) {
    const stagedb_object *object = stagedb_stage_object(shown->stage, index);
    uint32_t mesh = object->mesh != STAGEDB_NONE ? object->mesh : object->collision_mesh;
    if (mesh == STAGEDB_NONE || box_is_empty(playground)) {
        return false;
    }
    stagedb_box both = box_union(playground, placed_bounds(shown->pose, index, mesh));
    return box_longest_side(both) > BACKDROP_RATIO * box_longest_side(playground);
}

subject subject_gather(arena *memory, const stagedb_pose *pose, const picture_options *options) {
    subject shown = {.pose = pose, .stage = stagedb_pose_stage(pose)};
    const stagedb_stage_info *info = stagedb_stage_describe(shown.stage);
    shown.material_paints = ARENA_NEW(memory, paint, info->material_count);
    for (uint32_t i = 0; i < info->material_count; i++) {
        shown.material_paints[i] = material_paint(stagedb_stage_material(shown.stage, i));
    }
    uint32_t count = info->object_count + info->fragment_count;
    stagedb_box playground = find_playground(&shown, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!stagedb_pose_is_active(pose, i)) {
            continue;
        }
        add_object(memory, &shown, i, options, is_backdrop(&shown, i, playground));
        stagedb_role role = stagedb_stage_object(shown.stage, i)->role;
        if (role == STAGEDB_ROLE_SPAWN || role == STAGEDB_ROLE_GOAL) {
            add_landmark(memory, &shown, i);
        }
    }
    return shown;
}

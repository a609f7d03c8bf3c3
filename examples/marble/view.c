/* Draws a posed stage from its meshes and materials, and adds the ball, its shadow and the sky. */
#include "view.h"

#include <string.h>

#define HORIZON ((vector){0.72F, 0.82F, 0.92F})
#define ZENITH ((vector){0.16F, 0.38F, 0.82F})

enum {
    BALL_RINGS = 16,
    BALL_SECTORS = 32,
};

typedef struct camera {
    vector eye, right, up, ahead;
    vector sky, sun; /* directions in the world */
} camera;

static camera camera_for(const game *run) {
    camera lens = {.eye = game_eye(run), .right = game_right(run), .sky = run->up};
    vector target = plus(run->state->position, times(run->up, 2 * run->state->radius));
    lens.ahead = unit(minus(target, lens.eye));
    lens.up = times(cross(lens.right, lens.ahead), run->handedness);
    lens.sun = unit(plus(run->up, (vector){0.45F, -0.3F, 0.2F}));
    return lens;
}

static vector seen_direction(const camera *lens, vector direction) {
    return (vector){dot(direction, lens->right), dot(direction, lens->up),
                    dot(direction, lens->ahead)};
}

static vector seen_point(const camera *lens, vector point) {
    return seen_direction(lens, minus(point, lens->eye));
}

static void draw_triangle(canvas *picture, const camera *lens, const vector corners[3],
                          vector color) {
    vector normal = cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]));
    if (dot(normal, minus(lens->eye, corners[0])) <= 0) {
        return;
    }
    normal = unit(normal);
    float light =
        0.42F + 0.15F * dot(normal, lens->sky) + 0.5F * clamp(dot(normal, lens->sun), 0, 1);
    const vector seen[3] = {seen_point(lens, corners[0]), seen_point(lens, corners[1]),
                            seen_point(lens, corners[2])};
    canvas_triangle(picture, seen, times(color, light));
}

static vector color_of(const stagedb_material *material) {
    return material != NULL ? (vector){material->color[0], material->color[1], material->color[2]}
                            : (vector){0.6F, 0.6F, 0.6F};
}

static void draw_object(canvas *picture, const camera *lens, const game *run, uint32_t index) {
    const stagedb_object *object = stagedb_stage_object(run->stage, index);
    const stagedb_mesh *mesh = stagedb_stage_mesh(run->stage, object->mesh);
    if (mesh == NULL || !object->visible || !stagedb_pose_is_active(run->pose, index) ||
        stagedb_ball_has_collected(run->ball, index)) {
        return;
    }
    for (uint32_t i = 0; i < mesh->group_count; i++) {
        stagedb_mesh_group group = mesh->groups[i];
        vector color = color_of(stagedb_stage_material(run->stage, group.material));
        for (uint32_t triangle = 0; triangle < group.triangle_count; triangle++) {
            vector corners[3];
            stagedb_pose_triangles(run->pose, index, object->mesh, group.first_triangle + triangle,
                                   corners, 1);
            draw_triangle(picture, lens, corners, color);
        }
    }
}

static vector ball_point(const stagedb_ball_state *ball, int ring, int sector) {
    float latitude = (float)M_PI * (float)ring / BALL_RINGS;
    float longitude = 2 * (float)M_PI * (float)(sector % BALL_SECTORS) / BALL_SECTORS;
    vector point = {cosf(latitude), sinf(latitude) * cosf(longitude),
                    sinf(latitude) * sinf(longitude)};
    vector axis = {ball->rotation.x, ball->rotation.y, ball->rotation.z};
    vector swing = plus(cross(axis, point), times(point, ball->rotation.w));
    vector turned = plus(point, times(cross(axis, swing), 2));
    return plus(ball->position, times(turned, ball->radius));
}

/* In eight patches, so that it can be seen to spin. */
static void draw_ball(canvas *picture, const camera *lens, const stagedb_ball_state *ball) {
    for (int ring = 0; ring < BALL_RINGS; ring++) {
        for (int sector = 0; sector < BALL_SECTORS; sector++) {
            bool is_white = (2 * ring / BALL_RINGS + 4 * sector / BALL_SECTORS) % 2 == 0;
            vector color = is_white ? (vector){1.1F, 1.1F, 1.1F} : (vector){1, 0.05F, 0.1F};
            const vector strip[] = {
                ball_point(ball, ring, sector), ball_point(ball, ring + 1, sector),
                ball_point(ball, ring + 1, sector + 1), ball_point(ball, ring, sector + 1),
                ball_point(ball, ring, sector)};
            draw_triangle(picture, lens, strip, color);
            draw_triangle(picture, lens, strip + 2, color);
        }
    }
}

/* A square root is near enough to a screen's curve. */
static uint32_t pixel_from(vector color) {
    return (uint32_t)(255 * sqrtf(clamp(color.x, 0, 1))) << 16 |
           (uint32_t)(255 * sqrtf(clamp(color.y, 0, 1))) << 8 |
           (uint32_t)(255 * sqrtf(clamp(color.z, 0, 1)));
}

static vector sky_color(int row) {
    return mix(ZENITH, HORIZON, (float)row / CANVAS_HEIGHT);
}

/* The shadow falls straight down, to show where the ball will land. `offset` is from its centre. */
static float shade_at(vector offset, vector sky) {
    float height = dot(offset, sky);
    float squared = dot(offset, offset);
    bool is_below_ball = height < 0 && squared > 1.001F;
    return is_below_ball ? clamp(0.1F + 0.7F * (squared - height * height), 0.3F, 1) : 1;
}

static void develop(view *screen, const camera *lens, const game *run) {
    vector center = seen_point(lens, run->state->position);
    vector sky = seen_direction(lens, lens->sky);
    float per_radius = 1 / run->state->radius;
    float haze_per_unit = 1 / (250 * run->metre);
    for (int row = 0; row < CANVAS_HEIGHT; row++) {
        for (int column = 0; column < CANVAS_WIDTH; column++) {
            sample shown = screen->picture.samples[row][column];
            if (shown.nearness > 0) {
                vector point = times(canvas_ray(column, row), 1 / shown.nearness);
                float shade = shade_at(times(minus(point, center), per_radius), sky);
                float haze = clamp(point.z * haze_per_unit, 0, 0.7F);
                screen->pixels[row][column] =
                    pixel_from(mix(times(shown.color, shade), sky_color(row), haze));
            }
        }
    }
}

void view_draw(view *screen, const game *run) {
    for (int row = 0; row < CANVAS_HEIGHT; row++) {
        uint32_t sky = pixel_from(sky_color(row));
        for (int column = 0; column < CANVAS_WIDTH; column++) {
            screen->pixels[row][column] = sky;
        }
    }
    if (run->stage == NULL) {
        return;
    }
    camera lens = camera_for(run);
    memset(&screen->picture, 0, sizeof screen->picture);
    for (uint32_t i = 0; i < stagedb_stage_describe(run->stage)->object_count; i++) {
        draw_object(&screen->picture, &lens, run, i);
    }
    draw_ball(&screen->picture, &lens, run->state);
    develop(screen, &lens, run);
}

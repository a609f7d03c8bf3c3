/* Draws the subject's triangles, lit by a sun and a sky. */
#include "views/picture/layers.h"

#include "views/geometry.h"

/* A face that is seen from behind shows only where no front does. So a ceiling or a near wall does
 * not hide a room, and yet a sheet does not vanish. */
#define BEHIND_ALL_FRONTS (CAMERA_BASE_DEPTH / 2)
static const lighting back_lighting = {0.5F, 0};

typedef struct figure_view {
    canvas *target;
    const stagedb_mesh *mesh;
    stagedb_transform to_canvas;
    stagedb_transform for_normals;
    float front_sign; /* of the area of a triangle that faces the camera */
    vec3 towards_viewer, towards_sun;
} figure_view;

/* The sky lights what faces up, and a little fill light keeps two sides in shade apart. */
static lighting light_corner(const figure_view *view, vec3 mesh_normal) {
    vec3 normal = vec3_normalize(transform_direction(&view->for_normals, mesh_normal));
    float sun = 0.40F * float_max(vec3_dot(normal, view->towards_sun), 0);
    float sky = 0.44F + 0.07F * normal.z + 0.17F * vec3_dot(normal, view->towards_viewer);
    return (lighting){float_min(sun + sky, 1), sun / (sun + sky)};
}

static void light_triangle(const figure_view *view, const uint32_t *indices, lighting lights[3]) {
    const stagedb_mesh *mesh = view->mesh;
    if (mesh->normals == NULL) {
        const vec3 *points = mesh->positions;
        vec3 normal = triangle_cross(points[indices[0]], points[indices[1]], points[indices[2]]);
        lights[0] = lights[1] = lights[2] = light_corner(view, vec3_normalize(normal));
        return;
    }
    for (int i = 0; i < 3; i++) {
        lights[i] = light_corner(view, mesh->normals[indices[i]]);
    }
}

static void draw_triangle(const figure_view *view, const uint32_t *indices, paint surface) {
    vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = transform_point(&view->to_canvas, view->mesh->positions[indices[i]]);
    }
    sample_range range;
    if (!canvas_find_range(view->target, corners, &range)) {
        return;
    }
    bool is_front = canvas_signed_area(corners) * view->front_sign > 0;
    bool has_colors = view->target->samples != NULL;
    lighting lights[3] = {back_lighting, back_lighting, back_lighting};
    if (is_front && has_colors) {
        light_triangle(view, indices, lights);
    }
    for (int i = 0; i < 3 && !is_front; i++) {
        corners[i].z -= BEHIND_ALL_FRONTS;
    }
    if (is_front || has_colors) {
        canvas_fill_triangle(view->target, corners, range, lights, surface);
    }
}

static figure_view view_figure(viewport *view, const figure *drawn, vec3 towards_sun) {
    figure_view seen = {&view->canvas, drawn->mesh, .towards_sun = towards_sun};
    seen.towards_viewer = view->camera.towards_viewer;
    seen.to_canvas = transform_multiply(&view->camera.to_canvas, &drawn->place);
    seen.for_normals = transform_for_normals(&drawn->place);
    seen.front_sign = transform_determinant(&seen.to_canvas) < 0 ? -1.0F : 1.0F;
    return seen;
}

static void draw_figure(viewport *view, const subject *shown, const figure *drawn,
                        vec3 towards_sun) {
    figure_view seen = view_figure(view, drawn, towards_sun);
    bool is_for_shadows = view->canvas.samples == NULL;
    for (uint32_t i = 0; i < drawn->mesh->group_count; i++) {
        const stagedb_mesh_group *group = &drawn->mesh->groups[i];
        paint surface = subject_paint(shown, drawn, group->material);
        if (is_for_shadows && (surface.is_see_through || drawn->is_backdrop)) {
            continue;
        }
        const uint32_t *indices = drawn->mesh->indices + 3 * (size_t)group->first_triangle;
        for (size_t j = 0; j < group->triangle_count; j++) {
            draw_triangle(&seen, indices + 3 * j, surface);
        }
    }
}

void draw_surfaces(viewport *view, const subject *shown, vec3 towards_sun) {
    for (size_t i = 0; i < shown->figures.count; i++) {
        draw_figure(view, shown, &shown->figures.items[i], towards_sun);
    }
}

/* Draws a stage from the sun for its shadows, and then from the viewer. */
#include "views/picture/picture.h"

#include "views/picture/layers.h"

#define MARGIN 0.05F /* of the shorter side */

/* The sun needs fewer samples than the viewer, as the edge of a shadow may be soft. */
static viewport view_from_sun(arena *memory, subject *shown, vec3 towards_sun,
                              const picture_options *options) {
    int side =
        options->style.width > options->style.height ? options->style.width : options->style.height;
    viewport sun = {.canvas = canvas_create(memory, side, side, false)};
    sun.camera = camera_frame(shown, towards_sun, &sun.canvas, (margins){.all_round = 1});
    draw_surfaces(memory, &sun, shown);
    return sun;
}

static viewport frame_view(arena *memory, const subject *shown, vec3 towards_viewer,
                           const picture_options *options) {
    int width = options->style.width * SAMPLES_ACROSS_PIXEL;
    int height = options->style.height * SAMPLES_ACROSS_PIXEL;
    viewport view = {.canvas = canvas_create(memory, width, height, true)};
    margins room = {MARGIN * float_min((float)width, (float)height), landmark_height(&view.canvas)};
    view.camera = camera_frame(shown, towards_viewer, &view.canvas, room);
    return view;
}

static void list_undrawn(arena *memory, const stagedb_stage *stage, const texture_set *textures,
                         text_list *names) {
    for (uint32_t i = 0; i < stagedb_stage_describe(stage)->material_count; i++) {
        const stagedb_material *material = stagedb_stage_material(stage, i);
        const texture *used = map_get(&textures->by_name, material->color_texture);
        if (used != NULL && used->is_unreadable) {
            ARRAY_PUSH(memory, names, material->name);
        }
    }
}

picture picture_draw(arena *memory, const stagedb_pose *pose, const picture_options *options) {
    arena scratch = {0};
    subject shown = subject_gather(&scratch, pose, options);
    vec3 towards_viewer, towards_sun;
    camera_choose_directions(&shown, &towards_viewer, &towards_sun);
    viewport sun = view_from_sun(&scratch, &shown, towards_sun, options);
    viewport view = frame_view(&scratch, &shown, towards_viewer, options);
    view.towards_sun = towards_sun;
    draw_surfaces(&scratch, &view, &shown);
    if (options->colliders) {
        draw_triangle_edges(&view, &shown);
    }
    if (options->tree_boxes) {
        draw_tree_boxes(&view, &shown, options->tree_depth);
    }
    draw_landmarks(&view, &shown);
    draw_trail(&view, &shown, &options->trail);
    picture image = develop_picture(memory, &view, &sun, options->style.background);
    if (options->undrawn != NULL) {
        list_undrawn(memory, stagedb_pose_stage(pose), &shown.textures, options->undrawn);
    }
    arena_release(&scratch);
    return image;
}

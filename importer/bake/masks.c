/* The objects that a config makes of pictures. */
#include "importer/bake/bake.h"

#include "base/frame.h"
#include "importer/bake/mask/bitmap.h"
#include "importer/bake/mask/silhouette.h"
#include "importer/geometry/mesh.h"
#include "importer/inputs.h"
#include "importer/steps/steps.h"

/* In metres, metres and pixels. */
#define DEFAULT_PIXEL_SIZE 0.1
#define DEFAULT_DEPTH 1.0
#define DEFAULT_TOLERANCE 1.0

typedef struct mask_maker {
    import_job *job;
    arena scratch;
    const mask_settings *mask;
    const char *written;
    import_place place;
} mask_maker;

static bool read_bitmap(mask_maker *work, bitmap *image) {
    const input_file *file = inputs_read(work->job, ANCHOR_CONFIG, work->written);
    if (file->failure != NULL) {
        return import_report(work->job, CODE_MASK_UNREADABLE, work->place,
                             "the image '%s' %s; give its path from this file's folder",
                             work->written, file->failure);
    }
    stagedb_error error;
    stagedb_status status = bitmap_decode(&work->scratch, &file->contents, image, &error);
    if (status == STAGEDB_ERROR_LIMIT) {
        return import_report(work->job, CODE_MASK_TOO_LARGE, work->place,
                             "the image '%s' is %d by %d, past the limit of %d pixels (8192 by "
                             "8192); scale it down, or divide it between masks",
                             work->written, image->width, image->height, MOST_MASK_PIXELS);
    }
    return status == STAGEDB_OK ||
           import_report(work->job, CODE_MASK_UNREADABLE, work->place,
                         "the image '%s' cannot be decoded as a PNG (%s); save it again",
                         work->written, error.message);
}

static bool find_silhouette(mask_maker *work, bitmap *image, silhouette *shape) {
    region traced;
    if (!trace_outlines(&work->scratch, image, &traced)) {
        bool is_by_count = traced.rings.count > MOST_MASK_OUTLINES;
        return import_report(work->job, CODE_MASK_TOO_LARGE, work->place,
                             "the image '%s' has more than the limit of %d %s; remove its noise "
                             "and dithering, or scale it down",
                             work->written, is_by_count ? MOST_MASK_OUTLINES : MOST_MASK_CORNERS,
                             is_by_count ? "shapes and holes" : "corners");
    }
    if (traced.rings.count == 0) {
        return import_report(work->job, CODE_MASK_EMPTY, work->place,
                             "the image '%s' is empty: no pixel is %s, and so none is solid",
                             work->written, image->has_alpha ? "opaque" : "dark");
    }
    double tolerance = CONFIG_OR(work->mask->tolerance, DEFAULT_TOLERANCE);
    const char *failure = silhouette_create(&work->scratch, &traced, tolerance, shape);
    return failure == NULL || import_report(work->job, CODE_MASK_FAILED, work->place,
                                            "GEOS could not make a shape of the image '%s': %s",
                                            work->written, failure);
}

/* From pixels to the target: the picture's width runs along the config's X, and its height up. */
static affine stand_upright(const import_job *job, const mask_settings *mask) {
    const frame_description *frame = frame_describe(settings_space(&job->settings));
    double pixel = CONFIG_OR(mask->pixel_size, DEFAULT_PIXEL_SIZE * frame->units_per_metre);
    double depth = CONFIG_OR(mask->depth, DEFAULT_DEPTH * frame->units_per_metre);
    triple right = {{1, 0, 0}};
    triple up = triple_from_vec3(frame->up);
    affine upright = {.axes = {triple_scale(right, pixel), triple_scale(up, pixel),
                               triple_scale(triple_cross(right, up), depth)}};
    return affine_multiply(config_to_target(job), upright);
}

/* Gives STAGEDB_NONE after an error. */
static uint32_t add_mask_mesh(import_job *job, const mask_settings *mask) {
    mask_maker work = {.job = job,
                       .mask = mask,
                       .written = mask->image.value,
                       .place = place_in_config(mask->image.origin)};
    uint32_t index = STAGEDB_NONE;
    bitmap image = {0};
    silhouette shape;
    if (read_bitmap(&work, &image) && find_silhouette(&work, &image, &shape)) {
        scene_mesh mesh = extrude(&work.scratch, &shape, (point2){image.width, image.height});
        index = import_add_mesh(job, mesh_transform(job->memory, &mesh, stand_upright(job, mask)));
    }
    arena_release(&work.scratch);
    return index;
}

void add_masks(import_job *job) {
    arena scratch = {0};
    map meshes = {0}; /* masks that differ only in their place share one */
    for (size_t i = 0; i < job->settings.masks.list.count; i++) {
        const mask_settings *mask = &job->settings.masks.list.items[i];
        double sizes[] = {mask->pixel_size.value, mask->depth.value,
                          CONFIG_OR(mask->tolerance, DEFAULT_TOLERANCE)};
        map_key key = MAP_KEY_NAMED(sizes, mask->image.value);
        uint32_t *mesh;
        if (MAP_CLAIM(&scratch, &meshes, key, &mesh)) {
            *mesh = add_mask_mesh(job, mask);
        }
        uint32_t object = add_configured_object(job, &mask->object, mask->origin);
        job->scene.objects.items[object].mesh = *mesh;
        job->triangle_count +=
            *mesh != STAGEDB_NONE ? job->scene.meshes.items[*mesh].triangle_count : 0;
        if (!import_within_limit(job, place_in_config(mask->origin), job->triangle_count,
                                 job->request->limits.triangles, "triangles")) {
            break;
        }
    }
    arena_release(&scratch);
}

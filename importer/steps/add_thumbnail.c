/* The picture that a game's menu shows of a stage. */
#include "importer/inputs.h"
#include "importer/steps/steps.h"
#include "views/image.h"
#include "views/picture/picture.h"

/* NULL unless the config names a picture that can be used. */
static const buffer *read_own_picture(import_job *job) {
    const config_text *preview = &job->settings.preview;
    if (!preview->origin.given) {
        return NULL;
    }
    const input_file *file = inputs_read(job, ANCHOR_CONFIG, preview->value);
    if (file->failure == NULL && png_is_whole(&file->contents)) {
        return &file->contents;
    }
    if (file->failure == NULL || !CONFIG_OR(job->settings.preview_optional, false)) {
        import_report(job, CODE_PREVIEW_UNUSABLE, place_in_config(preview->origin),
                      "the picture '%s' %s, so one was drawn instead; name a PNG file in the "
                      "stage folder",
                      preview->value, file->failure != NULL ? file->failure : "is not a whole PNG");
    }
    return NULL;
}

static buffer read_texture(void *user, arena *memory, const char *name) {
    const import_job *job = user;
    const artifact_kind kind = ARTIFACT_TEXTURE;
    const output_file *file = map_get_key(&job->outputs, MAP_KEY_NAMED(kind, name));
    buffer contents = {0};
    buffer_append(memory, &contents, file->bytes, file->size);
    return contents;
}

static buffer draw_thumbnail(import_job *job) {
    arena scratch = {0};
    const picture_style *asked = &job->request->thumbnail;
    text_list undrawn = {0};
    picture_options options = {picture_style_sized(asked->width, asked->height, THUMBNAIL_WIDTH),
                               read_texture, .user = job, .undrawn = &undrawn};
    options.style.background = asked->background;
    picture drawn = picture_draw(&scratch, written_stage_pose(job, &scratch), &options);
    for (size_t i = 0; i < undrawn.count; i++) {
        import_report(job, CODE_TEXTURE_NOT_DRAWN, place_of_stage(job),
                      "in the thumbnail, " UNDRAWN_TEXTURE_FORMAT, undrawn.items[i]);
    }
    buffer file = png_encode(job->memory, &drawn, false);
    arena_release(&scratch);
    return file;
}

void add_thumbnail(import_job *job) {
    const buffer *own = read_own_picture(job);
    buffer file = own != NULL ? *own : draw_thumbnail(job);
    import_add_output(job, ARTIFACT_PREVIEW, file.bytes, file.size, "png");
}

/* Reads STAGEDB_blender, in which our script for Blender writes what glTF cannot say.
 *
 * on the root    warnings: [{code, message}]
 * on a node      spare, size, warning: see model_node
 *                frames, rows, rate: its motion, which may shear and has a length of its own. The
 *                accessor `frames` has times that rise from 0, `rows` the upper three rows of a
 *                matrix for each, and `rate` frames make a second.
 * on a material  metallicTexture, roughnessTexture: two pictures, where glTF has one for both */
#include "importer/formats/gltf/reading.h"

static affine read_rows(const accessor *rows, size_t sample) {
    affine matrix;
    for (size_t row = 0; row < 3; row++) {
        float numbers[4] = {0};
        accessor_read(rows, 3 * sample + row, numbers, COUNT_OF(numbers));
        for (size_t axis = 0; axis < 3; axis++) {
            matrix.axes[axis].at[row] = numbers[axis];
        }
        matrix.origin.at[row] = numbers[3];
    }
    return matrix;
}

/* The rotation within a run of matrices. */
typedef struct turning {
    triple axes[3];
    double signs[2]; /* of the first two scales */
    double volume;   /* the last determinant that was not zero */
} turning;

/* A matrix that is flat keeps the turn that it had. One that has just become its own mirror image
 * has passed through a scale of zero, and has not spun round. */
static quaternion follow_turn(turning *turn, affine matrix) {
    double volume = affine_determinant(matrix);
    if (volume != 0) {
        triple first = triple_normalize(matrix.axes[0]);
        triple normal = triple_cross(first, matrix.axes[1]);
        const triple square[] = {first, triple_normalize(triple_cross(normal, first))};
        for (size_t axis = 0; axis < COUNT_OF(square); axis++) {
            if (volume * turn->volume < 0) {
                turn->signs[axis] = triple_dot(square[axis], turn->axes[axis]) < 0 ? -1 : 1;
            }
            turn->axes[axis] = triple_scale(square[axis], turn->signs[axis]);
        }
        turn->axes[2] = triple_cross(turn->axes[0], turn->axes[1]);
        turn->volume = volume;
    }
    return quaternion_from_axes(turn->axes);
}

static void read_motion(gltf_document *file, const json_t *notes, model_node *node) {
    const accessor frames = accessor_open(file, notes, "frames", 1);
    const accessor rows = accessor_open(file, notes, "rows", 4);
    double rate = json_number_value(json_object_get(notes, "rate"));
    if (frames.count == 0 || !gltf_may_unpack(file, frames.count, sizeof(motion_sample))) {
        return;
    }
    /* As in an FBX file, the take has the scene's name. */
    const char *take = gltf_text(gltf_link(file, file->root, "scene", "scenes"), "name");
    model_motion motion = {.take = text_copy(file->result->lasting, take != NULL ? take : "")};
    turning turn = {{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}, .signs = {1, 1}};
    float last = 0;
    for (size_t i = 0; i < frames.count; i++) {
        float frame = 0;
        accessor_read(&frames, i, &frame, 1);
        if (!(rate > 0 && frame >= last) || rows.count / 3 < frames.count) {
            gltf_damaged(file, "the keys of '%s' are out of order, or too few", node->name);
            return;
        }
        last = frame;
        affine local = read_rows(&rows, i);
        ARRAY_PUSH(file->result->memory, &motion.samples,
                   (motion_sample){frame / rate, local, follow_turn(&turn, local)});
    }
    ARRAY_PUSH(file->result->memory, &node->motions, motion);
}

static void read_node_notes(gltf_document *file, const json_t *notes, model_node *node) {
    const char *warning = gltf_text(notes, "warning");
    node->warning = warning != NULL ? text_copy(file->result->memory, warning) : NULL;
    node->is_spare = json_is_true(json_object_get(notes, "spare"));
    node->size = float_max(gltf_number(file, notes, "size", 0), 0);
    read_motion(file, notes, node);
}

static void tell_warning(const gltf_document *file, const json_t *warning) {
    const char *message = gltf_text(warning, "message");
    if (message != NULL) {
        bool is_of_texture =
            text_equal(gltf_text(warning, "code"), diagnostic_code_text(CODE_TEXTURE_MISSING));
        model_report(file->result, is_of_texture ? CODE_TEXTURE_MISSING : CODE_NOT_IMPORTED, "%s",
                     message);
    }
}

bool gltf_read_blender_notes(gltf_document *file) {
    const json_t *nodes = json_object_get(file->root, "nodes");
    for (size_t i = 0; i < json_array_size(nodes) && !file->failed; i++) {
        const json_t *node = json_array_get(nodes, i);
        const json_t *notes = gltf_extension(node, BLENDER_EXTENSION);
        if (notes != NULL && gltf_placed(file, node)->places.count > 0) {
            uint32_t place = gltf_placed(file, node)->places.items[0];
            read_node_notes(file, notes, &file->result->nodes.items[place]);
        }
    }
    const json_t *warnings =
        json_object_get(gltf_extension(file->root, BLENDER_EXTENSION), "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        tell_warning(file, json_array_get(warnings, i));
    }
    return !file->failed;
}

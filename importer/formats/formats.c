/* The table of formats. */
#include "importer/formats/model.h"

#include "base/program/file.h"

/* The first that knows a file reads it, so those with the surest marks come first. */
static const model_reader *const readers[] = {&blend_reader, &stl_reader,     &three_ds_reader,
                                              &ply_reader,   &collada_reader, &gltf_reader,
                                              &fbx_reader,   &obj_reader};

static bool refuse_other_file(const model *owner, const buffer *contents) {
    if (contents->size == 0) {
        return model_report(owner, CODE_MODEL_EMPTY, "the file is empty; export the model again");
    }
    if (contents_are_lfs_pointer(contents)) {
        return model_report(owner, CODE_MODEL_LFS_POINTER,
                            "this is a git-lfs pointer, not the model; run `git lfs pull`");
    }
    if (contents_count_final_zeros(contents) == contents->size ||
        (contents->bytes[0] != '\0' && text_starts_with("Kaydara FBX", contents->bytes))) {
        return model_incomplete(owner, contents);
    }
    return model_report(
        owner, CODE_NOT_A_MODEL,
        "this is not a model in a known format; export the scene as FBX, glTF or OBJ");
}

bool model_read(model *result, const buffer *contents) {
    buffer rest = *contents;
    if (!file_take_mark(result->memory, &rest)) {
        rest = *contents; /* it only starts like UTF-16 */
    }
    result->to_godot = affine_identity();
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (readers[i]->knows(&rest)) {
            return readers[i]->read(result, &rest);
        }
    }
    return refuse_other_file(result, &rest);
}

const char *model_libraries(arena *memory) {
    buffer names = {0};
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (readers[i]->libraries != NULL) {
            buffer_format(memory, &names, "%s%s", names.size > 0 ? " " : "",
                          readers[i]->libraries(memory));
        }
    }
    return names.bytes;
}

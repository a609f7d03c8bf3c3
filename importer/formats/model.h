/* One model file as it was read: in its own frame, with all of its takes, whatever its format. */
#ifndef IMPORTER_FORMATS_MODEL_H
#define IMPORTER_FORMATS_MODEL_H

#include <inttypes.h>

#include "base/program/map.h"
#include "importer/geometry/mesh.h"
#include "protocol/protocol.h"

enum {
    MOST_SAMPLES_IN_A_MODEL = 1 << 24,
};

typedef struct motion_sample {
    double time; /* seconds from the start of the take */
    affine local;
    quaternion turn; /* its rotation, which a zero or negative scale would hide in `local` */
} motion_sample;

/* How one take moves one node. Between samples it moves and turns evenly, by the shorter way. */
typedef struct model_motion {
    const char *take;
    ARRAY(motion_sample) samples; /* from the take's start to its end; at least one */
    const char *inexact;          /* NULL, or what the samples miss: "curved keys" */
    bool runs_on; /* beyond its keys, so that its reach says nothing of the model's size */
} model_motion;

typedef ARRAY(stagedb_property) property_list;

typedef struct model_node {
    const char *name;
    uint32_t parent; /* a lower index, or STAGEDB_NONE */
    affine local;
    affine geometric; /* moves the node's mesh, but not its children */
    uint32_t mesh;
    bool hidden;
    bool is_spare;       /* left out, unless its name or options make it a collider or a sensor */
    float size;          /* how many times the usual size an empty is drawn; 0 if that is unknown */
    const char *warning; /* NULL, or what is lost of it, to be told if it is in the stage */
    uint32_t detail_level; /* 0, or from 1 for a coarser level of the node `finest` */
    uint32_t finest;
    bool is_camera_or_light;
    property_list properties; /* its own, then its mesh's; the first of a name counts */
    ARRAY(model_motion) motions;
} model_node;

typedef struct model_texture {
    const char *written; /* its path, or just a name for an embedded one; NULL for no texture */
    const buffer *embedded;
    stagedb_texture_mapping mapping; /* a transform of all zeros stands for none */
} model_texture;

typedef struct model_material {
    stagedb_material values; /* start from material_default; without textures and mappings */
    model_texture textures[TEXTURE_USE_COUNT];
    bool textures_replace_values; /* rather than multiplying them, as the scene's do */
    property_list properties;
} model_material;

typedef struct input_file {
    buffer contents;     /* a NUL follows them */
    const char *failure; /* NULL, or the end of a sentence about the file: "is missing" */
    const char *path;    /* absolute, and without links; NULL unless there is such a file */
    int64_t stamp;       /* from before it was read */
} input_file;

/* All that a reader knows of the import that it serves. */
typedef struct model_context {
    import_limits limits;
    uint64_t earlier_objects, earlier_triangles; /* of the stage's other models */
    bool space_is_stated; /* by the config, so the file's own is not needed */

    /* For a reader that has another program read the file: */
    const char *root, *path; /* absolute */
    int64_t stamp;           /* from before it was read */
    uint64_t memory_bytes;

    void *host;
    void (*report)(void *host, diagnostic_code code, const char *message);
    const input_file *(*read_file)(void *host, const char *written);
} model_context;

typedef struct model {
    model_context context;
    arena *memory;  /* released once the model is in the scene */
    arena *lasting; /* for what the scene takes without copying: names, properties and pictures */

    affine to_godot;    /* from the file's axes and unit, by its own account */
    bool modelled_z_up; /* so its exporter may have turned the top-level nodes */
    bool from_blender;  /* whose exporter may also have scaled them */

    ARRAY(model_node) nodes; /* depth first, in the file's order */
    ARRAY(scene_mesh) meshes;
    ARRAY(model_material) materials;
} model;

/* One format. A NUL follows the contents, which are released once `read` returns. */
typedef struct model_reader {
    bool (*knows)(const buffer *contents);
    bool (*read)(model *result, const buffer *contents); /* false once it has reported why */
    const char *(*libraries)(arena *memory); /* their names and versions; NULL for none */
} model_reader;

extern const model_reader fbx_reader, gltf_reader, blend_reader;
extern const model_reader obj_reader, collada_reader, three_ds_reader, ply_reader, stl_reader;

/* Whether one of the latter has given a file to assimp, in this process. */
bool assimp_has_run(void);

/* Fills a model whose first three fields are set, or reports why not. The format is told by the
 * contents, since a result must not depend on the file's name. A NUL must follow them. */
bool model_read(model *result, const buffer *contents);

/* The libraries of all readers. */
const char *model_libraries(arena *memory);

/* Whether some line starts with this, after any blanks. */
bool contents_have_line(const buffer *contents, const char *prefix);
size_t contents_count_final_zeros(const buffer *contents);

/* Whether they are what Git LFS leaves in place of a file that it has not fetched. */
bool contents_are_lfs_pointer(const buffer *contents);

/* One channel of a colour. It gives the same bits everywhere, which libm's pow does not. */
float linear_from_srgb(float encoded);

/* Gives false, so that a failure is one `return model_report(...)`. */
bool model_report(const model *owner, diagnostic_code code, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* A file that the model names, which becomes a dependency. It lasts as long as the import. */
const input_file *model_read_file(const model *owner, const char *written);

/* A node at its parent's origin, with a name that is valid UTF-8 and not empty. */
model_node model_node_named(const model *owner, const char *name, uint32_t parent);

/* Whether one more node, at this depth from 1, is within the limits. Reports it if not. */
bool model_has_room(const model *owner, size_t node_count, size_t depth);

/* Likewise for this many triangles in all of the model. */
bool model_has_room_for_triangles(const model *owner, uint64_t count);

/* Likewise for this many samples in all of its takes. */
bool model_has_room_for_samples(const model *owner, uint64_t count);

/* Takes the limit, and what it counts. */
#define PAST_LIMIT_FORMAT                                                                          \
    "the stage has more than the limit of %" PRIu64                                                \
    " %s; simplify it, or raise the limit in stagedb.yaml"

/* Finishes the mesh of an object, or reports why it cannot be used. */
bool model_finish_mesh(const model *owner, mesh_builder *builder, const char *object,
                       scene_mesh *mesh);

/* Gives its index in the model, or STAGEDB_NONE for a mesh without triangles. */
uint32_t model_add_mesh(model *result, scene_mesh mesh);

/* These warn of what a stage has no place for. `loss` is the rest of a sentence about the object or
 * the material, with the cure. It holds nothing that varies, so that one cause makes one line. */
void model_warn(const model *owner, const char *object, const char *loss);
void model_warn_of_material(const model *owner, const model_material *material, const char *loss);

/* The losses that several formats have. */
extern const char LOSS_OF_SKIN[], LOSS_OF_BLEND_SHAPES[], LOSS_OF_LINES[], LOSS_OF_NURBS[],
    LOSS_OF_ANIMATED_VISIBILITY[], LOSS_OF_UV_SETS[], LOSS_OF_COLOR_SETS[];

/* A stage takes opacity only from the colour's texture, which must be set. Says whether this is
 * that one, and warns if it is another. `written` may be NULL. */
bool model_take_opacity_texture(const model *owner, model_material *material, const char *written);

/* These report, and give false. */
bool model_damaged(const model *owner, const char *detail);
bool model_incomplete(const model *owner, const buffer *contents);

/* A custom property of a text, or of one or three numbers. It lasts as long as the import. */
stagedb_property model_text_property(const model *owner, const char *name, const char *text);
stagedb_property model_number_property(const model *owner, const char *name,
                                       stagedb_property_type type, triple numbers);

/* Likewise, of a number as it is spelled. The text of a whole one keeps all the digits of a long
 * id, which a double would round. */
stagedb_property model_spelled_property(const model *owner, const char *name, const char *number);

#endif

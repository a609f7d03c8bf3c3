/* The parts of a glTF file, each of which is read into the model by a file of its own. */
#ifndef IMPORTER_FORMATS_GLTF_READING_H
#define IMPORTER_FORMATS_GLTF_READING_H

#include "importer/formats/gltf/accessors.h"

/* What became of one of the file's nodes. */
typedef struct placed_node {
    ARRAY(uint32_t) places; /* in the model; more than one for a level of detail that is shared */
    double outer_scale;     /* the most that its parents enlarge it, at rest */
    bool is_level;          /* some node names it as a coarser level of detail */
    bool is_child;
} placed_node;

/* A node's translation, rotation and scale at rest. */
typedef struct node_parts {
    float translation[3], rotation[4], scale[3];
} node_parts;

static inline placed_node *gltf_placed(gltf_document *file, const json_t *node) {
    return gltf_made_of(file, node, sizeof(placed_node));
}

node_parts gltf_node_parts(gltf_document *file, const json_t *node);

/* Fills the model's nodes, meshes and materials, or reports why not. */
bool gltf_read_scene(gltf_document *file);

/* How many triangles a node's mesh has by its own account, which is quick to tell. */
uint64_t gltf_count_triangles(gltf_document *file, const json_t *node);

/* The index in the model of a node's mesh, which is made when it is first asked for, or
 * STAGEDB_NONE. What it drops is warned of under the object's name. */
uint32_t gltf_read_mesh(gltf_document *file, const json_t *node, const char *object);

/* A material's index in the model, to which it is added when first asked for. No index in the file
 * gives STAGEDB_NONE. */
uint32_t gltf_read_material(gltf_document *file, const json_t *index);

/* Fills the motions of the model's nodes, once the scene is read, or reports why not. */
bool gltf_read_animations(gltf_document *file);

/* Once the scene has been read. */
bool gltf_read_blender_notes(gltf_document *file);

#endif

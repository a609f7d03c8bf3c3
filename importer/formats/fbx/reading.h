/* What is read of an FBX file's objects besides their meshes: takes, properties and losses. */
#ifndef IMPORTER_FORMATS_FBX_READING_H
#define IMPORTER_FORMATS_FBX_READING_H

#include "importer/formats/fbx/layers.h"

/* What the file says of one of the model's nodes. */
typedef struct fbx_node {
    const fbx_element *element;
    rig rest;
    rig_scales scales; /* at rest */
} fbx_node;

/* Fills the motions of the model's nodes, or reports why not. `sources` has an item for each. */
bool fbx_sample_takes(model *result, curve_source *curves, const fbx_node *sources);

bool fbx_is_custom(const fbx_record *record);

/* Appends those of an object, of its mesh data or of a material. */
void fbx_read_properties(const model *owner, const fbx_element *element, property_list *properties);

/* Call it once all that is used is marked as reached. Gives false once it has reported a fault. */
bool fbx_warn_of_losses(curve_source *curves);

/* For the record of a mesh, and its deformers. */
void fbx_warn_of_mesh(const model *owner, const fbx_element *geometry, const char *object);

#endif

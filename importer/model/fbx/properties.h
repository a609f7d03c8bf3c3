/* The custom properties that a designer gave an FBX object. */
#ifndef IMPORTER_MODEL_FBX_PROPERTIES_H
#define IMPORTER_MODEL_FBX_PROPERTIES_H

#include "importer/model/fbx/document.h"
#include "importer/model/model.h"

/* Appends those of an object or of its mesh data. */
void fbx_read_properties(const model *owner, const fbx_element *element, property_list *properties);

#endif

/* A scene's objects into a blob, with their parts, properties and keys. */
#ifndef IMPORTER_BLOB_OBJECTS_H
#define IMPORTER_BLOB_OBJECTS_H

#include "importer/blob/meshes.h"

/* Each part that is a fragment also becomes an object, after all of the designer's: a child of its
 * owner, so that poses and queries treat it like any other. */
void objects_write(const scene *source, mesh_set *meshes, blob_layout *layout);

#endif

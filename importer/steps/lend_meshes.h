/* The step that lets a config place a model's meshes, as a Rolled Out! scene graph does. */
#ifndef IMPORTER_STEPS_LEND_MESHES_H
#define IMPORTER_STEPS_LEND_MESHES_H

#include "importer/import.h"

/* Gives each marker the `mesh` that it names, and then removes the objects of the models that are
 * libraries. It runs after add_markers and before link_parents. */
void lend_meshes(import_job *job);

#endif

/* The steps of an import, in the order in which import.c runs them. */
#ifndef IMPORTER_STEPS_STEPS_H
#define IMPORTER_STEPS_STEPS_H

#include <stagedb/pose.h>

#include "importer/geometry/affine.h"
#include "importer/job.h"

/* Reads each model, and adds its objects, meshes, materials and keys in the target's frame. */
void add_models(import_job *job);

/* Reads the config's `script`, and reports it if it does not compile. It runs none of it. */
void add_script(import_job *job);

/* Reports a `take` that no model has. */
void check_take(import_job *job);

/* Adds the config's markers. */
void add_markers(import_job *job);

/* Gives each marker the `mesh` that it names, and then removes the objects of the models that are
 * libraries. */
void lend_meshes(import_job *job);

/* Finds the parents that the config names. Objects are added before this. */
void link_parents(import_job *job);

/* Warns of roles and properties that are slips, or that the project does not list. */
void check_words(import_job *job);

/* Lays custom properties over naming habits, and the config's rules over both. */
void resolve_options(import_job *job);

/* Puts the objects depth first, siblings by name, so that a re-export changes no index. */
void order_objects(import_job *job);

/* Gives the colliders that stand in for an object those of its options that they lack. */
void hand_to_stand_ins(import_job *job);

/* Gives each object its role, surface, properties and collider. */
void apply_options(import_job *job);

/* Gives the stage its ball, its materials their surfaces and its objects their clocks. */
void add_mechanics(import_job *job);

/* Makes the table of actions. No object is added or moved after this. */
void add_actions(import_job *job);

/* Refuses a stage that is past a limit, or whose coordinates overflow in the world. */
void check_scene(import_job *job);

/* Adds the picture that the config names, or else draws one. */
void add_thumbnail(import_job *job);

/* The job's blob as play begins, at time 0. It lives in `memory` and needs no closing. Objects have
 * the indexes that they have in the scene. */
stagedb_pose *written_stage_pose(const import_job *job, arena *memory);

/* Links the levels of detail that only their names tell, and gives the options that each object
 * has by its own name or another's. */
object_options *read_names(import_job *job, arena *memory);

/* The change from the config's space to the target's frame and units. */
affine config_to_target(const import_job *job);

/* A transform that is written in the config's space, as the target has it. */
affine config_transform(const import_job *job, affine written);

/* A vector of the config's space, in the target's frame and units. */
triple option_vector_of(const import_job *job, const config_vector *written);

/* A value as the game gets it. False if the options do not give it. */
bool option_value_of(const import_job *job, const object_options *options, object_value value,
                     value_numbers *numbers);

/* Gives those colliders their object's main material too. Takes each material's options. */
void paint_stand_ins(import_job *job, const object_options *materials);

/* For each object, whether it or one below it has keys. */
bool *find_keys_below(const scene *stage, arena *memory);

/* For the steps that add what a config describes. Gives the new object's index. */
uint32_t add_configured_object(import_job *job, const added_object *added, config_origin origin);

#endif

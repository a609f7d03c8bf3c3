/* The steps that follow the writing of the blob, and see the stage just as a game will. */
#ifndef IMPORTER_STEPS_WRITTEN_STAGE_H
#define IMPORTER_STEPS_WRITTEN_STAGE_H

#include <stagedb/pose.h>

#include "importer/import.h"

/* Warns of what would spoil the play. */
void check_playability(import_job *job);

/* Adds the picture that the config names, or else draws one. */
void add_thumbnail(import_job *job);

/* The job's blob as play begins, at time 0. It lives in `memory` and needs no closing. Objects have
 * the indexes that they have in the scene. */
const stagedb_pose *written_stage_pose(const import_job *job, arena *memory);

#endif

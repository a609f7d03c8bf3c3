/* Keeping what a command writes off anything that could be lost. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/command.h"

/* Refuses unless each path that the command will write to is free, or holds an earlier output of
 * the same kind that no stage uses; and lies among no store's or pack's files. A command that fills
 * a folder calls it again, once it knows the `files` within that. */
stagedb_status outputs_check(const invocation *call, text_list files, stagedb_error *error);

#endif

/* Describing the commands from their tables: as help, as a man page and for shells. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/arguments.h"

/* `chosen` is NULL for the program as a whole. */
void help_print(arena *memory, const command *chosen);

/* "export ID -o FILE [OPTION]..." */
const char *command_usage(arena *memory, const command *chosen);

/* "-o, --output FILE" */
const char *option_usage(arena *memory, const option *described);

void manual_print(arena *memory);
void completion_print_bash(arena *memory);
void completion_print_zsh(arena *memory);
void completion_print_fish(arena *memory);

#endif
